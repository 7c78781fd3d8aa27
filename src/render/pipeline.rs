//! What a program draws with, and the pipeline that it becomes in each kind of pass.

use super::{FORMAT, Gpu};
use crate::avatar::ShaderChoice;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Uses the entry point `shadow`.
    Shadows,
    /// The depth of what may hide people. Uses `vertex`, and `depth_only` if there is one.
    Occluders,
    /// Uses `vertex` and `fragment`.
    Picture,
}

impl Pass {
    pub const ALL: [Self; 3] = [Self::Shadows, Self::Occluders, Self::Picture];
}

#[derive(Clone, PartialEq)]
pub(super) struct Program {
    pub shader: ShaderChoice,
    /// One to use instead while it works: a name, or the path of a file.
    pub swapped_for: Option<String>,
    /// The names of the shaders that go before it.
    pub preludes: &'static [&'static str],
    pub passes: &'static [Pass],
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    /// Bind group 1.
    pub layout: Option<wgpu::BindGroupLayout>,
    pub constants: Vec<(&'static str, f64)>,
    pub is_two_sided: bool,
    /// With one, it writes no depth.
    pub blend: Option<wgpu::BlendState>,
}

impl Program {
    /// One of Throng's own, with no buffers.
    pub fn named(name: &str, passes: &'static [Pass]) -> Self {
        Self {
            shader: ShaderChoice { name: name.into(), source: None },
            swapped_for: None,
            preludes: &["light"],
            passes,
            buffers: &[],
            layout: None,
            constants: Vec::new(),
            is_two_sided: false,
            blend: None,
        }
    }
}

/// What all pipelines of a renderer have in common.
pub(super) struct Targets {
    pub samples: u32,
    /// Bind group 0 in a shadow pass, and in the others.
    pub view_layouts: [wgpu::BindGroupLayout; 2],
}

impl Targets {
    pub fn pipeline(
        &self,
        gpu: &Gpu,
        program: &Program,
        module: &wgpu::ShaderModule,
        fragment: Option<&str>,
        pass: Pass,
    ) -> wgpu::RenderPipeline {
        let is_shadow = pass == Pass::Shadows;
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.view_layouts[usize::from(!is_shadow)]), program.layout.as_ref()],
            ..Default::default()
        });
        let options = wgpu::PipelineCompilationOptions { constants: &program.constants, ..Default::default() };
        let colour = [Some(wgpu::ColorTargetState { blend: program.blend, ..FORMAT.into() })];
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&program.shader.name),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(if is_shadow { "shadow" } else { "vertex" }),
                compilation_options: options.clone(),
                buffers: program.buffers,
            },
            fragment: fragment.map(|_| wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: options,
                targets: if pass == Pass::Picture { &colour } else { &[] },
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: (!program.is_two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            // Depth is reversed in every pass: 0 is farthest, where floats are finest.
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(program.blend.is_none()),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { self.samples },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
