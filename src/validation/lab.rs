//! Runs a test's scenarios, and keeps where everyone was at every step.

use super::{Outcome, Test, scenario};
use crate::InputError;
use crate::analysis::{Curve, Mean, Overlaps};
use crate::export::{Watch, play};
use crate::scenario::ScenarioLoader;
use crate::sim::geometry::Bounds;
use crate::sim::world::World;
use glam::Vec2;
use std::ops::Range;
use std::sync::Arc;

/// How far bodies may sink into each other in any test, in metres.
const GIVE: f64 = 0.05;

pub(crate) struct Lab<'a> {
    loader: &'a ScenarioLoader,
    watch: &'a dyn Watch,
    /// Over the runs of one test.
    deepest_overlap: f32,
    wall_crossings: u32,
}

/// One person, from the first step until they left.
#[derive(Clone, Default)]
pub(super) struct Track {
    pub crowd: u16,
    /// In the scenario's coordinates.
    pub points: Vec<Vec2>,
    pub exit: Option<usize>,
}

pub(super) struct Run {
    pub world: Arc<World>,
    /// Seconds.
    pub step: f64,
    pub tracks: Vec<Track>,
}

impl<'a> Lab<'a> {
    /// It also finds what is wrong with the controller or a setting, before any time is spent.
    pub fn seed(loader: &ScenarioLoader) -> Result<u64, InputError> {
        Ok(loader.parse(scenario!("rimea-1"))?.setup.seed)
    }

    /// The `loader` chooses the controller and the seed.
    pub fn perform(test: &'static Test, loader: &'a ScenarioLoader, watch: &'a dyn Watch) -> anyhow::Result<Outcome> {
        let mut lab = Self { loader, watch, deepest_overlap: 0.0, wall_crossings: 0 };
        let mut findings = (test.run)(&mut lab)?;
        findings.check("deepest overlap", f64::from(lab.deepest_overlap), "m", 0.0..=GIVE);
        findings.check("steps through a wall", f64::from(lab.wall_crossings), "", 0.0..=0.0);
        Ok(Outcome { test, checks: findings.checks, plots: findings.plots })
    }

    pub(super) fn run(&mut self, scenario: &str, changes: &[(&str, String)]) -> anyhow::Result<Run> {
        let loader = changes.iter().fold(self.loader.clone(), |loader, (key, value)| loader.set(key, value));
        let production = loader.parse(scenario)?.production();
        let (setup, mut playhead) = (&production.scenario().setup, production.playhead()?);
        let mut tracks = vec![Track::default(); playhead.snapshot().ids.len()];
        if tracks.is_empty() || setup.crowds.iter().any(|crowd| crowd.source.is_some()) {
            let cause = "the tests follow those who are there from the start, so they need some, and take no source";
            return Err(InputError::new("--set", cause).into());
        }
        let (world, mut overlaps) = (setup.world.clone(), Overlaps::default());
        play(&mut playhead, production.end().unwrap_or_default(), self.watch, |playhead| {
            let (frame, origin) = (playhead.snapshot(), world.origin.as_vec2());
            overlaps.find(frame, |_, depth| self.deepest_overlap = self.deepest_overlap.max(depth));
            for ((&id, position), &crowd) in frame.ids.iter().zip(&frame.positions).zip(&frame.crowds) {
                let (track, to) = (&mut tracks[id as usize - 1], position.truncate());
                let crosses = track.points.last().is_some_and(|from| !world.walls.is_clear(from - origin, to, 0.0));
                self.wall_crossings += u32::from(crosses);
                track.crowd = crowd;
                track.points.push(origin + to);
            }
            frame.exits_taken.iter().for_each(|&(id, exit)| tracks[id as usize - 1].exit = Some(exit));
            Ok(())
        })?;
        Ok(Run { world, step: setup.step, tracks })
    }
}

impl Track {
    pub fn last(&self) -> Vec2 {
        self.points[self.points.len() - 1]
    }

