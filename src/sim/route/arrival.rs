//! The end of a walk, and standing there.

use super::{BRAKING_TIME, Need, Router, Walker};
use crate::sim::geometry::Segment;
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::journey::{GRACE, REACHED, Way};
use crate::sim::server::top_speed;
use glam::Vec2;

/// Agents stop this close to a point, in metres.
const STOPPING_DISTANCE: f32 = 0.1;
/// One that roams draws another goal when it has been held up for this long, in seconds.
const BOREDOM: f32 = 10.0;
/// For this long after its grace, it tries to get to its own spot in an area, and back to where it rests.
const TRYING: f32 = 2.0;
const RETURNING: f32 = 15.0;

impl Router<'_> {
    /// Sees whether the task is done, and brakes before a stop.
    pub(super) fn arrive(&self, walker: &mut Walker<'_>, velocity: Vec2) -> Vec2 {
        match self.area_of(walker) {
            Some(exit) if self.navigator.place(exit).is_exit() => self.near_exit(walker),
            Some(area) => walker.finish_if(self.has_entered(walker, area)),
            None if walker.plan.task.stops => return self.stop(walker, velocity),
            None => walker.finish_if(self.has_passed(walker)),
        }
        velocity
    }

    fn near_exit(&self, walker: &mut Walker<'_>) {
        /// Covers what a field can be out by, in metres.
        const MARGIN: f32 = 2.0;
        let is_far = walker.journey.beyond > top_speed(walker.body) * self.clock.dt + MARGIN;
        walker.journey.is_near_exit = !(matches!(walker.journey.way, Way::Field | Way::Cells) && is_far);
    }

    fn has_entered(&self, walker: &Walker<'_>, area: PlaceId) -> bool {
        let last_move = Segment::new(walker.position - walker.velocity * self.clock.dt, walker.position);
        self.navigator.patches(area).any(|(_, patch)| patch.area.is_entered_by(last_move))
    }

    pub(super) fn finds_itself_held_up(&self, walker: &Walker<'_>) -> bool {
        walker.is_looking && walker.journey.is_under_way() && self.delay(walker) > 0.0
    }

    fn delay(&self, walker: &Walker<'_>) -> f32 {
        (walker.journey.delay(walker.body.speed, self.clock) - GRACE).max(0.0)
    }

    /// A crowd that all want to step on one point would lock around it, so those held up close by settle for less.
    fn has_passed(&self, walker: &Walker<'_>) -> bool {
        const CONCESSION: f32 = 1.0; // m/s
        const FARTHEST: f32 = 3.0; // m
        let (delay, way) = (self.delay(walker), walker.journey.way);
        let is_bored = walker.plan.task.aim == Aim::Anywhere && delay > BOREDOM && way != Way::Searching;
        is_bored || way == Way::Straight && walker.distance_to_target() < (REACHED + CONCESSION * delay).min(FARTHEST)
    }

    fn stop(&self, walker: &mut Walker<'_>, velocity: Vec2) -> Vec2 {
        let way = walker.journey.way;
        if way == Way::Straight && walker.distance_to_target() < REACHED {
            walker.journey.way = Way::Resting;
            walker.journey.note_content(self.clock.step);
            walker.finish_if(true);
        } else if self.finds_itself_held_up(walker) {
            if matches!(walker.plan.task.aim, Aim::SpotIn(area) if self.has_entered(walker, area))
                && self.delay(walker) > TRYING
            {
                walker.journey.rest_at(walker.position, self.clock.step);
                walker.finish_if(true);
            }
            walker.need.get_or_insert(Need::Room);
        }
        if way == Way::Straight { brake(walker, velocity) } else { velocity }
    }

    /// One that is pushed off its point steps back, unless others have taken it or keep it away, or a wall is between.
    pub(super) fn rest(&self, walker: &mut Walker<'_>) -> Vec2 {
        let is_away = walker.distance_to_target() >= STOPPING_DISTANCE;
        if walker.journey.way != Way::Resting
            || is_away
                && walker.is_looking
                && (self.delay(walker) > RETURNING || !self.sees(walker, walker.journey.target))
        {
            walker.journey.way = Way::Settled;
            if walker.is_looking && walker.plan.details().area.is_some_and(|area| !self.has_entered(walker, area)) {
                walker.need.get_or_insert(Need::WayBack);
            }
            return Vec2::ZERO;
        }
        if !is_away {
            walker.journey.note_content(self.clock.step);
        } else if walker.is_looking && self.delay(walker) > 0.0 {
            walker.need.get_or_insert(Need::Room);
        }
        brake(walker, (walker.journey.target - walker.position).normalize_or_zero() * walker.body.speed)
    }
}

fn brake(walker: &Walker<'_>, velocity: Vec2) -> Vec2 {
    match walker.distance_to_target() {
        ..STOPPING_DISTANCE => Vec2::ZERO,
        distance => velocity.clamp_length_max(distance / BRAKING_TIME),
    }
}
