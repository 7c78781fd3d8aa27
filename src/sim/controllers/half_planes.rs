//! Half-planes of allowed velocities, and the linear programs that choose among them, one agent in each lane.
//!
//! In each round every lane takes its own most violated half-plane and moves to the optimum of those it has taken.
//! A lane that is done is masked out, so its result does not depend on how long the others go on.

use crate::sim::simd::{Lanes, Mask, Vector};
use std::hint::select_unpredictable;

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

/// The velocity that each lane prefers, and the speed that it may have.
#[derive(Clone, Copy)]
pub(super) struct Wish<V> {
    preferred: Vector<V>,
    speed: V,
    /// The answer if no half-plane is in the way.
    unhindered: Vector<V>,
}

impl<V: Lanes> Wish<V> {
    /// It is slow to come, so it is best made before the planes.
    #[inline(always)]
    pub fn new(preferred: Vector<V>, speed: V) -> Self {
        let length = preferred.length();
        Self { preferred, speed, unhindered: Vector::select(speed.lt(length), preferred * (speed / length), preferred) }
    }
}

pub(super) struct Solver<V> {
    /// By both programs, one in each round. In a lane that took none, it is open.
    taken: [Plane<V>; 2 * MOST_ROUNDS],
    /// The walls and then the bisectors, while no velocity is allowed by everyone.
    bounds: Vec<Plane<V>>,
}

/// Where the first program has left the lanes that have no allowed velocity.
struct Impasse<V: Lanes> {
    lanes: V::Mask,
    velocity: Vector<V>,
    worst_person: Worst<V>,
    /// The taken planes that their velocities meet are among the first so many.
    met: usize,
}

