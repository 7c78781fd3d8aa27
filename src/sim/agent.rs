//! A cheap view of one agent.

use super::columns::Columns;
use glam::Vec2;

/// Names an agent for as long as it exists. Ids count from 1, in the order of the scenario file. After those,
/// the sources take turns, so there are gaps if they add people at different rates.
pub type AgentId = u32;

/// One agent, as it is at the start of a step. Positions are measured from [`super::Simulation::origin`].
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub(super) columns: &'a Columns,
    pub(super) preferred: &'a [Vec2],
    pub(super) slot: usize,
}

impl Agent<'_> {
    /// Its stable id.
    pub fn id(self) -> AgentId {
        self.columns.bodies[self.slot].id
    }

    /// Which of the scenario's crowds it belongs to, counting from 0. Sources count on after the crowds.
    pub fn crowd(self) -> usize {
        self.columns.bodies[self.slot].crowd.into()
    }

    /// The centre of its body, in metres.
    pub fn position(self) -> Vec2 {
        self.columns.motions[self.slot].position
    }

    /// The velocity of its last move, in m/s.
    pub fn velocity(self) -> Vec2 {
        self.columns.motions[self.slot].velocity
    }

    /// The velocity that would take it along its route if nobody were in the way, in m/s.
    pub fn preferred_velocity(self) -> Vec2 {
        self.preferred[self.slot]
    }

    /// The point that it is bound for or stands at, which may be behind a wall. For an area it is the middle, and
    /// for the nearest exit, that of the one that was nearest in a straight line when it set out.
    pub fn goal(self) -> Option<Vec2> {
        Some(self.columns.journeys[self.slot].end).filter(|end| end.is_finite())
    }

    /// How far it still has to walk to its goal, in metres, once it knows a way.
    pub fn distance_to_goal(self) -> Option<f32> {
        self.columns.journeys[self.slot].distance_left(self.position())
    }

    /// Which of its crowd's controllers steers it, counting from 0; none while the user has taken control.
    pub fn level(self) -> Option<usize> {
        Some(self.columns.journeys[self.slot].level)
            .filter(|&level| level != super::detail::IN_USERS_HANDS)
            .map(Into::into)
    }

    /// Whether the server refused its last move, as it does to a collision if the scenario is strict.
    pub fn was_refused(self) -> bool {
        self.columns.tickets.get(self.slot).is_some_and(|ticket| ticket.was_refused)
    }

    /// The radius of its body, in metres.
    pub fn radius(self) -> f32 {
        self.columns.bodies[self.slot].radius
    }

    /// The speed at which it likes to walk just now, in m/s. Zones, haste and companions change it.
    pub fn speed(self) -> f32 {
        self.columns.bodies[self.slot].speed
    }
}
