//! Draws the crowd. The processor poses everyone and sends 32 bytes for each; the GPU does the rest, with one indirect
//! draw for each level of each avatar.

mod census;
mod cull;
mod instance;
mod looks;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub(crate) use census::Census;
pub(super) use cull::Sight;
pub(super) use instance::Stance;

use super::commands::{Commands, Recorder};
use super::pipeline::{Pass, Program};
use super::shaders::{ProgramId, ShaderManager};
use super::{Gpu, Shot, colouring, scene_tree};
use crate::anim::Figure;
use crate::avatar::{Animator, Cast};
use crate::scenario::rendering::{CROWDS, ColourBy};
use crate::scenario::scenery::Relief;
use crate::sim::Status;
use crate::sim::setup::Setup;
use cull::{Culler, Seats};
use glam::Mat4;
use instance::Instance;
use looks::GpuLook;
use std::sync::Arc;
use wgpu::{BlendComponent, BlendFactor, BlendOperation};

const BLOB: [u32; 6] = [0, 1, 2, 2, 1, 3];
/// Takes a share of the sunlight that the alpha holds from the colour, and from the alpha.
const TAKE_SUNLIGHT: BlendComponent = BlendComponent {
    src_factor: BlendFactor::DstAlpha,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::ReverseSubtract,
};

pub(super) struct CrowdPass {
    pub cast: Arc<Cast>,
    pub animator: Animator,
    pub setup: Arc<Setup>,
    /// The levels of all avatars, one after another, and where each avatar's begin.
    looks: Vec<GpuLook>,
    first_levels: Vec<u32>,
    blob: ProgramId,
    blob_indices: wgpu::Buffer,
    culler: Culler,
    seats: Seats,
    /// How many were last sent.
    people: u32,
}

impl CrowdPass {
    pub fn new(gpu: &Gpu, shaders: &mut ShaderManager, setup: Arc<Setup>, cast: Arc<Cast>) -> anyhow::Result<Self> {
        let (layout, mut looks, mut first_levels) = (GpuLook::layout(gpu), Vec::new(), Vec::new());
        for avatar in &cast.avatars {
            first_levels.push(looks.len() as u32);
            looks.extend(GpuLook::of_avatar(gpu, shaders, &layout, avatar)?);
        }
        let blob = Program {
            preludes: &["light", "instance"],
            buffers: &looks::BUFFERS[..1],
            blend: Some(wgpu::BlendState { color: TAKE_SUNLIGHT, alpha: TAKE_SUNLIGHT }),
            ..Program::named("blob", &[Pass::Picture])
        };
        Ok(Self {
            animator: Animator::default(),
            blob: shaders.add(gpu, blob),
            blob_indices: gpu.buffer("blob", wgpu::BufferUsages::INDEX, &BLOB),
            culler: Culler::new(gpu, &cast),
            seats: Seats::new(gpu, 1),
            people: 0,
            cast,
            setup,
            looks,
            first_levels,
        })
    }

    /// Sends the figures, which the animator has brought to this shot.
    pub fn prepare(&mut self, gpu: &Gpu, shot: &Shot<'_>, relief: Option<&Relief>) {
        let wanted = self.animator.seats().min(Seats::most(gpu));
        if wanted > self.seats.capacity {
            self.seats = Seats::new(gpu, (wanted + wanted / 2).min(Seats::most(gpu)));
        }
        let figures = &self.animator.figures()[..self.animator.figures().len().min(wanted)];
        self.people = figures.len() as u32;
        let size = wgpu::BufferSize::new((figures.len() * size_of::<Instance>()) as u64);
        let Some(mut bytes) = size.and_then(|size| gpu.queue.write_buffer_with(&self.seats.instances, 0, size)) else {
            return;
        };

        let (snapshot, nodes) = (shot.snapshot, self.world_from_nodes(shot));
        let (ago, is_step_over) = (snapshot.seconds_since(shot.time), shot.time >= snapshot.time);
        let motions = snapshot.positions.iter().zip(&snapshot.velocities).zip(&snapshot.statuses);
        let people = figures.iter().zip(motions).map(|(figure, ((position, velocity), &status))| {
            let scale = if is_step_over && status == Status::Left { 0.0 } else { figure.scale };
            (figure, Stance { position: position - velocity.extend(0.0) * ago, facing: figure.pose.facing, scale })
        });
        let first_levels = &self.first_levels[..];
        let pack = |figure: &Figure, stance, tint| {
            bytemuck::cast(Instance::new(figure, stance, first_levels[usize::from(figure.avatar)], tint))
        };
        let (slots, colour) = (bytes.slice(..).into_chunks::<{ size_of::<Instance>() }>().0, shot.rendering.colour);
        // The usual case gets a loop of its own, which is much the faster.
        if relief.is_none() && nodes.is_none() && matches!(colour, ColourBy::Clothes | ColourBy::Level) {
            return slots.write_iter(people.map(|(figure, stance)| pack(figure, stance, 0)));
        }
        slots.write_iter(people.enumerate().map(|(index, (figure, mut stance))| {
            if let Some(relief) = relief {
                stance.position.z = relief.height_at(stance.position.truncate());
            }
            if let Some(nodes) = &nodes {
                stance = stance.under(&nodes[usize::from(snapshot.crowds[index])][usize::from(figure.avatar)]);
            }
            pack(figure, stance, colouring::tint(colour, snapshot, index, figure))
        }));
    }

    /// By crowd and avatar, unless all are where the simulation has them.
    pub fn world_from_nodes(&self, shot: &Shot<'_>) -> Option<Vec<Vec<Mat4>>> {
        let placements = &shot.rendering.placements;
        let crowds = self.setup.crowds.iter().map(|crowd| format!("{CROWDS}/{}", crowd.name)).map(|crowd| {
            let path = |avatar: &crate::avatar::Avatar| format!("{crowd}/{}", avatar.name);
            self.cast
                .avatars
                .iter()
                .map(|it| scene_tree::world_from(placements, &[CROWDS, &crowd, &path(it)]))
                .collect()
        });
        placements.keys().any(|path| path.starts_with(CROWDS)).then(|| crowds.collect())
    }

    pub fn cull(&mut self, gpu: &Gpu, recorder: &mut Recorder<'_>, sight: &Sight<'_>) {
        self.culler.cull(gpu, recorder, &self.cast, &self.seats, self.people, sight);
    }

    /// In the picture, it comes after the scenery, which the blobs darken.
    pub fn draw(&self, commands: &mut Commands<'_>) {
        let (draws, levels) = (&self.culler.draws, self.looks.len());
        commands.pass.set_vertex_buffer(0, self.seats.sorted.slice(..));
        if commands.kind == Pass::Shadows {
            let casters = (0..levels).filter(|&level| self.culler.is_caster(level));
            return casters.for_each(|level| self.looks[level].draw(commands, draws, levels + level));
        }
        commands.use_program(self.blob);
        commands.pass.set_index_buffer(self.blob_indices.slice(..), wgpu::IndexFormat::Uint32);
        commands.draw_indirect(draws, 2 * levels);
        self.looks.iter().enumerate().for_each(|(level, look)| look.draw(commands, draws, level));
    }
}
