//! Samples triangles in a grid of upright columns, and finds the heights in each at which a person can stand.

use super::Triangle;
use super::sampling::Sampling;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::ops::Range;

/// What reaches into a column by less than this share of its width is not in it.
const MARGIN: f32 = 0.01;
/// What is exactly at a limit, in metres or as a cosine, stays within it by this much.
pub(super) const ROUNDING: f32 = 1e-4;

/// What a person can manage.
pub(super) struct Walker {
    /// In radians.
    pub slope: f32,
    /// In metres.
    pub step: f32,
    pub headroom: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overhead {
    Sky,
    Ceiling,
    /// The back of a face, as inside a solid.
    Inside,
}

/// Somewhere to stand.
#[derive(Clone, Copy)]
pub(super) struct Ledge {
    pub height: f32,
    pub overhead: Overhead,
}

pub(super) struct Columns {
    pub corner: Vec2,
    pub cell: f32,
    pub width: usize,
    /// The most by which the floor may differ between neighbours, in metres.
    pub step: f32,
    /// Row by row from the south-west, where each column's ledges start; and at last, where they all end.
    starts: Vec<u32>,
    ledges: Vec<Ledge>,
}

/// The part of one triangle in one column.
struct Span {
    column: usize,
    bottom: f32,
    top: f32,
    /// The cosine of its slope, which is negative if it faces down.
    upness: f32,
}

impl Columns {
    pub fn new(triangles: &[Triangle], &Sampling { bounds, cell }: &Sampling, walker: &Walker) -> Self {
        let corner = (bounds.min / cell).floor() * cell;
        let size = ((bounds.max - corner) / cell).as_usizevec2() + 1;
        // Each triangle sinks a little into its solid, so that a wall on the line between two columns blocks that one.
        let in_cells = |corners @ [a, b, c]: &Triangle| {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let sunk = normal.truncate() * 2.0 * MARGIN;
            (corners.map(|it| ((it.truncate() - corner) / cell - sunk).extend(it.z)), normal.z)
        };
        let triangles: Vec<(Triangle, f32)> = triangles.iter().map(in_cells).collect();
        let mut rows = vec![Vec::new(); size.y];
        for (number, (corners, _)) in triangles.iter().enumerate() {
            covered(corners.iter().map(|it| it.y), size.y).for_each(|row| rows[row].push(number as u32));
        }

        // A slope climbs this much across a column's diagonal.
        let step = walker.step.max(1.5 * cell * walker.slope.tan()).min(0.9 * walker.headroom);
        let ledges_of_row = |(row, numbers): (usize, Vec<u32>)| {
            let (mut spans, mut ledges) = (Vec::new(), Vec::new());
            for (corners, upness) in numbers.into_iter().map(|number| &triangles[number as usize]) {
                add_spans(&clip_to_row(corners, row as f32), *upness, size.x, &mut spans);
            }
            spans.sort_by_key(|span| span.column);
            for column in spans.chunk_by_mut(|a, b| a.column == b.column) {
                add_ledges(column, &Walker { step, ..*walker }, &mut ledges);
            }
            ledges
        };
        let rows: Vec<Vec<(u32, Ledge)>> = rows.into_par_iter().enumerate().map(ledges_of_row).collect();
        let (mut starts, mut ledges) = (Vec::new(), Vec::new());
        for (row, found) in rows.into_iter().enumerate() {
            for (column, ledge) in found {
                starts.resize(row * size.x + column as usize + 1, ledges.len() as u32);
                ledges.push(ledge);
            }
        }
        starts.resize(size.x * size.y + 1, ledges.len() as u32);
        Self { corner, cell, width: size.x, step, starts, ledges }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn all_ledges(&self) -> &[Ledge] {
        &self.ledges
    }

    /// The ledge of a column that is within a step of `height`.
    pub fn ledge_near(&self, column: usize, height: f32) -> Option<Ledge> {
        let ledges = &self.ledges[self.starts[column] as usize..self.starts[column + 1] as usize];
        ledges.iter().copied().find(|ledge| (ledge.height - height).abs() <= self.step + ROUNDING)
    }
}

/// The cells of a row of `count` that lie between the least and the greatest of `places`: one at least.
fn covered(places: impl Iterator<Item = f32>, count: usize) -> Range<usize> {
    let (low, high) = places.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let first = ((low + MARGIN) as usize).min(count - 1);
    first..((high - MARGIN) as usize).clamp(first, count - 1) + 1
}

/// The stretch of the line from `from` to `to` along which one coordinate lies between `low` and `low + 1`.
fn clip(from: Vec3, to: Vec3, axis: usize, low: f32) -> Option<[Vec3; 2]> {
    let [from, to] = if from[axis] <= to[axis] { [from, to] } else { [to, from] };
    let at = |place: f32| from.lerp(to, (place - from[axis]) / (to[axis] - from[axis]));
    (to[axis] >= low - MARGIN && from[axis] <= low + 1.0 + MARGIN).then(|| match to[axis] - from[axis] < 1e-6 {
        true => [from, to],
        false => [low, low + 1.0].map(|place| at(place.clamp(from[axis], to[axis]))),
    })
}

/// The corners, in order, of the part of a triangle that lies in a row.
fn clip_to_row(&[a, b, c]: &Triangle, row: f32) -> Vec<Vec3> {
    let side = |(from, to): (Vec3, Vec3)| {
        clip(from, to, 1, row).map(|[south, north]| if from.y <= to.y { [south, north] } else { [north, south] })
    };
    [(a, b), (b, c), (c, a)].into_iter().filter_map(side).flatten().collect()
}

/// The polygon is flat and convex, so in each column it is lowest and highest on its rim.
fn add_spans(polygon: &[Vec3], upness: f32, width: usize, spans: &mut Vec<Span>) {
    let sides = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    for column in covered(polygon.iter().map(|corner| corner.x), width) {
        let rim = sides().filter_map(|(&from, &to)| clip(from, to, 0, column as f32)).flatten();
        let (bottom, top) = rim.fold((f32::MAX, f32::MIN), |(bottom, top), it| (bottom.min(it.z), top.max(it.z)));
        spans.extend((bottom <= top).then_some(Span { column, bottom, top, upness }));
    }
}

/// A gentle face is a ledge if nothing lies between a step and a head above it. Of close ones, the highest counts.
fn add_ledges(spans: &mut [Span], walker: &Walker, ledges: &mut Vec<(u32, Ledge)>) {
    spans.sort_by(|a, b| b.top.total_cmp(&a.top));
    let (gentlest, mut above, mut last) = (walker.slope.cos() - ROUNDING, 0, f32::MAX);
    // Of the spans that reach more than a step above the one in hand, that which hangs lowest.
    let mut lowest: Option<&Span> = None;
    for span in spans.iter().filter(|span| span.upness >= gentlest) {
        while spans[above].top > span.top + walker.step + ROUNDING {
            lowest = lowest.filter(|lowest| lowest.bottom < spans[above].bottom).or(Some(&spans[above]));
            above += 1;
        }
        let overhead = match lowest {
            _ if last - span.top <= walker.step + ROUNDING => continue,
            Some(lowest) if lowest.bottom < span.top + walker.headroom - ROUNDING => continue,
            Some(lowest) if lowest.upness > 0.0 => Overhead::Inside,
            Some(_) => Overhead::Ceiling,
            None => Overhead::Sky,
        };
        last = span.top;
        ledges.push((span.column as u32, Ledge { height: span.top, overhead }));
    }
}
