//! Measurements as files, which are written as the frames come.

use super::areas::FIGURES;
use super::lines::Crossing;
use super::plots::{self, tick};
use super::report::Row;
use super::{Fate, Report, Spot, Survey, Walk};
use crate::input::{InputError, has_extension};
use crate::record::{OutputFile, inert, with_ending};
use crate::sim::setup::Setup;
use anyhow::Context;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A CSV file.
struct Sheet(csv::Writer<OutputFile>);

impl Sheet {
    fn new<T: AsRef<str>>(path: &Path, titles: impl IntoIterator<Item = T>) -> anyhow::Result<Self> {
        let mut sheet = Self(csv::Writer::from_writer(OutputFile::create(path)?));
        sheet.add(titles.into_iter().map(|title| inert(title.as_ref())))?;
        Ok(sheet)
    }

    fn add(&mut self, fields: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
        self.0.write_record(fields).with_context(|| self.0.get_ref().failure())
    }

    fn finish(self) -> anyhow::Result<()> {
        let failure = self.0.get_ref().failure();
        self.0.into_inner().map_err(|error| error.into_error()).context(failure)?.finish()
    }
}

fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| tick(&((value * 1e4).round() / 1e4))).unwrap_or_default()
}

/// A row for each person: those who left as they did, and then the rest.
pub(crate) struct People {
    sheet: Sheet,
    /// By stage.
    setups: Vec<Arc<Setup>>,
}

impl People {
    pub fn create(path: &Path, setups: Vec<Arc<Setup>>) -> anyhow::Result<Self> {
        const TITLES: &str = "id,crowd,start_s,start_x_m,start_y_m,fate,exit,end_s,end_x_m,end_y_m,time_s,distance_m,\
                              effort_j_kg,acceleration_m_s2,overlap_s";
        Ok(Self { sheet: Sheet::new(path, TITLES.split(','))?, setups })
    }

    pub fn add(&mut self, walk: &Walk) -> anyhow::Result<()> {
        let setup = &self.setups[walk.stage.min(self.setups.len() - 1)];
        let (fate, exit) = match walk.fate {
            Fate::Left(exit) => ("left", exit.and_then(|exit| setup.exits.get(exit))),
            Fate::Remaining => ("remaining", None),
            Fate::Dead => ("dead", None),
        };
        let crowd = setup.crowds.get(usize::from(walk.crowd)).map(|crowd| inert(&crowd.name)).unwrap_or_default();
        let [start, end] = [walk.start, walk.end].map(|(time, at)| [time, at.x, at.y].map(figure));
        let fate = [fate.into(), exit.map(|exit| inert(&exit.name)).unwrap_or_default()];
        let scores = [walk.seconds(), walk.distance, walk.effort].map(figure).into_iter();
        let scores = scores.chain([figure(walk.acceleration()), figure(walk.overlap_seconds)]);
        self.sheet.add([walk.id.to_string(), crowd].into_iter().chain(start).chain(fate).chain(end).chain(scores))
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.sheet.finish()
    }
}

pub(crate) struct Tables {
    name: PathBuf,
    frames: Sheet,
    crossings: Sheet,
    pub(super) people: People,
    lines: Vec<String>,
    numbering: f64,
}

/// What the names of several files begin with, if the user has typed one of them.
pub(crate) fn stem_of(name: &Path) -> PathBuf {
    if has_extension(name, "csv") || has_extension(name, "svg") { name.with_extension("") } else { name.into() }
}

/// A bare `name` stands for `NAME.csv` too, which may be someone's data. It may replace only a table with this `title`.
pub(crate) fn spare_other_table(name: &Path, title: &str) -> Result<(), InputError> {
    let path = with_ending(&stem_of(name), ".csv");
    let titles = || csv::Reader::from_path(&path)?.byte_headers().cloned();
    let is_other = |titles: csv::ByteRecord| !titles.is_empty() && !titles.iter().any(|it| it == title.as_bytes());
    match !has_extension(name, "csv") && path.is_file() && titles().is_ok_and(is_other) {
        true => Err(InputError::new(path.display(), "it holds something other than such results; choose another name")),
        false => Ok(()),
    }
}

