//! The ways to draw a character.

mod impostor;
mod meshes;
mod solids;
mod surface;

use super::Look;
use crate::anim::Character;
use crate::sim::Kind;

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
        solids::dot(),
    ]
}
