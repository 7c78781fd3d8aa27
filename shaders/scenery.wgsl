// The ground and all that stands on it. Patterns are computed, and fade out where they would flicker.

// As `Finish` in scenery_mesh/mod.rs.
const PAVING = 1u;
const FACADE = 2u;
const WATER = 3u;
const SEATS = 4u;
const FLAME = 5u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
    // On a facade, in bays and storeys.
    @location(3) uv: vec2f,
    @location(4) finish: u32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec3f,
    @location(3) uv: vec2f,
    @location(4) @interpolate(flat) finish: u32,
}

// The instance is the node of the scene tree.
@vertex
fn vertex(in: Vertex, @builtin(instance_index) node: u32) -> Fragment {
    let position = view.world_from_node[node] * vec4f(in.position, 1.0);
    let normal = view.world_from_node[node] * vec4f(in.normal, 0.0);
    return Fragment(view.clip_from_world * position, position.xyz, normal.xyz, in.colour, in.uv, in.finish);
}

@vertex
fn shadow(in: Vertex, @builtin(instance_index) node: u32) -> @builtin(position) vec4f {
    return view.clip_from_world * (view.world_from_node[node] * vec4f(in.position, 1.0));
}

// From 0 to 1, the same within each unit square.
fn chance(uv: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(uv)));
    return f32(scramble(cell.x + 7919u * cell.y) & 255u) / 255.0;
}

// How much of a pixel of size `blur` lies in a box that repeats in every unit square.
fn in_box(uv: vec2f, centre: vec2f, half_size: vec2f, blur: vec2f) -> f32 {
    let sharp = saturate((half_size - abs(fract(uv) - centre)) / blur + 0.5);
    let cover = mix(sharp, 2.0 * half_size, saturate(2.0 * blur - 0.4));
    return cover.x * cover.y;
}

// Slabs a metre wide, with a darker band every ten.
fn paving(colour: vec3f, uv: vec2f, blur: vec2f) -> vec3f {
    let detail = saturate(1.0 - 2.5 * max(blur.x, blur.y));
    let joint = saturate((0.012 - 0.5 + abs(fract(uv) - 0.5)) / blur + 0.5) * min(vec2f(1.0), 0.03 / blur);
    let band = 1.0 - in_box(uv * 0.1, vec2f(0.5), vec2f(0.48), blur * 0.1);
    return colour * (1.0 + (0.09 * (chance(uv) - 0.5) - 0.25 * max(joint.x, joint.y)) * detail - 0.12 * band);
}

fn facade(colour: vec3f, uv: vec2f, blur: vec2f) -> vec3f {
    let is_shop = uv.y < 1.0;
    let is_door = is_shop && fract(uv.x / 3.0 + 0.667) < 0.333;
    let centre = select(vec2f(0.5, 0.52), vec2f(0.5, select(0.45, 0.36, is_door)), is_shop);
    let size = select(vec2f(0.18, 0.27), select(vec2f(0.34, 0.27), vec2f(0.23, 0.36), is_door), is_shop);
    let wall = colour * select(1.0, 0.72, is_shop) * (0.8 + 0.2 * in_box(uv, vec2f(0.5), vec2f(0.6, 0.475), blur));
    let pane = mix(vec3f(0.03, 0.045, 0.06), vec3f(0.14, 0.20, 0.27), chance(uv) * 0.6 + 0.5 * fract(uv.y));
    let wood = mix(vec3f(0.13, 0.06, 0.03), vec3f(0.03, 0.09, 0.07), step(0.5, chance(uv)));
    let glass = select(pane, wood, is_door && (uv.y < 0.3 || abs(abs(fract(uv.x) - 0.5) - 0.118) > 0.07));
    let panes = in_box(uv, centre, size, blur) - in_box(uv, centre, vec2f(0.009, size.y), blur);
    return mix(mix(wall, vec3f(0.74, 0.72, 0.67), in_box(uv, centre, size + 0.03, blur)), glass, panes);
}

// Seats half a metre wide on concrete, with a stair up the middle. `uv` is in metres from that, and in rows.
fn seats(colour: vec3f, uv: vec2f, blur: vec2f) -> vec3f {
    let seat = in_box(vec2f(2.0 * uv.x, uv.y), vec2f(0.5), vec2f(0.42, 0.4), vec2f(2.0 * blur.x, blur.y));
    return mix(vec3f(0.42, 0.41, 0.38), colour, seat * saturate((abs(uv.x) - 0.7) / blur.x + 0.5));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let blur = max(fwidth(in.uv), vec2f(1e-5));
    var albedo = in.colour;
    switch in.finish {
        case PAVING: { albedo = paving(in.colour, in.uv, blur); }
        case FACADE: { albedo = facade(in.colour, in.uv, blur); }
        case SEATS: { albedo = seats(in.colour, in.uv, blur); }
        case WATER: {
            let grazing = 1.0 - abs(normalize(view.eye - in.position).z);
            albedo = mix(in.colour, 0.7 * HORIZON, grazing * grazing * grazing);
        }
        case FLAME: { return to_screen(mix(vec3f(1.0, 0.75, 0.1), in.colour, saturate(1.5 * in.uv.y))); }
        default: {}
    }
    return shade(albedo, in.position, normalize(in.normal));
}
