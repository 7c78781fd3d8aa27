//! Pictures for two eyes.

use super::{FORMAT, Gpu};
use crate::scenario::rendering::Stereo;
use glam::UVec2;

pub(super) struct Eyes {
    mode: Stereo,
    /// The left and the right.
    pub pictures: [wgpu::TextureView; 2],
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Stereo {
    /// Of each eye's picture, for a whole one of `size`.
    pub(crate) fn eye_size(self, size: UVec2) -> UVec2 {
        if self == Self::SideBySide { size.with_x(size.x.div_ceil(2)) } else { size }
    }
}

impl Eyes {
    pub fn new(gpu: &Gpu, mode: Stereo, size: UVec2) -> Self {
        let pictures = [(); 2].map(|()| gpu.target(size, FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING));
        let module = &gpu.shader(include_str!("../../shaders/stereo.wgsl"));
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("stereo"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if mode == Stereo::Anaglyph { "anaglyph" } else { "side_by_side" }),
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let group =
            gpu.bind(&pipeline.get_bind_group_layout(0), pictures.each_ref().map(wgpu::BindingResource::TextureView));
        Self { mode, pictures, pipeline, group }
    }

    pub fn are_for(&self, mode: Stereo, size: UVec2) -> bool {
        let texture = self.pictures[0].texture();
        self.mode == mode && size == UVec2::new(texture.width(), texture.height())
    }

    pub fn combine(&self, gpu: &Gpu, target: &wgpu::TextureView) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let colour = wgpu::RenderPassColorAttachment {
            view: target,
            resolve_target: None,
            depth_slice: None,
            ops: Default::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
