//! The Voronoi cells of a few people in a crowd, as Steffen and Seyfried (2010) measure density by.

use crate::sim::geometry::{Area, Bounds, to_coord, to_vec2};
use crate::sim::partition::clip;
use crate::sim::world::World;
use geo::{Area as _, BooleanOps, Distance, Euclidean, Point, Polygon};
use glam::Vec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use std::collections::HashSet;

/// The floor that is nearer to one person than to any other. Where walls divide that, it is the part that they are in.
pub(super) struct Cell {
    pub shape: Polygon,
    /// In m².
    pub size: f64,
}

impl Cell {
    /// It may also be if this says no.
    pub fn is_within(&self, area: &Area) -> bool {
        let bounds = Bounds::of(self.shape.exterior().coords().copied().map(to_vec2));
        area.contains(bounds.min) && area.edges.iter().all(|edge| !edge.bounds().overlaps(bounds))
    }
}

pub(super) struct Diagram<'a> {
    positions: &'a [Vec2],
    tree: RTree<GeomWithData<[f32; 2], usize>>,
    world: &'a World,
}

impl<'a> Diagram<'a> {
    pub fn new(positions: &'a [Vec2], world: &'a World) -> Self {
        let people = positions.iter().enumerate().map(|(index, at)| GeomWithData::new(at.to_array(), index));
        Self { positions, tree: RTree::bulk_load(people.collect()), world }
    }

    /// Each with the index of its person. It spreads from cell to cell, so the rest of the crowd costs nothing.
    pub fn cells_touching(&self, bounds: Bounds) -> Vec<(usize, Cell)> {
        let start = bounds.middle().clamp(self.world.bounds.min, self.world.bounds.max);
        let mut open = Vec::from_iter(self.tree.nearest_neighbor(start.into()).map(|person| person.data));
        let (mut seen, mut cells) = (HashSet::<_>::from_iter(open.clone()), Vec::new());
        while let Some(index) = open.pop() {
            let (corners, neighbours) = self.convex_cell(index);
            if Bounds::of(corners.iter().copied()).overlaps(bounds) {
                open.extend(neighbours.into_iter().filter(|&other| seen.insert(other)));
                cells.extend(self.on_the_floor(&corners, self.positions[index]).map(|cell| (index, cell)));
            }
        }
        cells
    }

    /// With everyone who might have cut it.
    fn convex_cell(&self, index: usize) -> (Vec<Vec2>, Vec<usize>) {
        let (centre, mut neighbours) = (self.positions[index], Vec::new());
        let mut corners = self.world.bounds.grown(1.0).corners().map(|corner| corner - centre).to_vec();
        for other in self.tree.nearest_neighbor_iter(centre.into()).filter(|other| other.data != index) {
            let offset = Vec2::from(*other.geom()) - centre;
            if corners.iter().all(|corner| 4.0 * corner.length_squared() < offset.length_squared()) {
                break;
            }
            if offset == Vec2::ZERO || corners.iter().any(|corner| 2.0 * corner.dot(offset) >= offset.length_squared())
            {
                corners = clip(&corners, offset, 0.5 * offset.length_squared());
                neighbours.push(other.data);
            }
        }
        (corners.into_iter().map(|corner| corner + centre).collect(), neighbours)
    }

    fn on_the_floor(&self, corners: &[Vec2], centre: Vec2) -> Option<Cell> {
        let mut shape = Polygon::new(corners.iter().copied().map(to_coord).collect(), Vec::new());
        let reach = corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        if self.world.walls.nearest(centre, reach).is_some() || !self.world.contains(centre) {
            let distance = |part: &Polygon| Euclidean.distance(&Point(to_coord(centre)), part);
            shape =
                shape.intersection(&self.world.floor).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        }
        Some(Cell { size: shape.unsigned_area(), shape }).filter(|cell| cell.size > 0.0)
    }
}
