//! What serving has cost, for the summary of a run.

use super::protocol::Verdict;
use std::time::Duration;

/// Of the cycles in which every remote crowd was claimed.
#[derive(Default)]
pub(crate) struct Accounts {
    pub cycles: u64,
    /// The time that the server worked.
    pub work: Duration,
    pub longest: Duration,
    /// Those whose work took longer than the scenario's step.
    pub late_cycles: u64,
    pub moves: u64,
    pub accepted: u64,
    pub bytes_in: u64,
    pub bytes_out: u64,
}

impl Accounts {
    /// `step` is the scenario's, in seconds.
    pub(super) fn add_cycle(&mut self, work: Duration, step: f64, verdicts: &[Verdict]) {
        self.cycles += 1;
        self.work += work;
        self.longest = self.longest.max(work);
        self.late_cycles += u64::from(work.as_secs_f64() > step);
        for &verdict in verdicts {
            self.moves += u64::from(matches!(verdict, Verdict::Accepted | Verdict::Refused));
            self.accepted += u64::from(verdict == Verdict::Accepted);
        }
    }
}
