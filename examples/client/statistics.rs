//! The measures of the paper, as one client sees them.

use super::protocol::{ACK, NACK, Turn};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

/// The first turns are left out of the means: they include the download, and waiting for other clients.
const WARM_UP: u64 = 4;
/// The simulated seconds of one `Period`.
const PERIOD: f64 = 10.0;
/// The most answers whose time is kept until the server takes them.
const UNTAKEN: usize = 256;

/// Shares and means are `None` if the run was too short for them.
#[derive(Serialize, Deserialize)]
pub struct Figures {
    /// Those after the warm-up.
    pub cycles: u64,
    pub moves: u64,
    pub accepted: u64,
    pub ack_share: Option<f64>,
    /// From the turn that was answered to the turn with the verdicts.
    pub response_cycles: Option<f64>,
    /// From sending the moves to getting the verdicts.
    pub response_ms: Option<f64>,
    /// The share of agent-cycles in which a move was answered.
    pub answered_share: Option<f64>,
    pub cycle_ms: Option<f64>,
    pub think_ms: Option<f64>,
    pub replica_ms: Option<f64>,
    /// Positions in turns that differed from the replica's, with the warm-up.
    pub replica_errors: usize,
    /// The whole run, with the warm-up.
    pub periods: Vec<Period>,
}

#[derive(Serialize, Deserialize)]
pub struct Period {
    /// The simulated time at which it ends.
    pub seconds: f64,
    pub moves: u64,
    pub accepted: u64,
    /// Of the client's agents, at its last turn.
    pub remaining: usize,
}

#[derive(Default)]
pub struct Statistics {
    /// Seconds.
    step: f64,
    turns: u64,
    /// The cycle of the last turn, and when it came.
    last: Option<(u64, Instant)>,
    /// The same for the answers that the server has yet to take.
    sent: VecDeque<(u64, Instant)>,
    acks: Mean,
    answered: Mean,
    response_cycles: Mean,
    response_ms: Mean,
    cycle_ms: Mean,
    think_ms: Mean,
    replica_ms: Mean,
    replica_errors: usize,
    periods: Vec<Period>,
}

impl Statistics {
    pub fn new(step: f32) -> Self {
        Self { step: step.into(), ..Self::default() }
    }

    pub fn note_update(&mut self, applying: Duration) {
        if self.turns > WARM_UP {
            self.replica_ms.add(ms(applying), 1);
        }
    }

    pub fn note_answer(&mut self, cycle: u64, thinking: Duration) {
        if self.turns > WARM_UP {
            self.think_ms.add(ms(thinking), 1);
        }
        if self.sent.len() == UNTAKEN {
            self.sent.pop_front();
        }
        self.sent.push_back((cycle, Instant::now()));
    }

    pub fn note_turn(&mut self, turn: &Turn, arrival: Instant, replica_errors: usize) {
        let count = |verdict| turn.verdicts.iter().filter(|&&it| it == verdict).count() as u64;
        let accepted = count(ACK);
        let moves = accepted + count(NACK);
        self.turns += 1;
        self.replica_errors += replica_errors;
        self.note_period(turn, moves, accepted);

        let last = self.last.replace((turn.cycle, arrival));
        let Some((last_cycle, last_arrival)) = last.filter(|_| self.turns > WARM_UP) else { return };
        // Turns that the server has skipped count as cycles with no answer.
        let cycles = turn.cycle.saturating_sub(last_cycle);
        self.acks.add(accepted as f64, moves);
        self.answered.add(moves as f64, cycles * turn.ids.len() as u64);
        self.cycle_ms.add(ms(arrival - last_arrival), cycles);
        if let Some(asked) = turn.asked {
            self.response_cycles.add(turn.cycle.saturating_sub(asked) as f64, 1);
            self.sent.retain(|&(cycle, _)| cycle >= asked);
            if let Some((_, sent)) = self.sent.pop_front_if(|(cycle, _)| *cycle == asked) {
                self.response_ms.add(ms(arrival - sent), 1);
            }
        }
    }

    fn note_period(&mut self, turn: &Turn, moves: u64, accepted: u64) {
        // The middle of the step is safe from rounding.
        let seconds = ((turn.cycle as f64 - 0.5) * self.step / PERIOD).ceil().max(1.0) * PERIOD;
        let mut period = Period { seconds, moves, accepted, remaining: turn.ids.len() };
        if let Some(so_far) = self.periods.pop_if(|it| it.seconds == seconds) {
            period.moves += so_far.moves;
            period.accepted += so_far.accepted;
        }
        self.periods.push(period);
    }

    pub fn figures(self) -> Figures {
        Figures {
            cycles: self.cycle_ms.count,
            moves: self.acks.count,
            accepted: self.acks.sum as u64,
            ack_share: self.acks.value(),
            response_cycles: self.response_cycles.value(),
            response_ms: self.response_ms.value(),
            answered_share: self.answered.value(),
            cycle_ms: self.cycle_ms.value(),
            think_ms: self.think_ms.value(),
            replica_ms: self.replica_ms.value(),
            replica_errors: self.replica_errors,
            periods: self.periods,
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |value: Option<f64>| value.map_or("-".into(), |it| format!("{it:.2}"));
        let percent = |share: Option<f64>| share.map_or("-".into(), |it| format!("{:.1} %", 100.0 * it));
        writeln!(out, "moves           {} in {} cycles", self.moves, self.cycles)?;
        writeln!(out, "ACK share       {}", percent(self.ack_share))?;
        writeln!(out, "response time   {} cycles, {} ms", number(self.response_cycles), number(self.response_ms))?;
        writeln!(out, "answered        {} of agent-cycles", percent(self.answered_share))?;
        writeln!(out, "a cycle         {} ms", number(self.cycle_ms))?;
        writeln!(out, "  thinking      {} ms", number(self.think_ms))?;
        writeln!(out, "  the replica   {} ms", number(self.replica_ms))?;
        write!(out, "replica errors  {}", self.replica_errors)
    }
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, sum: f64, count: u64) {
        self.sum += sum;
        self.count += count;
    }

    fn value(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

fn ms(time: Duration) -> f64 {
    1000.0 * time.as_secs_f64()
}
