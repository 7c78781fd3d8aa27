//! Worlds that are read from other programs' files, generated, or built in.

mod dxf;
mod generators;
pub mod levels;
mod steerbench;

use crate::support::*;
use geo::{BooleanOps, Rect};
use glam::DVec2;
use serde_json::{Value, json};

/// What `inspect` says of the floor.
fn floor(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("inspect {arguments}"))["world"].take()
}

#[track_caller]
fn assert_area(floor: &Value, expected: f64, tolerance: f64) {
    assert!((floor["area"].as_f64().unwrap() - expected).abs() <= tolerance, "{floor}, but expected {expected} m²");
}

/// Whether a scenario whose world is `file` can put someone at a point.
fn is_floor(folder: &Folder, file: &str, point: [f64; 2]) -> bool {
    let scenario = format!("world.file = '{}'\ncrowd = [{{ positions = [{point:?}] }}]", folder.path(file).display());
    let refusal = throng::scenario::ScenarioLoader::new().parse(&scenario).err().map(|error| error.to_string());
    refusal.inspect(|refusal| assert!(refusal.contains("positions"), "{refusal}")).is_none()
}

fn warnings(folder: &Folder, arguments: &str) -> String {
    let output = folder.command(&format!("inspect {arguments}")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, phrases: &[&str]) {
    let message = Folder::new().with(name, contents).refusal(&format!("run {name}"));
    assert!(message.lines().count() == 1 && phrases.iter().all(|it| message.contains(it)), "{message}");
}

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n@@...\n.T.G.\n..S.W\n";

#[test]
fn a_map_has_its_first_row_in_the_north_however_it_is_saved() {
    let windows = format!("\u{feff}{}", MAP.trim_end().replace('\n', " \r\n"));
    for text in [MAP, &windows, &MAP.replace('\n', "\r")] {
        let folder = Folder::new().with("a.MAP", text);
        for (row, letters) in MAP.lines().skip(4).enumerate() {
            for (column, letter) in letters.chars().enumerate() {
                let centre = [column as f64 + 0.5, 2.5 - row as f64];
                assert_eq!(is_floor(&folder, "a.MAP", centre), ".GS".contains(letter), "{centre:?}");
            }
        }
        assert_area(&floor(&folder, "a.MAP --set world.cell=2"), 44.0, 0.0);
    }
}

#[test]
fn a_faulty_map_is_refused_with_the_place() {
    assert_refused("a.map", MAP.replace('G', "x"), &["a.map:6:4", "'x'"]);
    assert_refused("a.map", MAP.replace('G', "x").replace('\n', "\r"), &["a.map:6:4", "'x'"]);
    assert_refused("a.map", MAP.replace("@@", "@"), &["a.map:5", "4 cells", "width is 5"]);
    assert_refused("a.map", MAP.replace("height 3", "height 4"), &["a.map", "3 rows", "height is 4"]);
    assert_refused("a.map", MAP.replace("width 5", "width -5"), &["a.map:3", "-5"]);
    assert_refused("a.map", MAP.replace(['.', 'G', 'S'], "@"), &["a.map", "no free cell"]);
}

#[test]
fn a_bare_world_puts_nobody_where_they_could_not_get_out() {
    // A gap of 10 cm joins the hall to a cupboard.
    let plan = "POLYGON ((0 0, 40 0, 40 1, 41 1, 41 0, 48 0, 48 7, 41 7, 41 1.1, 40 1.1, 40 20, 0 20, 0 0))";
    let folder = Folder::new().with("a.wkt", plan);
    folder.run("run a.wkt --duration 0 --set crowd.0.count=500 --out a.txt");
    let tracks = folder.tracks("a.txt");
    assert!(tracks.len() == 500 && tracks.iter().all(|track| track[0].x < 40.0));
}

#[test]
fn obstacles_that_touch_or_overlap_the_outline_leave_no_way_between() {
    // They lie along the south wall, reach through the north one, and touch the south one at a single point.
    let blocks = [[5.0, 0.0, 6.0, 8.0], [10.0, 2.0, 11.0, 15.0]];
    let wedge = geo::wkt! { POLYGON((15. 0., 16. 8., 14. 8., 15. 0.)) };
    let scenario = format!(
        "duration = 200\nworld.walkable = [0, 0, 20, 10]
         obstacle = [{{ area = {:?} }}, {{ area = {:?} }}, {{ area = 'POLYGON ((15 0, 16 8, 14 8))' }}]
         exit = [{{ area = [19, 0, 20, 2] }}]\ncrowd = [{{ count = 20, area = [0, 0, 4, 4], goals.exit = 'nearest' }}]",
        blocks[0], blocks[1]
    );
    let folder = Folder::new().with("a.toml", scenario);
    assert_area(&floor(&folder, "a.toml"), 200.0 - 8.0 - 8.0 - 8.0, 0.001);
    assert_eq!(folder.json("run a.toml --out a.txt")["left"], 20);

    let block = |[x0, y0, x1, y1]: [f64; 4]| Rect::new((x0, y0), (x1, y1)).to_polygon();
    let hall = block([0.0, 0.0, 20.0, 10.0]).difference(&wedge);
    let (free, tracks) = (hall.difference(&block(blocks[0])).difference(&block(blocks[1])), folder.tracks("a.txt"));
    assert!(least_clearance(&tracks, &free) > 0.195);
    let passes =
        |track: &[DVec2], x: f64, y: f64| track.iter().any(|at| (at.x - x).abs() < 0.2 && (at.y - y).abs() < 1.0);
    assert!(tracks.iter().all(|it| passes(it, 5.5, 9.0) && passes(it, 10.5, 1.0) && passes(it, 15.0, 9.0)));
}

#[test]
fn an_obstacle_from_wall_to_wall_cuts_the_floor_in_two() {
    let scenario = "world.walkable = [0, 0, 20, 10]\nobstacle = [{ area = [9, 0, 11, 10] }]
                    crowd = [{ positions = [[2, 5]], goals.at = [18, 5] }]";
    let folder = Folder::new().with("a.toml", scenario);
    assert_eq!(floor(&folder, "a.toml")["parts"], 2);
    assert_eq!(folder.json("run a.toml --duration 20")["stalled"], 1);
}

#[test]
fn everyone_gets_out_of_the_benchmark_scenarios() {
    let folder = Folder::new();
    for (name, people) in [("corridor", 200), ("counterflow", 200), ("crossing", 400), ("bottleneck", 150)] {
        assert_eq!(folder.json(&format!("run {name}"))["left"], people, "{name}");
    }
    let city = folder.json("run city-evacuation --set crowd.0.count=400");
    assert_eq!(city["left"], 400);
    assert!(city["exits"].as_object().unwrap().values().filter(|&people| people != 0).count() == 8, "{city}");
}

#[test]
fn everyone_on_the_circle_gets_to_the_opposite_point() {
    let folder = Folder::new();
    folder.run("run circle --out a.txt");
    let tracks = folder.tracks("a.txt");
    assert_eq!(tracks.len(), 48);
    assert!(tracks.iter().all(|track| (track[0] + track[track.len() - 1]).length() < 0.5));
}

/// The expected values are those of the data's own `SOURCES.md`.
mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn every_world_runs_with_people_in_it_and_serves_a_scenario() {
        let files = ["floorplans", "steerbench", "scenery", "maps"].map(|it| std::fs::read_dir(data(it)).unwrap());
        let is_world = |path: &String| [".wkt", ".dxf", ".xml", ".glb", ".map"].iter().any(|it| path.ends_with(it));
        let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path().display().to_string());
        let paths: Vec<String> = paths.filter(is_world).collect();
        assert!(paths.len() >= 19);
        for path in paths {
            let folder = Folder::new().with("a.toml", format!("world.file = '{path}'\ncrowd = [{{ count = 10 }}]"));
            folder.run(&format!("run {path} --duration 3 --fps 4 --out a.txt"));
            let tracks = folder.tracks("a.txt");
            let moved = tracks.iter().filter(|track| track.iter().any(|at| at.distance(track[0]) > 0.3)).count();
            assert!(moved > 0 && 10 * moved >= 8 * tracks.len(), "{path}: {moved} of {} moved", tracks.len());
            assert_eq!(floor(&folder, "a.toml"), floor(&folder, &path));
        }
    }

    #[test]
    #[ignore = "needs the test data"]
    fn floors_have_their_published_areas() {
        let folder = Folder::new();
        for (file, area, holes) in
            [("ISO-Office.dxf", 204.91, 3), ("Gallery.dxf", 685.52, 16), ("BUW.wkt", 1377.57, 40)]
        {
            let floor = floor(&folder, &data(&format!("floorplans/{file}")));
            assert_area(&floor, area, 0.01);
            assert_eq!(floor["holes"], holes, "{file}");
        }
        for (name, cells, regions) in [
            ("Berlin_0_256", 48_147, 31),
            ("maze512-32-9", 253_792, 1),
            ("8room_000", 206_642, 1),
            ("arena2", 24_311, 1),
        ] {
            let floor = floor(&folder, &data(&format!("maps/{name}.map")));
            assert_eq!((&floor["area"], &floor["parts"]), (&json!(f64::from(cells)), &json!(regions)), "{name}");
        }
        assert_eq!(folder.json(&format!("inspect {}", data("scenery/playground.glb")))["level"], 2.0);
        assert_eq!(folder.json(&format!("inspect {}", data("scenery/walled_yard.glb")))["level"], 0.0);
    }

    #[test]
    #[ignore = "needs the test data"]
    fn people_finish_the_test_cases_and_leave_the_drawings() {
        let folder = Folder::new();
        for (name, people) in [
            ("simple-1", 1),
            ("simple-wall", 2),
            ("oncoming-1", 2),
            ("crossing-1", 2),
            ("doorway-two-way", 2),
            ("concentric-circles", 20),
            ("hallway-two-way", 200),
            ("bottleneck-evacuation", 200),
        ] {
            let result = folder.json(&format!("run {}", data(&format!("steerbench/{name}.xml"))));
            assert_eq!((&result["agents"], &result["left"]), (&json!(people), &json!(people)), "{name}");
        }
        // The office's labels ask for 13 people.
        assert_eq!(folder.json(&format!("run {}", data("floorplans/ISO-Office.dxf")))["left"], 13);
        for (seed, model) in (1..=8).flat_map(|seed| [(seed, "orca"), (seed, "social-force")]) {
            let gallery =
                folder.json(&format!("run {} --seed {seed} --controller {model}", data("floorplans/Gallery.dxf")));
            assert_eq!(gallery["left"], 58, "{seed}, {model}");
        }
    }
}
