//! Solves Moving AI problems with Throng's grid A* and with the `pathfinding` crate's, in turns.
//!
//! `cargo bench --no-default-features --bench paths -- MAP…`, where each `MAP` has its `MAP.scen` beside it.

#[path = "support/grid_peer.rs"]
mod grid_peer;
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use grid_peer::{DIAGONAL, Peer, STRAIGHT};
use std::time::{Duration, Instant};

/// The best round counts. No further one begins after `ENOUGH`.
const ROUNDS: usize = 7;
const ENOUGH: Duration = Duration::from_secs(45);

fn length(peer: &Peer, [from_x, from_y, to_x, to_y]: [i32; 4]) -> Option<f64> {
    let octile = |&cell: &i32| {
        let (x, y) = ((cell % peer.width).abs_diff(to_x), (cell / peer.width).abs_diff(to_y));
        x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT)
    };
    let (start, goal) = (from_x + from_y * peer.width, to_x + to_y * peer.width);
    let (_, cost) = pathfinding::prelude::astar(&start, |&cell| peer.successors(cell), octile, |&cell| cell == goal)?;
    Some(f64::from(cost) / f64::from(STRAIGHT))
}

fn main() -> Result<()> {
    println!("| map | problems | `pathfinding`, s | Throng, s | times as fast |\n|---|---|---|---|---|");
    for map in support::maps()? {
        let (peer, scen) = (Peer::new(&std::fs::read_to_string(&map)?), format!("{map}.scen"));
        let ends = |line: &str| Vec::from_iter(line.split('\t').skip(4).take(4).flat_map(str::parse)).try_into().ok();
        let problems: Vec<[i32; 4]> = std::fs::read_to_string(&scen)?.lines().filter_map(ends).collect();
        let (mut theirs, mut ours, began) = (f64::MAX, f64::MAX, Instant::now());
        for _ in (0..ROUNDS).take_while(|_| began.elapsed() < ENOUGH) {
            let start = Instant::now();
            let lengths = Vec::from_iter(problems.iter().map(|&problem| length(&peer, problem)));
            theirs = theirs.min(start.elapsed().as_secs_f64());
            let result = support::throng(&["path", &map, "--scen", &scen, "--threads", "1"])?;
            ours = ours.min(result["wall_seconds"].as_f64().context("no time")?);
            for (number, length) in lengths.into_iter().enumerate() {
                let both = length.zip(result["lengths"][number].as_f64());
                ensure!(both.is_some_and(|(a, b)| (a - b).abs() < 1e-4), "they differ on problem {number} of {map}");
            }
        }
        let name = map.rsplit('/').next().unwrap_or_default();
        println!("| {name} | {} | {theirs:.2} | {ours:.2} | {:.1} |", problems.len(), theirs / ours);
    }
    Ok(())
}
