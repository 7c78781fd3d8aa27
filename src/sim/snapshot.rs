//! What a simulation shows of itself.

use super::AgentId;
use glam::{DVec2, Vec2, Vec3};

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// On its way.
    Walking,
    /// It stands because its goal says so.
    Waiting,
    /// It waits for the pathfinder.
    Searching,
    /// It has reached its last goal, and stays there.
    Arrived,
    /// No way to its goal is open and wide enough for its body.
    NoRoute,
    /// It has come no closer to its goal for 20 seconds.
    Stuck,
    /// It left in this step, and is in no later snapshot.
    Left,
    /// It lies where it died, in every later snapshot. Nobody steers round it.
    Dead,
}

impl Status {
    /// Whether the agent has no route, or makes no progress.
    pub fn is_stalled(self) -> bool {
        matches!(self, Self::NoRoute | Self::Stuck)
    }
}

/// Running totals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Agents ever placed.
    pub placed: u64,
    /// Agents that have left by each exit, in the order of the scenario.
    pub left_by_exit: Vec<u64>,
    /// Agents that have left where they stood, by no exit.
    pub vanished: u64,
    /// Agents that have died.
    pub dead: u64,
    /// Moves that controllers proposed: one for each agent in each step.
    pub agent_steps: u64,
    /// Moves that the action server let stand as they were.
    pub accepted: u64,
}

impl Tally {
    /// Agents that have left in any way.
    pub fn left(&self) -> u64 {
        self.left_by_exit.iter().sum::<u64>() + self.vanished
    }

    /// Agents that are still there, and alive.
    pub fn remaining(&self) -> u64 {
        self.placed - self.left() - self.dead
    }

    /// Whether nobody is alive, and some are dead.
    #[cfg(feature = "graphics")]
    pub(crate) fn has_died_out(&self) -> bool {
        self.dead > 0 && self.remaining() == 0
    }
}

/// The crowd at the end of one step, as columns in the order of ids.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Snapshot {
    /// The steps taken so far.
    pub step: u64,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The length of a step, in seconds.
    pub dt: f64,
    /// What to add to a position to get the scenario's coordinates.
    pub origin: DVec2,
    /// The totals so far.
    pub tally: Tally,
    /// Whether each exit is shut, in the order of the scenario.
    pub shut_exits: Vec<bool>,
    /// The same for each door.
    pub shut_doors: Vec<bool>,
    /// Whether each of the scenario's hazards is there.
    pub hazards: Vec<bool>,
    /// Ascending.
    pub ids: Vec<AgentId>,
    /// East, north and height, in metres from `origin`.
    pub positions: Vec<Vec3>,
    /// The velocities of the moves that led to `positions`, in m/s.
    pub velocities: Vec<Vec2>,
    /// Unit vectors that bodies face along; zero for one that has no reason to turn.
    pub facings: Vec<Vec2>,
    /// How each agent is getting on.
    pub statuses: Vec<Status>,
    /// The number of each agent's crowd, in the order of the scenario with the sources last.
    pub crowds: Vec<u16>,
    /// The number of its controller. Those with the same settings share one.
    pub controllers: Vec<u16>,
}

impl Snapshot {
    /// Where the agent at `index` was at a `time` between the step before and this one.
    pub fn position_at(&self, index: usize, time: f64) -> Vec3 {
        self.positions[index] - self.velocities[index].extend(0.0) * self.seconds_since(time)
    }

    /// How far back in the last step a time lies.
    pub(crate) fn seconds_since(&self, time: f64) -> f32 {
        (self.time - time).clamp(0.0, self.dt) as f32
    }
}
