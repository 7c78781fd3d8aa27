//! How far an agent has got with its task: the part that every step reads. The rest is its [`super::plans::Plan`].

use super::simulation::Clock;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A position counts as reached within this distance, in metres.
pub(crate) const REACHED: f32 = 0.3;
/// Coming this much closer to the goal than ever before is progress, in metres.
pub(crate) const PROGRESS: f32 = 0.25;
/// An agent that makes no progress for this long is stalled, in seconds.
pub(crate) const PATIENCE: f32 = 20.0;
/// One that is held up for longer than this, in seconds, begins to settle for less.
pub(crate) const GRACE: f32 = 1.5;
/// A way that is longer by this much, in metres, is another way.
const DETOUR: f32 = 2.0;

/// How an agent finds its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Way {
    /// The end is in plain sight.
    Straight,
    /// It goes by the waypoints of its plan.
    Path,
    /// It follows the distance field of its place.
    Field,
    /// It follows the flow field of its place, from cell to cell. Its target is the best next one.
    Cells,
    #[default]
    Unplanned,
    /// It waits for the pathfinder.
    Searching,
    NoRoute,
    /// It goes where its leader or the user does.
    Led,
    /// It stands on its target, and steps back there when pushed away.
    Resting,
    /// It stands wherever it is.
    Settled,
    /// It left in the last step, and the next step drops it.
    Left,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Journey {
    /// The point that it heads for now; with no route, the one that it asked from.
    pub target: Vec2,
    /// The point that its task ends at, or the middle of that area; NaN if there is none.
    pub end: Vec2,
    /// The distance on foot from the target to the end; in a field, from the agent.
    pub beyond: f32,
    pub plan: u32,
    /// On a path, the number of the target. In a field, one more than that of the triangle it was last seen in. On
    /// cells, that of its place.
    pub cursor: u32,
    /// The distance left when it last made progress, and the step of that.
    closest: f32,
    pub progress_step: u32,
    pub way: Way,
    /// Whether it may leave in this step.
    pub is_near_exit: bool,
    /// Which routes fit its body.
    pub size_class: u8,
    /// Which of its crowd's controllers steers it.
    pub level: u8,
}

impl Journey {
    pub fn new(size_class: u8, plan: u32) -> Self {
        Self { size_class, plan, end: Vec2::NAN, ..Self::default() }
    }

    /// Forgets its way and its progress.
    pub fn restart(&mut self, step: u32) {
        (self.way, self.is_near_exit, self.closest, self.progress_step) = (Way::Unplanned, false, f32::MAX, step);
    }

    /// A new way has another length, and covering that is progress.
    pub fn take(&mut self, way: Way) {
        (self.way, self.closest, self.cursor) = (way, f32::MAX, 0);
    }

    /// Finding much the same path again is no progress.
    pub fn take_path(&mut self, length: f32) {
        let closest = self.closest;
        self.take(Way::Path);
        if length < closest + DETOUR {
            self.closest = closest;
        }
    }

    /// A field that now leads the long way round must not make all that way count as no progress.
    pub fn allow_for_detour(&mut self, distance: f32) {
        if distance > self.closest + DETOUR {
            self.closest = distance;
        }
    }

    pub fn rest_at(&mut self, spot: Vec2, step: u32) {
        (self.way, self.target, self.end, self.progress_step) = (Way::Resting, spot, spot, step);
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.way, Way::Straight | Way::Path | Way::Field | Way::Cells)
    }

    pub fn is_at_rest(&self) -> bool {
        matches!(self.way, Way::Resting | Way::Settled)
    }

    /// The distance on foot to the end, once a way is known.
    pub fn distance_left(&self, position: Vec2) -> Option<f32> {
        match self.way {
            Way::Straight | Way::Resting | Way::Led => Some(position.distance(self.target)),
            Way::Path | Way::Cells => Some(position.distance(self.target) + self.beyond),
            Way::Field => Some(self.beyond),
            Way::Settled | Way::Left => Some(0.0),
            Way::Unplanned | Way::Searching | Way::NoRoute => None,
        }
    }

    #[inline]
    pub fn note_distance(&mut self, distance: f32, step: u32) {
        let progressed = distance < self.closest - PROGRESS;
        self.closest = std::hint::select_unpredictable(progressed, distance, self.closest);
        self.progress_step = std::hint::select_unpredictable(progressed, step, self.progress_step);
    }

    /// It is where it wants to be.
    pub fn note_content(&mut self, step: u32) {
        self.progress_step = step;
    }

    pub fn seconds_without_progress(&self, clock: Clock) -> f32 {
        clock.seconds_since(self.progress_step)
    }

    /// How far it has been driven back since its last progress, in metres.
    pub fn ground_lost(&self, position: Vec2) -> f32 {
        self.distance_left(position).map_or(0.0, |distance| distance - self.closest)
    }

    /// How much longer its next progress has taken than it would have at `speed`, in seconds.
    pub fn delay(&self, speed: f32, clock: Clock) -> f32 {
        self.seconds_without_progress(clock) - PROGRESS / speed
    }
}
