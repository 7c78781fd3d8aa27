//! One agent in each SIMD lane, with the instruction set picked at run time. All of the crate's `unsafe` is here.
//!
//! A kernel is written once, generic over [`Lanes`]. Every operation rounds as IEEE 754 says (no fused multiply-add,
//! no approximate reciprocal), so every instruction set gives the same bits.
//!
//! Whatever is generic over `Lanes` must be `#[inline(always)]` and keep vectors out of closures. Otherwise it is
//! compiled without the instruction set, and each operation becomes a call.

mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use portable::{prefetch, whole_part};
pub(crate) use vector::Vector;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{prefetch, whole_part};

use glam::Vec4;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

/// The most lanes that any instruction set has.
pub(crate) const WIDEST: usize = 16;
/// Stands in for a divisor of zero.
pub(crate) const TINY: f32 = 1e-9;

/// One truth value for each lane.
pub(crate) trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Lane 0 is the lowest bit.
    fn bits(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

/// One `f32` for each lane.
pub(crate) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const WIDTH: usize;
    type Mask: Mask;

    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    /// `self` if it is less, else `other`.
    fn min(self, other: Self) -> Self;
    /// `self` if it is greater, else `other`.
    fn max(self, other: Self) -> Self;
    /// The smaller and the larger of two numbers that are not negative.
    fn ordered(self, other: Self) -> (Self, Self);
    /// The bits that are set in `keep` too.
    fn masked(self, keep: u32) -> Self;
    /// The bits that are set in either.
    fn with_bits(self, other: Self) -> Self;
    fn lt(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The lanes whose four bytes are each no more than that of `span` below that of `high`, wrapping around.
    fn bytes_within(self, high: Self, span: Self) -> Self::Mask;
    /// The four columns of the first `WIDTH` rows.
    fn transposed(rows: &[[f32; 4]]) -> [Self; 4];
    /// The four columns of the rows that the lanes' bits number. A number past the end gives the last row.
    fn gather(self, rows: &[[f32; 4]]) -> [Self; 4];
    fn lanes(&self) -> &[f32];
    fn lanes_mut(&mut self) -> &mut [f32];

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn no_lanes() -> Self::Mask {
        Self::zero().lt(Self::zero())
    }

    /// Zero in the other lanes.
    #[inline(always)]
    fn only(self, lanes: Self::Mask) -> Self {
        Self::select(lanes, self, Self::zero())
    }

    #[inline(always)]
    fn between(self, low: f32, high: f32) -> Self {
        self.max(Self::splat(low)).min(Self::splat(high))
    }

    /// Clamped to the range from 0 to 1.
    #[inline(always)]
    fn share(self) -> Self {
        self.between(0.0, 1.0)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.masked(!0 >> 1)
    }

    /// The exponential, within 0.04 % from -4 to 4 and 2.5 % down to -10: five terms of its series for a 16th of the
    /// power, squared four times.
    #[inline(always)]
    fn exp(self) -> Self {
        let (one, part) = (Self::splat(1.0), self * Self::splat(1.0 / 16.0));
        let tail = Self::splat(1.0 / 2.0) + part * (Self::splat(1.0 / 6.0) + part * Self::splat(1.0 / 24.0));
        let mut power = one + part + part * part * tail;
        for _ in 0..4 {
            power = power * power;
        }
        power
    }

    /// As [`Self::transposed`], from row `first` on. Past the end, the last row repeats.
    #[inline(always)]
    fn columns_from(rows: &[[f32; 4]], first: usize) -> [Self; 4] {
        match rows.get(first..first + Self::WIDTH) {
            Some(rows) => Self::transposed(rows),
            None => Self::from_fn(|lane| f32::from_bits((first + lane) as u32)).gather(rows),
        }
    }

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut vector = Self::zero();
        for lane in 0..Self::WIDTH {
            vector.lanes_mut()[lane] = value(lane);
        }
        vector
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn each_lane(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The least lane of each of four vectors, none of which is NaN.
#[inline(always)]
pub(crate) fn least_of_each<V: Lanes>(vectors: [V; 4]) -> Vec4 {
    let mut rows = [[0.0; 4]; 4];
    for (row, vector) in rows.iter_mut().zip(&vectors) {
        let fours = vector.lanes().as_chunks::<4>().0;
        *row = fours[1..].iter().fold(Vec4::from(fours[0]), |least, &four| least.min(four.into())).into();
    }
    let [a, b, c, d] = Vec4::transposed(&rows);
    a.min(b).min(c.min(d))
}

/// Writes `first` plus the place of each bit that is set, without a branch, and returns how many they are. It spoils
/// the rest of the list's first 32 numbers.
#[inline(always)]
pub(crate) fn list_bits(bits: u32, first: u32, list: &mut [u32]) -> usize {
    let list = &mut list[..32];
    for start in [0, 8, 16, 24] {
        let before = (bits & ((1 << start) - 1)).count_ones() as usize;
        let numbers = SET_BITS.0[usize::from((bits >> start) as u8)].map(|place| first + start + place);
        list[before..][..8].copy_from_slice(&numbers);
    }
    bits.count_ones() as usize
}

/// For each byte, the places of its set bits, and then zeros.
static SET_BITS: Aligned<[[u32; 8]; 256]> = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0_usize);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros();
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    Aligned(table)
};

/// So that no row straddles two lines of the cache.
#[repr(align(64))]
struct Aligned<T>(T);

/// Work that can run with any [`Lanes`].
pub(crate) trait Kernel {
    fn run<V: Lanes>(self);
}

/// An instruction set that this processor has: there is no other way to get one than from [`Self::available`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    X86(x86::Detected),
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub fn available() -> Vec<Self> {
        let mut sets = Vec::new();
        #[cfg(target_arch = "x86_64")]
        sets.extend(x86::Detected::all().map(Self::X86));
        sets.push(Self::Portable);
        sets
    }

    pub fn fastest() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.name(),
            Self::Portable => "portable",
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.run(kernel),
            Self::Portable => kernel.run::<Vec4>(),
        }
    }
}

/// Writes each `fn name(..) -> T = value;` as a method that is always inlined.
macro_rules! inlined {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident $(<$life:lifetime>)? ($($argument:tt)*) -> $result:ty = $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $name $(<$life>)? ($($argument)*) -> $result { $value }
    )*};
}
use inlined;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_are_listed_in_order() {
        for bits in (0..5000_u32).map(|number| number.wrapping_mul(0x9e37_79b1)).chain([u32::MAX]) {
            let mut list = [0; 32];
            let count = list_bits(bits, 100, &mut list);
            assert_eq!(list[..count], Vec::from_iter((100..132).filter(|number| bits >> (number - 100) & 1 == 1)));
        }
    }

    #[test]
    fn the_exponential_is_as_close_as_it_claims() {
        for power in (-1000..=400).map(|hundredths| hundredths as f32 / 100.0) {
            let error = (Lanes::exp(Vec4::splat(power)).x / power.exp() - 1.0).abs();
            assert!(error < if power < -4.0 { 0.025 } else { 0.0004 }, "{error} at {power}");
        }
    }
}
