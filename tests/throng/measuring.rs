//! Flows, densities, speeds and scores.

use crate::support::*;

/// A lattice of people 1 m apart in a corridor 3 m wide walks east at 0.8 m/s, at 10 frames a second.
fn procession() -> Folder {
    let rows = (0..90).flat_map(|id| (0..100).map(move |frame| (id, frame)));
    let row = |(id, frame): (u32, u32)| {
        format!("{id} {frame} {} {}\n", f64::from(id / 3) - 20.02 + 0.08 * f64::from(frame), f64::from(id % 3) + 0.5)
    };
    let text = String::from_iter(["# framerate: 10\n# id frame x/m y/m\n".into()].into_iter().chain(rows.map(row)));
    Folder::new().with("a.txt", text).with("a.wkt", "POLYGON ((-30 0, 30 0, 30 3, -30 3))")
}

#[test]
fn a_procession_has_the_density_speed_and_flow_of_its_lattice() {
    let found = procession()
        .json("measure a.txt --world a.wkt --area whole=0,0,2,3 --area small=0.2,0.2,0.9,1.4 --line 0,0,0,3");
    let (whole, small, line, scores) =
        (&found["areas"]["whole"], &found["areas"]["small"], &found["lines"]["line-0"], &found["scores"]);
    for (figure, expected) in [
        (&whole["density"], 1.0),
        (&whole["speed"], 0.8),
        (&whole["voronoi_density"], 1.0),
        (&small["voronoi_density"], 1.0),
        (&small["voronoi_speed"], 0.8),
        (&line["crossings"], 24.0),
        // The first three cross in frame 1, and the last in frame 88.
        (&line["flow"], 23.0 / 8.7),
        (&scores["path_length"], 7.92),
        (&scores["time"], 9.9),
        (&scores["effort"], 9.9 * (2.23 + 1.26 * 0.64)),
    ] {
        assert!(is_near(figure, expected, 1e-3), "{figure} for {expected} in {found}");
    }
    assert!(line["leftwards"] == 0 && scores["overlaps"] == 0.0 && scores["acceleration"].as_f64() < Some(1e-3));
}

#[test]
fn someone_who_goes_to_and_fro_is_counted_once_and_overlaps_are_found() {
    let rows = (0..50).map(|frame| {
        format!("1 {frame} {} 0\n2 {frame} 5 5\n3 {frame} 5.3 5\n4 {frame} 5.3 4.5\n", (f64::from(frame) / 2.0).cos())
    });
    let folder = Folder::new().with("a.txt", String::from_iter(rows));
    let found =
        folder.json("measure a.txt --unit m --input-fps 10 --columns id,frame,x,y --line 0,-1,0,1 --line 0,1,0,2");
    let [line, missed] = ["line-0", "line-1"].map(|name| &found["lines"][name]);
    assert!(
        line["crossings"] == 1 && line["leftwards"] == 1 && line["first"] == 0.4 && line["flow"].is_null(),
        "{line}"
    );
    assert!(
        missed["crossings"] == 0 && found["scores"]["overlaps"] == 25.0 && found["scores"]["deepest_overlap"] == 0.1,
        "{found}"
    );
}

