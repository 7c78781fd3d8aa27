//! Frames that were recorded or observed.

use super::{Journal, SAME_TIME};
use crate::InputError;
use crate::sim::Snapshot;
use crate::sim::server::Whereabouts;
use crate::sim::setup::Setup;
use std::sync::Arc;

/// When a reel's frames are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tempo {
    /// There is at least one.
    pub frames: usize,
    /// The time of the first, and that from one to the next, in seconds.
    pub start: f64,
    pub interval: f64,
    /// How far its file's numbers for them rise in a second.
    pub numbering: f64,
}

impl Tempo {
    pub fn time_of(&self, frame: usize) -> f64 {
        self.start + frame as f64 * self.interval
    }

    pub fn end(&self) -> f64 {
        self.time_of(self.frames - 1)
    }

    /// The first at or after a time, or the last.
    pub fn frame_at(&self, time: f64) -> usize {
        (((time - self.start - SAME_TIME) / self.interval).ceil() as usize).min(self.frames - 1)
    }
}

/// Frames at equal intervals, in any order.
pub(crate) trait Reel: Send + Sync {
    fn tempo(&self) -> Tempo;

    fn frame(&self, number: usize) -> Result<Snapshot, InputError>;
}

/// A reel, and the worlds that it plays in.
pub(crate) struct Footage {
    pub reel: Arc<dyn Reel>,
    /// By the stage of a frame.
    pub setups: Vec<Arc<Setup>>,
    /// That of the run that was recorded, if it can be run again.
    pub journal: Option<Journal>,
}

impl Footage {
    /// Whatever it refers to is in its setup.
    pub fn frame(&self, number: usize) -> Result<Snapshot, InputError> {
        let mut frame = self.reel.frame(number)?;
        frame.stage = frame.stage.min(self.setups.len() - 1);
        let setup = &self.setups[frame.stage];
        let shift = (std::mem::replace(&mut frame.origin, setup.world.origin) - setup.world.origin).as_vec2();
        frame.positions.iter_mut().for_each(|position| *position += shift.extend(0.0));
        frame.crowds.iter_mut().for_each(|crowd| *crowd = (*crowd).min(setup.crowds.len().saturating_sub(1) as u16));
        if setup.crowds.is_empty() {
            frame = frame.deserted();
        }
        frame.shut_exits.extend(setup.exits.iter().skip(frame.shut_exits.len()).map(|exit| exit.starts_shut));
        frame.shut_doors.extend(setup.doors.iter().skip(frame.shut_doors.len()).map(|door| door.starts_shut));
        frame.tally.left_by_exit.resize(setup.exits.len(), 0);
        frame.objects.resize(setup.rules.catalogue.objects.len(), Whereabouts::Gone);
        Ok(frame)
    }
}
