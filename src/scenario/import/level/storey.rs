//! Picks one floor out of a level's ledges.

use super::columns::{Columns, Ledge, Overhead, ROUNDING};
use crate::scenario::cells::Cells;
use std::collections::{BTreeMap, VecDeque};

/// Anything smaller is the top of a wall or a piece of furniture, in m².
pub(super) const SMALLEST_FLOOR: f32 = 4.0;
/// Storeys lie at least this far apart, in metres.
const LEAST_RISE: f32 = 1.0;
/// By default people walk on the lowest storey that has this share of the largest one's area, so not on a roof.
const MAIN_SHARE: f32 = 0.25;

/// The heights at which there is much floor, lowest first, each with its area.
pub(super) fn heights(columns: &Columns) -> Vec<(f32, f32)> {
    const STEPS_PER_METRE: f32 = 100.0;
    let band = |ledge: &Ledge| (ledge.height * STEPS_PER_METRE).round() as i32;
    let mut counts = BTreeMap::<i32, usize>::new();
    for run in columns.all_ledges().chunk_by(|a, b| band(a) == band(b)) {
        *counts.entry(band(&run[0])).or_default() += run.len();
    }
    let mut commonest: Vec<(i32, usize)> = counts.into_iter().collect();
    commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

    // Each band joins a commoner one nearby, or else begins a storey.
    let (mut storeys, reach) = (BTreeMap::<i32, usize>::new(), (LEAST_RISE * STEPS_PER_METRE) as i32 - 1);
    for (band, count) in commonest {
        let near = storeys.range(band.saturating_sub(reach)..=band.saturating_add(reach)).next();
        *storeys.entry(near.map_or(band, |(near, _)| *near)).or_default() += count;
    }
    let storeys =
        storeys.into_iter().map(|(band, count)| (band as f32 / STEPS_PER_METRE, count as f32 * columns.cell.powi(2)));
    storeys.filter(|(_, area)| *area >= SMALLEST_FLOOR).collect()
}

/// The height of the storey nearest to `wanted`, or of the main one.
pub(super) fn choose(storeys: &[(f32, f32)], wanted: Option<f32>) -> Option<f32> {
    let largest = storeys.iter().map(|(_, area)| *area).fold(0.0, f32::max);
    let chosen = match wanted {
        Some(wanted) => storeys.iter().min_by(|a, b| (a.0 - wanted).abs().total_cmp(&(b.0 - wanted).abs())),
        None => storeys.iter().find(|(_, area)| *area >= MAIN_SHARE * largest),
    };
    chosen.map(|(height, _)| *height)
}

pub(super) struct Storey {
    pub height: f32,
    pub cells: Cells,
    /// The floor of each column, above `height`.
    pub relief: Vec<Option<f32>>,
    /// Whether more than a quarter of it has something overhead.
    pub is_roofed: bool,
}

impl Storey {
    /// The floor at `height`, and what can be walked to from there without passing over or under it.
    pub fn new(columns: &Columns, height: f32) -> Self {
        let floor = spread(columns, height);
        // The edge of a drop becomes a wall, as the world is flat.
        let is_safe = |column: usize| {
            let Some(ledge) = floor[column] else { return false };
            let mut around = neighbours(columns, column, &AROUND).filter_map(|next| floor[next]);
            around.all(|next| ledge.height - next.height <= columns.step + ROUNDING)
        };
        let mut cells = Cells { width: columns.width, is_free: (0..floor.len()).map(is_safe).collect() };
        drop_pockets(&mut cells, &floor, columns.cell);

        let kept = || floor.iter().zip(&cells.is_free).filter_map(|(ledge, is_free)| ledge.filter(|_| *is_free));
        let is_roofed = 4 * kept().filter(|ledge| ledge.overhead != Overhead::Sky).count() > kept().count();
        Self {
            height,
            cells,
            relief: floor.iter().map(|ledge| ledge.map(|it| it.height - height)).collect(),
            is_roofed,
        }
    }
}

/// The four that share a side come first.
const AROUND: [(isize, isize); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

fn neighbours(columns: &Columns, column: usize, offsets: &[(isize, isize)]) -> impl Iterator<Item = usize> {
    let (width, x, y) = (columns.width, column % columns.width, column / columns.width);
    offsets.iter().filter_map(move |&(east, north)| {
        let x = x.checked_add_signed(east).filter(|&x| x < width)?;
        Some(y.checked_add_signed(north)? * width + x).filter(|&next| next < columns.count())
    })
}

/// One ledge at most for each column: the first that a walk outwards from `height` comes to.
fn spread(columns: &Columns, height: f32) -> Vec<Option<Ledge>> {
    let (mut floor, mut waiting) = (vec![None; columns.count()], VecDeque::new());
    // The ground that runs on under a terrace must not get there before the steps that lead up.
    for starts_inside in [false, true] {
        for (column, found) in floor.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
            *found = columns.ledge_near(column, height).filter(|it| starts_inside || it.overhead != Overhead::Inside);
            waiting.extend(found.map(|ledge| (column, ledge)));
        }
        while let Some((column, ledge)) = waiting.pop_front() {
            for next in neighbours(columns, column, &AROUND[..4]) {
                if floor[next].is_none() {
                    floor[next] = columns.ledge_near(next, ledge.height);
                    waiting.extend(floor[next].map(|found| (next, found)));
                }
            }
        }
    }
    floor
}

/// Blocks scraps, and the ground that runs on inside solids.
fn drop_pockets(cells: &mut Cells, floor: &[Option<Ledge>], cell: f32) {
    let regions = cells.regions();
    let mut inside = vec![0; regions.sizes.len()];
    for (column, ledge) in floor.iter().enumerate().filter(|(column, _)| cells.is_free[*column]) {
        inside[regions.of_cell[column] as usize] +=
            usize::from(ledge.is_some_and(|it| it.overhead == Overhead::Inside));
    }
    let is_large = |region: usize| regions.sizes[region] as f32 * cell * cell >= SMALLEST_FLOOR;
    let is_open = |region: usize| 10 * inside[region] < 9 * regions.sizes[region];
    // Under an upper floor that is a single sheet, everything looks to be inside.
    let open_cells: usize =
        (0..inside.len()).filter(|&it| is_large(it) && is_open(it)).map(|it| regions.sizes[it]).sum();
    let is_all_inside = 10 * open_cells < regions.sizes.iter().sum();
    cells.retain(&regions, |region| is_large(region) && (is_open(region) || is_all_inside));
}
