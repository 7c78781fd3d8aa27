//! Reads the skeleton, mesh and clips of a glTF file.

use super::animation::Animation;
use super::document::is_utf8;
use super::mesh::{Material, Mesh, Vertex};
use super::skeleton::{Joint, Skeleton};
use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::buffer::Data;
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use std::ops::Range;
use std::path::Path;

/// Counted once for each node that shows them, so that they fit in one GPU buffer.
const MOST_VERTICES: usize = 4_000_000;
const MOST_TRIANGLES: usize = 8_000_000;
/// Decoded, in bytes.
const ROOM_FOR_TEXTURES: usize = 1 << 30;

pub(super) struct Model {
    pub skeleton: Skeleton,
    pub mesh: Mesh,
    pub clips: Vec<Animation>,
    pub warnings: Vec<String>,
    pub skinned_vertices: usize,
    /// The joints of the skins that have no bind matrices.
    pub unbound: Vec<Range<usize>>,
    pub parts: Vec<Part>,
    /// How common the file says its character is in a crowd, in `asset.extras.share`.
    pub share: Option<f32>,
}

/// The triangles that one node shows.
pub(super) struct Part {
    /// Of the node and of its mesh.
    pub names: Vec<String>,
    pub triangles: Range<usize>,
}

/// One key of an object's `extras`, if it is there and has the right form.
pub(super) fn extra<T: serde::de::DeserializeOwned>(extras: &gltf::json::Extras, key: &str) -> Option<T> {
    let mut object: serde_json::Value = serde_json::from_str(extras.as_ref()?.get()).ok()?;
    serde_json::from_value(object.get_mut(key)?.take()).ok()
}

impl Model {
    /// Files that the model refers to are looked for in `folder`.
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, String> {
        let (document, buffers) = super::document::open(bytes, folder)?;
        let clips =
            document.animations().map(|animation| Animation::new(&animation, &buffers)).collect::<Result<_, _>>()?;
        let mut model = Self {
            skeleton: Skeleton::new(&document)?,
            mesh: Mesh::default(),
            clips,
            warnings: Vec::new(),
            skinned_vertices: 0,
            unbound: Vec::new(),
            parts: Vec::new(),
            share: extra(&document.as_json().asset.extras, "share"),
        };
        model.add_materials(&document, &buffers, folder);

        let nodes: Vec<gltf::Node<'_>> = document.nodes().collect();
        let mut first_joint_of_skin = vec![None; document.skins().len()];
        for (node, _) in model.skeleton.order.clone() {
            let Some(mesh) = nodes[node].mesh() else { continue };
            let joints = &mut model.skeleton.joints;
            let binding = match nodes[node].skin() {
                Some(skin) => {
                    let first =
                        *first_joint_of_skin[skin.index()].get_or_insert_with(|| add_skin(joints, &skin, &buffers));
                    let binding = first..first + skin.joints().count();
                    model.unbound.extend(skin.inverse_bind_matrices().is_none().then(|| binding.clone()));
                    binding
                }
                None => {
                    joints.push(Joint { node, node_from_mesh: Mat4::IDENTITY });
                    joints.len() - 1..joints.len()
                }
            };
            let first_triangle = model.mesh.indices.len() / 3;
            let is_surface = |mode| matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
            for primitive in mesh.primitives().filter(|primitive| is_surface(primitive.mode())) {
                let added = model.add_primitive(&primitive, &buffers, binding.clone(), nodes[node].skin().is_some());
                added.map_err(|cause| format!("mesh {} {cause}", mesh.index()))?;
                if model.mesh.vertices.len() > MOST_VERTICES || model.mesh.indices.len() > 3 * MOST_TRIANGLES {
                    return Err(format!("it has more than {MOST_VERTICES} vertices or {MOST_TRIANGLES} triangles"));
                }
            }
            let names = [nodes[node].name(), mesh.name()].into_iter().flatten().map(Into::into).collect();
            model.parts.push(Part { names, triangles: first_triangle..model.mesh.indices.len() / 3 });
        }
        if model.mesh.indices.is_empty() {
            return Err("it has no triangles".into());
        }
        Ok(model)
    }