impl Tables {
    /// Of all the files that it writes under a name.
    pub fn paths(name: &Path) -> [PathBuf; 6] {
        let endings = [".csv", "-crossings.csv", "-people.csv", "-heat.csv", ".svg", "-heat.svg"];
        endings.map(|ending| with_ending(&stem_of(name), ending))
    }

    /// `setups` are those of the stages.
    pub fn create(name: &Path, survey: &Survey, setups: Vec<Arc<Setup>>) -> anyhow::Result<Self> {
        if name.is_dir() {
            return Err(
                InputError::new(name.display(), "it is a folder; give a name for the files to begin with").into()
            );
        }
        spare_other_table(name, "present")?;
        let (lines, areas): (Vec<_>, Vec<_>) = survey.gauges.iter().partition(|it| matches!(it.spot, Spot::Line(_)));
        let mut titles = Vec::from(["time_s", "frame", "present", "left", "dead"].map(String::from));
        titles.extend(survey.setup.exits.iter().map(|exit| format!("left by {}", exit.name)));
        titles.extend(lines.iter().map(|line| format!("{} crossings", line.name)));
        titles.extend(areas.iter().flat_map(|area| FIGURES.map(|figure| format!("{} {figure}", area.name))));
        let [frames, crossings, people, ..] = Self::paths(name);
        Ok(Self {
            frames: Sheet::new(&frames, titles)?,
            crossings: Sheet::new(&crossings, ["line", "id", "time_s", "frame", "direction"])?,
            people: People::create(&people, setups)?,
            lines: lines.iter().map(|line| inert(&line.name)).collect(),
            numbering: survey.numbering,
            name: name.into(),
        })
    }

    fn when(&self, time: f64) -> [String; 2] {
        [tick(&time), tick(&(time * self.numbering).round())]
    }

    pub(super) fn add_row(&mut self, row: &Row) -> anyhow::Result<()> {
        let counts = [&row.remaining, &row.left, &row.dead].into_iter().chain(&row.exits).chain(&row.crossings);
        let figures = row.areas.iter().flatten().copied().map(figure);
        self.frames.add(self.when(row.time).into_iter().chain(counts.map(u64::to_string)).chain(figures))
    }

    pub(super) fn add_crossing(
        &mut self,
        line: usize,
        Crossing { id, is_leftwards }: Crossing,
        time: f64,
    ) -> anyhow::Result<()> {
        let ([time, frame], direction) = (self.when(time), if is_leftwards { "leftwards" } else { "rightwards" });
        self.crossings.add([self.lines[line].clone(), id.to_string(), time, frame, direction.into()])
    }

    pub(super) fn finish(self, report: &Report, survey: &Survey) -> anyhow::Result<()> {
        let ([.., heat, curves, map], world) = (Self::paths(&self.name), &survey.setup.world);
        let mut heat = Sheet::new(&heat, ["x_m", "y_m", "density"])?;
        for (square, density) in report.heat.squares() {
            let middle = world.origin + square.middle().as_dvec2();
            heat.add([middle.x, middle.y, density].map(figure))?;
        }
        let figures =
            [report.evacuation()].into_iter().chain((0..report.gauges.len()).flat_map(|it| report.figures_of(it)));
        for (path, text) in
            [(curves, plots::svg(&Vec::from_iter(figures))?), (map, plots::heat_map(&report.heat, world)?)]
        {
            let mut file = OutputFile::create(&path)?;
            file.write_all(text.as_bytes()).with_context(|| file.failure())?;
            file.finish()?;
        }
        [self.frames, self.crossings, self.people.sheet, heat].into_iter().try_for_each(Sheet::finish)
    }
}
