//! What the tests of characters share.

use super::{Character, Fit, Pose, Source};
use glam::Mat4;

pub(crate) fn built_in(name: &str) -> Source {
    crate::avatar::library::built_in().find(|source| source.to_string() == name).unwrap()
}

/// One of other people's characters.
pub(crate) fn sample(file: &str) -> Source {
    let data = std::env::var("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the test data");
    Source::File(format!("{data}/characters/{file}").into())
}

pub(crate) fn open(source: &Source) -> Character {
    Character::open(source, &Fit::default()).unwrap()
}

pub(crate) fn bytes_of(source: &Source) -> Vec<u8> {
    match source {
        Source::BuiltIn { bytes, .. } => bytes.to_vec(),
        Source::File(path) => std::fs::read(path).unwrap(),
    }
}

/// The joint matrices of a pose, in the character's space.
pub(crate) fn palette_of(character: &Character, pose: &Pose) -> Vec<Mat4> {
    let mix = |a: Mat4, b: Mat4, share: f32| a * (1.0 - share) + b * share;
    let at = |keyframe: f32, joint: usize| {
        let [before, after] = [0, 1].map(|next| character.animations.palette(keyframe as usize + next)[joint]);
        mix(before, after, keyframe.fract())
    };
    let joints = 0..character.animations.joints;
    joints.map(|joint| mix(at(pose.keyframes[0], joint), at(pose.keyframes[1], joint), pose.blend)).collect()
}
