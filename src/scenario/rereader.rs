//! Reads one version of a scenario after another, and keeps the work that an edit leaves untouched.

use super::assembly::Stages;
use super::replay::Opened;
use super::tree::{Node, quoted};
use super::{Scenario, ScenarioLoader};
use crate::input::InputError;
use crate::net::Link;
use crate::sim::world::World;
use std::path::Path;
use std::sync::Arc;

const PLAN_KEYS: [&str; 3] = ["seed", "world", "replay"];
/// A run keeps its routes for as long as it keeps its world, so these are all the keys that routes depend on.
const GROUND_KEYS: [&str; 11] =
    ["seed", "world", "room", "wall", "obstacle", "door", "exit", "zone", "routing", "terrain", "preference"];
/// With those, all that a simulation depends on.
const CROWD_KEYS: [&str; 11] =
    ["step", "duration", "focus", "camera", "crowd", "source", "code", "server", "object", "action", "event"];

/// Unlike a loader, it takes a scenario that has no crowd yet, or no floor.
pub(crate) struct Rereader {
    loader: ScenarioLoader,
    /// What the stages were made from.
    tree: Option<Arc<Node>>,
    stages: Stages,
}

impl Rereader {
    pub fn new(loader: ScenarioLoader) -> Self {
        Self { loader: loader.for_drafts(), tree: None, stages: Stages::default() }
    }

    /// Returns the text of a scenario that shows a server's run. Only this reader can read it.
    pub fn attach(&mut self, link: Arc<Link>) -> Result<String, InputError> {
        let (address, opened) = (quoted(&link.address), Opened::of_server(link)?);
        let text = format!("[replay]\nfile = {address}\n\n{}", opened.usual_tables());
        (self.tree, self.stages.footage) = (Some(Node::parse(&text, "")?.into()), Some(opened));
        Ok(text)
    }

    /// From now on, the loader's settings are no longer laid over the text.
    pub fn drop_settings(&mut self) {
        self.loader = self.loader.without_changes();
    }

    /// Makes the next reading open the scripts again.
    pub fn forget_scripts(&mut self) {
        self.stages.population = None;
    }

    /// Paths in `text` are relative to the folder of `path`.
    pub fn read(&mut self, text: &str, path: &Path) -> Result<(Scenario, Arc<Node>), InputError> {
        let file = path.display().to_string();
        let tree = Arc::new(self.loader.changed(Node::parse(text, &file)?, &file)?);
        let before = self.tree.replace(tree.clone());
        let are_kept =
            |keys: &[&str]| keys.iter().all(|key| before.as_ref().is_some_and(|it| it.get(key) == tree.get(key)));
        let Stages { footage, plan, ground, population } = &mut self.stages;
        footage.take_if(|_| !are_kept(&["replay"]));
        plan.take_if(|_| !are_kept(&PLAN_KEYS));
        ground.take_if(|_| !are_kept(&GROUND_KEYS) || !are_kept(&PLAN_KEYS));
        population.take_if(|_| ground.is_none() || !are_kept(&CROWD_KEYS));
        Ok((self.loader.read_tree(text, &tree, path, &[], &mut self.stages)?, tree))
    }

    /// The floor of the text that was read last, with its doors as they start, even if the rest was refused.
    pub fn world(&self) -> Option<&World> {
        Some(&self.stages.ground.as_ref()?.first_world)
    }
}
