//! What a simulation tells of itself.

use super::Simulation;
use super::conduct::Cue;
use crate::sim::commit::agent_hash;
use crate::sim::goals::Aim;
use crate::sim::journey::{PATIENCE, Way};
use crate::sim::roster::Roster;
use crate::sim::setup::Setup;
use crate::sim::timings::Timings;
use crate::sim::{Agent, AgentId, Status, Tally};
use glam::{DVec2, Vec2};
use std::sync::Arc;
use std::time::Duration;

impl Simulation {
    /// Whether nobody is left or due, the scenario's duration is over, or there is a fault. Stepping on does no harm.
    pub fn is_finished(&self) -> bool {
        let is_empty = self.tally.remaining() == 0 && self.sources.are_spent();
        is_empty || self.fault.is_some() || self.setup.duration.is_some_and(|duration| self.has_run_for(duration))
    }

    /// Why the last step was not taken: a controller failed, as a script does with an error. The next step tries again.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub(crate) fn has_run_for(&self, seconds: f64) -> bool {
        self.time() >= seconds - 1e-6 * self.setup.step
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.clock.step.into()
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        f64::from(self.clock.step) * self.setup.step
    }

    /// The point of the scenario's coordinates that positions are measured from, near the centre of the world.
    pub fn origin(&self) -> DVec2 {
        self.setup.world.origin
    }

    /// The totals so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// How many people are due at a source, but have found no room yet.
    pub fn held_back(&self) -> u64 {
        self.sources.held_back(&self.setup, self.clock)
    }

    /// The longest that anyone has waited for the pathfinder, in seconds.
    pub(crate) fn longest_wait_for_a_path(&self) -> f32 {
        self.searches.backlog.longest_wait as f32 * self.clock.dt
    }

    /// The wall time that each stage of the step has taken so far.
    pub fn stage_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.timings.0.iter().map(|timing| (timing.name, timing.total))
    }

    /// Of the stages, and of the controllers.
    pub(crate) fn timings(&self) -> (&Timings, &Timings) {
        (&self.timings, &self.controller_timings)
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The wall time of the slowest step so far.
    pub fn longest_step(&self) -> Duration {
        self.longest_step
    }

    /// The agent with this id, unless there is none or it has left.
    pub fn agent(&self, id: AgentId) -> Option<Agent<'_>> {
        Some(Agent { columns: &self.agents, preferred: &self.preferred, slot: self.slot_of(id)? })
    }

    /// A hash of every agent's position and velocity, now or when it left.
    pub fn state_hash(&self) -> u64 {
        self.peers.announce(&Cue::Hash);
        self.sum_hashes()
    }

    pub(super) fn sum_hashes(&self) -> u64 {
        let hashes =
            self.agents.present().map(|slot| agent_hash(self.agents.bodies[slot].id, self.agents.motions[slot]));
        let [present] = self.peers.sum([hashes.fold(0, u64::wrapping_add)]);
        present.wrapping_add(self.hash_of_the_departed)
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(super) fn slot_of(&self, id: AgentId) -> Option<usize> {
        let slot = self.roll()[self.roll().binary_search_by_key(&id, |&(id, _)| id).ok()?].1 as usize;
        (self.agents.journeys[slot].way != Way::Left).then_some(slot)
    }

    /// Ids that lie close together go straight to their places. Only the rest, from sources, are sorted.
    pub(super) fn roll(&self) -> &[(AgentId, u32)] {
        self.roll.get_or_init(|| {
            let dense = self.agents.len() * self.peers.ranks().min(4) * 3 / 2 + 1;
            let mut roll = vec![(0, 0); dense];
            for (slot, body) in (0..).zip(&self.agents.bodies).filter(|&(slot, _)| self.agents.is_own(slot as usize)) {
                match body.id as usize {
                    place if place < dense => roll[place] = (body.id, slot),
                    _ => roll.push((body.id, slot)),
                }
            }
            roll[dense..].sort_unstable();
            roll.retain(|&(id, _)| id != 0);
            roll
        })
    }

    /// Mostly the way it moves; but someone jostled in a queue keeps facing the way that they want to go.
    pub(super) fn facing(&self, slot: usize) -> Vec2 {
        const WEIGHT_OF_INTENT: f32 = 0.4;
        const SHUFFLING: f32 = 0.15; // m/s
        let journey = &self.agents.journeys[slot];
        let blend = self.agents.motions[slot].velocity + self.preferred[slot] * WEIGHT_OF_INTENT;
        match blend.length() > SHUFFLING {
            true => blend.normalize(),
            false if journey.is_at_rest() => self.plans[journey].task.facing,
            false => self.preferred[slot].normalize_or_zero(),
        }
    }

    pub(super) fn status(&self, slot: usize) -> Status {
        let journey = &self.agents.journeys[slot];
        match journey.way {
            Way::Left => Status::Left,
            Way::Resting | Way::Settled if self.plans[journey].task.aim == Aim::Stay => Status::Arrived,
            Way::Resting | Way::Settled => Status::Waiting,
            Way::NoRoute => Status::NoRoute,
            Way::Led => Status::Walking,
            _ if journey.seconds_without_progress(self.clock) > PATIENCE || self.is_in_a_rut(slot) => Status::Stuck,
            Way::Searching => Status::Searching,
            _ => Status::Walking,
        }
    }

    fn is_in_a_rut(&self, slot: usize) -> bool {
        /// Nobody faster than this, in m/s, is stuck, which spares fetching most plans.
        const WALKING: f32 = 0.5;
        let motion = &self.agents.motions[slot];
        let rut = (motion.velocity.length() < WALKING)
            .then(|| self.plans[&self.agents.journeys[slot]].details().rut)
            .flatten();
        rut.is_some_and(|rut| rut.holds(motion.position) && self.clock.seconds_since(rut.since) > PATIENCE)
    }
}
