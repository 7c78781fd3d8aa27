//! The outline of the floor as segments, with a grid that finds those near a point or a line of sight.

use super::buckets::{Buckets, bucket_of};
use super::geometry::{Bounds, Segment, to_vec2};
use geo::MultiPolygon;
use glam::{UVec2, Vec2};

const SMALLEST_CELL: f32 = 1.0; // m
const MOST_CELLS: f32 = 2_000_000.0;

/// A segment with the floor on its left.
#[derive(Clone, Copy)]
pub(crate) struct Wall {
    pub segment: Segment,
    /// The vector along the wall that ends where this one starts.
    pub previous: Vec2,
    /// False for one that has the whole floor in front of it.
    pub may_hide: bool,
}

pub(crate) struct Walls {
    walls: Vec<Wall>,
    cells: Cells,
    by_cell: Buckets,
    /// For each cell, how many rings of cells around it hold no wall.
    empty_rings: Vec<u8>,
}

struct Cells {
    corner: Vec2,
    size: f32,
    per_metre: f32,
    count: UVec2,
    last: Vec2,
}

impl Cells {
    #[inline(always)]
    fn of(&self, point: Vec2) -> UVec2 {
        let scaled = (point - self.corner) * self.per_metre;
        UVec2::new(bucket_of(scaled.x, self.last.x), bucket_of(scaled.y, self.last.y))
    }

    #[inline]
    fn index(&self, x: u32, y: u32) -> usize {
        (y * self.count.x + x) as usize
    }

