//! The view and the sun as the shaders see them, and the shadow maps.

use super::camera::Lens;
use super::gpu::UNIFORM;
use super::pipeline::DEPTH_FORMAT;
use super::sun::{ShadowMap, TO_SUN};
use super::{Gpu, colouring};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use wgpu::{BindingResource, BindingType, ShaderStages};

/// As `View` in light.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct View {
    clip_from_world: Mat4,
    shadow_from_world: [Mat4; 2],
    ray_from_clip: Mat4,
    world_from_node: [Mat4; 2],
    eye: Vec3,
    haze: f32,
    to_sun: Vec3,
    pixel: f32,
    shadow_texels: [f32; 2],
    samples: u32,
    padding: u32,
    tints: [Vec4; colouring::TINTS],
}

/// What is the same for both eyes in a frame.
#[derive(Clone, Copy)]
pub(super) struct Daylight {
    /// The near one, and the wide one.
    pub maps: [ShadowMap; 2],
    /// Of the ground and of the structures.
    pub world_from_node: [Mat4; 2],
    /// Per metre.
    pub haze: f32,
    /// The width of a pixel a metre away, in metres.
    pub pixel: f32,
    pub samples: u32,
}

/// A view's uniforms, and bind group 0 for a pass that draws it.
pub(super) struct ViewBinding {
    uniforms: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

/// The texture of one shadow map, and the view that draws it.
pub(super) struct ShadowTarget {
    pub depth: wgpu::TextureView,
    pub view: ViewBinding,
}

pub(super) struct Lighting {
    pub map_size: u32,
    /// The near one, and the wide one.
    pub maps: [ShadowTarget; 2],
    pub picture: ViewBinding,
}

impl Lighting {
    /// For a shadow pass, which cannot also read the maps, and for the others.
    pub fn layouts(gpu: &Gpu) -> [wgpu::BindGroupLayout; 2] {
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2Array);
        let maps = BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let bindings = [UNIFORM, maps, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)];
        [&bindings[..1], &bindings].map(|bindings| gpu.layout(ShaderStages::VERTEX_FRAGMENT, bindings))
    }

    pub fn new(gpu: &Gpu, layouts: &[wgpu::BindGroupLayout; 2], map_size: u32) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow maps"),
            size: wgpu::Extent3d { width: map_size, height: map_size, depth_or_array_layers: 2 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let uniforms = || gpu.empty_buffer("view", wgpu::BufferUsages::UNIFORM, size_of::<View>() as u64);
        let maps = [0, 1].map(|base_array_layer| {
            let (dimension, array_layer_count, uniforms) = (Some(wgpu::TextureViewDimension::D2), Some(1), uniforms());
            let layer =
                wgpu::TextureViewDescriptor { dimension, base_array_layer, array_layer_count, ..Default::default() };
            let group = gpu.bind(&layouts[0], [uniforms.as_entire_binding()]);
            ShadowTarget { depth: texture.create_view(&layer), view: ViewBinding { uniforms, group } }
        });
        let (uniforms, both) = (uniforms(), texture.create_view(&Default::default()));
        let resources =
            [uniforms.as_entire_binding(), BindingResource::TextureView(&both), BindingResource::Sampler(&sampler)];
        Self { map_size, maps, picture: ViewBinding { group: gpu.bind(&layouts[1], resources), uniforms } }
    }

    pub fn prepare(&self, gpu: &Gpu, daylight: &Daylight, lens: &Lens) {
        let view = View {
            clip_from_world: lens.clip_from_world,
            shadow_from_world: daylight.maps.map(|map| map.shadow_from_world),
            ray_from_clip: lens.ray_from_clip,
            world_from_node: daylight.world_from_node,
            eye: lens.eye,
            haze: daylight.haze,
            to_sun: TO_SUN,
            pixel: daylight.pixel,
            shadow_texels: daylight.maps.map(|map| map.texel),
            samples: daylight.samples,
            padding: 0,
            tints: *colouring::LINEAR_TINTS,
        };
        gpu.queue.write_buffer(&self.picture.uniforms, 0, bytemuck::bytes_of(&view));
        for (map, clip_from_world) in self.maps.iter().zip(view.shadow_from_world) {
            gpu.queue.write_buffer(&map.view.uniforms, 0, bytemuck::bytes_of(&View { clip_from_world, ..view }));
        }
    }
}
