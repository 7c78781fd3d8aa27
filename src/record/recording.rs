//! Reads a recording, a chunk at a time.

use super::checkpoint::is_checkpoint;
use super::chunk::{Chunk, Unpacked};
use super::container::{Block, Container};
use super::recorder::{CLOCK, Clock, END, FRAMES};
use super::{Mark, Provenance};
use crate::InputError;
use crate::panics::lock;
use crate::sim::Snapshot;
use crate::sim::story::{Reel, Tempo};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Mutex;

/// So many stay unpacked, so that playing across the end of one unpacks none twice.
const KEPT_CHUNKS: usize = 2;

pub(crate) struct Recording {
    pub provenance: Provenance,
    /// At its last frame.
    pub mark: Mark,
    /// Whether its run came to an orderly end.
    pub is_whole: bool,
    tempo: Tempo,
    /// Each with the number of its first frame.
    chunks: Vec<(usize, Block)>,
    /// With the chunks that were last used, latest first.
    reading: Mutex<(Container, VecDeque<(usize, Unpacked)>)>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let (container, refuse) = (Container::open(path)?, |cause: &str| InputError::new(path.display(), cause));
        if is_checkpoint(&container) {
            return Err(refuse("it is a checkpoint, which has no frames; go on from it with `throng run --resume`"));
        }
        let provenance = Provenance::read(&container)?;
        let mut blocks = Vec::from_iter(container.blocks.iter().copied().filter(|it| it.tag == FRAMES && it.count > 0));
        let end = container.find(END).and_then(|end| container.read::<Mark>(end).ok());
        // After a power cut, the last blocks may have their length but not their bytes.
        let last_good = || loop {
            match container.read::<Chunk>(*blocks.last()?) {
                Ok(chunk) => return Some(chunk.mark),
                Err(_) => blocks.pop(),
            };
        };
        let (mark, clock) = end
            .or_else(last_good)
            .zip(container.find(CLOCK))
            .filter(|_| !blocks.is_empty())
            .ok_or_else(|| refuse("it was cut short before its first frame"))?;
        let Clock { frame_rate, first_frame } = container.read(clock)?;
        if !(1e-3..=1e3).contains(&frame_rate) {
            return Err(container.damage(clock, "its frame rate is out of range"));
        }
        let mut frames = 0;
        let chunks = Vec::from_iter(blocks.into_iter().map(|block| {
            frames += block.count as usize;
            (frames - block.count as usize, block)
        }));
        let tempo = Tempo {
            frames,
            start: first_frame as f64 / frame_rate,
            interval: frame_rate.recip(),
            numbering: frame_rate,
        };
        Ok(Self {
            provenance,
            mark,
            is_whole: end.is_some(),
            tempo,
            chunks,
            reading: (container, VecDeque::new()).into(),
        })
    }
}

impl Reel for Recording {
    fn tempo(&self) -> Tempo {
        self.tempo
    }

    fn frame(&self, number: usize) -> Result<Snapshot, InputError> {
        let (first, block) = self.chunks[self.chunks.partition_point(|&(first, _)| first <= number) - 1];
        let (container, kept) = &mut *lock(&self.reading);
        let chunk = match kept.iter().position(|&(other, _)| other == first).and_then(|place| kept.remove(place)) {
            Some((_, chunk)) => chunk,
            None => container.read::<Chunk>(block)?.unpack().map_err(|cause| container.damage(block, cause))?,
        };
        if chunk.frames() != block.count as usize {
            return Err(container.damage(block, "it has the wrong number of frames"));
        }
        let snapshot = chunk.snapshot(number - first, self.tempo.time_of(number), self.tempo.interval);
        kept.push_front((first, chunk));
        kept.truncate(KEPT_CHUNKS);
        Ok(snapshot)
    }
}
