//! When a pedestrian stops waiting for their turn. Each exception can undo what the order of turns has gained, so they
//! are kept to the cases in which waiting leads nowhere.

use super::Intent;
use super::pedestrian::CROSSED;
use crate::sim::columns::Motion;
use crate::sim::geometry::Bounds;
use crate::sim::grid::Grid;
use crate::sim::journey::{Journey, PATIENCE};
use crate::sim::random::{Purpose, Random};
use crate::sim::simulation::Clock;
use glam::Vec2;

/// Everyone waits for so many seconds without progress.
const HESITATION: f32 = 1.0;
/// How far they look to judge their chances, in metres.
pub(super) const SURROUNDINGS: f32 = 1.2;
/// How far they let themselves be driven back, in metres. A plug would otherwise be driven to the corridor's end.
const RETREAT: f32 = 4.0;
/// The seconds of a fit of impatience, and its chance.
const FIT: f32 = 3.0;
const SHARE_OF_FITS: f64 = 0.33;

pub(super) struct Surroundings<'a> {
    pub motions: &'a [Motion],
    pub journeys: &'a [Journey],
    pub preferred: &'a [Vec2],
    pub grid: &'a Grid,
    pub clock: Clock,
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

impl Surroundings<'_> {
    #[inline]
    pub fn is_impatient(&self, intent: Intent, position: Vec2, journey: &Journey) -> bool {
        let waited = journey.seconds_without_progress(self.clock);
        if waited <= HESITATION || !journey.is_under_way() {
            return false;
        }
        if waited <= PATIENCE {
            return self.count(position, intent.direction).is_outnumbered();
        }
        self.has_fit(intent.id) && {
            let count = self.count(position, intent.direction);
            count.is_outnumbered() || count.is_stand_off() || journey.ground_lost(position) > RETREAT
        }
    }

    /// Those who have stalled insist at random, so that two who block each other take turns.
    fn has_fit(&self, id: u32) -> bool {
        let fit = (self.clock.seconds_since(0) / FIT) as u32;
        Random::new(self.clock.seed, Purpose::Temper, id, !fit).share() < SHARE_OF_FITS
    }

    fn count(&self, position: Vec2, direction: Vec2) -> Count {
        let mut count = Count::default();
        for slot in self.grid.slots_near(Bounds::around(position, SURROUNDINGS)) {
            let (along, speed) = (self.preferred[slot].dot(direction), self.preferred[slot].length());
            let is_near = self.motions[slot].position.distance_squared(position) < SURROUNDINGS * SURROUNDINGS;
            let (counts, is_crossed) = (is_near & (speed > 0.0), along < (1.0 - 2.0 * CROSSED) * speed);
            count.alike += u32::from(counts & !is_crossed);
            if counts & is_crossed {
                count.bound_another_way += 1;
                count.stalled += u32::from(self.journeys[slot].seconds_without_progress(self.clock) > PATIENCE);
            }
        }
        count
    }
}
