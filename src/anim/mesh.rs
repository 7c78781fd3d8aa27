//! A model's skinned triangles and their colours.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use std::sync::LazyLock;

/// Of a vertex with more joints, the heaviest count.
const MOST_PULLS: usize = 8;
const FULL_WEIGHT: f32 = u16::MAX as f32;

/// A corner of a character's triangles.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the space that it was modelled in; [`Character::posed`](super::Character::posed) gives it in metres.
    pub position: Vec3,
    /// Points out of the surface.
    pub normal: Vec3,
    /// Its place in its material's texture.
    pub uv: Vec2,
    /// Linear, and multiplied with the material's.
    pub colour: [u8; 4],
    /// The number of one of the character's materials, which gives it each person's own colour.
    pub material: u32,
    /// Heaviest first.
    pub(crate) joints: [u16; MOST_PULLS],
    /// They add up to `u16::MAX`.
    pub(crate) weights: [u16; MOST_PULLS],
}

impl Vertex {
    /// A white one of the first material.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, colour: [u8::MAX; 4], ..Self::default() }.fixed_to(0)
    }

    pub(crate) fn fixed_to(self, joint: u16) -> Self {
        let mut weights = [0; MOST_PULLS];
        weights[0] = u16::MAX;
        Self { joints: [joint; MOST_PULLS], weights, ..self }
    }

    /// Takes joints with weights above zero, in any order and of any sum. With none, it stays as it is.
    pub(super) fn hang_on(&mut self, pulls: &mut [(u16, f32)]) {
        pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&(heaviest, _)) = pulls.first() else { return };
        *self = self.fixed_to(heaviest);
        let total: f32 = pulls.iter().take(MOST_PULLS).map(|&(_, weight)| weight).sum();
        for (place, &(joint, weight)) in pulls.iter().enumerate().take(MOST_PULLS).skip(1) {
            (self.joints[place], self.weights[place]) = (joint, (weight / total * FULL_WEIGHT).round() as u16);
            self.weights[0] -= self.weights[place];
        }
    }

    /// Its joints and their weights.
    pub(crate) fn pulls(&self) -> impl Iterator<Item = (usize, f32)> {
        let pulls = self.joints.iter().zip(&self.weights).take_while(|&(_, &weight)| weight > 0);
        pulls.map(|(&joint, &weight)| (joint.into(), f32::from(weight) * FULL_WEIGHT.recip()))
    }

    pub(crate) fn skinned(&self, palette: &[Mat4]) -> Vec3 {
        self.pulls().map(|(joint, weight)| palette[joint].transform_point3(self.position) * weight).sum()
    }

    pub(crate) fn skinned_normal(&self, palette: &[Mat4]) -> Vec3 {
        let pulled = self.pulls().map(|(joint, weight)| palette[joint].transform_vector3(self.normal) * weight);
        pulled.sum::<Vec3>().normalize_or(Vec3::Z)
    }

    pub(crate) fn tint(&self) -> Vec3 {
        Vec4::from(self.colour.map(f32::from)).truncate() / 255.0
    }
}

#[derive(Debug, Default)]
pub(crate) struct Material {
    /// Linear colours, of which each agent gets one. There is at least one.
    pub palette: Vec<Vec3>,
    pub texture: Option<usize>,
    /// Where the texture is less opaque than this, there is a hole.
    pub cutoff: f32,
    pub is_double_sided: bool,
}

impl Material {
    pub const MOST_COLOURS: usize = 16;
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub materials: Vec<Material>,
    pub textures: Vec<image::RgbaImage>,
}

impl Mesh {
    /// Keeps the triangles that are shown and have finite corners, and turns outwards those that `palette` mirrors.
    pub(super) fn keep_triangles(&mut self, is_shown: &[bool], palette: &[Mat4]) {
        let is_mirrored = Vec::from_iter(palette.iter().map(|it| Mat3::from_mat4(*it).determinant() < 0.0));
        let vertex = |index: u32| &self.vertices[index as usize];
        let shown = self.indices.as_chunks::<3>().0.iter().zip(is_shown).filter_map(|(it, is)| is.then_some(*it));
        let sound = shown.filter(|corners| corners.iter().all(|&it| vertex(it).position.is_finite()));
        let outwards =
            |[a, b, c]: [u32; 3]| if is_mirrored[usize::from(vertex(a).joints[0])] { [a, c, b] } else { [a, b, c] };
        self.indices = sound.flat_map(outwards).collect();
    }

    /// The linear colour of a material's texture, or none in a hole.
    pub fn texel(&self, material: u32, uv: Vec2) -> Option<Vec3> {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|it| linear(it as u32).z));
        let material = &self.materials[material as usize];
        let Some(texture) = material.texture.map(|texture| &self.textures[texture]) else { return Some(Vec3::ONE) };
        let size = glam::UVec2::from(texture.dimensions());
        let place = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        let [colour @ .., alpha] = texture.get_pixel(place.x, place.y).0;
        (f32::from(alpha) >= 255.0 * material.cutoff).then(|| colour.map(|it| LINEAR[usize::from(it)]).into())
    }
}

/// An sRGB colour written as 0xRRGGBB, in linear light.
pub(crate) fn linear(hex: u32) -> Vec3 {
    let [_, channels @ ..] = hex.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    Vec3::from(channels).map(|it| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}
