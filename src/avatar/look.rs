//! What a representation hands to the renderer.

use super::cache::plain_data;
use crate::anim::{Bounds, Character, Vertex};
use glam::{UVec2, Vec4};
use serde::{Deserialize, Serialize};

/// The geometry, images and shader that draw an avatar at one level of detail, in its character's space.
///
/// It is drawn once for each person at that level. `docs/representations.md` says what a shader is given.
#[derive(Serialize, Deserialize)]
pub struct Look {
    #[serde(with = "plain_data")]
    pub(crate) vertices: Vec<Vertex>,
    #[serde(with = "plain_data")]
    pub(crate) indices: Vec<u32>,
    #[serde(with = "plain_data")]
    pub(crate) data: Vec<Vec4>,
    pub(crate) images: Images,
    pub(crate) shader: ShaderChoice,
    pub(crate) casts_shadow: bool,
    /// In every pose; and in those of the living, which culls better, since the dead lie long.
    pub(crate) bounds: [Bounds; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Images {
    None,
    OfTheCharacter,
    /// Linear RGBA, by layer and then level of its mipmap. An impostor is mostly empty, so it is kept as LZ4.
    Own {
        size: [u32; 2],
        layers: u32,
        levels: u32,
        #[serde(with = "plain_data")]
        texels: Vec<u8>,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShaderChoice {
    pub name: String,
    /// Unless it is one of Throng's own.
    pub source: Option<String>,
}

impl Look {
    /// The levels of a mipmap. An image of many pictures would run together in more.
    pub(crate) const MIP_LEVELS: u32 = 3;

    /// Some of a character's own vertices, which move with its skeleton. There are three indices for each triangle.
    pub fn skinned(character: &Character, vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        Self {
            bounds: character.bounds_of(&vertices),
            vertices,
            indices,
            data: Vec::new(),
            images: Images::OfTheCharacter,
            shader: ShaderChoice { name: "skinned".into(), source: None },
            casts_shadow: true,
        }
    }

    /// Vertices in metres that move as one body, and topple when the person dies.
    pub fn rigid(character: &Character, mut vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        vertices.iter_mut().for_each(|vertex| *vertex = vertex.fixed_to(character.animations().body_joint()));
        Self { images: Images::None, ..Self::skinned(character, vertices, indices) }.with_own_shader("rigid")
    }

    /// Draws it with this WGSL. A file `NAME.wgsl` in the scenario's folder of shaders takes its place.
    #[must_use]
    pub fn with_shader(self, name: &str, wgsl: &str) -> Self {
        Self { shader: ShaderChoice { name: name.into(), source: Some(wgsl.into()) }, ..self }
    }

    pub(super) fn with_own_shader(self, name: &str) -> Self {
        Self { shader: ShaderChoice { name: name.into(), source: None }, ..self }
    }

    /// Gives its shader these as the layers of `images`: linear RGBA, row by row. Mipmaps are added.
    ///
    /// # Panics
    /// If there is no layer, or one does not have `size` texels.
    #[must_use]
    pub fn with_images(self, size: UVec2, layers: &[Vec<[u8; 4]>]) -> Self {
        let count = size.as_usizevec2().element_product();
        assert!(count > 0 && !layers.is_empty() && layers.iter().all(|it| it.len() == count), "no images of {size}");
        let (levels, mut texels) = (Self::MIP_LEVELS.min(size.min_element().ilog2() + 1), Vec::new());
        for layer in layers {
            let mut level = layer.clone();
            for size in (0..levels).map(|number| size >> number) {
                texels.extend(level.as_flattened());
                level = halved(&level, size);
            }
        }
        let texels = lz4_flex::compress_prepend_size(&texels);
        Self { images: Images::Own { size: size.into(), layers: layers.len() as u32, levels, texels }, ..self }
    }

    /// Gives its shader these as `data`.
    #[must_use]
    pub fn with_data(self, data: Vec<Vec4>) -> Self {
        Self { data, ..self }
    }

    /// For a shader that puts vertices elsewhere. What reaches outside its bounds may be culled while it is in view.
    #[must_use]
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds: [bounds; 2], ..self }
    }

    /// It gets a blob for a shadow, and its shader needs no `shadow` entry point.
    #[must_use]
    pub fn with_blob_shadow(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// What holds it in every pose.
    pub fn bounds(&self) -> Bounds {
        self.bounds[0]
    }

    pub(crate) fn triangles(&self) -> usize {
        self.indices.len() / 3
    }
}

fn halved(texels: &[[u8; 4]], size: UVec2) -> Vec<[u8; 4]> {
    let width = size.x as usize;
    let rows = texels.chunks_exact(2 * width).map(|rows| rows.split_at(width));
    let squares = rows.flat_map(|(upper, lower)| upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0));
    let mean = |([a, b], [c, d]): (&[[u8; 4]; 2], &[[u8; 4]; 2])| {
        std::array::from_fn(|it| (([a[it], b[it], c[it], d[it]].map(u16::from).iter().sum::<u16>() + 2) / 4) as u8)
    };
    squares.map(mean).collect()
}
