//! What a scenario is read with, and the changes that are laid over it.

use super::Scenario;
use super::tree::{Node, Value};
use crate::Registry;
use crate::input::{InputError, has_extension};
use crate::record::is_same_place;
use crate::sim::registry::DEFAULT_CONTROLLER;
use crate::sim::simd::InstructionSet;
use std::path::Path;

/// Reads scenarios, with changes laid over them.
#[derive(Clone, Default)]
pub struct ScenarioLoader {
    registry: Registry,
    pub(super) controller: Option<String>,
    settings: Vec<(String, String)>,
    instruction_set: Option<String>,
    /// Whether a scenario may lack a crowd and a floor.
    pub(super) takes_drafts: bool,
    /// How many the run will have, if it is more than one. Each needs a region.
    pub(super) ranks: Option<usize>,
}

impl ScenarioLoader {
    /// A loader that knows Throng's own controllers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes controllers, representations and all else that has a name from `registry`.
    #[must_use]
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Gives every crowd this controller, or this `.lua` file. One that has it already keeps its parameters.
    #[must_use]
    pub fn controller(self, name: &str) -> Self {
        Self { controller: Some(name.into()), ..self }
    }

    /// Replaces one value, as `--set KEY=VALUE` does: `set("crowd.0.count", "500")`. An empty one removes the key.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }

    /// Steers with `avx512`, `avx2` or `portable` instead of the fastest there is. The results are the same.
    #[must_use]
    pub fn instruction_set(self, name: &str) -> Self {
        Self { instruction_set: Some(name.into()), ..self }
    }

    pub(crate) fn for_ranks(self, ranks: usize) -> Self {
        Self { ranks: (ranks > 1).then_some(ranks), ..self }
    }

    /// Reads the text of a scenario. Paths in it are relative to the current folder.
    pub fn parse(&self, text: &str) -> Result<Scenario, InputError> {
        self.read(text, Path::new("scenario"), None)
    }

    pub(super) fn for_drafts(self) -> Self {
        Self { takes_drafts: true, ..self }
    }

    fn has_changes(&self) -> bool {
        self.controller.is_some() || !self.settings.is_empty()
    }

    /// A loader that changes nothing in what it reads.
    pub(crate) fn without_changes(&self) -> Self {
        Self { controller: None, settings: Vec::new(), ..self.clone() }
    }

    /// A loader without the walls and the answers that were given for a trajectory file.
    pub(crate) fn without_import(&self) -> Self {
        let is_for_it = |key: &str| key.starts_with("replay.") || key != "seed" && super::open::GROUND.contains(&key);
        Self { settings: self.settings.iter().filter(|(key, _)| !is_for_it(key)).cloned().collect(), ..self.clone() }
    }

    pub(crate) fn known(&self) -> &Registry {
        &self.registry
    }

    /// A loader with only the settings that lie under one of `keys`.
    pub(super) fn only_setting(&self, keys: &[&str]) -> Self {
        let is_under = |setting: &str| setting.trim().split('.').next().is_some_and(|first| keys.contains(&first));
        Self { settings: self.settings.iter().filter(|(key, _)| is_under(key)).cloned().collect(), ..Self::default() }
    }

    /// A scenario's text with the changes worked in, which costs it its comments if there are any. Their paths then
    /// count from the scenario's folder too.
    pub(crate) fn changed_text(&self, text: &str, path: &Path) -> Result<String, InputError> {
        if !self.has_changes() {
            return Ok(text.into());
        }
        let (file, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        let mut tree = self.changed(Node::parse(text, &file)?, &file)?;
        super::bundle::for_each_path(&mut tree, "", folder, &mut |it| {
            Ok(it
                .strip_prefix(folder)
                .map_or_else(|_| super::bundle::in_full(it), |rest| rest.to_string_lossy().into()))
        })?;
        Ok(tree.to_text())
    }

    pub(super) fn changed(&self, mut tree: Node, file: &str) -> Result<Node, InputError> {
        let folder = Path::new(file).parent().unwrap_or(Path::new(""));
        for (name, key) in self.controller.iter().flat_map(|name| [(name, "crowd"), (name, "source")]) {
            let is_to_change =
                |crowd: &&mut Node| matches!(crowd.value, Value::Table(_)) && !names_controller(crowd, name, folder);
            for crowd in tree.items_of_mut(key).iter_mut().filter(is_to_change) {
                crowd.set(&["controller"], &Node::typed(name)).map_err(|cause| InputError::new(file, cause))?;
            }
        }
        for (key, value) in &self.settings {
            tree.set(&key.trim().split('.').collect::<Vec<_>>(), &Node::typed(value))
                .map_err(|cause| InputError::new(file, format!("cannot set {key}: {cause}")))?;
        }
        Ok(tree)
    }

    pub(super) fn chosen_instruction_set(&self) -> Result<InstructionSet, InputError> {
        let Some(name) = &self.instruction_set else { return Ok(InstructionSet::fastest()) };
        let available = InstructionSet::available();
        available.iter().copied().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|set| set.name()).collect();
            InputError::new(name, format!("this processor's instruction sets are {}", names.join(", ")))
        })
    }
}

/// Whether a crowd's table of controller parameters is for the controller `name`. Its own paths start from `folder`.
fn names_controller(crowd: &Node, name: &str, folder: &Path) -> bool {
    let Some(table @ Node { value: Value::Table(_), .. }) = crowd.get("controller") else { return false };
    let own = table.get("file").or(table.get("name")).and_then(Node::text).unwrap_or(DEFAULT_CONTROLLER);
    match Path::new(name) {
        script if has_extension(script, "lua") && script.is_file() => is_same_place(script, &folder.join(own)),
        _ => own.eq_ignore_ascii_case(name),
    }
}
