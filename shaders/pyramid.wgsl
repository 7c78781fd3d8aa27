// Builds the depth pyramid: each cell holds the farthest depth of all the samples under it. 0 is farthest.
// `Depth` and `SAMPLES` are put before this file.

// The pixels across a cell of the finest level.
const CELL = 4u;

// Where a level starts, and its width and height: of the one to fill, and of the one before.
struct Step {
    coarse: vec4u,
    fine: vec4u,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var depth: Depth;
@group(0) @binding(2) var<storage, read_write> pyramid: array<f32>;

@compute @workgroup_size(8, 8)
fn from_depth(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell.xy >= step.coarse.yz) {
        return;
    }
    let last = textureDimensions(depth) - 1u;
    var farthest = 1.0;
    for (var number = 0u; number < CELL * CELL * SAMPLES && farthest > 0.0; number++) {
        let pixel = cell.xy * CELL + vec2u(number % CELL, number / CELL % CELL);
        farthest = min(farthest, textureLoad(depth, min(pixel, last), i32(number / (CELL * CELL))));
    }
    pyramid[step.coarse.x + cell.y * step.coarse.y + cell.x] = farthest;
}

fn finer(cell: vec2u) -> f32 {
    let within = min(cell, step.fine.yz - 1u);
    return pyramid[step.fine.x + within.y * step.fine.y + within.x];
}

@compute @workgroup_size(8, 8)
fn from_finer(@builtin(global_invocation_id) cell: vec3u) {
    if all(cell.xy < step.coarse.yz) {
        let first = 2u * cell.xy;
        let upper = min(finer(first), finer(first + vec2u(1u, 0u)));
        let lower = min(finer(first + vec2u(0u, 1u)), finer(first + 1u));
        pyramid[step.coarse.x + cell.y * step.coarse.y + cell.x] = min(upper, lower);
    }
}
