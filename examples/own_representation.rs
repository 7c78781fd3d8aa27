//! Throng with one more way to draw people, as tops that bob with each step:
//! `cargo run --release --example own_representation -- gallery --set render.levels=top`

use std::f32::consts::TAU;
use throng::Registry;
use throng::anim::{Character, Vertex};
use throng::avatar::{Look, RepresentationKind};
use throng::glam::{Vec2, Vec3};
use throng::sim::Parameter;

/// Throng puts its view, its lighting and the person before this. It never moves a vertex up, so the bounds hold.
const SHADER: &str = "
fn bobbing(in: Vertex, person: Person) -> Surface {
    var vertex = in;
    let phase = person.keyframes.x % (KEYFRAMES + 1.0) / KEYFRAMES;
    vertex.position.z *= 0.97 + 0.03 * cos(4.0 * 3.14159 * phase);
    return surface(vertex, person, body(person));
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Surface {
    return bobbing(in, person_of(instance));
}

@vertex
fn shadow(in: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return bobbing(in, person_of(instance)).clip;
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4f {
    return shade(in.colour, in.position, normalize(in.normal));
}";

/// Two cones with their points at the ground and the crown, in the material that the character has at its chest.
fn top(character: &Character, sides: u32) -> Look {
    let standing = character.posed(character.vertices(), character.animations().idle(), 0.0);
    let chest = Vec3::Z * 0.72 * character.height();
    let nearest = standing.iter().min_by(|a, b| a.position.distance(chest).total_cmp(&b.position.distance(chest)));
    let rim = |side: u32| chest + Vec2::from_angle(TAU * side as f32 / sides as f32).extend(0.0) * 0.25;
    let faces = (0..sides).flat_map(|side| {
        [[Vec3::ZERO, rim(side + 1), rim(side)], [rim(side), rim(side + 1), Vec3::Z * character.height()]]
    });
    let mut vertices = Vec::from_iter(
        faces.flat_map(|[a, b, c]| [a, b, c].map(|corner| Vertex::new(corner, (b - a).cross(c - a).normalize()))),
    );
    vertices.iter_mut().for_each(|vertex| vertex.material = nearest.map_or(0, |it| it.material));
    Look::rigid(character, vertices, (0..6 * sides).collect()).with_shader("top", SHADER)
}

fn main() -> std::process::ExitCode {
    let parameters = [Parameter::new("sides", "", 3.0..=32.0, 8.0, "the faces round it").whole()];
    let mut registry = Registry::default();
    registry.add_representation(RepresentationKind::new("top", "a spinning top", &parameters, |values| {
        let sides = values.get("sides") as u32;
        move |character: &Character| top(character, sides)
    }));
    throng::cli::main(registry)
}
