//! A model's pictures as the layers of one texture.

use super::Gpu;
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType};

/// All of a model's pictures are scaled to one size, up to this.
const LARGEST_SIDE: u32 = 1024;
/// Of all the layers, or one large picture would blow a great many small ones up beyond any memory.
const MOST_TEXELS: u32 = 256 * LARGEST_SIDE * LARGEST_SIDE;

pub(super) struct Textures {
    layers: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Textures {
    pub const BINDINGS: [BindingType; 2] = [
        BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        },
        BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ];

    /// For characters, whose pictures are often charts of flat colours that must not run together.
    pub fn sharp(gpu: &Gpu, pictures: &[RgbaImage]) -> Self {
        Self::new(gpu, pictures, |_| 1)
    }

    /// For levels, whose pictures repeat into the distance.
    pub fn with_mipmaps(gpu: &Gpu, pictures: &[RgbaImage]) -> Self {
        Self::new(gpu, pictures, |side| side.ilog2() + 1)
    }

    /// With no pictures, it has one blank layer.
    fn new(gpu: &Gpu, pictures: &[RgbaImage], levels_for: fn(u32) -> u32) -> Self {
        let layers = pictures.len().clamp(1, gpu.device.limits().max_texture_array_layers as usize);
        let side = common_side(pictures.iter().map(|it| it.width().max(it.height())).fold(1, u32::max), layers as u32);
        let mut texels = Vec::new();
        for picture in pictures.iter().take(layers) {
            let mut scaled = None;
            for side in (0..levels_for(side)).map(|level| side >> level) {
                let smaller = resize(scaled.as_ref().unwrap_or(picture), side, side, FilterType::Triangle);
                texels.extend(scaled.insert(smaller).as_raw());
            }
        }
        texels.resize(texels.len().max(4), u8::MAX);
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers as u32 };
        Self::of_texels(gpu, size, levels_for(side), wgpu::TextureFormat::Rgba8UnormSrgb, &texels)
    }

    /// `texels` go by layer, and then by level of the mipmap.
    pub fn of_texels(gpu: &Gpu, size: wgpu::Extent3d, levels: u32, format: wgpu::TextureFormat, texels: &[u8]) -> Self {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("model textures"),
            size,
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, texels);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            // Colours fade from level to level. An impostor's shader picks one, which is half the work.
            mipmap_filter: if format.is_srgb() {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            ..Default::default()
        });
        Self { layers: texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }), sampler }
    }

    /// In the order of [`Self::BINDINGS`].
    pub fn resources(&self) -> [BindingResource<'_>; 2] {
        [BindingResource::TextureView(&self.layers), BindingResource::Sampler(&self.sampler)]
    }
}

/// The side that so many pictures are scaled to, if the longest of their own is `longest`.
fn common_side(longest: u32, pictures: u32) -> u32 {
    longest.min(LARGEST_SIDE).min((MOST_TEXELS / pictures).isqrt())
}

#[cfg(test)]
mod tests {
    #[test]
    fn very_many_pictures_are_drawn_smaller() {
        let sides =
            [(300, 1), (4096, 256), (4096, 1024), (16, 2048)].map(|(side, count)| super::common_side(side, count));
        assert_eq!(sides, [300, 1024, 512, 16]);
    }
}
