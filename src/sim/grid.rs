//! The index stage: a counting sort of the agents into rows of cells.
//!
//! Cells are tall and narrow, so that consecutive slots cover a compact patch of ground, which the SIMD kernels take
//! as one block. Each row has cells only between its own outermost agents, and no more than its agents can use, so
//! the cost follows the crowd and not the size of the world. The layout never changes a result.

use super::DebugDraw;
use super::buckets::{accumulate, bucket_of};
use super::columns::{Columns, Motion, batch_size, reorder};
use super::geometry::Bounds;
use super::journey::Way;
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const ROW_HEIGHT: f32 = 3.0; // m
const NARROWEST_CELL: f32 = 0.5; // m
const MOST_CELLS_PER_AGENT: usize = 2;
/// The rows are fitted to the crowd again after this many sorts. Whoever strays counts to a row's outermost cell.
const SORTS_PER_LAYOUT: u32 = 8;
/// Up to this drift, in metres, looking that much further costs less than sorting again.
pub(super) const MOST_DRIFT: f32 = 0.5;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Row {
    west: f32,
    cells_per_metre: f32,
    first_cell: u32,
    last_column: f32,
}

impl Row {
    #[inline(always)]
    fn cell(&self, x: f32) -> usize {
        (self.first_cell + bucket_of((x - self.west) * self.cells_per_metre, self.last_column)) as usize
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Layout {
    south: f32,
    last_row: f32,
    rows: Vec<Row>,
    cells: usize,
}

impl Layout {
    #[inline(always)]
    fn row(&self, y: f32) -> usize {
        bucket_of((y - self.south) * (1.0 / ROW_HEIGHT), self.last_row) as usize
    }

    fn fit(&mut self, motions: &[Motion]) {
        let mut spans = vec![(f32::MAX, f32::MIN, 0); self.rows.len()];
        for Motion { position, .. } in motions {
            let (west, east, agents) = &mut spans[self.row(position.y)];
            (*west, *east, *agents) = (position.x.min(*west), position.x.max(*east), *agents + 1);
        }
        self.cells = 0;
        for (row, (west, east, agents)) in self.rows.iter_mut().zip(spans) {
            let width = (east - west).max(NARROWEST_CELL);
            let count = ((width / NARROWEST_CELL) as usize).min(agents * MOST_CELLS_PER_AGENT).max(1);
            let (first_cell, last_column) = (self.cells as u32, (count - 1) as f32);
            *row = Row { west, cells_per_metre: count as f32 / width, first_cell, last_column };
            self.cells += count;
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Grid {
    layout: Layout,
    sorts: u32,
    /// How far anyone can be from where they were sorted, in metres.
    drift: f32,
    has_changed: bool,
    /// The slots of those who have left since the last update, ascending.
    #[serde(skip)]
    gone: Vec<usize>,
    /// The first slot of each cell, row by row.
    starts: Vec<u32>,
    /// For each old slot, its cell and its place in that cell.
    #[serde(skip)]
    places: Vec<[u32; 2]>,
    #[serde(skip)]
    order: Vec<u32>,
    /// The furthest that the last sort has moved anyone towards the end, in slots.
    #[serde(skip)]
    lag: usize,
}

impl Grid {
    pub fn new(world: Bounds) -> Self {
        let rows = vec![Row::default(); (world.size().y / ROW_HEIGHT) as usize + 1];
        let layout = Layout { south: world.min.y, last_row: (rows.len() - 1) as f32, rows, cells: 0 };
        let (gone, starts, places, order, lag) = Default::default();
        Self { layout, sorts: 0, drift: 0.0, has_changed: true, gone, starts, places, order, lag }
    }

    /// A copy without the buffers for sorting.
    pub fn lean_copy(&self) -> Self {
        let (layout, starts, (gone, places, order, lag)) =
            (self.layout.clone(), self.starts.clone(), Default::default());
        Self {
            layout,
            has_changed: self.has_changed || !self.gone.is_empty(),
            gone,
            starts,
            places,
            order,
            lag,
            ..*self
        }
    }

    /// The slot after the last one in the row that holds `slot`.
    pub fn row_end(&self, slot: u32) -> u32 {
        let start = |row: &Row| self.starts[row.first_cell as usize];
        let next = self.layout.rows.partition_point(|row| start(row) <= slot);
        self.layout.rows.get(next).map_or(self.starts[self.layout.cells], start)
    }

    /// The rows that hold everyone within `bounds`.
    #[inline(always)]
    fn rows_of(&self, bounds: Bounds) -> Range<usize> {
        self.layout.row(bounds.min.y - self.drift)..self.layout.row(bounds.max.y + self.drift) + 1
    }

    /// For each row, the slots that hold everyone in it within `bounds`, and some others.
    #[inline(always)]
    pub fn stretches(&self, bounds: Bounds) -> impl Iterator<Item = Range<usize>> {
        let (west, east, starts) = (bounds.min.x - self.drift, bounds.max.x + self.drift, &self.starts[..]);
        let rows = self.layout.rows[self.rows_of(bounds)].iter();
        rows.map(move |row| starts[row.cell(west)] as usize..starts[row.cell(east) + 1] as usize)
    }

    /// The slots that hold everyone within `bounds`, and some others.
    pub fn slots_near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.stretches(bounds).flatten()
    }

    pub fn draw(&self, drawing: &mut DebugDraw, colour: u32) {
        let occupied = |(number, row): &(usize, &Row)| {
            let next = self.layout.rows.get(number + 1).map_or(self.layout.cells, |next| next.first_cell as usize);
            self.starts[next] > self.starts[row.first_cell as usize] && row.west < f32::MAX
        };
        for (number, row) in self.layout.rows.iter().enumerate().filter(occupied) {
            let south = self.layout.south + number as f32 * ROW_HEIGHT;
            let edge = |column: u32| Vec2::new(row.west + column as f32 / row.cells_per_metre, south);
            let (columns, up) = (row.last_column as u32 + 1, Vec2::Y * ROW_HEIGHT);
            (0..=columns).for_each(|column| drawing.line(edge(column), edge(column) + up, colour));
            [Vec2::ZERO, up].into_iter().for_each(|up| drawing.line(edge(0) + up, edge(columns) + up, colour));
        }
    }

    /// Follows a step in which nobody moved further than `stride`.
    pub fn note_moves(&mut self, stride: f32) {
        self.drift += stride;
    }

    /// Someone has come or left.
    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    /// Cheaper than a change. The slots of one step must ascend.
    pub fn note_departure(&mut self, slot: usize) {
        self.gone.push(slot);
    }

    /// Whether the next update sorts.
    pub fn is_due(&self) -> bool {
        self.has_changed || self.drift > MOST_DRIFT
    }

    /// The slots of those who have come since the last sort, and so are in no cell.
    pub fn newcomers(&self, agents: &Columns) -> Range<usize> {
        self.starts[self.layout.cells] as usize..agents.len()
    }

    /// Sorts now, and takes the `preferred` velocities along.
    pub fn sort_along(&mut self, agents: &mut Columns, preferred: &mut Vec<Vec2>) {
        preferred.resize(agents.len(), Vec2::ZERO);
        self.sort(agents);
        reorder(preferred, &self.order[..agents.len()], self.lag);
    }

    /// Where the last sort has put someone who stays.
    pub fn new_slot(&self, old: usize) -> usize {
        let [cell, place] = self.places[old];
        (self.starts[cell as usize] + place) as usize
    }

    pub fn update(&mut self, agents: &mut Columns) {
        if self.is_due() {
            self.sort(agents);
        } else if !self.gone.is_empty() {
            self.close_gaps(agents);
        }
    }

    fn close_gaps(&mut self, agents: &mut Columns) {
        agents.remove(&self.gone);
        let mut rest = &mut self.starts[..];
        for (before, &slot) in (0..).zip(self.gone.iter().chain(&[usize::MAX])) {
            let count = rest.partition_point(|&start| start as usize <= slot);
            rest.split_off_mut(..count).into_iter().flatten().for_each(|start| *start -= before);
        }
        self.gone.clear();
    }

    /// Sorts every column by cell, and drops the agents that have left. Returns the old slot of each new one.
    pub fn sort(&mut self, agents: &mut Columns) -> &[u32] {
        let Self { layout, starts, places, order, .. } = self;
        if self.sorts.is_multiple_of(SORTS_PER_LAYOUT) {
            layout.fit(&agents.motions);
        }
        (self.sorts, self.drift, self.has_changed) = (self.sorts + 1, 0.0, false);
        self.gone.clear();

        // Those who have left go in one more cell, after all others.
        let size = batch_size(agents.len());
        places.resize(agents.len(), [0; 2]);
        let batches = (places.par_chunks_mut(size), agents.motions.par_chunks(size), agents.journeys.par_chunks(size));
        batches.into_par_iter().for_each(|(places, motions, journeys)| {
            for ((place, Motion { position, .. }), journey) in places.iter_mut().zip(motions).zip(journeys) {
                let cell = layout.rows[layout.row(position.y)].cell(position.x);
                place[0] = if journey.way == Way::Left { layout.cells } else { cell } as u32;
            }
        });
        starts.clear();
        starts.resize(layout.cells + 2, 0);
        let counts = &mut starts[1..];
        for [cell, place] in places.iter_mut() {
            *place = counts[*cell as usize];
            counts[*cell as usize] += 1;
        }
        accumulate(counts);
        order.resize(agents.len(), 0);
        let (staying, mut lag) = (starts[layout.cells], 0);
        for (slot, &[cell, place]) in (0..).zip(&*places) {
            let new = starts[cell as usize] + place;
            order[new as usize] = slot;
            lag = lag.max(if new < staying { new.saturating_sub(slot) } else { 0 });
        }
        self.lag = lag as usize;
        agents.reorder(&order[..staying as usize], self.lag);
        &order[..agents.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::columns::Body;
    use crate::sim::journey::Journey;

    #[test]
    fn those_who_stay_are_found_with_their_own_memory_after_others_leave() {
        let (mut random, mut agents) = (Random::for_test(1), Columns::default());
        agents.memory_stride = 2;
        for id in 0..300 {
            let position = Vec2::new(random.between(-9.0, 9.0), random.between(-9.0, 9.0));
            let slot = agents.push(position, Body { id, ..Body::default() }, Journey::new(0, id));
            agents.memory[2 * slot..].copy_from_slice(&position.to_array());
        }
        let mut grid = Grid::new(Bounds::around(Vec2::ZERO, 10.0));
        grid.update(&mut agents);
        while agents.len() > 0 {
            let (leaving, staying): (Vec<_>, Vec<_>) = (0..agents.len()).partition(|_| random.share() < 0.3);
            let ids = Vec::from_iter(staying.iter().map(|&slot| agents.bodies[slot].id));
            leaving.into_iter().for_each(|slot| grid.note_departure(slot));
            grid.update(&mut agents);
            assert_eq!(Vec::from_iter(agents.bodies.iter().map(|body| body.id)), ids);
            assert!(grid.slots_near(Bounds::around(Vec2::ZERO, 10.0)).eq(0..ids.len()));
            for (slot, Motion { position, .. }) in agents.motions.iter().enumerate() {
                assert!(grid.slots_near(Bounds::around(*position, 0.0)).any(|it| it == slot));
                assert_eq!(agents.memory[2 * slot..][..2], position.to_array());
                assert_eq!(agents.journeys[slot].plan, ids[slot]);
            }
        }
    }
}
