//! Fire and rubble.

use crate::support::*;
use glam::{DVec2, Vec2};
use throng::sim::{Command, Hazard, HazardKind, Simulation, Status};

/// Each kind of route: a field, paths on the mesh and on the grid, and cells.
const WALKERS: [(&str, &str); 7] = [
    ("pedestrian", ""),
    ("orca", ""),
    ("social-force", ""),
    ("orca", "routing.pathfinder = 'astar'"),
    ("orca", "routing = { pathfinder = 'astar', graph = 'grid' }"),
    ("layered", ""),
    ("k-paths", ""),
];

fn hall(hazard: &str, crowd: &str) -> String {
    format!(
        "duration = 200\nroom.area = [0, 0, 40, 20]\nexit.area = [39, 8, 40, 12]
         event = {{ time = 0, hazard = {{ at = [20, 10], {hazard} }} }}\ncrowd = {{ {crowd} }}\n"
    )
}

fn nearest_approach(simulation: &mut Simulation) -> f64 {
    tracks(simulation).iter().flatten().map(|at| at.distance(DVec2::new(20.0, 10.0))).fold(f64::MAX, f64::min)
}

#[test]
fn it_kills_those_within_it_unless_a_wall_shields_them() {
    let text = hall("inner = 1.5", "positions = [[20, 9], [20, 11], [20, 8.4]], goals.exit = 'nearest'");
    let mut simulation = simulation(&format!("{text}wall.points = [[18, 10.5], [22, 10.5]]"));
    run_until(&mut simulation, 1.0);
    assert_eq!(simulation.snapshot().statuses, [Status::Dead, Status::Walking, Status::Walking]);
    tracks(&mut simulation);
    assert_eq!((simulation.tally().dead, simulation.tally().left()), (1, 2));
}

#[test]
fn nobody_is_steered_or_pushed_into_one_that_stands_still() {
    for controller in ["pedestrian", "orca", "social-force", "reynolds", "keep-right.lua"] {
        let crowd = format!("count = 100, area = [2, 11, 10, 19], goals.exit = 'nearest', controller = '{controller}'");
        let mut simulation = simulation(&(hall("inner = 8.5", &crowd) + "obstacle.area = [18, 0, 22, 2]"));
        run_until(&mut simulation, 40.0);
        assert!(
            simulation.tally().dead == 0 && simulation.tally().left() > 5,
            "{controller}: {:?}",
            simulation.tally()
        );
    }
}

#[test]
fn nobody_leaps_into_one_with_a_long_step() {
    let crowd = "count = 100, area = [10, 6, 13, 14], speed = 8, radius = 0.1, controller = 'in.lua'";
    let folder = Folder::new()
        .with("in.lua", "function steer(agent) return (vec(20, 10) - agent.position):limit(8) end")
        .with("a.toml", hall("inner = 2", crowd) + "step = 1");
    assert_eq!(folder.json("run a.toml --duration 2")["dead"], 0);
}

#[test]
fn the_fast_begin_to_brake_at_one_distance_from_every_side() {
    let folder = Folder::new()
        .with("on.lua", "function steer(agent) return agent.preferred end")
        .with("a.toml", hall("inner = 2", "count = 800, speed = 8, controller = 'on.lua'") + "step = 0.1");
    folder.run("run a.toml --duration 3 --out a.txt");
    let mut at_the_rim = 0;
    for stride in folder.tracks("a.txt").iter().flat_map(|track| track.windows(2)) {
        let (away, distance) = (stride[0] - DVec2::new(20.0, 10.0)).normalize_and_length();
        // Within 4 m of its margin, nobody closes the gap in less than a second.
        let (gap, closing) = (distance - 2.35, (stride[0] - stride[1]).dot(away) / 0.1);
        if (3.6..3.99).contains(&gap) {
            assert!(closing < gap + 0.05, "{closing} m/s with a gap of {gap} m");
            at_the_rim += 1;
        }
    }
    assert!(at_the_rim > 100, "{at_the_rim}");
}

#[test]
fn a_goal_under_it_is_passed_over_or_drawn_again() {
    for goal in ["at = [20, 10]", "area = [16, 6, 24, 14], wait = 2"] {
        for controller in ["pedestrian", "layered"] {
            let goals = format!("goals = [{{ {goal} }}, {{ exit = 'nearest' }}], controller = '{controller}'");
            let mut simulation = simulation(&hall("inner = 2", &format!("count = 30, area = [2, 2, 9, 18], {goals}")));
            tracks(&mut simulation);
            assert_eq!(simulation.tally().left(), 30, "{controller} with {goal}");
        }
    }
}

