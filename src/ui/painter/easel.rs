//! One slot of the painter: a renderer that keeps up with edits, and its picture.

use super::{Figures, Job, News, Picture, Slot, Studio};
use crate::render::{FORMAT, Renderer, Shot};
use crate::sim::DebugDraw;
use crate::sim::timings::Timings;
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, SystemTime};
use wgpu::TextureUsages;

/// Tells that a file has changed.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// What the last picture was drawn with.
struct Work {
    job: Job,
    renderer: Renderer,
    target: wgpu::TextureView,
    /// For the whole picture, and for this thread's part of it.
    cost: Duration,
    effort: Duration,
}

pub(super) struct Easel {
    slot: Slot,
    studio: Studio,
    context: egui::Context,
    outbox: Sender<(Slot, News)>,
    work: Option<Work>,
    copy: Option<TextureHandle>,
    stamps: Vec<Stamp>,
    /// The pictures since the last census, and the time of that.
    uncounted: (u16, Instant),
}

impl Easel {
    pub fn new(slot: Slot, studio: Studio, context: egui::Context, outbox: Sender<(Slot, News)>) -> Self {
        Self {
            slot,
            studio,
            context,
            outbox,
            work: None,
            copy: None,
            stamps: Vec::new(),
            uncounted: (0, Instant::now()),
        }
    }

    pub fn draw(&mut self, job: Job) {
        let gpu = self.studio.gpu.clone();
        gpu.guard(|| self.try_to_draw(job)).unwrap_or_else(|error| self.tell(News::Failed(format!("{error:#}"))));
    }

    /// Takes up shaders that have been saved, and counts the last picture.
    pub fn take_stock(&mut self) {
        let Some(work) = &mut self.work else { return };
        let stamp = |file: &std::path::PathBuf| file.metadata().ok().map(|facts| (facts.modified().ok(), facts.len()));
        let stamps = Vec::from_iter(work.renderer.shader_files().iter().map(stamp));
        if std::mem::replace(&mut self.stamps, stamps) != self.stamps {
            work.renderer.reload_shaders(&self.studio.gpu);
            let job = work.job.clone();
            self.draw(job);
        }
        let (pictures, since) = std::mem::replace(&mut self.uncounted, (0, Instant::now()));
        if let Some(work) = self.work.as_ref().filter(|_| pictures > 0) {
            let figures =
                self.studio.gpu.guard(|| self.count(work, f32::from(pictures) / since.elapsed().as_secs_f32()));
            self.tell(figures.map_or_else(|error| News::Failed(format!("{error:#}")), |it| News::Counted(it.into())));
        }
    }

    fn tell(&self, news: News) {
        // A frame that has its own picture needs no other after it.
        let is_awaited = matches!(news, News::Drawn(_)) && self.studio.shared.is_some();
        // Nobody listens once another scenario is open.
        drop(self.outbox.send((self.slot, news)));
        self.context.request_repaint_after(if is_awaited { 4 * super::PATIENCE } else { Duration::ZERO });
    }

    fn prepare(&mut self, job: Job) -> anyhow::Result<Work> {
        let (gpu, Job { scenario, cast, moment, framing, .. }) = (&self.studio.gpu, &job);
        let is_fit = |work: &Work| work.job.scenario.rendering.is_antialiased == scenario.rendering.is_antialiased;
        let (renderer, target) = match self.work.take().filter(is_fit) {
            Some(Work { job: last, mut renderer, target, .. }) => {
                if !Arc::ptr_eq(&last.scenario, scenario) {
                    renderer.revise(gpu, scenario, cast, &moment.snapshot)?;
                }
                (renderer, Some(target).filter(|_| last.framing.size == framing.size))
            }
            None => {
                let mut renderer = Renderer::new(gpu, !gpu.is_software(), scenario, cast.clone())?;
                renderer.time_passes(gpu);
                (renderer, None)
            }
        };
        let (size, uses) = (
            framing.size.min([gpu.largest_picture(); 2].into()),
            TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING,
        );
        let target = target.unwrap_or_else(|| gpu.target(size, FORMAT, 1, uses));
        Ok(Work { job, renderer, target, cost: Duration::ZERO, effort: Duration::ZERO })
    }

    fn try_to_draw(&mut self, job: Job) -> anyhow::Result<()> {
        let studio = self.studio.clone();
        let turn = studio.turn();
        let mut work = self.prepare(job)?;
        let (Studio { gpu, .. }, Job { moment, framing, .. }, rendering) =
            (&self.studio, &work.job, work.job.rendering());
        let drawing = &moment.insight.drawing;
        let with_heat = work
            .job
            .heat
            .as_ref()
            .map(|heat| DebugDraw { fills: [&heat.fills[..], &drawing.fills].concat(), ..drawing.clone() });
        let shot = Shot {
            drawing: Some(with_heat.as_ref().unwrap_or(drawing)),
            lines: &framing.lines,
            frozen: framing.frozen.as_ref(),
            ..Shot::new(&framing.camera, &rendering, &moment.snapshot, moment.time)
        };
        let (start, effort) = (Instant::now(), cpu_time::ThreadTime::try_now()?);
        work.renderer.draw(gpu, &work.target, &shot);
        work.effort = effort.try_elapsed()?.max(work.renderer.posing);
        drop(turn);
        let texture = match &self.studio.shared {
            Some(shared) => {
                shared.pictures()[self.slot as usize] = Some(work.target.clone());
                TextureId::User(self.slot as u64)
            }
            None => {
                let texture = work.target.texture();
                let image = ColorImage::new(
                    [texture.width(), texture.height()].map(|it| it as usize),
                    gpu.read_texture(texture)?,
                );
                let blank = || self.context.load_texture("scene", ColorImage::example(), TextureOptions::LINEAR);
                let copy = self.copy.get_or_insert_with(blank);
                copy.set(image, TextureOptions::LINEAR);
                copy.id()
            }
        };
        let aspect = framing.size.x as f32 / framing.size.y as f32;
        self.tell(News::Drawn(Picture { texture, camera: framing.camera, aspect }));
        // Or pictures would queue up on the GPU, ahead of the window's own.
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        work.cost = start.elapsed();
        (self.work, self.uncounted.0) = (Some(work), self.uncounted.0.saturating_add(1));
        Ok(())
    }

    fn count(&self, Work { job, renderer, cost, effort, .. }: &Work, rate: f32) -> anyhow::Result<Figures> {
        let (gpu, shared) = (&self.studio.gpu, self.studio.turn());
        let (mut processor, mut passes) = (Timings::default(), Timings::default());
        processor.add_turn([("animation", renderer.posing), ("packing", *effort - renderer.posing)].into_iter());
        passes.add_turn(renderer.pass_times(gpu)?.into_iter());
        // On the window's device, waiting for the GPU includes waiting for the screen.
        let is_clocked = shared.is_some() && !passes.0.is_empty();
        Ok(Figures {
            cost: if is_clocked { *effort + passes.0.iter().map(|pass| pass.recent).sum() } else { *cost },
            census: renderer.census(gpu, &job.moment.snapshot)?,
            shaders: renderer.shader_parts(),
            shader_fault: renderer.shader_fault().map(ToString::to_string),
            job: job.clone(),
            processor,
            passes,
            rate,
        })
    }
}
