//! All that goes with a picture of one size.

use super::lighting::Lighting;
use super::pipeline::{DEPTH_FORMAT, Targets};
use super::pyramid::{Pyramid, PyramidBuilder};
use super::sun::ShadowMap;
use super::{FORMAT, Gpu};
use glam::{Mat4, UVec2};
use wgpu::TextureUsages;

pub(super) struct Canvas {
    pub size: UVec2,
    pub depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    pub pyramid: Pyramid,
    pub lighting: Lighting,
    /// What the wide shadow map holds, with where the structures stood.
    pub wide_map: Option<(ShadowMap, Mat4)>,
}

impl Canvas {
    pub fn new(gpu: &Gpu, targets: &Targets, pyramids: &PyramidBuilder, size: UVec2) -> Self {
        let depth = gpu.target(size, DEPTH_FORMAT, targets.samples, TextureUsages::TEXTURE_BINDING);
        let map_size = (2 * size.y).next_power_of_two().clamp(1024, 4096).min(gpu.largest_picture());
        Self {
            size,
            multisampled: (targets.samples > 1)
                .then(|| gpu.target(size, FORMAT, targets.samples, TextureUsages::empty())),
            pyramid: pyramids.over(gpu, &depth, size),
            lighting: Lighting::new(gpu, &targets.view_layouts, map_size),
            wide_map: None,
            depth,
        }
    }

    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }

    /// What draws to `target`, which is of this size.
    pub fn attachment<'a>(&'a self, target: &'a wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'a> {
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(target),
            resolve_target: self.multisampled.as_ref().map(|_| target),
            depth_slice: None,
            ops: wgpu::Operations { store, ..Default::default() },
        }
    }
}
