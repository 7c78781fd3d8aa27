//! `throng run`: simulates with no window.

use super::options::{OutputOptions, ScenarioOptions, open_and_warn};
use super::print;
use super::progress::{Bar, catch_interrupts, is_interrupted};
use super::ranks::{RankOptions, Ranks};
use super::resume::{CheckpointOptions, Keeper};
use super::serve::{DoorOptions, Timing};
use super::summary::Summary;
use crate::Registry;
use crate::analysis::Meter;
use crate::export::{Cancelled, play};
use crate::input::InputError;
use crate::net::Host;
use crate::record::VERSION;
use crate::scenario::replay::Source;
use crate::scenario::{LONGEST_DURATION, Production, Scenario};
use crate::sim::story::{Playhead, Story, Take};
use crate::sim::{Checkpoint, Simulation};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Where a scenario with no duration stops, in seconds.
pub(super) const DEFAULT_DURATION: f64 = 600.0;

/// By Ctrl+C, at this time.
#[derive(Debug, thiserror::Error)]
#[error("Stopped at {0:.2} s. Any files are whole, and hold the run up to there.")]
pub(super) struct Stopped(f64);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, a world (.wkt, .map, .dxf, .xml, .gltf, .glb), a built-in's name, or a recording to run again
    #[arg(required_unless_present = "resume")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    checkpoints: CheckpointOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
    #[command(flatten)]
    door: DoorOptions,
    #[command(flatten)]
    ranks: RankOptions,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    run(arguments, None, registry)?.map_or(Ok(()), print)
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
    let printed = run(&Arguments::from_arg_matches(&matches).unwrap(), None, Registry::default());
    serde_json::from_str(&printed.unwrap().unwrap()).unwrap()
}

/// The run of a scenario, or that which a recording was made of.
pub(super) fn run_of(scenario: &Scenario, path: &Path) -> Result<Production, InputError> {
    let production = scenario.production();
    let journal = production.journal().cloned().ok_or_else(|| {
        InputError::new(
            path.display(),
            "it has frames, and nothing to run; `throng measure`, `export` and `render` take it",
        )
    })?;
    Ok(Production { story: Story::Run(journal), ..production })
}

fn simulation(playhead: &Playhead) -> &Simulation {
    &playhead.take().expect("it plays a run").simulation
}

/// What `run --json` prints, with all that can be measured, after some `seconds` at most. `watch` sees its start, and
/// every step.
pub(super) fn figures(
    production: &Production,
    seconds: f64,
    mut watch: impl FnMut(&Simulation) + Send,
) -> anyhow::Result<Value> {
    let (mut playhead, mut meter) = (production.playhead()?, Meter::new(production.survey(0.0..=f64::MAX), None));
    let end = production.end().unwrap_or(DEFAULT_DURATION).min(seconds);
    let stepping = play(&mut playhead, end, &Bar::interruptible()?, |playhead| {
        watch(simulation(playhead));
        meter.add(playhead.snapshot())
    })?;
    Ok(Summary::new(simulation(&playhead), stepping, Some(meter.finish()?)).as_json())
}

/// Returns what to print; on any rank but the first, nothing. A run with a `timing` is served.
pub(super) fn run(
    arguments: &Arguments,
    timing: Option<&Timing>,
    registry: Registry,
) -> anyhow::Result<Option<String>> {
    let ranks = arguments.ranks.join()?;
    let loaded = ranks.agree(load(arguments, registry, &ranks), fingerprint)?;
    let Some((production, checkpoint)) = loaded else { return Ok(None) };
    let journal = production.journal().expect("it is a run").clone();
    let mut take = Take::from_start(Simulation::among(ranks.peers.clone(), journal.setups[0].clone()), journal);
    checkpoint.into_iter().for_each(|checkpoint| take.restore(checkpoint));
    // All ranks hear of Ctrl+C, and the first ends the run for all.
    catch_interrupts();
    let baton = take.simulation.lead_or_follow();
    baton.map(|_baton| lead(arguments, timing, &production, take.into())).transpose()
}

