//! One of the runs that a live simulation shows.

use super::Moment;
use super::chart::Chart;
use super::probe::{Insight, Probe};
use crate::sim::Simulation;
use crate::sim::story::{Journal, Playhead, Take};
use crate::sim::timings::smoothed;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) struct Lane {
    pub playhead: Playhead,
    pub chart: Chart,
    pub step_cost: Duration,
}

impl Lane {
    pub fn new(simulation: Simulation) -> Self {
        let journal = Journal { steps: simulation.steps(), ..Journal::new(simulation.setup().clone()) };
        let playhead = Take::from_start(simulation, journal).rewindable().into();
        Self { playhead, chart: Chart::default(), step_cost: Duration::ZERO }
    }

    pub fn take(&self) -> &Take {
        self.playhead.take().expect("a lane has a run")
    }

    pub fn take_mut(&mut self) -> &mut Take {
        self.playhead.take_mut().expect("a lane has a run")
    }

    pub fn simulation(&self) -> &Simulation {
        &self.take().simulation
    }

    pub fn note_chart(&mut self, is_news: bool) {
        self.playhead.take().inspect(|take| self.chart.note(&take.simulation, is_news));
    }

    pub fn moment(&mut self, probe: &Probe) -> Moment {
        self.note_chart(false);
        let (setup, span) = (self.simulation().setup().clone(), [0.0, self.take().journal.seconds()]);
        let insight = Insight::of_frames(&mut self.playhead, probe, setup, span);
        let (simulation, fault) = (self.simulation(), self.simulation().fault().map(Arc::from));
        Moment {
            snapshot: self.playhead.snapshot().clone(),
            time: simulation.time(),
            step_cost: self.step_cost,
            is_finished: simulation.is_finished() && fault.is_none(),
            fault,
            insight: insight.with_simulation(simulation, probe, self.chart.clone()).into(),
            twin: None,
        }
    }

    pub fn step(&mut self, probe: &Probe) {
        self.chart.fork();
        let (start, take) = (Instant::now(), self.take_mut());
        take.simulation.let_controllers_draw(probe.view_for_controllers());
        take.simulation.score_rivals(probe.scores_rivals);
        take.improvise();
        self.step_cost = match self.step_cost {
            Duration::ZERO => start.elapsed(),
            cost => smoothed(cost, start.elapsed()),
        };
    }
}
