// The view and the daylight. Every program that draws begins with this file. Colours are linear, and z is up.

struct View {
    // In a shadow pass, this is the sun's.
    clip_from_world: mat4x4f,
    // The map around the camera, which has people in it, and the wide one, which has only scenery.
    shadow_from_world: array<mat4x4f, 2>,
    // Takes clip x and y, and 1, to the direction of that pixel.
    ray_from_clip: mat4x4f,
    // Of the ground and of the structures.
    world_from_node: array<mat4x4f, 2>,
    eye: vec3f,
    // Per metre.
    haze: f32,
    to_sun: vec3f,
    // The width of a pixel a metre away, in metres.
    pixel: f32,
    // The width of a texel of each shadow map, in metres.
    shadow_texels: vec2f,
    // For each pixel.
    samples: u32,
    // The colours that people get when they are not shown in their clothes.
    tints: array<vec4f, 64>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const SUN = vec3f(0.95, 0.88, 0.78);
const FROM_BELOW = vec3f(0.36, 0.32, 0.28);
const FROM_ABOVE = vec3f(0.56, 0.61, 0.70);
const HORIZON = vec3f(0.74, 0.82, 0.90);

// Stepping off the surface keeps it from shading itself.
fn seen_by_the_sun(map: mat4x4f, texel: f32, position: vec3f, normal: vec3f) -> vec3f {
    return (map * vec4f(position + normal * (1.6 * texel + 0.01), 1.0)).xyz;
}

// How much of the sun reaches a surface, from 0 to 1.
fn sunshine(position: vec3f, normal: vec3f) -> f32 {
    let near = seen_by_the_sun(view.shadow_from_world[0], view.shadow_texels.x, position, normal);
    let wide = seen_by_the_sun(view.shadow_from_world[1], view.shadow_texels.y, position, normal);
    let is_near = max(abs(near.x), abs(near.y)) < 0.995;
    let seen = select(wide, near, is_near);
    let map = i32(!is_near);
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let reach = vec2f(0.55, 0.25) / vec2f(textureDimensions(shadow_maps));
    var lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + reach, map, seen.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - reach, map, seen.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(-reach.y, reach.x), map, seen.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(reach.y, -reach.x), map, seen.z);
    return mix(0.25 * lit, 1.0, select(smoothstep(0.85, 1.0, max(abs(seen.x), abs(seen.y))), 0.0, is_near));
}

// The light of the sky and the ground on a surface whose normal points `up` by this much, from -1 to 1.
fn ambient(up: f32) -> vec3f {
    return mix(FROM_BELOW, FROM_ABOVE, 0.5 + 0.5 * up);
}

// How much of a surface's own colour gets through the haze.
fn clearness(position: vec3f) -> f32 {
    let depth = distance(position, view.eye) * view.haze;
    return 1.0 / (1.0 + depth * depth);
}

// Rolls off the highlights, and encodes for a target that stores what it is given.
fn encoded(colour: vec4f) -> vec4f {
    let over = max(colour - 0.7, vec4f(0.0));
    return pow(max(colour - over + 0.3 * over / (over + 0.3), vec4f(1e-6)), vec4f(1.0 / 2.2));
}

fn to_screen(colour: vec3f) -> vec4f {
    return vec4f(encoded(vec4f(colour, 0.0)).rgb, 0.0);
}

// The pixel for a surface. Its alpha is how much of its red is the sun's, which is what a blob shadow takes away.
fn shade(albedo: vec3f, position: vec3f, normal: vec3f) -> vec4f {
    let clear = clearness(position);
    let shaded = mix(HORIZON, albedo * ambient(normal.z), clear);
    let sunlight = albedo * SUN * (max(dot(normal, view.to_sun), 0.0) * sunshine(position, normal) * clear);
    let both = encoded(vec4f(shaded + sunlight, shaded.r));
    return vec4f(both.rgb, both.r - both.a);
}

fn scramble(value: u32) -> u32 {
    let once = (value ^ (value >> 16u)) * 0x9e3779b1u;
    let twice = (once ^ (once >> 15u)) * 0x85ebca77u;
    return twice ^ (twice >> 16u);
}
