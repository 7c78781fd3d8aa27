//! What happened to a crowd: either what it takes to simulate that again, or its frames.

mod footage;
mod playhead;
mod take;
mod trails;

pub(crate) use footage::{Footage, Reel, Tempo};
pub(crate) use playhead::Playhead;
pub(crate) use take::{Input, Journal, Take};

use std::sync::Arc;

/// Times closer than this, in seconds, are the same.
pub(crate) const SAME_TIME: f64 = 1e-6;

#[derive(Clone)]
pub(crate) enum Story {
    Run(Journal),
    Frames(Arc<Footage>),
}
