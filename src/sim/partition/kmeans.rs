//! Lloyd's k-means, which is a method itself and the start of all others.

use super::{Division, Partitioner};
use crate::sim::{PartitionerKind, Random};
use glam::{DVec2, Vec2};

const MOST_ITERATIONS: usize = 100;

pub(super) fn kind() -> PartitionerKind {
    PartitionerKind::new("kmeans", "the bounding rectangles of k-means clusters", &[], |_| KMeans)
}

#[derive(Clone)]
struct KMeans;

impl Partitioner for KMeans {
    fn divide(&mut self, division: &mut Division<'_>) {
        settle(&mut division.centres.to_vec(), division.positions, division.regions);
        division.set_boxes(&division.boxes());
    }

    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        Some(Box::new(self.clone()))
    }
}

/// The first of those with the least cost.
#[inline]
pub(super) fn cheapest(costs: impl Iterator<Item = f32>) -> u8 {
    (0..).zip(costs).fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
}

#[inline]
pub(super) fn nearest(centres: &[Vec2], point: Vec2) -> u8 {
    cheapest(centres.iter().map(|centre| centre.distance_squared(point)))
}

/// Adds centres until there are `count`, each likelier the further it is from the others (k-means++).
pub(super) fn seed(centres: &mut Vec<Vec2>, count: usize, positions: &[Vec2], random: &mut Random) {
    let mut weights = vec![f64::from(f32::MAX); positions.len()];
    for number in 0..count {
        if number == centres.len() {
            let mut rest = random.share() * weights.iter().sum::<f64>();
            let chosen = weights.iter().position(|weight| {
                rest -= weight;
                rest <= 0.0
            });
            centres.push(positions[chosen.unwrap_or_default()]);
        }
        for (weight, position) in weights.iter_mut().zip(positions) {
            *weight = weight.min(position.distance_squared(centres[number]).into());
        }
    }
}

/// Iterates until the centres stand still.
pub(super) fn settle(centres: &mut [Vec2], positions: &[Vec2], regions: &mut [u8]) {
    for _ in 0..MOST_ITERATIONS {
        let mut has_changed = false;
        for (region, &position) in regions.iter_mut().zip(positions) {
            let nearest = nearest(centres, position);
            has_changed |= std::mem::replace(region, nearest) != nearest;
        }
        if !move_centres(centres, positions, regions) && !has_changed {
            return;
        }
    }
}

/// To the centres of mass; that of an empty region stays. Returns whether any has moved.
pub(super) fn move_centres(centres: &mut [Vec2], positions: &[Vec2], regions: &[u8]) -> bool {
    let mut sums = vec![(DVec2::ZERO, 0.0); centres.len()];
    for (position, &region) in positions.iter().zip(regions) {
        let (sum, count) = &mut sums[usize::from(region)];
        (*sum, *count) = (*sum + position.as_dvec2(), *count + 1.0);
    }
    centres.iter_mut().zip(sums).filter(|(_, (_, count))| *count > 0.0).fold(false, |any, (centre, (sum, count))| {
        let mean = (sum / count).as_vec2();
        (std::mem::replace(centre, mean) != mean) | any
    })
}
