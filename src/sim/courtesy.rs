//! Giving way. Steering models avoid collisions, but none of them asks anyone to move, so a ring of bystanders or a
//! stand-off in a door would last for ever. Someone who is held up therefore claims the lane ahead, and those in it
//! prefer to step out.

use super::AgentId;
use super::cluster::Peers;
use super::columns::Columns;
use super::controllers::pedestrian::takes_turns;
use super::controllers::remote::REMOTE;
use super::controllers::user::USER;
use super::geometry::Bounds;
use super::goals::Aim;
use super::grid::Grid;
use super::journey::{REACHED, Way};
use super::nav::{Navigator, wall_radius};
use super::plans::Plans;
use super::server::{Presence, top_speed};
use super::setup::Crowd;
use super::simulation::Clock;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

/// Those who stand give way at once, and walkers to someone who has been held up for this long, in seconds.
const STAND_OFF: f32 = 10.0;
/// One whose claim has not helped after this long, in seconds, may be the keystone of an arch. It then backs out for
/// the first part of every round.
const DEADLOCK: f32 = 15.0;
const BACKING_OUT: f32 = 3.0;
const ROUND: f32 = 10.0;
/// A claim lasts this long after it was last needed, in seconds.
const CLAIM_TIME: f32 = 2.0;
/// The room that a claim asks for, ahead of the body and beside it, in metres.
const CLAIMED: Vec2 = Vec2::new(0.8, 0.3);
/// The room that those who give way need in turn.
const PASSED_ON: Vec2 = Vec2::new(0.3, 0.0);
const MOST_WHO_GIVE_WAY: usize = 24;
/// Further than this from the claimant, in metres, nobody asks others for room. It bounds what a rank must see.
const FARTHEST: f32 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
struct Claim {
    /// Where the claimant is to be found in the next step.
    whereabouts: Bounds,
    since: u32,
    moves_walkers: bool,
}

/// By id, which is also their rank.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Claims(BTreeMap<AgentId, Claim>);

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of some claimants.
    pub fn of(&self, is_wanted: impl Fn(AgentId) -> bool) -> Self {
        Self(self.0.iter().filter(|&(&id, _)| is_wanted(id)).map(|(&id, claim)| (id, claim.clone())).collect())
    }

    pub fn add(&mut self, others: Self) {
        self.0.extend(others.0);
    }
}

/// A claim's hold on one agent: the claimant, or someone who gives way. Vectors are bits, so that it has an order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Hold {
    claimant: AgentId,
    agent: AgentId,
    position: [u32; 2],
    preferred: [u32; 2],
}

/// What the claims so far have settled.
#[derive(Default)]
struct Ruling {
    claims: Claims,
    decided: HashSet<AgentId>,
    /// Each with the slot of its agent.
    holds: Vec<(usize, Hold)>,
}

pub(super) struct Courtesy<'a> {
    pub agents: &'a Columns,
    pub plans: &'a Plans,
    pub crowds: &'a [Crowd],
    pub grid: &'a Grid,
    pub navigator: &'a Navigator,
    pub preferred: &'a mut [Vec2],
    pub clock: Clock,
    /// False spares looking for them.
    pub may_anyone_stand: bool,
}

/// Someone in a lane.
struct Obstructor {
    slot: usize,
    /// From the middle of the lane to its side of it.
    side: Vec2,
    /// From 0 at the edge of the lane to 1 well within.
    depth: f32,
}

