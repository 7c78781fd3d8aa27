//! What the tests of characters share.

use super::{Character, Fit, Pose, Source};
use glam::Mat4;
use serde_json::{Value, json};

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

/// A built-in person's file, to be changed.
pub(crate) struct Variant {
    pub json: Value,
    bin: Vec<u8>,
}

impl Variant {
    /// Less all that it says of itself, so that Throng has to find it out.
    pub fn of(name: &str) -> Self {
        let bytes = bytes_of(&built_in(name));
        let glb = gltf::Glb::from_slice(&bytes).unwrap();
        let mut json: Value = serde_json::from_slice(&glb.json).unwrap();
        json["animations"].as_array_mut().unwrap().iter_mut().for_each(|clip| clip["extras"] = json!({}));
        Self { json, bin: glb.bin.unwrap().into() }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    /// Adds an accessor of `count` elements. `kind` is glTF's number for the type of their parts.
    pub fn accessor(&mut self, bytes: &[u8], count: usize, shape: &str, kind: u32) -> usize {
        let view =
            self.push("bufferViews", json!({ "buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len() }));
        self.bin.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.bin.len().into();
        self.push("accessors", json!({ "bufferView": view, "count": count, "type": shape, "componentType": kind }))
    }

    /// Hangs everything under a new node, and returns its number.
    pub fn under(&mut self, mut node: Value) -> usize {
        node["children"] = self.json["scenes"][0]["nodes"].take();
        let root = self.push("nodes", node);
        self.json["scenes"][0]["nodes"] = json!([root]);
        root
    }

    pub fn primitives(&mut self) -> &mut Vec<Value> {
        self.json["meshes"][0]["primitives"].as_array_mut().unwrap()
    }

    /// It lasts as long as the folder.
    pub fn save(&self, folder: &tempfile::TempDir) -> Source {
        let (path, header) =
            (folder.path().join("variant.glb"), gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 });
        let glb = gltf::Glb { header, json: self.json.to_string().into_bytes().into(), bin: Some(self.bin[..].into()) };
        std::fs::write(&path, glb.to_vec().unwrap()).unwrap();
        Source::File(path)
    }

    pub fn open(&self, fit: &Fit) -> Result<Character, String> {
        Character::open(&self.save(&tempfile::tempdir().unwrap()), fit).map_err(|error| error.to_string())
    }
}
