//! One step under stiff forces, which is stable however long the step is.
//!
//! It is one Newton iteration of the backward Euler method: each force is taken where the present velocities lead, and
//! resists a change of velocity by its derivative. An agent cannot know how a neighbour's velocity will change, so it
//! assumes the worst, an equal and opposite change. That leaves two equations for each agent, never overshoots, and has
//! the same states of rest as the exact solution. Forces are per unit of mass.

use super::block::Block;
use super::nearby_walls::WallPoint;
use super::senses::Other;
use crate::sim::simd::{Lanes, Mask, TINY, Vector};

/// A repulsion ends at this many falloffs, where it is a 22,000th of its strength.
pub(super) const LAST_FALLOFF: f32 = 10.0;
/// It stops growing at this many falloffs of overlap.
pub(super) const DEEPEST_FALLOFF: f32 = 4.0;
/// Someone with nowhere to go stands still under any force below this, in m/s². A slow walker pushes harder.
pub(super) const FOOTING: f32 = 1.0;

/// How bodies keep each other off.
#[derive(Clone, Copy)]
pub(super) struct Repulsion {
    /// Between two that just touch, in m/s².
    pub strength: f32,
    /// The gap over which it falls by a factor of e, in metres.
    pub falloff: f32,
    /// The share of it that is felt from someone straight behind.
    pub behind: f32,
    /// How far ahead its growth is felt, in seconds. Without that, people bounce off each other.
    pub damping: f32,
    /// For each metre of overlap, in m/s².
    pub stiffness: f32,
    /// For each metre of overlap and m/s of sliding, in m/s².
    pub friction: f32,
}

impl Repulsion {
    /// The share of the strength that is left at a gap.
    #[inline(always)]
    pub fn share_at<V: Lanes>(&self, gap: V) -> V {
        falling_off(gap, self.falloff)
    }
}

/// `exp(-gap / falloff)`, within the limits above.
#[inline(always)]
pub(super) fn falling_off<V: Lanes>(gap: V, falloff: f32) -> V {
    let power = gap * V::splat(-1.0 / falloff);
    power.between(-LAST_FALLOFF, DEEPEST_FALLOFF).exp().only(V::splat(-LAST_FALLOFF).lt(power))
}

/// The sum of the forces on the agent in each lane.
pub(super) struct Forces<V> {
    law: Repulsion,
    dt: f32,
    /// Where the agent wants to go, of length one or zero.
    pub heading: Vector<V>,
    sum: Vector<V>,
    /// How fast the sum falls as the velocity changes: a symmetric matrix, in 1/s.
    xx: V,
    xy: V,
    yy: V,
}

impl<V: Lanes> Forces<V> {
    #[inline(always)]
    pub fn new(law: Repulsion, heading: Vector<V>, dt: f32) -> Self {
        Self { law, dt, heading, sum: Vector::zero(), xx: V::zero(), xy: V::zero(), yy: V::zero() }
    }

    #[inline(always)]
    pub fn add_person(&mut self, own: &Block<'_, V>, other: &Other<V>) {
        let (law, zero, distance) = (self.law, V::zero(), other.apart.length());
        let (away, relative) = (other.apart * (V::splat(-1.0) / distance), other.velocity - own.velocity);
        let (gap, closing) = (distance - other.radii, relative.dot(away));
        let next_gap = gap - closing * V::splat(self.dt);

        let [mean, swing] = [1.0 + law.behind, 1.0 - law.behind].map(|twice| 0.5 * twice * law.strength);
        let strength = V::splat(mean) - V::splat(swing) * away.dot(self.heading);
        let mut force = (strength * law.share_at(next_gap)).only(other.is_seen);
        let mut stiffness = force * V::splat(1.0 / law.falloff);

        let touches = other.is_seen & next_gap.lt(zero);
        if touches.any() {
            let body = V::splat(law.stiffness).only(touches);
            (force, stiffness) = (force - body * next_gap, stiffness + body);
            let (grip, along) = (V::splat(law.friction).only(touches) * (zero - gap).max(zero), away.perp());
            self.add(along, grip * relative.dot(along), grip + grip);
        }
        self.add_spring(away, force, stiffness, closing, 2.0);
    }

    /// A force that grows by `stiffness` for each metre that its gap closes, shared by so many moving `bodies`.
    #[inline(always)]
    pub fn add_spring(&mut self, away: Vector<V>, force: V, stiffness: V, closing: V, bodies: f32) {
        let damped = (force + stiffness * closing * V::splat(self.law.damping)).max(V::zero());
        self.add(away, damped, stiffness * V::splat(bodies * (self.dt + self.law.damping)));
    }

    #[inline(always)]
    fn add(&mut self, direction: Vector<V>, force: V, resistance: V) {
        let resisted = direction * resistance;
        self.sum = self.sum + direction * force;
        self.xx = self.xx + resisted.x * direction.x;
        self.xy = self.xy + resisted.x * direction.y;
        self.yy = self.yy + resisted.y * direction.y;
    }

    /// The next velocity of someone who also takes up the `desired` one within the `relaxation` time, among rigid walls.
    #[inline(always)]
    pub fn next_velocity(
        &self,
        velocity: Vector<V>,
        desired: Vector<V>,
        relaxation: f32,
        walls: &[WallPoint<V>],
    ) -> Vector<V> {
        let Self { xx, xy, yy, .. } = *self;
        let (per_step, rate) = (V::splat(1.0 / self.dt), V::splat(1.0 / relaxation));
        let resisted = Vector::new(xx * velocity.x + xy * velocity.y, xy * velocity.x + yy * velocity.y);
        let mut load = velocity * per_step + resisted + desired * rate + self.sum;

        let stands = !V::zero().lt(self.heading.length_squared());
        if stands.any() {
            let unheld = V::splat(1.0) - V::splat(FOOTING) / load.length().max(V::splat(TINY));
            load = Vector::select(stands, (load * unheld).only(V::zero().lt(unheld)), load);
        }

        let mut next = self.response(per_step + rate, load);
        // The action server would slide a body along the wall, but take no care of the people pressed against it.
        for wall in walls {
            let excess = V::zero() - next.dot(wall.away) - wall.gap.max(V::zero()) * per_step;
            let hits = wall.lanes & V::zero().lt(excess);
            if hits.any() {
                let rebound = self.response(per_step + rate, wall.away);
                next =
                    Vector::select(hits, next + rebound * (excess / rebound.dot(wall.away).max(V::splat(TINY))), next);
            }
        }
        next
    }

    /// The velocity at which `inertia` and the resistance balance a `load`.
    #[inline(always)]
    fn response(&self, inertia: V, load: Vector<V>) -> Vector<V> {
        let Self { xx, xy, yy, .. } = *self;
        // Rounding must not make the determinant of the resistance negative.
        let determinant = inertia * (inertia + xx + yy) + (xx * yy - xy * xy).max(V::zero());
        Vector::new((yy + inertia) * load.x - xy * load.y, (xx + inertia) * load.y - xy * load.x)
            * (V::splat(1.0) / determinant)
    }
}
