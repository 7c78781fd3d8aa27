//! The character's own triangles: all of them, fewer, or standing still.

use super::{RepresentationKind, STATIC};
use crate::anim::{Character, Vertex};
use crate::avatar::{Images, Look, cache};
use crate::sim::Parameter;
use glam::{Mat4, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use std::collections::HashMap;

const fn triangles(default: f64) -> Parameter {
    Parameter::new("triangles", "", 12.0..=1e7, default, "the most that it has").whole()
}

pub(super) fn skinned() -> RepresentationKind {
    RepresentationKind::new("skinned", "the full mesh, on its skeleton", &[], |_| {
        |character: &Character| {
            let (vertices, indices) = thinned(character, usize::MAX);
            Look::skinned(character, vertices, indices)
        }
    })
}

pub(super) fn simplified() -> RepresentationKind {
    RepresentationKind::new("simplified", "fewer triangles, on the same skeleton", &[triangles(1500.0)], |values| {
        let triangles = values.get("triangles") as usize;
        move |character: &Character| {
            cache::remember(&format!("simplified {triangles}"), character, || {
                let (vertices, indices) = thinned(character, triangles);
                Look::skinned(character, vertices, indices)
            })
        }
    })
}

pub(super) fn unmoving() -> RepresentationKind {
    RepresentationKind::new(STATIC, "the mesh as it stands, or that of another `file`", &[triangles(500.0)], |values| {
        let triangles = values.get("triangles") as usize;
        move |character: &Character| {
            let (vertices, indices) = thinned(character, triangles);
            let standing = character.posed(&vertices, character.animations().idle(), 0.0);
            let mut look = Look::rigid(character, standing, indices);
            look.images = Images::OfTheCharacter;
            look
        }
    })
}

/// At most `triangles` of the mesh's, which keep its shape and the borders of its colours, in a fast order to draw.
pub(super) fn thinned(character: &Character, triangles: usize) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut indices) = (character.vertices().to_vec(), character.indices().to_vec());
    if indices.len() / 3 > triangles {
        simplify(character, &mut vertices, &mut indices, triangles);
        if !character.mesh.textures.is_empty() {
            keep_to_one_chart(character, &mut vertices, &mut indices);
        }
    }
    meshopt::optimize_vertex_cache_in_place(&mut indices, vertices.len());
    (meshopt::optimize_vertex_fetch(&mut indices, &vertices), indices)
}

/// A simplified triangle with corners in different charts of a texture would show all that lies between them. So a
/// corner that is the odd one out gets a vertex of its own, with the texel of another.
fn keep_to_one_chart(character: &Character, vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    let charts = charts(character);
    for corners in indices.as_chunks_mut::<3>().0 {
        let model =
            if charts[corners[1] as usize] == charts[corners[2] as usize] { corners[1] } else { corners[0] } as usize;
        for corner in corners.iter_mut().filter(|corner| charts[**corner as usize] != charts[model]) {
            let Vertex { uv, material, .. } = vertices[model];
            vertices.push(Vertex { uv, material, ..vertices[*corner as usize] });
            *corner = vertices.len() as u32 - 1;
        }
    }
}

/// For each vertex, a number that it shares with all that it is joined to without a seam in the texture.
fn charts(character: &Character) -> Vec<usize> {
    fn root(parents: &mut [usize], mut member: usize) -> usize {
        while parents[member] != member {
            (parents[member], member) = (parents[parents[member]], parents[member]);
        }
        member
    }
    let mut firsts = HashMap::new();
    let first_alike = |(number, it): (usize, &Vertex)| {
        let place = (it.position.to_array().map(f32::to_bits), it.uv.to_array().map(f32::to_bits), it.material);
        *firsts.entry(place).or_insert(number)
    };
    let mut parents = Vec::from_iter(character.vertices().iter().enumerate().map(first_alike));
    for corners in character.indices().as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| root(&mut parents, corner as usize));
        (parents[b], parents[c]) = (a, a);
    }
    (0..parents.len()).map(|vertex| root(&mut parents, vertex)).collect()
}

/// The vertices that stay move to where they best stand in for those that go, or limbs would wither.
fn simplify(character: &Character, vertices: &mut [Vertex], indices: &mut Vec<u32>, triangles: usize) {
    /// How much a change of material, of colour and of normal count beside a change of shape.
    const WEIGHTS: [f32; 9] = [0.4, 0.4, 0.4, 0.1, 0.1, 0.1, 0.06, 0.06, 0.06];
    // Parts may be modelled in different spaces, so they are compared as they stand.
    let idle = character.animations().idle();
    let standing = character.posed(vertices, idle, 0.0);
    let paint = |vertex: &Vertex| {
        let material = [1, 2, 4].map(|bit| f32::from(vertex.material & bit > 0));
        let colour = character.mesh.texel(vertex.material, vertex.uv).unwrap_or_default() * vertex.tint();
        [material, colour.powf(0.5).into(), vertex.normal.into()]
    };
    let mut paints: Vec<[[f32; 3]; 3]> = standing.iter().map(paint).collect();
    let mut positions = Vec::from_iter(standing.iter().map(|vertex| vertex.position.to_array()));
    let (attributes, options) =
        (paints.as_flattened_mut().as_flattened_mut(), SimplifyOptions::Permissive | SimplifyOptions::RegularizeLight);
    let (stride, wanted) = (size_of_val(&WEIGHTS), 3 * triangles);
    let count = meshopt::simplify_with_update(
        indices,
        &mut positions,
        attributes,
        &WEIGHTS,
        stride,
        None,
        wanted,
        1.0,
        options,
        None,
    );
    indices.truncate(count);
    if count > wanted {
        // A heap of loose pieces has no edges to collapse, so its vertices are clustered.
        let positions =
            VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0).expect("a position is 12 bytes");
        *indices = meshopt::simplify_sloppy(indices, &positions, wanted, 1.0, None);
    }
    let palette = character.animations.palette(idle.first_keyframe);
    for (((vertex, before), after), [.., normal]) in vertices.iter_mut().zip(standing).zip(positions).zip(paints) {
        let skin: Mat4 = vertex.pulls().map(|(joint, weight)| palette[joint] * weight).sum();
        let [shift, normal] =
            [Vec3::from(after) - before.position, normal.into()].map(|it| skin.inverse().transform_vector3(it));
        if shift.is_finite() {
            (vertex.position, vertex.normal) = (vertex.position + shift, normal.normalize_or(vertex.normal));
        }
    }
}