#[test]
fn a_run_its_recording_and_its_export_measure_alike_and_compare_reports_it() {
    let folder = Folder::new();
    let text = folder.run("list corridor")
        + "\n[[measure]]\nname = 'gate'\nline = [[20, 0], [20, 4]]\n[[measure]]\nname = 'box'\narea = [18, 0, 22, 4]";
    let folder = folder.with("a.toml", text);
    let run = folder.json("run a.toml --out a.throng --out a.sqlite");
    let compared = &folder.json("compare a.toml --seeds 1")["variants"][0]["mean"];
    assert!(run["lines"]["gate"]["crossings"].as_u64() > Some(50));
    for file in ["a.toml", "a.throng", "a.sqlite --line gate=20,0,20,4 --area box=18,0,22,4"] {
        let found = folder.json(&format!("measure {file}"));
        for key in [
            "lines.gate.flow",
            "areas.box.density",
            "areas.box.speed",
            "areas.box.voronoi_density",
            "scores.path_length",
            "scores.acceleration",
        ] {
            // A recording's millimetres are 0.006 m/s² over a stride, which shows in so calm a crowd.
            let share = if file == "a.throng" && key == "scores.acceleration" { 0.05 } else { 0.01 };
            let of = |json: &serde_json::Value| json.pointer(&format!("/{}", key.replace('.', "/"))).cloned().unwrap();
            assert!(
                is_near(&of(&found), of(&run).as_f64().unwrap(), share) && compared[key] == of(&run),
                "{key} of {file}"
            );
        }
    }
    assert!(folder.run("compare a.toml --seeds 1").contains("gate.flow"));
}

#[test]
fn the_files_have_every_frame_and_names_stay_text() {
    let folder = procession();
    folder.run("measure a.txt --world a.wkt --frames 10-59 --area =<b>&=0,0,2,3 --line @l=0,0,0,3 --out m");
    let (frames, crossings, heat) = (folder.rows("m.csv"), folder.rows("m-crossings.csv"), folder.rows("m-heat.csv"));
    assert_eq!((frames.len(), &*frames[0]["frame"], &*frames[49]["time_s"]), (50, "10", "5.9"));
    assert!(frames.iter().all(|row| row["'=<b>& voronoi_speed"] == "0.8") && frames[49]["'@l crossings"] == "12");
    assert!(crossings.len() == 12 && crossings[0]["line"] == "'@l" && crossings[0]["frame"] == "13");
    let people: f64 = heat.iter().map(|row| row["density"].parse::<f64>().unwrap() * 0.25).sum();
    assert!((people - 90.0).abs() < 0.01 && folder.rows("m-people.csv").len() == 90);
    let plots = folder.read("m.svg");
    let plots = roxmltree::Document::parse(&plots).unwrap();
    assert!(plots.descendants().filter_map(|it| it.text()).any(|it| it.trim() == "Fundamental diagram of =<b>&"));
    assert!(roxmltree::Document::parse(&folder.read("m-heat.svg")).is_ok());
}

#[test]
fn voronoi_cells_end_at_a_door_while_it_is_shut() {
    let text =
        "duration = 4\nworld.walkable = [0, 0, 8, 2]\ndoor = { name = 'gate', area = [2, 0, 2.2, 2], open = false }
        event = { time = 2, open = 'gate' }\nmeasure = { name = 'room', area = [0, 0, 2, 2] }
        crowd = { positions = [[1, 1]], goals.wait = 9 }";
    let folder = Folder::new().with("a.toml", text);
    folder.run("run a.toml --out a.throng");
    for (arguments, floor) in [("a.toml --to 1.9", 4.0), ("a.throng --to 1.9", 4.0), ("a.toml --from 2.1", 16.0)] {
        let density = &folder.json(&format!("measure {arguments}"))["areas"]["room"]["voronoi_density"];
        assert!(is_near(density, 1.0 / floor, 1e-3), "{density} with {arguments}");
    }
}

#[test]
fn those_who_leave_by_one_spot_between_two_frames_do_not_overlap() {
    let text = "world.walkable = [0, 0, 10, 2]\nexit.area = [9, 0, 10, 2]
        crowd = { positions = [[8, 1], [6, 1]], speed = 1, goals.exit = 'nearest' }";
    let folder = Folder::new().with("a.toml", text);
    folder.run("run a.toml --fps 0.2 --out a.txt");
    assert_eq!(folder.tracks("a.txt")[1].len(), 2);
    folder.run("run a.toml --fps 0.2 --out a.throng");
    assert_eq!(folder.json("measure a.throng")["scores"]["deepest_overlap"], 0.0);
}

