//! Controllers whose people walk from cell to cell. Each is a rule for the next step; [`crate::sim::gliding`] asks the
//! server for that cell, and leaves the velocity that glides there as the preferred one.

pub(crate) mod k_paths;
pub(crate) mod layered;

use super::{Actions, AgentController, Batch};
use crate::sim::Random;
use crate::sim::nav::{Lattice, MOVES, Node};
use crate::sim::server::Lodgings;
use crate::sim::simd::each_lane;
use glam::{IVec2, Vec2};
use k_paths::KPaths;
use layered::Layered;
use std::any::Any;

#[derive(Clone, Copy)]
pub(crate) enum CellRule {
    Layered(Layered),
    KPaths(KPaths),
}

impl CellRule {
    pub fn of(controller: &dyn AgentController) -> Option<Self> {
        (controller as &dyn Any).downcast_ref().copied()
    }

    /// Whether it looks at the ground next to it alone, and at no field that knows the costs.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Layered(Layered { is_local: true, .. }))
    }

    /// How many cells from its own another's cell can matter. Two that are two apart may claim the one between.
    pub fn sight(self) -> usize {
        if let Self::KPaths(k_paths) = self { k_paths.length.max(2) } else { 2 }
    }

    pub fn weighs_exits(self) -> bool {
        matches!(self, Self::KPaths(_))
    }
}

impl AgentController for CellRule {
    fn range(&self) -> f32 {
        0.0
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        batch.agents().for_each(|agent| actions.walk(agent, agent.preferred_velocity()));
    }
}

/// What one who stands on a cell sees.
pub(crate) struct Outlook<'a> {
    pub lattice: &'a Lattice,
    pub lodgings: &'a Lodgings,
    pub cell: Node,
    /// The moves that no wall and no hazard forbids, as bits.
    pub moves: u32,
    /// Those of them that nobody is in the way of.
    pub free_moves: u32,
    /// How long it has stood, in seconds.
    pub waited: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Choice {
    /// The step that it asks for.
    pub way: Option<usize>,
    /// The moves that would help it, free or not, as bits.
    pub helpful: u32,
}

impl Outlook<'_> {
    #[inline]
    pub fn free(&self, moves: u32) -> impl Iterator<Item = usize> {
        each_lane(moves & self.free_moves)
    }

    #[inline]
    pub fn is_free(&self, way: usize) -> bool {
        self.free_moves >> way & 1 == 1
    }

    /// For those with no field: the free step that is most like a `heading`, or after a while any to the side.
    pub fn along(&self, heading: Vec2, random: impl FnOnce() -> Random) -> Choice {
        /// The cosine of a step that still counts as ahead.
        const AHEAD: f32 = 0.35;
        /// In seconds.
        const PATIENCE: f32 = 1.0;
        let Some(heading) = heading.try_normalize() else { return Choice::default() };
        let likeness = |way: usize| IVec2::from(MOVES[way]).as_vec2().normalize().dot(heading);
        let within = |cosine: f32| each_lane(self.moves).map(|way| u32::from(likeness(way) > cosine) << way).sum();
        let helpful = within(AHEAD);
        let ahead = self.free(helpful).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
        let aside = || any_of(self.free(within(-AHEAD)).filter(|_| self.waited > PATIENCE), random);
        Choice { way: ahead.or_else(aside), helpful }
    }
}

pub(crate) fn any_of(ways: impl Iterator<Item = usize>, random: impl FnOnce() -> Random) -> Option<usize> {
    let ways: u32 = ways.map(|way| 1 << way).sum();
    (ways != 0).then(|| each_lane(ways).nth(random().index(ways.count_ones() as usize)))?
}
