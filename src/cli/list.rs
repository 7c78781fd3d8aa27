//! `throng list`: what can be chosen by name.

use super::print;
use crate::Registry;
use crate::avatar::library;
use crate::input::{InputError, suggestion};
use crate::scenario::built_in::BUILT_IN;
use crate::scenario::generators::GENERATORS;
use crate::script::{EXAMPLES, SCRIPT};
use crate::sim::nav::astar::FIELDS;
use crate::sim::nav::navmesh::NAVMESH;
use crate::sim::partition::DEFAULT_PARTITIONER;
use crate::sim::registry::DEFAULT_CONTROLLER;
use crate::sim::simd::InstructionSet;
use crate::sim::{Kind, Parameter};
use serde_json::{Value, json};
use std::path::Path;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print this built-in scenario, script or shader, to start your own from
    #[arg(conflicts_with = "json")]
    scenario: Option<String>,
    /// Print the lists as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: &Arguments, registry: &Registry) -> anyhow::Result<()> {
    let Some(name) = &arguments.scenario else {
        return if arguments.json { print(as_json(registry)) } else { print(as_text(registry)) };
    };
    let files = || BUILT_IN.iter().map(|built_in| (built_in.name, built_in.text)).chain(EXAMPLES).chain(shaders());
    let (_, text) = files().find(|(other, _)| other.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let advice = suggestion(name, files().map(|(name, _)| name));
        InputError::new(name, format!("there is no such built-in scenario, script or shader; {advice}"))
    })?;
    print(text.trim_end())
}

struct Entry<'a> {
    name: &'a str,
    help: &'a str,
    parameters: &'a [Parameter],
}

/// Each with its title and its default.
fn sections(registry: &Registry) -> [(&'static str, &'static str, Vec<Entry<'_>>); 11] {
    fn entries<T: ?Sized, On>(kinds: &[Kind<T, On>]) -> Vec<Entry<'_>> {
        kinds.iter().map(|Kind { name, help, parameters, .. }| Entry { name, help, parameters }).collect()
    }
    let plain = |name, help| Entry { name, help, parameters: &[] };
    let mut controllers = entries(&registry.controllers);
    controllers.push(plain(SCRIPT, "a Lua `file`, with the parameters that it declares"));
    let scripts =
        EXAMPLES.map(|(name, text)| plain(name, text.lines().next().unwrap_or_default().trim_start_matches("-- ")));
    let generators = GENERATORS.iter().map(|it| Entry { name: it.name, help: it.help, parameters: it.parameters });
    [
        ("Scenarios", "", BUILT_IN.iter().map(|built_in| plain(built_in.name, built_in.summary())).collect()),
        ("Controllers", DEFAULT_CONTROLLER, controllers),
        ("Scripts", "", scripts.into()),
        ("Graphs", NAVMESH, entries(&registry.graphs)),
        ("Pathfinders", FIELDS, entries(&registry.pathfinders)),
        ("Heuristics", "", entries(&registry.heuristics)),
        ("Layers", "", entries(&registry.layers)),
        ("Partitioners", DEFAULT_PARTITIONER, entries(&registry.partitioners)),
        ("Generators", "", generators.collect()),
        ("Representations", "", entries(&registry.representations)),
        ("Animations", "", entries(&registry.animations)),
    ]
}

fn avatars() -> Vec<String> {
    [library::PEOPLE.into()].into_iter().chain(library::all(Path::new("")).into_iter().map(|(name, _)| name)).collect()
}

/// Their files, with the text of each.
fn shaders() -> impl Iterator<Item = (&'static str, &'static str)> {
    #[cfg(feature = "graphics")]
    return crate::render::SHADERS.into_iter();
    #[cfg(not(feature = "graphics"))]
    std::iter::empty()
}

fn instruction_sets() -> Vec<&'static str> {
    InstructionSet::available().into_iter().map(InstructionSet::name).collect()
}

pub(super) fn parameter_as_text(Parameter { name, unit, range, default, help, is_crowd, .. }: &Parameter) -> String {
    let (default, range) = match is_crowd {
        true => ("none".into(), "a crowd".into()),
        false => (format!("{default} {unit}"), format!("{} to {}", range.start(), range.end())),
    };
    format!("    {name:<17} {default:<11} {range:<13} {help}")
}

fn as_text(registry: &Registry) -> String {
    let mut lines = Vec::new();
    for (title, default, entries) in sections(registry) {
        lines.push(format!("{}{title}", if lines.is_empty() { "" } else { "\n" }));
        for Entry { name, help, parameters } in entries {
            lines.push(format!("  {name:<19} {help}{}", if name == default { " (the default)" } else { "" }));
            lines.extend(parameters.iter().map(parameter_as_text));
        }
    }
    let folders = Vec::from_iter(library::folders(Path::new("")).iter().map(|it| it.display().to_string()));
    lines.push(format!(
        "\nAvatars\n  {}\n  and any glTF file; those in {} are listed here",
        avatars().join(", "),
        folders.join(" and ")
    ));
    let shaders = Vec::from_iter(shaders().map(|(file, _)| file));
    lines.extend((!shaders.is_empty()).then(|| format!("\nShaders\n  {}", shaders.join(", "))));
    lines.push(format!("\nInstruction sets on this processor\n  {}", instruction_sets().join(", ")));
    lines.join("\n")
}

pub(super) fn parameter_as_json(Parameter { name, unit, range, default, help, is_crowd, .. }: &Parameter) -> Value {
    if *is_crowd {
        return json!({ "name": name, "type": "crowd", "help": help });
    }
    let (min, max) = (range.start(), range.end());
    json!({ "name": name, "type": "number", "unit": unit, "min": min, "max": max, "default": default, "help": help })
}

fn as_json(registry: &Registry) -> Value {
    let entry = |Entry { name, help, parameters }| {
        let parameters = Vec::from_iter(parameters.iter().map(parameter_as_json));
        json!({ "name": name, "help": help, "parameters": parameters })
    };
    let section = |(title, _, entries): (&str, _, Vec<_>)| {
        (title.to_lowercase(), Value::from_iter(entries.into_iter().map(entry)))
    };
    let mut lists = Value::from_iter(sections(registry).map(section));
    lists["avatars"] = avatars().iter().map(|name| json!({ "name": name })).collect();
    lists["shaders"] = shaders().map(|(file, _)| json!({ "name": file })).collect();
    lists["simd"] = instruction_sets().into();
    lists
}
