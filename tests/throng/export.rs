//! The PedPy file.

use crate::support::*;
use glam::DVec2;

const CORRIDOR: &str = "world.walkable = [500000, 0, 500010, 4]\nexit.area = [500003.02, 0, 500010, 4]
                        [[crowd]]\npositions = [[500001, 2]]\nspeed = 1\ngoals.exit = 'nearest'";

#[test]
fn the_file_is_the_same_with_any_threads_and_instruction_set() {
    let folder = Folder::new();
    let sets: Vec<String> = serde_json::from_value(folder.json("list")["simd"].take()).unwrap();
    let mixed = "office --set crowd.0.count=1200 --set crowd.0.radius.sd=0.02 --set crowd.1.controller.range=2";
    for scenario in [mixed, "square"] {
        let export = |flags: String| {
            folder.run(&format!("run {scenario} --duration 8 --out a.txt {flags}"));
            folder.read("a.txt")
        };
        let expected = export("--threads 1".into());
        assert!(expected.lines().count() > 150_000);
        for flags in ["--threads 2".into(), "--threads 7".into()]
            .into_iter()
            .chain(sets.iter().map(|set| format!("--simd {set}")))
        {
            assert!(export(flags.clone()) == expected, "{scenario} {flags}");
        }
    }
}

#[test]
fn long_runs_end_in_the_same_state_however_they_are_cut_into_batches() {
    let folder = Folder::new();
    for scenario in ["plaza --duration 40", "square --duration 100 --set crowd.0.count=5000"] {
        let hashes =
            [1, 2, 3].map(|threads| folder.json(&format!("run {scenario} --threads {threads}"))["state_hash"].take());
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{scenario}: {hashes:?}");
    }
}

#[test]
fn rows_run_from_the_start_to_the_frame_of_leaving_at_any_frame_rate() {
    let folder = Folder::new().with("a.toml", format!("{CORRIDOR}\ncontroller = 'orca'"));
    // The walker is at speed at once, and enters its exit in the step that ends at 2.05 s.
    for (flag, fps, frames) in [("", 20, 42), ("--fps 2", 2, 6), ("--fps 16", 16, 34), ("--fps 100", 100, 206)] {
        folder.run(&format!("run a.toml --out a.txt {flag}"));
        let start = format!("# framerate: {fps}\n# id frame x/m y/m z/m\n1 0 500001.0000 2.0000 0.0000\n");
        assert!(folder.read("a.txt").starts_with(&start));
        let track = &folder.tracks("a.txt")[0];
        assert_eq!(track.len(), frames);
        for (frame, point) in track.iter().enumerate() {
            let expected = DVec2::new(500_001.0 + (frame as f64 / f64::from(fps)).min(2.05), 2.0);
            assert!(point.abs_diff_eq(expected, 0.02), "{point} in frame {frame} at {fps} a second");
        }
    }
}

#[test]
fn a_run_that_ends_between_two_frames_makes_nobody_leave_who_has_not() {
    let bystander = "[[crowd]]\npositions = [[500001, 3.5]]\ngoals.wait = 99";
    let kill = "[[event]]\ntime = 1\nkill = [500000, 3, 500002, 4]";
    // The walker leaves between the frames at 2 s and at 3 s.
    for (rest, rows) in [("", [3, 3]), (kill, [4, 4])] {
        let folder = Folder::new().with("a.toml", format!("{CORRIDOR}\ncontroller = 'orca'\n{bystander}\n{rest}"));
        folder.run("run a.toml --duration 2.5 --fps 1 --out a.txt");
        assert_eq!(Vec::from_iter(folder.tracks("a.txt").iter().map(Vec::len)), rows, "{rest}");
    }
}

#[test]
fn one_file_is_not_written_twice_under_two_spellings() {
    let folder = Folder::new().with("below/other.txt", "");
    for results in ["./a.csv", "below/../a.csv"] {
        assert!(folder.refusal(&format!("run circle --out a.csv --results {results}")).contains("named twice"));
    }
    folder.run("run circle --duration 1 --out a.csv --results below/a.csv");
}

#[cfg(unix)]
#[test]
fn no_file_takes_the_place_of_a_pipe() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("a.txt")).status().unwrap().success());
    assert!(folder.refusal("run circle --out a.txt").contains("a.txt: cannot write there: it is no plain file"));
    assert!(folder.path("a.txt").exists() && !folder.path("a.txt").is_file());
}

mod with_python {
    use super::*;

    #[test]
    #[ignore = "needs PedPy"]
    fn pedpy_loads_the_file_with_no_other_argument() {
        let folder = Folder::new();
        let result = folder.json("run office --out a.txt");
        let output = python().arg("tests/python/pedpy_load.py").arg(folder.path("a.txt")).output().unwrap();
        let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((found["frame_rate"].as_f64(), found["agents"].as_u64()), (Some(20.0), Some(270)));
        assert_eq!(found["rows"], result["agent_steps"].as_u64().unwrap() + 270);
        assert!((42.0..42.2).contains(&found["largest_x"].as_f64().unwrap()));
    }
}
