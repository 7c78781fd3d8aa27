//! The ground that the centre of a body can reach, as triangles.
//!
//! The floor is shrunk by the body's radius before it is cut up. So a wall of any thickness divides the mesh, a gap is
//! open exactly when the body fits, and a door keeps its whole width at any angle.

use crate::sim::buckets::Buckets;
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::triangulation::Triangulation;
use crate::sim::walls::Walls;
use geo::MultiPolygon;
use geo::buffer::{Buffer, BufferStyle, LineJoin};
use glam::{DVec2, Vec2, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::num::NonZeroU32;

/// The turn between the chords that go round a corner, in radians.
const CHORD_ANGLE: f64 = 0.4;
/// A body further than this from the mesh, in metres, was placed against a wall and first steps clear of it.
pub(super) const OFF_THE_MESH: f32 = 0.05;
/// The most triangles to cross from the last known one before asking the tree.
const LONGEST_WALK: usize = 24;

/// Where the centre of a body can be.
pub(crate) fn free_space(floor: &MultiPolygon, radius: f32) -> MultiPolygon {
    // A little further, so that the middles of the chords are still a radius from their corner.
    let inset = f64::from(radius) * (1.0 + CHORD_ANGLE * CHORD_ANGLE / 8.0);
    floor.buffer_with_style(BufferStyle::new(-inset).line_join(LineJoin::Round(CHORD_ANGLE)))
}

pub(super) struct Mesh {
    pub shape: Triangulation,
    /// The triangles around each vertex.
    pub fans: Buckets,
    /// For each triangle, the one across the side that faces each corner.
    pub neighbours: Vec<[Option<u32>; 3]>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>,
    pub radius: f32,
}

/// A point of the mesh.
pub(super) struct Location {
    pub triangle: u32,
    pub point: Vec2,
}

impl Mesh {
    pub fn new(shape: Triangulation, radius: f32) -> Self {
        let numbered = || (0..).zip(&shape.triangles);
        let corners: Vec<_> = numbered().flat_map(|(number, corners)| corners.map(|vertex| (vertex, number))).collect();
        let fans = Buckets::new(shape.vertices.len(), &corners);
        let across = |triangle: u32, from: u32, to: u32| {
            let shares_side = |other: &u32| *other != triangle && shape.triangles[*other as usize].contains(&to);
            fans.get(from as usize).iter().copied().find(shares_side)
        };
        let neighbours = numbered().map(|(it, &[a, b, c])| [across(it, b, c), across(it, c, a), across(it, a, b)]);
        let boxes = (0..).zip(shape.iter().map(Bounds::of)).map(|(number, bounds)| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), number)
        });
        Self { neighbours: neighbours.collect(), tree: RTree::bulk_load(boxes.collect()), fans, shape, radius }
    }

    /// The triangles that may touch `bounds`.
    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        self.tree.locate_in_envelope_intersecting(envelope).map(|entry| entry.data)
    }

    /// The point of the mesh nearest to `point`, if one is close by and on the same side of the walls.
    pub fn locate(&self, point: Vec2, hint: Option<NonZeroU32>, walls: &Walls) -> Option<Location> {
        hint.and_then(|hint| self.walk(hint.get() - 1, point)).or_else(|| self.search(point, self.radius, walls))
    }

    /// The left and right ends of the side by which one goes from a triangle into its neighbour.
    #[inline]
    pub fn portal(&self, from: u32, to: u32) -> [Vec2; 2] {
        let ([a, b, c], [facing_a, facing_b, _]) =
            (self.shape.triangles[from as usize], self.neighbours[from as usize]);
        let ends = if facing_a == Some(to) {
            [c, b]
        } else if facing_b == Some(to) {
            [a, c]
        } else {
            [b, a]
        };
        ends.map(|vertex| self.shape.vertices[vertex as usize])
    }

    /// A point of a triangle, moved by a hair so that it is on no side, whatever the rounding.
    pub fn well_inside(&self, triangle: u32, point: Vec2) -> DVec2 {
        let corners @ [a, b, c] = self.shape.corners(triangle as usize).map(|corner| corner.as_dvec2());
        let [a, b, c] = [a, b, c].map(|corner| corner - point.as_dvec2());
        let areas = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas.max(glam::DVec3::splat(1e-6 * areas.element_sum().abs() + 1e-20));
        (0..3).map(|corner| corners[corner] * weights[corner]).sum::<DVec2>() / weights.element_sum()
    }

    /// How much each corner counts at a location. The weights add up to one.
    #[inline]
    pub fn weights(&self, location: &Location) -> Vec3 {
        let areas = self.areas(location.triangle, location.point).max(Vec3::splat(1e-12));
        areas / areas.element_sum()
    }

    /// Twice the area between `point` and the side that faces each corner; negative beyond that side.
    #[inline]
    fn areas(&self, triangle: u32, point: Vec2) -> Vec3 {
        let [a, b, c] = self.shape.corners(triangle as usize).map(|corner| corner - point);
        Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b))
    }

    fn nearest_in(&self, triangle: u32, point: Vec2) -> Location {
        if self.areas(triangle, point).min_element() >= 0.0 {
            return Location { triangle, point };
        }
        let [a, b, c] = self.shape.corners(triangle as usize);
        let offsets = [(a, b), (b, c), (c, a)].map(|(start, end)| Segment::new(start, end).offset_to(point));
        let shortest = offsets.into_iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        Location { triangle, point: point - shortest.unwrap_or_default() }
    }

    fn walk(&self, mut triangle: u32, point: Vec2) -> Option<Location> {
        for _ in 0..LONGEST_WALK {
            let areas = self.areas(triangle, point);
            if areas.min_element() >= 0.0 {
                return Some(Location { triangle, point });
            }
            let neighbours = &self.neighbours[triangle as usize];
            match (0..3).filter(|&side| areas[side] < 0.0).find_map(|side| neighbours[side]) {
                Some(next) => triangle = next,
                None => {
                    // A body that touches a wall has its centre just outside the mesh.
                    let location = self.nearest_in(triangle, point);
                    return (location.point.distance(point) < 0.05 * self.radius).then_some(location);
                }
            }
        }
        None
    }

    /// The nearest point of the mesh that something of `radius` can get to straight from `point`.
    pub fn search(&self, point: Vec2, radius: f32, walls: &Walls) -> Option<Location> {
        let (mut best, mut best_distance) = (None, 2.0 * self.radius + 1.0);
        for (entry, box_distance_squared) in self.tree.nearest_neighbor_iter_with_distance_2(point.into()) {
            if box_distance_squared.sqrt() >= best_distance {
                break;
            }
            let location = self.nearest_in(entry.data, point);
            let distance = location.point.distance(point);
            if distance < best_distance && walls.is_clear(point, location.point, radius) {
                (best, best_distance) = (Some(location), distance);
            }
        }
        best
    }
}
