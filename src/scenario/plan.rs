//! The `[world]` table: a floor that is written out, read from a file, or generated.

use super::cells::Cells;
use super::field::Field;
use super::outline::{Outline, centre_of};
use super::scenery::Scenery;
use super::{generators, import};
use crate::input::InputError;
use crate::sim::Random;
use crate::sim::random::Purpose;
use crate::sim::setup::Exit;
use geo::{Coord, MapCoords, MultiPolygon, Rect};
use glam::DVec2;
use std::path::Path;

/// Each of these keys gives the floor.
pub(super) const SOURCES: [&str; 3] = ["walkable", "file", "generator"];

/// A world before the scenario adds its own obstacles.
#[derive(Clone)]
pub(super) struct Plan {
    /// Where the engine's (0, 0) lies in the user's coordinates. Everything else is measured from it.
    pub origin: DVec2,
    pub scenery: Scenery,
    /// They serve a scenario that declares none.
    pub exits: Vec<Exit>,
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn new(origin: DVec2, walkable: MultiPolygon) -> Self {
        Self { origin, scenery: Scenery::around(walkable), exits: Vec::new(), warnings: Vec::new() }
    }

    pub fn of_outline(outline: &Outline<'_>) -> Result<Self, InputError> {
        let origin = outline.centre()?;
        Ok(Self::new(origin, outline.shape(origin)?))
    }

    /// Cells of side `cell`, whose south-west corner is at (0, 0); or why they make too large a world.
    pub fn of_cells(cells: &Cells, cell: f64) -> Result<Self, String> {
        let size = DVec2::new(cells.width as f64, (cells.is_free.len() / cells.width) as f64) * cell;
        let origin = centre_of(Rect::new((0.0, 0.0), size.into()))?;
        let placed = |at: Coord| Coord { x: at.x * cell - origin.x, y: at.y * cell - origin.y };
        let mut plan = Self::new(origin, cells.outline().map_coords(placed));
        plan.scenery.cell = Some(cell);
        Ok(plan)
    }

    /// Paths are relative to `folder`.
    pub fn read(world: &Field<'_>, folder: &Path, seed: u64) -> Result<Self, InputError> {
        let keys = [&SOURCES[..], &["wall_height"]].concat();
        match SOURCES.map(|key| world.get(key)) {
            [Some(walkable), None, None] => {
                world.table(&keys)?;
                Self::of_outline(&Outline::of_field(&walkable)?)
            }
            [None, Some(file), None] => {
                let path = file.path(folder)?;
                std::fs::File::open(&path)
                    .map_err(|error| file.error(format!("names {}: cannot read it: {error}", path.display())))?;
                // WKT has no extension that everyone keeps to.
                let format = import::Format::of(&path).unwrap_or(import::Format::Wkt);
                format.read(&path, world.table(&[&keys, format.keys()].concat())?, seed, None)
            }
            [None, None, Some(generator)] => {
                world.table(&keys)?;
                generators::read(&generator, seed)
            }
            [None, None, None] => {
                world.table(&keys)?;
                Err(world
                    .error("needs `walkable`, such as [0, 0, 30, 20], a `file`, a `generator` or a [[room]] table"))
            }
            _ => Err(world.error("takes only one of `walkable`, `file` and `generator`")),
        }
    }
}

/// The numbers from which a world is made. Placing people draws on other streams.
pub(super) fn world_random(seed: u64) -> Random {
    Random::new(seed, Purpose::Placement, u32::MAX, u32::MAX)
}
