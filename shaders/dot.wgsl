// A speck of one colour. `data` holds its width, height and depth, and then tints, each with its material.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Fragment {
    let person = person_of(instance);
    let size = data[0].xyz * person.scale;
    let upright = mix(size.y, size.x, fallen(person));
    let middle = person.position + vec3f(0.0, 0.0, 0.5 * upright);
    let to_eye = normalize(view.eye - middle);
    let axes = card_axes(to_eye, vec3f(1.0, 0.0, 0.0), abs(to_eye.z) > 0.999);
    let seen = vec2f(size.x, length(vec2f(upright * length(to_eye.xy), size.z * to_eye.z)));
    // What it gains in width to fill a pixel, it loses in height.
    let pixel = view.pixel * distance(view.eye, middle);
    let drawn = max(vec2f(seen.x, seen.y * min(seen.x / pixel, 1.0)), vec2f(pixel));
    let position = middle + axes * ((in.position.xy - 0.5) * drawn);

    var albedo = vec3f(0.0);
    for (var patch_number = 1u; patch_number < arrayLength(&data); patch_number++) {
        albedo += data[patch_number].rgb * colour_of(person, u32(data[patch_number].w));
    }
    // The side of a round body that shows is lit by about this much.
    let sun = 0.38 + 0.3 * dot(to_eye, view.to_sun);
    let lit = select(albedo, view.tints[person.tint].rgb, person.tint > 0u)
        * (ambient(0.6 * to_eye.z) + SUN * sun * sunshine(middle, view.to_sun));
    return Fragment(view.clip_from_world * vec4f(position, 1.0), to_screen(mix(HORIZON, lit, clearness(middle))));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour;
}
