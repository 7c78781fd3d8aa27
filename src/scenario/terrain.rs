//! The `[terrain]` and `[[preference]]` tables.

use super::choice::{read_values, required_name};
use super::field::Field;
use super::ground::read_area;
use crate::Registry;
use crate::input::InputError;
use crate::sim::pace::{Zone, Zones};
use crate::sim::registry::Chosen;
use crate::sim::setup::{Crowd, Setup};
use crate::sim::terrain::{Paving, Surface};
use crate::sim::world::World;
use crate::sim::{Ground, Layer, Parameter, wall_radius};

const DEFAULT_CELL: f64 = 0.4; // m
/// For each simulated second. They take about a twentieth of a second.
const DEFAULT_BUDGET: f64 = 1e6;

pub(crate) const WORTH: Parameter =
    Parameter::new("value", "×", 0.01..=10.0, 0.2, "what the ground is worth to a route; plain ground is worth 1");

/// `widest` is the greatest radius of those who walk on cells, if anyone does, and `clearance` the gap that the server
/// wants between bodies.
pub(super) fn read(
    root: &Field<'_>,
    registry: &Registry,
    world: &World,
    step: f64,
    (widest, clearance): (Option<f64>, f32),
) -> Result<Surface, InputError> {
    let table = root.get("terrain");
    let table = table.as_ref().map(|table| table.table(&["cell", "budget", "layers"])).transpose()?;
    let (get, radius) = (|key| table.and_then(|table| table.get(key)), widest.unwrap_or(0.5 * DEFAULT_CELL));
    let cell = match get("cell") {
        Some(field) => match field.number(0.1..=10.0, "m")? {
            cell if widest.is_some() && cell < 2.0 * radius - 1e-9 => {
                return Err(field.must_be(format!("{:.2} m or more, the width of those who stand on it", 2.0 * radius)));
            }
            cell => cell,
        },
        None => (2.0 * radius + (100.0 * f64::from(clearance)).round() / 100.0).max(DEFAULT_CELL),
    };
    let budget = get("budget").map(|it| it.whole_number(1..=u32::MAX.into())).transpose()?;
    let layers = get("layers").map(|it| it.one_or_more()).unwrap_or_default();
    let paint = root.items_of("preference")?.iter().map(|it| read_paint(it, world)).collect::<Result<_, _>>()?;
    Ok(Surface {
        preference: Zones::new(paint).into(),
        layers: layers.iter().map(|layer| read_layer(layer, registry)).collect::<Result<_, _>>()?,
        budget: budget.unwrap_or((DEFAULT_BUDGET * step).ceil() as u64) as u32,
        paving: Paving { cell, radius: wall_radius(radius as f32) },
    })
}

fn read_layer(field: &Field<'_>, registry: &Registry) -> Result<Chosen<dyn Layer, Ground>, InputError> {
    let name = required_name(field, "elbow-room")?;
    let kind = &registry.layers[name.choice("layer", &Vec::from_iter(registry.layers.iter().map(|it| it.name)))?];
    Ok(Chosen { kind: kind.clone(), values: read_values(Some(field), &kind.parameters, &[], &[])? })
}

fn read_paint(table: &Field<'_>, world: &World) -> Result<Zone, InputError> {
    table.table(&["name", "area", "value"])?.optional("name", Field::text)?;
    let (_, shape) = read_area(&table.require("area", "[10, 0, 14, 5]")?, world)?;
    let value = table.require("value", "0.2, for ground to keep off")?.number(WORTH.range, "")?;
    Ok(Zone { shape, factor: value as f32 })
}

/// Nobody gets further than one cell in a step.
pub(super) fn warning(setup: &Setup, file: &str) -> Option<String> {
    let is_on_cells = |crowd: &&Crowd| crowd.levels.iter().any(|level| setup.cell_rule(level.controller).is_some());
    let (cell, fastest) = (setup.surface.paving.cell, setup.surface.paving.cell / setup.step);
    let crowd = setup.crowds.iter().filter(is_on_cells).find(|crowd| crowd.speed.mean > fastest)?;
    Some(format!(
        "{file}: on cells of {cell} m, this step holds `{}` to {fastest:.2} m/s; a shorter `step` gives them their speed",
        crowd.name
    ))
}
