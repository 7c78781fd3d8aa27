//! Takes a run up again from a checkpoint.

use super::{Checkpoint, Part, State, Workings};
use crate::sim::Simulation;
use crate::sim::cluster::Peers;
use crate::sim::columns::Columns;
use crate::sim::controllers::user::User;
use crate::sim::doors::Doors;
use crate::sim::grid::Grid;
use crate::sim::journey::Way;
use crate::sim::nav::{Navigator, Searches};
use crate::sim::server::Registrar;
use crate::sim::setup::Setup;
use crate::sim::simulation::migration::{Party, Wish};
use crate::sim::terrain::{Costs, Terrain};
use std::sync::Arc;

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
    /// Becomes what a checkpoint of a run of `setup` holds.
    pub(crate) fn restore(&mut self, setup: &Arc<Setup>, Checkpoint { mut state, workings, partition }: Checkpoint) {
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
        match partition.filter(|_| is_exact) {
            Some(kept) => self.take_up_partition(&kept),
            None => self.found_regions(None),
        }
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
        let people = self.agents.journeys.iter_mut().zip(&self.agents.motions);
        for (journey, motion) in people.filter(|(it, _)| !it.is_at_rest() && it.way != Way::Left) {
            let plan = &mut self.plans[journey];
            plan.forget_way();
            plan.start_over(journey, motion.position, self.clock);
        }
        self.index();
        self.terrain.face(&self.outbreaks.present, &self.navigator);
        self.set_out();
    }
}
