//! The dynamic obstacles of Banerjee, Abukmail and Kraemer: discs of ground that a route would rather not cross.

use glam::Vec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

/// Ground is worth at least this, so that a route still crosses it where there is no other.
const LEAST_VALUE: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Obstacle {
    pub at: Vec2,
    /// In metres. The ground is worth nothing within `inner`, and all beyond `outer`.
    pub inner: f32,
    pub outer: f32,
    pub intensity: f32,
}

impl Obstacle {
    fn value(&self, point: Vec2) -> f32 {
        let share = (self.at.distance(point) - self.inner) / (self.outer - self.inner);
        share.clamp(0.0, 1.0).powf(self.intensity)
    }
}

#[derive(Default)]
pub(super) struct Obstacles(RTree<GeomWithData<Rectangle<[f32; 2]>, Obstacle>>);

impl Obstacles {
    pub fn new(obstacles: impl Iterator<Item = Obstacle>) -> Self {
        let square = |it: &Obstacle| Rectangle::from_corners((it.at - it.outer).into(), (it.at + it.outer).into());
        Self(RTree::bulk_load(obstacles.map(|it| GeomWithData::new(square(&it), it)).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.size() == 0
    }

    /// How many metres of open ground one metre at `point` costs.
    pub fn slowness(&self, point: Vec2) -> f32 {
        let values = self.0.locate_all_at_point(point.into()).map(|it| it.data.value(point));
        values.fold(1.0, f32::min).max(LEAST_VALUE).recip()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slowness_is_the_inverse_of_the_papers_profile_for_the_worst_obstacle() {
        let obstacle = |x: f32| Obstacle { at: Vec2::X * x, inner: 2.0, outer: 6.0, intensity: 2.0 };
        let obstacles = Obstacles::new([obstacle(0.0), obstacle(9.0)].into_iter());
        for (x, slowness) in [(-7.0, 1.0), (-6.0, 1.0), (-5.0, 16.0 / 9.0), (-4.0, 4.0), (1.0, 10.0), (4.0, 4.0)] {
            assert!((obstacles.slowness(Vec2::X * x) - slowness).abs() < 1e-5, "at {x}");
        }
    }
}
