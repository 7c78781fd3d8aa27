// Overlays: each instance is a line, drawn as a ribbon that faces the eye and keeps its width in pixels.

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    // 0xRRGGBB, in sRGB.
    @location(2) colour: u32,
    @location(3) width: f32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(line: Line, @builtin(vertex_index) index: u32) -> Fragment {
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index];
    let point = select(line.start, line.end, corner >= 2u) + vec3f(0.0, 0.0, 0.03);
    let depth = (view.clip_from_world * vec4f(point, 1.0)).w;
    let side = normalize(cross(line.end - line.start, view.eye - line.start));
    let edge = point + side * (f32(corner & 1u) - 0.5) * line.width * view.pixel * depth;
    // Coming a little nearer keeps the ground from cutting a distant ribbon.
    return Fragment(view.clip_from_world * vec4f(mix(edge, view.eye, 0.01), 1.0), unpack4x8unorm(line.colour).zyx);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(in.colour, 0.0);
}
