//! The way to a destination from every vertex of a mesh, and the guidance that this gives between them.

use super::mesh::{Location, Mesh};
use crate::sim::geometry::{Area, Segment};
use crate::sim::walls::Walls;
use glam::Vec2;

/// Which way to go, and how far it is.
#[derive(Clone, Copy)]
pub(crate) struct Guidance {
    pub direction: Vec2,
    pub distance: f32,
}

impl Guidance {
    const NO_ROUTE: Self = Self { direction: Vec2::ZERO, distance: f32::INFINITY };
    const THERE: Self = Self { direction: Vec2::ZERO, distance: 0.0 };

    pub(super) fn by(offset: Vec2, distance_from_there: f32) -> Self {
        Self { direction: offset.normalize_or_zero(), distance: offset.length() + distance_from_there }
    }
}

pub(super) struct Field {
    pub vertices: Vec<Guidance>,
    /// The pieces of the destination's outline, by triangle. Inside those triangles it is in plain sight.
    thresholds: Vec<(u32, Segment)>,
}

impl Field {
    /// The start of a field towards a spot, or the nearest of some exits. A [`super::march::March`] fills in the rest.
    pub fn seed<'a>(mesh: &Mesh, walls: &Walls, spot: Option<Location>, exits: impl Iterator<Item = &'a Area>) -> Self {
        let mut field = Self { vertices: vec![Guidance::NO_ROUTE; mesh.shape.vertices.len()], thresholds: Vec::new() };
        field.thresholds.extend(spot.map(|spot| (spot.triangle, Segment::new(spot.point, spot.point))));
        exits.for_each(|exit| field.add_exit(mesh, exit));
        field.thresholds.sort_by_key(|&(triangle, _)| triangle);
        field.look_straight(mesh, walls);
        field
    }

    /// Close to the destination the front bends too sharply to march, so the vertices that see it are measured.
    fn look_straight(&mut self, mesh: &Mesh, walls: &Walls) {
        const RINGS: usize = 5;
        let mut sights = self.thresholds.clone();
        for ring in 0..RINGS {
            for (triangle, threshold) in std::mem::take(&mut sights) {
                for vertex in mesh.shape.triangles[triangle as usize].map(|vertex| vertex as usize) {
                    let point = mesh.shape.vertices[vertex];
                    let offset = -threshold.offset_to(point);
                    let is_better = offset.length() < self.vertices[vertex].distance;
                    if is_better && (ring == 0 || walls.is_clear(point, point + offset, mesh.radius)) {
                        self.vertices[vertex] = Guidance::by(offset, 0.0);
                        sights.extend(mesh.fans.get(vertex).iter().map(|&next| (next, threshold)));
                    }
                }
            }
        }
    }

    fn add_exit(&mut self, mesh: &Mesh, exit: &Area) {
        for triangle in mesh.triangles_near(exit.bounds) {
            for vertex in mesh.shape.triangles[triangle as usize].map(|vertex| vertex as usize) {
                if exit.contains(mesh.shape.vertices[vertex]) {
                    self.vertices[vertex] = Guidance::THERE;
                }
            }
            let corners = mesh.shape.corners(triangle as usize);
            let pieces = exit.edges.iter().filter_map(|edge| edge.clipped_to(corners));
            self.thresholds.extend(pieces.map(|piece| (triangle, piece)));
        }
    }

    /// Guidance for a body at `position`, whose nearest point of the mesh is `location`.
    pub fn guide(&self, mesh: &Mesh, position: Vec2, location: &Location) -> Option<Guidance> {
        /// A body further than this from the mesh, in metres, was placed against a wall and first steps clear of it.
        const OFF_THE_MESH: f32 = 0.05;
        /// Directions that spread apart by more than this cosine are two routes, of which the shorter is taken.
        const AGREEMENT: f32 = 0.5;

        let triangle = location.triangle as usize;
        let corners = mesh.shape.triangles[triangle].map(|vertex| self.vertices[vertex as usize]);
        if corners[0].distance.is_infinite() {
            return None;
        }
        let (weights, points) = (mesh.weights(location), mesh.shape.corners(triangle));
        let seen_from = |i: usize| corners[i].distance - corners[i].direction.dot(location.point - points[i]);
        let distance: f32 = (0..3).map(|i| weights[i] * 0.5 * (corners[i].distance + seen_from(i))).sum();
        if position.distance(location.point) > OFF_THE_MESH {
            return Some(Guidance::by(location.point - position, distance));
        }
        let longest_side = (0..3).map(|i| points[i].distance_squared(points[(i + 1) % 3])).fold(0.0, f32::max);
        if corners[0].distance * corners[0].distance <= longest_side
            && let Some(straight) = self.to_threshold(location.triangle, position)
            // The nearest part of a wide exit may lie in the next triangle.
            && straight.distance < (0..3).map(seen_from).fold(0.0, f32::max) * 1.02 + 0.1
        {
            return Some(straight);
        }
        let routes_part = (0..3).map(|i| (i, (i + 1) % 3)).any(|(i, j)| {
            let (first, second) = (corners[i].direction, corners[j].direction);
            first.dot(second) < AGREEMENT && (first - second).dot(points[i] - points[j]) > 0.0
        });
        let direction = if routes_part {
            let outside = (0..3).filter(|&i| corners[i].direction != Vec2::ZERO);
            outside.min_by(|&a, &b| seen_from(a).total_cmp(&seen_from(b))).map_or(Vec2::ZERO, |i| corners[i].direction)
        } else {
            // Weighted by distance, directions that meet in the destination blend to one that meets it too.
            (0..3).map(|i| corners[i].direction * (weights[i] * corners[i].distance)).sum()
        };
        Some(Guidance { direction: direction.normalize_or_zero(), distance })
    }

    fn to_threshold(&self, triangle: u32, position: Vec2) -> Option<Guidance> {
        /// Aiming this far from the end of a threshold, in metres, enters the exit instead of grazing its corner.
        const INSET: f32 = 0.03;
        let first = self.thresholds.partition_point(|&(other, _)| other < triangle);
        let pieces = self.thresholds[first..].iter().take_while(|&&(other, _)| other == triangle);
        let ways = pieces.map(|&(_, piece)| {
            let inset = (piece.along() * 0.5).clamp_length_max(INSET);
            Guidance::by(-Segment::new(piece.start + inset, piece.end - inset).offset_to(position), 0.0)
        });
        ways.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
