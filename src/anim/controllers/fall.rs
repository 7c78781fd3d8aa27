//! The dead fall, and stay down.

use crate::anim::{AnimationSet, Pose};

/// The fall takes over from the last pose in this time, in seconds.
const FADE: f32 = 0.2;

/// The longest that someone stays up, in seconds, so that those who die together do not fall together.
const STAGGER: f32 = 0.45;

/// Poses someone who died `seconds` ago. `chance` is their own, from 0 to 1.
pub(crate) fn animate(clips: &AnimationSet, seconds: f32, chance: f32, pose: &mut Pose) {
    let (death, last) = (clips.death(), pose.keyframes[0]);
    let phase = (seconds - STAGGER * chance) / death.duration();
    match seconds / FADE {
        1.0.. => pose.show(death, phase),
        share => (pose.keyframes, pose.blend) = ([last, death.keyframe(phase)], share),
    }
    pose.speed = 0.0;
}
