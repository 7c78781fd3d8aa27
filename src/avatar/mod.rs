//! Avatars: a character at one size, with the representations that draw it and the controllers that pose it, each
//! for its range of distances. No GPU types appear here: a representation hands over geometry, images and WGSL.

mod animator;
pub(crate) mod cache;
mod cast;
pub(crate) mod library;
mod look;
pub(crate) mod recipe;
pub(crate) mod representations;

pub use look::Look;
pub use representations::{CharacterRepresentation, RepresentationKind};

pub(crate) use animator::{Animator, Viewer};
pub(crate) use cast::{Avatar, Cast, Casting, Level, Mix};
pub(crate) use look::{Images, ShaderChoice};
