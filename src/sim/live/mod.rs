//! A simulation on a thread of its own, paced by the clock: commands go in and snapshots come out.

mod chart;
mod lane;
mod player;
mod probe;
mod runner;
mod viewer;

pub(crate) use chart::Sample;
pub(crate) use probe::Probe;
pub(crate) use viewer::Feed;

use super::setup::Setup;
use super::story::{Footage, Journal};
use super::{Command, Simulation, Snapshot};
use crate::InputError;
use crate::panics::{caught, lock};
use lane::Lane;
use player::Player;
use probe::Insight;
use runner::Runner;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use viewer::Viewer;

/// How often footage that plays moves on, and a viewer looks for a new frame.
const TICK: Duration = Duration::from_millis(8);

/// What to show now.
#[derive(Clone)]
#[non_exhaustive]
pub struct Moment {
    /// The latest step.
    pub snapshot: Arc<Snapshot>,
    /// A time between that step and the one before, for [`Snapshot::position_at`].
    pub time: f64,
    /// The wall time that a step takes, smoothed.
    pub step_cost: Duration,
    /// Whether the simulation has come to its end.
    pub is_finished: bool,
    /// Why it has paused by itself: see [`Simulation::fault`]. It goes on when the controller has changed.
    pub fault: Option<Arc<str>>,
    pub(crate) insight: Arc<Insight>,
    /// That of the simulation that runs beside it, if one does.
    pub(crate) twin: Option<Arc<Moment>>,
}

enum Request {
    Play(bool),
    Speed(f64),
    Step,
    /// By so many steps from wherever the run is when its turn comes, which the asker cannot know.
    Back(usize),
    Reset,
    Send(Command),
    Revise(Vec<Arc<Setup>>),
    Probe(Probe),
    Seek(f64),
    Winding(Winding),
    Tap(Option<Tap>),
    Journal(Sender<Journal>),
    Reload(Arc<Footage>),
}

impl Request {
    /// Waits up to a `timeout` for one, and takes all that have come. Nothing, once the handle is gone.
    fn received(inbox: &Receiver<Self>, timeout: Duration) -> Option<Vec<Self>> {
        match inbox.recv_timeout(timeout) {
            Ok(first) => Some(Self::thinned([first].into_iter().chain(inbox.try_iter()).collect())),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    /// Of the edits, probes and seeks that have piled up, only the last counts. Steps back add up.
    fn thinned(mut requests: Vec<Self>) -> Vec<Self> {
        let mut kinds = Vec::new();
        requests.reverse();
        requests.retain(|request| {
            let (kind, is_outdone) =
                (std::mem::discriminant(request), matches!(request, Self::Revise(_) | Self::Probe(_) | Self::Seek(_)));
            let is_last = !kinds.contains(&kind);
            kinds.extend(is_last.then_some(kind));
            is_last || !is_outdone
        });
        requests.reverse();
        requests.dedup_by(|later, earlier| {
            let (Self::Back(more), Self::Back(steps)) = (later, earlier) else { return false };
            *steps += *more;
            true
        });
        requests
    }
}

/// Gets the snapshot of every step, and after a jump the journal too.
pub(crate) type Tap = SyncSender<(Arc<Snapshot>, Option<Journal>)>;

/// How footage plays.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Winding {
    pub is_reversed: bool,
    pub loops: bool,
}

struct Published {
    moment: Moment,
    /// When the step was published, and the wall time over which to show it.
    since: Instant,
    lasts: Duration,
}

impl Published {
    fn new(moment: Moment) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(Self { moment, since: Instant::now(), lasts: Duration::ZERO }))
    }

    /// With no time that it `lasts`, it takes the place of the last moment, and the clock runs on.
    fn replace(shared: &Mutex<Self>, moment: Moment, lasts: Option<Duration>) {
        let mut this = lock(shared);
        let (since, lasts) = lasts.map_or((this.since, this.lasts), |lasts| (Instant::now(), lasts));
        *this = Self { moment, since, lasts };
    }
}

/// Runs a [`Simulation`] in the background, so that a slow step never holds up its viewer. It starts paused, at the
/// speed of real time, and ends when this handle is dropped.
pub struct LiveSimulation {
    requests: Sender<Request>,
    published: Arc<Mutex<Published>>,
}

