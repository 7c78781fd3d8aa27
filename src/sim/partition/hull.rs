//! Convex hulls round regions that trade agents by distance and load (Vigueras, Lozano, Orduña and Grimaldo, 2010).

use super::fitness::loads;
use super::kmeans::cheapest;
use super::{Division, Partitioner};
use crate::sim::PartitionerKind;

pub(super) fn kind() -> PartitionerKind {
    PartitionerKind::new("hull", "convex hulls, which trade agents by distance and load", &[], |_| Hull)
}

#[derive(Clone)]
struct Hull;

impl Partitioner for Hull {
    fn divide(&mut self, division: &mut Division<'_>) {
        reassign_by_cost(division);
    }

    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        Some(Box::new(self.clone()))
    }
}

/// Moves each agent to the region with the lowest `distance · (1 + load)`.
///
/// The loads follow each move. If they stood for the whole update, nearly everyone would change sides every time.
pub(super) fn reassign_by_cost(division: &mut Division<'_>) {
    let mut loads = Vec::from_iter(loads(division.regions, division.count()).into_iter().map(|load| load as f32));
    for (region, &position) in division.regions.iter_mut().zip(division.positions) {
        loads[usize::from(*region)] -= 1.0;
        let regions = division.centres.iter().zip(&loads);
        *region = cheapest(regions.map(|(centre, load)| centre.distance_squared(position) * (1.0 + load).powi(2)));
        loads[usize::from(*region)] += 1.0;
    }
}
