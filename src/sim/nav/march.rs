//! Fills in a field by fast marching, all at once or a little in each step.
//!
//! Kimmel and Sethian, "Computing geodesic paths on manifolds", PNAS 95, 1998. Each vertex also carries its direction,
//! which tells how the front bends between two vertices. That keeps large triangles accurate.

use super::field::{Field, Guidance};
use super::mesh::Mesh;
use super::site::Site;
use crate::sim::geometry::Bounds;
use crate::sim::terrain::{Costs, ROUTE_MARGIN};
use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct March {
    /// Until the end its distances are costs: the metres to walk, and the tolls.
    pub field: Field,
    /// Zero until the front comes near.
    slownesses: Vec<f32>,
    front: BinaryHeap<Reverse<(u32, u32)>>,
}

/// The bits of floats that are not negative sort like the floats.
fn entry(cost: f32, vertex: usize) -> Reverse<(u32, u32)> {
    Reverse((cost.to_bits(), vertex as u32))
}

/// By more than rounding.
fn is_gain(new: f32, old: f32) -> bool {
    new < old * (1.0 - 1e-6) - 1e-5
}

impl March {
    /// The field on plain ground.
    pub(super) fn at_once(seed: Field, site: &Site) -> Field {
        let costs = Costs::plain(site.world.clone());
        let mut march = Self::new(seed, site, &costs);
        march.advance(site, &costs, u32::MAX);
        let mut field = march.finish();
        field.tolls = Vec::new();
        field
    }

    pub(super) fn new(mut field: Field, site: &Site, costs: &Costs) -> Self {
        let (mesh, mut front) = (site.graded(), BinaryHeap::new());
        field.tolls = vec![0.0; field.vertices.len()];
        for (vertex, seed) in field.vertices.iter_mut().enumerate().filter(|(_, it)| it.distance.is_finite()) {
            let point = mesh.shape.vertices[vertex];
            let toll = costs.toll(point, point + seed.direction * seed.distance);
            if toll.is_infinite() || costs.hazards.cover(point, ROUTE_MARGIN) {
                *seed = Guidance::NO_ROUTE;
            } else {
                (field.tolls[vertex], seed.distance) = (toll, seed.distance + toll);
                front.push(entry(seed.distance, vertex));
            }
        }
        field.hazards = (!costs.hazards.is_empty()).then(|| {
            let mut is_near = vec![false; mesh.shape.triangles.len()];
            let squares = costs.hazards.obstacles.all.iter().map(|it| Bounds::around(it.at, it.inner + ROUTE_MARGIN));
            squares.flat_map(|square| mesh.triangles_near(square)).for_each(|it| is_near[it as usize] = true);
            (costs.hazards.clone(), is_near)
        });
        Self { slownesses: vec![0.0; field.vertices.len()], field, front }
    }

    /// Gives up to `turns` vertices their turn. Obtuse triangles can improve a vertex later, and it then has another.
    pub fn advance(&mut self, site: &Site, costs: &Costs, turns: u32) {
        let mesh = site.graded();
        for _ in 0..turns {
            let Some(Reverse((bits, vertex))) = self.front.pop() else { return };
            if self.field.vertices[vertex as usize].distance.to_bits() != bits {
                continue;
            }
            for &triangle in mesh.fans.get(vertex as usize) {
                let corners = mesh.shape.triangles[triangle as usize];
                let first = corners.iter().position(|&corner| corner == vertex).unwrap_or_default();
                let [left, right] = [1, 2].map(|turn| corners[(first + turn) % 3] as usize);
                for (next, other) in [(left, right), (right, left)] {
                    match self.field.hazards_at(triangle) {
                        Some(_) => self.improve_along_edge(mesh, costs, next, vertex as usize),
                        None => self.improve(mesh, costs, next, [vertex as usize, other]),
                    }
                }
            }
        }
    }

    pub fn is_done(&self) -> bool {
        self.front.is_empty()
    }

    /// The field, whose distances are again those that people walk.
    pub fn finish(mut self) -> Field {
        for (vertex, toll) in self.field.vertices.iter_mut().zip(&self.field.tolls) {
            vertex.distance = (vertex.distance - toll).max(0.0);
        }
        self.field
    }

