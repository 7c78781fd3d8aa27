//! The engine from a user's own program.

use crate::support::*;
use glam::Vec2;
use std::sync::mpsc::channel;
use std::time::Duration;
use throng::Registry;
use throng::scenario::ScenarioLoader;
use throng::sim::{Command, ControllerKind, EachAgent, LiveSimulation, Simulation, Status, Surroundings};

const HALL: &str =
    "duration = 20\nworld.walkable = [-5, -5, 5, 5]\nobstacle.area = [0, -5, 0.01, 3]\nexit.area = [4, -5, 5, 5]\n";

fn steered_by(velocity: fn(throng::sim::Agent<'_>, &mut Surroundings<'_>) -> Vec2, crowds: &str) -> Simulation {
    let mut registry = Registry::default();
    registry.add_controller(ControllerKind::new("own", "", &[], move |_| EachAgent::new(2.0, velocity)));
    ScenarioLoader::new().registry(registry).parse(&format!("{HALL}{crowds}")).unwrap().simulation()
}

#[test]
fn a_wild_controller_beside_orca_cannot_leave_the_floor_or_outrun_its_speed() {
    let wild = |_: throng::sim::Agent<'_>, around: &mut Surroundings<'_>| match around.random.between(0.0, 1.0) {
        ..0.1 => Vec2::NAN,
        _ => Vec2::new(1e6, -2e5) + around.random.in_disc() * 1e6,
    };
    let crowds = "[[crowd]]\ncount = 30\nspeed = 10\ncontroller = 'own'\n[[crowd]]\ncount = 30";
    let tracks = tracks(&mut steered_by(wild, crowds));
    let floor: geo::Polygon =
        wkt::TryFromWkt::try_from_wkt_str("POLYGON ((-5 -5, 0 -5, 0 3, 0.01 3, 0.01 -5, 5 -5, 5 5, -5 5, -5 -5))")
            .unwrap();
    assert!(least_clearance(&tracks, &floor) > 0.199);
    let longest =
        tracks.iter().flat_map(|track| track.windows(2)).map(|ends| ends[0].distance(ends[1])).fold(0.0, f64::max);
    assert!((longest - 1.3 * 10.0 * 0.05).abs() < 1e-4);
}

#[test]
fn a_controller_sees_those_in_range_nearest_first_and_nobody_behind_a_wall() {
    let report = |agent: throng::sim::Agent<'_>, around: &mut Surroundings<'_>| {
        let ids = around.neighbours.iter().fold(0, |digits, other| 10 * digits + other.id());
        if agent.id() == 1 { Vec2::new(ids as f32, around.walls.len() as f32) * -1e-4 } else { Vec2::ZERO }
    };
    let crowd =
        "[[crowd]]\ncontroller = 'own'\npositions = [[-1, 0], [-1, 1], [0.5, 0], [-1, -1], [-1.5, 0], [-3.5, 0]]";
    let mut simulation = steered_by(report, crowd);
    simulation.step();
    assert_eq!((simulation.agent(1).unwrap().velocity() * -1e4).round(), Vec2::new(524.0, 2.0));
}

#[test]
fn neighbours_are_exact_at_every_step_while_the_crowd_moves() {
    // Each walks at a speed that tells how many it sees.
    let count = |agent: throng::sim::Agent<'_>, around: &mut Surroundings<'_>| {
        Vec2::from_angle(agent.id() as f32) * (1.0 + 1e-3 * around.neighbours.len() as f32)
    };
    let mut registry = Registry::default();
    registry.add_controller(ControllerKind::new("own", "", &[], move |_| EachAgent::new(2.0, count)));
    let text = "world.walkable = [0, 0, 60, 60]\n[[crowd]]\ncount = 400\narea = [20, 20, 40, 40]\nspeed = 1\ncontroller = 'own'";
    let mut simulation = ScenarioLoader::new().registry(registry).parse(text).unwrap().simulation();
    for _ in 0..60 {
        let before = simulation.snapshot().positions;
        simulation.step();
        for (own, velocity) in before.iter().zip(simulation.snapshot().velocities) {
            let in_range = before.iter().filter(|other| other.distance_squared(*own) < 4.0).count() - 1;
            assert_eq!(((velocity.length() - 1.0) * 1e3).round() as usize, in_range);
        }
    }
}

#[test]
fn commands_give_new_goals() {
    let mut simulation =
        simulation(&format!("{HALL}[[crowd]]\npositions = [[-2, -2], [-3, 0], [-4, 4], [-4, -4]]\nspeed = 1.3"));
    simulation.send(Command::leave([2, 99]));
    simulation.send(Command::walk_to([1], Vec2::new(2.0, -4.0)));
    simulation.send(Command::walk_to([3], Vec2::NAN));
    simulation.send(Command::walk_to([4], Vec2::splat(50.0)));
    tracks(&mut simulation);
    assert!(simulation.agent(1).unwrap().position().distance(Vec2::new(2.0, -4.0)) < 0.3);
    assert!(simulation.agent(2).is_none());
    assert_eq!(simulation.snapshot().statuses, [Status::Arrived, Status::NoRoute, Status::NoRoute]);
}

#[test]
fn someone_who_gets_nowhere_is_stuck_after_twenty_seconds() {
    let mut simulation = steered_by(|_, _| Vec2::ZERO, "[[crowd]]\ncount = 1\ncontroller = 'own'\ngoals.at = [-4, 4]");
    let mut status_after = |steps| {
        (0..steps).for_each(|_| simulation.step());
        simulation.snapshot().statuses[0]
    };
    assert_eq!([status_after(390), status_after(40)], [Status::Walking, Status::Stuck]);
}

#[test]
fn the_background_thread_steps_plays_and_resets_like_the_plain_simulation() {
    let text = format!("{HALL}crowd.count = 20");
    let (changed, changes) = channel();
    let live = LiveSimulation::spawn(simulation(&text), move || changed.send(()).unwrap_or_default());
    let next = || changes.recv_timeout(Duration::from_secs(60)).map(|()| live.now()).unwrap();
    live.step();
    assert_eq!(next().snapshot.step, 1);
    live.reset();
    assert_eq!(next().snapshot.step, 0);

    live.set_speed(1000.0);
    live.set_playing(true);
    let last = std::iter::repeat_with(next).find(|moment| moment.is_finished).unwrap();
    let mut plain = simulation(&text);
    tracks(&mut plain);
    assert_eq!((last.snapshot.step, &last.snapshot.positions), (400, &plain.snapshot().positions));
}

#[test]
fn a_panic_in_the_call_for_a_new_snapshot_ends_only_the_background_thread() {
    let (called, calls) = channel();
    let live = LiveSimulation::spawn(simulation(&format!("{HALL}crowd.count = 2")), move || {
        called.send(()).unwrap();
        panic!("no room for it")
    });
    live.step();
    // The calls end when the thread has unwound.
    assert_eq!(calls.iter().count(), 2);
    assert!(live.now().fault.unwrap().contains("has panicked: no room for it"));
}

#[test]
fn a_step_allocates_nothing_for_each_agent() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut simulation = ScenarioLoader::new().open("plaza").unwrap().simulation();
    let allocations = pool.install(|| {
        (0..3).for_each(|_| simulation.step());
        allocation_counter::measure(|| simulation.step()).count_total
    });
    assert!(allocations < 200, "{allocations} for 10,000 agents");
}
