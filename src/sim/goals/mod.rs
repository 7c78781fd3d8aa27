//! Goals: what an agent wants, as a series of tasks.

pub(crate) mod compound;
pub(crate) mod place;
mod task;

pub(crate) use task::Aim;
pub use task::Task;

use super::{AgentId, Random};
use glam::Vec2;
use std::any::Any;

/// The counters that an agent keeps for its goal and the goals within it.
pub(crate) const COUNTERS: usize = 16;

/// Something to do, which hands out one [`Task`] after another.
///
/// Many agents share a goal, so it keeps nothing in itself: how far each has got is in its [`Progress`]. A task is
/// itself a goal. [`super::Command::set_goal`] gives one to agents.
///
/// ```
/// use throng::glam::Vec2;
/// use throng::sim::{Goal, Progress, Task};
///
/// struct Patrol([Vec2; 2]);
///
/// impl Goal for Patrol {
///     fn next(&self, progress: &mut Progress<'_>) -> Option<Task> {
///         *progress.counter() ^= 1;
///         Some(Task::pass(self.0[usize::from(*progress.counter())]))
///     }
/// }
/// ```
pub trait Goal: Any + Send + Sync {
    /// The agent's next task, or nothing if the goal is achieved. It then stays where it is.
    fn next(&self, progress: &mut Progress<'_>) -> Option<Task>;
}

/// How far one agent has got with a goal.
pub struct Progress<'a> {
    pub(super) counters: &'a mut [u16],
    pub(super) random: &'a mut Random,
    pub(super) id: AgentId,
    /// The id that random numbers go by, which a family shares.
    pub(super) key: AgentId,
    pub(super) position: Vec2,
    pub(super) time: f32,
}

impl Progress<'_> {
    /// A number that is kept for this agent and goal. It starts as zero.
    pub fn counter(&mut self) -> &mut u16 {
        &mut self.counters[0]
    }

    /// The progress of a goal within this one, with a counter of its own. Counters nest 16 deep, and panic beyond.
    pub fn inner(&mut self) -> Progress<'_> {
        Progress { counters: &mut self.counters[1..], random: self.random, ..*self }
    }

    /// Makes way for the next goal within this one.
    pub fn restart_inner(&mut self) {
        self.counters[1..].fill(0);
    }

    /// Random numbers that depend only on the seed, the agent and how many tasks it has had.
    pub fn random(&mut self) -> &mut Random {
        self.random
    }

    /// The agent's id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Where the agent is.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f32 {
        self.time
    }
}

impl Goal for Task {
    fn next(&self, progress: &mut Progress<'_>) -> Option<Task> {
        (std::mem::replace(progress.counter(), 1) == 0).then_some(*self)
    }
}
