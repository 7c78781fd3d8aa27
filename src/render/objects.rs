//! Draws the objects of the database where they lie, or on the heads of those who carry them.

use super::Gpu;
use super::commands::Commands;
use super::crowd::{CrowdPass, Stance};
use super::pipeline::{Pass, Program};
use super::renderer::Shot;
use super::shaders::{ProgramId, ShaderManager};
use crate::anim::linear;
use crate::scenario::scenery::Relief;
use crate::sim::server::Whereabouts;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::cell::LazyCell;
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

const BUFFERS: [Option<VertexBufferLayout<'static>>; 2] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<[Vec3; 2]>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![2 => Float32x3, 3 => Float32x3, 4 => Float32x2, 5 => Float32x3],
    }),
];
/// A walker's head is lower than they are tall, and what they carry nestles in their hair.
const HEAD: f32 = 0.975;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    position: Vec3,
    size: Vec3,
    facing: Vec2,
    colour: Vec3,
}

pub(super) struct ObjectPass {
    program: ProgramId,
    /// For boxes and for balls: the mesh and the instances, each with its count.
    batches: Vec<[(wgpu::Buffer, u32); 2]>,
}

impl ObjectPass {
    /// There is none for no objects.
    pub fn new(
        gpu: &Gpu,
        shaders: &mut ShaderManager,
        shot: &Shot<'_>,
        crowd: &CrowdPass,
        relief: Option<&Relief>,
    ) -> Option<Self> {
        let (snapshot, mut instances) = (shot.snapshot, [Vec::new(), Vec::new()]);
        let lifted = |at: Vec3| at + Vec3::Z * relief.map_or(0.0, |relief| relief.height_at(at.truncate()));
        let nodes = LazyCell::new(|| crowd.world_from_nodes(shot));
        let placed = |whereabouts: &Whereabouts| match *whereabouts {
            Whereabouts::Lying(at) => Some(Stance { position: lifted(at), facing: Vec2::X, scale: 1.0 }),
            Whereabouts::Carried(id) => {
                let index = snapshot.ids.binary_search(&id).ok()?;
                let figure = crowd.animator.figures().get(index)?;
                let (group, avatar) = (usize::from(snapshot.crowds[index]), usize::from(figure.avatar));
                let height = crowd.cast.avatars[avatar].character.height() * figure.scale;
                let position = lifted(snapshot.position_at(index, shot.time)) + Vec3::Z * HEAD * height;
                let stance = Stance { position, facing: figure.pose.facing, scale: 1.0 };
                Some(nodes.as_ref().map_or(stance, |nodes| stance.under(&nodes[group][avatar])))
            }
            Whereabouts::Gone => None,
        };
        for (item, whereabouts) in crowd.setup.rules.catalogue.objects.iter().zip(&snapshot.objects) {
            let Some(Stance { position, facing, scale }) = placed(whereabouts).filter(|it| it.scale > 0.0) else {
                continue;
            };
            let instance = Instance { position, size: item.size * scale, facing, colour: linear(item.colour) };
            instances[usize::from(item.is_round)].push(instance);
        }
        let shapes = [false, true].into_iter().zip(instances).filter(|(_, instances)| !instances.is_empty());
        let batches =
            Vec::from_iter(shapes.map(|(is_round, instances)| [upload(gpu, &mesh(is_round)), upload(gpu, &instances)]));
        let program = || Program { buffers: &BUFFERS, ..Program::named("objects", &[Pass::Shadows, Pass::Picture]) };
        (!batches.is_empty()).then(|| Self { program: shaders.add(gpu, program()), batches })
    }

    pub fn draw(&self, commands: &mut Commands<'_>) {
        commands.use_program(self.program);
        for [(mesh, vertices), (instances, count)] in &self.batches {
            commands.pass.set_vertex_buffer(0, mesh.slice(..));
            commands.pass.set_vertex_buffer(1, instances.slice(..));
            commands.draw_instances(*vertices, *count);
        }
    }
}

fn upload<T: Pod>(gpu: &Gpu, all: &[T]) -> (wgpu::Buffer, u32) {
    (gpu.buffer("objects", wgpu::BufferUsages::VERTEX, all), all.len() as u32)
}

/// The corners and normals of a unit cube that stands on the origin, or of the ball that it is blown up into.
fn mesh(is_round: bool) -> Vec<[Vec3; 2]> {
    let (cuts, mut vertices) = (if is_round { 4_u8 } else { 1 }, Vec::new());
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.z, normal.x, normal.y);
        for (column, row) in (0..cuts * cuts).map(|cell| (cell % cuts, cell / cuts)) {
            vertices.extend([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(right, up)| {
                let [x, y] = [column + right, row + up].map(|cut| 2.0 * f32::from(cut) / f32::from(cuts) - 1.0);
                let point = normal + across * x + normal.cross(across) * y;
                let [point, normal] = if is_round { [point.normalize(); 2] } else { [point, normal] };
                [0.5 * (point + Vec3::Z), normal]
            }));
        }
    }
    vertices
}
