//! A story, with the scenarios that it plays in.

use super::bundle::{Bundle, Unbundled};
use super::tree::Node;
use super::{Scenario, ScenarioLoader};
use crate::InputError;
use crate::record::{Provenance, VERSION};
use crate::sim::story::{Journal, Playhead, Story};
use std::path::Path;
use std::sync::Arc;

/// These change no step of a run.
const HARMLESS: [&str; 6] = ["duration", "render", "avatar", "film", "measure", "backdrop"];

#[derive(Clone)]
pub(crate) struct Production {
    /// The first, and one for each edit.
    pub stages: Vec<Arc<Scenario>>,
    pub story: Story,
}

impl Scenario {
    /// What it replays; or else its run.
    pub(crate) fn production(&self) -> Production {
        match &self.replay {
            Some(replay) => Production {
                stages: (0..replay.footage.setups.len()).map(|stage| self.at_stage(stage).into()).collect(),
                story: Story::Frames(replay.footage.clone()),
            },
            None => {
                Production { stages: vec![self.clone().into()], story: Story::Run(Journal::new(self.setup.clone())) }
            }
        }
    }

    /// The world of another, shown as this one is.
    pub(crate) fn in_the_world_of(&self, other: &Self) -> Self {
        let Self { setup, scenery, casting, tree, files, .. } = other.clone();
        Self { setup, scenery, casting, tree, files, ..self.clone() }
    }
}

impl Production {
    /// The run of a checkpoint.
    pub fn of_provenance(provenance: &Provenance, loader: &ScenarioLoader, path: &Path) -> Result<Self, InputError> {
        let stages = Unbundled::new(provenance, path)?.read(loader, path)?;
        let setups = stages.iter().map(|stage| stage.setup.clone()).collect();
        Ok(Self { stages, story: Story::Run(Journal { setups, inputs: provenance.inputs.clone(), steps: 0 }) })
    }

    /// The last stage, whose names and gauges count.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.stages[self.stages.len() - 1]
    }

    pub fn playhead(&self) -> Result<Playhead, InputError> {
        Playhead::new(&self.story)
    }

    /// That of its run, or of the run that was recorded.
    pub fn journal(&self) -> Option<&Journal> {
        match &self.story {
            Story::Run(journal) => Some(journal),
            Story::Frames(footage) => footage.journal.as_ref(),
        }
    }

    /// The time of its first frame, and that from one to the next, in seconds.
    pub fn timing(&self) -> (f64, f64) {
        match &self.story {
            Story::Run(_) => (0.0, self.scenario().setup.step),
            Story::Frames(footage) => (footage.reel.tempo().start, footage.reel.tempo().interval),
        }
    }

    /// The latest that it can end, if it must.
    pub fn end(&self) -> Option<f64> {
        match &self.story {
            Story::Run(journal) => self.scenario().setup.duration.map(|it| it.max(journal.seconds())),
            Story::Frames(footage) => Some(footage.reel.tempo().end()),
        }
    }

    pub fn provenance(&self) -> Result<Provenance, InputError> {
        let mut bundle = Bundle::default();
        Ok(Provenance {
            throng: VERSION.into(),
            name: self.scenario().name.clone(),
            stages: self.stages.iter().map(|stage| bundle.add(stage)).collect::<Result<_, _>>()?,
            inputs: self.journal().map(|journal| journal.inputs.clone()).unwrap_or_default(),
            files: bundle.files,
        })
    }

    /// What would make its run another than that of a checkpoint, if anything would.
    pub fn difference_from(&self, stored: &Provenance) -> Result<Option<String>, InputError> {
        let own = self.provenance()?;
        let essence = |text: &String| {
            let mut tree = Node::parse(text, &own.name)?;
            HARMLESS.iter().for_each(|key| drop(tree.remove(key)));
            let mut server = tree.remove("server").unwrap_or_else(|| Node::typed("{}"));
            ["regions", "partitioner"].iter().for_each(|key| drop(server.remove(key)));
            tree.set(&["server"], &server).map_err(|cause| InputError::new(&own.name, cause)).map(|()| tree)
        };
        for (ours, theirs) in own.stages.iter().zip(&stored.stages) {
            let (ours, theirs) = (essence(ours)?, essence(theirs)?);
            if let Some(key) = super::assembly::KEYS.iter().find(|key| ours.get(key) != theirs.get(key)) {
                return Ok(Some(format!("`{key}`")));
            }
        }
        let changed = own.files.iter().find(|(name, bytes)| stored.files.get(*name).is_some_and(|it| it != *bytes));
        let changed = changed.map(|(name, _)| format!("the file {}", name.split_once('/').map_or(&**name, |it| it.1)));
        Ok(changed.or_else(|| (own.inputs.len() != stored.inputs.len()).then(|| "its commands".into())))
    }
}
