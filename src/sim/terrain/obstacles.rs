//! The dynamic obstacles of Banerjee, Abukmail and Kraemer: discs of ground that a route would rather not cross.

use super::{Hazard, Layer};
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::world::World;
use glam::Vec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::sync::Arc;

/// Routes keep a centre this far from deadly ground, in metres.
pub(crate) const ROUTE_MARGIN: f32 = 0.5;
/// And people themselves this far. It is less, so that nobody balks at the way that they are led.
pub(crate) const OWN_MARGIN: f32 = 0.35;
/// Jammed ground is worth at least this, so that a route still crosses it where there is no other.
const JAMMED: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    pub at: Vec2,
    /// In metres. The ground is worth nothing within `inner`, and all beyond `outer`.
    pub inner: f32,
    pub outer: f32,
    pub intensity: f32,
}

impl Obstacle {
    fn value(&self, point: Vec2) -> f32 {
        match self.at.distance(point) {
            distance if distance >= self.outer => 1.0,
            distance if distance <= self.inner => 0.0,
            distance => ((distance - self.inner) / (self.outer - self.inner)).powf(self.intensity),
        }
    }

    fn reach(&self) -> f32 {
        self.outer.max(self.inner + ROUTE_MARGIN)
    }
}

impl From<Hazard> for Obstacle {
    fn from(Hazard { at, inner, outer, intensity, .. }: Hazard) -> Self {
        Self { at, inner, outer, intensity }
    }
}

/// As a layer, these are jams: walls do not stop them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Obstacle>", into = "Vec<Obstacle>")]
pub(crate) struct Obstacles {
    pub all: Vec<Obstacle>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, Obstacle>>,
}

impl Obstacles {
    pub fn new(all: Vec<Obstacle>) -> Self {
        let square = |it: &Obstacle| Rectangle::from_corners((it.at - it.reach()).into(), (it.at + it.reach()).into());
        Self { tree: RTree::bulk_load(all.iter().map(|it| GeomWithData::new(square(it), *it)).collect()), all }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether any that may be felt within `bounds` passes a `test`.
    #[inline]
    pub fn any_near(&self, bounds: Bounds, mut test: impl FnMut(&Obstacle) -> bool) -> bool {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        let go_on = |is_found| if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.tree.locate_in_envelope_intersecting_int(envelope, |entry| go_on(test(&entry.data))).is_break()
    }

    /// Whether a point is within the inner radius of any.
    pub fn engulf(&self, point: Vec2) -> bool {
        self.any_near(Bounds::around(point, 0.0), |it| it.at.distance(point) < it.inner)
    }

    pub fn are_felt_on(&self, path: Segment) -> bool {
        self.any_near(path.bounds(), |it| path.distance_to(it.at) < it.reach())
    }

    /// The least value that a point has from any that `reaches` it.
    fn least_value(&self, point: Vec2, reaches: impl Fn(&Obstacle) -> bool) -> f32 {
        let mut least = 1.0;
        self.any_near(Bounds::around(point, 0.0), |it| {
            least = Some(it.value(point)).filter(|&value| value < least && reaches(it)).unwrap_or(least);
            least == 0.0
        });
        least
    }
}

impl From<Vec<Obstacle>> for Obstacles {
    fn from(all: Vec<Obstacle>) -> Self {
        Self::new(all)
    }
}

impl From<Obstacles> for Vec<Obstacle> {
    fn from(obstacles: Obstacles) -> Self {
        obstacles.all
    }
}

impl Layer for Obstacles {
    fn value(&self, point: Vec2) -> f32 {
        self.least_value(point, |_| true).max(JAMMED)
    }
}

/// Hazards, and the walls that shield from them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Dangers {
    pub obstacles: Obstacles,
    /// Those from a checkpoint get theirs through [`Self::among`].
    #[serde(skip, default = "any_world")]
    pub world: Arc<World>,
}

fn any_world() -> Arc<World> {
    World::new(glam::DVec2::ZERO, &geo::Rect::new((0.0, 0.0), (1.0, 1.0)).to_polygon().into()).into()
}

impl Dangers {
    pub fn new(hazards: Vec<Obstacle>, world: Arc<World>) -> Self {
        Self { obstacles: Obstacles::new(hazards), world }
    }

    pub fn is_empty(&self) -> bool {
        self.obstacles.is_empty()
    }

    pub fn among(&self, world: &Arc<World>) -> Self {
        Self { obstacles: self.obstacles.clone(), world: world.clone() }
    }

    pub fn exposes(&self, hazard: &Obstacle, point: Vec2) -> bool {
        self.world.walls.is_clear(hazard.at, point, 0.0)
    }

