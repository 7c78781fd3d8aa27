//! The commit stage: everyone moves at once, and those who enter their exit leave.

use super::AgentId;
use super::columns::{Columns, Motion, batch_size};
use super::geometry::Segment;
use super::goals::Aim;
use super::journey::Way;
use super::nav::Navigator;
use super::plans::Plans;
use super::random::scramble;
use super::simd::{InstructionSet, Kernel, Lanes};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Departure {
    pub id: AgentId,
    pub plan: u32,
    /// It holds only in the step of the departure.
    #[serde(skip)]
    pub slot: usize,
    /// None if it left where it stood.
    pub exit: Option<usize>,
    /// The agent's last state; see [`agent_hash`].
    pub hash: u64,
}

/// The crowd's hash is the sum of these, so it does not depend on the order of the agents.
pub(super) fn agent_hash(id: u32, motion: Motion) -> u64 {
    let bits: [u64; 2] = bytemuck::cast(motion);
    bits.into_iter().fold(scramble(id.into()), |hash, bits| scramble(hash ^ bits))
}

/// Marks those whose moves take them out of the world, and returns them by ascending slot.
pub(super) fn let_out(
    agents: &mut Columns,
    velocities: &[Vec2],
    dt: f32,
    plans: &Plans,
    navigator: &Navigator,
) -> Vec<Departure> {
    let (size, Columns { motions, bodies, journeys, .. }) = (batch_size(agents.len()), agents);
    let (motions, bodies) = (&motions[..], &bodies[..]);
    let departures = journeys.par_chunks_mut(size).enumerate().flat_map_iter(|(batch, journeys)| {
        let near = (batch * size..).zip(journeys).filter(|(_, journey)| journey.is_near_exit);
        near.filter_map(|(slot, journey)| {
            let (id, moved) = (bodies[slot].id, motions[slot].after(velocities[slot], dt));
            let exit =
                way_out(plans[journey].task.aim, Segment::new(motions[slot].position, moved.position), navigator)?;
            journey.way = Way::Left;
            Some(Departure { id, plan: journey.plan, slot, exit, hash: agent_hash(id, moved) })
        })
    });
    departures.collect()
}

/// Returns no less than the longest move.
pub(super) fn move_everyone(
    motions: &mut [Motion],
    velocities: &[Vec2],
    dt: f32,
    instruction_set: InstructionSet,
) -> f32 {
    let size = batch_size(motions.len());
    let fastest = motions.par_chunks_mut(size).zip(velocities.par_chunks(size)).map(|(motions, velocities)| {
        let mut fastest = 0;
        instruction_set.run(Moving { motions, velocities, dt, fastest: &mut fastest });
        fastest
    });
    f32::from_bits(fastest.max().unwrap_or(0)).sqrt() * dt + 0.001
}

struct Moving<'a> {
    motions: &'a mut [Motion],
    velocities: &'a [Vec2],
    dt: f32,
    /// The bits of the largest squared speed. Those of floats that are not negative sort like the floats.
    fastest: &'a mut u32,
}

impl Kernel for Moving<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut fastest = 0;
        for (motion, &velocity) in self.motions.iter_mut().zip(self.velocities) {
            *motion = motion.after(velocity, self.dt);
            fastest = fastest.max(velocity.length_squared().to_bits());
        }
        *self.fastest = fastest;
    }
}

/// Whether a move takes an agent out of the world, and if so, by which exit.
#[cold]
fn way_out(aim: Aim, path: Segment, navigator: &Navigator) -> Option<Option<usize>> {
    let Aim::Place(place) = aim else { return Some(None) };
    let (exit, _) = navigator.patches(place).find(|(_, patch)| patch.area.is_entered_by(path))?;
    Some(Some(exit.0 as usize - 1))
}
