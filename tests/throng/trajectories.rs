//! Trajectory files, out and in.

use crate::support::*;

/// Three people, whose ids have gaps, walk east at 1.25 m/s for 40 frames at 10 a second. `row` writes each one's id,
/// frame, x and y.
fn table(header: &str, row: impl Fn(u32, u32, f64, f64) -> String) -> String {
    let people = [(3, 0, 1.0), (17, 4, 2.5), (40, 9, 4.0)];
    let rows =
        people.into_iter().flat_map(|(id, first, y)| (0..40).map(move |it| (id, first + it, f64::from(it) * 0.125, y)));
    [header.into()].into_iter().chain(rows.map(|(id, frame, x, y)| row(id, frame, x, y) + "\n")).collect()
}

fn clean() -> String {
    table("# framerate: 10\n# id frame x/m y/m z/m\n", |id, frame, x, y| format!("{id} {frame} {x} {y} 1.7"))
}

fn as_read(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> String {
    let folder = Folder::new().with(name, contents);
    folder.run(&format!("export {name} --out read.txt {flags}"));
    folder.read("read.txt")
}

#[test]
fn the_ways_that_people_save_a_table_all_read_alike() {
    let expected = as_read("a.txt", clean(), "");
    assert!(expected.lines().count() == 122 && expected.contains("\n17 12 1.0000 2.5000 0.0000\n"));
    let comma = |number: f64| number.to_string().replace('.', ",");
    let backwards = clean().lines().take(2).chain(clean().lines().rev().take(120)).collect::<Vec<_>>().join("\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{}", clean()).encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(as_read("a.txt", utf16, ""), expected);
    for (name, text, flags) in [
        ("A.TXT", format!("\u{feff}{}", clean().replace('\n', "\r\n\r\n")), ""),
        ("a.txt", clean().replace('\n', "\r").replace(' ', "\t"), ""),
        ("a.txt", backwards, ""),
        ("a.txt", clean() + "Total 120 300 280\n", ""),
        ("a.txt", clean().replace("17 12 1 2.5 1.7\n", "") + "3 0 0 1 1.7\n# the end\n", ""),
        ("a.txt", clean().replace("17 12 1 2.5", "17 12 NaN NaN"), ""),
        (
            "a.txt",
            table("", |id, frame, x, y| format!("  {id}   {frame} {} {} 170", x * 100.0, y * 100.0)),
            "--unit cm --input-fps 10",
        ),
        ("a.txt", table("", |id, frame, x, y| format!("{frame}.0\t{id}.0\t{x}\t{y}")), "--unit m --input-fps 10"),
        (
            "a.txt",
            table("", |id, frame, x, y| format!("{frame:e} {id:e} {x:e} 0e0 {y:e} 1.25 0 0")),
            "--unit M --input-fps 10",
        ),
        (
            "a.txt",
            table("", |id, frame, x, y| format!("{y} 7 {x} {frame} {id}")),
            "--unit m --input-fps 10 --columns y,_,x,frame,id",
        ),
        (
            "a.csv",
            table("Run 3, 12 May 2024, 10 fps;;;\n;;;\nID;Frame;X [m];Y [m]\n", |id, frame, x, y| {
                format!("{id};{frame};{};{}", comma(x), comma(y))
            }),
            "",
        ),
        (
            "a.csv",
            table("\"Y (mm)\",\"X (mm)\",Time,Pedestrian ID,note\n", |id, frame, x, y| {
                format!("{},{},{},{id},\"a, b\"", y * 1e3, x * 1e3, f64::from(frame) / 10.0)
            }),
            "",
        ),
        ("a.csv", table("id,time [ms],x [m],y [m]\n", |id, frame, x, y| format!("{id},{},{x},{y}", 100 * frame)), ""),
        (
            "a.csv",
            table(",id,frame,x,y\n", |id, frame, x, y| format!("0,{id},{frame},\"{}\",\"{}\"", comma(x), comma(y))),
            "--unit m --input-fps 10",
        ),
        (
            "a.csv",
            table("id, frame, x_m, y_m\n", |id, frame, x, y| format!("{id}, {frame}, {x}, {y}")),
            "--input-fps 10",
        ),
    ] {
        assert_eq!(as_read(name, &text, flags), expected, "{}", &text[..80]);
    }
}

#[test]
fn what_a_file_does_not_say_is_asked_for_and_faults_are_placed() {
    let bare = table("", |id, frame, x, y| format!("{id} {frame} {x} {y}"));
    for (text, flags, words) in [
        (
            bare.clone(),
            "",
            "a.txt: it does not say its unit or its frame rate; give --unit m or --unit cm, and --input-fps",
        ),
        (bare.clone(), "--unit m", "say its frame rate; give --input-fps"),
        (
            "1 1 0 0\n2 2 1 1\n".into(),
            "--unit m --input-fps 9",
            "either of the first two could be the id); give --columns",
        ),
        (bare.clone(), "--unit m --input-fps 9 --columns id,x,y", "with id, frame or time, x and y among them"),
        (clean().replace("17 12 1 2.5", "17 12 one 2.5"), "", "a.txt:51: x is \"one\", but must be a number"),
        (clean().replace("17 12 1 2.5 1.7", "17 12 1"), "", "a.txt:51: it ends after column 3, but y is in column 4"),
        (
            clean().replace("17 12 1 2.5", "17 12 1,000 2.5"),
            "",
            "a.txt:51: line 4 has a point in a number and line 51 a comma",
        ),
        (clean() + "17 12 3 3 1.7\n", "", "a.txt:123: person 17 is somewhere else at the same time, at a.txt:51"),
        (clean() + "17 99999999999 3 3 1.7\n", "", "more than 20000000 frames"),
        (clean() + "17 99 30000 3 1.7\n", "", "is its unit right?"),
        ("id,time,x_m,y_m\n1,0,5e9,0\n1,1,5e9,1\n".into(), "", "are 5e9 m from (0, 0), but the limit is 1e9"),
        ("Dear all,\nhere is the data.".into(), "", "a.txt: it has no rows of trajectories"),
        ("id,time [min],y [m],x [m]\n1,0,2,3\n1,40,2,3.1".into(), "--input-fps 25", "are known to it); give --columns"),
        ("ID;Zeit [s];X [m];Y [m]\n1;0;2;3\n1;0,04;2;3,1".into(), "", "say the order of its columns (not all names"),
        ("id,time,x [m],y [cm]\n1,0,2,3\n1,1,2,30".into(), "", "in different units"),
        ("id,time,x [m],y [m]\n1,,2,3\n1,1,2,3.1\n1,2,2,3.2".into(), "", "a.txt:2: the time is \"\", but must be"),
        (String::new(), "", "a.txt: it has no rows of trajectories"),
    ] {
        let message = Folder::new().with("a.txt", text).refusal(&format!("inspect a.txt {flags}"));
        assert!(message.contains(words), "{words}: {message}");
    }
    let folder = Folder::new().with("a.txt", bare).with("a.sqlite", "no database");
    let warnings = folder.warnings("inspect a.txt --unit cm --input-fps 10");
    assert!(warnings.contains("make sense as id,frame,x,y;") && warnings.contains("move at 0.01 m/s"), "{warnings}");
    assert!(folder.refusal("inspect a.sqlite").contains("a.sqlite: it is no trajectory file of JuPedSim's"));
    assert!(folder.refusal("run a.txt --unit m --input-fps 10").contains("nothing to run"));
    assert!(folder.refusal("run office --unit m").contains("is for trajectory files"));
}

#[test]
fn a_last_row_that_may_be_cut_short_is_warned_of() {
    let whole = table("id,frame,y_m,x_m\n", |id, frame, x, y| format!("{id},{frame},{y},{x}"));
    let warns = |text: &str| {
        let warnings = Folder::new().with("a.csv", text).warnings("inspect a.csv --input-fps 10");
        warnings.contains("a.csv: its last row has no line end")
    };
    assert!(warns(whole.strip_suffix("75\n").unwrap()));
    for text in [whole.replace('\n', "\r"), format!("{whole}# the end"), format!("{whole} "), whole] {
        assert!(!warns(&text), "{text}");
    }
}

#[test]
fn a_gap_that_is_too_long_to_bridge_is_warned_of() {
    for (gap, is_long) in [(20, false), (21, true)] {
        let rows = (0..10).chain(9 + gap..40).map(|frame| format!("1,{frame},{},0\n", f64::from(frame) / 10.0));
        let folder = Folder::new().with("a.csv", format!("id,frame,x_m,y_m\n{}", String::from_iter(rows)));
        assert_eq!(folder.warnings("inspect a.csv --input-fps 10").contains("cross no line: 1"), is_long);
    }
}

#[test]
fn rows_with_quotes_are_each_read_by_themselves() {
    let notes = ["\"a, b\"", "\"never closed", "\"\",more,fields", "plain"];
    let text = table("id,frame,x_m,y_m,note\n", |id, frame, x, y| {
        format!("\"{id}\",{frame},{x},{y},{}", notes[frame as usize % notes.len()])
    });
    assert_eq!(as_read("a.csv", text, "--input-fps 10"), as_read("a.txt", clean(), ""));
}

#[test]
fn an_infinite_frame_in_a_database_is_refused() {
    let folder = Folder::new().with("a.txt", clean());
    folder.run("export a.txt --out a.sqlite");
    let change = "UPDATE trajectory_data SET frame = 9e999 WHERE id = 17 AND frame = 12";
    rusqlite::Connection::open(folder.path("a.sqlite")).unwrap().execute(change, []).unwrap();
    assert!(folder.refusal("inspect a.sqlite").contains("a.sqlite: it runs from 0 to inf"));
}

#[test]
fn rounded_times_keep_their_rate_and_their_positions() {
    let rows =
        |header, when: fn(u32) -> String| table(header, |id, frame, x, y| format!("{id} {} {x} {y}", when(frame)));
    let timed = rows("id time x/m y/m\n", |frame| format!("{:.2}", f64::from(frame) / 30.0));
    let numbered = rows("id frame x/m y/m\n", |frame| frame.to_string());
    assert_eq!(as_read("a.txt", timed, ""), as_read("a.txt", numbered, "--input-fps 30"));
}

#[test]
fn observed_people_leave_by_the_exits_of_their_world_and_get_no_walls_that_they_never_had() {
    let folder = Folder::new();
    let run = folder.json("run two-exits --set crowd.0.count=30 --set crowd.0.area=[20,1,45,19] --out a.txt");
    let measured = folder.json("measure a.txt --world two-exits");
    assert!(run["exits"]["far"].as_u64() > Some(0) && measured["remaining"] == 0);
    assert_eq!(measured["exits"], run["exits"]);
    folder.run("export a.txt --out a.sqlite");
    for name in ["a.txt", "a.sqlite"] {
        let area = folder.json(&format!("measure {name} --area box=20,5,30,15"))["areas"]["box"].take();
        assert!(area["density"].as_f64() > Some(0.0) && area["voronoi_density"].is_null(), "{area}");
    }
}

#[test]
fn every_tenth_frame_plays_at_a_tenth_of_the_rate_and_a_long_gap_is_not_bridged() {
    let text = table("", |id, frame, x, y| format!("{} {id} {x} {y}", 780 + 10 * frame)) + "1780 3 9 9\n";
    let folder = Folder::new().with("eth.txt", text);
    let facts = folder.json("inspect eth.txt --unit m --input-fps 25");
    assert_eq!([&facts["fps"], &facts["from"], &facts["to"]], [2.5, 31.2, 71.2]);
    folder.run("export eth.txt --unit m --input-fps 25 --out a.csv");
    assert_eq!(folder.rows("a.csv").len(), 121);
}

#[test]
fn each_export_reads_back_with_no_options_and_has_its_parameters_beside_it() {
    let folder = Folder::new();
    folder.run("run bottleneck --seed 9 --controller orca --set crowd.0.controller.horizon=3 --duration 8 --out a.txt --out a.csv --out a.sqlite");
    let alive = |name: &str| {
        folder.run(&format!("export {name} --out back.txt"));
        folder.read("back.txt")
    };
    assert!(["a.txt", "a.csv", "a.sqlite"].into_iter().all(|name| alive(name) == folder.read("a.txt")));
    let area = folder.json("inspect bottleneck")["world"]["area"].take();
    assert_eq!(folder.json("inspect a.sqlite")["world"]["area"], area);
    assert_eq!(folder.json("inspect a.csv --world bottleneck")["world"]["area"], area);

    let beside: serde_json::Value = serde_json::from_str(&folder.read("a.csv.json")).unwrap();
    let parameters = &beside["crowds"][0]["controllers"][0]["parameters"];
    assert!(beside["throng"] == env!("CARGO_PKG_VERSION") && beside["seed"] == 9, "{beside}");
    assert!(parameters["horizon"] == 3.0 && parameters["neighbours"].is_number(), "{beside}");
    let folder = folder.with("again.toml", beside["scenario"].as_str().unwrap());
    folder.run("run again.toml --out again.txt");
    assert!(folder.read("again.txt") == folder.read("a.txt"));
}

#[test]
fn each_persons_results_are_right_and_names_stay_text() {
    let folder = Folder::new().with(
        "a.toml",
        "duration = 12\nroom.area = [0, 0, 20, 9]\nexit = { name = '+way, out', area = [10.02, 0, 20, 9] }
         event = { time = 3, kill = [0, 7, 20, 9] }
         [[crowd]]\nname = '=SUM(A1)'\npositions = [[1, 8], [2, 1]]\nspeed = 1\ncontroller = 'orca'\ngoals.exit = 'nearest'
         [[crowd]]\nname = 'still'\npositions = [[1, 4]]\nspeed = 0",
    );
    folder.run("run a.toml --results people.csv --out a.csv");
    let columns = ["id", "crowd", "start_x_m", "fate", "exit", "time_s", "distance_m"];
    let rows = Vec::from_iter(folder.rows("people.csv").iter().map(|row| columns.map(|it| &*row[it]).join("|")));
    assert_eq!(
        rows,
        ["2|'=SUM(A1)|2|left|'+way, out|8.05|8.05", "1|'=SUM(A1)|1|dead||3.05|3", "3|still|1|remaining||12|0"]
    );
    assert_eq!(folder.rows("a.csv")[0]["crowd"], "'=SUM(A1)");
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the laboratory's trajectories"]
    fn every_file_plays_and_gives_pedpys_figures() {
        let hermes = "--unit cm --input-fps 16";
        for (file, flags, frames, area, line, expected) in [
            ("040_c_56_h-.txt", "", "0-1656", "-0.4,0.5,0.4,1.3", "-0.25,0,0.25,0", [75.0, 6.674, 0.141, 75.0, 1.148]),
            ("uo-050-180-180.txt", hermes, "211-800", "0,-2,1.8,0", "0,0,1.8,0", [61.0, 0.496, 1.342, 46.0, 1.277]),
            ("uo-100-180-180.txt", hermes, "200-790", "0,-2,1.8,0", "0,0,1.8,0", [121.0, 1.139, 1.208, 91.0, 2.478]),
            ("uo-180-180-120.txt", hermes, "300-1099", "0,-2,1.8,0", "0,0,1.8,0", [170.0, 2.056, 0.663, 120.0, 2.395]),
            (
                "traj_UNI_CORR_500_01.txt",
                "--unit m",
                "500-1500",
                "-1,0,1,5",
                "0,0,0,5",
                [148.0, 0.308, 1.417, 85.0, 2.132],
            ),
            ("bi_corr_400_b_03.txt", "", "500-3000", "-1,0,1,4", "0,0,0,4", [480.0, 0.986, 1.040, 405.0, 4.053]),
            ("door_30.sqlite", "", "0-310", "4.5,2.5,5.5,3.5", "6,2.5,6,3.5", [30.0, 2.167, 0.243, 30.0, 1.055]),
        ] {
            let (folder, path) = (Folder::new(), data(&format!("trajectories/{file}")));
            let opened = format!("{path} {flags} --world {}.wkt", path.rsplit_once('.').unwrap().0);
            let found = folder.json(&format!("measure {opened} --frames {frames} --area a={area} --line l={line}"));
            let (area, line, people) =
                (&found["areas"]["a"], &found["lines"]["l"], &folder.json(&format!("inspect {opened}"))["agents"]);
            for (figure, expected) in
                [people, &area["density"], &area["speed"], &line["crossings"], &line["flow"]].into_iter().zip(expected)
            {
                assert!(is_near(figure, expected, 0.005), "{file}: {figure} for {expected}");
            }
            #[cfg(feature = "graphics")]
            assert!(
                folder.json(&format!("render {opened} --at 20 --size 160x90 --out a.png"))["visible"].as_u64()
                    > Some(3)
            );
        }
    }
}
