//! One subject of a picture or a film, as it goes through time.

use super::Subject;
use crate::analysis::{HeatMap, Meter};
use crate::avatar::Cast;
use crate::export::{Cancelled, Watch, play};
use crate::input::InputError;
use crate::render::{Camera, Census, Gpu, Picture, Shot, Timing};
use crate::scenario::Scenario;
use crate::scenario::rendering::Rendering;
use crate::sim::story::Playhead;
use crate::sim::{Overlay, Snapshot};
use glam::{DVec2, UVec2};
use std::sync::Arc;

/// The animation follows the crowd for this long before the first picture, in seconds; and trails for this long.
const RUN_UP: f64 = 3.0;
const TRAILS: f64 = 7.0;

pub(crate) struct Pane<'a> {
    pub subject: &'a Subject,
    gpu: &'a Gpu,
    picture: Picture<'a>,
    playhead: Playhead,
    overlays: &'a [Overlay],
    /// The one that the renderer has, with its cast.
    stage: usize,
    cast: Arc<Cast>,
    /// If there is a plot or a heat map.
    pub meter: Option<Meter>,
    start: f64,
    has_begun: bool,
}

/// For the steps between two frames, which take no time to speak of.
struct Unwatched;

impl Watch for Unwatched {
    fn tell(&self, _: f64, _: &dyn Fn() -> String) -> Result<(), Cancelled> {
        Ok(())
    }
}

impl<'a> Pane<'a> {
    /// Its first picture is of the time `start`.
    pub fn new(
        gpu: &'a Gpu,
        subject: &'a Subject,
        size: UVec2,
        overlays: &'a [Overlay],
        start: f64,
    ) -> anyhow::Result<Self> {
        let (production, scenario) = (&subject.production, subject.production.scenario());
        if size.max_element() > gpu.largest_picture() {
            return Err(
                InputError::new("--size", format!("this GPU draws sides of up to {}", gpu.largest_picture())).into()
            );
        }
        let picture = Picture::new(gpu, size, scenario, subject.cast.clone())?;
        if let Some(fault) = picture.renderer.shader_fault() {
            return Err(fault.clone().into());
        }
        let is_measured = scenario.direction.plot.is_some() || overlays.contains(&Overlay::Density);
        let (meter, mut playhead) =
            (is_measured.then(|| Meter::new(production.survey(0.0..=f64::MAX), None)), production.playhead()?);
        if !is_measured {
            playhead.seek(start - RUN_UP)?;
        }
        let (stage, cast) = (production.stages.len() - 1, subject.cast.clone());
        Ok(Self { subject, gpu, picture, playhead, overlays, stage, cast, meter, start, has_begun: false })
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.subject.production.stages[self.stage]
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.playhead.snapshot()
    }

    pub fn rendering(&self) -> Rendering {
        let rendering = self.subject.production.scenario().rendering.clone();
        Rendering { colour: rendering.colour.under(self.overlays), ..rendering }
    }

    pub fn legend(&self) -> Vec<(String, [u8; 3])> {
        crate::render::colouring::legend(self.rendering().colour, &self.scenario().setup, &self.cast)
    }

    /// If it is shown.
    pub fn heat(&self) -> Option<&HeatMap> {
        self.meter.as_ref().filter(|_| self.overlays.contains(&Overlay::Density)).map(Meter::heat)
    }

    /// Plays on until a time lies within the present step, or the story is over.
    pub fn go_to(&mut self, time: f64, watch: &dyn Watch) -> anyhow::Result<()> {
        let Self { playhead, meter, overlays, picture, start, stage, .. } = self;
        let (has_begun, everywhere) =
            (std::mem::replace(&mut self.has_begun, true), self.subject.production.scenario().setup.world.bounds);
        let growing =
            Vec::from_iter(overlays.iter().copied().filter(|it| matches!(it, Overlay::Trails | Overlay::Controllers)));
        // It is first shown the step that it is at, which the last call has seen.
        let mut is_known = has_begun;
        play(playhead, time, if has_begun { &Unwatched } else { watch }, |playhead| {
            if std::mem::take(&mut is_known) {
                return Ok(());
            }
            meter.iter_mut().try_for_each(|meter| meter.add(playhead.snapshot()))?;
            if !growing.is_empty() && playhead.take().is_some() && playhead.has_reached(*start - TRAILS) {
                playhead.draw(&growing, everywhere);
            }
            if (*start - RUN_UP..*start).contains(&playhead.time()) && playhead.snapshot().stage == *stage {
                picture.renderer.follow(playhead.snapshot());
            }
            Ok(())
        })?;
        let snapshot = self.playhead.snapshot().clone();
        if std::mem::replace(&mut self.stage, snapshot.stage) != snapshot.stage {
            let (last, scenario) = (self.subject.production.stages.len() - 1, self.scenario());
            self.cast = match self.stage == last {
                true => self.subject.cast.clone(),
                false => Cast::reload(&scenario.casting, &self.subject.cast.avatars, &|_| {})?.into(),
            };
            self.picture.renderer.revise(self.gpu, scenario, &self.cast, &snapshot)?;
        }
        Ok(())
    }

    /// The camera is measured from `origin`.
    pub fn draw(&mut self, mut camera: Camera, origin: DVec2, time: f64) -> anyhow::Result<Timing> {
        let (snapshot, rendering, world) =
            (self.playhead.snapshot().clone(), self.rendering(), &self.scenario().setup.world);
        camera.target += (origin - snapshot.origin).as_vec2().extend(0.0);
        let mut drawing = self.playhead.draw(self.overlays, world.bounds.grown(100.0));
        let last = self.subject.production.scenario();
        if last.setup.world.origin == snapshot.origin {
            last.gauges.iter().for_each(|gauge| gauge.draw(&mut drawing));
            self.heat().inspect(|heat| heat.draw(&mut drawing));
        }
        self.picture.draw(&Shot { drawing: Some(&drawing), ..Shot::new(&camera, &rendering, &snapshot, time) })
    }

    pub fn read(&self) -> anyhow::Result<image::RgbImage> {
        self.picture.read()
    }

    /// Of the last picture.
    pub fn census(&self) -> anyhow::Result<Census> {
        self.picture.renderer.census(self.gpu, self.snapshot())
    }
}
