//! A speck that covers as much of the screen as the body would.

use super::sketch::Sitter;
use super::surface::patches;
use super::{RepresentationKind, card};
use crate::anim::{Bounds, Character, corners};
use crate::avatar::Look;
use glam::{Vec3, Vec4};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// More would hardly change the mean.
const MOST_MATERIALS: usize = 4;

pub(super) fn kind() -> RepresentationKind {
    RepresentationKind::new("dot", "a speck of the mean colour, never smaller than a pixel", &[], |_| build)
}

fn build(character: &Character) -> Look {
    let vertices = character.posed(character.vertices(), character.animations().idle(), 0.0);
    let sitter = Sitter { mesh: &character.mesh, vertices: &vertices, indices: character.indices(), slots: &[] };
    let density = 16.0
        / character.height().max(Bounds::around(&Vec::from_iter(vertices.iter().map(|it| it.position))).sphere().1);
    let [side, top] = [0.0, FRAC_PI_2].map(|elevation| sitter.sketch(FRAC_PI_4, elevation, density).area());
    let height = 0.88 * character.height();
    let width = (side / height).max(0.01 * height);
    let size = Vec4::new(width, height, top / width, 0.0);

    let mut patches = patches(character, f32::MIN..f32::MAX);
    patches.truncate(MOST_MATERIALS);
    let area: f32 = patches.iter().map(|patch| patch.area).sum();
    let colours = patches.iter().map(|patch| (patch.tint * patch.area / area).extend(patch.material as f32));
    let reach = Vec3::splat(0.5 * size.length());
    card(character, "dot")
        .with_data([size].into_iter().chain(colours).collect())
        .with_bounds(Bounds::around(&corners([-reach, reach.with_z(reach.z + 0.5 * height.max(width))])))
}
