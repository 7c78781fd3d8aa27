//! Reads the skeleton, mesh and clips of a glTF file.

use super::animation::Animation;
use super::document::extra;
use super::materials::{self, diffuse};
use super::mesh::{Mesh, Vertex};
use super::skeleton::{Joint, Skeleton};
use glam::{Mat4, Vec2, Vec3};
use gltf::buffer::Data;
use gltf::mesh::Mode;
use std::ops::Range;
use std::path::Path;

/// Counted once for each node that shows them, so that they fit in one GPU buffer.
const MOST_VERTICES: usize = 4_000_000;
const MOST_TRIANGLES: usize = 8_000_000;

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

impl Model {
    /// Files that the model refers to are looked for in `folder`.
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, String> {
        let (document, buffers) = super::document::open(bytes, folder)?;
        let clips =
            document.animations().map(|animation| Animation::new(&animation, &buffers)).collect::<Result<_, _>>()?;
        let skeleton = Skeleton::new(&document)?;
        let (mesh, warnings) = materials::read(&document, &buffers, folder);
        let share = extra(&document.as_json().asset.extras, "share");
        let mut model = Self {
            skeleton,
            mesh,
            clips,
            warnings,
            skinned_vertices: 0,
            unbound: Vec::new(),
            parts: Vec::new(),
            share,
        };

        let nodes: Vec<gltf::Node<'_>> = document.nodes().collect();
        let mut joints_of_skin = vec![None; document.skins().len()];
        for (node, _) in model.skeleton.order.clone() {
            let Some(mesh) = nodes[node].mesh() else { continue };
            let joints = match nodes[node].skin() {
                Some(skin) => {
                    joints_of_skin[skin.index()].get_or_insert_with(|| model.add_skin(&skin, &buffers)).clone()
                }
                None => model.add_joints([Joint { node, node_from_mesh: Mat4::IDENTITY }]),
            };
            model.add_part(&nodes[node], &mesh, &buffers, joints)?;
        }
        if model.mesh.indices.is_empty() {
            return Err("it has no triangles".into());
        }
        Ok(model)
    }

    /// Returns the numbers of its joints.
    fn add_skin(&mut self, skin: &gltf::Skin<'_>, buffers: &[Data]) -> Range<usize> {
        let reader = skin.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let matrices =
            reader.read_inverse_bind_matrices().into_iter().flatten().map(|it| Mat4::from_cols_array_2d(&it));
        let nodes = skin.joints().zip(matrices.chain(std::iter::repeat(Mat4::IDENTITY)));
        let joints = self.add_joints(nodes.map(|(node, node_from_mesh)| Joint { node: node.index(), node_from_mesh }));
        self.unbound.extend(skin.inverse_bind_matrices().is_none().then(|| joints.clone()));
        joints
    }

    /// Returns their numbers.
    fn add_joints(&mut self, joints: impl IntoIterator<Item = Joint>) -> Range<usize> {
        let first = self.skeleton.joints.len();
        self.skeleton.joints.extend(joints);
        first..self.skeleton.joints.len()
    }

    /// The `mesh` that a `node` shows, which hangs on `joints`.
    fn add_part(
        &mut self,
        node: &gltf::Node<'_>,
        mesh: &gltf::Mesh<'_>,
        buffers: &[Data],
        joints: Range<usize>,
    ) -> Result<(), String> {
        let first_triangle = self.mesh.indices.len() / 3;
        let is_surface = |mode| matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        for primitive in mesh.primitives().filter(|primitive| is_surface(primitive.mode())) {
            let added = self.add_primitive(&primitive, buffers, joints.clone(), node.skin().is_some());
            added.map_err(|cause| format!("mesh {} {cause}", mesh.index()))?;
            if self.mesh.vertices.len() > MOST_VERTICES || self.mesh.indices.len() > 3 * MOST_TRIANGLES {
                return Err(format!("it has more than {MOST_VERTICES} vertices or {MOST_TRIANGLES} triangles"));
            }
        }
        let names = [node.name(), mesh.name()].into_iter().flatten().map(Into::into).collect();
        self.parts.push(Part { names, triangles: first_triangle..self.mesh.indices.len() / 3 });
        Ok(())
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

fn add_face_normals(vertices: &mut [Vertex], indices: &[u32]) {
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| vertices[index as usize].position);
        corners.iter().for_each(|&index| vertices[index as usize].normal += (b - a).cross(c - a));
    }
    vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::testing::{Variant, bytes_of};
    use serde_json::json;

    #[test]
    fn a_skin_with_no_bind_matrices_is_noted_once_however_many_nodes_wear_it() {
        let (mut variant, folder) = (Variant::of("man"), tempfile::tempdir().unwrap());
        variant.json["skins"][0].as_object_mut().unwrap().remove("inverseBindMatrices");
        let twin = variant.push("nodes", json!({ "mesh": 0, "skin": 0 }));
        variant.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(twin.into());
        let model = Model::read(&bytes_of(&variant.save(&folder)), None).unwrap();
        assert_eq!((model.parts.len(), model.unbound.len(), model.skeleton.joints.len()), (2, 1, 23));
    }
}