impl<V: Lanes> Solver<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { taken: [Plane::open(); 2 * MOST_ROUNDS], bounds: Vec::new() }
    }

    /// The allowed velocity nearest to the preferred. Where there is none, the one that the walls allow whose worst
    /// violation of `people` is least.
    #[inline(always)]
    pub fn solve(&mut self, walls: &[Plane<V>], people: &[Plane<V>], wish: Wish<V>) -> Vector<V> {
        let Wish { preferred, speed, unhindered: mut velocity } = wish;
        let (mut is_stuck, mut met) = (V::no_lanes(), 0);
        let mut worst_person = Worst::new().among(people, velocity);
        // A lane that is done or stuck keeps its velocity, and so finds the same again in every later round.
        for round in 0..MOST_ROUNDS {
            let Worst(plane, violation) = worst_person.among(walls, velocity);
            let is_outside = V::splat(TOLERANCE).lt(violation);
            if !(is_outside & !is_stuck).any() {
                break;
            }
            let (point, exists) = best_on_edge((plane, V::splat(1.0)), &self.taken[..round], preferred, speed);
            let moves = is_outside & exists;
            velocity = Vector::select(moves, point, velocity);
            met = select_unpredictable((is_outside & !exists & !is_stuck).any(), round, met);
            is_stuck = is_outside & !exists;
            self.taken[round] = Plane::select(moves, plane, Plane::open());
            if !moves.any() {
                break;
            }
            worst_person = Worst::new().among(people, velocity);
        }
        if is_stuck.any() {
            self.least_violation(walls, people, Impasse { lanes: is_stuck, velocity, worst_person, met }, speed)
        } else {
            velocity
        }
    }

    /// The three-dimensional program, in velocity and depth of violation. The newly taken half-plane is among the
    /// deepest at the new optimum, so go as far along its normal as is possible before an earlier one gets deeper.
    ///
    /// That holds too for the person who brought the first program to a stop, as its last velocity met the others.
    /// So this one goes on from there, and mostly takes a single round.
    #[inline(always)]
    fn least_violation(&mut self, walls: &[Plane<V>], people: &[Plane<V>], impasse: Impasse<V>, speed: V) -> Vector<V> {
        let Impasse { lanes: mut is_active, mut velocity, mut worst_person, met } = impasse;
        if self.bounds.len() < walls.len() + self.taken.len() {
            self.bounds.resize(walls.len() + self.taken.len(), Plane::open());
        }
        let (bounds, mut depth) = (&mut self.bounds[..], V::splat(OPEN));
        if !walls.is_empty() {
            bounds[..walls.len()].copy_from_slice(walls);
            // Where that velocity breaks a wall, it proves nothing, and the lane starts afresh.
            let at_a_wall = V::splat(TOLERANCE).lt(Worst::new().among(walls, velocity).1);
            for plane in &mut self.taken[..met] {
                *plane = Plane::select(at_a_wall, Plane::open(), *plane);
            }
        }
        for round in met..met + MOST_ROUNDS {
            let Worst(plane, violation) = worst_person;
            is_active = is_active & (depth + V::splat(TOLERANCE)).lt(violation);
            if !is_active.any() {
                break;
            }
            // The velocities that violate an earlier plane no more than the new one.
            for (bound, earlier) in bounds[walls.len()..].iter_mut().zip(&self.taken[..round]) {
                *bound = Plane { normal: earlier.normal - plane.normal, offset: earlier.offset - plane.offset };
            }
            let furthest = furthest_along(plane.normal, &bounds[..walls.len() + round], speed);
            velocity = Vector::select(is_active, furthest, velocity);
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

/// The velocity that goes furthest in a `direction`, within the speed and `bounds`, whose normals may have any length.
#[inline(always)]
fn furthest_along<V: Lanes>(direction: Vector<V>, bounds: &[Plane<V>], speed: V) -> Vector<V> {
    let (mut best, far_ahead) = (direction * speed, direction * V::splat(-OPEN));
    for (count, bound) in bounds.iter().enumerate() {
        let scale = bound.normal.length_squared();
        let (point, exists) = best_on_edge((*bound, scale), &bounds[..count], far_ahead, speed);
        let is_needed = V::zero().lt(bound.violation(best)) & V::splat(TOLERANCE * TOLERANCE).lt(scale);
        best = Vector::select(is_needed & exists, point, best);
    }
    best
}

/// The point nearest to `target` on the edge of `plane`, within `others` and the speed, and whether there is one.
/// The normals may have any length, and that of `plane` has the square `scale`.
#[inline(always)]
fn best_on_edge<V: Lanes>(
    (plane, scale): (Plane<V>, V),
    others: &[Plane<V>],
    target: Vector<V>,
    speed: V,
) -> (Vector<V>, V::Mask) {
    let (zero, tolerance) = (V::zero(), V::splat(TOLERANCE) * scale);
    let half_chord_squared = speed * speed * scale - plane.offset * plane.offset;
    let mut high = half_chord_squared.max(zero).sqrt();
    let (mut low, inverse) = (zero - high, V::splat(1.0) / scale);
    for other in others {
        // A parallel half-plane gets a little play and a slight slope, which put its bound beyond an end of the chord.
        let shortfall =
            (other.offset - V::splat(0.1 * TOLERANCE)) * scale - plane.offset * plane.normal.dot(other.normal);
        let slope = plane.normal.cross(other.normal);
        let falls = slope.lt(zero);
        let bound = shortfall / V::select(falls, slope, slope.max(V::splat(1e-20)));
        high = V::select(falls, bound.min(high), high);
        low = V::select(falls, low, bound.max(low));
    }
    let along = plane.normal.cross(target).max(low).min(high);
    let exists = low.lt(high + tolerance) & (zero - tolerance).lt(half_chord_squared);
    ((plane.normal * inverse).combine(plane.offset, along), exists)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::controllers::testing::{HalfPlane, nearest_allowed};
    use glam::{Vec2, Vec4};

    const SPEED: f32 = 1.5;

    fn planes(count: usize, offsets: [f32; 2], random: &mut Random) -> Vec<Plane<Vec4>> {
        let mut plane = || {
            let lanes = [(); 4].map(|_| (random.in_disc().normalize(), random.between(offsets[0], offsets[1])));
            Plane { normal: Vector::from_fn(|lane| lanes[lane].0), offset: Vec4::from_fn(|lane| lanes[lane].1) }
        };
        (0..count).map(|_| plane()).collect()
    }

    fn in_lane(planes: &[Plane<Vec4>], lane: usize, give: f32) -> impl Iterator<Item = HalfPlane> {
        let normal = move |plane: &Plane<Vec4>| plane.normal.lane(lane).as_dvec2();
        planes.iter().map(move |it| HalfPlane { normal: normal(it), offset: (it.offset[lane] - give).into() })
    }

    #[test]
    fn no_velocity_within_the_walls_violates_people_less() {
        let (mut random, mut solver, mut stuck) = (Random::for_test(1), Solver::new(), 0);
        for trial in 0..3000 {
            let walls = planes(trial % 4, [-0.6, 0.0], &mut random);
            let people = planes(1 + trial % 11, [-1.0, [0.3, 2.0][trial % 5 / 4]], &mut random);
            let found =
                solver.solve(&walls, &people, Wish::new(Vector::splat(random.in_disc() * SPEED), Vec4::splat(SPEED)));
            let [broken, depth] = [&walls, &people].map(|planes| Worst::new().among(planes, found).1);
            assert!(broken.max_element() < 1e-4 && found.length().max_element() < SPEED + 1e-4, "trial {trial}");
            for lane in (0..4).filter(|&lane| depth[lane] > 1e-3) {
                let stricter =
                    Vec::from_iter(in_lane(&people, lane, depth[lane] - 1e-3).chain(in_lane(&walls, lane, 0.0)));
                assert_eq!(nearest_allowed(&stricter, Vec2::ZERO.into(), SPEED.into()), None, "trial {trial}");
                stuck += 1;
            }
        }
        assert!(stuck > 3000, "{stuck}");
    }
}
