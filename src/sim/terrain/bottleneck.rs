//! The places where flows converge, and whether a crowd is jammed at each.

use super::Avoidance;
use crate::sim::goals::place::PlaceId;
use crate::sim::nav::{Flood, Ground, Lattice, Navigator};
use glam::Vec2;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The side of a cell, and the radius of what moves between cells, in metres. That is thin, so as to miss no door.
const CELL: f64 = 0.4;
const PROBE: f32 = 0.04;
/// Narrows that are closer than this, in metres, are one bottleneck.
pub(super) const NEAR: f32 = 2.0;
/// People are counted in rings of this width, in metres. The first few say whether there is a jam.
const RING: f32 = 1.0;
pub(super) const RINGS: usize = 12;
const INNER_RINGS: usize = 2;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Jam {
    pub is_on: bool,
    /// In metres. It dwindles after the jam has cleared.
    pub radius: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bottleneck {
    pub at: Vec2,
    /// The floor in each ring, in m².
    floors: [f32; RINGS],
    pub jam: Jam,
}

impl Bottleneck {
    pub fn find_all(navigator: &Navigator) -> Vec<Self> {
        let lattice = Lattice::new(&Ground::new(navigator.world.clone(), PROBE), CELL);
        let places = Vec::from_iter(navigator.main_places());
        let narrows =
            |&place: &PlaceId| Flood::at_once(&lattice, navigator.goal_cells(&lattice, place)).narrows(&lattice);
        let mut narrows: Vec<_> = places.par_iter().flat_map_iter(narrows).collect();
        narrows.sort_unstable_by_key(|&(node, inflow)| (Reverse(inflow), node));
        let merged = merge(narrows.into_iter().map(|(node, _)| lattice.position(node)));
        merged.into_par_iter().map(|at| Self::new(at, &lattice)).collect()
    }

    fn new(at: Vec2, lattice: &Lattice) -> Self {
        let cells = by_ring(at, lattice.within(at, RING * RINGS as f32).map(|node| lattice.position(node)));
        Self { at, floors: cells.map(|count| count as f32 * (lattice.cell * lattice.cell) as f32), jam: Jam::default() }
    }

    /// How far off people count, in metres.
    pub fn range(&self) -> f32 {
        RING * if self.jam.is_on { RINGS } else { INNER_RINGS } as f32
    }

    /// Takes the people in range, by ring, `seconds` after it last did.
    pub fn survey(&mut self, counts: &[u64; RINGS], seconds: f32, avoidance: &Avoidance) {
        let (counts, floors) = (counts.map(|count| count as f32), &self.floors);
        let [count, floor] = [&counts, floors].map(|rings| rings[..INNER_RINGS].iter().sum::<f32>());
        let has_counted_all = self.jam.is_on;
        self.jam.is_on = count > floor * if self.jam.is_on { avoidance.clear } else { avoidance.jammed };
        let dense = (INNER_RINGS..RINGS).take_while(|&it| has_counted_all && counts[it] > floors[it] * avoidance.clear);
        let extent = if self.jam.is_on { RING * (INNER_RINGS + dense.count()) as f32 } else { 0.0 };
        // Costs that leapt with every count would turn people back and forth.
        let most = avoidance.pace * seconds;
        self.jam.radius += (extent - self.jam.radius).clamp(-most, most);
    }
}

pub(super) fn by_ring(centre: Vec2, points: impl Iterator<Item = Vec2>) -> [u64; RINGS] {
    let mut counts = [0; RINGS];
    points.map(|it| (it.distance(centre) / RING) as usize).filter(|&it| it < RINGS).for_each(|it| counts[it] += 1);
    counts
}

/// The mean of each cluster. A point that is near no earlier leader leads one of its own.
fn merge(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let (mut leaders, mut clusters) = (RTree::<GeomWithData<[f32; 2], usize>>::new(), Vec::<(Vec2, f32)>::new());
    for point in points {
        let near = leaders.locate_within_distance(point.into(), NEAR * NEAR).map(|leader| leader.data).min();
        let cluster = near.unwrap_or_else(|| {
            leaders.insert(GeomWithData::new(point.into(), clusters.len()));
            clusters.push((Vec2::ZERO, 0.0));
            clusters.len() - 1
        });
        clusters[cluster].0 += point;
        clusters[cluster].1 += 1.0;
    }
    clusters.into_iter().map(|(sum, count)| sum / count).collect()
}
