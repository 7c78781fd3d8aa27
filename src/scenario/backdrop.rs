//! The `[backdrop]` table: a picture of a plan, which the editor lays on the ground to draw over.

use super::field::Field;
use crate::input::InputError;
use glam::DVec2;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Backdrop {
    /// Only the window opens it, so a scenario runs without it.
    pub file: PathBuf,
    /// Its south-west corner in the scenario's coordinates, and its width in metres.
    pub at: DVec2,
    pub width: f64,
    pub opacity: f64,
}

pub(super) fn read(table: &Field<'_>, folder: &Path) -> Result<Backdrop, InputError> {
    table.table(&["file", "at", "width", "opacity"])?;
    Ok(Backdrop {
        file: table.require("file", "\"plan.png\"")?.path(folder)?,
        at: table.optional("at", Field::point)?.unwrap_or_default(),
        width: table.require("width", "30, in metres")?.number(0.1..=8000.0, "m")?,
        opacity: table.optional("opacity", |it| it.number(0.0..=1.0, ""))?.unwrap_or(0.6),
    })
}
