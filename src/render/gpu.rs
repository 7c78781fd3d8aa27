//! The graphics device.

use crate::panics::caught;
use anyhow::{Context, anyhow};
use std::sync::{Arc, OnceLock};
use wgpu::util::DeviceExt;

const NO_DRIVER: &str = if cfg!(target_os = "linux") {
    "no graphics driver was found. On Debian or Ubuntu, `sudo apt-get install libvulkan1 mesa-vulkan-drivers` gives \
     one that also works with no GPU; on Fedora the packages are `vulkan-loader mesa-vulkan-drivers`, and on Arch \
     `vulkan-icd-loader vulkan-swrast`"
} else {
    "no graphics driver was found; install the one from the maker of your GPU"
};

pub(super) const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(super) const READ: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub(super) const WRITE: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Why the device is lost, once it is.
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Vulkan, Metal or DirectX 12, unless `WGPU_BACKEND` says otherwise.
    pub fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        // Only our own compute pass writes indirect draws, so checking them in every frame is wasted.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        wgpu::Instance::new(descriptor.with_env())
    }

    /// The fastest device, of those that can draw to `surface` if there is one.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> anyhow::Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Self::no_driver())?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wgpu::Features::INDIRECT_FIRST_INSTANCE
                | adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("cannot use the graphics device {}", adapter.get_info().name))?;
        let loss = Arc::<OnceLock<String>>::default();
        let noted = loss.clone();
        device.set_device_lost_callback(move |reason, words| drop(noted.set(format!("{reason:?} {words}"))));
        Ok(Self { adapter, device, queue, loss })
    }

    /// Fails once the device is lost, as it is when its driver crashes or it is unplugged.
    pub fn check(&self) -> anyhow::Result<()> {
        self.loss.get().map_or(Ok(()), |cause| Err(anyhow!("the graphics device was lost ({})", cause.trim())))
    }

    /// For work with the device. Much of wgpu panics if that is lost meanwhile.
    pub fn guard<T>(&self, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        self.check()?;
        let result = caught(work).unwrap_or_else(|cause| Err(anyhow!("drawing has failed: {cause}")));
        if result.is_err() {
            // A loss is told of when the device is next polled.
            drop(caught(|| self.device.poll(wgpu::PollType::Poll)));
        }
        self.check().and(result)
    }

    pub fn no_driver() -> anyhow::Error {
        anyhow!(NO_DRIVER)
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn largest_picture(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// With no items, it has one of zeros: an empty buffer cannot be bound.
    pub(super) fn buffer<T: bytemuck::Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let blank = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &blank } else { items });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
    }

    pub(super) fn empty_buffer(&self, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture to draw to, which may have other uses too.
    pub fn target(
        &self,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
        sample_count: u32,
        also: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | also,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Waits until the GPU is done, and returns the first `size` bytes of a buffer.
    pub(super) fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, size: u64) -> anyhow::Result<Vec<T>> {
        if size == 0 {
            return Ok(Vec::new());
        }
        let copy = self.empty_buffer("copy", wgpu::BufferUsages::MAP_READ, size);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, size);
        self.queue.submit([encoder.finish()]);
        // A failure shows when the range is asked for.
        copy.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).context("cannot read back from the GPU")?))
    }

    /// Row by row from the top.
    pub fn read_texture<T: bytemuck::Pod>(&self, texture: &wgpu::Texture) -> anyhow::Result<Vec<T>> {
        let row = (size_of::<T>() as u32 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.empty_buffer("texels", wgpu::BufferUsages::COPY_SRC, u64::from(row) * u64::from(texture.height()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.queue.submit([encoder.finish()]);
        let padded: Vec<T> = self.read(&buffer, buffer.size())?;
        Ok(padded
            .chunks(row as usize / size_of::<T>())
            .flat_map(|row| &row[..texture.width() as usize])
            .copied()
            .collect())
    }

    pub(super) fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// One for each of the entry points, which all see `layout` as group 0.
    pub(super) fn kernels<const N: usize>(
        &self,
        source: &str,
        layout: &wgpu::BindGroupLayout,
        entry_points: [&str; N],
    ) -> [wgpu::ComputePipeline; N] {
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
        let (module, layout) = (self.shader(source), self.device.create_pipeline_layout(&descriptor));
        entry_points.map(|name| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    /// Bindings count from 0.
    pub(super) fn layout(
        &self,
        visibility: wgpu::ShaderStages,
        bindings: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub(super) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_is_told_as_that() {
        let gpu = Gpu::new(&Gpu::instance(), None).unwrap();
        let echo = || gpu.read::<u32>(&gpu.buffer("numbers", wgpu::BufferUsages::COPY_SRC, &[7_u32]), 4);
        assert_eq!(gpu.guard(echo).unwrap(), [7]);
        gpu.device.destroy();
        assert!(gpu.guard(echo).unwrap_err().to_string().starts_with("the graphics device was lost"));
    }
}
