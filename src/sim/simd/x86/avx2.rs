//! Eight lanes.

use super::{Rows, lesser_half};
use crate::sim::simd::{Lanes, Mask, Vector, inlined};
use glam::{Vec2, Vec4};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

wrapper!(Avx2Mask(__m256): BitAnd::bitand = _mm256_and_ps, BitOr::bitor = _mm256_or_ps);
wrapper!(Avx2(__m256):
    Add::add = _mm256_add_ps, Sub::sub = _mm256_sub_ps, Mul::mul = _mm256_mul_ps, Div::div = _mm256_div_ps);

impl Not for Avx2Mask {
    type Output = Self;
    intrinsics! { fn not(self) -> Self = Self(_mm256_xor_ps(self.0, Avx2::splat(f32::from_bits(!0)).0)); }
}

impl Mask for Avx2Mask {
    intrinsics! { fn bits(self) -> u32 = _mm256_movemask_ps(self.0) as u32; }
}

impl Rows<'_, 8> {
    intrinsics! {
        fn for_avx2(&self) -> [Avx2; 4] =
            transposed!(Avx2, _mm256_unpacklo_ps, _mm256_unpackhi_ps, [self.two(0), self.two(1), self.two(2), self.two(3)]);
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
        fn least_of_each(vectors: [Self; 4]) -> Vec4 =
            lesser_half(least_by_fours!(_mm256_min_ps, _mm256_unpacklo_ps, _mm256_unpackhi_ps, vectors));
        fn split(points: &[Vec2]) -> Vector<Self> = {
            let [a, b, c, d]: [__m128; 4] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&points[..8]));
            let (ac, bd) = (_mm256_set_m128(c, a), _mm256_set_m128(d, b));
            Vector::new(Self(_mm256_shuffle_ps::<0x88>(ac, bd)), Self(_mm256_shuffle_ps::<0xdd>(ac, bd)))
        };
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
