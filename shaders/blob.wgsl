// The shadow of someone far away: a soft oval on the ground, as long as the sun would make it.
//
// It is blended to take away a share of the sunlight that the ground noted in its alpha. So a blob shows nowhere in
// the shade, and two are no darker than one. The person's scale is their height here.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) from_middle: vec2f,
}

@vertex
fn vertex(
    @builtin(vertex_index) number: u32,
    @location(7) position: vec3f,
    @location(8) facing: vec2f,
    @location(9) packed: vec4u,
) -> Fragment {
    let person = unpacked(position, facing, packed);
    let corner = vec2f(f32(number & 1u), f32(number >> 1u)) * 2.0 - 1.0;
    let to_tip = -view.to_sun.xy / view.to_sun.z * person.scale;
    let along = mix(0.53 * to_tip, 0.5 * facing * person.scale, step(0.5, fallen(person)));
    let across = normalize(vec2f(-along.y, along.x)) * 0.15 * person.scale;
    let middle = position.xy + 0.48 * to_tip * (1.0 - 0.9 * fallen(person));
    let point = vec3f(middle + along * corner.x + across * corner.y, position.z + 0.025);
    return Fragment(view.clip_from_world * vec4f(point, 1.0), corner);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let square = in.from_middle * in.from_middle;
    // Sunlight is warm, so a shadow loses less of its blue than of its red.
    return vec4f(1.0, 0.9, 0.72, 1.0) * saturate(1.7 - 1.7 * (square.x * square.x + square.y)) * 0.9;
}
