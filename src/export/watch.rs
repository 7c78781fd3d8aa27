//! Long work tells how far it is, and can be called off.

use crate::sim::story::Playhead;
use std::time::{Duration, Instant};

#[derive(Debug, thiserror::Error)]
#[error("it was cancelled")]
pub(crate) struct Cancelled;

pub(crate) trait Watch: Sync {
    /// `share` is that of this part of the work, at least.
    fn tell(&self, share: f64, doing: &dyn Fn() -> String) -> Result<(), Cancelled>;
}

/// Plays on to a time, or to the story's end, and shows `each` every frame from the present one. Returns the wall time
/// of the steps alone.
pub(crate) fn play(
    playhead: &mut Playhead,
    end: f64,
    watch: &dyn Watch,
    mut each: impl FnMut(&mut Playhead) -> anyhow::Result<()> + Send,
) -> anyhow::Result<Duration> {
    let (start, mut stepping) = (playhead.time(), Duration::ZERO);
    // Inside the pool, no stage has to wake it and wait for it.
    rayon::scope(|_| {
        each(playhead)?;
        while !playhead.is_over() && !playhead.has_reached(end) {
            let before = Instant::now();
            playhead.advance()?;
            stepping += before.elapsed();
            each(playhead)?;
            let time = playhead.time();
            watch.tell((time - start) / (end - start), &|| format!("{time:.0} of {end:.0} s"))?;
        }
        Ok(stepping)
    })
}
