//! The route stage: tasks become preferred velocities.
//!
//! Agents are served side by side, so whatever changes shared state is left as a [`Need`] for the planner.

mod arrival;
mod straight;
mod travel;

use super::columns::{Body, Columns, Motion, batch_size};
use super::events::Timeline;
use super::goals::Aim;
use super::groups::Groups;
use super::journey::{GRACE, Journey, REACHED, Way};
use super::nav::{Navigator, wall_radius};
use super::plans::{Plan, Plans, Tie};
use super::server::{Presence, Ticket};
use super::simd::{InstructionSet, prefetch};
use super::simulation::Clock;
use super::terrain::{Costs, PETTY_TOLL};
use super::walls::Walls;
use glam::Vec2;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use straight::{Routine, Striding, note_targets};

/// Agents look whether their target is in sight about this often, in seconds.
const LOOK_INTERVAL: f32 = 0.5;
/// Agents slow down over about this time before a point to stay at, in seconds.
const BRAKING_TIME: f32 = 0.5;
/// Nobody wants to walk slower than this, in m/s.
const STANDSTILL: f32 = 0.1;
/// So many agents take longer to serve than memory takes to answer.
const FETCHED_AHEAD: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    NextTask,
    Search,
    /// It is held up on its way to a stop, perhaps by those who have stopped there.
    Room,
    /// It is held up, and others may have to give way.
    Passage,
    /// It has come to rest outside its area.
    WayBack,
}

struct Walker<'a> {
    position: Vec2,
    velocity: Vec2,
    body: &'a Body,
    journey: &'a mut Journey,
    plan: &'a Plan,
    is_looking: bool,
    need: Option<Need>,
}

impl Walker<'_> {
    fn finish_if(&mut self, is_done: bool) {
        if is_done {
            self.need = Some(Need::NextTask);
        }
    }

    fn distance_to_target(&self) -> f32 {
        self.position.distance(self.journey.target)
    }
}

pub(super) struct Router<'a> {
    pub navigator: &'a Navigator,
    pub plans: &'a Plans,
    pub groups: &'a Groups,
    pub timeline: &'a Timeline,
    pub clock: Clock,
    pub instruction_set: InstructionSet,
    /// Set if it meets anyone who rests, has no route or is led.
    pub may_anyone_stand: AtomicBool,
    /// Set if it meets anyone who is near an exit.
    pub may_anyone_leave: AtomicBool,
}

