//! The thread that shows a run which goes on elsewhere.

use super::chart::{Chart, Sample};
use super::probe::{Insight, Probe};
use super::{Moment, Request, TICK};
use crate::InputError;
use crate::sim::geometry::Bounds;
use crate::sim::story::{Footage, Playhead, Story};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// While a frame is awaited, the server hears of a camera that moves no more often.
const CHANGE_OF_VIEW: Duration = Duration::from_millis(250);
const LONGEST_GLIDE: Duration = Duration::from_secs(2);

/// Where the frames of such a run come from. Each becomes the one frame of a reel.
pub(crate) trait Feed: Send + Sync {
    /// Asks for one frame, with everyone in the `view`.
    fn ask(&self, view: Option<Bounds>);

    /// Waits for it, and returns the server's figures; or nothing once the run is over.
    fn next_frame(&self) -> Result<Option<Sample>, String>;

    fn hang_up(&self);
}

pub(super) struct Viewer {
    feed: Arc<dyn Feed>,
    footage: Arc<Footage>,
    playhead: Playhead,
    probe: Probe,
    chart: Chart,
    /// Pausing stops the picture, and never the run.
    is_playing: bool,
    /// The view of the frame that is awaited, and when that was asked for.
    asked: Option<(Option<Bounds>, Instant)>,
    /// How the run has ended, if it has.
    ending: Option<Result<(), String>>,
}

impl Viewer {
    pub fn new(feed: Arc<dyn Feed>, footage: Arc<Footage>) -> Result<Self, InputError> {
        let (playhead, (probe, chart)) = (Playhead::new(&Story::Frames(footage.clone()))?, Default::default());
        Ok(Self { feed, footage, playhead, probe, chart, is_playing: false, asked: None, ending: None })
    }

    /// A new frame is published with the wall time over which to show it.
    pub fn run(mut self, inbox: &Receiver<Request>, publish: impl Fn(Moment, Option<Duration>)) {
        let ((sender, frames), feed, mut last) = (channel(), self.feed.clone(), Instant::now());
        std::thread::spawn(move || {
            let mut goes_on = true;
            while goes_on {
                let news = feed.next_frame();
                goes_on = matches!(news, Ok(Some(_))) & sender.send(news).is_ok();
            }
        });
        loop {
            self.ask();
            let timeout = if self.ending.is_some() { Duration::MAX } else { TICK };
            let Some(requests) = Request::received(inbox, timeout) else { return self.feed.hang_up() };
            let news = Vec::from_iter(frames.try_iter());
            if requests.is_empty() && news.is_empty() {
                continue;
            }
            let before = self.playhead.time();
            requests.into_iter().for_each(|request| self.serve(request));
            news.into_iter().for_each(|news| self.take(news));
            let lasts =
                (self.playhead.time() != before).then(|| std::mem::replace(&mut last, Instant::now()).elapsed());
            publish(self.moment(), lasts.map(|it| it.min(LONGEST_GLIDE)));
        }
    }

    fn ask(&mut self) {
        let is_due = self.asked.is_none_or(|(view, when)| view != self.probe.view && when.elapsed() > CHANGE_OF_VIEW);
        if is_due && self.is_playing && self.ending.is_none() {
            self.feed.ask(self.probe.view);
            self.asked = Some((self.probe.view, Instant::now()));
        }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Play(playing) => self.is_playing = playing,
            Request::Probe(probe) => self.probe = probe,
            Request::Reload(footage) if self.playhead.show(&footage).is_ok() => self.footage = footage,
            _ => {}
        }
    }

    fn take(&mut self, news: Result<Option<Sample>, String>) {
        self.asked = None;
        match news {
            Ok(Some(sample)) => {
                self.chart.add(sample.into());
                self.ending = self.playhead.show(&self.footage).err().map(|error| Err(error.to_string()));
            }
            other => self.ending = Some(other.map(drop)),
        }
    }

    pub fn moment(&mut self) -> Moment {
        let (snapshot, setups) = (self.playhead.snapshot().clone(), &self.footage.setups);
        let (setup, span) = (setups[setups.len() - 1].clone(), [snapshot.time; 2]);
        let insight = Insight::of_frames(&mut self.playhead, &self.probe, setup, span);
        Moment {
            insight: Insight { chart: self.chart.clone(), ..insight }.into(),
            time: snapshot.time,
            step_cost: self.chart.samples.back().map(|sample| sample.step_cost).unwrap_or_default(),
            is_finished: self.ending == Some(Ok(())),
            fault: self.ending.clone().and_then(Result::err).map(Arc::from),
            twin: None,
            snapshot,
        }
    }
}
