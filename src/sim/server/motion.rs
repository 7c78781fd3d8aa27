//! Keeps a move within the agent's top speed, and its body out of the walls.
//!
//! The distance to a segment is convex along any straight move, so it never falls faster than it does at the start.
//! A move that closes on each wall by no more than the gap to it therefore touches none, however long or thin.

use super::{HASTE, top_speed};
use crate::sim::columns::{Body, Motion};
use crate::sim::geometry::{Bounds, Segment};
use crate::sim::nav::wall_radius;
use crate::sim::simd::{Kernel, Lanes, Mask, Vector};
use crate::sim::walls::Walls;
use glam::Vec2;

/// However rounding adds up, no centre gets closer to a wall than this, in metres.
const LAST_GAP: f32 = 0.005;
/// A change below this, in m/s, is rounding.
pub(crate) const UNCHANGED: f32 = 0.001;

/// The moves `m` with `away · m >= -gap`.
#[derive(Clone, Copy)]
struct Limit {
    wall: Segment,
    away: Vec2,
    gap: f32,
}

pub(super) struct MotionCheck<'a> {
    walls: &'a Walls,
    dt: f32,
    nearby: Vec<u32>,
    limits: Vec<Limit>,
}

impl<'a> MotionCheck<'a> {
    pub fn new(walls: &'a Walls, dt: f32) -> Self {
        Self { walls, dt, nearby: Vec::new(), limits: Vec::new() }
    }

    /// Returns how many moves have changed.
    #[inline(never)]
    fn trim(&mut self, motions: &[Motion], bodies: &[Body], velocities: &mut [Vec2]) -> usize {
        let mut changed = 0;
        for ((motion, body), velocity) in motions.iter().zip(bodies).zip(velocities) {
            let allowed = self.allowed_velocity(motion.position, body, *velocity);
            changed += usize::from(!allowed.abs_diff_eq(*velocity, UNCHANGED));
            *velocity = allowed;
        }
        changed
    }

    /// Whether the first agents, one in each lane, are all slow enough, and too far from any wall to reach it. Those in
    /// neighbouring slots stand close together, so one look for walls serves them all.
    #[inline(always)]
    fn are_harmless<V: Lanes>(&self, motions: &[Motion], bodies: &[Body], velocities: &[Vec2]) -> bool {
        let [x, y, ..] = V::transposed(bytemuck::cast_slice(motions));
        let [radius, speed, ..] = V::transposed(bytemuck::cast_slice(bodies));
        let top = speed * V::splat(HASTE);
        let reach = Bounds::of_discs(Vector::new(x, y), radius + top * V::splat(self.dt));
        // NaN is not less, and so is not slow. The small addition lets one with no speed stand.
        let is_slow = V::split(velocities).length_squared().lt(top * top + V::splat(f32::MIN_POSITIVE));
        !(!is_slow).any() && self.walls.is_surely_open(reach)
    }

    fn allowed_velocity(&mut self, position: Vec2, body: &Body, proposed: Vec2) -> Vec2 {
        let top = top_speed(body);
        // NaN fails the comparison too, and has no direction.
        let is_slow_enough = proposed.length_squared() <= top * top;
        let velocity = if is_slow_enough { proposed } else { proposed.as_dvec2().normalize_or_zero().as_vec2() * top };
        if self.walls.open_radius(position) > body.radius + top * self.dt {
            return velocity;
        }
        self.slide(position, body, velocity, &[])
    }

    /// Along the walls, and along `others`, each of which is a place and a body.
    pub fn slide(&mut self, position: Vec2, body: &Body, velocity: Vec2, others: &[(Vec2, Body)]) -> Vec2 {
        let (wanted, radius) = (velocity * self.dt, wall_radius(body.radius));
        let reach = radius + wanted.length();
        self.walls.list_near(Bounds::around(position, reach), &mut self.nearby);
        self.limits.clear();
        for &number in &self.nearby {
            let wall = self.walls.get(number).segment;
            let (away, distance) = wall.offset_to(position).normalize_and_length();
            if distance < reach {
                self.limits.push(Limit { wall, away, gap: (distance - radius).max(0.0) });
            }
        }
        for &(place, other) in others {
            let (away, distance) = (position - place).normalize_and_length();
            let gap = (distance - body.radius - other.radius - LAST_GAP).max(0.0);
            if distance > 0.0 {
                self.limits.push(Limit { wall: Segment::new(place, place), away, gap });
            }
        }
        let allowed = nearest_allowed(wanted, &self.limits);
        // A free move keeps its very bits, as it would have in a harmless group: groups vary with the threads.
        let velocity = if allowed == wanted { velocity } else { allowed.clamp_length_max(wanted.length()) / self.dt };
        let path = Segment::new(position, position + velocity * self.dt);
        let is_safe = |Limit { wall, .. }: &Limit| {
            !wall.crosses(path) && wall.distance_to(path.end) >= wall.distance_to(position).min(LAST_GAP)
        };
        if self.limits.iter().all(is_safe) { velocity } else { Vec2::ZERO }
    }
}

