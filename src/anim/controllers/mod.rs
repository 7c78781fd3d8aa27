//! What turns a person's movement into a pose.

pub(super) mod fall;
mod frozen;
mod locomotion;
mod one_clip;

use super::{AnimationSet, Clip, Pose};
use crate::sim::{AgentId, Kind, Status};
use glam::Vec2;

/// Poses people. It keeps nothing in itself. As the finest level it is called for each of them in each frame, and as
/// any other 15 times a second.
///
/// The dead fall whatever their controller is.
pub trait AnimationController: Send + Sync {
    /// Brings `pose` from the last call to this one.
    fn animate(&self, clips: &AnimationSet, movement: &Movement, pose: &mut Pose);
}

/// An animation controller for a [`Registry`](crate::Registry).
pub type AnimationKind = Kind<dyn AnimationController>;

/// What one person is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Movement {
    /// Who it is.
    pub id: AgentId,
    /// How they are getting on.
    pub status: Status,
    /// In m/s for the avatar's own height, so that a clip of this speed fits: it is less for someone drawn taller.
    pub velocity: Vec2,
    /// The unit vector to face along, or zero if there is no reason to turn.
    pub heading: Vec2,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The simulated seconds since the last call.
    pub elapsed: f32,
    /// A number from 0 to 1 that is always the same for this person.
    pub chance: f32,
}

impl Movement {
    /// The phase of a clip that loops at its own pace, from a start of this person's own.
    #[inline]
    pub fn phase_of(&self, clip: &Clip) -> f32 {
        super::pose::fraction(self.time / f64::from(clip.duration()) + f64::from(self.chance))
    }

    /// How much of the way to its aim something gets in this frame that lags behind by `lag` seconds.
    #[inline]
    pub fn easing(&self, lag: f32) -> f32 {
        self.elapsed / (self.elapsed + lag + f32::MIN_POSITIVE)
    }
}

/// Finest first.
pub(crate) fn kinds() -> Vec<AnimationKind> {
    vec![locomotion::kind(), one_clip::kind(), frozen::kind()]
}

pub(crate) use one_clip::OneClip;
