//! The character's own triangles: all of them, fewer, or standing still.

use super::{RepresentationKind, STATIC};
use crate::anim::{Character, Vertex};
use crate::avatar::{Images, Look, cache};
use crate::sim::Parameter;
use meshopt::{SimplifyOptions, VertexDataAdapter};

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
    let (vertices, all) = (character.vertices(), character.indices());
    let kept = if all.len() / 3 <= triangles { all } else { &simplify(character, triangles) };
    let mut indices = meshopt::optimize_vertex_cache(kept, vertices.len());
    (meshopt::optimize_vertex_fetch(&mut indices, vertices), indices)
}

fn simplify(character: &Character, triangles: usize) -> Vec<u32> {
    /// How much a change of material, of colour and of normal count beside a change of shape.
    const WEIGHTS: [f32; 9] = [0.05, 0.05, 0.05, 0.1, 0.1, 0.1, 0.02, 0.02, 0.02];
    // Parts may be modelled in different spaces, so they are compared as they stand.
    let standing = character.posed(character.vertices(), character.animations().idle(), 0.0);
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&standing), size_of::<Vertex>(), 0);
    let positions = positions.expect("a vertex begins with its position");
    let paint = |vertex: &Vertex| {
        let material = [1, 2, 4].map(|bit| f32::from(vertex.material & bit > 0));
        let colour = character.mesh.texel(vertex.material, vertex.uv).unwrap_or_default() * vertex.tint();
        [material, colour.powf(0.5).into(), vertex.normal.into()]
    };
    let paints: Vec<[[f32; 3]; 3]> = standing.iter().map(paint).collect();
    let options = SimplifyOptions::Permissive | SimplifyOptions::Regularize;
    let indices = meshopt::simplify_with_attributes_and_locks(
        character.indices(),
        &positions,
        paints.as_flattened().as_flattened(),
        &WEIGHTS,
        size_of_val(&WEIGHTS),
        &vec![false; standing.len()],
        3 * triangles,
        1.0,
        options,
        None,
    );
    // A heap of loose pieces has no edges to collapse, so its vertices are clustered.
    if indices.len() <= 3 * triangles {
        indices
    } else {
        meshopt::simplify_sloppy(&indices, &positions, 3 * triangles, 1.0, None)
    }
}
