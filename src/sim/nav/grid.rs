//! A grid graph: eight neighbours, and no cutting of corners.

use super::graph::{Edge, Graph, Ground, Node};
use super::lattice::{Lattice, MOVES};
use crate::sim::simd::each_lane;
use crate::sim::{GraphKind, Parameter};
use glam::{IVec2, Vec2};
use std::array::from_fn;
use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

pub(crate) const GRID: &str = "grid";

/// By the last move, as `4 + 3 y + x`, and the moves allowed before it: the moves that now end where one did then.
static DETOURS: LazyLock<[[u8; 256]; 9]> = LazyLock::new(|| {
    let detours = |last: IVec2, before: usize| {
        let was_at_hand =
            |end: IVec2| end == IVec2::ZERO || each_lane(before as u32).any(|way| MOVES[way] == end.to_array());
        (0..8).filter(|&way| was_at_hand(last + IVec2::from(MOVES[way]))).map(|way| 1 << way).sum()
    };
    from_fn(|last| from_fn(|before| detours(IVec2::new(last as i32 % 3, last as i32 / 3) - 1, before)))
});

pub(crate) fn kind() -> GraphKind {
    let cell = [Parameter::new("cell", "m", 0.01..=1000.0, 0.2, "the side of a cell; on a map, the map's own")];
    GraphKind::new(GRID, "cells with eight neighbours", &cell, |values, ground| Grid::new(ground, values.exact("cell")))
}

struct Grid {
    ground: Ground,
    lattice: Lattice,
    /// Zero where the body has no room.
    islands: Vec<u32>,
    /// For each move.
    costs: [f64; 8],
}

impl Grid {
    fn new(ground: &Ground, cell: f64) -> Self {
        let lattice = Lattice::new(ground, cell);
        let islands = super::islands(lattice.has_room.len(), |node| {
            let lattice = &lattice;
            let neighbours = each_lane(lattice.allowed(node)).map(move |way| lattice.next(node, way));
            lattice.has_room[node as usize].then_some(neighbours)
        });
        let costs = MOVES.map(|[x, y]| if x * y == 0 { lattice.cell } else { lattice.cell * SQRT_2 });
        Self { ground: ground.clone(), lattice, islands, costs }
    }

    #[inline]
    fn list_edges(&self, node: Node, mut moves: u32, found: &mut Vec<Edge>) {
        while moves != 0 {
            let way = moves.trailing_zeros() as usize & 7;
            found.push(Edge::new(self.lattice.next(node, way), self.costs[way]));
            moves &= moves - 1;
        }
    }
}

impl Graph for Grid {
    fn node_count(&self) -> usize {
        self.islands.len()
    }

    #[inline]
    fn position(&self, node: Node) -> Vec2 {
        self.lattice.position(node)
    }

    fn edges(&self, node: Node, found: &mut Vec<Edge>) {
        self.list_edges(node, self.lattice.allowed(node), found);
    }

    fn onward_edges(&self, parent: Node, node: Node, found: &mut Vec<Edge>) {
        let stride = node.wrapping_sub(parent) as i32;
        let north = i32::from(stride > 1) - i32::from(stride < -1);
        let last_move = 4 + 3 * north + (stride - north * self.lattice.size.x);
        let detours = DETOURS.get(last_move as usize).map_or(0, |it| it[self.lattice.allowed(parent) as usize]);
        self.list_edges(node, self.lattice.allowed(node) & !u32::from(detours), found);
    }

    /// Its own cell; or, beside a wall, the nearest ring of cells with any in sight.
    fn departures(&self, point: Vec2, found: &mut Vec<Edge>) {
        let before = found.len();
        for ring in 0..=2 + (2.0 * self.ground.radius() / self.lattice.cell as f32) as i32 {
            for node in self.lattice.around(point, ring) {
                if self.lattice.allowed(node) != 0 && self.ground.is_clear(point, self.position(node)) {
                    found.push(Edge::new(node, point.distance(self.position(node)).into()));
                }
            }
            if found.len() > before {
                return;
            }
        }
    }

    fn direct(&self, from: Vec2, to: Vec2) -> Option<f64> {
        (from.distance(to) < self.lattice.cell as f32 && self.ground.is_clear(from, to))
            .then(|| from.distance(to).into())
    }

    fn island(&self, node: Node) -> u32 {
        self.islands[node as usize]
    }

    fn waypoints(&self, from: Vec2, nodes: &[Node], to: Vec2, found: &mut Vec<Vec2>) {
        let is_corner = |&place: &usize| {
            place == 0 || place + 1 == nodes.len() || nodes[place - 1] + nodes[place + 1] != 2 * nodes[place]
        };
        let corners = (0..nodes.len()).filter(is_corner).map(|place| self.position(nodes[place]));
        found.extend(corners.filter(|&corner| corner != from && corner != to));
    }
}
