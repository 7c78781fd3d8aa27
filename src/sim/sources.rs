//! Sources add people at a rate, and hold them back while their spot is full or deadly.

use super::AgentId;
use super::cluster::Peers;
use super::columns::Columns;
use super::geometry::Bounds;
use super::grid::Grid;
use super::matching::Matching;
use super::occupancy::Occupancy;
use super::random::{Purpose, Random};
use super::setup::{Household, Person, Setup, Source};
use super::simulation::Clock;
use super::terrain::{Dangers, OWN_MARGIN};
use super::walls::Walls;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::cmp::min_by_key;
use std::collections::HashMap;

/// The spots that someone tries in a step.
const TRIES: usize = 12;
/// The SIMD kernels compare ids as floats, which these bits still are.
const LAST_ID: u64 = f32::MAX.to_bits() as u64;

/// One source, while it runs.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Inflow {
    crowd: usize,
    added: u64,
    total: u64,
    /// How many of them were added before the last edit, and the seconds by which edits have put it back.
    added_before: u64,
    delay: f64,
    household: Household,
    last_spot: Vec2,
}

pub(super) struct Newcomer {
    pub id: AgentId,
    pub crowd: usize,
    pub person: Person,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sources {
    inflows: Vec<Inflow>,
    first_id: u64,
    largest_radius: f32,
}

impl Sources {
    pub fn new(setup: &Setup, largest_radius: f32) -> Self {
        Self::starting_at(1 + setup.crowds.iter().map(|crowd| crowd.count as u64).sum::<u64>(), setup, largest_radius)
    }

    fn starting_at(first_id: u64, setup: &Setup, largest_radius: f32) -> Self {
        let sources = || setup.crowds.iter().enumerate().filter_map(|(number, it)| Some((number, it.source.as_ref()?)));
        let most = (LAST_ID - first_id) / sources().count().max(1) as u64;
        let inflow = |(crowd, source): (usize, &Source)| {
            let total = source.total.unwrap_or(most).min(most);
            Inflow { crowd, total, ..Inflow::default() }
        };
        Self { inflows: sources().map(inflow).collect(), first_id, largest_radius }
    }

    /// Above every id so far.
    pub fn next_id(&self) -> AgentId {
        let rounds = self.inflows.iter().map(|inflow| inflow.added - inflow.added_before).max().unwrap_or_default();
        (self.first_id + rounds * self.inflows.len() as u64) as AgentId
    }

    /// Follows an edit. A source that is new, or has a new rate, does not make up for the time that has passed.
    pub fn revise(
        &mut self,
        [old, new]: [&Setup; 2],
        matching: &Matching,
        next_id: AgentId,
        radius: f32,
        clock: Clock,
    ) {
        let before = std::mem::replace(self, Self::starting_at(next_id.into(), new, radius)).inflows;
        let before = HashMap::<_, _>::from_iter(before.iter().filter_map(|it| Some((matching.crowds[it.crowd]?, it))));
        let pace =
            |setup: &Setup, crowd: usize| setup.crowds[crowd].source.as_ref().map(|it| (it.rate, it.from, it.total));
        for inflow in &mut self.inflows {
            let (was, Some((rate, from, _))) = (before.get(&inflow.crowd), pace(new, inflow.crowd)) else { continue };
            let added = was.map_or(0, |was| was.added);
            let on_time = f64::from(clock.step) * new.step - from - added as f64 / rate;
            let unchanged = was.filter(|was| pace(old, was.crowd) == pace(new, inflow.crowd));
            inflow.delay = unchanged.map_or(if added == 0 { on_time.max(0.0) } else { on_time }, |was| was.delay);
            (inflow.added, inflow.added_before, inflow.total) = (added, added, inflow.total.max(added));
        }
    }

    pub fn are_spent(&self) -> bool {
        self.inflows.iter().all(|inflow| inflow.added == inflow.total)
    }

    /// How many are due, but have found no room.
    pub fn held_back(&self, setup: &Setup, clock: Clock) -> u64 {
        self.inflows.iter().map(|inflow| inflow.due(setup, clock).saturating_sub(inflow.added)).sum()
    }

    /// Those who are due and find room, up to `most`. An id depends only on the source, and how many it has added.
    pub fn admit(
        &mut self,
        setup: &Setup,
        dangers: &Dangers,
        (agents, grid, peers): (&Columns, &Grid, &Peers),
        most: usize,
        clock: Clock,
    ) -> Vec<Newcomer> {
        let (mut newcomers, sources) = (Vec::new(), self.inflows.len() as u64);
        let mut taken = Occupancy::new(self.held_back(setup, clock).min(1024) as usize, self.largest_radius);
        let has_room = |spot: Vec2, radius: f32| {
            let is_in_the_way = |slot: usize| {
                agents.motions[slot].position.distance(spot) < radius + agents.bodies[slot].radius
                    && agents.is_present(slot)
            };
            dangers.world.walls.nearest(spot, radius).is_none()
                && dangers.world.contains(spot)
                && !dangers.cover(spot, OWN_MARGIN)
                && !peers.any(grid.slots_near(Bounds::around(spot, radius + self.largest_radius)).any(is_in_the_way))
        };
        for (number, inflow) in (0..).zip(&mut self.inflows) {
            let (crowd, due) = (&setup.crowds[inflow.crowd], inflow.due(setup, clock));
            let Some(source) = &crowd.source else { continue };
            // The rest of a family comes with its first member.
            while newcomers.len() < most && inflow.added < if inflow.household.missing > 0 { inflow.total } else { due }
            {
                let id = (self.first_id + (inflow.added - inflow.added_before) * sources + number) as u32;
                let mut household = inflow.household;
                let person = crowd.person(clock.seed, id, inflow.added, &mut household);
                let mut random = Random::new(clock.seed, Purpose::Source, id, clock.step);
                let spots = (0..TRIES).filter_map(|_| {
                    let draws = if inflow.household.missing > 0 { TRIES } else { 1 };
                    let spots = (0..draws).filter_map(|_| source.region.random_point(&mut random));
                    spots.reduce(|a, b| min_by_key(a, b, |&spot| inflow.remoteness(spot, &dangers.world.walls)))
                });
                let is_free = |&spot: &Vec2| taken.has_room(spot, person.radius) && has_room(spot, person.radius);
                let Some(position) = { spots }.find(is_free) else { break };
                taken.add(position, person.radius);
                newcomers.push(Newcomer { id, crowd: inflow.crowd, person: Person { position, ..person } });
                (inflow.added, inflow.household, inflow.last_spot) = (inflow.added + 1, household, position);
            }
        }
        newcomers
    }
}

impl Inflow {
    /// Sorts spots for the next of a family: those in sight of the last come first, and then the nearest.
    fn remoteness(&self, spot: Vec2, walls: &Walls) -> (bool, u32) {
        (!walls.is_clear(self.last_spot, spot, 0.0), spot.distance(self.last_spot).to_bits())
    }

    /// How many it should have added by now.
    fn due(&self, setup: &Setup, clock: Clock) -> u64 {
        let Some(Source { rate, from, .. }) = setup.crowds[self.crowd].source else { return 0 };
        let running = setup.due_by(clock.step) - from - self.delay;
        if running < 0.0 { 0 } else { ((running * rate) as u64 + 1).min(self.total) }
    }
}
