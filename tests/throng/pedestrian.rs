//! The default model never locks, keeps bodies apart, and moves calmly.

use crate::support::*;
use glam::DVec2;
use throng::sim::Simulation;

const DOOR: &str = include_str!("../judge/cases/door-0-8.toml");
const COUNTERFLOW: &str = include_str!("../judge/cases/counterflow.toml");
const TWO_WAY_DOOR: &str = include_str!("../../assets/validation/two-way-door.toml");

fn empties(simulation: &mut Simulation) -> bool {
    rayon::scope(|_| {
        while !simulation.is_finished() {
            simulation.step();
        }
    });
    simulation.tally().remaining() == 0
}

fn assert_no_deadlock_in_100_seeds(scenario: &str) {
    let locked = (1..=100).filter(|seed| !empties(&mut simulation(&format!("seed = {seed}\n{scenario}"))));
    assert_eq!(Vec::from_iter(locked), [0; 0]);
}

#[test]
fn a_narrow_door_never_locks() {
    assert_no_deadlock_in_100_seeds(DOOR);
}

#[test]
fn counterflow_never_locks() {
    assert_no_deadlock_in_100_seeds(COUNTERFLOW);
}

#[test]
fn two_groups_in_one_door_never_lock() {
    assert_no_deadlock_in_100_seeds(TWO_WAY_DOOR);
}

#[test]
fn doors_of_any_width_and_angle_pass_bodies_of_any_size_both_ways_with_no_overlap() {
    for seed in 0..24 {
        let mut dice = dice(seed);
        let (radius, turn) = (dice(0.15, 0.28), DVec2::from_angle(dice(0.0, 6.3)));
        let (half, depth) = (radius * dice(1.4, 4.0), dice(0.05, 2.0));
        let area = |x0, y0, x1, y1| {
            let corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|it| turn.rotate(it.into()));
            format!("(({}))", corners.map(|at| format!("{} {}", at.x, at.y)).join(", "))
        };
        let (west, east) = (area(-9.0, -4.0, 0.0, 4.0), area(depth, -4.0, 11.0, 4.0));
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 400\nstep = {}\nworld.walkable = 'MULTIPOLYGON ({west}, {east}, {})'
             exit = [{{ name = 'w', area = 'POLYGON {}' }}, {{ name = 'e', area = 'POLYGON {}' }}]
             crowd = [{{ count = 40, radius = {radius}, area = 'POLYGON {west}', goals.exit = 'e' }},
                      {{ count = {}, radius = {radius}, area = 'POLYGON {east}', goals.exit = 'w' }}]",
            [0.05, 0.1, 0.025][seed as usize % 3],
            area(-1.0, -half, 3.0, half),
            area(-9.0, -4.0, -8.0, 4.0),
            area(10.0, -4.0, 11.0, 4.0),
            seed % 4 * 8,
        ));
        let tracks = tracks(&mut simulation);
        assert_eq!(simulation.tally().remaining(), 0, "seed {seed}");
        let pairs = tracks.iter().enumerate().flat_map(|(number, a)| tracks[..number].iter().map(move |b| (a, b)));
        let closest = pairs.flat_map(|(a, b)| a.iter().zip(b).map(|(a, b)| a.distance(*b))).fold(9.0, f64::min);
        assert!(2.0 * radius - closest < 0.03, "seed {seed}: {} m", 2.0 * radius - closest);
    }
}

#[test]
fn people_with_different_goals_pass_a_door_as_fast_as_those_with_one() {
    let time = |seed, exits: [&str; 3]| {
        let crowds = exits.map(|exit| format!("{{ count = 40, area = [0, 0, 10, 20], goals.exit = '{exit}' }}"));
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 400\nworld.walkable = [0, 0, 60, 20]\ncrowd = [{}]
             obstacle = [{{ area = [10, 0, 10.4, 9.5] }}, {{ area = [10, 10.5, 10.4, 20] }}]
             exit = [{{ name = 'near', area = [14, 0, 15, 1] }}, {{ name = 'middle', area = [30, 19, 31, 20] }},
                     {{ name = 'far', area = [59, 9, 60, 11] }}]",
            crowds.join(", ")
        ));
        assert!(empties(&mut simulation), "seed {seed}");
        simulation.time()
    };
    for seed in 1..=3 {
        let (mixed, same) = (time(seed, ["near", "middle", "far"]), time(seed, ["far"; 3]));
        assert!(mixed < 1.2 * same, "seed {seed}: {mixed} s against {same} s");
    }
}

#[test]
fn a_gathering_lets_out_those_in_its_middle() {
    for seed in 1..=3 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 200\nroom.area = [0, 0, 40, 30]\nexit.area = [39, 0, 40, 30]
             [[crowd]]\npositions = [[20, 15], [20.5, 15], [20, 15.5]]\ngoals = [{{ wait = 60 }}, {{ exit = 'nearest' }}]
             [[crowd]]\ncount = 300\ngoals.at = [20, 15]"
        ));
        empties(&mut simulation);
        assert_eq!(simulation.tally().remaining(), 300, "seed {seed}");
    }
}

