//! The flags of every command that runs a scenario.

use crate::export::Exports;
use crate::record::trajectories::UNITS;
use crate::scenario::rendering::Stereo;
use crate::scenario::{Production, Scenario, ScenarioLoader};
use crate::{InputError, Registry};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Scenario options")]
pub(super) struct ScenarioOptions {
    /// The seed of all random numbers
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Stop after this many simulated seconds
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    duration: Option<String>,
    /// Give every crowd this controller, or this .lua script
    #[arg(long, value_name = "NAME")]
    controller: Option<String>,
    /// Divide the crowd among this many servers, from 1 to 64; the results are the same
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    regions: Option<String>,
    /// Divide it with kmeans, rtree, genetic, hull or bisection [default: bisection]
    #[arg(long, value_name = "NAME")]
    partitioner: Option<String>,
    /// Replace any value of the scenario, as in crowd.0.count=500
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// How many threads to simulate with; the results are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Steer with avx512, avx2 or portable; the results are the same [default: the fastest]
    #[arg(long, value_name = "SET")]
    simd: Option<String>,
    /// The walls to play them in: a floor plan or a scenario
    #[arg(long = "world", value_name = "PLAN", help_heading = TRAJECTORIES)]
    walls: Option<PathBuf>,
    /// That of their positions, if the file does not say
    #[arg(long, value_name = "UNIT", help_heading = TRAJECTORIES, ignore_case = true, value_parser = UNITS.map(|it| it.0))]
    unit: Option<String>,
    /// How far their frame numbers rise in a second, if the file does not say
    #[arg(long, value_name = "N", help_heading = TRAJECTORIES, value_parser = number_from(0.001, 10_000.0))]
    input_fps: Option<f64>,
    /// Their columns in order, as in id,frame,x,y,z. `time` is in s and `time_ms` in ms; others are passed over
    #[arg(long, value_name = "NAMES", help_heading = TRAJECTORIES)]
    columns: Option<String>,
}

const TRAJECTORIES: &str = "Trajectory files";

/// The flags of the commands that write trajectories.
#[derive(clap::Args)]
pub(super) struct OutputOptions {
    /// Write .txt (PedPy), .csv or .sqlite (JuPedSim), or with `run` a recording (.throng); it may be repeated
    #[arg(long, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// Frames a second in those files [default: every step]
    #[arg(long, value_name = "N", requires = "out", value_parser = number_from(0.001, 1000.0))]
    pub fps: Option<f64>,
    /// Write a row for each person: start, exit, time and distance (.csv)
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
}

impl OutputOptions {
    pub fn exports(&self, production: &Production) -> anyhow::Result<Exports> {
        Exports::create(production, &self.out, self.results.as_deref(), self.fps)
    }
}

/// The flags of the commands that draw.
#[derive(clap::Args)]
pub(super) struct LookOptions {
    /// A glTF character, or the name of an avatar, to draw everyone as
    #[arg(long, value_name = "FILE")]
    pub avatar: Option<PathBuf>,
    /// Draw for two eyes
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = Stereo::ALL.map(|(name, _)| name))]
    pub stereo: Option<String>,
}

pub(super) fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE, as in crowd.0.count=500")?;
    Ok((key.into(), value.into()))
}

impl ScenarioOptions {
    /// Starts the threads, and opens the scenario with the changes asked for.
    pub fn open(&self, path: &Path, registry: Registry) -> anyhow::Result<Scenario> {
        open_and_warn(&self.loader(registry, [])?, path)
    }

    /// The controller, and the settings as they were typed. Each test has its own length, and no trajectory file.
    pub fn for_validation(&self) -> Result<(Option<&str>, Vec<String>), InputError> {
        let reads_a_file =
            self.walls.is_some() || self.unit.is_some() || self.input_fps.is_some() || self.columns.is_some();
        if self.duration.is_some() || reads_a_file {
            return Err(InputError::new(
                "arguments",
                "the tests have their own duration and world, and read no trajectories",
            ));
        }
        let swaps = |key: &str| ["controller", "controller.name"].iter().any(|end| key.to_lowercase().ends_with(end));
        if let Some((key, _)) = self.set.iter().find(|(key, _)| swaps(key.trim())) {
            let cause = "the report would name another controller than it tests; write `throng validate CONTROLLER`";
            return Err(InputError::new(format!("--set {key}"), cause));
        }
        Ok((self.controller.as_deref(), self.set.iter().map(|(key, value)| format!("{key}={value}")).collect()))
    }

    /// The seconds that were asked for. The loader refuses what is no such number.
    pub fn duration(&self) -> Option<f64> {
        let by_key = self.set.iter().rfind(|(key, _)| key.trim() == "duration").map(|(_, value)| value);
        crate::scenario::tree::Node::typed(self.duration.as_ref().or(by_key)?)
            .number()
            .filter(|seconds| *seconds >= 0.0)
    }

    /// Starts so many threads, unless the user has said how many.
    pub fn prefer_threads(&self, threads: Option<u16>) -> anyhow::Result<()> {
        threads.filter(|_| self.threads.is_none()).map_or(Ok(()), start_threads)
    }

    /// Starts the threads. A command may have some `settings` of its own, which `--set` can add to.
    pub fn loader<'a>(
        &self,
        registry: Registry,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> anyhow::Result<ScenarioLoader> {
        self.threads.map_or(Ok(()), start_threads)?;
        let loader = ScenarioLoader::new().registry(registry);
        let mut loader = settings.into_iter().fold(loader, |loader, (key, value)| loader.set(key, value));
        if let Some(plan) = &self.walls {
            loader = loader.with_world_of(plan)?;
        }
        if let Some(name) = &self.controller {
            loader = loader.controller(name);
        }
        if let Some(name) = &self.simd {
            loader = loader.instruction_set(name);
        }
        let flags = [
            ("seed", &self.seed),
            ("duration", &self.duration),
            ("server.regions", &self.regions),
            ("replay.unit", &self.unit),
            ("replay.fps", &self.input_fps.map(|rate| format!("{rate:?}"))),
            ("replay.columns", &self.columns),
        ];
        let flags = flags.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        // The partitioner comes first, so that `--set` can give it parameters.
        let partitioner = self.partitioner.iter().map(|name| ("server.partitioner", name));
        let settings = partitioner.chain(self.set.iter().map(|(key, value)| (key.as_str(), value))).chain(flags);
        Ok(settings.fold(loader, |loader, (key, value)| loader.set(key, value)))
    }
}

#[cfg(feature = "graphics")]
impl LookOptions {
    pub fn settings(&self) -> Option<(&str, &str)> {
        self.stereo.as_deref().map(|mode| ("render.stereo", mode))
    }
}

fn start_threads(threads: u16) -> anyhow::Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?)
}

pub(super) fn open_and_warn(loader: &ScenarioLoader, path: &Path) -> anyhow::Result<Scenario> {
    let scenario = loader.open(path)?;
    scenario.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(scenario)
}

/// A parser for a flag's number.
pub(super) fn number_from(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("it must be a number from {low} to {high}"))
    }
}
