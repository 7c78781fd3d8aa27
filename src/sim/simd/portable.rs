//! Four lanes on any processor: glam's `Vec4` is SSE2 on x86-64, NEON on ARM, and plain floats elsewhere.

use super::{Lanes, Mask, Vector, inlined};
use glam::{BVec4A, Mat4, UVec4, Vec2, Vec4};

impl Mask for BVec4A {
    inlined! { fn bits(self) -> u32 = self.bitmask(); }
}

impl Lanes for Vec4 {
    const WIDTH: usize = 4;
    type Mask = BVec4A;

    inlined! {
        fn splat(value: f32) -> Self = Vec4::splat(value);
        fn sqrt(self) -> Self = Vec4::sqrt(self);
        // NEON's own minimum and maximum treat signed zeros differently from x86's.
        fn min(self, other: Self) -> Self =
            if cfg!(target_arch = "x86_64") { Vec4::min(self, other) } else { Vec4::select(self.cmplt(other), self, other) };
        fn max(self, other: Self) -> Self =
            if cfg!(target_arch = "x86_64") { Vec4::max(self, other) } else { Vec4::select(self.cmpgt(other), self, other) };
        fn ordered(self, other: Self) -> (Self, Self) = (Vec4::min(self, other), Vec4::max(self, other));
        fn masked(self, keep: u32) -> Self = bytemuck::cast(bytemuck::cast::<_, UVec4>(self) & keep);
        fn with_bits(self, other: Self) -> Self =
            bytemuck::cast(bytemuck::cast::<_, UVec4>(self) | bytemuck::cast::<_, UVec4>(other));
        fn lt(self, other: Self) -> BVec4A = self.cmplt(other);
        fn select(mask: BVec4A, yes: Self, no: Self) -> Self = Vec4::select(mask, yes, no);
        fn lanes(&self) -> &[f32] = self.as_ref();
        fn lanes_mut(&mut self) -> &mut [f32] = self.as_mut();
        fn bytes_within(self, high: Self, span: Self) -> BVec4A = {
            let [own, high, span]: [[u8; 16]; 3] = bytemuck::cast([self, high, span]);
            let excess: [u8; 16] = std::array::from_fn(|at| high[at].wrapping_sub(own[at]).saturating_sub(span[at]));
            BVec4A::from_array(bytemuck::cast::<_, [u32; 4]>(excess).map(|lane| lane == 0))
        };
        fn least_of_each(vectors: [Self; 4]) -> Vec4 = {
            let [a, b, c, d] = Self::transposed(&vectors.map(Vec4::into));
            a.min(b).min(c.min(d))
        };
        fn split(points: &[Vec2]) -> Vector<Self> = Vector::from_fn(|lane| points[..4][lane]);
        fn transposed(rows: &[[f32; 4]]) -> [Self; 4] =
            bytemuck::cast(Mat4::from_cols_array_2d(&[rows[0], rows[1], rows[2], rows[3]]).transpose());
        fn gather(self, rows: &[[f32; 4]]) -> [Self; 4] = {
            let last = rows.len().checked_sub(1).expect("there are rows");
            let row = |number: f32| rows[last.min(number.to_bits() as usize)];
            Self::transposed(&[row(self.x), row(self.y), row(self.z), row(self.w)])
        };
    }
}

/// Of a number from 0 to 2³¹.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn whole_part(number: f32) -> u32 {
    number as u32
}

/// Stable Rust has such a hint only for x86.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {}
