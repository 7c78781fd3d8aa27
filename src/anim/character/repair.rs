//! What exporters leave in a file that a character is better without.

use crate::anim::import::Model;
use crate::anim::{Bounds, Vertex};
use crate::input::suggestion;
use glam::Vec3;

/// Drops the hidden parts and whatever is no number, and turns the triangles of mirrored parts outwards.
pub(super) fn keep_what_shows(model: &mut Model, hidden: &[String]) -> Result<(), String> {
    let Model { mesh, parts, skeleton, .. } = model;
    let mut is_shown = vec![true; mesh.indices.len() / 3];
    for name in hidden {
        let named = || parts.iter().filter(|part| part.names.iter().any(|it| it.eq_ignore_ascii_case(name)));
        if named().next().is_none() {
            let known = parts.iter().filter_map(|part| part.names.first()).map(String::as_str);
            return Err(format!("it has no part `{name}` to hide; {}", suggestion(name, known)));
        }
        named().for_each(|part| is_shown[part.triangles.clone()].fill(false));
    }
    mesh.keep_triangles(&is_shown, &skeleton.palette(&skeleton.rest));
    if mesh.indices.is_empty() {
        return Err("none of its triangles is left to show".into());
    }
    mesh.vertices = meshopt::optimize_vertex_fetch(&mut mesh.indices, &mesh.vertices);
    Ok(())
}

/// glTF takes missing bind matrices for the identity, which is right if each vertex is given in its joint's space. If
/// the vertices lie round the joints as they rest instead, that is the pose that they were bound in.
pub(super) fn bind_loose_skins(Model { mesh, skeleton, unbound, .. }: &mut Model) {
    let rest = skeleton.palette(&skeleton.rest);
    for joints in unbound.drain(..) {
        let own = mesh.vertices.iter().filter(|vertex| joints.contains(&vertex.joints[0].into()));
        let nearer = |it: &Vertex| {
            it.position.length() - it.position.distance(rest[usize::from(it.joints[0])].w_axis.truncate())
        };
        if own.map(nearer).sum::<f32>() > 0.0 {
            joints.for_each(|joint| skeleton.joints[joint].node_from_mesh = rest[joint].inverse());
        }
    }
}

/// glTF says +y, but a skinned body that is far longer along z than any animal was left with z up.
pub(super) fn way_up(Model { mesh, skeleton, skinned_vertices, .. }: &Model) -> Vec3 {
    let palette = skeleton.palette(&skeleton.rest);
    let [min, max] =
        Bounds::around(&Vec::from_iter(mesh.vertices.iter().map(|it| it.skinned(&palette)))).bounding_box();
    let lies_flat = *skinned_vertices > 0 && max.z - min.z > 3.5 * (max.y - min.y);
    // One that stood up would have its feet, not its middle, at the origin.
    if lies_flat && min.z.abs().min(max.z.abs()) < 0.1 * (max.z - min.z) {
        Vec3::Z * (min.z + max.z).signum()
    } else {
        Vec3::Y
    }
}
