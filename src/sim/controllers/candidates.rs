//! The agents that may be among a block's nearest neighbours.

use super::marks::{Octagon, SIFTED};
use super::{Intent, Scene};
use crate::sim::columns::{Body, Motion};
use crate::sim::simd::{Lanes, Vector, list_bits};
use glam::Vec2;
use std::ops::Range;

const NOBODY: Motion = Motion { position: Vec2::splat(1e9), velocity: Vec2::ZERO };

/// Real agents, and then at least one that is out of everyone's range, up to a multiple of eight.
#[derive(Default)]
pub(super) struct Candidates {
    /// The first `real` and the first `count` are in use.
    slots: Vec<u32>,
    real: usize,
    motions: Vec<Motion>,
    count: usize,
    /// Copied only when asked for.
    bodies: Vec<Body>,
    intents: Vec<Intent>,
}

impl Candidates {
    /// Takes everyone in the octagon around the discs of `reach`. Each candidate costs far more than this test.
    #[inline(always)]
    pub fn collect<V: Lanes>(&mut self, scene: &Scene<'_>, centre: Vector<V>, reach: V) {
        let (octagon, marks, mut real) = (Octagon::around(centre, reach), &scene.agents.marks[..], 0);
        for Range { start: mut first, end } in scene.grid.stretches(octagon.bounds) {
            if self.slots.len() < real + (end - first) + SIFTED {
                self.grow(real + (end - first) + SIFTED);
            }
            while first < end {
                let inside = octagon.sift(&marks[first..]) & ((1_u64 << SIFTED.min(end - first)) - 1) as u32;
                real += list_bits(inside, first as u32, &mut self.slots[real..]);
                first += SIFTED;
            }
        }
        (self.real, self.count) = (real, real / 8 * 8 + 8);
        // Whole eights take fewer unpredictable branches. The slots past the real ones are anybody's.
        let everyone = &scene.agents.motions[..];
        let last = everyone.len().checked_sub(1).expect("the block is among them");
        let eights = self.motions[..self.count].as_chunks_mut::<8>().0.iter_mut().zip(self.slots.as_chunks::<8>().0);
        for (copies, slots) in eights {
            for i in 0..8 {
                copies[i] = everyone[last.min(slots[i] as usize)];
            }
        }
        self.motions[real..real + 8].fill(NOBODY);
        self.bodies.clear();
        self.intents.clear();
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        let size = (2 * least).max(256);
        self.slots.resize(size, 0);
        self.motions.resize(size, NOBODY);
    }

    #[inline(always)]
    pub fn motions(&self) -> &[Motion] {
        &self.motions[..self.count]
    }

    #[inline(always)]
    pub fn bodies(&mut self, scene: &Scene<'_>) -> &[Body] {
        copied(&self.slots[..self.real], &scene.agents.bodies, &mut self.bodies)
    }

    #[inline(always)]
    pub fn intents(&mut self, scene: &Scene<'_>) -> &[Intent] {
        copied(&self.slots[..self.real], &scene.agents.intents, &mut self.intents)
    }

    /// Lists the squared distance, id and number of the others up to the squared distance `limit`, in that order.
    #[cold]
    pub fn sort_exactly(
        &mut self,
        scene: &Scene<'_>,
        centre: Vec2,
        own_id: u32,
        limit: f32,
        order: &mut Vec<[u32; 3]>,
    ) {
        self.bodies(scene);
        order.clear();
        for (number, (motion, body)) in (0..).zip(self.motions.iter().zip(&self.bodies)) {
            let distance = (motion.position - centre).length_squared();
            if distance <= limit && body.id != own_id {
                order.push([distance.to_bits(), body.id, number]);
            }
        }
        order.sort_unstable();
    }
}

/// The candidates' part of a `column`, which is copied at the first call.
#[inline(always)]
fn copied<'a, T: Copy>(slots: &[u32], column: &[T], copies: &'a mut Vec<T>) -> &'a [T] {
    if copies.is_empty() {
        copies.extend(slots.iter().map(|&slot| column[slot as usize]));
    }
    copies
}
