//! How much faster than real time some demanding crowds run, on one thread.
//!
//! `cargo bench --no-default-features --bench real_time -- MAP`

#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result};
use std::time::Instant;

/// Everyone has a new goal at the same moment.
const ALL_AT_ONCE: &str = "crowd.0.goals=[{ wait = 1 }, { repeat = [{ at = 'random' }] }]";
const ROAMERS: &str = "crowd=[{ count = 1000, radius = 0.26, speed = { mean = 1.2, sd = 0.2 } }]";

fn main() -> Result<()> {
    let map = &support::maps()?[0];
    let on_the_map =
        |graph| vec![map, "--controller", "orca", "--set", "crowd.0.count=10000", "--set", ALL_AT_ONCE, "--set", graph];
    let scripted = |script| vec!["square", "--set", ROAMERS, "--controller", script];
    println!("| | times real time | with the start-up | longest step, ms |\n|---|---|---|---|");
    for (name, arguments) in [
        ("10,000 `orca` with random goals, navmesh", on_the_map("routing.graph=navmesh")),
        ("10,000 `orca` with random goals, grid", on_the_map("routing.graph=grid")),
        ("1,000 with `keep-right.lua`", scripted("keep-right.lua")),
        ("1,000 with `flock.lua`", scripted("flock.lua")),
    ] {
        let start = Instant::now();
        let result = support::throng(&[&["run", "--duration", "120", "--threads", "1"], &arguments[..]].concat())?;
        let (whole, figure) = (start.elapsed().as_secs_f64(), |key: &str| result[key].as_f64().context("no figure"));
        let (seconds, longest) = (figure("seconds")?, 1000.0 * figure("longest_step_seconds")?);
        println!("| {name} | {:.1} | {:.1} | {longest:.0} |", seconds / figure("wall_seconds")?, seconds / whole);
    }
    Ok(())
}