impl Courtesy<'_> {
    /// How far from a claimant anyone can be who matters, in metres.
    pub fn reach(largest_radius: f32) -> f32 {
        FARTHEST + (CLAIMED + 2.0 * largest_radius).length()
    }

    /// Takes new claims from those who are `held_up`, and changes the preferred velocities of those who give way.
    pub fn give_way(&mut self, claims: &mut Claims, held_up: impl Iterator<Item = usize>, peers: &Peers) {
        let Self { agents, clock, .. } = *self;
        for (slot, moves_walkers) in held_up.filter_map(|slot| Some((slot, self.grounds_for_claim(slot)?))) {
            let whereabouts = Bounds::around(agents.motions[slot].position, 0.0);
            let claim = Claim { whereabouts, since: clock.step, moves_walkers };
            claims.0.entry(agents.bodies[slot].id).or_insert(claim).moves_walkers |= moves_walkers;
        }
        let (ruling, foreign) = peers.first_come(|foreign| {
            let ruling = self.rule(claims, foreign);
            let felt = ruling.holds.iter().filter(|(slot, _)| agents.presence(*slot) != Presence::Inland);
            let felt = felt.map(|&(_, hold)| hold).collect();
            (ruling, felt)
        });
        let find =
            |hold: Hold| Some((self.find(hold.agent, Bounds::around(bytemuck::cast(hold.position), 0.0))?, hold));
        let holds = Vec::from_iter(foreign.into_iter().filter_map(find).chain(ruling.holds));
        holds.into_iter().for_each(|(slot, hold)| self.preferred[slot] = bytemuck::cast(hold.preferred));
        *claims = ruling.claims;
    }

    /// Serves the claims in the order of their ids, with those of other ranks in between.
    fn rule(&self, claims: &Claims, foreign: &[Hold]) -> Ruling {
        let Self { agents, clock, .. } = *self;
        let (mut ruling, mut foreign) = (Ruling::default(), foreign.iter().peekable());
        let goes_on =
            |&slot: &usize| agents.journeys[slot].is_under_way() || agents.journeys[slot].way == Way::Searching;
        for (&id, claim) in &claims.0 {
            ruling.decided.extend(std::iter::from_fn(|| Some(foreign.next_if(|hold| hold.claimant < id)?.agent)));
            let Some(slot) = self.find(id, claim.whereabouts).filter(|it| goes_on(it) && ruling.decided.insert(id))
            else {
                continue;
            };
            let wish = self.preferred[slot] * if claim.moves_walkers && self.backs_out(slot) { -1.0 } else { 1.0 };
            ruling.holds.push(self.hold(slot, slot, wish));
            let is_needed = self.clear_lane(slot, wish.normalize_or_zero(), claim.moves_walkers, &mut ruling);
            let since = if is_needed { clock.step } else { claim.since };
            if clock.seconds_since(since) < CLAIM_TIME {
                let stride = top_speed(&agents.bodies[slot]) * clock.dt + 0.01;
                let whereabouts = Bounds::around(agents.motions[slot].position, stride);
                ruling.claims.0.insert(id, Claim { whereabouts, since, ..*claim });
            }
        }
        ruling
    }

    fn find(&self, id: AgentId, whereabouts: Bounds) -> Option<usize> {
        self.grid.slots_near(whereabouts).find(|&slot| self.agents.bodies[slot].id == id)
    }

    fn hold(&self, claimant: usize, slot: usize, preferred: Vec2) -> (usize, Hold) {
        let [claimant, agent] = [claimant, slot].map(|slot| self.agents.bodies[slot].id);
        let [position, preferred] = [self.agents.motions[slot].position, preferred].map(bytemuck::cast);
        (slot, Hold { claimant, agent, position, preferred })
    }

    /// Whether one who is held up has reason to look at those ahead, and if so, whether walkers too must give way.
    pub fn plea(&self, slot: usize) -> Option<bool> {
        // Those on cells squeeze past each other, and whoever only roams would rather go elsewhere. Among those who
        // take turns, a second order of precedence would undo the first.
        let (setup, body, journey) = (self.navigator.setup(), &self.agents.bodies[slot], &self.agents.journeys[slot]);
        let moves_walkers = journey.delay(body.speed, self.clock) > STAND_OFF
            && (setup.rules.is_strict || setup.cell_rule(body.controller).is_none())
            && !setup.controllers.get(usize::from(body.controller)).is_some_and(|it| takes_turns(&**it))
            && self.plans[journey].task.aim != Aim::Anywhere;
        (journey.is_under_way() && (moves_walkers || self.may_anyone_stand)).then_some(moves_walkers)
    }

    /// Whether walkers too must give way to an agent; nothing if nobody must, as it only waits its turn in a queue.
    fn grounds_for_claim(&self, slot: usize) -> Option<bool> {
        let (ahead, moves_walkers) = (self.preferred[slot].try_normalize()?, self.plea(slot)?);
        let turn = |slot: usize| {
            let left = self.agents.journeys[slot].distance_left(self.agents.motions[slot].position);
            (left.unwrap_or(f32::MAX), self.agents.bodies[slot].id)
        };
        let mut is_anyone_standing = false;
        for Obstructor { slot: other, .. } in self.obstructors(slot, ahead, CLAIMED) {
            let is_before = match self.is_standing(other) {
                true => self.has_taken_its_stop(other, slot),
                false => self.preferred[other].dot(ahead) > 0.0 && turn(other) < turn(slot),
            };
            if is_before {
                return None;
            }
            is_anyone_standing |= self.is_standing(other);
        }
        (is_anyone_standing || moves_walkers).then_some(moves_walkers)
    }

    fn backs_out(&self, slot: usize) -> bool {
        let overdue = self.agents.journeys[slot].delay(self.agents.bodies[slot].speed, self.clock) - DEADLOCK;
        overdue > 0.0
            && overdue % ROUND < BACKING_OUT
            && self.obstructors(slot, self.preferred[slot].normalize_or_zero(), CLAIMED).next().is_some()
    }

    /// Returns whether the claim is still needed: someone stood there, or comes the other way with no room to pass.
    fn clear_lane(&self, claimant: usize, ahead: Vec2, moves_walkers: bool, ruling: &mut Ruling) -> bool {
        let (mut movers, mut next, mut is_needed) = (vec![(claimant, ahead)], 0, false);
        while let Some(&(mover, direction)) = movers.get(next).filter(|_| next < MOST_WHO_GIVE_WAY) {
            let room = if mover == claimant { CLAIMED } else { PASSED_ON };
            let mut obstructors = Vec::from_iter(self.obstructors(mover, direction, room));
            obstructors.sort_unstable_by_key(|it| self.agents.bodies[it.slot].id);
            for Obstructor { slot, side, depth } in obstructors {
                let is_oncoming = self.preferred[slot].dot(ahead) < 0.0;
                let is_standing = self.is_standing(slot);
                let must = match is_standing {
                    true => !self.has_taken_its_stop(slot, claimant),
                    false => moves_walkers && (is_oncoming || mover == claimant),
                };
                if must && !self.is_steered_by_hand(slot) && ruling.decided.insert(self.agents.bodies[slot].id) {
                    let choices = match mover == claimant {
                        true => [side + 0.3 * ahead, side - ahead, ahead, ahead - side],
                        false => [direction, direction + side, side, -side],
                    };
                    let way_out = self.first_clear(slot, choices);
                    let preferred = self.preferred[slot].lerp(way_out * self.agents.bodies[slot].speed, depth);
                    ruling.holds.push(self.hold(claimant, slot, preferred));
                    let distance = self.agents.motions[slot].position.distance(self.agents.motions[claimant].position);
                    movers.extend((depth == 1.0 && distance < FARTHEST).then_some((slot, way_out)));
                    is_needed |= is_standing || is_oncoming && way_out != choices[0].normalize_or_zero();
                }
            }
            next += 1;
        }
        is_needed
    }

    fn obstructors(&self, slot: usize, ahead: Vec2, room: Vec2) -> impl Iterator<Item = Obstructor> {
        /// Metres.
        const EDGE: f32 = 0.15;
        let Columns { motions, bodies, .. } = self.agents;
        let (position, radius) = (motions[slot].position, bodies[slot].radius);
        let reach = (room + radius + self.navigator.largest_radius).length();
        self.grid.slots_near(Bounds::around(position, reach)).filter_map(move |other| {
            let (there, lane) = (motions[other].position, room + radius + bodies[other].radius);
            let (along, across) = (ahead.dot(there - position), ahead.perp_dot(there - position));
            let depth = ((lane - Vec2::new(along, across.abs())).min_element() / EDGE).min(1.0);
            (along > 0.0 && depth > 0.0 && self.navigator.world.walls.is_clear(position, there, 0.0))
                .then(|| Obstructor { slot: other, side: ahead.perp() * across.signum(), depth })
        })
    }

    /// The first direction in which the walls leave room for a step, or else the last.
    fn first_clear(&self, slot: usize, choices: [Vec2; 4]) -> Vec2 {
        const STEP: f32 = 0.3; // m
        let (position, radius) = (self.agents.motions[slot].position, wall_radius(self.agents.bodies[slot].radius));
        let is_clear = |way: &Vec2| self.navigator.world.walls.is_clear(position, position + way * STEP, 0.7 * radius);
        let choices = choices.map(Vec2::normalize_or_zero);
        choices.into_iter().find(is_clear).unwrap_or(choices[3])
    }

    /// Followers who have their leader in sight count too, as they have nowhere of their own to go.
    fn is_standing(&self, slot: usize) -> bool {
        let journey = &self.agents.journeys[slot];
        journey.is_at_rest()
            || journey.way == Way::NoRoute
            || journey.way == Way::Led && self.plans[journey].task.aim == Aim::Follow
    }

    /// Whether someone was first at the point where a walker wants to stop.
    fn has_taken_its_stop(&self, other: usize, walker: usize) -> bool {
        let (theirs, own) = (&self.agents.journeys[other], &self.agents.journeys[walker]);
        let radii = self.agents.bodies[other].radius + self.agents.bodies[walker].radius;
        let is_there =
            theirs.end.distance(own.end) < REACHED || self.agents.motions[other].position.distance(own.end) < radii;
        is_there && theirs.is_at_rest() && self.plans[own].task.stops
    }

    fn is_steered_by_hand(&self, slot: usize) -> bool {
        let levels = &self.crowds[usize::from(self.agents.bodies[slot].crowd)].levels;
        levels
            .get(usize::from(self.agents.journeys[slot].level))
            .is_none_or(|level| [USER, REMOTE].contains(&level.name))
    }
}
