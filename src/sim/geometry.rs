//! Segments and areas on the ground.

use super::simd::{Lanes, Vector};
use geo::{Coord, LinesIter, MultiPolygon};
use glam::{Vec2, Vec4Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) fn to_vec2(coord: Coord) -> Vec2 {
    Vec2::new(coord.x as f32, coord.y as f32)
}

pub(crate) fn to_coord(point: Vec2) -> Coord {
    Coord { x: point.x.into(), y: point.y.into() }
}

/// A straight piece of an outline. The floor lies to the left of a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// Where it begins.
    pub start: Vec2,
    /// Where it ends.
    pub end: Vec2,
}

impl Segment {
    pub(crate) fn new(start: Vec2, end: Vec2) -> Self {
        Self { start, end }
    }

    pub(crate) fn along(self) -> Vec2 {
        self.end - self.start
    }

    pub(crate) fn bounds(self) -> Bounds {
        Bounds { min: self.start.min(self.end), max: self.start.max(self.end) }
    }

    /// The vector from the segment's closest point to `point`.
    #[inline]
    pub fn offset_to(self, point: Vec2) -> Vec2 {
        let (along, offset) = (self.along(), point - self.start);
        let share = offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        offset - along * share.clamp(0.0, 1.0)
    }

    /// How far `point` is from the segment.
    #[inline]
    pub fn distance_to(self, point: Vec2) -> f32 {
        self.offset_to(point).length()
    }

    /// Whether each segment has its ends on different sides of the other.
    #[inline]
    pub(crate) fn crosses(self, other: Self) -> bool {
        let splits = |line: Self, ends: Self| {
            let is_left = |point: Vec2| line.along().perp_dot(point - line.start) > 0.0;
            is_left(ends.start) != is_left(ends.end)
        };
        splits(self, other) && splits(other, self)
    }

    pub(crate) fn distance_to_segment(self, other: Self) -> f32 {
        if self.crosses(other) {
            return 0.0;
        }
        let to_ends = |line: Self, ends: Self| line.distance_to(ends.start).min(line.distance_to(ends.end));
        to_ends(self, other).min(to_ends(other, self))
    }

    /// The part that lies in a counter-clockwise triangle.
    pub(crate) fn clipped_to(self, corners: [Vec2; 3]) -> Option<Self> {
        let (mut from, mut to) = (0.0_f32, 1.0_f32);
        for side in 0..3 {
            let edge = corners[(side + 1) % 3] - corners[side];
            let [first, last] = [self.start, self.end].map(|point| edge.perp_dot(point - corners[side]));
            match (first < 0.0, last < 0.0) {
                (true, true) => return None,
                (true, false) => from = from.max(first / (first - last)),
                (false, true) => to = to.min(first / (first - last)),
                (false, false) => {}
            }
        }
        (from <= to).then(|| Self::new(self.start + self.along() * from, self.start + self.along() * to))
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn around(centre: Vec2, margin: f32) -> Self {
        Self { min: centre - margin, max: centre + margin }
    }

    /// The box that holds a disc in each lane.
    #[inline(always)]
    pub fn of_discs<V: Lanes>(centre: Vector<V>, radius: V) -> Self {
        let inward = V::zero() - radius;
        let least = V::least_of_each([centre.x - radius, centre.y - radius, inward - centre.x, inward - centre.y]);
        Self { min: least.xy(), max: -least.zw() }
    }

    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::around(point, 0.0)))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Anticlockwise. They are not finite if it is empty.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.max.with_y(self.min.y), self.max, self.min.with_y(self.max.y)]
    }

    pub fn middle(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    #[cfg(test)]
    pub fn random_point(self, random: &mut super::Random) -> Vec2 {
        Vec2::new(random.between(self.min.x, self.max.x), random.between(self.min.y, self.max.y))
    }
}

/// A patch of ground with few edges, such as an exit.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub edges: Vec<Segment>,
    pub bounds: Bounds,
}

impl Area {
    pub fn new(shape: &MultiPolygon) -> Self {
        let edges: Vec<_> =
            shape.lines_iter().map(|line| Segment::new(to_vec2(line.start), to_vec2(line.end))).collect();
        Self { bounds: Bounds::of(edges.iter().map(|edge| edge.start)), edges }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let lies_east = |edge: &&Segment| {
            let rises = edge.end.y > point.y;
            (edge.start.y > point.y) != rises && (edge.along().perp_dot(point - edge.start) > 0.0) == rises
        };
        self.edges.iter().filter(lies_east).count() % 2 == 1
    }

    /// Whether a move ends in the area or on its outline, or passes through it.
    pub fn is_entered_by(&self, path: Segment) -> bool {
        self.bounds.overlaps(path.bounds())
            && (self.contains(path.end) || self.edges.iter().any(|edge| edge.distance_to_segment(path) < 1e-5))
    }
}
