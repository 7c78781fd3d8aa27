//! Eight lanes with AVX2, and sixteen with AVX-512.
//!
//! The vector types are private. Only [`Detected::run`] hands one to a kernel, and a `Detected` exists only for an
//! instruction set that the processor has. That is what makes each intrinsic here safe to call.

#![allow(unsafe_code)]

use super::Kernel;
use avx2::Avx2;
use avx512::Avx512;
use glam::Vec4;
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Detected {
    has_avx512: bool,
}

impl Detected {
    pub fn all() -> impl Iterator<Item = Self> {
        let avx512 = (is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512bw"))
            .then_some(Self { has_avx512: true });
        let avx2 = is_x86_feature_detected!("avx2").then_some(Self { has_avx512: false });
        let counts_bits =
            is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
        avx512.into_iter().chain(avx2).filter(move |_| counts_bits)
    }

    pub fn name(self) -> &'static str {
        if self.has_avx512 { "avx512" } else { "avx2" }
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx512dq,avx512bw,bmi1,bmi2,popcnt")]
        fn with_avx512(kernel: impl Kernel) {
            kernel.run::<Avx512>();
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2(kernel: impl Kernel) {
            kernel.run::<Avx2>();
        }
        // SAFETY: `all` detected the features.
        unsafe { if self.has_avx512 { with_avx512(kernel) } else { with_avx2(kernel) } }
    }
}

/// Of a number from 0 to 2³¹. A cast would take many more instructions here, to saturate.
#[inline(always)]
pub(crate) fn whole_part(number: f32) -> u32 {
    // SAFETY: every x86-64 has SSE.
    unsafe { _mm_cvttss_si32(_mm_set_ss(number)) as u32 }
}

/// Starts to bring a value's first bytes into the cache, and does not wait for them.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    // SAFETY: every x86-64 has SSE, and a hint reads nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
}

/// As [`inlined`](super::inlined), for bodies that call intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $(<$life:lifetime>)? ($($argument:tt)*) -> $result:ty = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<$life>)? ($($argument)*) -> $result {
            // SAFETY: the instruction set is present (see the top of this file). A pointer is to a slice of a vector's
            // length, or from `Rows`, which keeps it within its table. A vector is nothing but its `WIDTH` floats.
            unsafe { $value }
        }
    )*};
}

macro_rules! wrapper {
    ($name:ident($raw:ty): $($operator:ident::$method:ident = $intrinsic:ident),*) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(super) struct $name($raw);
        $(impl $operator for $name {
            type Output = Self;
            intrinsics! { fn $method(self, other: Self) -> Self = Self($intrinsic(self.0, other.0)); }
        })*
    };
}

/// A 4 × 4 transpose within every 128 bits of four vectors.
macro_rules! transposed {
    ($lanes:ident, $low:ident, $high:ident, $rows:expr) => {{
        let [a, b, c, d] = $rows;
        let [a, b, c, d] = [$low(a, c), $low(b, d), $high(a, c), $high(b, d)];
        [$lanes($low(a, b)), $lanes($high(a, b)), $lanes($low(c, d)), $lanes($high(c, d))]
    }};
}

/// Within every 128 bits, the least of each of four vectors.
macro_rules! least_by_fours {
    ($least:ident, $low:ident, $high:ident, $vectors:expr) => {{
        let [a, b, c, d] = $vectors;
        let [ac, bd] = [$least($low(a.0, c.0), $high(a.0, c.0)), $least($low(b.0, d.0), $high(b.0, d.0))];
        $least($low(ac, bd), $high(ac, bd))
    }};
}

// After the macros, which they use.
mod avx2;
mod avx512;

intrinsics! {
    fn lesser_half(fours: __m256) -> Vec4 =
        _mm_min_ps(_mm256_castps256_ps128(fours), _mm256_extractf128_ps::<1>(fours)).into();
}

/// One row of a table for each lane, as offsets in floats that are sure to lie within it.
struct Rows<'a, const WIDTH: usize> {
    table: &'a [[f32; 4]],
    offsets: [u32; WIDTH],
}

impl<'a, const WIDTH: usize> Rows<'a, WIDTH> {
    #[inline(always)]
    fn first(table: &'a [[f32; 4]]) -> Self {
        Self { table: &table[..WIDTH], offsets: std::array::from_fn(|row| 4 * row as u32) }
    }

    #[inline(always)]
    fn numbered(table: &'a [[f32; 4]], numbers: &[f32]) -> Self {
        assert!((1..1 << 30).contains(&table.len()));
        let mut offsets = [0; WIDTH];
        for lane in 0..WIDTH {
            offsets[lane] = 4 * numbers[lane].to_bits().min(table.len() as u32 - 1);
        }
        // Reading them back from memory is cheaper than the extractions that the compiler would choose.
        std::hint::black_box(&mut offsets);
        Self { table, offsets }
    }

    intrinsics! {
        fn row(&self, lane: usize) -> *const f32 = self.table.as_ptr().cast::<f32>().add(self.offsets[lane] as usize);
        fn two(&self, first: usize) -> __m256 = _mm256_loadu2_m128(self.row(first + 4), self.row(first));
    }
}
