//! What a controller reads.

use super::remote::Orders;
use crate::sim::columns::Columns;
use crate::sim::events::Timeline;
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::grid::Grid;
use crate::sim::random::Purpose;
use crate::sim::simd::InstructionSet;
use crate::sim::simulation::Clock;
use crate::sim::walls::Walls;
use crate::sim::{Agent, AgentController, AgentId, Answer, Database, Object, Random, Value};
use glam::{DVec2, Vec2};
use std::sync::Arc;

/// What is the same for every server in a step.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub controllers: &'a [Arc<dyn AgentController>],
    pub walls: &'a Walls,
    pub timeline: &'a Timeline,
    pub orders: &'a Orders,
    pub origin: DVec2,
    pub clock: Clock,
    pub common_radius: Option<f32>,
    /// The gap that a model which aims to touch should leave instead, in metres, lest the server refuse its moves.
    pub clearance: f32,
    pub instruction_set: InstructionSet,
    /// What controllers draw is kept if it is in here.
    pub view: Option<Bounds>,
}

/// All that one server sees at the start of a step.
pub(crate) struct Scene<'a> {
    pub agents: &'a Columns,
    pub preferred: &'a [Vec2],
    pub grid: &'a Grid,
    pub database: &'a Arc<Database>,
    pub walls: &'a Walls,
    pub timeline: &'a Timeline,
    pub orders: &'a Orders,
    pub origin: DVec2,
    pub clock: Clock,
    /// The radius of all agents, if they have the same.
    pub common_radius: Option<f32>,
    pub clearance: f32,
    pub instruction_set: InstructionSet,
}

/// Some agents of one controller, and all that they can perceive.
pub struct Batch<'a> {
    pub(crate) scene: &'a Scene<'a>,
    /// Ascending.
    pub(crate) slots: &'a [u32],
    pub(crate) range: f32,
}

impl<'a> Batch<'a> {
    /// The agents to steer.
    pub fn agents(&self) -> impl Iterator<Item = Agent<'a>> {
        self.slots.iter().map(|&slot| self.agent(slot as usize))
    }

    /// The length of the step, in seconds.
    pub fn dt(&self) -> f32 {
        self.scene.clock.dt
    }

    /// The simulated time at the start of the step, in seconds.
    pub fn time(&self) -> f32 {
        self.scene.clock.seconds_since(0)
    }

    /// What to add to a position to get the scenario's coordinates.
    pub fn origin(&self) -> DVec2 {
        self.scene.origin
    }

    /// The names of the events that have happened, `alarm` among them, and the seconds since each last did.
    pub fn events(&self) -> impl Iterator<Item = (&'a str, f32)> {
        self.scene.timeline.past(self.scene.clock)
    }

    /// Random numbers that depend only on the seed, the agent and the step.
    pub fn random(&self, agent: Agent<'_>) -> Random {
        Random::new(self.scene.clock.seed, Purpose::Controller, agent.id(), self.scene.clock.step)
    }

    /// Fills `found` with the others within the controller's range and not behind a wall, by distance and then id.
    pub fn neighbours(&self, agent: Agent<'_>, found: &mut Vec<Agent<'a>>) {
        let (Scene { grid, walls, .. }, centre) = (self.scene, agent.position());
        let distance_squared = |other: &Agent<'_>| other.position().distance_squared(centre);
        let (bounds, is_in_the_open) = (Bounds::around(centre, self.range), walls.open_radius(centre) >= self.range);
        let near = grid.slots_near(bounds).map(|slot| self.agent(slot));
        found.clear();
        found.extend(near.filter(|other| {
            other.slot != agent.slot
                && distance_squared(other) < self.range * self.range
                && (is_in_the_open || walls.is_clear(centre, other.position(), 0.0))
        }));
        found.sort_unstable_by_key(|other| (distance_squared(other).to_bits(), other.id()));
    }

    /// Fills `found` with the walls within the controller's range, nearest first.
    pub fn walls(&self, agent: Agent<'_>, found: &mut Vec<Segment>) {
        found.clear();
        found.extend(self.scene.walls.within(agent.position(), self.range));
        found.sort_unstable_by_key(|wall| {
            [wall.distance_to(agent.position()), wall.start.x, wall.start.y, wall.end.x, wall.end.y].map(f32::to_bits)
        });
        found.dedup();
    }

    /// The attributes of all agents and objects, as the last step has left them.
    pub fn database(&self) -> &'a Database {
        self.scene.database
    }

    /// Fills `found` with the objects that lie within the controller's range, nearest first. Walls do not hide them,
    /// as they often lie on an obstacle.
    pub fn objects(&self, agent: Agent<'_>, found: &mut Vec<Object<'a>>) {
        self.database().near(agent.position(), self.range, found);
    }

    /// What an agent has been told since it was last steered, and by whom.
    pub fn messages(&self, agent: Agent<'_>) -> impl Iterator<Item = (AgentId, &'a Value)> + use<'a> {
        self.database().messages(agent.id())
    }

    /// The answers to its STRIPS actions that have come since then.
    pub fn answers(&self, agent: Agent<'_>) -> impl Iterator<Item = &'a Answer> + use<'a> {
        self.database().answers(agent.id())
    }

    fn agent(&self, slot: usize) -> Agent<'a> {
        Agent { columns: self.scene.agents, preferred: self.scene.preferred, slot }
    }
}
