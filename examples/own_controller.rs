//! Throng with one more controller: `cargo run --release --example own_controller -- office --controller polite`

use throng::Registry;
use throng::glam::Vec2;
use throng::sim::{ControllerKind, EachAgent, Parameter};

fn main() -> std::process::ExitCode {
    let parameters = [Parameter::new("space", "m", 0.1..=3.0, 0.8, "the distance it likes to keep")];
    let polite =
        ControllerKind::new("polite", "follows its route, and steps away from others", &parameters, |values| {
            let space = values.get("space");
            EachAgent::new(space, move |agent, around| {
                let offsets = around.neighbours.iter().map(|other| agent.position() - other.position());
                let push: Vec2 =
                    offsets.map(|offset| offset.normalize_or_zero() * (1.0 - offset.length() / space)).sum();
                agent.preferred_velocity() + push * agent.speed()
            })
        });
    let mut registry = Registry::default();
    registry.add_controller(polite);
    throng::cli::main(registry)
}
