//! Ground that thinks, after Banerjee, Abukmail and Kraemer, "Layered Intelligence for Agent-based Crowd Simulation",
//! SIMULATION 85, 2009. Hazards, jams, paint and the user's layers become costs, which every route follows.

mod bottleneck;
mod costs;
mod hazard;
mod jams;
pub(crate) mod layer;
mod obstacles;
mod recoil;
mod review;
mod solver;

pub(crate) use costs::{Costs, MOST_SLOWNESS, PETTY_TOLL};
pub(super) use hazard::Outbreaks;
pub use hazard::{Hazard, HazardKind};
pub(crate) use jams::Avoidance;
pub use layer::Layer;
pub(crate) use obstacles::{Dangers, OWN_MARGIN, Obstacles, ROUTE_MARGIN};
pub(super) use recoil::balk;
pub(crate) use review::LEAST_MARGIN;

use super::cluster::Peers;
use super::columns::Columns;
use super::grid::Grid;
use super::groups::Groups;
use super::nav::{Ground, Navigator};
use super::pace::Zones;
use super::plans::Plans;
use super::registry::Chosen;
use super::simulation::Clock;
use super::{DebugDraw, Snapshot};
use glam::Vec2;
use jams::Jams;
use obstacles::Obstacle;
use review::{COMMITMENT, Review};
use serde::{Deserialize, Serialize};
use solver::Solver;
use std::sync::Arc;

pub(crate) const PREFERENCE: &str = "preference";
/// From one look at the crowd to the next, in seconds.
const INTERVAL: f32 = 0.5;
/// Routes, and people themselves, allow for so many seconds of a hazard's growth.
const ROUTE_FORESIGHT: f64 = 3.0;
const OWN_FORESIGHT: f64 = 1.0;
/// For routes, obstacles grow by this much at a time, in metres, so that fields are not solved for next to nothing.
const GRAIN: f32 = 0.25;

