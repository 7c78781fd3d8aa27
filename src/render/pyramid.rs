//! The depth pyramid, which says how far scenery covers any part of the screen.

use super::Gpu;
use super::gpu::{UNIFORM, WRITE};
use glam::{UVec2, UVec4};
use wgpu::BufferUsages;

/// The pixels across a cell of the finest level, as in pyramid.wgsl.
const CELL: u32 = 4;
pub(super) const MOST_LEVELS: usize = 16;

pub(super) struct Pyramid {
    pub cells: wgpu::Buffer,
    /// Where each starts, and its width and height.
    pub levels: Vec<UVec4>,
    kernels: [wgpu::ComputePipeline; 2],
    groups: Vec<wgpu::BindGroup>,
}

/// The compiled shader, which serves every size.
pub(super) struct PyramidBuilder {
    layout: wgpu::BindGroupLayout,
    kernels: [wgpu::ComputePipeline; 2],
}

impl PyramidBuilder {
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let depth = wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: samples > 1 };
        let layout = gpu.layout(wgpu::ShaderStages::COMPUTE, &[UNIFORM, depth, WRITE]);
        let kind = if samples > 1 { "texture_depth_multisampled_2d" } else { "texture_depth_2d" };
        let source = format!(
            "alias Depth = {kind};\nconst SAMPLES = {samples}u;\n{}",
            include_str!("../../shaders/pyramid.wgsl")
        );
        Self { kernels: gpu.kernels(&source, &layout, ["from_depth", "from_finer"]), layout }
    }

    pub fn over(&self, gpu: &Gpu, depth: &wgpu::TextureView, pixels: UVec2) -> Pyramid {
        let end = |level: &UVec4| level.x + level.y * level.z;
        let coarser =
            |it: &UVec4| (it.y.max(it.z) > 4).then(|| UVec4::new(end(it), it.y.div_ceil(2), it.z.div_ceil(2), 0));
        let finest = UVec4::new(0, pixels.x.div_ceil(CELL), pixels.y.div_ceil(CELL), 0);
        let levels = Vec::from_iter(std::iter::successors(Some(finest), coarser));
        let cells = gpu.empty_buffer("pyramid", BufferUsages::STORAGE, 4 * u64::from(levels.last().map_or(1, end)));
        let group = |number: usize| {
            let step =
                gpu.buffer("pyramid step", BufferUsages::UNIFORM, &[levels[number], levels[number.saturating_sub(1)]]);
            let depth = wgpu::BindingResource::TextureView(depth);
            gpu.bind(&self.layout, [step.as_entire_binding(), depth, cells.as_entire_binding()])
        };
        Pyramid { groups: (0..levels.len()).map(group).collect(), kernels: self.kernels.clone(), cells, levels }
    }
}

impl Pyramid {
    pub fn build(&self, mut pass: wgpu::ComputePass<'_>) {
        for (number, (level, group)) in self.levels.iter().zip(&self.groups).enumerate() {
            pass.set_pipeline(&self.kernels[number.min(1)]);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(level.y.div_ceil(8), level.z.div_ceil(8), 1);
        }
    }
}
