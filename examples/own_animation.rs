//! Throng with one more animation controller, for people who wave whenever they stand:
//! `cargo run --release --example own_animation -- gallery --set render.animation=greeter --set crowd.0.speed=0`

use throng::Registry;
use throng::anim::{AnimationController, AnimationKind, AnimationSet, Movement, Pose, Role};
use throng::sim::Parameter;

struct Greeter {
    /// In m/s.
    waves_below: f32,
}

impl AnimationController for Greeter {
    fn animate(&self, clips: &AnimationSet, movement: &Movement, pose: &mut Pose) {
        let speed = movement.velocity.length();
        let (walk, wave) = (clips.find(Role::Walk), clips.find(Role::Wave).unwrap_or(clips.idle()));
        pose.turn_towards(movement.heading, movement.easing(0.2));
        if let Some(walk) = walk {
            pose.step(speed * movement.elapsed, walk.stride());
            pose.show(walk, pose.stride_phase);
        }
        // The pose remembers how far the wave has faded in.
        let wanted = f32::from(speed < self.waves_below || walk.is_none());
        pose.memory[0] += (wanted - pose.memory[0]) * movement.easing(0.25);
        pose.mix_in(wave, movement.phase_of(wave), pose.memory[0]);
    }
}

fn main() -> std::process::ExitCode {
    let parameters = [Parameter::new("waves_below", "m/s", 0.0..=2.0, 0.2, "the speed under which it waves")];
    let mut registry = Registry::default();
    registry.add_animation(AnimationKind::new("greeter", "walks, and waves when it stands", &parameters, |values| {
        Greeter { waves_below: values.get("waves_below") }
    }));
    throng::cli::main(registry)
}
