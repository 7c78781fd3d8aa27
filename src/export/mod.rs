//! Writes a story's frames to files as they come, and measures them.

mod sidecar;
mod watch;

pub(crate) use watch::{Cancelled, Watch, play};

use crate::analysis::tables::{People, Tables};
use crate::analysis::{Meter, Report, SPEED_FRAMES, Survey, Walks};
use crate::input::{InputError, has_extension};
use crate::record::trajectories::{SqliteWriter, TextWriter};
use crate::record::{OutputFile, Recorder, Sampler, is_same_place, with_ending};
use crate::scenario::{Production, written_area};
use crate::sim::setup::Setup;
use crate::sim::story::{Playhead, Story};
use crate::sim::{Simulation, Snapshot};
use anyhow::Context;
use glam::DVec2;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const EXTENSIONS: [&str; 4] = ["txt", "csv", "sqlite", "throng"];

enum Sink {
    Text(TextWriter<OutputFile>),
    Sqlite(SqliteWriter, OutputFile),
    Recording(Box<Recorder>),
}

/// The files of one pass.
pub(crate) struct Exports {
    sampler: Sampler,
    sinks: Vec<Sink>,
    people: Option<(Walks, People)>,
    sidecars: Vec<OutputFile>,
}

impl Production {
    pub fn setups(&self) -> Vec<Arc<Setup>> {
        self.stages.iter().map(|stage| stage.setup.clone()).collect()
    }

    fn has_walls(&self) -> bool {
        self.scenario().replay.as_ref().is_none_or(|replay| replay.has_walls)
    }

    /// Of its own gauges.
    pub fn survey(&self, times: RangeInclusive<f64>) -> Survey {
        let scenario = self.scenario();
        let numbering = match &self.story {
            Story::Run(_) => self.timing().1.recip(),
            Story::Frames(footage) => footage.reel.tempo().numbering,
        };
        Survey {
            setup: scenario.setup.clone(),
            gauges: scenario.gauges.clone(),
            has_walls: self.has_walls(),
            speed_frames: SPEED_FRAMES,
            times,
            numbering,
        }
    }

    /// Refuses to write over the file that it plays.
    pub fn spare(&self, path: &Path) -> Result<(), InputError> {
        let played = self.scenario().replay.as_ref().and_then(|replay| replay.path.canonicalize().ok());
        match played.is_some() && played == path.canonicalize().ok() {
            true => Err(InputError::new(path.display(), "it is the file that is being read; choose another name")),
            false => Ok(()),
        }
    }
}

