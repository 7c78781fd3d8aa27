//! Work that writes a file in the background: a film, a recording, trajectories or measurements.

use super::{Desk, controllers_of};
use crate::export::{self, Cancelled, Exports, Watch};
use crate::film::Subject;
use crate::panics::lock;
use crate::scenario::{Production, Scenario};
use crate::sim::story::{Input, Journal, Story};
use anyhow::Context;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

#[derive(Default)]
pub(in crate::ui) struct Progress {
    state: Mutex<(f32, String)>,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Its share, and words for it.
    pub fn state(&self) -> (f32, String) {
        lock(&self.state).clone()
    }
}

impl Watch for Progress {
    fn tell(&self, share: f64, doing: &dyn Fn() -> String) -> Result<(), Cancelled> {
        *lock(&self.state) = (share as f32, doing());
        if self.is_cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

/// If it is dropped, it is called off and removes its drafts.
pub(in crate::ui) struct Errand {
    pub file: PathBuf,
    pub progress: Arc<Progress>,
    /// It returns notes for the user.
    thread: Option<JoinHandle<anyhow::Result<Vec<String>>>>,
}

impl Errand {
    /// What to tell the user, once it has ended.
    pub fn outcome(&mut self) -> Option<anyhow::Result<String>> {
        let notes = self
            .thread
            .take_if(|thread| thread.is_finished())?
            .join()
            .unwrap_or_else(|_| Err(anyhow::anyhow!("it failed")));
        Some(match notes {
            Ok(notes) => {
                // Pictures are numbered, and a note has their names.
                let title = if self.file.exists() { format!("Wrote {}.", self.file.display()) } else { "Done.".into() };
                Ok(notes.iter().fold(title, |text, note| format!("{text}\nNote that {note}.")))
            }
            Err(error) if error.is::<Cancelled>() => Ok("Cancelled.".into()),
            Err(error) => Err(error),
        })
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.progress.cancel();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl Desk {
    /// What has been shown so far. It is ready when the simulation has answered, so another thread should wait for it.
    fn production(&self) -> impl FnOnce() -> anyhow::Result<Production> + use<> {
        let (latest, stages, journal) = (self.latest.scenario.clone(), self.stages.clone(), self.simulation.journal());
        move || {
            if latest.replay.is_some() {
                return Ok(latest.production());
            }
            let journal = journal.recv().context("the simulation has ended")?;
            let stage =
                |setup| Some(Arc::new(latest.in_the_world_of(stages.iter().find(|it| Arc::ptr_eq(&it.setup, setup))?)));
            let stages =
                journal.setups.iter().map(stage).collect::<Option<_>>().context("an edit is still on its way")?;
            Ok(Production { stages, story: Story::Run(journal) })
        }
    }

    fn start(
        &mut self,
        file: PathBuf,
        work: impl FnOnce(Production, PathBuf, &Progress) -> anyhow::Result<Vec<String>> + Send + 'static,
    ) {
        let (progress, production) = (Arc::<Progress>::default(), self.production());
        let (watched, path) = (progress.clone(), file.clone());
        let thread = std::thread::spawn(move || work(production()?, path, &watched));
        self.errand = Some(Errand { file, progress, thread: Some(thread) });
    }

    /// A run is simulated again for it, with all its commands and edits.
    pub fn export(&mut self, file: PathBuf) {
        self.start(file, |production, file, progress| {
            let is_trajectories = !crate::input::has_extension(&file, "throng");
            let results = is_trajectories.then(|| crate::record::with_ending(&file.with_extension(""), "-people.csv"));
            let exports = Exports::create(&production, &[file], results.as_deref(), None)?;
            exports.write(&mut production.playhead()?, end_so_far(&production), progress)?;
            Ok(results.iter().map(|path| format!("each person's results are in {}", path.display())).collect())
        });
    }

    pub fn export_measurements(&mut self, file: PathBuf) {
        self.start(file, |production, file, progress| {
            export::measure(&production, production.survey(0.0..=end_so_far(&production)), Some(&file), progress)?;
            Ok(vec!["plots, crossings, people and the heat map are beside it".into()])
        });
    }

    pub fn film(&mut self, file: PathBuf) {
        let (film, revision) = (self.shoot.film(self), self.latest.clone());
        self.start(file, move |production, file, progress| {
            let twin = revision.twin.iter().zip(production.journal()).map(|((name, twin), journal)| Subject {
                production: with_commands_of(twin, journal),
                cast: revision.cast.clone(),
                label: Some(name.clone()),
            });
            let mut subjects = Vec::from_iter(twin);
            let label = (!subjects.is_empty()).then(|| controllers_of(&production.scenario().setup));
            subjects.insert(0, Subject { production, cast: revision.cast.clone(), label });
            Ok(film.shoot(&subjects, &file, progress)?.notes)
        });
    }
}

fn end_so_far(production: &Production) -> f64 {
    match &production.story {
        Story::Run(journal) => journal.seconds(),
        Story::Frames(footage) => footage.reel.tempo().end(),
    }
}

fn with_commands_of(scenario: &Scenario, journal: &Journal) -> Production {
    let inputs = journal.inputs.iter().filter(|(_, input)| matches!(input, Input::Command(_))).cloned().collect();
    Production {
        story: Story::Run(Journal { inputs, ..Journal::new(scenario.setup.clone()) }),
        ..scenario.production()
    }
}
