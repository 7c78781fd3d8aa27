//! Each steering model does what it is known for, and all keep the same promises.

use crate::support::*;
use glam::{DVec2, Vec2};
use throng::scenario::ScenarioLoader;
use throng::sim::Simulation;

const MODELS: [&str; 6] = ["pedestrian", "orca", "social-force", "reynolds", "wander-avoid", "wander"];
const AVOIDING: [&str; 5] = ["pedestrian", "orca", "social-force", "reynolds", "wander-avoid"];

/// With one model for every crowd.
fn steered_by(model: &str, text: &str) -> Simulation {
    ScenarioLoader::new().controller(model).parse(text).unwrap_or_else(|error| panic!("{error}")).simulation()
}

fn end(track: &[DVec2]) -> DVec2 {
    track[track.len() - 1]
}

fn closest_approach(a: &[DVec2], b: &[DVec2]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(f64::MAX, f64::min)
}

/// Two who swap places along the x axis.
fn head_on(seed: u32, controller: &str) -> Vec<Vec<DVec2>> {
    tracks(&mut simulation(&format!(
        "seed = {seed}\nduration = 15\nworld.walkable = [-8, -4, 8, 4]
         [[crowd]]\npositions = [[-5, 0]]\nspeed = 1.34\ngoals.at = [5, 0]\ncontroller = {controller}
         [[crowd]]\npositions = [[5, 0]]\nspeed = 1.34\ngoals.at = [-5, 0]\ncontroller = {controller}"
    )))
}

/// `count` people of each model, on a floor with thin walls.
fn mixture(count: usize) -> String {
    let crowd =
        |model| format!("[[crowd]]\ncount = {count}\nradius = {{ mean = 0.2, sd = 0.01 }}\ncontroller = '{model}'\n");
    let walls = "obstacle = [{ area = [20, 5, 20.05, 55] }, { area = [25, 30, 55, 30.05] }]";
    format!("duration = 4\nworld.walkable = [0, 0, 60, 60]\n{walls}\n{}", MODELS.map(crowd).concat())
}

#[test]
fn a_symmetric_pair_passes_without_touching_and_comes_to_rest() {
    for (model, seed) in AVOIDING.iter().flat_map(|model| (0..10).map(move |seed| (model, seed))) {
        let tracks = head_on(seed, &format!("'{model}'"));
        assert!(closest_approach(&tracks[0], &tracks[1]) > 0.399, "{model}, seed {seed}");
        for track in &tracks {
            assert!(end(track).distance(-track[0]) < 0.3 && track[280] == end(track), "{model}, seed {seed}");
        }
    }
}

#[test]
fn a_walker_goes_round_someone_who_stands_in_the_way() {
    let text = "duration = 20\nworld.walkable = [-8, -4, 8, 4]
                [[crowd]]\npositions = [[-5, 0]]\nspeed = 1.34\ngoals.at = [5, 0]
                [[crowd]]\npositions = [[0, 0]]\ngoals.at = [0, 0]";
    for model in AVOIDING {
        let tracks = tracks(&mut steered_by(model, text));
        assert!(end(&tracks[0]).x > 4.7 && closest_approach(&tracks[0], &tracks[1]) > 0.39, "{model}");
    }
}

#[test]
fn those_who_arrive_beside_each_other_and_a_wall_stand_quite_still() {
    let crowd = |y| format!("[[crowd]]\npositions = [[2, {y}]]\nspeed = 1.34\ngoals.at = [9.7, {y}]\n");
    let text = format!("duration = 20\nworld.walkable = [0, 0, 10, 4]\n{}", [0.3, 1.1, 1.9].map(crowd).concat());
    for model in MODELS {
        let mut simulation = steered_by(model, &text);
        assert!(tracks(&mut simulation).iter().all(|track| end(track).x > 9.4), "{model}");
        assert_eq!(simulation.snapshot().velocities, [Vec2::ZERO; 3], "{model}");
    }
}

