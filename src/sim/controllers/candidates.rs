//! The agents that may be among a block's nearest neighbours.

use super::block::bounds_of_discs;
use super::{Intent, Scene};
use crate::sim::columns::{Body, Motion};
use crate::sim::geometry::Bounds;
use crate::sim::simd::{Lanes, Mask, Vector, WIDEST, list_lanes};
use glam::Vec2;
use std::f32::consts::SQRT_2;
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
    /// 0, 1, 2 and so on: loading a number into every lane is cheaper than moving it there from a counter.
    numbers: Vec<u32>,
    /// Copied only when asked for.
    bodies: Vec<Body>,
    intents: Vec<Intent>,
}

impl Candidates {
    /// Takes everyone in the octagon around the discs of `reach`. Each candidate costs far more than this test.
    #[inline(always)]
    pub fn collect<V: Lanes>(&mut self, scene: &Scene<'_>, centre: Vector<V>, reach: V) {
        let upright = bounds_of_discs(centre, reach);
        let slanted = bounds_of_discs(diagonals(centre), reach * V::splat(SQRT_2));
        let (everyone, mut real) = (&scene.agents.motions[..], 0);
        for row in scene.grid.rows_of(upright) {
            let Range { start: mut first, end } = scene.grid.slots_in(row, upright);
            if self.slots.len() < real + (end - first) + WIDEST {
                self.grow(real + (end - first) + WIDEST);
            }
            // Here the lanes hold candidates.
            while first < end {
                let [x, y, ..] = V::columns_from(bytemuck::cast_slice(everyone), first);
                let position = Vector::new(x, y);
                let is_inside = is_in(position, upright) & is_in(diagonals(position), slanted);
                let inside = is_inside.bits() & ((1 << V::WIDTH.min(end - first)) - 1);
                real += list_lanes::<V>(inside, first as u32, &mut self.slots[real..]);
                first += V::WIDTH;
            }
        }
        (self.real, self.count) = (real, (real + 1).next_multiple_of(8));
        // Whole eights take fewer unpredictable branches. The slots past the real ones are anybody's.
        let eights = self.motions[..self.count].as_chunks_mut::<8>().0.iter_mut().zip(self.slots.as_chunks::<8>().0);
        for (copies, slots) in eights {
            for i in 0..8 {
                copies[i] = *everyone.get(slots[i] as usize).unwrap_or(&NOBODY);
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
        self.numbers.extend(self.numbers.len() as u32..size as u32);
    }

    #[inline(always)]
    pub fn motions(&self) -> &[Motion] {
        &self.motions[..self.count]
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[u32] {
        &self.numbers[..self.count]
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

/// Turned by 45 degrees, and longer by the square root of two.
#[inline(always)]
fn diagonals<V: Lanes>(point: Vector<V>) -> Vector<V> {
    Vector::new(point.x + point.y, point.x - point.y)
}

#[inline(always)]
fn is_between<V: Lanes>(value: V, low: f32, high: f32) -> V::Mask {
    V::splat(low).lt(value) & value.lt(V::splat(high))
}

#[inline(always)]
fn is_in<V: Lanes>(point: Vector<V>, bounds: Bounds) -> V::Mask {
    is_between(point.x, bounds.min.x, bounds.max.x) & is_between(point.y, bounds.min.y, bounds.max.y)
}
