//! The ways to a scenario's places, for each size of body.

use super::cell_routes::CellRoutes;
use super::field::{Field, Guidance};
use super::graph::{Graph, Ground};
use super::march::March;
use super::site::Site;
use super::{Routing, wall_radius};
use crate::sim::Random;
use crate::sim::geometry::{Area, to_vec2};
use crate::sim::goals::place::{Patch, Place, PlaceId, Target};
use crate::sim::region::Region;
use crate::sim::setup::Setup;
use crate::sim::terrain::{Costs, ROUTE_MARGIN};
use crate::sim::world::World;
use geo::{BooleanOps, Buffer, InteriorPoint, MultiPolygon};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

/// With more exits than this, nobody weighs one against another, as each would need a field.
const MOST_EXITS_TO_WEIGH: usize = 16;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Destination {
    Point(Vec2),
    /// An area or exit.
    Place(PlaceId),
}

/// The part of an area that a centre can get into.
struct Inside {
    region: Region,
    /// For each piece of it, a point in its middle, and a line a little within its outline.
    pieces: Vec<(Vec2, Area)>,
}

#[derive(Default)]
struct Route {
    field: OnceLock<Box<Field>>,
    /// Stands in for the field while the costs are not plain.
    detour: Option<Box<Field>>,
    inside: OnceLock<Box<Inside>>,
}

struct SizeClass {
    site: Arc<Site>,
    graph: OnceLock<Box<dyn Graph>>,
    /// By place.
    routes: Vec<Route>,
}

pub(crate) struct Navigator {
    setup: Arc<Setup>,
    pub world: Arc<World>,
    classes: Vec<SizeClass>,
    pub(super) cells: CellRoutes,
    /// As they were when the fields last began to be solved again.
    pub costs: Costs,
    pub shut_exits: Vec<bool>,
    pub largest_radius: f32,
}

impl Navigator {
    pub fn new(setup: Arc<Setup>, world: Arc<World>, radii: &[f32], largest_radius: f32) -> Self {
        let class = |&radius| SizeClass {
            site: Arc::new(Site::new(world.clone(), radius)),
            graph: OnceLock::new(),
            routes: setup.places.iter().map(|_| Route::default()).collect(),
        };
        Self {
            classes: radii.iter().map(class).collect(),
            cells: CellRoutes::new(setup.places.len()),
            costs: Costs::plain(world.clone()),
            shut_exits: setup.exits.iter().map(|exit| exit.starts_shut).collect(),
            setup,
            world,
            largest_radius,
        }
    }

    /// Takes a floor on which doors have opened or shut.
    pub fn set_world(&mut self, world: Arc<World>) {
        let old = std::mem::replace(self, Self::new(self.setup.clone(), world, &self.radii(), self.largest_radius));
        (self.shut_exits, self.costs) = (old.shut_exits, old.costs);
    }

    /// Takes a setup with the same floor and places.
    pub fn keep_for(&mut self, setup: Arc<Setup>, largest_radius: f32) {
        if setup.surface.paving != self.setup.surface.paving {
            self.cells = CellRoutes::new(setup.places.len());
        }
        (self.setup, self.largest_radius) = (setup, largest_radius);
    }

    /// Those of its size classes.
    pub fn radii(&self) -> Vec<f32> {
        self.classes.iter().map(|class| class.site.radius).collect()
    }

    pub fn has_class(&self, wall_radius: f32) -> bool {
        self.classes.iter().any(|class| class.site.radius == wall_radius)
    }

    /// Returns whether that changes anything.
    pub fn set_exit(&mut self, exit: usize, is_shut: bool) -> bool {
        if std::mem::replace(&mut self.shut_exits[exit], is_shut) == is_shut {
            return false;
        }
        self.classes.iter_mut().for_each(|class| class.routes[PlaceId::NEAREST_EXIT.0 as usize] = Route::default());
        self.cells.forget(PlaceId::NEAREST_EXIT);
        true
    }

