//! A glTF character, brought to its size and turned to face forward, with its clips baked.

mod repair;

use super::animation::Animation;
use super::baking::Baker;
use super::bounds::corners;
use super::import::Model;
use super::{AnimationSet, Bounds, Clip, KEYFRAMES, Mesh, Role, Vertex};
use crate::input::{InputError, read_bytes, suggestion};
use glam::Vec3;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;
use twox_hash::XxHash3_128;

/// A file is taken to be in metres, or centimetres, if that makes its character this tall.
const HUMAN_HEIGHTS: Range<f32> = 1.0..2.1;
const USUAL_HEIGHT: f32 = 1.75;
const LARGEST_FILE: u64 = 1 << 30; // bytes
/// So that the mesh and the baked clips each fit in a buffer of any GPU.
const MOST_VERTICES: usize = 1_500_000;
const MOST_JOINTS: usize = 900;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    BuiltIn { name: &'static str, bytes: &'static [u8] },
    File(PathBuf),
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn { name, .. } => name.fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

/// What a user says of a file, in place of what Throng would find.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Fit {
    /// Metres.
    pub height: Option<f32>,
    /// The axis of the file that points up.
    pub up: Option<Vec3>,
    /// Radians anticlockwise from glTF's +z, once it stands.
    pub facing: Option<f32>,
    /// The names of clips. An empty one leaves its role unfilled.
    pub clips: Vec<(Role, String)>,
    /// Of gaits, in m/s.
    pub speeds: Vec<(Role, f32)>,
    /// The names of nodes or meshes to leave out.
    pub hidden: Vec<String>,
}

/// A skinned mesh with its clips, at the size of its avatar.
pub struct Character {
    pub(crate) mesh: Mesh,
    pub(crate) animations: AnimationSet,
    height: f32,
    /// What was found in the file: its height in its own units, the way it faces, its share of a crowd, and names.
    pub(crate) file_height: f32,
    pub(crate) facing: f32,
    pub(crate) share: f32,
    pub(crate) clip_names: Vec<String>,
    pub(crate) part_names: Vec<String>,
    pub(crate) warnings: Vec<String>,
    fingerprint: OnceLock<u128>,
}

impl Character {
    pub(crate) fn open(source: &Source, fit: &Fit) -> Result<Self, InputError> {
        let model = match source {
            Source::BuiltIn { bytes, .. } => Model::read(bytes, None),
            Source::File(path) => Model::read(&read_bytes(path, LARGEST_FILE)?, path.parent()),
        };
        model.and_then(|model| Self::new(model, fit)).map_err(|cause| InputError::new(source, cause))
    }

    pub(super) fn new(mut model: Model, fit: &Fit) -> Result<Self, String> {
        repair::keep_what_shows(&mut model, &fit.hidden)?;
        repair::bind_loose_skins(&mut model);
        if model.mesh.vertices.len() > MOST_VERTICES || model.skeleton.joints.len() > MOST_JOINTS {
            return Err(format!("a character may have {MOST_VERTICES} vertices and {MOST_JOINTS} joints at most"));
        }
        let up = fit.up.unwrap_or_else(|| repair::way_up(&model));
        let mut baker = Baker::new(&model, up, choose_clips(&model.clips, &fit.clips)?);
        let file_height = baker.height();
        if !file_height.is_normal() {
            return Err("it has no height".into());
        }
        let plausible = [file_height, 0.01 * file_height].into_iter().find(|it| HUMAN_HEIGHTS.contains(it));
        let height = fit.height.or(plausible).unwrap_or(USUAL_HEIGHT);
        baker.resize(height);
        if fit.clips.iter().all(|(role, _)| *role != Role::Walk) {
            baker.guess_unnamed_clips();
        }
        let facing = fit.facing.unwrap_or_else(|| baker.facing());
        baker.turn_from(facing);
        let animations = baker.bake(&fit.speeds);
        if let Some(broken) = animations.matrices.iter().position(|matrix| !matrix.is_finite()) {
            let clip = &animations.clips[broken / animations.joints / (KEYFRAMES + 1)];
            return Err(format!("clip {} moves a joint by something that is no number", clip.name));
        }
        let Model { mesh, clips, warnings, parts, share, .. } = model;
        let mut character = Self {
            mesh,
            animations,
            height,
            file_height,
            facing,
            share: share.filter(|share| share.is_normal()).map_or(1.0, f32::abs),
            clip_names: clips.into_iter().map(|clip| clip.name).collect(),
            part_names: parts.into_iter().filter_map(|part| part.names.into_iter().next()).collect(),
            warnings,
            fingerprint: OnceLock::new(),
        };
        character.warnings.extend(character.doubt());
        Ok(character)
    }

