//! Finds out who holds which cell, and gives one to those who have none.

use super::Gliding;
use crate::sim::AgentId;
use crate::sim::columns::{Columns, batch_size};
use crate::sim::journey::Way;
use crate::sim::nav::Node;
use crate::sim::server::{Footing, Lodging, Lodgings, NO_CELL, Presence};
use crate::sim::terrain::OWN_MARGIN;
use glam::Vec2;
use rayon::prelude::*;

/// How many cells away a seat may be, at the start of a run and later. Later, one has to walk there.
const RINGS_AT_THE_START: i32 = 4;
const RINGS: i32 = 1;

impl Gliding<'_> {
    /// How far off someone can be who matters to another's seat or step, in metres.
    pub fn reach(&self, agents: &Columns, is_start: bool) -> f32 {
        let diagonal = std::f32::consts::SQRT_2 * self.navigator.lattice().cell as f32;
        let rings = if is_start { RINGS_AT_THE_START } else { RINGS };
        let seated = agents.present().filter(|&slot| agents.lodgings[slot].cell != NO_CELL);
        let off_seat = seated.map(|slot| agents.lodgings[slot].seat.distance(agents.motions[slot].position));
        let off_seat = self.peers.max(off_seat.fold((rings + 1) as f32 * diagonal, f32::max));
        // One who glides also holds the cell behind.
        let cells = self.setup.cell_rules.iter().flatten().map(|rule| rule.sight()).max().unwrap_or_default() + 1;
        2.0 * off_seat + cells as f32 * diagonal
    }

    /// Puts everyone on a cell of their own, if there is one close by.
    pub fn start_on_cells(&self, lodgings: &mut Lodgings, agents: &mut Columns) {
        self.take_stock(lodgings, agents, RINGS_AT_THE_START);
        for (lodging, motion) in
            agents.lodgings.iter_mut().zip(&mut agents.motions).filter(|(it, _)| it.cell != NO_CELL)
        {
            (motion.position, lodging.footing) = (lodging.seat, Footing::Standing);
        }
    }

    pub(super) fn seat_everyone(&self, lodgings: &mut Lodgings, agents: &mut Columns) {
        self.take_stock(lodgings, agents, RINGS);
    }

    fn take_stock(&self, lodgings: &mut Lodgings, agents: &mut Columns, rings: i32) {
        lodgings.begin_cycle();
        let is_lodger = |agents: &Columns, slot: usize| self.setup.cell_rule(agents.bodies[slot].controller).is_some();
        let slots = (0..agents.len()).into_par_iter().with_min_len(batch_size(agents.len()));
        let others = slots.filter(|&slot| {
            let is_seated = agents.lodgings[slot].cell != NO_CELL && is_lodger(agents, slot);
            if is_seated {
                lodgings.hold(&agents.lodgings[slot]);
            }
            !is_seated
        });
        let others: Vec<usize> = others.collect();
        let (mut unseated, visitors): (Vec<_>, Vec<_>) = others.into_iter().partition(|&it| is_lodger(agents, it));
        for &slot in unseated.iter().chain(&visitors) {
            agents.lodgings[slot] = Lodging::default();
            if agents.journeys[slot].way == Way::Cells {
                agents.journeys[slot].take(Way::Field);
            }
        }
        // Those whom another controller steers are in the way wherever they are.
        for cell in visitors.into_iter().map(|slot| lodgings.lattice.cell_at(agents.motions[slot].position)) {
            if !lodgings.is_held(cell) {
                lodgings.hold(&Lodging { cell, ..Lodging::default() });
            }
        }
        unseated.retain(|&slot| agents.is_own(slot));
        unseated.sort_unstable_by_key(|&slot| agents.bodies[slot].id);
        self.seat_in_turn(lodgings, agents, &unseated, rings);
    }

    /// In the order of the ids, with those of other ranks in between.
    fn seat_in_turn(&self, lodgings: &Lodgings, agents: &mut Columns, unseated: &[usize], rings: i32) {
        let mut taken = Vec::new();
        self.peers.first_come(|foreign: &[(AgentId, Node)]| {
            taken.drain(..).for_each(|cell| lodgings.release(cell));
            let mut take = |cell| {
                if !lodgings.is_held(cell) {
                    lodgings.hold(&Lodging { cell, ..Lodging::default() });
                    taken.push(cell);
                }
            };
            let (mut foreign, mut felt) = (foreign.iter().peekable(), Vec::new());
            for &slot in unseated {
                let id = agents.bodies[slot].id;
                std::iter::from_fn(|| foreign.next_if(|it| it.0 < id)).for_each(|&(_, cell)| take(cell));
                agents.lodgings[slot] = self.find_seat(lodgings, agents.motions[slot].position, rings);
                let cell = agents.lodgings[slot].cell;
                take(cell);
                felt.extend((agents.presence(slot) == Presence::Shown && cell != NO_CELL).then_some((id, cell)));
            }
            foreign.for_each(|&(_, cell)| take(cell));
            ((), felt)
        });
    }

    fn find_seat(&self, lodgings: &Lodgings, position: Vec2, rings: i32) -> Lodging {
        let (lattice, radius) = (&lodgings.lattice, self.setup.surface.paving.radius);
        let is_fit = |&cell: &Node| {
            lattice.allowed(cell) != 0
                && self.navigator.world.walls.is_clear(position, lattice.position(cell), 0.5 * radius)
                && !self.dangers.block(position, lattice.position(cell), OWN_MARGIN)
        };
        let nearest = |rings| {
            let free = lattice.around(position, rings).filter(|&cell| !lodgings.is_held(cell)).filter(is_fit);
            free.min_by_key(|&cell| lattice.position(cell).distance_squared(position).to_bits())
        };
        match (0..=rings).find_map(nearest) {
            Some(cell) => {
                Lodging { cell, seat: lattice.position(cell), footing: Footing::Gliding, ..Lodging::default() }
            }
            None if lattice.around(position, rings).any(|cell| is_fit(&cell)) => Lodging::default(),
            None => Lodging { footing: Footing::Astray, ..Lodging::default() },
        }
    }
}
