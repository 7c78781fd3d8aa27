//! The foreigners that a rank sees, and those of its own that it shows.
//!
//! They are chosen whenever the columns are sorted, with a margin for all that anyone can walk until the next sort. In
//! between they keep their slots, and only their values pass between the ranks.

use super::footprint::Footprint;
use super::peers::{Peers, Portable};
use crate::sim::columns::{Body, Columns, Motion};
use crate::sim::geometry::Bounds;
use crate::sim::goals::{Aim, Task};
use crate::sim::grid::MOST_DRIFT;
use crate::sim::journey::{Journey, Way};
use crate::sim::plans::{Plan, Plans, Tie};
use crate::sim::server::{Lodging, Presence};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// Reaches are rounded up to this, in metres, so that one that wavers does not call for new strips in every step.
const GRAIN: f32 = 0.25;

/// Everyone in a clump is within this of its first, in metres.
const CLUMP: f32 = 6.0;

/// All that a neighbour can tell of someone.
#[derive(Serialize, Deserialize)]
struct Likeness {
    motion: Motion,
    body: Body,
    /// In place of its plan, it has the place of a stand-in.
    journey: Journey,
    preferred: Vec2,
    was_refused: bool,
    lodging: Option<Lodging>,
}

pub(in crate::sim) struct Strips {
    /// By rank, the slots of those that it is shown, and of those that it shows, in the order that both know.
    shown: Vec<Vec<usize>>,
    seen: Vec<Vec<usize>>,
    /// Neighbours ask two things of a plan, so foreigners share four.
    stand_ins: [u32; 4],
    /// How far the strips reach, and the most that has been asked of them, in metres.
    reach: f32,
    wanted: f32,
}

impl Strips {
    pub fn new(plans: &mut Plans, ranks: usize) -> Self {
        let stand_ins = [0, 1, 2, 3].map(|place| {
            let task = Task { stops: place & 1 == 1, ..Task::new(if place < 2 { Aim::Stay } else { Aim::Follow }) };
            let mut plan = Plan::new(Arc::new(task), 0.0, Tie::Alone);
            plan.task = task;
            plans.add(plan)
        });
        Self { shown: vec![Vec::new(); ranks], seen: Vec::new(), stand_ins, reach: 0.0, wanted: 0.0 }
    }

    pub fn foreigners(&self) -> usize {
        self.seen.iter().map(Vec::len).sum()
    }

