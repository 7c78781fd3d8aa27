//! The panes of a picture side by side, under its captions.

use super::captions::Captions;
use super::pane::Pane;
use super::{Film, Subject};
use crate::export::Watch;
use crate::render::{Camera, Gpu, Timing};
use glam::{DVec2, UVec2};
use image::RgbImage;

/// Between panes, in pixels.
const GAP: u32 = 2;
/// More panes than this get more rows.
const MOST_IN_ONE_ROW: u32 = 3;

pub(super) struct Sheet<'a> {
    /// Each with its corner, in pixels.
    panes: Vec<(UVec2, Pane<'a>)>,
    pane_size: UVec2,
    size: UVec2,
    captions: Captions,
}

impl<'a> Sheet<'a> {
    /// Its first picture is of the time `start`.
    pub fn new(gpu: &'a Gpu, film: &'a Film, subjects: &'a [Subject], start: f64) -> anyhow::Result<Self> {
        let count = subjects.len() as u32;
        let columns = if count <= MOST_IN_ONE_ROW { count } else { (count as f32).sqrt().ceil() as u32 };
        let grid = UVec2::new(columns, count.div_ceil(columns));
        let pane_size = ((film.size + GAP) / grid).saturating_sub(UVec2::splat(GAP)).max(UVec2::ONE);
        let mut panes = Vec::new();
        for (number, subject) in (0..).zip(subjects) {
            let corner = UVec2::new(number % columns, number / columns) * (pane_size + GAP);
            panes.push((corner, Pane::new(gpu, subject, pane_size, &film.overlays, start)?));
        }
        Ok(Self { panes, pane_size, size: film.size, captions: Captions::new(film.size) })
    }

    pub fn first(&self) -> &Pane<'a> {
        &self.panes[0].1
    }

    /// That of what one eye sees of a pane.
    pub fn aspect(&self) -> f32 {
        let size = self.first().subject.production.scenario().rendering.stereo.eye_size(self.pane_size).as_vec2();
        size.x / size.y
    }

    /// All cameras are measured from it.
    fn origin(&self) -> DVec2 {
        self.first().subject.production.scenario().setup.world.origin
    }

    pub fn go_to(&mut self, time: f64, watch: &dyn Watch) -> anyhow::Result<()> {
        self.panes.iter_mut().try_for_each(|(_, pane)| pane.go_to(time, watch))
    }

    /// Returns the picture, and what each pane took. A plot spans the `times`.
    pub fn draw(&mut self, camera: Camera, time: f64, times: [f64; 2]) -> anyhow::Result<(RgbImage, Vec<Timing>)> {
        let (origin, mut picture, mut timings) = (self.origin(), RgbImage::new(self.size.x, self.size.y), Vec::new());
        for (corner, pane) in &mut self.panes {
            timings.push(pane.draw(camera, origin, time)?);
            image::imageops::replace(&mut picture, &pane.read()?, corner.x.into(), corner.y.into());
        }
        self.captions.write(&mut picture, &self.panes, self.pane_size, time, times);
        Ok((picture, timings))
    }

    /// Draws the first pane alone, only to see what that takes.
    pub fn time_first(&mut self, camera: Camera, time: f64) -> anyhow::Result<Timing> {
        let origin = self.origin();
        self.panes[0].1.draw(camera, origin, time)
    }
}
