//! Empties a real building in Throng and in JuPedSim, from the same start, on one thread each.
//!
//! `cargo bench --no-default-features --bench university -- BUW.wkt PYTHON`, where that Python has `jupedsim`.

#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::process::Command;
use std::time::Instant;
use support::throng;

const CASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge/cases/university.toml");
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/university/peer.py");
/// Other work on the machine only ever adds time, so the best round counts.
const ROUNDS: usize = 7;

fn main() -> Result<()> {
    let arguments = support::arguments();
    let [plan, python] = &arguments[..] else { bail!("name BUW.wkt and a Python with jupedsim after `--`") };
    let (folder, setting) = (tempfile::tempdir()?, format!("world.file='{}'", std::path::absolute(plan)?.display()));
    let start = folder.path().join("start.txt").display().to_string();
    throng(&["run", CASE, "--set", &setting, "--duration", "0", "--out", &start])?;

    // Throng's time is that of the whole process, and JuPedSim's that of its steps alone.
    let (mut ours, mut best) = (Value::Null, f64::MAX);
    for _ in 0..ROUNDS {
        let began = Instant::now();
        ours = throng(&["run", CASE, "--set", &setting, "--threads", "1"])?;
        best = best.min(began.elapsed().as_secs_f64());
    }
    ours["wall_seconds"] = best.into();
    let peer = Command::new(python).args([PEER, CASE, plan, &start, &ours["seconds"].to_string()]).output()?;
    ensure!(peer.status.success(), "{}", String::from_utf8_lossy(&peer.stderr));
    let theirs: Value = serde_json::from_slice(&peer.stdout)?;

    println!("| | simulated s | people left inside | wall s | times real time |\n|---|---|---|---|---|");
    let mut rates = Vec::new();
    for (name, run) in [("`pedestrian`", &ours), (theirs["name"].as_str().unwrap_or_default(), &theirs)] {
        let (seconds, wall) = run["seconds"].as_f64().zip(run["wall_seconds"].as_f64()).context("no times")?;
        println!("| {name} | {seconds:.0} | {} | {wall:.3} | {:.1} |", run["remaining"], seconds / wall);
        rates.push(seconds / wall);
    }
    println!("\nThrong is {:.0} times as fast.", rates[0] / rates[1]);
    Ok(())
}
