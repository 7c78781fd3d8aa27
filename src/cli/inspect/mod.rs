//! `throng inspect`: says what Throng reads in a file.

mod character;
mod footage;

use super::list::{parameter_as_json, parameter_as_text};
use super::options::{ScenarioOptions, open_and_warn};
use super::{people, print};
use crate::Registry;
use crate::anim::Source;
use crate::avatar::library;
use crate::avatar::recipe::Recipe;
use crate::input::has_extension;
use crate::scenario::built_in::BuiltIn;
use crate::scenario::{Scenario, ScenarioLoader, is_character, show_point, usual_detail};
use crate::script::Listing;
use crate::sim::Status;
use crate::sim::distribution::Distribution;
use crate::sim::setup::{Crowd, Setup};
use character::character;
use geo::{Area, LinesIter};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, a world (.wkt, .map, .dxf, .xml), a level or character (.gltf, .glb), a script, a recording, a
    /// checkpoint, trajectories, or a built-in's name
    file: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Print the scenario that the file stands for, to save beside it and edit
    #[arg(long, conflicts_with = "json")]
    scenario: bool,
    /// Read a glTF file as a character, even if it looks like a level
    #[arg(long, conflicts_with = "scenario")]
    character: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

/// The same facts for people and for programs.
struct Report {
    lines: Vec<String>,
    json: Value,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let file = &arguments.file;
    let is_gltf = library::is_gltf(file);
    let open = || arguments.options.open(file, registry.clone());
    let is_named = |(name, _): &(String, Source)| file.as_os_str().eq_ignore_ascii_case(name);
    let is_scenario = file.exists() || BuiltIn::named(file).is_some();
    let named = library::all(Path::new("")).into_iter().find(is_named).filter(|_| !is_scenario);
    let usual = |source| usual_detail(&registry).map(|detail| Recipe::new(library::name_of(&source), source, detail));
    let report = if arguments.scenario {
        return print(scenario_text(file, &arguments.options.loader(registry, [])?)?.trim_end());
    } else if let Some(report) = footage::checkpoint(file)? {
        report
    } else if has_extension(file, "lua") {
        script(file)?
    } else if let Some((_, source)) = named {
        character(&usual(source)?)?
    } else if is_gltf && (arguments.character || is_character(file)?) {
        character(&usual(Source::File(file.clone()))?)?
    } else if is_gltf || has_extension(file, "wkt") || has_extension(file, "map") {
        plan(&open()?)
    } else {
        let opened = open()?;
        opened.replay.as_ref().map_or_else(|| scenario(&opened), |replay| Ok(footage::replay(&opened, replay)))?
    };
    if arguments.json { print(report.json) } else { print(report.lines.join("\n")) }
}

/// With the flags worked in.
fn scenario_text(file: &Path, loader: &ScenarioLoader) -> anyhow::Result<String> {
    let scenario = open_and_warn(loader, file)?;
    if !has_extension(file, "throng") {
        return Ok(loader.changed_text(&scenario.text, file)?);
    }
    let (text, names) = scenario.unbundled_text()?;
    if !names.is_empty() {
        eprintln!("warning: it needs these beside it, as they were when it ran: {}", Vec::from_iter(names).join(", "));
    }
    Ok(text)
}

fn script(file: &Path) -> anyhow::Result<Report> {
    let parameters = Listing::find(file, &file.to_string_lossy(), &Default::default())?.parameters()?;
    let title = format!("script {}, with {} parameters", file.display(), parameters.len());
    Ok(Report {
        lines: [title].into_iter().chain(parameters.iter().map(parameter_as_text)).collect(),
        json: json!({ "kind": "script", "parameters": Vec::from_iter(parameters.iter().map(parameter_as_json)) }),
    })
}

/// To three decimals, which drops what arithmetic has left in the last digits.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

fn world(setup: &Setup) -> Report {
    let (floor, origin) = (&setup.world.floor, setup.world.origin);
    let [min, max] = [setup.world.bounds.min, setup.world.bounds.max].map(|corner| origin + corner.as_dvec2());
    let (area, parts, walls) = (floor.unsigned_area(), floor.0.len(), floor.lines_iter().count());
    let holes: usize = floor.iter().map(|part| part.interiors().len()).sum();
    let bounds = [min.x, min.y, max.x, max.y].map(rounded);
    Report {
        lines: vec![
            format!("floor: {area:.2} m², from {} to {}", show_point(min), show_point(max)),
            format!("  separate parts: {parts}; holes: {holes}; wall segments: {walls}"),
        ],
        json: json!({ "area": rounded(area), "bounds": bounds, "parts": parts, "holes": holes, "walls": walls }),
    }
}

fn plan(scenario: &Scenario) -> Report {
    let Report { mut lines, json } = world(&scenario.setup);
    let Some(level) = &scenario.scenery.level else {
        lines.insert(0, format!("floor plan {}", scenario.name()));
        return Report { lines, json: json!({ "kind": "plan", "world": json }) };
    };
    let height = |metres: &f32| (f64::from(*metres) * 100.0).round() / 100.0 + 0.0;
    let (storey, storeys) = (height(&level.storey), level.storeys.iter().map(height).collect::<Vec<_>>());
    let triangles = level.mesh.indices.len() / 3;
    lines.insert(0, format!("level {}: {triangles} triangles", scenario.name()));
    lines.push(format!("storey: at a height of {storey} m, of {storeys:?}; world.level chooses"));
    Report {
        lines,
        json: json!({ "kind": "level", "triangles": triangles, "level": storey, "storeys": storeys, "world": json }),
    }
}

