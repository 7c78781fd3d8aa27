//! Which colours a character shows most.

use crate::anim::{Character, Vertex};
use glam::{Vec3, Vec4};
use std::ops::Range;

/// One material's part of a character's surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub material: u32,
    /// In m².
    pub area: f32,
    /// The mean of what its vertices and its texture multiply its colour with.
    pub tint: Vec3,
}

impl Patch {
    pub fn vertex_colour(&self) -> [u8; 4] {
        Vec4::to_array(&(self.tint.extend(1.0) * 255.0).round()).map(|channel| channel as u8)
    }
}

/// Those between two heights, in metres, largest first. `standing` is what [`Character::standing`] gives.
pub(super) fn patches(character: &Character, standing: &[Vertex], heights: Range<f32>) -> Vec<Patch> {
    let mut patches = vec![Patch::default(); character.mesh.materials.len()];
    for corners in character.indices().as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| standing[index as usize]);
        if heights.contains(&((a.position.z + b.position.z + c.position.z) / 3.0))
            && let Some(texel) = character.mesh.texel(a.material, (a.uv + b.uv + c.uv) / 3.0)
        {
            let area = 0.5 * (b.position - a.position).cross(c.position - a.position).length();
            let patch = &mut patches[a.material as usize];
            let tint = patch.tint + texel * (a.tint() + b.tint() + c.tint()) / 3.0 * area;
            *patch = Patch { material: a.material, area: patch.area + area, tint };
        }
    }
    patches.retain(|patch| patch.area > 0.0);
    patches.iter_mut().for_each(|patch| patch.tint /= patch.area);
    patches.sort_by(|a, b| b.area.total_cmp(&a.area));
    patches
}
