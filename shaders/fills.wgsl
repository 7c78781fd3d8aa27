// Overlays: each instance is a translucent triangle on the ground.

struct Fill {
    @location(0) first: vec3f,
    @location(1) second: vec3f,
    @location(2) third: vec3f,
    // 0xRRGGBB, in sRGB.
    @location(3) colour: u32,
    @location(4) opacity: f32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

@vertex
fn vertex(fill: Fill, @builtin(vertex_index) index: u32) -> Fragment {
    let point = array(fill.first, fill.second, fill.third)[min(index, 2u)] + vec3f(0.0, 0.0, 0.02);
    let colour = vec4f(unpack4x8unorm(fill.colour).zyx, fill.opacity);
    return Fragment(view.clip_from_world * vec4f(mix(point, view.eye, 0.002), 1.0), colour);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour;
}
