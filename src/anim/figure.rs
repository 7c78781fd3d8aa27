//! One agent as it is shown.

use super::controllers::fall;
use super::{AnimationSet, Movement, Pose};
use crate::sim::Snapshot;

/// The moment that a frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Instant<'a> {
    pub snapshot: &'a Snapshot,
    pub time: f64,
    /// Since the last frame, in seconds.
    pub elapsed: f32,
}

/// What an agent looks like, and how it holds itself.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub pose: Pose,
    /// A small number that is its own for as long as it is there.
    pub seat: u32,
    pub scale: f32,
    /// Picks its colours.
    pub dice: u16,
    pub avatar: u8,
    /// Which of its avatar's controllers poses it.
    pub animation_level: u8,
}

impl Figure {
    /// The animation level of the dead, whose pose remembers the seconds since they died.
    pub const FALLEN: u8 = u8::MAX;

    /// `index` is its place in the snapshot.
    #[inline]
    pub fn movement(&self, Instant { snapshot, time, elapsed }: Instant<'_>, index: usize) -> Movement {
        Movement {
            id: snapshot.ids[index],
            status: snapshot.statuses[index],
            velocity: snapshot.velocities[index] * self.scale.recip(),
            heading: snapshot.facings[index],
            time,
            elapsed,
            chance: f32::from(self.dice) / 65_536.0,
        }
    }

    #[inline]
    pub fn hand_over(&mut self, level: u8) {
        if self.animation_level != level {
            (self.animation_level, self.pose.memory) = (level, [0.0; 2]);
        }
    }

    pub fn fall(&mut self, clips: &AnimationSet, instant: Instant<'_>, index: usize) {
        if self.animation_level != Self::FALLEN {
            self.hand_over(Self::FALLEN);
            self.pose.mix_in(clips.death(), 0.0, 0.0);
        }
        self.pose.memory[0] += instant.elapsed;
        fall::animate(clips, self.pose.memory[0], self.movement(instant, index).chance, &mut self.pose);
    }
}
