//! Times each pass by the GPU's own clock.

use super::Gpu;
use std::time::Duration;

/// Enough for two eyes.
const MOST_PASSES: u32 = 12;

pub(super) struct Stopwatch {
    queries: wgpu::QuerySet,
    /// Those of this frame, each of which has two queries.
    pub passes: Vec<&'static str>,
}

impl Stopwatch {
    /// None, if the GPU has no clock.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let has_clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        has_clock.then(|| Self { queries: gpu.device.create_query_set(&descriptor), passes: Vec::new() })
    }

    /// Where the next pass notes its beginning and its end.
    pub fn lap(&mut self, name: &'static str) -> (&wgpu::QuerySet, Option<u32>, Option<u32>) {
        let first = 2 * self.passes.len() as u32;
        self.passes.push(name);
        (&self.queries, Some(first), Some(first + 1))
    }

    /// Waits for the GPU.
    pub fn read(&self, gpu: &Gpu) -> anyhow::Result<Vec<(&'static str, Duration)>> {
        let (count, usage) =
            (2 * self.passes.len() as u32, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let buffer = gpu.empty_buffer("times", usage, 16 * u64::from(MOST_PASSES));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..count, &buffer, 0);
        gpu.queue.submit([encoder.finish()]);
        let time = |[start, end]: [u64; 2]| {
            Duration::from_nanos(
                (end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period())) as u64,
            )
        };
        Ok(self.passes.iter().copied().zip(gpu.read(&buffer, 8 * u64::from(count))?.into_iter().map(time)).collect())
    }
}
