//! The action server for other processes, and the window's link to one. `docs/protocol.md` says what passes.

mod accounts;
mod bulletin;
mod client;
mod door;
mod host;
mod link;
mod protocol;
mod requests;
mod welcome;

pub(crate) use accounts::Accounts;
pub(crate) use door::{Door, USUAL_ADDRESS};
pub(crate) use host::{Host, Pace};
pub(crate) use link::Link;