#[test]
fn nobody_spins_in_a_jam() {
    let mut simulation = simulation(DOOR);
    run_until(&mut simulation, 20.0);
    let (mut turned, mut seconds) = (0.0, 0.0);
    while simulation.time() < 50.0 {
        let before = simulation.snapshot();
        simulation.step();
        let after = simulation.snapshot();
        for (id, facing) in after.ids.iter().zip(&after.facings) {
            turned += before.facings[before.ids.binary_search(id).unwrap()].angle_to(*facing).abs().to_degrees();
            seconds += 0.05;
        }
    }
    assert!(turned / seconds < 20.0, "{} degrees a second", turned / seconds);
}

#[test]
fn large_gatherings_at_neighbouring_goals_come_to_rest() {
    for seed in 1..=3 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 150\nroom.area = [0, 0, 40, 30]
             crowd = [{{ count = 150, goals.at = [18, 15] }}, {{ count = 150, goals.at = [22, 15] }}]"
        ));
        let tracks = tracks(&mut simulation);
        assert_eq!(tracks.iter().filter(|track| track[track.len() - 100] != track[track.len() - 1]).count(), 0);
    }
}

#[test]
fn a_run_says_how_many_have_stalled_and_where() {
    let folder = Folder::new().with("statue.lua", "function steer(agent) return vec(0, 0) end").with(
        "a.toml",
        "duration = 25\nroom.area = [0, 0, 40, 10]\nexit.area = [39, 0, 40, 10]\n[[crowd]]
         positions = [[4, 5], [5, 5], [6, 5], [30, 2]]\ngoals.exit = 'nearest'\ncontroller = 'statue.lua'",
    );
    let expected = "warning: 4 people stalled with no progress for 20 s: 3 around (5, 5); number 4 at (30, 2)\n";
    assert_eq!(folder.warnings("run a.toml"), expected);
    let first = serde_json::json!({ "people": 3, "at": [5.0, 5.0], "cause": "no progress" });
    assert_eq!(folder.json("run a.toml")["stalls"][0], first);
}

#[test]
fn those_who_roam_stall_too_however_many_goals_they_draw() {
    let folder = Folder::new()
        .with("statue.lua", "function steer(agent) return vec(0, 0) end")
        .with("a.toml", "room.area = [0, 0, 40, 10]\nobstacle.area = [19, 2, 21, 8]\ncrowd.count = 30");
    for (seconds, stalled) in [(15, 0), (21, 30), (30, 30), (100, 30)] {
        let result = folder.json(&format!("run a.toml --controller statue.lua --duration {seconds}"));
        assert_eq!(result["stalled"], stalled, "after {seconds} s");
    }
    assert_eq!(folder.json("run a.toml --duration 100")["stalled"], 0);
}

/// The seconds in which two crowds swap rooms through a passage of 0.7 m.
fn seconds_to_swap(seed: u64, count: u32, length: f64, second_controller: &str) -> f64 {
    let mut simulation = simulation(&format!(
        "seed = {seed}\nduration = 900
         room = [{{ area = [-10, 0, 0, 8] }}, {{ area = [-1, 3.65, 11, 4.35] }}, {{ area = [{length}, 0, {}, 8] }}]
         exit = [{{ name = 'w', area = [-10, 0, -9, 8] }}, {{ name = 'e', area = [{}, 0, 30, 8] }}]
         crowd = [{{ count = {count}, area = [-8, 1, -1, 7], goals.exit = 'e' }},
                  {{ count = {count}, area = [{}, 1, {}, 7], goals.exit = 'w', controller = '{second_controller}' }}]",
        length + 10.0,
        length + 9.0,
        length + 1.0,
        length + 8.0,
    ));
    assert!(empties(&mut simulation), "seed {seed}");
    simulation.time()
}

#[test]
fn a_passage_one_body_wide_serves_both_ways_in_good_time() {
    for seed in 1..=6 {
        for (count, length, limit) in [(40, 1.0, 180.0), (10, 4.0, 100.0), (10, 10.0, 180.0)] {
            let seconds = seconds_to_swap(seed, count, length, "pedestrian");
            assert!(seconds < limit, "seed {seed}, {length} m: {seconds} s");
        }
        seconds_to_swap(seed, 5, 1.0, "orca");
    }
}

#[test]
fn a_queue_lets_out_those_who_are_bound_the_other_way() {
    for seed in 1..=3 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 120\nroom = [{{ area = [-30, 0, 10, 10] }}, {{ area = [9, 4.6, 12, 5.4] }}]
             exit = [{{ name = 'back', area = [-30, 0, -29, 10] }}, {{ name = 'door', area = [11.5, 4.6, 12, 5.4] }}]
             crowd = [{{ count = 12, area = [8, 3, 10, 7], goals = [{{ wait = 10 }}, {{ exit = 'back' }}] }},
                      {{ count = 400, area = [-10, 0, 8, 10], goals.exit = 'door' }}]"
        ));
        assert!(!empties(&mut simulation));
        assert_eq!(simulation.tally().left_by_exit[0], 12, "seed {seed}");
    }
}

#[test]
fn a_plug_in_counterflow_is_not_driven_into_the_dead_end() {
    let wide_bodies = COUNTERFLOW.replace("count = 120", "count = 90\nradius = 0.3").replace("= 150", "= 450");
    let narrow = wide_bodies.replace("70 4, 0 4", "70 3, 0 3");
    for seed in 1..=24 {
        assert!(empties(&mut simulation(&format!("seed = {seed}\n{narrow}"))), "seed {seed}");
    }
}
