//! Draws the ground, what stands on it, and the sky.

use super::Gpu;
use super::barriers::Barriers;
use super::commands::Commands;
use super::level::LevelPass;
use super::pipeline::{Pass, Program};
use super::scenery_mesh::{SceneryMesh, Vertex};
use super::shaders::{ProgramId, ShaderManager};
use crate::scenario::Scenario;
use crate::scenario::scenery::Relief;
use glam::{Mat4, Vec3};

const VERTEX: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Uint32],
};

/// The numbers of its two nodes of the scene tree.
const GROUND: u32 = 0;
const STRUCTURES: u32 = 1;
/// Nothing lower hides anyone who stands, in metres.
const LOWEST_OCCLUDER: f32 = 1.5;

pub(super) struct SceneryPass {
    program: ProgramId,
    sky: ProgramId,
    level: Option<LevelPass>,
    pub barriers: Barriers,
    vertices: wgpu::Buffer,
    /// Where the structures and the ground end among the vertices.
    ends: [u32; 2],
    /// Bounds all that casts shadows, about the origin, in metres.
    radius: f32,
    /// The heights of its lowest and its highest point.
    heights: [f32; 2],
}

impl SceneryPass {
    pub fn new(gpu: &Gpu, shaders: &mut ShaderManager, scenario: &Scenario) -> Self {
        let (solids, ground) = (SceneryMesh::solids(scenario).vertices, SceneryMesh::ground(scenario).vertices);
        let (world, scenery) = (scenario.setup.world.bounds, &scenario.scenery);
        let floor_radius = world.min.abs().max(world.max.abs()).length() + 2.0;
        let level =
            scenery.level.iter().flat_map(|it| &it.mesh.vertices).map(|it| it.position.z.min(scenery.wall_height));
        let heights = solids.iter().chain(&ground).map(|vertex| vertex.position.z).chain(level);
        Self {
            program: shaders.add(gpu, Program { buffers: &[Some(VERTEX)], ..Program::named("scenery", &Pass::ALL) }),
            sky: shaders.add(gpu, Program::named("sky", &[Pass::Picture])),
            level: scenery.level.as_ref().map(|level| LevelPass::new(gpu, shaders, level, scenery.wall_height)),
            barriers: Barriers::new(scenario),
            ends: [solids.len() as u32, (solids.len() + ground.len()) as u32],
            radius: solids.iter().map(|vertex| vertex.position.length()).fold(floor_radius, f32::max),
            heights: heights.fold([0.0; 2], |[low, high], height| [low.min(height), high.max(height)]),
            vertices: gpu.buffer("scenery", wgpu::BufferUsages::VERTEX, &[solids, ground].concat()),
        }
    }

    /// The ramps and steps that people stand on.
    pub fn relief(&self) -> Option<&Relief> {
        self.level.as_ref().map(|pass| &pass.level.relief)
    }

    /// Bounds all that casts shadows, about the origin, when the nodes stand like this.
    pub fn radius(&self, [_, structures]: &[Mat4; 2]) -> f32 {
        (self.radius * structures.x_axis.length() + structures.w_axis.truncate().length()).max(self.radius)
    }

    /// The lowest that a shadow can fall.
    pub fn floor(&self, nodes: &[Mat4; 2]) -> f32 {
        nodes.iter().map(|node| node.transform_point3(Vec3::Z * self.heights[0]).z).fold(0.0, f32::min)
    }

    pub fn may_hide_people(&self, [_, structures]: &[Mat4; 2]) -> bool {
        structures.transform_point3(Vec3::Z * self.heights[1]).z >= LOWEST_OCCLUDER
    }

    pub fn draw(&self, commands: &mut Commands<'_>) {
        if let Some(level) = &self.level {
            level.draw(commands);
        }
        commands.use_program(self.program);
        self.barriers.draw(commands, STRUCTURES);
        commands.pass.set_vertex_buffer(0, self.vertices.slice(..));
        commands.draw(0..self.ends[0], STRUCTURES);
        if commands.kind == Pass::Picture {
            commands.draw(self.ends[0]..self.ends[1], GROUND);
            commands.use_program(self.sky);
            commands.draw(0..3, 0);
        }
    }
}