    /// Beside a hazard, only the edges are known to be safe.
    fn improve_along_edge(&mut self, mesh: &Mesh, costs: &Costs, vertex: usize, next: usize) {
        let ([from, to], Field { vertices, tolls, .. }) =
            ([vertex, next].map(|it| mesh.shape.vertices[it]), &mut self.field);
        let toll = costs.toll(from, to);
        let way = Guidance::by(to - from, vertices[next].distance + toll);
        if is_gain(way.distance, vertices[vertex].distance) {
            (vertices[vertex], tolls[vertex]) = (way, tolls[next] + toll);
            self.front.push(entry(way.distance, vertex));
        }
    }

    /// Tries the way from `vertex` through a `side`, whose first end has a route.
    fn improve(&mut self, mesh: &Mesh, costs: &Costs, vertex: usize, side: [usize; 2]) {
        let (points, old) = (&mesh.shape.vertices, self.field.vertices[vertex].distance);
        let ends = side.map(|end| self.field.vertices[end]);
        let least = ends[0].distance.min(ends[1].distance);
        if old <= least {
            return;
        }
        let slowness = [vertex, side[0]].map(|it| self.slowness(points[it], costs, it)).iter().sum::<f32>() * 0.5;
        // Measured in metres of this triangle's ground, costs are plain distances.
        let [start, end] =
            [0, 1].map(|it| (points[side[it]], Guidance { distance: ends[it].distance / slowness, ..ends[it] }));
        let (way, share) = across_side(points[vertex], start, end);
        let stride = points[vertex].distance(start.0.lerp(end.0, share));
        let mut cost = way.distance * slowness;
        if !costs.are_plain() {
            // Where the slowness changes, a sag can be too deep, and vertices would undercut each other into a pit.
            cost = cost.max(least + 0.1 * stride);
        }
        if is_gain(cost, old) {
            self.field.vertices[vertex] = Guidance { distance: cost, ..way };
            let tolls = &mut self.field.tolls;
            tolls[vertex] = tolls[side[0]].lerp(tolls[side[1]], share) + stride * (slowness - 1.0);
            self.front.push(entry(cost, vertex));
        }
    }

    fn slowness(&mut self, point: Vec2, costs: &Costs, vertex: usize) -> f32 {
        if self.slownesses[vertex] == 0.0 {
            self.slownesses[vertex] = costs.slowness(point);
        }
        self.slownesses[vertex]
    }
}

/// The best way from `point` through the side of a triangle between two vertices, of which the first has a route; and
/// the share of the side at which it crosses.
fn across_side(point: Vec2, (start, at_start): (Vec2, Guidance), (end, at_end): (Vec2, Guidance)) -> (Guidance, f32) {
    let to_start = start - point;
    let by_start = Guidance::by(to_start, at_start.distance);
    if at_end.distance.is_infinite() {
        return (by_start, 0.0);
    }
    // Along the side the distance is a parabola through both ends, which sags as much as their directions say, but
    // never so much that it gets steeper than one metre a metre.
    let (side, rise) = (end - start, at_end.distance - at_start.distance);
    let most_sag = (side.length() - rise.abs()).max(0.0);
    let sag = (0.5 * (at_start.direction - at_end.direction).dot(side)).clamp(-most_sag, most_sag);
    let through = |share: f32| {
        let there = at_start.distance + share * (rise - (1.0 - share) * sag);
        Guidance::by(to_start + side * share, there.max(0.0))
    };
    let gets_longer = |share: f32| {
        let offset = to_start + side * share;
        (rise + (2.0 * share - 1.0) * sag) * offset.length() + offset.dot(side) > 0.0
    };
    if sag >= 0.0 && gets_longer(0.0) {
        return (by_start, 0.0);
    }
    let (mut share, mut stride) = (0.5, 0.25);
    for _ in 0..10 {
        share += if gets_longer(share) { -stride } else { stride };
        stride *= 0.5;
    }
    let between = through(share);
    if between.distance < by_start.distance { (between, share) } else { (by_start, 0.0) }
}
