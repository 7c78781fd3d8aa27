//! Notices when files change, without keeping the window awake.

use super::stage::Wake;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(250);

/// Its thread ends when it is dropped.
pub(super) struct Watcher(Arc<AtomicBool>);

impl Watcher {
    /// The files need not be there yet.
    pub fn new(files: Vec<PathBuf>, wake: Wake) -> Self {
        let (flag, is_needed) = (Arc::new(AtomicBool::new(false)), !files.is_empty());
        let stamp = |file: &PathBuf| file.metadata().ok().map(|facts| (facts.modified().ok(), facts.len()));
        let stamps = move || Vec::from_iter(files.iter().map(stamp));
        let (watched, mut last) = (Arc::downgrade(&flag), stamps());
        std::thread::spawn(move || {
            while let Some(flag) = watched.upgrade().filter(|_| is_needed) {
                std::thread::sleep(INTERVAL);
                if std::mem::replace(&mut last, stamps()) != last {
                    flag.store(true, Ordering::Release);
                    wake();
                }
            }
        });
        Self(flag)
    }

    /// Since it was last asked.
    pub fn has_seen_a_change(&self) -> bool {
        self.0.swap(false, Ordering::Acquire)
    }
}
