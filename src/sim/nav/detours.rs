//! The graph that is searched when the shortest path crosses costly ground. A navmesh has no nodes in the open to go
//! round a fire by, so this one is the fields' fine mesh, with a toll on every edge.

use super::graph::{Edge, Graph, Node};
use super::site::Site;
use crate::sim::terrain::Costs;
use glam::Vec2;

/// The most nodes that one straight leg stands for.
const LONGEST_LEG: usize = 24;

pub(super) struct Detours<'a> {
    pub site: &'a Site,
    pub costs: &'a Costs,
}

impl Detours<'_> {
    fn cost(&self, from: Vec2, to: Vec2) -> f32 {
        from.distance(to) + self.costs.toll(from, to)
    }

    /// To a node or from it, as `ends` say.
    fn edge(&self, node: Node, ends: impl Fn(Vec2) -> [Vec2; 2]) -> Option<Edge> {
        let [from, to] = ends(self.position(node));
        Some(Edge::new(node, self.cost(from, to).into())).filter(|edge| edge.cost.is_finite())
    }

    /// Those in sight, of the triangle that holds a point and of its neighbours.
    fn corners_around(&self, point: Vec2) -> impl Iterator<Item = Node> {
        let (mesh, walls) = (self.site.graded(), &self.site.world.walls);
        let own = mesh.locate(point, None, walls).map(|location| location.triangle);
        let corners = |triangle: u32| mesh.shape.triangles[triangle as usize];
        let others = own.into_iter().flat_map(|own| mesh.neighbours[own as usize]).flatten().flat_map(corners);
        let others = others.filter(move |&node| walls.is_clear(point, self.position(node), self.site.radius));
        own.into_iter().flat_map(corners).chain(others)
    }
}

impl Graph for Detours<'_> {
    fn node_count(&self) -> usize {
        self.site.graded().shape.vertices.len()
    }

    fn position(&self, node: Node) -> Vec2 {
        self.site.graded().shape.vertices[node as usize]
    }

    fn edges(&self, node: Node, found: &mut Vec<Edge>) {
        let (mesh, from) = (self.site.graded(), self.position(node));
        for &triangle in mesh.fans.get(node as usize) {
            let corners = mesh.shape.triangles[triangle as usize];
            let own = corners.iter().position(|&corner| corner == node).unwrap_or_default();
            // The side to the right is the left one of the next triangle, unless it lies along a wall.
            let [left, right] = [1, 2].map(|turn| (own + turn) % 3);
            let right = mesh.neighbours[triangle as usize][left].is_none().then_some(right);
            found.extend([left].into_iter().chain(right).filter_map(|it| self.edge(corners[it], |to| [from, to])));
        }
    }

    fn departures(&self, point: Vec2, found: &mut Vec<Edge>) {
        found.extend(self.corners_around(point).filter_map(|node| self.edge(node, |to| [point, to])));
    }

    fn arrivals(&self, point: Vec2, found: &mut Vec<Edge>) {
        found.extend(self.corners_around(point).filter_map(|node| self.edge(node, |from| [from, point])));
    }

    /// Goes straight past the nodes for as long as that costs no more.
    fn waypoints(&self, from: Vec2, nodes: &[Node], to: Vec2, found: &mut Vec<Vec2>) {
        let points = Vec::from_iter([from].into_iter().chain(nodes.iter().map(|&it| self.position(it))).chain([to]));
        let (mut start, mut so_far) = (0, 0.0);
        for end in 1..points.len() {
            let step = self.cost(points[end - 1], points[end]);
            let is_shortcut = end - start <= LONGEST_LEG
                && self.cost(points[start], points[end]) <= 1.001 * (so_far + step)
                && self.site.world.walls.is_clear(points[start], points[end], self.site.radius);
            if end > start + 1 && !is_shortcut {
                found.push(points[end - 1]);
                (start, so_far) = (end - 1, 0.0);
            }
            so_far += step;
        }
    }
}