    /// Whether a point is on deadly ground, or within `margin` of it.
    pub fn cover(&self, point: Vec2, margin: f32) -> bool {
        let covers = |it: &Obstacle| it.at.distance(point) < it.inner + margin && self.exposes(it, point);
        self.obstacles.any_near(Bounds::around(point, 0.0), covers)
    }

    /// Whether a step of some `length` from a point could be blocked.
    pub fn are_within(&self, point: Vec2, length: f32) -> bool {
        let is_within = |it: &Obstacle| it.at.distance(point) < it.inner + ROUTE_MARGIN + length;
        !self.is_empty() && self.obstacles.any_near(Bounds::around(point, length), is_within)
    }

    /// Whether a straight way comes within `margin` of deadly ground. One that starts there may lead away from it.
    pub fn block(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        /// In metres.
        const SPACING: f32 = 0.2;
        const ROUNDING: f32 = 0.01;
        let (direction, length) = (to - from).normalize_and_length();
        self.obstacles.any_near(Bounds::of([from, to]), |it| {
            let (offset, mut limit) = (it.at - from, it.inner + margin);
            if offset.length() < limit && self.exposes(it, from) {
                limit = (offset.length() - ROUNDING).max(0.0);
            }
            let half_chord = (limit * limit - direction.perp_dot(offset).powi(2)).max(0.0).sqrt();
            let [first, last] = [-half_chord, half_chord].map(|it| (direction.dot(offset) + it).clamp(0.0, length));
            let spans = ((last - first) / SPACING).ceil() as u32;
            let point = |span: u32| from + direction * (first + (last - first) * span as f32 / spans as f32);
            spans > 0 && (0..=spans).any(|span| self.exposes(it, point(span)))
        })
    }
}

impl Layer for Dangers {
    fn value(&self, point: Vec2) -> f32 {
        self.obstacles.least_value(point, |hazard| self.exposes(hazard, point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::world::testing::*;

    const OBSTACLE: Obstacle = Obstacle { at: Vec2::ZERO, inner: 2.0, outer: 6.0, intensity: 2.0 };

    /// With a wall to the north of it.
    fn dangers(obstacle: Obstacle) -> Dangers {
        Dangers::new(vec![obstacle], hall(40.0, &[block(-1.0, 1.0, 1.0, 1.01)]).into())
    }

    #[test]
    fn values_follow_the_papers_formula() {
        for (intensity, expected) in
            [(1.0, [0.25, 0.5, 0.75]), (2.0, [0.0625, 0.25, 0.5625]), (3.0, [0.015625, 0.125, 0.421875])]
        {
            let (dangers, distances) = (dangers(Obstacle { intensity, ..OBSTACLE }), [3.0, 4.0, 5.0]);
            for (distance, value) in distances.into_iter().zip(expected).chain([(0.0, 0.0), (2.0, 0.0), (6.0, 1.0)]) {
                let found = dangers.value(Vec2::new(0.6, -0.8) * distance);
                assert!((found - value).abs() < 1e-5, "{found} at {distance} m, with {intensity}");
            }
        }
    }

    #[test]
    fn a_wall_shields_from_a_hazard_but_not_from_a_jam() {
        let (hazards, jams) = (dangers(OBSTACLE), Obstacles::new(vec![OBSTACLE]));
        let [shielded, open] = [Vec2::new(0.0, 4.0), Vec2::new(4.0, 0.0)];
        assert_eq!([hazards.value(shielded), hazards.value(open)], [1.0, 0.25]);
        assert_eq!([jams.value(shielded), jams.value(open), jams.value(Vec2::ZERO)], [0.25, 0.25, JAMMED]);
        assert!(!hazards.cover(Vec2::new(0.0, 1.5), 0.0) && hazards.cover(Vec2::new(0.0, -1.5), 0.0));
    }

    #[test]
    fn a_way_is_blocked_unless_it_is_shielded_or_leads_out() {
        let blocks = |from: [f32; 2], to: [f32; 2]| dangers(OBSTACLE).block(from.into(), to.into(), 0.5);
        assert!(blocks([-9.0, -2.4], [9.0, -2.4]) && !blocks([-9.0, -2.6], [9.0, -2.6]));
        assert!(!blocks([-1.0, 1.5], [1.0, 1.5]) && blocks([0.0, 1.5], [3.0, 1.5]));
        assert!(!blocks([0.0, -2.2], [0.0, -5.0]) && blocks([0.0, -2.2], [0.0, -2.1]));
    }
}
