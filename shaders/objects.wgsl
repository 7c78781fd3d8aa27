// The objects of the database: each instance is a box or a ball, whose base has its middle at `position`.

struct Vertex {
    @location(0) corner: vec3f,
    @location(1) normal: vec3f,
    @location(2) position: vec3f,
    @location(3) size: vec3f,
    @location(4) facing: vec2f,
    @location(5) colour: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec3f,
}

fn turned(offset: vec3f, facing: vec2f) -> vec3f {
    return vec3f(facing * offset.x + vec2f(-facing.y, facing.x) * offset.y, offset.z);
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let position = in.position + turned(in.corner * in.size, in.facing);
    return Fragment(view.clip_from_world * vec4f(position, 1.0), position, turned(in.normal / in.size, in.facing), in.colour);
}

@vertex
fn shadow(in: Vertex) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4f(in.position + turned(in.corner * in.size, in.facing), 1.0);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return shade(in.colour, in.position, normalize(in.normal));
}
