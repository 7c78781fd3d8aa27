//! The occupancy layer: who holds which cell, and who gets one that several claim.
//!
//! 1. A step is refused if its cell is held at the start of the cycle. One who glides holds both cells.
//! 2. Of the rest, it is refused if another of them with a better rank has the same cell.
//! 3. A diagonal step is refused if both cells beside it are held, or claimed with a better rank, as two that crossed
//!    would meet in the middle.

use super::rank;
use crate::sim::AgentId;
use crate::sim::columns::batch_size;
use crate::sim::nav::{Lattice, Node};
use crate::sim::simd::each_lane;
use crate::sim::simulation::Clock;
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::hint::select_unpredictable;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub id: AgentId,
    pub from: Node,
    pub way: u8,
}

pub(crate) struct Lodgings {
    pub lattice: Arc<Lattice>,
    /// For each cell, the stamp of the last cycle in which it was held, so that it seldom has to be cleared. The lowest
    /// bit says that its holder stands.
    marks: Vec<AtomicU8>,
    stamp: u8,
    /// For each cell whose holder stands: for how many cycles, and their trades. Few read it, so it is kept apart.
    waits: Vec<[AtomicU8; 2]>,
    /// For each cell, one more than the number of the best claim to it.
    bids: Vec<AtomicU32>,
    /// Whether bodies are too wide to pass even one other on a diagonal.
    is_tight: bool,
}

impl Lodgings {
    pub fn new(lattice: Arc<Lattice>, is_tight: bool) -> Self {
        fn column<T: Default>(lattice: &Lattice) -> Vec<T> {
            lattice.nodes().map(|_| T::default()).collect()
        }
        Self { marks: column(&lattice), stamp: 1, waits: column(&lattice), bids: column(&lattice), lattice, is_tight }
    }

    /// Frees every cell, for all to take theirs again.
    pub fn begin_cycle(&mut self) {
        if self.stamp == u8::MAX >> 1 {
            self.marks.iter_mut().for_each(|mark| *mark.get_mut() = 0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// No two lodgings share a cell, so any threads may call it at once.
    #[inline]
    pub fn hold(&self, lodging: &Lodging) {
        let stands = lodging.footing == Footing::Standing;
        let (cell, origin) =
            (lodging.cell, select_unpredictable(lodging.origin == NO_CELL, lodging.cell, lodging.origin));
        for cell in [cell, origin] {
            self.marks[cell as usize].store(self.stamp << 1 | u8::from(stands), Relaxed);
        }
        if stands {
            let [cycles, trades] = &self.waits[cell as usize];
            cycles.store(lodging.cycles.min(u8::MAX.into()) as u8, Relaxed);
            trades.store(lodging.trades, Relaxed);
        }
    }

    pub fn release(&self, cell: Node) {
        self.marks[cell as usize].store(0, Relaxed);
    }

    #[inline]
    fn is_current(&self, mark: &AtomicU8) -> bool {
        mark.load(Relaxed) >> 1 == self.stamp
    }

    #[inline]
    pub fn is_held(&self, cell: Node) -> bool {
        self.is_current(&self.marks[cell as usize])
    }

    /// The cycles for which a cell's holder has stood, and their trades, if it has one.
    #[inline]
    fn wait(&self, cell: Node) -> Option<[u8; 2]> {
        let stands = self.marks[cell as usize].load(Relaxed) & 1 == 1;
        self.is_held(cell)
            .then(|| if stands { self.waits[cell as usize].each_ref().map(|it| it.load(Relaxed)) } else { [0; 2] })
    }

    #[inline]
    pub fn waiting(&self, cell: Node) -> Option<u8> {
        self.wait(cell).map(|[cycles, _]| cycles)
    }

    /// Whether the holder of the next cell would like to trade it for this one.
    pub fn would_trade(&self, cell: Node, way: usize) -> bool {
        self.wait(self.lattice.next(cell, way)).is_some_and(|[_, trades]| trades >> (way ^ 2) & 1 == 1)
    }

    /// The steps from a cell that would be granted if nobody else made a claim, as bits.
    #[inline]
    pub fn free_moves(&self, cell: Node) -> u32 {
        self.moves_past(self.lattice.moves_to(cell, &self.marks, |mark| self.is_current(mark)))
    }

    /// The moves that are left if those to some cells are `taken`.
    #[inline]
    fn moves_past(&self, taken: u32) -> u32 {
        let (right, left) = (taken & 0b1111, (taken >> 1 & 0b111) | (taken & 1) << 3);
        let squeezed = if self.is_tight { left | right } else { left & right };
        !(taken | squeezed << 4) & 0xff
    }

    /// The numbers of the claims that are refused. Each is for a free step, or is an offer to trade.
    pub fn settle(&self, claims: &[Claim], clock: Clock) -> Vec<usize> {
        let all = || claims.par_iter().with_min_len(batch_size(claims.len()));
        let goal = |claim: &Claim| self.lattice.next(claim.from, claim.way.into());
        let is_outranked = |claim: &Claim, bid: u32| {
            let rival = bid.checked_sub(1).map(|best| claims[best as usize].id);
            rival.is_some_and(|rival| rival != claim.id && rank(clock, rival) < rank(clock, claim.id))
        };
        // The best rank stays, in whatever order the bids come.
        all().enumerate().filter(|(_, claim)| !self.is_held(goal(claim))).for_each(|(number, claim)| {
            let outbid = |bid| (!is_outranked(claim, bid)).then_some(number as u32 + 1);
            _ = self.bids[goal(claim) as usize].try_update(Relaxed, Relaxed, outbid);
        });
        let offers: HashSet<_> = all().map(|claim| (claim.from, goal(claim))).filter(|it| self.is_held(it.1)).collect();
        let is_refused = |claim: &Claim| {
            if self.is_held(goal(claim)) {
                return !offers.contains(&(goal(claim), claim.from));
            }
            let way = usize::from(claim.way);
            let is_taken = |cell| self.is_held(cell) || is_outranked(claim, self.bids[cell as usize].load(Relaxed));
            let in_the_way = if way < 4 { 1 << way } else { 1 << way | 1 << (way % 4) | 1 << ((way + 1) % 4) };
            let taken = each_lane(in_the_way).map(|way| u32::from(is_taken(self.lattice.next(claim.from, way))) << way);
            self.moves_past(taken.sum()) >> way & 1 == 0
        };
        let refused = all().positions(is_refused).collect();
        all().for_each(|claim| self.bids[goal(claim) as usize].store(0, Relaxed));
        refused
    }
}
