//! All of a simulation's state between two steps. Files name its fields, and those of the types within it: so add to
//! them with `#[serde(default)]`, and rename none.

use super::Simulation;
use super::death::Corpse;
use crate::sim::columns::Columns;
use crate::sim::commit::Departure;
use crate::sim::controllers::user::User;
use crate::sim::courtesy::Claims;
use crate::sim::doors::{self, Doors, world_without};
use crate::sim::events::Timeline;
use crate::sim::grid::Grid;
use crate::sim::groups::Groups;
use crate::sim::journey::Way;
use crate::sim::nav::{Backlog, Bearings, Navigator, Searches};
use crate::sim::plans::Plans;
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

#[derive(Clone, Serialize, Deserialize)]
enum Wish {
    OfCrowd(u16),
    Task(Task),
}

impl State {
    /// Whether all its numbers mean something in a setup.
    pub fn fits(&self, setup: &Setup) -> bool {
        let (agents, controllers) = (&self.agents, setup.controllers.len() + usize::from(self.has_user));
        let is_crowd = |crowd: u16| usize::from(crowd) < setup.crowds.len();
        agents.memory_stride == Columns::for_controllers(&setup.controllers, false).memory_stride
            && (self.doors.len(), self.shut_exits.len()) == (setup.doors.len(), setup.exits.len())
            && agents.bodies.iter().all(|body| is_crowd(body.crowd) && usize::from(body.controller) < controllers)
            && self.goals.iter().all(|goal| !matches!(goal, &Wish::OfCrowd(crowd) if !is_crowd(crowd)))
    }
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
        let address = |goal: &Arc<dyn Goal>| Arc::as_ptr(goal).addr();
        let crowds = HashMap::<_, _>::from_iter(self.setup.crowds.iter().map(|it| address(&it.goal)).zip(0..=u16::MAX));
        let wish =
            |goal| crowds.get(&address(goal)).map_or_else(|| Wish::Task(Task::of(&**goal)), |&it| Wish::OfCrowd(it));
        let state = State {
            step: self.clock.step,
            agents: self.agents.clone(),
            preferred: self.preferred.clone(),
            plans: self.plans.clone(),
            goals: self.plans.all.iter().map(|plan| wish(&plan.goal)).collect(),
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
            groups: self.groups.clone(),
            claims: self.claims.clone(),
            sources: self.sources.clone(),
            doors: self.doors.states.clone(),
            shut_exits: self.navigator.shut_exits.clone(),
            timeline: self.timeline.clone(),
            focus: self.focus,
            departures: self.departures.clone(),
            corpses: self.corpses.clone(),
            tally: self.tally.clone(),
            hash_of_the_departed: self.hash_of_the_departed,
        };
        let workings = Workings {
            grid: self.grid.lean_copy(),
            bearings: self.navigator.bearings(),
            terrain: self.terrain.clone(),
            searches: self.searches.backlog.clone(),
            has_lodgings: self.lodgings.is_some(),
        };
        Some(Checkpoint { state, workings: self.searches.can_be_resumed(&self.navigator).then_some(workings) })
    }

    /// Becomes what a checkpoint of a run of `setup` holds. Its regions are divided anew.
    pub(crate) fn restore(&mut self, setup: &Arc<Setup>, Checkpoint { mut state, workings }: Checkpoint) {
        self.restore_routes(setup, &state, workings.is_some());
        for (plan, wish) in state.plans.all.iter_mut().zip(state.goals) {
            plan.goal = match wish {
                Wish::OfCrowd(crowd) => setup.crowds[usize::from(crowd)].goal.clone(),
                Wish::Task(task) => Arc::new(task),
            };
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
        match workings {
            Some(workings) => self.take_up(workings),
            None => self.start_afresh(),
        }
        self.found_regions(None);
    }

    /// Meshes and plain fields are kept if they still hold, which makes rewinding quick.
    fn restore_routes(&mut self, setup: &Arc<Setup>, state: &State, may_keep: bool) {
        let are_shut = || state.doors.iter().map(|door| door.is_shut());
        let is_same_floor = Arc::ptr_eq(&self.setup, setup) && self.doors.are_shut().eq(are_shut());
        if !(may_keep && is_same_floor && self.navigator.radii() == state.size_classes) {
            let world =
                world_without(&setup.world, setup.doors.iter().zip(are_shut()).filter(|it| it.1).map(|it| it.0));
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
        self.prepare_routes();
    }

    fn start_afresh(&mut self) {
        (self.grid, self.terrain) = (Grid::new(self.setup.world.bounds), Terrain::new(&self.navigator));
        self.searches = Searches::new(self.setup.routing.pathfinder.build());
        for journey in self.agents.journeys.iter_mut().filter(|it| !it.is_at_rest() && it.way != Way::Left) {
            self.plans[journey].forget_way();
            journey.restart(self.clock.step);
        }
        self.index();
        self.terrain.face(&self.outbreaks.present, &self.navigator);
        self.set_out();
    }
}
