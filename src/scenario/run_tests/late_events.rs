//! Events that an edit adds for a time that has passed.

use crate::scenario::ScenarioLoader;
use crate::sim::setup::Setup;
use crate::sim::{Command, Simulation};
use std::sync::Arc;

/// The first walks to (8, 2) and stays. The second waits at (20, 10) for the bell, and then leaves.
fn hall(events: &str) -> Arc<Setup> {
    let text = format!(
        r#"
        world.walkable = [0, 0, 30, 12]
        exit = [{{ name = "east", area = [29, 5, 30, 7] }}]
        door = [{{ name = "gate", area = [14, 0, 15, 2] }}]
        crowd = [
            {{ positions = [[2, 2]], speed = 1.34, goals = [{{ at = [8, 2] }}] }},
            {{ positions = [[20, 10]], speed = 1.34, goals = [{{ wait = "bell" }}, {{ exit = "east" }}] }},
        ]
        event = [{{ name = "bell" }}, {events}]
        "#
    );
    ScenarioLoader::new().parse(&text).unwrap().setup
}

fn run_for(simulation: &mut Simulation, seconds: u32) {
    (0..20 * seconds).for_each(|_| simulation.step());
}

fn after_ten_seconds(events: &str) -> Simulation {
    let mut simulation = Simulation::new(hall(events));
    run_for(&mut simulation, 10);
    simulation
}

#[test]
fn a_late_event_shuts_and_opens_unless_a_later_one_has_undone_that() {
    let mut simulation = after_ten_seconds("");
    let shut = "{ time = 5, shut = ['east', 'gate'] }";
    let opened = format!("{shut}, {{ time = 9, open = 'gate' }}");
    let shut_before_that = format!("{opened}, {{ time = 7, shut = 'gate' }}");
    for (events, is_gate_shut) in [(shut, true), (opened.as_str(), false), (shut_before_that.as_str(), false)] {
        simulation.revise(hall(events), false);
        simulation.step();
        let snapshot = simulation.snapshot();
        assert_eq!((snapshot.shut_exits, snapshot.shut_doors), (vec![true], vec![is_gate_shut]), "{events}");
    }
}

#[test]
fn a_late_kill_happens_and_one_that_is_done_does_not_happen_again() {
    let mut simulation = after_ten_seconds("{ time = 1, kill = [7, 1, 9, 3] }");
    for time in [1, 2] {
        let events = format!("{{ time = 0.5, kill = [19, 9, 21, 11] }}, {{ time = {time}, kill = [7, 1, 9, 3] }}");
        simulation.revise(hall(&events), false);
        simulation.step();
        assert_eq!([1, 2].map(|id| simulation.agent(id).is_some()), [true, false]);
    }
}

#[test]
fn a_kill_that_is_taken_out_of_the_past_and_put_back_does_not_happen_again() {
    let kill = |time| format!("{{ time = {time}, kill = [7, 1, 9, 3] }}");
    let mut simulation = after_ten_seconds(&kill(1));
    for events in [String::new(), kill(1), kill(60), kill(2)] {
        simulation.revise(hall(&events), false);
        simulation.step();
        assert_eq!(simulation.tally().dead, 0, "{events}");
    }
    simulation.revise(hall(""), false);
    let other = "{ time = 9, kill = [19, 9, 21, 11] }";
    for events in [other.into(), format!("{other}, {}", kill(1))] {
        simulation.revise(hall(&events), false);
        simulation.step();
        assert_eq!([1, 2].map(|id| simulation.agent(id).is_some()), [true, false], "{events}");
    }
}

#[test]
fn an_event_that_is_moved_into_the_past_happens() {
    let mut simulation = after_ten_seconds("{ time = 60, kill = [7, 1, 9, 3] }");
    simulation.revise(hall("{ time = 9, kill = [7, 1, 9, 3] }"), false);
    assert_eq!(simulation.tally().dead, 1);
}

#[test]
fn a_second_alarm_sounds_but_the_first_does_not_sound_again() {
    let first = "{ time = 9, alarm = true }";
    let mut simulation = after_ten_seconds(first);
    simulation.send(Command::walk_to([1, 2], glam::Vec2::ZERO));
    simulation.step();
    simulation.revise(hall(first), false);
    run_for(&mut simulation, 40);
    assert_eq!(simulation.tally().left(), 0);
    simulation.revise(hall(&format!("{first}, {{ time = 49, alarm = true }}")), false);
    run_for(&mut simulation, 40);
    assert_eq!(simulation.tally().left(), 2);
}

#[test]
fn a_late_name_ends_the_wait_for_it() {
    let mut simulation = after_ten_seconds("");
    simulation.revise(hall("{ time = 9, name = 'bell' }"), false);
    run_for(&mut simulation, 20);
    assert_eq!(simulation.tally().left(), 1);
}
