//! Eight lanes with AVX2, and sixteen with AVX-512.
//!
//! The vector types are private. Only [`Detected::run`] hands one to a kernel, and a `Detected` exists only for an
//! instruction set that the processor has. That is what makes each intrinsic here safe to call.

#![allow(unsafe_code)]

use super::{Kernel, Lanes, Mask, inlined};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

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

/// As [`inlined`], for bodies that call intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $(<$life:lifetime>)? ($($argument:tt)*) -> $result:ty = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<$life>)? ($($argument)*) -> $result {
            // SAFETY: the instruction set is present (see the top of the file). Loads go through `Rows`, which keeps
            // them within its table, and a vector is nothing but its `WIDTH` floats.
            unsafe { $value }
        }
    )*};
}

macro_rules! wrapper {
    ($name:ident($raw:ty): $($operator:ident::$method:ident = $intrinsic:ident),*) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($raw);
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

wrapper!(Avx2Mask(__m256): BitAnd::bitand = _mm256_and_ps, BitOr::bitor = _mm256_or_ps);
wrapper!(Avx2(__m256):
    Add::add = _mm256_add_ps, Sub::sub = _mm256_sub_ps, Mul::mul = _mm256_mul_ps, Div::div = _mm256_div_ps);
wrapper!(Avx512(__m512):
    Add::add = _mm512_add_ps, Sub::sub = _mm512_sub_ps, Mul::mul = _mm512_mul_ps, Div::div = _mm512_div_ps);

impl Not for Avx2Mask {
    type Output = Self;
    intrinsics! { fn not(self) -> Self = Self(_mm256_xor_ps(self.0, Avx2::splat(f32::from_bits(!0)).0)); }
}

impl Mask for Avx2Mask {
    intrinsics! { fn bits(self) -> u32 = _mm256_movemask_ps(self.0) as u32; }
}

impl Mask for u16 {
    inlined! { fn bits(self) -> u32 = self.into(); }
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
        fn four(&self, first: usize) -> __m512 =
            _mm512_insertf32x8::<1>(_mm512_castps256_ps512(self.two(first)), self.two(first + 8));
    }
}

impl Rows<'_, 8> {
    intrinsics! {
        fn for_avx2(&self) -> [Avx2; 4] =
            transposed!(Avx2, _mm256_unpacklo_ps, _mm256_unpackhi_ps, [self.two(0), self.two(1), self.two(2), self.two(3)]);
    }
}

impl Rows<'_, 16> {
    intrinsics! {
        fn for_avx512(&self) -> [Avx512; 4] = {
            let rows = [self.four(0), self.four(1), self.four(2), self.four(3)];
            transposed!(Avx512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, rows)
        };
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Mask = Avx2Mask;

    intrinsics! {
        fn splat(value: f32) -> Self = Self(_mm256_set1_ps(value));
        fn sqrt(self) -> Self = Self(_mm256_sqrt_ps(self.0));
        fn min(self, other: Self) -> Self = Self(_mm256_min_ps(self.0, other.0));
        fn max(self, other: Self) -> Self = Self(_mm256_max_ps(self.0, other.0));
        // Floats that are not negative sort like their bits, and the integer units are quicker.
        fn ordered(self, other: Self) -> (Self, Self) = {
            let (a, b) = (_mm256_castps_si256(self.0), _mm256_castps_si256(other.0));
            (Self(_mm256_castsi256_ps(_mm256_min_epi32(a, b))), Self(_mm256_castsi256_ps(_mm256_max_epi32(a, b))))
        };
        fn masked(self, keep: u32) -> Self = Self(_mm256_and_ps(self.0, Self::splat(f32::from_bits(keep)).0));
        fn with_bits(self, other: Self) -> Self = Self(_mm256_or_ps(self.0, other.0));
        fn lt(self, other: Self) -> Avx2Mask = Avx2Mask(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0));
        fn select(mask: Avx2Mask, yes: Self, no: Self) -> Self = Self(_mm256_blendv_ps(no.0, yes.0, mask.0));
        fn lanes(&self) -> &[f32] = std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::WIDTH);
        fn lanes_mut(&mut self) -> &mut [f32] =
            std::slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), Self::WIDTH);
        fn bytes_within(self, high: Self, span: Self) -> Avx2Mask = {
            let below = _mm256_sub_epi8(_mm256_castps_si256(high.0), _mm256_castps_si256(self.0));
            let excess = _mm256_subs_epu8(below, _mm256_castps_si256(span.0));
            Avx2Mask(_mm256_castsi256_ps(_mm256_cmpeq_epi32(excess, _mm256_setzero_si256())))
        };
    }

    inlined! {
        fn transposed(table: &[[f32; 4]]) -> [Self; 4] = Rows::first(table).for_avx2();
        fn gather(self, table: &[[f32; 4]]) -> [Self; 4] = Rows::numbered(table, self.lanes()).for_avx2();
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    type Mask = u16;

    intrinsics! {
        fn splat(value: f32) -> Self = Self(_mm512_set1_ps(value));
        fn sqrt(self) -> Self = Self(_mm512_sqrt_ps(self.0));
        fn min(self, other: Self) -> Self = Self(_mm512_min_ps(self.0, other.0));
        fn max(self, other: Self) -> Self = Self(_mm512_max_ps(self.0, other.0));
        fn ordered(self, other: Self) -> (Self, Self) = {
            let (a, b) = (_mm512_castps_si512(self.0), _mm512_castps_si512(other.0));
            (Self(_mm512_castsi512_ps(_mm512_min_epi32(a, b))), Self(_mm512_castsi512_ps(_mm512_max_epi32(a, b))))
        };
        fn masked(self, keep: u32) -> Self = Self(_mm512_and_ps(self.0, Self::splat(f32::from_bits(keep)).0));
        fn with_bits(self, other: Self) -> Self = Self(_mm512_or_ps(self.0, other.0));
        fn lt(self, other: Self) -> u16 = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0);
        fn select(mask: u16, yes: Self, no: Self) -> Self = Self(_mm512_mask_blend_ps(mask, no.0, yes.0));
        fn lanes(&self) -> &[f32] = std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::WIDTH);
        fn lanes_mut(&mut self) -> &mut [f32] =
            std::slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), Self::WIDTH);
        fn bytes_within(self, high: Self, span: Self) -> u16 = {
            let below = _mm512_sub_epi8(_mm512_castps_si512(high.0), _mm512_castps_si512(self.0));
            let excess = _mm512_subs_epu8(below, _mm512_castps_si512(span.0));
            _mm512_cmpeq_epi32_mask(excess, _mm512_setzero_si512())
        };
    }

    inlined! {
        fn transposed(table: &[[f32; 4]]) -> [Self; 4] = Rows::first(table).for_avx512();
        fn gather(self, table: &[[f32; 4]]) -> [Self; 4] = Rows::numbered(table, self.lanes()).for_avx512();
    }
}
