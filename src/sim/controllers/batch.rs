//! What a controller reads, and where it writes.

use crate::sim::columns::Columns;
use crate::sim::events::Timeline;
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::grid::Grid;
use crate::sim::random::Purpose;
use crate::sim::simd::InstructionSet;
use crate::sim::simulation::Clock;
use crate::sim::walls::Walls;
use crate::sim::{Agent, AgentId, DebugDraw, Random};
use glam::{DVec2, Vec2};

/// The whole state at the start of a step.
pub(crate) struct Scene<'a> {
    pub agents: &'a Columns,
    pub preferred: &'a [Vec2],
    pub grid: &'a Grid,
    pub walls: &'a Walls,
    pub timeline: &'a Timeline,
    pub origin: DVec2,
    pub clock: Clock,
    /// The radius of all agents, if they have the same.
    pub common_radius: Option<f32>,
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

    fn agent(&self, slot: usize) -> Agent<'a> {
        Agent { columns: self.scene.agents, preferred: self.scene.preferred, slot }
    }
}

/// Takes what a controller proposes for the agents of its batch. Its methods panic for any other agent.
pub struct Actions<'a> {
    pub(crate) first_slot: usize,
    pub(crate) velocities: &'a mut [Vec2],
    pub(crate) memory: &'a mut [f32],
    pub(crate) memory_stride: usize,
    pub(crate) notes: &'a mut [Vec<u8>],
    pub(crate) drawing: DebugDraw,
    pub(crate) fault: Option<(AgentId, String)>,
}

impl Actions<'_> {
    /// Asks to move at `velocity`, in m/s, for this step.
    pub fn walk(&mut self, agent: Agent<'_>, velocity: Vec2) {
        self.walk_slot(agent.slot, velocity);
    }

    /// The numbers kept for an agent from step to step: at least as many as the controller declares.
    pub fn memory(&mut self, agent: Agent<'_>) -> &mut [f32] {
        self.memory_of_slot(agent.slot)
    }

    /// The bytes kept for an agent from step to step. It panics unless the controller declares that it keeps notes.
    pub fn notes(&mut self, agent: Agent<'_>) -> &mut Vec<u8> {
        &mut self.notes[agent.slot - self.first_slot]
    }

    /// Takes lines for the `controllers` overlay.
    pub fn draw(&mut self) -> &mut DebugDraw {
        &mut self.drawing
    }

    /// Reports that the controller cannot go on. The step is not taken, and the run pauses with this message.
    pub fn fail(&mut self, agent: Agent<'_>, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| (agent.id(), message.into()));
    }

    #[inline(always)]
    pub(crate) fn walk_slot(&mut self, slot: usize, velocity: Vec2) {
        self.velocities[slot - self.first_slot] = velocity;
    }

    #[inline(always)]
    pub(crate) fn memory_of_slot(&mut self, slot: usize) -> &mut [f32] {
        &mut self.memory[(slot - self.first_slot) * self.memory_stride..][..self.memory_stride]
    }
}
