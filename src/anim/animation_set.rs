//! The clips that a character moves with, baked into joint matrices.

use super::Role;
use glam::Mat4;

/// The steps of one clip. It has one keyframe more, which repeats the first if it loops.
pub(crate) const KEYFRAMES: usize = 128;

/// One way of moving. Gaits start as the left foot is furthest forward, so that any two can be blended.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) duration: f32,
    pub(super) speed: f32,
    /// Counted through all the clips of its set.
    pub(crate) first_keyframe: usize,
    /// The phase of the file's clip that each keyframe shows.
    pub(crate) file_phases: Vec<f32>,
}

impl Clip {
    /// Its name in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is for.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The seconds that it takes at its own pace.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The ground speed at which its feet do not slide at that pace, in m/s. It is 0 for all but gaits.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The ground that one cycle covers, in metres.
    pub fn stride(&self) -> f32 {
        self.speed * self.duration
    }

    /// The place among its set's keyframes of a phase from 0 to 1.
    #[inline]
    pub(crate) fn keyframe(&self, phase: f32) -> f32 {
        // Unlike `clamp`, this takes a controller's NaN to the start.
        let phase = if phase > 0.0 { phase } else { 0.0 };
        let phase = if phase < 0.9999 { phase } else { 0.9999 };
        self.first_keyframe as u32 as f32 + phase * KEYFRAMES as f32
    }
}

/// A character's clips. It always has one to stand and one to fall with, made up if the file has none.
pub struct AnimationSet {
    /// Death, idle, the gaits, and then the rest.
    pub(super) clips: Vec<Clip>,
    pub(super) gaits: usize,
    /// The last moves the body as a whole. It only ever topples, for what has no limbs.
    pub(crate) joints: usize,
    /// By keyframe and then joint, from mesh to character.
    pub(crate) matrices: Vec<Mat4>,
}

impl AnimationSet {
    /// All of them.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The one to fall with.
    pub fn death(&self) -> &Clip {
        &self.clips[0]
    }

    /// The one to stand with.
    pub fn idle(&self) -> &Clip {
        &self.clips[1]
    }

    /// Those to get about with: the walks, slowest first, and then the run. There may be none.
    pub fn gaits(&self) -> &[Clip] {
        &self.clips[2..2 + self.gaits]
    }

    /// The one for a role, if there is one.
    pub fn find(&self, role: Role) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.role == role)
    }

    pub(crate) fn palette(&self, keyframe: usize) -> &[Mat4] {
        &self.matrices[keyframe * self.joints..][..self.joints]
    }

    pub(crate) fn body_joint(&self) -> u16 {
        (self.joints - 1) as u16
    }
}
