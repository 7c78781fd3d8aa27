//! Observed people as a reel. Their headings come from how they move.

use crate::InputError;
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::story::{Reel, Tempo};
use crate::sim::{AgentId, Snapshot, Status};
use glam::{DVec2, Vec2};

/// A heading is that of the move over so many seconds each way: the first that is longer than the sway of a head.
const HEADING_SPANS: [f64; 3] = [0.5, 2.0, 6.0];
const SWAY: f32 = 0.25; // m
const RADIUS: f32 = 0.2; // m
/// The frames of one entry of the index.
const BUCKET: usize = 256;

/// Someone's way, for as long as they are seen.
pub(super) struct Span {
    id: AgentId,
    /// Frames, which need not be whole, with positions.
    points: Vec<(f64, Vec2)>,
    is_last: bool,
}

pub(crate) struct Tracks {
    pub origin: DVec2,
    pub bounds: Bounds,
    pub rows: usize,
    tempo: Tempo,
    /// By id; and the places of those that touch each bucket.
    spans: Vec<Span>,
    index: Vec<Vec<u32>>,
    /// The frames at which people first come and finally go, ascending.
    arrivals: Vec<usize>,
    departures: Vec<usize>,
}

impl Span {
    /// None if it lies between two frames.
    pub fn new(id: AgentId, points: Vec<(f64, Vec2)>) -> Option<Self> {
        Some(Self { id, points, is_last: false }).filter(|span| !span.frames().is_empty())
    }

    fn frames(&self) -> std::ops::RangeInclusive<usize> {
        /// Times in a file are rounded. This is a share of a frame.
        const SLACK: f64 = 0.05;
        (self.points[0].0 - SLACK).ceil() as usize..=(self.points[self.points.len() - 1].0 + SLACK) as usize
    }

    /// Before its first point and after its last, it is there.
    fn at(&self, frame: f64) -> Vec2 {
        let next = self.points.partition_point(|&(other, _)| other < frame).min(self.points.len() - 1);
        let ((from, start), (to, end)) = (self.points[next.saturating_sub(1)], self.points[next]);
        if frame < to && from < to { start.lerp(end, ((frame - from) / (to - from)) as f32) } else { end }
    }
}

impl Tracks {
    pub(super) fn new(mut spans: Vec<Span>, tempo: Tempo, origin: DVec2, rows: usize) -> Self {
        let (mut index, mut arrivals, mut departures) =
            (vec![Vec::new(); tempo.frames / BUCKET + 1], Vec::new(), Vec::new());
        for spans in spans.chunk_by_mut(|a, b| a.id == b.id) {
            arrivals.push(*spans[0].frames().start());
            // Those who are there in the last frame have not been seen to leave.
            if let Some(last) = spans.last_mut().filter(|last| last.frames().end() + 1 < tempo.frames) {
                last.is_last = true;
                departures.push(*last.frames().end());
            }
        }
        for (place, span) in (0..).zip(&spans) {
            let buckets = index.iter_mut().take(span.frames().end() / BUCKET + 1).skip(span.frames().start() / BUCKET);
            buckets.for_each(|bucket| bucket.push(place));
        }
        [&mut arrivals, &mut departures].into_iter().for_each(|frames| frames.sort_unstable());
        let bounds = Bounds::of(spans.iter().flat_map(|span| &span.points).map(|&(_, at)| at));
        Self { origin, bounds, rows, tempo, spans, index, arrivals, departures }
    }

    /// Each person's id, last frame and last move, and whether they count as having left.
    pub(super) fn endings(&self) -> impl Iterator<Item = (AgentId, usize, Segment, bool)> {
        self.spans.chunk_by(|a, b| a.id == b.id).filter_map(<[_]>::last).map(|span| {
            let frame = *span.frames().end();
            (span.id, frame, Segment::new(span.at(frame as f64 - 1.0), span.at(frame as f64)), span.is_last)
        })
    }

    /// One from the middle of each track, from its origin.
    pub fn some_positions(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.spans.iter().map(|span| span.points[span.points.len() / 2].1)
    }
}

impl Reel for Tracks {
    fn tempo(&self) -> Tempo {
        self.tempo
    }

    fn frame(&self, number: usize) -> Result<Snapshot, InputError> {
        let (time, dt, now) = (self.tempo.time_of(number), self.tempo.interval, number as f64);
        let mut frame = Snapshot { step: number as u64, time, dt, origin: self.origin, ..Snapshot::default() };
        let spans = self.index[number / BUCKET].iter().map(|&place| &self.spans[place as usize]);
        for span in spans.filter(|span| span.frames().contains(&number)) {
            // One who has just come is in their stride already.
            let last_move = now.max(*span.frames().start() as f64 + 1.0);
            let moves = HEADING_SPANS.map(|seconds| span.at(now + seconds / dt) - span.at(now - seconds / dt));
            frame.ids.push(span.id);
            frame.positions.push(span.at(now).extend(0.0));
            frame.velocities.push((span.at(last_move) - span.at(last_move - 1.0)) / dt as f32);
            frame.facings.push(moves.into_iter().find(|it| it.length() > SWAY).map_or(Vec2::ZERO, Vec2::normalize));
            frame.statuses.push(if span.is_last && number == *span.frames().end() {
                Status::Left
            } else {
                Status::Walking
            });
        }
        let count = frame.ids.len();
        (frame.radii, frame.crowds, frame.controllers) = (vec![RADIUS; count], vec![0; count], vec![0; count]);
        frame.tally.placed = count_until(&self.arrivals, number);
        frame.tally.vanished = count_until(&self.departures, number);
        Ok(frame)
    }
}

/// How many of some ascending frames are no later than the `last`.
pub(super) fn count_until(frames: &[usize], last: usize) -> u64 {
    frames.partition_point(|&frame| frame <= last) as u64
}
