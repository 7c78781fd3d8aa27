//! Controllers written in Lua. `docs/scripts.md` describes what they see.

mod controller;
mod dealings;
mod declarations;
mod machine;
mod sandbox;
mod state;

use crate::input::{InputError, read_text};
use crate::sim::{Parameter, ParameterValues};
use controller::Script;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use state::describe as describe_state;

/// The name of the controller.
pub(crate) const SCRIPT: &str = "script";

/// The names and texts of the scripts that come with Throng.
pub(crate) const EXAMPLES: [(&str, &str); 4] = [
    ("keep-right.lua", include_str!("../../assets/scripts/keep-right.lua")),
    ("flock.lua", include_str!("../../assets/scripts/flock.lua")),
    ("startle.lua", include_str!("../../assets/scripts/startle.lua")),
    ("shopper.lua", include_str!("../../assets/scripts/shopper.lua")),
];

/// A script that compiles, and the parameters that it declares.
pub(crate) struct ScriptFile {
    pub path: PathBuf,
    /// What the scenario calls it.
    pub name: String,
    pub text: String,
    pub parameters: Vec<Parameter>,
}

impl ScriptFile {
    /// With no file at `path`, its `name` may be that of a text that the scenario carries, or of an example.
    pub fn read(path: &Path, name: &str, carried: &BTreeMap<String, String>) -> Result<String, InputError> {
        let example = EXAMPLES.iter().find(|(other, _)| *other == name).map(|&(_, text)| text);
        let text = carried.get(name).map(String::as_str).or(example).filter(|_| !path.exists());
        text.map_or_else(|| read_text(path), |text| Ok(text.into()))
    }

    pub fn new(path: &Path, name: &str, text: String) -> Result<Self, InputError> {
        let parameters = declarations::read(path, &text, &ParameterValues(Vec::new()))?.parameters;
        Ok(Self { path: path.into(), name: name.into(), text, parameters })
    }

    /// Parameters that are not `given` take the script's defaults, also when a save changes those.
    pub fn controller(&self, given: ParameterValues, crowds: &[&str]) -> Result<Script, InputError> {
        Script::new(&self.path, &self.text, given, crowds)
    }
}
