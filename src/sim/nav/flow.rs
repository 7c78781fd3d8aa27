//! A flow field: for each cell, the step that leads to a goal soonest.
//!
//! Banerjee, Abukmail and Kraemer ("Layered Intelligence for Agent-based Crowd Simulation", 2009) find it by value
//! iteration, with a reward at the goal and a discount of γ^t. The best value is γ^distance, so Dijkstra's algorithm
//! gives the same steps at once.

use super::graph::Node;
use super::lattice::Lattice;
use crate::sim::simd::each_lane;
use crate::sim::terrain::{Costs, MOST_SLOWNESS, ROUTE_MARGIN};
use serde::{Deserialize, Serialize};

/// The lengths of a straight and a diagonal step. Whole numbers make ties exact, and these are 1 : √2 to 0.005 %.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;
const NO_ROUTE: u32 = u32::MAX;
const NO_WAY: u8 = u8::MAX;
/// More than the dearest step spans.
const BANDS: usize = (2 * MOST_SLOWNESS as usize).next_power_of_two();

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Flow {
    /// Of the way from each cell: its length, and its toll.
    costs: Vec<u32>,
    /// Empty on plain ground.
    tolls: Vec<u32>,
    ways: Vec<u8>,
}

fn length(way: usize) -> u32 {
    if way < 4 { STRAIGHT } else { DIAGONAL }
}

impl Flow {
    /// The best move; none at a goal, or with no route. Of equal ones, it is the first of the lattice's.
    #[inline]
    pub fn way(&self, node: Node) -> Option<usize> {
        Some(self.ways[node as usize]).filter(|&way| way != NO_WAY).map(Into::into)
    }

    pub fn successor(&self, lattice: &Lattice, node: Node) -> Option<Node> {
        self.way(node).map(|way| lattice.next(node, way))
    }

    /// In seventieths of a cell.
    #[inline]
    pub fn cost(&self, node: Node) -> Option<u32> {
        Some(self.costs[node as usize]).filter(|&cost| cost != NO_ROUTE)
    }

    /// The same if the first move is `way`, whose own toll is left out.
    #[inline]
    pub fn cost_by(&self, lattice: &Lattice, node: Node, way: usize) -> Option<u32> {
        self.costs[lattice.next(node, way) as usize].checked_add(length(way))
    }

    pub fn in_cells(cost: u32) -> f32 {
        cost as f32 / STRAIGHT as f32
    }

    /// The length of the way from a cell that has one, in cells.
    #[inline]
    pub fn distance(&self, node: Node) -> f32 {
        Self::in_cells(self.costs[node as usize] - self.tolls.get(node as usize).unwrap_or(&0))
    }

    /// Of some `moves`, those that lead to a cheaper cell.
    #[inline]
    pub fn downhill(&self, lattice: &Lattice, node: Node, moves: u32) -> u32 {
        let own = self.costs[node as usize];
        moves & lattice.moves_to(node, &self.costs, |&cost| cost < own)
    }

    /// The cells into which a fan of others flows, and more than into their successors, each with how many do.
    pub fn narrows(&self, lattice: &Lattice) -> Vec<(Node, u8)> {
        /// Two flow into one wherever a straight way meets a slanting one.
        const FAN: u8 = 3;
        let mut inflows = vec![0_u8; self.costs.len()];
        lattice.nodes().filter_map(|node| self.successor(lattice, node)).for_each(|next| inflows[next as usize] += 1);
        let onward = |node| self.successor(lattice, node).map_or(0, |next| inflows[next as usize]);
        let cells = lattice.nodes().zip(inflows.iter().copied());
        cells.filter(|&(node, inflow)| inflow >= FAN && inflow > onward(node)).collect()
    }
}

/// A flow that is being filled in.
///
/// A band of costs is as wide as the cheapest step, so none of its cells betters another, and it needs no order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Flood {
    flow: Flow,
    /// A ring, of which `band` is the present one.
    bands: Vec<Vec<Node>>,
    band: u32,
    waiting: usize,
    /// Of each cell that the front has come near.
    grounds: Vec<Option<Going>>,
}

/// What the ground of a cell is like.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Going {
    /// In 256ths.
    slowness: u16,
    is_near_hazard: bool,
}

impl Flood {
    /// The flow on plain ground.
    pub fn at_once(lattice: &Lattice, goals: Vec<Node>) -> Flow {
        let mut flood = Self::plain(lattice, goals);
        flood.spread(lattice, u32::MAX, |_, _, way| [Some(length(way)); 2]);
        flood.flow
    }

    fn plain(lattice: &Lattice, goals: Vec<Node>) -> Self {
        let cells = lattice.nodes().len();
        let mut flow = Flow { costs: vec![NO_ROUTE; cells], tolls: Vec::new(), ways: vec![NO_WAY; cells] };
        goals.iter().for_each(|&goal| flow.costs[goal as usize] = 0);
        let (mut bands, waiting) = (vec![Vec::new(); BANDS], goals.len());
        bands[0] = goals;
        Self { flow, bands, band: 0, waiting, grounds: Vec::new() }
    }

    pub fn new(lattice: &Lattice, mut goals: Vec<Node>, costs: &Costs) -> Self {
        goals.retain(|&goal| !costs.hazards.cover(lattice.position(goal), ROUTE_MARGIN));
        let mut flood = Self::plain(lattice, goals);
        (flood.flow.tolls, flood.grounds) = (vec![0; lattice.nodes().len()], vec![None; lattice.nodes().len()]);
        flood
    }

