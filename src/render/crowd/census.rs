//! What the last frame drew, as the GPU counted it.

use super::CrowdPass;
use super::cull::NONE;
use crate::avatar::recipe::MOST_LEVELS;
use crate::render::Gpu;
use crate::render::commands::Effort;
use crate::sim::{Snapshot, Status};
use std::collections::HashMap;
use wgpu::util::DrawIndexedIndirectArgs;

/// In stereo, the figures are those of one eye.
#[derive(Default)]
pub(crate) struct Census {
    /// In all passes.
    pub draw_calls: u64,
    pub triangles: u64,
    /// The people drawn at each level of their avatars, finest first.
    pub per_level: Vec<u64>,
    /// The living at each level of animation, drawn or not.
    pub per_animation: [u64; MOST_LEVELS],
    /// By crowd and avatar.
    counts: HashMap<(usize, usize), Count>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub people: u64,
    /// By level.
    pub drawn: [u64; MOST_LEVELS],
}

impl Census {
    pub fn visible(&self) -> u64 {
        self.per_level.iter().sum()
    }

    pub fn of(&self, crowd: usize, avatar: usize) -> Count {
        self.counts.get(&(crowd, avatar)).copied().unwrap_or_default()
    }
}

impl CrowdPass {
    /// Waits for the GPU. `snapshot` is the one that was drawn.
    pub(in crate::render) fn census(&self, gpu: &Gpu, snapshot: &Snapshot, effort: Effort) -> anyhow::Result<Census> {
        let draws: Vec<DrawIndexedIndirectArgs> = gpu.read(&self.culler.draws, self.culler.draws.size())?;
        let verdicts: Vec<u32> = gpu.read(&self.seats.verdicts, 4 * u64::from(self.people))?;
        let triangles = draws.iter().map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count));
        let mut census = Census {
            draw_calls: effort.draw_calls,
            triangles: effort.triangles + triangles.sum::<u64>(),
            per_level: vec![0; self.cast.avatars.iter().map(|avatar| avatar.levels.len()).max().unwrap_or(0)],
            ..Census::default()
        };
        for (index, (figure, verdict)) in self.animator.figures().iter().zip(verdicts).enumerate() {
            let avatar = usize::from(figure.avatar);
            let count = census.counts.entry((snapshot.crowds[index].into(), avatar)).or_default();
            count.people += u64::from(snapshot.statuses[index] != Status::Left || verdict & NONE != NONE);
            if let Some(animated) = census.per_animation.get_mut(usize::from(figure.animation_level)) {
                *animated += u64::from(snapshot.statuses[index] != Status::Left);
            }
            if verdict & NONE != NONE {
                let level = ((verdict & NONE) - self.first_levels[avatar]) as usize;
                count.drawn[level] += 1;
                census.per_level[level] += 1;
            }
        }
        Ok(census)
    }
}
