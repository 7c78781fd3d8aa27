pub use crate::processes::*;
use glam::DVec2;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use throng::scenario::ScenarioLoader;
use throng::sim::{Simulation, Snapshot};

pub fn simulation(text: &str) -> Simulation {
    ScenarioLoader::new().parse(text).unwrap_or_else(|error| panic!("{error}")).simulation()
}

/// The message with which a scenario is refused.
pub fn refusal(text: &str) -> String {
    ScenarioLoader::new().parse(text).err().unwrap_or_else(|| panic!("it takes {text}")).to_string()
}

/// Steps until the simulated time is `seconds`.
pub fn run_until(simulation: &mut Simulation, seconds: f64) {
    while simulation.time() < seconds - 1e-6 {
        simulation.step();
        assert_eq!(simulation.fault(), None);
    }
}

/// In the scenario's coordinates.
pub fn position_of(simulation: &Simulation, id: u32) -> DVec2 {
    simulation.origin() + simulation.agent(id).unwrap().position().as_dvec2()
}

pub fn length(track: &[DVec2]) -> f64 {
    track.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// In the scenario's coordinates.
pub fn positions(snapshot: &Snapshot) -> Vec<DVec2> {
    snapshot.positions.iter().map(|position| snapshot.origin + position.truncate().as_dvec2()).collect()
}

/// Runs to the end, and returns each agent's positions from its first step.
pub fn tracks(simulation: &mut Simulation) -> Vec<Vec<DVec2>> {
    let mut tracks = Vec::new();
    loop {
        let snapshot = simulation.snapshot();
        tracks.resize(tracks.len().max(snapshot.ids.last().map_or(0, |&id| id as usize)), Vec::new());
        snapshot
            .ids
            .iter()
            .zip(positions(&snapshot))
            .for_each(|(&id, position)| tracks[id as usize - 1].push(position));
        if simulation.is_finished() {
            return tracks;
        }
        simulation.step();
    }
}

/// The least distance between any move and any wall.
pub fn least_clearance(tracks: &[Vec<DVec2>], floor: &impl for<'a> geo::LinesIter<'a, Scalar = f64>) -> f64 {
    use geo::{Distance, Euclidean, Line};
    use rstar::{AABB, RTree, primitives};
    let walls = floor.lines_iter().map(|wall| primitives::Line::new(wall.start.x_y(), wall.end.x_y()));
    let walls = RTree::bulk_load(walls.collect());
    let clearances = tracks.iter().flat_map(|track| track.windows(2)).flat_map(|ends| {
        let around = AABB::from_corners((ends[0].min(ends[1]) - 0.3).into(), (ends[0].max(ends[1]) + 0.3).into());
        let path = Line::new(ends[0].to_array(), (ends[1] + 1e-9).to_array());
        walls
            .locate_in_envelope_intersecting(around)
            .map(move |wall| Euclidean.distance(&Line::new(wall.from, wall.to), &path))
    });
    clearances.fold(0.3, f64::min)
}

/// A file of other people's test data.
pub fn data(path: &str) -> String {
    format!("{}/{path}", std::env::var("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the test data"))
}

pub fn python() -> Command {
    Command::new(std::env::var_os("THRONG_TEST_PYTHON").expect("scripts/test sets THRONG_TEST_PYTHON"))
}

/// An empty folder to run the command in, with no display.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of what is in it, in order.
    pub fn names(&self) -> Vec<String> {
        let mut names =
            Vec::from_iter(self.0.path().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// The rows of a CSV file, by the names of its columns.
    pub fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// What a command that succeeds says on the side.
    pub fn warnings(&self, arguments: &str) -> String {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stderr).unwrap()
    }

    /// Starts a command, and returns once a condition holds.
    pub fn start_until(&self, command: &mut Command, is_ready: impl Fn() -> bool) -> std::process::Child {
        let (mut child, start) =
            (command.stderr(std::process::Stdio::null()).spawn().unwrap(), std::time::Instant::now());
        while !is_ready() {
            assert!(child.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 300, "{command:?}");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        child
    }

    pub fn size_of(&self, name: &str) -> u64 {
        self.path(name).metadata().map_or(0, |facts| facts.len())
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_throng").as_ref(), arguments)
    }

    pub fn command_of(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.env("THRONG_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache")).env("THRONG_AVATARS", "none");
        command.args(arguments.split_whitespace()).current_dir(&self.0).env("XDG_RUNTIME_DIR", self.0.path());
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, self.path("home"))));
        command.env_remove("THRONG_TOKEN").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a command that succeeds prints.
    pub fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[cfg(feature = "graphics")]
    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    #[cfg(feature = "graphics")]
    pub fn render(&self, arguments: &str) -> image::RgbImage {
        self.run(&format!("render {arguments} --out a.png"));
        self.picture("a.png")
    }

    /// The message with which a command refuses bad input.
    pub fn refusal(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{arguments}: {message}");
        message
    }

    /// The tracks of a PedPy file, by id. Each must have every frame from 0 on.
    pub fn tracks(&self, name: &str) -> Vec<Vec<DVec2>> {
        let mut tracks = BTreeMap::<u32, Vec<DVec2>>::new();
        for row in self.read(name).lines().filter(|row| !row.starts_with('#')) {
            let numbers: Vec<f64> = row.split(' ').map(|number| number.parse().unwrap()).collect();
            let track = tracks.entry(numbers[0] as u32).or_default();
            assert_eq!((numbers.len(), numbers[1] as usize), (5, track.len()), "{row}");
            track.push(DVec2::new(numbers[2], numbers[3]));
        }
        assert!(tracks.keys().copied().eq(1..=tracks.len() as u32));
        tracks.into_values().collect()
    }
}

/// Seeded numbers between two bounds.
pub fn dice(mut state: u64) -> impl FnMut(f64, f64) -> f64 {
    move |low, high| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// A file that the tests keep.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Whether a figure is within a share of what is expected.
pub fn is_near(figure: &Value, expected: f64, share: f64) -> bool {
    figure.as_f64().is_some_and(|figure| (figure - expected).abs() <= share * expected.abs())
}
