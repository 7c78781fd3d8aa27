//! People who avoid jams.

use crate::support::*;
use glam::DVec2;
use throng::sim::Command;

const TWO_EXITS: &str = include_str!("../../assets/scenarios/two-exits.toml");

#[test]
fn a_real_share_takes_the_far_exit_and_the_hall_empties_a_quarter_sooner() {
    for controller in ["layered", "pedestrian", "orca", "social-force"] {
        let [with, without] = [true, false].map(|avoids| {
            Folder::new().json(&format!("run two-exits --controller {controller} --set routing.congestion={avoids}"))
        });
        assert_eq!([&with["left"], &without["left"], &without["exits"]["far"]], [600, 600, 0]);
        assert!((150..=450).contains(&with["exits"]["far"].as_u64().unwrap()), "{controller}: {with}");
        let share = with["seconds"].as_f64().unwrap() / without["seconds"].as_f64().unwrap();
        assert!(share <= 0.75, "{controller}: {share}");
    }
}

#[test]
fn nobody_turns_round_more_than_twice() {
    /// How often a track goes back by over 2 m between the doors.
    fn reversals(track: &[DVec2]) -> usize {
        let (mut count, mut farthest, mut heading) = (0, track[0].x.clamp(22.0, 43.0), 1.0);
        for x in track.iter().map(|at| at.x.clamp(22.0, 43.0)) {
            if (x - farthest) * heading > 0.0 {
                farthest = x;
            } else if (x - farthest).abs() > 2.0 {
                (count, farthest, heading) = (count + 1, x, -heading);
            }
        }
        count
    }
    for seed in 1..=3 {
        let tracks = tracks(&mut simulation(&format!("seed = {seed}\n{TWO_EXITS}")));
        assert_eq!(tracks.iter().filter(|track| reversals(track) > 2).count(), 0, "seed {seed}");
    }
}

#[test]
fn with_no_jam_nothing_changes() {
    let hash = |avoids: bool| {
        Folder::new().json(&format!("run two-exits --set crowd.0.count=5 --set routing.congestion={avoids}"))
            ["state_hash"]
            .clone()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn threads_and_regions_change_no_result() {
    let hash = |rest| Folder::new().json(&format!("run two-exits --duration 40 {rest}"))["state_hash"].clone();
    assert_eq!([hash("--threads 3"), hash("--regions 4")], [hash("--threads 1"), hash("--threads 1")]);
}

#[test]
fn everyone_gets_through_a_jam_that_has_no_way_round() {
    for scenario in ["bottleneck", "office", "counterflow"] {
        for budget in [50, 50_000] {
            let settings = format!("--set routing.congestion=true --set terrain.budget={budget}");
            let result = Folder::new().json(&format!("run {scenario} {settings}"));
            assert_eq!(result["remaining"], 0, "{scenario}, {budget}");
        }
    }
}

#[test]
fn those_who_turned_to_an_exit_come_back_when_it_shuts() {
    let mut simulation = simulation(TWO_EXITS);
    run_until(&mut simulation, 50.0);
    simulation.send(Command::shut("far"));
    let before = simulation.tally().left_by_exit[1];
    run_until(&mut simulation, 600.0);
    assert!(before > 0);
    assert_eq!(simulation.tally().left_by_exit, [600 - before, before]);
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("routing.congestion = 3", "routing.congestion is 3"),
        ("routing.congestion = { jammed = 2, clear = 3 }", "routing.congestion.clear is 3"),
        ("routing.congestion.jamed = 2", "did you mean `jammed`?"),
    ] {
        let message = refusal(&format!("{text}\nworld.walkable = [0, 0, 9, 9]\ncrowd.count = 1"));
        assert!(message.starts_with("scenario:1: ") && message.contains(words), "{message}");
    }
}
