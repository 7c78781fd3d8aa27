//! The best of nine cells, after Banerjee, Abukmail and Kraemer, "Layered Intelligence for Agent-based Crowd
//! Simulation", SIMULATION 85, 2009.

use super::{CellRule, Choice, Outlook};
use crate::sim::nav::Flow;
use crate::sim::terrain::Costs;
use crate::sim::{ControllerKind, Layer, Parameter};

const PARAMETERS: [Parameter; 2] = [
    Parameter::new("local", "", 0.0..=1.0, 0.0, "at 1, the paper's rule: it sees costs only next to it").whole(),
    Parameter::new("discount", "", 0.01..=0.9999, 0.9, "what that rule makes of a goal one cell further off")
        .needing("local"),
];

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new("layered", "one to a cell; steps to the best of nine, by flow fields", &PARAMETERS, |values| {
        CellRule::Layered(Layered { is_local: values.get("local") == 1.0, discount: values.get("discount") })
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Layered {
    pub is_local: bool,
    discount: f32,
}

impl Layered {
    /// The flow's own step, or else the best of the free ones that bring it nearer.
    #[inline]
    pub fn choose(self, outlook: &Outlook<'_>, flow: &Flow, costs: &Costs) -> Choice {
        let Outlook { lattice, cell, moves, .. } = *outlook;
        if self.is_local && !costs.are_plain() {
            return self.multiply_layers(outlook, flow, costs);
        }
        if let Some(best) = flow.way(cell).filter(|&way| outlook.is_free(way)) {
            return Choice { way: Some(best), helpful: 1 << best };
        }
        let helpful = flow.downhill(lattice, cell, moves);
        Choice { way: outlook.free(helpful).min_by_key(|&way| flow.cost_by(lattice, cell, way)), helpful }
    }

    /// A cell is worth discount ^ distance, times its other layers. To stay takes as long as a straight step.
    fn multiply_layers(self, outlook: &Outlook<'_>, flow: &Flow, costs: &Costs) -> Choice {
        let Outlook { lattice, cell, moves, .. } = *outlook;
        let worth =
            |cells: f32, node| self.discount.powf(cells - flow.distance(cell)) * costs.value(lattice.position(node));
        let steps = outlook.free(moves).filter_map(|way| {
            Some((way, worth(Flow::in_cells(flow.cost_by(lattice, cell, way)?), lattice.next(cell, way))))
        });
        let staying = worth(flow.distance(cell) + 1.0, cell);
        let best = steps.filter(|&(_, worth)| worth > staying).reduce(|best, it| if it.1 > best.1 { it } else { best });
        Choice { way: best.map(|(way, _)| way), helpful: flow.downhill(lattice, cell, moves) }
    }
}
