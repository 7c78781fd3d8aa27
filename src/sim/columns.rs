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
        Self { position: self.position + velocity * dt, velocity }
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
}

/// The most agents that a thread takes at once.
pub(crate) const LARGEST_BATCH: usize = 2048;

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

    /// The slots of its own who have not left.
    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&slot| self.journeys[slot].way != Way::Left && self.is_own(slot))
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

    /// Becomes the agents of `source` at the slots that `order` lists.
    pub fn gather(&mut self, source: &mut Self, order: &[u32]) {
        fn pick<T: Copy>(target: &mut [T], source: &[T], order: &[u32]) {
            target.iter_mut().zip(order).for_each(|(value, &slot)| *value = source[slot as usize]);
        }
        let (count, stride, size) = (order.len(), source.memory_stride, batch_size(order.len()));
        (self.memory_stride, self.has_notes, self.has_tickets) = (stride, source.has_notes, source.has_tickets);
        self.tickets.resize(if source.has_tickets { count } else { 0 }, Ticket::default());
        pick(&mut self.tickets, &source.tickets, order);
        self.has_lodgings = source.has_lodgings;
        self.lodgings.resize(if source.has_lodgings { count } else { 0 }, Lodging::default());
        let lodgings = self.lodgings.par_chunks_mut(size).zip(order.par_chunks(size));
        lodgings.for_each(|(lodgings, order)| pick(lodgings, &source.lodgings, order));
        self.notes.clear();
        if source.has_notes {
            self.notes.extend(order.iter().map(|&slot| std::mem::take(&mut source.notes[slot as usize])));
        }
        self.motions.resize(count, Motion::default());
        self.bodies.resize(count, Body::default());
        self.journeys.resize(count, Journey::default());
        self.memory.resize(count * stride, 0.0);
        let batches = (
            order.par_chunks(size),
            self.motions.par_chunks_mut(size),
            self.bodies.par_chunks_mut(size),
            self.journeys.par_chunks_mut(size),
            self.memory.par_chunks_mut(size * stride),
        );
        batches.into_par_iter().for_each(|(order, motions, bodies, journeys, memory)| {
            pick(motions, &source.motions, order);
            pick(bodies, &source.bodies, order);
            pick(journeys, &source.journeys, order);
            // A copy of known length is a few moves, and any other is a call.
            match stride {
                1 => pick(memory, &source.memory, order),
                3 => pick(memory.as_chunks_mut::<3>().0, source.memory.as_chunks().0, order),
                _ => memory.chunks_exact_mut(stride).zip(order).for_each(|(kept, &slot)| {
                    kept.copy_from_slice(&source.memory[slot as usize * stride..][..stride]);
                }),
            }
        });
    }
}
