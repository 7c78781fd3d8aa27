//! The navigation mesh: a constrained triangulation of the ground that the centre of a body can reach.
//!
//! Its nodes are points on the gates between rooms, and an edge is the exact way across a room. The search thus only
//! chooses on which side to pass each obstacle, and the funnel makes the shortest path of that choice.

mod funnel;
mod rooms;

use super::Site;
use super::graph::{Edge, Graph, Node};
use super::mesh::{Location, OFF_THE_MESH};
use crate::sim::GraphKind;
use crate::sim::buckets::Buckets;
use funnel::Funnel;
use glam::Vec2;
use rooms::Rooms;
use std::sync::Arc;

pub(crate) const NAVMESH: &str = "navmesh";
/// Nodes lie about this far apart on a gate, in metres, unless that would make more than `MOST_SPANS` spans.
const SPACING: f32 = 3.0;
const MOST_SPANS: usize = 6;
/// A gate narrower than this, in metres, has one node.
const NARROW: f32 = 0.4;

pub(crate) fn kind() -> GraphKind {
    GraphKind::new(NAVMESH, "triangles, with paths at any angle", &[], |_, ground| Navmesh::new(ground.0.clone()))
}

/// A point of a gate, passed in one direction.
#[derive(Clone, Copy)]
struct Crossing {
    point: Vec2,
    from: u32,
    to: u32,
}

struct Navmesh {
    site: Arc<Site>,
    rooms: Rooms,
    /// Each is next to its reverse, whose number differs in the last bit.
    nodes: Vec<Crossing>,
    /// By room.
    ways_out: Buckets,
    first_edges: Vec<u32>,
    edges: Vec<Edge>,
}

impl Navmesh {
    fn new(site: Arc<Site>) -> Self {
        let (mesh, mut nodes) = (&site.plain().mesh, Vec::new());
        let rooms = Rooms::new(mesh);
        for &[from, to] in &rooms.gates {
            let [left, right] = mesh.portal(from, to);
            let width = left.distance(right);
            let spans = if width < NARROW { 0 } else { ((width / SPACING).ceil() as usize).min(MOST_SPANS) };
            for place in 0..=spans {
                let point = left.lerp(right, if spans == 0 { 0.5 } else { place as f32 / spans as f32 });
                nodes.extend([Crossing { point, from, to }, Crossing { point, from: to, to: from }]);
            }
        }
        let by_room: Vec<_> = (0..).zip(&nodes).map(|(node, it)| (rooms.roots[it.from as usize], node)).collect();
        let ways_out = Buckets::new(rooms.roots.len(), &by_room);
        let mut navmesh = Self { site, rooms, nodes, ways_out, first_edges: vec![0], edges: Vec::new() };

        let (mut edges, mut scratch) = (Vec::new(), Default::default());
        for &Crossing { point, from, to } in &navmesh.nodes {
            navmesh.leave_room(&Location { triangle: to, point }, Some([to, from]), &mut edges, &mut scratch);
            navmesh.first_edges.push(edges.len() as u32);
        }
        Self { edges, ..navmesh }
    }

    /// Adds the ways from a point to the gates of its room, but for the one that it came by.
    fn leave_room(
        &self,
        start: &Location,
        back: Option<[u32; 2]>,
        found: &mut Vec<Edge>,
        (corridor, funnel): &mut (Vec<u32>, Funnel),
    ) {
        for &node in self.ways_out.get(self.rooms.roots[start.triangle as usize] as usize) {
            let Crossing { point, from, to } = self.nodes[node as usize];
            if back != Some([from, to]) {
                corridor.clear();
                self.rooms.cross(start.triangle, from, corridor);
                found.push(Edge::new(node, funnel.pull(&self.site.plain().mesh, corridor, [start.point, point], drop)));
            }
        }
    }

    /// Calls `turn` for each corner of the shortest line that passes the gates of `nodes`, and returns its length.
    fn pull(&self, from: Vec2, nodes: &[Node], to: Vec2, turn: impl FnMut(Vec2)) -> Option<f64> {
        let (start, end) = (self.site.locate(from)?, self.site.locate(to)?);
        let (mut corridor, mut here) = (Vec::new(), start.triangle);
        for gate in nodes.iter().map(|&node| self.nodes[node as usize]) {
            self.rooms.cross(std::mem::replace(&mut here, gate.to), gate.from, &mut corridor).then_some(())?;
        }
        self.rooms.cross(here, end.triangle, &mut corridor).then_some(())?;
        Some(Funnel::default().pull(&self.site.plain().mesh, &corridor, [start.point, end.point], turn))
    }
}

impl Graph for Navmesh {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn position(&self, node: Node) -> Vec2 {
        self.nodes[node as usize].point
    }

    fn edges(&self, node: Node, found: &mut Vec<Edge>) {
        found.extend(
            &self.edges[self.first_edges[node as usize] as usize..self.first_edges[node as usize + 1] as usize],
        );
    }

    fn departures(&self, point: Vec2, found: &mut Vec<Edge>) {
        if let Some(location) = self.site.locate(point) {
            self.leave_room(&location, None, found, &mut Default::default());
        }
    }

    fn arrivals(&self, point: Vec2, found: &mut Vec<Edge>) {
        let before = found.len();
        self.departures(point, found);
        found[before..].iter_mut().for_each(|edge| edge.to ^= 1);
    }

    fn direct(&self, from: Vec2, to: Vec2) -> Option<f64> {
        self.pull(from, &[], to, drop)
    }

    fn island(&self, node: Node) -> u32 {
        self.site.plain().islands[self.nodes[node as usize].to as usize]
    }

    fn waypoints(&self, from: Vec2, nodes: &[Node], to: Vec2, found: &mut Vec<Vec2>) {
        let clear_of =
            |point: Vec2| self.site.locate(point).map(|it| it.point).filter(|it| it.distance(point) > OFF_THE_MESH);
        found.extend(clear_of(from));
        self.pull(from, nodes, to, |corner| found.push(corner));
        found.extend(clear_of(to));
    }
}
