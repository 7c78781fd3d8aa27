//! Characters, their clips, and the controllers that pose them. No GPU types appear here.
//!
//! A character's own space has x forward, y to its left and z up, in metres, with the origin on the ground.

mod animation;
mod animation_set;
mod baking;
mod bounds;
mod character;
pub(crate) mod controllers;
mod document;
mod figure;
mod footwork;
mod import;
mod materials;
mod mesh;
mod pose;
mod roles;
mod skeleton;
mod still;
#[cfg(test)]
pub(crate) mod testing;

pub use animation_set::{AnimationSet, Clip};
pub use bounds::Bounds;
pub use character::Character;
pub use controllers::{AnimationController, AnimationKind, Movement};
pub use mesh::Vertex;
pub use pose::Pose;
pub use roles::Role;

pub(crate) use animation_set::KEYFRAMES;
pub(crate) use bounds::corners;
pub(crate) use character::{Fit, Source};
pub(crate) use figure::{Figure, Instant};
pub(crate) use mesh::Mesh;
#[cfg(feature = "graphics")]
pub(crate) use mesh::{Material, linear};
pub(crate) use still::Still;
