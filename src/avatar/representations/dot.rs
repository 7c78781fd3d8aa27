//! A speck that covers as much of the screen as the body would.

use super::sketch::Sitter;
use super::surface::patches;
use super::{RepresentationKind, card};
use crate::anim::{Bounds, Character, corners};
use crate::avatar::Look;
use glam::{Vec3, Vec4};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// For each half of the body, as in dot.wgsl. More would hardly change the mean.
const MATERIALS: usize = 3;
/// From above, someone who walks covers this many times as much as someone who stands.
const STRIDING: f32 = 1.35;
/// The height of the body in the pictures that measure what it covers, in texels.
const RESOLUTION: f32 = 16.0;

pub(super) fn kind() -> RepresentationKind {
    RepresentationKind::new("dot", "a speck in the mean colours, never too small to show", &[], |_| build)
}

fn build(character: &Character) -> Look {
    let vertices = character.standing();
    let sitter = Sitter { mesh: &character.mesh, vertices: &vertices, indices: character.indices(), slots: &[] };
    let (_, radius) = Bounds::around(&Vec::from_iter(vertices.iter().map(|it| it.position))).sphere();
    let density = RESOLUTION / character.height().max(radius);
    let [side, top] = [0.0, FRAC_PI_2].map(|elevation| sitter.sketch(FRAC_PI_4, elevation, density).area());
    let height = 0.95 * character.height();
    let width = (side / height).max(0.01 * height);
    let size = Vec4::new(width, height, STRIDING * top / width, 0.0);

    let colours = [f32::MIN..0.5 * height, 0.5 * height..f32::MAX].into_iter().flat_map(|half| {
        let mut patches = patches(character, &vertices, half);
        patches.resize(MATERIALS, Default::default());
        let area = patches.iter().map(|patch| patch.area).sum::<f32>().max(f32::MIN_POSITIVE);
        patches.into_iter().map(move |patch| (patch.tint * patch.area / area).extend(patch.material as f32))
    });
    let reach = Vec3::splat(0.5 * size.length());
    card(character, "dot")
        .with_data([size].into_iter().chain(colours).collect())
        .with_bounds(Bounds::around(&corners([-reach, reach.with_z(reach.z + 0.5 * height.max(width))])))
}
