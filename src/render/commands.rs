//! Records one pass, and counts what it draws.

use super::pipeline::Pass;
use super::shaders::{ProgramId, ShaderManager};
use super::stopwatch::Stopwatch;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub draw_calls: u64,
    /// Less those of indirect draws, which only the GPU knows.
    pub triangles: u64,
}

pub(super) struct Commands<'a> {
    pub pass: wgpu::RenderPass<'a>,
    pub kind: Pass,
    shaders: &'a ShaderManager,
    effort: &'a mut Effort,
    /// Whether the program in use has a pipeline. One that has never compiled draws nothing.
    is_ready: bool,
}

/// A frame's commands.
pub(super) struct Recorder<'a> {
    pub encoder: wgpu::CommandEncoder,
    pub shaders: &'a ShaderManager,
    pub effort: Effort,
    pub stopwatch: Option<&'a mut Stopwatch>,
}

impl Recorder<'_> {
    pub fn compute(&mut self, name: &'static str) -> wgpu::ComputePass<'_> {
        let timestamp_writes = self.stopwatch.as_mut().map(|it| it.lap(name)).map(|(query_set, beginning, end)| {
            wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: beginning,
                end_of_pass_write_index: end,
            }
        });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    /// Clears the attachments. `view` is bind group 0.
    pub fn begin(
        &mut self,
        kind: Pass,
        view: &wgpu::BindGroup,
        depth: &wgpu::TextureView,
        colour: Option<wgpu::RenderPassColorAttachment<'_>>,
    ) -> Commands<'_> {
        let store = if colour.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let name = match kind {
            Pass::Shadows => "shadows",
            Pass::Occluders => "occluders",
            Pass::Picture => "picture",
        };
        let timestamp_writes = self.stopwatch.as_mut().map(|it| it.lap(name)).map(|(query_set, beginning, end)| {
            wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: beginning,
                end_of_pass_write_index: end,
            }
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: colour.is_some().then_some(colour).as_slice(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        });
        pass.set_bind_group(0, view, &[]);
        Commands { pass, kind, shaders: self.shaders, effort: &mut self.effort, is_ready: false }
    }
}

impl Commands<'_> {
    pub fn use_program(&mut self, program: ProgramId) {
        self.is_ready = self.shaders.pipeline(program, self.kind).inspect(|it| self.pass.set_pipeline(it)).is_some();
    }

    pub fn draw(&mut self, vertices: Range<u32>, instance: u32) {
        self.count(vertices.len() / 3, |pass| pass.draw(vertices, instance..instance + 1));
    }

    /// Six vertices for each.
    pub fn draw_quads(&mut self, count: u32) {
        self.draw_instances(6, count);
    }

    pub fn draw_instances(&mut self, vertices: u32, count: u32) {
        self.count(vertices as usize / 3 * count as usize, |pass| pass.draw(0..vertices, 0..count));
    }

    pub fn draw_indexed(&mut self, indices: u32) {
        self.count(indices as usize / 3, |pass| pass.draw_indexed(0..indices, 0, 0..1));
    }

    pub fn draw_indirect(&mut self, draws: &wgpu::Buffer, number: usize) {
        let offset = number * size_of::<wgpu::util::DrawIndexedIndirectArgs>();
        self.count(0, |pass| pass.draw_indexed_indirect(draws, offset as u64));
    }

    fn count(&mut self, triangles: usize, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        if self.is_ready {
            draw(&mut self.pass);
            self.effort.draw_calls += 1;
            self.effort.triangles += triangles as u64;
        }
    }
}
