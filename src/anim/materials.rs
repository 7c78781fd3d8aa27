//! Reads the materials of a glTF file, and their textures.

use super::document::{extra, is_utf8};
use super::mesh::{Material, Mesh, linear};
use glam::{Vec3, Vec4};
use gltf::buffer::Data;
use gltf::material::AlphaMode;
use image::RgbaImage;
use std::path::Path;

/// Decoded, in bytes.
const ROOM_FOR_TEXTURES: usize = 1 << 30;

/// A mesh with no triangles yet, and a warning for each image that is left out. The last material serves primitives
/// that name none.
pub(super) fn read(document: &gltf::Document, buffers: &[Data], folder: Option<&Path>) -> (Mesh, Vec<String>) {
    let (mut textures, mut room_taken, mut warnings) = (Vec::new(), 0, Vec::new());
    let mut add_texture = |image: &gltf::Image<'_>| {
        let picture = match room_taken > ROOM_FOR_TEXTURES {
            true => Err("those before it take more than the limit of 1 GB".into()),
            false => decode(image, buffers, folder),
        };
        let picture =
            picture.map_err(|cause| warnings.push(format!("image {} is left out: {cause}", image.index()))).ok()?;
        room_taken += picture.len();
        textures.push(picture);
        Some(textures.len() - 1)
    };
    let (mut materials, mut texture_of_image) = (Vec::new(), vec![None; document.images().len()]);
    for material in document.materials() {
        let image = diffuse(&material).1.map(|info| info.texture().source());
        let texture = image.and_then(|it| *texture_of_image[it.index()].get_or_insert_with(|| add_texture(&it)));
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask | AlphaMode::Blend => material.alpha_cutoff().unwrap_or(0.5),
        };
        let (palette, is_double_sided) = (palette(&material), material.double_sided());
        materials.push(Material { palette, texture, cutoff, is_double_sided });
    }
    materials.push(Material { palette: vec![Vec3::splat(0.6)], ..Material::default() });
    (Mesh { materials, textures, ..Mesh::default() }, warnings)
}

/// Its colour and its texture, in either of glTF's two models of a surface.
pub(super) fn diffuse<'a>(material: &gltf::Material<'a>) -> (Vec4, Option<gltf::texture::Info<'a>>) {
    let usual = material.pbr_metallic_roughness();
    match material.pbr_specular_glossiness() {
        Some(older) => (older.diffuse_factor().into(), older.diffuse_texture()),
        None => (usual.base_color_factor().into(), usual.base_color_texture()),
    }
}

/// The colours in its `extras.palette`, or else its own.
fn palette(material: &gltf::Material<'_>) -> Vec<Vec3> {
    let written: Vec<String> = extra(material.extras(), "palette").unwrap_or_default();
    let colours = written.iter().filter_map(|hex| u32::from_str_radix(hex.trim_start_matches('#'), 16).ok());
    let palette = Vec::from_iter(colours.map(linear).take(Material::MOST_COLOURS));
    if palette.is_empty() { vec![diffuse(material).0.truncate()] } else { palette }
}

fn decode(image: &gltf::Image<'_>, buffers: &[Data], folder: Option<&Path>) -> Result<RgbaImage, String> {
    let picture = match image.source() {
        gltf::image::Source::View { view, .. } => {
            image::load_from_memory(&buffers[view.buffer().index()][view.offset()..][..view.length()])
        }
        gltf::image::Source::Uri { uri, .. } if !is_utf8(uri) => return Err(format!("the name {uri} is not UTF-8")),
        gltf::image::Source::Uri { uri, .. } => {
            let file = Data::from_source(gltf::buffer::Source::Uri(uri), folder);
            image::load_from_memory(&file.map_err(|error| format!("{uri}: {error}"))?)
        }
    };
    Ok(picture.map_err(|error| error.to_string())?.into_rgba8())
}
