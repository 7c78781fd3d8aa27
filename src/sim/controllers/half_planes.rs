//! Half-planes of allowed velocities, and the linear programs that choose among them, one agent in each lane.
//!
//! In each round every lane takes its own most violated half-plane and moves to the optimum of those it has taken.
//! A lane that is done is masked out, so its result does not depend on how long the others go on.

use crate::sim::simd::{Lanes, Mask, Vector};

/// An offset that rules nothing out.
pub(super) const OPEN: f32 = -1e9;
/// Violations (m/s) and angles below this are rounding.
const TOLERANCE: f32 = 1e-5;
/// The same for every block, unlike the number of planes. About three rounds serve one.
const MOST_ROUNDS: usize = 16;

/// The velocities `v` with `normal · v >= offset`. The normal has length one, or the plane is open.
#[derive(Clone, Copy)]
pub(super) struct Plane<V> {
    pub normal: Vector<V>,
    pub offset: V,
}

impl<V: Lanes> Plane<V> {
    #[inline(always)]
    pub fn open() -> Self {
        Self { normal: Vector::zero(), offset: V::splat(OPEN) }
    }

    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self { normal: Vector::select(mask, yes.normal, no.normal), offset: V::select(mask, yes.offset, no.offset) }
    }

    /// How far `velocity` is outside, in m/s.
    #[inline(always)]
    pub fn violation(&self, velocity: Vector<V>) -> V {
        self.offset - self.normal.dot(velocity)
    }
}

pub(super) struct Solver<V> {
    taken: [Plane<V>; MOST_ROUNDS],
    /// The walls and then the bisectors, while no velocity is allowed by everyone.
    bounds: Vec<Plane<V>>,
}

impl<V: Lanes> Solver<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { taken: [Plane::open(); MOST_ROUNDS], bounds: Vec::with_capacity(2 * MOST_ROUNDS) }
    }

    /// The allowed velocity nearest to `preferred`. Where there is none, the one that the walls allow whose worst
    /// violation of `people` is least.
    #[inline(always)]
    pub fn solve(&mut self, walls: &[Plane<V>], people: &[Plane<V>], preferred: Vector<V>, speed: V) -> Vector<V> {
        let length = preferred.length_squared().sqrt();
        let mut velocity = Vector::select(speed.lt(length), preferred * (speed / length), preferred);
        let mut is_stuck = V::no_lanes();
        let mut is_active = !is_stuck;
        let mut worst_person = Worst::new().among(people, velocity);
        for round in 0..MOST_ROUNDS {
            let Worst(plane, violation) = worst_person.among(walls, velocity);
            is_active = is_active & V::splat(TOLERANCE).lt(violation);
            if !is_active.any() {
                break;
            }
            let (point, exists) = best_on_edge(plane, &self.taken[..round], preferred, speed);
            is_stuck = is_stuck | (is_active & !exists);
            is_active = is_active & exists;
            velocity = Vector::select(is_active, point, velocity);
            self.taken[round] = plane;
            worst_person = Worst::new().among(people, velocity);
        }
        if is_stuck.any() {
            self.least_violation(walls, people, (velocity, worst_person), speed, is_stuck)
        } else {
            velocity
        }
    }

    /// The three-dimensional program, in velocity and depth of violation. The newly taken half-plane is among the
    /// deepest at the new optimum, so go as far along its normal as is possible before an earlier one gets deeper.
    #[inline(always)]
    fn least_violation(
        &mut self,
        walls: &[Plane<V>],
        people: &[Plane<V>],
        (mut velocity, mut worst_person): (Vector<V>, Worst<V>),
        speed: V,
        mut is_active: V::Mask,
    ) -> Vector<V> {
        let mut depth = V::splat(OPEN);
        self.bounds.clear();
        // Mostly there are none, and a call would push all vectors out of their registers.
        if !walls.is_empty() {
            self.bounds.extend_from_slice(walls);
        }
        for round in 0..MOST_ROUNDS {
            let Worst(plane, violation) = worst_person;
            is_active = is_active & (depth + V::splat(TOLERANCE)).lt(violation);
            if !is_active.any() {
                break;
            }
            self.bounds.truncate(walls.len());
            for earlier in &self.taken[..round] {
                self.bounds.push(bisector(*earlier, plane));
            }
            let (mut best, far_ahead) = (plane.normal * speed, plane.normal * V::splat(-OPEN));
            for (count, bound) in self.bounds.iter().enumerate() {
                let (point, exists) = best_on_edge(*bound, &self.bounds[..count], far_ahead, speed);
                best = Vector::select(V::zero().lt(bound.violation(best)) & exists, point, best);
            }
            velocity = Vector::select(is_active, best, velocity);
            depth = plane.violation(velocity);
            self.taken[round] = plane;
            worst_person = Worst::new().among(people, velocity);
        }
        velocity
    }
}

