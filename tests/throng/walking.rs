//! People get where they are going, and never through a wall.

use crate::support::*;
use geo::{BooleanOps, Polygon, Rect, Rotate, unary_union};
use glam::DVec2;
use throng::sim::Status;
use wkt::{ToWkt, TryFromWkt};

#[test]
fn a_lone_walker_goes_straight_at_its_speed_through_its_goals_and_stays() {
    let mut simulation = simulation(
        "duration = 30\nworld.walkable = [0, 0, 20, 20]
         [[crowd]]\npositions = [[2, 2]]\nspeed = 1.5\ngoals = [{ at = [17, 2] }, { at = [17, 15] }]",
    );
    let track = &tracks(&mut simulation)[0];
    assert!(track[100].abs_diff_eq(track[20] + DVec2::new(6.0, 0.0), 1e-3));
    assert!(track[20].abs_diff_eq(DVec2::new(3.5, 2.0), 0.15), "it gets up to speed within 0.1 s");
    assert!(track.iter().any(|point| point.distance(DVec2::new(17.0, 2.0)) < 0.3));
    assert!(track[500] == track[600] && track[600].distance(DVec2::new(17.0, 15.0)) < 0.11);
    assert_eq!(simulation.snapshot().statuses, [Status::Arrived]);
}

#[test]
fn a_symmetric_pair_passes_without_touching() {
    for seed in 0..10 {
        let tracks = tracks(&mut simulation(&format!(
            "seed = {seed}\nduration = 11\nworld.walkable = [-8, -4, 8, 4]
             [[crowd]]\npositions = [[-5, 0]]\nspeed = 1.34\ngoals = [{{ at = [5, 0] }}]
             [[crowd]]\npositions = [[5, 0]]\nspeed = 1.34\ngoals = [{{ at = [-5, 0] }}]"
        )));
        assert!(tracks[0].iter().zip(&tracks[1]).all(|(a, b)| a.distance(*b) > 0.399));
        assert!(tracks[0].last().unwrap().x > 4.8 && tracks[1].last().unwrap().x < -4.8);
    }
}

#[test]
fn people_on_one_spot_part() {
    let spot = ["[3, 3]"; 20].join(", ");
    let mut simulation =
        simulation(&format!("duration = 8\nworld.walkable = [0, 0, 20, 20]\n[[crowd]]\npositions = [{spot}]"));
    let ends: Vec<DVec2> = tracks(&mut simulation).iter().map(|track| *track.last().unwrap()).collect();
    assert!((0..20).all(|a| (0..a).all(|b| ends[a].distance(ends[b]) > 0.35)));
}

#[test]
fn a_sprinter_goes_round_a_centimetre_wall_in_survey_coordinates() {
    let mut simulation = simulation(
        "step = 0.1\nduration = 5\nworld.walkable = [500000, 5700000, 500010, 5700010]
         obstacle.area = [500005, 5700000, 500005.01, 5700008]
         [[crowd]]\npositions = [[500004, 5700004]]\nspeed = 5\ngoals = [{ at = [500006, 5700004] }]",
    );
    let track = &tracks(&mut simulation)[0];
    assert!(track.last().unwrap().distance(DVec2::new(500_006.0, 5_700_004.0)) < 0.3);
    assert!((8.6..9.8).contains(&length(track)), "{}", length(track));
}

#[test]
fn the_nearest_exit_is_the_nearest_on_foot() {
    let mut simulation = simulation(
        "duration = 30\nworld.walkable = [0, 0, 20, 20]\nobstacle.area = [10, 0, 10.1, 19]
         exit = [{ area = [11, 0, 12, 2] }, { area = [0, 0, 1, 2] }]
         [[crowd]]\npositions = [[9, 1]]\ngoals = [{ exit = 'nearest' }]",
    );
    tracks(&mut simulation);
    assert_eq!(simulation.tally().left_by_exit, [0, 1]);
}

#[test]
fn routes_lead_straight_to_tiny_and_thin_exits_in_the_middle_of_a_large_site() {
    // With so short a range, nobody makes a detour for anyone else.
    for exit in ["[330, 330, 330.05, 330.05]", "[330, 310, 330.01, 350]"] {
        let mut simulation = simulation(&format!(
            "duration = 90\nworld.walkable = [0, 0, 700, 700]\nexit.area = {exit}
             [[crowd]]\ncount = 12\narea = [280, 280, 380, 380]\nspeed = 1.34\ncontroller.range = 0.1\ngoals.exit = 'nearest'"
        ));
        let tracks = tracks(&mut simulation);
        assert_eq!(simulation.tally().remaining(), 0);
        for track in &tracks {
            let straight = track[0].distance(*track.last().unwrap());
            assert!(length(track) < 1.005 * straight + 0.1, "{} m for {straight}", length(track));
        }
    }
}

#[test]
fn a_walker_who_lands_exactly_on_the_edge_of_its_exit_leaves() {
    let mut simulation = simulation(
        "step = 0.25\nduration = 9\nworld.walkable = [0, 0, 16, 4]\nexit.area = [1, 0, 4, 4]
         [[crowd]]\npositions = [[8, 2]]\nspeed = 1\ngoals.exit = 'nearest'",
    );
    assert_eq!(tracks(&mut simulation)[0].len(), 17);
}

