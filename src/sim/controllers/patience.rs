//! When a pedestrian stops waiting for their turn. Each exception can undo what the order of turns has gained, so they
//! are kept to the cases in which waiting leads nowhere.

use super::pedestrian::CROSSED;
use crate::sim::columns::{Columns, batch_size};
use crate::sim::geometry::Bounds;
use crate::sim::grid::Grid;
use crate::sim::journey::PATIENCE;
use crate::sim::random::{Purpose, Random};
use crate::sim::simd::{InstructionSet, Kernel, Lanes, Mask, Vector, each_lane};
use crate::sim::simulation::Clock;
use rayon::prelude::*;
use std::ops::Range;

/// Everyone waits for so many seconds without progress.
const HESITATION: f32 = 1.0;
/// How far they look to judge their chances, in metres.
pub(super) const SURROUNDINGS: f32 = 1.2;
/// How far they let themselves be driven back, in metres. A plug would otherwise be driven to the corridor's end.
const RETREAT: f32 = 4.0;
/// The seconds of a fit of impatience, and its chance.
const FIT: f32 = 3.0;
const SHARE_OF_FITS: f64 = 0.33;

/// The slots of those who have lost patience. It reads the directions of the intents.
pub(super) fn impatient(agents: &Columns, grid: &Grid, clock: Clock, instruction_set: InstructionSet) -> Vec<usize> {
    let size = batch_size(agents.len());
    let batches = (0..agents.len()).into_par_iter().step_by(size).flat_map_iter(|first| {
        let (slots, mut impatient) = (first..agents.len().min(first + size), Vec::new());
        instruction_set.run(Survey { agents, grid, clock, slots, impatient: &mut impatient });
        impatient
    });
    batches.collect()
}

struct Survey<'a> {
    agents: &'a Columns,
    grid: &'a Grid,
    clock: Clock,
    slots: Range<usize>,
    impatient: &'a mut Vec<usize>,
}

/// The walkers around someone, who is one of them.
#[derive(Default)]
struct Count {
    alike: u32,
    bound_another_way: u32,
    /// Of the latter.
    stalled: u32,
}

impl Count {
    fn is_outnumbered(&self) -> bool {
        self.bound_another_way > 2 * self.alike
    }

    fn is_stand_off(&self) -> bool {
        self.stalled > 0 && self.stalled == self.bound_another_way
    }
}

impl Kernel for Survey<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        for slot in self.slots.clone() {
            if self.is_impatient::<V>(slot) {
                self.impatient.push(slot);
            }
        }
    }
}

impl Survey<'_> {
    #[inline(always)]
    fn is_impatient<V: Lanes>(&self, slot: usize) -> bool {
        let journey = &self.agents.journeys[slot];
        let waited = journey.seconds_without_progress(self.clock);
        let has_stalled = waited > PATIENCE;
        if waited <= HESITATION || !journey.is_under_way() || has_stalled && !self.has_fit(self.agents.bodies[slot].id)
        {
            return false;
        }
        let count = self.count::<V>(slot, has_stalled);
        count.is_outnumbered()
            || has_stalled
                && (count.is_stand_off() || journey.ground_lost(self.agents.motions[slot].position) > RETREAT)
    }

    /// Those who have stalled insist at random, so that two who block each other take turns.
    fn has_fit(&self, id: u32) -> bool {
        let fit = (self.clock.seconds_since(0) / FIT) as u32;
        Random::new(self.clock.seed, Purpose::Temper, id, !fit).share() < SHARE_OF_FITS
    }

    /// The lanes hold the others. Few need to know who of them has stalled, and that is slow to look up.
    #[inline(always)]
    fn count<V: Lanes>(&self, slot: usize, counts_stalled: bool) -> Count {
        let Columns { motions, intents, journeys, .. } = self.agents;
        let (bounds, mut count) = (Bounds::around(motions[slot].position, SURROUNDINGS), Count::default());
        let (position, direction) =
            (Vector::<V>::splat(motions[slot].position), Vector::splat(intents[slot].direction));
        for run in self.grid.stretches(bounds) {
            for first in run.clone().step_by(V::WIDTH) {
                let [x, y, ..] = V::columns_from(bytemuck::cast_slice(motions), first);
                let is_near = (Vector::new(x, y) - position).length_squared().lt(V::splat(SURROUNDINGS * SURROUNDINGS));
                let [x, y, ..] = V::columns_from(bytemuck::cast_slice(intents), first);
                let (theirs, in_run) = (Vector::new(x, y), (1 << V::WIDTH.min(run.end - first)) - 1);
                let walkers = (is_near & V::zero().lt(theirs.length_squared())).bits() & in_run;
                let crossed = walkers & theirs.dot(direction).lt(V::splat(1.0 - 2.0 * CROSSED)).bits();
                count.alike += (walkers - crossed).count_ones();
                count.bound_another_way += crossed.count_ones();
                if counts_stalled {
                    let waits =
                        each_lane(crossed).map(|lane| journeys[first + lane].seconds_without_progress(self.clock));
                    count.stalled += waits.filter(|&seconds| seconds > PATIENCE).count() as u32;
                }
            }
        }
        count
    }
}
