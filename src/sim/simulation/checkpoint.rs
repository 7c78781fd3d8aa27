//! All of a simulation's state between two steps. Files name its fields, and those of the types within it: so add to
//! them with `#[serde(default)]`, and rename none.

use super::Simulation;
use super::conduct::Cue;
use super::death::Corpse;
use super::migration::{LARGEST_PARTY, Party};
use crate::sim::cluster::Peers;
use crate::sim::columns::Columns;
use crate::sim::commit::Departure;
use crate::sim::controllers::user::User;
use crate::sim::courtesy::Claims;
use crate::sim::doors::{self, Doors};
use crate::sim::events::Timeline;
use crate::sim::grid::Grid;
use crate::sim::groups::Groups;
use crate::sim::journey::Way;
use crate::sim::nav::{Backlog, Bearings, Navigator, Searches};
use crate::sim::plans::{Plan, Plans};
use crate::sim::roster::Roster;
use crate::sim::server::{Registrar, Request};
use crate::sim::setup::Setup;
use crate::sim::sources::Sources;
use crate::sim::terrain::{Costs, Outbreaks, Terrain};
use crate::sim::{Database, Goal, Hazard, Tally, Task};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub state: State,
    /// Without them everyone finds their way anew, and the run goes on alike but not to the bit.
    pub workings: Option<Workings>,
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

impl State {
    /// Whether all its numbers mean something in a setup, as far as one rank takes them up.
    pub fn fits(&self, setup: &Setup, peers: &Peers) -> bool {
        let controllers = setup.controllers.len() + usize::from(self.has_user);
        let is_crowd = |crowd: u16| usize::from(crowd) < setup.crowds.len();
        let fit = |agents: &Columns, goals: &[Wish]| {
            agents.memory_stride == Columns::for_controllers(&setup.controllers, false).memory_stride
                && agents.bodies.iter().all(|body| is_crowd(body.crowd) && usize::from(body.controller) < controllers)
                && goals.iter().all(|goal| !matches!(goal, &Wish::OfCrowd(crowd) if !is_crowd(crowd)))
        };
        (self.doors.len(), self.shut_exits.len()) == (setup.doors.len(), setup.exits.len())
            && fit(&self.agents, &self.goals)
            && share_of(&self.parts, peers).all(|party| party.is_some_and(|it| fit(&it.agents, &it.goals)))
    }
}

/// Ranks take the parts in turn. People then go where the first partition sends them.
fn share_of(parts: &[Part], peers: &Peers) -> impl Iterator<Item = Option<Party>> {
    parts.iter().skip(peers.rank()).step_by(peers.ranks()).map(Part::unpack)
}

impl Simulation {
    /// One that goes on to the bit. There is none while a search straddles a change of the costs.
    pub(crate) fn checkpoint(&mut self) -> Option<Checkpoint> {
        self.searches.can_be_resumed(&self.navigator).then(|| self.any_checkpoint())?
    }

    /// That, or else one whose routes have to be found anew.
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
        Some(Checkpoint { state, workings: self.searches.can_be_resumed(&self.navigator).then_some(workings) })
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

