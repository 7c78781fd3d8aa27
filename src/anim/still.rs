//! A glTF file as it stands, with every node's transform applied: x east, y north and z up.

use super::import::Model;
use super::mesh::Mesh;
use glam::{Mat3, Mat4, Vec3};
use std::path::Path;

pub(crate) struct Still {
    pub mesh: Mesh,
    pub warnings: Vec<String>,
    /// Of its vertices.
    skinned_share: f32,
    has_clips: bool,
}

impl Still {
    /// Files that the model refers to are looked for in `folder`.
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, String> {
        let Model { skeleton, mut mesh, clips, warnings, skinned_vertices, parts, .. } = Model::read(bytes, folder)?;
        let ground_from_scene = Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
        let palette: Vec<Mat4> = skeleton.palette(&skeleton.rest).iter().map(|it| ground_from_scene * *it).collect();
        let for_normals: Vec<Mat3> = palette.iter().map(|it| Mat3::from_mat4(*it).inverse().transpose()).collect();
        for vertex in &mut mesh.vertices {
            vertex.position = vertex.skinned(&palette);
            vertex.normal = (for_normals[usize::from(vertex.joints[0])] * vertex.normal).normalize_or_zero();
        }

        let mut is_scenery = vec![true; mesh.indices.len() / 3];
        let aids = || parts.iter().filter(|part| part.names.iter().any(|name| names_navigation_mesh(name)));
        // A file that is only a navigation mesh is its own floor.
        if aids().map(|part| part.triangles.len()).sum::<usize>() < is_scenery.len() {
            aids().for_each(|part| is_scenery[part.triangles.clone()].fill(false));
        }
        mesh.keep_triangles(&is_scenery, &palette);
        if mesh.indices.is_empty() {
            return Err("none of its triangles has finite corners".into());
        }
        let skinned_share = skinned_vertices as f32 / mesh.vertices.len() as f32;
        Ok(Self { mesh, warnings, skinned_share, has_clips: !clips.is_empty() })
    }

    /// Counter-clockwise from the side that shows.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.mesh
            .indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|it| it.map(|index| self.mesh.vertices[index as usize].position))
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        self.triangles().flatten().fold([Vec3::MAX, Vec3::MIN], |[min, max], it| [min.min(it), max.max(it)])
    }

    /// A level may have a flag that waves, but it is far wider than tall; or a door that swings, but it is a room wide.
    pub fn is_character(&self) -> bool {
        const ROOM: f32 = 5.0; // m
        let [min, max] = self.bounds();
        let width = (max - min).truncate().min_element();
        let may_be_a_body =
            width < 2.0 * (max.z - min.z) && (self.skinned_share > 0.0 || self.has_clips && width < ROOM);
        may_be_a_body || self.skinned_share > 0.9
    }
}

fn names_navigation_mesh(name: &str) -> bool {
    let letters = name.to_lowercase().replace(['-', '_', ' '], "");
    letters.contains("navmesh") || letters.contains("navigationmesh")
}
