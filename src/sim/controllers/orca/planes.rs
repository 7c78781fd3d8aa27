//! The half-planes of velocities that neighbours and walls allow.

use crate::sim::controllers::block::Block;
use crate::sim::controllers::half_planes::{OPEN, Plane};
use crate::sim::controllers::nearby_walls::WallPoint;
use crate::sim::controllers::senses::Other;
use crate::sim::simd::{Lanes, Mask, TINY, Vector, WIDEST, each_lane};

/// Seconds.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub horizon: f32,
    pub wall_horizon: f32,
    pub dt: f32,
}

impl<V: Lanes> Plane<V> {
    /// Half of the way out of the velocity obstacle, in the lanes where the neighbour is seen.
    ///
    /// The obstacle is a cone, cut off by a disc. Its legs touch that disc, so once the outward normal is known, one
    /// formula gives the way out for both. Bodies that overlap use the disc alone, to be apart within one step.
    #[inline(always)]
    pub(super) fn for_neighbour(own: &Block<'_, V>, other: &Other<V>, clearance: V, timing: Timing) -> Self {
        let (zero, apart, radii) = (V::zero(), other.apart, other.radii + clearance);
        let distance_squared = apart.length_squared();
        let leg_squared = distance_squared - radii * radii;
        let are_apart = zero.lt(leg_squared);
        let rate = V::select(are_apart, V::splat(1.0 / timing.horizon), V::splat(1.0 / timing.dt));

        let from_disc = own.velocity - other.velocity - apart * rate;
        let (from_disc_squared, ahead) = (from_disc.length_squared(), from_disc.dot(apart));
        let is_before_disc = ahead.lt(zero) & (radii * radii * from_disc_squared).lt(ahead * ahead);
        let is_on_leg = are_apart & !is_before_disc;

        // The root and the division are slow, so neither waits for the other, and little waits for them.
        let divisor = V::select(is_on_leg, distance_squared, from_disc_squared);
        let root = V::select(is_on_leg, leg_squared, from_disc_squared).sqrt();
        let counts = other.is_seen & V::splat(TINY * TINY).lt(divisor);
        let scale = (V::splat(1.0) / divisor).only(counts);
        let is_on_right_leg = is_on_leg & !zero.lt(apart.cross(from_disc));
        let outward =
            Vector::select(is_on_leg, apart.perp(), from_disc) * V::select(is_on_right_leg, zero - scale, scale);
        let normal = outward * root - apart * (radii * scale).only(is_on_leg);
        let half = V::splat(0.5);
        let offset =
            normal.dot(own.velocity - from_disc * half) + V::select(counts, radii * rate * half, V::splat(OPEN));
        Self { normal, offset }
    }

    /// No faster towards a wall than closes the gap within the horizon. Standing still is always allowed.
    #[inline(always)]
    fn for_wall(wall: &WallPoint<V>, timing: Timing) -> Self {
        let offset = ((V::zero() - wall.gap) * V::splat(1.0 / timing.wall_horizon)).min(V::zero());
        Self { normal: wall.away, offset }
    }
}

/// Each lane's own wall planes, packed to the front, so a block pays for its most hemmed-in agent and not for all.
pub(super) struct WallPlanes<V> {
    planes: Vec<Plane<V>>,
    counts: [usize; WIDEST],
}

impl<V: Lanes> WallPlanes<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { planes: Vec::new(), counts: [0; WIDEST] }
    }

    #[inline(always)]
    pub fn set(&mut self, walls: &[WallPoint<V>], timing: Timing) {
        if !self.planes.is_empty() {
            self.planes.clear();
            self.counts = [0; WIDEST];
        }
        for wall in walls {
            self.add(Plane::for_wall(wall, timing), wall.lanes);
        }
    }

    #[inline(always)]
    fn add(&mut self, plane: Plane<V>, lanes: V::Mask) {
        for lane in each_lane(lanes.bits()) {
            if self.counts[lane] == self.planes.len() {
                self.planes.push(Plane::open());
            }
            let packed = &mut self.planes[self.counts[lane]];
            packed.normal.x.lanes_mut()[lane] = plane.normal.x.lanes()[lane];
            packed.normal.y.lanes_mut()[lane] = plane.normal.y.lanes()[lane];
            packed.offset.lanes_mut()[lane] = plane.offset.lanes()[lane];
            self.counts[lane] += 1;
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Plane<V>] {
        &self.planes
    }
}
