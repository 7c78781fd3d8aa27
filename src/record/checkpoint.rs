//! Checkpoint files.

use super::container::{Container, Tag, write_block};
use super::{OutputFile, Provenance, VERSION};
use crate::InputError;
use crate::sim::Checkpoint;
use anyhow::Context;
use std::path::Path;

const STATE: Tag = *b"STAT";
const WORKINGS: Tag = *b"WORK";

/// The file is the one before until it is the new one, even through a power cut.
pub(crate) fn save(path: &Path, provenance: &Provenance, checkpoint: &Checkpoint) -> anyhow::Result<()> {
    let mut file = OutputFile::create(path)?;
    let mut write = || {
        provenance.write(&mut file)?;
        write_block(&mut file, STATE, 0, &checkpoint.state)?;
        write_block(&mut file, WORKINGS, 0, &checkpoint.workings)?;
        file.sync()
    };
    write().with_context(|| file.failure())?;
    file.finish()
}

pub(crate) fn is_checkpoint(container: &Container) -> bool {
    container.find(STATE).is_some()
}

/// One from another version comes without its workings.
pub(crate) fn load(path: &Path) -> Result<(Provenance, Checkpoint), InputError> {
    let container = Container::open(path)?;
    let provenance = Provenance::read(&container)?;
    let refuse = |cause| InputError::new(path.display(), cause);
    let state = container.find(STATE).ok_or_else(|| refuse("it holds no checkpoint; --checkpoint writes one"))?;
    let workings = container.find(WORKINGS).ok_or_else(|| refuse("it is cut short"))?;
    let workings = (provenance.throng == VERSION).then(|| container.read(workings)).transpose()?.flatten();
    Ok((provenance, Checkpoint { state: container.read(state)?, workings, partition: None }))
}
