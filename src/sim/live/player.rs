//! The thread that plays footage, forwards or backwards.

use super::probe::{Insight, Probe};
use super::{Moment, Request, TICK, Winding};
use crate::InputError;
use crate::sim::story::{Footage, Playhead, Story, Tempo};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

pub(super) struct Player {
    footage: Arc<Footage>,
    playhead: Playhead,
    time: f64,
    speed: f64,
    is_playing: bool,
    winding: Winding,
    probe: Probe,
    /// With the time of the frame that it is of.
    insight: Option<(f64, Arc<Insight>)>,
}

impl Player {
    pub fn new(footage: Arc<Footage>) -> Result<Self, InputError> {
        let playhead = Playhead::new(&Story::Frames(footage.clone()))?;
        let (is_playing, winding, probe, insight) = Default::default();
        Ok(Self { time: playhead.time(), speed: 1.0, footage, playhead, is_playing, winding, probe, insight })
    }

    pub fn run(mut self, inbox: &Receiver<Request>, publish: impl Fn(Moment)) {
        let mut before = Instant::now();
        loop {
            let is_running = self.is_playing && !self.is_finished();
            let Some(requests) = Request::received(inbox, if is_running { TICK } else { Duration::MAX }) else {
                return;
            };
            let passed = std::mem::replace(&mut before, Instant::now()).elapsed();
            if is_running {
                self.play_for(passed.as_secs_f64() * self.speed);
            }
            requests.into_iter().for_each(|request| self.serve(request));
            publish(self.moment());
        }
    }

    fn tempo(&self) -> Tempo {
        self.footage.reel.tempo()
    }

    /// In the direction that it plays.
    fn ends(&self) -> [f64; 2] {
        let tempo = self.tempo();
        if self.winding.is_reversed { [tempo.end(), tempo.start] } else { [tempo.start, tempo.end()] }
    }

    fn is_finished(&self) -> bool {
        !self.winding.loops && self.time == self.ends()[1]
    }

    fn play_for(&mut self, seconds: f64) {
        let [first, last] = self.ends();
        self.go_to(if self.time == last { first } else { self.time + seconds.copysign(last - first) });
    }

    fn go_to(&mut self, time: f64) {
        self.time = time.max(self.tempo().start).min(self.tempo().end());
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Play(playing) => self.is_playing = playing,
            Request::Speed(speed) => self.speed = speed,
            Request::Step => self.go_to(self.tempo().time_of(self.tempo().frame_at(self.time) + 1)),
            Request::Back(steps) => {
                self.is_playing = false;
                self.go_to(self.tempo().time_of(self.tempo().frame_at(self.time).saturating_sub(steps)));
            }
            Request::Reset => self.time = self.ends()[0],
            Request::Seek(time) => self.go_to(self.tempo().time_of(self.tempo().frame_at(time))),
            Request::Winding(winding) => self.winding = winding,
            Request::Probe(probe) => (self.probe, self.insight) = (probe, None),
            Request::Reload(footage) if !Arc::ptr_eq(&footage, &self.footage) => {
                if let Ok(playhead) = Playhead::new(&Story::Frames(footage.clone())) {
                    (self.footage, self.playhead, self.insight) = (footage, playhead, None);
                    self.go_to(self.time);
                }
            }
            _ => {}
        }
    }

    /// Its insight has the last setup, whatever the stage of its frame.
    pub fn moment(&mut self) -> Moment {
        let fault = self.playhead.seek(self.time).err().map(|error| Arc::from(error.to_string()));
        self.is_playing &= fault.is_none();
        let (snapshot, tempo, setups) = (self.playhead.snapshot().clone(), self.tempo(), &self.footage.setups);
        self.insight.take_if(|(time, _)| *time != snapshot.time);
        let (_, insight) = self.insight.get_or_insert_with(|| {
            let (setup, span) = (setups[setups.len() - 1].clone(), [tempo.start, tempo.end()]);
            (snapshot.time, Insight::of_frames(&mut self.playhead, &self.probe, setup, span).into())
        });
        Moment {
            insight: insight.clone(),
            time: self.time.min(snapshot.time),
            step_cost: Duration::ZERO,
            is_finished: self.is_finished(),
            twin: None,
            snapshot,
            fault,
        }
    }
}
