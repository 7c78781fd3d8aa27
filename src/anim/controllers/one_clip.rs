//! One clip at a time, with no blends: half the work for the vertex shader.

use super::locomotion::RUN_FROM;
use super::{AnimationController, AnimationKind, Movement};
use crate::anim::{AnimationSet, Pose, Role};
use glam::Vec2;

/// Slower than this is standing, in m/s.
const WALK_FROM: f32 = 0.15;

pub(super) fn kind() -> AnimationKind {
    AnimationKind::new("one-clip", "stands, walks or runs, with no blends", &[], |_| OneClip)
}

pub(crate) struct OneClip;

impl AnimationController for OneClip {
    #[inline]
    fn animate(&self, clips: &AnimationSet, movement: &Movement, pose: &mut Pose) {
        pose.speed = movement.velocity.length();
        if movement.heading != Vec2::ZERO {
            pose.facing = movement.heading;
        }
        let gait = match clips.gaits() {
            [.., walk, run] if run.role() == Role::Run && pose.speed < RUN_FROM as f32 => Some(walk),
            gaits => gaits.last(),
        };
        match gait {
            Some(gait) if pose.speed > WALK_FROM => {
                pose.step(pose.speed * movement.elapsed, gait.stride());
                pose.show(gait, pose.stride_phase);
            }
            _ => pose.show(clips.idle(), movement.phase_of(clips.idle())),
        }
    }
}
