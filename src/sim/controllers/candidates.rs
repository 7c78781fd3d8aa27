//! The agents that may be among a block's nearest neighbours.

use super::block::bounds_of_discs;
use super::{Intent, Scene};
use crate::sim::columns::{Body, Motion};
use crate::sim::geometry::Bounds;
use crate::sim::simd::{Lanes, Mask, Vector};
use glam::Vec2;
use std::f32::consts::SQRT_2;

const NOBODY: Motion = Motion { position: Vec2::splat(1e9), velocity: Vec2::ZERO };

/// Real agents, and then at least one that is out of everyone's range, up to a multiple of eight.
#[derive(Default)]
pub(super) struct Candidates {
    /// The first `count` are in use.
    motions: Vec<Motion>,
    count: usize,
    /// 0, 1, 2 and so on: loading a number into every lane is cheaper than moving it there from a counter.
    numbers: Vec<u32>,
    /// Where they came from: a first slot, and a bit for each slot from there on.
    sources: Vec<(usize, u64)>,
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
        let (everyone, mut count) = (&scene.agents.motions[..], 0);
        self.sources.clear();
        self.bodies.clear();
        self.intents.clear();
        for row in scene.grid.rows_of(upright) {
            let mut run = scene.grid.slots_in(row, upright);
            if self.motions.len() < count + run.len() + 8 {
                self.grow(count + run.len() + 8);
            }
            while !run.is_empty() {
                // Here the lanes hold candidates, and their verdicts are gathered to spare unpredictable branches.
                let (length, mut inside) = (run.len().min(64), 0);
                for first in (0..length).step_by(V::WIDTH) {
                    let [x, y, ..] = V::columns_from(bytemuck::cast_slice(everyone), run.start + first);
                    let position = Vector::new(x, y);
                    let is_inside = is_in(position, upright) & is_in(diagonals(position), slanted);
                    inside |= u64::from(is_inside.bits()) << first;
                }
                inside &= u64::MAX >> (64 - length);
                self.sources.push((run.start, inside));
                let (others, copies) =
                    (&everyone[run.start..], &mut self.motions[count..][..inside.count_ones() as usize]);
                count += copies.len();
                copies.iter_mut().zip(set_bits(inside)).for_each(|(copy, other)| *copy = others[other]);
                run.start += length;
            }
        }
        self.motions[count..count + 8].fill(NOBODY);
        self.count = (count + 1).next_multiple_of(8);
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        let size = (2 * least).max(256);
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
        copied(&self.sources, &scene.agents.bodies, &mut self.bodies)
    }

    #[inline(always)]
    pub fn intents(&mut self, scene: &Scene<'_>) -> &[Intent] {
        copied(&self.sources, &scene.agents.intents, &mut self.intents)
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
fn copied<'a, T: Copy>(sources: &[(usize, u64)], column: &[T], copies: &'a mut Vec<T>) -> &'a [T] {
    if copies.is_empty() {
        for &(first, inside) in sources {
            copies.extend(set_bits(inside).take(inside.count_ones() as usize).map(|other| column[first + other]));
        }
    }
    copies
}

/// The places of the set bits, and then 64 for ever.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::repeat_with(move || {
        let place = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        place
    })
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