impl Sink {
    fn new(path: &Path, production: &Production, frame_rate: f64) -> anyhow::Result<Self> {
        let refuse = |cause| Err(InputError::new(path.display(), cause).into());
        let Some(extension) = EXTENSIONS.into_iter().find(|extension| has_extension(path, extension)) else {
            return refuse(
                "the name must end in .txt for PedPy, .csv, .sqlite for JuPedSim, or .throng for a recording",
            );
        };
        if extension == "throng" && matches!(production.story, Story::Frames(_)) {
            return refuse("only a run can be recorded; export frames as .txt, .csv or .sqlite");
        }
        let (file, setups) = (OutputFile::create(path)?, production.setups());
        let failure = file.failure();
        Ok(match extension {
            "txt" => Self::Text(TextWriter::pedpy(file, frame_rate).context(failure)?),
            "csv" => {
                let crowds = Vec::from_iter(setups.iter().map(|it| it.crowds.iter().map(|it| &*it.name).collect()));
                Self::Text(TextWriter::csv(file, frame_rate, &crowds).context(failure)?)
            }
            "sqlite" => {
                let worlds = || setups.iter().map(|setup| &setup.world);
                let floors =
                    Vec::from_iter(worlds().map(|it| written_area(&it.floor, it.origin).trim_matches('"').into()));
                let corners =
                    worlds().flat_map(|it| [it.bounds.min, it.bounds.max].map(|at| it.origin + at.as_dvec2()));
                let corners = corners.fold([DVec2::MAX, DVec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
                let writer = SqliteWriter::new(file.draft_path(), frame_rate, &floors, corners, production.has_walls());
                Self::Sqlite(writer.context(failure)?, file)
            }
            _ => Self::Recording(Recorder::new(file, &production.provenance()?, frame_rate)?.into()),
        })
    }

    fn add(&mut self, number: u64, frame: &Snapshot, simulation: Option<&Simulation>) -> anyhow::Result<()> {
        match self {
            Self::Text(writer) => writer.add(number, frame).with_context(|| writer.out.failure()),
            Self::Sqlite(writer, file) => writer.add(number, frame).with_context(|| file.failure()),
            Self::Recording(recorder) => simulation.map_or(Ok(()), |it| recorder.add(number, frame, it)),
        }
    }

    fn finish(self, simulation: Option<&Simulation>) -> anyhow::Result<()> {
        match self {
            Self::Text(writer) => writer.out.finish(),
            Self::Sqlite(writer, file) => writer.finish().with_context(|| file.failure()).and_then(|()| file.finish()),
            Self::Recording(recorder) => simulation.map_or(Ok(()), |it| recorder.finish(it)),
        }
    }
}

impl Exports {
    /// `results` is the table with a row for each person. With no `frame_rate`, every frame is written.
    pub fn create(
        production: &Production,
        paths: &[PathBuf],
        results: Option<&Path>,
        frame_rate: Option<f64>,
    ) -> anyhow::Result<Self> {
        let frame_rate = frame_rate.unwrap_or_else(|| (production.timing().1.recip() * 1e9).round() / 1e9);
        let all = Vec::from_iter(paths.iter().map(PathBuf::as_path).chain(results));
        for (number, path) in all.iter().enumerate() {
            production.spare(path)?;
            if all[..number].iter().any(|other| is_same_place(path, other)) {
                return Err(InputError::new(path.display(), "it is named twice; give each file its own name").into());
            }
        }
        if let Some(path) = results.filter(|path| !has_extension(path, "csv")) {
            return Err(InputError::new(path.display(), "--results writes CSV, so the name must end in .csv").into());
        }
        let sinks = paths.iter().map(|path| Sink::new(path, production, frame_rate)).collect::<Result<_, _>>()?;
        let people = results.map(|path| People::create(path, production.setups())).transpose()?;
        let sidecar = |path: &&Path| {
            let mut file = OutputFile::create(&with_ending(path, ".json"))?;
            writeln!(file, "{:#}", sidecar::describe(production, frame_rate)).with_context(|| file.failure())?;
            anyhow::Ok(file)
        };
        let sidecars =
            all.iter().filter(|path| !has_extension(path, "throng")).map(sidecar).collect::<Result<_, _>>()?;
        Ok(Self { sampler: Sampler::new(frame_rate), sinks, people: people.map(|it| (Walks::default(), it)), sidecars })
    }

    /// Takes every step or frame in turn.
    pub fn add(&mut self, playhead: &Playhead) -> anyhow::Result<()> {
        if let Some((walks, people)) = &mut self.people {
            walks.add(playhead.snapshot(), |walk| people.add(walk))?;
        }
        if self.sinks.is_empty() {
            return Ok(());
        }
        let simulation = simulation_of(playhead);
        self.sampler.add(playhead.snapshot(), &mut write_to(&mut self.sinks, simulation))
    }

    pub fn finish(mut self, playhead: &Playhead) -> anyhow::Result<()> {
        let simulation = simulation_of(playhead);
        // A snapshot of a great crowd takes much memory.
        if !self.sinks.is_empty() {
            self.sampler.finish(playhead.snapshot(), &mut write_to(&mut self.sinks, simulation))?;
        }
        if let Some((walks, mut people)) = self.people {
            walks.unfinished().try_for_each(|walk| people.add(walk))?;
            people.finish()?;
        }
        self.sinks.into_iter().try_for_each(|sink| sink.finish(simulation))?;
        self.sidecars.into_iter().try_for_each(OutputFile::finish)
    }

    /// For a run that has failed or been stopped. A recording keeps what it has, and other files stay as they were.
    pub fn abandon(self, playhead: &Playhead) {
        let recordings = self.sinks.into_iter().filter(|sink| matches!(sink, Sink::Recording(_)));
        // The failure that led here is the one to report.
        recordings.for_each(|sink| drop(sink.finish(simulation_of(playhead))));
    }

    /// Writes all from the playhead up to a time.
    pub fn write(mut self, playhead: &mut Playhead, end: f64, watch: &dyn Watch) -> anyhow::Result<()> {
        match play(playhead, end, watch, |playhead| self.add(playhead)) {
            Ok(_) => self.finish(playhead),
            Err(error) => {
                self.abandon(playhead);
                Err(error)
            }
        }
    }
}

fn write_to(sinks: &mut [Sink], simulation: Option<&Simulation>) -> impl FnMut(u64, &Snapshot) -> anyhow::Result<()> {
    move |number, frame| sinks.iter_mut().try_for_each(|sink| sink.add(number, frame, simulation))
}

/// None for frames.
fn simulation_of(playhead: &Playhead) -> Option<&Simulation> {
    playhead.take().map(|take| &take.simulation)
}

/// Measures the frames of a survey's times, which must end. The names of the files to write begin with `name`.
pub(crate) fn measure(
    production: &Production,
    survey: Survey,
    name: Option<&Path>,
    watch: &dyn Watch,
) -> anyhow::Result<Report> {
    name.into_iter().flat_map(Tables::paths).try_for_each(|path| production.spare(&path))?;
    let tables = name.map(|name| Tables::create(name, &survey, production.setups())).transpose()?;
    let (margin, mut playhead) = (survey.speed_frames as f64 * production.timing().1, production.playhead()?);
    let (start, end) = (survey.times.start() - margin, survey.times.end() + margin);
    let mut meter = Meter::new(survey, tables);
    playhead.seek(start)?;
    play(&mut playhead, end, watch, |it| if it.has_reached(start) { meter.add(it.snapshot()) } else { Ok(()) })?;
    meter.finish()
}
