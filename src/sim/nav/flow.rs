//! A flow field: for each cell, the step that leads to a goal soonest.
//!
//! Banerjee, Abukmail and Kraemer ("Layered Intelligence for Agent-based Crowd Simulation", 2009) find it by value
//! iteration, with a reward at the goal and a discount of γ^t. The best value is γ^distance, so Dijkstra's algorithm
//! gives the same steps at once.

use super::graph::Node;
use super::lattice::Lattice;
use crate::sim::simd::each_lane;

/// The lengths of a straight and a diagonal step. Whole numbers make ties exact, and these are 1 : √2 to 0.005 %.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;
const NO_ROUTE: u32 = u32::MAX;

pub(super) struct Flow<'a> {
    lattice: &'a Lattice,
    distances: Vec<u32>,
}

fn length(way: usize) -> u32 {
    if way < 4 { STRAIGHT } else { DIAGONAL }
}

impl<'a> Flow<'a> {
    pub fn new(lattice: &'a Lattice, goals: Vec<Node>) -> Self {
        let mut distances = vec![NO_ROUTE; lattice.has_room.len()];
        goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        // A band of distances is as wide as the shortest step, so none of its cells betters another, and it needs no
        // order. A step reaches no further than the band after the next.
        let (mut bands, mut band) = ([goals, Vec::new(), Vec::new()], 0);
        while bands.iter().any(|it| !it.is_empty()) {
            while let Some(node) = bands[0].pop() {
                let distance = distances[node as usize];
                for way in each_lane(lattice.allowed(node)) {
                    let (next, new) = (lattice.next(node, way), distance + length(way));
                    let old = distances[next as usize];
                    distances[next as usize] = old.min(new);
                    if new / STRAIGHT < old / STRAIGHT {
                        bands[(new / STRAIGHT - band) as usize].push(next);
                    }
                }
            }
            bands.rotate_left(1);
            band += 1;
        }
        Self { lattice, distances }
    }

    /// None at a goal, or with no route. Of equal steps, it is the first of the lattice's moves.
    pub fn successor(&self, node: Node) -> Option<Node> {
        let distance = self.distances[node as usize];
        let steps = each_lane(self.lattice.allowed(node)).map(|way| (self.lattice.next(node, way), length(way)));
        let mut best =
            steps.filter(|&(next, length)| self.distances[next as usize].checked_add(length) == Some(distance));
        best.next().map(|(next, _)| next)
    }

    /// The cells into which a fan of others flows, and more than into their successors, each with how many do.
    pub fn narrows(&self) -> Vec<(Node, u8)> {
        /// Two flow into one wherever a straight way meets a slanting one.
        const FAN: u8 = 3;
        let mut inflows = vec![0_u8; self.distances.len()];
        self.lattice.nodes().filter_map(|node| self.successor(node)).for_each(|next| inflows[next as usize] += 1);
        let onward = |node| self.successor(node).map_or(0, |next| inflows[next as usize]);
        let cells = self.lattice.nodes().zip(inflows.iter().copied());
        cells.filter(|&(node, inflow)| inflow >= FAN && inflow > onward(node)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::nav::{Ground, Site};
    use crate::sim::world::World;
    use geo::{BooleanOps, MultiPolygon, Rect};
    use std::sync::Arc;

    #[test]
    fn every_step_is_one_that_value_iteration_finds_best() {
        const DISCOUNT: f64 = 0.9;
        let mut random = Random::for_test(1);
        for _ in 0..20 {
            let mut floor = MultiPolygon::from(Rect::new((0.0, 0.0), (16.0, 12.0)).to_polygon());
            for _ in 0..25 {
                let (x, y) = (random.index(16) as f64, random.index(12) as f64);
                floor = floor.difference(&Rect::new((x, y), (x + 1.0, y + 2.0)).to_polygon());
            }
            let ground = Ground(Arc::new(Site::new(Arc::new(World::new(glam::DVec2::ZERO, &floor)), 0.1)));
            let lattice = Lattice::new(&ground, 1.0);
            let rooms = Vec::from_iter(lattice.nodes().filter(|&node| lattice.has_room[node as usize]));
            let goals = Vec::from_iter((0..2).map(|_| rooms[random.index(rooms.len())]));
            let worth = |values: &[f64], from: Node, to: Node| {
                DISCOUNT.powf(lattice.position(from).distance(lattice.position(to)).into()) * values[to as usize]
            };
            let mut values = Vec::from_iter(lattice.nodes().map(|node| f64::from(goals.contains(&node))));
            for &node in rooms.iter().cycle().take(rooms.len() * rooms.len()) {
                let steps = each_lane(lattice.allowed(node)).map(|way| worth(&values, node, lattice.next(node, way)));
                values[node as usize] = steps.fold(values[node as usize], f64::max);
            }
            let flow = Flow::new(&lattice, goals.clone());
            for &node in rooms.iter().filter(|node| !goals.contains(node)) {
                let (ours, best) =
                    (flow.successor(node).map_or(0.0, |it| worth(&values, node, it)), values[node as usize]);
                assert!((ours - best).abs() <= 1e-6 * best, "{ours} for {best} at {}", lattice.position(node));
            }
        }
    }
}
