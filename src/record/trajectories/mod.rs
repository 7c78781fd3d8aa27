//! Trajectories in other programs' formats, out and in.

mod columns;
mod exits;
mod fields;
mod hints;
mod jupedsim;
mod layout;
mod samples;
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
use std::ops::RangeInclusive;
use std::path::Path;

const TABLE_EXTENSIONS: [&str; 4] = ["txt", "csv", "tsv", "dat"];
const SQLITE_EXTENSIONS: [&str; 3] = ["sqlite", "sqlite3", "db"];
const LARGEST_FILE: u64 = 8 << 30; // bytes
/// In frames a second. Any other number in a file is not taken for its rate.
const FRAME_RATES: RangeInclusive<f64> = 1e-3..=1e4;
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

pub(crate) fn is_trajectory_file(path: &Path) -> bool {
    TABLE_EXTENSIONS.iter().chain(&SQLITE_EXTENSIONS).any(|extension| has_extension(path, extension))
}

pub(crate) fn read(path: &Path, reading: &Reading) -> Result<Trajectories, InputError> {
    if path.metadata().is_ok_and(|facts| !facts.is_file() || facts.len() > LARGEST_FILE) {
        return Err(InputError::new(path.display(), format!("it must be a file of at most {} GB", LARGEST_FILE >> 30)));
    }
    match SQLITE_EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
        true => jupedsim::read(path, reading),
        false => table::read(path, reading),
    }
}
