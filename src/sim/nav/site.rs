//! The floor as it is for one size of body. Each part is made when first needed, and is a pure function of the world,
//! so it does not matter which thread makes it, or when.

use super::mesh::{Location, Mesh, free_space};
use crate::sim::journey::REACHED;
use crate::sim::region::Region;
use crate::sim::simd::prefetch;
use crate::sim::triangulation::Triangulation;
use crate::sim::world::World;
use crate::sim::{DebugDraw, Random};
use geo::{Area, CoordsIter, MultiPolygon};
use glam::Vec2;
use std::sync::{Arc, OnceLock};

/// The fields' triangles in the open are this large, in m², unless that would make more than `OPEN_TRIANGLES` of them.
const OPEN_AREA: f64 = 0.5;
const OPEN_TRIANGLES: f64 = 20_000.0;
/// Beside corners they are this small, in m².
const FINE_AREA: f64 = 0.002;
/// The same if the free space has more points than `INTRICATE`, about five to a corner. It takes two fifths of the
/// triangles, and of the time and memory.
const COARSE_AREA: f64 = 0.03;
pub(super) const INTRICATE: usize = 100_000;

pub(crate) struct Site {
    pub world: Arc<World>,
    pub radius: f32,
    free: OnceLock<MultiPolygon>,
    plain: OnceLock<PlainMesh>,
    graded: OnceLock<Mesh>,
}

/// The fewest triangles, and which of them hang together.
pub(super) struct PlainMesh {
    pub mesh: Mesh,
    /// For each triangle, counting from 1.
    pub islands: Vec<u32>,
    regions: Vec<Region>,
}

impl Site {
    pub fn new(world: Arc<World>, radius: f32) -> Self {
        Self { world, radius, free: OnceLock::new(), plain: OnceLock::new(), graded: OnceLock::new() }
    }

    /// Where the centre of the body can be.
    pub fn free(&self) -> &MultiPolygon {
        self.free.get_or_init(|| free_space(&self.world.floor, self.radius))
    }

    pub(super) fn graded(&self) -> &Mesh {
        self.graded.get_or_init(|| {
            let largest_area = OPEN_AREA.max(self.free().unsigned_area() / OPEN_TRIANGLES);
            let smallest_area = if self.free().coords_count() > INTRICATE { COARSE_AREA } else { FINE_AREA };
            Mesh::new(Triangulation::graded(self.free(), smallest_area, largest_area), self.radius)
        })
    }

    /// Asks for what the graded mesh will need to locate a point with this `hint`.
    #[inline]
    pub fn prefetch_graded(&self, hint: u32) {
        if let Some(mesh) = self.graded.get() {
            let triangle = (hint as usize).wrapping_sub(1);
            mesh.shape.triangles.get(triangle).into_iter().for_each(prefetch);
            mesh.neighbours.get(triangle).into_iter().for_each(prefetch);
        }
    }

    pub(super) fn plain(&self) -> &PlainMesh {
        self.plain.get_or_init(|| {
            let mesh = Mesh::new(Triangulation::plain(self.free()), self.radius);
            let islands =
                super::islands(mesh.neighbours.len(), |it| Some(mesh.neighbours[it as usize].into_iter().flatten()));
            let mut triangles = vec![Vec::new(); islands.iter().copied().max().unwrap_or_default() as usize];
            islands.iter().zip(mesh.shape.iter()).for_each(|(&island, it)| triangles[island as usize - 1].push(it));
            PlainMesh { mesh, islands, regions: triangles.into_iter().map(Region::of_triangles).collect() }
        })
    }

    pub fn draw(&self, drawing: &mut DebugDraw, colour: u32) {
        self.plain().mesh.shape.iter().for_each(|[a, b, c]| drawing.path([a, b, c, a], colour));
    }

    /// On the plain mesh.
    pub(super) fn locate(&self, point: Vec2) -> Option<Location> {
        self.plain().mesh.search(point, self.radius, &self.world.walls)
    }

    /// The part of the floor that a body at `point` can reach, counting from 1.
    pub fn island(&self, point: Vec2) -> Option<u32> {
        match self.plain() {
            PlainMesh { regions, .. } if regions.len() == 1 => Some(1),
            PlainMesh { islands, .. } => Some(islands[self.locate(point)?.triangle as usize]),
        }
    }

    /// Any point that a body at `from` can reach, all equally likely.
    pub fn random_point(&self, from: Vec2, random: &mut Random) -> Option<Vec2> {
        self.plain().regions[self.island(from)? as usize - 1].random_point(random)
    }

    /// Where the body stands to be at `point`: on it, or as near as the walls allow.
    pub fn spot(&self, point: Vec2) -> Option<Vec2> {
        let point = self.world.footing(point)?;
        if self.world.walls.nearest(point, self.radius).is_none() {
            return Some(point);
        }
        let nearest = self.plain().mesh.search(point, 0.0, &self.world.walls)?.point;
        // In a right-angled corner the centre stays the square root of two radii away.
        (nearest.distance(point) < 1.5 * self.radius + REACHED).then_some(nearest)
    }
}
