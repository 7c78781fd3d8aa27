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
/// They become the layers of one texture, of which desktop GPUs allow so many.
const MOST_TEXTURES: usize = 2048;

/// A mesh with no triangles yet, and a warning for each image that is left out. The last material serves primitives
/// that name none.
pub(super) fn read(document: &gltf::Document, buffers: &[Data], folder: Option<&Path>) -> (Mesh, Vec<String>) {
    let (mut textures, mut room_taken, mut warnings) = (Vec::new(), 0, Vec::new());
    let mut add_texture = |image: &gltf::Image<'_>| {
        let picture = if room_taken > ROOM_FOR_TEXTURES {
            Err("those before it take more than the limit of 1 GB".into())
        } else if textures.len() == MOST_TEXTURES {
            Err(format!("those before it reach the limit of {MOST_TEXTURES} textures"))
        } else {
            decode(image, buffers, folder)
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_texture_past_the_limit_is_left_out_with_a_warning() {
        let mut png = std::io::Cursor::new(Vec::new());
        RgbaImage::new(1, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
        let (png, numbers) = (png.into_inner(), 0..2049);
        let material = |index| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
        let file = json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "byteLength": png.len() }],
            "bufferViews": [{ "buffer": 0, "byteLength": png.len() }],
            "images": vec![json!({ "bufferView": 0, "mimeType": "image/png" }); numbers.len()],
            "textures": Vec::from_iter(numbers.clone().map(|source| json!({ "source": source }))),
            "materials": Vec::from_iter(numbers.map(material)),
        });
        let document = gltf::Gltf::from_slice(file.to_string().as_bytes()).unwrap().document;
        let (mesh, warnings) = read(&document, &[Data(png)], None);
        assert_eq!([2047, 2048].map(|number| mesh.materials[number].texture), [Some(2047), None]);
        assert_eq!(warnings, ["image 2048 is left out: those before it reach the limit of 2048 textures"]);
    }
}
