//! Alarms, doors, exits that shut, and named events.

use crate::support::*;
use throng::sim::{Command, Status};

const TWO_EXITS: &str = "duration = 200\nworld.walkable = [0, 0, 30, 10]
    obstacle = [{ area = [0, 0, 2, 4.5] }, { area = [0, 5.5, 2, 10] }]
    exit = [{ name = 'near', area = [0, 4.5, 1, 5.5] }, { name = 'far', area = [29, 0, 30, 10] }]\n";

const TWO_DOORS: &str = "duration = 200\nworld.walkable = [0, 0, 20, 20]\nobstacle.area = [10, 0, 10.3, 20]
    exit.area = [19, 0, 20, 4]
    door = [{ name = 'south', area = [10, 1, 10.3, 2.2] }, { name = 'north', area = [10, 17, 10.3, 19], open = false }]\n";

#[test]
fn an_exit_that_shuts_with_a_queue_at_it_takes_nobody_more_and_the_queue_goes_elsewhere() {
    for (goal, pathfinder) in [("near", "fields"), ("nearest", "fields"), ("near", "astar"), ("nearest", "astar")] {
        let mut simulation = simulation(&format!(
            "{TWO_EXITS}routing.pathfinder = '{pathfinder}'\nevent = {{ time = 10, shut = 'near' }}
             [[crowd]]\ncount = 120\narea = [3, 0, 10, 10]\ngoals.exit = '{goal}'"
        ));
        run_until(&mut simulation, 10.0);
        let before = simulation.tally().left_by_exit[0];
        assert!(before > 3 && positions(&simulation.snapshot()).iter().filter(|at| at.x < 4.0).count() > 20);
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left_by_exit, [before, 120 - before], "{goal}, {pathfinder}");
    }
}

#[test]
fn with_every_exit_shut_people_wait_as_stalled_until_one_opens() {
    let mut simulation = simulation(&format!(
        "{TWO_EXITS}event = {{ time = 0, shut = ['near', 'far'] }}\n[[crowd]]\ncount = 10\ngoals.exit = 'near'"
    ));
    let start = simulation.snapshot();
    run_until(&mut simulation, 5.0);
    assert_eq!(
        (simulation.snapshot().statuses, simulation.snapshot().positions),
        (vec![Status::NoRoute; 10], start.positions)
    );
    simulation.send(Command::open("FAR"));
    tracks(&mut simulation);
    assert_eq!(simulation.tally().left_by_exit, [0, 10]);
}

#[test]
fn an_exit_can_start_shut() {
    let text = format!("{TWO_EXITS}crowd = {{ positions = [[4, 5]], goals.exit = 'nearest' }}");
    let mut simulation = simulation(&text.replace("'near',", "'near', open = false,"));
    tracks(&mut simulation);
    assert_eq!(simulation.tally().left_by_exit, [0, 1]);
}

#[test]
fn a_wait_for_the_next_ring_ignores_the_last() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 10, 10]\nevent = [{ name = 'bell', time = 10 }, { name = 'bell', time = 30 }]
         [[crowd]]\npositions = [[1, 5]]
         goals.repeat = [{ at = [2, 5], wait = 'bell', next = true }, { at = [8, 5], wait = 'bell', next = true }]",
    );
    for (time, x) in [(9.0, 2.0), (20.0, 8.0), (29.0, 8.0), (40.0, 2.0), (60.0, 2.0)] {
        run_until(&mut simulation, time);
        assert!((position_of(&simulation, 1).x - x).abs() < 0.11, "{time}");
    }
}

#[test]
fn a_door_that_shuts_on_a_crowd_traps_nobody_and_lets_nobody_through() {
    for routing in ["pathfinder = 'fields'", "pathfinder = 'astar'", "graph = 'grid', pathfinder = 'astar'"] {
        let mut simulation = simulation(&format!(
            "{TWO_DOORS}routing = {{ {routing} }}\nevent = {{ time = 10, shut = 'south', open = 'north' }}
             [[crowd]]\ncount = 100\narea = [2, 0, 9, 8]\ngoals.exit = 'nearest'"
        ));
        let tracks = tracks(&mut simulation);
        let in_doorway = |at: &&glam::DVec2| (10.0..10.3).contains(&at.x);
        let passing = |steps: std::ops::Range<usize>, is_north: bool| {
            let late = tracks.iter().map(|track| track.iter().take(steps.end).skip(steps.start));
            late.filter(|points| points.clone().filter(in_doorway).any(|at| (at.y > 10.0) == is_north)).count()
        };
        assert_eq!(
            (passing(0..200, true), passing(260..4000, false), simulation.tally().remaining()),
            (0, 0, 0),
            "{routing}"
        );
        assert!(passing(0..200, false) > 5 && passing(200..4000, true) > 50, "{routing}");
    }
}

#[test]
fn those_whom_a_door_cuts_off_from_their_exit_wait_for_it_whatever_burns_elsewhere() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 40, 10]\ndoor = { name = 'gate', area = [20, 0, 20.2, 10], open = false }
         exit = [{ area = [0, 4, 1, 6] }, { name = 'east', area = [39, 4, 40, 6] }]
         event = [{ time = 0, hazard = { at = [35, 9], inner = 0.2, outer = 0.3 } }, { time = 20, open = 'gate' }]
         crowd = { count = 3, area = [8, 2, 12, 8], goals.exit = 'east' }",
    );
    run_until(&mut simulation, 19.0);
    assert_eq!(simulation.snapshot().statuses, [Status::NoRoute; 3]);
    run_until(&mut simulation, 90.0);
    assert_eq!(simulation.tally().left_by_exit, [0, 3]);
}

