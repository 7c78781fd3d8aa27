//! The partition stage, and what a simulation with regions tells of them.

use super::Simulation;
use crate::sim::cluster::{Cluster, Effort, Totals};
use crate::sim::columns::Columns;
use crate::sim::journey::Way;
use crate::sim::partition::{Headcount, Partition, Partitioning, Standing, Territories};
use crate::sim::setup::Setup;
use crate::sim::{AgentId, Score};
use glam::Vec2;
use std::sync::Arc;

pub(super) struct Regions {
    pub cluster: Cluster,
    pub partition: Partition,
    pub territories: Arc<Territories>,
    /// Methods that divide the same crowd only to be scored.
    rivals: Vec<Partition>,
}

/// The regions of one moment, to rewind to.
pub(crate) struct KeptPartition {
    partition: Partition,
    /// By slot, so that those who have come since the last update have theirs too.
    standings: Vec<Standing>,
}

/// How the regions are doing.
pub(crate) struct Survey<'a> {
    pub partition: &'a Partition,
    pub rivals: &'a [Partition],
    /// Of each server in the last cycle, and of all so far. On a cluster the ranks have ledgers instead.
    pub efforts: Vec<Effort>,
    pub totals: Option<&'a Totals>,
}

impl Simulation {
    /// Starts the servers. A partition from `before` an edit goes on, if it was made with the same choices.
    pub(super) fn found_regions(&mut self, before: Option<&Setup>) {
        let (old, setup) = (self.regions.take(), self.setup.clone());
        self.registrar.unsent = None;
        let partitioning = setup.rules.partitioning.as_ref().filter(|_| !self.peers.are_any());
        let Some(Partitioning { regions, method, fitness, .. }) = partitioning else { return };
        let cluster = Cluster::new(*regions, &setup, self.database());
        let shift = before.map_or(Vec2::ZERO, |before| (before.world.origin - setup.world.origin).as_vec2());
        let was = before.and_then(|it| it.rules.partitioning.as_ref());
        let is_alike = was.is_some_and(|was| (was.regions, was.fitness, shift) == (*regions, *fitness, Vec2::ZERO));
        let is_same_method =
            was.is_some_and(|it| (it.method.kind.name, &it.method.values) == (method.kind.name, &method.values));
        let mut new = Regions {
            cluster,
            partition: Partition::new(method, *regions),
            territories: Arc::default(),
            rivals: Vec::new(),
        };
        if let Some(Regions { partition, rivals, .. }) = old {
            new.partition.succeed(&partition, shift);
            new.rivals.extend(rivals.into_iter().filter(|_| is_alike));
            if is_alike && is_same_method {
                new.partition = partition;
            }
        }
        self.regions = Some(new);
        self.divide();
    }

    pub(super) fn keep_partition(&self) -> Option<KeptPartition> {
        let partition = self.regions.as_ref()?.partition.duplicate(&self.setup.rules.partitioning.as_ref()?.method);
        Some(KeptPartition { partition, standings: self.agents.tickets.iter().map(|it| it.standing).collect() })
    }

    /// Starts the servers again, with everyone in the slot that they had then.
    pub(super) fn take_up_partition(&mut self, kept: &KeptPartition) {
        let Some(Partitioning { regions, method, .. }) = &self.setup.rules.partitioning else { return };
        let (cluster, partition) =
            (Cluster::new(*regions, &self.setup, self.database()), kept.partition.duplicate(method));
        let (is_new, territories) = (partition.means.updates == 0, partition.territories().into());
        self.regions = Some(Regions { cluster, partition, territories, rivals: Vec::new() });
        self.agents.tickets.iter_mut().zip(&kept.standings).for_each(|(ticket, &standing)| ticket.standing = standing);
        if is_new {
            self.divide();
        }
    }

    /// Brings what controllers keep back from the servers.
    pub(super) fn recall_minds(&mut self) {
        let Some(regions) = self.regions.take() else { return };
        for (columns, there) in regions.cluster.residents() {
            self.slot_of(columns.bodies[there].id).inspect(|&slot| self.agents.copy_mind(slot, columns, there));
        }
        self.regions = Some(regions);
    }

