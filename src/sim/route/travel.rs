//! Getting there: straight while the end is in sight, and otherwise by a shared field or a path of one's own.

use super::{Need, Router, Walker};
use crate::sim::goals::Aim;
use crate::sim::goals::place::{PlaceId, Target};
use crate::sim::journey::Way;
use crate::sim::nav::{Destination, wall_radius};
use crate::sim::plans::Path;
use crate::sim::random::{Purpose, Random};
use crate::sim::terrain::{Costs, ROUTE_MARGIN};
use glam::Vec2;

/// Within this distance, in metres, an agent looks for its target in every step, and for walls in its way.
pub(super) const CLOSE: f32 = 2.0;
/// How far ahead it checks that its way is clear, and from how far it looks past a waypoint, in metres.
const AHEAD: f32 = 4.0;

impl Router<'_> {
    pub(super) fn travel(&self, walker: &mut Walker<'_>) -> Vec2 {
        /// Pushed this far, in metres, one with no route tries again.
        const ELSEWHERE: f32 = 0.5;
        match walker.journey.way {
            Way::Unplanned => self.set_out(walker),
            Way::NoRoute if walker.is_looking && self.is_end_deadly(walker) => self.think_again(walker),
            Way::NoRoute if walker.is_looking && walker.distance_to_target() > ELSEWHERE => self.set_out(walker),
            Way::Searching => take_path(walker),
            Way::Straight | Way::Path if walker.is_looking && self.has_lost_its_way(walker) => self.go_round(walker),
            Way::Field | Way::Cells if self.area_of(walker).is_none() => {
                let (end, is_close) = (walker.journey.end, walker.position.distance(walker.journey.end) < CLOSE);
                let is_looking = walker.is_looking && walker.journey.way == Way::Field;
                if (is_looking || is_close)
                    && self.may_go_straight(walker, end, |_| if is_close { f32::MAX } else { 0.0 })
                {
                    (walker.journey.way, walker.journey.target, walker.journey.beyond) = (Way::Straight, end, 0.0);
                }
            }
            _ => {}
        }
        match (walker.journey.way, walker.plan.task.aim) {
            (Way::Straight | Way::Cells, _) => self.straight(walker),
            (Way::Path, _) => {
                self.pass_waypoints(walker);
                self.straight(walker)
            }
            (Way::Field, Aim::Place(place)) => self.follow_field(walker, place),
            (Way::Searching, _) => self.coast(walker),
            _ => Vec2::ZERO,
        }
    }

    /// The area or exit that it is bound for, if it is not bound for a point.
    pub(super) fn area_of(&self, walker: &Walker<'_>) -> Option<PlaceId> {
        let Aim::Place(place) = walker.plan.task.aim else { return None };
        (!matches!(self.navigator.place(place).target, Target::Point(_))).then_some(place)
    }

    fn set_out(&self, walker: &mut Walker<'_>) {
        let end = self.choose_end(walker);
        walker.journey.end = end.unwrap_or(Vec2::NAN);
        match end {
            None => give_up(walker),
            Some(end) if self.area_of(walker).is_none() && self.may_go_straight(walker, end, |_| 0.0) => {
                walker.journey.take(Way::Straight);
                (walker.journey.target, walker.journey.beyond) = (end, 0.0);
            }
            Some(_) => self.go_round(walker),
        }
    }

    fn is_deadly(&self, point: Vec2) -> bool {
        let hazards = &self.navigator.costs.hazards;
        !hazards.is_empty() && hazards.cover(point, ROUTE_MARGIN)
    }

    /// Whether hazards cover its point, or all of its area. An exit is left to the review.
    fn is_end_deadly(&self, walker: &Walker<'_>) -> bool {
        let (&Walker { position, ref journey, .. }, navigator) = (walker, self.navigator);
        let Some(area) = self.area_of(walker) else { return journey.end.is_finite() && self.is_deadly(journey.end) };
        !navigator.costs.hazards.is_empty()
            && !navigator.place(area).is_exit()
            && navigator.ends(Destination::Place(area), position, journey.size_class).is_empty()
            && navigator.is_connected(area, position, journey.size_class)
    }

    /// A random spot is drawn again, and a place only to be passed is left out. One to stop at is waited for.
    fn think_again(&self, walker: &mut Walker<'_>) {
        match walker.plan.task.aim {
            Aim::Anywhere | Aim::SpotIn(_) => self.set_out(walker),
            Aim::Point(_) | Aim::Place(_) => walker.finish_if(!walker.plan.task.stops),
            _ => {}
        }
    }

    fn choose_end(&self, walker: &Walker<'_>) -> Option<Vec2> {
        let (Walker { position, plan, .. }, size_class) = (walker, walker.journey.size_class);
        let site = self.navigator.site(size_class);
        let mut random = Random::new(self.clock.seed, Purpose::Goal, plan.key(walker.body.id), plan.tasks);
        match plan.task.aim {
            Aim::Point(point) => site.spot(point),
            Aim::Anywhere => self.safe_spot(|| site.random_point(*position, &mut random)),
            Aim::SpotIn(area) => {
                self.safe_spot(|| self.navigator.spot_in(area, *position, size_class, &mut random)).or(Some(*position))
            }
            Aim::Place(place) => match self.navigator.place(place).target {
                Target::Point(point) => site.spot(point),
                _ => (self.navigator.patches(place).map(|(_, patch)| patch.area.bounds.middle()))
                    .min_by(|a, b| a.distance_squared(*position).total_cmp(&b.distance_squared(*position))),
            },
            _ => site.spot(self.groups.leader_of(plan)?.position),
        }
    }

    /// The first that no hazard covers, or else the last of several.
    fn safe_spot(&self, mut draw: impl FnMut() -> Option<Vec2>) -> Option<Vec2> {
        const DRAWS: usize = 32;
        let safe = (1..DRAWS).map_while(|_| draw()).find(|&spot| !self.is_deadly(spot));
        safe.or_else(draw)
    }

    fn go_round(&self, walker: &mut Walker<'_>) {
        if matches!(walker.plan.task.aim, Aim::Place(place) if self.navigator.has_field(place)) {
            return walker.journey.take(Way::Field);
        }
        (walker.journey.way, walker.need) = (Way::Searching, Some(Need::Search));
    }

    /// A body that only brushes a wall slides along it, so that counts only once it is held up.
    fn has_lost_its_way(&self, walker: &Walker<'_>) -> bool {
        /// Seconds.
        const HELD_UP: f32 = 0.5;
        /// Within this distance, in metres, a search would only find the same path again.
        const SAME_SPOT: f32 = 0.15;
        let has_just_asked =
            walker.journey.way == Way::Path && walker.position.distance(walker.plan.details().asked_at) < SAME_SPOT;
        if has_just_asked || self.walls().open_radius(walker.position) >= CLOSE {
            return false;
        }
        let ahead = walker.position + (walker.journey.target - walker.position).clamp_length_max(AHEAD);
        let is_held_up = walker.journey.delay(walker.body.speed, self.clock) > HELD_UP;
        let radius = wall_radius(walker.body.radius) * if is_held_up { 1.0 } else { 0.5 };
        !self.walls().is_clear(walker.position, ahead, radius)
    }

    /// Whoever sees the next waypoint goes straight there, so a crowd uses the whole width of a door.
    fn pass_waypoints(&self, walker: &mut Walker<'_>) {
        /// Metres.
        const ON_IT: f32 = 0.05;
        let waypoints = walker.plan.waypoints();
        while let Some(&next) = waypoints.get(walker.journey.cursor as usize + 1) {
            let distance = walker.distance_to_target();
            let toll = |costs: &Costs| costs.toll_along(walker.position, &[walker.journey.target, next]).min(f32::MAX);
            if distance > AHEAD || distance > ON_IT && !self.may_go_straight(walker, next, toll) {
                return;
            }
            walker.journey.beyond -= walker.journey.target.distance(next);
            (walker.journey.target, walker.journey.cursor) = (next, walker.journey.cursor + 1);
        }
        (walker.journey.way, walker.journey.beyond) = (Way::Straight, 0.0);
    }

    /// Full speed at the target, unless that would overshoot it in one step.
    pub(super) fn straight(&self, walker: &mut Walker<'_>) -> Vec2 {
        let (offset, speed) = (walker.journey.target - walker.position, walker.body.speed);
        let distance = offset.length();
        walker.journey.note_distance(distance + walker.journey.beyond, self.clock.step);
        offset * (speed / distance.max(speed * self.clock.dt).max(1e-6))
    }

    fn follow_field(&self, walker: &mut Walker<'_>, place: PlaceId) -> Vec2 {
        let journey = &mut *walker.journey;
        let Some(guidance) = self.navigator.guide(place, walker.position, journey.size_class, &mut journey.cursor)
        else {
            give_up(walker);
            return Vec2::ZERO;
        };
        journey.beyond = guidance.distance;
        if !self.navigator.costs.are_plain() {
            journey.allow_for_detour(guidance.distance);
        }
        journey.note_distance(guidance.distance, self.clock.step);
        self.familys_direction(walker, place)
            .filter(|it| it.dot(guidance.direction) < 0.5)
            .unwrap_or(guidance.direction)
            * walker.body.speed
    }

    /// A family that sets out from between two exits must not split, so it goes by the field at its middle at first.
    fn familys_direction(&self, walker: &Walker<'_>, place: PlaceId) -> Option<Vec2> {
        /// Seconds.
        const SETTING_OUT: f32 = 4.0;
        let is_setting_out = self.groups.are_any && self.clock.seconds_since(walker.plan.since) < SETTING_OUT;
        let middle = is_setting_out.then(|| self.groups.family(walker.plan))??.middle();
        let mut hint = self.walls().is_clear(walker.position, middle, 0.0).then_some(walker.journey.cursor)?;
        Some(self.navigator.guide(place, middle, walker.journey.size_class, &mut hint)?.direction)
    }
}

fn give_up(walker: &mut Walker<'_>) {
    (walker.journey.way, walker.journey.target) = (Way::NoRoute, walker.position);
}

fn take_path(walker: &mut Walker<'_>) {
    let Path::Found(waypoints) = &walker.plan.details().path else { return };
    let Some(&first) = waypoints.first() else { return give_up(walker) };
    walker.journey.target = first;
    walker.journey.beyond = waypoints.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    walker.journey.take_path(walker.distance_to_target() + walker.journey.beyond);
}
