//! Graphs for pathfinders to search, and the ground that they are made from.

use super::Site;
use crate::sim::world::World;
use glam::{DVec2, Vec2};
use std::sync::Arc;

/// A graph numbers its nodes from 0.
pub type Node = u32;

/// A way to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Where it leads.
    pub to: Node,
    /// Its length in metres, or more.
    pub cost: f64,
}

impl Edge {
    /// An edge to a node.
    #[inline]
    pub fn new(to: Node, cost: f64) -> Self {
        Self { to, cost }
    }
}

/// The ways that one size of body can take. Its methods add to the lists that they are given.
pub trait Graph: Send + Sync {
    /// How many nodes there are.
    fn node_count(&self) -> usize;

    /// Where a node is.
    fn position(&self, node: Node) -> Vec2;

    /// The edges that leave a node.
    fn edges(&self, node: Node, found: &mut Vec<Edge>);

    /// The edges that leave a node that was reached from `parent`. To save time, it may leave out the edge back, and
    /// those to nodes that `parent` has a cheaper edge to.
    fn onward_edges(&self, _parent: Node, node: Node, found: &mut Vec<Edge>) {
        self.edges(node, found);
    }

    /// The nodes by which a path can begin at `point`, and what it costs to get to each.
    fn departures(&self, point: Vec2, found: &mut Vec<Edge>);

    /// The nodes from which a path can end at `point`, and what it costs from each.
    fn arrivals(&self, point: Vec2, found: &mut Vec<Edge>) {
        self.departures(point, found);
    }

    /// The cost of a way that needs no node, if the graph knows one.
    fn direct(&self, _from: Vec2, _to: Vec2) -> Option<f64> {
        None
    }

    /// A number that differs only between nodes that no path joins. It spares hopeless searches.
    fn island(&self, _node: Node) -> u32 {
        0
    }

    /// The corners of the path through `nodes`, without its two ends.
    fn waypoints(&self, _from: Vec2, nodes: &[Node], _to: Vec2, found: &mut Vec<Vec2>) {
        found.extend(nodes.iter().map(|&node| self.position(node)));
    }
}

/// The floor, as it is for one size of body. Clones are cheap.
#[derive(Clone)]
pub struct Ground(pub(super) Arc<Site>);

impl Ground {
    pub(crate) fn new(world: Arc<World>, radius: f32) -> Self {
        Self(Site::new(world, radius).into())
    }

    /// The radius of the body, in metres.
    pub fn radius(&self) -> f32 {
        self.0.radius
    }

    /// The south-west and north-east corners of the floor.
    pub fn bounds(&self) -> [Vec2; 2] {
        [self.world().bounds.min, self.world().bounds.max]
    }

    /// What to add to a point to get the scenario's coordinates.
    pub fn origin(&self) -> DVec2 {
        self.world().origin
    }

    /// Whether the body can stand at a point.
    pub fn has_room(&self, point: Vec2) -> bool {
        self.world().walls.within(point, self.radius() - 1e-4).next().is_none() && self.world().contains(point)
    }

    /// Whether the body can go straight from a point of the floor to another point.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.world().walls.is_clear(from, to, self.radius())
    }

    pub(crate) fn world(&self) -> &World {
        &self.0.world
    }
}
