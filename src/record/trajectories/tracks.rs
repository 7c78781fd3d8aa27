//! Observed people as a reel. Their headings come from how they move, and short gaps in a track are bridged.

use crate::InputError;
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::story::{Reel, Tempo};
use crate::sim::{AgentId, Snapshot, Status};
use glam::{DVec2, Vec2};
use std::collections::HashMap;
use std::path::Path;

const WIDEST: f64 = 8000.0; // m
const MOST_FRAMES: f64 = 2e7;
/// Whoever has no row for this many seconds, and for this many of the usual intervals, is away meanwhile.
const LONGEST_GAP: (f64, f64) = (2.0, 5.0);
/// A heading is that of the move over so many seconds each way: the first that is longer than the sway of a head.
const HEADING_SPANS: [f64; 3] = [0.5, 2.0, 6.0];
const SWAY: f32 = 0.25; // m
const RADIUS: f32 = 0.2; // m
/// The frames of one entry of the index.
const BUCKET: usize = 256;

/// One row of a file.
pub(super) struct Sample {
    pub person: u32,
    /// A frame's number, or seconds.
    pub when: f64,
    pub at: DVec2,
    /// Its line.
    pub place: usize,
}

#[derive(Default)]
pub(super) struct Samples {
    pub all: Vec<Sample>,
    /// In the order in which they first came.
    people: HashMap<String, u32>,
}

/// Someone's way, for as long as they are seen.
struct Span {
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

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

fn common_divisor(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { common_divisor(b, a % b) }
}

impl Samples {
    pub fn person(&mut self, name: &str) -> u32 {
        let next = self.people.len() as u32;
        self.people.get(name).copied().unwrap_or_else(|| *self.people.entry(name.into()).or_insert(next))
    }

    /// Ids stay as they are if all are whole numbers.
    fn take_ids(&mut self, notes: &mut Vec<String>) {
        let whole = |name: &str| name.replace(',', ".").parse::<f64>().ok().filter(|&it| f64::from(it as u32) == it);
        let mut ids = Vec::from_iter(1..=self.people.len() as u32);
        if self.people.keys().all(|name| whole(name).is_some()) {
            self.people
                .iter()
                .for_each(|(name, &person)| ids[person as usize] = whole(name).unwrap_or_default() as u32);
        } else {
            notes.push("its ids are not all whole numbers, so people are numbered from 1 as they come in it".into());
        }
        self.all.iter_mut().for_each(|sample| sample.person = ids[sample.person as usize]);
    }

    fn moves(&self) -> impl Iterator<Item = &[Sample; 2]> {
        self.all.array_windows().filter(|[a, b]| a.person == b.person)
    }

    /// From the mean of the intervals that are near the `usual` one, as each may be rounded.
    fn rate_of_times(&self, usual: f64) -> f64 {
        let intervals = self.moves().map(|[a, b]| b.when - a.when).filter(|it| (it / usual - 1.0).abs() < 0.6);
        let (count, seconds) = intervals.fold((0.0, 0.0), |(count, sum), interval| (count + 1.0, sum + interval));
        let rate: f64 = if count > 0.0 { count / seconds } else { usual.recip() };
        let longest = self.all.chunk_by(|a, b| a.person == b.person).map(<[_]>::len).max().unwrap_or_default();
        // A whole rate is taken if no track would drift from it by a quarter of a frame.
        let is_whole = (rate.round() / rate - 1.0).abs() * (longest as f64).max(25.0) < 0.25;
        if is_whole { rate.round() } else { (rate * 100.0).round() / 100.0 }.clamp(0.01, 1000.0)
    }

