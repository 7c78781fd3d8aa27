//! Everyone's place in four bytes, so that two instructions test many of them against all sides of an octagon.
//!
//! The bytes are x, y and the two diagonals, in steps of 6 and 9 cm. They wrap around, which may let in someone who is
//! far off, but never keeps out anyone inside.

use super::block::ROUNDING;
use crate::sim::columns::{Columns, Motion, batch_size};
use crate::sim::geometry::Bounds;
use crate::sim::simd::{InstructionSet, Kernel, Lanes, Mask, Vector, WIDEST};
use glam::{Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use std::f32::consts::SQRT_2;
use std::ops::Range;

/// So many vectors of marks are tested without a branch, which mostly serves a row of the grid.
const SIFTED: usize = 4;
/// The most marks that a sifting reads past its end, and the most numbers of a list that it spoils.
pub(super) const OVERRUN: usize = SIFTED * WIDEST;
/// Added to a coordinate, these leave its sixteenths or eighths of a metre in the low bits of the float.
const SHIFTS: Vec4 = Vec4::new(786_432.0, 786_432.0, 1_572_864.0, 1_572_864.0);
/// The widest that a byte can span on each axis. Past that, all bytes are inside.
const WIDEST_SPANS: Vec4 = Vec4::new(255.0 / 16.0, 255.0 / 16.0, 255.0 / 8.0, 255.0 / 8.0);

/// Fills the column of marks, with [`OVERRUN`] to spare at its end.
pub(crate) fn mark_everyone(agents: &mut Columns, instruction_set: InstructionSet) {
    let size = batch_size(agents.len());
    agents.marks.resize(agents.len() + OVERRUN, 0);
    let batches = agents.motions.par_chunks(size).zip(agents.marks.par_chunks_mut(size));
    batches.for_each(|(motions, marks)| instruction_set.run(Marking { motions, marks }));
}

struct Marking<'a> {
    motions: &'a [Motion],
    marks: &'a mut [u32],
}

impl Kernel for Marking<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        for (mark, &Motion { position: Vec2 { x, y }, .. }) in self.marks.iter_mut().zip(self.motions) {
            let byte = |coordinate: f32, axis: usize| ((coordinate + SHIFTS[axis]).to_bits() & 0xff) << (8 * axis);
            *mark = byte(x, 0) | byte(y, 1) | byte(x + y, 2) | byte(x - y, 3);
        }
    }
}

pub(super) struct Octagon<V> {
    pub bounds: Bounds,
    /// In every lane: the mark of its upper sides, and how far below those the lower ones are.
    high: V,
    span: V,
}

impl<V: Lanes> Octagon<V> {
    /// The one around a disc in each lane, and a little more against rounding.
    #[inline(always)]
    pub fn around(Vector { x, y }: Vector<V>, radius: V) -> Self {
        let radius = radius + V::splat(ROUNDING);
        let (slanted, inward) = (radius * V::splat(SQRT_2), V::zero() - radius);
        let low = V::least_of_each([x - radius, y - radius, x + y - slanted, x - y - slanted]);
        let high = -V::least_of_each([inward - x, inward - y, V::zero() - slanted - (x + y), y - x - slanted]);
        let (first, last) = (low + SHIFTS, high + SHIFTS);
        let span = (last - first).min(WIDEST_SPANS) + SHIFTS;
        Self { bounds: Bounds { min: low.xy(), max: high.xy() }, high: low_bytes(last), span: low_bytes(span) }
    }

    /// Lists those of some `slots` that may be inside, and returns how many they are.
    #[inline(always)]
    pub fn sift(&self, marks: &[u32], Range { start: mut first, end }: Range<usize>, list: &mut [u32]) -> usize {
        let (width, mut lanes, mut count) = (SIFTED * V::WIDTH, V::zero(), 0);
        loop {
            let (marks, list) = (&marks[first..][..width], &mut list[count..][..width]);
            let (are_asked, mut listed) = (((1_u128 << width.min(end - first)) - 1) as u64, 0);
            for at in (0..width).step_by(V::WIDTH) {
                lanes.lanes_mut().copy_from_slice(bytemuck::cast_slice(&marks[at..][..V::WIDTH]));
                let inside = lanes.bytes_within(self.high, self.span).bits() & (are_asked >> at) as u32;
                V::list_lanes(inside, (first + at) as u32, &mut list[listed..]);
                listed += inside.count_ones() as usize;
            }
            (count, first) = (count + listed, first + width);
            if first >= end {
                return count;
            }
        }
    }
}

#[inline(always)]
fn low_bytes<V: Lanes>(floats: Vec4) -> V {
    V::splat(f32::from_le_bytes(floats.to_array().map(|float| float.to_bits() as u8)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    const PEOPLE: usize = 70;

    /// Discs at random about a point, and people on and about their rims.
    struct Trial(u64);

    impl Kernel for Trial {
        #[inline(always)]
        fn run<V: Lanes>(self) {
            let mut random = Random::for_test(self.0);
            let (middle, size) = (random.in_disc() * 4000.0, [0.1, 1.0, 2.0, 7.0, 30.0][self.0 as usize % 5]);
            let discs = [(); 16].map(|_| (middle + random.in_disc() * size, random.between(0.1, size)));
            let discs = &discs[..V::WIDTH];
            let octagon = Octagon::around(Vector::from_fn(|lane| discs[lane].0), V::from_fn(|lane| discs[lane].1));

            let places: [Vec2; PEOPLE] = std::array::from_fn(|number| {
                let (centre, radius) = discs[number % V::WIDTH];
                let direction = Vec2::from_angle(random.index(16) as f32 * std::f32::consts::FRAC_PI_8);
                centre + direction * if number < 20 { radius } else { radius + random.between(0.0, 5.0) }
            });
            let motions = places.map(|position| Motion { position, ..Motion::default() });
            let (mut marks, mut list) = ([0; PEOPLE + OVERRUN], [0; PEOPLE + OVERRUN]);
            Marking { motions: &motions, marks: &mut marks }.run::<V>();
            let count = octagon.sift(&marks, 1..PEOPLE - 1, &mut list);
            let inside = &list[..count];
            assert_eq!(inside[..19], Vec::from_iter(1..20), "seed {}", self.0);
            assert!(inside.is_sorted_by(|a, b| a < b) && inside[count - 1] < PEOPLE as u32 - 1, "seed {}", self.0);

            // Where nothing wraps around, those who are let in are within a step of every side.
            for (number, place) in places.iter().enumerate().filter(|_| size <= 2.0) {
                let beyond =
                    |side: Vec2| discs.iter().all(|&(centre, radius)| (*place - centre).dot(side) > radius + 0.1);
                let is_out = (0..8).any(|side| beyond(Vec2::from_angle(side as f32 * std::f32::consts::FRAC_PI_4)));
                assert!(!is_out || !inside.contains(&(number as u32)), "seed {}", self.0);
            }
        }
    }

    #[test]
    fn an_octagon_lets_in_all_on_its_discs_and_nobody_well_outside() {
        for instruction_set in InstructionSet::available() {
            (0..2000).for_each(|seed| instruction_set.run(Trial(seed)));
        }
    }
}
