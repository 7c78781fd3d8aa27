//! What a run leaves on disk, and the trajectories that others have left. `docs/recordings.md` has the formats.

pub(crate) mod checkpoint;
mod chunk;
pub(crate) mod container;
mod output;
mod provenance;
mod recorder;
mod recording;
mod sampler;
pub(crate) mod trajectories;

pub(crate) use output::{OutputFile, inert, is_same_place, with_ending};
pub(crate) use provenance::Provenance;
pub(crate) use recorder::{Mark, Recorder};
pub(crate) use recording::Recording;
pub(crate) use sampler::Sampler;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
