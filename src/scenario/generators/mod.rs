//! Worlds made from the scenario's seed. The floor of each is connected.

mod city;
mod grid;
mod halls;
mod maze;
mod polygons;

use super::choice::{read_values, required_name};
use super::field::Field;
use super::outline::centre_of;
use super::plan::{Plan, world_random};
use super::shapes::rectangle;
use crate::input::InputError;
use crate::sim::{Parameter, ParameterValues, Random};
use geo::Rect;
use glam::DVec2;

pub(crate) struct Generator {
    pub name: &'static str,
    pub help: &'static str,
    pub parameters: &'static [Parameter],
    /// A refusal goes on from the generator's name.
    generate: fn(&Settings, &mut Random) -> Result<Plan, String>,
}

pub(crate) static GENERATORS: [Generator; 5] = [grid::GRID, halls::HALLS, city::CITY, maze::MAZE, polygons::POLYGONS];

/// A checked value for each parameter, at the precision of the file.
struct Settings(ParameterValues);

impl Settings {
    fn get(&self, name: &str) -> f64 {
        self.0.exact(name)
    }

    fn count(&self, name: &str) -> usize {
        self.get(name) as usize
    }
}

/// `field` is a name, or a table with `name` and parameters.
pub(super) fn read(field: &Field<'_>, seed: u64) -> Result<Plan, InputError> {
    let name = required_name(field, "city")?;
    let generator = &GENERATORS[name.choice("generator", &GENERATORS.each_ref().map(|it| it.name))?];
    let settings = Settings(read_values(Some(field), generator.parameters, &[], &[])?);
    (generator.generate)(&settings, &mut world_random(seed)).map_err(|cause| field.error(cause))
}

/// An empty floor from (0, 0) to `size`.
fn open_ground(size: DVec2) -> Result<Plan, String> {
    let origin = centre_of(Rect::new((0.0, 0.0), size.into()))?;
    Ok(Plan::new(origin, rectangle(-origin, size - origin).into()))
}
