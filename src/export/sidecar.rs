//! What stands beside an export, so that it can be traced and made again.

use crate::record::VERSION;
use crate::scenario::Production;
use crate::scenario::replay::Source;
use crate::sim::ParameterValues;
use crate::sim::distribution::Distribution;
use crate::sim::setup::{Crowd, Setup};
use serde_json::{Value, json};

fn choice(name: &str, values: &ParameterValues) -> Value {
    json!({ "name": name, "parameters": Value::from_iter(values.0.iter().map(|(name, value)| (name.to_string(), *value))) })
}

fn crowd(crowd: &Crowd, setup: &Setup) -> Value {
    let spread = |it: &Distribution| json!({ "mean": it.mean, "sd": it.sd });
    let controllers =
        crowd.levels.iter().map(|it| choice(it.name, &setup.controller_values[usize::from(it.controller)]));
    json!({
        "name": crowd.name,
        "count": crowd.count,
        "radius": spread(&crowd.radius),
        "speed": spread(&crowd.speed),
        "controllers": Value::from_iter(controllers),
        "goals": crowd.goal_in_words,
    })
}

/// A run that was edited is described as it ended.
pub(super) fn describe(production: &Production, frame_rate: f64) -> Value {
    let (scenario, setup) = (production.scenario(), &production.scenario().setup);
    let mut json = json!({ "throng": VERSION, "frame_rate": frame_rate, "unit": "m" });
    if let Some(replay) = &scenario.replay {
        json["read_from"] = replay.path.to_string_lossy().into();
        match &replay.source {
            Source::Recording(recording) => json["recorded_by"] = recording.provenance.throng.clone().into(),
            Source::Tracks(_) | Source::Server(_) => return json,
        }
    }
    let routing = &setup.routing;
    let run = [
        ("seed", json!(setup.seed)),
        ("step", json!(setup.step)),
        ("duration", json!(setup.duration)),
        ("crowds", setup.crowds.iter().map(|it| crowd(it, setup)).collect()),
        ("graph", choice(routing.graph.kind.name, &routing.graph.values)),
        ("pathfinder", choice(routing.pathfinder.kind.name, &routing.pathfinder.values)),
        ("collisions", json!(if setup.rules.is_strict { "strict" } else { "walls" })),
        ("inputs", json!(production.journal().map(|journal| journal.inputs.len()))),
        ("scenario", json!(scenario.tree.to_text())),
    ];
    run.into_iter().for_each(|(key, value)| json[key] = value);
    json
}
