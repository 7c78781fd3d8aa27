//! The compute pass that picks levels, culls, and fills the indirect draws. cull.wgsl says how.

use super::instance::Instance;
use crate::anim::Bounds;
use crate::avatar::{Avatar, Cast, Viewer};
use crate::render::Gpu;
use crate::render::commands::Recorder;
use crate::render::gpu::{READ, WRITE};
use crate::render::pyramid::{self, Pyramid};
use crate::render::sun::{ShadowMap, TO_SUN};
use crate::sim::detail::HYSTERESIS;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

const SOURCE: &str =
    concat!(include_str!("../../../shaders/instance.wgsl"), include_str!("../../../shaders/cull.wgsl"));
/// In place of a list or a level.
pub(super) const NONE: u32 = 0xffff;
/// The crowd is sorted in this many runs at most, each by one thread.
const MOST_RUNS: u32 = 1024;
/// Of a body that would cast a blob, in heights: in every pose, and in those of the living.
const BLOB_RADII: [f32; 2] = [0.7, 0.2];

/// As `Frame` in cull.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    clip_from_world: Mat4,
    near_shadow_from_world: Mat4,
    sides: [Vec4; 4],
    pyramid: [UVec4; pyramid::MOST_LEVELS],
    eye: Vec3,
    shadow_reach: f32,
    to_sun: Vec3,
    floor: f32,
    size: Vec2,
    pixel: f32,
    shadow_texel: f32,
    people: u32,
    run_length: u32,
    runs: u32,
    levels: u32,
    pyramid_levels: u32,
    is_culled: u32,
    is_tinted_by_level: u32,
    hysteresis: f32,
}

/// As `Level` in cull.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Level {
    extents: [Extent; 2],
    reach: f32,
    caster: u32,
    height: f32,
    padding: u32,
}

/// As `Extent` there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extent {
    centre: Vec3,
    radius: f32,
    half_size: Vec3,
    padding: f32,
    shadow_size: Vec2,
    last_padding: Vec2,
}

/// What one eye's culling depends on.
pub(crate) struct Sight<'a> {
    pub clip_from_world: Mat4,
    pub size: UVec2,
    pub viewer: Viewer,
    pub near_map: ShadowMap,
    /// People this near cast real shadows, in metres.
    pub shadow_reach: f32,
    /// The lowest that a shadow can fall.
    pub floor: f32,
    pub pyramid: &'a Pyramid,
    /// Whether the pyramid has been built for this eye.
    pub is_occluded: bool,
    pub is_culled: bool,
    pub is_tinted_by_level: bool,
}

/// The buffers that grow with the crowd.
pub(super) struct Seats {
    pub capacity: usize,
    pub instances: wgpu::Buffer,
    last_levels: wgpu::Buffer,
    pub verdicts: wgpu::Buffer,
    /// Everyone may be in it twice: for the picture and for their shadow.
    pub sorted: wgpu::Buffer,
}

impl Seats {
    pub fn new(gpu: &Gpu, capacity: usize) -> Self {
        let buffer = |label, usage, each: usize| {
            gpu.empty_buffer(label, BufferUsages::STORAGE | usage, (each * capacity) as u64)
        };
        Self {
            capacity,
            instances: buffer("instances", BufferUsages::empty(), size_of::<Instance>()),
            last_levels: buffer("last levels", BufferUsages::empty(), 4),
            verdicts: buffer("verdicts", BufferUsages::COPY_SRC, 4),
            sorted: buffer("sorted instances", BufferUsages::VERTEX, 2 * size_of::<Instance>()),
        }
    }

    /// The most that this GPU can hold, and that a seat's bits can count.
    pub fn most(gpu: &Gpu) -> usize {
        let limits = gpu.device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        (bytes as usize / (2 * size_of::<Instance>())).min(16_000_000)
    }
}

pub(super) struct Culler {
    layout: wgpu::BindGroupLayout,
    kernels: [wgpu::ComputePipeline; 5],
    frame: wgpu::Buffer,
    /// Those of all avatars, one after another.
    levels: Vec<Level>,
    level_buffer: wgpu::Buffer,
    tallies: wgpu::Buffer,
    /// One for each level, then for the shadows of each, and last for blobs.
    pub draws: wgpu::Buffer,
}

impl Culler {
    pub fn new(gpu: &Gpu, cast: &Cast) -> Self {
        let layout =
            gpu.layout(wgpu::ShaderStages::COMPUTE, &[READ, READ, READ, READ, WRITE, WRITE, WRITE, WRITE, WRITE]);
        let mut levels = Vec::new();
        for avatar in &cast.avatars {
            let first = levels.len();
            levels.extend((0..avatar.levels.len()).map(|number| Level::new(avatar, number, first)));
        }
        let indices =
            cast.avatars.iter().flat_map(|avatar| &avatar.levels).map(|level| level.look.indices.len() as u32);
        let draw = |index_count| DrawIndexedIndirectArgs { index_count, ..Default::default() };
        let draws = Vec::from_iter(indices.clone().chain(indices).chain([super::BLOB.len() as u32]).map(draw));
        Self {
            kernels: gpu.kernels(SOURCE, &layout, ["judge", "count", "sum_runs", "sum_lists", "scatter"]),
            frame: gpu.empty_buffer("culling", BufferUsages::STORAGE, size_of::<Frame>() as u64),
            level_buffer: gpu.empty_buffer("levels", BufferUsages::STORAGE, size_of_val(&levels[..]) as u64),
            tallies: gpu.empty_buffer("tallies", BufferUsages::STORAGE, 4 * u64::from(MOST_RUNS) * draws.len() as u64),
            draws: gpu.buffer("draws", BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC, &draws),
            layout,
            levels,
        }
    }

