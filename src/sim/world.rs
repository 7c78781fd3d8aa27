//! The walkable floor.

use super::geometry::{Bounds, Segment, to_coord, to_vec2};
use super::walls::Walls;
use geo::indexed::IntervalTreeMultiPolygon;
use geo::orient::{Direction, Orient};
use geo::{Contains, CoordsIter, MultiPolygon};
use glam::{DVec2, Vec2};

/// The floor, in the engine's coordinates.
pub(crate) struct World {
    /// Where the engine's (0, 0) lies in the user's coordinates.
    pub origin: DVec2,
    pub floor: MultiPolygon,
    pub bounds: Bounds,
    pub walls: Walls,
    inside: IntervalTreeMultiPolygon<f64>,
}

impl World {
    /// `floor` is not empty, its polygons do not overlap, and it is measured from `origin`.
    pub fn new(origin: DVec2, floor: &MultiPolygon) -> Self {
        let floor = floor.orient(Direction::Default);
        let bounds = Bounds::of(floor.coords_iter().map(to_vec2));
        Self { origin, bounds, walls: Walls::new(&floor, bounds), inside: IntervalTreeMultiPolygon::new(&floor), floor }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.inside.contains(&to_coord(point))
    }

    /// `point` itself if it is well on the floor, or else the nearest spot within `reach` with room for a body.
    pub fn room_near(&self, point: Vec2, radius: f32, reach: f32) -> Option<Vec2> {
        let has_room = |spot: &Vec2| self.walls.nearest(*spot, 0.5 * radius).is_none() && self.contains(*spot);
        let beside = |wall: Segment| {
            let inset = (wall.along() * 0.5).clamp_length_max(radius);
            let foot = point - Segment::new(wall.start + inset, wall.end - inset).offset_to(point);
            foot + wall.along().normalize().perp() * (radius + 0.01)
        };
        Some(point).filter(has_room).or_else(|| {
            let spots = self.walls.within(point, reach).map(beside).filter(has_room);
            spots.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        })
    }

    /// `point` itself if it is on the floor, or a spot just inside if it lies on the outline.
    pub fn footing(&self, point: Vec2) -> Option<Vec2> {
        /// Closer to a wall than this, in metres, rounding decides which side a point is on.
        const ON_THE_LINE: f32 = 0.002;
        const STEP_IN: f32 = 0.01;
        if !point.is_finite() {
            return None;
        }
        let Some(wall) = self.walls.nearest(point, ON_THE_LINE) else { return self.contains(point).then_some(point) };
        // In a corner, straight in from one wall runs along the other.
        let inward = wall.along().normalize().perp();
        let spots = [0.0, 1.0, -1.0, 3.0, -3.0].map(|aside| point + (inward + inward.perp() * aside) * STEP_IN);
        spots.into_iter().find(|&spot| self.contains(spot) && self.walls.nearest(spot, ON_THE_LINE).is_none())
    }
}

#[cfg(test)]
pub(crate) mod testing {
    use super::*;
    use crate::sim::Random;
    use geo::{BooleanOps, Rect, Rotate, unary_union};

    pub fn block(x0: f64, y0: f64, x1: f64, y1: f64) -> geo::Polygon {
        Rect::new((x0, y0), (x1, y1)).to_polygon()
    }

    /// A square about the origin, less some obstacles.
    pub fn hall(side: f64, obstacles: &[geo::Polygon]) -> World {
        let half = side / 2.0;
        World::new(DVec2::ZERO, &block(-half, -half, half, half).difference(&unary_union(obstacles)))
    }

    /// A hall with blocks and centimetre-thin walls at any angle.
    pub fn cluttered_hall(side: f64, obstacles: usize, random: &mut Random) -> World {
        let mut draw = |low: f64, high: f64| low + (high - low) * random.share();
        let obstacles: Vec<_> = (0..obstacles)
            .map(|number| {
                let (x, y) = (draw(-0.5, 0.5) * side, draw(-0.5, 0.5) * side);
                let thickness = if number % 2 == 0 { 0.01 } else { draw(0.2, 0.12 * side) };
                block(x, y, x + draw(0.5, 0.3 * side), y + thickness).rotate_around_center(draw(0.0, 180.0))
            })
            .collect();
        hall(side, &obstacles)
    }

    /// A random point of the floor, at least `clearance` from every wall.
    pub fn free_point(world: &World, clearance: f32, random: &mut Random) -> Vec2 {
        loop {
            let point = world.bounds.random_point(random);
            if world.contains(point) && world.walls.nearest(point, clearance).is_none() {
                return point;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::testing::*;
    use super::*;
    use crate::sim::Random;
    use geo::{Distance, Euclidean, Line, LinesIter};

    #[test]
    fn sight_and_open_radius_agree_with_measuring_every_wall() {
        let mut random = Random::for_test(1);
        let world = cluttered_hall(60.0, 12, &mut random);
        let mut clear_paths = 0;
        for _ in 0..3000 {
            let [from, to] = [0; 2].map(|_| free_point(&world, 0.3, &mut random));
            let gap = |a, b| {
                let path = Line::new(to_coord(a), to_coord(b));
                world.floor.lines_iter().map(|wall| Euclidean.distance(&wall, &path)).fold(f64::MAX, f64::min) as f32
            };
            assert!(world.walls.open_radius(from) <= gap(from, from + 1e-4) + 1e-3);
            if (gap(from, to) - 0.3).abs() > 0.002 {
                assert_eq!(world.walls.is_clear(from, to, 0.3), gap(from, to) > 0.3, "{from} to {to}");
                clear_paths += usize::from(gap(from, to) > 0.3);
            }
        }
        assert!((300..2700).contains(&clear_paths));
    }

    #[test]
    fn a_point_on_the_outline_finds_footing_but_one_in_an_obstacle_does_not() {
        let world = hall(10.0, &[block(-1.0, -1.0, 1.0, 1.0)]);
        for point in [[5.0, 0.0], [-5.0, -5.0], [5.0, 5.0], [1.0, 1.0], [0.0, -1.0]].map(Vec2::from) {
            let spot = world.footing(point).unwrap();
            assert!(world.contains(spot) && spot.distance(point) < 0.04);
        }
        assert_eq!(world.footing(Vec2::new(0.5, 0.9)), None);
    }
}
