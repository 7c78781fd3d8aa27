use crate::scenario::ScenarioLoader;
use crate::sim::setup::Setup;
use crate::sim::story::{Journal, Take};
use crate::sim::{Checkpoint, Command, Random};
use glam::Vec2;
use std::sync::Arc;

fn setup(count: &str) -> Arc<Setup> {
    ScenarioLoader::new().set("crowd.0.count", count).open("office").unwrap().setup
}

/// With commands and an edit, and the hash after each step.
fn eventful_run(steps: u64) -> (Take, Vec<u64>) {
    let mut take = Take::new(Journal::new(setup("60"))).rewindable();
    let mut hashes = vec![take.simulation.state_hash()];
    for step in 0..steps {
        match step {
            30 => take.simulation.send(Command::take_control(5)),
            40 => take.simulation.send(Command::drive(5, Vec2::X)),
            80 => take.simulation.send(Command::kill([7, 8])),
            160 => take.revise(setup("90")),
            200 => take.simulation.send(Command::shut(&take.simulation.setup().exits[0].name)),
            260 => take.simulation.send(Command::release(5)),
            _ => {}
        }
        take.improvise();
        hashes.push(take.simulation.state_hash());
    }
    (take, hashes)
}

#[test]
fn any_step_is_found_again_in_any_order() {
    let ((mut take, hashes), mut random) = (eventful_run(400), Random::for_test(1));
    for step in [160, 161, 80, 81, 0, 400].into_iter().chain((0..25).map(|_| random.index(401))) {
        take.seek(step as u64);
        assert_eq!(take.simulation.state_hash(), hashes[step], "step {step}");
    }
}

#[test]
fn a_run_that_goes_on_from_before_an_edit_has_it_and_forgets_the_rest() {
    let (mut take, _) = eventful_run(300);
    for time in [3.0, 0.0, 14.0, 3.5] {
        take.wind(time);
        assert!((take.simulation.time() - time).abs() < 1e-9 && take.simulation.setup().crowds[0].people.len() == 90);
    }
    (0..100).for_each(|_| take.improvise());
    assert_eq!((take.journal.steps, take.simulation.tally().dead, take.journal.inputs.len()), (170, 0, 3));
    let mut again = Take::new(take.journal.clone());
    again.seek(170);
    assert_eq!(again.simulation.state_hash(), take.simulation.state_hash());
}

#[test]
fn with_no_workings_everyone_finds_their_way_again() {
    for controller in ["pedestrian", "orca", "layered"] {
        let setup = ScenarioLoader::new().controller(controller).open("fire-drill").unwrap().setup;
        let [mut first, mut second] = [(); 2].map(|()| Take::new(Journal::new(setup.clone())));
        first.seek(400);
        second.restore(Checkpoint { workings: None, ..first.simulation.checkpoint().unwrap() });
        assert_eq!(second.simulation.state_hash(), first.simulation.state_hash());
        while !second.is_over() {
            second.step();
        }
        assert_eq!(second.simulation.tally().left(), 400, "{controller}");
    }
}