    /// The cells that a segment touches, and perhaps some beside them.
    fn along(&self, segment: Segment) -> Vec<usize> {
        let pieces = (segment.along().length() * self.per_metre) as usize + 1;
        let point = |piece: usize| segment.start + segment.along() * (piece as f32 / pieces as f32);
        let mut cells = Vec::new();
        for piece in 0..pieces {
            let bounds = Segment::new(point(piece), point(piece + 1)).bounds().grown(0.002);
            let (low, high) = (self.of(bounds.min), self.of(bounds.max));
            cells.extend((low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| self.index(x, y))));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

impl Walls {
    /// `floor` has counter-clockwise outlines and clockwise holes.
    pub fn new(floor: &MultiPolygon, bounds: Bounds) -> Self {
        let mut walls = Vec::new();
        for ring in floor.iter().flat_map(|polygon| polygon.interiors().iter().chain([polygon.exterior()])) {
            let mut points: Vec<Vec2> = ring.coords().copied().map(to_vec2).collect();
            points.dedup();
            let segments: Vec<_> = points.windows(2).map(|ends| Segment::new(ends[0], ends[1])).collect();
            let before = segments.last().into_iter().chain(&segments);
            walls.extend(segments.iter().zip(before).map(|(&segment, last)| {
                let is_behind = |corner| segment.along().perp_dot(corner - segment.start) < 0.0;
                Wall { segment, previous: last.along(), may_hide: bounds.corners().into_iter().any(is_behind) }
            }));
        }

        let size = (bounds.size().element_product() / MOST_CELLS).sqrt().max(SMALLEST_CELL);
        let count = (bounds.size() / size).as_uvec2() + 1;
        let cells = Cells { corner: bounds.min, size, per_metre: 1.0 / size, count, last: (count - 1).as_vec2() };
        let pairs: Vec<_> = (0..)
            .zip(&walls)
            .flat_map(|(number, wall)| cells.along(wall.segment).into_iter().map(move |cell| (cell as u32, number)))
            .collect();
        let by_cell = Buckets::new(count.element_product() as usize, &pairs);
        Self { empty_rings: empty_rings(&cells, &by_cell), walls, cells, by_cell }
    }

    #[inline]
    pub fn get(&self, number: u32) -> Wall {
        self.walls[number as usize]
    }

    /// A cheap distance within which there is surely no wall, even along both axes at once.
    #[inline(always)]
    pub fn open_radius(&self, point: Vec2) -> f32 {
        let cell = self.cells.of(point);
        f32::from(self.empty_rings[self.cells.index(cell.x, cell.y)]) * self.cells.size
    }

    /// A cheap test that, if true, proves that no wall touches `bounds`.
    #[inline(always)]
    pub fn is_surely_open(&self, bounds: Bounds) -> bool {
        self.open_radius(bounds.middle()) > 0.5 * bounds.size().max_element()
    }

    /// Every wall that touches `bounds`, some more than once, and some that only come close.
    #[inline]
    fn near(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let (low, high) = (self.cells.of(bounds.min), self.cells.of(bounds.max));
        let row = move |y| self.by_cell.span(self.cells.index(low.x, y)..self.cells.index(high.x, y) + 1);
        (low.y..high.y + 1).flat_map(row).copied()
    }

    /// Lists the walls that touch `bounds`, and some that only come close, each once and in one fixed order.
    #[inline(always)]
    pub fn list_near(&self, bounds: Bounds, numbers: &mut Vec<u32>) {
        numbers.clear();
        if !self.is_surely_open(bounds) {
            self.list_cells(bounds, numbers);
        }
    }

    fn list_cells(&self, bounds: Bounds, numbers: &mut Vec<u32>) {
        self.near(bounds).for_each(|number| {
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        });
        numbers.sort_unstable();
        numbers.dedup();
    }

    /// The walls within `range` of `point`, some more than once.
    pub fn within(&self, point: Vec2, range: f32) -> impl Iterator<Item = Segment> {
        let numbers = (self.open_radius(point) < range).then(|| self.near(Bounds::around(point, range)));
        let walls = numbers.into_iter().flatten().map(|number| self.get(number).segment);
        walls.filter(move |wall| wall.distance_to(point) < range)
    }

    /// The wall nearest to `point`, if there is one within `range`.
    pub fn nearest(&self, point: Vec2, range: f32) -> Option<Segment> {
        self.within(point, range).min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)))
    }

    /// Whether a body of `radius` can go straight from one point to the other. One that already overlaps a wall may
    /// go on as long as it comes no closer.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        /// Lets a body that rests against a wall slide along it, whatever the rounding, in metres.
        const PLAY: f32 = 0.001;
        let path = Segment::new(from, to);
        let blocks = |number| {
            let wall = self.get(number).segment;
            wall.crosses(path) || wall.distance_to_segment(path) < wall.distance_to(from).min(radius) - PLAY
        };
        let (direction, length) = path.along().normalize_and_length();
        let mut gone = 0.0;
        while gone < length {
            let here = from + direction * gone;
            let open = self.open_radius(here) - radius;
            if open > 0.5 * self.cells.size {
                gone += open;
                continue;
            }
            gone = (gone + self.cells.size).min(length);
            if self.near(Segment::new(here, from + direction * gone).bounds().grown(radius)).any(blocks) {
                return false;
            }
        }
        true
    }
}

/// A chessboard distance transform in two sweeps, less one: the cell itself and those beside a wall's have none.
fn empty_rings(cells: &Cells, by_cell: &Buckets) -> Vec<u8> {
    let (width, count) = (cells.count.x as usize, cells.count.element_product() as usize);
    let mut distances: Vec<u8> =
        (0..count).map(|cell| if by_cell.get(cell).is_empty() { u8::MAX } else { 0 }).collect();
    for _sweep in 0..2 {
        for cell in 0..count {
            let x = cell % width;
            let row_before = cell
                .checked_sub(width)
                .map_or(0..0, |above| above - usize::from(x > 0)..above + 1 + usize::from(x + 1 < width));
            let nearest = row_before.chain(cell - usize::from(x > 0)..cell).map(|other| distances[other]).min();
            distances[cell] = distances[cell].min(nearest.unwrap_or(u8::MAX).saturating_add(1));
        }
        distances.reverse();
    }
    distances.iter().map(|distance| distance.saturating_sub(1)).collect()
}
