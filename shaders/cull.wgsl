// Picks each person's level, drops what cannot be seen, and sorts the rest into the lists of indirect draws.
//
// There is a list for each level, then one for the shadows of each level, and last one for blobs. The sort is a
// counting sort over runs of people, with no atomics, so that they are drawn in the same order on every GPU.

const NONE = 0xffffu;
// The pixels across a cell of the pyramid's finest level.
const CELL = 4.0;

struct Frame {
    clip_from_world: mat4x4f,
    near_shadow_from_world: mat4x4f,
    // The four sides of the view. Their normals point inwards.
    sides: array<vec4f, 4>,
    // Where each level of the pyramid starts, and its width and height.
    pyramid: array<vec4u, 16>,
    // Between the eyes.
    eye: vec3f,
    // People this near cast real shadows, in metres.
    shadow_reach: f32,
    to_sun: vec3f,
    // The lowest that a shadow can fall.
    floor: f32,
    // In pixels.
    size: vec2f,
    // The width of a pixel a metre away, and of a texel of the near shadow map, in metres.
    pixel: f32,
    shadow_texel: f32,
    people: u32,
    run_length: u32,
    runs: u32,
    levels: u32,
    // 0 if nothing hides people.
    pyramid_levels: u32,
    is_culled: u32,
    is_tinted_by_level: u32,
    hysteresis: f32,
}

struct Extent {
    // Of its sphere and its box, in the character's space.
    centre: vec3f,
    radius: f32,
    half_size: vec3f,
    // The radius and the top of a cylinder round whatever casts its shadow.
    shadow_size: vec2f,
}

struct Level {
    // In every pose, and in those of the living.
    extents: array<Extent, 2>,
    // In metres from the eye. The last of an avatar's reaches everywhere.
    reach: f32,
    // The level that casts its shadow, or NONE for a blob.
    caster: u32,
    height: f32,
}

struct Instance {
    position: vec3f,
    facing: u32,
    packed: vec4u,
}

struct Draw {
    indices: u32,
    instances: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

// Not a uniform: where a branch on one skips most of a shader, Mesa 22.3's software driver compiles the shader anew for
// each frame, and keeps every copy.
@group(0) @binding(0) var<storage> frame: Frame;
@group(0) @binding(1) var<storage> levels: array<Level>;
@group(0) @binding(2) var<storage> instances: array<Instance>;
@group(0) @binding(3) var<storage> pyramid: array<f32>;
// By seat: one more than the level of the last frame, counted within the avatar.
@group(0) @binding(4) var<storage, read_write> last_levels: array<u32>;
// By person: their list for the picture, and above that the one for their shadow.
@group(0) @binding(5) var<storage, read_write> verdicts: array<u32>;
// By run and then list: how many it has for the list, and later where they go.
@group(0) @binding(6) var<storage, read_write> tallies: array<u32>;
@group(0) @binding(7) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(8) var<storage, read_write> sorted: array<Instance>;

fn lists() -> u32 {
    return 2u * frame.levels + 1u;
}

fn is_outside(centre: vec3f, radius: f32) -> bool {
    let sides = mat4x4f(frame.sides[0], frame.sides[1], frame.sides[2], frame.sides[3]);
    return any(vec4f(centre, 1.0) * sides < vec4f(-radius));
}

// Whether scenery covers all of a box, which is given by its centre and half of each edge.
fn is_covered(centre: vec3f, edges: mat3x3f) -> bool {
    if frame.pyramid_levels == 0u {
        return false;
    }
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    var nearest = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let signs = vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u)) * 2.0 - 1.0;
        let clip = frame.clip_from_world * vec4f(centre + edges * signs, 1.0);
        if clip.w <= clip.z {
            return false;
        }
        let pixel = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size;
        low = min(low, pixel);
        high = max(high, pixel);
        nearest = max(nearest, clip.z / clip.w);
    }
    // On this level the box lies on four cells each way at most.
    let first = vec2u(clamp(low, vec2f(0.0), frame.size - 1.0) / CELL);
    let last = vec2u(clamp(high, vec2f(0.0), frame.size - 1.0) / CELL);
    let span = max(last.x - first.x, last.y - first.y);
    let level = min(32u - countLeadingZeros(span / 3u), frame.pyramid_levels - 1u);
    for (var y = first.y >> level; y <= last.y >> level; y++) {
        for (var x = first.x >> level; x <= last.x >> level; x++) {
            if pyramid[frame.pyramid[level].x + y * frame.pyramid[level].y + x] <= nearest {
                return false;
            }
        }
    }
    return true;
}

// `margin` is added on all sides, in metres.
fn is_body_unseen(extent: Extent, person: Person, margin: f32) -> bool {
    let centre = placed(extent.centre, person);
    let half = extent.half_size * person.scale + margin;
    let ahead = turned(vec3f(half.x, 0.0, 0.0), person);
    let edges = mat3x3f(ahead, turned(vec3f(0.0, half.y, 0.0), person), vec3f(0.0, 0.0, half.z));
    return is_outside(centre, extent.radius * person.scale + margin) || is_covered(centre, edges);
}

