//! A run that keeps all that it is told, so that it can be wound back, and run again.

use super::SAME_TIME;
use crate::sim::command::Change;
use crate::sim::setup::Setup;
use crate::sim::{Checkpoint, Command, Simulation, Snapshot};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// From one of a live run's checkpoints to the next, in seconds, until there are too many.
const INTERVAL: f64 = 4.0;
/// All of them together hold no more checkpoints and agents than this.
const MOST_CHECKPOINTS: usize = 40;
const MOST_AGENTS: u64 = 2_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Input {
    Command(Change),
    /// The run goes on with the next setup.
    Edit {
        keeps_world: bool,
    },
}

/// All that decides a run.
#[derive(Clone)]
pub(crate) struct Journal {
    /// The first, and one for each edit.
    pub setups: Vec<Arc<Setup>>,
    /// Each with the number of steps before it.
    pub inputs: Vec<(u64, Input)>,
    /// How far it is known to have run.
    pub steps: u64,
}

impl Journal {
    pub fn new(setup: Arc<Setup>) -> Self {
        Self { setups: vec![setup], inputs: Vec::new(), steps: 0 }
    }

    /// The setup of the step that a checkpoint was made after.
    pub fn setup_at(&self, checkpoint: &Checkpoint) -> &Arc<Setup> {
        &self.setups[self.before(checkpoint).1]
    }

    /// How many inputs come before it, and how many edits.
    fn before(&self, checkpoint: &Checkpoint) -> (usize, usize) {
        let inputs = self.inputs.iter().take_while(|(step, _)| *step < checkpoint.state.step.into());
        (inputs.clone().count(), inputs.filter(|(_, input)| matches!(input, Input::Edit { .. })).count())
    }

    pub fn seconds(&self) -> f64 {
        self.steps as f64 * self.setups[0].step
    }
}

pub(crate) struct Take {
    pub simulation: Simulation,
    pub journal: Journal,
    /// How many of the inputs, and of the edits among them, the simulation has had.
    fed: usize,
    stage: usize,
    /// An edit that it has had since it was wound back, which is not in the journal until it goes on from there.
    tentative: Option<Input>,
    checkpoints: Vec<Checkpoint>,
    /// In steps; none if it is never wound back.
    interval: Option<u32>,
}

impl Take {
    pub fn new(journal: Journal) -> Self {
        Self::from_start(Simulation::new(journal.setups[0].clone()), journal)
    }

    /// `simulation` is at the start of the journal.
    pub fn from_start(simulation: Simulation, journal: Journal) -> Self {
        Self { simulation, journal, fed: 0, stage: 0, tentative: None, checkpoints: Vec::new(), interval: None }
    }

    /// From now on it keeps checkpoints.
    pub fn rewindable(self) -> Self {
        Self { interval: Some((INTERVAL / self.simulation.setup().step).ceil() as u32), ..self }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { stage: self.stage, ..self.simulation.snapshot() }
    }

    /// Whether there is nothing more to see.
    pub fn is_over(&self) -> bool {
        self.simulation.fault().is_some()
            || self.simulation.steps() >= self.journal.steps && self.simulation.is_finished()
    }

    /// Takes the step that the journal tells of.
    pub fn step(&mut self) {
        while let Some((_, input)) = self.journal.inputs.get(self.fed).filter(|it| it.0 <= self.simulation.steps()) {
            match *input {
                Input::Command(ref change) => self.simulation.send(Command(change.clone())),
                Input::Edit { keeps_world } => {
                    self.stage += 1;
                    self.simulation.revise(self.journal.setups[self.stage].clone(), keeps_world);
                }
            }
            self.fed += 1;
        }
        self.simulation.step();
        self.keep_checkpoint();
    }

    /// Takes a step with the commands that the simulation has been sent. What the journal had from here on is gone.
    pub fn improvise(&mut self) {
        self.fork();
        let now = self.simulation.steps();
        self.journal.inputs.extend(self.simulation.take_commands().into_iter().map(|it| (now, Input::Command(it.0))));
        self.step();
        self.journal.steps = self.simulation.steps();
    }

    pub fn revise(&mut self, setup: Arc<Setup>) {
        self.fork();
        self.try_out(setup);
        self.fork();
    }

    pub fn restart(&mut self, setup: Arc<Setup>) {
        self.simulation.restart(setup);
        self.tentative = Some(Input::Edit { keeps_world: false });
        self.fork();
    }

    /// Goes to the first step at or after a time, with the scenario as it is now.
    pub fn wind(&mut self, time: f64) {
        let latest = self.simulation.setup().clone();
        self.seek((((time - SAME_TIME) / latest.step).ceil() as u64).min(self.journal.steps));
        if !Arc::ptr_eq(self.simulation.setup(), &latest) {
            self.try_out(latest);
        }
    }

    /// Goes to a step, with the scenario as it was then.
    pub fn seek(&mut self, step: u64) {
        let (now, is_astray) = (self.simulation.steps(), self.tentative.take().is_some());
        match self.checkpoints.iter().rfind(|it| u64::from(it.state.step) <= step) {
            Some(last) if is_astray || step < now || u64::from(last.state.step) > now => self.restore(last.clone()),
            None if is_astray || step < now => {
                (self.simulation, self.fed, self.stage) = (Simulation::new(self.journal.setups[0].clone()), 0, 0);
            }
            _ => {}
        }
        self.simulation.take_commands();
        while self.simulation.steps() < step && self.simulation.fault().is_none() {
            self.step();
        }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        (self.fed, self.stage) = self.journal.before(&checkpoint);
        self.simulation.restore(&self.journal.setups[self.stage], checkpoint);
    }

    fn try_out(&mut self, setup: Arc<Setup>) {
        let keeps_world = Arc::ptr_eq(&self.simulation.setup().world, &setup.world);
        self.simulation.revise(setup, keeps_world);
        self.tentative = Some(Input::Edit { keeps_world });
    }

    /// Makes the journal end here.
    fn fork(&mut self) {
        let (now, journal) = (self.simulation.steps(), &mut self.journal);
        journal.inputs.truncate(self.fed);
        journal.setups.truncate(self.stage + 1);
        journal.steps = now;
        self.checkpoints.retain(|it| u64::from(it.state.step) <= now);
        let Some(edit) = self.tentative.take() else { return };
        if now == 0 {
            *journal = Journal::new(self.simulation.setup().clone());
        } else {
            journal.inputs.push((now, edit));
            journal.setups.push(self.simulation.setup().clone());
        }
        (self.fed, self.stage) = (journal.inputs.len(), journal.setups.len() - 1);
    }

    /// When there are too many, every other one goes, and they come half as often.
    fn keep_checkpoint(&mut self) {
        let Some(interval) = self.interval else { return };
        let most = MOST_CHECKPOINTS.min((MOST_AGENTS / self.simulation.tally().remaining().max(1)) as usize);
        let due = u64::from(self.checkpoints.last().map_or(0, |last| last.state.step)) + u64::from(interval);
        if self.simulation.steps() >= due && most > 0 {
            if self.checkpoints.len() >= most {
                self.checkpoints = self.checkpoints.drain(..).skip(1).step_by(2).collect();
                self.interval = Some(interval.saturating_mul(2));
            }
            self.checkpoints.extend(self.simulation.checkpoint_in_memory());
        }
    }
}
