//! A client of `throng serve` that hosts the minds of one crowd. It speaks `docs/protocol.md`, and uses nothing of the
//! Throng library.
//!
//! ```sh
//! throng serve city-evacuation --set crowd.0.controller=remote --lock-step &
//! cargo run --release --example client -- --crowd citizens --mind k-paths
//! ```

mod cells;
mod connection;
mod k_paths;
mod minds;
mod protocol;
mod replica;
mod statistics;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use connection::Connection;
use protocol::{Column, FromClient, FromServer};
use replica::Replica;
use statistics::{Figures, Statistics};
use std::process::ExitCode;
use std::time::Instant;

/// Steers a remote crowd of `throng serve` until the run ends
#[derive(Parser)]
struct Arguments {
    /// Where the server listens
    #[arg(default_value = "127.0.0.1:7411")]
    address: String,
    /// The crowd or source to claim
    #[arg(long, value_name = "NAME")]
    crowd: String,
    /// How its agents choose their moves
    #[arg(long, value_enum, default_value_t = minds::Kind::Wander)]
    mind: minds::Kind,
    /// The server's token, if it has one [default: $THRONG_TOKEN]
    #[arg(long)]
    token: Option<String>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match play(&arguments) {
        Ok(figures) if arguments.json => println!("{}", serde_json::json!(figures)),
        Ok(figures) => println!("{figures}"),
        Err(error) => {
            eprintln!("error: {error:#}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn play(Arguments { address, crowd, mind, token, .. }: &Arguments) -> Result<Figures> {
    let token = token.clone().or_else(|| std::env::var("THRONG_TOKEN").ok());
    let (mut connection, welcome) = Connection::open(address, token.as_deref())?;
    let remote = Vec::from_iter(welcome.crowds.iter().filter(|it| it.remote).map(|it| &it.name));
    ensure!(remote.contains(&crowd), "{} has no remote crowd {crowd:?}; it has {remote:?}", welcome.scenario);

    let mut mind = mind.create(&welcome)?;
    let (mut replica, mut statistics) = (Replica::default(), Statistics::new(welcome.step));
    let mut is_claimed = false;
    connection.send(&FromClient::Download {})?;
    connection.send(&FromClient::Claim { crowd })?;
    loop {
        // Every update counts, but of the turns that have piled up only the newest is worth an answer.
        let mut newest = None;
        for (arrival, message) in connection.receive()? {
            let start = Instant::now();
            match message {
                FromServer::Database(database) => replica.replace(database)?,
                FromServer::Update(update) => {
                    replica.apply(update)?;
                    statistics.note_update(start.elapsed());
                }
                FromServer::Claimed => is_claimed = true,
                FromServer::Turn(turn) => {
                    statistics.note_turn(&turn, arrival, replica.disagreements(&turn));
                    newest = Some(turn);
                }
                FromServer::Error(error) if error.fatal || !is_claimed => bail!("the server says: {}", error.message),
                FromServer::Error(error) => eprintln!("The server says: {}", error.message),
                FromServer::End => return Ok(statistics.figures()),
                FromServer::Welcome(_) | FromServer::Unknown => {}
            }
        }
        if let Some(turn) = newest {
            let start = Instant::now();
            let velocities = Column(mind.think(&turn, &replica));
            statistics.note_answer(turn.cycle, start.elapsed());
            connection.send(&FromClient::Actions { cycle: turn.cycle, ids: &turn.ids, velocities: &velocities })?;
        }
    }
}