    /// The last material serves primitives that name none.
    fn add_materials(&mut self, document: &gltf::Document, buffers: &[Data], folder: Option<&Path>) {
        let mut texture_of_image = vec![None; document.images().len()];
        for material in document.materials() {
            let (colour, texture) = diffuse(&material);
            let palette: Vec<String> = extra(material.extras(), "palette").unwrap_or_default();
            let mut palette: Vec<Vec3> = palette
                .iter()
                .filter_map(|hex| u32::from_str_radix(hex.trim_start_matches('#'), 16).ok())
                .map(linear)
                .collect();
            if palette.is_empty() {
                palette.push(colour.truncate());
            }
            let texture = texture.and_then(|info| {
                let image = info.texture().source();
                *texture_of_image[image.index()].get_or_insert_with(|| self.add_texture(&image, buffers, folder))
            });
            let cutoff = match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask | AlphaMode::Blend => material.alpha_cutoff().unwrap_or(0.5),
            };
            palette.truncate(Material::MOST_COLOURS);
            self.mesh.materials.push(Material { palette, texture, cutoff, is_double_sided: material.double_sided() });
        }
        self.mesh.materials.push(Material { palette: vec![Vec3::splat(0.6)], ..Material::default() });
    }

    fn add_texture(&mut self, image: &gltf::Image<'_>, buffers: &[Data], folder: Option<&Path>) -> Option<usize> {
        let taken: usize = self.mesh.textures.iter().map(|texture| texture.len()).sum();
        let decoded = match image.source() {
            _ if taken > ROOM_FOR_TEXTURES => Err("those before it take more than the limit of 1 GB".into()),
            gltf::image::Source::View { view, .. } => {
                Ok(buffers[view.buffer().index()][view.offset()..][..view.length()].to_vec())
            }
            gltf::image::Source::Uri { uri, .. } if !is_utf8(uri) => Err(format!("the name {uri} is not UTF-8")),
            gltf::image::Source::Uri { uri, .. } => Data::from_source(gltf::buffer::Source::Uri(uri), folder)
                .map(|data| data.0)
                .map_err(|error| format!("{uri}: {error}")),
        };
        match decoded.and_then(|bytes| image::load_from_memory(&bytes).map_err(|error| error.to_string())) {
            Ok(picture) => self.mesh.textures.push(picture.into_rgba8()),
            Err(cause) => {
                self.warnings.push(format!("image {} is left out: {cause}", image.index()));
                return None;
            }
        }
        Some(self.mesh.textures.len() - 1)
    }

    fn add_primitive(
        &mut self,
        primitive: &gltf::Primitive<'_>,
        buffers: &[Data],
        joints: Range<usize>,
        is_skinned: bool,
    ) -> Result<(), &'static str> {
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let material = primitive.material().index().unwrap_or(self.mesh.materials.len() - 1) as u32;
        let first_joint = u16::try_from(joints.end).map(|_| joints.start as u16).map_err(|_| "has too many joints")?;
        let vertex =
            |position: [f32; 3]| Vertex { material, ..Vertex::new(position.into(), Vec3::ZERO) }.fixed_to(first_joint);
        let mut vertices: Vec<Vertex> = reader.read_positions().ok_or("has no positions")?.map(vertex).collect();
        let indices: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..vertices.len() as u32).collect(), |indices| indices.into_u32().collect());
        let indices = triangle_list(&indices, primitive.mode());
        if indices.iter().any(|&index| index as usize >= vertices.len()) {
            return Err("has a triangle with a vertex that is not there");
        }
        match reader.read_normals() {
            Some(normals) => {
                vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| vertex.normal = normal.into())
            }
            None => add_face_normals(&mut vertices, &indices),
        }
        if let Some(colours) = reader.read_colors(0) {
            vertices.iter_mut().zip(colours.into_rgba_u8()).for_each(|(vertex, colour)| vertex.colour = colour);
        }
        if let Some(texture) = diffuse(&primitive.material()).1 {
            let placed = |uv: Vec2| {
                let Some(it) = texture.texture_transform() else { return uv };
                Vec2::from_angle(-it.rotation()).rotate(uv * Vec2::from(it.scale())) + Vec2::from(it.offset())
            };
            let uvs = reader.read_tex_coords(texture.tex_coord()).into_iter().flat_map(|uvs| uvs.into_f32());
            vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uv = placed(uv.into()));
        }
        let pulls_of_set = |set| Some(reader.read_joints(set)?.into_u16().zip(reader.read_weights(set)?.into_f32()));
        let (mut sets, mut pulls) = (Vec::from_iter((0..).map_while(pulls_of_set)), Vec::new());
        for vertex in vertices.iter_mut().filter(|_| is_skinned) {
            let all = sets
                .iter_mut()
                .filter_map(Iterator::next)
                .flat_map(|(joints, weights)| joints.into_iter().zip(weights));
            pulls.clear();
            pulls.extend(all.filter(|&(_, weight)| weight > 0.0 && weight.is_finite()));
            if pulls.iter().any(|&(joint, _)| usize::from(joint) >= joints.len()) {
                return Err("has a vertex on a joint that its skin lacks");
            }
            pulls.iter_mut().for_each(|(joint, _)| *joint += first_joint);
            vertex.hang_on(&mut pulls);
        }
        self.skinned_vertices += if is_skinned { vertices.len() } else { 0 };
        let first_vertex = self.mesh.vertices.len() as u32;
        self.mesh.indices.extend(indices.iter().map(|index| first_vertex + index));
        self.mesh.vertices.append(&mut vertices);
        Ok(())
    }
}

