//! From the wish to the step: making room for those whose turn is first, and keeping bodies apart.

use super::NEIGHBOURS;
use super::company::{Neighbour, Walker};
use crate::sim::controllers::half_planes::{OPEN, Plane, Solver, Wish};
use crate::sim::controllers::nearby_walls::WallPoint;
use crate::sim::simd::{Lanes, Vector};

/// The gap that it makes for someone whose turn is first, in metres, and the seconds that it takes for that.
const COURTESY: f32 = 0.03;
const YIELDING_TIME: f32 = 0.2;
/// For someone who will not stop, it makes room so many seconds ahead.
const FORESIGHT: f32 = 0.5;
/// Two who rest put up with this overlap, in metres. From a deeper one both ease off, unless that is slower than this,
/// in m/s. So a gathering opens for someone who must get through, and yet comes to be still.
const TOUCH: f32 = 0.005;
const CREEP: f32 = 0.005;
/// How far two bodies give, in metres.
const SOFTNESS: f32 = 0.02;
/// It takes this long to take up a velocity, and at least this long to close a gap, in seconds.
const RELAXATION: f32 = 0.12;
const CONTACT_TIME: f32 = 0.1;
/// Closer to a wall than the first, in metres, it edges away, by so many m/s for each metre.
const WALL_GAP: f32 = 0.03;
const WALL_SHYNESS: f32 = 5.0;
/// Even the slow may step aside at this speed, in m/s, but no faster than the action server lets them, as a share of
/// their usual speed.
const SIDESTEP: f32 = 1.0;
const HASTE: f32 = 1.29;

pub(super) struct Room<V: Lanes> {
    dt: f32,
    /// Two who close in on each other each take half of the gap.
    contact_time: f32,
    margin: f32,
    solver: Solver<V>,
    people: [Plane<V>; NEIGHBOURS],
    walls: Vec<Plane<V>>,
}

impl<V: Lanes> Room<V> {
    /// With a `clearance`, the server refuses any overlap.
    #[inline(always)]
    pub fn new(dt: f32, clearance: f32) -> Self {
        let (contact_time, margin) = (CONTACT_TIME.max(2.0 * dt), clearance.min(2.0 * SOFTNESS));
        Self { dt, contact_time, margin, solver: Solver::new(), people: [Plane::open(); NEIGHBOURS], walls: Vec::new() }
    }

    /// By how much two bodies count as larger than they are.
    #[inline(always)]
    pub fn margin(&self) -> V {
        V::splat(self.margin)
    }

    /// How far off a wall can limit a step.
    #[inline(always)]
    pub fn stride(&self, speed: V) -> V {
        speed * V::splat(self.contact_time)
    }

    #[inline(always)]
    pub fn settle(
        &mut self,
        walker: &Walker<V>,
        company: &[Neighbour<V>],
        walls: &[WallPoint<V>],
        mut wish: Vector<V>,
    ) -> Vector<V> {
        let (zero, per_contact) = (V::zero(), V::splat(-1.0 / self.contact_time));
        self.walls.clear();
        for wall in walls {
            let edging = (V::splat(WALL_GAP) - wall.gap).between(0.0, 0.08) * V::splat(WALL_SHYNESS);
            wish = Vector::select(wall.lanes & !walker.rests, wish + wall.away * edging, wish);
            let plane = Plane { normal: wall.away, offset: wall.gap.max(zero) * per_contact };
            self.walls.push(Plane::select(wall.lanes, plane, Plane::open()));
        }

        let (people, yielding) = (&mut self.people[..company.len()], V::splat(1.0 / YIELDING_TIME.max(self.dt)));
        let mut easing = Vector::zero();
        // The nearest comes last, and so has its way.
        for (other, plane) in company.iter().zip(people.iter_mut()).rev() {
            let approach = (zero - other.velocity.dot(other.towards)).max(zero).only(other.is_heedless);
            let spare = other.gap - V::splat(COURTESY) - approach * V::splat(FORESIGHT);
            let (excess, both_rest) = (wish.dot(other.towards) - spare * yielding, walker.rests & other.rests);
            wish = Vector::select(other.leads & !both_rest & zero.lt(excess), wish - other.towards * excess, wish);
            easing = easing + (other.towards * (other.gap + V::splat(TOUCH)).min(zero)).only(both_rest);
            let offset = ((other.gap + V::splat(SOFTNESS)).max(zero) * per_contact).max(V::splat(OPEN));
            *plane = Plane { normal: Vector::zero() - other.towards, offset };
        }

        wish = wish + easing * yielding;
        wish = wish.only(!walker.rests | V::splat(CREEP * CREEP).lt(wish.length_squared()));

        let fastest = walker.speed.max(V::splat(SIDESTEP)).min(walker.speed * V::splat(HASTE));
        let change = (wish.at_most(fastest) - walker.velocity) * V::splat((self.dt / RELAXATION).min(1.0));
        let eased = walker.velocity + change;
        // It would otherwise slow down for ever.
        let eased = eased.only(V::splat(1e-6).lt(eased.length_squared()) | zero.lt(wish.length_squared()));
        self.solver.solve(&self.walls, people, Wish::new(eased, fastest))
    }
}
