//! `throng run`: simulates with no window.

use super::options::{ScenarioOptions, number_from};
use super::summary::{as_json, as_text};
use super::{people, print, progress};
use crate::Registry;
use crate::input::{InputError, has_extension};
use crate::record::{OutputFile, PedPyWriter};
use crate::scenario::{Scenario, show_point};
use crate::sim::{Simulation, Snapshot, Status};
use anyhow::Context;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Where a scenario with no duration stops, in seconds.
const DEFAULT_DURATION: f64 = 600.0;
/// Seconds.
const LONG_WAIT: f32 = 5.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, a world (.wkt, .map, .dxf, .xml, .gltf, .glb) or a built-in's name
    scenario: PathBuf,
    /// Write the trajectories as PedPy text (.txt)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Frames a second in that file [default: every step]
    #[arg(long, value_name = "N", requires = "out", value_parser = number_from(0.001, 1000.0))]
    fps: Option<f64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    print(run(arguments, registry)?)
}

/// What `throng run FILE --json` prints.
#[cfg(all(test, feature = "graphics"))]
pub(crate) fn json_of_run(file: &Path) -> Value {
    use clap::{Args, FromArgMatches};
    let matches = Arguments::augment_args(clap::Command::new("run")).get_matches_from([
        Path::new("run"),
        file,
        "--json".as_ref(),
    ]);
    serde_json::from_str(&run(&Arguments::from_arg_matches(&matches).unwrap(), Registry::default()).unwrap()).unwrap()
}

/// What `run --json` prints for a scenario. `watch` sees its start, and every step.
pub(super) fn figures(scenario: &Scenario, mut watch: impl FnMut(&Simulation) + Send) -> anyhow::Result<Value> {
    let mut simulation = scenario.simulation();
    watch(&simulation);
    let stepping = progress::simulate(&mut simulation, scenario.setup.duration.unwrap_or(DEFAULT_DURATION), |it| {
        watch(it);
        Ok(())
    })?;
    progress::check_for_fault(&simulation)?;
    Ok(as_json(&simulation, &simulation.snapshot(), stepping))
}

/// The same after one step, which is enough to have every key.
pub(super) fn first_figures(scenario: &Scenario) -> Value {
    let mut simulation = scenario.simulation();
    simulation.step();
    as_json(&simulation, &simulation.snapshot(), Duration::ZERO)
}

fn run(arguments: &Arguments, registry: Registry) -> anyhow::Result<String> {
    let scenario = arguments.options.open(&arguments.scenario, registry)?;
    let (mut simulation, seconds) = (scenario.simulation(), scenario.setup.duration.unwrap_or(DEFAULT_DURATION));
    let stepping = match &arguments.out {
        Some(path) => export(&mut simulation, seconds, path, arguments.fps)?,
        None => progress::simulate(&mut simulation, seconds, |_| Ok(()))?,
    };
    progress::check_for_fault(&simulation)?;
    let last = simulation.snapshot();
    warn_of_the_stalled(&last);
    if simulation.longest_wait_for_a_path() > LONG_WAIT {
        eprintln!(
            "warning: people waited up to {:.0} s for a path; raise routing.budget from {} iterations a step",
            simulation.longest_wait_for_a_path(),
            scenario.setup.routing.budget
        );
    }
    Ok(if arguments.json {
        as_json(&simulation, &last, stepping).to_string()
    } else {
        as_text(&simulation, &last, stepping)
    })
}

fn export(simulation: &mut Simulation, seconds: f64, path: &Path, fps: Option<f64>) -> anyhow::Result<Duration> {
    if !has_extension(path, "txt") {
        return Err(InputError::new(path.display(), "--out writes PedPy text, so the name must end in .txt").into());
    }
    let failure = || format!("cannot write {}", path.display());
    let fps = fps.unwrap_or(1.0 / simulation.setup().step);
    let mut writer = PedPyWriter::new(OutputFile::create(path)?, fps).with_context(failure)?;
    let mut record = |simulation: &Simulation| writer.add(&simulation.snapshot()).with_context(failure);
    record(simulation)?;
    let stepping = progress::simulate(simulation, seconds, record)?;
    writer.finish(simulation.origin()).with_context(failure)?.finish()?;
    Ok(stepping)
}

fn warn_of_the_stalled(last: &Snapshot) {
    for (status, plight) in [(Status::NoRoute, "no route that is open and wide enough"), (Status::Stuck, "no progress")]
    {
        let mut stalled = (0..last.ids.len()).filter(|&index| last.statuses[index] == status);
        if let Some(first) = stalled.next() {
            let (count, id) = (people(1 + stalled.count() as u64), last.ids[first]);
            let place = show_point(last.origin + last.positions[first].truncate().as_dvec2());
            eprintln!("warning: {count} stalled with {plight}; the first is number {id}, at {place}");
        }
    }
}
