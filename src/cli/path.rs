//! `throng path`: the length of the shortest way between two points, or of each problem of a Moving AI benchmark.

use super::options::{ScenarioOptions, number_from, open_and_warn};
use super::print;
use crate::Registry;
use crate::input::InputError;
use crate::scenario::problems::{self, Problem};
use crate::scenario::{Scenario, find_footing};
use crate::sim::nav::Surveyor;
use crate::sim::nav::grid::GRID;
use glam::{DVec2, Vec2};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A world, a scenario file or a built-in's name
    world: PathBuf,
    /// Where the path starts, in metres
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "scen")]
    from: Option<DVec2>,
    /// Where it ends
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<DVec2>,
    /// Solve the problems of a Moving AI .scen file, and print one length a line, in cells
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    scen: Option<PathBuf>,
    /// grid, navmesh, or another of `throng list` [default: grid with --scen, or else the scenario's]
    #[arg(long, value_name = "NAME")]
    graph: Option<String>,
    /// The pathfinder [default: the scenario's, or A*]
    #[arg(long, value_name = "NAME")]
    pathfinder: Option<String>,
    /// The heuristic [default: the scenario's, or the best for the graph]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// The radius of the body, in metres
    #[arg(long, value_name = "M", default_value_t = 0.2, value_parser = number_from(0.0, 2.0))]
    radius: f64,
    /// Print the result as one JSON object, with the path's corners
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

fn point(text: &str) -> Result<DVec2, &'static str> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let numbers = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    numbers.map(DVec2::from).ok_or("write it as X,Y, such as 12.5,3")
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let graph = arguments.graph.as_deref().or(arguments.scen.is_some().then_some(GRID));
    let settings = [
        ("routing.graph", graph),
        ("routing.pathfinder", arguments.pathfinder.as_deref()),
        ("routing.heuristic", arguments.heuristic.as_deref()),
    ];
    let settings = settings.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let scenario = open_and_warn(&arguments.options.loader(registry, settings)?, &arguments.world)?;
    match (&arguments.scen, arguments.from.zip(arguments.to)) {
        (Some(file), _) => solve_all(arguments, &scenario, file),
        (None, ends) => solve_one(arguments, &scenario, ends.expect("clap requires both ends")),
    }
}

fn length(corners: &[Vec2]) -> f64 {
    corners.windows(2).fold(0.0, |sum, ends| sum + ends[0].as_dvec2().distance(ends[1].as_dvec2()))
}

fn solve_one(arguments: &Arguments, scenario: &Scenario, (from, to): (DVec2, DVec2)) -> anyhow::Result<()> {
    let (world, file) = (&scenario.setup.first_world, arguments.world.display());
    let footing = |flag, point| find_footing(point, world).map_err(|it| InputError::new(&file, format!("{flag} {it}")));
    let (from, to) = (footing("--from", from)?, footing("--to", to)?);
    let corners = Surveyor::new(&scenario.setup, arguments.radius as f32).path(from, to);
    if arguments.json {
        let rounded = |corner: &Vec2| (((world.origin + corner.as_dvec2()) * 1e4).round() / 1e4).to_array();
        let points = Vec::from_iter(corners.iter().flatten().map(rounded));
        print(json!({ "length": corners.as_deref().map(length), "points": points }))?;
    } else if let Some(corners) = &corners {
        print(format!("{:.4}", length(corners)))?;
    }
    anyhow::ensure!(corners.is_some(), "{file}: no path is wide enough for a body of radius {} m", arguments.radius);
    Ok(())
}

fn solve_all(arguments: &Arguments, scenario: &Scenario, file: &Path) -> anyhow::Result<()> {
    let Some(cell) = scenario.scenery.cell else {
        return Err(InputError::new(arguments.world.display(), "--scen needs a world of cells, such as a .map").into());
    };
    let problems = problems::read(file, &scenario.setup.first_world, cell)?;
    let mut surveyor = Surveyor::new(&scenario.setup, arguments.radius as f32);
    let start = Instant::now();
    let solve = |&Problem { from, to, .. }: &Problem| surveyor.path(from, to).map(|corners| length(&corners) / cell);
    let lengths: Vec<Option<f64>> = problems.iter().map(solve).collect();
    if arguments.json {
        let (seconds, published) =
            (start.elapsed().as_secs_f64(), Vec::from_iter(problems.iter().map(|it| it.optimum)));
        return print(json!({ "lengths": lengths, "published": published, "wall_seconds": seconds }));
    }
    print(Vec::from_iter(lengths.iter().map(|length| format!("{:.8}", length.unwrap_or(f64::INFINITY)))).join("\n"))
}
