//! Opens a glTF file, and refuses the faults on which the `gltf` crate would panic.

use gltf::accessor::{DataType, Dimensions};
use gltf::animation::Property;
use gltf::buffer::{Data, Source};
use gltf::json::validation::Checked;
use gltf::{Accessor, Document, Semantic};
use std::path::Path;

const MOST_ELEMENTS: usize = 1 << 24;
/// Of all the files that one names, in bytes.
const LARGEST_PARTS: u64 = 2 << 30;

/// The document and its buffers, which are looked for in `folder`.
pub(super) fn open(bytes: &[u8], folder: Option<&Path>) -> Result<(Document, Vec<Data>), String> {
    let unreadable = |error| match error {
        gltf::Error::Io(_) | gltf::Error::Binary(_) => format!("it is cut short or damaged ({error})"),
        _ => format!("it is no glTF that Throng can read: {error}"),
    };
    if bytes.starts_with(b"glTF") && bytes.get(8..12).is_some_and(|size| size[0] < 12 && size[1..] == [0; 3]) {
        return Err("its header gives an impossible length".into());
    }
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes).map_err(unreadable)?;
    let mut json = document.into_json();
    waive_extensions(&mut json)?;
    check_references(&json)?;
    check_files(&json, folder.unwrap_or(Path::new("")))?;
    let document = Document::from_json(json).map_err(unreadable)?;
    let buffers = gltf::import_buffers(&document, folder, blob).map_err(|error| {
        let files = document.buffers().filter_map(|buffer| match buffer.source() {
            Source::Uri(uri) if !uri.starts_with("data:") => Some(format!(" {uri}")),
            _ => None,
        });
        format!("cannot read its buffers{}: {error}", files.collect::<String>())
    })?;
    check_extents(&document, &buffers)?;
    check_types(&document)?;
    Ok((document, buffers))
}

/// Does without the required extensions that change only how a surface looks, and refuses the others.
fn waive_extensions(json: &mut gltf::json::Root) -> Result<(), String> {
    const COSMETIC: [&str; 4] = ["KHR_materials_", "KHR_lights_", "KHR_texture_", "EXT_texture_"];
    let required = std::mem::take(&mut json.extensions_required);
    if let Some(name) = required.iter().find(|name| !COSMETIC.iter().any(|start| name.starts_with(start))) {
        return Err(format!(
            "it needs the extension {name}; export it without compression, quantisation or instancing"
        ));
    }
    // A texture that only an extension supplies, as WebP or KTX2, gets an image that is then left out with a warning.
    let (uri, count) = (Some("data:;base64,".into()), json.images.len());
    for texture in json.textures.iter_mut().filter(|texture| texture.source.value() >= count) {
        texture.source = gltf::json::Index::new(count as u32);
    }
    let extras = Default::default();
    json.images.push(gltf::json::Image {
        uri,
        buffer_view: None,
        mime_type: None,
        name: None,
        extensions: None,
        extras,
    });
    Ok(())
}

/// One key of an object's `extras`, if it is there and has the right form.
pub(super) fn extra<T: serde::de::DeserializeOwned>(extras: &gltf::json::Extras, key: &str) -> Option<T> {
    let mut object: serde_json::Value = serde_json::from_str(extras.as_ref()?.get()).ok()?;
    serde_json::from_value(object.get_mut(key)?.take()).ok()
}

pub(super) fn is_utf8(uri: &str) -> bool {
    urlencoding::decode(uri).is_ok()
}

fn refuse_first<T>(items: &[T], name: &str, fault: &str, is_faulty: impl Fn(&T) -> bool) -> Result<(), String> {
    items.iter().position(is_faulty).map_or(Ok(()), |index| Err(format!("{name} {index} {fault}")))
}

/// The `gltf` crate would read a device or a pipe for ever. One that is missing is told of when it is needed.
fn check_files(json: &gltf::json::Root, folder: &Path) -> Result<(), String> {
    let uris = json.buffers.iter().flat_map(|it| &it.uri).chain(json.images.iter().flat_map(|it| &it.uri));
    let mut bytes = 0;
    for uri in uris.filter(|uri| !uri.starts_with("data:")) {
        let name = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).map(Into::into);
        let Ok(facts) = folder.join(&*name.or(urlencoding::decode(uri).ok()).unwrap_or_default()).metadata() else {
            continue;
        };
        bytes += facts.len();
        if !facts.is_file() && !facts.is_dir() || bytes > LARGEST_PARTS {
            return Err(format!("it names {uri}, but may name only plain files, of {} GB in all", LARGEST_PARTS >> 30));
        }
    }
    Ok(())
}

