//! What `inspect` says of recordings, checkpoints and trajectories.

use super::{Report, world};
use crate::cli::people;
use crate::record::checkpoint::{is_checkpoint, load};
use crate::record::container::{Container, is_container};
use crate::scenario::Scenario;
use crate::scenario::replay::{Replay, Source};
use crate::sim::story::Input;
use serde_json::json;
use std::path::Path;

/// Nothing, if it is none.
pub(super) fn checkpoint(file: &Path) -> anyhow::Result<Option<Report>> {
    if !is_container(file) || !is_checkpoint(&Container::open(file)?) {
        return Ok(None);
    }
    let (provenance, checkpoint) = load(file)?;
    let (name, version, steps) = (provenance.name, provenance.throng, checkpoint.state.step);
    Ok(Some(Report {
        lines: vec![format!("checkpoint of {name} after {steps} steps, by Throng {version}")],
        json: json!({ "kind": "checkpoint", "scenario": name, "throng": version, "steps": steps }),
    }))
}

pub(super) fn replay(scenario: &Scenario, Replay { path, source, footage, .. }: &Replay) -> Report {
    let (tempo, world) = (footage.reel.tempo(), world(&scenario.setup));
    let (frames, rate, from, to) =
        (tempo.frames, (tempo.interval.recip() * 1e6).round() / 1e6, tempo.start, tempo.end());
    let agents = footage.frame(frames - 1).map_or(0, |last| last.tally.placed);
    let mut json =
        json!({ "agents": agents, "frames": frames, "fps": rate, "from": from, "to": to, "world": world.json });
    let (kind, detail, facts) = match source {
        Source::Recording(recording) => {
            let (provenance, hash) = (&recording.provenance, format!("{:016x}", recording.mark.state_hash));
            let commands = provenance.inputs.iter().filter(|(_, input)| matches!(input, Input::Command(_))).count();
            let (edits, name, version) = (provenance.inputs.len() - commands, &provenance.name, &provenance.throng);
            let facts = json!({
                "scenario": name,
                "throng": version,
                "seed": scenario.setup.seed,
                "commands": commands,
                "edits": edits,
                "steps": recording.mark.steps,
                "state_hash": hash,
                "complete": recording.is_whole,
            });
            (
                "recording",
                format!("of {name}, by Throng {version}; commands: {commands}; edits: {edits}; state {hash}"),
                facts,
            )
        }
        Source::Server(_) => unreachable!("no file names a server"),
        Source::Tracks(tracks) => ("trajectories", format!("rows: {}", tracks.rows), json!({ "rows": tracks.rows })),
    };
    json["kind"] = kind.into();
    facts.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
    let title = format!(
        "{kind} {}: {} in {frames} frame{}, {rate} a second, from {from:.2} to {to:.2} s",
        path.display(),
        people(agents),
        if frames == 1 { "" } else { "s" }
    );
    Report { lines: [title, format!("  {detail}")].into_iter().chain(world.lines).collect(), json }
}
