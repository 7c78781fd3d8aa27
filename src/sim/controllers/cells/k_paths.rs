//! Evacuation by the k best paths, after Lozano, Morillo, Orduña, Cavero and Vigueras, "A new system architecture for
//! crowd simulation", 2009.
//!
//! A path is an exit and a first step, continued downhill. The walker asks for the first step of the cheapest, free or
//! not: it is for the server to refuse.

use super::{CellRule, Choice, Outlook};
use crate::sim::nav::Flow;
use crate::sim::simd::each_lane;
use crate::sim::{ControllerKind, Parameter};

const MOST_PATHS: usize = 32;
const PARAMETERS: [Parameter; 3] = [
    Parameter::new("alpha", "", 0.0..=1.0, 0.5, "the weight of distance; waiting and congestion have the rest"),
    Parameter::new("paths", "", 1.0..=MOST_PATHS as f64, 4.0, "how many of the shortest it weighs: k").whole(),
    Parameter::new("length", "cells", 1.0..=100.0, 8.0, "how far it looks along each: l").whole(),
];

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new("k-paths", "one to a cell; weighs short paths by those on them", &PARAMETERS, |values| {
        let [paths, length] = ["paths", "length"].map(|name| values.get(name) as usize);
        CellRule::KPaths(KPaths { alpha: values.get("alpha"), paths, length })
    })
}

#[derive(Clone, Copy)]
pub(crate) struct KPaths {
    alpha: f32,
    paths: usize,
    pub length: usize,
}

#[derive(Clone, Copy)]
struct Path<'a> {
    cost: u32,
    way: usize,
    flow: &'a Flow,
}

impl KPaths {
    /// `cycles` are those that it takes to cross a cell.
    pub fn choose<'a>(self, outlook: &Outlook<'_>, flows: impl Iterator<Item = &'a Flow>, cycles: f32) -> Choice {
        let Outlook { lattice, cell, moves, .. } = *outlook;
        let mut shortest = [None::<Path<'_>>; MOST_PATHS];
        let shortest = &mut shortest[..self.paths];
        for (flow, way) in flows.flat_map(|flow| each_lane(moves).map(move |way| (flow, way))) {
            let Some(cost) = flow.cost_by(lattice, cell, way) else { continue };
            let place = shortest.partition_point(|other| other.is_some_and(|other| other.cost <= cost));
            if place < shortest.len() {
                shortest[place..].rotate_right(1);
                shortest[place] = Some(Path { cost, way, flow });
            }
        }
        let priced = shortest.iter().flatten().map(|path| (self.price(outlook, path, cycles), path));
        match priced.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, path)) => Choice { way: Some(path.way), helpful: path.flow.downhill(lattice, cell, moves) },
            None => Choice::default(),
        }
    }

    /// α · distance + (1 − α) · (waiting + congestion), all in cycles.
    fn price(self, outlook: &Outlook<'_>, path: &Path<'_>, cycles: f32) -> f32 {
        let Outlook { lattice, lodgings, cell, .. } = *outlook;
        let cells = std::iter::successors(Some(lattice.next(cell, path.way)), |&it| path.flow.successor(lattice, it));
        // A cell that is held costs the time to cross it once more.
        let delays =
            cells.take(self.length).filter_map(|it| lodgings.waiting(it)).map(|stood| f32::from(stood) + cycles);
        self.alpha * Flow::in_cells(path.cost) * cycles + (1.0 - self.alpha) * delays.sum::<f32>()
    }
}
