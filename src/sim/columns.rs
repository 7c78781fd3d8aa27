//! The agents, as columns. An agent's place in them is its *slot*, which changes whenever the grid sorts them.

use super::AgentController;
use super::controllers::Intent;
use super::controllers::cells::CellRule;
use super::journey::{Journey, Way};
use super::server::{Lodging, Presence, Ticket};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Four floats, so that the SIMD kernels fetch it with one load.
#[derive(Clone, Copy, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Motion {
    pub position: Vec2,
    /// The velocity of the last move.
    pub velocity: Vec2,
}

impl Motion {
    #[inline(always)]
    pub fn after(self, velocity: Vec2, dt: f32) -> Self {
        // The sign of a zero can depend on who shares a SIMD block. Adding zero makes it plus.
        Self { position: self.position + velocity * dt, velocity: velocity + Vec2::ZERO }
    }
}

/// As large as [`Motion`], for the same reason.
#[derive(Clone, Copy, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Body {
    pub radius: f32,
    /// The speed at which the agent likes to walk just now.
    pub speed: f32,
    pub id: u32,
    pub crowd: u16,
    pub controller: u16,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub motions: Vec<Motion>,
    pub bodies: Vec<Body>,
    pub journeys: Vec<Journey>,
    /// What controllers keep for their agents: `memory_stride` numbers each, and at least one.
    pub memory: Vec<f32>,
    pub memory_stride: usize,
    /// The same, of any length. The column is empty unless some controller keeps notes.
    pub notes: Vec<Vec<u8>>,
    has_notes: bool,
    /// Empty unless the server is strict, has a capacity or has regions.
    pub tickets: Vec<Ticket>,
    has_tickets: bool,
    /// Empty unless some controller walks on cells.
    pub lodgings: Vec<Lodging>,
    has_lodgings: bool,
    /// Filled for the steer stage alone, if some controller reads them.
    #[serde(skip)]
    pub intents: Vec<Intent>,
    /// Filled for the steer stage alone: rough places, for the search of neighbours.
    #[serde(skip)]
    pub marks: Vec<u32>,
}

/// The most agents that a thread takes at once.
const LARGEST_BATCH: usize = 8192;

/// How many of `count` agents a thread takes at once. It changes the cost of a step, never the result.
pub(crate) fn batch_size(count: usize) -> usize {
    match rayon::current_num_threads() {
        1 => LARGEST_BATCH,
        threads => (count / (8 * threads)).clamp(256, LARGEST_BATCH),
    }
}

impl Columns {
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether it is this rank's, and no copy of another's.
    #[inline]
    pub fn is_own(&self, slot: usize) -> bool {
        self.presence(slot) != Presence::Foreign
    }

    #[inline]
    pub fn presence(&self, slot: usize) -> Presence {
        self.tickets.get(slot).map_or(Presence::Inland, |ticket| ticket.presence)
    }

