//! A script as a controller, which takes up each save of its file.

use super::machine::Machine;
use super::{Listing, declarations};
use crate::input::{InputError, read_text};
use crate::panics::lock;
use crate::sim::{Actions, AgentController, Batch, ParameterValues};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

pub(crate) struct Script {
    path: PathBuf,
    given: ParameterValues,
    crowds: Vec<String>,
    version: Mutex<Version>,
}

/// The file as it was last saved.
struct Version {
    listing: Listing,
    /// How far it looks, or why it cannot run.
    range: Result<f32, InputError>,
    /// Those that no thread is using.
    machines: Vec<Machine>,
}

impl Version {
    fn new(listing: Listing, given: &ParameterValues) -> Self {
        Self { range: declarations::read(&listing, given).map(|it| it.range), listing, machines: Vec::new() }
    }
}

impl Script {
    pub(super) fn new(
        path: &Path,
        listing: Listing,
        given: ParameterValues,
        crowds: &[&str],
    ) -> Result<Self, InputError> {
        let version = Version::new(listing, &given);
        version.range.clone()?;
        let crowds = crowds.iter().map(|&name| name.into()).collect();
        Ok(Self { path: path.into(), given, crowds, version: Mutex::new(version) })
    }

    fn version(&self) -> MutexGuard<'_, Version> {
        lock(&self.version)
    }

    fn machine(&self) -> Result<Machine, InputError> {
        let mut version = self.version();
        version.range.clone()?;
        version.machines.pop().map_or_else(|| Machine::new(&version.listing, &self.given, &self.crowds), Ok)
    }
}

impl AgentController for Script {
    fn range(&self) -> f32 {
        self.version().range.clone().unwrap_or_default()
    }

    fn keeps_notes(&self) -> bool {
        true
    }

    /// Editors remove a file for a moment as they save it, so one that cannot be read counts as unchanged.
    fn refresh(&self) -> bool {
        let mut version = self.version();
        let Some(text) = read_text(&self.path).ok().filter(|text| *text != version.listing.text) else { return false };
        *version = Version::new(Listing::of_file(&self.path, text), &self.given);
        true
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        match self.machine() {
            Ok(mut machine) => {
                machine.steer(batch, actions);
                self.version().machines.push(machine);
            }
            Err(error) => batch.agents().take(1).for_each(|agent| actions.fail(agent, error.to_string())),
        }
    }
}
