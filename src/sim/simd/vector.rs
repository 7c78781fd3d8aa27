//! A two-dimensional vector in each lane.

use super::{Lanes, TINY, inlined};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Vector<V> {
    pub x: V,
    pub y: V,
}

impl<V: Lanes> Vector<V> {
    inlined! {
        pub fn new(x: V, y: V) -> Self = Self { x, y };
        pub fn splat(vector: Vec2) -> Self = Self::new(V::splat(vector.x), V::splat(vector.y));
        pub fn from_fn(vector: impl Fn(usize) -> Vec2) -> Self =
            Self::new(V::from_fn(|lane| vector(lane).x), V::from_fn(|lane| vector(lane).y));
        pub fn zero() -> Self = Self::new(V::zero(), V::zero());
        pub fn lane(&self, lane: usize) -> Vec2 = Vec2::new(self.x.lanes()[lane], self.y.lanes()[lane]);
        pub fn dot(self, other: Self) -> V = self.x * other.x + self.y * other.y;
        /// Positive where `other` points to the left of `self`.
        pub fn cross(self, other: Self) -> V = self.x * other.y - self.y * other.x;
        pub fn length_squared(self) -> V = self.dot(self);
        /// A quarter turn to the left.
        pub fn perp(self) -> Self = Self::new(V::zero() - self.y, self.x);
        pub fn length(self) -> V = self.length_squared().sqrt();
        /// Of length one, or zero for zero.
        pub fn direction(self) -> Self = self * (V::splat(1.0) / self.length().max(V::splat(TINY)));
        /// Shortened to `most`, if it is longer.
        pub fn at_most(self, most: V) -> Self = self * (most / self.length().max(most).max(V::splat(TINY)));
        /// Turned left by `2 atan(angle / 2)`, which keeps the length, and is within 5 % of an angle up to 45 degrees.
        pub fn turned(self, angle: V) -> Self = {
            let (one, half_squared) = (V::splat(1.0), angle * angle * V::splat(0.25));
            self.combine(one - half_squared, angle) * (one / (one + half_squared))
        };
        /// Zero in the other lanes.
        pub fn only(self, lanes: V::Mask) -> Self = Self::new(self.x.only(lanes), self.y.only(lanes));
        /// `along` times this vector, plus `left` times its quarter turn to the left.
        pub fn combine(self, along: V, left: V) -> Self =
            Self::new(self.x * along - self.y * left, self.y * along + self.x * left);
        pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self =
            Self::new(V::select(mask, yes.x, no.x), V::select(mask, yes.y, no.y));
    }

    /// Overwrites the first `WIDTH` points.
    #[inline(always)]
    pub fn store(self, points: &mut [Vec2]) {
        for (lane, point) in points[..V::WIDTH].iter_mut().enumerate() {
            *point = self.lane(lane);
        }
    }
}

impl<V: Lanes> Add for Vector<V> {
    type Output = Self;
    inlined! { fn add(self, other: Self) -> Self = Self::new(self.x + other.x, self.y + other.y); }
}

impl<V: Lanes> Sub for Vector<V> {
    type Output = Self;
    inlined! { fn sub(self, other: Self) -> Self = Self::new(self.x - other.x, self.y - other.y); }
}

impl<V: Lanes> Mul<V> for Vector<V> {
    type Output = Self;
    inlined! { fn mul(self, factor: V) -> Self = Self::new(self.x * factor, self.y * factor); }
}
