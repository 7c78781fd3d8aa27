//! Turns jams into obstacles, and solves the fields in use again so that they lead round them.

use super::Navigator;
use super::bottleneck::{Bottleneck, NEAR};
use super::march::March;
use super::obstacles::{Obstacle, Obstacles};
use crate::sim::DebugDraw;
use crate::sim::columns::Columns;
use crate::sim::geometry::Bounds;
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::grid::Grid;
use crate::sim::plans::Plans;
use crate::sim::simulation::Clock;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// From one count of the people at the bottlenecks to the next, in seconds.
const INTERVAL: f32 = 0.5;

/// How a scenario's people avoid jams.
#[derive(Clone, Copy)]
pub(crate) struct Avoidance {
    /// The densities at which a jam begins and ends, in people to the m².
    pub jammed: f32,
    pub clear: f32,
    /// An obstacle's outer radius, in times its inner one.
    pub reach: f32,
    pub intensity: f32,
    /// How fast the inner radius may change, in m/s.
    pub pace: f32,
    /// The vertices that all fields share in a step.
    pub budget: u32,
}

/// A place, and a size of body.
type FieldId = (PlaceId, u8);

#[derive(Default)]
pub(crate) struct Congestion {
    bottlenecks: Vec<Bottleneck>,
    /// Whether those are the bottlenecks of the doors and exits as they are now.
    is_current: bool,
    /// The obstacles of the last round of solving, the fields that it is for, and those that are not yet done.
    obstacles: Obstacles,
    fields: BTreeSet<FieldId>,
    marches: Vec<(FieldId, March)>,
}

impl Congestion {
    /// A door or an exit has changed.
    pub fn outdate(&mut self) {
        self.is_current = false;
        self.marches.clear();
    }

    /// Finds the bottlenecks, if they are needed and not known. Jams stay with those that have stayed.
    pub fn prepare(&mut self, navigator: &Navigator) {
        if navigator.routing().congestion.is_none() || std::mem::replace(&mut self.is_current, true) {
            return;
        }
        let mut jammed = std::mem::replace(&mut self.bottlenecks, Bottleneck::find_all(navigator));
        jammed.retain(|old| old.jam.radius > 0.0);
        for new in &mut self.bottlenecks {
            new.jam = jammed.iter().find(|old| old.at.distance(new.at) < NEAR).map(|old| old.jam).unwrap_or_default();
        }
    }

    pub fn step(&mut self, navigator: &mut Navigator, agents: &Columns, plans: &Plans, grid: &Grid, clock: Clock) {
        let (Some(avoidance), was_current) = (navigator.routing().congestion, self.is_current) else { return };
        self.prepare(navigator);
        let steps = (INTERVAL / clock.dt).round().max(1.0);
        let is_due = clock.step.is_multiple_of(steps as u32);
        if is_due {
            self.bottlenecks.par_iter_mut().with_min_len(64).for_each(|it| {
                let near = grid.slots_near(Bounds::around(it.at, it.range()));
                it.survey(near.map(|slot| agents.motions[slot].position), steps * clock.dt, &avoidance);
            });
        }
        if (is_due || !was_current) && self.marches.is_empty() {
            self.begin_round(navigator, agents, plans, &avoidance);
        }
        self.solve(navigator, avoidance.budget);
    }

    fn begin_round(&mut self, navigator: &mut Navigator, agents: &Columns, plans: &Plans, avoidance: &Avoidance) {
        self.obstacles = Obstacles::new(self.bottlenecks.iter().filter_map(|it| obstacle(it, avoidance)));
        let mut wanted = BTreeSet::new();
        for journey in agents.journeys.iter().take_while(|_| !self.obstacles.is_empty()) {
            if let Aim::Place(place) = plans[journey].task.aim
                && navigator.has_field(place)
            {
                wanted.insert((navigator.resolve(place), journey.size_class));
            }
        }
        self.fields.difference(&wanted).for_each(|&(place, size_class)| navigator.set_detour(place, size_class, None));
        self.marches = wanted.par_iter().map(|&id| (id, navigator.march(id.0, id.1, &self.obstacles))).collect();
        self.fields = wanted;
    }

    /// People follow the last field until the next is whole.
    fn solve(&mut self, navigator: &mut Navigator, budget: u32) {
        let share = budget.div_ceil(self.marches.len().max(1) as u32);
        self.marches.par_iter_mut().for_each(|((_, size_class), march)| {
            march.advance(navigator.site(*size_class).graded(), &self.obstacles, share);
        });
        for ((place, size_class), march) in self.marches.extract_if(.., |(_, march)| march.is_done()) {
            navigator.set_detour(place, size_class, Some(march.finish()));
        }
    }

    pub fn draw(&self, avoidance: &Avoidance, drawing: &mut DebugDraw) {
        const FREE: u32 = 0x0072b2;
        const JAMMED: u32 = 0xd55e00;
        for bottleneck in &self.bottlenecks {
            let colour = if bottleneck.jam.is_on { JAMMED } else { FREE };
            drawing.bold(|drawing| drawing.circle(bottleneck.at, 0.4, colour));
            if let Some(Obstacle { at, inner, outer, .. }) = obstacle(bottleneck, avoidance) {
                drawing.bold(|drawing| drawing.circle(at, inner, colour));
                drawing.circle(at, outer, colour);
            }
        }
    }
}

fn obstacle(bottleneck: &Bottleneck, avoidance: &Avoidance) -> Option<Obstacle> {
    let (at, inner) = (bottleneck.at, bottleneck.jam.radius);
    (inner > 0.0).then_some(Obstacle { at, inner, outer: avoidance.reach * inner, intensity: avoidance.intensity })
}