/// Trims the moves of a batch, and counts those that have `changed`.
pub(super) struct Trimming<'a> {
    pub check: MotionCheck<'a>,
    pub motions: &'a [Motion],
    pub bodies: &'a [Body],
    pub velocities: &'a mut [Vec2],
    pub changed: &'a mut usize,
}

impl Kernel for Trimming<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { mut check, motions, bodies, velocities, changed } = self;
        let groups = motions.chunks(V::WIDTH).zip(bodies.chunks(V::WIDTH)).zip(velocities.chunks_mut(V::WIDTH));
        for ((motions, bodies), velocities) in groups {
            if motions.len() < V::WIDTH || !check.are_harmless::<V>(motions, bodies, velocities) {
                *changed += check.trim(motions, bodies, velocities);
            }
        }
    }
}

/// The move nearest to `wanted` within all limits, which are taken one by one. Standing still is within them all.
fn nearest_allowed(wanted: Vec2, limits: &[Limit]) -> Vec2 {
    /// Metres.
    const ROUNDING: f32 = 1e-7;
    let mut best = wanted;
    for (count, limit) in limits.iter().enumerate() {
        if limit.away.dot(best) >= -limit.gap - ROUNDING {
            continue;
        }
        let (foot, along) = (limit.away * -limit.gap, limit.away.perp());
        let (mut low, mut high) = (f32::MIN, f32::MAX);
        for earlier in &limits[..count] {
            let (slope, room) = (earlier.away.dot(along), earlier.gap + earlier.away.dot(foot) + ROUNDING);
            if slope > 1e-6 {
                low = low.max(-room / slope);
            } else if slope < -1e-6 {
                high = high.min(-room / slope);
            }
        }
        if low > high {
            return Vec2::ZERO;
        }
        best = foot + along * wanted.dot(along).clamp(low, high);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::geometry::to_coord;
    use crate::sim::world::testing::*;
    use geo::{Distance, Euclidean, Line, LinesIter};

    const BODY: Body = Body { radius: 0.2, speed: 5.0, id: 1, crowd: 0, controller: 0 };

    #[test]
    fn a_move_into_a_wall_slides_along_it() {
        let world = hall(10.0, &[]);
        let velocity =
            MotionCheck::new(&world.walls, 0.1).allowed_velocity([4.7, 0.0].into(), &BODY, [3.0, 2.0].into());
        assert!(velocity.abs_diff_eq(Vec2::new(1.0, 2.0), 1e-4), "{velocity}");
    }

    #[test]
    fn a_free_move_near_a_wall_is_not_changed_by_a_single_bit() {
        let (world, mut random) = (hall(10.0, &[]), Random::for_test(1));
        let mut check = MotionCheck::new(&world.walls, 0.1);
        for proposed in (0..1000).map(|_| random.in_disc() * 2.0) {
            assert_eq!(check.allowed_velocity(Vec2::new(4.5, 0.0), &BODY, proposed), proposed);
        }
    }

    #[test]
    fn nonsense_stands_still_and_a_leap_is_cut_to_top_speed() {
        let world = hall(100.0, &[]);
        let allowed = |x, y| MotionCheck::new(&world.walls, 0.1).allowed_velocity(Vec2::ZERO, &BODY, Vec2::new(x, y));
        assert_eq!(allowed(f32::NAN, 1.0), Vec2::ZERO);
        assert_eq!(allowed(f32::INFINITY, 1.0), Vec2::ZERO);
        assert_eq!(allowed(0.0, 1e30), Vec2::new(0.0, 6.5));
    }

    #[test]
    fn no_proposal_takes_a_body_into_a_wall() {
        for seed in 0..8 {
            let mut random = Random::for_test(seed);
            let world = cluttered_hall(12.0, 14, &mut random);
            let mut check = MotionCheck::new(&world.walls, 0.25);
            let (mut position, mut proposed, mut walked) = (free_point(&world, 0.2, &mut random), Vec2::ZERO, 0.0);
            for step in 0..2000 {
                if step % 10 == 0 {
                    proposed = random.in_disc() * 10.0;
                }
                let next = position + check.allowed_velocity(position, &BODY, proposed) * 0.25;
                let path = Line::new(to_coord(position), to_coord(next));
                assert!(world.floor.lines_iter().all(|wall| Euclidean.distance(&wall, &path) > 0.199), "seed {seed}");
                walked += position.distance(next);
                position = next;
            }
            assert!(walked > 50.0);
        }
    }
}
