//! A random number for each agent that drifts smoothly, and needs no memory.

use crate::sim::random::Noise;
use crate::sim::simd::Lanes;
use crate::sim::simulation::Clock;

/// A quadratic B-spline in time, whose control points are seeded random numbers.
#[derive(Clone, Copy)]
pub(super) struct Meander {
    points: [Noise; 3],
    weights: [f32; 3],
}

impl Meander {
    /// `period` is the time from one control point to the next, in seconds.
    pub fn new(clock: Clock, period: f32) -> Self {
        let periods = f64::from(clock.step) * f64::from(clock.dt) / f64::from(period);
        let (first, gone) = (periods as u32, periods.fract() as f32);
        let left = 1.0 - gone;
        Self {
            points: [0, 1, 2].map(|point| Noise::new(clock.seed, first.wrapping_add(point), 1)),
            weights: [0.5 * left * left, 0.5 + gone * left, 0.5 * gone * gone],
        }
    }

    /// From -1 to 1, for the bits of an id in each lane.
    #[inline(always)]
    pub fn of<V: Lanes>(&self, id: V) -> V {
        let mut sum = V::zero();
        for (point, weight) in self.points.into_iter().zip(self.weights) {
            sum = sum + point.of(id) * V::splat(weight);
        }
        sum
    }
}
