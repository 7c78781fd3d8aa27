//! The floor as cells of 1 m, and how far each is from an exit. A door narrower than 1.5 m may fall between them.

use super::protocol::Area;
use anyhow::{Result, ensure};
use glam::{IVec2, Vec2, ivec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A step keeps this far from walls, in metres.
const CLEARANCE: f32 = 0.25;
/// Each exit's field takes 4 bytes for each.
const MOST_CELLS: f32 = 16e6;
const WAYS: [IVec2; 8] =
    [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

type Segment = [Vec2; 2];

pub struct Cells {
    /// The south-west corner. A ring of cells lies outside the floor, so no step leads off the grid.
    corner: Vec2,
    size: IVec2,
    /// For each cell, a bit for each of the `WAYS` that is open.
    ways: Vec<u8>,
}

impl Cells {
    pub fn new(floor: &Area) -> Result<Self> {
        let corners = edges(floor).map(|[start, _]| start);
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let size = (high - low).ceil() + 2.0;
        ensure!(size.element_product() <= MOST_CELLS, "the floor is too large for cells of 1 m");

        let mut cells = Self { corner: low - 1.0, size: size.as_ivec2(), ways: Vec::new() };
        cells.ways = vec![0; cells.count()];
        for cell in cells.inside(floor) {
            cells.ways[cell] = u8::MAX;
        }
        edges(floor).for_each(|wall| cells.cut(wall));
        Ok(cells)
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn at(&self, point: Vec2) -> usize {
        self.number(self.place(point))
    }

    pub fn centre(&self, cell: usize) -> Vec2 {
        self.corner + ivec2(cell as i32 % self.size.x, cell as i32 / self.size.x).as_vec2() + 0.5
    }

    /// The cells that are one step away, and the length of each step in metres.
    pub fn steps(&self, cell: usize) -> impl Iterator<Item = (usize, f32)> {
        let open = WAYS.iter().enumerate().filter(move |(bit, _)| self.ways[cell] & 1 << bit != 0);
        open.map(move |(_, way)| ((cell as i32 + way.y * self.size.x + way.x) as usize, way.as_vec2().length()))
    }

    /// The metres from every cell to the exit, by Dijkstra's algorithm; infinite where there is no way.
    pub fn field(&self, exit: &Area) -> Vec<f32> {
        let mut field = vec![f32::INFINITY; self.count()];
        // Floats that are not negative are ordered as their bits are.
        let mut queue = BinaryHeap::from_iter(self.inside(exit).into_iter().map(|cell| Reverse((0, cell))));
        while let Some(Reverse((bits, cell))) = queue.pop() {
            if field[cell].is_infinite() {
                field[cell] = f32::from_bits(bits);
                let unseen = self.steps(cell).filter(|&(next, _)| field[next].is_infinite());
                queue.extend(unseen.map(|(next, length)| Reverse(((field[cell] + length).to_bits(), next))));
            }
        }
        field
    }

    fn place(&self, point: Vec2) -> IVec2 {
        (point - self.corner).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn number(&self, place: IVec2) -> usize {
        (place.y * self.size.x + place.x) as usize
    }

    /// The cells whose centres are in an area, row by row.
    fn inside(&self, area: &Area) -> Vec<usize> {
        let mut cells = Vec::new();
        for row in 0..self.size.y {
            let y = self.corner.y + row as f32 + 0.5;
            let crossing = edges(area).filter(|[a, b]| (a.y > y) != (b.y > y));
            let mut xs = Vec::from_iter(crossing.map(|[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)));
            xs.sort_by(f32::total_cmp);
            for span in xs.chunks_exact(2) {
                let [west, east] = [span[0], span[1]].map(|x| self.at(Vec2::new(x + 0.5, y)));
                cells.extend(west..east);
            }
        }
        cells
    }

    /// Shuts the steps that cross a wall or brush it.
    fn cut(&mut self, wall @ [a, b]: Segment) {
        const REACH: f32 = std::f32::consts::SQRT_2 + CLEARANCE;
        let (low, high) = (self.place(a.min(b) - REACH), self.place(a.max(b) + REACH));
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
            let cell = self.number(place);
            let centre = self.centre(cell);
            for (bit, way) in WAYS.iter().enumerate() {
                if gap([centre, centre + way.as_vec2()], wall) < CLEARANCE {
                    self.ways[cell] &= !(1 << bit);
                }
            }
        }
    }
}

fn edges(area: &Area) -> impl Iterator<Item = Segment> {
    area.rings.iter().flat_map(|ring| (0..ring.len()).map(|corner| [ring[corner], ring[(corner + 1) % ring.len()]]))
}

fn gap(one: Segment, other: Segment) -> f32 {
    let parts = |[a, b]: Segment, [c, d]: Segment| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    if parts(one, other) && parts(other, one) {
        return 0.0;
    }
    let to_ends = |segment: Segment, [c, d]: Segment| distance(c, segment).min(distance(d, segment));
    to_ends(one, other).min(to_ends(other, one))
}

fn distance(point: Vec2, [a, b]: Segment) -> f32 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}
