//! Fills in a field by fast marching, all at once or a little in each step.
//!
//! Kimmel and Sethian, "Computing geodesic paths on manifolds", PNAS 95, 1998. Each vertex also carries its direction,
//! which tells how the front bends between two vertices. That keeps large triangles accurate.

use super::field::{Field, Guidance};
use super::mesh::Mesh;
use super::obstacles::Obstacles;
use glam::{FloatExt, Vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) struct March {
    /// Until the end its distances are costs: the metres to walk, and the tolls.
    field: Field,
    /// What obstacles add to the way from each vertex, in metres.
    tolls: Vec<f32>,
    /// Zero until the front comes near.
    slownesses: Vec<f32>,
    front: BinaryHeap<Reverse<(u32, u32)>>,
}

/// The bits of floats that are not negative sort like the floats.
fn entry(cost: f32, vertex: usize) -> Reverse<(u32, u32)> {
    Reverse((cost.to_bits(), vertex as u32))
}

impl March {
    pub fn new(mut field: Field, mesh: &Mesh, obstacles: &Obstacles) -> Self {
        let (mut tolls, mut front) = (vec![0.0; field.vertices.len()], BinaryHeap::new());
        for (vertex, seed) in field.vertices.iter_mut().enumerate().filter(|(_, it)| it.distance.is_finite()) {
            let on_the_way = |share: f32| mesh.shape.vertices[vertex] + seed.direction * seed.distance * share;
            let excess = [0.125, 0.375, 0.625, 0.875].map(|share| obstacles.slowness(on_the_way(share)) - 1.0);
            tolls[vertex] = seed.distance * 0.25 * excess.iter().sum::<f32>();
            seed.distance += tolls[vertex];
            front.push(entry(seed.distance, vertex));
        }
        Self { slownesses: vec![0.0; tolls.len()], field, tolls, front }
    }

    /// Gives up to `turns` vertices their turn. Obtuse triangles can improve a vertex later, and it then has another.
    pub fn advance(&mut self, mesh: &Mesh, obstacles: &Obstacles, turns: u32) {
        for _ in 0..turns {
            let Some(Reverse((bits, vertex))) = self.front.pop() else { return };
            if self.field.vertices[vertex as usize].distance.to_bits() != bits {
                continue;
            }
            for &triangle in mesh.fans.get(vertex as usize) {
                let corners = mesh.shape.triangles[triangle as usize];
                let first = corners.iter().position(|&corner| corner == vertex).unwrap_or_default();
                let [left, right] = [1, 2].map(|turn| corners[(first + turn) % 3] as usize);
                self.improve(mesh, obstacles, left, [vertex as usize, right]);
                self.improve(mesh, obstacles, right, [vertex as usize, left]);
            }
        }
    }

    pub fn is_done(&self) -> bool {
        self.front.is_empty()
    }

    /// The field, whose distances are again those that people walk.
    pub fn finish(mut self) -> Field {
        for (vertex, toll) in self.field.vertices.iter_mut().zip(self.tolls) {
            vertex.distance = (vertex.distance - toll).max(0.0);
        }
        self.field
    }

    /// Tries the way from `vertex` through a `side`, whose first end has a route.
    fn improve(&mut self, mesh: &Mesh, obstacles: &Obstacles, vertex: usize, side: [usize; 2]) {
        let (points, old) = (&mesh.shape.vertices, self.field.vertices[vertex].distance);
        let ends = side.map(|end| self.field.vertices[end]);
        let least = ends[0].distance.min(ends[1].distance);
        if old <= least {
            return;
        }
        let slowness = [vertex, side[0]].map(|it| self.slowness(points[it], obstacles, it)).iter().sum::<f32>() * 0.5;
        // Measured in metres of this triangle's ground, costs are plain distances.
        let [start, end] =
            [0, 1].map(|it| (points[side[it]], Guidance { distance: ends[it].distance / slowness, ..ends[it] }));
        let (way, share) = across_side(points[vertex], start, end);
        let stride = points[vertex].distance(start.0.lerp(end.0, share));
        let mut cost = way.distance * slowness;
        if !obstacles.is_empty() {
            // Where the slowness changes, a sag can be too deep, and vertices would undercut each other into a pit.
            cost = cost.max(least + 0.1 * stride);
        }
        if cost < old * (1.0 - 1e-6) - 1e-5 {
            self.field.vertices[vertex] = Guidance { distance: cost, ..way };
            self.tolls[vertex] = self.tolls[side[0]].lerp(self.tolls[side[1]], share) + stride * (slowness - 1.0);
            self.front.push(entry(cost, vertex));
        }
    }

    fn slowness(&mut self, point: Vec2, obstacles: &Obstacles, vertex: usize) -> f32 {
        if self.slownesses[vertex] == 0.0 {
            self.slownesses[vertex] = obstacles.slowness(point);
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
