//! The progress bar, which shows only on a terminal; and Ctrl+C.

use crate::export::{Cancelled, Watch};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};

const LENGTH: u64 = 2000;
/// As a shell gives for an interrupt.
pub(super) const INTERRUPTED: u8 = 130;
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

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
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut signals = vec![SIGINT, SIGTERM];
        // `nohup` takes the terminal away, and its end must then not end the run.
        #[cfg(unix)]
        signals.extend(std::io::IsTerminal::is_terminal(&std::io::stdout()).then_some(signal_hook::consts::SIGHUP));
        for signal in signals {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), IS_INTERRUPTED.clone())
                .and_then(|_| flag::register(signal, IS_INTERRUPTED.clone()))
                .expect("these signals can be caught");
        }
    });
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
