//! The rows of a file, and how they become tracks: they are checked and given a clock, and short gaps are bridged.

use super::tracks::{Span, Tracks};
use crate::InputError;
use crate::sim::story::Tempo;
use glam::DVec2;
use std::collections::HashMap;
use std::path::Path;

const WIDEST: f64 = 8000.0; // m
const FURTHEST: f64 = 1e9; // m
const MOST_FRAMES: f64 = 2e7;
/// Whoever has no row for this many seconds, and for this many of the usual intervals, is away meanwhile.
const LONGEST_GAP: (f64, f64) = (2.0, 5.0);
/// A time within this share of a frame from one was rounded from it.
const ROUNDING: f64 = 0.3;
/// A first time of more seconds is one of the calendar.
const LATEST_START: f64 = 1e6;
/// People who move at a median speed outside these, in m/s, hint at a wrong unit or frame rate.
const LIKELY_SPEEDS: (f64, f64) = (0.03, 8.0);

/// One row of a file.
pub(super) struct Sample {
    pub person: u32,
    /// A frame's number, or seconds.
    pub when: f64,
    pub at: DVec2,
    /// The number of its line or row.
    pub place: usize,
}

#[derive(Default)]
pub(super) struct Samples {
    pub all: Vec<Sample>,
    /// In the order in which they first came.
    people: HashMap<String, u32>,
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
        self.sort(place)?;
        let origin = self.origin(unit).map_err(refuse)?;
        let all = || self.all.iter();
        let (first, last) = all().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.when), high.max(it.when)));
        let too_long = || refuse(format!("it runs from {first} to {last}, which is more than {MOST_FRAMES} frames"));
        if !(last - first).is_finite() {
            return Err(too_long());
        }

        let usual = median(self.moves().map(|[a, b]| b.when - a.when)).unwrap_or(1.0);
        let (stride, rate) = match frame_rate {
            Some(rate) => (all().fold(0.0, |stride, it| common_divisor(it.when - first, stride)).max(1.0), rate),
            None => (self.rate_of_times(usual).recip(), 1.0),
        };
        // Rounded times are put back on their frames, so that no position is interpolated.
        let frame_of = |sample: &Sample| (sample.when - first) / stride;
        let are_regular = all().map(frame_of).all(|frame| (frame - frame.round()).abs() < ROUNDING);
        let frame_of = |sample: &Sample| if are_regular { frame_of(sample).round() } else { frame_of(sample) };
        let frames = (all().map(frame_of).fold(0.0, f64::max) + 1e-3).floor() + 1.0;
        if frames > MOST_FRAMES {
            return Err(too_long());
        }
        let start = if (0.0..LATEST_START).contains(&(first / rate)) { first / rate } else { 0.0 };
        let tempo = Tempo {
            frames: frames as usize,
            start,
            interval: stride / rate,
            numbering: frame_rate.unwrap_or(stride.recip()),
        };
        self.note_doubts(unit, rate, notes);

        let longest_gap = (LONGEST_GAP.0 * rate).max(LONGEST_GAP.1 * usual);
        let gaps = self.moves().filter(|[a, b]| b.when - a.when > longest_gap).count();
        notes.extend(
            (gaps > 0).then(|| format!("long gaps in tracks, in which people are away and cross no line: {gaps}")),
        );
        let span = |samples: &[Sample]| {
            let points = samples.iter().map(|it| (frame_of(it), (it.at * unit - origin).as_vec2()));
            Span::new(samples[0].person, points.collect())
        };
        let spans = self.all.chunk_by(|a, b| a.person == b.person && b.when - a.when <= longest_gap).filter_map(span);
        Ok(Tracks::new(spans.collect(), tempo, origin, self.all.len()))
    }

    /// By person and then by time, with none twice.
    fn sort(&mut self, place: &dyn Fn(usize) -> String) -> Result<(), InputError> {
        self.all.sort_by(|a, b| a.person.cmp(&b.person).then(a.when.total_cmp(&b.when)));
        if let Some([a, b]) = self.moves().find(|[a, b]| a.when == b.when && a.at != b.at) {
            let cause = format!("person {} is somewhere else at the same time, at {}", a.person, place(a.place));
            return Err(InputError::new(place(b.place), cause));
        }
        self.all.dedup_by(|a, b| (a.person, a.when) == (b.person, b.when));
        Ok(())
    }

    /// The middle of them all in whole metres, or why they fit in no world.
    fn origin(&self, unit: f64) -> Result<DVec2, String> {
        if self.all.is_empty() {
            return Err("nobody in it has a position".into());
        }
        let (min, max) =
            self.all.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it.at), max.max(it.at)));
        let (origin, across) = ((min.midpoint(max) * unit).round(), (max - min).max_element() * unit);
        if across > WIDEST {
            return Err(format!(
                "its people are spread over {across:.0} m, but the limit is {WIDEST}; is its unit right?"
            ));
        }
        match origin.abs().max_element() {
            far if far > FURTHEST => {
                Err(format!("its people are {far:e} m from (0, 0), but the limit is {FURTHEST:e}; is its unit right?"))
            }
            _ => Ok(origin),
        }
    }

    /// `rate` is how far `when` rises in a second.
    fn note_doubts(&self, unit: f64, rate: f64, notes: &mut Vec<String>) {
        let speed = median(self.moves().map(|[a, b]| a.at.distance(b.at) * unit * rate / (b.when - a.when)));
        if let Some(speed) = speed.filter(|&it| it > LIKELY_SPEEDS.1 || it > 0.0 && it < LIKELY_SPEEDS.0) {
            notes.push(format!("its people move at {speed:.2} m/s; are its unit and its frame rate right?"));
        }
        if self.people.len() > 1 && self.all.iter().all(|sample| sample.at.y == self.all[0].at.y) {
            notes.push("everyone has the same y; if the ground is x and z, give --columns".into());
        }
    }
}
