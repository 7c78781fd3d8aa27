//! The overlays that come with Throng. Each draws through [`DebugDraw`], as a controller can.

use super::Simulation;
use crate::sim::geometry::Bounds;
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::journey::Way;
use crate::sim::{AgentId, DebugDraw};
use glam::Vec2;

/// Of the people in view, no more get a path or a trail.
const MOST_PEOPLE: usize = 3000;
const MOST_NODES: usize = 20_000;
/// A velocity is drawn as the way that it makes in this time, in seconds.
const ARROW_TIME: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overlay {
    Grid,
    Navmesh,
    Graph,
    Paths,
    Fields,
    Bottlenecks,
    Velocities,
    Trails,
    Density,
    Controllers,
    Regions,
    Partitioner,
    /// One of the terrain's, by its name.
    Layer(&'static str),
}

impl Overlay {
    /// Each with its name, and what it shows.
    pub const ALL: [(&'static str, Self, &'static str); 12] = [
        ("grid", Self::Grid, "The cells that people are sorted into, to find their neighbours"),
        ("navmesh", Self::Navmesh, "The triangles that the centre of a body can be in"),
        ("graph", Self::Graph, "The edges that the pathfinder searches"),
        ("paths", Self::Paths, "The way that each person means to go"),
        ("fields", Self::Fields, "Which way the most used field leads"),
        (
            "bottlenecks",
            Self::Bottlenecks,
            "Where jams are watched for, if people avoid them, and how far each reaches",
        ),
        ("velocities", Self::Velocities, "Half a second of each velocity in red, and of the preferred one in green"),
        ("trails", Self::Trails, "Where people have been in the last six seconds"),
        ("density", Self::Density, "The heat map: the mean density of each square of the ground"),
        ("controllers", Self::Controllers, "What controllers and scripts draw themselves"),
        ("regions", Self::Regions, "Each region's shape and load, with a ring on border agents and a spot on migrants"),
        ("partitioner", Self::Partitioner, "The partitioner's workings: the R-trees' inner boxes, or the tree of cuts"),
    ];

    /// To show all that it can.
    pub fn needs_simulation(self) -> bool {
        !matches!(self, Self::Regions | Self::Trails | Self::Density)
    }

    pub fn works_on_frames(self) -> bool {
        !self.needs_simulation() || self == Self::Velocities
    }
}

impl Simulation {
    /// From the next step on, keeps what the controllers draw in `view`.
    pub(crate) fn let_controllers_draw(&mut self, view: Option<Bounds>) {
        self.drawing.view = view;
    }

    /// Draws those that need more than snapshots.
    pub(crate) fn draw(&self, overlays: &[Overlay], view: Bounds, drawing: &mut DebugDraw) {
        let has_routes = self.navigator.size_classes() > 0;
        for overlay in overlays {
            match overlay {
                Overlay::Grid => self.grid.draw(drawing, 0x2f6fb5),
                Overlay::Navmesh if has_routes => self.navigator.site(0).draw(drawing, 0x0e8f9c),
                Overlay::Graph if has_routes => self.draw_graph(view, drawing),
                Overlay::Navmesh | Overlay::Graph => {}
                Overlay::Paths => self.some_in(view).for_each(|it| drawing.path(self.way_ahead(it, 40), 0xe07b10)),
                Overlay::Fields => self.draw_field(view, drawing),
                Overlay::Bottlenecks => self.terrain.draw_bottlenecks(drawing),
                Overlay::Layer(name) => self.draw_layer(name, view, drawing),
                Overlay::Velocities => self.draw_velocities(view, drawing),
                Overlay::Controllers => drawing.extend(&self.drawing),
                Overlay::Regions | Overlay::Trails | Overlay::Density => {}
                Overlay::Partitioner => self.regions.iter().for_each(|it| it.partition.draw_workings(drawing)),
            }
        }
    }

    /// The slots of some of those in view.
    fn some_in(&self, view: Bounds) -> impl Iterator<Item = usize> {
        let is_seen = move |&slot: &usize| view.contains(self.agents.motions[slot].position);
        thinned((0..self.agents.len()).filter(is_seen), |&slot| self.agents.bodies[slot].id)
    }

    /// The corners of an agent's way, from where it is. A field is followed for up to `most_strides`.
    pub(super) fn way_ahead(&self, slot: usize, most_strides: usize) -> impl Iterator<Item = Vec2> {
        const STRIDE: f32 = 0.4; // m
        let (journey, position) = (&self.agents.journeys[slot], self.agents.motions[slot].position);
        let (plan, mut hint) = (&self.plans[journey], 0);
        let waypoints = match journey.way {
            Way::Path => plan.waypoints().get(journey.cursor as usize..).unwrap_or_default(),
            Way::Straight | Way::Led => std::slice::from_ref(&journey.target),
            _ => &[],
        };
        let downhill = move |&point: &Vec2| match (journey.way, plan.task.aim) {
            (Way::Cells, Aim::Place(place)) => self.next_seat(place, point),
            (Way::Field, Aim::Place(place)) => {
                let guidance = self.navigator.guide(place, point, journey.size_class, &mut hint)?;
                (guidance.distance > 0.5 * STRIDE).then(|| point + guidance.direction * STRIDE)
            }
            _ => None,
        };
        std::iter::successors(Some(position), downhill).take(most_strides).chain(waypoints.iter().copied())
    }

    fn next_seat(&self, place: PlaceId, point: Vec2) -> Option<Vec2> {
        let lattice = self.navigator.lattice();
        Some(lattice.position(self.navigator.flow(place).successor(lattice, lattice.cell_at(point))?))
    }

    fn draw_graph(&self, view: Bounds, drawing: &mut DebugDraw) {
        let (graph, mut edges) = (self.navigator.graph(0), Vec::new());
        let mut nodes = Vec::from_iter((0..graph.node_count() as u32).filter(|&it| view.contains(graph.position(it))));
        if nodes.len() > MOST_NODES {
            nodes.select_nth_unstable_by_key(MOST_NODES, |&it| graph.position(it).distance(view.middle()).to_bits());
        }
        for &node in nodes.iter().take(MOST_NODES) {
            edges.clear();
            graph.edges(node, &mut edges);
            for edge in edges.iter().filter(|edge| edge.to > node) {
                drawing.line(graph.position(node), graph.position(edge.to), 0x8455c4);
            }
        }
    }

    /// Its place and its size of body.
    pub(super) fn most_used_field(&self, view: Bounds) -> Option<(PlaceId, u8)> {
        let mut users = std::collections::BTreeMap::<_, usize>::new();
        for journey in self.some_in(view).map(|slot| &self.agents.journeys[slot]) {
            if let Aim::Place(place) = self.plans[journey].task.aim {
                *users.entry((place, journey.size_class)).or_default() += 1;
            }
        }
        let used = users.into_iter().filter(|&((place, _), _)| self.navigator.has_field(place));
        let has_exits = !self.setup.exits.is_empty() && self.navigator.size_classes() > 0;
        used.max_by_key(|&(_, count)| count).map(|(it, _)| it).or(has_exits.then_some((PlaceId::NEAREST_EXIT, 0)))
    }

    fn draw_field(&self, view: Bounds, drawing: &mut DebugDraw) {
        let Some((place, size_class)) = self.most_used_field(view) else { return };
        let (world, lattice) = (&self.navigator.world, self.setup.has_cells().then(|| self.navigator.lattice()));
        let (min, max) = (view.min.max(world.bounds.min), view.max.min(world.bounds.max));
        let finest = lattice.map_or(0.5, |lattice| lattice.cell as f32);
        let spacing = finest * ((max - min).max_element() / 80.0 / finest).max(1.0).log2().ceil().exp2();
        let [first, last] = [min, max].map(|corner| (corner / spacing).floor().as_ivec2());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let point = (glam::IVec2::new(x, y).as_vec2() + 0.5) * spacing;
            let point = lattice.map_or(point, |lattice| lattice.position(lattice.cell_at(point)));
            let direction = world.contains(point).then(|| match lattice {
                Some(_) => Some((self.next_seat(place, point)? - point).normalize()),
                None => Some(self.navigator.guide(place, point, size_class, &mut 0)?.direction),
            });
            if let Some(reach) = direction.flatten().map(|direction| direction * 0.35 * spacing) {
                drawing.arrow(point - reach, point + reach, 0x1f5fbf);
            }
        }
    }

    fn draw_velocities(&self, view: Bounds, drawing: &mut DebugDraw) {
        for (motion, preferred) in self.agents.motions.iter().zip(&self.preferred) {
            if view.contains(motion.position) {
                drawing.line(motion.position, motion.position + ARROW_TIME * preferred, 0x1c9a48);
                draw_velocity(motion.position, motion.velocity, drawing);
            }
        }
    }
}

pub(crate) fn draw_velocity(position: Vec2, velocity: Vec2, drawing: &mut DebugDraw) {
    drawing.arrow(position, position + ARROW_TIME * velocity, 0xd6302f);
}

/// Few enough `people` for each to get a path or a trail. They are chosen by id, so that the choice does not flicker.
pub(crate) fn thinned<T>(
    people: impl Iterator<Item = T> + Clone,
    id_of: impl Fn(&T) -> AgentId,
) -> impl Iterator<Item = T> {
    let one_in = people.clone().count().div_ceil(MOST_PEOPLE).next_power_of_two() as u32;
    people.filter(move |it| id_of(it).is_multiple_of(one_in))
}
