//! Drawing with no window.

use super::{Gpu, Renderer, Shot};
use crate::avatar::Cast;
use crate::scenario::Scenario;
use anyhow::Context;
use glam::UVec2;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The shaders encode their colours themselves, so it is not an sRGB one.
pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A texture to draw a scenario to, and read back.
pub(crate) struct Picture<'a> {
    gpu: &'a Gpu,
    pub renderer: Renderer,
    target: wgpu::TextureView,
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// This thread's time for posing, packing and recording, less any that a software GPU took from it.
    pub processor: Duration,
    /// Until the GPU was done.
    pub whole: Duration,
}

impl<'a> Picture<'a> {
    pub fn new(gpu: &'a Gpu, size: UVec2, scenario: &Scenario, cast: Arc<Cast>) -> anyhow::Result<Self> {
        let target = gpu.target(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        Ok(Self { gpu, renderer: Renderer::new(gpu, true, scenario, cast)?, target })
    }

    pub fn draw(&mut self, shot: &Shot<'_>) -> anyhow::Result<Timing> {
        let (start, work) = (Instant::now(), cpu_time::ThreadTime::try_now()?);
        self.renderer.draw(self.gpu, &self.target, shot);
        let processor = work.try_elapsed()?;
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(Timing { processor, whole: start.elapsed() })
    }

    pub fn read(&self) -> anyhow::Result<image::RgbImage> {
        let texture = self.target.texture();
        let channels = self.gpu.read_texture::<[u8; 4]>(texture)?.into_iter().flat_map(|[r, g, b, _]| [r, g, b]);
        image::RgbImage::from_vec(texture.width(), texture.height(), channels.collect())
            .context("the picture is cut short")
    }
}
