//! Regions that serve their own agents, side by side, and speak only through an [`Exchange`].
//!
//! The simulation is their one client. It plans goals and routes on its replica of the crowd, which their verdicts
//! keep current, and it keeps the one queue that actions on the database must go through.
//!
//! Across processes there is no such client: each rank is a simulation of its own regions' people, which sees the others
//! through its [`Strips`] and speaks to them as [`Peers`].

mod exchange;
mod footprint;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
mod peers;
mod region;
mod strips;

pub(crate) use peers::{Peers, Postage};
pub(crate) use region::Effort;
pub(super) use strips::Strips;

use super::AgentId;
use super::columns::Columns;
use super::controllers::Setting;
use super::server::{Database, Rules, Update};
use super::setup::Setup;
use super::steer::Outcome;
use super::terrain::Dangers;
use exchange::{CLIENT, Exchange, InProcess, Intent, Letter, Party};
use glam::Vec2;
use rayon::prelude::*;
use region::RegionServer;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// What every server knows of a cycle.
pub(super) struct Cycle<'a> {
    pub setting: Setting<'a>,
    pub rules: &'a Rules,
    pub dangers: &'a Dangers,
    pub regions: usize,
    /// The width of the border strips, in metres.
    pub reach: f32,
}

/// Sums over the cycles.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub cycles: u64,
    /// Of each cycle's slowest region, and of all.
    pub slowest: Duration,
    pub time: Duration,
    pub foreigners: u64,
    pub bytes: u64,
}

pub(super) struct Cluster {
    servers: Vec<RegionServer>,
    exchange: Box<dyn Exchange>,
    /// Pools of one thread. Unless the crowd is small, a server has one to itself for a round, and its time is its own.
    hosts: Vec<rayon::ThreadPool>,
    /// The ids and plans of each region's agents, as it last listed them.
    rolls: Vec<Vec<(AgentId, u32)>>,
    /// The client's slot for each plan.
    slots: Vec<u32>,
    pub totals: Totals,
}

impl Cluster {
    /// Its servers have no agents until the first cycle.
    pub fn new(regions: usize, setup: &Setup, database: &Database) -> Self {
        Self {
            servers: (0..regions as u8).map(|number| RegionServer::new(number, setup, database)).collect(),
            exchange: Box::new(InProcess::new(regions)),
            hosts: Vec::new(),
            rolls: vec![Vec::new(); regions],
            slots: Vec::new(),
            totals: Totals::default(),
        }
    }

    pub fn regions(&self) -> usize {
        self.servers.len()
    }

    /// Those of the last cycle.
    pub fn efforts(&self) -> impl Iterator<Item = Effort> {
        self.servers.iter().map(|server| server.effort)
    }

    /// Sends the orders, and lets the servers hand agents over and show each other their strips.
    pub fn brief(&mut self, cycle: &Cycle<'_>, agents: &mut Columns, preferred: &[Vec2], updates: Arc<[Update]>) {
        let mut parties = vec![Party::default(); self.servers.len()];
        for slot in 0..agents.len() {
            let (plan, ticket) = (agents.journeys[slot].plan as usize, &mut agents.tickets[slot]);
            self.slots.resize(self.slots.len().max(plan + 1), 0);
            self.slots[plan] = slot as u32;
            if !std::mem::replace(&mut ticket.is_hosted, true) {
                parties[usize::from(ticket.standing.region)].take(agents, preferred, slot);
            }
        }
        parties.into_par_iter().zip(&self.rolls).enumerate().for_each(|(to, (newcomers, roll))| {
            let intent = |&(id, plan): &(AgentId, u32)| {
                let slot = self.slots[plan as usize] as usize;
                (agents.bodies.get(slot)?.id == id).then(|| Intent::of(agents, preferred, slot))
            };
            let (updates, intents) = (updates.clone(), roll.iter().map(intent).collect());
            self.exchange.send(CLIENT, to as u8, Letter::Orders { updates, intents, newcomers });
        });
        self.exchange.deliver();
        for round in [RegionServer::take_orders, RegionServer::take_migrants, RegionServer::show_strips] {
            self.round(cycle, round);
        }
    }

    pub fn steer(&mut self, cycle: &Cycle<'_>) -> Outcome {
        self.round(cycle, RegionServer::propose);
        let mut all = Outcome::new(&cycle.setting);
        for (from, letter) in self.exchange.receive(CLIENT) {
            if let Letter::Proposals { roll, outcome } = letter {
                self.rolls[usize::from(from)] = roll;
                all.add(outcome);
            }
        }
        all
    }

    /// Fills in the moves that are made, by slot, and returns how many were trimmed or refused.
    pub fn check(&mut self, cycle: &Cycle<'_>, agents: &mut Columns, velocities: &mut Vec<Vec2>) -> u64 {
        self.round(cycle, RegionServer::decide);
        velocities.resize(agents.len(), Vec2::ZERO);
        let mut all_changed = 0;
        for (from, letter) in self.exchange.receive(CLIENT) {
            let Letter::Verdicts { moves, changed } = letter else { continue };
            for (&(_, plan), verdict) in self.rolls[usize::from(from)].iter().zip(moves) {
                let slot = self.slots[plan as usize] as usize;
                (velocities[slot], agents.tickets[slot].was_refused) = verdict;
            }
            all_changed += changed;
        }
        let (totals, efforts) = (&mut self.totals, self.servers.iter().map(|server| server.effort));
        totals.cycles += 1;
        totals.slowest += efforts.clone().map(|effort| effort.time).max().unwrap_or_default();
        for Effort { time, foreigners, bytes } in efforts {
            totals.time += time;
            (totals.foreigners, totals.bytes) = (totals.foreigners + foreigners as u64, totals.bytes + bytes as u64);
        }
        all_changed
    }

    /// Every agent that a server owns, as its columns and its slot there. This is for looking on between two steps.
    pub fn residents(&self) -> impl Iterator<Item = (&Columns, usize)> {
        self.servers.iter().flat_map(|server| server.roll.iter().map(|&slot| (&server.agents, slot)))
    }

    #[cfg(test)]
    pub fn replicas(&self) -> impl Iterator<Item = &Database> {
        self.servers.iter().map(|server| &*server.database)
    }

    fn round(&mut self, cycle: &Cycle<'_>, work: fn(&mut RegionServer, &Cycle<'_>, &dyn Exchange)) {
        /// So many are served sooner than other threads get a core on a busy machine.
        const FEW_AGENTS: usize = 500;
        let (threads, regions) = (rayon::current_num_threads(), self.servers.len());
        let (waiting, exchange) = (Mutex::new(self.servers.iter_mut()), &*self.exchange);
        let serve = || {
            for server in std::iter::from_fn(|| waiting.lock().ok()?.next()) {
                let start = Instant::now();
                work(server, cycle, exchange);
                server.effort.time += start.elapsed();
            }
        };
        if threads == 1 || self.slots.len() <= FEW_AGENTS {
            serve();
        } else {
            let host = || rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
            self.hosts.resize_with(threads.min(regions), host);
            self.hosts.par_iter().for_each(|host| host.install(serve));
        }
        self.exchange.deliver();
    }
}
