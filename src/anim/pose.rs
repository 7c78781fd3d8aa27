//! How one person holds themselves.

use super::{Clip, KEYFRAMES};
use glam::Vec2;

/// What a controller sets. It is kept from frame to frame, also when another controller takes over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    /// The unit vector that the body faces along.
    pub facing: Vec2,
    /// The speed that its clips were chosen for, in m/s.
    pub speed: f32,
    /// How far through its stride it is, from 0 to 1. At 0 the left foot is furthest forward.
    pub stride_phase: f32,
    /// For the controller's own use. It is zero when a controller takes over.
    pub memory: [f32; 2],
    /// Two places among the baked keyframes, and how much the second counts.
    pub(crate) keyframes: [f32; 2],
    pub(crate) blend: f32,
}

impl Pose {
    /// Shows one clip, at a phase from 0 to 1.
    #[inline]
    pub fn show(&mut self, clip: &Clip, phase: f32) {
        (self.keyframes, self.blend) = ([clip.keyframe(phase); 2], 0.0);
    }

    /// Mixes a `share`, from 0 to 1, of a clip into the one that shows most.
    #[inline]
    pub fn mix_in(&mut self, clip: &Clip, phase: f32, share: f32) {
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        (self.keyframes, self.blend) = ([self.keyframes[usize::from(self.blend > 0.5)], clip.keyframe(phase)], share);
    }

    /// How much of a clip shows, from 0 to 1.
    #[inline]
    pub fn share_of(&self, clip: &Clip) -> f32 {
        let counts = |keyframe: f32| f32::from((0.0..=KEYFRAMES as f32).contains(&(keyframe - clip.keyframe(0.0))));
        counts(self.keyframes[0]) * (1.0 - self.blend) + counts(self.keyframes[1]) * self.blend
    }

    /// Moves the stride on by `distance`, if a whole one covers `stride`.
    #[inline]
    pub fn step(&mut self, distance: f32, stride: f32) {
        // As in `fraction`.
        const LARGE: f32 = (3 << 22) as f32;
        let phase = self.stride_phase + distance * stride.recip();
        if phase.abs() < 1e6 {
            self.stride_phase = phase - (phase - 0.5 + LARGE - LARGE);
        }
    }

    /// Turns about a `share` of the way to a unit vector. A zero one leaves it as it is.
    #[inline]
    pub fn turn_towards(&mut self, heading: Vec2, share: f32) {
        let side = self.facing.perp();
        let aim =
            if self.facing.dot(heading) < 0.0 && share < 0.9 { side * side.dot(heading).signum() } else { heading };
        self.facing = self.facing.lerp(aim, share).normalize_or(self.facing);
    }
}

/// From 0 to 1. Adding a large number rounds away the fraction; `floor` is a call on plain x86-64.
#[inline]
pub(super) fn fraction(number: f64) -> f32 {
    const LARGE: f64 = (3_u64 << 51) as f64;
    (number - (number - 0.5 + LARGE - LARGE)) as f32
}

#[cfg(test)]
mod tests {
    #[test]
    fn fractions_are_those_above_the_floor() {
        assert_eq!([0.25, -0.25, 7.5, 1e9 + 0.125].map(super::fraction), [0.25, 0.75, 0.5, 0.125]);
    }
}
