//! `throng run`: simulates with no window.

use super::options::{ScenarioOptions, number_from};
use super::{people, print, progress};
use crate::Registry;
use crate::input::{InputError, has_extension};
use crate::record::{OutputFile, PedPyWriter};
use crate::scenario::show_point;
use crate::sim::{Simulation, Snapshot, Status};
use anyhow::Context;
use serde_json::{Map, Value, json};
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

fn stalled(last: &Snapshot) -> usize {
    last.statuses.iter().filter(|status| status.is_stalled()).count()
}

fn exits(simulation: &Simulation) -> impl Iterator<Item = (&str, u64)> {
    simulation.setup().exits.iter().map(|exit| exit.name.as_str()).zip(simulation.tally().left_by_exit.iter().copied())
}

fn as_json(simulation: &Simulation, last: &Snapshot, stepping: Duration) -> Value {
    let tally = simulation.tally();
    let stages = simulation.stage_times().map(|(stage, time)| (stage.into(), time.as_secs_f64().into()));
    json!({
        "agents": tally.placed,
        "left": tally.left(),
        "dead": tally.dead,
        "remaining": tally.remaining(),
        "stalled": stalled(last),
        "held_back": simulation.held_back(),
        "steps": simulation.steps(),
        "seconds": (simulation.time() * 1e9).round() / 1e9,
        "agent_steps": tally.agent_steps,
        "wall_seconds": stepping.as_secs_f64(),
        "state_hash": format!("{:016x}", simulation.state_hash()),
        "exits": exits(simulation).map(|(name, count)| (name.into(), count.into())).collect::<Map<_, _>>(),
        "server": { "requests": tally.agent_steps, "accepted": tally.accepted },
        "agents_per_rank": [tally.placed],
        "longest_step_seconds": simulation.longest_step().as_secs_f64(),
        "simd": simulation.setup().instruction_set.name(),
        "stage_seconds": stages.collect::<Map<_, _>>(),
    })
}

fn as_text(simulation: &Simulation, last: &Snapshot, stepping: Duration) -> String {
    let (tally, wall_seconds) = (simulation.tally(), stepping.as_secs_f64());
    let mut lines = vec![format!(
        "{} for {:.2} s: {} left, {} remaining, {} stalled",
        people(tally.placed),
        simulation.time(),
        tally.left(),
        tally.remaining(),
        stalled(last)
    )];
    lines.extend(exits(simulation).map(|(name, count)| format!("  exit {name}: {count}")));
    lines.extend((tally.dead > 0).then(|| format!("  dead: {}", tally.dead)));
    lines.extend(
        (simulation.held_back() > 0).then(|| format!("  held back at full sources: {}", simulation.held_back())),
    );
    if simulation.steps() > 0 {
        lines.push(format!(
            "{} steps in {wall_seconds:.2} s: {:.1} times real time, {:.1} million agent-steps a second",
            simulation.steps(),
            simulation.time() / wall_seconds,
            tally.agent_steps as f64 / wall_seconds / 1e6
        ));
    }
    lines.join("\n")
}
