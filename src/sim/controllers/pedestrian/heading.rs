//! Which way to walk: round those that it would meet, to the right of oncomers, and off people and walls.

use super::company::{Neighbour, Walker};
use super::tune;
use crate::sim::controllers::nearby_walls::WallPoint;
use crate::sim::simd::{Lanes, Vector};

/// How hard it turns for a certain meeting with someone bound the same way, and with an oncomer. The second forms lanes.
tune!(DODGE_ALONG = 0.12);
tune!(DODGE_ONCOMING = 2.0);
/// How far ahead a meeting counts, in seconds.
tune!(HORIZON = 6.0);
/// The gap that it likes to pass with, in metres.
tune!(PASSING_GAP = 0.15);
/// It passes an oncomer on the right even if that one is this far to the right, in metres.
tune!(BIAS = 0.06);
/// A miss of less than this, in metres, turns it less, so that it does not swing from side to side.
tune!(UNDECIDED = 0.05);
/// At a relative speed below this, in m/s, there is no meeting to foresee.
const DRIFT: f32 = 0.05;
/// The turn to the right for each oncomer ahead. Three times as much chokes a corridor.
tune!(KEEPING_RIGHT = 0.18);
/// How hard it turns from someone who touches its side, and the gap at which that begins, in metres.
tune!(SHYNESS = 0.5);
tune!(PERSONAL_SPACE = 0.5);
/// Within this gap, in metres, it turns less and less towards a wall.
pub(super) const WALL_ZONE: f32 = 0.2;
/// Seconds.
tune!(TURNING_TIME = 0.2);

/// Of length one, or zero.
#[inline(always)]
pub(super) fn choose<V: Lanes>(
    walker: &Walker<V>,
    company: &[Neighbour<V>],
    walls: &[WallPoint<V>],
    keep_right: f32,
) -> Vector<V> {
    let (one, route) = (V::splat(1.0), walker.direction);
    let (mut dodges, mut oncomers, mut elbows) = (Vector::zero(), V::zero(), V::zero());
    for other in company {
        dodges = dodges + dodge(walker, other, keep_right);
        oncomers = oncomers + ((other.opposition + other.opposition - one).share() * other.ahead).only(!other.rests);
        let closeness = (one - other.gap * V::splat(1.0 / PERSONAL_SPACE.v())).share();
        elbows = elbows + closeness * closeness * route.cross(other.towards);
    }
    // In the last metre it minds nobody's elbows, or it could not take its place between two others.
    let right = oncomers * V::splat(KEEPING_RIGHT.v() * keep_right) + elbows * V::splat(SHYNESS.v()) * walker.turn.min(one);
    let right = right.between(-MOST_TURN.v(), MOST_TURN.v());
    let mut heading = (route + dodges - route.perp() * right).direction();

    for other in company.iter().rev() {
        heading = keep_in_lane(heading, other, one - (oncomers * V::splat(LANE_ONC.v())).share());
    }
    let heading_ = heading.direction();
    heading = if RENORM.v() > 0.0 { heading_ } else { heading };

    // Only the turn is taken back. To shun walls on the route itself would narrow every door.
    for wall in walls {
        let into = (route.dot(wall.away).min(V::zero()) - heading.dot(wall.away)).max(V::zero());
        let nearness = (one - wall.gap * V::splat(1.0 / WALL_ZONE)).share();
        heading = Vector::select(wall.lanes, heading + wall.away * (into * nearness), heading);
    }
    heading.direction()
}

/// It does not cut in on someone who walks beside it and is bound the same way. Each passes that on to the next, so a
/// stream keeps its width round a corner, where all routes meet in one point.
#[inline(always)]
fn keep_in_lane<V: Lanes>(heading: Vector<V>, other: &Neighbour<V>, discipline: V) -> Vector<V> {
    let (one, speed) = (V::splat(1.0), other.velocity.length());
    let course = other.velocity * (one / speed.max(V::splat(DRIFT)));
    let (across, along) = (course.cross(other.apart), course.dot(other.apart));
    let inward = course.perp() * (across * V::splat(1.0 / LANE_SIDE.v())).between(-1.0, 1.0);
    let room = (across.magnitude() - other.radii - V::splat(LANE_GAP.v())) * V::splat(1.0 / LANE_MERGE.v());
    let cutting_in = (heading.dot(inward) - room.max(V::splat(LANE_OUT.v()))).max(V::zero());
    let is_streaming = ((speed - V::splat(LANE_SLOW.v())) * V::splat(1.0 / LANE_SPAN.v())).share();
    let is_alike = (V::splat(2.0) - other.opposition * V::splat(2.0 / LANE_OPP.v())).share();
    let is_abreast = ((V::splat(LANE_LONG.v()) - along.magnitude()) * V::splat(2.0)).share();
    let is_beside = ((across.magnitude() / other.radii - V::splat(LANE_IN.v())) * V::splat(3.0)).share();
    let weight = is_streaming * is_alike * is_abreast * is_beside * discipline * V::splat(LANE.v());
    Vector::select(other.leads, heading - inward * (cutting_in * weight), heading)
}
tune!(LANE = 1.0);
tune!(LANE_ONC = 4.0);
tune!(MOST_TURN = 100.0);
tune!(RENORM = 1.0);
tune!(LANE_SIDE = 0.05);
tune!(LANE_GAP = 0.25);
tune!(LANE_MERGE = 2.0);
tune!(LANE_OUT = 0.0);
tune!(LANE_SLOW = 0.15);
tune!(LANE_SPAN = 0.2);
tune!(LANE_OPP = 0.5);
tune!(LANE_LONG = 1.5);
tune!(LANE_IN = 0.2);

/// Across the relative velocity, and away from the side that the other would pass on.
#[inline(always)]
fn dodge<V: Lanes>(walker: &Walker<V>, other: &Neighbour<V>, keep_right: f32) -> Vector<V> {
    let (zero, one, relative) = (V::zero(), V::splat(1.0), walker.preferred - other.velocity);
    let speed = relative.length();
    let slowness = one / speed.max(V::splat(DRIFT));
    let course = relative * slowness;
    let along = other.apart.dot(course);
    let may_meet = zero.lt(other.ahead) & zero.lt(along) & V::splat(DRIFT).lt(speed) & other.gap.lt(walker.turn);

    let miss = course.cross(other.apart) + other.opposition * V::splat(BIAS.v() * keep_right);
    let directness = (one - miss.magnitude() / (other.radii + V::splat(PASSING_GAP.v()))).share();
    let urgency = (one - (along - other.radii) * slowness * V::splat(1.0 / HORIZON.v())).share();
    let side = (miss * V::splat(-1.0 / UNDECIDED.v())).between(-1.0, 1.0);
    let strength = V::splat(DODGE_ALONG.v()) + other.opposition * V::splat(DODGE_ONCOMING.v() - DODGE_ALONG.v());
    (course.perp() * (side * strength * directness * urgency * urgency)).only(may_meet)
}

/// The facing is not made of length one again, so a sharp turn slows the walker. Zero turns at once.
#[inline(always)]
pub(super) fn turn<V: Lanes>(facing: Vector<V>, heading: Vector<V>, dt: f32) -> Vector<V> {
    let turned = facing + (heading - facing) * V::splat((dt / TURNING_TIME.v()).min(1.0));
    Vector::select(V::zero().lt(facing.length_squared()), turned, heading)
}
