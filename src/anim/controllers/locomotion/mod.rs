//! Picks, blends and paces clips by the speed, so that feet stay put, and turns smoothly.
//!
//! Walks blend with each other by speed. A walk and a run put their feet down at different times, so no blend of them
//! stands firm: it lasts only for the moment that someone breaks into a run.

use super::{AnimationController, AnimationKind, Movement};
use crate::anim::{AnimationSet, Clip, Pose, Role};
use crate::sim::Parameter;
use glam::FloatExt;

/// Where people change between walking and running, in m/s.
pub(super) const RUN_FROM: f64 = 2.1;
/// Someone keeps their gait until they are this far past the change, in m/s.
const GAIT_MARGIN: f32 = 0.1;
/// The seconds that the change takes.
const GAIT_CHANGE: f32 = 0.25;
/// The speeds over which standing becomes walking, in m/s.
const STARTING: [f32; 2] = [0.04, 0.4];
const SPEED_LAG: f32 = 0.12; // s
/// A simulation may reach full speed in one step, but a body gains no more than this many m/s², and this many more for
/// each m/s that it has.
const ACCELERATION: (f32, f32) = (2.0, 5.0);

const PARAMETERS: [Parameter; 2] = [
    Parameter::new("run_from", "m/s", 0.5..=20.0, RUN_FROM, "the speed at which walking becomes running"),
    Parameter::new("turn_lag", "s", 0.0..=5.0, 0.18, "how long the body takes to follow a turn"),
];

pub(super) fn kind() -> AnimationKind {
    let help = "blends and paces standing, walking and running, so that feet do not slide";
    AnimationKind::new("locomotion", help, &PARAMETERS, |values| Locomotion {
        run_from: values.get("run_from"),
        turn_lag: values.get("turn_lag"),
    })
}

struct Locomotion {
    run_from: f32,
    turn_lag: f32,
}

impl AnimationController for Locomotion {
    fn animate(&self, clips: &AnimationSet, movement: &Movement, pose: &mut Pose) {
        let speed = movement.velocity.length();
        let most = (ACCELERATION.0 + ACCELERATION.1 * pose.speed) * movement.elapsed;
        pose.speed += ((speed - pose.speed) * movement.easing(SPEED_LAG)).min(most);
        pose.turn_towards(movement.heading, movement.easing(self.turn_lag));
        let (slower, faster, share) = self.choose(clips, movement, pose);
        if faster.speed() > 0.0 {
            // Someone who is pushed back steps back.
            let is_backing = movement.velocity.dot(pose.facing) < -0.5 * speed;
            // Blended with standing, the steps shorten too; but not so far that the feet patter.
            let stride = slower.stride().lerp(faster.stride(), share).max(0.3 * faster.stride());
            let distance = speed.min(2.0 * pose.speed) * movement.elapsed;
            pose.step(if is_backing { -distance } else { distance }, stride);
        }
        let [first, second] =
            [slower, faster].map(|clip| if clip.speed() > 0.0 { pose.stride_phase } else { movement.phase_of(clip) });
        pose.show(slower, first);
        pose.mix_in(faster, second, share);
    }
}

impl Locomotion {
    /// Two clips, and how much the second counts.
    fn choose<'a>(&self, clips: &'a AnimationSet, movement: &Movement, pose: &Pose) -> (&'a Clip, &'a Clip, f32) {
        let mut walks = clips.gaits();
        if let [.., walk, run] = walks
            && run.role() == Role::Run
        {
            let running = pose.share_of(run);
            let wants_to_run = pose.speed > self.run_from + GAIT_MARGIN * (1.0 - 2.0 * running);
            let change = movement.elapsed / GAIT_CHANGE;
            // However suddenly someone stops, they are out of their run by half its speed.
            let running = (running + if wants_to_run { change } else { -change })
                .min(4.0 * pose.speed / self.run_from - 2.0)
                .min(1.0);
            if running > 0.0 {
                return (walk, run, running);
            }
            walks = &walks[..walks.len() - 1];
        }
        let mut slower = clips.idle();
        for walk in walks {
            let [from, to] = if slower.speed() > 0.0 { [slower.speed(), walk.speed()] } else { STARTING };
            if pose.speed < to {
                return (slower, walk, f32::inverse_lerp(from, to, pose.speed).max(0.0));
            }
            slower = walk;
        }
        (slower, slower, 0.0)
    }
}

#[cfg(test)]
mod tests;