fn scenario(scenario: &Scenario) -> anyhow::Result<Report> {
    let setup = &*scenario.setup;
    let (world, terrain, start) = (world(setup), terrain(setup), scenario.simulation().snapshot());
    let no_route = start.statuses.iter().filter(|&&status| status == Status::NoRoute).count();
    let lasts = setup.duration.map_or("no set duration".into(), |seconds| format!("{seconds} s at most"));
    let exits: Vec<&str> = setup.exits.iter().map(|exit| exit.name.as_str()).collect();
    let crowds: Vec<Report> = setup.crowds.iter().map(crowd).collect();

    let mut lines =
        vec![format!("scenario {}: seed {}, steps of {} s, {lasts}", scenario.name(), setup.seed, setup.step)];
    lines.extend(world.lines);
    lines.push(format!("exits: {}", if exits.is_empty() { "none".into() } else { exits.join(", ") }));
    let doors: Vec<&str> = setup.doors.iter().map(|door| door.name.as_str()).collect();
    let (graph, pathfinder) = (setup.routing.graph.kind.name, setup.routing.pathfinder.kind.name);
    lines.extend((!doors.is_empty()).then(|| format!("doors: {}", doors.join(", "))));
    lines.push(format!(
        "routing: {pathfinder} on the {graph}; zones: {}; events: {}",
        setup.zones.all.len(),
        setup.events.len()
    ));
    lines.extend(terrain.lines);
    let catalogue = &setup.rules.catalogue;
    let (objects, actions) = (catalogue.objects.len(), Vec::from_iter(catalogue.schemes.iter().map(|it| &*it.name)));
    lines.extend((objects > 0).then(|| format!("objects: {objects}")));
    lines.extend((!actions.is_empty()).then(|| format!("actions: {}", actions.join(", "))));
    lines.extend(crowds.iter().flat_map(|crowd| crowd.lines.clone()));
    lines.push(format!("in all: {}, {no_route} with no route to their first goal", people(start.tally.placed)));
    let own = scenario.casting.recipes.iter().filter(|it| it.place.is_some() || matches!(it.source, Source::File(_)));
    let avatars = own.map(character).collect::<Result<Vec<_>, _>>()?;
    lines.extend(avatars.iter().flat_map(|avatar| avatar.lines.clone()));
    let json = json!({
        "kind": "scenario",
        "name": scenario.name(),
        "seed": setup.seed,
        "step": setup.step,
        "duration": setup.duration,
        "world": world.json,
        "exits": exits,
        "doors": doors,
        "routing": { "graph": graph, "pathfinder": pathfinder },
        "zones": setup.zones.all.len(),
        "events": setup.events.len(),
        "terrain": terrain.json,
        "objects": objects,
        "actions": actions,
        "crowds": crowds.into_iter().map(|crowd| crowd.json).collect::<Vec<_>>(),
        "agents": start.tally.placed,
        "no_route": no_route,
        "avatars": Vec::from_iter(avatars.into_iter().map(|avatar| avatar.json)),
    });
    Ok(Report { lines, json })
}

/// It has a line only if there is anything but plain ground.
fn terrain(setup: &Setup) -> Report {
    let (cell, avoids_jams) =
        (setup.has_cells().then_some(setup.surface.paving.cell), setup.routing.congestion.is_some());
    let painted = setup.surface.preference.all.len();
    let layers = Vec::from_iter(setup.surface.layers.iter().map(|layer| layer.kind.name));
    let facts = [
        cell.map(|cell| format!("cells of {cell} m")),
        avoids_jams.then(|| "jams are avoided".into()),
        (painted > 0).then(|| format!("painted areas: {painted}")),
        (!layers.is_empty()).then(|| format!("layers: {}", layers.join(", "))),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten());
    Report {
        lines: Vec::from_iter((!facts.is_empty()).then(|| format!("terrain: {}", facts.join("; ")))),
        json: json!({ "cell": cell, "congestion": avoids_jams, "preferences": painted, "layers": layers }),
    }
}

fn crowd(crowd: &Crowd) -> Report {
    let span = |distribution: &Distribution| match distribution.span() {
        [low, high] if low < high => format!("{low:.2} to {high:.2}"),
        [_, only] => format!("{only:.2}"),
    };
    let Crowd { name, levels, source, .. } = crowd;
    let reach = |within: f32| if within.is_finite() { format!(" within {within} m") } else { String::new() };
    let controllers = Vec::from_iter(levels.iter().map(|level| format!("{}{}", level.name, reach(level.within))));
    let heading = match source {
        None => format!("crowd {name}: {}", people(crowd.people.len() as u64)),
        Some(source) => {
            let total = source.total.map_or("people without end".into(), people);
            format!("source {name}: {total}, {} a second from {} s", source.rate, source.from)
        }
    };
    let rate = source.as_ref().map(|source| source.rate);
    Report {
        lines: vec![
            format!("{heading}, steered by {}", controllers.join(", then ")),
            format!("  radius {} m, speed {} m/s", span(&crowd.radius), span(&crowd.speed)),
            format!("  goals: {}", crowd.goal_in_words),
        ],
        json: json!({
            "name": name,
            "count": crowd.people.len(),
            "controller": levels[0].name,
            "rate": rate,
            "radius": crowd.radius.span().map(rounded),
            "speed": crowd.speed.span().map(rounded),
            "goals": crowd.goal_in_words,
        }),
    }
}
