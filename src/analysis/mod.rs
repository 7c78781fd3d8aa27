//! Measures a crowd from its positions alone, so that it is all one whether it is live, recorded or observed.
//! `docs/measuring.md` has the definitions.

mod areas;
mod curves;
mod heat;
mod lines;
mod overlaps;
pub(crate) mod plots;
mod report;
pub(crate) mod tables;
mod voronoi;
mod walks;

pub(crate) use areas::Mean;
pub(crate) use curves::{Curve, Figure, weidmann, weidmann_speed};
pub(crate) use heat::HeatMap;
#[cfg(feature = "graphics")]
pub(crate) use heat::round_up;
pub(crate) use overlaps::Overlaps;
pub(crate) use report::{Reading, Report};
pub(crate) use walks::{Fate, Walk, Walks};

use crate::sim::geometry::{Area, Bounds};
use crate::sim::setup::Setup;
use crate::sim::story::SAME_TIME;
use crate::sim::world::World;
use crate::sim::{AgentId, DebugDraw, Snapshot, Status};
use areas::AreaGauge;
use geo::MultiPolygon;
use glam::Vec2;
use lines::LineGauge;
use report::{Row, Series};
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use tables::Tables;

/// PedPy's usual number.
pub(crate) const SPEED_FRAMES: usize = 5;
pub(crate) const GAUGE_COLOUR: u32 = 0xc2188f;

/// Where something is measured, in the engine's coordinates.
#[derive(Clone, PartialEq)]
pub(crate) struct Gauge {
    pub name: String,
    pub spot: Spot,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Spot {
    Line([Vec2; 2]),
    Area(MultiPolygon),
}

impl Gauge {
    pub fn bounds(&self) -> Bounds {
        match &self.spot {
            &Spot::Line(ends) => Bounds::of(ends),
            Spot::Area(shape) => Area::new(shape).bounds,
        }
    }

    pub fn draw(&self, drawing: &mut DebugDraw) {
        drawing.bold(|drawing| match &self.spot {
            &Spot::Line([from, to]) => drawing.line(from, to, GAUGE_COLOUR),
            Spot::Area(shape) => {
                Area::new(shape).edges.iter().for_each(|it| drawing.line(it.start, it.end, GAUGE_COLOUR))
            }
        });
    }
}

/// What to measure.
#[derive(Clone)]
pub(crate) struct Survey {
    pub setup: Arc<Setup>,
    pub gauges: Vec<Gauge>,
    /// Voronoi cells end at the walls, so without any there are none.
    pub has_walls: bool,
    /// The seconds that count. Frames just outside still serve for speeds and crossings.
    pub times: RangeInclusive<f64>,
    /// A speed is taken over so many frames before, and so many after.
    pub speed_frames: usize,
    /// How far the numbers of frames rise in a second.
    pub numbering: f64,
}

/// The living, by ascending id.
struct Places {
    time: f64,
    /// With the doors as they were.
    world: Arc<World>,
    ids: Vec<AgentId>,
    positions: Vec<Vec2>,
}

impl Places {
    fn of(&self, id: AgentId) -> Option<Vec2> {
        Some(self.positions[self.ids.binary_search(&id).ok()?])
    }
}

/// Takes every frame in turn. What it keeps grows with the people, and not with the frames.
pub(crate) struct Meter {
    survey: Survey,
    lines: Vec<LineGauge>,
    areas: Vec<AreaGauge>,
    /// The last frames. Those that count have a row, which waits for the frames after it.
    window: VecDeque<(Places, Option<Row>)>,
    /// Which doors were shut in the last frame, and the floor that this left.
    floor: (Vec<bool>, Arc<World>),
    walks: Walks,
    heat: HeatMap,
    series: Series,
    tables: Option<Tables>,
}

impl Meter {
    pub fn new(survey: Survey, tables: Option<Tables>) -> Self {
        let (mut lines, mut areas, world) = (Vec::new(), Vec::new(), &survey.setup.world);
        for gauge in &survey.gauges {
            match &gauge.spot {
                &Spot::Line(ends) => lines.push(LineGauge::new(ends)),
                Spot::Area(shape) => areas.push(AreaGauge::new(shape.clone())),
            }
        }
        let (window, walks, series) = Default::default();
        let floor = (Vec::new(), world.clone());
        Self { heat: HeatMap::new(world.bounds), survey, lines, areas, window, floor, walks, series, tables }
    }

