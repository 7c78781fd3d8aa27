// A glTF level, in its own colours and textures.

// Nothing above this height is drawn, in metres.
override cut: f32;
override is_textured: bool;

@group(1) @binding(0) var textures: texture_2d_array<f32>;
@group(1) @binding(1) var texture_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
    @location(3) uv: vec2f,
    // Negative for none.
    @location(4) texture: i32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    @location(3) uv: vec2f,
    @location(4) @interpolate(flat) texture: i32,
    // In the level's own space.
    @location(5) height: f32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let position = view.world_from_node[1] * vec4f(in.position, 1.0);
    let normal = normalize((view.world_from_node[1] * vec4f(in.normal, 0.0)).xyz);
    return Fragment(view.clip_from_world * position, position.xyz, normal, in.colour, in.uv, in.texture, in.position.z);
}

@vertex
fn shadow(in: Vertex) -> @builtin(position) vec4f {
    return view.clip_from_world * (view.world_from_node[1] * vec4f(in.position.xy, min(in.position.z, cut), 1.0));
}

// What is cut away hides nobody.
@fragment
fn depth_only(in: Fragment) {
    if in.height > cut {
        discard;
    }
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    var albedo = in.colour;
    if is_textured {
        albedo *= select(textureSample(textures, texture_sampler, in.uv, max(in.texture, 0)).rgb, vec3f(1.0), in.texture < 0);
    }
    // The face's own normal serves its back, and a box whose corners share theirs.
    let face = normalize(cross(dpdy(in.position), dpdx(in.position)));
    let normal = select(face, normalize(in.normal), dot(face, in.normal) > 0.85);
    if in.height > cut {
        discard;
    }
    // A faint line every metre gives a plain floor a scale.
    let blur = max(fwidth(in.position.xy), vec2f(1e-5));
    let lines = saturate((abs(fract(in.position.xy) - 0.5) - 0.488) / blur + 0.5) * min(vec2f(1.0), 0.03 / blur);
    let is_plain_floor = in.texture < 0 && face.z > 0.95;
    albedo *= 1.0 - select(0.0, 0.22 * max(lines.x, lines.y) * saturate(1.0 - 2.5 * max(blur.x, blur.y)), is_plain_floor);
    // The tops of walls would look just like the floor below them.
    albedo *= 1.0 - select(0.0, 0.6 * (1.0 - exp(-0.5 * max(in.height, 0.0))), in.texture < 0) * smoothstep(0.5, 0.8, face.z);
    // The inside of what the cut lays open is dark, as in an architect's section.
    albedo *= select(1.0, 0.25, cut < 1e8 && dot(face, in.normal) < -0.5 && abs(face.z) < 0.5);
    return shade(albedo, in.position, normal);
}
