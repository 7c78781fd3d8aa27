//! Families, who share their goals and keep together, and leaders, whom others follow.
//!
//! Members know each other only through summaries by id, which no order of the agents changes.

use super::AgentId;
use super::cluster::Peers;
use super::columns::Columns;
use super::geometry::Bounds;
use super::goals::Aim;
use super::goals::place::PlaceId;
use super::journey::{Journey, Way};
use super::nav::Navigator;
use super::plans::{Plan, Plans, Tie};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// A member within this distance of its family's middle, in metres, is with it.
const TOGETHER: f32 = 2.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Leader {
    pub position: Vec2,
    pub radius: f32,
    pub speed: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Lead {
    Present(Leader),
    /// With no exit, it left where it stood.
    Gone {
        exit: Option<usize>,
    },
    /// It has died, or an edit has taken it or its exit away.
    Lost,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Family {
    bounds: Bounds,
    members: u16,
    most_tasks: u32,
    /// Where a member with so many is.
    #[serde(default)]
    foremost: Vec2,
    /// Of the last that is under way: its count of tasks, and its distance to the end of the present one.
    last: Option<(u32, f32)>,
}

impl Family {
    fn add(&mut self, other: &Self) {
        self.bounds = self.bounds.union(other.bounds);
        self.members += other.members;
        if (other.most_tasks, other.foremost.to_array()) > (self.most_tasks, self.foremost.to_array()) {
            (self.most_tasks, self.foremost) = (other.most_tasks, other.foremost);
        }
        if let Some((their_tasks, left)) = other.last
            && self.last.is_none_or(|(tasks, farthest)| (their_tasks, farthest) < (tasks, left))
        {
            self.last = other.last;
        }
    }

    pub fn middle(&self) -> Vec2 {
        self.bounds.middle()
    }

    /// How much of its speed a member uses: less, the further it is ahead of the last, and more, if it is at the back
    /// of a family that straggles. Only those who roam dawdle, as the others might be in a door that a crowd needs.
    pub fn pace(&self, plan: &Plan, journey: &Journey, position: Vec2) -> f32 {
        const SLOWEST: f32 = 0.4;
        const DAWDLING: f32 = 0.15;
        /// Metres ahead, at which it begins to slow down, and at which it has slowed to [`SLOWEST`].
        const LEAD: (f32, f32) = (0.3, 2.5);
        /// Those at the back begin to hurry when the family spans this many metres, and hurry most at twice that.
        const STRAGGLING: f32 = 1.5;
        const HURRY: f32 = 0.2;
        let lead = match (self.last, journey.distance_left(position)) {
            (Some((tasks, _)), _) if tasks < plan.tasks => self.bounds.size().length(),
            (Some((_, last)), Some(own)) => last - own,
            _ => 0.0,
        };
        if lead < LEAD.0 && self.last.is_some() {
            return 1.0 + HURRY * ((self.bounds.size().length() - STRAGGLING) / STRAGGLING).clamp(0.0, 1.0);
        }
        let least = if plan.task.aim == Aim::Anywhere { DAWDLING } else { SLOWEST };
        (1.0 - (1.0 - SLOWEST) * (lead - LEAD.0) / (LEAD.1 - LEAD.0)).clamp(least, 1.0)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Groups {
    leaders: HashMap<AgentId, Lead>,
    families: HashMap<AgentId, Family>,
    pub are_any: bool,
    /// The families of whom someone has come to this rank or gone from it, and those that may be on several.
    #[serde(skip)]
    moved: Vec<AgentId>,
    #[serde(skip)]
    parted: HashSet<AgentId>,
}

impl Groups {
    pub fn enrol(&mut self, tie: Tie) {
        self.are_any |= tie != Tie::Alone;
    }

    /// Someone has come to this rank, or gone to another.
    pub fn note_move(&mut self, tie: Tie) {
        if let Tie::Family(first) = tie {
            self.moved.push(first);
        }
    }

    pub fn add_families(&mut self, families: Vec<(AgentId, Family)>) {
        self.families.extend(families);
    }

    /// A copy that knows of the leaders alone.
    pub fn without_families(&self) -> Self {
        Self { leaders: self.leaders.clone(), are_any: self.are_any, ..Self::default() }
    }

    pub fn add_leader(&mut self, id: AgentId) {
        self.leaders.entry(id).or_insert(Lead::Lost);
        self.are_any = true;
    }

    /// Follows an edit that has numbered the exits anew.
    pub fn renumber_exits(&mut self, exits: &[Option<usize>]) {
        for lead in self.leaders.values_mut() {
            if let Lead::Gone { exit: Some(old) } = *lead {
                *lead = exits[old].map_or(Lead::Lost, |new| Lead::Gone { exit: Some(new) });
            }
        }
    }

    pub fn note_departure(&mut self, id: AgentId, exit: Option<usize>) {
        self.leaders.entry(id).and_modify(|lead| *lead = Lead::Gone { exit });
    }

    pub fn note_loss(&mut self, id: AgentId) {
        self.leaders.entry(id).and_modify(|lead| *lead = Lead::Lost);
    }

    /// Sums up every group, and returns the slots of those whose family has gone on to its next task.
    pub fn survey(&mut self, agents: &Columns, plans: &Plans, navigator: &Navigator, peers: &Peers) -> Vec<usize> {
        if !self.are_any {
            return Vec::new();
        }
        self.families.clear();
        let mut leaders = Vec::new();
        for slot in (0..agents.len()).filter(|&slot| agents.is_own(slot)) {
            let (position, body, journey) =
                (agents.motions[slot].position, agents.bodies[slot], &agents.journeys[slot]);
            if self.leaders.contains_key(&body.id) {
                leaders.push((body.id, Leader { position, radius: body.radius, speed: body.speed }));
            }
            let Plan { tie: Tie::Family(first), tasks, .. } = plans[journey] else { continue };
            let last = journey.distance_left(position).map(|left| (tasks, left));
            let bounds = Bounds::around(position, 0.0);
            let member = Family { bounds, members: 1, most_tasks: tasks, foremost: position, last };
            self.families.entry(first).and_modify(|family| family.add(&member)).or_insert(member);
        }
        self.leaders.extend(peers.pool(leaders).into_iter().map(|(id, leader)| (id, Lead::Present(leader))));
        self.join_the_parted(peers);
        let is_behind = |&slot: &usize| {
            let (journey, position) = (&agents.journeys[slot], agents.motions[slot].position);
            let plan = &plans[journey];
            let Some(family) = self.family(plan).filter(|family| plan.tasks < family.most_tasks) else { return false };
            match plan.task.aim {
                // A random point is not worth a straggler's going on alone.
                Aim::Anywhere => true,
                Aim::Place(place) if navigator.place(place).is_exit() => false,
                _ => {
                    self.family_near(plan, position).is_some()
                        && journey.way != Way::NoRoute
                        && navigator.world.walls.is_clear(position, family.foremost, 0.0)
                }
            }
        };
        (0..agents.len()).filter(is_behind).collect()
    }

    /// Only the families that may be on several ranks are spoken of, until they turn out to be on one.
    fn join_the_parted(&mut self, peers: &Peers) {
        let moved = std::mem::take(&mut self.moved);
        if !peers.are_any() {
            return;
        }
        self.parted.extend(peers.pool(moved));
        let own = self.parted.drain().filter_map(|first| Some((first, self.families.get(&first)?.clone()))).collect();
        let mut wholes = HashMap::<AgentId, Family>::new();
        for (first, part) in peers.pool(own) {
            let whole = wholes.entry(first).and_modify(|whole| {
                whole.add(&part);
                self.parted.insert(first);
            });
            whole.or_insert(part);
        }
        self.families.extend(wholes);
    }

    pub fn family(&self, plan: &Plan) -> Option<&Family> {
        let Tie::Family(first) = plan.tie else { return None };
        self.families.get(&first)
    }

    pub fn family_near(&self, plan: &Plan, position: Vec2) -> Option<&Family> {
        self.family(plan).filter(|family| family.middle().distance(position) < TOGETHER)
    }

    fn lead(&self, plan: &Plan) -> Option<Lead> {
        let Tie::Follower { leader, .. } = plan.tie else { return None };
        self.leaders.get(&leader).copied()
    }

    pub fn leader_of(&self, plan: &Plan) -> Option<Leader> {
        if let Lead::Present(leader) = self.lead(plan)? { Some(leader) } else { None }
    }

    /// What it means to leave as the leader did. If that never left, any exit will do.
    pub fn way_out_after_leader(&self, plan: &Plan, has_exits: bool) -> Aim {
        match self.lead(plan) {
            Some(Lead::Gone { exit }) => exit.map_or(Aim::Vanish, |exit| Aim::Place(PlaceId::of_exit(exit))),
            _ if has_exits => Aim::Place(PlaceId::NEAREST_EXIT),
            _ => Aim::Stay,
        }
    }

    /// Bends the preferred velocities of those who stray to one side back towards their family.
    pub fn draw_together(&self, agents: &Columns, plans: &Plans, navigator: &Navigator, preferred: &mut [Vec2]) {
        /// The tangent of the turn for each metre astray, and at most.
        const TURN: (f32, f32) = (0.6, 0.7);
        if self.families.is_empty() {
            return;
        }
        let columns = (&agents.motions, &agents.bodies, &agents.journeys, preferred).into_par_iter();
        columns.with_min_len(512).for_each(|(motion, body, journey, preferred)| {
            let Some(family) = self.family(&plans[journey]) else { return };
            let (ahead, speed) = preferred.normalize_and_length();
            let aside = ahead.perp_dot(family.middle() - motion.position);
            let astray = aside.abs() - 1.3 * body.radius * f32::from(family.members.min(4) - 1);
            if astray > 0.0
                && matches!(journey.way, Way::Straight | Way::Path | Way::Field)
                && navigator.world.walls.is_clear(motion.position, family.middle(), body.radius)
            {
                *preferred = (ahead + ahead.perp() * (TURN.0 * astray).min(TURN.1).copysign(aside)).normalize() * speed;
            }
        });
    }
}
