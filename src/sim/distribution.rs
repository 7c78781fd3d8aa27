//! A crowd's numbers: one value, or a normal distribution.

use super::Random;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// In standard deviations.
const CUT: f64 = 2.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Distribution {
    pub mean: f64,
    pub sd: f64,
    /// It holds the mean.
    pub range: RangeInclusive<f64>,
}

impl Distribution {
    /// Cut at 2.5 standard deviations, and at the ends of the range.
    pub fn draw(&self, random: &mut Random) -> f64 {
        if self.sd == 0.0 {
            return self.mean;
        }
        let deviations = |value: &f64| ((value - self.mean) / self.sd).clamp(-CUT, CUT);
        self.mean + self.sd * random.normal_between(deviations(self.range.start()), deviations(self.range.end()))
    }

    /// The least and the most that it gives.
    pub fn span(&self) -> [f64; 2] {
        [-CUT, CUT].map(|cut| (self.mean + cut * self.sd).clamp(*self.range.start(), *self.range.end()))
    }
}
