//! The stages that the action server has a hand in, whether it is one server or one for each region.

use super::Simulation;
use crate::sim::cluster::Cycle;
use crate::sim::controllers::remote::Orders;
use crate::sim::controllers::user::USER;
use crate::sim::controllers::{Intent, Setting};
use crate::sim::journey::Way;
use crate::sim::server::{Referee, Registrar, Update};
use crate::sim::steer::steer;
use crate::sim::{AgentId, Database, Replica, UpdateList, detail};
use glam::Vec2;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// A macro, as a method would borrow the whole simulation.
macro_rules! cycle {
    ($this:ident) => {
        &Cycle {
            setting: Setting {
                controllers: &$this.controllers,
                walls: &$this.doors.solid.walls,
                timeline: &$this.timeline,
                orders: &$this.orders,
                origin: $this.setup.world.origin,
                clock: $this.clock,
                common_radius: $this.common_radius,
                clearance: $this.setup.rules.clearance(),
                instruction_set: $this.setup.instruction_set,
                view: $this.drawing.view,
            },
            rules: &$this.setup.rules,
            dangers: &$this.terrain.dangers,
            regions: $this.regions.as_ref().map_or(1, |regions| regions.cluster.regions()),
            reach: $this.reach,
        }
    };
}

impl Simulation {
    /// Settles who is steered in this step, and by which controller.
    pub(super) fn assign_controllers(&mut self) {
        self.focus.inspect(|&focus| detail::update(&mut self.agents, &self.setup.crowds, focus));
        self.registrar.ration(self.setup.rules.capacity, &mut self.agents, &self.peers, self.clock);
    }

    pub(super) fn exchange(&mut self) {
        let for_the_check = Referee::reach(&self.setup.rules, &self.agents, self.clock.dt);
        let for_the_check = if self.setup.rules.is_strict { self.peers.max(for_the_check) } else { for_the_check };
        self.reach =
            self.controllers.iter().map(|controller| Intent::reach(&**controller)).fold(for_the_check, f32::max);
        if self.peers.are_any() {
            return self.look_across(self.reach, None);
        }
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
        let (requests, faults): (Vec<_>, Vec<_>) =
            self.peers.gather((outcome.requests, outcome.fault)).into_iter().unzip();
        let (orders, fault) = (std::mem::take(&mut self.orders), faults.into_iter().flatten().min());
        let requests = requests.into_iter().flatten().chain(orders.requests.iter().cloned());
        self.registrar.queue.extend(requests.filter(|_| fault.is_none()));
        fault.map(|(_, message)| message)
    }

    pub(super) fn check(&mut self) {
        let cycle = cycle!(self);
        let Self { agents, proposed, referee, tally, .. } = self;
        let changed = match &mut self.regions {
            Some(regions) => regions.cluster.check(cycle, agents, proposed),
            None => {
                referee.trim(cycle.rules, agents, &self.grid, &cycle.setting, proposed);
                if let Some(station) = self.station.as_ref().filter(|_| cycle.rules.is_strict) {
                    let foreign = station.strips.swap(&self.peers, |slot| proposed[slot]);
                    foreign.into_iter().for_each(|(slot, velocity)| proposed[slot] = velocity);
                }
                referee.decide(cycle, agents, &self.grid, proposed)
            }
        };
        let own = (agents.len() - self.station.as_ref().map_or(0, |station| station.strips.foreigners())) as u64;
        let (mut deferred, mut waited) = (0, 0);
        for ticket in if cycle.rules.capacity.is_some() { &mut agents.tickets[..] } else { &mut [] } {
            if ticket.is_deferred() {
                (ticket.waited, deferred) = (ticket.waited + 1, deferred + 1);
            } else {
                waited += u64::from(std::mem::take(&mut ticket.waited));
            }
        }
        let [everyone, deferred, waited, changed] =
            self.peers.sum([own, deferred, waited, changed + self.refused_steps]);
        tally.agent_steps += everyone;
        tally.cycles_deferred += waited;
        tally.moves.requests += everyone - deferred;
        tally.moves.accepted += (everyone - deferred).saturating_sub(changed);
        if !self.registrar.is_idle() {
            self.answer_the_rest();
        }
    }

    fn answer_the_rest(&mut self) {
        let (mut registrar, mut tally) = (std::mem::take(&mut self.registrar), std::mem::take(&mut self.tally));
        let directory = Directory::new(self, &registrar);
        let was_steered = |id| directory.look_up(id).is_none_or(|(_, was_steered)| was_steered);
        registrar.serve(self.clock, &|id| Some(directory.look_up(id)?.0), was_steered, &mut tally);
        (self.registrar, self.tally) = (registrar, tally);
    }

    /// Takes what outside clients ask for the next step.
    pub(crate) fn give_orders(&mut self, orders: Arc<Orders>) {
        self.orders = orders;
    }

    /// What the last step has changed in the database.
    pub(crate) fn updates(&self) -> &[Update] {
        &self.registrar.updates
    }

    /// The attributes of agents and objects.
    pub fn database(&self) -> &Database {
        &self.registrar.database
    }

    /// The requests that the server's capacity has put off until a later step.
    pub fn deferred(&self) -> usize {
        let elsewhere: u64 = self.ledgers().iter().skip(1).map(|ledger| ledger.last.deferred).sum();
        self.agents.tickets.iter().filter(|it| it.is_deferred()).count()
            + elsewhere as usize
            + self.registrar.queue.len()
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

/// Where an agent is, and whether it has been steered in this step.
type Listing = (Vec2, bool);

/// Finds the agents that requests name. Every rank answers every request, so all ask the same of it in the same order.
struct Directory<'a> {
    simulation: &'a Simulation,
    known: RefCell<HashMap<AgentId, Option<Listing>>>,
}

impl<'a> Directory<'a> {
    /// On a cluster, one round fetches nearly all that it will be asked.
    fn new(simulation: &'a Simulation, registrar: &Registrar) -> Self {
        let this = Self { simulation, known: RefCell::default() };
        if simulation.peers.are_any() {
            this.fetch(registrar.named().collect());
        }
        this
    }

    fn look_up(&self, id: AgentId) -> Option<Listing> {
        if !self.simulation.peers.are_any() {
            return self.own(id);
        }
        if !self.known.borrow().contains_key(&id) {
            self.fetch(vec![id]);
        }
        self.known.borrow()[&id]
    }

    fn fetch(&self, ids: Vec<AgentId>) {
        let mut known = self.known.borrow_mut();
        let own = ids.into_iter().filter(|&id| known.insert(id, None).is_none());
        let own = own.filter_map(|id| Some((id, Some(self.own(id)?)))).collect();
        known.extend(self.simulation.peers.pool(own));
    }

    fn own(&self, id: AgentId) -> Option<Listing> {
        let (agents, slot) = (&self.simulation.agents, self.simulation.slot_of(id)?);
        Some((agents.motions[slot].position, agents.tickets.get(slot).is_none_or(|ticket| !ticket.is_passed_over)))
    }
}
