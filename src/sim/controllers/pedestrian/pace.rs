//! How fast to walk: with a time gap to everyone in the way, which grows in a crowd.

use super::Pedestrian;
use super::company::{Neighbour, Walker};
use crate::sim::simd::{Lanes, TINY, Vector};

/// The time gap to an oncomer, in seconds. It is short, as that one is about to step aside.
const ONCOMING_GAP: f32 = 0.15;
/// How much faster it may pass someone who is off to one side, in m/s; and the share of both radii that counts as none.
const PASSING_SPEED: f32 = 1.3;
const IN_LINE: f32 = 0.1;
/// One whose turn is first may close up at this speed, in m/s, whatever the gap.
const INSISTENCE: f32 = 0.5;
/// Behind someone whose turn is first, it stops at this gap, and slows over this much before it, in metres. That breaks
/// arches and stills jitter.
const STOPPING_GAP: f32 = -0.02;
const STOPPING_LENGTH: f32 = 0.08;
/// People within this gap, in metres, count as a crowd.
const CROWD_GAP: f32 = 1.0;

#[inline(always)]
pub(super) fn choose<V: Lanes>(
    walker: &Walker<V>,
    company: &[Neighbour<V>],
    facing: Vector<V>,
    model: Pedestrian,
    dt: f32,
) -> V {
    let (zero, one) = (V::zero(), V::splat(1.0));
    let mut crowd = zero;
    for other in company {
        crowd =
            crowd + other.ahead * (one - other.opposition) * (one - other.gap * V::splat(1.0 / CROWD_GAP)).max(zero);
    }
    let time_gap = V::splat(model.time_gap) + crowd * V::splat(model.crowding);

    let (mut speed, mut closest) = (walker.preferred.length(), one);
    for other in company {
        let along = facing.dot(other.apart);
        let aside = (facing.cross(other.apart).magnitude() - other.radii * V::splat(IN_LINE)).max(zero);
        let passing = aside * aside * V::splat(PASSING_SPEED) / (other.radii * along).max(V::splat(TINY));
        let seconds = (time_gap + (V::splat(ONCOMING_GAP) - time_gap) * other.opposition).max(V::splat(dt));
        let insistence = V::splat(INSISTENCE).only(!(other.leads | other.rests));
        let limit = other.gap.max(zero) / seconds + passing + insistence;
        speed = V::select(zero.lt(along), limit.min(speed), speed);
        closest = V::select(other.leads & zero.lt(other.ahead), other.gap.min(closest), closest);
    }
    speed * ((closest - V::splat(STOPPING_GAP)) * V::splat(1.0 / STOPPING_LENGTH)).share()
}