#[test]
fn those_on_cells_turn_from_an_exit_of_which_only_a_sliver_is_left() {
    for inner in [1.5, 1.55, 1.6, 1.65, 1.7] {
        let mut simulation = simulation(&format!(
            "duration = 150\nroom.area = [0, 0, 30, 10]\nexit = [{{ area = [0, 4, 1, 6] }}, {{ name = 'e', area = [29, 4, 30, 6] }}]
             crowd = {{ count = 5, area = [10, 1, 14, 9], goals.exit = 'e', controller = 'layered' }}
             event = {{ time = 0, hazard = {{ at = [29.5, 3.9], inner = {inner} }} }}"
        ));
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left(), 5, "{inner} m");
    }
}

#[test]
fn every_kind_of_route_goes_round_it() {
    for (controller, routing) in WALKERS {
        let crowd = format!("count = 30, area = [1, 7, 6, 13], controller = '{controller}', goals.exit = 'nearest'");
        let mut simulation = simulation(&(hall("inner = 2, outer = 5", &crowd) + routing));
        let nearest = nearest_approach(&mut simulation);
        assert!(nearest > 2.5, "{controller}, {routing}: {nearest} m");
        assert_eq!(simulation.tally().left(), 30, "{controller}, {routing}");
    }
}

#[test]
fn people_keep_further_from_an_intense_one_and_walk_over_one_that_has_gone() {
    let walker = "positions = [[2, 10]], speed = 1.3, goals.exit = 'nearest'";
    let [mild, intense, gone] = ["intensity = 0.2", "intensity = 4", "lasts = 3"]
        .map(|more| nearest_approach(&mut simulation(&hall(&format!("inner = 1, outer = 7, {more}"), walker))));
    assert!(gone < 2.0 && mild > 1.3 && intense > mild + 1.0, "{gone}, {mild}, {intense}");
}

#[test]
fn it_grows_to_its_limit_and_the_dead_outlast_it() {
    let crowd = "positions = [[22.5, 10], [20, 14.5]], speed = 0";
    let mut simulation = simulation(&hall("inner = 1, outer = 2, grows = 0.5, up_to = 4, lasts = 10", crowd));
    for (time, inner, dead) in [(2.0, Some(2.0), 0), (4.0, Some(3.0), 1), (9.0, Some(4.0), 1), (11.0, None, 1)] {
        run_until(&mut simulation, time);
        let snapshot = simulation.snapshot();
        let radii = snapshot.hazards.first().map(|it| [it.inner, it.outer].map(|it| (it * 10.0).round() / 10.0));
        assert_eq!((radii, snapshot.tally.dead), (inner.map(|inner| [inner, inner + 1.0]), dead), "at {time} s");
        assert_eq!(snapshot.statuses[0] == Status::Dead, dead == 1);
    }
}

#[test]
fn those_whom_it_cuts_off_from_their_exit_take_another() {
    for (controller, routing) in WALKERS {
        let mut simulation = simulation(&format!(
            "duration = 120\nroom.area = [0, 0, 40, 3]\n{routing}
             exit = [{{ name = 'west', area = [0, 0, 1, 3] }}, {{ name = 'east', area = [39, 0, 40, 3] }}]
             crowd = {{ count = 12, area = [14, 0, 20, 3], controller = '{controller}', goals.exit = 'east' }}
             event = {{ time = 2, hazard = {{ at = [30, 1.5], inner = 2, kind = 'rubble' }} }}"
        ));
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left_by_exit, [12, 0], "{controller}, {routing}");
    }
}

#[test]
fn a_source_adds_nobody_while_it_burns() {
    let mut simulation = simulation(&format!(
        "{}source = {{ area = [19, 9, 21, 11], rate = 2, from = 1, until = 4.9, goals.exit = 'nearest' }}",
        hall("inner = 2, lasts = 10", "count = 0")
    ));
    run_until(&mut simulation, 9.0);
    assert_eq!((simulation.tally().placed, simulation.held_back()), (0, 8));
    tracks(&mut simulation);
    assert_eq!((simulation.tally().dead, simulation.tally().left()), (0, 8));
}

/// Whether each square of 10 cm leads to the exit, for a body that keeps well clear of the walls and the hazards.
fn has_a_way_out(walls: &[[f64; 4]], hazards: &[(DVec2, f64)]) -> impl Fn(DVec2) -> bool + use<> {
    let is_open = |&(x, y): &(i32, i32)| {
        let at = DVec2::new(x.into(), y.into()) / 10.0;
        let clears = |&[x0, y0, x1, y1]: &[f64; 4]| at.distance(at.clamp([x0, y0].into(), [x1, y1].into())) > 0.35;
        [x, y].iter().all(|it| (3..=297).contains(it))
            && walls.iter().all(clears)
            && hazards.iter().all(|(centre, inner)| centre.distance(at) > inner + 0.9)
    };
    let next = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_open);
    let starts = (130..170).map(|y| (295, y)).filter(is_open);
    let reached: std::collections::HashSet<_> =
        starts.take(1).flat_map(|it| pathfinding::prelude::bfs_reach(it, next)).collect();
    move |at| {
        (-3..=3).any(|x| (-3..=3).any(|y| reached.contains(&((at.x * 10.0) as i32 + x, (at.y * 10.0) as i32 + y))))
    }
}

