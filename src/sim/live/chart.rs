//! The recent past of the server's figures, for plots.

use crate::sim::story::SAME_TIME;
use crate::sim::{Score, Shift, Simulation, Tally};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// A sample is taken this often, in simulated seconds, and this many are kept.
const INTERVAL: f64 = 0.25;
const SAMPLES: usize = 480;

/// A window elsewhere is sent these.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sample {
    pub time: f64,
    pub step_cost: Duration,
    /// Since the sample before.
    pub ack_share: f64,
    pub response_cycles: f64,
    pub deferred: usize,
    /// The rest is empty if there are no regions.
    pub loads: Vec<usize>,
    pub region_times: Vec<Duration>,
    /// In the last cycle.
    pub border_bytes: usize,
    /// Of the method in use, and then of its rivals.
    pub methods: Vec<Rating>,
    /// The last step of each rank, if there are several.
    pub ranks: Vec<Shift>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rating {
    pub name: Cow<'static, str>,
    pub now: Score,
    pub mean: Score,
}

#[derive(Clone, Default)]
pub(crate) struct Chart {
    pub samples: VecDeque<Arc<Sample>>,
    /// Those that a rewind has put in the future, the next last.
    later: Vec<Arc<Sample>>,
    /// At the last sample.
    tally: Tally,
}

impl Chart {
    /// A run that has been wound shows the samples before that time, and another run gets a fresh chart. Within one
    /// interval, a sample is renewed only if `is_news`.
    pub(super) fn note(&mut self, simulation: &Simulation, is_news: bool) {
        let (time, tally) = (simulation.time(), simulation.tally());
        if self.samples.back().is_some_and(|last| last.time > time) {
            self.later.extend(std::iter::from_fn(|| self.samples.pop_back_if(|last| last.time >= time - SAME_TIME)));
            self.tally = Tally::default();
        } else if tally.answers().requests < self.tally.answers().requests {
            *self = Self::default();
        }
        while let Some(sample) = self.later.pop_if(|next| next.time < time - SAME_TIME) {
            self.add(sample);
        }
        let service = match self.samples.back().filter(|last| time - last.time < INTERVAL - SAME_TIME) {
            Some(_) if !is_news => return,
            Some(last) => [last.ack_share, last.response_cycles],
            None => tally.service_since(&std::mem::replace(&mut self.tally, tally.clone())),
        };
        self.push(Sample::new(simulation, service).into());
    }

    /// The run goes on otherwise than it did before it was wound back.
    pub(super) fn fork(&mut self) {
        self.later.clear();
    }

    /// Takes one from elsewhere, if it is due.
    pub(super) fn add(&mut self, sample: Arc<Sample>) {
        if self.samples.back().is_none_or(|last| sample.time - last.time >= INTERVAL - SAME_TIME) {
            self.push(sample);
        }
    }

    fn push(&mut self, sample: Arc<Sample>) {
        self.samples.push_back(sample);
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
    }
}

impl Sample {
    pub fn new(simulation: &Simulation, [ack_share, response_cycles]: [f64; 2]) -> Self {
        let survey = simulation.survey();
        let (efforts, survey) = (survey.iter().flat_map(|survey| &survey.efforts), survey.as_ref());
        let methods = survey.into_iter().flat_map(|survey| [survey.partition].into_iter().chain(survey.rivals));
        Self {
            time: simulation.time(),
            step_cost: simulation.timings().0.0.iter().map(|timing| timing.recent).sum(),
            ack_share,
            response_cycles,
            deferred: simulation.deferred(),
            loads: survey.map(|survey| survey.partition.loads.clone()).unwrap_or_default(),
            region_times: efforts.clone().map(|effort| effort.time).collect(),
            border_bytes: efforts.map(|effort| effort.bytes).sum(),
            methods: methods.map(|it| Rating { name: it.name.into(), now: it.score, mean: it.means.score }).collect(),
            ranks: simulation.ledgers().iter().map(|ledger| ledger.last).collect(),
        }
    }
}
