//! The occupancy layer: who holds which cell, and who gets one that several claim.
//!
//! 1. A step is refused if its cell is held at the start of the cycle. One who glides holds both cells.
//! 2. Of the rest, it is refused if another of them with a better rank has the same cell.
//! 3. A diagonal step is refused if both cells beside it are held, or claimed with a better rank, as two that crossed
//!    would meet in the middle.

use super::rank;
use crate::sim::AgentId;
use crate::sim::columns::LARGEST_BATCH;
use crate::sim::nav::{Lattice, Node};
use crate::sim::simd::each_lane;
use crate::sim::simulation::Clock;
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The first cell of a lattice is off the floor.
pub(crate) const NO_CELL: Node = 0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Footing {
    /// It has no cell, as all around it are held; or it does not walk on cells.
    #[default]
    Waiting,
    /// There is none around it, so it walks freely.
    Astray,
    Gliding,
    Standing,
}

/// An agent's place on the lattice.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Lodging {
    /// The cell that it stands on or glides to, the spot in that, and the cell that it glides from.
    pub cell: Node,
    pub seat: Vec2,
    pub origin: Node,
    /// For how many cycles it has glided or stood.
    pub cycles: u16,
    /// The moves by which it would trade places, as bits.
    pub trades: u8,
    pub footing: Footing,
}

#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub id: AgentId,
    pub from: Node,
    pub way: u8,
}

pub(crate) struct Lodgings {
    pub lattice: Arc<Lattice>,
    /// For each cell: the stamp of the last cycle in which it was held, in 16 bits; and the cycles that its holder
    /// had stood, and their trades, in 8 each. So nothing has to be cleared.
    marks: Vec<AtomicU32>,
    stamp: u32,
    /// For each cell, one more than the number of the best claim to it.
    bids: Vec<u32>,
    /// Whether bodies are too wide to pass even one other on a diagonal.
    is_tight: bool,
}

impl Lodgings {
    pub fn new(lattice: Arc<Lattice>, is_tight: bool) -> Self {
        let marks = lattice.nodes().map(|_| AtomicU32::new(0)).collect();
        Self { marks, stamp: 1, bids: vec![0; lattice.nodes().len()], lattice, is_tight }
    }

    /// Frees every cell, for all to take theirs again.
    pub fn begin_cycle(&mut self) {
        if self.stamp == u32::from(u16::MAX) {
            self.marks.iter_mut().for_each(|mark| *mark.get_mut() = 0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// No two lodgings share a cell, so any threads may call it at once.
    #[inline]
    pub fn hold(&self, lodging: &Lodging) {
        let stood = if lodging.footing == Footing::Standing { lodging.cycles.min(u8::MAX.into()) } else { 0 };
        let mark = self.stamp << 16 | u32::from(stood) << 8 | u32::from(lodging.trades);
        self.marks[lodging.cell as usize].store(mark, Relaxed);
        if lodging.origin != NO_CELL {
            self.marks[lodging.origin as usize].store(mark, Relaxed);
        }
    }

    #[inline]
    fn mark(&self, cell: Node) -> Option<u32> {
        Some(self.marks[cell as usize].load(Relaxed)).filter(|mark| mark >> 16 == self.stamp)
    }

    #[inline]
    pub fn is_held(&self, cell: Node) -> bool {
        self.mark(cell).is_some()
    }

    /// The cycles for which a cell's holder has stood, if it has one.
    #[inline]
    pub fn waiting(&self, cell: Node) -> Option<u8> {
        self.mark(cell).map(|mark| (mark >> 8) as u8)
    }

    /// Whether the holder of the next cell would like to trade it for this one.
    pub fn would_trade(&self, cell: Node, way: usize) -> bool {
        self.mark(self.lattice.next(cell, way)).is_some_and(|mark| mark >> (way ^ 2) & 1 == 1)
    }

    /// The steps from a cell that would be granted if nobody else made a claim, as bits.
    #[inline]
    pub fn free_moves(&self, cell: Node) -> u32 {
        self.moves_past(self.lattice.moves_to(cell, &self.marks, |mark| mark.load(Relaxed) >> 16 == self.stamp))
    }

    /// The moves that are left if those to some cells are `taken`.
    #[inline]
    fn moves_past(&self, taken: u32) -> u32 {
        let (right, left) = (taken & 0b1111, (taken >> 1 & 0b111) | (taken & 1) << 3);
        let squeezed = if self.is_tight { left | right } else { left & right };
        !(taken | squeezed << 4) & 0xff
    }

    /// The numbers of the claims that are refused. Each is for a free step, or is an offer to trade.
    pub fn settle(&mut self, claims: &[Claim], clock: Clock) -> Vec<usize> {
        let goal = |lattice: &Lattice, claim: &Claim| lattice.next(claim.from, claim.way.into());
        let is_outranked_at = |bids: &[u32], claim: &Claim, cell: Node| {
            let rival = bids[cell as usize].checked_sub(1).map(|best| claims[best as usize].id);
            rival.is_some_and(|rival| rival != claim.id && rank(clock, rival) < rank(clock, claim.id))
        };
        let mut offers = HashSet::new();
        for (number, claim) in (1..).zip(claims) {
            let cell = goal(&self.lattice, claim);
            if self.is_held(cell) {
                offers.insert((claim.from, cell));
            } else if !is_outranked_at(&self.bids, claim, cell) {
                self.bids[cell as usize] = number;
            }
        }
        let is_refused = |claim: &Claim| match goal(&self.lattice, claim) {
            cell if self.is_held(cell) => !offers.contains(&(cell, claim.from)),
            _ => {
                let way = usize::from(claim.way);
                let is_taken = |cell| self.is_held(cell) || is_outranked_at(&self.bids, claim, cell);
                let in_the_way = if way < 4 { 1 << way } else { 1 << way | 1 << (way % 4) | 1 << ((way + 1) % 4) };
                let taken =
                    each_lane(in_the_way).map(|way| u32::from(is_taken(self.lattice.next(claim.from, way))) << way);
                self.moves_past(taken.sum()) >> way & 1 == 0
            }
        };
        let numbers = (0..claims.len()).into_par_iter().with_min_len(LARGEST_BATCH);
        let refused = numbers.filter(|&number| is_refused(&claims[number])).collect();
        claims.iter().for_each(|claim| self.bids[goal(&self.lattice, claim) as usize] = 0);
        refused
    }
}
