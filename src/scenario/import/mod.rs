//! Worlds in other programs' formats. `docs/worlds.md` describes what is read of each.

mod draft;
mod dxf;
mod level;
mod moving_ai;
mod steerbench;

pub(crate) use draft::area as written_area;
pub(super) use draft::{Draft, Origin};
pub(crate) use level::is_character;

use super::field::Field;
use super::outline::Outline;
use super::plan::Plan;
use crate::input::{InputError, has_extension, read_text};
use std::path::Path;

/// The centre of a body of the usual size needs this much room round it, in metres.
const CLEARANCE: f64 = 0.205;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Wkt,
    MovingAi,
    Dxf,
    SteerBench,
    Gltf,
}

const EXTENSIONS: [(&str, Format); 6] = [
    ("wkt", Format::Wkt),
    ("map", Format::MovingAi),
    ("dxf", Format::Dxf),
    ("xml", Format::SteerBench),
    ("gltf", Format::Gltf),
    ("glb", Format::Gltf),
];

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        EXTENSIONS.iter().find(|(extension, _)| has_extension(path, extension)).map(|&(_, format)| format)
    }

    pub fn extensions() -> String {
        EXTENSIONS.map(|(extension, _)| format!(".{extension}")).join(", ")
    }

    /// The keys of `[world]` that say how to read it.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Wkt | Self::SteerBench => &[],
            Self::MovingAi => &["cell"],
            Self::Dxf => &["layers", "scale", "wall_thickness"],
            Self::Gltf => &["level", "slope", "step_height", "headroom", "cell", "scale"],
        }
    }

    /// Reads the world. Whatever else the file says of a scenario goes into `draft`, if there is one.
    pub fn read(
        self,
        path: &Path,
        world: &Field<'_>,
        seed: u64,
        draft: Option<&mut Draft>,
    ) -> Result<Plan, InputError> {
        match self {
            Self::Wkt => Plan::of_outline(&Outline::of_wkt_file(path, &read_text(path)?)?),
            Self::MovingAi => moving_ai::read(path, world),
            Self::Dxf => dxf::read(path, world, draft),
            Self::SteerBench => steerbench::read(path, seed, draft),
            Self::Gltf => level::read(path, world),
        }
    }
}

/// Metres for each unit of the file, if the scenario says.
fn read_scale(world: &Field<'_>) -> Result<Option<f64>, InputError> {
    world.optional("scale", |scale| scale.number(1e-6..=1e3, "m"))
}

/// One warning for many cases of the same thing.
fn and_more(first: impl std::fmt::Display, count: usize) -> String {
    if count > 1 { format!("{first} (and {} more like it)", count - 1) } else { first.to_string() }
}