    /// Settles up to so many `cells`. A step costs its length, times the mean slowness of its two cells.
    pub fn advance(&mut self, lattice: &Lattice, costs: &Costs, cells: u32) {
        let mut grounds = std::mem::take(&mut self.grounds);
        let mut going = |node: Node| {
            *grounds[node as usize].get_or_insert_with(|| {
                let point = lattice.position(node);
                let is_near_hazard = costs.hazards.are_within(point, 2.0 * lattice.cell as f32);
                Going { slowness: (256.0 * costs.slowness(point)) as u16, is_near_hazard }
            })
        };
        self.spread(lattice, cells, |node, next, way| {
            let (here, there) = (going(node), going(next));
            let cost = length(way) * (u32::from(here.slowness) + u32::from(there.slowness)) / 512;
            let is_blocked = |from, to| costs.hazards.block(lattice.position(from), lattice.position(to), ROUTE_MARGIN);
            [(node, next), (next, node)]
                .map(|(from, to)| (!here.is_near_hazard || !is_blocked(from, to)).then_some(cost))
        });
        self.grounds = grounds;
    }

    /// `step` gives the cost of a move from a cell to the next, and of the move back, unless they are blocked.
    #[inline]
    fn spread(&mut self, lattice: &Lattice, cells: u32, mut step: impl FnMut(Node, Node, usize) -> [Option<u32>; 2]) {
        let Self { flow: Flow { costs, tolls, ways }, bands, band, waiting, .. } = self;
        for _ in 0..cells {
            if *waiting == 0 {
                return;
            }
            let node = loop {
                match bands[*band as usize % BANDS].pop() {
                    Some(node) => break node,
                    None => *band += 1,
                }
            };
            let (cost, mut best) = (costs[node as usize], NO_WAY);
            *waiting -= 1;
            for way in each_lane(lattice.allowed(node)).filter(|_| cost / STRAIGHT == *band) {
                let next = lattice.next(node, way);
                let ([there, back], old) = (step(node, next, way), costs[next as usize]);
                if there.and_then(|step| old.checked_add(step)) == Some(cost) {
                    best = best.min(way as u8);
                }
                if let Some(new) = back.and_then(|step| cost.checked_add(step)).filter(|&new| new < old) {
                    costs[next as usize] = new;
                    if new / STRAIGHT < old / STRAIGHT {
                        bands[(new / STRAIGHT) as usize % BANDS].push(next);
                        *waiting += 1;
                    }
                }
            }
            if best != NO_WAY {
                let next = lattice.next(node, best.into()) as usize;
                ways[node as usize] = best;
                if !tolls.is_empty() {
                    tolls[node as usize] = tolls[next] + cost - costs[next] - length(best.into());
                }
            }
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting == 0
    }

    pub fn finish(self) -> Flow {
        self.flow
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::nav::Ground;
    use crate::sim::world::World;
    use geo::{BooleanOps, MultiPolygon, Rect};
    use glam::Vec2;
    use std::sync::Arc;

    #[test]
    fn every_step_is_one_that_value_iteration_finds_best() {
        const DISCOUNT: f64 = 0.9;
        let mut random = Random::for_test(1);
        for map in 0..20 {
            let mut floor = MultiPolygon::from(Rect::new((0.0, 0.0), (16.0, 12.0)).to_polygon());
            for _ in 0..25 {
                let (x, y) = (random.index(16) as f64, random.index(12) as f64);
                floor = floor.difference(&Rect::new((x, y), (x + 1.0, y + 2.0)).to_polygon());
            }
            let world = Arc::new(World::new(glam::DVec2::ZERO, &floor));
            let lattice = Lattice::new(&Ground::new(world.clone(), 0.1), 1.0);
            let rooms = Vec::from_iter(lattice.nodes().filter(|&node| lattice.has_room[node as usize]));
            let goals = Vec::from_iter((0..2).map(|_| rooms[random.index(rooms.len())]));
            // Every other map has stripes of slow ground, and is solved a few cells at a time.
            let slowness = move |at: Vec2| if map % 2 == 1 && (at.x + at.y) % 5.0 < 2.0 { 3.0 } else { 1.0 };
            let flow = if map % 2 == 0 {
                Flood::at_once(&lattice, goals.clone())
            } else {
                let costs =
                    Costs { layers: vec![("", Box::new(move |at| 1.0_f32 / slowness(at)))], ..Costs::plain(world) };
                let mut flood = Flood::new(&lattice, goals.clone(), &costs);
                while !flood.is_done() {
                    flood.advance(&lattice, &costs, 7);
                }
                flood.finish()
            };
            let worth = |values: &[f64], from: Node, to: Node| {
                let [start, end] = [from, to].map(|node| lattice.position(node));
                let time = start.distance(end) * slowness(start).midpoint(slowness(end));
                DISCOUNT.powf(time.into()) * values[to as usize]
            };
            let mut values = Vec::from_iter(lattice.nodes().map(|node| f64::from(goals.contains(&node))));
            for &node in rooms.iter().cycle().take(rooms.len() * rooms.len()) {
                let steps = each_lane(lattice.allowed(node)).map(|way| worth(&values, node, lattice.next(node, way)));
                values[node as usize] = steps.fold(values[node as usize], f64::max);
            }
            for &node in rooms.iter().filter(|node| !goals.contains(node)) {
                let ours = flow.successor(&lattice, node).map_or(0.0, |next| worth(&values, node, next));
                let best = values[node as usize];
                assert!((ours - best).abs() <= 1e-6 * best, "{ours} for {best} at {}", lattice.position(node));
            }
        }
    }
}