impl LiveSimulation {
    /// Starts as many threads as the rayon pool that it is called in has. It calls `changed` after each new snapshot.
    pub fn spawn(simulation: Simulation, changed: impl Fn() + Send + 'static) -> Self {
        let ((requests, inbox), mut lane) = (channel(), Lane::new(simulation));
        let published = Published::new(lane.moment(&Probe::default()));
        let mut runner = Runner::new(lane, published.clone(), Box::new(changed));
        // In the caller's pool, a slow step would hold up the viewer's work too.
        let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let run = move || caught(|| runner.run(&inbox)).unwrap_or_else(|cause| runner.give_up(&cause));
        // With no handler, rayon would end the program if `changed` panics as the runner gives up.
        threads.panic_handler(drop).build().expect("threads can be started").spawn(run);
        Self { requests, published }
    }

    /// Plays footage in place of a simulation. It takes no commands.
    pub(crate) fn replay(footage: Arc<Footage>, changed: impl Fn() + Send + 'static) -> Result<Self, InputError> {
        let ((requests, inbox), mut player) = (channel(), Player::new(footage)?);
        let published = Published::new(player.moment());
        let shared = published.clone();
        std::thread::spawn(move || {
            player.run(&inbox, |moment| {
                Published::replace(&shared, moment, None);
                changed();
            })
        });
        Ok(Self { requests, published })
    }

    /// Shows a run that goes on elsewhere. The reel of the footage has the feed's latest frame.
    pub(crate) fn attach(
        feed: Arc<dyn Feed>,
        footage: Arc<Footage>,
        changed: impl Fn() + Send + 'static,
    ) -> Result<Self, InputError> {
        let ((requests, inbox), mut viewer) = (channel(), Viewer::new(feed, footage)?);
        let published = Published::new(viewer.moment());
        let shared = published.clone();
        std::thread::spawn(move || {
            viewer.run(&inbox, |moment, lasts| {
                Published::replace(&shared, moment, lasts);
                changed();
            })
        });
        Ok(Self { requests, published })
    }

    /// Plays or pauses.
    pub fn set_playing(&self, playing: bool) {
        self.request(Request::Play(playing));
    }

    /// Sets the simulated seconds for each real one, from 0.001 to 1,000.
    pub fn set_speed(&self, speed: f64) {
        if !speed.is_nan() {
            self.request(Request::Speed(speed.clamp(0.001, 1000.0)));
        }
    }

    /// Takes one step.
    pub fn step(&self) {
        self.request(Request::Step);
    }

    /// Pauses, and goes back by one step.
    pub(crate) fn step_back(&self) {
        self.request(Request::Back(1));
    }

    /// Starts again from the scenario.
    pub fn reset(&self) {
        self.request(Request::Reset);
    }

    /// Queues a command for the next step.
    pub fn send(&self, command: Command) {
        self.request(Request::Send(command));
    }

    /// Takes an edited scenario before the next step. A second setup is that of a twin, which runs in step with the
    /// first and gets the same commands. When one is added, both start again.
    pub(crate) fn revise(&self, setups: Vec<Arc<Setup>>) {
        self.request(Request::Revise(setups));
    }

    pub(crate) fn probe(&self, probe: Probe) {
        self.request(Request::Probe(probe));
    }

    /// Goes to a time that it has been at. If it then goes on, what came after that time is forgotten.
    pub fn seek(&self, seconds: f64) {
        self.request(Request::Seek(seconds));
    }

    pub(crate) fn set_winding(&self, winding: Winding) {
        self.request(Request::Winding(winding));
    }

    /// Takes the same frames in an edited world.
    pub(crate) fn reload(&self, footage: Arc<Footage>) {
        self.request(Request::Reload(footage));
    }

    pub(crate) fn tap(&self, tap: Option<Tap>) {
        self.request(Request::Tap(tap));
    }

    /// It comes between two steps.
    pub(crate) fn journal(&self) -> Receiver<Journal> {
        let (sender, journal) = channel();
        self.request(Request::Journal(sender));
        journal
    }

    /// The latest snapshot, and how far through its step the clock is.
    pub fn now(&self) -> Moment {
        let Published { moment, since, lasts } = &*lock(&self.published);
        let to_come = lasts.saturating_sub(since.elapsed()).as_secs_f64() / lasts.as_secs_f64().max(1e-9);
        Moment { time: moment.time - to_come * moment.snapshot.dt, ..moment.clone() }
    }

    fn request(&self, request: Request) {
        // The thread is gone only after a panic, which it has told of.
        let _ = self.requests.send(request);
    }
}
