//! The progress bar, which shows only on a terminal; and Ctrl+C.

use crate::export::{Cancelled, Watch};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const LENGTH: u64 = 2000;
/// As a shell gives for an interrupt.
pub(super) const INTERRUPTED: u8 = 130;
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {msg} ({eta} at most)")?;
        Ok(Self(ProgressBar::new(LENGTH).with_style(style).with_finish(ProgressFinish::AndClear)))
    }

    pub fn interruptible() -> anyhow::Result<Self> {
        catch_interrupts();
        Self::new()
    }

    /// For work whose end nobody knows, or that says other things meanwhile.
    pub fn hidden(self) -> Self {
        Self(ProgressBar::hidden())
    }
}

/// The first Ctrl+C lets the work tidy up its files, and the second ends the process.
pub(super) fn catch_interrupts() {
    // A program that is built on Throng may have a handler of its own.
    drop(ctrlc::try_set_handler(|| {
        if IS_INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    }));
}

pub(super) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

impl Watch for Bar {
    fn tell(&self, share: f64, doing: &dyn Fn() -> String) -> Result<(), Cancelled> {
        let (position, before) = ((share * LENGTH as f64) as u64, self.0.position());
        if position != before && !self.0.is_hidden() {
            if position < before {
                self.0.reset_eta();
            }
            self.0.set_message(doing());
            self.0.set_position(position);
        }
        if is_interrupted() { Err(Cancelled) } else { Ok(()) }
    }
}
