// Puts the pictures of two eyes into one.

@group(0) @binding(0) var left_eye: texture_2d<f32>;
@group(0) @binding(1) var right_eye: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn side_by_side(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2u(pixel.xy);
    let width = textureDimensions(left_eye).x;
    let within = vec2u(at.x % width, at.y);
    return vec4f(select(textureLoad(right_eye, within, 0), textureLoad(left_eye, within, 0), at.x < width).rgb, 1.0);
}

// For glasses with red on the left. That eye gets the brightness, so that red clothes do not show to one eye only.
@fragment
fn anaglyph(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2u(pixel.xy);
    let brightness = dot(textureLoad(left_eye, at, 0).rgb, vec3f(0.299, 0.587, 0.114));
    return vec4f(brightness, textureLoad(right_eye, at, 0).gb, 1.0);
}
