//! Where time goes.

use std::time::Duration;

/// The share that the latest time has in a recent one.
const SMOOTHING: f32 = 0.1;

pub(super) fn smoothed(recent: Duration, latest: Duration) -> Duration {
    recent.mul_f32(1.0 - SMOOTHING) + latest.mul_f32(SMOOTHING)
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub name: &'static str,
    pub total: Duration,
    /// For one turn, smoothed.
    pub recent: Duration,
}

/// The wall time of each stage, in the order in which they first ran.
#[derive(Clone, Default)]
pub(crate) struct Timings(pub Vec<Timing>);

impl Timings {
    pub fn add(&mut self, name: &'static str, time: Duration) {
        match self.0.iter_mut().find(|timing| timing.name == name) {
            Some(Timing { total, recent, .. }) => (*total, *recent) = (*total + time, smoothed(*recent, time)),
            None => self.0.push(Timing { name, total: time, recent: time }),
        }
    }

    /// One turn of all stages. Those that had none are forgotten, and those of one name are summed.
    pub fn add_turn(&mut self, turn: impl Iterator<Item = (&'static str, Duration)> + Clone) {
        self.0.retain(|timing| turn.clone().any(|(name, _)| name == timing.name));
        let mut sums = Self::default();
        turn.for_each(|(name, time)| sums.add(name, time));
        sums.0.iter().for_each(|sum| self.add(sum.name, sum.total));
    }

    pub fn slowest(&self) -> Option<Timing> {
        self.0.iter().copied().max_by_key(|timing| timing.recent)
    }
}
