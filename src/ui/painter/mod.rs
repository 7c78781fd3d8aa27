//! Draws the scene on a thread of its own, so that a slow picture never holds up the panels or the camera.

mod easel;

use crate::avatar::Cast;
use crate::panics::lock;
use crate::render::{Camera, Census, Gpu, ShaderPart};
use crate::scenario::Scenario;
use crate::scenario::rendering::{ColourBy, Rendering};
use crate::sim::timings::Timings;
use crate::sim::{DebugDraw, Line, Moment};
use easel::Easel;
use egui::TextureId;
use glam::UVec2;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Counting waits for the GPU, so it is done only this often. So is looking at the shaders' files.
const CENSUS_INTERVAL: Duration = Duration::from_millis(250);
/// A frame waits this long for its own picture, and then makes do with the last.
const PATIENCE: Duration = Duration::from_millis(12);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Main,
    Twin,
    Turntable,
}

pub(super) const SLOTS: usize = 3;

/// Where pictures are drawn.
#[derive(Clone)]
pub(super) struct Studio {
    pub gpu: Gpu,
    /// If the window has the same device.
    pub shared: Option<Arc<Shared>>,
}

#[derive(Default)]
pub(super) struct Shared {
    /// They stay on the device. Each is the user's texture of its slot's number.
    pictures: Mutex<[Option<wgpu::TextureView>; SLOTS]>,
    turn: Mutex<()>,
}

impl Shared {
    fn pictures(&self) -> MutexGuard<'_, [Option<wgpu::TextureView>; SLOTS]> {
        lock(&self.pictures)
    }
}

impl Studio {
    /// With a device of its own, whose pictures are copied.
    pub fn apart() -> anyhow::Result<Self> {
        Ok(Self { gpu: Gpu::new(&Gpu::instance(), None)?, shared: None })
    }

    /// A surface cannot be resized while another thread sends work to its device, so both take turns.
    pub fn turn(&self) -> Option<MutexGuard<'_, ()>> {
        self.shared.as_ref().map(|shared| lock(&shared.turn))
    }

    /// Those that have been drawn since it was last asked.
    pub fn take_pictures(&self) -> [Option<wgpu::TextureView>; SLOTS] {
        self.shared.as_ref().map(|shared| std::mem::take(&mut *shared.pictures())).unwrap_or_default()
    }
}

/// A picture to draw.
#[derive(Clone)]
pub(super) struct Job {
    pub scenario: Arc<Scenario>,
    pub cast: Arc<Cast>,
    pub moment: Moment,
    /// Under the simulation's drawing.
    pub heat: Option<Arc<DebugDraw>>,
    pub framing: Framing,
}

#[derive(Clone, PartialEq)]
pub(super) struct Framing {
    pub size: UVec2,
    pub camera: Camera,
    pub frozen: Option<Camera>,
    /// Times the scenario's own reach.
    pub reach: f32,
    pub colour: ColourBy,
    /// Beside the simulation's.
    pub lines: Arc<[Line]>,
}

impl Job {
    fn looks_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scenario, &other.scenario)
            && Arc::ptr_eq(&self.moment.snapshot, &other.moment.snapshot)
            && Arc::ptr_eq(&self.moment.insight, &other.moment.insight)
            && self.heat.as_ref().map(Arc::as_ptr) == other.heat.as_ref().map(Arc::as_ptr)
            && (self.moment.time, &self.framing) == (other.moment.time, &other.framing)
    }

    fn rendering(&self) -> Rendering {
        Rendering {
            detail: self.scenario.rendering.detail * self.framing.reach,
            colour: self.framing.colour,
            ..self.scenario.rendering.clone()
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub texture: TextureId,
    pub camera: Camera,
    pub aspect: f32,
}

/// What a picture drew, and what it cost.
pub(super) struct Figures {
    /// The one that was counted.
    pub job: Job,
    pub census: Census,
    pub processor: Timings,
    /// Empty if the GPU has no clock.
    pub passes: Timings,
    /// The time that sets the frame rate.
    pub cost: Duration,
    /// How many have been drawn in each second of late.
    pub rate: f32,
    pub shaders: Vec<ShaderPart>,
    pub shader_fault: Option<String>,
}

enum News {
    Drawn(Picture),
    Counted(Arc<Figures>),
    Failed(String),
}

/// The latest of one slot.
#[derive(Default)]
pub(super) struct Output {
    pub picture: Option<Picture>,
    pub figures: Option<Arc<Figures>>,
    pub failure: Option<String>,
    job: Option<Job>,
}

pub(super) struct Painter {
    jobs: Sender<(Slot, Job)>,
    news: Receiver<(Slot, News)>,
    outputs: [Output; SLOTS],
    pub is_software: bool,
}

impl Painter {
    /// Its thread ends when it is dropped.
    pub fn new(studio: &Studio, context: &egui::Context) -> Self {
        let ((jobs, inbox), (outbox, news)) = (channel(), channel());
        let easels = [Slot::Main, Slot::Twin, Slot::Turntable]
            .map(|slot| Easel::new(slot, studio.clone(), context.clone(), outbox.clone()));
        std::thread::spawn(move || paint(easels, &inbox));
        Self { jobs, news, outputs: Default::default(), is_software: studio.gpu.is_software() }
    }

    pub fn output(&self, slot: Slot) -> &Output {
        &self.outputs[slot as usize]
    }

    pub fn take_news(&mut self) {
        while let Ok((slot, news)) = self.news.try_recv() {
            self.note(slot, news);
        }
    }

    /// Returns the latest picture, which is this one if the GPU is quick.
    pub fn draw(&mut self, slot: Slot, job: Job) -> Option<Picture> {
        if self.output(slot).job.as_ref().is_none_or(|last| !last.looks_like(&job)) {
            let (camera, deadline) = (job.framing.camera, Instant::now() + PATIENCE);
            self.outputs[slot as usize].job = Some(job.clone());
            // The thread is gone only after a panic, which has said so already.
            drop(self.jobs.send((slot, job)));
            let is_quick = self.output(slot).figures.as_ref().is_some_and(|figures| figures.cost < PATIENCE);
            while is_quick
                && let Ok((of, news)) = self.news.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                let is_awaited = of == slot && matches!(&news, News::Drawn(picture) if picture.camera == camera);
                self.note(of, news);
                if is_awaited {
                    break;
                }
            }
        }
        self.output(slot).picture
    }

    fn note(&mut self, slot: Slot, news: News) {
        let output = &mut self.outputs[slot as usize];
        match news {
            News::Drawn(picture) => (output.picture, output.failure) = (Some(picture), None),
            News::Counted(figures) => output.figures = Some(figures),
            News::Failed(failure) => output.failure = Some(failure),
        }
    }
}

/// Of the jobs that have piled up for a slot, only the last is drawn.
fn paint(mut easels: [Easel; SLOTS], inbox: &Receiver<(Slot, Job)>) {
    let mut counted = Instant::now();
    loop {
        let first = match inbox.recv_timeout(CENSUS_INTERVAL.saturating_sub(counted.elapsed())) {
            Err(RecvTimeoutError::Disconnected) => return,
            other => other.ok(),
        };
        let mut jobs: [Option<Job>; SLOTS] = Default::default();
        first.into_iter().chain(inbox.try_iter()).for_each(|(slot, job)| jobs[slot as usize] = Some(job));
        for (easel, job) in easels.iter_mut().zip(jobs) {
            job.into_iter().for_each(|job| easel.draw(job));
        }
        if counted.elapsed() >= CENSUS_INTERVAL {
            easels.iter_mut().for_each(Easel::take_stock);
            counted = Instant::now();
        }
    }
}
