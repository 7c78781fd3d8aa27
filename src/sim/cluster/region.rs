//! The server of one region. It owns its agents' bodies and what their controllers keep, steers them, and checks
//! their moves. Of all else it knows only what the exchange brings.

use super::Cycle;
use super::exchange::{Address, CLIENT, Exchange, Intent, Letter, Party};
use super::footprint::Footprint;
use crate::sim::columns::{Columns, Motion};
use crate::sim::grid::Grid;
use crate::sim::journey::Way;
use crate::sim::server::{Database, Presence, Referee, Ticket};
use crate::sim::setup::Setup;
use crate::sim::steer::steer;
use glam::Vec2;
use std::sync::Arc;
use std::time::Duration;

/// What a server has done in one cycle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    pub time: Duration,
    /// The other regions' agents that it was shown.
    pub foreigners: usize,
    /// What it has sent of agents to other regions.
    pub bytes: usize,
}

pub(super) struct RegionServer {
    number: Address,
    /// Its own, and during a cycle the foreigners in its strip. A sort drops those who are marked as having left.
    pub agents: Columns,
    preferred: Vec<Vec2>,
    proposed: Vec<Vec2>,
    grid: Grid,
    referee: Referee,
    /// A replica.
    pub database: Arc<Database>,
    /// The slots of its own agents, in the order that the client knows them by.
    pub roll: Vec<usize>,
    footprint: Option<Arc<Footprint>>,
    /// The slots of those that it has shown to each region, and of those that it was shown, by sender.
    shown: Vec<(Address, Vec<usize>)>,
    foreigners: Vec<usize>,
    pub effort: Effort,
}

impl RegionServer {
    pub fn new(number: Address, setup: &Setup, database: &Database) -> Self {
        let (preferred, proposed, referee, roll, footprint, shown, foreigners, effort) = Default::default();
        let (agents, grid) = (Columns::for_controllers(&setup.controllers, true), Grid::new(setup.world.bounds));
        let database = Arc::new(database.clone());
        Self {
            number,
            agents,
            preferred,
            proposed,
            grid,
            referee,
            database,
            roll,
            footprint,
            shown,
            foreigners,
            effort,
        }
    }

    /// Takes the client's orders, and hands over those whom the partition has given to another region.
    pub fn take_orders(&mut self, cycle: &Cycle<'_>, exchange: &dyn Exchange) {
        self.effort = Effort::default();
        self.agents.journeys.iter_mut().for_each(|journey| journey.way = Way::Left);
        let mut parties = vec![Party::default(); cycle.regions];
        for (_, letter) in exchange.receive(self.number) {
            let Letter::Orders { updates, intents, newcomers } = letter else { continue };
            updates.iter().for_each(|update| Arc::make_mut(&mut self.database).apply(update));
            for (number, intent) in intents.into_iter().enumerate() {
                let (slot, Some(intent)) = (self.roll[number], intent) else { continue };
                if intent.ticket.mind != self.agents.tickets[slot].mind {
                    self.agents.clear_mind(slot);
                }
                self.set(slot, intent);
                if intent.ticket.standing.region != self.number {
                    parties[usize::from(intent.ticket.standing.region)].take(&mut self.agents, &self.preferred, slot);
                    self.agents.journeys[slot].way = Way::Left;
                }
            }
            self.welcome(newcomers);
        }
        for (to, party) in (0..).zip(parties).filter(|(_, party)| !party.agents.is_empty()) {
            self.send(exchange, to, Letter::Migrants(party));
        }
    }

    /// Takes over the migrants, and tells everyone which ground it must see.
    pub fn take_migrants(&mut self, cycle: &Cycle<'_>, exchange: &dyn Exchange) {
        for (_, letter) in exchange.receive(self.number) {
            if let Letter::Migrants(party) = letter {
                self.welcome(party);
            }
        }
        self.roll.clear();
        self.roll.extend((0..self.agents.len()).filter(|&slot| self.agents.journeys[slot].way != Way::Left));
        let positions = self.roll.iter().map(|&slot| self.agents.motions[slot].position);
        self.footprint = Footprint::new(positions, cycle.reach).map(Arc::new);
        for to in (0..cycle.regions as Address).filter(|&to| to != self.number) {
            self.footprint.iter().for_each(|it| exchange.send(self.number, to, Letter::Footprint(it.clone())));
        }
    }

