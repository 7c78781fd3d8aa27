//! The first rank leads. Whatever is asked of its simulation and needs the others, it tells them, and they do it too.

use super::{Excerpt, Simulation};
use crate::sim::Command;
use crate::sim::cluster::Peers;
use crate::sim::command::Change;
use crate::sim::controllers::remote::Orders;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) enum Cue {
    Step(Vec<Change>, Arc<Orders>),
    Excerpt(Excerpt),
    Bulletin,
    Hash,
    Checkpoint,
    /// Nothing, but that the first rank is alive.
    Wait,
    End,
}

/// While the first rank has this, the others follow it.
pub(crate) struct Baton(Peers);

impl Drop for Baton {
    fn drop(&mut self) {
        self.0.announce(&Cue::End);
    }
}

impl Simulation {
    /// The first rank gets the baton. Any other follows until that is dropped, and gets nothing.
    pub(crate) fn lead_or_follow(&mut self) -> Option<Baton> {
        if self.peers.is_first() {
            return Some(Baton(self.peers.clone()));
        }
        loop {
            match self.peers.listen() {
                Cue::Step(changes, orders) => {
                    (self.commands, self.orders) = (changes.into_iter().map(Command).collect(), orders);
                    self.take_step();
                }
                Cue::Excerpt(excerpt) => drop(self.collect_excerpt(excerpt)),
                Cue::Bulletin => drop(self.collect_bulletin()),
                Cue::Hash => _ = self.sum_hashes(),
                Cue::Checkpoint => drop(self.collect_parts()),
                Cue::Wait => {}
                Cue::End => return None,
            }
        }
    }

    /// Is to be called now and then while the run waits, lest the other ranks take this one for hung.
    pub(crate) fn mark_time(&self) {
        self.peers.announce(&Cue::Wait);
    }
}
