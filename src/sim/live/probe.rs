//! What the window asks to see of a live simulation, and what it gets.

use super::chart::Chart;
use crate::sim::geometry::Bounds;
use crate::sim::roster::Roster;
use crate::sim::setup::Setup;
use crate::sim::simulation::{Dossier, Overlay};
use crate::sim::story::Playhead;
use crate::sim::timings::Timings;
use crate::sim::{AgentId, Command, DebugDraw, Simulation};
use std::collections::HashMap;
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
    /// The doors and exits that the next step is told to shut, or else to open.
    pub shutting: HashMap<String, bool>,
    /// The first and the last time that can be gone to.
    pub span: [f64; 2],
}

impl Insight {
    /// All that frames alone can tell.
    pub fn of_frames(playhead: &mut Playhead, probe: &Probe, setup: Arc<Setup>, span: [f64; 2]) -> Self {
        let drawing = probe.view.map(|view| playhead.draw(&probe.overlays, view)).unwrap_or_default();
        let (roster, dossier, stages, controllers, overlaps, chart, shutting) = Default::default();
        Self { setup, roster, drawing, dossier, stages, controllers, overlaps, chart, shutting, span }
    }

    pub fn with_simulation(self, simulation: &Simulation, probe: &Probe, chart: Chart) -> Self {
        let (stages, controllers) = simulation.timings();
        Self {
            roster: simulation.roster().clone(),
            dossier: probe.agent.and_then(|id| simulation.dossier(id)),
            stages: stages.clone(),
            controllers: controllers.clone(),
            overlaps: probe.counts_overlaps.then(|| simulation.overlaps()),
            shutting: simulation.waiting_commands().iter().filter_map(Command::barrier).collect(),
            chart,
            ..self
        }
    }
}
