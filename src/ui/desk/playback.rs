//! Whether the run plays, and how fast.

use super::{Desk, Mode};
use crate::sim::{LiveSimulation, Moment, Winding};
use std::time::{Duration, Instant};

const LONGEST_FALL: Duration = Duration::from_secs(6);

pub(in crate::ui) struct Playback {
    pub is_playing: bool,
    pub speed: f64,
    pub winding: Winding,
    /// When the last of the crowd died.
    aftermath: Option<Instant>,
    /// When a preview of the keyframes began, while it goes on.
    pub(super) preview: Option<Instant>,
}

impl Playback {
    pub fn new(simulation: &LiveSimulation, is_playing: bool) -> Self {
        simulation.set_playing(is_playing);
        Self { is_playing, speed: 1.0, winding: Winding::default(), aftermath: None, preview: None }
    }

    /// A run ends when the last of a crowd dies, but the picture's time goes on until they lie.
    pub(super) fn let_the_last_fall(&mut self, moment: &mut Moment, context: &egui::Context) {
        let Moment { snapshot, time, is_finished, .. } = moment;
        let is_aftermath = *is_finished && snapshot.tally.has_died_out() && *time >= snapshot.time;
        self.aftermath = is_aftermath.then(|| self.aftermath.unwrap_or_else(Instant::now));
        if let Some(later) = self.aftermath.map(|start| start.elapsed().min(LONGEST_FALL)) {
            *time = snapshot.time + later.as_secs_f64();
            if later < LONGEST_FALL {
                context.request_repaint_after(Duration::from_millis(15));
            }
        }
    }
}

impl Desk {
    pub fn is_finished(&self) -> bool {
        self.moment.is_finished && self.moment.twin.as_ref().is_none_or(|twin| twin.is_finished)
    }

    /// What has paused the run, if a script has.
    pub fn fault(&self) -> Option<&str> {
        self.moment.fault.as_deref().or_else(|| self.moment.twin.as_ref()?.fault.as_deref())
    }

    pub fn is_previewing(&self) -> bool {
        self.playback.preview.is_some() && self.rig.mode == Mode::Directed
    }

    /// Whether time goes on by itself, in the run or in a preview.
    pub fn is_running(&self) -> bool {
        self.is_previewing() || self.playback.is_playing && !self.is_finished() && self.fault().is_none()
    }

    /// A run that has ended starts again.
    pub fn play_or_pause(&mut self) {
        if self.is_running() {
            return self.pause();
        }
        (self.playback.is_playing, self.playback.preview) = (true, None);
        if self.is_finished() && !self.is_attached() {
            self.reset();
        } else if self.fault().is_some() {
            self.simulation.step();
        }
        self.simulation.set_playing(true);
    }

    /// Pauses at a time that the run has been at.
    pub fn seek(&mut self, time: f64) {
        self.pause();
        self.simulation.seek(time);
        (self.pilot, self.rig.focus) = Default::default();
    }

    pub fn step_back(&mut self) {
        (self.playback.is_playing, self.playback.preview) = (false, None);
        self.simulation.step_back();
        (self.pilot, self.rig.focus) = Default::default();
    }

    pub fn pause(&mut self) {
        (self.playback.is_playing, self.playback.preview) = (false, None);
        self.simulation.set_playing(false);
    }
}