#[test]
fn among_random_walls_and_hazards_nobody_who_has_a_way_out_stays_trapped() {
    let (mut left, mut cut_off) = (0, 0);
    for seed in 0..12 {
        let mut draw = dice(seed);
        let walls = Vec::from_iter((0..10).map(|number| {
            let (x, y, length) = (draw(0.0, 24.0).round(), draw(0.0, 26.0).round(), draw(3.0, 12.0).round());
            if number % 2 == 0 { [x, y, (x + length).min(27.0), y + 0.3] } else { [x, y, x + 0.3, y + length] }
        }));
        // Half a metre from the whole numbers, no wall is in their way.
        let hazards = Vec::from_iter(
            (0..7).map(|_| (DVec2::new(draw(1.0, 25.0), draw(1.0, 28.0)).floor() + 0.65, draw(0.8, 2.6))),
        );
        let (controller, routing) = WALKERS[seed as usize % WALKERS.len()];
        let mut text = format!(
            "seed = {seed}\nduration = 240\nroom.area = [0, 0, 30, 30]\nexit.area = [29, 13, 30, 17]\n{routing}
             crowd = {{ count = 80, controller = '{controller}', goals.exit = 'nearest' }}\n"
        );
        text.extend(walls.iter().map(|wall| format!("[[obstacle]]\narea = {wall:?}\n")));
        text.extend(hazards.iter().map(|(at, inner)| {
            format!("[[event]]\ntime = {}\nhazard = {{ at = {at}, inner = {inner} }}\n", draw(0.0, 8.0))
        }));
        let (mut simulation, has_a_way_out) = (simulation(&text), has_a_way_out(&walls, &hazards));
        tracks(&mut simulation);
        let last = simulation.snapshot();
        for (at, status) in positions(&last).into_iter().zip(&last.statuses) {
            let is_gone = matches!(status, Status::Dead | Status::Left);
            assert!(is_gone || !has_a_way_out(at), "seed {seed}: {status:?} at {at}\n{text}");
        }
        (left, cut_off) = (left + last.tally.left(), cut_off + last.tally.remaining());
    }
    assert!(left > 600 && cut_off > 0, "{left}, {cut_off}");
}

#[test]
fn a_command_or_a_script_starts_one() {
    let text = "duration = 2\nroom.area = [-5, -5, 5, 5]\ncrowd = { positions = [[0, 0], [4, 4]], speed = 0 }";
    let mut simulation = simulation(text);
    simulation.send(Command::hazard(Hazard::new(HazardKind::Rubble, Vec2::new(40.0, 0.0))));
    simulation.send(Command::hazard(Hazard::new(HazardKind::Rubble, Vec2::new(0.5, 0.0))));
    simulation.step();
    assert_eq!((simulation.snapshot().hazards.len(), simulation.tally().dead), (1, 1));

    let script = "function steer(agent)\n act.hazard { at = vec(0.5, 0), inner = 0.8 }\n return vec(0, 0)\nend";
    let folder = Folder::new().with("a.toml", text).with("arson.lua", script);
    assert_eq!(folder.json("run a.toml --controller arson.lua")["dead"], 1);
}

#[test]
fn the_fire_drill_ends_well_whatever_the_threads_and_regions() {
    for controller in ["orca", "layered", "layered --set server.collisions=strict"] {
        let run = |rest| Folder::new().json(&format!("run fire-drill --controller {controller} {rest}"));
        let (one, many) = (run("--threads 1"), run("--threads 3 --regions 4"));
        assert_eq!([&one["left"], &one["dead"]], [400, 0], "{controller}");
        assert_eq!(one["state_hash"], many["state_hash"], "{controller}");
    }
}

#[test]
fn mistakes_are_named() {
    for (hazard, words) in [
        ("inner = 3, outer = 2", "hazard.outer is 2"),
        ("kind = 'fier'", "did you mean `fire`?"),
        ("grows = -1", "hazard.grows is -1"),
        ("iner = 1", "did you mean `inner`?"),
    ] {
        let message = refusal(&hall(hazard, "count = 1"));
        assert!(message.starts_with("scenario:4: ") && message.contains(words), "{message}");
    }
}
