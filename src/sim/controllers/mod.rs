//! Controllers decide how agents move. Each model is one file or folder here, and one line in the registry.

mod actions;
mod avoidance;
mod batch;
mod block;
mod candidates;
pub(crate) mod cells;
mod each_agent;
mod forces;
mod half_planes;
mod intent;
mod marks;
mod meander;
mod nearby_walls;
mod nearest;
pub(crate) mod orca;
mod patience;
pub(crate) mod pedestrian;
pub(crate) mod remote;
pub(crate) mod reynolds;
mod senses;
pub(crate) mod social_force;
pub(crate) mod speed_model;
#[cfg(test)]
mod testing;
pub(crate) mod user;
pub(crate) mod wander;
pub(crate) mod wander_avoid;

pub use actions::Actions;
pub use batch::Batch;
pub(crate) use batch::{Scene, Setting};
pub use each_agent::{EachAgent, Surroundings};
pub(crate) use intent::Intent;
pub(crate) use marks::mark_everyone;

/// A steering model.
///
/// A controller keeps nothing in itself, so that it can run on any thread: what it must remember about an agent goes
/// in [`Actions::memory`]. It only proposes. Whatever it asks for, nobody leaves the floor or outruns their top speed.
/// [`EachAgent`] makes one from a closure.
pub trait AgentController: std::any::Any + Send + Sync {
    /// How far it looks for neighbours and walls, in metres.
    fn range(&self) -> f32;

    /// How many numbers it keeps for each agent. They start as zero.
    fn memory(&self) -> usize {
        0
    }

    /// Whether it also keeps bytes of any length for each agent, in [`Actions::notes`]. They start empty.
    fn keeps_notes(&self) -> bool {
        false
    }

    /// Takes up changes from outside, such as to a file, and returns whether there were any. The window calls it
    /// between steps, a few times a second.
    fn refresh(&self) -> bool {
        false
    }

    /// Proposes actions for some of its agents. One that gets none stands still.
    ///
    /// Which agents share a batch changes with the number of threads, so a result must not depend on it.
    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>);
}
