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

/// Returns who left, and no less than the longest move.
pub(super) fn commit(
    agents: &mut Columns,
    velocities: &[Vec2],
    dt: f32,
    plans: &Plans,
    navigator: &Navigator,
    instruction_set: InstructionSet,
) -> (Vec<Departure>, f32) {
    let size = batch_size(agents.len());
    let batches = (
        agents.motions.par_chunks_mut(size),
        agents.bodies.par_chunks(size),
        agents.journeys.par_chunks_mut(size),
        velocities.par_chunks(size),
    );
    let results = batches.into_par_iter().enumerate().map(|(batch, (motions, bodies, journeys, velocities))| {
        let (mut departures, mut fastest) = (Vec::new(), 0);
        for (place, journey) in journeys.iter_mut().enumerate().filter(|(_, journey)| journey.is_near_exit) {
            let (id, moved) = (bodies[place].id, motions[place].after(velocities[place], dt));
            let path = Segment::new(motions[place].position, moved.position);
            if let Some(exit) = way_out(plans[journey].task.aim, path, navigator) {
                journey.way = Way::Left;
                let (slot, hash) = (batch * size + place, agent_hash(id, moved));
                departures.push(Departure { id, plan: journey.plan, slot, exit, hash });
            }
        }
        instruction_set.run(Moving { motions, velocities, dt, fastest: &mut fastest });
        (departures, fastest)
    });
    let (departures, fastest) = results.reduce(Default::default, |(mut all, fastest), (more, other)| {
        all.extend(more);
        (all, fastest.max(other))
    });
    (departures, f32::from_bits(fastest).sqrt() * dt + 0.001)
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