#[test]
fn a_name_for_results_replaces_earlier_results_but_no_other_table() {
    let folder = Folder::new().with("lab.csv", "id,frame,x_m,y_m\n");
    for (command, name) in [("measure circle --duration 1", "m"), ("compare circle --duration 1 --seeds 1", "c")] {
        assert!(folder.refusal(&format!("{command} --out lab")).contains("lab.csv: it holds something other"));
        (0..2).for_each(|_| drop(folder.run(&format!("{command} --out {name}"))));
    }
    assert_eq!(folder.read("lab.csv"), "id,frame,x_m,y_m\n");
}

#[test]
fn the_dead_are_in_the_summaries_once_there_are_any() {
    let text =
        "duration = 2\nworld.walkable = [0, 0, 9, 9]\ncrowd.count = 30\nevent = { time = 1, kill = [0, 0, 9, 9] }";
    let folder = Folder::new().with("a.toml", text);
    assert!(folder.run("measure a.toml").contains("\n  dead: 30\n"));
    let people =
        |flags| folder.json(&format!("measure a.toml --set event.kill=[0,0,4,9] {flags}"))["scores"]["people"].take();
    let survivors = folder.json("run a.toml --set event.kill=[0,0,4,9]")["remaining"].take();
    assert!(survivors != 0 && survivors != 30 && people("--from 1.5") == survivors && people("") == 30);
    assert!(folder.run("compare a.toml --vary event.0.time=1,5 --seeds 1").contains("| left | dead |"));
    assert!(!folder.run("compare a.toml --vary event.0.time=4,5 --seeds 1").contains("dead"));
}

#[test]
fn compare_says_how_many_runs_did_not_empty() {
    let table =
        |seconds| Folder::new().run(&format!("compare bottleneck --duration {seconds} --seeds 1 --show seconds"));
    assert!(
        [1, 20].map(table).iter().all(|it| it.contains("no time to empty: 1."))
            && !table(600).contains("no time to empty")
    );
}

#[test]
fn mistakes_are_named() {
    for (flags, words) in [
        ("--line 1,2,3", "write it as X0,Y0,X1,Y1"),
        ("--line 1,1,1,1", "both ends in the same place"),
        ("--area 0,0,0,5", "covers no area"),
        ("--line a=0,0,1,1 --area A=0,0,1,1", "like an earlier one"),
        ("--frames 200-300", "it has frames 0 to 99"),
        ("--frames 9-3", "FIRST-LAST"),
    ] {
        let message = procession().refusal(&format!("measure a.txt {flags}"));
        assert!(message.contains(words), "{flags}: {message}");
    }
}

mod with_python {
    use super::*;

    #[test]
    #[ignore = "needs PedPy"]
    fn pedpy_loads_the_sqlite_file_and_finds_the_same_voronoi_figures() {
        let folder = Folder::new();
        let text = "duration = 12\nroom.area = [0, 0, 14, 6]\nobstacle = [{ area = [8, 0, 8.4, 2.4] }, { area = [8, 3.6, 8.4, 6] }]
                    exit.area = [13, 0, 14, 6]\ncrowd = { count = 50, area = [0, 0, 7, 6], goals.exit = 'nearest' }";
        let folder = folder.with("a.toml", text);
        folder.run("run a.toml --out a.sqlite --fps 10");
        let output = python()
            .arg("tests/python/pedpy_measure.py")
            .arg(folder.path("a.sqlite"))
            .args(["6", "1", "7.9", "4"])
            .output()
            .unwrap();
        let theirs: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let ours = folder.json("measure a.sqlite --area a=6,1,7.9,4");
        assert!(theirs["frames"] == ours["frames"] && is_near(&theirs["floor"], 84.0 - 1.92, 1e-6), "{theirs}");
        for figure in ["density", "voronoi_density", "voronoi_speed"] {
            assert!(
                is_near(&ours["areas"]["a"][figure], theirs[figure].as_f64().unwrap(), 0.002),
                "{figure}: {ours} {theirs}"
            );
        }
    }
}
