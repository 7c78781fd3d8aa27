//! The dead fall, and stay down.

use crate::anim::{AnimationSet, Pose};

/// The fall takes over from the last pose in this time, in seconds.
const FADE: f32 = 0.2;

/// Poses someone who died `seconds` ago.
pub(crate) fn animate(clips: &AnimationSet, seconds: f32, pose: &mut Pose) {
    let (death, last) = (clips.death(), pose.keyframes[0]);
    match seconds / FADE {
        1.0.. => pose.show(death, seconds / death.duration()),
        share => (pose.keyframes, pose.blend) = ([last, death.keyframe(seconds / death.duration())], share),
    }
    pose.speed = 0.0;
}
