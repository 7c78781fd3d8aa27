//! The scenario file: reading it, checking it, and placing its people. `docs/scenarios.md` describes the format.

mod avatars;
pub(crate) mod built_in;
mod cells;
mod choice;
mod controllers;
mod crowds;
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
mod open;
mod outline;
mod placement;
mod places;
mod plan;
pub(crate) mod problems;
pub(crate) mod rendering;
mod routing;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "only the renderer looks"))]
pub(crate) mod scenery;
pub(crate) mod shapes;
mod starts;
mod tree;
mod wkt;

pub(crate) use avatars::usual_detail;
pub(crate) use ground::{find_footing, show_point};
pub(crate) use import::is_character;
pub use loader::ScenarioLoader;

use crate::avatar::Casting;
use crate::sim::Simulation;
use crate::sim::setup::Setup;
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
    #[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "only the renderer looks"))]
    pub(crate) rendering: Rendering,
    /// The TOML that it was read from, before any settings.
    pub(crate) text: Arc<str>,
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
}
