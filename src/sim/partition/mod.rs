//! Divides a crowd among regions. Each method is one file or folder here, and one line in the registry.

mod bisection;
mod census;
mod division;
mod draw;
mod fitness;
mod genetic;
mod hull;
mod kmeans;
mod rtree;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use census::Census;
pub use division::Division;
pub(crate) use draw::{REGION_COLOURS, Territories, colour_of_region};
pub use fitness::{Fitness, Score};
pub(crate) use fitness::{Means, Standing};

pub(crate) use shape::clip;

use super::geometry::Bounds;
use super::random::Purpose;
use super::registry::Chosen;
use super::{AgentId, DebugDraw, PartitionerKind, Random};
use glam::Vec2;
use shape::Shape;
use std::time::{Duration, Instant};

pub(crate) const MOST_REGIONS: usize = 64;
pub(crate) const DEFAULT_PARTITIONER: &str = "bisection";

/// A way to divide a crowd among servers. No result of a simulation depends on it, only the cost.
///
/// One is made for each run, and again when the number of regions changes, so it may keep what it likes.
pub trait Partitioner: Send + Sync {
    /// Renews [`Division::regions`]. It is not called for an empty world.
    fn divide(&mut self, division: &mut Division<'_>);

    /// Shows its workings, for the `partitioner` overlay.
    fn draw(&self, drawing: &mut DebugDraw) {
        let _ = drawing;
    }

    /// One that would go on alike, for a run that is rewound. With none, a new one starts near its regions.
    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        None
    }
}

pub(crate) fn kinds() -> Vec<PartitionerKind> {
    vec![kmeans::kind(), rtree::kind(), genetic::kind(), hull::kind(), bisection::kind()]
}

/// What a scenario says of its regions.
#[derive(Clone)]
pub(crate) struct Partitioning {
    pub regions: usize,
    pub method: Chosen<dyn Partitioner>,
    pub fitness: Fitness,
    /// From one update to the next, in seconds.
    pub interval: f64,
    /// All that are known, with their defaults.
    pub rivals: Vec<Chosen<dyn Partitioner>>,
}

/// Everyone who is there, by ascending id.
#[derive(Clone, Copy)]
pub(crate) struct Headcount<'a> {
    pub ids: &'a [AgentId],
    pub positions: &'a [Vec2],
    pub ground: Bounds,
    pub seed: u64,
    pub step: u32,
}

/// One method at work on one crowd.
pub(crate) struct Partition {
    pub name: &'static str,
    method: Box<dyn Partitioner>,
    ids: Vec<AgentId>,
    /// In the order of `ids`, as are the standings.
    positions: Vec<Vec2>,
    pub standings: Vec<Standing>,
    /// Those of an earlier partition, until the first update.
    centres: Vec<Vec2>,
    shapes: Vec<Shape>,
    pub loads: Vec<usize>,
    pub score: Score,
    pub means: Means,
}

impl Partition {
    pub fn new(method: &Chosen<dyn Partitioner>, regions: usize) -> Self {
        Self {
            name: method.kind.name,
            method: method.build(),
            ids: Vec::new(),
            positions: Vec::new(),
            standings: Vec::new(),
            centres: Vec::new(),
            shapes: Vec::new(),
            loads: vec![0; regions],
            score: Score::default(),
            means: Means::default(),
        }
    }

    /// One that would go on alike. If its method cannot be copied, that is made anew as `chosen`, and starts near by.
    pub fn duplicate(&self, chosen: &Chosen<dyn Partitioner>) -> Self {
        let Some(method) = self.method.duplicate() else {
            let mut fresh = Self::new(chosen, self.loads.len());
            fresh.succeed(self, Vec2::ZERO);
            return fresh;
        };
        Self {
            method,
            ids: self.ids.clone(),
            positions: self.positions.clone(),
            standings: self.standings.clone(),
            centres: self.centres.clone(),
            shapes: self.shapes.clone(),
            loads: self.loads.clone(),
            ..*self
        }
    }

    /// Starts near the regions of another, so that their colours stay where they were.
    pub fn succeed(&mut self, other: &Self, shift: Vec2) {
        self.centres = other.centres.iter().take(self.loads.len()).map(|&centre| centre + shift).collect();
    }

    /// The region for someone who comes between two updates.
    pub fn region_at(&self, point: Vec2) -> u8 {
        kmeans::nearest(&self.centres, point)
    }

    pub fn update(&mut self, crowd: Headcount<'_>, fitness: Fitness) {
        if crowd.ids.is_empty() {
            return self.clear();
        }
        let (before, strides) = self.recall(crowd.ids, crowd.positions);
        let time = self.divide(crowd, &before, &strides, fitness);
        let count = |is_so: fn(&&Standing) -> bool| self.standings.iter().filter(is_so).count();
        self.account(self.loads.clone(), [count(|it| it.is_border), count(|it| it.has_migrated)], time, fitness);
        crowd.ids.clone_into(&mut self.ids);
        crowd.positions.clone_into(&mut self.positions);
    }

    /// For an empty world.
    fn clear(&mut self) {
        (self.ids, self.positions, self.standings, self.shapes, self.score) = Default::default();
        self.loads.fill(0);
    }

    /// Scores an update, which has left so many on the border, and made so many migrate.
    fn account(&mut self, loads: Vec<usize>, counts: [usize; 2], time: Duration, fitness: Fitness) {
        (self.score, self.loads) = (fitness.score(counts, &loads, time), loads);
        self.means.add(self.score);
    }

    /// Runs the method on some who were `before` in these regions, and returns the time that it took.
    fn divide(&mut self, crowd: Headcount<'_>, before: &[Option<u8>], strides: &[Vec2], fitness: Fitness) -> Duration {
        let (Headcount { ids, positions, ground, .. }, count) = (crowd, self.loads.len());
        let (mut random, is_first) =
            (Random::new(crowd.seed, Purpose::Partition, 0, crowd.step), self.means.updates == 0);
        if is_first {
            kmeans::seed(&mut self.centres, count, positions, &mut random);
        }
        let known_or_nearest = |(region, &point): (&Option<u8>, _)| region.unwrap_or_else(|| self.region_at(point));
        let mut regions = Vec::from_iter(before.iter().zip(positions).map(known_or_nearest));
        if is_first {
            kmeans::settle(&mut self.centres, positions, &mut regions);
        }

        let start = Instant::now();
        kmeans::move_centres(&mut self.centres, positions, &regions);
        let mut division = Division {
            ids,
            positions,
            strides,
            regions: &mut regions,
            centres: &self.centres,
            ground: [ground.min, ground.max],
            fitness,
            is_first,
            random,
            shapes: vec![None; count],
        };
        self.method.divide(&mut division);
        self.shapes = division.finish();
        let time = start.elapsed();

        kmeans::move_centres(&mut self.centres, positions, &regions);
        self.standings = fitness.standings(positions, &regions, before, &self.shapes);
        self.loads = fitness::loads(&regions, count);
        time
    }

    /// Each one's last region, unless they have come since the last update, and their stride since then.
    fn recall(&self, ids: &[AgentId], positions: &[Vec2]) -> (Vec<Option<u8>>, Vec<Vec2>) {
        let mut known = self.ids.iter().zip(self.standings.iter().zip(&self.positions)).peekable();
        let past = |(id, position): (_, &Vec2)| {
            while known.next_if(|&(other, _)| other < id).is_some() {}
            let past = known.next_if(|&(other, _)| other == id);
            past.map_or((None, Vec2::ZERO), |(_, (standing, was))| (Some(standing.region), position - was))
        };
        ids.iter().zip(positions).map(past).unzip()
    }
}
