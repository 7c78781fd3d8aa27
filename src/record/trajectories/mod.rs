//! Trajectories in other programs' formats, out and in.

mod columns;
mod exits;
mod hints;
mod jupedsim;
mod table;
mod text;
mod tracks;

pub(crate) use columns::Columns;
pub(crate) use exits::TracksWithExits;
pub(crate) use hints::UNITS;
pub(crate) use jupedsim::SqliteWriter;
pub(crate) use text::TextWriter;
pub(crate) use tracks::Tracks;

use crate::input::{InputError, has_extension};
use std::path::Path;

pub(crate) const EXTENSIONS: [&str; 7] = ["txt", "csv", "tsv", "dat", "sqlite", "sqlite3", "db"];
/// Begins the key of an error that an answer from the user would mend.
pub(crate) const QUESTION: &str = "replay?";

/// What the user says of a file.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    /// In metres.
    pub unit: Option<f64>,
    pub frame_rate: Option<f64>,
    pub columns: Option<Columns>,
}

pub(crate) struct Trajectories {
    pub tracks: Tracks,
    /// The walkable area as WKT, if the file has one.
    pub walls: Option<String>,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
}

const LARGEST_FILE: u64 = 8 << 30; // bytes

pub(crate) fn is_trajectory_file(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn read(path: &Path, reading: &Reading) -> Result<Trajectories, InputError> {
    if path.metadata().is_ok_and(|facts| !facts.is_file() || facts.len() > LARGEST_FILE) {
        return Err(InputError::new(path.display(), format!("it must be a file of at most {} GB", LARGEST_FILE >> 30)));
    }
    match EXTENSIONS[4..].iter().any(|extension| has_extension(path, extension)) {
        true => jupedsim::read(path, reading),
        false => table::read(path, reading),
    }
}
