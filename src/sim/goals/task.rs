//! The things that an agent can be doing.

use super::Goal;
use super::place::PlaceId;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::any::Any;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    Point(Vec2),
    /// A point, an area to enter, or an exit to leave by.
    Place(PlaceId),
    /// A random point of an area.
    SpotIn(PlaceId),
    /// A random point that it can reach.
    Anywhere,
    /// Seconds.
    Wait(f32),
    /// Waits until the event of this number has happened.
    WaitFor(u32),
    /// Waits until it next happens.
    WaitForNext(u32),
    /// Its goal is achieved.
    Stay,
    /// Leaves where it stands.
    Vanish,
    /// Follows its leader for as long as that is there.
    Follow,
    /// Leaves the way that its leader did.
    LeadersExit,
    /// Walks at a velocity that the user gives, in units of its speed.
    Drive(Vec2),
}

/// One step towards a [`super::Goal`]. Points are measured from the simulation's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub(crate) aim: Aim,
    /// Whether it comes to rest at the end.
    pub(crate) stops: bool,
    /// A unit vector, or zero.
    pub(crate) facing: Vec2,
    /// The simulated time, or infinity.
    pub(crate) deadline: f32,
    /// In m/s; zero means the agent's own.
    pub(crate) speed: f32,
}

impl Task {
    pub(crate) const fn new(aim: Aim) -> Self {
        Self { aim, stops: false, facing: Vec2::ZERO, deadline: f32::INFINITY, speed: 0.0 }
    }

    /// Walks to a point, and stops there. If it is off the floor, there is no route.
    pub fn walk_to(point: Vec2) -> Self {
        Self { stops: true, ..Self::pass(point) }
    }

    /// Walks to a point without slowing down.
    pub fn pass(point: Vec2) -> Self {
        Self::new(Aim::Point(point))
    }

    /// Walks to a random point that the agent can reach.
    pub fn roam() -> Self {
        Self::new(Aim::Anywhere)
    }

    /// Leaves by the open exit that is nearest on foot.
    pub fn leave() -> Self {
        Self::new(Aim::Place(PlaceId::NEAREST_EXIT))
    }

    /// Stands for some seconds.
    pub fn wait(seconds: f32) -> Self {
        Self::new(Aim::Wait(seconds))
    }

    /// Turns to face along `direction` once it stands.
    #[must_use]
    pub fn facing(self, direction: Vec2) -> Self {
        Self { facing: direction.normalize_or_zero(), ..self }
    }

    /// Hurries, at up to twice its speed, to arrive by this simulated time.
    #[must_use]
    pub fn by(self, time: f32) -> Self {
        Self { deadline: time, ..self }
    }

    /// The task that a goal is, or else one that is achieved already.
    pub(crate) fn of(goal: &dyn Goal) -> Self {
        (goal as &dyn Any).downcast_ref().copied().unwrap_or(Self::new(Aim::Stay))
    }

    /// Whether it changes the speed at which the agent walks.
    pub(crate) fn sets_pace(&self) -> bool {
        self.deadline.is_finite() || self.speed > 0.0
    }
}
