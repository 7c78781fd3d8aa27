// What the program of every representation is given, after light.wgsl and instance.wgsl.

// Whether `images` are the character's textures, and whether they have holes.
override is_textured = false;
override has_holes = false;

struct Material {
    palette: array<vec4f, 16>,
    colours: u32,
    // A layer of `images`, or negative for none.
    texture: i32,
    cutoff: f32,
}

struct Avatar {
    // The last moves the body as a whole.
    joints: u32,
    height: f32,
}

@group(1) @binding(0) var<uniform> avatar: Avatar;
// By keyframe and then joint. The columns are the rows of the matrix from mesh to character.
@group(1) @binding(1) var<storage> baked: array<mat3x4f>;
@group(1) @binding(2) var<storage> materials: array<Material>;
@group(1) @binding(3) var<storage> data: array<vec4f>;
@group(1) @binding(4) var images: texture_2d_array<f32>;
@group(1) @binding(5) var image_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) material: u32,
    // Eight of sixteen bits each, heaviest first.
    @location(5) joints: vec4u,
    @location(6) weights: vec4u,
}

struct Instance {
    @location(7) position: vec3f,
    @location(8) facing: vec2f,
    @location(9) packed: vec4u,
}

// A point of a mesh, ready to be lit.
struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    @location(3) uv: vec2f,
    // The layer, which is negative for none; the cutoff; and how much of the texture's colour shows.
    @location(4) @interpolate(flat) texture: vec3f,
}

fn person_of(instance: Instance) -> Person {
    return unpacked(instance.position, instance.facing, instance.packed);
}

// A person's own colour for a material.
fn colour_of(person: Person, material: u32) -> vec3f {
    if person.tint > 0u {
        return view.tints[person.tint].rgb;
    }
    let choice = scramble(person.dice << 8u | material) % materials[material].colours;
    return materials[material].palette[choice].rgb;
}

fn joint_at(keyframe: f32, joint: u32) -> mat3x4f {
    let index = u32(keyframe) * avatar.joints + joint;
    var matrix = baked[index];
    if fract(keyframe) > 0.0 {
        matrix += (baked[index + avatar.joints] - matrix) * fract(keyframe);
    }
    return matrix;
}

// From mesh to character, for a vertex on the skeleton: `vec4f(vertex.position, 1.0) * skin(vertex, person)`.
fn skin(vertex: Vertex, person: Person) -> mat3x4f {
    var sum = mat3x4f();
    var joints = vertex.joints;
    var weights = vertex.weights;
    while weights.x != 0u {
        var matrix = joint_at(person.keyframes.x, joints.x & 0xffffu);
        if person.blend > 0.0 {
            matrix += (joint_at(person.keyframes.y, joints.x & 0xffffu) - matrix) * person.blend;
        }
        sum += matrix * (f32(weights.x & 0xffffu) / 65535.0);
        joints = joints >> vec4u(16u) | vec4u(joints.yzw, 0u) << vec4u(16u);
        weights = weights >> vec4u(16u) | vec4u(weights.yzw, 0u) << vec4u(16u);
    }
    return sum;
}

// The same for a body with no limbs, which only ever topples.
fn body(person: Person) -> mat3x4f {
    if person.keyframes.x <= KEYFRAMES {
        return joint_at(person.keyframes.x, avatar.joints - 1u);
    }
    return mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
}

fn surface(vertex: Vertex, person: Person, character_from_mesh: mat3x4f) -> Surface {
    let position = placed(vec4f(vertex.position, 1.0) * character_from_mesh, person);
    let normal = normalize(turned(vec4f(vertex.normal, 0.0) * character_from_mesh, person));
    let colour = colour_of(person, vertex.material) * select(vertex.colour.rgb, vec3f(1.0), person.tint > 0u);
    var texture = vec3f(-1.0, 0.0, 0.0);
    if is_textured {
        let material = &materials[vertex.material];
        texture = vec3f(f32((*material).texture), (*material).cutoff, f32(person.tint == 0u));
    }
    return Surface(view.clip_from_world * vec4f(position, 1.0), position, normal, colour, vertex.uv, texture);
}

// The colour of a surface with its texture. In a hole, the pixel is dropped.
fn albedo_of(surface: Surface) -> vec3f {
    if !is_textured {
        return surface.colour;
    }
    let sampled = textureSample(images, image_sampler, surface.uv, i32(max(surface.texture.x, 0.0)));
    let texel = select(sampled, vec4f(1.0), surface.texture.x < 0.0);
    if has_holes && texel.a < surface.texture.y {
        discard;
    }
    return surface.colour * mix(vec3f(1.0), texel.rgb, surface.texture.z);
}

// The right and the up of a card that faces along `to_eye`. From straight above, `otherwise` is its right.
fn card_axes(to_eye: vec3f, otherwise: vec3f, is_above: bool) -> mat2x3f {
    let level = vec3f(-to_eye.y, to_eye.x, 0.0);
    let right = normalize(select(level, otherwise - to_eye * dot(otherwise, to_eye), is_above));
    return mat2x3f(right, cross(to_eye, right));
}
