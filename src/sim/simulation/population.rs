//! Putting people into the world: the crowds at the start, and then whom the sources add.

use super::Simulation;
use crate::sim::columns::Body;
use crate::sim::detail::level_at;
use crate::sim::journey::Journey;
use crate::sim::plans::{Plan, Tie};
use crate::sim::setup::{MOST_AGENTS, Starters};
use crate::sim::sources::Newcomer;
use crate::sim::{Goal, Task};
use glam::Vec2;
use std::sync::Arc;

impl Simulation {
    pub(super) fn populate(&mut self, starters: Starters<'_>) {
        self.enrol_leaders();
        self.take_first_census(&starters);
        // Room that is never used costs nothing, and growing into it would leave the old behind.
        let everyone: usize = starters.iter().map(|crowd| crowd.len()).sum();
        let room = everyone.min(2 * everyone / self.peers.ranks()) + everyone / 16;
        self.plans.all.reserve(room);
        self.agents.reserve(room);
        let people = starters.iter().enumerate().flat_map(|(number, crowd)| crowd.iter().map(move |it| (number, it)));
        (1..).zip(people).for_each(|(id, (crowd, &person))| self.add(Newcomer { id, crowd, person }));
        drop(starters);
        self.enforce_census();
        self.grid.update(&mut self.agents);
        self.plans.line_up(&mut self.agents.journeys);
        self.admit();
    }

    pub(super) fn enrol_leaders(&mut self) {
        for leader in self.setup.crowds.iter().flat_map(|crowd| crowd.leaders.clone()) {
            self.groups.add_leader(self.roster.id_of(leader as usize - 1));
        }
    }

    pub(super) fn admit(&mut self) {
        if !self.sources.are_spent() {
            let most = MOST_AGENTS.saturating_sub(self.tally.remaining()) as usize;
            let newcomers = self.sources.admit(
                &self.setup,
                &self.terrain.dangers,
                (&self.agents, &self.grid, &self.peers),
                most,
                self.clock,
            );
            for mut newcomer in newcomers {
                if let tie @ Tie::Follower { .. } = &mut newcomer.person.tie {
                    *tie = self.roster.translate(*tie);
                }
                self.add(newcomer);
            }
            self.preferred.resize(self.agents.len(), Vec2::ZERO);
        }
    }

    /// What a crowd's people want: their own goals, until there is an alarm.
    pub(super) fn usual_goal(&self, crowd: usize) -> Arc<dyn Goal> {
        match self.timeline.has_alarm_sounded() && !self.setup.exits.is_empty() {
            true => Arc::new(Task::leave()),
            false => self.setup.crowds[crowd].goal.clone(),
        }
    }

    /// The level and the controller of someone new at `position`.
    pub(super) fn first_level(&self, crowd: usize, position: Vec2) -> (u8, u16) {
        let levels = &self.setup.crowds[crowd].levels;
        let level = level_at(levels, position.distance(self.focus.unwrap_or_default()), u8::MAX);
        (level, levels[usize::from(level)].controller)
    }

    /// Every rank counts them, and one has them.
    pub(super) fn add(&mut self, Newcomer { id, crowd, person }: Newcomer) {
        self.groups.enrol(person.tie);
        self.tally.placed += 1;
        self.grid.note_change();
        let region = self.region_at(person.position);
        if region.is_some_and(|region| self.rank_of(region) != self.peers.rank()) {
            return;
        }
        let plan = self.plans.add(Plan::new(self.usual_goal(crowd), person.speed, person.tie));
        let (level, controller) = self.first_level(crowd, person.position);
        let body = Body { radius: person.radius, speed: person.speed, id, crowd: crowd as u16, controller };
        let mut journey = Journey::new(self.navigator.size_class(person.radius), plan);
        journey.level = level;
        let slot = self.agents.push(person.position, body, journey);
        region.inspect(|&region| self.agents.tickets[slot].standing.region = region);
        self.groups.note_move(person.tie);
        self.planner().next_task(slot);
        self.roll.take();
    }
}
