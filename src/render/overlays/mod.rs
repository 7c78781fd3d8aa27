//! Draws the fills, lines and badges of overlays.

mod strokes;

use super::Gpu;
use super::commands::Commands;
use super::pipeline::{Pass, Program};
use super::renderer::Shot;
use super::shaders::{ProgramId, ShaderManager};
use crate::scenario::scenery::Relief;
use crate::sim::{Fill, Line};
use glam::Vec3;
use strokes::Stroke;
use wgpu::{BlendComponent, BlendFactor, BlendState, VertexAttribute, VertexBufferLayout, vertex_attr_array};

type Layouts = &'static [Option<VertexBufferLayout<'static>>];

const fn instances<T>(attributes: &'static [VertexAttribute]) -> [Option<VertexBufferLayout<'static>>; 1] {
    let (array_stride, step_mode) = (size_of::<T>() as u64, wgpu::VertexStepMode::Instance);
    [Some(VertexBufferLayout { array_stride, step_mode, attributes })]
}

const LINES: Layouts =
    &instances::<Line>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32, 3 => Float32]);
const FILLS: Layouts =
    &instances::<Fill>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Uint32, 4 => Float32]);
const STROKES: Layouts = &instances::<Stroke>(
    &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x2, 3 => Float32x2, 4 => Uint32],
);

/// The picture's alpha is the sunlight that a blob takes away, so it fades with what is covered.
const COVER: BlendState = BlendState {
    color: BlendState::ALPHA_BLENDING.color,
    alpha: BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER },
};

pub(super) struct OverlayPass {
    fills: Option<Layer>,
    lines: Option<Layer>,
    badges: Option<Layer>,
}

struct Layer {
    program: ProgramId,
    instances: wgpu::Buffer,
    count: u32,
}

impl OverlayPass {
    /// They lie on the `relief`. The `focal` length is in pixels.
    pub fn new(gpu: &Gpu, shaders: &mut ShaderManager, shot: &Shot<'_>, relief: Option<&Relief>, focal: f32) -> Self {
        let lifted = |point: Vec3| point + Vec3::Z * relief.map_or(0.0, |relief| relief.height_at(point.truncate()));
        let program = |name: &'static str, buffers, blend| {
            move || Program { buffers, blend, is_two_sided: true, ..Program::named(name, &[Pass::Picture]) }
        };
        let (fills, lines, badges) =
            shot.drawing.map(|it| (&it.fills[..], &it.lines[..], &it.badges[..])).unwrap_or_default();
        let fills = fills.iter().map(|it| Fill { corners: it.corners.map(lifted), ..*it });
        let lines = lines.iter().chain(shot.lines).map(|it| Line { from: lifted(it.from), to: lifted(it.to), ..*it });
        let strokes = strokes::of_badges(badges.iter().map(|it| (it, lifted(it.at.extend(0.0)))), shot.camera, focal);
        Self {
            fills: Layer::new(gpu, shaders, program("fills", FILLS, Some(COVER)), &Vec::from_iter(fills)),
            lines: Layer::new(gpu, shaders, program("lines", LINES, None), &Vec::from_iter(lines)),
            badges: Layer::new(gpu, shaders, program("badges", STROKES, Some(COVER)), &strokes),
        }
    }

    /// Between the scenery and the people.
    pub fn draw_fills(&self, commands: &mut Commands<'_>) {
        self.fills.iter().for_each(|layer| layer.draw(commands));
    }

    /// After all else.
    pub fn draw_marks(&self, commands: &mut Commands<'_>) {
        self.lines.iter().chain(&self.badges).for_each(|layer| layer.draw(commands));
    }
}

impl Layer {
    /// There is none for nothing, so that no shader is compiled in vain.
    fn new<T: bytemuck::Pod>(
        gpu: &Gpu,
        shaders: &mut ShaderManager,
        program: impl Fn() -> Program,
        all: &[T],
    ) -> Option<Self> {
        (!all.is_empty()).then(|| Self {
            program: shaders.add(gpu, program()),
            instances: gpu.buffer("overlay", wgpu::BufferUsages::VERTEX, all),
            count: all.len() as u32,
        })
    }

    fn draw(&self, commands: &mut Commands<'_>) {
        commands.use_program(self.program);
        commands.pass.set_vertex_buffer(0, self.instances.slice(..));
        commands.draw_quads(self.count);
    }
}
