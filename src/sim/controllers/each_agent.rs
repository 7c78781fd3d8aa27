//! A controller from a closure that steers one agent.

use super::{Actions, AgentController, Batch};
use crate::sim::{Agent, DebugDraw, Random, Segment};
use glam::Vec2;

/// What one agent perceives.
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// The others in range and in sight, nearest first.
    pub neighbours: Vec<Agent<'a>>,
    /// The walls in range, nearest first.
    pub walls: Vec<Segment>,
    /// The length of the step, in seconds.
    pub dt: f32,
    /// The names of the events that have happened, and the seconds since each last did.
    pub events: &'a [(&'a str, f32)],
    /// Random numbers for this agent and step.
    pub random: Random,
    /// Takes lines for the `controllers` overlay.
    pub draw: DebugDraw,
}

/// Makes an [`AgentController`] of a closure that returns one agent's velocity.
///
/// ```
/// use throng::sim::EachAgent;
///
/// let timid = EachAgent::new(1.0, |agent, around| {
///     let caution = if around.neighbours.is_empty() { 1.0 } else { 0.5 };
///     agent.preferred_velocity() * caution
/// });
/// ```
pub struct EachAgent<F> {
    range: f32,
    velocity: F,
}

impl<F: Fn(Agent<'_>, &mut Surroundings<'_>) -> Vec2 + Send + Sync> EachAgent<F> {
    /// `range` is how far agents perceive, in metres.
    pub fn new(range: f32, velocity: F) -> Self {
        Self { range, velocity }
    }
}

impl<F: Fn(Agent<'_>, &mut Surroundings<'_>) -> Vec2 + Send + Sync + 'static> AgentController for EachAgent<F> {
    fn range(&self) -> f32 {
        self.range
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let (mut neighbours, mut walls) = (Vec::new(), Vec::new());
        let events: &[_] = &batch.events().collect::<Vec<_>>();
        for agent in batch.agents() {
            batch.neighbours(agent, &mut neighbours);
            batch.walls(agent, &mut walls);
            let (dt, random, draw) = (batch.dt(), batch.random(agent), std::mem::take(actions.draw()));
            let mut around = Surroundings { neighbours, walls, events, dt, random, draw };
            actions.walk(agent, (self.velocity)(agent, &mut around));
            Surroundings { neighbours, walls, draw: actions.drawing, .. } = around;
        }
    }
}
