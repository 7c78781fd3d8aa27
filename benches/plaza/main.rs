//! Runs the plaza in Throng and in dodgy_2d, each as a whole process, in turns.
//!
//! `cargo bench --no-default-features --bench plaza [-- SCENARIO]`

mod peer;
#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

const PLAZA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenarios/plaza.toml");
/// Other work on the machine only ever adds time, so the best round counts.
const ROUNDS: usize = 7;

struct Contender {
    name: String,
    command: Command,
    agent_steps: f64,
    cpu_seconds: f64,
    wall_seconds: f64,
}

impl Contender {
    fn new(name: String, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Self {
        let mut command = Command::new(program);
        // Each run would warn of those who stall in the middle.
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::null());
        Self { name, command, agent_steps: 0.0, cpu_seconds: f64::MAX, wall_seconds: f64::MAX }
    }

    fn throng(scenario: &str, simd: &str, threads: usize) -> Self {
        let arguments = ["run", scenario, "--json", "--simd", simd, "--threads", &threads.to_string()];
        let name = format!("Throng, {simd}, {threads} thread{}", if threads == 1 { "" } else { "s" });
        Self::new(name, support::binary(), &arguments)
    }

    fn with_controller(mut self, controller: &str) -> Self {
        self.command.args(["--controller", controller]);
        self.name += &format!(", {controller}");
        self
    }

    fn run(&mut self) -> Result<()> {
        let (start, mut child, mut output) = (Instant::now(), self.command.spawn()?, String::new());
        child.stdout.take().context("no output")?.read_to_string(&mut output)?;
        let used = child.wait4()?;
        self.wall_seconds = self.wall_seconds.min(start.elapsed().as_secs_f64());
        ensure!(used.status.success(), "{:?} has failed", self.command);
        self.cpu_seconds = self.cpu_seconds.min((used.rusage.utime + used.rusage.stime).as_secs_f64());
        let result: serde_json::Value = serde_json::from_str(&output)?;
        self.agent_steps = result["agent_steps"].as_f64().context("no agent_steps")?;
        Ok(())
    }

    fn rate(&self) -> f64 {
        self.agent_steps / self.cpu_seconds
    }
}

fn instruction_sets() -> Result<Vec<String>> {
    Ok(serde_json::from_value(support::throng(&["list"])?["simd"].take())?)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let scenario = arguments.iter().find(|argument| !argument.starts_with("--")).map_or(PLAZA, String::as_str);
    let peers = [("plain", peer::PLAIN), ("tuned", peer::TUNED)];
    if let Some((_, search)) = peers.iter().find(|(name, _)| arguments.contains(&format!("--{name}"))) {
        println!("{}", serde_json::json!({ "agent_steps": peer::run(scenario, *search)? }));
        return Ok(());
    }

    let (sets, this_program) = (instruction_sets()?, std::env::current_exe()?);
    let peer =
        |name| Contender::new(format!("dodgy_2d, {name} grid"), &this_program, &[&format!("--{name}"), scenario]);
    let mut all = Vec::from(peers.map(|(name, _)| peer(name)));
    all.extend(sets.iter().map(|simd| Contender::throng(scenario, simd, 1)));
    for controller in ["pedestrian", "social-force"] {
        all.extend(sets.iter().map(|simd| Contender::throng(scenario, simd, 1).with_controller(controller)));
    }
    all.push(Contender::throng(scenario, &sets[0], 2));
    for round in 1..=ROUNDS {
        eprintln!("round {round} of {ROUNDS}");
        all.iter_mut().try_for_each(Contender::run)?;
    }

    println!("| | CPU s | wall s | million agent-steps per CPU-second | × plain | × tuned |");
    println!("|---|---|---|---|---|---|");
    for it @ Contender { name, cpu_seconds, wall_seconds, .. } in &all {
        let [millions, plain, tuned] = [1e6, all[0].rate(), all[1].rate()].map(|unit| it.rate() / unit);
        println!("| {name} | {cpu_seconds:.3} | {wall_seconds:.3} | {millions:.2} | {plain:.1} | {tuned:.1} |");
    }
    println!(
        "\nTwo threads are {:.2} times as fast as one.",
        all[peers.len()].wall_seconds / all[all.len() - 1].wall_seconds
    );
    Ok(())
}
