//! Whole agents on their way to another rank, or into a checkpoint.

use super::Simulation;
use crate::sim::columns::Columns;
use crate::sim::courtesy::Claims;
use crate::sim::groups::Family;
use crate::sim::journey::Way;
use crate::sim::plans::Plan;
use crate::sim::setup::Setup;
use crate::sim::{AgentId, Goal, Task};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The most that a rank hands over in one round, so that a great reshuffle needs little memory.
pub(super) const LARGEST_PARTY: usize = 16_384;

/// Checkpoints hold these, so the rule for their [`State`](super::checkpoint::State) holds here too.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Party {
    pub agents: Columns,
    /// These three are by slot.
    preferred: Vec<Vec2>,
    plans: Vec<Plan>,
    pub goals: Vec<Wish>,
    has_paced_tasks: bool,
    claims: Claims,
    reactions: Vec<(u32, AgentId)>,
    families: Vec<(AgentId, Family)>,
}

/// A goal by name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Wish {
    OfCrowd(u16),
    Task(Task),
}

impl Wish {
    pub fn of_all(plans: &[Plan], setup: &Setup) -> Vec<Self> {
        let address = |goal: &Arc<dyn Goal>| Arc::as_ptr(goal).addr();
        let crowds = HashMap::<_, _>::from_iter(setup.crowds.iter().map(|it| address(&it.goal)).zip(0..=u16::MAX));
        let wish =
            |goal| crowds.get(&address(goal)).map_or_else(|| Self::Task(Task::of(&**goal)), |&it| Self::OfCrowd(it));
        plans.iter().map(|plan| wish(&plan.goal)).collect()
    }

    pub fn goal(self, setup: &Setup) -> Arc<dyn Goal> {
        match self {
            Self::OfCrowd(crowd) => setup.crowds[usize::from(crowd)].goal.clone(),
            Self::Task(task) => Arc::new(task),
        }
    }
}

impl Simulation {
    /// Hands those whose region is another rank's over to that.
    pub(super) fn migrate(&mut self) {
        let rank_of = |this: &Self, slot: usize| this.rank_of(this.agents.tickets[slot].standing.region);
        let is_elsewhere: [bool; 256] = std::array::from_fn(|region| self.rank_of(region as u8) != self.peers.rank());
        let is_leaving = |&slot: &usize| {
            is_elsewhere[usize::from(self.agents.tickets[slot].standing.region)] && self.agents.is_present(slot)
        };
        let leavers = Vec::from_iter((0..self.agents.len()).filter(is_leaving));
        let mut rounds = leavers.chunks(LARGEST_PARTY);
        while self.peers.any(rounds.len() > 0) {
            let (slots, mut by_rank) = (rounds.next().unwrap_or_default(), vec![Vec::new(); self.peers.ranks()]);
            slots.iter().for_each(|&slot| by_rank[rank_of(self, slot)].push(slot));
            let parties = by_rank.iter().map(|slots| (!slots.is_empty()).then(|| self.party_of(slots))).collect();
            self.let_go(slots);
            self.peers.trade(parties).into_iter().flatten().for_each(|party| self.welcome(party));
        }
    }

    /// A copy of them, with all that the simulation keeps for them.
    pub(super) fn party_of(&self, slots: &[usize]) -> Party {
        let (ids, mut agents) = (self.ids_of(slots), self.agents.none_alike());
        slots.iter().for_each(|&slot| _ = agents.push_copy(&self.agents, slot));
        let plans = Vec::from_iter(agents.journeys.iter().map(|journey| self.plans[journey].clone()));
        let family = |plan: &Plan| Some((plan.key(0), self.groups.family(plan)?.clone()));
        Party {
            preferred: slots.iter().map(|&slot| self.preferred.get(slot).copied().unwrap_or_default()).collect(),
            goals: Wish::of_all(&plans, &self.setup),
            has_paced_tasks: self.plans.has_paced_tasks,
            claims: self.claims.of(|id| ids.contains(&id)),
            reactions: self.timeline.reactions.iter().copied().filter(|(_, id)| ids.contains(id)).collect(),
            families: plans.iter().filter_map(family).collect(),
            agents,
            plans,
        }
    }

    /// They are another rank's from now on. The next sort drops them.
    pub(super) fn let_go(&mut self, slots: &[usize]) {
        if slots.is_empty() {
            return;
        }
        let ids = self.ids_of(slots);
        self.claims = self.claims.of(|id| !ids.contains(&id));
        self.timeline.reactions.retain(|(_, id)| !ids.contains(id));
        for &slot in slots {
            let journey = &mut self.agents.journeys[slot];
            self.groups.note_move(self.plans[journey].tie);
            self.plans.remove(journey.plan);
            journey.way = Way::Left;
        }
    }

    /// The columns need a sort after this.
    pub(super) fn welcome(&mut self, party: Party) {
        self.preferred.resize(self.agents.len(), Vec2::ZERO);
        self.preferred.extend(party.preferred);
        for (there, (mut plan, wish)) in party.plans.into_iter().zip(party.goals).enumerate() {
            let (slot, tie) = (self.agents.push_copy(&party.agents, there), plan.tie);
            plan.goal = wish.goal(&self.setup);
            let number = self.plans.add(plan);
            self.agents.journeys[slot].plan = number;
            self.searches.relink(number, &self.plans);
            self.groups.note_move(tie);
        }
        self.plans.has_paced_tasks |= party.has_paced_tasks;
        self.claims.add(party.claims);
        self.groups.add_families(party.families);
        if !party.reactions.is_empty() {
            self.timeline.add_reactions(party.reactions);
        }
    }

    fn ids_of(&self, slots: &[usize]) -> HashSet<AgentId> {
        slots.iter().map(|&slot| self.agents.bodies[slot].id).collect()
    }
}
