//! One picture.

use super::director::{Action, Director};
use super::encoder::save_png;
use super::sheet::Sheet;
use super::{Film, Subject};
use crate::export::Watch;
use crate::record::OutputFile;
use crate::render::{Camera, Census, Gpu, Timing};
use crate::scenario::direction::Move;
use std::path::Path;
use std::time::{Duration, Instant};

/// By then everyone in a run is in their stride, in seconds. Footage is shown half-way through.
const USUAL_TIME: f64 = 3.0;
/// A picture is timed until it has so many frames and has taken so many seconds, for any of these.
const TIMED: [(usize, f32); 3] = [(15, 0.0), (7, 2.0), (1, 10.0)];

/// Of the first subject.
pub(crate) struct Drawn {
    pub time: f64,
    pub census: Census,
    pub timing: Timing,
    pub legend: Vec<(String, [u8; 3])>,
    pub adapter: String,
    pub notes: Vec<String>,
}

impl Film {
    /// Draws its first frame alone; and again and again if it `is_timed`.
    pub fn still(&self, subjects: &[Subject], path: &Path, is_timed: bool, watch: &dyn Watch) -> anyhow::Result<Drawn> {
        let (file, gpu) = (OutputFile::create(path)?, Gpu::new(&Gpu::instance(), None)?);
        gpu.guard(|| self.still_on(&gpu, subjects, file, is_timed, watch))
    }

    fn still_on(
        &self,
        gpu: &Gpu,
        subjects: &[Subject],
        file: OutputFile,
        is_timed: bool,
        watch: &dyn Watch,
    ) -> anyhow::Result<Drawn> {
        let (production, mut notes) = (&subjects[0].production, Vec::new());
        let (scenario, first) = (production.scenario(), production.timing().0);
        let half_way = production.end().filter(|_| scenario.replay.is_some()).map(|end| first.midpoint(end));
        let at = self.start.or(half_way).unwrap_or(USUAL_TIME).max(first);
        let mut sheet = Sheet::new(gpu, self, subjects, at)?;
        sheet.go_to(at, watch)?;
        let snapshot = sheet.first().snapshot();
        // The dead go on falling when the run has ended for lack of the living.
        let time = if snapshot.tally.has_died_out() || subjects.len() > 1 { at } else { at.min(snapshot.time) };
        if self.start.is_some_and(|asked| (asked - time).abs() > 1e-6) {
            let limit = if at > time { "ends" } else { "starts" };
            notes.push(format!("the run {limit} at {time:.2} s, so that is what the picture shows"));
        }
        let (aspect, direction) = (sheet.aspect(), &scenario.direction);
        let is_plain = direction.movement == Move::Auto && direction.keys.is_empty() && scenario.replay.is_none();
        let camera = if is_plain && subjects.len() == 1 {
            Camera::opening(scenario, snapshot, aspect)
        } else {
            let mut action = Action::new(first, scenario);
            for Subject { production, .. } in subjects {
                let end = production.end().filter(|_| scenario.replay.is_some()).unwrap_or(at);
                action.scout(production, end, watch)?;
            }
            Director::new(scenario, &action, None, aspect)?.camera_at(time)
        };
        let (picture, timings) = sheet.draw(camera, time, [first, time])?;
        save_png(file, &picture)?;
        let timing = if is_timed { median_timing(|later| sheet.time_first(camera, time + later))? } else { timings[0] };
        Ok(Drawn {
            time,
            census: sheet.first().census()?,
            timing,
            legend: sheet.first().legend(),
            adapter: gpu.adapter.get_info().name,
            notes,
        })
    }
}

/// Of the frames that would follow at 60 a second, with everyone moving on the spot.
fn median_timing(mut draw: impl FnMut(f64) -> anyhow::Result<Timing>) -> anyhow::Result<Timing> {
    let (start, mut timings) = (Instant::now(), Vec::new());
    while TIMED.iter().all(|&(frames, seconds)| timings.len() < frames || start.elapsed().as_secs_f32() < seconds) {
        timings.push(draw((timings.len() + 1) as f64 / 60.0)?);
    }
    let median = |part: fn(&Timing) -> Duration| {
        let mut times = Vec::from_iter(timings.iter().map(part));
        *times.select_nth_unstable(timings.len() / 2).1
    };
    Ok(Timing { processor: median(|it| it.processor), whole: median(|it| it.whole) })
}
