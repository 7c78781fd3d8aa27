//! The stack of layers, as routes see it.

use super::Layer;
use super::obstacles::{Dangers, Obstacles, ROUTE_MARGIN};
use crate::sim::geometry::Segment;
use crate::sim::world::World;
use glam::Vec2;
use std::sync::Arc;

/// The most metres of the best ground that one metre can cost.
pub(crate) const MOST_SLOWNESS: f32 = 100.0;
/// A toll below this, in metres, is not worth another way.
pub(crate) const PETTY_TOLL: f32 = 0.3;

pub(crate) struct Costs {
    pub hazards: Arc<Dangers>,
    pub jams: Obstacles,
    /// The preference, and those that the scenario chooses.
    pub layers: Vec<(&'static str, Box<dyn Layer>)>,
    /// Counts their changes.
    pub edition: u32,
}

impl Costs {
    pub fn plain(world: Arc<World>) -> Self {
        Self {
            hazards: Dangers::new(Vec::new(), world).into(),
            jams: Obstacles::default(),
            layers: Vec::new(),
            edition: 0,
        }
    }

    /// Whether all ground is alike.
    pub fn are_plain(&self) -> bool {
        self.hazards.is_empty() && self.jams.is_empty() && self.layers.is_empty()
    }

    /// How many metres of the best ground one metre at `point` costs.
    pub fn slowness(&self, point: Vec2) -> f32 {
        self.value(point).recip().min(MOST_SLOWNESS)
    }

    /// What a straight way costs beyond its length, in metres; infinite if a hazard blocks it.
    pub fn toll(&self, from: Vec2, to: Vec2) -> f32 {
        /// In metres.
        const SPACING: f32 = 0.5;
        const MOST_SAMPLES: f32 = 128.0;
        let path = Segment::new(from, to);
        if self.layers.is_empty() && !self.hazards.obstacles.are_felt_on(path) && !self.jams.are_felt_on(path) {
            return 0.0;
        }
        if self.hazards.block(from, to, ROUTE_MARGIN) {
            return f32::INFINITY;
        }
        let samples = (from.distance(to) / SPACING).ceil().clamp(1.0, MOST_SAMPLES);
        let excess = (0..samples as u32).map(|it| self.slowness(from.lerp(to, (it as f32 + 0.5) / samples)) - 1.0);
        excess.sum::<f32>() * from.distance(to) / samples
    }

    pub fn toll_along(&self, from: Vec2, waypoints: &[Vec2]) -> f32 {
        [from].iter().chain(waypoints).zip(waypoints).map(|(&from, &to)| self.toll(from, to)).sum()
    }
}

impl Layer for Costs {
    fn value(&self, point: Vec2) -> f32 {
        // NaN counts as the best ground.
        let own = self.layers.iter().map(|(_, layer)| layer.value(point)).filter(|&it| it < 1.0);
        let hazards = if self.hazards.is_empty() { 1.0 } else { self.hazards.value(point) };
        let jams = if self.jams.is_empty() { 1.0 } else { self.jams.value(point) };
        own.fold(hazards * jams, |product, value| product * if value > 0.0 { value } else { 0.0 })
    }
}
