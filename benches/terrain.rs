//! A flow field for a map of 1200 × 1200 cells, beside the `pathfinding` crate's Dijkstra; and `layered` crowds.
//!
//! `cargo bench --no-default-features --bench terrain`

#[path = "support/grid_peer.rs"]
mod grid_peer;
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use std::time::Instant;

const SIDE: usize = 1200;
/// The best counts.
const ROUNDS: usize = 5;

/// Staggered blocks of 20 × 20 cells cover a quarter of it.
fn map() -> String {
    let is_blocked =
        |x: usize, y: usize| (10..30).contains(&(y % 40)) && (10..30).contains(&((x + 13 * (y / 40)) % 40));
    let row = |y| String::from_iter((0..SIDE).map(|x| if is_blocked(x, y) { '@' } else { '.' })) + "\n";
    format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{}", String::from_iter((0..SIDE).map(row)))
}

/// One field is solved in the run's steps, all at once, when a fire starts.
const ONE_FIELD: &str = "duration = 1
world.file = 'blocks.map'
terrain = { cell = 1, budget = 4000000000 }
exit.area = [0, 1199, 1, 1200]
crowd = { positions = [[600.5, 2.5]], controller = 'layered', goals.exit = 'nearest' }
event = { time = 0.5, hazard = { at = [600, 600], inner = 5, outer = 50 } }";

fn field(folder: &std::path::Path) -> Result<()> {
    let (map, scenario) = (map(), folder.join("field.toml"));
    std::fs::write(folder.join("blocks.map"), &map)?;
    std::fs::write(&scenario, ONE_FIELD)?;
    let (peer, mut theirs, mut ours) = (grid_peer::Peer::new(&map), f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let reached = pathfinding::prelude::dijkstra_all(&0, |&cell| peer.successors(cell)).len();
        theirs = theirs.min(start.elapsed().as_secs_f64());
        ensure!(reached + 1 == map.matches('.').count(), "the peer missed some cells");
        let result = support::throng(&["run", &scenario.to_string_lossy(), "--threads", "1"])?;
        ours = ours.min(result["stage_seconds"]["terrain"].as_f64().context("no time")?);
    }
    println!("a field: {ours:.3} s; `pathfinding`, with no costs: {theirs:.3} s\n");
    Ok(())
}

fn crowds(folder: &std::path::Path) -> Result<()> {
    println!("| People | Step, ms | Times real time, one thread | Two threads | ns an agent-step, one thread |");
    println!("|---|---|---|---|---|");
    for (count, milliseconds) in [(10_000, 50), (100_000, 50), (1_000_000, 50), (1_000_000, 100)] {
        let (side, scenario) = ((f64::from(count) / 2.0).sqrt().round(), folder.join("crowd.toml"));
        let text = format!(
            "duration = 10\nstep = {milliseconds}e-3\nroom.area = [0, 0, {side}, {side}]\nexit.area = [0, 0, 1, {side}]
             crowd = {{ count = {count}, controller = 'layered', goals.exit = 'nearest' }}"
        );
        std::fs::write(&scenario, text)?;
        let (mut best, mut steps) = ([f64::MAX; 2], 0.0);
        for _ in 0..ROUNDS {
            for (best, threads) in best.iter_mut().zip(["1", "2"]) {
                let result = support::throng(&["run", &scenario.to_string_lossy(), "--threads", threads])?;
                *best = best.min(result["wall_seconds"].as_f64().context("no time")?);
                steps = result["agent_steps"].as_f64().context("no agent_steps")?;
            }
        }
        let [one, two] = best;
        println!("| {count} | {milliseconds} | {:.1} | {:.1} | {:.0} |", 10.0 / one, 10.0 / two, 1e9 * one / steps);
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    field(folder.path())?;
    crowds(folder.path())
}