/// The most violated plane so far, and its violation. Of equals, it is the first.
#[derive(Clone, Copy)]
struct Worst<V>(Plane<V>, V);

impl<V: Lanes> Worst<V> {
    #[inline(always)]
    fn new() -> Self {
        Self(Plane::open(), V::splat(OPEN))
    }

    #[inline(always)]
    fn among(mut self, planes: &[Plane<V>], velocity: Vector<V>) -> Self {
        // Unrolled, as the loop would otherwise cost a third as much as its body.
        let (fives, rest) = planes.as_chunks::<5>();
        for [a, b, c, d, e] in fives {
            self = self.or(a, velocity).or(b, velocity).or(c, velocity).or(d, velocity).or(e, velocity);
        }
        for plane in rest {
            self = self.or(plane, velocity);
        }
        self
    }

    #[inline(always)]
    fn or(self, plane: &Plane<V>, velocity: Vector<V>) -> Self {
        let violation = plane.violation(velocity);
        Self(Plane::select(self.1.lt(violation), *plane, self.0), violation.max(self.1))
    }
}

/// The velocities that violate `earlier` no more than `new`.
#[inline(always)]
fn bisector<V: Lanes>(earlier: Plane<V>, new: Plane<V>) -> Plane<V> {
    let (tolerance, normal) = (V::splat(TOLERANCE), earlier.normal - new.normal);
    let length = normal.length_squared().sqrt();
    let scale = V::splat(1.0) / length.max(tolerance);
    let offset = V::select(tolerance.lt(length), (earlier.offset - new.offset) * scale, V::splat(OPEN));
    Plane { normal: normal * scale, offset }
}

/// The point nearest to `target` on the edge of `plane`, within `others` and the speed, and whether there is one.
#[inline(always)]
fn best_on_edge<V: Lanes>(plane: Plane<V>, others: &[Plane<V>], target: Vector<V>, speed: V) -> (Vector<V>, V::Mask) {
    let (zero, tolerance) = (V::zero(), V::splat(TOLERANCE));
    let half_chord_squared = speed * speed - plane.offset * plane.offset;
    let mut high = half_chord_squared.max(zero).sqrt();
    let mut low = zero - high;
    for other in others {
        // A parallel half-plane gets a little play and a slight slope, which put its bound beyond an end of the chord.
        let shortfall = other.offset - V::splat(0.1 * TOLERANCE) - plane.offset * plane.normal.dot(other.normal);
        let slope = plane.normal.cross(other.normal);
        let falls = slope.lt(zero);
        let bound = shortfall / V::select(falls, slope, slope.max(V::splat(1e-20)));
        high = V::select(falls, bound.min(high), high);
        low = V::select(falls, low, bound.max(low));
    }
    let along = plane.normal.cross(target).max(low).min(high);
    (plane.normal.combine(plane.offset, along), low.lt(high + tolerance) & (zero - tolerance).lt(half_chord_squared))
}
