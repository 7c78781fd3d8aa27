//! Measures what the window shows, on a thread of its own, for as long as anything looks at the results.

use super::Desk;
use crate::analysis::{Meter, Report, Survey};
use crate::sim::story::{Footage, Journal, Playhead, Story};
use crate::sim::{DebugDraw, Overlay, Snapshot};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// The steps that a simulation may be ahead.
const BACKLOG: usize = 8;
/// In agent-steps: a few seconds of work.
const LONGEST_CATCHING_UP: u64 = 10_000_000;

#[derive(Default)]
pub(in crate::ui) struct Gauging {
    pub report: Option<Arc<Report>>,
    /// A panel sets it in each frame.
    pub is_wanted: bool,
    /// For the scene: the heat map, if it is shown.
    pub heat: Option<Arc<DebugDraw>>,
    /// What is being measured, and the reports on that. The thread ends when nobody takes them.
    job: Option<(Survey, Receiver<Report>)>,
}

/// Hands on a report now and then.
struct Reporter {
    meter: Meter,
    reports: Sender<Report>,
    context: egui::Context,
    last: Instant,
}

impl Reporter {
    fn add(&mut self, frame: &Snapshot) -> Option<()> {
        self.meter.add(frame).ok()?;
        if self.last.elapsed() < REPORT_INTERVAL { Some(()) } else { self.report() }
    }

    fn report(&mut self) -> Option<()> {
        self.reports.send(self.meter.report()).ok()?;
        self.context.request_repaint();
        self.last = Instant::now();
        Some(())
    }

    fn measure_footage(mut self, footage: Arc<Footage>) -> Option<()> {
        let mut playhead = Playhead::new(&Story::Frames(footage)).ok()?;
        self.add(playhead.snapshot())?;
        while !playhead.is_over() && playhead.advance().is_ok() {
            self.add(playhead.snapshot())?;
        }
        self.reports.send(self.meter.finish().ok()?).ok().inspect(|()| self.context.request_repaint())
    }

    /// After a jump it measures afresh, from the start if that is soon caught up with.
    fn measure_run(mut self, steps: &Receiver<(Arc<Snapshot>, Option<Journal>)>, survey: &Survey) -> Option<()> {
        let (mut waiting, mut past) = (VecDeque::new(), None::<(Playhead, u64)>);
        let mut has_news = false;
        loop {
            let is_busy = past.is_some() || !waiting.is_empty();
            match steps.recv_timeout(if is_busy { Duration::ZERO } else { REPORT_INTERVAL }) {
                Ok((step, None)) => waiting.push_back(step),
                Ok((step, Some(journal))) => {
                    self.meter = Meter::new(survey.clone(), None);
                    let is_near = (1..LONGEST_CATCHING_UP).contains(&step.tally.agent_steps);
                    past = is_near.then(|| Playhead::new(&Story::Run(journal)).ok()).flatten().zip(Some(step.step));
                    waiting = [step].into();
                }
                Err(RecvTimeoutError::Timeout) if !is_busy && std::mem::take(&mut has_news) => self.report()?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            if let Some((playhead, present)) = &mut past {
                self.add(playhead.snapshot())?;
                if playhead.advance().is_err() || playhead.snapshot().step >= *present {
                    past = None;
                }
            } else {
                for step in waiting.drain(..) {
                    has_news = true;
                    self.add(&step)?;
                }
            }
        }
    }
}

impl Desk {
    pub(super) fn keep_measuring(&mut self, context: &egui::Context) {
        let (scenario, shows_heat) = (self.accepted.scenario.clone(), self.aids.overlays.contains(&Overlay::Density));
        let is_current =
            |it: &Survey| Arc::ptr_eq(&it.setup.world, &scenario.setup.world) && it.gauges == scenario.gauges;
        // Lines and areas go on counting while their panel is behind another.
        let is_wanted = std::mem::take(&mut self.gauging.is_wanted)
            || shows_heat
            || self.gauging.job.is_some() && !scenario.gauges.is_empty();
        if self.gauging.job.take_if(|(survey, _)| !is_wanted || !is_current(survey)).is_some() {
            (self.gauging.report, self.gauging.heat) = (None, None);
            self.simulation.tap(None);
        }
        if is_wanted && self.gauging.job.is_none() {
            let (survey, (reports, inbox)) = (scenario.production().survey(0.0..=f64::MAX), channel());
            let reporter = Reporter {
                meter: Meter::new(survey.clone(), None),
                reports,
                context: context.clone(),
                last: Instant::now(),
            };
            self.gauging.job = Some((survey.clone(), inbox));
            let (footage, (tap, steps)) =
                (scenario.replay.as_ref().map(|replay| replay.footage.clone()), sync_channel(BACKLOG));
            self.simulation.tap(Some(tap));
            std::thread::spawn(move || match footage {
                Some(footage) => reporter.measure_footage(footage),
                None => reporter.measure_run(&steps, &survey),
            });
        }
        if let Some(report) = self.gauging.job.as_ref().and_then(|(_, reports)| reports.try_iter().last()) {
            (self.gauging.report, self.gauging.heat) = (Some(report.into()), None);
        }
        let draw = |report: &Report| {
            let mut drawing = DebugDraw::default();
            report.heat.draw(&mut drawing);
            Arc::new(drawing)
        };
        let Gauging { heat, report, .. } = &mut self.gauging;
        *heat = heat.take().or_else(|| report.as_deref().filter(|_| shows_heat).map(draw)).filter(|_| shows_heat);
    }
}
