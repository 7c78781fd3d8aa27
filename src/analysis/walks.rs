//! How each person has fared, and the scores that steering is judged by.

use super::areas::Mean;
use super::overlaps::Overlaps;
use crate::sim::story::SAME_TIME;
use crate::sim::{AgentId, Snapshot, Status};
use glam::DVec2;
use serde::Serialize;

/// The power that walking takes: so many W/kg, and so many more for each (m/s)². Guy and others, "PLEdestrians", 2010.
const EFFORT: (f64, f64) = (2.23, 1.26);
/// Accelerations are taken between velocities over this many seconds, which hides rounding and the sway of a head.
const STRIDE: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Remaining,
    /// By an exit, or by none.
    Left(Option<usize>),
    Dead,
}

#[derive(Clone)]
pub(crate) struct Walk {
    pub id: AgentId,
    /// The numbers of crowds and exits are those of this stage.
    pub stage: usize,
    pub crowd: u16,
    pub fate: Fate,
    /// Each with its time, in the scenario's coordinates.
    pub start: (f64, DVec2),
    pub end: (f64, DVec2),
    /// In metres, J/kg, and seconds.
    pub distance: f64,
    pub effort: f64,
    pub overlap_seconds: f64,
    acceleration: Mean,
    /// Where the present stride began, and the velocity of the one before.
    stride: ((f64, DVec2), Option<DVec2>),
}

impl Walk {
    fn begin(id: AgentId, now: (f64, DVec2)) -> Self {
        let (stage, crowd, distance, effort, overlap_seconds, acceleration) = Default::default();
        let (fate, start, end, stride) = (Fate::Remaining, now, now, (now, None));
        Self { id, stage, crowd, fate, start, end, distance, effort, overlap_seconds, acceleration, stride }
    }

    pub fn seconds(&self) -> f64 {
        self.end.0 - self.start.0
    }

    /// In m/s².
    pub fn acceleration(&self) -> Option<f64> {
        self.acceleration.get()
    }

    fn go_on(&mut self, now @ (time, at): (f64, DVec2)) {
        let (seconds, metres) = (time - self.end.0, at.distance(self.end.1));
        self.effort += EFFORT.0 * seconds + EFFORT.1 * metres * metres / seconds;
        (self.distance, self.end) = (self.distance + metres, now);
        let ((since, from), before) = self.stride;
        if time - since > STRIDE - SAME_TIME {
            let velocity = (at - from) / (time - since);
            self.acceleration.add(before.map(|before| before.distance(velocity) / (time - since)), time - since);
            self.stride = (now, Some(velocity));
        }
    }
}

/// Means over the people, but for the overlaps.
#[derive(Clone, Serialize)]
pub(crate) struct Scores {
    pub people: u64,
    /// The pairs that overlap in a frame, for each hundred people; and the deepest ever, in metres.
    pub overlaps: Option<f64>,
    pub deepest_overlap: f64,
    pub path_length: Option<f64>,
    pub time: Option<f64>,
    pub effort: Option<f64>,
    pub acceleration: Option<f64>,
}

#[derive(Clone, Default)]
struct Sums {
    people: u64,
    means: [Mean; 4],
}

impl Sums {
    fn add(&mut self, walk: &Walk) {
        let figures = [Some(walk.distance), Some(walk.seconds()), Some(walk.effort), walk.acceleration()];
        self.means.iter_mut().zip(figures).for_each(|(mean, figure)| mean.add(figure, 1.0));
        self.people += 1;
    }
}

#[derive(Default)]
pub(crate) struct Walks {
    /// By id. Some may be out of sight for a while.
    open: Vec<Walk>,
    spare: Vec<Walk>,
    /// The time of the first frame.
    start: Option<f64>,
    finished: Sums,
    search: Overlaps,
    overlaps: Mean,
    deepest: f32,
    /// By index in the frame.
    is_overlapping: Vec<bool>,
}

impl Walks {
    /// Tells of each walk that has come to its end.
    pub fn add(&mut self, frame: &Snapshot, mut tell: impl FnMut(&Walk) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.start.get_or_insert(frame.time);
        self.find_overlaps(frame);
        std::mem::swap(&mut self.open, &mut self.spare);
        let mut earlier = self.spare.drain(..).peekable();
        for (index, &id) in frame.ids.iter().enumerate() {
            self.open.extend(std::iter::from_fn(|| earlier.next_if(|walk| walk.id < id)));
            let (now, status) =
                ((frame.time, frame.origin + frame.positions[index].truncate().as_dvec2()), frame.statuses[index]);
            let mut walk = match earlier.next_if(|walk| walk.id == id) {
                Some(walk) if walk.fate == Fate::Dead => {
                    self.open.push(walk);
                    continue;
                }
                Some(mut walk) => {
                    walk.overlap_seconds += if self.is_overlapping[index] { frame.dt } else { 0.0 };
                    walk.go_on(now);
                    walk
                }
                None => Walk::begin(id, now),
            };
            (walk.stage, walk.crowd) = (frame.stage, frame.crowds[index]);
            if status == Status::Left {
                let place = frame.exits_taken.binary_search_by_key(&id, |&(id, _)| id);
                walk.fate = Fate::Left(place.ok().map(|place| frame.exits_taken[place].1));
                self.finished.add(&walk);
                tell(&walk)?;
            } else {
                walk.fate = if status == Status::Dead { Fate::Dead } else { Fate::Remaining };
                self.open.push(walk);
            }
        }
        self.open.extend(earlier);
        Ok(())
    }

    /// Those who have left do not count: until the next frame, they all seem to stand where they did so.
    fn find_overlaps(&mut self, frame: &Snapshot) {
        let is_there = |index: usize| !matches!(frame.statuses[index], Status::Dead | Status::Left);
        let (mut pairs, people) = (0.0, (0..frame.ids.len()).filter(|&index| is_there(index)).count() as f64);
        self.is_overlapping.clear();
        self.is_overlapping.resize(frame.ids.len(), false);
        self.search.find(frame, |pair, depth| {
            if pair.into_iter().all(is_there) {
                pair.into_iter().for_each(|index| self.is_overlapping[index] = true);
                (pairs, self.deepest) = (pairs + 1.0, self.deepest.max(depth));
            }
        });
        self.overlaps.add((people > 0.0).then(|| 100.0 * pairs / people), people);
    }

    /// Those of the dead too, but for any who had died before a first frame in the midst of the run.
    pub fn unfinished(&self) -> impl Iterator<Item = &Walk> {
        let late_start = self.start.filter(|&start| start > 0.0);
        self.open.iter().filter(move |walk| walk.fate != Fate::Dead || Some(walk.end.0) != late_start)
    }

    pub fn scores(&self) -> Scores {
        let mut sums = self.finished.clone();
        self.unfinished().for_each(|walk| sums.add(walk));
        let [path_length, time, effort, acceleration] = sums.means.map(Mean::get);
        let (overlaps, deepest_overlap) = (self.overlaps.get(), (f64::from(self.deepest) * 1e4).round() / 1e4);
        Scores { people: sums.people, overlaps, deepest_overlap, path_length, time, effort, acceleration }
    }
}
