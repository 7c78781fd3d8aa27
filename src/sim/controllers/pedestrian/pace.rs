//! How fast to walk: with a time gap to everyone in the way, which grows in a crowd.

use super::company::{Neighbour, Walker};
use super::{Pedestrian, tune};
use crate::sim::simd::{Lanes, TINY, Vector};

/// The time gap to an oncomer, in seconds. It is short, as that one is about to step aside.
tune!(ONCOMING_GAP = 0.15);
/// How much faster it may pass someone who is off to one side, in m/s; and the share of both radii that counts as none.
tune!(PASSING_SPEED = 1.3);
tune!(IN_LINE = 0.1);
/// One whose turn is first may close up at this speed, in m/s, whatever the gap.
tune!(INSISTENCE = 0.5);
/// Behind someone whose turn is first, it stops between these gaps, in metres. That breaks arches and stills jitter.
tune!(STOP_LOW = -0.02);
tune!(STOP_SPAN = 0.08);
tune!(CROWD_GAP = 1.0);
tune!(REST_INSIST = 0.0);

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
        crowd = crowd + other.ahead * (one - other.opposition) * (one - other.gap * V::splat(1.0 / CROWD_GAP.v())).max(zero);
    }
    let time_gap = V::splat(model.time_gap) + crowd * V::splat(model.crowding);

    let (mut speed, mut closest) = (walker.preferred.length(), one);
    for other in company {
        let along = facing.dot(other.apart);
        let aside = (facing.cross(other.apart).magnitude() - other.radii * V::splat(IN_LINE.v())).max(zero);
        let passing = aside * aside * V::splat(PASSING_SPEED.v()) / (other.radii * along).max(V::splat(TINY));
        let seconds = (time_gap + (V::splat(ONCOMING_GAP.v()) - time_gap) * other.opposition).max(V::splat(dt));
        let insistence = V::select(other.rests, V::splat(REST_INSIST.v()), V::splat(INSISTENCE.v())).only(!other.leads);
        let limit = other.gap.max(zero) / seconds + passing + insistence;
        speed = V::select(zero.lt(along), limit.min(speed), speed);
        closest = V::select(other.leads & zero.lt(other.ahead), other.gap.min(closest), closest);
    }
    speed * ((closest - V::splat(STOP_LOW.v())) * V::splat(1.0 / STOP_SPAN.v())).share()
}
