//! The thread of a live simulation.

use super::chart::Chart;
use super::probe::{Insight, Probe};
use super::{Moment, Published, Request};
use crate::sim::Simulation;
use crate::sim::setup::Setup;
use crate::sim::simulation::Trails;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A simulation that falls further behind than this gives up catching up, and just runs as fast as it can.
const LONGEST_LAG: Duration = Duration::from_millis(250);

/// How often controllers may take up changes, such as to a script.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Lane {
    simulation: Simulation,
    trails: Trails,
    chart: Chart,
    step_cost: Duration,
}

impl Lane {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, trails: Trails::default(), chart: Chart::default(), step_cost: Duration::ZERO }
    }

    pub fn moment(&mut self, probe: &Probe) -> Moment {
        let simulation = &self.simulation;
        self.chart.note(simulation, false);
        let fault = simulation.fault().map(Arc::from);
        Moment {
            snapshot: Arc::new(simulation.snapshot()),
            time: simulation.time(),
            step_cost: self.step_cost,
            is_finished: simulation.is_finished() && fault.is_none(),
            fault,
            insight: Arc::new(Insight::new(simulation, probe, &mut self.trails, self.chart.clone())),
            twin: None,
        }
    }

    fn step(&mut self) {
        let start = Instant::now();
        // Entering the pool once spares each stage the trip.
        rayon::scope(|_| self.simulation.step());
        self.step_cost = match self.step_cost {
            Duration::ZERO => start.elapsed(),
            cost => cost.mul_f32(0.9) + start.elapsed().mul_f32(0.1),
        };
    }
}

pub(super) struct Runner {
    /// The simulation, and then its twin, if it has one.
    lanes: Vec<Lane>,
    published: Arc<Mutex<Published>>,
    changed: Box<dyn Fn() + Send>,
    probe: Probe,
    is_playing: bool,
    speed: f64,
    /// When to take the next step.
    due: Instant,
}

impl Runner {
    pub fn new(lane: Lane, published: Arc<Mutex<Published>>, changed: Box<dyn Fn() + Send>) -> Self {
        let (lanes, probe) = (vec![lane], Probe::default());
        Self { lanes, published, changed, probe, is_playing: false, speed: 1.0, due: Instant::now() }
    }

    pub fn run(mut self, inbox: &Receiver<Request>) {
        let mut refreshed = Instant::now();
        loop {
            if refreshed.elapsed() >= REFRESH_INTERVAL {
                refreshed = Instant::now();
                if self.lanes.iter_mut().fold(false, |any, lane| lane.simulation.refresh() | any) {
                    self.due = Instant::now();
                    self.publish(Some(Duration::ZERO));
                }
            }
            let wait =
                if self.is_running() { self.due.saturating_duration_since(Instant::now()) } else { Duration::MAX };
            match inbox.recv_timeout(wait.min(REFRESH_INTERVAL)) {
                Ok(first) => self.serve_all([first].into_iter().chain(inbox.try_iter()).collect()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if self.is_running() && Instant::now() >= self.due {
                self.play_one_step();
            }
        }
    }

    fn is_running(&self) -> bool {
        let simulations = || self.lanes.iter().map(|lane| &lane.simulation);
        self.is_playing && simulations().any(|it| !it.is_finished()) && simulations().all(|it| it.fault().is_none())
    }

    /// Of the edits and probes that have piled up, only the last counts.
    fn serve_all(&mut self, requests: Vec<Request>) {
        let last_revision = requests.iter().rposition(|request| matches!(request, Request::Revise(_)));
        let last_probe = requests.iter().rposition(|request| matches!(request, Request::Probe(_)));
        for (number, request) in requests.into_iter().enumerate() {
            match request {
                Request::Revise(_) if Some(number) != last_revision => {}
                Request::Probe(_) if Some(number) != last_probe => {}
                request => self.serve(request),
            }
        }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Play(playing) => (self.is_playing, self.due) = (playing, Instant::now()),
            Request::Speed(speed) if speed.is_nan() => {}
            Request::Speed(speed) => self.speed = speed.clamp(0.001, 1000.0),
            Request::Send(command) => self.lanes.iter_mut().for_each(|lane| lane.simulation.send(command.clone())),
            Request::Step => {
                self.step(|_| true);
                self.publish(Some(Duration::ZERO));
            }
            Request::Reset => self.start(self.lanes.iter().map(|lane| lane.simulation.setup().clone()).collect()),
            Request::Revise(setups) if setups.len() > self.lanes.len() => self.start(setups),
            Request::Revise(setups) => {
                self.lanes.truncate(setups.len());
                for (lane, setup) in self.lanes.iter_mut().zip(setups) {
                    if !Arc::ptr_eq(lane.simulation.setup(), &setup) {
                        lane.simulation.revise(setup);
                        lane.chart.note(&lane.simulation, true);
                    }
                }
                self.due = self.due.max(Instant::now());
                self.publish(None);
            }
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
                Some(lane) => lane.simulation.restart(setup),
                None => self.lanes.push(Lane::new(Simulation::new(setup))),
            }
        }
        self.due = Instant::now();
        self.publish(Some(Duration::ZERO));
    }

    fn play_one_step(&mut self) {
        self.step(|simulation| !simulation.is_finished());
        let period = Duration::from_secs_f64(self.lanes[0].simulation.setup().step / self.speed);
        let has_failed = self.lanes.iter().any(|lane| lane.simulation.fault().is_some());
        let cost = self.lanes.iter().map(|lane| lane.step_cost).sum();
        self.publish(Some(if has_failed { Duration::ZERO } else { period.max(cost) }));
        self.due = (self.due + period).max(Instant::now().checked_sub(LONGEST_LAG).unwrap_or(self.due));
    }

    fn step(&mut self, is_wanted: impl Fn(&Simulation) -> bool) {
        for lane in self.lanes.iter_mut().filter(|lane| is_wanted(&lane.simulation)) {
            lane.simulation.let_controllers_draw(self.probe.view_for_controllers());
            lane.simulation.score_rivals(self.probe.scores_rivals);
            lane.step();
        }
    }

    /// With no time that it `lasts`, it takes the place of the last moment, and the clock runs on.
    fn publish(&mut self, lasts: Option<Duration>) {
        let probe = Probe { counts_overlaps: self.lanes.len() > 1, ..self.probe.clone() };
        let twin = self.lanes.get_mut(1).map(|lane| Arc::new(lane.moment(&probe)));
        let moment = Moment { twin, ..self.lanes[0].moment(&probe) };
        let mut published = self.published.lock().unwrap_or_else(PoisonError::into_inner);
        let (since, lasts) = lasts.map_or((published.since, published.lasts), |lasts| (Instant::now(), lasts));
        *published = Published { moment, since, lasts };
        drop(published);
        (self.changed)();
    }
}
