//! Copies of the crowd, or of a part of it, from all ranks.

use super::Simulation;
use super::conduct::Cue;
use crate::sim::geometry::Bounds;
use crate::sim::packed::{Column, Packed};
use crate::sim::partition::Territories;
use crate::sim::random::scramble;
use crate::sim::{AgentId, Snapshot};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The share of an excerpt that those in view may take.
const FOR_THE_VIEW: f64 = 0.8;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Excerpt {
    All,
    Stalled,
    /// About `most` people at most: first those in the `view`, and then a sample of the rest.
    Thinned {
        view: Bounds,
        most: u64,
    },
}

/// What an outside client is told of one who is there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    pub id: AgentId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub preferred: Vec2,
    pub speed: f32,
    pub radius: f32,
    pub crowd: u16,
    /// 1 if the server's capacity has put its move off.
    pub is_deferred: u16,
}

impl Simulation {
    /// A copy of the crowd as it is now.
    pub fn snapshot(&self) -> Snapshot {
        self.excerpt(Excerpt::All)
    }

    pub(crate) fn excerpt(&self, excerpt: Excerpt) -> Snapshot {
        self.peers.announce(&Cue::Excerpt(excerpt));
        self.collect_excerpt(excerpt)
    }

    pub(super) fn collect_excerpt(&self, excerpt: Excerpt) -> Snapshot {
        let own = self.own_excerpt(excerpt);
        if self.peers.are_any() { merged(self.peers.collect(Packed::from(own))) } else { own }
    }

    /// Every rank gets it, for layers that watch the crowd.
    pub(super) fn shared_snapshot(&self) -> Snapshot {
        let own = self.own_excerpt(Excerpt::All);
        if self.peers.are_any() { merged(self.peers.gather(Packed::from(own))) } else { own }
    }

    fn own_excerpt(&self, excerpt: Excerpt) -> Snapshot {
        let id = |slot: usize| self.agents.bodies[slot].id;
        let roll_of = |is_wanted: &dyn Fn(usize) -> bool| {
            let slots = (0..self.agents.len()).filter(|&slot| self.agents.is_own(slot) && is_wanted(slot));
            let mut roll = Vec::from_iter(slots.map(|slot| (id(slot), slot as u32)));
            roll.sort_unstable();
            roll
        };
        match excerpt {
            Excerpt::All => self.with_the_dead(self.snapshot_of(self.roll()), |_, _| true),
            Excerpt::Stalled => self.snapshot_of(&roll_of(&|slot| self.status(slot).is_stalled())),
            Excerpt::Thinned { view, most } => {
                let is_kept = self.thinner(view, most);
                let living = self.snapshot_of(&roll_of(&|slot| is_kept(id(slot), self.agents.motions[slot].position)));
                let mut snapshot = self.with_the_dead(living, is_kept);
                snapshot.motors.retain(|(id, _)| self.peers.are_any() || snapshot.ids.binary_search(id).is_ok());
                snapshot
            }
        }
    }

    /// Each id draws one lot for good, so that the same people are kept from one step to the next.
    fn thinner(&self, view: Bounds, most: u64) -> impl Fn(AgentId, Vec2) -> bool + use<> {
        let living = self.agents.present().map(|slot| self.agents.motions[slot].position);
        let [seen] =
            self.peers.sum([living.chain(self.places_of_the_dead()).filter(|&it| view.contains(it)).count() as u64]);
        let (seen, most, all) = (seen as f64, most as f64, (self.tally.remaining() + self.tally.dead) as f64);
        let kept = seen.min((FOR_THE_VIEW * most).max(most - (all - seen)));
        let [inside, outside] =
            [kept / seen, (most - kept) / (all - seen)].map(|share| (share.min(1.0) * u64::MAX as f64) as u64);
        move |id, position| scramble(id.into()) <= if view.contains(position) { inside } else { outside }
    }

