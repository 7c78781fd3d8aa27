//! Simulation level of detail: a crowd's controller changes with the distance from the focus.

use super::columns::Columns;
use super::setup::{Crowd, Level};
use glam::Vec2;

/// An agent keeps its level until it is this many times as far as the level reaches, so that none flickers.
pub(crate) const HYSTERESIS: f32 = 1.1;
/// The level of an agent that the user has taken control of.
pub(super) const IN_USERS_HANDS: u8 = u8::MAX;

/// The level at a distance, for someone who has the level `present`. The `reaches` ascend, and the last is infinite.
#[inline]
pub(crate) fn pick_level(reaches: impl Iterator<Item = f32>, distance: f32, present: u8) -> u8 {
    let slack = |level: usize| if level >= present.into() { HYSTERESIS } else { 1.0 };
    reaches.enumerate().filter(|&(level, reach)| distance > reach * slack(level)).count() as u8
}

/// The same among a crowd's controllers, at a distance from the focus.
pub(super) fn level_at(levels: &[Level], distance: f32, present: u8) -> u8 {
    pick_level(levels.iter().map(|level| level.within), distance, present)
}

pub(super) fn update(agents: &mut Columns, crowds: &[Crowd], focus: Vec2) {
    for slot in 0..agents.len() {
        let (levels, present) = (&crowds[usize::from(agents.bodies[slot].crowd)].levels, agents.journeys[slot].level);
        let level = level_at(levels, agents.motions[slot].position.distance(focus), present);
        if level != present && present != IN_USERS_HANDS {
            agents.hand_over(slot, level, levels[usize::from(level)].controller);
        }
    }
}
