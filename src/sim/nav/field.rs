//! The way to a destination from every vertex of a mesh, and the guidance that this gives between them.

use super::mesh::{Location, Mesh, OFF_THE_MESH};
use crate::sim::geometry::{Area, Segment};
use crate::sim::terrain::{Dangers, ROUTE_MARGIN};
use crate::sim::walls::Walls;
use crate::sim::world::World;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Which way to go, and how far it is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Guidance {
    pub direction: Vec2,
    pub distance: f32,
}

impl Guidance {
    pub(super) const NO_ROUTE: Self = Self { direction: Vec2::ZERO, distance: f32::INFINITY };
    const THERE: Self = Self { direction: Vec2::ZERO, distance: 0.0 };

    pub(super) fn by(offset: Vec2, distance_from_there: f32) -> Self {
        Self { direction: offset.normalize_or_zero(), distance: offset.length() + distance_from_there }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Field {
    pub(super) vertices: Vec<Guidance>,
    /// What the costs add to the way from each vertex, in metres. It is empty if they are plain.
    pub(super) tolls: Vec<f32>,
    /// The hazards that it leads round, if any, and whether each triangle may touch one.
    pub(super) hazards: Option<(Arc<Dangers>, Vec<bool>)>,
    /// The pieces of the destination's outline, by triangle. Inside those triangles it is in plain sight.
    thresholds: Vec<(u32, Segment)>,
}

impl Field {
    /// Gives one from a checkpoint its walls.
    pub fn settle_in(&mut self, world: &Arc<World>) {
        self.hazards.iter_mut().for_each(|(dangers, _)| *dangers = dangers.among(world).into());
    }

    /// The start of a field towards a spot, or the nearest of some exits. A [`super::march::March`] fills in the rest.
    pub(super) fn seed<'a>(
        mesh: &Mesh,
        walls: &Walls,
        spot: Option<Location>,
        exits: impl Iterator<Item = &'a Area>,
    ) -> Self {
        let vertices = vec![Guidance::NO_ROUTE; mesh.shape.vertices.len()];
        let mut field = Self { vertices, tolls: Vec::new(), hazards: None, thresholds: Vec::new() };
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
    pub(super) fn guide(&self, mesh: &Mesh, position: Vec2, location: &Location) -> Option<Guidance> {
        /// Directions that spread apart by more than this cosine are two routes, of which the shorter is taken.
        const AGREEMENT: f32 = 0.5;

        let triangle = location.triangle as usize;
        if let Some(hazards) = self.hazards_at(location.triangle) {
            return self.guide_past(hazards, mesh, position, location.triangle);
        }
        let corners = mesh.shape.triangles[triangle].map(|vertex| &self.vertices[vertex as usize]);
        if corners[0].distance.is_infinite() {
            return None;
        }
        let (weights, points) = (mesh.weights(location), mesh.shape.corners(triangle));
        let seen_from = |i: usize| corners[i].distance - corners[i].direction.dot(location.point - points[i]);
        let distance: f32 = (0..3).map(|i| weights[i] * 0.5 * (corners[i].distance + seen_from(i))).sum();
        if position.distance_squared(location.point) > OFF_THE_MESH * OFF_THE_MESH {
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
            let cost = |i: usize| seen_from(i) + self.toll_at(mesh.shape.triangles[triangle][i]);
            outside.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).map_or(Vec2::ZERO, |i| corners[i].direction)
        } else {
            // Weighted by distance, directions that meet in the destination blend to one that meets it too.
            (0..3).map(|i| corners[i].direction * (weights[i] * corners[i].distance)).sum()
        };
        Some(Guidance { direction: direction.normalize_or_zero(), distance })
    }

    pub(super) fn hazards_at(&self, triangle: u32) -> Option<&Dangers> {
        self.hazards.as_ref().filter(|(_, is_near)| is_near[triangle as usize]).map(|(hazards, _)| &**hazards)
    }

    /// A blend of directions could lead into a hazard, so beside one, people go by the best corner that they can reach.
    fn guide_past(&self, hazards: &Dangers, mesh: &Mesh, position: Vec2, triangle: u32) -> Option<Guidance> {
        /// How much further than a corner they aim, along the way from it, in metres.
        const LEAD: f32 = 0.3;
        let is_open = |to: Vec2| {
            !hazards.block(position, to, ROUTE_MARGIN) && hazards.world.walls.is_clear(position, to, 0.5 * mesh.radius)
        };
        let straight =
            self.to_threshold(triangle, position).filter(|it| is_open(position + it.direction * it.distance));
        straight.or_else(|| {
            let triangles = mesh.neighbours[triangle as usize].into_iter().flatten().chain([triangle]);
            let corners = triangles.flat_map(|it| mesh.shape.triangles[it as usize]).filter_map(|vertex| {
                let (point, onward) = (mesh.shape.vertices[vertex as usize], self.vertices[vertex as usize]);
                let cost = position.distance(point) + onward.distance + self.toll_at(vertex);
                (cost.is_finite() && is_open(point)).then_some((cost, point, onward))
            });
            let (_, corner, onward) = corners.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let (gap, by_corner) = (position.distance(corner), Guidance::by(corner - position, onward.distance));
            let beyond = corner + onward.direction * (gap + LEAD).min(onward.distance);
            let direction = (is_open(beyond) || gap < 0.1 * LEAD).then(|| (beyond - position).normalize_or_zero());
            Some(Guidance { direction: direction.unwrap_or(by_corner.direction), ..by_corner })
        })
    }

    fn toll_at(&self, vertex: u32) -> f32 {
        self.tolls.get(vertex as usize).copied().unwrap_or_default()
    }

    pub(super) fn toll(&self, mesh: &Mesh, location: &Location) -> f32 {
        mesh.weights(location).dot(mesh.shape.triangles[location.triangle as usize].map(|it| self.toll_at(it)).into())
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
