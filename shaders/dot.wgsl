// A speck that shades from the colour of the legs to that of the trunk.
// `data` holds its width, height and depth, and then for each half of the body tints, each with its material.

const MATERIALS = 3u;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) colour: vec4f,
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
    // It always covers one of a pixel's samples.
    let least = view.pixel * distance(view.eye, middle) / sqrt(f32(view.samples));
    let position = middle + axes * ((in.position.xy - 0.5) * max(seen, vec2f(least)));

    let first = select(1u, 1u + MATERIALS, in.position.y > 0.5 || to_eye.z > 0.9);
    var albedo = vec3f(0.0);
    for (var tint = first; tint < first + MATERIALS; tint++) {
        albedo += data[tint].rgb * colour_of(person, u32(data[tint].w));
    }
    // The side of a round body that shows is lit by about this much.
    let sun = 0.3 + 0.3 * dot(to_eye, view.to_sun);
    let lit = select(albedo, view.tints[person.tint].rgb, person.tint > 0u)
        * (ambient(0.6 * to_eye.z) + SUN * sun * sunshine(middle, view.to_sun));
    return Fragment(view.clip_from_world * vec4f(position, 1.0), to_screen(mix(HORIZON, lit, clearness(middle))));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour;
}
