//! The `trails` overlay.

use crate::sim::geometry::Bounds;
use crate::sim::simulation::thinned;
use crate::sim::{AgentId, DebugDraw, Snapshot};
use glam::Vec2;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

/// A trail has a point for each interval, in seconds, and this many of them.
const INTERVAL: f64 = 0.4;
const POINTS: u64 = 16;

/// Where the people in view have been, by the number of the interval.
#[derive(Default)]
pub(super) struct Trails(BTreeMap<u64, HashMap<AgentId, Vec2>>);

fn some_in(crowd: &Snapshot, view: Bounds) -> impl Iterator<Item = (AgentId, Vec2)> {
    let all = crowd.ids.iter().copied().zip(crowd.positions.iter().map(|position| position.truncate()));
    thinned(all.filter(move |&(_, position)| view.contains(position)), |&(id, _)| id)
}

fn intervals_up_to(time: f64) -> RangeInclusive<u64> {
    let last = (time / INTERVAL + 1e-6) as u64;
    last.saturating_sub(POINTS - 1)..=last
}

impl Trails {
    /// The times that it has not seen, of those that a trail at `time` goes through.
    pub fn gaps(&self, time: f64) -> Vec<f64> {
        intervals_up_to(time).filter(|number| !self.0.contains_key(number)).map(|it| it as f64 * INTERVAL).collect()
    }

    pub fn note(&mut self, crowd: &Snapshot, time: f64, view: Bounds) {
        self.0.entry(*intervals_up_to(time).end()).or_insert_with(|| some_in(crowd, view).collect());
    }

    pub fn draw(&mut self, crowd: &Snapshot, view: Bounds, drawing: &mut DebugDraw) {
        self.0.retain(|number, _| intervals_up_to(crowd.time).contains(number));
        self.note(crowd, crowd.time, view);
        for (id, position) in some_in(crowd, view) {
            let past = self.0.values().rev().map_while(|places| places.get(&id).copied());
            drawing.path([position].into_iter().chain(past), 0xb0308f);
        }
    }
}
