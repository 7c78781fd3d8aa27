//! The step, and the state that it works on.

mod apply;
mod carry;
mod checkpoint;
mod conduct;
mod death;
mod dossier;
mod excerpt;
mod ground;
mod layers;
mod migration;
mod overlays;
mod population;
mod regions;
mod report;
mod revise;
mod routes;
mod serve;
mod station;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use dossier::Dossier;
pub(crate) use excerpt::{Entry, Excerpt};
pub(crate) use overlays::{Overlay, draw_velocity, thinned};
pub(crate) use station::{Ledger, Shift};

use super::cluster::Peers;
use super::columns::Columns;
use super::commit::{Departure, let_out, move_everyone};
use super::controllers::remote::Orders;
use super::courtesy::Claims;
use super::doors::Doors;
use super::events::Timeline;
use super::grid::Grid;
use super::groups::Groups;
use super::nav::{Navigator, Searches};
use super::plans::Plans;
use super::roster::Roster;
use super::server::{Lodgings, Referee, Registrar};
use super::setup::Setup;
use super::sources::Sources;
use super::terrain::{Outbreaks, Terrain};
use super::timings::Timings;
use super::{AgentController, AgentId, Command, DebugDraw, Tally};
use conduct::Cue;
use cpu_time::ProcessTime;
use glam::Vec2;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// What every stage knows about the step.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub seed: u64,
    /// The steps taken so far.
    pub step: u32,
    /// Seconds.
    pub dt: f32,
}

impl Clock {
    pub fn seconds_since(self, step: u32) -> f32 {
        (self.step - step) as f32 * self.dt
    }
}

/// A crowd in its world. The same scenario, seed and commands give the same bits, with any number of threads,
/// regions or ranks.
///
/// A step spreads its work over the rayon thread pool that it is called in.
pub struct Simulation {
    setup: Arc<Setup>,
    clock: Clock,
    agents: Columns,
    plans: Plans,
    roster: Roster,
    /// The scenario's, and then that of the agents in the user's hands, once there is one.
    controllers: Vec<Arc<dyn AgentController>>,
    common_radius: Option<f32>,
    /// By slot: what the route stage wants, and what the controllers propose.
    preferred: Vec<Vec2>,
    proposed: Vec<Vec2>,
    /// Ids with their slots, ascending; made when someone asks.
    roll: OnceLock<Vec<(AgentId, u32)>>,
    grid: Grid,
    referee: Referee,
    registrar: Registrar,
    regions: Option<regions::Regions>,
    peers: Peers,
    station: Option<station::Station>,
    /// How wide the regions' border strips are in this step, in metres.
    reach: f32,
    navigator: Navigator,
    searches: Searches,
    terrain: Terrain,
    outbreaks: Outbreaks,
    /// If anyone walks on cells; and how many of their steps were refused in this cycle.
    lodgings: Option<Lodgings>,
    refused_steps: u64,
    groups: Groups,
    claims: Claims,
    sources: Sources,
    doors: Doors,
    timeline: Timeline,
    /// None if no crowd has levels of detail.
    focus: Option<Vec2>,
    commands: Vec<Command>,
    /// What outside clients ask for the next step.
    orders: Arc<Orders>,
    /// Whether the route stage has met anyone who is near an exit.
    may_anyone_leave: bool,
    /// Those of the last step, who are still in the columns.
    departures: Vec<Departure>,
    /// By id.
    corpses: Vec<death::Corpse>,
    fault: Option<String>,
    tally: Tally,
    hash_of_the_departed: u64,
    /// What the controllers drew in the last step.
    drawing: DebugDraw,
    timings: Timings,
    controller_timings: Timings,
    longest_step: Duration,
}

impl Simulation {
    pub(crate) fn new(setup: Arc<Setup>) -> Self {
        Self::among(Peers::default(), setup)
    }

    /// One rank of a run. The setup has at least as many regions as there are ranks.
    pub(crate) fn among(peers: Peers, setup: Arc<Setup>) -> Self {
        let starters = setup.take_starters();
        let [smallest, largest] = Setup::radius_span(setup.radii(&starters));
        let radii = Setup::size_classes(setup.radii(&starters));
        let mut navigator = Navigator::new(setup.clone(), setup.first_world.clone(), &radii, largest);
        Terrain::lay_layers(&mut navigator);
        let mut simulation = Self {
            clock: Clock { seed: setup.seed, step: 0, dt: setup.step as f32 },
            agents: Columns::for_controllers(&setup.controllers, setup.rules.needs_tickets()),
            plans: Plans::default(),
            roster: Roster::default(),
            controllers: setup.controllers.clone(),
            common_radius: (smallest == largest).then_some(largest),
            preferred: Vec::new(),
            proposed: Vec::new(),
            roll: OnceLock::new(),
            grid: Grid::new(setup.world.bounds),
            referee: Referee::default(),
            registrar: Registrar::new(setup.rules.catalogue.clone()),
            regions: None,
            peers,
            station: None,
            reach: 0.0,
            terrain: Terrain::new(&navigator),
            navigator,
            searches: Searches::new(setup.routing.pathfinder.build()),
            outbreaks: Outbreaks::default(),
            lodgings: None,
            refused_steps: 0,
            groups: Groups::default(),
            claims: Claims::default(),
            sources: Sources::new(&setup, largest),
            doors: Doors::new(&setup.doors, setup.first_world.clone()),
            timeline: Timeline::new(&setup),
            focus: setup.has_levels().then_some(setup.focus),
            commands: Vec::new(),
            orders: Arc::default(),
            may_anyone_leave: true,
            departures: Vec::new(),
            corpses: Vec::new(),
            fault: None,
            tally: Tally { left_by_exit: vec![0; setup.exits.len()], ..Tally::default() },
            hash_of_the_departed: 0,
            drawing: DebugDraw::default(),
            timings: Timings::default(),
            controller_timings: Timings::default(),
            longest_step: Duration::ZERO,
            setup: setup.clone(),
        };
        simulation.found_station();
        simulation.populate(starters);
        simulation.apply();
        simulation.index();
        if simulation.setup.has_cells() {
            simulation.start_on_cells();
            simulation.index();
        }
        simulation.set_out();
        simulation.found_regions(None);
        simulation.open_ledgers();
        simulation
    }

