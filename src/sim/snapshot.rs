//! What a simulation shows of itself.

use super::partition::Territories;
use super::server::Whereabouts;
use super::{AgentId, Hazard};
use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// No way to its goal is open, safe and wide enough for its body.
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// One for each agent in each step.
    pub agent_steps: u64,
    /// Motion actions. One that is trimmed to a wall or to the top speed does not count as accepted.
    pub moves: Answers,
    /// Motor actions.
    pub motors: Answers,
    /// Messages.
    pub messages: Answers,
    /// STRIPS actions.
    pub strips: Answers,
    /// The steps that the answered requests were put off for, summed.
    pub cycles_deferred: u64,
}

/// How the action server has answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answers {
    /// The requests that it has answered.
    pub requests: u64,
    /// Those that it has let stand as they were: its ACKs.
    pub accepted: u64,
}

impl Tally {
    /// To all four kinds of action.
    pub fn answers(&self) -> Answers {
        let kinds = [self.moves, self.motors, self.messages, self.strips];
        Answers {
            requests: kinds.iter().map(|it| it.requests).sum(),
            accepted: kinds.iter().map(|it| it.accepted).sum(),
        }
    }

    /// The ACK share and the mean response time in cycles since an `earlier` tally. Both are 1 at best.
    pub(crate) fn service_since(&self, earlier: &Self) -> [f64; 2] {
        let (now, then) = (self.answers(), earlier.answers());
        let (requests, accepted) = (now.requests - then.requests, now.accepted - then.accepted);
        let per_request = |count: u64| count as f64 / requests.max(1) as f64;
        [1.0 - per_request(requests - accepted), 1.0 + per_request(self.cycles_deferred - earlier.cycles_deferred)]
    }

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
    /// The hazards, as large as they have grown, and with the time that they still last.
    pub hazards: Vec<Hazard>,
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
    /// The radius of each body, in metres.
    pub radii: Vec<f32>,
    /// The number of each agent's crowd, in the order of the scenario with the sources last.
    pub crowds: Vec<u16>,
    /// The number of its controller. Those with the same settings share one.
    pub controllers: Vec<u16>,
    /// The number of its region, which is 255 for the dead. The column is empty if the scenario has no regions.
    pub regions: Vec<u8>,
    /// The clips that motor actions have asked for, by ascending id.
    pub motors: Vec<(AgentId, Arc<str>)>,
    pub(crate) objects: Vec<Whereabouts>,
    /// Those who have just left by an exit, by ascending id, each with its number.
    pub(crate) exits_taken: Vec<(AgentId, usize)>,
    pub(crate) territories: Option<Arc<Territories>>,
    /// How many edits the run has had.
    pub(crate) stage: usize,
}

impl Snapshot {
    /// Where the agent at `index` was at a `time` between the step before and this one.
    pub fn position_at(&self, index: usize, time: f64) -> Vec3 {
        self.positions[index] - self.velocities[index].extend(0.0) * self.seconds_since(time)
    }

    pub(crate) fn index_of(&self, id: AgentId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    /// Adds one agent of another snapshot.
    pub(crate) fn push(&mut self, other: &Self, index: usize) {
        self.ids.push(other.ids[index]);
        self.positions.push(other.positions[index]);
        self.velocities.push(other.velocities[index]);
        self.facings.push(other.facings[index]);
        self.statuses.push(other.statuses[index]);
        self.radii.push(other.radii[index]);
        self.crowds.push(other.crowds[index]);
        self.controllers.push(other.controllers[index]);
        self.regions.extend(other.regions.get(index));
    }

    /// The same moment with no agents.
    pub(crate) fn deserted(&self) -> Self {
        let Self { step, time, dt, origin, stage, .. } = *self;
        Self {
            tally: self.tally.clone(),
            shut_exits: self.shut_exits.clone(),
            shut_doors: self.shut_doors.clone(),
            hazards: self.hazards.clone(),
            motors: self.motors.clone(),
            objects: self.objects.clone(),
            territories: self.territories.clone(),
            step,
            time,
            dt,
            origin,
            stage,
            ..Self::default()
        }
    }

    /// How far back in the last step a time lies.
    pub(crate) fn seconds_since(&self, time: f64) -> f32 {
        (self.time - time).clamp(0.0, self.dt) as f32
    }
}
