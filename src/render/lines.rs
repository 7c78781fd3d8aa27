//! Draws the lines of overlays.

use super::Gpu;
use super::commands::Commands;
use super::pipeline::{Pass, Program};
use super::shaders::{ProgramId, ShaderManager};
use crate::avatar::ShaderChoice;
use crate::scenario::scenery::Relief;
use crate::sim::Line;
use glam::Vec3;

const LINE: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Line>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32, 3 => Float32],
};

pub(super) struct LinePass {
    program: ProgramId,
    lines: wgpu::Buffer,
    count: u32,
}

impl LinePass {
    /// There is none for no lines. They lie on the `relief`.
    pub fn new(gpu: &Gpu, shaders: &mut ShaderManager, lines: &[&[Line]], relief: Option<&Relief>) -> Option<Self> {
        let lifted = |point: Vec3| point + Vec3::Z * relief.map_or(0.0, |relief| relief.height_at(point.truncate()));
        let lines = lines.iter().copied().flatten().map(|it| Line { from: lifted(it.from), to: lifted(it.to), ..*it });
        let lines = Some(Vec::from_iter(lines)).filter(|lines| !lines.is_empty())?;
        let program = Program {
            shader: ShaderChoice {
                name: "lines".into(),
                source: Some(include_str!("../../shaders/lines.wgsl").into()),
            },
            buffers: &[Some(LINE)],
            is_two_sided: true,
            ..Program::named("lines", &[Pass::Picture])
        };
        Some(Self {
            program: shaders.add(gpu, program),
            lines: gpu.buffer("lines", wgpu::BufferUsages::VERTEX, &lines),
            count: lines.len() as u32,
        })
    }

    pub fn draw(&self, commands: &mut Commands<'_>) {
        commands.use_program(self.program);
        commands.pass.set_vertex_buffer(0, self.lines.slice(..));
        commands.draw_quads(self.count);
    }
}
