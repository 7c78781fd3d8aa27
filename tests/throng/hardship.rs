//! Input past the limits, files as people really save them, and things that go wrong in a run.

use crate::samples;
use crate::support::*;
use glam::Vec2;
use throng::scenario::ScenarioLoader;
use throng::sim::{ControllerKind, EachAgent};

/// All that Throng makes of a file, or why it refuses it.
fn reading(name: &str, contents: &str) -> Result<String, String> {
    let folder = Folder::new().with(name, contents);
    let is_trajectories = ["a.txt", "a.csv"].contains(&&*name.to_lowercase());
    let command = if is_trajectories { format!("export {name}") } else { format!("run {name} --duration 1") };
    let output = folder.command(&format!("{command} --out read.csv")).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(0 | 2)), "{name}: {said}");
    output.status.success().then(|| folder.read("read.csv")).ok_or(said)
}

#[test]
fn every_typed_format_reads_the_same_however_it_is_saved_or_names_the_cause() {
    let mut faults = Vec::new();
    for (name, text) in samples::texts() {
        let clean = reading(name, &text).unwrap();
        let (upper, lower) = (text.to_uppercase(), text.to_lowercase());
        // The letters of a map's cells are its data.
        let (head, cells) = text.split_at(if name == "a.map" { text.find('@').unwrap() } else { text.len() });
        for (how, name, saved, cause) in [
            ("Windows line ends", name, text.replace('\n', "\r\n"), None),
            ("a byte-order mark", name, format!("\u{feff}{text}"), None),
            ("a name in capitals", &name.to_uppercase(), text.clone(), None),
            ("no last line end", name, text.trim_end().into(), None),
            ("spaces at the ends", name, text.replace('\n', " \n"), None),
            ("blank lines around", name, format!("\n\n{text}\n\n"), None),
            ("blank lines between", name, text.replace('\n', "\n\n"), Some(["blank", "empty"])),
            ("capitals", name, upper[..head.len()].to_owned() + cells, Some(["did you mean", "case"])),
            ("small letters", name, lower[..head.len()].to_owned() + cells, Some(["did you mean", "case"])),
        ] {
            match reading(name, &saved) {
                Ok(read) if read.eq_ignore_ascii_case(&clean) => {}
                Err(said) if cause.is_some_and(|words| words.iter().any(|it| said.contains(it))) => {}
                other => faults.push(format!("{name} with {how}: {}", other.err().unwrap_or("it differs".into()))),
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_lines_of_maps_and_drawings_may_end_in_bare_carriage_returns() {
    for (name, text) in samples::texts().into_iter().filter(|(name, _)| matches!(*name, "a.map" | "a.dxf")) {
        assert_eq!(reading(name, &text.replace('\n', "\r")), Ok(reading(name, &text).unwrap()), "{name}");
    }
}

#[test]
fn a_panic_in_a_controller_stops_the_run_with_a_message_and_loses_nothing() {
    let mut registry = throng::Registry::default();
    registry.add_controller(ControllerKind::new("brittle", "", &[], |_| {
        EachAgent::new(1.0, |agent, _| if agent.position().x > 1.0 { panic!("too far east") } else { Vec2::X })
    }));
    let text = "world.walkable = [-9, -9, 9, 9]\ncrowd = { positions = [[0, 0]], speed = 1, controller = 'brittle' }";
    for regions in ["", "2"] {
        let loader = ScenarioLoader::new().registry(registry.clone()).set("server.regions", regions);
        let mut simulation = loader.parse(text).unwrap().simulation();
        (0..100).for_each(|_| simulation.step());
        assert_eq!(simulation.fault(), Some("a controller has panicked: too far east"));
        assert!((20..=21).contains(&simulation.steps()) && simulation.snapshot().ids == [1]);
    }
}

#[test]
fn an_hour_of_comings_and_goings_takes_no_more_memory_than_ten_minutes() {
    let text = "step = 0.1\nworld.walkable = [0, 0, 20, 8]\nobstacle = [{ area = [9, 3, 11, 5] }]\n\
        exit = [{ name = 'east', area = [19, 0, 20, 8] }]\nserver.regions = 2\nrouting.congestion = true\nsource = [\n\
        { area = [0, 0, 2, 8], rate = 1, family = 2, goals = [{ at = [14, 4] }, { wait = 1 }, { exit = 'east' }] },\n\
        { area = [0, 0, 2, 8], rate = 1, controller = 'orca', goals = [{ exit = 'east' }] }]";
    let (pool, mut simulation) = (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), simulation(text));
    let mut growth =
        |seconds| pool.install(|| allocation_counter::measure(|| run_until(&mut simulation, seconds)).bytes_current);
    let [_, later] = [600.0, 3600.0].map(&mut growth);
    // A leak of one id for each who has passed would be 24 kB.
    assert!(simulation.tally().left() > 7000 && later < 16_000, "{later} bytes more, {:?}", simulation.tally());
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;
    use std::process::Command;

    /// With 1 GB of memory and 20 s of the processor's time.
    fn capped_refusal(folder: &Folder, arguments: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -d 1000000 && ulimit -t 20 && exec \"$@\"", "-"]);
        let output = launched_by(shell, &folder.command(&format!("{arguments} --threads 2"))).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.matches("error").count() == 1, "{arguments}: {said}");
        said
    }

    #[test]
    fn what_is_past_a_limit_is_refused_quickly_and_in_little_memory() {
        let nested = |open: &str, middle: &str, close: &str| open.repeat(100_000) + middle + &close.repeat(100_000);
        let folder = Folder::new()
            .with("deep.wkt", nested("GEOMETRYCOLLECTION (", "POLYGON ((0 0, 9 0, 9 9))", ")"))
            .with("deep.toml", format!("seed = {}", nested("[", "1", "]")))
            .with("deep.xml", format!("<SteerBenchTestCase>{}</SteerBenchTestCase>", nested("<a>", "", "</a>")))
            .with("exits.toml", "world.walkable = [0, 0, 9, 9]\n".to_owned() + &"[[exit]]\n".repeat(10_001))
            .with("wide.map", "type octile\nheight 2000000000\nwidth 2000000000\nmap\n.\n")
            .with("far.txt", "# framerate: 10\n# id frame x/m y/m\n1 0 0 0\n1 1 0 0\n1 2 0 0\n1 4000000000 1 1\n")
            .with(
                "endless.gltf",
                r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "/dev/zero", "byteLength": 4}]}"#,
            )
            .with("large.csv", "")
            .with("large.toml", "");
        for name in ["large.toml", "large.csv"] {
            std::fs::File::create(folder.path(name)).unwrap().set_len(9 << 30).unwrap();
        }
        for (arguments, words) in [
            ("run plaza --set crowd.0.count=4000000000", "10000000"),
            ("run plaza --set crowd.0.count=9000000", "room"),
            ("run plaza --set world.walkable=[0,0,1e7,1e7]", "8"),
            ("run plaza --set step=0", "0.001"),
            ("run plaza --set step=nan", "step"),
            ("run plaza --set crowd.0.speed=nan", "speed"),
            ("run plaza --set crowd.0.positions=[[nan,inf]] --set crowd.0.count=", "positions"),
            ("run plaza --set world.walkable=[0,0,8000,8000] --controller layered --set terrain.cell=0.1", "cell"),
            ("run city-evacuation --set world.generator.columns=1000000", "columns"),
            ("run market --set object.0.count=4000000000", "count"),
            ("run deep.wkt", "deep.wkt"),
            ("run deep.toml", "deep.toml"),
            ("run deep.xml", "deep.xml"),
            ("run exits.toml", "exit has 10001 tables, but the limit is 10000"),
            ("run wide.map", "wide.map"),
            ("measure far.txt", "far.txt"),
            ("run endless.gltf", "only plain files"),
            ("measure large.csv", "8 GB"),
            ("run large.toml", "64 MB"),
        ] {
            let said = capped_refusal(&folder, arguments);
            assert!(said.contains(words), "{arguments}: {said}");
        }
    }

    #[test]
    fn a_file_that_is_cut_short_is_refused_by_name() {
        let texts = samples::texts().map(|(name, text)| (name, text.into_bytes()));
        let character = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/characters/man.glb")).unwrap();
        let folder = Folder::new();
        folder.run("run circle --duration 1 --out whole.sqlite");
        let others = [
            ("binary.dxf", samples::binary_drawing()),
            ("a.glb", character),
            ("a.sqlite", std::fs::read(folder.path("whole.sqlite")).unwrap()),
            ("a.state", fixture("format-1.checkpoint")),
            ("a.throng", fixture("format-1.throng")[..200].into()),
        ];
        for (name, bytes) in texts.into_iter().chain(others) {
            // Where a line of text ends, a shorter file can be a whole one.
            let end = (bytes.len() * 2 / 3..).find(|&end| !name.ends_with("toml") || bytes[end - 1] == b'[').unwrap();
            let end = if ["a.txt", "a.csv"].contains(&name) { bytes.len() - 8 } else { end };
            let folder = Folder::new().with(name, &bytes[..end]);
            let command = if name == "a.state" { "run --resume" } else { "measure" };
            assert!(capped_refusal(&folder, &format!("{command} {name}")).contains(name), "{name}");
        }
    }

    #[test]
    fn a_run_under_nohup_outlives_its_terminal_and_still_ends_with_whole_files() {
        let folder = Folder::new();
        let mut command = folder.command_of("nohup".as_ref(), "");
        command.arg(env!("CARGO_BIN_EXE_throng")).stdout(std::process::Stdio::null());
        command.args("run plaza --duration 100000 --fps 1 --out a.txt --out a.throng".split(' '));
        let mut child = folder.start_until(&mut command, || folder.size_of("a.throng") > 0);
        // Were the first one caught, the second would end the process at once.
        for signal in ["-HUP", "-TERM"] {
            assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
        }
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(folder.size_of("a.txt") > 0 && folder.names().iter().all(|name| !name.ends_with(".part")));
    }

    #[test]
    fn ctrl_c_leaves_whole_files_of_the_run_so_far() {
        let folder = Folder::new();
        let run = "run plaza --duration 100000 --fps 1 --out a.txt --out a.sqlite --out a.throng --results a.csv";
        let mut child = folder.start_until(&mut folder.command(run), || folder.size_of("a.throng") > 0);
        assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(folder.names().iter().all(|name| !name.ends_with(".part")), "{:?}", folder.names());
        let frames =
            ["a.txt", "a.sqlite", "a.throng"].map(|name| folder.json(&format!("inspect {name}"))["frames"].take());
        assert_eq!(frames, [0; 3].map(|_| folder.tracks("a.txt")[0].len()));
        assert_eq!(folder.rows("a.csv").len(), 10_000);
    }

    #[test]
    fn a_full_disk_is_told_and_the_earlier_file_stays() {
        for (flag, name) in [("--out", "a.txt"), ("--out", "a.csv"), ("--out", "a.sqlite"), ("--checkpoint", "a.state")]
        {
            let folder = Folder::new();
            folder.run(&format!("run circle --duration 0 {flag} {name}"));
            let before = std::fs::read(folder.path(name)).unwrap();
            // A write past this limit fails as one to a full disk does.
            let mut shell = Command::new("sh");
            shell.args(["-c", "trap '' XFSZ && ulimit -f 100 && exec \"$@\"", "-"]);
            let run = folder.command(&format!("run plaza --duration 3 {flag} {name}"));
            let output = launched_by(shell, &run).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(1) && said.contains(&format!("cannot write {name}")), "{said}");
            assert!(
                std::fs::read(folder.path(name)).unwrap() == before
                    && folder.names().iter().all(|it| !it.ends_with(".part"))
            );
        }
    }
}
