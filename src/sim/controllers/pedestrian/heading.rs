//! Which way to walk: round those that it would meet, to the right of oncomers, and off people and walls.

use super::company::{Neighbour, Walker};
use crate::sim::controllers::nearby_walls::WallPoint;
use crate::sim::simd::{Lanes, Vector};

/// How hard it turns for a certain meeting with someone bound the same way, and with an oncomer. The second forms lanes.
const DODGE_ALONG: f32 = 0.12;
const DODGE_ONCOMING: f32 = 2.0;
/// How far ahead a meeting counts, in seconds.
const HORIZON: f32 = 6.0;
/// The gap that it likes to pass with, in metres.
const PASSING_GAP: f32 = 0.15;
/// It passes an oncomer on the right even if that one is this far to the right, in metres.
const BIAS: f32 = 0.06;
/// A miss of less than this, in metres, turns it less, so that it does not swing from side to side.
const UNDECIDED: f32 = 0.05;
/// At a relative speed below this, in m/s, there is no meeting to foresee.
const DRIFT: f32 = 0.05;
/// The turn to the right for each oncomer ahead. Three times as much chokes a corridor.
const KEEPING_RIGHT: f32 = 0.18;
/// How hard it turns from someone who touches its side, and the gap at which that begins, in metres.
const SHYNESS: f32 = 0.5;
const PERSONAL_SPACE: f32 = 0.5;
/// The gap that it keeps to the next lane, and the length in which it closes a wider one, in metres.
const LANE_GAP: f32 = 0.25;
const MERGING_LENGTH: f32 = 2.0;
/// So much of an oncomer ahead, and it no longer minds its lane.
const DISTRACTION: f32 = 0.25;
/// Within this gap, in metres, it turns less and less towards a wall.
pub(super) const WALL_ZONE: f32 = 0.2;
/// Seconds.
const TURNING_TIME: f32 = 0.2;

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
        let closeness = (one - other.gap * V::splat(1.0 / PERSONAL_SPACE)).share();
        elbows = elbows + closeness * closeness * route.cross(other.towards);
    }
    // In the last metre it minds nobody's elbows, or it could not take its place between two others.
    let right = oncomers * V::splat(KEEPING_RIGHT * keep_right) + elbows * V::splat(SHYNESS) * walker.turn.min(one);
    let mut heading = (route + dodges - route.perp() * right).direction();

    let discipline = ramp(oncomers, DISTRACTION, 0.0);
    for other in company.iter().rev() {
        heading = keep_in_lane(heading, other, discipline);
    }
    heading = heading.direction();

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
    let speed = other.velocity.length();
    let course = other.velocity * (V::splat(1.0) / speed.max(V::splat(DRIFT)));
    let (across, along) = (course.cross(other.apart), course.dot(other.apart));
    let inward = course.perp() * (across * V::splat(1.0 / UNDECIDED)).between(-1.0, 1.0);
    let room = (across.magnitude() - other.radii - V::splat(LANE_GAP)) * V::splat(1.0 / MERGING_LENGTH);
    let cutting_in = (heading.dot(inward) - room.max(V::zero())).max(V::zero());

    let (is_streaming, is_alike) = (ramp(speed, 0.15, 0.35), ramp(other.opposition, 0.5, 0.25));
    let (is_abreast, is_beside) =
        (ramp(along.magnitude(), 1.5, 1.0), ramp(across.magnitude() / other.radii, 0.2, 0.53));
    let weight = is_streaming * is_alike * is_abreast * is_beside * discipline;
    Vector::select(other.leads, heading - inward * (cutting_in * weight), heading)
}

/// Goes from 0 to 1 as the `value` goes from `none` to `full`.
#[inline(always)]
fn ramp<V: Lanes>(value: V, none: f32, full: f32) -> V {
    ((value - V::splat(none)) * V::splat(1.0 / (full - none))).share()
}

/// Across the relative velocity, and away from the side that the other would pass on.
#[inline(always)]
fn dodge<V: Lanes>(walker: &Walker<V>, other: &Neighbour<V>, keep_right: f32) -> Vector<V> {
    let (zero, one, relative) = (V::zero(), V::splat(1.0), walker.preferred - other.velocity);
    let speed = relative.length();
    let slowness = one / speed.max(V::splat(DRIFT));
    let course = relative * slowness;
    let along = other.apart.dot(course);
    let may_meet = zero.lt(other.ahead) & zero.lt(along) & V::splat(DRIFT).lt(speed) & other.gap.lt(walker.turn);

    let miss = course.cross(other.apart) + other.opposition * V::splat(BIAS * keep_right);
    let directness = (one - miss.magnitude() / (other.radii + V::splat(PASSING_GAP))).share();
    let urgency = (one - (along - other.radii) * slowness * V::splat(1.0 / HORIZON)).share();
    let side = (miss * V::splat(-1.0 / UNDECIDED)).between(-1.0, 1.0);
    let strength = V::splat(DODGE_ALONG) + other.opposition * V::splat(DODGE_ONCOMING - DODGE_ALONG);
    (course.perp() * (side * strength * directness * urgency * urgency)).only(may_meet)
}

/// The facing is not made of length one again, so a sharp turn slows the walker. Zero turns at once.
#[inline(always)]
pub(super) fn turn<V: Lanes>(facing: Vector<V>, heading: Vector<V>, dt: f32) -> Vector<V> {
    let turned = facing + (heading - facing) * V::splat((dt / TURNING_TIME).min(1.0));
    Vector::select(V::zero().lt(facing.length_squared()), turned, heading)
}
