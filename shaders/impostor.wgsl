// A card with the picture that was baked for the nearest pose and direction, lit and coloured here.
//
// `data` holds the materials of the six slots, the texels to a metre and where the tiles start; then for each clip
// its first pose, its poses and the steps between them; and then two entries for each tile.

const TAU = 6.2831853;
const DIRECTIONS = 45u;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The way to the sun in the card's axes, and how much of it gets there.
    @location(1) @interpolate(flat) sun: vec4f,
    // The world's up in the card's axes, and how clear the air is.
    @location(2) @interpolate(flat) up: vec4f,
    // The colours of the six slots. The fourth numbers are the mip level, and whether it is tinted.
    @location(3) @interpolate(flat) slot_0: vec4f,
    @location(4) @interpolate(flat) slot_1: vec4f,
    @location(5) @interpolate(flat) slot_2: vec3f,
    @location(6) @interpolate(flat) slot_3: vec3f,
    @location(7) @interpolate(flat) slot_4: vec3f,
    @location(8) @interpolate(flat) slot_5: vec3f,
}

struct Pixel {
    @location(0) colour: vec4f,
    @builtin(sample_mask) samples: u32,
}

// The nearest ring of directions, as in `RINGS`: its sine of elevation, its first direction, and how many it has.
fn nearest_ring(sine: f32) -> vec3f {
    var ring = vec3f(0.139, 0.0, 12.0);
    ring = select(ring, vec3f(0.5, 12.0, 12.0), sine > 0.326);
    ring = select(ring, vec3f(0.788, 24.0, 12.0), sine > 0.656);
    ring = select(ring, vec3f(0.951, 36.0, 8.0), sine > 0.883);
    return select(ring, vec3f(1.0, 44.0, 1.0), sine > 0.99);
}

fn nearest_pose(keyframe: f32) -> u32 {
    let number = floor(keyframe / (KEYFRAMES + 1.0));
    let clip = data[2u + u32(number)];
    return u32(clip.x) + u32(round((keyframe - number * (KEYFRAMES + 1.0)) / KEYFRAMES * clip.z)) % u32(clip.y);
}

fn cosine_of(sine: f32) -> f32 {
    return sqrt(max(1.0 - sine * sine, 0.0));
}

// How tall an upright body looks from an elevation, as a share of its height.
fn foreshortening(sine: f32) -> f32 {
    return cosine_of(sine) + 0.3 * abs(sine);
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Fragment {
    let person = person_of(instance);
    let height = avatar.height * person.scale;
    let middle = mix(0.5, 0.1, fallen(person)) * height;
    let waist = person.position + vec3f(0.0, 0.0, middle);
    let to_eye = normalize(view.eye - waist);
    let left = turned(vec3f(0.0, 1.0, 0.0), person);

    let ring = nearest_ring(to_eye.z);
    let is_above = ring.z == 1.0;
    let turns = atan2(dot(to_eye, left), dot(to_eye.xy, person.facing) + 1e-9) / TAU + 1.0;
    let direction = u32(ring.y) + u32(round(turns * ring.z)) % u32(ring.z);
    let tile = u32(data[1].w) + 2u * (nearest_pose(person.keyframes.x) * DIRECTIONS + direction);
    let axes = card_axes(to_eye, left, is_above || abs(to_eye.z) > 0.999);

    // The picture is stretched about the waist, to the height that the body has from here.
    let baked = (data[tile].xy + in.position.xy * data[tile].zw) * person.scale;
    let stretch = select(foreshortening(to_eye.z) / foreshortening(ring.x), 1.0, is_above || fallen(person) > 0.5);
    let across = vec2f(baked.x, (baked.y - middle * cosine_of(ring.x)) * stretch);
    // Its top stands where the head is, and its bottom is pulled out of the ground.
    let out_of_the_ground = clamp(-baked.y * cosine_of(ring.x) / ring.x, 0.0, 0.17 * height);
    let rise = middle * to_eye.z;
    let lean = select(mix(out_of_the_ground - rise, 0.8 * rise, in.position.y), 0.0, is_above);
    let position = waist + axes * across + to_eye * (lean + 0.06 * height);

    let card_from_world = transpose(mat3x3f(axes[0], axes[1], to_eye));
    let texels_in_a_pixel = data[1].z / person.scale * view.pixel * distance(view.eye, waist);
    return Fragment(
        view.clip_from_world * vec4f(position, 1.0),
        data[tile + 1u].xy + in.position.xy * data[tile + 1u].zw,
        vec4f(card_from_world * view.to_sun, sunshine(waist, view.to_sun)),
        vec4f(card_from_world[2], clearness(waist)),
        vec4f(colour_of(person, u32(data[0].x)), clamp(log2(texels_in_a_pixel) - 0.5, 0.0, 2.0)),
        vec4f(colour_of(person, u32(data[0].y)), f32(person.tint > 0u)),
        colour_of(person, u32(data[0].z)),
        colour_of(person, u32(data[0].w)),
        colour_of(person, u32(data[1].x)),
        colour_of(person, u32(data[1].y)),
    );
}

@fragment
fn fragment(in: Fragment) -> Pixel {
    let level = round(in.slot_0.w);
    let first = textureSampleLevel(images, image_sampler, in.uv, 0, level);
    let second = textureSampleLevel(images, image_sampler, in.uv, 1, level);
    let third = textureSampleLevel(images, image_sampler, in.uv, 2, level);
    let cover = max(first.z, 1e-3);
    let clothes = in.slot_0.rgb * first.w + in.slot_1.rgb * second.x + in.slot_2 * second.y + in.slot_3 * second.z
        + in.slot_4 * second.w + in.slot_5 * third.x + third.yzw;
    let albedo = mix(clothes / cover, in.slot_0.rgb, in.slot_1.w);

    // A texel holds the mean of many normals, which is shorter than one, and more so in a coarser mipmap.
    let across = 2.0 * first.xy / cover - 1.0;
    let normal = vec3f(across, sqrt(max(0.9 - 0.12 * level - dot(across, across), 0.05)));
    let light = ambient(dot(normal, in.up.xyz)) + SUN * max(dot(normal, in.sun.xyz), 0.0) * in.sun.w;
    let samples = u32(first.z * f32(view.samples) + 0.55);
    return Pixel(to_screen(mix(HORIZON, albedo * light, in.up.w)), (1u << samples) - 1u);
}
