//! A document on a thread of its own, so that reading, baking and saving never hold up the window.

use super::document::{Document, Revision};
use super::edit::Change;
use super::opening::Opening;
use super::recovery::Keeper;
use crate::input::has_extension;
use crate::panics::{caught, lock};
use crate::record::OutputFile;
use crate::scenario::{Rereader, ScenarioLoader};
use crate::script::Listing;
use crate::sim::LiveSimulation;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How often the scenario's file is looked at for changes.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// Rough avatars are finished after this long, which leaves the processor to the first pictures.
const HEAD_START: Duration = Duration::from_millis(1500);

/// Asks for another frame, from any thread.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(crate) enum Order {
    Open(Opening),
    Change(Change),
    Undo,
    Redo,
    Save(PathBuf),
    /// Replaces the file of a script or a shader.
    Write(PathBuf, String),
    /// Runs a twin under the controller of this name, or stops doing so.
    Compare(Option<String>),
}

pub(crate) enum Report {
    /// With its simulation, which is paused.
    Opened(Arc<Revision>, LiveSimulation),
    Revised(Arc<Revision>),
    Saved(PathBuf),
    Notice(String),
    Refused(anyhow::Error),
    /// So many orders have been carried out or refused.
    Done(usize),
}

/// What the thread is doing, and the share of it that is done if that is known.
type Activity = (&'static str, Option<f32>);

pub(crate) struct Session {
    orders: Sender<Order>,
    reports: Receiver<Report>,
    pending: usize,
    activity: Arc<Mutex<Activity>>,
    keeper: Arc<Mutex<Keeper>>,
}

impl Session {
    /// Unsaved work is kept in the folder `recovery`.
    pub fn new(loader: &ScenarioLoader, recovery: PathBuf, wake: Wake) -> Self {
        let ((orders, inbox), (outbox, reports)) = (channel(), channel());
        let (activity, keeper) = (Arc::<Mutex<Activity>>::default(), Arc::new(Mutex::new(Keeper::new(recovery))));
        let (loader, shared) = (loader.without_changes(), (activity.clone(), keeper.clone()));
        std::thread::spawn(move || {
            let (activity, keeper) = shared;
            Clerk { loader, document: None, twin: None, rough_since: None, outbox, activity, keeper, wake }.run(&inbox);
        });
        Self { orders, reports, pending: 0, activity, keeper }
    }

    pub fn order(&mut self, order: Order) {
        self.pending += usize::from(self.orders.send(order).is_ok());
    }

    pub fn next_report(&mut self) -> Option<Report> {
        let report = self.reports.try_recv().ok()?;
        if let Report::Done(count) = report {
            self.pending -= count;
        }
        Some(report)
    }

    /// While any order is not yet reported as done.
    pub fn activity(&self) -> Option<Activity> {
        (self.pending > 0).then(|| *lock(&self.activity))
    }

    /// The user has said that unsaved work may go.
    pub fn close(&self) {
        let mut keeper = lock(&self.keeper);
        keeper.is_closed = true;
        drop(keeper.keep(None));
    }
}

/// The thread, which carries out the orders.
struct Clerk {
    loader: ScenarioLoader,
    document: Option<Document>,
    twin: Option<(String, Rereader)>,
    rough_since: Option<Instant>,
    outbox: Sender<Report>,
    activity: Arc<Mutex<Activity>>,
    keeper: Arc<Mutex<Keeper>>,
    wake: Wake,
}

impl Clerk {
    fn run(mut self, inbox: &Receiver<Order>) {
        let mut waiting = VecDeque::new();
        loop {
            waiting.extend(inbox.try_iter());
            let mut order = match waiting.pop_front().map_or_else(|| inbox.recv_timeout(WATCH_INTERVAL), Ok) {
                Ok(order) => order,
                Err(RecvTimeoutError::Timeout) => {
                    self.attempt(|this| this.look_at_file().and_then(|()| this.finish_avatars()));
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let mut count = 1;
            while let (Order::Change(change), Some(Order::Change(next))) = (&mut order, waiting.front_mut())
                && change.runs_into(next)
            {
                change.edits.append(&mut next.edits);
                waiting.pop_front();
                count += 1;
            }
            self.attempt(|this| this.carry_out(order));
            if let Err(error) = lock(&self.keeper).keep(self.document.as_ref().and_then(Document::unsaved_work)) {
                self.report(Report::Notice(format!("Unsaved work would not survive a crash: {error:#}")));
            }
            self.report(Report::Done(count));
        }
    }

    /// Reading a scenario runs users' own code, whose panic must not take their document along.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<()>) {
        let outcome =
            caught(|| work(self)).unwrap_or_else(|cause| Err(anyhow::anyhow!("the code has panicked: {cause}")));
        outcome.unwrap_or_else(|error| self.report(Report::Refused(error)));
    }

    fn report(&self, report: Report) {
        // Nobody listens once the window has closed.
        drop(self.outbox.send(report));
        (self.wake)();
    }

    fn carry_out(&mut self, order: Order) -> anyhow::Result<()> {
        *lock(&self.activity) = ("Reading the scenario", None);
        let (mut casualties, mut saved) = (Vec::new(), None);
        match (order, &mut self.document) {
            (Order::Open(opening), _) => return self.open(opening),
            (_, None) => return Ok(()),
            (Order::Change(change), Some(document)) => casualties = document.change(change)?,
            (Order::Undo, Some(document)) => document.go(-1)?,
            (Order::Redo, Some(document)) => document.go(1)?,
            (Order::Save(path), Some(document)) => document.save(saved.insert(path))?,
            (Order::Write(path, text), Some(document)) => {
                has_extension(&path, "lua").then(|| Listing::of_file(&path, text.clone()).parameters()).transpose()?;
                OutputFile::save(&path, text.as_bytes())?;
                document.reread_scripts()?;
            }
            (Order::Compare(name), _) => {
                self.twin = name.map(|name| (name.clone(), Rereader::new(self.loader.clone().controller(&name))));
            }
        }
        if !casualties.is_empty() {
            self.report(Report::Notice(format!("This also removed {}. Undo brings it back.", casualties.join(", "))));
        }
        self.publish();
        saved.into_iter().for_each(|path| self.report(Report::Saved(path)));
        Ok(())
    }

    fn open(&mut self, opening: Opening) -> anyhow::Result<()> {
        let (activity, wake) = (self.activity.clone(), self.wake.clone());
        let progress = Arc::new(move |share| {
            *lock(&activity) = ("Baking avatars", Some(share));
            wake();
        });
        let known = self.document.as_ref().map_or(&[][..], |document| &document.present.cast.avatars);
        let document = Document::open(opening.clone(), &self.loader, known, progress)?;
        if let Opening::Rescued(rescue) = opening {
            lock(&self.keeper).keep(document.unsaved_work())?;
            rescue.discard();
        }
        *lock(&self.activity) = ("Finding routes", None);
        let wake = self.wake.clone();
        let simulation = document.present.scenario.play(move || wake())?;
        self.report(Report::Opened(document.present.clone().into(), simulation));
        self.rough_since = document.present.cast.is_rough().then(Instant::now);
        (self.document, self.twin) = (Some(document), None);
        Ok(())
    }

    fn finish_avatars(&mut self) -> anyhow::Result<()> {
        let is_due = self.rough_since.take_if(|since| since.elapsed() > HEAD_START).is_some();
        // Any edit meanwhile has finished them.
        if let Some(document) = self.document.as_mut().filter(|document| is_due && document.present.cast.is_rough()) {
            document.finish_avatars()?;
            self.publish();
        }
        Ok(())
    }

    fn look_at_file(&mut self) -> anyhow::Result<()> {
        let Some(document) = &mut self.document else { return Ok(()) };
        match (document.look_at_file()?, &document.present) {
            (false, _) => {}
            (true, Revision { has_unsaved_changes: true, path, .. }) => {
                let notice = format!("Another program has changed {}. Saving here replaces that.", path.display());
                self.report(Report::Notice(notice));
            }
            (true, _) => self.publish(),
        }
        Ok(())
    }

    fn publish(&mut self) {
        let Some(present) = self.document.as_ref().map(|document| document.present.clone()) else { return };
        let read = |(name, reader): &mut (String, Rereader)| {
            reader.read(&present.scenario.text, &present.path).map(|(scenario, _)| (name.clone(), scenario.into()))
        };
        let twin = self.twin.as_mut().map(read).transpose().unwrap_or_else(|error| {
            self.twin = None;
            self.report(Report::Refused(error.into()));
            None
        });
        self.report(Report::Revised(Revision { twin, ..present }.into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::{Edit, Key};
    use crate::sim::ControllerKind;
    use crate::sim::controllers::user::User;

    /// What went wrong with an order, and the last revision that it gave.
    fn outcome(session: &mut Session, order: Order) -> (Option<String>, Option<Arc<Revision>>) {
        let (mut refusal, mut latest) = (None, None);
        session.order(order);
        loop {
            match session.reports.recv().expect("the thread lives") {
                Report::Refused(error) => refusal = Some(error.to_string()),
                Report::Opened(revision, _) | Report::Revised(revision) => latest = Some(revision),
                Report::Done(_) => return (refusal, latest),
                _ => {}
            }
        }
    }

    #[test]
    fn a_panic_in_a_users_code_refuses_the_edit_and_keeps_the_document() {
        let (mut registry, folder) = (crate::Registry::default(), tempfile::tempdir().unwrap());
        registry.add_controller(ControllerKind::new("brittle", "", &[], |_| -> User { panic!("not written yet") }));
        let file = folder.path().join("hall.toml");
        std::fs::write(&file, "world.walkable = [0, 0, 9, 9]\n[[crowd]]\ncount = 3\n").unwrap();
        let mut session =
            Session::new(&ScenarioLoader::new().registry(registry), folder.path().into(), Arc::new(|| {}));
        let set = |name: &str, value: toml_edit::Value| {
            Order::Change(Change::new("Set", [Edit::Set(Key::of("crowd").then(0).then(name), value)]))
        };
        assert_eq!(outcome(&mut session, Order::Open(Opening::File(file))).0, None);
        assert_eq!(outcome(&mut session, set("count", 4.into())).0, None);

        let (refusal, _) = outcome(&mut session, set("controller", "brittle".into()));
        assert_eq!(refusal.unwrap(), "the code has panicked: not written yet");
        let text = outcome(&mut session, set("speed", 1.into())).1.unwrap().scenario.text.clone();
        assert!(text.contains("count = 4") && text.contains("speed = 1") && !text.contains("brittle"), "{text}");
    }
}
