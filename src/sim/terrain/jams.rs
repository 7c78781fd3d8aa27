//! Watches the bottlenecks, and turns their jams into obstacles.

use super::bottleneck::{Bottleneck, NEAR, RINGS, by_ring};
use super::obstacles::Obstacle;
use super::{Crowd, GRAIN};
use crate::sim::DebugDraw;
use crate::sim::geometry::Bounds;
use crate::sim::nav::Navigator;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};

/// How a scenario's people avoid jams.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Avoidance {
    /// The densities at which a jam begins and ends, in people to the m².
    pub jammed: f32,
    pub clear: f32,
    /// An obstacle's outer radius, in times its inner one.
    pub reach: f32,
    pub intensity: f32,
    /// How fast the inner radius may change, in m/s.
    pub pace: f32,
    /// The share of the cost that another exit must save for the most stubborn to turn to it.
    pub margin: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Jams {
    avoidance: Avoidance,
    bottlenecks: Vec<Bottleneck>,
}

impl Jams {
    pub fn new(avoidance: Avoidance, navigator: &Navigator) -> Self {
        Self { avoidance, bottlenecks: Bottleneck::find_all(navigator) }
    }

    /// After a door or an exit has changed. Jams stay with the bottlenecks that have stayed.
    pub fn find_again(&mut self, navigator: &Navigator) {
        let before = std::mem::replace(&mut self.bottlenecks, Bottleneck::find_all(navigator));
        let before = RTree::bulk_load(before.iter().map(|it| GeomWithData::new(it.at.to_array(), it.jam)).collect());
        for new in &mut self.bottlenecks {
            let near = before.locate_within_distance(new.at.into(), NEAR * NEAR).map(|old| old.data);
            new.jam = near.max_by(|a, b| a.radius.total_cmp(&b.radius)).unwrap_or_default();
        }
    }

    /// Counts the people, `seconds` after it last did.
    pub fn survey(&mut self, Crowd { agents, grid, peers, .. }: &Crowd<'_>, seconds: f32) {
        let own = self.bottlenecks.par_iter().with_min_len(64).flat_map_iter(|it| {
            let near = grid.slots_near(Bounds::around(it.at, it.range())).filter(|&slot| agents.is_own(slot));
            by_ring(it.at, near.map(|slot| agents.motions[slot].position))
        });
        let counts = peers.sums(own.collect());
        for (bottleneck, counts) in self.bottlenecks.iter_mut().zip(counts.as_chunks::<RINGS>().0) {
            bottleneck.survey(counts, seconds, &self.avoidance);
        }
    }

    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.bottlenecks.iter().filter_map(|it| self.obstacle(it))
    }

    fn obstacle(&self, &Bottleneck { at, jam, .. }: &Bottleneck) -> Option<Obstacle> {
        let (inner, Avoidance { reach, intensity, .. }) = ((jam.radius / GRAIN).round() * GRAIN, self.avoidance);
        (inner > 0.0).then_some(Obstacle { at, inner, outer: reach * inner, intensity })
    }

    pub fn draw(&self, drawing: &mut DebugDraw) {
        const FREE: u32 = 0x0072b2;
        const JAMMED: u32 = 0xd55e00;
        for bottleneck in &self.bottlenecks {
            let colour = if bottleneck.jam.is_on { JAMMED } else { FREE };
            drawing.bold(|drawing| drawing.circle(bottleneck.at, 0.4, colour));
            if let Some(Obstacle { at, inner, outer, .. }) = self.obstacle(bottleneck) {
                drawing.bold(|drawing| drawing.circle(at, inner, colour));
                drawing.circle(at, outer, colour);
            }
        }
    }
}