#[test]
fn someone_passing_behind_a_five_centimetre_wall_changes_nothing() {
    let walker = "duration = 9\nworld.walkable = [0, 0, 12, 4]\nobstacle.area = [0, 2, 12, 2.05]
                  [[crowd]]\npositions = [[1, 1.75]]\ngoals.at = [11, 1.75]\n";
    let both = format!("{walker}[[crowd]]\npositions = [[11, 2.3]]\ngoals.at = [1, 2.3]");
    for model in MODELS {
        assert_eq!(tracks(&mut steered_by(model, walker))[0], tracks(&mut steered_by(model, &both))[0], "{model}");
    }
}

#[test]
fn a_crowd_behind_a_wall_does_not_distract_from_someone_in_sight() {
    let pair = "duration = 9\nworld.walkable = [0, 0, 12, 4]\nobstacle.area = [0, 2, 12, 2.05]
                [[crowd]]\npositions = [[1, 1.6]]\ngoals.at = [11, 1.6]
                [[crowd]]\npositions = [[11, 1.6]]\ngoals.at = [1, 1.6]\n";
    let all = format!("{pair}[[crowd]]\ncount = 70\narea = [0, 2.1, 12, 4]");
    for model in AVOIDING {
        assert!(tracks(&mut steered_by(model, pair)) == tracks(&mut steered_by(model, &all))[..2], "{model}");
    }
}

#[test]
fn people_on_one_spot_part() {
    let text =
        format!("duration = 8\nworld.walkable = [0, 0, 20, 20]\ncrowd.positions = [{}]", ["[3, 3]"; 20].join(","));
    for model in AVOIDING {
        let ends: Vec<DVec2> = tracks(&mut steered_by(model, &text)).iter().map(|track| end(track)).collect();
        assert!((0..20).all(|a| (0..a).all(|b| ends[a].distance(ends[b]) > 0.35)), "{model}");
    }
}

#[test]
fn a_mixture_gives_the_same_bits_with_any_threads_and_instruction_set() {
    let folder = Folder::new().with("mixture.toml", mixture(600));
    let hash = |options: &str| folder.json(&format!("run mixture.toml {options}"))["state_hash"].clone();
    let expected = hash("--threads 1");
    assert_eq!(hash("--threads 3"), expected);
    for set in folder.json("list")["simd"].as_array().unwrap() {
        assert_eq!(hash(&format!("--threads 2 --simd {}", set.as_str().unwrap())), expected, "{set}");
    }
}

#[test]
fn no_model_allocates_for_each_agent() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for model in MODELS {
        let mut simulation = ScenarioLoader::new().controller(model).open("plaza").unwrap().simulation();
        let allocations = pool.install(|| {
            (0..3).for_each(|_| simulation.step());
            allocation_counter::measure(|| simulation.step()).count_total
        });
        assert!(allocations < 200, "{model}: {allocations} for 10,000 agents");
    }
}

mod wander {
    use super::*;

    #[test]
    fn meanders_smoothly_within_its_angle() {
        let track = &tracks(&mut simulation(
            "duration = 60\nworld.walkable = [0, -50, 2000, 50]
             [[crowd]]\npositions = [[1, 0]]\nspeed = 1\ngoals.at = [1999, 0]\ncontroller = { name = 'wander', meander = 30 }",
        ))[0];
        let degrees: Vec<f64> =
            track[20..].windows(2).map(|ends| (ends[1] - ends[0]).to_angle().to_degrees()).collect();
        assert!(degrees.iter().any(|&turn| turn > 8.0) && degrees.iter().any(|&turn| turn < -8.0));
        assert!(degrees.iter().all(|turn| turn.abs() < 30.5));
        assert!(degrees.windows(2).all(|turns| (turns[1] - turns[0]).abs() < 2.0));
    }

    #[test]
    fn walks_through_people() {
        let tracks = head_on(1, "{ name = 'wander', meander = 0 }");
        assert!(closest_approach(&tracks[0], &tracks[1]) < 0.1);
    }

