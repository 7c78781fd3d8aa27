//! What the window asks to see of a live simulation, and what it gets.

use super::chart::Chart;
use crate::sim::geometry::Bounds;
use crate::sim::roster::Roster;
use crate::sim::setup::Setup;
use crate::sim::simulation::{Dossier, Overlay, Trails};
use crate::sim::timings::Timings;
use crate::sim::{AgentId, DebugDraw, Simulation};
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Probe {
    pub overlays: Vec<Overlay>,
    /// The ground that they are wanted for.
    pub view: Option<Bounds>,
    pub agent: Option<AgentId>,
    pub counts_overlaps: bool,
    pub scores_rivals: bool,
}

impl Probe {
    pub fn view_for_controllers(&self) -> Option<Bounds> {
        self.view.filter(|_| self.overlays.contains(&Overlay::Controllers))
    }
}

pub(crate) struct Insight {
    /// The one that the snapshot's crowds, exits and doors are numbered by.
    pub setup: Arc<Setup>,
    pub roster: Roster,
    pub drawing: DebugDraw,
    pub dossier: Option<Dossier>,
    pub stages: Timings,
    /// Summed over all threads.
    pub controllers: Timings,
    pub overlaps: Option<usize>,
    pub chart: Chart,
}

impl Insight {
    pub fn new(simulation: &Simulation, probe: &Probe, trails: &mut Trails, chart: Chart) -> Self {
        let (stages, controllers) = simulation.timings();
        Self {
            setup: simulation.setup().clone(),
            roster: simulation.roster().clone(),
            drawing: probe.view.map(|view| simulation.draw(&probe.overlays, view, trails)).unwrap_or_default(),
            dossier: probe.agent.and_then(|id| simulation.dossier(id)),
            stages: stages.clone(),
            controllers: controllers.clone(),
            overlaps: probe.counts_overlaps.then(|| simulation.overlaps()),
            chart,
        }
    }
}
