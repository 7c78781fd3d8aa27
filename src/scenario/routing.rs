//! The `[routing]` table.

use super::choice;
use super::field::Field;
use crate::Registry;
use crate::input::InputError;
use crate::sim::nav::Routing;
use crate::sim::nav::astar::{EUCLIDEAN, FIELDS, OCTILE};
use crate::sim::nav::grid::GRID;
use crate::sim::nav::navmesh::NAVMESH;
use crate::sim::terrain::{Avoidance, LEAST_MARGIN};

/// For each simulated second. They take about a tenth of a second.
const DEFAULT_ITERATIONS: f64 = 1e6;
/// A grid's are quicker, and a search needs far more.
const GRID_ITERATIONS: f64 = 4e6;

/// `cell` is the side of the world's own cells, if it has any.
pub(super) fn read(root: &Field<'_>, registry: &Registry, step: f64, cell: Option<f64>) -> Result<Routing, InputError> {
    let table = root.get("routing");
    let table = table
        .as_ref()
        .map(|table| table.table(&["graph", "pathfinder", "heuristic", "budget", "give_way", "congestion"]))
        .transpose()?;
    let mut graphs = registry.graphs.clone();
    let grids = graphs.iter_mut().filter(|kind| kind.name == GRID);
    for parameter in grids.flat_map(|kind| &mut kind.parameters).filter(|parameter| parameter.name == "cell") {
        parameter.default = cell.unwrap_or(parameter.default);
    }
    let graph = choice::read(table, "graph", &graphs, NAVMESH)?;
    let pathfinder = choice::read(table, "pathfinder", &registry.pathfinders, FIELDS)?;
    let (tightest, iterations) =
        if graph.kind.name == GRID { (OCTILE, GRID_ITERATIONS) } else { (EUCLIDEAN, DEFAULT_ITERATIONS) };
    let heuristic = choice::read(table, "heuristic", &registry.heuristics, tightest)?;
    let budget = table.and_then(|table| table.get("budget")).map(|it| it.whole_number(1..=u32::MAX.into()));
    let budget = budget.transpose()?.unwrap_or((iterations * step).round() as u64) as u32;
    let gives_way = table.and_then(|table| table.get("give_way")).map_or(Ok(true), |it| it.truth())?;
    let uses_fields = pathfinder.kind.name == FIELDS;
    let congestion = table.and_then(|table| table.get("congestion")).map(|it| read_congestion(&it));
    Ok(Routing {
        gives_way,
        uses_fields,
        congestion: congestion.transpose()?.flatten(),
        graph,
        pathfinder,
        heuristic: heuristic.build(),
        budget,
    })
}

/// `true`, `false`, or a table of settings.
fn read_congestion(field: &Field<'_>) -> Result<Option<Avoidance>, InputError> {
    if field.is_table() {
        field.table(&["jammed", "clear", "reach", "intensity", "pace", "margin"])?;
    } else if !field.truth()? {
        return Ok(None);
    }
    let number = |key, range, unit, default: f64| {
        field.optional(key, |it| it.number(range, unit)).map(|it| it.unwrap_or(default))
    };
    let jammed = number("jammed", 0.1..=10.0, "people to the m²", 1.8)?;
    Ok(Some(Avoidance {
        jammed: jammed as f32,
        clear: number("clear", 0.01..=jammed, "people to the m²", jammed * 5.0 / 9.0)? as f32,
        reach: number("reach", 1.1..=10.0, "", 2.0)? as f32,
        intensity: number("intensity", 0.1..=10.0, "", 2.0)? as f32,
        pace: number("pace", 0.01..=100.0, "m/s", 0.4)? as f32,
        margin: number("margin", LEAST_MARGIN..=1.0, "", 0.5)? as f32,
    }))
}
