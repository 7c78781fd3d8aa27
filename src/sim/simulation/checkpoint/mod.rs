//! All of a simulation's state between two steps. Files name its fields, and those of the types within it: so add to
//! them with `#[serde(default)]`, and rename none.

mod restore;

use super::Simulation;
use super::conduct::Cue;
use super::death::Corpse;
use super::migration::{LARGEST_PARTY, Party, Wish};
use super::regions::KeptPartition;
use crate::sim::columns::Columns;
use crate::sim::commit::Departure;
use crate::sim::courtesy::Claims;
use crate::sim::events::Timeline;
use crate::sim::grid::Grid;
use crate::sim::groups::Groups;
use crate::sim::nav::{Backlog, Bearings};
use crate::sim::plans::Plans;
use crate::sim::roster::Roster;
use crate::sim::server::Request;
use crate::sim::sources::Sources;
use crate::sim::terrain::{Outbreaks, Terrain};
use crate::sim::{Database, Hazard, Tally, doors};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub state: State,
    /// Without them everyone finds their way anew, and the run goes on alike but not to the bit.
    pub workings: Option<Workings>,
    /// No file has it. Without it the regions are divided anew.
    pub partition: Option<Arc<KeptPartition>>,
}

/// What every later version takes up.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub step: u32,
    agents: Columns,
    preferred: Vec<Vec2>,
    plans: Plans,
    /// One for each plan.
    goals: Vec<Wish>,
    roster: Roster,
    has_user: bool,
    common_radius: Option<f32>,
    largest_radius: f32,
    size_classes: Vec<f32>,
    database: Arc<Database>,
    requests: Vec<Request>,
    new_hazards: Vec<Hazard>,
    outbreaks: Outbreaks,
    layers: Vec<ByteBuf>,
    groups: Groups,
    claims: Claims,
    sources: Sources,
    doors: Vec<doors::State>,
    shut_exits: Vec<bool>,
    timeline: Timeline,
    focus: Option<Vec2>,
    departures: Vec<Departure>,
    corpses: Vec<Corpse>,
    tally: Tally,
    hash_of_the_departed: u64,
    /// From a cluster, everyone is in these and not in the above, so that no rank has to unpack them all.
    #[serde(default)]
    parts: Vec<Part>,
}

/// A [`Party`] as MessagePack with named fields, compressed by LZ4.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Part(ByteBuf);

impl Part {
    fn of(party: &Party) -> Self {
        Self(lz4_flex::compress_prepend_size(&rmp_serde::to_vec_named(party).expect("a party is plain data")).into())
    }

    fn unpack(&self) -> Option<Party> {
        /// No LZ4 block unpacks to more times its size.
        const MOST_GROWTH: usize = 256;
        let (size, packed) = lz4_flex::block::uncompressed_size(&self.0).ok()?;
        rmp_serde::from_slice(&lz4_flex::decompress(packed, size.min(MOST_GROWTH * packed.len())).ok()?).ok()
    }
}

/// What holds only for the meshes and methods of the version that wrote it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Workings {
    grid: Grid,
    bearings: Bearings,
    terrain: Terrain,
    searches: Backlog,
    has_lodgings: bool,
}

impl Simulation {
    /// One that goes on to the bit. There is none while a search straddles a change of the costs.
    pub(crate) fn checkpoint(&mut self) -> Option<Checkpoint> {
        self.searches.can_be_resumed(&self.navigator).then(|| self.any_checkpoint())?
    }

    /// The same with its regions, for a run that is wound back.
    pub(crate) fn checkpoint_in_memory(&mut self) -> Option<Checkpoint> {
        self.checkpoint().map(|checkpoint| Checkpoint { partition: self.keep_partition().map(Arc::new), ..checkpoint })
    }

    /// One that goes on to the bit, or else one whose routes have to be found anew.
    pub(crate) fn any_checkpoint(&mut self) -> Option<Checkpoint> {
        if self.fault.is_some() {
            return None;
        }
        self.recall_minds();
        let mut state = State {
            step: self.clock.step,
            agents: self.agents.none_alike(),
            preferred: Vec::new(),
            plans: Plans::default(),
            goals: Vec::new(),
            roster: self.roster.clone(),
            has_user: self.controllers.len() > self.setup.controllers.len(),
            common_radius: self.common_radius,
            largest_radius: self.navigator.largest_radius,
            size_classes: self.navigator.radii(),
            database: self.registrar.database.clone(),
            requests: self.registrar.queue.clone(),
            new_hazards: self.registrar.hazards.clone(),
            outbreaks: self.outbreaks.clone(),
            layers: self.navigator.costs.layers.iter().map(|(_, layer)| layer.save().into()).collect(),
            groups: self.groups.without_families(),
            claims: Claims::default(),
            sources: self.sources.clone(),
            doors: self.doors.states.clone(),
            shut_exits: self.navigator.shut_exits.clone(),
            timeline: self.timeline.clone(),
            focus: self.focus,
            departures: Vec::new(),
            corpses: Vec::new(),
            tally: self.tally.clone(),
            hash_of_the_departed: self.hash_of_the_departed,
            parts: Vec::new(),
        };
        self.put_people_into(&mut state);
        let workings = Workings {
            grid: if self.peers.are_any() { Grid::new(self.setup.world.bounds) } else { self.grid.lean_copy() },
            bearings: self.navigator.bearings(),
            terrain: self.terrain.clone(),
            searches: self.searches.backlog.clone(),
            has_lodgings: self.lodgings.is_some(),
        };
        let workings = self.searches.can_be_resumed(&self.navigator).then_some(workings);
        Some(Checkpoint { state, workings, partition: None })
    }

    fn put_people_into(&self, state: &mut State) {
        if self.peers.are_any() {
            self.peers.announce(&Cue::Checkpoint);
            state.timeline.reactions.clear();
            for (parts, corpses) in self.collect_parts() {
                state.parts.extend(parts);
                state.corpses.extend(corpses);
            }
            return;
        }
        (state.agents, state.preferred) = (self.agents.clone(), self.preferred.clone());
        (state.plans, state.goals) = (self.plans.clone(), Wish::of_all(&self.plans.all, &self.setup));
        (state.groups, state.claims) = (self.groups.clone(), self.claims.clone());
        (state.departures, state.corpses) = (self.departures.clone(), self.corpses.clone());
    }

    pub(super) fn collect_parts(&self) -> Vec<(Vec<Part>, Vec<Corpse>)> {
        let slots = Vec::from_iter(self.agents.present());
        let parts = slots.chunks(LARGEST_PARTY).map(|slots| Part::of(&self.party_of(slots)));
        self.peers.collect((parts.collect(), self.corpses.clone()))
    }
}
