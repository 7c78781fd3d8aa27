//! One server and four client processes over loopback sockets, as in Lozano and others, "A new system architecture for
//! crowd simulation", 2009.
//!
//! `cargo bench --no-default-features --bench clients [-- growth shortest k-paths]`
//!
//! `THRONG` may name another binary to measure.

// Cargo builds no examples for a benchmark, so this binary is also the client.
#[path = "../examples/client/main.rs"]
mod client;
#[expect(dead_code, reason = "each benchmark uses a part of it")]
mod support;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const CLIENTS: u32 = 4;
/// The variable that makes this binary a client.
const AS_CLIENT: &str = "THRONG_BENCH_CLIENT";
/// The seconds of a cycle.
const STEP: f64 = 0.25;
/// No process may take longer.
const DEADLINE: Duration = Duration::from_secs(120);

fn main() -> Result<ExitCode> {
    if std::env::var_os(AS_CLIENT).is_some() {
        return Ok(client::main());
    }
    support::print_tables(&[("growth", growth), ("shortest", shortest), ("k-paths", evacuation)])?;
    Ok(ExitCode::SUCCESS)
}

/// More and more wanderers in real time, until the machine is saturated.
fn growth() -> Result<()> {
    println!("| Agents | ACK share | Response, cycles | In ms | Answered | Cycle, ms | Server load | Late cycles |");
    println!("|---|---|---|---|---|---|---|---|");
    for agents in [8_000, 100_000, 400_000, 600_000, 800_000, 1_200_000, 1_600_000] {
        // These minds have no use for routes.
        let run = Served::run(&square(agents, 28, "controller='remote',goals=[]"), "wander")?;
        let server = |key| figure(&run.server["clients"], key);
        println!(
            "| {agents} | {:.1} % | {:.2} | {:.0} | {:.0} % | {:.0} | {:.0} % | {} of {} |",
            100.0 * run.total("accepted")? / run.total("moves")?,
            run.mean("response_cycles"),
            run.mean("response_ms"),
            100.0 * run.mean("answered_share"),
            run.mean("cycle_ms"),
            100.0 * server("load")?,
            server("late_cycles")?,
            server("cycles")?,
        );
    }
    Ok(())
}

/// The wall time of a cycle when each follows the last at once.
fn shortest() -> Result<()> {
    println!("| Agents | Shortest cycle in one process, ms | In five, ms | Of that in the server, ms |");
    println!("|---|---|---|---|");
    for (agents, cycles) in [(3_000, 400), (8_000, 400), (100_000, 60), (400_000, 24), (800_000, 16)] {
        let alone = report(&format!("run {}", square(agents, cycles, "controller='wander'")))?;
        let remote = square(agents, cycles, "controller='remote',goals=[]");
        let run = Served::run(&format!("{remote} --lock-step"), "wander")?;
        println!(
            "| {agents} | {:.2} | {:.2} | {:.2} |",
            1000.0 * figure(&alone, "wall_seconds")? / figure(&alone, "steps")?,
            run.mean("cycle_ms"),
            figure(&run.server["clients"], "cycle_ms")?,
        );
    }
    Ok(())
}

/// 8,000 people leave a city, with their minds in the clients and then in the server.
fn evacuation() -> Result<()> {
    const SCENARIO: &str = "city-evacuation --duration 900";
    /// The seconds of a row: a multiple of the clients' periods.
    const ROW: f64 = 30.0;
    let crowds = crowds(8_000, "controller='remote',goals=[{exit='nearest'}]");
    let run = Served::run(&format!("{SCENARIO} {crowds} --lock-step"), "k-paths")?;
    let (alone, alone_course) = course_in_one_process(SCENARIO)?;
    let courses = [run.course()?, alone_course];

    println!("| Until, s | Four clients: ACK share | People left | One process: ACK share | People left |");
    println!("|---|---|---|---|---|");
    let last = courses.iter().flatten().map(|period| period.seconds).fold(0.0, f64::max);
    for until in (1..=(last / ROW).ceil() as u32).map(|row| f64::from(row) * ROW) {
        let cells = courses.each_ref().map(|course| {
            let periods = || course.iter().filter(|it| until - ROW < it.seconds && it.seconds <= until);
            let share = periods().map(|it| it.accepted).sum::<f64>() / periods().map(|it| it.moves).sum::<f64>();
            periods().next_back().map_or("|".into(), |end| format!("{:.0} % | {}", 100.0 * share, end.remaining))
        });
        println!("| {until} | {} |", cells.join(" | "));
    }

    println!("\n| `k-paths` | Seconds to empty | People left | ACK share |\n|---|---|---|---|");
    let shares = [figure(&run.server["server"], "ack_share")?, figure(&alone, "server.ack_share")?];
    for ((name, result), share) in [("four clients", &run.server), ("one process", &alone)].into_iter().zip(shares) {
        let (seconds, left) = (figure(result, "seconds")?, figure(result, "remaining")?);
        let over = if left > 0.0 { "over " } else { "" };
        println!("| {name} | {over}{seconds:.0} | {left} | {:.0} % |", 100.0 * share);
    }
    Ok(())
}

/// The arguments for an open square with 0.2 people to the m², and strict collisions.
fn square(agents: u32, cycles: u32, keys: &str) -> String {
    let (side, seconds) = ((f64::from(agents) / 0.2).sqrt().round(), f64::from(cycles) * STEP);
    let settings = format!("--set world={{walkable=[0,0,{side},{side}]}} --set server={{collisions='strict'}}");
    format!("pattern-urban --duration {seconds} --set step={STEP} {settings} {}", crowds(agents, keys))
}

