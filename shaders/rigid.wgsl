// A mesh that moves as one body.

@vertex
fn vertex(in: Vertex, instance: Instance) -> Surface {
    let person = person_of(instance);
    return surface(in, person, body(person));
}

@vertex
fn shadow(in: Vertex, instance: Instance) -> @builtin(position) vec4f {
    let person = person_of(instance);
    return view.clip_from_world * vec4f(placed(vec4f(in.position, 1.0) * body(person), person), 1.0);
}

@fragment
fn fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return shade(albedo_of(in), in.position, normalize(select(-in.normal, in.normal, is_front)));
}
