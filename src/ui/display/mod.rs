//! The window's surface, and the painting of the panels and pictures on it.

#[cfg(test)]
mod tests;

use super::painter::{SLOTS, Studio};
use crate::raster::Raster;
use crate::render::{FORMAT, Gpu};
use anyhow::Context;
use std::sync::Arc;
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureUsages};
use winit::window::Window;

pub(super) struct Display {
    gpu: Gpu,
    /// Where the scene is drawn.
    pub studio: Studio,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    brush: Brush,
}

enum Brush {
    Gpu(Box<egui_wgpu::Renderer>),
    Processor(Raster),
}

impl Display {
    pub fn new(window: Arc<Window>) -> anyhow::Result<Self> {
        let instance = Gpu::instance();
        let surface = instance.create_surface(window.clone()).map_err(|_| Gpu::no_driver())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the GPU cannot draw to this window")?;
        let capabilities = surface.get_capabilities(&gpu.adapter);
        configuration.format = egui_wgpu::preferred_framebuffer_format(&capabilities.formats)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        configuration.desired_maximum_frame_latency = 1;
        let takes_bytes =
            configuration.format == TextureFormat::Bgra8Unorm && capabilities.usages.contains(TextureUsages::COPY_DST);
        let (brush, studio) = if gpu.is_software() && takes_bytes {
            configuration.usage |= TextureUsages::COPY_DST;
            // A software device does one thing at a time, so the scene gets one of its own.
            (Brush::Processor(Raster::default()), Studio::apart()?)
        } else {
            let mut renderer = egui_wgpu::Renderer::new(&gpu.device, configuration.format, Default::default());
            let blank = gpu.target(glam::UVec2::ONE, FORMAT, 1, TextureUsages::TEXTURE_BINDING);
            (0..SLOTS)
                .for_each(|_| _ = renderer.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Linear));
            (Brush::Gpu(renderer.into()), Studio { gpu: gpu.clone(), shared: Some(Arc::default()) })
        };
        Ok(Self { gpu, studio, window, surface, configuration, is_configured: false, brush })
    }

    pub fn largest_picture(&self) -> u32 {
        self.gpu.largest_picture()
    }

    /// Returns whether there was anywhere to show it. It fails if a graphics device is lost.
    pub fn show(&mut self, context: &egui::Context, output: egui::FullOutput) -> anyhow::Result<bool> {
        self.studio.gpu.check()?;
        self.gpu.clone().guard(|| Ok(self.present(context, output)))
    }

    fn present(&mut self, context: &egui::Context, mut output: egui::FullOutput) -> bool {
        // Changes to egui's textures come only once, so they are taken even if nothing is shown.
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| match &mut self.brush {
                Brush::Gpu(renderer) => renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta),
                Brush::Processor(raster) => raster.update_texture(id, delta),
            });
        }
        let frame = self.next_frame();
        let is_shown = frame.is_some();
        if let Some(frame) = frame {
            self.paint(
                &frame.texture,
                &context.tessellate(output.shapes, output.pixels_per_point),
                output.pixels_per_point,
            );
            self.window.pre_present_notify();
            self.gpu.queue.present(frame);
        }
        output.textures_delta.free.drain().for_each(|id| match &mut self.brush {
            Brush::Gpu(renderer) => renderer.free_texture(&id),
            Brush::Processor(raster) => raster.free_texture(id),
        });
        is_shown
    }

    fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        let (size, largest) = (self.window.inner_size(), self.gpu.largest_picture());
        let size = (size.width.min(largest), size.height.min(largest));
        if size.0 == 0 || size.1 == 0 {
            return None;
        }
        if !self.is_configured || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            let _quiet = self.studio.turn();
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let current = self.surface.get_current_texture();
        self.is_configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_) | CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded
        );
        if !self.is_configured {
            self.window.request_redraw();
        }
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => Some(frame),
            _ => None,
        }
    }

    fn paint(&mut self, target: &wgpu::Texture, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        match &mut self.brush {
            Brush::Gpu(renderer) => {
                for (slot, picture) in (0..).zip(self.studio.take_pictures()).filter_map(|(slot, it)| Some((slot, it?)))
                {
                    let (device, id) = (&self.gpu.device, egui::TextureId::User(slot));
                    renderer.update_egui_texture_from_wgpu_texture(device, &picture, wgpu::FilterMode::Linear, id);
                }
                paint_on_gpu(&self.gpu, renderer, &target.create_view(&Default::default()), shapes, pixels_per_point);
            }
            Brush::Processor(raster) => {
                raster.paint([target.width(), target.height()].map(|it| it as usize), shapes, pixels_per_point);
                raster.pixels.iter_mut().for_each(|it| *it = egui::Color32::from_rgb(it.b(), it.g(), it.r()));
                let layout =
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * target.width()), ..Default::default() };
                self.gpu.queue.write_texture(
                    target.as_image_copy(),
                    bytemuck::cast_slice(&raster.pixels),
                    layout,
                    target.size(),
                );
                self.gpu.queue.submit([]);
            }
        }
    }
}

fn paint_on_gpu(
    Gpu { device, queue, .. }: &Gpu,
    renderer: &mut egui_wgpu::Renderer,
    target: &wgpu::TextureView,
    shapes: &[egui::ClippedPrimitive],
    pixels_per_point: f32,
) {
    let size_in_pixels = [target.texture().width(), target.texture().height()];
    let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
    let mut encoder = device.create_command_encoder(&Default::default());
    let uploads = renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: target, resolve_target: None, depth_slice: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), shapes, &screen);
    queue.submit(uploads.into_iter().chain([encoder.finish()]));
}
