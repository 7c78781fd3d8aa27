//! Films: frames that are drawn off screen at fixed times, so that they are smooth however long each takes.

mod captions;
mod director;
mod encoder;
mod ffmpeg;
mod gif;
mod keys;
mod pane;
mod sheet;
mod still;

pub(crate) use encoder::{EXTENSIONS, is_film};
pub(crate) use keys::Keys;
pub(crate) use still::Drawn;

use crate::avatar::Cast;
use crate::export::Watch;
use crate::input::InputError;
use crate::render::{Camera, Census, Gpu};
use crate::scenario::Production;
use crate::sim::Overlay;
use director::{Action, Director};
use encoder::Encoder;
use glam::UVec2;
use sheet::Sheet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub(crate) const LARGEST_SIDE: u32 = 8192;
pub(crate) const MOST_PANES: usize = 9;
/// A run that has no end of its own is filmed for this long, and one that should end is given this long, in seconds.
const USUAL_LENGTH: f64 = 20.0;
const LONGEST_WAIT: f64 = 600.0;

/// One of the things that a film shows side by side.
pub(crate) struct Subject {
    pub production: Production,
    pub cast: Arc<Cast>,
    pub label: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Film {
    pub size: UVec2,
    pub frame_rate: f64,
    /// Simulated seconds for each of the film's.
    pub speed: f64,
    /// The simulated time of its first frame, and how much of that it shows at most.
    pub start: Option<f64>,
    pub length: Option<f64>,
    pub overlays: Vec<Overlay>,
    /// In place of the scenario's camera and keys.
    pub camera: Option<Camera>,
}

/// What came of it.
pub(crate) struct Print {
    pub frames: u64,
    pub frame_rate: f64,
    pub size: UVec2,
    pub times: [f64; 2],
    /// For all frames, until the GPU was done.
    pub drawing: Duration,
    /// Of the first subject's last frame.
    pub census: Census,
    pub adapter: String,
    /// Where it is not quite what was asked for.
    pub notes: Vec<String>,
}

impl Film {
    pub fn shoot(&self, subjects: &[Subject], path: &Path, watch: &dyn Watch) -> anyhow::Result<Print> {
        let gpu = Gpu::new(&Gpu::instance(), None)?;
        gpu.guard(|| self.shoot_on(&gpu, subjects, path, watch))
    }

    fn shoot_on(&self, gpu: &Gpu, subjects: &[Subject], path: &Path, watch: &dyn Watch) -> anyhow::Result<Print> {
        let mut notes = Vec::new();
        let mut encoder = Encoder::new(path, self.size, self.frame_rate, &mut notes)?;
        let action = self.scout(subjects, watch)?;
        let ([start, end], interval) = (action.times, self.speed / encoder.frame_rate);
        if self.length.is_some_and(|length| start + length > end + 0.5 * interval) {
            notes.push(format!("it ends at {end:.2} s, and so does the film"));
        }
        let frames = (((end - start) / interval).round() as u64).max(1);
        let (mut sheet, mut drawing) = (Sheet::new(gpu, self, subjects, start)?, Duration::ZERO);
        let director = Director::new(subjects[0].production.scenario(), &action, self.camera, sheet.aspect())?;
        for frame in 0..frames {
            watch.tell(frame as f64 / frames as f64, &|| format!("frame {} of {frames}", frame + 1))?;
            let time = start + frame as f64 * interval;
            sheet.go_to(time, watch)?;
            let (picture, timings) = sheet.draw(director.camera_at(time), time, action.times)?;
            drawing += timings.iter().map(|timing| timing.whole).sum::<Duration>();
            // An interrupt ends ffmpeg too, which is then no failure of its own.
            encoder.add(picture).or_else(|error| watch.tell(0.0, &String::new).map_err(Into::into).and(Err(error)))?;
        }
        let (frame_rate, size) = (encoder.frame_rate, encoder.size);
        encoder.finish(&mut notes)?;
        Ok(Print {
            frames,
            frame_rate,
            size,
            times: action.times,
            drawing,
            census: sheet.first().census()?,
            adapter: gpu.adapter.get_info().name,
            notes,
        })
    }

    /// Plays everything once, to know when it ends and where it happens.
    fn scout(&self, subjects: &[Subject], watch: &dyn Watch) -> anyhow::Result<Action> {
        let first = &subjects[0].production;
        let start = self.start.unwrap_or_default().max(first.timing().0);
        let mut action = Action::new(start, first.scenario());
        for Subject { production, .. } in subjects {
            let setup = &production.scenario().setup;
            let is_endless =
                setup.exits.is_empty() || setup.crowds.iter().flat_map(|it| &it.source).any(|it| it.total.is_none());
            let usual = production.end().unwrap_or(start + if is_endless { USUAL_LENGTH } else { LONGEST_WAIT });
            let last_key = production.scenario().direction.keys.iter().map(|key| key.0).fold(usual, f64::max);
            action.scout(production, self.length.map_or(last_key, |length| start + length), watch)?;
        }
        match action.times[1] {
            end if end < start => Err(InputError::new(
                first.scenario().name(),
                format!("it ends at {end:.2} s, before the film would start"),
            )
            .into()),
            _ => Ok(action),
        }
    }
}
