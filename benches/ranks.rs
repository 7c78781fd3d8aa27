//! `orca` on an open square with one person to the m², across real MPI ranks with one thread each.
//!
//! `cargo bench --no-default-features --features mpi --bench ranks [-- speed traffic regions]`
//!
//! `THRONG` may name another binary to measure.

#[path = "support/mpirun.rs"]
mod mpirun;
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::Write;
use std::process::Command;
use wait4::Wait4;

/// The word that makes this binary run the rest of its command line, and tell the peak of its memory.
const WATCH: &str = "watch-memory";
const MILLION: [u32; 2] = [1000, 1000];
/// Other work on the machine only ever adds time, so the best round counts.
const ROUNDS: usize = 7;

struct Run {
    result: Value,
    /// Of the largest rank, in MB.
    memory: f64,
}

impl Run {
    fn new(ranks: usize, [width, length]: [u32; 2], steps: u32, flags: &[&str]) -> Result<Self> {
        let mut command = mpirun::mpirun(ranks);
        command.arg(std::env::current_exe()?).arg(WATCH).arg(support::binary());
        command.args(["run", "plaza", "--json", "--threads", "1"]);
        command.args(["--rank-timeout", "900", "--duration", &(f64::from(steps) / 10.0).to_string()]).args(flags);
        command.args(["--set", &format!("world.walkable=[0,0,{length},{width}]")]);
        let output = command.args(["--set", &format!("crowd.0.count={}", width * length)]).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{said}");
        let peaks = said.lines().filter_map(|line| line.strip_prefix(WATCH)?.trim().parse::<f64>().ok());
        // Separate runs each print a result, and the slower is the last.
        let result = serde_json::Deserializer::from_slice(&output.stdout).into_iter().last().context("no result")??;
        Ok(Self { result, memory: peaks.fold(0.0, f64::max) / 1e6 })
    }

    fn milliseconds_a_step(&self) -> f64 {
        let figure = |key: &str| self.result[key].as_f64().unwrap_or(f64::NAN);
        1000.0 * figure("wall_seconds") / figure("steps")
    }

    fn of_ranks(&self, key: &str) -> impl Iterator<Item = f64> {
        self.result["ranks"].as_array().into_iter().flatten().filter_map(move |rank| rank[key].as_f64())
    }

    fn most(&self, key: &str) -> f64 {
        self.of_ranks(key).fold(0.0, f64::max)
    }
}

fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1));
    if let [first, program, arguments @ ..] = &words[..]
        && first == WATCH
    {
        let used = Command::new(program).args(arguments).spawn()?.wait4()?;
        // In one write, or the ranks would mix their lines.
        std::io::stderr().write_all(format!("{WATCH} {}\n", used.rusage.maxrss).as_bytes())?;
        std::process::exit(used.status.code().unwrap_or(1));
    }
    support::print_tables(&[("speed", speed), ("traffic", traffic), ("regions", regions)])
}

/// Two halves that never speak show the most that this machine's two cores can give.
fn speed() -> Result<()> {
    let cases: [(_, _, _, &[&str]); 3] = [
        ("one rank", 1, MILLION, &[]),
        ("two ranks", 2, MILLION, &[]),
        ("two separate runs of half", 2, [1000, 500], &["--alone"]),
    ];
    let mut runs = cases.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (runs, (_, ranks, floor, flags)) in runs.iter_mut().zip(cases) {
            runs.push(Run::new(ranks, floor, 60, flags)?);
        }
    }
    ensure!(runs[0][0].result["state_hash"] == runs[1][0].result["state_hash"], "one rank and two differ");
    let times = runs.each_ref().map(|runs| runs.iter().map(Run::milliseconds_a_step).fold(f64::MAX, f64::min));
    let memories = runs.each_ref().map(|runs| runs.iter().map(|run| run.memory).fold(0.0, f64::max));
    println!("| A million | ms a step | Speed | Peak memory of a process, MB | Share |\n|---|---|---|---|---|");
    for (((name, ..), time), memory) in cases.into_iter().zip(times).zip(memories) {
        println!(
            "| {name} | {time:.1} | {:.2} | {memory:.0} | {:.0} % |",
            times[0] / time,
            100.0 * memory / memories[0]
        );
    }
    Ok(())
}

/// Two ranks cut a long floor across, so its border stays as its crowd grows; and then a square's grows too.
fn traffic() -> Result<()> {
    println!("| Floor, m | People | Border, m | kB a step, both ranks | Bytes for each metre |\n|---|---|---|---|---|");
    for [width, length] in [[250, 500], [250, 1000], [250, 4000], [500, 2000], MILLION] {
        let bytes: f64 = Run::new(2, [width, length], 30, &[])?.of_ranks("bytes").sum();
        let (people, each) = (width * length, bytes / f64::from(width));
        println!("| {width} × {length} | {people} | {width} | {:.0} | {each:.0} |", bytes / 1000.0);
    }
    Ok(())
}

/// The ranks share the cores here, so their processor time counts, and not the clock's.
fn regions() -> Result<()> {
    /// Assumed for the projection: bytes a second out of one rank, and seconds for each letter of a round.
    const BANDWIDTH: f64 = 1.25e9;
    const LATENCY: f64 = 5e-6;
    println!(
        "| Ranks | Most people | Most CPU, ms a step | Most kB sent a step | All kB | Rounds | Projected s a step |"
    );
    println!("|---|---|---|---|---|---|---|");
    for ranks in [5, 16, 64] {
        let run = Run::new(ranks, MILLION, 30, &[])?;
        let [people, work, bytes, rounds] = ["agents", "cpu_ms", "bytes", "rounds"].map(|key| run.most(key));
        run.of_ranks("bytes").next().context("it ran as one process")?;
        // A hundred times the people at the same density have borders ten times as long.
        let projected = 100.0 * work / 1000.0 + 10.0 * bytes / BANDWIDTH + rounds * ranks as f64 * LATENCY;
        let all = run.of_ranks("bytes").sum::<f64>() / 1000.0;
        println!(
            "| {ranks} | {people} | {work:.1} | {:.0} | {all:.0} | {rounds:.0} | {projected:.2} |",
            bytes / 1000.0
        );
    }
    Ok(())
}
