//! Editing a scenario, with no window in it.
//!
//! The scenario's text is the only state. An edit rewrites the text, and the reader that every command uses says what
//! that means. So whatever can be edited can be undone and saved, and what is saved runs as it was shown.

mod document;
mod edit;
mod history;
mod key;
mod mending;
mod opening;
mod paths;
mod people;
mod recovery;
mod session;
#[cfg(test)]
mod tests;
mod things;
pub(crate) mod values;
mod writing;

pub(crate) use document::Revision;
pub(crate) use edit::{Change, Edit};
pub(crate) use key::Key;
pub(crate) use opening::Opening;
pub(crate) use paths::as_written;
pub(crate) use people::Someone;
pub(crate) use recovery::Rescue;
pub(crate) use session::{Order, Report, Session};
pub(crate) use things::{Geometry, LINE_WIDTH, Thing, ThingKind, WAYPOINT_WIDTH};
