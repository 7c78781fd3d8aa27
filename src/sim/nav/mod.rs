//! Ways through the world: distance fields that many share, and graphs for pathfinders to search.

pub(crate) mod astar;
mod bearings;
mod cell_routes;
mod detours;
mod field;
mod flow;
mod frontier;
mod graph;
pub(crate) mod grid;
mod lattice;
mod march;
mod mesh;
mod navigator;
pub(crate) mod navmesh;
mod pathfinder;
mod searches;
mod seats;
mod site;
mod surveyor;
#[cfg(test)]
mod tests;

pub(crate) use bearings::Bearings;
pub(crate) use flow::{Flood, Flow};
pub use graph::{Edge, Graph, Ground, Node};
pub(crate) use lattice::{Lattice, MOVES};
pub(crate) use march::March;
pub(crate) use mesh::free_space;
pub(crate) use navigator::{Destination, Navigator};
pub use pathfinder::{Heuristic, Outcome, Pathfinder, Problem};
pub(crate) use searches::{Backlog, Request, Searches};
pub(crate) use surveyor::Surveyor;

use super::registry::Chosen;
use super::terrain::Avoidance;
use site::Site;

/// Size classes lie this far apart, in metres.
pub(crate) const SIZE_STEP: f32 = 0.02;

/// How a scenario's people find their way.
pub(crate) struct Routing {
    pub graph: Chosen<dyn Graph, Ground>,
    pub pathfinder: Chosen<dyn Pathfinder>,
    pub heuristic: Box<dyn Heuristic>,
    pub uses_fields: bool,
    pub gives_way: bool,
    pub congestion: Option<Avoidance>,
    /// The iterations that all searches share in a step.
    pub budget: u32,
}

/// The radius that a body has against walls: its own, rounded down to 2 cm, as shoulders give a little.
///
/// Routes, steering and the check stage all use it, so a gap that a route takes is one that the body can pass, and
/// a crowd of mixed sizes needs only a few meshes.
#[inline(always)]
pub(crate) fn wall_radius(radius: f32) -> f32 {
    // The small addition keeps exact multiples in their own class.
    (radius * (1.0 / SIZE_STEP) + 0.001) as i32 as f32 * SIZE_STEP
}

/// Numbers the connected parts of a graph from 1. A node that has no list of neighbours is in none, and gets 0.
fn islands<I: Iterator<Item = u32>>(nodes: usize, neighbours: impl Fn(u32) -> Option<I>) -> Vec<u32> {
    let (mut islands, mut count, mut open) = (vec![0; nodes], 0, Vec::new());
    for first in 0..nodes as u32 {
        if islands[first as usize] != 0 || neighbours(first).is_none() {
            continue;
        }
        count += 1;
        islands[first as usize] = count;
        open.push(first);
        while let Some(node) = open.pop() {
            let next = neighbours(node).into_iter().flatten();
            open.extend(next.filter(|&next| std::mem::replace(&mut islands[next as usize], count) == 0));
        }
    }
    islands
}
