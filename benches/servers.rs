//! What the partitioners and the strict check cost as a crowd grows, on one thread.
//!
//! `cargo bench --no-default-features --bench servers`

#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result};

/// Wanderers on an open square, so many to the square metre, for some cycles of 250 ms.
fn run(agents: u32, density: f64, cycles: u32, rest: &str) -> Result<serde_json::Value> {
    let side = (f64::from(agents) / density).sqrt().round();
    let world = format!("world={{walkable=[0,0,{side},{side}]}}");
    let crowd = format!("crowd=[{{count={agents},controller='wander'}}]");
    let words = format!(
        "run pattern-urban --threads 1 --duration {} --set {world} --set {crowd} {rest}",
        f64::from(cycles) / 4.0
    );
    support::throng(&Vec::from_iter(words.split_whitespace()))
}

fn main() -> Result<()> {
    const SIZES: [u32; 3] = [8_000, 80_000, 800_000];
    println!("| ms an update, 5 regions | {} |\n|---|---|---|---|", SIZES.map(|size| size.to_string()).join(" | "));
    for method in ["kmeans", "rtree", "genetic", "hull", "bisection"] {
        print!("| `{method}` |");
        for (agents, cycles) in SIZES.into_iter().zip([200, 40, 10]) {
            let result = run(agents, 0.2, cycles, &format!("--partitioner {method}"))?;
            print!(" {:.2} |", result["partition"]["ms"].as_f64().context("no time")?);
        }
        println!();
    }
    println!("\n| A million moves | ACK share | ms for the check | ms for the whole cycle |\n|---|---|---|---|");
    for density in [0.2, 1.0, 2.0] {
        let result = run(1_000_000, density, 20, "--set server={collisions='strict'}")?;
        let figure = |path: &str| result.pointer(path).and_then(|it| it.as_f64()).context("no figure");
        let [check, whole] = [figure("/stage_seconds/check")?, figure("/wall_seconds")?].map(|it| 1000.0 * it / 20.0);
        println!("| {density} to the m² | {:.0} % | {check:.0} | {whole:.0} |", 100.0 * figure("/server/ack_share")?);
    }
    Ok(())
}
