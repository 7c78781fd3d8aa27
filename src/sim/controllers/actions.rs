//! Where a controller writes.

use crate::sim::server::catalogue::Catalogue;
use crate::sim::server::{Action, Request};
use crate::sim::{Agent, AgentId, DebugDraw, Entity, Hazard, Value};
use glam::Vec2;

/// Takes what a controller proposes for the agents of its batch. Its methods panic for any other agent.
pub struct Actions<'a> {
    pub(crate) first_slot: usize,
    pub(crate) velocities: &'a mut [Vec2],
    pub(crate) memory: &'a mut [f32],
    pub(crate) memory_stride: usize,
    pub(crate) notes: &'a mut [Vec<u8>],
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) step: u32,
    pub(crate) requests: Vec<Request>,
    pub(crate) drawing: DebugDraw,
    pub(crate) fault: Option<(AgentId, String)>,
}

impl Actions<'_> {
    /// Asks to move at `velocity`, in m/s, for this step.
    pub fn walk(&mut self, agent: Agent<'_>, velocity: Vec2) {
        self.walk_slot(agent.slot, velocity);
    }

    /// Asks to be shown with a clip, by its role or its name, such as `wave`. It lasts until another is asked for, or
    /// none. The agent's attribute `motor` holds it.
    pub fn motor(&mut self, agent: Agent<'_>, clip: Option<&str>) {
        self.ask(agent, Action::Motor(clip.map(Value::from)));
    }

    /// Sends a message to any agent, however far away, who finds it in [`Batch::messages`](super::Batch::messages).
    pub fn tell(&mut self, agent: Agent<'_>, to: AgentId, content: impl Into<Value>) {
        self.ask(agent, Action::Message { to, content: content.into() });
    }

    /// Tries one of the scenario's STRIPS actions. The answer comes in [`Batch::answers`](super::Batch::answers).
    /// If there is no such action, or it has another number of parameters, the controller [fails](Self::fail).
    pub fn attempt(&mut self, agent: Agent<'_>, action: &str, arguments: &[Entity]) {
        match self.catalogue.scheme(action, arguments.len()) {
            Ok(scheme) => self.ask(agent, Action::Strips { scheme, arguments: arguments.into() }),
            Err(cause) => self.fail(agent, format!("{cause} (agent {})", agent.id())),
        }
    }

    /// Starts a hazard in the next step, as [`Command::hazard`](crate::sim::Command::hazard) does.
    pub fn start_hazard(&mut self, agent: Agent<'_>, hazard: Hazard) {
        self.ask(agent, Action::Hazard(hazard.into()));
    }

    pub(crate) fn ask(&mut self, agent: Agent<'_>, action: Action) {
        self.requests.push(Request { agent: agent.id(), asked: self.step, action });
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

    /// Reports that the controller cannot go on. The step is not taken, and the run pauses with the message for
    /// the lowest id.
    pub fn fail(&mut self, agent: Agent<'_>, message: impl Into<String>) {
        self.fail_at(agent.id(), message);
    }

    pub(crate) fn fail_at(&mut self, id: AgentId, message: impl Into<String>) {
        if self.fault.as_ref().is_none_or(|&(first, _)| id < first) {
            self.fault = Some((id, message.into()));
        }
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