    /// Whether it is its own, and has not left.
    #[inline]
    pub fn is_present(&self, slot: usize) -> bool {
        self.journeys[slot].way != Way::Left && self.is_own(slot)
    }

    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&slot| self.is_present(slot))
    }

    /// The same columns with nobody in them.
    pub fn none_alike(&self) -> Self {
        let Self { memory_stride, has_notes, has_tickets, has_lodgings, .. } = *self;
        Self { memory_stride, has_notes, has_tickets, has_lodgings, ..Self::default() }
    }

    pub fn for_controllers(controllers: &[Arc<dyn AgentController>], has_tickets: bool) -> Self {
        let memory_stride = controllers.iter().map(|controller| controller.memory()).fold(1, usize::max);
        let has_notes = controllers.iter().any(|it| it.keeps_notes());
        let has_lodgings = controllers.iter().any(|it| CellRule::of(&**it).is_some());
        Self { memory_stride, has_notes, has_tickets, has_lodgings, ..Self::default() }
    }

    /// For agents from a checkpoint, which may have had other regions. None of those has them now.
    pub fn reissue_tickets(&mut self, has_tickets: bool) {
        self.has_tickets = has_tickets;
        self.tickets.resize(if has_tickets { self.len() } else { 0 }, Ticket::default());
        self.tickets.iter_mut().for_each(|ticket| (ticket.is_hosted, ticket.standing) = Default::default());
    }

    /// Adds someone who stands still, and returns their slot.
    pub fn push(&mut self, position: Vec2, body: Body, journey: Journey) -> usize {
        self.motions.push(Motion { position, velocity: Vec2::ZERO });
        self.bodies.push(body);
        self.journeys.push(journey);
        self.memory.resize(self.len() * self.memory_stride, 0.0);
        self.notes.extend(self.has_notes.then(Vec::new));
        self.tickets.extend(self.has_tickets.then(Ticket::default));
        self.lodgings.extend(self.has_lodgings.then(Lodging::default));
        self.len() - 1
    }

    /// Adds one of `source` whole, and returns their slot.
    pub fn push_copy(&mut self, source: &Self, there: usize) -> usize {
        let slot = self.push(Vec2::ZERO, source.bodies[there], source.journeys[there]);
        self.motions[slot] = source.motions[there];
        self.tickets.get_mut(slot).zip(source.tickets.get(there)).into_iter().for_each(|(own, it)| *own = *it);
        self.lodgings.get_mut(slot).zip(source.lodgings.get(there)).into_iter().for_each(|(own, it)| *own = *it);
        self.copy_mind(slot, source, there);
        slot
    }

    /// Gives an agent another controller, which starts with nothing in mind.
    pub fn hand_over(&mut self, slot: usize, level: u8, controller: u16) {
        (self.journeys[slot].level, self.bodies[slot].controller) = (level, controller);
        self.tickets.get_mut(slot).into_iter().for_each(|ticket| ticket.mind = ticket.mind.wrapping_add(1));
        self.clear_mind(slot);
    }

    pub fn clear_mind(&mut self, slot: usize) {
        self.memory[slot * self.memory_stride..][..self.memory_stride].fill(0.0);
        self.notes.get_mut(slot).into_iter().for_each(Vec::clear);
    }

    /// Gives an agent what controllers keep for one of `source`, as far as there is room for it.
    pub fn copy_mind(&mut self, slot: usize, source: &Self, source_slot: usize) {
        let kept = &source.memory[source_slot * source.memory_stride..][..source.memory_stride.min(self.memory_stride)];
        self.memory[slot * self.memory_stride..][..kept.len()].copy_from_slice(kept);
        if let Some((notes, kept)) = self.notes.get_mut(slot).zip(source.notes.get(source_slot)) {
            notes.clone_from(kept);
        }
    }

    /// Drops the agents at some ascending `slots`. The others keep their order.
    pub fn remove(&mut self, slots: &[usize]) {
        fn close_up<T: Copy>(column: &mut Vec<T>, stride: usize, slots: &[usize]) {
            if !column.is_empty() {
                let ends = slots.iter().copied().chain([column.len() / stride]).skip(1);
                for (before, (slot, end)) in slots.iter().zip(ends).enumerate() {
                    column.copy_within((slot + 1) * stride..end * stride, (slot - before) * stride);
                }
                column.truncate(column.len() - slots.len() * stride);
            }
        }
        let mut places = 0..;
        self.notes.retain(|_| places.next().is_some_and(|slot| slots.binary_search(&slot).is_err()));
        rayon::join(
            || {
                close_up(&mut self.journeys, 1, slots);
                close_up(&mut self.memory, self.memory_stride, slots);
                close_up(&mut self.tickets, 1, slots);
            },
            || {
                close_up(&mut self.motions, 1, slots);
                close_up(&mut self.bodies, 1, slots);
                close_up(&mut self.lodgings, 1, slots);
            },
        );
    }

    /// Keeps the agents at the slots that `order` lists. None of those is more than `lag` before its place there.
    pub fn reorder(&mut self, order: &[u32], lag: usize) {
        rayon::join(
            || reorder(&mut self.journeys, order, lag),
            || {
                reorder(&mut self.motions, order, lag);
                reorder(&mut self.bodies, order, lag);
            },
        );
        reorder(&mut self.tickets, order, lag);
        reorder(&mut self.lodgings, order, lag);
        // A copy of known length is a few moves, and any other is a call.
        match self.memory_stride {
            1 => reorder(&mut self.memory, order, lag),
            3 => reorder_in_place(self.memory.as_chunks_mut::<3>().0, order, lag),
            stride => {
                let kept = order.iter().flat_map(|&slot| &self.memory[slot as usize * stride..][..stride]);
                self.memory = kept.copied().collect();
            }
        }
        self.memory.truncate(order.len() * self.memory_stride);
        if self.has_notes {
            self.notes = order.iter().map(|&slot| std::mem::take(&mut self.notes[slot as usize])).collect();
        }
    }

    pub fn reserve(&mut self, count: usize) {
        self.motions.reserve(count);
        self.bodies.reserve(count);
        self.journeys.reserve(count);
        self.memory.reserve(count * self.memory_stride);
        self.tickets.reserve(if self.has_tickets { count } else { 0 });
        self.lodgings.reserve(if self.has_lodgings { count } else { 0 });
    }
}

/// Two stretches of a column with this many agents stay in the cache.
const STRETCH: usize = 16_384;

/// A column that is not in use stays empty.
pub(super) fn reorder<T: Copy + Send + Sync>(column: &mut Vec<T>, order: &[u32], lag: usize) {
    if column.is_empty() {
        return;
    }
    if order.len() <= STRETCH {
        *column = order.iter().map(|&slot| column[slot as usize]).collect();
    } else {
        reorder_in_place(column, order, lag);
        column.truncate(order.len());
    }
}

/// A sort moves nobody far, so a stretch can be written back once the next has been picked. That spares a second copy
/// of every column.
fn reorder_in_place<T: Copy + Send + Sync>(column: &mut [T], order: &[u32], lag: usize) {
    let (size, mut done) = (batch_size(order.len()), 0);
    let (mut picked, mut waiting) = (Vec::new(), Vec::<T>::new());
    for stretch in order.chunks(lag.max(STRETCH)).chain([&[][..]]) {
        let source = &*column;
        stretch.par_iter().with_min_len(size).map(|&slot| source[slot as usize]).collect_into_vec(&mut picked);
        let places = column[done..][..waiting.len()].par_chunks_mut(4 * size);
        places.zip(waiting.par_chunks(4 * size)).for_each(|(places, values)| places.copy_from_slice(values));
        done += waiting.len();
        std::mem::swap(&mut picked, &mut waiting);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    #[test]
    fn reordering_in_place_gives_what_a_copy_would() {
        for (seed, reach) in [(1, 10.0), (2, 20_000.0), (3, 1e6)] {
            let mut random = Random::for_test(seed);
            let mut order = Vec::from_iter((0..70_000_u32).filter(|slot| slot % 1000 != 7));
            order.sort_by_cached_key(|&slot| slot + random.between(0.0, reach) as u32);
            let lag = (0_u32..).zip(&order).map(|(new, &old)| new.saturating_sub(old)).max().unwrap();
            let mut column = Vec::from_iter(0..70_000);
            reorder(&mut column, &order, lag as usize);
            assert!(column == order, "seed {seed}");
        }
    }
}
