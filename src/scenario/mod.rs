//! The scenario file: reading it, checking it, and placing its people. `docs/scenarios.md` describes the format.

mod assembly;
mod avatars;
pub(crate) mod backdrop;
pub(crate) mod built_in;
mod bundle;
mod cells;
mod choice;
pub(crate) mod code;
mod controllers;
mod crowds;
pub(crate) mod direction;
mod distribution;
mod events;
mod field;
mod fittings;
pub(crate) mod generators;
mod goals;
mod ground;
mod import;
mod lattice;
mod loader;
mod measures;
mod names;
mod objects;
mod open;
mod outline;
mod placement;
mod places;
mod plan;
pub(crate) mod problems;
mod production;
pub(crate) mod rendering;
pub(crate) mod replay;
mod rereader;
pub(crate) mod rooms;
mod routing;
#[cfg(test)]
mod run_tests;
pub(crate) mod scenery;
mod schemes;
pub(crate) mod server;
pub(crate) mod shapes;
mod starts;
pub(crate) mod terrain;
pub(crate) mod tree;
pub(crate) mod wkt;

pub(crate) use avatars::{USUAL_DETAIL, usual_detail};
pub(crate) use bundle::PATH_KEYS;
pub(crate) use field::LONGEST_DURATION;
pub(crate) use ground::{NO_FLOOR, find_footing, show_point};
pub(crate) use import::{is_character, written_area};
pub use loader::ScenarioLoader;
pub(crate) use production::Production;
pub(crate) use rereader::Rereader;

use crate::avatar::Casting;
use crate::sim::setup::Setup;
use crate::sim::{LiveSimulation, Simulation};
use rendering::Rendering;
use scenery::Scenery;
use std::sync::Arc;

/// A checked scenario, with everyone in their place. A [`ScenarioLoader`] makes one.
#[derive(Clone)]
pub struct Scenario {
    name: String,
    pub(crate) setup: Arc<Setup>,
    pub(crate) scenery: Scenery,
    pub(crate) casting: Casting,
    pub(crate) rendering: Rendering,
    pub(crate) backdrop: Option<backdrop::Backdrop>,
    /// Those that its crowds use.
    pub(crate) scripts: Vec<Arc<crate::script::ScriptFile>>,
    /// The TOML that it was read from, before any settings.
    pub(crate) text: Arc<str>,
    /// The same with them.
    pub(crate) tree: Arc<tree::Node>,
    pub(crate) gauges: Vec<crate::analysis::Gauge>,
    pub(crate) direction: direction::Direction,
    /// What it plays in place of a run.
    pub(crate) replay: Option<replay::Replay>,
    /// Where its files are unpacked, if it comes from a recording or a checkpoint.
    files: Option<Arc<tempfile::TempDir>>,
    /// What was left out or changed in reading a world.
    pub(crate) warnings: Vec<String>,
}

impl Scenario {
    /// The name of the built-in, or of the file less its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A simulation at its start.
    pub fn simulation(&self) -> Simulation {
        Simulation::new(self.setup.clone())
    }

    /// Whether it shows a run that goes on elsewhere.
    pub(crate) fn is_attached(&self) -> bool {
        matches!(self.replay, Some(replay::Replay { source: replay::Source::Server(_), .. }))
    }

    /// Its recording or its trajectories, if it has any, or else a new run; paused, and on a thread of its own. That
    /// calls `changed` after each new snapshot.
    pub fn play(&self, changed: impl Fn() + Send + 'static) -> Result<LiveSimulation, crate::InputError> {
        match &self.replay {
            Some(replay::Replay { source: replay::Source::Server(link), footage, .. }) => {
                LiveSimulation::attach(link.clone(), footage.clone(), changed)
            }
            Some(replay) => LiveSimulation::replay(replay.footage.clone(), changed),
            None => Ok(LiveSimulation::spawn(self.simulation(), changed)),
        }
    }
}
