// One person, as the processor packs them in instance.rs.

// The steps of a clip. The one to fall with comes first.
const KEYFRAMES = 128.0;

struct Person {
    position: vec3f,
    scale: f32,
    facing: vec2f,
    // Two places among the avatar's baked keyframes, and how much the second counts: a half at most.
    keyframes: vec2f,
    blend: f32,
    // Picks their colours.
    dice: u32,
    // One of `view.tints` to show instead, unless it is 0.
    tint: u32,
}

fn unpacked(position: vec3f, facing: vec2f, packed: vec4u) -> Person {
    let keyframes = vec2f(packed.xy >> vec2u(12u)) / 256.0;
    let blend = f32(packed.y & 0xfffu) / 4096.0;
    let scale = f32(packed.z >> 16u) / 4096.0;
    return Person(position, scale, facing, keyframes, blend, packed.z & 0xffffu, packed.w & 0xffu);
}

// From the character's axes to the world's.
fn turned(direction: vec3f, person: Person) -> vec3f {
    return vec3f(person.facing * direction.x + vec2f(-person.facing.y, person.facing.x) * direction.y, direction.z);
}

// From the character's space to the world.
fn placed(point: vec3f, person: Person) -> vec3f {
    return person.position + turned(point, person) * person.scale;
}

// From 0 for someone on their feet to 1 for someone who lies dead.
fn fallen(person: Person) -> f32 {
    return select(0.0, person.keyframes.x / KEYFRAMES, person.keyframes.x <= KEYFRAMES);
}
