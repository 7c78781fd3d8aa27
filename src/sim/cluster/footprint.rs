//! The ground near a region's agents, as a coarse map. Others send it those of their own who stand on it.
//!
//! It follows the agents and not the region's shape, so no partitioner can make a server miss a neighbour.

use crate::sim::geometry::Bounds;
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Cells are half the reach wide, unless that makes more than this many for each agent.
const MOST_CELLS_PER_AGENT: f32 = 8.0;
const MOST_CELLS_ACROSS: f32 = 4096.0;
/// Against rounding, in metres.
const SLACK: f32 = 0.01;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cell {
    Far,
    Near,
    Occupied,
}

pub(super) struct Footprint {
    pub bounds: Bounds,
    cells_per_metre: f32,
    size: UVec2,
    cells: Vec<Cell>,
}

/// The same in a size that goes with the length of its edge: the cells as runs, which are far and near by turns.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outline {
    bounds: Bounds,
    cells_per_metre: f32,
    size: UVec2,
    runs: Vec<usize>,
}

impl From<Outline> for Footprint {
    fn from(Outline { bounds, cells_per_metre, size, runs }: Outline) -> Self {
        let mut cells = Vec::with_capacity(size.element_product() as usize);
        for (run, cell) in runs.into_iter().zip([Cell::Far, Cell::Near].into_iter().cycle()) {
            cells.resize(cells.len() + run, cell);
        }
        Self { bounds, cells_per_metre, size, cells }
    }
}

impl Footprint {
    /// It holds every point within `reach` of the `positions`. There is none for nobody, or with no reach.
    pub fn new(positions: impl Iterator<Item = Vec2> + Clone, reach: f32) -> Option<Self> {
        let count = Some(positions.clone().count()).filter(|&count| count > 0 && reach > 0.0)?;
        // No world is wider.
        let reach = reach.min(12_000.0) + SLACK;
        let bounds = Bounds::of(positions.clone()).grown(reach);
        let fair = (bounds.size().element_product() / (MOST_CELLS_PER_AGENT * count as f32 + 4096.0)).sqrt();
        let cell = (0.5 * (reach + SLACK)).max(fair).max(bounds.size().max_element() / MOST_CELLS_ACROSS);
        let (size, around) = ((bounds.size() / cell).as_uvec2() + 1, (reach / cell).ceil() as u32);
        let cells = vec![Cell::Far; size.element_product() as usize];
        let mut this = Self { bounds, cells_per_metre: cell.recip(), size, cells };
        for position in positions {
            let (own, index) = (this.cell_of(position), |x: u32, y: u32| (y * size.x + x) as usize);
            if std::mem::replace(&mut this.cells[index(own.x, own.y)], Cell::Occupied) != Cell::Occupied {
                let (low, high) = (own.saturating_sub(UVec2::splat(around)), (own + around).min(size - 1));
                for row in low.y..=high.y {
                    let cells = &mut this.cells[index(low.x, row)..=index(high.x, row)];
                    cells.iter_mut().filter(|cell| **cell == Cell::Far).for_each(|cell| *cell = Cell::Near);
                }
            }
        }
        Some(this)
    }

    pub fn outline(&self) -> Outline {
        let runs = self.cells.chunk_by(|a, b| (*a == Cell::Far) == (*b == Cell::Far)).map(<[_]>::len);
        let runs = (self.cells[0] != Cell::Far).then_some(0).into_iter().chain(runs).collect();
        Outline { bounds: self.bounds, cells_per_metre: self.cells_per_metre, size: self.size, runs }
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.bounds.contains(point)
            && self.cells[self.cell_of(point).dot(UVec2::new(1, self.size.x)) as usize] > Cell::Far
    }

    #[inline]
    fn cell_of(&self, point: Vec2) -> UVec2 {
        ((point - self.bounds.min) * self.cells_per_metre).as_uvec2().min(self.size - 1)
    }
}