    /// Whether any shadow is drawn with this level.
    pub fn is_caster(&self, level: usize) -> bool {
        self.levels[level.saturating_sub(1)..=level].iter().any(|other| other.caster == level as u32)
    }

    pub fn cull(
        &mut self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        cast: &Cast,
        seats: &Seats,
        people: u32,
        sight: &Sight<'_>,
    ) {
        let reaches = cast.avatars.iter().flat_map(|avatar| avatar.levels.iter().map(|level| level.reach));
        for (level, reach) in self.levels.iter_mut().zip(reaches) {
            level.reach = reach.distance(level.height, sight.viewer.focal, sight.viewer.detail).min(1e30);
        }
        let frame = Frame::new(sight, people, self.levels.len() as u32);
        gpu.queue.write_buffer(&self.level_buffer, 0, bytemuck::cast_slice(&self.levels));
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        recorder.encoder.clear_buffer(&self.tallies, 0, None);

        let Seats { instances, last_levels, verdicts, sorted, .. } = seats;
        let Self { frame: frame_buffer, level_buffer, tallies, draws, .. } = &*self;
        let buffers = [
            frame_buffer,
            level_buffer,
            instances,
            &sight.pyramid.cells,
            last_levels,
            verdicts,
            tallies,
            draws,
            sorted,
        ];
        let mut pass = recorder.compute("culling");
        pass.set_bind_group(0, &gpu.bind(&self.layout, buffers.map(wgpu::Buffer::as_entire_binding)), &[]);
        let (runs, lists) = (frame.runs.div_ceil(64), (2 * frame.levels + 1).div_ceil(64));
        for (kernel, workgroups) in self.kernels.iter().zip([people.div_ceil(256), runs, lists, 1, runs]) {
            pass.set_pipeline(kernel);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
    }
}

impl Level {
    /// `first` is the place of the avatar's first level among all.
    fn new(avatar: &Avatar, number: usize, first: usize) -> Self {
        let (level, height) = (&avatar.levels[number], avatar.character.height());
        // Nobody can tell that a shadow is a level coarser, if it moves in the same way.
        let is_alike = |it: &crate::avatar::Level| {
            it.look.casts_shadow && it.look.shader == level.look.shader && it.shader == level.shader
        };
        let caster = number + usize::from(avatar.levels.get(number + 1).is_some_and(is_alike));
        let extents = [0, 1].map(|which| {
            let blob = Vec2::new(BLOB_RADII[which], 1.0) * height;
            Extent::new(level.look.bounds[which], avatar.levels[caster].look.bounds[which], blob)
        });
        let caster = if level.look.casts_shadow { (first + caster) as u32 } else { NONE };
        Self { extents, reach: 0.0, caster, height, padding: 0 }
    }
}

impl Extent {
    /// Its shadow is that of the `caster`, or that of a cylinder with the radius and the top in `blob`.
    fn new(body: Bounds, caster: Bounds, blob: Vec2) -> Self {
        let ([min, max], (centre, radius)) = (body.bounding_box(), body.sphere());
        let (caster_radius, [_, top]) = caster.cylinder();
        let shadow_size = Vec2::new(caster_radius, top).max(blob);
        Self { centre, radius, half_size: 0.5 * (max - min), shadow_size, ..Zeroable::zeroed() }
    }
}

impl Frame {
    fn new(sight: &Sight<'_>, people: u32, levels: u32) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| sight.clip_from_world.row(row));
        let (run_length, pyramid) = (people.div_ceil(MOST_RUNS).max(16), &sight.pyramid.levels);
        Self {
            clip_from_world: sight.clip_from_world,
            near_shadow_from_world: sight.near_map.shadow_from_world,
            sides: [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length()),
            pyramid: std::array::from_fn(|level| pyramid.get(level).copied().unwrap_or_default()),
            eye: sight.viewer.eye,
            shadow_reach: sight.shadow_reach,
            to_sun: TO_SUN,
            floor: sight.floor,
            size: sight.size.as_vec2(),
            pixel: 1.0 / sight.viewer.focal,
            shadow_texel: sight.near_map.texel,
            people,
            run_length,
            runs: people.div_ceil(run_length),
            levels,
            pyramid_levels: if sight.is_occluded { pyramid.len() as u32 } else { 0 },
            is_culled: sight.is_culled.into(),
            is_tinted_by_level: sight.is_tinted_by_level.into(),
            hysteresis: HYSTERESIS,
        }
    }
}