fn check_references(json: &gltf::json::Root) -> Result<(), String> {
    refuse_first(&json.meshes, "mesh", "names an accessor that is not there", |mesh| {
        mesh.primitives.iter().flat_map(|it| it.attributes.values()).any(|it| it.value() >= json.accessors.len())
    })?;
    refuse_first(&json.animations, "animation", "moves a node or property that is not there", |animation| {
        let mut targets = animation.channels.iter().map(|channel| &channel.target);
        targets.any(|target| target.node.value() >= json.nodes.len() || target.path == Checked::Invalid)
    })?;
    refuse_first(&json.images, "image", "has neither a uri nor a buffer view with a type", |image| {
        if image.buffer_view.is_some() { image.mime_type.is_none() } else { image.uri.is_none() }
    })?;
    refuse_first(&json.buffers, "buffer", "has a name that is not UTF-8", |it| {
        it.uri.as_ref().is_some_and(|uri| !is_utf8(uri))
    })?;
    refuse_first(&json.materials, "material", "names a texture that is not there", |material| {
        let older =
            material.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref()?.diffuse_texture.as_ref());
        older.is_some_and(|texture| texture.index.value() >= json.textures.len())
    })?;
    refuse_first(&json.skins, "skin", "has no joints", |skin| skin.joints.is_empty())
}

fn check_extents(document: &Document, buffers: &[Data]) -> Result<(), String> {
    refuse_first(&document.views().collect::<Vec<_>>(), "buffer view", "reaches past the end of its buffer", |view| {
        view.offset().saturating_add(view.length()) > buffers[view.buffer().index()].len()
    })?;
    refuse_first(&document.accessors().collect::<Vec<_>>(), "accessor", "is empty, or does not fit its data", |it| {
        let fits = |view: gltf::buffer::View<'_>| {
            let stride = view.stride().unwrap_or(it.size());
            stride >= it.size() && it.offset().saturating_add(stride * (it.count() - 1) + it.size()) <= view.length()
        };
        let has_sound_count = (1..MOST_ELEMENTS).contains(&it.count());
        !(has_sound_count
            && it.view().is_none_or(fits)
            && it.sparse().is_none_or(|few| (1..=it.count()).contains(&few.count())))
    })
}

fn check_types(document: &Document) -> Result<(), String> {
    use {DataType::*, Dimensions::*};
    let expect = |accessor: Accessor<'_>, role: &str, shapes: &[Dimensions], types: &[DataType]| {
        let is_right = shapes.contains(&accessor.dimensions()) && types.contains(&accessor.data_type());
        is_right.then_some(()).ok_or_else(|| format!("accessor {} has the wrong type for {role}", accessor.index()))
    };
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        primitive.indices().map_or(Ok(()), |indices| expect(indices, "indices", &[Scalar], &[U8, U16, U32]))?;
        for (semantic, accessor) in primitive.attributes() {
            match semantic {
                Semantic::Positions | Semantic::Normals => expect(accessor, "positions or normals", &[Vec3], &[F32])?,
                Semantic::Colors(_) => expect(accessor, "colours", &[Vec3, Vec4], &[U8, U16, F32])?,
                Semantic::TexCoords(_) => expect(accessor, "texture coordinates", &[Vec2], &[U8, U16, F32])?,
                Semantic::Joints(_) => expect(accessor, "joints", &[Vec4], &[U8, U16])?,
                Semantic::Weights(_) => expect(accessor, "weights", &[Vec4], &[U8, U16, F32])?,
                _ => {}
            }
        }
    }
    for channel in document.animations().flat_map(|animation| animation.channels()) {
        let (keys, any_but_u32) = (channel.sampler().output(), [I8, U8, I16, U16, F32]);
        expect(channel.sampler().input(), "times", &[Scalar], &[F32])?;
        match channel.target().property() {
            Property::Translation | Property::Scale => expect(keys, "translations or scales", &[Vec3], &[F32])?,
            Property::Rotation => expect(keys, "rotations", &[Vec4], &any_but_u32)?,
            Property::MorphTargetWeights => expect(keys, "morph weights", &[Scalar], &any_but_u32)?,
        }
    }
    let mut bind_matrices = document.skins().filter_map(|skin| skin.inverse_bind_matrices());
    bind_matrices.try_for_each(|matrices| expect(matrices, "bind matrices", &[Mat4], &[F32]))
}

#[cfg(test)]
mod tests {
    use crate::anim::Still;
    use serde_json::{Value, json};

    fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                items.iter().enumerate().take(7).for_each(|(at, it)| leaves(it, format!("{path}/{at}"), found))
            }
            Value::Object(items) => items.iter().for_each(|(key, it)| leaves(it, format!("{path}/{key}"), found)),
            _ => found.push(path),
        }
    }

    #[test]
    fn no_wrong_value_in_a_file_causes_a_panic() {
        let glb = gltf::Glb::from_slice(include_bytes!("../../assets/characters/man.glb")).unwrap();
        let (mut sound, mut paths, mut refused) = (serde_json::from_slice::<Value>(&glb.json).unwrap(), Vec::new(), 0);
        sound["animations"].as_array_mut().unwrap().truncate(1);
        leaves(&sound, String::new(), &mut paths);
        for path in &paths {
            let is_text = sound.pointer(path).unwrap().is_string();
            for wrong in if is_text { [json!("VEC2"), json!("%ff")] } else { [json!(0), json!(5126)] } {
                let mut damaged = sound.clone();
                *damaged.pointer_mut(path).unwrap() = wrong;
                let bytes =
                    gltf::Glb { json: damaged.to_string().into_bytes().into(), ..glb.clone() }.to_vec().unwrap();
                refused += usize::from(Still::read(&bytes, None).is_err());
            }
        }
        assert!(refused > paths.len() / 4);
    }
}