// A shadow lies in the box that the body sweeps on its way from the sun down to the floor.
fn is_shadow_unseen(extent: Extent, person: Person, margin: f32) -> bool {
    let size = extent.shadow_size * person.scale + margin;
    let half_drop = 0.5 * (max(person.position.z - frame.floor, 0.0) + size.y + margin);
    let half_sweep = frame.to_sun.xy / frame.to_sun.z * half_drop;
    let centre = person.position + vec3f(-half_sweep, size.y - half_drop);
    let half = vec3f(abs(half_sweep) + size.x, half_drop);
    let edges = mat3x3f(half.x, 0.0, 0.0, 0.0, half.y, 0.0, 0.0, 0.0, half.z);
    return is_outside(centre, length(half)) || is_covered(centre, edges);
}

// Counted within the avatar. Someone keeps their level until they are a little beyond its reach.
fn choose_level(first_level: u32, seat: u32, away: f32) -> u32 {
    let present = last_levels[seat] - 1u;
    var level = 0u;
    while away > levels[first_level + level].reach * select(1.0, frame.hysteresis, level >= present) {
        level++;
    }
    last_levels[seat] = level + 1u;
    return level;
}

@compute @workgroup_size(256)
fn judge(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.people {
        return;
    }
    let instance = instances[id.x];
    let person = unpacked(instance.position, unpack2x16snorm(instance.facing), instance.packed);
    let away = min(distance(person.position, frame.eye), 1e9);
    let first_level = instance.packed.x & 0xfffu;
    var picture = first_level + choose_level(first_level, instance.packed.w >> 8u, away);
    let caster = levels[picture].caster;
    let extent = levels[picture].extents[u32(min(person.keyframes.x, person.keyframes.y) > KEYFRAMES)];

    let on_the_map = abs((frame.near_shadow_from_world * vec4f(person.position, 1.0)).xy);
    let casts = caster != NONE && away < frame.shadow_reach && max(on_the_map.x, on_the_map.y) < 1.0;
    var shadow = frame.levels + select(frame.levels, caster, casts);
    if frame.is_culled != 0u {
        let margin = 2.0 * frame.pixel * away + 0.01;
        picture = select(picture, NONE, is_body_unseen(extent, person, margin));
        let blur = select(0.0, 4.0 * frame.shadow_texel, casts);
        shadow = select(shadow, NONE, is_shadow_unseen(extent, person, margin + blur));
    }
    verdicts[id.x] = select(picture | shadow << 16u, NONE | NONE << 16u, person.scale == 0.0);
}

fn run_of(run: u32) -> vec2u {
    return min(vec2u(run, run + 1u) * frame.run_length, vec2u(frame.people));
}

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
    for (var person = run_of(id.x).x; person < run_of(id.x).y; person++) {
        let verdict = verdicts[person];
        if (verdict & NONE) != NONE {
            tallies[id.x * lists() + (verdict & NONE)]++;
        }
        if verdict >> 16u != NONE {
            tallies[id.x * lists() + (verdict >> 16u)]++;
        }
    }
}

@compute @workgroup_size(64)
fn sum_runs(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= lists() {
        return;
    }
    var total = 0u;
    for (var run = 0u; run < frame.runs; run++) {
        let own = tallies[run * lists() + id.x];
        tallies[run * lists() + id.x] = total;
        total += own;
    }
    draws[id.x].instances = total;
}

@compute @workgroup_size(1)
fn sum_lists() {
    var total = 0u;
    for (var list = 0u; list < lists(); list++) {
        draws[list].first_instance = total;
        total += draws[list].instances;
    }
}

fn append(run: u32, list: u32, instance: Instance) {
    sorted[draws[list].first_instance + tallies[run * lists() + list]] = instance;
    tallies[run * lists() + list]++;
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    for (var person = run_of(id.x).x; person < run_of(id.x).y; person++) {
        let picture = verdicts[person] & NONE;
        let shadow = verdicts[person] >> 16u;
        var instance = instances[person];
        let first_level = instance.packed.x & 0xfffu;
        // Only the finest level needs what lies between two keyframes, which halves the work for the others.
        let nearest_keyframes = vec4u(instance.packed.xy & vec2u(0xfff00fffu), instance.packed.zw);
        if picture != NONE {
            instance.packed = select(nearest_keyframes, instance.packed, picture == first_level);
            if frame.is_tinted_by_level != 0u {
                instance.packed.w = 1u + picture - first_level;
            }
            append(id.x, picture, instance);
        }
        if shadow != NONE {
            instance.packed = nearest_keyframes;
            if shadow == 2u * frame.levels {
                let height = f32(instance.packed.z >> 16u) * levels[first_level].height;
                instance.packed.z = min(u32(height), 0xffffu) << 16u;
            }
            append(id.x, shadow, instance);
        }
    }
}
