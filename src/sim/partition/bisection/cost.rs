//! What a tree of cuts is judged by: the fitness, and the migrations that it will cause.

use super::cut::{Member, Toll};
use crate::sim::partition::Division;
use glam::Vec2;

/// A load below this, in times the mean, counts steeply.
const LEAST_LOAD: f32 = 0.4;
/// How steeply, in times the sum of the weights.
const STEEPNESS: f32 = 10.0;
/// What one crossing of a cut in each update counts. It makes cuts run along the streams and not across them.
const FLOW_WEIGHT: f32 = 7.0;
/// How far a load may lie beyond its limits, in times the mean, before the cuts move again in the same update; and
/// before a better tree takes over at once.
const OVERFULL: f32 = 0.08;
const LOPSIDED: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// The area of interest, in metres.
    pub reach: f32,
    pub regions: usize,
    /// What an agent counts who changes region now.
    pub migration_weight: f32,
    border_weight: f32,
    balance_weight: f32,
    mean_load: f32,
    /// In times the mean.
    max_load: f32,
    least_load: f32,
}

impl Costs {
    /// For a crowd, or a sample of one, of this `size`.
    pub fn new(division: &Division<'_>, size: usize, max_load: f32, migration_weight: f32) -> Self {
        Self {
            reach: division.fitness.area_of_interest,
            regions: division.count(),
            migration_weight: if division.is_first { 0.0 } else { migration_weight },
            border_weight: division.fitness.border_weight as f32,
            balance_weight: division.fitness.balance_weight as f32,
            mean_load: size as f32 / division.count() as f32,
            max_load,
            least_load: LEAST_LOAD,
        }
    }

    #[inline]
    pub fn of_toll(&self, toll: Toll) -> f32 {
        self.border_weight * f32::from(toll.is_border) + FLOW_WEIGHT * toll.flow
    }

    /// The squared deviations of some `regions` that share a load evenly, and the part of those beyond the limits.
    #[inline]
    pub fn squares(&self, load: f32, regions: f32) -> Vec2 {
        let fair = regions * self.mean_load;
        let beyond = (load - self.max_load * fair).max(self.least_load * fair - load).max(0.0);
        Vec2::new(load - fair, beyond).map(|it| it * it) / regions
    }

    /// For the sum of all regions' [`Self::squares`].
    #[inline]
    pub fn of_squares(&self, squares: Vec2) -> f32 {
        let steepness = STEEPNESS * (self.border_weight + self.balance_weight + self.migration_weight);
        self.balance_weight * (squares.x.max(0.0) / self.regions as f32).sqrt() + steepness * squares.y / self.mean_load
    }

    pub fn sum_of_squares(&self, loads: &[f32]) -> Vec2 {
        loads.iter().map(|&load| self.squares(load, 1.0)).sum()
    }

    pub fn loads(&self, members: impl Iterator<Item = Member>) -> Vec<f32> {
        let mut loads = vec![0.0; self.regions];
        members.for_each(|member| loads[usize::from(member.region)] += 1.0);
        loads
    }

    /// With half the leeway, so that regions at the limit pass people on, and make room for an overfull neighbour's.
    pub fn tightened(self) -> Self {
        Self { max_load: self.max_load.midpoint(1.0), least_load: self.least_load.midpoint(1.0), ..self }
    }

    /// Whether any region has too many. One more is let pass, as small loads cannot be split evenly.
    pub fn is_overfull(&self, loads: &[f32]) -> bool {
        loads.iter().any(|&load| load > (self.max_load + OVERFULL) * self.mean_load + 1.0)
    }

    /// Whether any region has far too many, or far too few.
    pub fn is_lopsided(&self, loads: &[f32]) -> bool {
        loads.iter().any(|&load| self.squares(load, 1.0).y.sqrt() > LOPSIDED * self.mean_load)
    }
}
