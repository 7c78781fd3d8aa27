//! The controllers whose people walk from cell to cell.

use crate::support::*;
use glam::DVec2;
use throng::sim::Simulation;

fn least_gap(simulation: &Simulation) -> f64 {
    let all = positions(&simulation.snapshot());
    let gaps = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| all[a].distance(all[b]));
    gaps.fold(f64::MAX, f64::min)
}

#[test]
fn each_walks_at_its_own_speed_and_a_diagonal_takes_root_two_as_long() {
    for (speed, end) in [(0.7, [20.2, 0.2]), (1.5, [20.2, 0.2]), (1.5, [20.2, 20.2])] {
        let track = tracks(&mut simulation(&format!(
            "duration = 60\nroom.area = [-4, -4, 24, 24]
             crowd = {{ positions = [[0.2, 0.2]], speed = {speed}, controller = 'layered', goals.at = {end:?} }}"
        )))
        .remove(0);
        let heading = (DVec2::from(end) - track[0]).normalize();
        assert!(track[200].distance(track[0] + 10.0 * speed * heading) < 0.1, "{} at {speed}", track[200]);
        assert!(track[..200].windows(2).all(|ends| ends[0].distance(ends[1]) < speed * 0.05 + 1e-4));
        assert!(track.last().unwrap().distance(end.into()) < 0.3);
    }
}

#[test]
fn a_jam_has_one_person_to_a_cell_and_with_strict_collisions_no_overlap() {
    // Two who pass on a diagonal come as near as half a cell's diagonal.
    for (controller, collisions, least) in [
        ("layered", "walls", 0.28),
        ("k-paths", "walls", 0.28),
        ("layered", "strict", 0.3999),
        ("k-paths", "strict", 0.3999),
    ] {
        let mut simulation = simulation(&format!(
            "duration = 300\nroom = [{{ area = [0, 0, 10, 10] }}, {{ area = [10, 4.4, 13, 5.6] }}]
             exit.area = [12, 4.4, 13, 5.6]\nserver.collisions = '{collisions}'
             crowd = {{ count = 100, area = [0, 0, 9, 10], controller = '{controller}', goals.exit = 'nearest' }}"
        ));
        while !simulation.is_finished() {
            assert!(least_gap(&simulation) >= least, "{controller}, {collisions}: {}", least_gap(&simulation));
            simulation.step();
        }
        assert_eq!(simulation.tally().left(), 100, "{controller}, {collisions}");
    }
}

#[test]
fn two_streams_pass_each_other() {
    for (seed, collisions) in (1..=3).flat_map(|seed| [(seed, "walls"), (seed, "strict")]) {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 300\nroom.area = [0, 0, 30, 4]\nserver.collisions = '{collisions}'
             exit = [{{ name = 'west', area = [0, 0, 1, 4] }}, {{ name = 'east', area = [29, 0, 30, 4] }}]
             crowd = [{{ count = 25, area = [2, 0, 12, 4], controller = 'layered', goals.exit = 'east' }},
                      {{ count = 25, area = [18, 0, 28, 4], controller = 'layered', goals.exit = 'west' }}]"
        ));
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left_by_exit, [25, 25], "seed {seed}, {collisions}");
    }
}

#[test]
fn a_thin_wall_between_two_cells_holds_until_its_door_opens() {
    let mut simulation = simulation(
        "duration = 90\nroom.area = [0, 0, 12, 6]\nwall = { points = [[6, 0], [6, 6]], thickness = 0.01 }
         door = { name = 'gate', area = [5.9, 2.5, 6.1, 3.5], open = false }\nevent = { time = 10, open = 'gate' }
         exit.area = [11, 0, 12, 6]
         crowd = { count = 20, area = [0, 0, 5.8, 6], controller = 'layered', goals.exit = 'nearest' }",
    );
    run_until(&mut simulation, 9.9);
    assert!(positions(&simulation.snapshot()).iter().all(|at| at.x < 5.81));
    tracks(&mut simulation);
    assert_eq!(simulation.tally().left(), 20);
}

#[test]
fn the_papers_local_rule_leaves_people_behind_a_fire_and_solving_again_does_not() {
    let left = |local: u8| {
        let mut simulation = simulation(&format!(
            "duration = 120\nroom.area = [0, 0, 40, 20]\nexit.area = [39, 9, 40, 11]
             event = {{ time = 0, hazard = {{ at = [20, 10], inner = 3, outer = 6, intensity = 2 }} }}
             [crowd]\ncount = 60\narea = [1, 7, 8, 13]\ngoals.exit = 'nearest'
             controller = {{ name = 'layered', local = {local} }}"
        ));
        tracks(&mut simulation);
        simulation.tally().left()
    };
    assert_eq!(left(0), 60);
    assert!(left(1) < 60);
}

#[test]
fn k_paths_empties_the_city_by_all_eight_exits_and_its_course_is_plotted() {
    let folder = Folder::new();
    let figures = &folder.json("compare city-evacuation --seeds 1 --out city")["variants"][0]["mean"];
    assert_eq!([&figures["left"], &figures["remaining"]], [8000.0, 0.0]);
    let exits = figures.as_object().unwrap().iter().filter(|(key, _)| key.starts_with("exits."));
    assert_eq!(exits.filter(|(_, people)| people.as_f64().unwrap() > 300.0).count(), 8);

    let rows: Vec<(u32, f64, f64, u64)> =
        csv::Reader::from_path(folder.path("city-time.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(rows.is_sorted_by_key(|row| std::cmp::Reverse(row.3)) && rows.len() > 100);
    // The server refuses more once the exits have jammed.
    assert!(rows[0].2 > rows[rows.len() / 4].2 + 0.2, "{rows:?}");
    assert!(roxmltree::Document::parse(&folder.read("city-time.svg")).is_ok());
}

#[test]
fn a_cell_too_small_for_its_people_is_refused() {
    let message =
        refusal("room.area = [0, 0, 9, 9]\nterrain.cell = 0.3\ncrowd = { count = 1, controller = 'layered' }");
    assert!(message.starts_with("scenario:2: terrain.cell is 0.3") && message.contains("0.40 m or more"), "{message}");
}

#[test]
fn two_crowds_on_cells_pass_through_one_door() {
    for seed in 1..=3 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 300\nroom.area = [0, 0, 30, 10]
             exit = [{{ name = 'w', area = [0, 4, 1, 6] }}, {{ name = 'e', area = [29, 4, 30, 6] }}]
             wall = [{{ points = [[15, 0], [15, 4.4]] }}, {{ points = [[15, 5.6], [15, 10]] }}]
             crowd = [{{ count = 50, area = [2, 1, 12, 9], goals.exit = 'e', controller = 'layered' }},
                      {{ count = 50, area = [18, 1, 28, 9], goals.exit = 'w', controller = 'layered' }}]"
        ));
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left(), 100, "seed {seed}");
    }
}

#[test]
fn a_step_that_is_too_long_for_the_cells_is_warned_of() {
    let warnings =
        |step| Folder::new().warnings(&format!("run bottleneck --controller layered --duration 1 --set step={step}"));
    assert!(warnings(0.5).contains("to 0.80 m/s") && warnings(0.25).is_empty());
}
