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
    fn animate(&self, clips: &AnimationSet, movement: &Movement, pose: &mut Pose) {
        let (speed, idle) = (movement.velocity.length(), clips.idle());
        if movement.heading != Vec2::ZERO {
            pose.facing = movement.heading;
        }
        let gait = match clips.gaits() {
            [.., walk, run] if run.role() == Role::Run && speed < RUN_FROM as f32 => walk,
            gaits => gaits.last().unwrap_or(idle),
        };
        pose.speed = speed;
        pose.step(speed * movement.elapsed, gait.stride());
        // In a dense crowd it goes either way at random, and indexing takes no branch.
        let choices = [idle.keyframe(movement.phase_of(idle)), gait.keyframe(pose.stride_phase)];
        (pose.keyframes, pose.blend) = ([choices[usize::from((speed > WALK_FROM) & (gait.speed() > 0.0))]; 2], 0.0);
    }
}
