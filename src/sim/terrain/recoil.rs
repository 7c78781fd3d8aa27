//! What people do at once when a hazard is near, whatever their route says: fields take a while to be solved again.

use super::obstacles::{Dangers, OWN_MARGIN};
use crate::sim::columns::Columns;
use crate::sim::detail::IN_USERS_HANDS;
use crate::sim::geometry::Bounds;
use crate::sim::grid::Grid;
use crate::sim::journey::Way;
use glam::Vec2;

/// Nobody closes the gap to a hazard in less than this, in seconds.
const BRAKING_TIME: f32 = 1.0;
/// Nobody brakes from further away than this, in metres.
const RANGE: f32 = 4.0;
/// How far people look round a corner, in metres.
const PEEK: f32 = 0.5;

/// Walkers turn aside, and those who stand draw back half way to where it is no longer felt.
pub(super) fn recoil(dangers: &Dangers, agents: &mut Columns, grid: &Grid, preferred: &mut [Vec2]) {
    for hazard in &dangers.obstacles.all {
        let at_ease = hazard.inner.midpoint(hazard.outer).max(hazard.inner + 2.0 * OWN_MARGIN);
        for slot in grid.slots_near(Bounds::around(hazard.at, at_ease.max(hazard.inner + OWN_MARGIN + RANGE))) {
            let (position, speed) = (agents.motions[slot].position, agents.bodies[slot].speed);
            let (journey, wish) = (&mut agents.journeys[slot], preferred[slot]);
            let (away, distance) = (position - hazard.at).normalize_and_length();
            let gap = distance - hazard.inner - OWN_MARGIN;
            let stands = if journey.way == Way::Led { wish == Vec2::ZERO } else { !journey.is_under_way() };
            let draws_back = stands && distance < at_ease;
            let outward = if draws_back { speed } else { (-gap / BRAKING_TIME).min(speed) };
            // On cells, people look at each step before they take it.
            let is_exempt = journey.level == IN_USERS_HANDS || journey.way == Way::Cells && gap > 0.0;
            if is_exempt || wish.dot(away) >= outward || gap > RANGE && !draws_back {
                continue;
            }
            let ahead = position + wish.normalize_or_zero() * PEEK;
            if dangers.exposes(hazard, position)
                || dangers.exposes(hazard, ahead) && dangers.world.walls.is_clear(position, ahead, 0.0)
            {
                let aside = (wish.length_squared() - outward * outward).max(0.0).sqrt();
                preferred[slot] = away * outward + away.perp() * aside.copysign(away.perp_dot(wish));
                if journey.way == Way::Resting {
                    journey.way = Way::Settled;
                }
            }
        }
    }
}

/// Whatever their controller asks, people hold their ground at the edge: only a hazard that comes to them kills them.
/// Returns how many moves it has stopped.
pub(in crate::sim) fn balk(dangers: &Dangers, agents: &Columns, grid: &Grid, dt: f32, velocities: &mut [Vec2]) -> u64 {
    /// Metres.
    const BRINK: f32 = 0.1;
    if dangers.obstacles.all.is_empty() {
        return 0;
    }
    let (mut stopped, stride) = (0, velocities.iter().map(|it| it.length_squared()).fold(0.0, f32::max).sqrt() * dt);
    for hazard in &dangers.obstacles.all {
        let within_a_step = Bounds::around(hazard.at, hazard.inner + BRINK + stride);
        for slot in grid.slots_near(within_a_step).filter(|&it| agents.is_own(it)) {
            let from = agents.motions[slot].position;
            let to = from + velocities[slot] * dt;
            let is_too_close = to.distance(hazard.at) < from.distance(hazard.at).min(hazard.inner + BRINK);
            if is_too_close && agents.journeys[slot].level != IN_USERS_HANDS && dangers.exposes(hazard, to) {
                (velocities[slot], stopped) = (Vec2::ZERO, stopped + 1);
            }
        }
    }
    stopped
}
