//! What a scenario says of an avatar, before anything is loaded.

use super::CharacterRepresentation;
use crate::anim::{AnimationController, Fit, Source};
use crate::sim::registry::Chosen;

pub(crate) const MOST_LEVELS: usize = 16;

/// How far a level reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    /// As long as the avatar is at least this many pixels high.
    Pixels(f32),
    /// Metres from the eye.
    Within(f32),
    Rest,
}

impl Reach {
    /// In metres, where a metre that is a metre away takes up `focal` pixels.
    pub fn distance(self, height: f32, focal: f32, detail: f32) -> f32 {
        match self {
            Self::Pixels(pixels) => detail * height * focal / pixels,
            Self::Within(metres) => detail * metres,
            Self::Rest => f32::INFINITY,
        }
    }
}

impl std::fmt::Display for Reach {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(formatter, "from {pixels} px high"),
            Self::Within(metres) => write!(formatter, "within {metres} m"),
            Self::Rest => write!(formatter, "for the rest"),
        }
    }
}

#[derive(Clone)]
pub(crate) struct LevelRecipe {
    pub representation: Chosen<dyn CharacterRepresentation>,
    pub reach: Reach,
    /// In place of its own: the name of one, or the path of a file.
    pub shader: Option<String>,
    /// A model to make it from in place of the avatar's.
    pub model: Option<Source>,
}

impl LevelRecipe {
    /// Whether both make the same look of a character.
    pub fn looks_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| (it.representation.kind.name, &it.representation.values, &it.model));
        own == others
    }
}

#[derive(Clone)]
pub(crate) struct AnimationRecipe {
    pub controller: Chosen<dyn AnimationController>,
    pub reach: Reach,
}

/// What all avatars share unless they say otherwise. Both lists are finest first.
#[derive(Clone)]
pub(crate) struct Detail {
    pub levels: Vec<LevelRecipe>,
    pub animation: Vec<AnimationRecipe>,
}

#[derive(Clone)]
pub(crate) struct Recipe {
    pub name: String,
    pub source: Source,
    pub fit: Fit,
    pub detail: Detail,
    /// People are up to this share taller or shorter.
    pub height_spread: f32,
    /// Where the scenario says all this, for messages.
    pub place: Option<String>,
}

impl Recipe {
    pub fn new(name: String, source: Source, detail: Detail) -> Self {
        Self { name, source, fit: Fit::default(), detail, height_spread: 0.05, place: None }
    }
}
