//! The stages that the action server has a hand in, whether it is one server or one for each region.

use super::Simulation;
use crate::sim::cluster::Cycle;
use crate::sim::controllers::user::USER;
use crate::sim::controllers::{Intent, Setting};
use crate::sim::journey::Way;
use crate::sim::server::Referee;
use crate::sim::steer::steer;
use crate::sim::{Database, Replica, UpdateList, detail};
use glam::Vec2;

/// A macro, as a method would borrow the whole simulation.
macro_rules! cycle {
    ($this:ident) => {
        &Cycle {
            setting: Setting {
                controllers: &$this.controllers,
                walls: &$this.doors.solid.walls,
                timeline: &$this.timeline,
                origin: $this.setup.world.origin,
                clock: $this.clock,
                common_radius: $this.common_radius,
                clearance: $this.setup.rules.clearance(),
                instruction_set: $this.setup.instruction_set,
                view: $this.drawing.view,
            },
            rules: &$this.setup.rules,
            regions: $this.regions.as_ref().map_or(1, |regions| regions.cluster.regions()),
            reach: $this.reach,
        }
    };
}

impl Simulation {
    /// Settles who is steered in this step, and by which controller.
    pub(super) fn assign_controllers(&mut self) {
        self.focus.inspect(|&focus| detail::update(&mut self.agents, &self.setup.crowds, focus));
        self.registrar.ration(self.setup.rules.capacity, &mut self.agents, self.clock);
    }

    pub(super) fn exchange(&mut self) {
        let for_the_check = Referee::reach(&self.setup.rules, &self.agents, self.clock.dt);
        self.reach =
            self.controllers.iter().map(|controller| Intent::reach(&**controller)).fold(for_the_check, f32::max);
        let (cycle, updates) = (cycle!(self), self.registrar.unsent.replace(Vec::new()).unwrap_or_default());
        if let Some(regions) = &mut self.regions {
            regions.cluster.brief(cycle, &mut self.agents, &self.preferred, updates.into());
        }
    }

    /// Returns a controller's fault, if there is one.
    pub(super) fn steer(&mut self) -> Option<String> {
        let (cycle, crowd) = (cycle!(self), (&mut self.agents, &self.preferred[..], &self.grid));
        let outcome = match &mut self.regions {
            Some(regions) => regions.cluster.steer(cycle),
            None => steer(&cycle.setting, crowd, &self.registrar.database, &mut self.proposed),
        };
        self.drawing = outcome.drawing;
        let names = self.setup.controller_names.iter().copied().chain([USER]);
        self.controller_timings.add_turn(names.zip(outcome.times.iter().copied()));
        self.registrar.queue.extend(outcome.requests.into_iter().filter(|_| outcome.fault.is_none()));
        outcome.fault.map(|(_, message)| message)
    }

    pub(super) fn check(&mut self) {
        let cycle = cycle!(self);
        let Self { agents, proposed, referee, tally, .. } = self;
        let changed = match &mut self.regions {
            Some(regions) => regions.cluster.check(cycle, agents, proposed),
            None => {
                referee.trim(cycle.rules, agents, &self.grid, &cycle.setting, proposed);
                referee.decide(cycle.rules, agents, &self.grid, self.clock, proposed)
            }
        };
        let changed = changed + self.terrain.balk(agents, &self.grid, self.clock.dt, proposed);
        let mut answered = agents.len() as u64;
        for ticket in agents.tickets.iter_mut().filter(|_| cycle.rules.capacity.is_some()) {
            if ticket.is_passed_over {
                (ticket.waited, answered) = (ticket.waited + 1, answered - 1);
            } else {
                tally.cycles_deferred += u64::from(std::mem::take(&mut ticket.waited));
            }
        }
        tally.agent_steps += agents.len() as u64;
        tally.moves.requests += answered;
        tally.moves.accepted += answered.saturating_sub(changed + self.refused_steps);
        if !self.registrar.is_idle() {
            self.answer_the_rest();
        }
    }

    fn answer_the_rest(&mut self) {
        let (mut registrar, mut tally) = (std::mem::take(&mut self.registrar), std::mem::take(&mut self.tally));
        let position_of = |id| Some(self.agents.motions[self.slot_of(id)?].position);
        let ticket_of = |id| self.agents.tickets.get(self.slot_of(id)?);
        registrar.serve(self.clock, &position_of, |id| ticket_of(id).is_none_or(|it| !it.is_passed_over), &mut tally);
        (self.registrar, self.tally) = (registrar, tally);
    }

    /// The attributes of agents and objects.
    pub fn database(&self) -> &Database {
        &self.registrar.database
    }

    /// The requests that the server's capacity has put off until a later step.
    pub fn deferred(&self) -> usize {
        self.agents.tickets.iter().filter(|ticket| ticket.is_passed_over).count() + self.registrar.queue.len()
    }

    /// A copy of the world as it is now, which [`Self::update_list`] keeps current.
    pub fn replica(&self) -> Replica {
        let present = (0..self.agents.len()).filter(|&slot| self.agents.journeys[slot].way != Way::Left);
        let positions = present.map(|slot| (self.agents.bodies[slot].id, self.agents.motions[slot].position));
        Replica { positions: positions.collect(), database: self.database().clone() }
    }

    /// What the last step has changed.
    pub fn update_list(&self) -> UpdateList {
        // Newcomers have had no move checked yet.
        let has_news = |&slot: &usize| self.proposed.get(slot) != Some(&Vec2::ZERO);
        let news = (0..self.agents.len()).filter(has_news);
        let positions = news.map(|slot| (self.agents.bodies[slot].id, self.agents.motions[slot].position)).collect();
        UpdateList { positions, updates: self.registrar.updates.clone() }
    }
}
