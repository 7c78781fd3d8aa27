//! The cheapest controller.

use super::{AnimationController, AnimationKind, Movement};
use crate::anim::{AnimationSet, Pose};
use glam::Vec2;

pub(super) fn kind() -> AnimationKind {
    AnimationKind::new("frozen", "keeps the last pose, and only turns", &[], |_| Frozen)
}

struct Frozen;

impl AnimationController for Frozen {
    fn animate(&self, _: &AnimationSet, movement: &Movement, pose: &mut Pose) {
        if movement.heading != Vec2::ZERO {
            pose.facing = movement.heading;
        }
    }
}