    /// Advances the crowd by one step, unless a controller fails: see [`Self::fault`].
    pub fn step(&mut self) {
        self.peers.announce(&Cue::Step(self.commands.iter().map(|it| it.0.clone()).collect(), self.orders.clone()));
        self.take_step();
    }

    fn take_step(&mut self) {
        let (start, budget) = (Instant::now(), self.setup.routing.budget);
        let processor = self.station.as_ref().map(|_| ProcessTime::now());
        self.peers.take_postage();
        self.registrar.updates.clear();
        let snapshot = self.terrain.wants_snapshot(&self.navigator, self.clock).then(|| self.shared_snapshot());
        self.timed("apply", Self::apply);
        self.timed("index", Self::index);
        if self.terrain.is_astir(&self.navigator, self.clock) {
            self.timed("terrain", |this| this.mind_the_terrain(snapshot));
        }
        let needs = self.timed("route", Self::route);
        self.timed("plan", |this| {
            this.plan(needs, budget);
            this.assign_controllers();
        });
        if self.setup.has_cells() {
            self.timed("cells", Self::glide);
        }
        if self.setup.rules.partitioning.is_some() {
            self.timed("exchange", Self::exchange);
        }
        // Everyone chooses before anyone moves, so no agent reacts to a half-moved crowd.
        self.fault = self.timed("steer", Self::steer);
        if self.fault.is_none() {
            self.timed("check", Self::check);
            self.timed("commit", Self::commit);
            self.timed("admit", Self::admit);
            if self.setup.rules.partitioning.is_some() {
                self.timed("partition", Self::partition);
            }
        }
        processor.inspect(|&processor| self.clock_out(start, processor));
        self.longest_step = self.longest_step.max(start.elapsed());
    }

    /// Queues a command for the start of the next step.
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(super) fn waiting_commands(&self) -> &[Command] {
        &self.commands
    }

    /// Takes back those that wait for the next step.
    pub(super) fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    /// Lets the controllers take up changes, such as a script that was saved. If any did, it forgets the fault.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.controllers.iter().filter(|controller| controller.refresh()).count() > 0;
        self.fault.take_if(|_| has_changed);
        has_changed
    }

    fn timed<T>(&mut self, stage: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let result = work(self);
        self.timings.add(stage, start.elapsed());
        result
    }

    fn index(&mut self) {
        self.departures.drain(..).for_each(|departure| self.plans.remove(departure.plan));
        self.index_with_strips();
        self.grid.update(&mut self.agents);
        self.roll.take();
    }

    fn commit(&mut self) {
        let Self { agents, proposed, plans, navigator, clock, .. } = self;
        self.departures =
            if self.may_anyone_leave { let_out(agents, proposed, clock.dt, plans, navigator) } else { Vec::new() };
        let stride = move_everyone(&mut self.agents.motions, &self.proposed, self.clock.dt, self.setup.instruction_set);
        self.departures.iter().for_each(|departure| self.grid.note_departure(departure.slot));
        let reports = self.peers.gather((self.departures.clone(), stride));
        self.grid.note_moves(reports.iter().map(|&(_, stride)| stride).fold(0.0, f32::max));
        for departure in reports.into_iter().flat_map(|(departures, _)| departures) {
            *departure.exit.map_or(&mut self.tally.vanished, |exit| &mut self.tally.left_by_exit[exit]) += 1;
            self.see_off(&departure, None);
        }
        self.clock.step += 1;
    }

    /// What every rank does for anyone who leaves, or has fallen at some spot.
    fn see_off(&mut self, &Departure { id, exit, hash, .. }: &Departure, fallen_at: Option<Vec2>) {
        self.hash_of_the_departed = self.hash_of_the_departed.wrapping_add(hash);
        match fallen_at {
            Some(_) => self.groups.note_loss(id),
            None => self.groups.note_departure(id, exit),
        }
        self.registrar.forget(id, fallen_at);
        // Strips go by slots, which closing up would shift.
        if fallen_at.is_some() || self.peers.are_any() {
            self.grid.note_change();
        }
    }
}
