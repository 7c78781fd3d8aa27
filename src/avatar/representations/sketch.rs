//! Draws one pose from one direction, on the processor, so that baking needs no GPU and gives the same everywhere.

use crate::anim::{Mesh, Vertex};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

/// The materials that keep their palettes. Any other is baked in its first colour.
pub(super) const SLOTS: usize = 6;
/// The normal across and up, the cover, how much of each slot shows, and the red, green and blue of all else.
/// All are multiplied by the cover, so that they can be filtered.
pub(super) type Texel = [u8; CHANNELS];
pub(super) const CHANNELS: usize = 3 + SLOTS + 3;

/// The samples across a texel.
const FINENESS: usize = 2;
/// Sizes are multiples of this, so that mipmaps keep pictures apart.
pub(super) const GRAIN: u32 = 1 << (crate::avatar::Look::MIP_LEVELS - 1);

pub(super) struct Sketch {
    /// Its lower left corner, in metres across and up from the character's origin, and its size in metres.
    pub corner: Vec2,
    pub extent: Vec2,
    pub size: UVec2,
    /// Row by row from the bottom.
    pub texels: Vec<Texel>,
}

impl Sketch {
    /// What the body covers, in m².
    pub fn area(&self) -> f32 {
        let cover: f32 = self.texels.iter().map(|texel| f32::from(texel[2]) / 255.0).sum();
        cover / self.texels.len() as f32 * self.extent.element_product()
    }
}

/// A mesh in one pose.
pub(super) struct Sitter<'a> {
    pub mesh: &'a Mesh,
    pub vertices: &'a [Vertex],
    pub indices: &'a [u32],
    pub slots: &'a [u32],
}

/// What is nearest at one sample.
#[derive(Clone, Copy)]
struct Hit {
    nearness: f32,
    corners: [u32; 3],
    weights: Vec3,
}

impl Sitter<'_> {
    /// From radians anticlockwise from ahead and above the horizon, with `density` texels to the metre.
    pub fn sketch(&self, azimuth: f32, elevation: f32, density: f32) -> Sketch {
        let level = Vec2::from_angle(azimuth);
        let (right, to_eye) = (level.perp().extend(0.0), (level * elevation.cos()).extend(elevation.sin()));
        let view_from_character = Mat3::from_cols(right, to_eye.cross(right), to_eye).transpose();
        let mut points: Vec<Vec3> =
            self.vertices.iter().map(|it| view_from_character * it.position * density).collect();
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default().xy());
        let size = ((max - min + 2.0) / GRAIN as f32).ceil() * GRAIN as f32;
        let corner = min.midpoint(max) - 0.5 * size;
        points.iter_mut().for_each(|point| *point = (*point - corner.extend(0.0)) * FINENESS as f32 - 0.5);

        let width = size.x as usize;
        let hits = self.rasterise(&points, size.as_uvec2() * FINENESS as u32);
        let mut sums = vec![[0.0; CHANNELS]; hits.len() / (FINENESS * FINENESS)];
        for (y, row) in hits.chunks(width * FINENESS).enumerate() {
            for (x, hit) in row.iter().enumerate().filter_map(|(x, hit)| Some((x, hit.as_ref()?))) {
                self.add_sample(hit, view_from_character, &mut sums[y / FINENESS * width + x / FINENESS]);
            }
        }
        let byte = |sum: f32| (sum * (255.0 / (FINENESS * FINENESS) as f32) + 0.5) as u8;
        let texels = sums.into_iter().map(|sum| sum.map(byte)).collect();
        Sketch { corner: corner / density, extent: size / density, size: size.as_uvec2(), texels }
    }

    /// Samples lie at whole coordinates, and every point is at least a sample inside the edge.
    fn rasterise(&self, points: &[Vec3], size: UVec2) -> Vec<Option<Hit>> {
        let mut hits = vec![None::<Hit>; size.element_product() as usize];
        for &corners in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| points[index as usize]);
            let (area, material) = ((b - a).xy().perp_dot((c - a).xy()), self.vertices[corners[0] as usize].material);
            let surface = &self.mesh.materials[material as usize];
            if !(area > 0.0 || area < 0.0 && surface.is_double_sided) {
                continue;
            }
            let (first, last) = (a.min(b).min(c).xy().as_uvec2() + 1, a.max(b).max(c).xy().as_uvec2().min(size - 1));
            let (xs, ys) = (Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y));
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let (xs, ys) = (xs - x as f32, ys - y as f32);
                    let weights = Vec3::from(xs.cross(ys) / area);
                    let (nearness, hit) = (weights.dot(Vec3::new(a.z, b.z, c.z)), &mut hits[(y * size.x + x) as usize]);
                    if weights.min_element() >= 0.0
                        && hit.is_none_or(|hit| nearness > hit.nearness)
                        && (surface.cutoff == 0.0 || self.texel(corners, weights).is_some())
                    {
                        *hit = Some(Hit { nearness, corners, weights });
                    }
                }
            }
        }
        hits
    }

    fn texel(&self, corners: [u32; 3], weights: Vec3) -> Option<Vec3> {
        let [a, b, c] = corners.map(|index| &self.vertices[index as usize]);
        self.mesh.texel(a.material, a.uv * weights.x + b.uv * weights.y + c.uv * weights.z)
    }

    fn add_sample(&self, &Hit { corners, weights, .. }: &Hit, view_from_character: Mat3, sum: &mut [f32; CHANNELS]) {
        let vertices = corners.map(|index| &self.vertices[index as usize]);
        let normal = Mat3::from_cols(vertices[0].normal, vertices[1].normal, vertices[2].normal) * weights;
        let normal = view_from_character * normal.normalize_or_zero();
        let texel = self.texel(corners, weights).unwrap_or_default();
        (sum[0], sum[1], sum[2]) = (sum[0] + 0.5 + 0.5 * normal.x, sum[1] + 0.5 + 0.5 * normal.y, sum[2] + 1.0);
        // A simplified triangle may have corners of different materials, which shade into each other.
        for (vertex, weight) in vertices.into_iter().zip(weights.to_array()) {
            let tint = vertex.tint() * texel * weight;
            match self.slots.iter().position(|&slot| slot == vertex.material) {
                Some(slot) => sum[3 + slot] += tint.element_sum() / 3.0,
                None => {
                    let colour = tint * self.mesh.materials[vertex.material as usize].palette[0];
                    sum[3 + SLOTS..].iter_mut().zip(colour.to_array()).for_each(|(sum, channel)| *sum += channel);
                }
            }
        }
    }
}
