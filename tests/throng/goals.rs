//! Each kind of goal, zones, levels of detail, and the agent in the user's hands.

use crate::support::*;
use glam::{DVec2, Vec2};
use throng::sim::{Command, Goal, Progress, Status, Task};

const HALL: &str = "world.walkable = [-20, -20, 20, 20]\n";

fn walker(goals: &str) -> String {
    format!("duration = 60\n{HALL}[[crowd]]\npositions = [[0, 0]]\nspeed = 1\ngoals = {goals}\n")
}

/// The times at which a track comes within reach of a point, after a second or more away.
fn visits(track: &[DVec2], point: [f64; 2]) -> Vec<f64> {
    let is_near = |step: usize| track[step].distance(point.into()) < 0.31;
    (1..track.len())
        .filter(|&step| is_near(step) && !(step.saturating_sub(20)..step).any(is_near))
        .map(|step| step as f64 * 0.05)
        .collect()
}

#[test]
fn a_facing_is_in_degrees_from_east_or_towards_a_point() {
    for (facing, direction) in [("90", Vec2::Y), ("-180", Vec2::NEG_X), ("[3, -9]", Vec2::NEG_Y)] {
        let mut simulation = simulation(&walker(&format!("[{{ at = [3, 0], facing = {facing} }}]")));
        run_until(&mut simulation, 8.0);
        assert!(simulation.snapshot().facings[0].abs_diff_eq(direction, 1e-5), "{facing}");
    }
}

#[test]
fn a_deadline_hurries_only_those_who_would_be_late_and_no_more_than_twofold() {
    for (by, earliest, latest) in [(30, 14.6, 15.2), (10, 9.0, 10.0), (2, 7.3, 8.2)] {
        let track = &tracks(&mut simulation(&walker(&format!("[{{ at = [15, 0], by = {by} }}]"))))[0];
        let arrival = visits(track, [15.0, 0.0])[0];
        assert!((earliest..=latest).contains(&arrival), "by {by}: {arrival}");
    }
}

#[test]
fn a_wait_lasts_its_time_however_it_is_written() {
    let [apart, joined] = ["{ at = [3, 0] }, { wait = 7 }", "{ at = [3, 0], wait = 7 }"]
        .map(|stop| tracks(&mut simulation(&walker(&format!("[{stop}, {{ at = [3, 5] }}]")))).remove(0));
    let sets_out = apart.iter().position(|point| point.y > 0.0).unwrap() as f64 * 0.05;
    assert!((sets_out - visits(&apart, [3.0, 0.0])[0] - 7.0).abs() < 0.16, "{sets_out}");
    assert_eq!(apart, joined);
}

#[test]
fn a_repeat_goes_round_so_many_times_or_for_ever() {
    let laps = |times| {
        let goals = format!("[{{ repeat = [{{ at = [5, 0] }}, {{ at = [0, 0] }}]{times} }}]");
        // It turns on the spot, so a lap takes 9 s.
        visits(&tracks(&mut simulation(&(walker(&goals) + "controller = 'orca'")))[0], [5.0, 0.0]).len()
    };
    assert_eq!([laps(", times = 3"), laps("")], [3, 7]);
}

#[test]
fn a_choice_follows_its_weights() {
    let mut simulation = simulation(&format!(
        "{HALL}exit = [{{ name = 'a', area = [-20, -20, 20, 20] }}, {{ name = 'b', area = [-20, -20, 20, 20] }}]
         [[crowd]]\ncount = 2000
         goals.choose = [{{ weight = 3, goals.exit = 'a' }}, {{ weight = 0, goals.wait = 9 }}, {{ goals.exit = 'b' }}]"
    ));
    run_until(&mut simulation, 0.2);
    // The standard deviation is 19.
    assert!(simulation.tally().left_by_exit[0].abs_diff(1500) < 60 && simulation.tally().remaining() == 0);
}

#[test]
fn a_tour_visits_every_stop_once_in_each_agents_own_order() {
    let stops = [[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]];
    let tracks = tracks(&mut simulation(&format!(
        "duration = 60\n{HALL}[[crowd]]\ncount = 60\narea = [-3, -3, 3, 3]\nspeed = 1.5
         controller = {{ name = 'orca', range = 0.1 }}
         goals = [{{ tour = [{{ at = [-9, -9] }}, {{ at = [9, -9] }}, {{ at = [0, 9] }}] }}, {{ exit = 'here' }}]"
    )));
    let order = |track: &Vec<DVec2>| {
        let times = stops.map(|stop| <[f64; 1]>::try_from(visits(track, stop)).unwrap()[0]);
        times.map(|time| times.iter().filter(|&&other| other < time).count())
    };
    assert_eq!(tracks.iter().map(order).collect::<std::collections::HashSet<_>>().len(), 6);
}

#[test]
fn a_crowd_comes_to_rest_in_its_area_or_around_its_point() {
    for (goal, reach) in [("area = [5, 5, 15, 15]", 5.3), ("at = [10, 10]", 5.0)] {
        let mut simulation = simulation(&format!("{HALL}[[crowd]]\ncount = 100\nspeed = 1.3\ngoals.{goal}"));
        run_until(&mut simulation, 70.0);
        let last = simulation.snapshot();
        assert!(last.statuses.iter().all(|&status| status == Status::Arrived), "{goal}");
        assert!(last.velocities.iter().all(|velocity| velocity.length() < 0.02), "{goal}");
        assert!(positions(&last).iter().all(|point| (*point - 10.0).abs().max_element() < reach), "{goal}");
    }
}

