//! Animated impostors: a card that shows a picture baked for the nearest pose and direction.
//!
//! After Tecchia, Loscos and Chrysanthou, "Image-based crowd rendering" (2002), and Dobbyn et al., "Geopostors" (2005).
//! The pictures hold no colour or light, but normals and how much of each material shows, so that impostor.wgsl lights
//! and colours each person as their mesh would be.

mod atlas;

use super::card;
use super::meshes::thinned;
use super::sketch::{SLOTS, Sitter};
use super::surface::patches;
use super::{CharacterRepresentation, RepresentationKind};
use crate::anim::{Bounds, Character, Clip, Role, corners};
use crate::avatar::{Look, cache};
use crate::sim::Parameter;
use crate::sim::registry::Chosen;
use atlas::Atlas;
use glam::{Vec3, Vec4};
use rayon::prelude::*;
use std::f32::consts::TAU;

/// Each ring of directions: its degrees above the horizon, and how many go round. As in impostor.wgsl.
const RINGS: [(f32, usize); 5] = [(8.0, 12), (30.0, 12), (52.0, 12), (72.0, 8), (90.0, 1)];

const PARAMETERS: [Parameter; 2] = [
    Parameter::new("resolution", "px", 8.0..=128.0, 40.0, "the height of the body in its pictures").whole(),
    Parameter::new("frames", "", 2.0..=24.0, 12.0, "the poses in a cycle of the walk").whole(),
];

const NAME: &str = "impostor";

pub(super) fn kind() -> RepresentationKind {
    RepresentationKind::new(NAME, "a card with baked pictures from 45 directions", &PARAMETERS, |values| {
        let (resolution, frames) = (values.get("resolution"), values.get("frames") as usize);
        move |character: &Character| {
            cache::remember(&format!("impostor {resolution} {frames}"), character, || {
                bake(character, resolution, frames)
            })
        }
    })
}

/// Makes an impostor one that is baked in a fraction of the time. Any other representation stays as it is.
pub(in crate::avatar) fn roughen(chosen: &mut Chosen<dyn CharacterRepresentation>) {
    for (name, value) in chosen.values.0.iter_mut().filter(|_| chosen.kind.name == NAME) {
        *value = value.min(if name == "frames" { 2.0 } else { 20.0 });
    }
}

fn bake(character: &Character, resolution: f32, frames: usize) -> Look {
    // About a triangle for each texel that a body covers.
    let (vertices, indices) = thinned(character, (0.6 * resolution * resolution) as usize);
    let varies = |material: &u32| character.mesh.materials[*material as usize].palette.len() > 1;
    let patches = patches(character, &character.standing(), f32::MIN..f32::MAX);
    let slots: Vec<u32> = patches.iter().map(|patch| patch.material).filter(varies).take(SLOTS).collect();

    let (mut poses, mut clips) = (Vec::new(), Vec::new());
    for clip in character.animations().clips() {
        let (count, loops) = (poses_for(clip, frames), clip.role() != Role::Death);
        let steps = count - usize::from(!loops);
        clips.push(Vec4::new(poses.len() as f32, count as f32, steps as f32, 0.0));
        poses.extend((0..count).map(|pose| (clip, pose as f32 / steps as f32)));
    }
    let bounds = character.bounds_of(&vertices);
    let (radius, [bottom, top]) = bounds[0].cylinder();
    // Something far longer than tall, or that swells, gets fewer texels to the metre.
    let density = resolution / character.height().max(0.4 * radius.max(top - bottom));
    let sketches = poses.par_iter().flat_map_iter(|&(clip, phase)| {
        let vertices = character.posed(&vertices, clip, phase);
        let sitter = Sitter { mesh: &character.mesh, vertices: &vertices, indices: &indices, slots: &slots };
        Vec::from_iter(directions().map(|(azimuth, elevation)| sitter.sketch(azimuth, elevation, density)))
    });
    let atlas = Atlas::of(&sketches.collect::<Vec<_>>());

    let slot = |slot: usize| slots.get(slot).map_or(0.0, |&material| material as f32);
    let header =
        [Vec4::new(slot(0), slot(1), slot(2), slot(3)), Vec4::new(slot(4), slot(5), density, (2 + clips.len()) as f32)];
    let look = card(character, "impostor").with_images(atlas.size, &atlas.layers);
    let bounds = bounds.map(|body| around_the_card(body, character.height()));
    Look { bounds, ..look.with_data([&header[..], &clips, &atlas.tiles].concat()) }
}

/// A card turns to the eye and leans out towards it, so it reaches a little further than the body.
fn around_the_card(body: Bounds, height: f32) -> Bounds {
    let ((radius, [bottom, top]), margin) = (body.cylinder(), Vec3::new(0.2, 0.2, 0.15) * height);
    Bounds::around(&corners([Vec3::new(-radius, -radius, bottom) - margin, Vec3::new(radius, radius, top) + margin]))
}

/// From far away, someone who stands hardly moves.
fn poses_for(clip: &Clip, frames: usize) -> usize {
    match clip.role() {
        Role::Idle => 1,
        Role::Wave => 2,
        Role::Death | Role::Other => frames.div_ceil(3).max(2),
        Role::SlowWalk | Role::Run => (2 * frames).div_ceil(3),
        Role::Walk => frames,
    }
}

/// The azimuth and the elevation of each, in radians.
fn directions() -> impl Iterator<Item = (f32, f32)> {
    let ring = |(degrees, count): (f32, usize)| {
        (0..count).map(move |it| (TAU * it as f32 / count as f32, degrees.to_radians()))
    };
    RINGS.into_iter().flat_map(ring)
}
