//! The size of a recording of the plaza, the time of a seek in ten minutes of it, and the memory that writing takes.
//!
//! `cargo bench --no-default-features --bench recording`

#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use throng::scenario::ScenarioLoader;
use wait4::Wait4;

const SEEKS: u32 = 200;

/// Returns the most memory that it took, in MB.
fn write_plaza(seconds: u32, file: &Path) -> Result<f64> {
    let mut command = Command::new(support::binary());
    command.args(["run", "plaza", "--duration", &seconds.to_string(), "--out"]).arg(file).stdout(Stdio::null());
    let usage = command.spawn()?.wait4()?;
    ensure!(usage.status.success(), "{command:?} failed");
    Ok(usage.rusage.maxrss as f64 / 1e6)
}

/// As the window does it: from the request until the frame is there.
fn seek(file: &Path) -> Result<()> {
    let (start, (sender, changes)) = (Instant::now(), std::sync::mpsc::channel());
    let replay = ScenarioLoader::new().open(file)?.play(move || _ = sender.send(()))?;
    println!("opening: {:.0} ms", start.elapsed().as_secs_f64() * 1000.0);
    let mut times = Vec::new();
    for number in 1..=SEEKS {
        let (start, time) = (Instant::now(), (f64::from(number) * 0.618_034).fract() * 600.0);
        replay.seek(time);
        changes.recv()?;
        let snapshot = replay.now().snapshot;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        ensure!((snapshot.time - time).abs() <= 0.1 && snapshot.ids.len() == 10_000, "it missed {time} s");
    }
    times.sort_by(f64::total_cmp);
    println!("a seek: {:.0} ms at the median, {:.0} ms at worst", times[times.len() / 2], times[times.len() - 1]);
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!("| | seconds | bytes an agent a frame | memory, MB |\n|---|---|---|---|");
    for (extension, lengths) in [("throng", [60, 600]), ("txt", [6, 60]), ("csv", [6, 60]), ("sqlite", [6, 60])] {
        let file = folder.path().join("plaza").with_extension(extension);
        for seconds in lengths {
            let memory = write_plaza(seconds, &file)?;
            let bytes = file.metadata()?.len() as f64 / f64::from(10 * seconds + 1) / 10_000.0;
            println!("| `.{extension}` | {seconds} | {bytes:.2} | {memory:.0} |");
        }
    }
    let file = folder.path().join("plaza.throng");
    let facts = support::throng(&["inspect", &file.to_string_lossy()])?;
    println!("\nframes: {}", facts["frames"].as_u64().context("no frames")?);
    seek(&file)
}
