//! The ways to a scenario's places for those who walk on cells: one lattice, and a flow for each place.

use super::graph::{Ground, Node};
use super::{Flood, Flow, Lattice, Navigator};
use crate::sim::goals::place::{PlaceId, Target};
use crate::sim::terrain::Paving;
use glam::Vec2;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
struct CellRoute {
    flow: OnceLock<Flow>,
    /// Stands in for it while the costs are not plain.
    detour: Option<Flow>,
}

pub(super) struct CellRoutes {
    lattice: OnceLock<Arc<Lattice>>,
    by_place: Vec<CellRoute>,
}

impl CellRoutes {
    pub fn new(places: usize) -> Self {
        Self { lattice: OnceLock::new(), by_place: (0..places).map(|_| CellRoute::default()).collect() }
    }

    pub fn detours(&self) -> impl Iterator<Item = (PlaceId, &Flow)> {
        (0..).map(PlaceId).zip(&self.by_place).filter_map(|(place, route)| Some((place, route.detour.as_ref()?)))
    }

    pub fn forget(&mut self, place: PlaceId) {
        self.by_place[place.0 as usize] = CellRoute::default();
    }
}

impl Navigator {
    #[inline]
    pub fn lattice(&self) -> &Arc<Lattice> {
        let Paving { cell, radius } = self.setup().surface.paving;
        self.cells.lattice.get_or_init(|| Lattice::with_seats(&Ground::new(self.world.clone(), radius), cell).into())
    }

    #[inline]
    pub fn flow(&self, place: PlaceId) -> &Flow {
        self.cells.by_place[self.resolve(place).0 as usize].detour.as_ref().unwrap_or_else(|| self.plain_flow(place))
    }

    /// The one that knows of nothing but walls.
    #[inline]
    pub fn plain_flow(&self, place: PlaceId) -> &Flow {
        let solve = || Flood::at_once(self.lattice(), self.goal_cells(self.lattice(), place));
        self.cells.by_place[self.resolve(place).0 as usize].flow.get_or_init(solve)
    }

    /// Begins a flow that minds the costs.
    pub fn flood(&self, place: PlaceId) -> Flood {
        Flood::new(self.lattice(), self.goal_cells(self.lattice(), place), &self.costs)
    }

    pub fn set_cell_detour(&mut self, place: PlaceId, detour: Option<Flow>) {
        self.cells.by_place[place.0 as usize].detour = detour;
    }

    /// An area that is thinner than a cell may have no seat in it, and then those just outside count.
    pub fn goal_cells(&self, lattice: &Lattice, place: PlaceId) -> Vec<Node> {
        let (reach, mut cells) = (1.5 * lattice.cell as f32, Vec::new());
        let sees = |from: Vec2, to: Vec2| from.distance(to) <= reach && self.world.walls.is_clear(from, to, 0.0);
        if let Target::Point(point) = self.place(place).target {
            cells.extend(lattice.within(point, reach).filter(|&node| sees(lattice.position(node), point)));
        }
        for area in self.patches(place).map(|(_, patch)| &patch.area) {
            let near = || lattice.among(area.bounds.grown(reach));
            let is_beside = |it: Vec2| area.edges.iter().any(|edge| sees(it, it - edge.offset_to(it)));
            let before = cells.len();
            cells.extend(near().filter(|&node| area.contains(lattice.position(node))));
            if cells.len() == before {
                cells.extend(near().filter(|&node| is_beside(lattice.position(node))));
            }
        }
        cells
    }
}
