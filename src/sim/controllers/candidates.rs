//! The agents that may be among a block's nearest neighbours.

use super::marks::{OVERRUN, Octagon};
use super::{Intent, Scene};
use crate::sim::columns::{Body, Motion};
use crate::sim::simd::{Lanes, SMALL_TABLE, Vector};
use glam::Vec2;

const NOBODY: Motion = Motion { position: Vec2::splat(1e9), velocity: Vec2::ZERO };

/// Real agents, and then some who are out of everyone's range, up to a multiple of eight.
#[derive(Default)]
pub(super) struct Candidates {
    /// The first `real` are agents' slots, and eight of nobody's follow.
    slots: Vec<u32>,
    real: usize,
    motions: Vec<Motion>,
    /// The bits of 0, 1, 2 and so on: reading them is cheaper than making them.
    numbers: Vec<f32>,
    /// Copied only when asked for.
    bodies: Vec<Body>,
    intents: Vec<Intent>,
}

impl Candidates {
    /// Takes everyone in the octagon around the discs of `reach`. Each candidate costs far more than this test.
    #[inline(always)]
    pub fn collect<V: Lanes>(&mut self, scene: &Scene<'_>, centre: Vector<V>, reach: V) {
        let (octagon, marks, mut real) = (Octagon::around(centre, reach), &scene.agents.marks[..], 0);
        for stretch in scene.grid.stretches(octagon.bounds) {
            if self.slots.len() < real + stretch.len() + OVERRUN {
                self.grow(real + stretch.len() + OVERRUN);
            }
            real += octagon.sift(marks, stretch, &mut self.slots[real..]);
        }
        self.real = real;
        self.slots[real..real + 8].fill(u32::MAX);
        let nobody = (self.number_bits() as usize).min(self.motions().len() - 1);
        self.motions[nobody] = NOBODY;
        self.bodies.clear();
        self.intents.clear();
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        let size = (2 * least).max(256);
        self.slots.resize(size, 0);
        self.motions.resize(size, NOBODY);
        self.numbers = (0..size as u32).map(f32::from_bits).collect();
    }

    /// Whole eights, with at least one row to spare.
    #[inline(always)]
    fn rows(&self) -> usize {
        (self.real + 1).next_multiple_of(8)
    }

    /// The bits that hold any candidate's number. With all of them set, it is that of someone out of everyone's range.
    #[inline(always)]
    pub fn number_bits(&self) -> u32 {
        self.rows().next_power_of_two() as u32 - 1
    }

    /// Their motions and numbers, eight at a time, which takes fewer unpredictable branches. Each is copied on the way,
    /// which costs little beside the work on it.
    #[inline(always)]
    pub fn fetch<'a>(&'a mut self, scene: &Scene<'a>) -> impl Iterator<Item = ([&'a Motion; 8], &'a [f32; 8])> {
        let (everyone, copies) =
            (&scene.agents.motions[..], &mut self.motions.as_chunks_mut::<8>().0[..self.real.div_ceil(8)]);
        let eights = copies.iter_mut().zip(self.slots.as_chunks::<8>().0).zip(self.numbers.as_chunks().0);
        eights.map(
            #[inline(always)]
            move |((copies, slots), numbers)| {
                let mut motions = [&NOBODY; 8];
                for i in 0..8 {
                    motions[i] = everyone.get(slots[i] as usize).unwrap_or(&NOBODY);
                    copies[i] = *motions[i];
                }
                (motions, numbers)
            },
        )
    }

    /// By number, once all are fetched. A small table is filled up, which makes it quicker to gather from.
    #[inline(always)]
    pub fn motions(&self) -> &[Motion] {
        &self.motions[..self.rows().max(SMALL_TABLE)]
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
