//! Random numbers that depend on who asks and when, never on the order in which agents are served.

use super::simd::Lanes;
use glam::Vec2;

/// What numbers are drawn for. Each purpose has a stream of its own, so a new draw never shifts another.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Count = 1,
    Body,
    Placement,
    Goal,
    Controller,
    Noise,
    Looks,
    Task,
    Source,
    Reaction,
    Priority,
    Partition,
    Objects,
    Temper,
}

/// A stream of random numbers for one agent at one step (the SplitMix64 generator of Steele, Lea and Flood, 2014).
#[derive(Clone, Debug)]
pub struct Random(u64);

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Spreads every bit of the input over the whole result.
#[inline(always)]
pub(crate) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Random {
    #[inline(always)]
    pub(crate) fn new(seed: u64, purpose: Purpose, id: u32, step: u32) -> Self {
        let stream = scramble(scramble(seed).wrapping_add(purpose as u64));
        Self(scramble(stream ^ (u64::from(id) << 32 | u64::from(step))))
    }

    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        scramble(self.0)
    }

    /// Another stream, which leaves this one free to go on.
    pub(crate) fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    /// A number from `low` up to `high`, all equally likely.
    #[inline(always)]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A number from 0 up to 1, fine enough to choose among millions of shares.
    pub(crate) fn share(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number below `count`.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// A point of the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }

    /// A standard normal number, cut to the range from `low` to `high`, which must hold zero.
    pub(crate) fn normal_between(&mut self, low: f64, high: f64) -> f64 {
        // By rejection, so that the value does not depend on how a platform rounds logarithms and cosines.
        loop {
            let value = low + (high - low) * self.share();
            if self.share() < (-0.5 * value * value).exp() {
                return value;
            }
        }
    }
}

/// One number for each agent that holds for some steps, cheap enough for SIMD kernels to draw in every step.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    key: u32,
    step: u32,
    period_shift: u32,
}

impl Noise {
    /// `period` is in steps, and is rounded down to a power of two.
    pub fn new(seed: u64, step: u32, period: u32) -> Self {
        Self { key: Random::new(seed, Purpose::Noise, 0, 0).bits() as u32, step, period_shift: period.max(1).ilog2() }
    }

    /// From -1 to 1, for the bits of an id in each lane. Agents change their numbers in different steps.
    #[inline(always)]
    pub fn of<V: Lanes>(self, mut ids: V) -> V {
        for lane in ids.lanes_mut() {
            *lane = self.of_one(lane.to_bits());
        }
        ids
    }

    #[inline(always)]
    fn of_one(self, id: u32) -> f32 {
        let mix = |bits: u32| (bits ^ bits >> 16).wrapping_mul(0x9e37_79b1);
        let period = self.step.wrapping_add(id) >> self.period_shift;
        mix(mix(mix(id ^ self.key).wrapping_add(period))) as i32 as f32 * (-1.0 / i32::MIN as f32)
    }
}

#[cfg(test)]
impl Random {
    pub(crate) fn for_test(seed: u64) -> Self {
        Self::new(seed, Purpose::Controller, 0, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cut_normal_has_the_textbook_spread() {
        let draws: Vec<f64> =
            (0..50_000).map(|id| Random::new(1, Purpose::Body, id, 0).normal_between(-2.5, 2.5)).collect();
        let moment = |power| draws.iter().map(|value| value.powi(power)).sum::<f64>() / draws.len() as f64;
        assert!(moment(1).abs() < 0.015);
        // 1 - 2 a pdf(a) / (2 cdf(a) - 1) at a = 2.5.
        assert!((moment(2) - 0.9113).abs() < 0.015);
    }
}
