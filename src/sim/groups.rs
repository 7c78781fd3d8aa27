//! Families, who share their goals and keep together, and leaders, whom others follow.
//!
//! Members know each other only through summaries by id, which no order of the agents changes.

use super::AgentId;
use super::columns::Columns;
use super::geometry::Bounds;
use super::goals::Aim;
use super::journey::{Journey, Way};
use super::nav::Navigator;
use super::plans::{Plan, Plans, Tie};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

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
    Gone { exit: Option<usize> },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Family {
    bounds: Bounds,
    members: u16,
    most_tasks: u32,
    /// Of the last that is under way: its count of tasks, and its distance to the end of the present one.
    last: Option<(u32, f32)>,
}

impl Family {
    pub fn middle(&self) -> Vec2 {
        self.bounds.middle()
    }

    /// How much of its speed a member uses: less, the further it is ahead of the last. It never dawdles, as it might
    /// be in a door that the last needs.
    pub fn pace(&self, plan: &Plan, journey: &Journey, position: Vec2) -> f32 {
        const SLOWEST: f32 = 0.4;
        /// Metres ahead, at which it begins to slow down, and at which it is slowest.
        const LEAD: (f32, f32) = (0.3, 2.5);
        let lead = match (self.last, journey.distance_left(position)) {
            (Some((tasks, _)), _) if tasks < plan.tasks => self.bounds.size().length(),
            (Some((_, last)), Some(own)) => last - own,
            _ => 0.0,
        };
        (1.0 - (1.0 - SLOWEST) * (lead - LEAD.0) / (LEAD.1 - LEAD.0)).clamp(SLOWEST, 1.0)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Groups {
    leaders: HashMap<AgentId, Lead>,
    families: HashMap<AgentId, Family>,
    pub are_any: bool,
}

impl Groups {
    pub fn enrol(&mut self, tie: Tie) {
        self.are_any |= tie != Tie::Alone;
    }

    pub fn add_leader(&mut self, id: AgentId) {
        self.leaders.entry(id).or_insert(Lead::Gone { exit: None });
        self.are_any = true;
    }

    /// Follows an edit that has numbered the exits anew.
    pub fn renumber_exits(&mut self, exits: &[Option<usize>]) {
        for lead in self.leaders.values_mut() {
            if let Lead::Gone { exit } = lead {
                *exit = exit.and_then(|exit| exits[exit]);
            }
        }
    }

    pub fn note_departure(&mut self, id: AgentId, exit: Option<usize>) {
        self.leaders.entry(id).and_modify(|lead| *lead = Lead::Gone { exit });
    }

    /// Sums up every group, and returns the slots of those whose family has gone on to its next task.
    pub fn survey(&mut self, agents: &Columns, plans: &Plans, navigator: &Navigator) -> Vec<usize> {
        if !self.are_any {
            return Vec::new();
        }
        self.families.clear();
        for ((motion, body), journey) in agents.motions.iter().zip(&agents.bodies).zip(&agents.journeys) {
            let (position, plan) = (motion.position, &plans[journey]);
            if let Some(lead) = self.leaders.get_mut(&body.id) {
                *lead = Lead::Present(Leader { position, radius: body.radius, speed: body.speed });
            }
            let Tie::Family(first) = plan.tie else { continue };
            let family = self.families.entry(first);
            let family = family.or_insert(Family { bounds: Bounds::EMPTY, members: 0, most_tasks: 0, last: None });
            family.bounds = family.bounds.union(Bounds::around(position, 0.0));
            (family.members, family.most_tasks) = (family.members + 1, family.most_tasks.max(plan.tasks));
            if let Some(left) = journey.distance_left(position)
                && family.last.is_none_or(|(tasks, farthest)| (plan.tasks, farthest) < (tasks, left))
            {
                family.last = Some((plan.tasks, left));
            }
        }
        let is_behind = |&slot: &usize| {
            let plan = &plans[&agents.journeys[slot]];
            // A random point is not worth a straggler's going on alone.
            let is_roaming = plan.task.aim == Aim::Anywhere;
            let family =
                if is_roaming { self.family(plan) } else { self.family_near(plan, agents.motions[slot].position) };
            family.is_some_and(|family| plan.tasks < family.most_tasks)
                && !matches!(plan.task.aim, Aim::Place(place) if navigator.place(place).is_exit())
        };
        (0..agents.len()).filter(is_behind).collect()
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

    pub fn exit_of_leader(&self, plan: &Plan) -> Option<usize> {
        if let Lead::Gone { exit } = self.lead(plan)? { exit } else { None }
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
