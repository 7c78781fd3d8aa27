//! `.throng` files.

use crate::support::*;

fn numbers(text: &str) -> Vec<f64> {
    text.lines().skip(2).flat_map(|row| row.split(' ')).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn it_holds_every_position_to_the_millimetre_at_any_rate_and_runs_again_to_the_same_hash() {
    let folder = Folder::new().with("drill.toml", fixture("drill.toml"));
    for scenario in ["drill.toml", "drill.toml --fps 7", "market --duration 12 --seed 4 --controller social-force"] {
        let run = folder.json(&format!("run {scenario} --out a.throng --out a.txt --results a.csv"));
        folder.run("export a.throng --out b.txt --results b.csv");
        let (live, recorded) = (numbers(&folder.read("a.txt")), numbers(&folder.read("b.txt")));
        assert!(live.len() == recorded.len() && live.len() > 5000, "{scenario}");
        assert!(live.iter().zip(recorded).all(|(a, b)| (a - b).abs() < 0.00061), "{scenario}");
        let fates = |name| {
            let mut fates = Vec::from_iter(
                folder.rows(name).iter().map(|it| ["id", "crowd", "fate", "exit"].map(|key| it[key].clone())),
            );
            fates.sort();
            fates
        };
        assert_eq!(fates("a.csv"), fates("b.csv"));
        let again = folder.json("run a.throng --threads 3");
        assert_eq!([&again["state_hash"], &again["recorded_state_hash"]], [&run["state_hash"]; 2], "{scenario}");
    }
}

#[test]
fn it_carries_its_plan_and_its_script() {
    let folder = Folder::new().with("plans/hall.wkt", "POLYGON ((0 0, 20 0, 20 9, 0 9))");
    let script = folder.run("list flock.lua");
    let folder =
        folder.with("mine.lua", script).with("runs/a.toml", "world.file = '../plans/hall.wkt'\ncrowd.count = 30");
    let run = folder.json("run runs/a.toml --controller mine.lua --duration 3 --out a.throng");
    let elsewhere = Folder::new().with("moved.throng", std::fs::read(folder.path("a.throng")).unwrap());
    assert_eq!(elsewhere.json("run moved.throng")["state_hash"], run["state_hash"]);
    assert_eq!(elsewhere.json("inspect moved.throng")["world"]["area"], 180.0);
}

#[test]
fn a_killed_run_leaves_its_finished_chunks() {
    let folder = Folder::new().with("a.throng", "an earlier file");
    let mut command = folder.command("run thousand --duration 100000 --out a.throng");
    let mut run = folder.start_until(&mut command, || folder.size_of("a.throng") > 300_000);
    run.kill().unwrap();
    run.wait().unwrap();
    let facts = folder.json("inspect a.throng");
    assert!(facts["complete"] == false && facts["frames"].as_u64() > Some(100), "{facts}");
    assert!(folder.warnings("export a.throng --out a.txt").contains("cut short"));
    assert_eq!(folder.tracks("a.txt")[0].len(), facts["frames"]);
    assert_eq!(folder.json("run a.throng")["state_hash"], facts["state_hash"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_and_leaves_what_fitted() {
    let folder = Folder::new();
    let mut command = folder.command_of("sh".as_ref(), "-c");
    let script = "trap '' XFSZ; ulimit -f 1000; exec \"$0\" run thousand --duration 1000 --out a.throng";
    let output = command.args([script, env!("CARGO_BIN_EXE_throng")]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains("cannot write more of a.throng"), "{message}");
    assert!(folder.json("measure a.throng")["frames"].as_u64() > Some(100));
}

#[test]
fn cut_or_damaged_anywhere_it_plays_or_is_refused() {
    let (whole, mut draw, mut played) = (fixture("format-1.throng"), dice(1), 0);
    for trial in 0..60 {
        let (mut bytes, place) = (whole.clone(), draw(0.0, whole.len() as f64) as usize);
        if trial % 2 == 0 {
            bytes.truncate(place)
        } else {
            bytes[place] ^= 1 << (trial % 8)
        }
        let output = Folder::new().with("a.throng", bytes).command("measure a.throng").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() || output.status.code() == Some(2) && message.contains("a.throng: "),
            "{place}: {message}"
        );
        played += usize::from(output.status.success());
    }
    assert!((5..55).contains(&played), "{played}");
}

#[test]
fn one_of_format_1_opens_whole_and_a_newer_one_is_refused_by_its_version() {
    let mut newer = fixture("format-1.throng");
    newer[8] = 7;
    let folder = Folder::new().with("old.throng", fixture("format-1.throng")).with("new.throng", newer);
    let (facts, measured) = (folder.json("inspect old.throng"), folder.json("measure old.throng"));
    assert_eq!([&facts["frames"], &facts["agents"], &facts["steps"], &measured["dead"]], [31, 22, 120, 1]);
    assert!(facts["scenario"] == "drill" && facts["complete"] == true && measured["exits"]["east"] == 1);
    assert!(measured["lines"]["doorways"]["crossings"].is_u64());
    assert!(folder.warnings("export old.throng --out a.txt").is_empty());
    assert!(folder.read("a.txt").contains("\n14 0 117.0000 55.0000 0.0000\n"));
    let message = folder.refusal("inspect new.throng");
    assert!(message.contains("new.throng: it has format version 7, from a newer Throng"), "{message}");
}

#[test]
fn what_a_recording_cannot_do_is_refused() {
    let folder = Folder::new().with("a.throng", fixture("format-1.throng")).with("b.throng", "not one");
    for (arguments, words) in [
        ("measure a.throng --seed 2", "seed, as set on the command line, cannot be changed"),
        ("run a.throng --controller orca", "have walked already"),
        ("run a.throng --out a.throng", "is being read"),
        ("export a.throng --out c.throng", "only a run can be recorded"),
        ("export office --out c.txt", "throng run --out"),
        ("inspect b.throng", "b.throng: it does not begin as"),
    ] {
        let message = folder.refusal(arguments);
        assert!(message.contains(words), "{arguments}: {message}");
    }
}
