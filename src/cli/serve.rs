//! `throng serve`: a run that keeps time with its clients. `throng run --listen` lets them in too, and waits for none.

use super::options::number_from;
use super::{print, run};
use crate::net::{Door, Host, Pace, USUAL_ADDRESS};
use crate::scenario::Production;
use crate::sim::controllers::remote::REMOTE;
use crate::{InputError, Registry};
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    timing: Timing,
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(clap::Args)]
pub(super) struct Timing {
    /// Take a step when the clients have acted, and not by the clock
    #[arg(long)]
    lock_step: bool,
    /// In lock step, the seconds for which clients that have acted wait for one that has not
    #[arg(long, value_name = "S", requires = "lock_step", default_value_t = 10.0, value_parser = number_from(0.001, 1e6))]
    patience: f64,
    /// Simulated seconds for each real one
    #[arg(long, value_name = "X", conflicts_with = "lock_step", default_value_t = 1.0, value_parser = number_from(0.001, 1e6))]
    speed: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clients")]
pub(super) struct DoorOptions {
    /// Let clients and `throng attach` in at this address or port; `serve` always does [default: 127.0.0.1:7411]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = USUAL_ADDRESS)]
    listen: Option<String>,
    #[command(flatten)]
    token: Token,
    /// The most clients at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1024))]
    max_clients: u16,
}

#[derive(clap::Args)]
pub(super) struct Token {
    /// The secret that server and clients share. Other users can read a command line, so prefer THRONG_TOKEN
    #[arg(long, value_name = "TEXT")]
    token: Option<String>,
}

impl Token {
    pub fn text(&self) -> Option<String> {
        self.token.clone().or_else(|| std::env::var("THRONG_TOKEN").ok()).filter(|token| !token.trim().is_empty())
    }
}

pub(super) fn main(Arguments { timing, run }: &Arguments, registry: Registry) -> anyhow::Result<()> {
    run::run(run, Some(timing), registry)?.map_or(Ok(()), print)
}

impl DoorOptions {
    /// A run that is not served, and so has no `timing`, has a host only if it is told to listen.
    pub fn host(&self, timing: Option<&Timing>, production: &Production) -> anyhow::Result<Option<Host>> {
        let scenario = production.scenario();
        let has_remote = scenario.setup.controller_names.contains(&REMOTE);
        let Some(address) = self.listen.as_deref().or(timing.map(|_| USUAL_ADDRESS)) else {
            has_remote.then(|| eprintln!("warning: remote crowds stand still, as only `throng serve` lets clients in"));
            return Ok(None);
        };
        let pace = match timing {
            None => Pace::Clock(Duration::ZERO),
            Some(Timing { lock_step: true, .. }) if !has_remote => {
                let cause = "--lock-step waits for clients, so a crowd needs controller = \"remote\"";
                return Err(InputError::new(scenario.name(), cause).into());
            }
            Some(Timing { lock_step: true, patience, .. }) => {
                Pace::LockStep { patience: Duration::from_secs_f64(*patience) }
            }
            Some(Timing { speed, .. }) => Pace::Clock(Duration::from_secs_f64(scenario.setup.step / speed)),
        };
        let (provenance, door) =
            (production.provenance()?, Door::open(address, self.token.text(), self.max_clients.into())?);
        eprintln!("Listening on {}", door.address);
        if matches!(pace, Pace::LockStep { .. }) {
            eprintln!("It starts once every remote crowd is claimed.");
        }
        Ok(Some(Host::new(door, pace, &scenario.setup, &provenance)))
    }
}