    /// The columns and the slot that hold what the controller of the agent in a `slot` keeps.
    pub(super) fn mind_of(&self, slot: usize) -> (&Columns, usize) {
        let mut residents = self.regions.iter().flat_map(|regions| regions.cluster.residents());
        let hosted = residents.find(|(columns, there)| columns.bodies[*there].id == self.agents.bodies[slot].id);
        hosted.unwrap_or((&self.agents, slot))
    }

    pub(super) fn partition(&mut self) {
        let interval = self.setup.rules.partitioning.as_ref().map_or(0.0, |it| it.interval);
        let interval = interval * self.station.as_ref().map_or(1.0, |station| station.census.coarseness());
        if self.clock.step.is_multiple_of(((interval / self.setup.step).round() as u32).max(1)) {
            if self.peers.are_any() { self.take_census() } else { self.divide() }
        }
    }

    /// That for a newcomer, if there are regions.
    pub(super) fn region_at(&self, point: Vec2) -> Option<u8> {
        let of_a_rank = self.station.as_ref().map(|station| station.census.districts.region_at(point));
        of_a_rank.or_else(|| Some(self.regions.as_ref()?.partition.region_at(point)))
    }

    /// On a cluster, they mark only those of a `roll`.
    pub(super) fn territories(&self, roll: &[(AgentId, u32)]) -> Option<Arc<Territories>> {
        let standings = roll.iter().map(|&(id, slot)| (id, self.agents.tickets[slot as usize].standing));
        let of_a_rank = self.station.as_ref().map(|it| it.census.partition.territories_with(standings).into());
        of_a_rank.or_else(|| Some(self.regions.as_ref()?.territories.clone()))
    }

    /// The servers hand over in the next step.
    fn divide(&mut self) {
        let present = self.roll().iter().filter(|&&(_, slot)| self.agents.journeys[slot as usize].way != Way::Left);
        let (ids, slots): (Vec<_>, Vec<_>) = present.map(|&(id, slot)| (id, slot as usize)).unzip();
        let positions = Vec::from_iter(slots.iter().map(|&slot| self.agents.motions[slot].position));
        let (Some(regions), Some(partitioning)) = (&mut self.regions, &self.setup.rules.partitioning) else { return };
        let (ground, seed, step) = (self.setup.world.bounds, self.clock.seed, self.clock.step);
        for partition in regions.rivals.iter_mut().chain([&mut regions.partition]) {
            partition.update(Headcount { ids: &ids, positions: &positions, ground, seed, step }, partitioning.fitness);
        }
        regions.territories = regions.partition.territories().into();
        for (slot, &standing) in slots.into_iter().zip(&regions.partition.standings) {
            self.agents.tickets[slot].standing = standing;
        }
    }

    /// Whether every known method also divides the crowd, for its score alone.
    pub(crate) fn score_rivals(&mut self, is_wanted: bool) {
        if let (Some(regions), Some(all)) = (&mut self.regions, &self.setup.rules.partitioning)
            && regions.rivals.is_empty() == is_wanted
        {
            regions.rivals =
                all.rivals.iter().filter(|_| is_wanted).map(|it| Partition::new(it, all.regions)).collect();
        }
    }

    /// The means over the partition's updates so far, if the scenario has regions.
    pub fn partition_score(&self) -> Option<Score> {
        Some(self.survey()?.partition.means.score)
    }

    pub(crate) fn survey(&self) -> Option<Survey<'_>> {
        if let Some(station) = &self.station {
            return Some(Survey {
                partition: &station.census.partition,
                rivals: &[],
                efforts: Vec::new(),
                totals: None,
            });
        }
        let Regions { cluster, partition, rivals, .. } = self.regions.as_ref()?;
        Some(Survey { partition, rivals, efforts: cluster.efforts().collect(), totals: Some(&cluster.totals) })
    }
}

#[cfg(test)]
impl Simulation {
    /// Those whom the regions' servers own, where those have them.
    pub(crate) fn residents(&self) -> impl Iterator<Item = (AgentId, Vec2)> {
        let residents = self.regions.iter().flat_map(|regions| regions.cluster.residents());
        residents.map(|(columns, slot)| (columns.bodies[slot].id, columns.motions[slot].position))
    }

    /// Each server's copy of the database.
    pub(crate) fn replicas(&self) -> impl Iterator<Item = &crate::sim::Database> {
        self.regions.iter().flat_map(|regions| regions.cluster.replicas())
    }
}
