//! The one measure that judges every method (Vigueras, Lozano, Orduña and Grimaldo, 2010).

use super::shape::Shape;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How a partition is judged: `border_weight · border agents + balance_weight · sd of the loads`. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitness {
    /// An agent is a border agent if another region than its own comes this close, in metres.
    pub area_of_interest: f32,
    /// What each border agent counts.
    pub border_weight: f64,
    /// What the standard deviation of the agents per region counts.
    pub balance_weight: f64,
}

impl Default for Fitness {
    fn default() -> Self {
        Self { area_of_interest: 2.0, border_weight: 0.6, balance_weight: 0.4 }
    }
}

/// How good one update of a partition was, or the means over many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Score {
    /// See [`Fitness`].
    pub fitness: f64,
    /// The agents whose area of interest meets two or more regions.
    pub border_agents: f64,
    /// The standard deviation of the agents per region.
    pub load_sd: f64,
    /// The most agents in one region.
    pub max_load: f64,
    /// The agents per region.
    pub mean_load: f64,
    /// The agents that changed region.
    pub migrations: f64,
    /// The regions with nobody in them, while there are 100 agents for each; otherwise 0.
    pub empty_regions: f64,
    /// The wall time that the method took, in milliseconds.
    pub ms: f64,
}

impl Score {
    /// Its figures, with their keys in JSON.
    pub(crate) fn named(&mut self) -> [(&'static str, &mut f64); 8] {
        [
            ("fitness", &mut self.fitness),
            ("border_agents", &mut self.border_agents),
            ("load_sd", &mut self.load_sd),
            ("max_load", &mut self.max_load),
            ("mean_load", &mut self.mean_load),
            ("migrations", &mut self.migrations),
            ("empty_regions", &mut self.empty_regions),
            ("ms", &mut self.ms),
        ]
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Means {
    pub updates: u64,
    pub score: Score,
    /// In any one update.
    pub most_migrations: f64,
}

impl Means {
    pub(super) fn add(&mut self, mut score: Score) {
        (self.updates, self.most_migrations) = (self.updates + 1, self.most_migrations.max(score.migrations));
        for ((_, mean), (_, value)) in self.score.named().into_iter().zip(score.named()) {
            *mean += (*value - *mean) / self.updates as f64;
        }
    }
}

/// Where an update has left one agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub region: u8,
    pub is_border: bool,
    pub has_migrated: bool,
}

impl Fitness {
    /// The fitness of a partition with so many border agents, and so many agents in each region.
    pub fn of(&self, border_agents: usize, loads: &[usize]) -> f64 {
        self.border_weight * border_agents as f64 + self.balance_weight * spread(loads)
    }

    pub(super) fn standings(
        &self,
        positions: &[Vec2],
        regions: &[u8],
        before: &[Option<u8>],
        shapes: &[Shape],
    ) -> Vec<Standing> {
        let standing = |((&position, &region), before): ((_, _), &Option<u8>)| {
            let mut others = (0..).zip(shapes).filter(|&(other, _)| other != region);
            let is_border = others.any(|(_, shape)| shape.meets(position, self.area_of_interest));
            Standing { region, is_border, has_migrated: before.is_some_and(|before| before != region) }
        };
        positions.iter().zip(regions).zip(before).map(standing).collect()
    }

    pub(super) fn score(&self, [border_agents, migrations]: [usize; 2], loads: &[usize], time: Duration) -> Score {
        const ENOUGH_FOR_EACH: f64 = 100.0;
        let mean_load = loads.iter().sum::<usize>() as f64 / loads.len() as f64;
        Score {
            fitness: self.of(border_agents, loads),
            border_agents: border_agents as f64,
            load_sd: spread(loads),
            max_load: loads.iter().copied().max().unwrap_or_default() as f64,
            mean_load,
            migrations: migrations as f64,
            empty_regions: loads.iter().filter(|&&load| load == 0 && mean_load >= ENOUGH_FOR_EACH).count() as f64,
            ms: 1000.0 * time.as_secs_f64(),
        }
    }
}

pub(super) fn loads(regions: &[u8], count: usize) -> Vec<usize> {
    let mut loads = vec![0; count];
    regions.iter().for_each(|&region| loads[usize::from(region)] += 1);
    loads
}

fn spread(loads: &[usize]) -> f64 {
    let mean = loads.iter().sum::<usize>() as f64 / loads.len() as f64;
    (loads.iter().map(|&load| (load as f64 - mean).powi(2)).sum::<f64>() / loads.len() as f64).sqrt()
}
