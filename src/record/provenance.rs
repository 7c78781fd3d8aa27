//! Where a recording or a checkpoint comes from: all that it takes to run it again on another machine.

use super::container::{Container, Tag, write_block, write_signature};
use crate::InputError;
use crate::sim::story::Input;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::io::{self, Write};

const TAG: Tag = *b"HEAD";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// The version that wrote it.
    pub throng: String,
    pub name: String,
    /// The scenario as TOML, at the start and after each edit.
    pub stages: Vec<String>,
    /// Those that they name, by their paths there.
    pub files: BTreeMap<String, ByteBuf>,
    /// Each with the number of steps before it.
    pub inputs: Vec<(u64, Input)>,
}

impl Provenance {
    /// It begins a file.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write_signature(out)?;
        write_block(out, TAG, 0, self)
    }

    pub(super) fn read(container: &Container) -> Result<Self, InputError> {
        let is_empty = || InputError::new(container.path.display(), "it was cut short before anything was in it");
        let block = container.find(TAG).ok_or_else(is_empty)?;
        let this: Self = container.read(block)?;
        match this.inputs.iter().filter(|(_, input)| matches!(input, Input::Edit { .. })).count() {
            edits if edits + 1 == this.stages.len() => Ok(this),
            _ => Err(container.damage(block, "its edits and its scenarios do not match")),
        }
    }
}
