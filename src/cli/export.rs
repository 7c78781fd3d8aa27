//! `throng export`: writes the frames of a recording or a trajectory file in other formats.

use super::options::{OutputOptions, ScenarioOptions};
use super::print;
use super::progress::Bar;
use crate::{InputError, Registry};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("wanted").args(["out", "results"]).required(true).multiple(true)))]
pub(super) struct Arguments {
    /// A recording (.throng), or trajectories (.txt, .csv, .sqlite)
    file: PathBuf,
    #[command(flatten)]
    outputs: OutputOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

pub(super) fn main(Arguments { file, outputs, json, options }: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let production = options.open(file, registry)?.production();
    let Some(end) = production.end().filter(|_| production.scenario().replay.is_some()) else {
        return Err(InputError::new(file.display(), "it has no frames yet; `throng run --out` writes them").into());
    };
    let (mut playhead, start) = (production.playhead()?, production.timing().0);
    let end = options.duration().map_or(end, |seconds| end.min(start + seconds));
    outputs.exports(&production)?.write(&mut playhead, end, &Bar::interruptible()?)?;
    let (people, end) = (playhead.snapshot().tally.placed, playhead.time());
    match json {
        true => print(serde_json::json!({ "agents": people, "from": start, "to": end })),
        false => print(format!("wrote {} from {start:.2} to {end:.2} s", super::people(people))),
    }
}
