//! One agent in each SIMD lane, with the instruction set picked at run time. All of the crate's `unsafe` is here.
//!
//! A kernel is written once, generic over [`Lanes`]. Every operation rounds as IEEE 754 says (no fused multiply-add,
//! no approximate reciprocal), so every instruction set gives the same bits.
//!
//! Whatever is generic over `Lanes` must be `#[inline(always)]`, and so must any closure that handles vectors.
//! Otherwise it is compiled without the instruction set, and each operation becomes a call.

mod portable;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use portable::{prefetch, whole_part};
pub(crate) use vector::Vector;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{prefetch, whole_part};

use glam::{Vec2, Vec4};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

/// The most lanes that any instruction set has.
pub(crate) const WIDEST: usize = 16;
/// The rows of a table that the widest instruction set can keep in its registers.
pub(crate) const SMALL_TABLE: usize = 96;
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
    /// The least lane of each of four vectors, none of which is NaN.
    fn least_of_each(vectors: [Self; 4]) -> Vec4;
    /// The first `WIDTH` points, one in each lane.
    fn split(points: &[Vec2]) -> Vector<Self>;
    /// The four columns of the first `WIDTH` rows.
    fn transposed(rows: &[[f32; 4]]) -> [Self; 4];
    /// The four columns of the rows that the lanes' bits number. A number past the end gives the last row.
    fn gather(self, rows: &[[f32; 4]]) -> [Self; 4];
    fn lanes(&self) -> &[f32];
    fn lanes_mut(&mut self) -> &mut [f32];

    /// Gathers the rows that each key numbers with its bits in `mask`, and hands them to `take` with the key's place.
    /// It may be quicker for exactly [`SMALL_TABLE`] rows.
    #[inline(always)]
    fn gather_each(keys: &[Self], mask: u32, rows: &[[f32; 4]], take: impl FnMut(usize, [Self; 4])) {
        gather_in_turn(keys, mask, rows, take);
    }

    /// Writes `first` plus each lane whose bit is set, without a branch. It spoils the rest of the list's first `WIDTH`
    /// numbers.
    #[inline(always)]
    fn list_lanes(bits: u32, first: u32, list: &mut [u32]) {
        let numbers = SET_BITS.0[usize::from(bits as u8)].map(|lane| first + lane);
        list[..Self::WIDTH].copy_from_slice(&numbers[..Self::WIDTH]);
    }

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

#[inline(always)]
fn gather_in_turn<V: Lanes>(keys: &[V], mask: u32, rows: &[[f32; 4]], mut take: impl FnMut(usize, [V; 4])) {
    for (place, key) in keys.iter().enumerate() {
        take(place, key.masked(mask).gather(rows));
    }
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
