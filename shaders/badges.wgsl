// Overlays: each instance is one stroke of a round pen, in front of everything, measured in pixels from an anchor.

struct Stroke {
    @location(0) anchor: vec3f,
    @location(1) start: vec2f,
    @location(2) end: vec2f,
    // The inner radius, which makes a ring if it is above zero, and the outer one.
    @location(3) radii: vec2f,
    // 0xRRGGBB, in sRGB.
    @location(4) colour: u32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) from_start: vec2f,
    @location(1) @interpolate(flat) along: vec2f,
    @location(2) @interpolate(flat) radii: vec2f,
    @location(3) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(stroke: Stroke, @builtin(vertex_index) index: u32) -> Fragment {
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index];
    let low = min(stroke.start, stroke.end) - stroke.radii.y - 1.0;
    let high = max(stroke.start, stroke.end) + stroke.radii.y + 1.0;
    let pixels = select(low, high, vec2(corner >= 2u, (corner & 1u) == 1u));
    let metres = pixels * view.pixel * (view.clip_from_world * vec4f(stroke.anchor, 1.0)).w;
    let offset = normalize(view.ray_from_clip[0].xyz) * metres.x + normalize(view.ray_from_clip[1].xyz) * metres.y;
    let clip = view.clip_from_world * vec4f(stroke.anchor + offset, 1.0);
    let colour = unpack4x8unorm(stroke.colour).zyx;
    return Fragment(vec4f(clip.xy, 0.999 * clip.w, clip.w), pixels - stroke.start, stroke.end - stroke.start, stroke.radii, colour);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let share = saturate(dot(in.from_start, in.along) / max(dot(in.along, in.along), 1e-6));
    let gap = distance(in.from_start, in.along * share);
    return vec4f(in.colour, saturate(in.radii.y - gap + 0.5) * saturate(gap - in.radii.x + 0.5));
}
