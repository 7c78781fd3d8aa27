//! Lays the clips that motor actions ask for over what the animation controllers do.

use crate::anim::{Figure, Instant};
use crate::avatar::Cast;
use crate::sim::{AgentId, Status};
use std::collections::BTreeMap;

/// A clip comes and goes in this time, in seconds.
const FADE: f32 = 0.25;

#[derive(Clone, Copy)]
struct Gesture {
    /// Its place among the avatar's.
    clip: usize,
    seconds: f32,
    /// How much of it shows, from 0 to 1.
    share: f32,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct Gestures(BTreeMap<AgentId, Gesture>);

impl Gestures {
    /// The `figures` are in the order of the snapshot, and have been posed. An avatar that lacks a clip ignores it.
    pub fn apply(&mut self, cast: &Cast, figures: &mut [Figure], Instant { snapshot, elapsed, .. }: Instant<'_>) {
        let clips_of = |figure: &Figure| cast.avatars[usize::from(figure.avatar)].character.animations().clips();
        let index_of =
            |id: &AgentId| snapshot.ids.binary_search(id).ok().filter(|&it| snapshot.statuses[it] != Status::Dead);
        for (id, name) in &snapshot.motors {
            let mut clips = index_of(id).map(|index| clips_of(&figures[index])).unwrap_or_default().iter();
            if let Some(clip) =
                clips.position(|it| [it.role().name(), it.name()].iter().any(|it| it.eq_ignore_ascii_case(name)))
            {
                // A picture with no frame before it shows the clip in full.
                let new = || Gesture { clip, seconds: 0.0, share: f32::from(elapsed == 0.0), is_wanted: true };
                let gesture = self.0.entry(*id).or_insert_with(new);
                *gesture = Gesture { is_wanted: true, ..if gesture.clip == clip { *gesture } else { new() } };
            }
        }
        self.0.retain(|id, gesture| {
            let Some(index) = index_of(id) else { return false };
            let Some(clip) = clips_of(&figures[index]).get(gesture.clip) else { return false };
            let is_wanted = std::mem::take(&mut gesture.is_wanted);
            gesture.share = (gesture.share + if is_wanted { elapsed } else { -elapsed } / FADE).min(1.0);
            // A gait keeps pace with the ground.
            gesture.seconds +=
                elapsed * if clip.speed() > 0.0 { snapshot.velocities[index].length() / clip.speed() } else { 1.0 };
            figures[index].pose.mix_in(clip, (gesture.seconds / clip.duration()).fract(), gesture.share);
            is_wanted || gesture.share > 0.0
        });
    }
}