    pub fn add(&mut self, frame: &Snapshot) -> anyhow::Result<()> {
        let shift = (frame.origin - self.survey.setup.world.origin).as_vec2();
        let living = (0..frame.ids.len()).filter(|&index| frame.statuses[index] != Status::Dead);
        let (ids, positions) = living.map(|it| (frame.ids[it], frame.positions[it].truncate() + shift)).unzip();
        let places = Places { time: frame.time, world: self.world_of(frame), ids, positions };
        let counts =
            (self.survey.times.start() - SAME_TIME..=self.survey.times.end() + SAME_TIME).contains(&frame.time);
        let row = counts.then(|| self.count(frame, &places)).transpose()?;
        self.window.push_back((places, row));
        if let Some(due) = self.window.len().checked_sub(self.survey.speed_frames + 1) {
            self.complete(due)?;
        }
        let longest = if self.areas.is_empty() { 1 } else { 2 * self.survey.speed_frames };
        if self.window.len() > longest {
            self.complete(0)?;
            self.window.pop_front();
        }
        Ok(())
    }

    /// Only areas need the doors. A frame from before an edit may have other doors than the survey, and then has none.
    fn world_of(&mut self, Snapshot { shut_doors, .. }: &Snapshot) -> Arc<World> {
        let setup = &self.survey.setup;
        let are_shut =
            if shut_doors.len() == setup.doors.len() && !self.areas.is_empty() { &shut_doors[..] } else { &[] };
        if self.floor.0 != are_shut {
            self.floor = (are_shut.into(), setup.world_with(are_shut.iter().copied()));
        }
        self.floor.1.clone()
    }

    /// All that needs no later frame.
    fn count(&mut self, frame: &Snapshot, places: &Places) -> anyhow::Result<Row> {
        let before = self.window.back().map(|(places, _)| places);
        for (number, line) in self.lines.iter_mut().enumerate() {
            for crossing in before.map(|before| line.cross(before, places)).unwrap_or_default() {
                self.tables.iter_mut().try_for_each(|tables| tables.add_crossing(number, crossing, frame.time))?;
            }
        }
        self.heat.add(&places.positions);
        self.walks.add(frame, |walk| self.tables.iter_mut().try_for_each(|tables| tables.people.add(walk)))?;
        let (mut exits, tally) = (frame.tally.left_by_exit.clone(), &frame.tally);
        exits.resize(self.survey.setup.exits.len(), 0);
        let crossings = self.lines.iter().map(LineGauge::crossings).collect();
        let (remaining, left, dead) = (tally.remaining(), tally.left(), tally.dead);
        Ok(Row { time: frame.time, remaining, left, dead, exits, crossings, areas: Vec::new() })
    }

    fn complete(&mut self, place: usize) -> anyhow::Result<()> {
        let Some(mut row) = self.window[place].1.take() else { return Ok(()) };
        let (frames, now) = (self.survey.speed_frames, &self.window[place].0);
        // At either end of a track, the present frame stands in for the one that is missing.
        let speed = |index: usize| {
            let [(start, from), (end, to)] = [place.checked_sub(frames), Some(place + frames)].map(|other| {
                let there = other
                    .and_then(|it| self.window.get(it))
                    .and_then(|(it, _)| Some((it.time, it.of(now.ids[index])?)));
                there.unwrap_or((now.time, now.positions[index]))
            });
            (end > start).then(|| f64::from(from.distance(to)) / (end - start))
        };
        let world = self.survey.has_walls.then_some(&*now.world);
        row.areas = areas::measure(&mut self.areas, &now.positions, &speed, world);
        self.tables.iter_mut().try_for_each(|tables| tables.add_row(&row))?;
        self.series.add(row);
        Ok(())
    }

    pub fn heat(&self) -> &HeatMap {
        &self.heat
    }

    /// So far. Areas lag by a few frames.
    pub fn report(&self) -> Report {
        let (mut lines, mut areas) = (self.lines.iter(), self.areas.iter());
        let reading = |gauge: &Gauge| match gauge.spot {
            Spot::Line(_) => lines.next().map(|it| (gauge.name.clone(), it.reading())),
            Spot::Area(_) => areas.next().map(|it| (gauge.name.clone(), it.reading())),
        };
        Report {
            exits: self.survey.setup.exits.iter().map(|exit| exit.name.clone()).collect(),
            gauges: self.survey.gauges.iter().filter_map(reading).collect(),
            scores: self.walks.scores(),
            heat: self.heat.clone(),
            series: self.series.clone(),
        }
    }

    pub fn finish(mut self) -> anyhow::Result<Report> {
        (0..self.window.len()).try_for_each(|place| self.complete(place))?;
        let report = self.report();
        if let Some(mut tables) = self.tables {
            self.walks.unfinished().try_for_each(|walk| tables.people.add(walk))?;
            tables.finish(&report, &self.survey)?;
        }
        Ok(report)
    }
}