    /// With no `frame_rate`, samples have seconds. `place` names a line of the file.
    pub fn into_tracks(
        mut self,
        path: &Path,
        unit: f64,
        frame_rate: Option<f64>,
        place: &dyn Fn(usize) -> String,
        notes: &mut Vec<String>,
    ) -> Result<Tracks, InputError> {
        let refuse = |cause: String| InputError::new(path.display(), cause);
        self.take_ids(notes);
        self.all.sort_by(|a, b| a.person.cmp(&b.person).then(a.when.total_cmp(&b.when)));
        if let Some([a, b]) = self.moves().find(|[a, b]| a.when == b.when && a.at != b.at) {
            let cause = format!("person {} is somewhere else at the same time, at {}", a.person, place(a.place));
            return Err(InputError::new(place(b.place), cause));
        }
        self.all.dedup_by(|a, b| (a.person, a.when) == (b.person, b.when));
        let all = || self.all.iter();
        let (first, last) = all().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.when), high.max(it.when)));
        let (min, max) = all().fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it.at), max.max(it.at)));
        let (origin, across) = ((min.midpoint(max) * unit).round(), (max - min).max_element() * unit);
        if self.all.is_empty() {
            return Err(refuse("nobody in it has a position".into()));
        }
        if across > WIDEST || origin.abs().max_element() > 1e9 {
            return Err(refuse(format!(
                "its people are spread over {across:.0} m, but the limit is {WIDEST}; is its unit right?"
            )));
        }

        let usual = median(self.moves().map(|[a, b]| b.when - a.when)).unwrap_or(1.0);
        let (stride, rate) = match frame_rate {
            Some(rate) => (all().fold(0.0, |stride, it| common_divisor(it.when - first, stride)).max(1.0), rate),
            None => (self.rate_of_times(usual).recip(), 1.0),
        };
        // Rounded times are put back on their frames, so that no position is interpolated.
        let frame_of = |sample: &Sample| (sample.when - first) / stride;
        let are_regular = all().map(frame_of).all(|frame| (frame - frame.round()).abs() < 0.3);
        let frame_of = |sample: &Sample| if are_regular { frame_of(sample).round() } else { frame_of(sample) };
        let frames = (all().map(frame_of).fold(0.0, f64::max) + 1e-3).floor() + 1.0;
        if frames > MOST_FRAMES {
            return Err(refuse(format!("it runs from {first} to {last}, which is more than {MOST_FRAMES} frames")));
        }
        // Times of the calendar count from the first.
        let start = if (0.0..1e6).contains(&(first / rate)) { first / rate } else { 0.0 };
        let tempo = Tempo {
            frames: frames as usize,
            start,
            interval: stride / rate,
            numbering: frame_rate.unwrap_or(stride.recip()),
        };
        let speed = median(self.moves().map(|[a, b]| a.at.distance(b.at) * unit * rate / (b.when - a.when)));
        let is_odd = |speed: &f64| *speed > 8.0 || *speed > 0.0 && *speed < 0.03;
        notes.extend(
            speed
                .filter(is_odd)
                .map(|it| format!("its people move at {it:.2} m/s; are its unit and its frame rate right?")),
        );

        let is_flat = min.y == max.y && self.people.len() > 1;
        notes.extend(is_flat.then(|| "everyone has the same y; if the ground is x and z, give --columns".into()));

        let longest_gap = (LONGEST_GAP.0 * rate).max(LONGEST_GAP.1 * usual);
        let span = |samples: &[Sample]| Span {
            id: samples[0].person,
            points: samples.iter().map(|it| (frame_of(it), (it.at * unit - origin).as_vec2())).collect(),
            is_last: false,
        };
        let spans = self.all.chunk_by(|a, b| a.person == b.person && b.when - a.when <= longest_gap).map(span);
        Ok(Tracks::new(spans.filter(|span| !span.frames().is_empty()).collect(), tempo, origin, self.all.len()))
    }
}

impl Span {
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
    fn new(mut spans: Vec<Span>, tempo: Tempo, origin: DVec2, rows: usize) -> Self {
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
        let so_far = |frames: &[usize]| frames.partition_point(|&frame| frame <= number) as u64;
        (frame.tally.placed, frame.tally.vanished) = (so_far(&self.arrivals), so_far(&self.departures));
        Ok(frame)
    }
}
