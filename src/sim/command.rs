//! Changes to a running simulation.

use super::distribution::Distribution;
use super::events::REACTION;
use super::goals::Aim;
use super::{AgentId, Goal, Hazard, Task};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A change that a simulation takes at the start of its next step. Agents, doors and exits that it does not know are
/// passed over. Points are measured from the simulation's origin.
#[derive(Clone)]
pub struct Command(pub(super) Change);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Change {
    Goal {
        agents: Vec<AgentId>,
        #[serde(with = "as_task")]
        goal: Arc<dyn Goal>,
    },
    Alarm {
        reaction: Distribution,
    },
    Barrier {
        name: String,
        is_shut: bool,
    },
    Event {
        name: String,
    },
    Kill {
        agents: Vec<AgentId>,
    },
    Hazard(Hazard),
    Focus(Vec2),
    Control {
        agent: AgentId,
        is_taken: bool,
    },
}

impl Command {
    /// Replaces the agents' goals. They then walk alone, and no longer with a family or a leader.
    pub fn set_goal(agents: impl IntoIterator<Item = AgentId>, goal: impl Goal + 'static) -> Self {
        Self(Change::Goal { agents: agents.into_iter().collect(), goal: Arc::new(goal) })
    }

    /// Replaces the agents' goals with one point to walk to and stay at. If it is off the floor, they have no route.
    pub fn walk_to(agents: impl IntoIterator<Item = AgentId>, point: Vec2) -> Self {
        Self::set_goal(agents, Task::walk_to(point))
    }

    /// Replaces the agents' goals with the exit that is nearest on foot.
    pub fn leave(agents: impl IntoIterator<Item = AgentId>) -> Self {
        Self::set_goal(agents, Task::leave())
    }

    /// Sends everyone to their nearest exit, each after a reaction time from a normal distribution, in seconds.
    pub fn alarm(mean: f32, sd: f32) -> Self {
        let [mean, sd] = [mean, sd].map(|seconds| f64::from(seconds.max(0.0)).min(*REACTION.range.end()));
        Self(Change::Alarm { reaction: Distribution { mean, sd, ..REACTION } })
    }

    /// The door or exit that it is for, if any, and whether it shuts it.
    pub(crate) fn barrier(&self) -> Option<(String, bool)> {
        if let Change::Barrier { name, is_shut } = &self.0 { Some((name.clone(), *is_shut)) } else { None }
    }

    /// Shuts the door or exit of this name.
    pub fn shut(name: &str) -> Self {
        Self(Change::Barrier { name: name.into(), is_shut: true })
    }

    /// Opens the door or exit of this name.
    pub fn open(name: &str) -> Self {
        Self(Change::Barrier { name: name.into(), is_shut: false })
    }

    /// Tells controllers and goals of a named event, and sets off the scenario's events of that name.
    pub fn event(name: &str) -> Self {
        Self(Change::Event { name: name.into() })
    }

    /// The agents die where they are.
    pub fn kill(agents: impl IntoIterator<Item = AgentId>) -> Self {
        Self(Change::Kill { agents: agents.into_iter().collect() })
    }

    /// Starts a hazard, unless it is off the floor or there are 1,024 already. Its numbers are kept within the limits
    /// that a scenario's have.
    pub fn hazard(hazard: Hazard) -> Self {
        Self(Change::Hazard(hazard))
    }

    /// Moves the point that levels of detail measure from.
    pub fn focus(point: Vec2) -> Self {
        Self(Change::Focus(point))
    }

    /// Gives an agent the `user` controller, and stops it. [`Self::drive`] and [`Self::walk_to`] then move it.
    pub fn take_control(agent: AgentId) -> Self {
        Self(Change::Control { agent, is_taken: true })
    }

    /// Gives an agent its crowd's controller and goals again.
    pub fn release(agent: AgentId) -> Self {
        Self(Change::Control { agent, is_taken: false })
    }

    /// Replaces an agent's goals with walking along `direction`, whose length is its share of the agent's speed.
    pub fn drive(agent: AgentId, direction: Vec2) -> Self {
        let direction = if direction.is_finite() { direction.clamp_length_max(2.0) } else { Vec2::ZERO };
        Self::set_goal([agent], Task::new(Aim::Drive(direction)))
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Command").finish_non_exhaustive()
    }
}

/// Only the window's commands are stored, and their goals are tasks.
mod as_task {
    use super::*;

    pub fn serialize<S: serde::Serializer>(goal: &Arc<dyn Goal>, serializer: S) -> Result<S::Ok, S::Error> {
        Task::of(&**goal).serialize(serializer)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(deserializer: D) -> Result<Arc<dyn Goal>, D::Error> {
        Ok(Arc::new(Task::deserialize(deserializer)?))
    }
}
