//! Whether the cost of an agent's step stays level as the crowd and its world grow.
//!
//! `cargo bench --no-default-features --bench scale`

#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// Other work on the machine only ever adds time, so the best round counts.
const ROUNDS: usize = 2;

/// The times real time, the nanoseconds of an agent's step, the peak memory in bytes, and the seconds to start.
fn measure(scenario: &str, seconds: u32, threads: usize) -> Result<[f64; 4]> {
    let file = tempfile::Builder::new().suffix(".toml").tempfile()?;
    std::fs::write(&file, format!("step = 0.1\nduration = {seconds}\n{scenario}"))?;
    let mut command = Command::new(support::binary());
    command.arg("run").arg(file.path()).args(["--json", "--threads", &threads.to_string()]);
    let (start, mut child) = (Instant::now(), command.stdout(Stdio::piped()).spawn()?);
    let (output, used) = (std::io::read_to_string(child.stdout.take().context("no output")?)?, child.wait4()?);
    ensure!(used.status.success(), "the run has failed");
    let result: serde_json::Value = serde_json::from_str(&output)?;
    let [wall, simulated, agent_steps] =
        ["wall_seconds", "seconds", "agent_steps"].map(|key| result[key].as_f64().unwrap_or(f64::NAN));
    Ok([simulated / wall, 1e9 * wall / agent_steps, used.rusage.maxrss as f64, start.elapsed().as_secs_f64() - wall])
}

/// `orca` as on the plaza, who roam a square of this `side` in the corner of the floor.
fn roamers(side: u32, floor: &str) -> String {
    let (count, area) = (side * side, format!("[0, 0, {side}, {side}]"));
    let goals = format!("[{{ repeat = [{{ area = {area}, wait = 0 }}] }}]");
    let goals = if floor == area { "[]" } else { &goals };
    format!(
        "world.walkable = {floor}\n[[crowd]]\ncount = {count}\narea = {area}\nspeed = 1.34\ncontroller = 'orca'\ngoals = {goals}"
    )
}

/// `orca` who make for one edge of a square, through so many `rows` of square posts, 4 m apart. There are about as
/// many of them as wall segments.
fn forest(rows: u32, count: u32) -> String {
    let (side, corner) = (4 * rows, |row: u32| 4.0 * f64::from(row) + 1.8);
    let mut wkt = format!("POLYGON ((0 0, {side} 0, {side} {side}, 0 {side}, 0 0)");
    for (x, y) in (0..rows).flat_map(|x| (0..rows).map(move |y| (corner(x), corner(y)))) {
        _ = write!(wkt, ", ({x} {y}, {0} {y}, {0} {1}, {x} {1}, {x} {y})", x + 0.4, y + 0.4);
    }
    format!(
        "world.walkable = '{wkt})'\nexit = [{{ area = [{}, 0, {side}, {side}] }}]\n\
        crowd = {{ count = {count}, speed = 1.34, controller = 'orca', goals = [{{ exit = 'nearest' }}] }}",
        side - 2
    )
}

fn main() -> Result<()> {
    let plaza = |side: u32| roamers(side, &format!("[0, 0, {side}, {side}]"));
    let city = "world.generator = { name = 'city', columns = 24, rows = 24, block = 30, street = 12, exits = 16 }\n\
        crowd = { count = 250000, goals = [{ exit = 'nearest' }] }";
    println!("| | Times real time, two threads | ns an agent-step, one thread | Peak memory, MB | Start, s |");
    println!("|---|---|---|---|---|");
    for (name, scenario, seconds) in [
        ("10,000 `orca` on a plaza", plaza(100), 20),
        ("100,000", plaza(316), 20),
        ("a million", plaza(1000), 10),
        ("100,000 in a corner of 8 × 8 km", roamers(316, "[0, 0, 8000, 8000]"), 20),
        ("1,000 among 1,000 wall segments", forest(16, 1000), 10),
        ("100,000 among 100,000", forest(158, 100_000), 10),
        ("250,000 `pedestrian` leaving a city", city.into(), 10),
    ] {
        let (mut speed, mut cost, mut memory, mut start) = (0.0_f64, f64::MAX, 0.0_f64, f64::MAX);
        for _ in 0..ROUNDS {
            let [one, two] = [measure(&scenario, seconds, 1)?, measure(&scenario, seconds, 2)?];
            (speed, cost) = (speed.max(two[0]), cost.min(one[1]));
            (memory, start) = (memory.max(two[2]), start.min(two[3]));
        }
        println!("| {name} | {speed:.1} | {cost:.0} | {:.0} | {start:.1} |", memory / 1e6);
    }
    Ok(())
}