    /// The stretches of a column that are the rank's own.
    pub fn between_foreigners<'a, T>(&self, column: &'a [T]) -> Vec<&'a [T]> {
        let mut ends = self.seen.concat();
        ends.sort_unstable();
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        starts.zip(ends.iter().copied().chain([column.len()])).map(|(start, end)| &column[start..end]).collect()
    }

    /// Whether they hold everyone within `reach` of one of the rank's own. If not, the next ones will.
    pub fn cover(&mut self, reach: f32) -> bool {
        self.wanted = self.wanted.max((reach / GRAIN).ceil() * GRAIN);
        reach <= self.reach
    }

    /// Marks the foreigners for the next sort to drop.
    pub fn clear(&mut self, agents: &mut Columns) {
        self.seen.drain(..).flatten().for_each(|slot| agents.journeys[slot].way = Way::Left);
        let shown = self.shown.iter_mut().flat_map(|slots| slots.drain(..));
        shown.for_each(|slot| agents.tickets[slot].presence = Presence::Inland);
    }

    /// Adds the foreigners. They have only their places until they are refreshed.
    pub fn choose(&mut self, peers: &Peers, agents: &mut Columns) {
        self.reach = std::mem::take(&mut self.wanted);
        if self.reach == 0.0 {
            return;
        }
        let reach = self.reach + 2.0 * MOST_DRIFT;
        // Most are far from any border, and a first look at whole clumps rules them out.
        let clumps = clumps(&agents.motions);
        let firsts = Vec::from_iter(clumps.iter().map(|slots| agents.motions[slots.start].position));
        let mut near = Vec::from_iter(within_reach(peers, &firsts, reach + 2.0 * CLUMP).into_iter().flatten());
        near.sort_unstable();
        near.dedup();
        let slots = near.into_iter().flat_map(|clump| clumps[clump].clone());
        let slots = Vec::from_iter(slots.filter(|&slot| agents.is_present(slot)));
        let positions = Vec::from_iter(slots.iter().map(|&slot| agents.motions[slot].position));
        self.shown = within_reach(peers, &positions, reach);
        self.shown.iter_mut().flatten().for_each(|place| *place = slots[*place]);
        self.shown.iter().flatten().for_each(|&slot| agents.tickets[slot].presence = Presence::Shown);
        let places = self.shown.iter().map(|slots| Vec::from_iter(slots.iter().map(|&it| agents.motions[it].position)));
        for strip in peers.trade(places.collect()) {
            let add = |position| {
                let slot = agents.push(position, Body::default(), Journey::new(0, self.stand_ins[0]));
                (agents.tickets[slot].presence, agents.tickets[slot].is_passed_over) = (Presence::Foreign, true);
                slot
            };
            let slots = strip.into_iter().map(add).collect();
            self.seen.push(slots);
        }
    }

    pub fn slots(&mut self) -> impl Iterator<Item = &mut usize> {
        self.shown.iter_mut().chain(&mut self.seen).flatten()
    }

    /// Tells something of each slot that it shows, and returns what it is told of each foreigner's.
    pub fn swap<T: Portable>(&self, peers: &Peers, tell: impl Fn(usize) -> T) -> Vec<(usize, T)> {
        let letters = self.shown.iter().map(|slots| Vec::from_iter(slots.iter().copied().map(&tell)));
        self.seen.iter().flatten().copied().zip(peers.trade(letters.collect()).into_iter().flatten()).collect()
    }

    /// Makes the foreigners what they are on their own ranks just now. Plans are slow to fetch, and few stages need them.
    pub fn refresh(&self, peers: &Peers, agents: &mut Columns, plans: Option<&Plans>, preferred: &mut [Vec2]) {
        let likenesses = self.swap(peers, |slot| {
            let mut journey = agents.journeys[slot];
            let Task { stops, aim, .. } = plans.map_or(Task::new(Aim::Stay), |plans| plans[&journey].task);
            // Its own rank sees it out.
            (journey.plan, journey.is_near_exit) = (u32::from(stops) + 2 * u32::from(aim == Aim::Follow), false);
            Likeness {
                motion: agents.motions[slot],
                body: agents.bodies[slot],
                journey,
                preferred: preferred[slot],
                was_refused: agents.tickets[slot].was_refused,
                lodging: agents.lodgings.get(slot).copied(),
            }
        });
        for (slot, mut it) in likenesses {
            it.journey.plan = self.stand_ins[it.journey.plan as usize];
            (agents.motions[slot], agents.bodies[slot], agents.journeys[slot]) = (it.motion, it.body, it.journey);
            (preferred[slot], agents.tickets[slot].was_refused) = (it.preferred, it.was_refused);
            it.lodging.inspect(|&lodging| agents.lodgings[slot] = lodging);
        }
    }
}

/// Runs of slots that stand close together.
fn clumps(motions: &[Motion]) -> Vec<Range<usize>> {
    /// Mostly so many make one, and that can be tested without a branch for each.
    const USUAL: usize = 16;
    let mut end = 0;
    let next = || {
        let (start, first) = (end, motions.get(end)?.position);
        let is_close = |it: &Motion| it.position.distance_squared(first) < CLUMP * CLUMP;
        let are_close = |some: &&[Motion; USUAL]| some.iter().fold(true, |all, it| all & is_close(it));
        end += match motions[start..].as_chunks().0.iter().take_while(are_close).count() {
            0 => 1 + motions[start + 1..].iter().take_while(|it| is_close(it)).count(),
            chunks => chunks * USUAL,
        };
        Some(start..end)
    };
    std::iter::from_fn(next).collect()
}

/// For each other rank, the places of the `points` that are within `reach` of one of its points, and of some more.
fn within_reach(peers: &Peers, points: &[Vec2], reach: f32) -> Vec<Vec<usize>> {
    let footprint = Footprint::new(points.iter().copied(), reach);
    let (extents, outline) =
        (peers.gather(footprint.as_ref().map(|it| it.bounds)), footprint.as_ref().map(Footprint::outline));
    let is_near = |rank: usize, other: Option<Bounds>| {
        rank != peers.rank() && other.zip(extents[peers.rank()]).is_some_and(|(other, own)| other.overlaps(own))
    };
    let letters = extents.iter().enumerate().map(|(rank, &other)| outline.clone().filter(|_| is_near(rank, other)));
    let on = |footprint: Footprint| (0..points.len()).filter(|&place| footprint.contains(points[place])).collect();
    peers
        .trade(letters.collect())
        .into_iter()
        .map(|outline| outline.map(Footprint::from).map(on).unwrap_or_default())
        .collect()
}