fn load(arguments: &Arguments, registry: Registry, ranks: &Ranks) -> anyhow::Result<(Production, Option<Checkpoint>)> {
    let (Arguments { scenario, outputs, checkpoints, options, .. }, peers) = (arguments, &ranks.peers);
    ranks.check_count()?;
    checkpoints.spare(outputs)?;
    options.prefer_threads(ranks.usual_threads())?;
    let loader = options.loader(registry, [])?.for_ranks(peers.ranks());
    let open = |path: &PathBuf| {
        let scenario = if peers.is_first() { open_and_warn(&loader, path)? } else { loader.open(path)? };
        anyhow::Ok(run_of(&scenario, path)?)
    };
    let (production, checkpoint) = checkpoints.load(scenario.as_ref().map(open).transpose()?, &loader, peers)?;
    if peers.are_any() && production.stages.len() > 1 {
        let cause = "its run was edited as it went, which only one process can repeat; leave out mpirun";
        return Err(InputError::new(production.scenario().name(), cause).into());
    }
    Ok((production, checkpoint))
}

/// Of all that ranks must have alike.
fn fingerprint((production, checkpoint): &(Production, Option<Checkpoint>)) -> u128 {
    let essence = (VERSION, production.provenance().ok(), checkpoint.as_ref().map(|it| it.state.step));
    twox_hash::XxHash3_128::oneshot(&rmp_serde::to_vec(&essence).unwrap_or_default())
}

fn lead(
    Arguments { outputs, checkpoints, json, options, door, .. }: &Arguments,
    timing: Option<&Timing>,
    production: &Production,
    mut playhead: Playhead,
) -> anyhow::Result<String> {
    let scenario = production.scenario();
    let recorded = scenario.replay.as_ref().filter(|_| options.duration().is_none()).and_then(|it| match &it.source {
        Source::Recording(recording) => Some(recording.mark),
        Source::Tracks(_) | Source::Server(_) => None,
    });
    let end = recorded
        .map(|mark| mark.steps as f64 * scenario.setup.step)
        .or(scenario.setup.duration)
        .unwrap_or(if timing.is_some() { LONGEST_DURATION } else { DEFAULT_DURATION });
    if playhead.time() > 0.0 && (playhead.is_over() || playhead.has_reached(end)) {
        eprintln!(
            "warning: the checkpoint is at {:.2} s, where the run ends; a longer --duration goes on",
            playhead.time()
        );
    }

    let (mut exports, mut keeper) = (outputs.exports(production)?, Keeper::new(checkpoints, production, &playhead)?);
    let mut meter = (!scenario.gauges.is_empty()).then(|| Meter::new(production.survey(0.0..=f64::MAX), None));
    let mut host = door.host(timing, production)?;
    let bar = if timing.is_some() { Bar::new()?.hidden() } else { Bar::new()? };
    let played = play(&mut playhead, end, &bar, |playhead| {
        exports.add(playhead)?;
        meter.iter_mut().try_for_each(|meter| meter.add(playhead.snapshot()))?;
        keeper.iter_mut().try_for_each(|keeper| keeper.keep_up(playhead))?;
        host.iter_mut().try_for_each(|host| attend(host, playhead, end))
    });
    drop(bar);
    host.iter_mut().for_each(|host| host.close(simulation(&playhead)));
    let kept = keeper.iter_mut().try_for_each(|keeper| keeper.save(&mut playhead));
    let stepping = match played {
        Err(error) if !error.is::<Cancelled>() => {
            exports.abandon(&playhead);
            return Err(error);
        }
        played => exports.finish(&playhead).and(kept).map(|()| played.ok())?,
    };
    let stepping = match stepping {
        Some(stepping) => stepping,
        // Ctrl+C is how a server's run ends.
        None if timing.is_some() => simulation(&playhead).stage_times().map(|(_, time)| time).sum(),
        None => return Err(Stopped(playhead.time()).into()),
    };

    let (report, clients) = (meter.map(Meter::finish).transpose()?, host.map(|host| host.accounts));
    let recorded_hash = recorded.map(|mark| mark.state_hash);
    let summary = Summary { clients, recorded_hash, ..Summary::new(simulation(&playhead), stepping, report) };
    summary.warn();
    Ok(if *json { summary.as_json().to_string() } else { summary.as_text() })
}

/// Between two steps.
fn attend(host: &mut Host, playhead: &mut Playhead, end: f64) -> anyhow::Result<()> {
    host.publish(simulation(playhead));
    let goes_on = !playhead.is_over() && !playhead.has_reached(end);
    if let Some(take) = playhead.take_mut().filter(|_| goes_on) {
        host.attend(&mut take.simulation, is_interrupted);
    }
    if is_interrupted() { Err(Cancelled.into()) } else { Ok(()) }
}