    #[test]
    fn with_foresight_steps_to_the_right_while_still_metres_apart() {
        let tracks = head_on(1, "{ name = 'wander-avoid', meander = 0 }");
        assert!(tracks[0].iter().find(|point| point.x > -1.0).unwrap().y < -0.1);
    }
}

mod social_force {
    use super::*;

    #[test]
    fn a_lone_walker_gathers_speed_exponentially() {
        let mut simulation = steered_by(
            "social-force",
            "step = 0.01\nworld.walkable = [0, 0, 40, 9]\n[[crowd]]\npositions = [[2, 4]]\nspeed = 1.5\ngoals.at = [38, 4]",
        );
        while simulation.time() < 3.0 {
            simulation.step();
            let expected = 1.5 * (1.0 - (-simulation.time() / 0.5).exp());
            assert!((f64::from(simulation.snapshot().velocities[0].x) - expected).abs() < 0.01);
        }
    }

    #[test]
    fn two_who_push_head_on_settle_where_repulsion_equals_drive_with_any_step() {
        let plain = "speed = 1.34\ncontroller = { name = 'social-force', noise = 0, keep_right = 0 }";
        for step in [0.01, 0.05, 0.25] {
            let tracks = tracks(&mut simulation(&format!(
                "step = {step}\nduration = 18\nworld.walkable = [-8, -4, 8, 4]\nrouting.give_way = false
                 [[crowd]]\npositions = [[-2, 0]]\ngoals.at = [7, 0]\n{plain}
                 [[crowd]]\npositions = [[2, 0]]\ngoals.at = [-7, 0]\n{plain}"
            )));
            // A exp(-gap / B) = m v / tau
            let expected = 0.08 * (2000.0_f64 * 0.5 / (80.0 * 1.34)).ln();
            let gap = end(&tracks[0]).distance(end(&tracks[1])) - 0.4;
            assert!((gap - expected).abs() < 0.002, "{gap} m with steps of {step} s");
        }
    }

    #[test]
    fn a_jam_at_a_door_neither_shakes_nor_locks_with_any_step() {
        for step in [0.02, 0.05, 0.1, 0.25] {
            let mut simulation = steered_by(
                "social-force",
                &format!(
                    "step = {step}\nduration = 200\nworld.walkable = [0, 0, 14, 10]\nexit.area = [13, 0, 14, 10]
                     obstacle = [{{ area = [10, 0, 10.3, 4.5] }}, {{ area = [10, 5.5, 10.3, 10] }}]
                     [[crowd]]\ncount = 100\narea = [0, 0, 9, 10]\ngoals.exit = 'nearest'"
                ),
            );
            let tracks = tracks(&mut simulation);
            let moves = tracks.iter().flat_map(|track| track.windows(3));
            let changes: Vec<f64> = moves.map(|points| (points[0] - 2.0 * points[1] + points[2]).length()).collect();
            let acceleration = changes.iter().sum::<f64>() / changes.len() as f64 / (step * step);
            assert!(acceleration < 1.0, "{acceleration} m/s² with steps of {step} s");
            assert_eq!(simulation.tally().remaining(), 0, "steps of {step} s");
        }
    }
}

mod reynolds {
    use super::*;

    fn lone_walker(weights: &str, obstacles: &str) -> Vec<DVec2> {
        let text = format!(
            "duration = 20\nworld.walkable = [-10, -10, 10, 10]\n{obstacles}
             [[crowd]]\npositions = [[-5, 0]]\nspeed = 2\ngoals.at = [5, 0]\ncontroller = {{ name = 'reynolds', {weights} }}"
        );
        tracks(&mut simulation(&text)).remove(0)
    }