/// The arguments for a crowd for each client, which is named by its number.
fn crowds(agents: u32, keys: &str) -> String {
    let crowds = (0..CLIENTS).map(|number| format!("{{name='crowd-{number}',count={},{keys}}}", agents / CLIENTS));
    format!("--set crowd=[{}]", Vec::from_iter(crowds).join(","))
}

/// A stretch of a run, which ends at `seconds`.
#[derive(Clone, Copy, Default, serde::Deserialize)]
struct Period {
    seconds: f64,
    moves: f64,
    accepted: f64,
    remaining: f64,
}

/// The figures of a run, and its periods.
fn course_in_one_process(scenario: &str) -> Result<(Value, Vec<Period>)> {
    let folder = tempfile::tempdir()?;
    let mut command = throng(&format!("compare {scenario} --seeds 1"));
    let result = Process::start(command.arg("--out").arg(folder.path().join("city")))?.finish()?;
    let (mut periods, mut before) = (Vec::new(), 0.0);
    for row in csv::Reader::from_path(folder.path().join("city-time.csv"))?.deserialize() {
        let (_variant, seconds, ack_share, remaining): (u32, f64, Option<f64>, f64) = row?;
        // Everyone asks in every cycle, so the moves of a period are in proportion to the people and the time.
        let moves = ack_share.map_or(0.0, |_| f64::max(remaining, 1.0) * (seconds - before) / STEP);
        periods.push(Period { seconds, moves, accepted: moves * ack_share.unwrap_or(0.0), remaining });
        before = seconds;
    }
    Ok((result["variants"][0]["mean"].clone(), periods))
}

/// What a server and its clients have printed.
struct Served {
    server: Value,
    clients: Vec<Value>,
}

impl Served {
    fn run(arguments: &str, mind: &str) -> Result<Self> {
        let mut command = throng(&format!("serve {arguments} --listen 127.0.0.1:0"));
        let mut server = Process::start(command.stderr(Stdio::piped()))?;
        let address = server.address()?;
        let mut processes = vec![server];
        for number in 0..CLIENTS {
            let mut command = Command::new(std::env::current_exe()?);
            command.env(AS_CLIENT, "1").args([&address, "--crowd", &format!("crowd-{number}"), "--mind", mind]);
            processes.push(Process::start(command.arg("--json"))?);
        }
        wait_for(&mut processes)?;
        let mut clients = processes.into_iter().map(Process::finish).collect::<Result<Vec<_>>>()?;
        let run = Self { server: clients.remove(0), clients };
        ensure!(run.total("replica_errors")? == 0.0, "a client's replica differed from the server");
        Ok(run)
    }

    fn total(&self, key: &str) -> Result<f64> {
        self.clients.iter().map(|client| figure(client, key)).sum()
    }

    /// NaN if a client was too far behind to measure it.
    fn mean(&self, key: &str) -> f64 {
        self.total(key).map_or(f64::NAN, |total| total / f64::from(CLIENTS))
    }

    /// The periods of all clients together. In lock step, each has the same ones.
    fn course(&self) -> Result<Vec<Period>> {
        let mut course = Vec::new();
        for client in &self.clients {
            let periods: Vec<Period> = serde_json::from_value(client["periods"].clone())?;
            course.resize(course.len().max(periods.len()), Period::default());
            for (sum, period) in course.iter_mut().zip(periods) {
                sum.seconds = period.seconds;
                sum.moves += period.moves;
                sum.accepted += period.accepted;
                sum.remaining += period.remaining;
            }
        }
        Ok(course)
    }
}

fn figure(result: &Value, key: &str) -> Result<f64> {
    result[key].as_f64().with_context(|| format!("there is no figure `{key}`"))
}

fn throng(words: &str) -> Command {
    let mut command = Command::new(support::binary());
    command.args(words.split_whitespace()).arg("--json");
    command
}

fn report(words: &str) -> Result<Value> {
    Process::start(&mut throng(words))?.finish()
}

/// A child that prints JSON, and is killed when it is dropped.
struct Process {
    name: String,
    child: Child,
    /// A file, since a full pipe would hold the child up.
    output: std::fs::File,
}

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        let (name, output) = (format!("{command:?}"), tempfile::tempfile()?);
        let child = command.stdout(output.try_clone()?).spawn().with_context(|| format!("cannot start {name}"))?;
        Ok(Self { name, child, output })
    }

    /// Where a server says that it listens. All else that it says is passed on.
    fn address(&mut self) -> Result<String> {
        let lines = BufReader::new(self.child.stderr.take().context("no pipe")?).lines();
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                match line.strip_prefix("Listening on ") {
                    Some(address) => drop(sender.send(address.to_owned())),
                    None => eprintln!("{line}"),
                }
            }
        });
        receiver.recv_timeout(DEADLINE).with_context(|| format!("{} does not listen", self.name))
    }

    fn finish(mut self) -> Result<Value> {
        wait_for(std::slice::from_mut(&mut self))?;
        let mut text = String::new();
        self.output.rewind()?;
        self.output.read_to_string(&mut text)?;
        serde_json::from_str(&text).with_context(|| format!("{} printed no JSON", self.name))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Until all have succeeded, or one has failed.
fn wait_for(processes: &mut [Process]) -> Result<()> {
    let start = Instant::now();
    loop {
        let mut running = None;
        for Process { name, child, .. } in processes.iter_mut() {
            match child.try_wait()? {
                Some(status) => ensure!(status.success(), "{name} ended with {status}"),
                None => running = Some(name),
            }
        }
        let Some(name) = running else { return Ok(()) };
        ensure!(start.elapsed() < DEADLINE, "{name} still runs after {DEADLINE:?}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
