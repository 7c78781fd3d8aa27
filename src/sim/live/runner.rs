//! The thread of a live simulation.

use super::lane::Lane;
use super::probe::Probe;
use super::{Moment, Published, Request, Tap};
use crate::panics::lock;
use crate::sim::Simulation;
use crate::sim::setup::Setup;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A simulation that falls further behind than this gives up catching up, and just runs as fast as it can.
const LONGEST_LAG: Duration = Duration::from_millis(250);

/// How often controllers may take up changes, such as to a script.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Runner {
    /// The simulation, and then its twin, if it has one.
    lanes: Vec<Lane>,
    published: Arc<Mutex<Published>>,
    changed: Box<dyn Fn() + Send>,
    probe: Probe,
    tap: Option<Tap>,
    is_playing: bool,
    speed: f64,
    /// When to take the next step.
    due: Instant,
}

impl Runner {
    pub fn new(lane: Lane, published: Arc<Mutex<Published>>, changed: Box<dyn Fn() + Send>) -> Self {
        let (lanes, probe) = (vec![lane], Probe::default());
        Self { lanes, published, changed, probe, tap: None, is_playing: false, speed: 1.0, due: Instant::now() }
    }

    pub fn run(&mut self, inbox: &Receiver<Request>) {
        let mut refreshed = Instant::now();
        loop {
            if refreshed.elapsed() >= REFRESH_INTERVAL {
                refreshed = Instant::now();
                if self.lanes.iter_mut().fold(false, |any, lane| lane.take_mut().simulation.refresh() | any) {
                    self.due = Instant::now();
                    self.publish(Some(Duration::ZERO));
                }
            }
            let wait =
                if self.is_running() { self.due.saturating_duration_since(Instant::now()) } else { Duration::MAX };
            let Some(requests) = Request::received(inbox, wait.min(REFRESH_INTERVAL)) else { return };
            requests.into_iter().for_each(|request| self.serve(request));
            if self.is_running() && Instant::now() >= self.due {
                self.play_one_step();
            }
        }
    }

    /// After a panic in the midst of a step, as in a user's pathfinder, the simulation cannot go on.
    pub fn give_up(&self, cause: &str) {
        let fault = format!("the simulation has panicked: {cause}. Save the scenario, and open it again");
        lock(&self.published).moment.fault = Some(fault.into());
        (self.changed)();
    }

    fn is_running(&self) -> bool {
        let simulations = || self.lanes.iter().map(Lane::simulation);
        self.is_playing && simulations().any(|it| !it.is_finished()) && simulations().all(|it| it.fault().is_none())
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Play(playing) => (self.is_playing, self.due) = (playing, Instant::now()),
            Request::Speed(speed) => self.speed = speed,
            Request::Send(command) => {
                self.lanes.iter_mut().for_each(|lane| lane.take_mut().simulation.send(command.clone()));
                if command.barrier().is_some() && !self.is_running() {
                    self.publish(None);
                }
            }
            Request::Step => {
                self.step(|_| true);
                self.publish(Some(Duration::ZERO));
            }
            Request::Reset => self.start(self.lanes.iter().map(|lane| lane.simulation().setup().clone()).collect()),
            Request::Revise(setups) if setups.len() > self.lanes.len() => self.start(setups),
            Request::Revise(setups) => {
                self.lanes.truncate(setups.len());
                for (lane, setup) in self.lanes.iter_mut().zip(setups) {
                    if !Arc::ptr_eq(lane.simulation().setup(), &setup) {
                        lane.take_mut().revise(setup);
                        lane.chart.fork();
                        lane.note_chart(true);
                    }
                }
                self.due = self.due.max(Instant::now());
                self.publish(None);
            }
            Request::Seek(time) => self.wind(time),
            Request::Back(steps) => {
                self.is_playing = false;
                let simulation = self.lanes[0].simulation();
                self.wind(simulation.time() - steps as f64 * simulation.setup().step);
            }
            Request::Tap(tap) => {
                self.tap = tap;
                self.feed_tap(true);
            }
            // Whoever asked may have given up.
            Request::Journal(asker) => drop(asker.send(self.lanes[0].take().journal.clone())),
            Request::Winding(_) | Request::Reload(_) => {}
            Request::Probe(probe) => {
                self.probe = probe;
                if !self.is_running() {
                    self.publish(None);
                }
            }
        }
    }

    fn start(&mut self, setups: Vec<Arc<Setup>>) {
        for (number, setup) in setups.into_iter().enumerate() {
            match self.lanes.get_mut(number) {
                Some(lane) => lane.take_mut().restart(setup),
                None => self.lanes.push(Lane::new(Simulation::new(setup))),
            }
        }
        self.due = Instant::now();
        self.feed_tap(true);
        self.publish(Some(Duration::ZERO));
    }

    fn wind(&mut self, time: f64) {
        self.lanes.iter_mut().for_each(|lane| lane.take_mut().wind(time));
        self.feed_tap(true);
        self.due = Instant::now();
        self.publish(Some(Duration::ZERO));
    }

    fn play_one_step(&mut self) {
        self.step(|simulation| !simulation.is_finished());
        let period = Duration::from_secs_f64(self.lanes[0].simulation().setup().step / self.speed);
        let has_failed = self.lanes.iter().any(|lane| lane.simulation().fault().is_some());
        let cost = self.lanes.iter().map(|lane| lane.step_cost).sum();
        self.publish(Some(if has_failed { Duration::ZERO } else { period.max(cost) }));
        self.due = (self.due + period).max(Instant::now().checked_sub(LONGEST_LAG).unwrap_or(self.due));
    }

    fn step(&mut self, is_wanted: impl Fn(&Simulation) -> bool) {
        self.lanes.iter_mut().filter(|lane| is_wanted(lane.simulation())).for_each(|lane| lane.step(&self.probe));
        self.feed_tap(false);
    }

    /// After a jump, the journal goes along, by which the steps before can be had again.
    fn feed_tap(&mut self, is_jump: bool) {
        let lane = &self.lanes[0];
        let news = || (lane.playhead.snapshot().clone(), is_jump.then(|| lane.take().journal.clone()));
        self.tap.take_if(|tap| tap.send(news()).is_err());
    }

    fn publish(&mut self, lasts: Option<Duration>) {
        let probe = Probe { counts_overlaps: self.lanes.len() > 1, ..self.probe.clone() };
        let twin = self.lanes.get_mut(1).map(|lane| Arc::new(lane.moment(&probe)));
        let moment = Moment { twin, ..self.lanes[0].moment(&probe) };
        Published::replace(&self.published, moment, lasts);
        (self.changed)();
    }
}
