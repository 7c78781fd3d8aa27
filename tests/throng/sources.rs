//! Sources, and the count of everyone.

use crate::support::*;
use std::collections::HashSet;
use throng::sim::Status;

const CORRIDOR: &str = "world.walkable = [0, 0, 20, 4]\nexit = { name = 'east', area = [19, 0, 20, 4] }\n";

#[test]
fn a_source_keeps_its_rate_between_its_times_and_the_run_waits_for_it() {
    let mut simulation = simulation(&format!(
        "{CORRIDOR}[[source]]\narea = [0, 0, 2, 4]\nrate = 2\nfrom = 5\nuntil = 15\ngoals.exit = 'east'"
    ));
    let placed = [4.9, 5.0, 9.9, 14.9].map(|time| {
        run_until(&mut simulation, time);
        assert!(!simulation.is_finished());
        simulation.tally().placed
    });
    tracks(&mut simulation);
    assert_eq!((placed, simulation.tally().left()), ([0, 1, 10, 20], 20));
}

#[test]
fn a_full_spot_holds_people_back_until_there_is_room() {
    let mut simulation = simulation(&format!(
        "duration = 200\n{CORRIDOR}event = {{ time = 10, name = 'go' }}
         [[source]]\narea = [1, 1, 2, 2]\nrate = 10\ncount = 60\ngoals = [{{ wait = 'go' }}, {{ exit = 'east' }}]"
    ));
    run_until(&mut simulation, 9.0);
    let waiting = positions(&simulation.snapshot());
    assert!((3..=12).contains(&waiting.len()) && waiting.len() as u64 + simulation.held_back() == 60);
    assert!((0..waiting.len()).all(|a| (0..a).all(|b| waiting[a].distance(waiting[b]) > 0.399)));
    tracks(&mut simulation);
    assert_eq!((simulation.tally().left(), simulation.held_back()), (60, 0));
}

/// Most of what can happen in a scenario, with enough people for several batches.
const BUSY: &str = "duration = 30\nfocus = [10, 10]\nworld.walkable = [0, 0, 50, 30]
    obstacle = [{ area = [25, 0, 25.2, 30] }, { area = [8, 8, 14, 12] }]
    door = [{ name = 'south', area = [25, 5, 25.2, 8] }, { name = 'north', area = [25, 20, 25.2, 23], open = false }]
    exit = [{ name = 'west', area = [0, 10, 1, 20] }, { name = 'east', area = [49, 10, 50, 20] }]
    zone = { area = [30, 0, 35, 30], factor = 0.6 }
    event = [{ time = 6, shut = 'south', open = 'north' }, { time = 12, shut = 'west' },
             { time = 18, alarm = true, reaction = { mean = 4, sd = 2 } }]
    crowd = [{ name = 'guides', count = 3 }, { count = 30, follow = 'guides' }, { count = 200, family.mean = 3, family.sd = 1 },
             { count = 150, goals.exit = 'west' }, { count = 100, goals = [{ at = 'random' }, { exit = 'here' }] },
             { count = 200, controller = [{ name = 'orca', within = 15 }, 'startle.lua'] }]
    source = [{ area = [1, 1, 3, 3], rate = 8, goals.exit = 'east' }, { area = [45, 25, 48, 28], rate = 3, family = 2 }]";

#[test]
fn all_who_were_placed_are_present_or_have_left_at_every_step() {
    let (mut simulation, mut seen, mut gone) = (simulation(BUSY), HashSet::new(), HashSet::new());
    while !simulation.is_finished() {
        simulation.step();
        let (snapshot, mut present) = (simulation.snapshot(), 0);
        for (&id, &status) in snapshot.ids.iter().zip(&snapshot.statuses) {
            assert!(!gone.contains(&id));
            seen.insert(id);
            gone.extend((status == Status::Left).then_some(id));
            present += u64::from(status != Status::Left);
        }
        let tally = &snapshot.tally;
        assert_eq!((tally.placed, tally.left()), (seen.len() as u64, gone.len() as u64));
        assert_eq!((tally.placed, tally.remaining()), (present + tally.left(), present));
    }
    assert!(seen.len() > 850 && gone.len() > 150, "{} and {}", seen.len(), gone.len());
}

#[test]
fn all_of_it_gives_the_same_file_with_any_number_of_threads() {
    let folder = Folder::new().with("busy.toml", BUSY);
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        folder.run(&format!("run busy.toml --threads {threads} --fps 1 --out a.txt"));
        folder.read("a.txt")
    });
    assert!(one == two && one == seven);
}

#[test]
fn a_source_that_starts_after_the_usual_end_is_warned_of() {
    let text = "step = 1\nworld.walkable = [0, 0, 9, 9]\nsource = { name = 'late', area = [1, 1, 3, 3], rate = 1, from = 700 }";
    assert!(Folder::new().with("a.toml", text).warnings("run a.toml").contains("late starts at 700 s, after the run"));
}