    /// Becomes what a checkpoint of a run of `setup` holds. Its regions are divided anew.
    pub(crate) fn restore(&mut self, setup: &Arc<Setup>, Checkpoint { mut state, workings }: Checkpoint) {
        self.restore_routes(setup, &state, workings.is_some());
        for (plan, wish) in state.plans.all.iter_mut().zip(state.goals) {
            plan.goal = wish.goal(setup);
        }
        state.agents.reissue_tickets(setup.rules.needs_tickets());
        Arc::make_mut(&mut state.database).catalogue = setup.rules.catalogue.clone();
        self.registrar = Registrar::default();
        self.registrar.database = state.database;
        (self.registrar.queue, self.registrar.hazards) = (state.requests, state.new_hazards);
        self.doors = Doors::restored(state.doors, &setup.doors, &setup.world, &self.navigator.world);
        self.controllers = setup.controllers.clone();
        self.controllers.extend(state.has_user.then(|| Arc::new(User::default()) as _));
        (self.setup, self.clock.step, self.common_radius) = (setup.clone(), state.step, state.common_radius);
        (self.agents, self.preferred, self.plans) = (state.agents, state.preferred, state.plans);
        (self.roster, self.groups, self.claims) = (state.roster, state.groups, state.claims);
        (self.sources, self.timeline, self.outbreaks) = (state.sources, state.timeline, state.outbreaks);
        (self.focus, self.departures, self.corpses) = (state.focus, state.departures, state.corpses);
        (self.tally, self.hash_of_the_departed) = (state.tally, state.hash_of_the_departed);
        (self.roll, self.regions, self.commands, self.fault, self.lodgings, self.refused_steps) = Default::default();
        let is_exact = workings.is_some();
        match workings {
            Some(workings) => self.take_up(workings),
            None => self.forget_workings(),
        }
        self.take_share(&state.parts);
        if is_exact {
            self.prepare_routes()
        } else {
            self.start_afresh()
        }
        self.found_regions(None);
    }

    /// Keeps this rank's share of the people, wherever in the checkpoint they were.
    fn take_share(&mut self, parts: &[Part]) {
        if self.agents.len() > 0 && !self.peers.are_any() {
            return;
        }
        let (rank, ranks) = (self.peers.rank(), self.peers.ranks());
        let all = self.agents.len();
        self.let_go(&Vec::from_iter(self.agents.present().filter(|slot| slot * ranks / all != rank)));
        share_of(parts, &self.peers.clone()).flatten().for_each(|party| self.welcome(party));
        self.agents.reissue_tickets(self.setup.rules.needs_tickets());
        self.corpses.retain(|_| rank == 0);
        self.sort_corpses();
        self.departures.drain(..).for_each(|departure| self.plans.remove(departure.plan));
        self.grid.sort_along(&mut self.agents, &mut self.preferred);
        self.found_station();
        self.take_census();
        self.grid.note_change();
        self.index();
    }

    /// Meshes and plain fields are kept if they still hold, which makes rewinding quick.
    fn restore_routes(&mut self, setup: &Arc<Setup>, state: &State, may_keep: bool) {
        let are_shut = || state.doors.iter().map(|door| door.is_shut());
        let is_same_floor = Arc::ptr_eq(&self.setup, setup) && self.doors.are_shut().eq(are_shut());
        if !(may_keep && is_same_floor && self.navigator.radii() == state.size_classes) {
            let world = setup.world_with(are_shut());
            self.navigator = Navigator::new(setup.clone(), world, &state.size_classes, state.largest_radius);
        }
        for (exit, &is_shut) in state.shut_exits.iter().enumerate() {
            self.navigator.set_exit(exit, is_shut);
        }
        self.navigator.costs = Costs::plain(self.navigator.world.clone());
        Terrain::lay_layers(&mut self.navigator);
        self.navigator.costs.layers.iter_mut().zip(&state.layers).for_each(|((_, layer), saved)| layer.restore(saved));
    }

    fn take_up(&mut self, Workings { grid, bearings, terrain, searches, has_lodgings }: Workings) {
        self.navigator.take_bearings(bearings);
        (self.grid, self.terrain) = (grid, terrain);
        self.terrain.settle_in(&self.navigator);
        self.searches = Searches::resumed(searches, &self.navigator);
        self.lodgings = has_lodgings.then(|| self.new_lodgings());
    }

    fn forget_workings(&mut self) {
        (self.grid, self.terrain) = (Grid::new(self.setup.world.bounds), Terrain::new(&self.navigator));
        self.searches = Searches::new(self.setup.routing.pathfinder.build());
    }

    fn start_afresh(&mut self) {
        for journey in self.agents.journeys.iter_mut().filter(|it| !it.is_at_rest() && it.way != Way::Left) {
            self.plans[journey].forget_way();
            journey.restart(self.clock.step);
        }
        self.index();
        self.terrain.face(&self.outbreaks.present, &self.navigator);
        self.set_out();
    }
}