    /// Makes the graphs, and the fields of some places, side by side, so that no step has to wait for them.
    pub fn prepare(&self, wanted: impl Iterator<Item = (PlaceId, u8)>) {
        let wanted = wanted.map(|(place, size_class)| (self.resolve(place), size_class));
        let wanted: std::collections::BTreeSet<_> = wanted.filter(|&(place, _)| self.has_field(place)).collect();
        (0..self.size_classes()).into_par_iter().for_each(|size_class| {
            let has_fields = wanted.iter().any(|&(_, other)| other == size_class);
            self.site(size_class).free();
            rayon::join(|| _ = self.graph(size_class), || _ = has_fields.then(|| self.site(size_class).graded()));
        });
        if self.setup.has_cells() {
            self.lattice();
            let places = std::collections::BTreeSet::from_iter(wanted.iter().map(|&(place, _)| place));
            places.into_par_iter().for_each(|place| _ = self.flow(place));
        }
        wanted.into_par_iter().for_each(|(place, size_class)| _ = self.field(place, size_class));
    }

    /// The class of one of the radii that the navigator was made for.
    pub fn size_class(&self, radius: f32) -> u8 {
        let class = self.classes.iter().position(|class| class.site.radius == wall_radius(radius));
        class.expect("every body has a size class") as u8
    }

    pub fn size_classes(&self) -> u8 {
        self.classes.len() as u8
    }