#[test]
fn a_goal_in_a_slot_too_narrow_to_enter_is_reached_from_its_mouth() {
    let mut simulation = simulation(
        "duration = 15\nworld.walkable = 'MULTIPOLYGON (((0 0, 9 0, 9 9, 0 9)), ((5 9, 5.3 9, 5.3 11, 5 11)))'
         [[crowd]]\npositions = [[1, 1]]\ngoals.at = [5.15, 9.05]",
    );
    assert!(tracks(&mut simulation)[0].last().unwrap().distance(DVec2::new(5.15, 9.05)) < 0.3);
}

#[test]
fn a_crowd_does_not_lock_around_a_waypoint_that_all_share() {
    for seed in 1..=4 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 90\nworld.walkable = [0, 0, 20, 10]\nexit.area = [19, 0, 20, 10]
             [[crowd]]\ncount = 100\ngoals = [{{ at = [5, 5] }}, {{ exit = 'nearest' }}]"
        ));
        let tracks = tracks(&mut simulation);
        assert_eq!(simulation.tally().remaining(), 0);
        assert!(tracks.iter().all(|track| track.iter().any(|point| point.distance(DVec2::splat(5.0)) < 3.0)));
    }
}

#[test]
fn those_too_wide_for_the_only_gap_stay_and_are_reported() {
    let mut simulation = simulation(
        "duration = 20\nworld.walkable = [0, 0, 10, 5]\nexit.area = [9, 0, 10, 5]
         obstacle = [{ area = [5, 0, 5.01, 2.25] }, { area = [5, 2.75, 5.01, 5] }]
         [[crowd]]\npositions = [[3, 1]]\ngoals.exit = 'nearest'
         [[crowd]]\npositions = [[1, 4]]\nradius = 0.3\ngoals.exit = 'nearest'",
    );
    assert!(length(&tracks(&mut simulation)[1]) < 0.01);
    assert_eq!((simulation.tally().left(), simulation.snapshot().statuses), (1, vec![Status::NoRoute]));
}

#[test]
fn someone_behind_a_wall_changes_nothing() {
    let walker = "duration = 7\nworld.walkable = [0, 0, 12, 4]\nobstacle.area = [0, 2, 12, 2.05]
                  [[crowd]]\npositions = [[1, 1.75]]\ngoals.at = [11, 1.75]\n";
    let other = "[[crowd]]\npositions = [[11, 2.3]]\ngoals.at = [1, 2.3]";
    assert_eq!(tracks(&mut simulation(walker))[0], tracks(&mut simulation(&format!("{walker}{other}")))[0]);
}

/// A hall with blocks and thin walls at any angle.
fn random_plan(seed: u64) -> geo::MultiPolygon {
    let mut dice = dice(seed);
    let mut draw = |most| dice(0.0, most);
    let obstacle = |number| {
        let (x, y, thickness) = (3.0 + draw(18.0), draw(16.0), if number % 2 == 0 { 0.01 } else { 0.2 + draw(1.5) });
        Rect::new((x, y), (x + 1.0 + draw(4.0), y + thickness)).to_polygon().rotate_around_center(draw(180.0))
    };
    let obstacles: Vec<Polygon> = (0..24).map(obstacle).collect();
    Rect::new((0.0, 0.0), (28.0, 16.0)).to_polygon().difference(&unary_union(&obstacles))
}

#[test]
fn on_random_plans_everyone_with_a_route_gets_out_and_no_body_enters_a_wall() {
    for seed in 0..24 {
        let floor = random_plan(seed);
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 300\nstep = {}\nworld.walkable = '{}'\nexit.area = [27, 0, 28, 16]
             [[crowd]]\ncount = 40\nradius = {{ mean = 0.2, sd = 0.015 }}\ngoals = [{{ exit = 'nearest' }}]",
            [0.05, 0.1][seed as usize % 2],
            floor.wkt_string()
        ));
        let shut_in = simulation.snapshot().statuses.iter().filter(|&&status| status == Status::NoRoute).count();
        let tracks = tracks(&mut simulation);
        assert!(shut_in < 20 && simulation.tally().remaining() as usize <= shut_in, "seed {seed}");
        assert!(least_clearance(&tracks, &floor) > 0.159, "seed {seed}");
    }
}

#[test]
fn wanderers_keep_walking_among_obstacles() {
    let floor = random_plan(1);
    let tracks =
        tracks(&mut simulation(&format!("duration = 60\nworld.walkable = '{}'\ncrowd.count = 60", floor.wkt_string())));
    assert!(tracks.iter().map(|track| length(&track[600..])).sum::<f64>() / 60.0 > 0.7 * 1.34 * 30.0);
    assert!(least_clearance(&tracks, &floor) > 0.199);
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn the_university_empties_with_no_wall_touched() {
        let plan = std::fs::read_to_string(data("floorplans/BUW.wkt")).unwrap();
        let floor = Polygon::try_from(geo::GeometryCollection::try_from_wkt_str(&plan).unwrap()[0].clone()).unwrap();
        for seed in 1..=3 {
            let case = include_str!("../judge/cases/university.toml").replace("../data/", &data(""));
            let folder = Folder::new().with("a.toml", case);
            assert_eq!(folder.json(&format!("run a.toml --controller orca --seed {seed} --out a.txt"))["left"], 500);
            assert!(least_clearance(&folder.tracks("a.txt"), &floor) > 0.199);
        }
    }
}

#[test]
fn the_demo_keeps_flowing() {
    let mut simulation = throng::scenario::ScenarioLoader::new().open("square").unwrap().simulation();
    for seconds in (20..=180).step_by(20) {
        run_until(&mut simulation, seconds.into());
        let stalled = simulation.snapshot().statuses.iter().filter(|status| status.is_stalled()).count();
        assert!(stalled <= 2, "{stalled} at {seconds} s");
    }
}
