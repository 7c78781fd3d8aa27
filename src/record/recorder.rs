//! Writes a recording as the run goes, a chunk at a time.

use super::chunk::Packer;
use super::container::{Tag, write_block};
use super::{OutputFile, Provenance};
use crate::sim::{Simulation, Snapshot};
use anyhow::Context;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

pub(super) const CLOCK: Tag = *b"TIME";
pub(super) const FRAMES: Tag = *b"FRMS";
pub(super) const END: Tag = *b"DONE";

/// A chunk is full at so many rows, which bounds the time of a seek.
const ROWS: usize = 250_000;
/// Its first frame takes several times the room of a later one, so it has at least this many, whatever their rows.
const FEWEST_FRAMES: usize = 6;
/// A run that is killed loses no more.
const MOST_FRAMES: usize = 100;

/// What running a recording's commands again must arrive at.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub steps: u64,
    pub state_hash: u64,
}

impl From<&Simulation> for Mark {
    fn from(simulation: &Simulation) -> Self {
        Self { steps: simulation.steps(), state_hash: simulation.state_hash() }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Clock {
    pub frame_rate: f64,
    pub first_frame: u64,
}

pub(crate) struct Recorder {
    path: PathBuf,
    frame_rate: f64,
    /// It takes the place of an earlier file once it has a frame.
    draft: Option<OutputFile>,
    file: Option<File>,
    packer: Packer,
}

impl Recorder {
    pub fn new(mut draft: OutputFile, provenance: &Provenance, frame_rate: f64) -> anyhow::Result<Self> {
        provenance.write(&mut draft).with_context(|| draft.failure())?;
        Ok(Self { path: draft.path().into(), frame_rate, draft: Some(draft), file: None, packer: Packer::default() })
    }

    pub fn add(&mut self, number: u64, frame: &Snapshot, simulation: &Simulation) -> anyhow::Result<()> {
        self.packer.add(frame);
        let (frames, rows) = self.packer.counts();
        if let Some(mut draft) = self.draft.take() {
            let clock = Clock { frame_rate: self.frame_rate, first_frame: number };
            let written = write_block(&mut draft, CLOCK, 0, &clock);
            written.and_then(|()| flush(&mut self.packer, &mut draft, simulation)).with_context(|| draft.failure())?;
            self.file = Some(draft.publish()?);
        } else if frames >= MOST_FRAMES || frames >= FEWEST_FRAMES && rows >= ROWS {
            self.append(|packer, file| flush(packer, file, simulation))?;
        }
        Ok(())
    }

    pub fn finish(mut self, simulation: &Simulation) -> anyhow::Result<()> {
        self.append(|packer, file| {
            flush(packer, file, simulation)?;
            write_block(file, END, 0, &Mark::from(simulation))
        })
    }

    fn append(&mut self, write: impl FnOnce(&mut Packer, &mut File) -> io::Result<()>) -> anyhow::Result<()> {
        let written = self.file.as_mut().map_or(Ok(()), |file| write(&mut self.packer, file));
        written
            .with_context(|| format!("cannot write more of {}; what it has so far can be played", self.path.display()))
    }
}

fn flush(packer: &mut Packer, out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
    match packer.counts() {
        (0, _) => Ok(()),
        (frames, _) => {
            write_block(out, FRAMES, frames as u32, &packer.pack(simulation.into()).map_err(io::Error::other)?)
        }
    }
}
