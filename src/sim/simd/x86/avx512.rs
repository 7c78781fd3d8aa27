//! Sixteen lanes.

use super::{Rows, lesser_half};
use crate::sim::simd::{Lanes, Mask, SMALL_TABLE, Vector, gather_in_turn, inlined};
use glam::{Vec2, Vec4};
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

wrapper!(Avx512(__m512):
    Add::add = _mm512_add_ps, Sub::sub = _mm512_sub_ps, Mul::mul = _mm512_mul_ps, Div::div = _mm512_div_ps);

impl Mask for u16 {
    inlined! { fn bits(self) -> u32 = self.into(); }
}

impl Rows<'_, 16> {
    intrinsics! {
        fn four(&self, first: usize) -> __m512 =
            _mm512_insertf32x8::<1>(_mm512_castps256_ps512(self.two(first)), self.two(first + 8));
        fn for_avx512(&self) -> [Avx512; 4] = {
            let rows = [self.four(0), self.four(1), self.four(2), self.four(3)];
            transposed!(Avx512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, rows)
        };
    }
}

intrinsics! {
    fn counting_from(first: u32) -> __m512i = {
        let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        _mm512_add_epi32(_mm512_set1_epi32(first as i32), lanes)
    };
    fn loaded(floats: &[f32]) -> Avx512 = Avx512(_mm512_loadu_ps(floats[..16].as_ptr()));
    // The even lanes of both, and the odd ones.
    fn unzipped(a: Avx512, b: Avx512) -> [Avx512; 2] = {
        let even = _mm512_slli_epi32::<1>(counting_from(0));
        let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
        [Avx512(_mm512_permutex2var_ps(a.0, even, b.0)), Avx512(_mm512_permutex2var_ps(a.0, odd, b.0))]
    };
    // A shuffle picks from two vectors, by the low five bits of a number. The next two bits choose among three such.
    fn picked(column: &[Avx512; 6], numbers: __m512i) -> Avx512 = {
        let [a, b, c, d, e, f] = *column;
        let is_second = _mm512_test_epi32_mask(numbers, _mm512_set1_epi32(32));
        let is_third = _mm512_test_epi32_mask(numbers, _mm512_set1_epi32(64));
        let (first, second) = (_mm512_permutex2var_ps(a.0, numbers, b.0), _mm512_permutex2var_ps(c.0, numbers, d.0));
        let third = _mm512_permutex2var_ps(e.0, numbers, f.0);
        Avx512(_mm512_mask_blend_ps(is_third, _mm512_mask_blend_ps(is_second, first, second), third))
    };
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
        fn least_of_each(vectors: [Self; 4]) -> Vec4 = {
            let fours = least_by_fours!(_mm512_min_ps, _mm512_unpacklo_ps, _mm512_unpackhi_ps, vectors);
            lesser_half(_mm256_min_ps(_mm512_castps512_ps256(fours), _mm512_extractf32x8_ps::<1>(fours)))
        };
        fn list_lanes(bits: u32, first: u32, list: &mut [u32]) -> () = {
            let listed = _mm512_mask_compress_epi32(counting_from(first), bits as u16, counting_from(first));
            _mm512_storeu_si512(list[..16].as_mut_ptr().cast(), listed)
        };
        // The table's columns take 24 of the 32 registers.
        fn gather_each(keys: &[Self], mask: u32, table: &[[f32; 4]], mut take: impl FnMut(usize, [Self; 4])) -> () = {
            if table.len() != SMALL_TABLE || keys.is_empty() {
                return gather_in_turn(keys, mask, table, take);
            }
            let [mut a, mut b, mut c, mut d] = [[Self::zero(); SMALL_TABLE / 16]; 4];
            for part in 0..SMALL_TABLE / 16 {
                [a[part], b[part], c[part], d[part]] = Self::transposed(&table[16 * part..]);
            }
            let last = _mm512_set1_epi32(SMALL_TABLE as i32 - 1);
            for (place, key) in keys.iter().enumerate() {
                let numbers = _mm512_min_epu32(_mm512_castps_si512(key.masked(mask).0), last);
                take(place, [picked(&a, numbers), picked(&b, numbers), picked(&c, numbers), picked(&d, numbers)]);
            }
        };
        fn bytes_within(self, high: Self, span: Self) -> u16 = {
            let below = _mm512_sub_epi8(_mm512_castps_si512(high.0), _mm512_castps_si512(self.0));
            let excess = _mm512_subs_epu8(below, _mm512_castps_si512(span.0));
            _mm512_cmpeq_epi32_mask(excess, _mm512_setzero_si512())
        };
    }

    inlined! {
        fn split(points: &[Vec2]) -> Vector<Self> = {
            let floats = bytemuck::cast_slice(&points[..16]);
            let [x, y] = unzipped(loaded(floats), loaded(&floats[16..]));
            Vector::new(x, y)
        };
        fn transposed(table: &[[f32; 4]]) -> [Self; 4] = {
            let pairs = bytemuck::cast_slice(&table[..16]);
            let (low, high) = (Self::split(pairs), Self::split(&pairs[16..]));
            let ([a, c], [b, d]) = (unzipped(low.x, high.x), unzipped(low.y, high.y));
            [a, b, c, d]
        };
        fn gather(self, table: &[[f32; 4]]) -> [Self; 4] = Rows::numbered(table, self.lanes()).for_avx512();
    }
}
