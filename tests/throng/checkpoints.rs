//! Stopping a run, and going on with it.

use crate::support::*;

#[test]
fn a_resumed_run_ends_in_the_state_of_one_that_never_stopped() {
    let folder = Folder::new().with("drill.toml", fixture("drill.toml"));
    let slow_searches = "--set routing.pathfinder=astar --set routing.budget=40";
    for (scenario, stops, end) in [
        ("drill.toml".to_owned(), [0.2, 3.05, 7.0], 25.0),
        ("office".into(), [1.0, 12.0, 14.5], 25.0),
        ("market --regions 3".into(), [2.0, 9.0, 15.0], 22.0),
        ("market --set server.capacity=40 --set server.collisions=strict".into(), [2.0, 9.0, 15.0], 22.0),
        ("two-exits --set terrain.budget=3000".into(), [14.0, 20.55, 30.1], 40.0),
        ("fire-drill --controller layered --set terrain.budget=2000".into(), [6.0, 15.1, 22.0], 35.0),
        (format!("square {slow_searches} --set crowd.0.count=200"), [0.5, 3.0, 6.0], 10.0),
        ("city-evacuation --set crowd.0.count=1000".into(), [1.0, 10.0, 20.0], 30.0),
    ] {
        let mut whole = folder.json(&format!("run {scenario} --duration {end}"));
        folder.run(&format!("run {scenario} --duration {} --checkpoint a.state", stops[0]));
        for stop in &stops[1..] {
            folder.run(&format!("run --resume a.state --duration {stop} --checkpoint a.state --threads 3"));
        }
        let mut resumed = folder.json(&format!("run {scenario} --resume a.state --duration {end}"));
        for key in ["state_hash", "steps", "agents", "exits", "dead", "agent_steps", "server"] {
            assert_eq!(resumed[key].take(), whole[key].take(), "{key} of {scenario}");
        }
    }
}

#[test]
fn a_killed_run_goes_on_from_its_last_checkpoint_with_other_regions_and_no_files_of_its_own() {
    let text = "world.file = 'plan.wkt'\ncrowd = { count = 300, controller = 'mine.lua' }";
    let folder = Folder::new().with("a.toml", text).with("plan.wkt", "POLYGON ((0 0, 30 0, 30 20, 0 20))");
    let script = folder.run("list startle.lua");
    let folder = folder.with("mine.lua", script);
    let mut command = folder.command("run a.toml --duration 100000 --checkpoint a.state --checkpoint-every 1");
    let mut run = folder.start_until(&mut command, || folder.size_of("a.state") > 0);
    run.kill().unwrap();
    run.wait().unwrap();
    let end = folder.json("inspect a.state")["steps"].as_f64().unwrap() * 0.05 + 3.0;
    let elsewhere = Folder::new().with("a.state", std::fs::read(folder.path("a.state")).unwrap());
    let resumed = elsewhere.json(&format!("run --resume a.state --duration {end} --regions 4 --out rest.txt"));
    assert_eq!(resumed["state_hash"], folder.json(&format!("run a.toml --duration {end} --out all.txt"))["state_hash"]);
    let rest = elsewhere.read("rest.txt");
    assert!(
        rest.lines().count() == 2 + 61 * 300 && folder.read("all.txt").ends_with(rest.splitn(3, '\n').last().unwrap())
    );
}

#[test]
fn a_search_under_a_growing_fire_does_not_keep_a_checkpoint_from_being_written() {
    let folder = Folder::new();
    folder.run(
        "run fire-drill --set routing.pathfinder=astar --set routing.budget=40 --duration 15 --checkpoint a.state",
    );
    assert_eq!(folder.json("inspect a.state")["steps"], 300);
    assert!(folder.warnings("run --resume a.state --duration 16").contains("alike but not to the bit"));
}

#[test]
fn no_file_of_the_first_part_is_lost_by_resuming() {
    let folder = Folder::new();
    folder.run("run bottleneck --duration 2 --checkpoint a.state --out a.throng --out a.txt");
    let sizes = || ["a.throng", "a.txt"].map(|name| folder.size_of(name));
    let before = sizes();
    for (flags, words) in [
        ("--out a.throng", "a.throng: it exists"),
        ("--out b.csv --out a.txt", "a.txt: it exists"),
        ("--checkpoint a.throng", "some other file"),
        ("--checkpoint b.throng --out b.throng", "named twice"),
        ("--checkpoint ./b.throng --out b.throng", "named twice"),
    ] {
        assert!(folder.refusal(&format!("run --resume a.state --duration 3 {flags}")).contains(words), "{flags}");
    }
    assert_eq!(sizes(), before);
}

#[test]
fn one_of_format_1_goes_on_to_the_end() {
    let result = Folder::new().with("old", fixture("format-1.checkpoint")).json("run --resume old --duration 120");
    assert_eq!([&result["agents"], &result["left"], &result["dead"]], [25, 24, 1]);
}

#[test]
fn what_cannot_be_resumed_is_refused_with_the_reason() {
    let whole = fixture("format-1.checkpoint");
    let (mut newer, mut flipped) = (whole.clone(), whole.clone());
    newer[8] = 2;
    flipped[whole.len() / 3] ^= 4;
    let folder =
        Folder::new().with("good", &whole).with("newer", newer).with("flipped", flipped).with("notes.txt", "mine");
    let folder = folder.with("cut", &whole[..whole.len() - 9]).with("a.throng", fixture("format-1.throng"));
    for (arguments, words) in [
        ("--resume newer", "newer: it has format version 2"),
        ("--resume flipped", "is damaged"),
        ("--resume cut", "cut: it is cut short"),
        ("--resume notes.txt", "notes.txt: it does not begin as"),
        ("--resume missing", "missing: cannot read it"),
        ("--resume a.throng", "holds no checkpoint"),
        ("--resume good --seed 5", "differs in `seed`"),
        ("office --resume good", "differs in `"),
        ("good", "it is a checkpoint"),
        ("office --checkpoint notes.txt", "some other file"),
        ("office --checkpoint nowhere/a", "there is no folder"),
    ] {
        let message = folder.refusal(&format!("run {arguments}"));
        assert!(message.contains(words), "{arguments}: {message}");
    }
    assert_eq!(folder.read("notes.txt"), "mine");
}
