// Flat bands of light with a dark rim, for any mesh: `{ name = "skinned", shader = "toon" }`.

@vertex
fn vertex(in: Vertex, instance: Instance) -> Surface {
    let person = person_of(instance);
    return surface(in, person, skin(in, person));
}

@vertex
fn shadow(in: Vertex, instance: Instance) -> @builtin(position) vec4f {
    let person = person_of(instance);
    return surface(in, person, skin(in, person)).clip;
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let sun = smoothstep(0.1, 0.2, dot(normal, view.to_sun) * sunshine(in.position, normal));
    let rim = smoothstep(0.25, 0.35, abs(dot(normal, normalize(view.eye - in.position))));
    return to_screen(mix(HORIZON, albedo_of(in) * (0.55 + 0.6 * sun) * (0.1 + 0.9 * rim), clearness(in.position)));
}
