//! Plain shapes of the character's size, in each person's own colours.

use super::RepresentationKind;
use super::surface::patches;
use crate::anim::{Character, Vertex};
use crate::avatar::Look;
use crate::sim::Parameter;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const BANDS: Parameter = Parameter::new("bands", "", 1.0..=16.0, 2.0, "the rings of colour from foot to head").whole();
const SIDES: Parameter = Parameter::new("sides", "", 3.0..=64.0, 10.0, "the faces round it").whole();

pub(super) fn cylinder() -> RepresentationKind {
    RepresentationKind::new("cylinder", "an upright cylinder", &[SIDES, BANDS], |values| {
        let [sides, bands] = ["sides", "bands"].map(|name| values.get(name) as usize);
        move |character: &Character| {
            let standing = character.standing();
            let radius = half_size(character, &standing).element_sum() / 2.0;
            let rim = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32));
            let rim: Vec<_> = rim.map(|outward| (outward * radius, outward)).collect();
            prism(character, &standing, &Vec::from_iter((0..sides).map(|it| [rim[it], rim[(it + 1) % sides]])), bands)
        }
    })
}

pub(super) fn cube() -> RepresentationKind {
    RepresentationKind::new("cube", "a box as deep, wide and high as the body", &[BANDS], |values| {
        let bands = values.get("bands") as usize;
        move |character: &Character| {
            let standing = character.standing();
            let size = half_size(character, &standing);
            let face = |out: Vec2| [out - out.perp(), out + out.perp()].map(|corner| (corner * size, out));
            prism(character, &standing, &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(face), bands)
        }
    })
}

/// Half its depth and width as it stands, less what sticks out furthest.
fn half_size(character: &Character, standing: &[Vertex]) -> Vec2 {
    Vec2::from([0, 1].map(|axis| {
        let mut places: Vec<f32> = standing.iter().map(|vertex| vertex.position[axis]).collect();
        places.sort_by(f32::total_cmp);
        (0.5 * (places[places.len() * 19 / 20] - places[places.len() / 20])).max(0.02 * character.height())
    }))
}

/// `faces` go round anticlockwise, each with the place and the normal of its two edges.
fn prism(character: &Character, standing: &[Vertex], faces: &[[(Vec2, Vec2); 2]], bands: usize) -> Look {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for band in 0..bands {
        let [bottom, top] = [band, band + 1].map(|level| character.height() * level as f32 / bands as f32);
        let patch = patches(character, standing, bottom..top).first().copied().unwrap_or_default();
        let mut polygon = |corners: &[(Vec3, Vec3)]| {
            let (first, material, colour) = (vertices.len() as u32, patch.material, patch.vertex_colour());
            indices.extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
            vertices.extend(corners.iter().map(|&(place, normal)| Vertex {
                material,
                colour,
                ..Vertex::new(place, normal)
            }));
        };
        for &[from, to] in faces {
            let corners = [(from, bottom), (to, bottom), (to, top), (from, top)];
            polygon(&corners.map(|((place, normal), z)| (place.extend(z), normal.extend(0.0))));
        }
        if band == 0 {
            polygon(&Vec::from_iter(faces.iter().rev().map(|[(place, _), _]| (place.extend(bottom), Vec3::NEG_Z))));
        }
        if band + 1 == bands {
            polygon(&Vec::from_iter(faces.iter().map(|[(place, _), _]| (place.extend(top), Vec3::Z))));
        }
    }
    Look::rigid(character, vertices, indices)
}