#[test]
fn random_goals_can_be_reached_and_lead_round_walls() {
    let tracks = tracks(&mut simulation(
        "duration = 200\nworld.walkable = [0, 0, 30, 10]\nobstacle = [{ area = [20, 0, 21, 10] }, { area = [9, 0, 10, 9] }]
         [[crowd]]\ncount = 5\narea = [0, 0, 8, 8]",
    ));
    assert!(tracks.iter().all(|track| length(track) > 120.0 && track.iter().any(|at| at.x > 11.0 && at.y < 7.0)));
}

#[test]
fn a_zone_changes_the_speed_of_those_in_it() {
    let zone = "[[zone]]\narea = [4, -2, 8, 2]\nfactor = 0.5";
    let track = &tracks(&mut simulation(&(walker("[{ at = [12, 0] }, { at = [12, 9] }]") + zone)))[0];
    assert!((visits(track, [12.0, 0.0])[0] - (11.7 + 4.0)).abs() < 0.15);
}

#[test]
fn levels_of_detail_follow_the_focus_with_hysteresis() {
    let mut simulation = simulation(&format!(
        "focus = [5, 0]\n{HALL}[[crowd]]\npositions = [[0, 0]]\ngoals.wait = 99
         controller = [{{ name = 'orca', within = 10 }}, {{ name = 'keep-right.lua', within = 20 }}, 'user']"
    ));
    let levels = [9.0, 10.9, 11.1, 10.1, 9.9, 21.9, 22.1, 20.1, 1.0].map(|distance| {
        simulation.send(Command::focus(Vec2::X * distance));
        simulation.step();
        simulation.agent(1).unwrap().level().unwrap()
    });
    assert_eq!(levels, [0, 0, 1, 1, 0, 1, 2, 2, 0]);
}

#[test]
fn the_users_agent_obeys_and_the_others_make_way() {
    let mut simulation = simulation(&format!(
        "{HALL}[[crowd]]\npositions = [[-8, 0]]\nspeed = 1\ngoals.at = [-8, 9]\n[[crowd]]\npositions = [[0, 0.1]]\ngoals.wait = 99"
    ));
    simulation.send(Command::take_control(1));
    simulation.send(Command::drive(1, Vec2::X));
    for _ in 0..200 {
        simulation.step();
        assert!(position_of(&simulation, 1).distance(position_of(&simulation, 2)) > 0.35);
    }
    assert!(position_of(&simulation, 1).abs_diff_eq(DVec2::new(2.0, 0.0), 0.1));
    simulation.send(Command::release(1));
    run_until(&mut simulation, 30.0);
    assert!(position_of(&simulation, 1).distance(DVec2::new(-8.0, 9.0)) < 0.3);
}

#[test]
fn a_goal_of_ones_own_hands_out_its_tasks() {
    struct Stairs;
    impl Goal for Stairs {
        fn next(&self, progress: &mut Progress<'_>) -> Option<Task> {
            *progress.counter() += 1;
            let step = *progress.counter();
            (step <= 4).then(|| Task::walk_to(Vec2::new(step.div_ceil(2).into(), (step / 2).into()) * 3.0))
        }
    }
    let mut simulation = simulation(&walker("[]"));
    simulation.send(Command::set_goal([1], Stairs));
    let track = &tracks(&mut simulation)[0];
    assert!([[3.0, 0.0], [3.0, 3.0], [6.0, 3.0], [6.0, 6.0]].map(|corner| visits(track, corner)[0]).is_sorted());
}

#[test]
fn goals_that_make_no_sense_are_refused_with_the_reason() {
    let deep = (0..20).fold("{ wait = 1 }".to_owned(), |inner, _| format!("{{ repeat = [{inner}] }}"));
    for (goals, reason) in [
        ("{ repeat = [] }", "goals.0.repeat is [], but must be a list of 1 to"),
        ("{ repeat = [{ wait = 1 }] }, { wait = 2 }", "goals.1 comes after a `repeat` with no `times`"),
        ("{ at = [1, 1], exit = 'here' }", "goals.0.exit cannot go with `at`"),
        ("{ by = 3 }", "goals.0 needs one of `at`"),
        ("{ wait = 'gong' }", "is \"gong\", which is no event"),
        ("{ wait = 3, next = true }", "needs an event to wait for"),
        ("{ wait = -1 }", "goals.0.wait is -1"),
        ("{ choose = [{ weight = 0, goals.wait = 1 }] }", "needs a `weight` above 0"),
        ("{ tour = [{ exit = 'here' }] }", "would cut the tour short"),
        ("{ area = [19.9, 0, 25, 5] }", "walls keep the centre"),
        (&deep, "too deeply"),
    ] {
        let message = refusal(&walker(&format!("[{goals}]")));
        assert!(message.starts_with("scenario:6: crowd.0.goals") && message.contains(reason), "{message}");
    }
}