/// What a scenario says of its ground.
pub(crate) struct Surface {
    pub preference: Arc<Zones>,
    pub layers: Vec<Chosen<dyn Layer, Ground>>,
    /// The cells that all fields share in a step.
    pub budget: u32,
    /// For those who walk on cells.
    pub paving: Paving,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Paving {
    /// The side of a cell, and the radius of the widest who stands on one, in metres.
    pub cell: f64,
    pub radius: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Terrain {
    /// As people see them, which is before their routes do.
    pub dangers: Dangers,
    jams: Option<Jams>,
    solver: Solver,
    /// Whether a door, an exit or the number of hazards has changed since the costs were last taken.
    has_news: bool,
    /// The last steps at which fields were being solved, and at which routes learnt that a hazard had gone.
    busy_at: u32,
    relieved_at: u32,
}

impl Terrain {
    /// Lays the scenario's layers on the navigator's costs.
    pub fn lay_layers(navigator: &mut Navigator) {
        let setup = navigator.setup().clone();
        let (Surface { preference, layers, .. }, ground) = (&setup.surface, Ground::new(setup.world.clone(), 0.0));
        if !preference.all.is_empty() {
            navigator.costs.layers.push((PREFERENCE, Box::new(layer::preference(preference.clone()))));
        }
        navigator.costs.layers.extend(layers.iter().map(|layer| (layer.kind.name, layer.build_on(&ground))));
    }

    pub fn new(navigator: &Navigator) -> Self {
        Self {
            dangers: Dangers::new(Vec::new(), navigator.world.clone()),
            jams: navigator.routing().congestion.map(|avoidance| Jams::new(avoidance, navigator)),
            solver: Solver::default(),
            has_news: true,
            busy_at: 0,
            relieved_at: 0,
        }
    }

    /// Gives one from a checkpoint its walls.
    pub fn settle_in(&mut self, navigator: &Navigator) {
        self.dangers = self.dangers.among(&navigator.world);
        self.solver.settle_in(navigator);
    }

    /// A door or an exit has changed.
    pub fn outdate(&mut self, navigator: &Navigator) {
        self.solver.drop_jobs();
        self.jams.iter_mut().for_each(|jams| jams.find_again(navigator));
        self.has_news = true;
    }

    /// Takes the hazards as they are in this step.
    pub fn face(&mut self, hazards: &[Hazard], navigator: &Navigator) {
        let seen = || hazards.iter().map(|hazard| Obstacle::from(hazard.after(OWN_FORESIGHT)));
        let Dangers { obstacles, world } = &self.dangers;
        if !seen().eq(obstacles.all.iter().copied()) || !Arc::ptr_eq(world, &navigator.world) {
            self.has_news |= hazards.len() != obstacles.all.len();
            self.dangers = Dangers::new(seen().collect(), navigator.world.clone());
        }
    }

    /// Whether [`Self::step`] has anything to do.
    pub fn is_astir(&self, navigator: &Navigator, clock: Clock) -> bool {
        self.jams.is_some() || !self.dangers.is_empty() || !navigator.costs.are_plain() || self.is_settling(clock)
    }

    /// Whether the costs have changed so lately that some may not have thought it over.
    fn is_settling(&self, clock: Clock) -> bool {
        self.busy_at > 0 && clock.seconds_since(self.busy_at) < 2.0 * COMMITMENT
    }

    /// Whether the next [`Self::step`] would show a snapshot to the scenario's layers.
    pub fn wants_snapshot(&self, navigator: &Navigator, clock: Clock) -> bool {
        navigator.costs.layers.iter().any(|(_, layer)| layer.watches_the_crowd())
            && is_due(clock)
            && self.solver.is_idle()
    }

    pub fn step(&mut self, navigator: &mut Navigator, crowd: Crowd<'_>, hazards: &[Hazard], clock: Clock) {
        if let Some(jams) = self.jams.as_mut().filter(|_| is_due(clock)) {
            jams.survey(&crowd, steps_between(clock) as f32 * clock.dt);
        }
        if (is_due(clock) || self.has_news) && self.solver.is_idle() {
            self.take_costs(navigator, &crowd, hazards, clock);
        }
        if !self.solver.is_idle() {
            self.solver.advance(navigator, navigator.setup().surface.budget);
            self.busy_at = clock.step;
        }
        let Costs { hazards, jams, .. } = &navigator.costs;
        if !hazards.is_empty() || !jams.is_empty() || self.is_settling(clock) {
            Review { navigator, groups: crowd.groups, clock, relieved_at: self.relieved_at }
                .hold(crowd.agents, crowd.plans);
        }
    }

    /// Before the first step, with no budget, so that people set out the right way.
    pub fn solve_at_once(&mut self, navigator: &mut Navigator, crowd: Crowd<'_>, hazards: &[Hazard], clock: Clock) {
        self.take_costs(navigator, &crowd, hazards, clock);
        while !self.solver.is_idle() {
            self.solver.advance(navigator, u32::MAX);
        }
    }

    fn take_costs(&mut self, navigator: &mut Navigator, crowd: &Crowd<'_>, hazards: &[Hazard], clock: Clock) {
        let hazards =
            Vec::from_iter(hazards.iter().map(|hazard| Obstacle::from(hazard.foreseen(ROUTE_FORESIGHT, GRAIN))));
        let (jams, costs) = (Vec::from_iter(self.jams.iter().flat_map(Jams::obstacles)), &mut navigator.costs);
        let is_gone = |old: &Obstacle| !hazards.iter().any(|new| new.at == old.at && new.inner >= old.inner);
        if costs.hazards.obstacles.all.iter().any(is_gone) {
            self.relieved_at = clock.step;
        }
        let updates = costs.layers.iter_mut().filter_map(|(_, layer)| Some(layer.update(crowd.snapshot.as_ref()?)));
        let have_changed = updates.fold(std::mem::take(&mut self.has_news), |any, one| any | one)
            || hazards != costs.hazards.obstacles.all
            || jams != costs.jams.all;
        if have_changed {
            (costs.hazards, costs.jams) = (Dangers::new(hazards, navigator.world.clone()).into(), Obstacles::new(jams));
            (self.busy_at, costs.edition) = (clock.step, costs.edition + 1);
        }
        self.solver.begin(navigator, crowd, have_changed);
    }

    /// Bends the preferred velocities of those who are close to a hazard.
    pub fn recoil(&self, agents: &mut Columns, grid: &Grid, preferred: &mut [Vec2]) {
        recoil::recoil(&self.dangers, agents, grid, preferred);
    }

    pub fn draw_bottlenecks(&self, drawing: &mut DebugDraw) {
        self.jams.iter().for_each(|jams| jams.draw(drawing));
    }
}

/// The people on the terrain.
pub(super) struct Crowd<'a> {
    pub agents: &'a mut Columns,
    pub plans: &'a mut Plans,
    pub grid: &'a Grid,
    pub groups: &'a Groups,
    pub peers: &'a Peers,
    /// If the layers want one.
    pub snapshot: Option<Snapshot>,
}

fn steps_between(clock: Clock) -> u32 {
    (INTERVAL / clock.dt).round().max(1.0) as u32
}

fn is_due(clock: Clock) -> bool {
    clock.step.is_multiple_of(steps_between(clock))
}