impl Router<'_> {
    /// Returns what some agents need, by ascending slot.
    pub fn route(&self, agents: &mut Columns, preferred: &mut Vec<Vec2>) -> Vec<(usize, Need)> {
        let size = batch_size(agents.len());
        preferred.resize(agents.len(), Vec2::ZERO);
        let batches = (
            agents.motions.par_chunks(size),
            agents.bodies.par_chunks(size),
            agents.journeys.par_chunks_mut(size),
            preferred.par_chunks_mut(size),
        );
        let needs =
            batches.into_par_iter().enumerate().flat_map_iter(|(batch, (motions, bodies, journeys, preferred))| {
                let tickets = agents.tickets.get(batch * size..).unwrap_or_default();
                let needs = self.route_batch((motions, bodies, tickets), journeys, preferred);
                needs.into_iter().map(move |(place, need)| (batch * size + place, need))
            });
        needs.collect()
    }

    #[inline(never)]
    fn route_batch(
        &self,
        (motions, bodies, tickets): (&[Motion], &[Body], &[Ticket]),
        journeys: &mut [Journey],
        preferred: &mut [Vec2],
    ) -> Vec<(usize, Need)> {
        let (routine, mut may_leave) = (Routine::new(self.clock), note_targets(journeys, preferred));
        let undecided = self.send_on(routine, (motions, bodies, tickets), journeys, preferred);
        let (mut needs, mut may_stand) = (Vec::new(), false);
        for (turn, place) in undecided.iter().map(|&place| place as usize).enumerate() {
            if let Some(&later) = undecided.get(turn + FETCHED_AHEAD) {
                self.fetch_for(&journeys[later as usize]);
            }
            let (Motion { position, velocity }, body, journey) = (motions[place], &bodies[place], &mut journeys[place]);
            let (plan, is_looking) = (&self.plans[journey], routine.is_looking(position));
            let mut walker = Walker { position, velocity, body, journey, plan, is_looking, need: None };
            preferred[place] = self.preferred_velocity(&mut walker);
            if self.finds_itself_held_up(&walker) {
                walker.need.get_or_insert(Need::Passage);
            }
            may_stand |= matches!(walker.journey.way, Way::Resting | Way::Settled | Way::NoRoute | Way::Led);
            may_leave |= walker.journey.is_near_exit;
            needs.extend(walker.need.map(|need| (place, need)));
        }
        self.may_anyone_stand.fetch_or(may_stand, Relaxed);
        self.may_anyone_leave.fetch_or(may_leave, Relaxed);
        needs
    }

    /// Turns the noted targets into the velocities of all whose plans need not be read. Returns the places of the
    /// others who are this rank's.
    #[inline]
    fn send_on(
        &self,
        routine: Routine,
        (motions, bodies, tickets): (&[Motion], &[Body], &[Ticket]),
        journeys: &mut [Journey],
        preferred: &mut [Vec2],
    ) -> Vec<u32> {
        let mut rest = Vec::new();
        self.instruction_set.run(Striding { routine, motions, bodies, preferred, rest: &mut rest });
        let mut undecided = Vec::with_capacity(rest.len());
        for place in rest.into_iter().map(|place| place as usize) {
            let (position, body) = (motions[place].position, &bodies[place]);
            if let Some(velocity) = self.plain_velocity(routine, position, body, &mut journeys[place]) {
                preferred[place] = velocity;
            } else if tickets.get(place).is_none_or(|ticket| ticket.presence != Presence::Foreign) {
                undecided.push(place as u32);
            }
        }
        undecided
    }

    #[inline]
    fn plain_velocity(&self, routine: Routine, position: Vec2, body: &Body, journey: &mut Journey) -> Option<Vec2> {
        let offset = journey.target - position;
        let distance = offset.length();
        let is_plain = if routine.goes_on(journey, body, distance) {
            !routine.is_looking(position) || self.is_in_the_clear(journey, position, distance)
        } else {
            journey.way == Way::Cells && self.is_gliding_along(journey, body, distance)
        };
        is_plain.then(|| offset * (body.speed / distance.max(1e-6)))
    }

    /// Plans lie scattered, and a large mesh outgrows the cache. Asked for early, they come while others are served.
    #[inline]
    fn fetch_for(&self, journey: &Journey) {
        prefetch(&self.plans[journey].task.aim);
        if journey.way == Way::Field {
            self.navigator.site(journey.size_class).prefetch_graded(journey.cursor);
        }
    }

    /// Whether a look would change nothing: it is getting on, far from walls, and follows nobody. That spares reading
    /// its plan, which is seldom in the cache.
    #[inline]
    fn is_in_the_clear(&self, journey: &mut Journey, position: Vec2, distance: f32) -> bool {
        journey.note_distance(distance + journey.beyond, self.clock.step);
        let is_getting_on = (journey.way == Way::Straight) & (journey.seconds_without_progress(self.clock) < GRACE);
        is_getting_on & !self.groups.are_any & (self.walls().open_radius(position) >= travel::CLOSE)
    }

    /// The same for one on cells, who needs no look.
    #[inline]
    fn is_gliding_along(&self, journey: &mut Journey, body: &Body, distance: f32) -> bool {
        journey.note_distance(distance + journey.beyond, self.clock.step);
        journey.beyond > 2.0 * travel::CLOSE + body.speed * self.clock.dt
            && journey.seconds_without_progress(self.clock) < GRACE
    }

    #[inline(never)]
    fn preferred_velocity(&self, walker: &mut Walker<'_>) -> Vec2 {
        match walker.plan.task.aim {
            Aim::Point(_) | Aim::Place(_) | Aim::SpotIn(_) | Aim::Anywhere => {
                let velocity = self.travel(walker);
                self.arrive(walker, velocity)
            }
            Aim::Wait(seconds) => {
                let is_waiting = self.clock.seconds_since(walker.plan.since) + 0.5 * self.clock.dt < seconds;
                walker.finish_if(!is_waiting);
                self.rest(walker)
            }
            Aim::WaitFor(event) => {
                walker.finish_if(self.timeline.has_happened(event));
                self.rest(walker)
            }
            Aim::WaitForNext(event) => {
                walker.finish_if(self.timeline.has_happened_after(event, walker.plan.since));
                self.rest(walker)
            }
            Aim::Stay => self.rest(walker),
            Aim::Vanish | Aim::LeadersExit => {
                walker.journey.is_near_exit = true;
                walker.velocity
            }
            Aim::Follow => self.follow(walker),
            Aim::Drive(direction) => {
                self.be_led(walker, walker.position + direction * walker.body.speed);
                direction * walker.body.speed
            }
        }
    }

    fn be_led(&self, walker: &mut Walker<'_>, towards: Vec2) {
        (walker.journey.way, walker.journey.target, walker.journey.end) = (Way::Led, towards, towards);
        walker.journey.note_content(self.clock.step);
    }

    /// Straight after a leader who is in sight over good ground, and otherwise by a path to where that was.
    fn follow(&self, walker: &mut Walker<'_>) -> Vec2 {
        let (Some(leader), Tie::Follower { rank, .. }) = (self.groups.leader_of(walker.plan), walker.plan.tie) else {
            walker.finish_if(true);
            return self.coast(walker);
        };
        let (was_led, distance) = (walker.journey.way == Way::Led, walker.position.distance(leader.position));
        let looks = walker.is_looking || walker.journey.way == Way::Unplanned;
        // Each has a ring of its own, and the rings enclose equal room.
        let ring = leader.radius + walker.body.radius * (3.0 + 2.2 * f32::from(rank).sqrt());
        // Close behind, it takes any ground that the leader does.
        let toll = |_: &Costs| if distance < ring + travel::CLOSE { f32::MAX } else { 0.0 };
        if if looks { self.may_go_straight(walker, leader.position, toll) } else { was_led } {
            self.be_led(walker, leader.position);
            let speed = ((distance - ring) / BRAKING_TIME).min(walker.body.speed);
            return if speed < STANDSTILL {
                Vec2::ZERO
            } else {
                (leader.position - walker.position) * (speed / distance)
            };
        }
        let is_stale = walker.journey.end.distance(leader.position) > 2.0 + 0.25 * distance;
        if was_led || walker.is_looking && is_stale || walker.position.distance(walker.journey.end) < REACHED {
            walker.journey.way = Way::Unplanned;
        }
        self.travel(walker)
    }

    /// Walks on, ever more slowly, while it does not know where to.
    fn coast(&self, walker: &Walker<'_>) -> Vec2 {
        let velocity = walker.velocity * (1.0 - self.clock.dt / BRAKING_TIME).max(0.0);
        if velocity.length() < STANDSTILL { Vec2::ZERO } else { velocity }
    }

    fn walls(&self) -> &Walls {
        &self.navigator.world.walls
    }

    fn sees(&self, walker: &Walker<'_>, target: Vec2) -> bool {
        self.walls().is_clear(walker.position, target, wall_radius(walker.body.radius))
    }

    /// Whether the straight way is clear of walls, and costs no more than a `toll` beyond its length.
    fn may_go_straight(&self, walker: &Walker<'_>, target: Vec2, toll: impl FnOnce(&Costs) -> f32) -> bool {
        let costs = &self.navigator.costs;
        self.sees(walker, target)
            && (costs.are_plain() || costs.toll(walker.position, target) < toll(costs) + PETTY_TOLL)
    }
}