    pub fn length(&self) -> f64 {
        self.points.array_windows().map(|[from, to]| f64::from(from.distance(*to))).sum()
    }
}

impl Run {
    pub fn steps(&self, seconds: Range<f64>) -> Range<usize> {
        (seconds.start / self.step).round() as usize..(seconds.end / self.step).round() as usize
    }

    pub fn seconds_of(&self, track: &Track) -> f64 {
        (track.points.len() - 1) as f64 * self.step
    }

    pub fn seconds(&self) -> f64 {
        self.tracks.iter().map(|track| self.seconds_of(track)).fold(0.0, f64::max)
    }

    /// None if anyone stays.
    pub fn time_to_empty(&self) -> Option<f64> {
        self.tracks.iter().all(|track| track.exit.is_some()).then(|| self.seconds())
    }

    /// How many of those who are `chosen` have left, over time.
    pub fn departures(&self, name: &str, chosen: impl Fn(&Track) -> bool) -> Curve {
        let gone = self.tracks.iter().filter(|track| track.exit.is_some() && chosen(track));
        let mut times = Vec::from_iter(gone.map(|track| self.seconds_of(track)));
        times.sort_by(f64::total_cmp);
        let points = [0.0].into_iter().chain(times).zip(0_u32..).map(|(time, people)| [time, people.into()]);
        Curve::line(name, points)
    }

    /// The moves that begin in an area within some `seconds`.
    fn moves_in(&self, area: Bounds, seconds: Range<f64>) -> impl Iterator<Item = Vec2> {
        let steps = self.steps(seconds);
        let moves = self.tracks.iter().flat_map(move |it| it.points.array_windows().take(steps.end).skip(steps.start));
        moves.filter(move |[from, _]| area.contains(*from)).map(|[from, to]| to - from)
    }

    /// The mean number of people to the m².
    pub fn density(&self, area: Bounds, seconds: Range<f64>) -> f64 {
        let steps = self.steps(seconds.clone()).len() as f64;
        self.moves_in(area, seconds).count() as f64 / steps / f64::from(area.size().element_product())
    }

    /// The mean along x, so that jitter earns nothing.
    pub fn speed_in(&self, areas: &[Bounds], seconds: Range<f64>) -> Option<f64> {
        let moves = areas.iter().flat_map(|&area| self.moves_in(area, seconds.clone()));
        Mean::of(moves.map(|offset| f64::from(offset.x) / self.step))
    }

    /// The people a second who first pass some `x`, less the first and the last tenth of them. None unless all do.
    pub fn flow_past(&self, x: f32) -> Option<f64> {
        let passing = |track: &Track| track.points.iter().position(|point| point.x > x);
        let mut steps: Vec<usize> = self.tracks.iter().map(passing).collect::<Option<_>>()?;
        steps.sort_unstable();
        let steady = &steps[steps.len() / 10..steps.len() - steps.len() / 10];
        let span = steady.last()? - steady[0];
        (span > 0).then(|| (steady.len() - 1) as f64 / (span as f64 * self.step))
    }

    /// The mean from step to step, in m/s². Shivering raises it.
    pub fn acceleration(&self) -> Option<f64> {
        let changes = self.tracks.iter().flat_map(|it| it.points.array_windows().map(|[a, b, c]| (c - b) - (b - a)));
        Mean::of(changes.map(|change| f64::from(change.length()) / (self.step * self.step)))
    }

    /// The greatest of anyone's in the last seconds.
    pub fn final_speed(&self) -> f64 {
        let last = self.steps(0.0..2.0).end;
        let moves = self.tracks.iter().flat_map(|track| track.points.array_windows().rev().take(last));
        moves.map(|[from, to]| f64::from(from.distance(*to)) / self.step).fold(0.0, f64::max)
    }
}

pub(super) fn rectangle([west, south, east, north]: [f32; 4]) -> Bounds {
    Bounds { min: Vec2::new(west, south), max: Vec2::new(east, north) }
}
