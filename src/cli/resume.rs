//! `--checkpoint` and `--resume`.

use super::options::{OutputOptions, number_from};
use crate::input::InputError;
use crate::record::container::is_container;
use crate::record::{OutputFile, Provenance, Recording, VERSION, checkpoint, is_same_place};
use crate::scenario::{LONGEST_DURATION, Production, ScenarioLoader};
use crate::sim::cluster::Peers;
use crate::sim::story::Playhead;
use crate::sim::{Checkpoint, Simulation};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct CheckpointOptions {
    /// Keep the run's whole state in this file, as it goes and when it ends
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Simulated seconds from one checkpoint to the next
    #[arg(long, value_name = "S", requires = "checkpoint", default_value_t = 60.0)]
    #[arg(value_parser = number_from(0.001, LONGEST_DURATION))]
    checkpoint_every: f64,
    /// Go on from a checkpoint, which holds its scenario
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

impl CheckpointOptions {
    /// Refuses what would lose a checkpoint, or the first part of a run.
    pub fn spare(&self, outputs: &OutputOptions) -> Result<(), InputError> {
        for path in outputs.out.iter().chain(&outputs.results) {
            if self.checkpoint.as_ref().is_some_and(|checkpoint| is_same_place(checkpoint, path)) {
                return Err(InputError::new(path.display(), "it is named twice; give each file its own name"));
            }
            if self.resume.is_some() && path.exists() {
                let cause = "it exists, and a resumed run would put only its own part there; give that another name";
                return Err(InputError::new(path.display(), cause));
            }
        }
        Ok(())
    }

    /// The run that is `given`, or else that of the checkpoint; and the checkpoint, if there is one.
    pub fn load(
        &self,
        given: Option<Production>,
        loader: &ScenarioLoader,
        peers: &Peers,
    ) -> anyhow::Result<(Production, Option<Checkpoint>)> {
        let Some(path) = &self.resume else {
            return Ok((given.expect("clap requires a scenario or a checkpoint"), None));
        };
        let (provenance, checkpoint) = checkpoint::load(path)?;
        let production = given.map_or_else(|| Production::of_provenance(&provenance, loader, path), Ok)?;
        let refuse = |cause: String| Err(InputError::new(path.display(), cause).into());
        if let Some(difference) = production.difference_from(&provenance)? {
            return refuse(format!(
                "it is of a run that differs in {difference}; --resume needs no scenario, and only --duration"
            ));
        }
        if checkpoint.workings.is_none() && peers.is_first() {
            let cause = match &provenance.throng {
                theirs if theirs == VERSION => "the ground had changed under a search".into(),
                theirs => format!("it is from Throng {theirs}"),
            };
            eprintln!("warning: {}: {cause}, so the run goes on alike but not to the bit", path.display());
        }
        if !production.journal().is_some_and(|it| checkpoint.state.fits(it.setup_at(&checkpoint), peers)) {
            return refuse("its people do not fit its scenario; have its controllers changed?".into());
        }
        Ok((production, Some(checkpoint)))
    }
}

/// Writes the checkpoints of one run.
pub(super) struct Keeper {
    path: PathBuf,
    provenance: Provenance,
    /// In seconds.
    interval: f64,
    last: f64,
}

impl Keeper {
    pub fn new(
        options: &CheckpointOptions,
        production: &Production,
        playhead: &Playhead,
    ) -> anyhow::Result<Option<Self>> {
        let Some(path) = options.checkpoint.clone() else { return Ok(None) };
        production.spare(&path)?;
        OutputFile::create(&path)?;
        let is_checkpoint = is_container(&path) && Recording::open(&path).is_err();
        if path.metadata().is_ok_and(|it| it.len() > 0) && !is_checkpoint {
            return Err(
                InputError::new(path.display(), "it is some other file, which a checkpoint will not replace").into()
            );
        }
        Ok(Some(Self {
            path,
            provenance: production.provenance()?,
            interval: options.checkpoint_every,
            last: playhead.time(),
        }))
    }

    pub fn keep_up(&mut self, playhead: &mut Playhead) -> anyhow::Result<()> {
        // An exact one is waited for, but for no more than another interval.
        match [2.0, 1.0].map(|intervals| playhead.has_reached(self.last + intervals * self.interval)) {
            [true, _] => self.save(playhead),
            [_, true] => self.write(playhead, Simulation::checkpoint),
            _ => Ok(()),
        }
    }

    pub fn save(&mut self, playhead: &mut Playhead) -> anyhow::Result<()> {
        self.write(playhead, Simulation::any_checkpoint)
    }

    /// Where the simulation has none to give, the last one stays.
    fn write(
        &mut self,
        playhead: &mut Playhead,
        take: fn(&mut Simulation) -> Option<Checkpoint>,
    ) -> anyhow::Result<()> {
        let Some(checkpoint) = playhead.take_mut().and_then(|it| take(&mut it.simulation)) else { return Ok(()) };
        self.last = playhead.time();
        checkpoint::save(&self.path, &self.provenance, &checkpoint)
    }
}
