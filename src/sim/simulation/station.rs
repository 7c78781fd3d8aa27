//! What a simulation does beyond the usual when it is one rank of several, and has only its own regions' people.

use super::Simulation;
use crate::sim::cluster::{Postage, Strips};
use crate::sim::columns::Motion;
use crate::sim::partition::Census;
use crate::sim::route::Need;
use crate::sim::setup::Starters;
use cpu_time::ProcessTime;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

pub(super) struct Station {
    pub strips: Strips,
    pub census: Census,
    /// Whether some may belong to another rank by now.
    is_divided_anew: bool,
    /// By rank. Only the first has them.
    pub ledgers: Vec<Ledger>,
}

/// What a rank has had and done in one step; or in all of them, with the most people that it had.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Shift {
    pub agents: u64,
    pub foreigners: u64,
    pub deferred: u64,
    pub bytes: u64,
    pub rounds: u64,
    /// Wall time.
    pub working: Duration,
    pub waiting: Duration,
    /// The processor time of the work, on all its threads.
    pub processor: Duration,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Ledger {
    pub last: Shift,
    pub all: Shift,
    pub steps: u64,
}

impl Ledger {
    fn add(&mut self, shift: Shift) {
        let all = &mut self.all;
        (all.agents, all.foreigners) = (all.agents.max(shift.agents), all.foreigners.max(shift.foreigners));
        (all.bytes, all.rounds) = (all.bytes + shift.bytes, all.rounds + shift.rounds);
        (all.working, all.waiting) = (all.working + shift.working, all.waiting + shift.waiting);
        (all.processor, self.last, self.steps) = (all.processor + shift.processor, shift, self.steps + 1);
    }
}

impl Simulation {
    /// With no peers, it has none.
    pub(super) fn found_station(&mut self) {
        let partitioning = self.setup.rules.partitioning.as_ref().filter(|_| self.peers.are_any());
        self.station = partitioning.map(|partitioning| Station {
            strips: Strips::new(&mut self.plans, self.peers.ranks()),
            census: Census::new(partitioning, self.setup.world.bounds),
            is_divided_anew: false,
            ledgers: vec![Ledger::default(); self.peers.ranks()],
        });
    }

    pub(super) fn rank_of(&self, region: u8) -> usize {
        usize::from(region) % self.peers.ranks()
    }

    /// Divides those who are about to be placed, so that each rank adds only its own.
    pub(super) fn take_first_census(&mut self, starters: &Starters<'_>) {
        let (Some(station), Some(partitioning)) = (&mut self.station, &self.setup.rules.partitioning) else { return };
        let share = starters.iter().flat_map(|crowd| crowd.iter()).skip(self.peers.rank()).step_by(self.peers.ranks());
        let people = Vec::from_iter(share.map(|person| Motion { position: person.position, velocity: Vec2::ZERO }));
        station.census.take(&self.peers, &[&people], (partitioning, self.setup.world.bounds), self.clock);
    }

    /// People move to their new ranks at the next sort. A crowd that stands has none, and gets one a census later.
    pub(super) fn take_census(&mut self) {
        let (Some(station), Some(partitioning)) = (&mut self.station, &self.setup.rules.partitioning) else { return };
        // Those who have just left count once more, which spares reading every journey.
        let people = station.strips.between_foreigners(&self.agents.motions);
        station.census.take(&self.peers, &people, (partitioning, self.setup.world.bounds), self.clock);
        if station.is_divided_anew {
            self.grid.note_change();
        }
        self.enforce_census();
    }

    pub(super) fn enforce_census(&mut self) {
        let (Some(station), Some(partitioning)) = (&mut self.station, &self.setup.rules.partitioning) else { return };
        station.census.enforce(&self.peers, &mut self.agents, partitioning.fitness);
        station.is_divided_anew = true;
    }

    /// The index stage. All ranks sort in the same steps, as all know who has come and gone, and the longest move.
    pub(super) fn index_with_strips(&mut self) {
        let Some(station) = self.station.as_mut().filter(|_| self.grid.is_due()) else { return };
        station.strips.clear(&mut self.agents);
        if std::mem::take(&mut station.is_divided_anew) {
            self.migrate();
        }
        self.renew_strips();
    }

    /// Brings up to date all foreigners within `reach` of the rank's own. The route stage has its `needs`, whose slots
    /// follow any sort that this takes, and it also reads the foreigners' plans.
    pub(super) fn look_across(&mut self, reach: f32, needs: Option<&mut [(usize, Need)]>) {
        let reads_plans = needs.is_some();
        if self.station.as_mut().is_some_and(|station| !station.strips.cover(reach)) {
            self.renew_strips();
            needs.into_iter().flatten().for_each(|(slot, _)| *slot = self.grid.new_slot(*slot));
        }
        if let Some(Station { strips, .. }) = &mut self.station {
            strips.cover(reach);
            strips.refresh(&self.peers, &mut self.agents, reads_plans.then_some(&self.plans), &mut self.preferred);
        }
    }

    fn renew_strips(&mut self) {
        let Some(Station { strips, .. }) = &mut self.station else { return };
        strips.clear(&mut self.agents);
        strips.choose(&self.peers, &mut self.agents);
        self.grid.sort_along(&mut self.agents, &mut self.preferred);
        strips.slots().for_each(|slot| *slot = self.grid.new_slot(*slot));
        self.roll.take();
    }

    /// Tells the first rank how many each begins with.
    pub(super) fn open_ledgers(&mut self) {
        let Some(station) = &mut self.station else { return };
        let counts = self.peers.collect((self.agents.len() - station.strips.foreigners()) as u64);
        station.ledgers.iter_mut().zip(counts).for_each(|(ledger, count)| ledger.all.agents = count);
    }

    /// Tells the first rank of a step that began at these times.
    pub(super) fn clock_out(&mut self, start: Instant, processor: ProcessTime) {
        let Some(station) = &mut self.station else { return };
        let (Postage { bytes, rounds, waiting, spinning }, foreigners) =
            (self.peers.take_postage(), station.strips.foreigners());
        let tickets = if self.setup.rules.capacity.is_some() { &self.agents.tickets[..] } else { &[] };
        let shift = Shift {
            agents: (self.agents.len() - foreigners) as u64,
            foreigners: foreigners as u64,
            deferred: tickets.iter().filter(|ticket| ticket.is_deferred()).count() as u64,
            working: start.elapsed().saturating_sub(waiting),
            processor: processor.elapsed().saturating_sub(spinning),
            bytes,
            rounds,
            waiting,
        };
        let (shifts, now) = (self.peers.collect(shift), start.elapsed());
        for (ledger, shift) in station.ledgers.iter_mut().zip(shifts) {
            // Whoever is done first waits for the last.
            ledger.add(Shift { waiting: now.saturating_sub(shift.working), ..shift });
        }
    }

    /// One for each rank, if there are several.
    pub(crate) fn ledgers(&self) -> &[Ledger] {
        self.station.as_ref().map_or(&[], |station| &station.ledgers)
    }
}
