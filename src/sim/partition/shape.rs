//! The convex shape of a region.

use crate::sim::geometry::{Bounds, Segment, to_coord, to_vec2};
use glam::Vec2;

/// It may also be a line, a point or nothing.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// Anticlockwise.
    pub corners: Vec<Vec2>,
    pub bounds: Bounds,
    /// Each with its outward normal.
    edges: Vec<(Segment, Vec2)>,
    has_area: bool,
}

impl Shape {
    pub fn hull_of(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = Vec::from_iter(points.into_iter().filter(|point| point.is_finite()).map(to_coord));
        let mut corners = Vec::from_iter(geo::convex_hull::quick_hull(&mut points).into_iter().map(to_vec2));
        corners.dedup();
        if corners.len() > 1 {
            corners.pop();
        }
        let edges = sides(&corners).map(|edge| (edge, -edge.along().perp().normalize_or_zero()));
        let has_area = sides(&corners).any(|edge| edge.along().perp_dot(corners[0] - edge.start) > 1e-6);
        Self { bounds: Bounds::of(corners.iter().copied()), edges: edges.collect(), corners, has_area }
    }

    /// Whether a disc has any point in common with it.
    #[inline]
    pub fn meets(&self, centre: Vec2, radius: f32) -> bool {
        if !self.bounds.grown(radius).contains(centre) {
            return false;
        }
        let beyond = self.edges.iter().map(|(edge, normal)| normal.dot(centre - edge.start)).fold(0.0, f32::max);
        beyond <= radius
            && (self.has_area && beyond == 0.0 || self.edges.iter().any(|(edge, _)| edge.distance_to(centre) <= radius))
    }

    /// The corners of the ground that it shares with another.
    pub fn overlap(&self, other: &Self) -> Vec<Vec2> {
        let start = if self.has_area && other.has_area { self.corners.clone() } else { Vec::new() };
        other.edges.iter().fold(start, |corners, (edge, normal)| clip(&corners, *normal, normal.dot(edge.start)))
    }
}

pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = Segment> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&start, &end)| Segment::new(start, end))
}

/// The part of a convex polygon where `normal · point <= offset`.
pub(crate) fn clip(corners: &[Vec2], normal: Vec2, offset: f32) -> Vec<Vec2> {
    let kept = sides(corners).flat_map(|edge| {
        let [from, to] = [edge.start, edge.end].map(|point| normal.dot(point) - offset);
        let crossing = (from * to < 0.0).then(|| edge.start.lerp(edge.end, from / (from - to)));
        (from <= 0.0).then_some(edge.start).into_iter().chain(crossing)
    });
    kept.collect()
}
