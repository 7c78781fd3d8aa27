//! What levels of detail and culling save, and what a frame costs the processor.
//!
//! `cargo bench --bench crowd`

#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result};

const FULL: &str = "--set render.lod=false";
const IN_A_STREET: &str = "city-evacuation --set camera={from=[48,3,1.7],at=[52,60,2]}";

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (picture, mut adapter) = (folder.path().join("frame.png").display().to_string(), String::new());
    println!("| | drawn | triangles | draw calls | ms a frame | of that on the processor |\n|---|---|---|---|---|---|");
    let mut measure = |name: &str, arguments: &str| -> Result<f64> {
        let size = if arguments.contains("--size") { "" } else { "--size 1280x720" };
        let words = format!("render {arguments} {size} --out");
        let result = support::throng(&Vec::from_iter(words.split_whitespace().chain([&*picture])))?;
        let time = |key: &str| result[key].as_f64().context("no time");
        let (whole, processor) = (time("ms_per_frame")?, time("cpu_ms_per_frame")?);
        let [drawn, triangles, calls] = ["visible", "triangles", "draw_calls"].map(|key| &result[key]);
        let decimals = if whole < 100.0 { 1 } else { 0 };
        println!("| {name} | {drawn} | {triangles} | {calls} | {whole:.decimals$} | {processor:.1} |");
        adapter = result["adapter"].to_string();
        Ok(whole)
    };
    let full = measure("`plaza`, full meshes", &format!("plaza {FULL}"))?;
    let gain = full / measure("`plaza`", "plaza")?;
    measure("`thousand`, full meshes", &format!("thousand {FULL}"))?;
    measure("`thousand`", "thousand")?;
    measure("a street of the city, no culling", &format!("{IN_A_STREET} --set render.culling=false"))?;
    measure("a street of the city", IN_A_STREET)?;
    measure("the same with full meshes, no culling", &format!("{IN_A_STREET} {FULL} --set render.culling=false"))?;
    measure("the same with full meshes", &format!("{IN_A_STREET} {FULL}"))?;
    measure("`stadium` with 1,000", "stadium --set crowd.0.count=1000")?;
    measure("`stadium`", "stadium")?;
    measure("`stadium` at 1920 × 1080", "stadium --size 1920x1080")?;
    println!("\nOn {adapter}, levels of detail draw the plaza {gain:.1} times as fast.");
    Ok(())
}