/// Its colour and its texture, in either of glTF's two models of a surface.
fn diffuse<'a>(material: &gltf::Material<'a>) -> (Vec4, Option<gltf::texture::Info<'a>>) {
    let usual = material.pbr_metallic_roughness();
    match material.pbr_specular_glossiness() {
        Some(older) => (older.diffuse_factor().into(), older.diffuse_texture()),
        None => (usual.base_color_factor().into(), usual.base_color_texture()),
    }
}

/// Three indices for each triangle.
fn triangle_list(indices: &[u32], mode: Mode) -> Vec<u32> {
    let runs = indices.array_windows();
    match mode {
        Mode::TriangleStrip => {
            runs.enumerate().flat_map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => runs.flat_map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices[..indices.len() / 3 * 3].to_vec(),
    }
}

/// Returns the number of the skin's first joint.
fn add_skin(joints: &mut Vec<Joint>, skin: &gltf::Skin<'_>, buffers: &[Data]) -> usize {
    let reader = skin.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let matrices = reader.read_inverse_bind_matrices().into_iter().flatten().map(|it| Mat4::from_cols_array_2d(&it));
    let (first, matrices) = (joints.len(), matrices.chain(std::iter::repeat(Mat4::IDENTITY)));
    joints
        .extend(skin.joints().zip(matrices).map(|(node, node_from_mesh)| Joint { node: node.index(), node_from_mesh }));
    first
}

fn add_face_normals(vertices: &mut [Vertex], indices: &[u32]) {
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| vertices[index as usize].position);
        corners.iter().for_each(|&index| vertices[index as usize].normal += (b - a).cross(c - a));
    }
    vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
}

/// An sRGB colour written as 0xRRGGBB, in linear light.
pub(crate) fn linear(hex: u32) -> Vec3 {
    let [_, channels @ ..] = hex.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    Vec3::from(channels).map(|it| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}