    fn snapshot_of(&self, roll: &[(AgentId, u32)]) -> Snapshot {
        let slots = || roll.iter().map(|&(_, slot)| slot as usize);
        let motions = || slots().map(|slot| self.agents.motions[slot]);
        let mut exits_taken = Vec::from_iter(self.departures.iter().filter_map(|it| Some((it.id, it.exit?))));
        exits_taken.sort_unstable();
        let territories = self.territories(roll);
        Snapshot {
            step: self.steps(),
            time: self.time(),
            dt: self.setup.step,
            origin: self.origin(),
            tally: self.tally.clone(),
            shut_exits: self.navigator.shut_exits.clone(),
            shut_doors: self.doors.are_shut().collect(),
            hazards: self.outbreaks.present.clone(),
            ids: roll.iter().map(|&(id, _)| id).collect(),
            positions: motions().map(|motion| motion.position.extend(0.0)).collect(),
            velocities: motions().map(|motion| motion.velocity).collect(),
            facings: slots().map(|slot| self.facing(slot)).collect(),
            statuses: slots().map(|slot| self.status(slot)).collect(),
            radii: slots().map(|slot| self.agents.bodies[slot].radius).collect(),
            crowds: slots().map(|slot| self.agents.bodies[slot].crowd).collect(),
            controllers: slots().map(|slot| self.agents.bodies[slot].controller).collect(),
            regions: territories
                .iter()
                .flat_map(|_| slots())
                .map(|it| self.agents.tickets[it].standing.region)
                .collect(),
            motors: self.database().motors().collect(),
            objects: self.database().whereabouts.clone(),
            stage: 0,
            territories,
            exits_taken,
        }
    }

    /// Everyone who is there, by ascending id.
    pub(crate) fn bulletin(&self) -> Vec<Entry> {
        self.peers.announce(&Cue::Bulletin);
        self.collect_bulletin()
    }

    pub(super) fn collect_bulletin(&self) -> Vec<Entry> {
        let agents = &self.agents;
        let mut own = Vec::new();
        let entries = self.roll().par_iter().with_min_len(4096).map(|&(id, slot)| {
            let (motion, body) = (agents.motions[slot as usize], agents.bodies[slot as usize]);
            Entry {
                id,
                position: motion.position,
                velocity: motion.velocity,
                preferred: self.preferred[slot as usize],
                speed: body.speed,
                radius: body.radius,
                crowd: body.crowd,
                is_deferred: (self.setup.rules.capacity.is_some() && agents.tickets[slot as usize].is_deferred())
                    .into(),
            }
        });
        entries.collect_into_vec(&mut own);
        let mut gone = Vec::from_iter(self.departures.iter().map(|departure| departure.id));
        gone.sort_unstable();
        own.retain(|entry| gone.binary_search(&entry.id).is_err());
        let all = self.peers.collect(Column(own)).into_iter().map(|it| it.0).reduce(|mut all, more| {
            all.extend(more);
            all
        });
        let mut all = all.unwrap_or_default();
        // A stable sort merges runs that ascend.
        all.sort_by_key(|entry| entry.id);
        all
    }
}

/// All but the people is as the first has it.
fn merged(parts: Vec<Packed>) -> Snapshot {
    let parts = Vec::from_iter(parts.into_iter().map(|part| part.unpack().expect("a rank packs whole columns")));
    let Some(mut all) = parts.first().map(Snapshot::deserted) else { return Snapshot::default() };
    let rows = (0..)
        .zip(&parts)
        .flat_map(|(part, it): (u8, _)| it.ids.iter().zip(0_u32..).map(move |(&id, row)| (id, part, row)));
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|&(id, ..)| id);
    rows.into_iter().for_each(|(_, part, row)| all.push(&parts[usize::from(part)], row as usize));
    all.exits_taken = parts.iter().flat_map(|part| &part.exits_taken).copied().collect();
    all.exits_taken.sort_unstable();
    all.motors.retain(|(id, _)| all.ids.binary_search(id).is_ok());
    all.territories = Territories::joined(parts.iter().filter_map(|part| part.territories.as_deref())).map(Into::into);
    all
}
