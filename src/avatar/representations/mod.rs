//! The ways to draw a character.

mod dot;
mod impostor;
mod meshes;
mod sketch;
mod solids;
mod surface;

use super::Look;
use crate::anim::{Character, Vertex};
use crate::sim::Kind;
use glam::Vec3;

pub(super) use impostor::roughen;

/// One way to draw a character, for one of an avatar's levels of detail.
pub trait CharacterRepresentation: Send + Sync {
    /// It is called once for each avatar, whose size the character already has.
    fn build(&self, character: &Character) -> Look;
}

impl<F: Fn(&Character) -> Look + Send + Sync> CharacterRepresentation for F {
    fn build(&self, character: &Character) -> Look {
        self(character)
    }
}

/// A representation for a [`Registry`](crate::Registry).
pub type RepresentationKind = Kind<dyn CharacterRepresentation>;

/// The only one that may be made from another model than its avatar's, since it has no need of the avatar's clips.
pub(crate) const STATIC: &str = "static";

pub(crate) fn kinds() -> Vec<RepresentationKind> {
    vec![
        meshes::skinned(),
        meshes::simplified(),
        impostor::kind(),
        meshes::unmoving(),
        solids::cylinder(),
        solids::cube(),
        dot::kind(),
    ]
}

/// A square from (0, 0) to (1, 1), for a shader to put in place.
fn card(character: &Character, shader: &str) -> Look {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y].map(|corner| Vertex::new(corner, Vec3::Z));
    Look::rigid(character, corners.into(), vec![0, 1, 2, 0, 2, 3]).with_own_shader(shader).with_blob_shadow()
}