    /// A hunter that starts at the origin, and someone who walks north from (4, -4).
    fn hunt(prey: &str) -> Vec<Vec<DVec2>> {
        tracks(&mut simulation(&format!(
            "duration = 15\nworld.walkable = [-50, -50, 50, 50]
             [[crowd]]\nname = 'hunter'\npositions = [[0, 0]]\nspeed = 1.5\ngoals.at = [0, 0]
             controller = {{ name = 'reynolds', range = 10, path = 0, pursue = 1, quarry = 'prey' }}
             [[crowd]]\nname = 'prey'\npositions = [[4, -4]]\nspeed = 1.3\ngoals.at = [4, 45]
             controller = {{ name = 'reynolds', range = 10, threat = 'hunter', {prey} }}"
        )))
    }

    /// The snapshot's velocities and positions after 20 s.
    fn flock(weights: &str) -> (Vec<Vec2>, Vec<DVec2>) {
        let mut simulation = simulation(&format!(
            "duration = 20\nworld.walkable = [-100, -100, 100, 100]
             [[crowd]]\ncount = 20\narea = [-3, -3, 3, 3]\nspeed = 1.3
             controller = {{ name = 'reynolds', path = 0, wander = 0.3, {weights} }}"
        ));
        tracks(&mut simulation);
        (simulation.snapshot().velocities, positions(&simulation.snapshot()))
    }

    #[test]
    fn seek_overshoots_and_arrive_does_not() {
        let furthest = |weights| lone_walker(weights, "").iter().map(|point| point.x).fold(f64::MIN, f64::max);
        assert!(furthest("path = 0, seek = 1") > 5.15);
        assert!((4.7..5.05).contains(&furthest("path = 0, arrive = 1")));
    }

    #[test]
    fn only_path_following_finds_the_way_round_a_long_wall() {
        let wall = "obstacle.area = [0, -8, 0.1, 8]";
        assert!(end(&lone_walker("path = 1", wall)).x > 4.7);
        assert!(end(&lone_walker("path = 0, seek = 1", wall)).x < 0.0);
    }

    #[test]
    fn wall_avoidance_keeps_a_seeker_off_a_pillar() {
        let pillar = "obstacle.area = 'POLYGON ((-1 0.3, 0 -0.7, 1 0.3, 0 1.3, -1 0.3))'";
        let gap = |weights| {
            let track = lone_walker(weights, pillar);
            assert!(end(&track).x > 4.5, "{weights}");
            let floor: geo::Polygon = wkt::TryFromWkt::try_from_wkt_str(pillar.split('\'').nth(1).unwrap()).unwrap();
            least_clearance(&[track], &floor) - 0.2
        };
        assert!(gap("path = 0, seek = 1, avoid_walls = 0") < 0.005 && gap("path = 0, seek = 1") > 0.02);
    }

    #[test]
    fn a_pursuer_catches_up_and_follows_unless_its_quarry_keeps_away() {
        let caught = hunt("path = 1");
        assert!(end(&caught[0]).distance(end(&caught[1])) < 1.0);
        for escape in ["flee = 5", "evade = 5"] {
            let tracks = hunt(escape);
            assert!(closest_approach(&tracks[0], &tracks[1]) > 1.0, "{escape}");
        }
    }

    #[test]
    fn pursuing_nobody_is_refused() {
        let text =
            "world.walkable = [0, 0, 9, 9]\ncrowd = { count = 2, controller = { name = 'reynolds', pursue = 3 } }";
        assert!(refusal(text).contains("pursue needs `quarry`"));
    }

    #[test]
    fn a_flock_aligns_keeps_together_and_keeps_apart() {
        let order = |weights| (flock(weights).0.iter().map(|it| it.normalize()).sum::<Vec2>() / 20.0).length();
        assert!(order("alignment = 0") < 0.5 && order("alignment = 1, cohesion = 1") > 0.9);

        let spread = |weights| {
            let positions = flock(weights).1;
            let middle = positions.iter().sum::<DVec2>() / 20.0;
            positions.iter().map(|position| position.distance(middle)).sum::<f64>() / 20.0
        };
        let together = spread("alignment = 1, cohesion = 1");
        assert!(together < 2.0 && spread("alignment = 0") > 10.0);
        assert!(spread("alignment = 1, cohesion = 1, separation = 2") > 1.2 * together);
    }
}