    /// Shows each region those who are within its reach.
    pub fn show_strips(&mut self, _: &Cycle<'_>, exchange: &dyn Exchange) {
        self.shown.clear();
        for (to, letter) in exchange.receive(self.number) {
            let is_near =
                |other: &Footprint| self.footprint.as_ref().is_some_and(|own| own.bounds.overlaps(other.bounds));
            if let Letter::Footprint(footprint) = letter
                && is_near(&footprint)
            {
                let Self { agents, preferred, roll, .. } = self;
                let slots =
                    Vec::from_iter(roll.iter().copied().filter(|&it| footprint.contains(agents.motions[it].position)));
                let strip = slots.iter().map(|&slot| (agents.motions[slot], Intent::of(agents, preferred, slot)));
                let letter = Letter::Strip(strip.collect());
                self.send(exchange, to, letter);
                self.shown.push((to, slots));
            }
        }
    }

    /// Steers its own agents among the foreigners, and keeps their moves off the walls.
    pub fn propose(&mut self, cycle: &Cycle<'_>, exchange: &dyn Exchange) {
        self.foreigners.clear();
        for (_, letter) in exchange.receive(self.number) {
            let Letter::Strip(strip) = letter else { continue };
            for (motion, intent) in strip {
                let ticket = Ticket { is_passed_over: true, presence: Presence::Foreign, ..intent.ticket };
                let slot = self.push(motion, Intent { ticket, ..intent });
                self.foreigners.push(slot);
            }
        }
        self.effort.foreigners = self.foreigners.len();
        self.sort();
        let Self { agents, preferred, grid, database, proposed, .. } = self;
        let outcome = steer(&cycle.setting, (agents, preferred, grid), database, proposed);
        self.referee.trim(cycle.rules, agents, grid, &cycle.setting, proposed);
        let roll = self.roll.iter().map(|&slot| (agents.bodies[slot].id, agents.journeys[slot].plan)).collect();
        self.send(exchange, CLIENT, Letter::Proposals { roll, outcome });
        for (to, slots) in std::mem::take(&mut self.shown).into_iter().filter(|_| cycle.rules.is_strict) {
            self.send(exchange, to, Letter::StripMoves(slots.into_iter().map(|slot| self.proposed[slot]).collect()));
        }
    }

    /// Answers its agents' moves, makes them, and tells the client.
    pub fn decide(&mut self, cycle: &Cycle<'_>, exchange: &dyn Exchange) {
        let Self { agents, grid, proposed, referee, .. } = self;
        let letters = exchange.receive(self.number).into_iter();
        let moves = letters.filter_map(|(_, it)| if let Letter::StripMoves(moves) = it { Some(moves) } else { None });
        self.foreigners.iter().zip(moves.flatten()).for_each(|(&slot, velocity)| proposed[slot] = velocity);
        let changed = referee.decide(cycle, agents, grid, proposed);
        let moves = self.roll.iter().map(|&slot| {
            agents.motions[slot] = agents.motions[slot].after(proposed[slot], cycle.setting.clock.dt);
            (proposed[slot], agents.tickets[slot].was_refused)
        });
        let letter = Letter::Verdicts { moves: moves.collect(), changed };
        self.send(exchange, CLIENT, letter);
    }

    fn send(&mut self, exchange: &dyn Exchange, to: Address, letter: Letter) {
        self.effort.bytes += letter.border_traffic();
        exchange.send(self.number, to, letter);
    }

    fn set(&mut self, slot: usize, Intent { body, journey, ticket, preferred }: Intent) {
        (self.agents.bodies[slot], self.agents.journeys[slot]) = (body, journey);
        (self.agents.tickets[slot], self.preferred[slot]) = (ticket, preferred);
    }

    fn push(&mut self, motion: Motion, intent: Intent) -> usize {
        let slot = self.agents.push(motion.position, intent.body, intent.journey);
        self.preferred.push(intent.preferred);
        (self.agents.motions[slot], self.agents.tickets[slot]) = (motion, intent.ticket);
        slot
    }

    fn welcome(&mut self, Party { agents, memory, notes }: Party) {
        let first = self.agents.len();
        agents.into_iter().for_each(|(motion, intent)| _ = self.push(motion, intent));
        self.agents.memory[first * self.agents.memory_stride..].copy_from_slice(&memory);
        self.agents.notes.iter_mut().skip(first).zip(notes).for_each(|(place, notes)| *place = notes);
    }

    /// Sorts the columns into the grid, and follows everyone to their new slots.
    fn sort(&mut self) {
        self.grid.sort_along(&mut self.agents, &mut self.preferred);
        let lists = self.shown.iter_mut().map(|(_, slots)| slots).chain([&mut self.roll, &mut self.foreigners]);
        lists.flatten().for_each(|slot| *slot = self.grid.new_slot(*slot));
        self.roll.sort_unstable();
    }
}
