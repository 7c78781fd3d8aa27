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

/// The text of a script.
#[derive(Clone)]
pub(crate) struct Listing {
    /// What messages call it: its file, if it has one.
    label: String,
    pub text: String,
}

impl Listing {
    pub fn of_file(path: &Path, text: String) -> Self {
        Self { label: path.display().to_string(), text }
    }

    /// With no file at `path`, its `name` may be that of a text that the scenario carries, or of an example.
    pub fn find(path: &Path, name: &str, carried: &BTreeMap<String, String>) -> Result<Self, InputError> {
        let example = EXAMPLES.iter().find(|(other, _)| *other == name);
        let (label, text) = match (path.exists(), carried.get(name), example) {
            (false, Some(text), _) => (format!("[code] {name}"), text.as_str()),
            (false, None, Some(&(_, text))) => (format!("the built-in {name}"), text),
            _ => return Ok(Self::of_file(path, read_text(path)?)),
        };
        Ok(Self { label, text: text.into() })
    }

    /// Those that it declares, if it compiles.
    pub fn parameters(&self) -> Result<Vec<Parameter>, InputError> {
        Ok(declarations::read(self, &ParameterValues(Vec::new()))?.parameters)
    }
}

/// A script that compiles, and the parameters that it declares.
pub(crate) struct ScriptFile {
    /// Where it is, or would be if it were saved.
    pub path: PathBuf,
    /// What the scenario calls it.
    pub name: String,
    pub listing: Listing,
    pub parameters: Vec<Parameter>,
}

impl ScriptFile {
    pub fn new(path: &Path, name: &str, listing: Listing) -> Result<Self, InputError> {
        Ok(Self { path: path.into(), name: name.into(), parameters: listing.parameters()?, listing })
    }

    /// Parameters that are not `given` take the script's defaults, also when a save changes those.
    pub fn controller(&self, given: ParameterValues, crowds: &[&str]) -> Result<Script, InputError> {
        Script::new(&self.path, self.listing.clone(), given, crowds)
    }
}