    /// What a user is likely to want put right.
    fn doubt(&self) -> Option<String> {
        let standing = Vec::from_iter(self.standing().iter().map(|it| it.position));
        let width = 2.0 * Bounds::around(&standing).cylinder().0;
        if width > 3.0 * self.height {
            let cause = "so it is scenery, or needs `up`, `height` or `hide` in an [[avatar]] table";
            return Some(format!("at {:.2} m tall it is {width:.1} m across, {cause}", self.height));
        }
        let glides = self.animations.gaits().is_empty() && !self.clip_names.is_empty();
        glides.then(|| {
            "none of its clips seems to be a walk, so it glides; `clips.walk` in an [[avatar]] table names one".into()
        })
    }

    /// As it stands, in metres.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Those of its full mesh.
    pub fn vertices(&self) -> &[Vertex] {
        &self.mesh.vertices
    }

    /// Three for each triangle, anticlockwise from outside.
    pub fn indices(&self) -> &[u32] {
        &self.mesh.indices
    }

    /// Its clips.
    pub fn animations(&self) -> &AnimationSet {
        &self.animations
    }

    /// Some of its vertices as they stand at a phase of a clip, from 0 to 1, in the character's space.
    pub fn posed(&self, vertices: &[Vertex], clip: &Clip, phase: f32) -> Vec<Vertex> {
        let palette = self.animations.palette(clip.keyframe(phase).round() as usize);
        let pose = |it: &Vertex| Vertex { position: it.skinned(palette), normal: it.skinned_normal(palette), ..*it };
        vertices.iter().map(pose).collect()
    }

    /// All its vertices as it stands.
    pub(crate) fn standing(&self) -> Vec<Vertex> {
        self.posed(self.vertices(), self.animations.idle(), 0.0)
    }

    /// What holds these vertices in every pose, and in those of the living. A vertex lies between where each of its
    /// joints alone would take it, and a blend between its keyframes, so a box for each joint is enough to follow.
    pub(crate) fn bounds_of(&self, vertices: &[Vertex]) -> [Bounds; 2] {
        let mut boxes = vec![None::<[Vec3; 2]>; self.animations.joints];
        for (vertex, (joint, _)) in vertices.iter().flat_map(|vertex| vertex.pulls().map(move |it| (vertex, it))) {
            let [min, max] = boxes[joint].unwrap_or([vertex.position; 2]);
            boxes[joint] = Some([min.min(vertex.position), max.max(vertex.position)]);
        }
        let mut points = Vec::new();
        for (matrix, held) in self.animations.matrices.iter().zip(boxes.iter().cycle()) {
            points.extend(held.iter().flat_map(|&held| corners(held)).map(|it| matrix.transform_point3(it)));
        }
        // Every clip has as many points, and the first is the one to fall with.
        let living = &points[points.len() / self.animations.clips.len()..];
        [Bounds::around(&points), Bounds::around(living)]
    }

    /// A hash of its mesh, colours and clips.
    pub(crate) fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let (Self { mesh, animations, .. }, mut hasher) = (self, XxHash3_128::new());
            hasher.write(bytemuck::cast_slice(&mesh.vertices));
            hasher.write(bytemuck::cast_slice(&mesh.indices));
            hasher.write(bytemuck::cast_slice(&animations.matrices));
            let roles = Vec::from_iter(animations.clips().iter().map(Clip::role));
            hasher.write(format!("{roles:?} {:?}", mesh.materials).as_bytes());
            mesh.textures.iter().for_each(|texture| hasher.write(texture));
            hasher.finish_128()
        })
    }
}

fn choose_clips<'a>(clips: &'a [Animation], given: &[(Role, String)]) -> Result<Vec<(Role, &'a Animation)>, String> {
    let mut chosen = Vec::new();
    for (role, name) in given.iter().filter(|(_, name)| !name.is_empty()) {
        let exact = clips.iter().find(|clip| clip.name == *name);
        let clip =
            exact.or_else(|| clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name))).ok_or_else(|| {
                format!("it has no clip `{name}`; {}", suggestion(name, clips.iter().map(|clip| &*clip.name)))
            })?;
        chosen.push((*role, clip));
    }
    for (_, role) in Role::NAMED.into_iter().filter(|(_, role)| given.iter().all(|(other, _)| other != role)) {
        let is_free = |clip: &&Animation| chosen.iter().all(|(_, other)| !std::ptr::eq(*other, *clip));
        chosen.extend(role.find(clips).filter(is_free).map(|clip| (role, clip)));
    }
    Ok(chosen)
}

#[cfg(test)]
mod tests;