    pub fn site(&self, size_class: u8) -> &Site {
        &self.classes[usize::from(size_class)].site
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub fn routing(&self) -> &Routing {
        &self.setup.routing
    }

    pub fn graph(&self, size_class: u8) -> &dyn Graph {
        let SizeClass { site, graph, .. } = &self.classes[usize::from(size_class)];
        &**graph.get_or_init(|| self.routing().graph.build_on(&Ground(site.clone())))
    }

    pub fn place(&self, place: PlaceId) -> &Place {
        &self.setup.places[place.0 as usize]
    }

    /// Whoever is bound for an exit that is shut takes the nearest open one.
    pub fn resolve(&self, place: PlaceId) -> PlaceId {
        let is_shut = self.shut_exits.get((place.0 as usize).wrapping_sub(1)) == Some(&true);
        if is_shut { PlaceId::NEAREST_EXIT } else { place }
    }

    /// The areas, or the open exits, that count for a place.
    pub fn patches(&self, place: PlaceId) -> impl Iterator<Item = (PlaceId, &Patch)> {
        let places = match self.resolve(place) {
            PlaceId::NEAREST_EXIT => 1..=self.shut_exits.len() as u32,
            PlaceId(place) => place..=place,
        };
        let open = places.map(PlaceId).filter(|&place| self.resolve(place) == place);
        open.filter_map(|place| Some((place, self.place(place).patch()?)))
    }

    /// The open exits that those who may take any choose among. If there are none, they follow one field to all.
    pub fn exits_to_weigh(&self) -> impl Iterator<Item = PlaceId> {
        let is_weighed = self.routing().uses_fields
            && (2..=MOST_EXITS_TO_WEIGH).contains(&self.shut_exits.len())
            && (self.routing().congestion.is_some()
                || self.setup.cell_rules.iter().flatten().any(|it| it.weighs_exits()));
        self.patches(PlaceId::NEAREST_EXIT).map(|(exit, _)| exit).take_while(move |_| is_weighed)
    }

    pub fn has_field(&self, place: PlaceId) -> bool {
        self.routing().uses_fields && (self.place(place).is_exit() || self.place(place).is_common)
    }

    /// Which way its field leads from `position`, and how far it is; nothing if there is no route. `hint` speeds up
    /// the next call close by.
    pub fn guide(&self, place: PlaceId, position: Vec2, size_class: u8, hint: &mut u32) -> Option<Guidance> {
        let mesh = self.site(size_class).graded();
        let location = mesh.locate(position, NonZeroU32::new(*hint), &self.world.walls)?;
        *hint = location.triangle + 1;
        self.field(self.resolve(place), size_class).guide(mesh, position, &location)
    }

    /// The same way's length and tolls, in metres.
    pub fn cost(&self, place: PlaceId, position: Vec2, size_class: u8, hint: &mut u32) -> Option<f32> {
        let (distance, mesh) =
            (self.guide(place, position, size_class, hint)?.distance, self.site(size_class).graded());
        let location = mesh.locate(position, NonZeroU32::new(*hint), &self.world.walls)?;
        Some(distance + self.field(self.resolve(place), size_class).toll(mesh, &location))
    }

    /// The points that a search from `from` may end at.
    pub fn ends(&self, destination: Destination, from: Vec2, size_class: u8) -> Vec<Vec2> {
        let place = match destination {
            Destination::Point(point) => return vec![point],
            Destination::Place(place) => place,
        };
        let pieces = self.patches(place).flat_map(|(place, patch)| &self.inside(place, patch, size_class).pieces);
        let nearest = |(middle, line): &(Vec2, Area)| {
            let points = line.edges.iter().flat_map(|edge| [from - edge.offset_to(from), edge.start]).chain([*middle]);
            let points = points.filter(|&point| !self.costs.hazards.cover(point, ROUTE_MARGIN));
            points.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        };
        pieces.filter_map(nearest).collect()
    }

    /// A random point of an area, that a body at `from` can reach.
    pub fn spot_in(&self, place: PlaceId, from: Vec2, size_class: u8, random: &mut Random) -> Option<Vec2> {
        let (inside, site) = (self.inside(place, self.place(place).patch()?, size_class), self.site(size_class));
        let island = site.island(from);
        (0..8).filter_map(|_| inside.region.random_point(random)).find(|&spot| site.island(spot) == island)
    }

    /// Whether walls and doors let a body get to an area or an exit, whatever the hazards.
    pub fn is_connected(&self, place: PlaceId, from: Vec2, size_class: u8) -> bool {
        let (site, patches) = (self.site(size_class), self.patches(place));
        let mut pieces = patches.flat_map(|(place, patch)| &self.inside(place, patch, size_class).pieces);
        site.island(from).is_some_and(|island| pieces.any(|&(middle, _)| site.island(middle) == Some(island)))
    }

    fn route(&self, place: PlaceId, size_class: u8) -> &Route {
        &self.classes[usize::from(size_class)].routes[place.0 as usize]
    }

    fn field(&self, place: PlaceId, size_class: u8) -> &Field {
        let Route { field, detour, .. } = self.route(place, size_class);
        let plain = || March::at_once(self.seed(place, size_class), self.site(size_class)).into();
        detour.as_ref().unwrap_or_else(|| field.get_or_init(plain))
    }

    /// Begins a field that minds the costs.
    pub fn march(&self, place: PlaceId, size_class: u8) -> March {
        March::new(self.seed(place, size_class), self.site(size_class), &self.costs)
    }

    fn seed(&self, place: PlaceId, size_class: u8) -> Field {
        let (site, walls) = (self.site(size_class), &self.world.walls);
        let spot = match self.place(place).target {
            Target::Point(point) => site.spot(point).and_then(|spot| site.graded().locate(spot, None, walls)),
            _ => None,
        };
        Field::seed(site.graded(), walls, spot, self.patches(place).map(|(_, patch)| &patch.area))
    }

    pub fn set_detour(&mut self, place: PlaceId, size_class: u8, detour: Option<Field>) {
        self.classes[usize::from(size_class)].routes[place.0 as usize].detour = detour.map(Box::new);
    }

    pub(super) fn detours(&self) -> impl Iterator<Item = (PlaceId, u8, &Field)> {
        (0..).zip(&self.classes).flat_map(|(size_class, class)| {
            let routes = (0..).map(PlaceId).zip(&class.routes);
            routes.filter_map(move |(place, route)| Some((place, size_class, route.detour.as_deref()?)))
        })
    }

    /// The nearest exit, and the goals that many visit.
    pub fn main_places(&self) -> impl Iterator<Item = PlaceId> {
        let places = (0..self.setup.places.len() as u32).map(PlaceId);
        places.filter(|&it| it == PlaceId::NEAREST_EXIT || self.place(it).is_common && !self.place(it).is_exit())
    }

    fn inside(&self, place: PlaceId, patch: &Patch, size_class: u8) -> &Inside {
        /// Aiming this far into an area, in metres, enters it instead of grazing it.
        const DEPTH: f64 = 0.1;
        /// Spots keep this far from its edge, so that a nudge leaves people in it.
        const MARGIN: f64 = 0.3;
        self.route(place, size_class).inside.get_or_init(|| {
            let shape: MultiPolygon = patch.shape.intersection(self.site(size_class).free());
            let piece = |it: &geo::Polygon| Some((to_vec2(it.interior_point()?.0), Area::new(&it.buffer(-DEPTH))));
            let core = Some(patch.shape.buffer(-MARGIN).intersection(&shape)).filter(|core| !core.0.is_empty());
            Box::new(Inside {
                region: Region::new(core.as_ref().unwrap_or(&shape)),
                pieces: shape.iter().filter_map(piece).collect(),
            })
        })
    }
}
