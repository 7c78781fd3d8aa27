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

/// Half of the way out of a neighbour's velocity obstacle, in the lanes where that is seen.
///
/// The obstacle is a cone, cut off by a disc. Its legs touch that disc, so once the outward normal is known, one
/// formula gives the way out for both. Bodies that overlap use the disc alone, to be apart within one step.
#[derive(Clone, Copy)]
struct WayOut<V> {
    /// The normal is `(outward * root - inward) * scale`.
    outward: Vector<V>,
    root: V,
    inward: Vector<V>,
    scale: V,
    /// The plane lies halfway between the agent's velocity and the obstacle's edge. This is the sum of that velocity
    /// and the disc's centre, and then the disc's radius.
    sum: Vector<V>,
    disc: V,
}

impl<V: Lanes> WayOut<V> {
    #[inline(always)]
    fn new(own: &Block<'_, V>, other: &Other<V>, clearance: V, timing: Timing) -> Self {
        let (zero, apart, radii) = (V::zero(), other.apart, other.radii + clearance);
        let distance_squared = apart.length_squared();
        let leg_squared = distance_squared - radii * radii;
        let are_apart = zero.lt(leg_squared);
        let rate = V::select(are_apart, V::splat(1.0 / timing.horizon), V::splat(1.0 / timing.dt));

        let from_disc = own.velocity - other.velocity - apart * rate;
        let (from_disc_squared, ahead) = (from_disc.length_squared(), from_disc.dot(apart));
        let is_before_disc = (radii * radii * from_disc_squared).lt((zero - ahead) * ahead.magnitude());
        let is_on_leg = are_apart & !is_before_disc;

        let divisor = V::select(is_on_leg, distance_squared, from_disc_squared);
        let root = V::select(is_on_leg, leg_squared, from_disc_squared).sqrt();
        let counts = other.is_seen & V::splat(TINY * TINY).lt(divisor);
        let scale = (V::splat(1.0) / divisor).only(counts);
        // The sign bit is set for the left leg. Adding zero clears it in a head-on meeting, so both go right.
        let side = (from_disc.cross(apart) + zero).masked(1 << 31).only(is_on_leg);
        Self {
            outward: Vector::select(is_on_leg, Vector::new(apart.y, zero - apart.x), from_disc),
            root: root.with_bits(side),
            inward: apart * radii.only(is_on_leg),
            scale,
            sum: own.velocity + own.velocity - from_disc,
            disc: V::select(counts, radii * rate, V::splat(2.0 * OPEN)),
        }
    }

    #[inline(always)]
    fn plane(self) -> Plane<V> {
        let normal = (self.outward * self.root - self.inward) * self.scale;
        Plane { normal, offset: (normal.dot(self.sum) + self.disc) * V::splat(0.5) }
    }
}

impl<V: Lanes> Plane<V> {
    /// Fills `planes` with one for each of the `others`.
    #[inline(always)]
    pub(super) fn for_neighbours(
        planes: &mut [Self],
        own: &Block<'_, V>,
        others: &[Other<V>],
        clearance: V,
        timing: Timing,
    ) {
        // A root and a division are slow, so two are under way at a time.
        let (pairs, odd) = others.as_chunks::<2>();
        for (planes, [a, b]) in planes.as_chunks_mut().0.iter_mut().zip(pairs) {
            let (a, b) = (WayOut::new(own, a, clearance, timing), WayOut::new(own, b, clearance, timing));
            *planes = [a.plane(), b.plane()];
        }
        if let [last] = odd {
            planes[2 * pairs.len()] = WayOut::new(own, last, clearance, timing).plane();
        }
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