#[test]
fn an_area_under_a_fire_is_left_out_unless_it_is_one_to_stop_in() {
    for (wait, left) in [("", 1), (", wait = 1", 0)] {
        let mut simulation = simulation(&format!(
            "world.walkable = [0, 0, 30, 10]\nexit.area = [29, 4, 30, 6]
             event = {{ time = 0, hazard = {{ at = [15, 8], inner = 2.5, outer = 3 }} }}
             crowd = {{ positions = [[2, 5]], goals = [{{ area = [14.5, 7.5, 15.5, 8.5]{wait} }}, {{ exit = 'nearest' }}] }}"
        ));
        run_until(&mut simulation, 60.0);
        assert_eq!((simulation.tally().left(), simulation.tally().dead), (left, 0), "{wait}");
    }
}

#[test]
fn a_door_elsewhere_does_not_hide_a_stall() {
    let mut simulation = simulation(&format!(
        "{TWO_DOORS}event = [{{ time = 15, open = 'north' }}, {{ time = 25, shut = 'north' }}]
         crowd = {{ positions = [[5, 2]], speed = 0, goals.exit = 'nearest' }}"
    ));
    for (time, status) in [(19.0, Status::Walking), (21.0, Status::Stuck), (26.0, Status::Stuck)] {
        run_until(&mut simulation, time);
        assert_eq!(simulation.snapshot().statuses, [status], "{time}");
    }
}

#[test]
fn after_an_alarm_each_sets_out_after_a_reaction_time_from_the_distribution() {
    let tracks = tracks(&mut simulation(
        "duration = 30\nworld.walkable = [0, 0, 400, 400]\nexit.area = [399, 0, 400, 400]
         event = { time = 5, alarm = true, reaction = { mean = 10, sd = 3 } }
         [[crowd]]\ncount = 500\narea = [0, 0, 300, 400]\ncontroller.range = 0.1\ngoals.wait = 999",
    ));
    let delays = tracks.iter().map(|track| track.iter().position(|at| *at != track[0]).unwrap() as f64 * 0.05 - 5.0);
    let mean = delays.clone().sum::<f64>() / 500.0;
    let sd = (delays.clone().map(|delay| (delay - mean).powi(2)).sum::<f64>() / 499.0).sqrt();
    // Cutting at 2.5 sd leaves 0.955 of it.
    assert!((mean - 10.05).abs() < 0.4 && (sd - 2.86).abs() < 0.3, "{mean}, {sd}");
    assert!(delays.into_iter().all(|delay| (2.5..17.7).contains(&delay)));
}

#[test]
fn a_command_sets_off_a_named_event_and_all_that_it_does() {
    let mut simulation = simulation(&format!(
        "{TWO_DOORS}event = [{{ name = 'Drill', open = 'north' }}, {{ name = 'alarm', shut = 'south' }}]
         [[crowd]]\npositions = [[5, 5]]\ngoals = [{{ wait = 'drill' }}, {{ at = [5, 9] }}]"
    ));
    run_until(&mut simulation, 5.0);
    assert_eq!(
        (simulation.snapshot().statuses, simulation.snapshot().shut_doors),
        (vec![Status::Waiting], vec![false, true])
    );
    simulation.send(Command::event("drill"));
    run_until(&mut simulation, 15.0);
    assert_eq!(
        (simulation.snapshot().statuses, simulation.snapshot().shut_doors),
        (vec![Status::Arrived], vec![false, false])
    );
    simulation.send(Command::event("alarm"));
    tracks(&mut simulation);
    assert_eq!((simulation.tally().left(), simulation.snapshot().shut_doors), (1, vec![true, false]));
}

#[test]
fn events_that_make_no_sense_are_refused_with_the_reason() {
    for (event, reason) in [
        ("time = 1, shut = 'sooth'", "did you mean `south`?"),
        ("shut = 'south'", "needs a `time`"),
        ("time = 1", "does nothing"),
        ("time = 1, alarm = 'yes'", "true or false"),
        ("time = 1, reaction = 3", "needs `alarm = true`"),
    ] {
        let message = refusal(&format!("{TWO_DOORS}crowd.count = 1\nevent = {{ {event} }}"));
        assert!(message.starts_with("scenario:7: event.0") && message.contains(reason), "{message}");
    }
}

#[test]
fn the_dead_stay_where_they_fell_and_the_run_ends_without_them() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 30, 10]\nexit.area = [29, 0, 30, 10]\nevent = { time = 2, kill = [0, 4, 30, 6] }
         crowd = { positions = [[1, 1], [1, 5], [1, 9], [9, 1]], speed = 1, goals.exit = 'nearest' }",
    );
    run_until(&mut simulation, 5.0);
    simulation.send(Command::kill([4, 4, 2, 77]));
    let tracks = tracks(&mut simulation);
    let (last, tally) = (simulation.snapshot(), simulation.tally());
    assert_eq!((tally.left(), tally.dead, tally.remaining()), (2, 2, 0));
    let dead = last.ids.iter().zip(&last.statuses).filter(|(_, status)| **status == Status::Dead);
    assert!(dead.map(|(id, _)| *id).eq([2, 4]) && last.ids.is_sorted() && simulation.agent(2).is_none());
    for (id, x) in [(2, 3.0), (4, 14.0)] {
        assert!(tracks[id - 1].iter().all(|position| (position.x - x).abs() < 0.1), "{id}");
    }
}
