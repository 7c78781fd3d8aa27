//! What is said of a finished run: as text, as JSON and in warnings.

use super::people;
use crate::analysis::Report;
use crate::net::Accounts;
use crate::scenario::show_point;
use crate::sim::setup::Source;
use crate::sim::{Answers, Excerpt, Ledger, PATIENCE, Simulation, Snapshot, Tally};
use serde_json::{Map, Value, json};
use std::time::Duration;

/// A longer wait for a path is worth a warning, in seconds.
const LONG_WAIT: f32 = 5.0;

pub(super) struct Summary<'a> {
    pub simulation: &'a Simulation,
    /// Only those who are.
    pub stalled: Snapshot,
    pub stepping: Duration,
    /// If it was measured.
    pub report: Option<Report>,
    /// If it listened for any.
    pub clients: Option<Accounts>,
    /// If it repeats a recording, the state hash at its end.
    pub recorded_hash: Option<u64>,
}

impl<'a> Summary<'a> {
    pub fn new(simulation: &'a Simulation, stepping: Duration, report: Option<Report>) -> Self {
        let stalled = simulation.excerpt(Excerpt::Stalled);
        Self { simulation, stalled, stepping, report, clients: None, recorded_hash: None }
    }

    pub fn as_json(&self) -> Value {
        let (mut json, step) =
            (run_as_json(self.simulation, &self.stalled, self.stepping), self.simulation.setup().step);
        self.report.iter().flat_map(Report::measures_as_json).for_each(|(key, value)| json[key] = value);
        if let Some(hash) = self.recorded_hash {
            json["recorded_state_hash"] = format!("{hash:016x}").into();
        }
        if let Some(accounts) = &self.clients {
            json["clients"] = clients_as_json(accounts, step);
        }
        json
    }

    pub fn as_text(&self) -> String {
        let mut lines = run_as_text(self.simulation, &self.stalled, self.stepping);
        lines.extend(self.clients.as_ref().and_then(|it| clients_as_text(it, self.simulation.setup().step)));
        lines.extend(self.report.iter().flat_map(Report::gauges_as_text));
        if self.recorded_hash.is_some_and(|hash| hash == self.simulation.state_hash()) {
            lines.push("it ends in the recorded state, bit for bit".into());
        }
        lines.join("\n")
    }

    pub fn warn(&self) {
        warn_of_the_stalled(&self.stalled);
        let (wait, budget) = (self.simulation.longest_wait_for_a_path(), self.simulation.setup().routing.budget);
        if wait > LONG_WAIT {
            let advice = format!("raise routing.budget from {budget} iterations a step");
            eprintln!("warning: people waited up to {wait:.0} s for a path; {advice}");
        }
        let (setup, end) = (self.simulation.setup(), self.simulation.time());
        for crowd in setup.crowds.iter().filter(|_| setup.duration.is_none()) {
            if let Some(Source { from, .. }) = crowd.source.as_ref().filter(|source| source.from > end) {
                eprintln!("warning: {} starts at {from} s, after the run's end; give a longer duration", crowd.name);
            }
        }
        if self.recorded_hash.is_some_and(|hash| hash != self.simulation.state_hash()) {
            eprintln!("warning: this run is not the recorded one, which only the same version and settings repeat");
        }
    }
}

fn exits(simulation: &Simulation) -> impl Iterator<Item = (&str, u64)> {
    simulation.setup().exits.iter().map(|exit| exit.name.as_str()).zip(simulation.tally().left_by_exit.iter().copied())
}

fn run_as_json(simulation: &Simulation, stalled: &Snapshot, stepping: Duration) -> Value {
    let tally = simulation.tally();
    let stages = simulation.stage_times().map(|(stage, time)| (stage.into(), time.as_secs_f64().into()));
    let mut json = json!({
        "agents": tally.placed,
        "left": tally.left(),
        "dead": tally.dead,
        "remaining": tally.remaining(),
        "stalled": stalled.ids.len(),
        "stalls": Vec::from_iter(stalled.stalls().iter().map(|stall| json!({
            "people": stall.people,
            "at": ((stalled.origin + stall.at.as_dvec2()) * 100.0).round().to_array().map(|it| it / 100.0),
            "cause": if stall.lacks_route { "no route" } else { "no progress" },
        }))),
        "held_back": simulation.held_back(),
        "steps": simulation.steps(),
        "seconds": (simulation.time() * 1e9).round() / 1e9,
        "agent_steps": tally.agent_steps,
        "wall_seconds": stepping.as_secs_f64(),
        "state_hash": format!("{:016x}", simulation.state_hash()),
        "exits": exits(simulation).map(|(name, count)| (name.into(), count.into())).collect::<Map<_, _>>(),
        "server": server_as_json(simulation),
        "agents_per_rank": match simulation.ledgers() {
            [] => vec![tally.placed],
            ledgers => ledgers.iter().map(|ledger| ledger.all.agents).collect(),
        },
        "longest_step_seconds": simulation.longest_step().as_secs_f64(),
        "simd": simulation.setup().instruction_set.name(),
        "stage_seconds": stages.collect::<Map<_, _>>(),
    });
    if let Some(survey) = simulation.survey() {
        let mut means = survey.partition.means;
        json["partition"] = means.score.named().into_iter().map(|(key, value)| (key, *value)).collect();
        json["partition"]["most_migrations"] = means.most_migrations.into();
        json["regions"] = json!({ "count": survey.partition.loads.len(), "partitioner": survey.partition.name });
        if let Some(totals) = survey.totals {
            let sums = [
                ("slowest_ms", 1000.0 * totals.slowest.as_secs_f64()),
                ("total_ms", 1000.0 * totals.time.as_secs_f64()),
                ("strip_agents", totals.foreigners as f64),
                ("border_bytes", totals.bytes as f64),
            ];
            sums.into_iter().for_each(|(key, sum)| json["regions"][key] = (sum / totals.cycles.max(1) as f64).into());
        }
    }
    if !simulation.ledgers().is_empty() {
        json["ranks"] = simulation.ledgers().iter().map(rank_as_json).collect();
    }
    json
}

/// Means for a step, but for the most people that it had and saw.
fn rank_as_json(&Ledger { all, steps, .. }: &Ledger) -> Value {
    let mean = |sum: f64| sum / steps.max(1) as f64;
    let milliseconds = |time: Duration| mean(1000.0 * time.as_secs_f64());
    json!({
        "agents": all.agents,
        "strip_agents": all.foreigners,
        "bytes": mean(all.bytes as f64),
        "rounds": mean(all.rounds as f64),
        "working_ms": milliseconds(all.working),
        "waiting_ms": milliseconds(all.waiting),
        "cpu_ms": milliseconds(all.processor),
    })
}

fn server_as_json(simulation: &Simulation) -> Value {
    let (tally, counts) =
        (simulation.tally(), |it: Answers| json!({ "requests": it.requests, "accepted": it.accepted }));
    let ([ack_share, response_cycles], all) = (tally.service_since(&Tally::default()), tally.answers());
    json!({
        "requests": all.requests,
        "accepted": all.accepted,
        "ack_share": ack_share,
        "response_cycles": response_cycles,
        "deferred": simulation.deferred(),
        "motion": counts(tally.moves),
        "motor": counts(tally.motors),
        "message": counts(tally.messages),
        "strips": counts(tally.strips),
    })
}

/// Nothing, unless the scenario has asked for more than the check against walls.
fn server_as_text(simulation: &Simulation) -> Vec<String> {
    let (tally, rules, mut lines) = (simulation.tally(), &simulation.setup().rules, Vec::new());
    if rules.is_strict || rules.capacity.is_some() || tally.answers() != tally.moves {
        let [ack_share, cycles] = tally.service_since(&Tally::default());
        lines.push(format!("server: {:.1} % of the requests accepted, after {cycles:.2} cycles", 100.0 * ack_share));
        let kinds =
            [("motion", tally.moves), ("motor", tally.motors), ("message", tally.messages), ("STRIPS", tally.strips)];
        let used = kinds.into_iter().filter(|(_, it)| it.requests > 0);
        lines.extend(used.map(|(kind, it)| format!("  {kind}: {} of {}", it.accepted, it.requests)));
    }
    if let Some(survey) = simulation.survey() {
        let mean = survey.partition.means.score;
        lines.push(format!("regions: {}, by {}", survey.partition.loads.len(), survey.partition.name));
        lines.push(format!(
            "  an update: fitness {:.0}, {:.0} border agents, loads up to {:.0}, {:.1} migrations, {:.2} ms",
            mean.fitness, mean.border_agents, mean.max_load, mean.migrations, mean.ms
        ));
        lines.extend(survey.totals.map(|totals| {
            let (slowest, cycles) = (1000.0 * totals.slowest.as_secs_f64(), totals.cycles.max(1) as f64);
            let traffic = totals.bytes as f64 / 1000.0 / cycles;
            format!("  a step: {:.2} ms in the slowest region, {traffic:.1} kB across the borders", slowest / cycles)
        }));
    }
    for (rank, Ledger { all, steps, .. }) in simulation.ledgers().iter().enumerate() {
        let [working, waiting, traffic] =
            [1e3 * all.working.as_secs_f64(), 1e3 * all.waiting.as_secs_f64(), all.bytes as f64 / 1e3]
                .map(|sum| sum / (*steps).max(1) as f64);
        lines.push(format!(
            "  rank {rank}: up to {}; a step: {working:.2} ms of work, {waiting:.2} ms of waiting, {traffic:.1} kB sent",
            people(all.agents)
        ));
    }
    lines
}

fn run_as_text(simulation: &Simulation, stalled: &Snapshot, stepping: Duration) -> Vec<String> {
    let (tally, wall_seconds) = (simulation.tally(), stepping.as_secs_f64());
    let mut lines = vec![format!(
        "{} for {:.2} s: {} got out, {} still there, {} stalled",
        people(tally.placed),
        simulation.time(),
        tally.left(),
        tally.remaining(),
        stalled.ids.len()
    )];
    lines.extend(exits(simulation).map(|(name, count)| format!("  exit {name}: {count}")));
    lines.extend((tally.dead > 0).then(|| format!("  dead: {}", tally.dead)));
    lines.extend(
        (simulation.held_back() > 0)
            .then(|| format!("  held back at full or deadly sources: {}", simulation.held_back())),
    );
    lines.extend(server_as_text(simulation));
    if !stepping.is_zero() {
        lines.push(format!(
            "{} steps in {wall_seconds:.2} s: {:.1} times real time, {:.2} million agent-steps a second",
            simulation.steps(),
            simulation.time() / wall_seconds,
            tally.agent_steps as f64 / wall_seconds / 1e6
        ));
    }
    lines
}

/// `step` is in seconds.
fn clients_as_json(accounts: &Accounts, step: f64) -> Value {
    let cycle = accounts.work.as_secs_f64() / accounts.cycles.max(1) as f64;
    json!({
        "cycles": accounts.cycles,
        "load": cycle / step,
        "cycle_ms": 1000.0 * cycle,
        "longest_cycle_ms": 1000.0 * accounts.longest.as_secs_f64(),
        "late_cycles": accounts.late_cycles,
        "moves": accounts.moves,
        "accepted": accounts.accepted,
        "bytes_in": accounts.bytes_in,
        "bytes_out": accounts.bytes_out,
    })
}

/// Nothing if no client has moved anyone.
fn clients_as_text(accounts: &Accounts, step: f64) -> Option<String> {
    let Accounts { cycles, work, late_cycles, moves, accepted, .. } = *accounts;
    let (share, load) = (100.0 * accepted as f64 / moves as f64, 100.0 * work.as_secs_f64() / (cycles as f64 * step));
    (moves > 0).then(|| {
        format!(
            "clients: {share:.1} % of {moves} moves accepted; {load:.0} % load, {late_cycles} of {cycles} cycles late"
        )
    })
}

fn warn_of_the_stalled(last: &Snapshot) {
    const MOST_PLACES: usize = 5;
    let stalls = last.stalls();
    let no_progress = format!("no progress for {PATIENCE} s");
    for (lacks_route, plight) in [(true, "no route that is open, safe and wide enough"), (false, &no_progress)] {
        let alike = Vec::from_iter(stalls.iter().filter(|stall| stall.lacks_route == lacks_route));
        let places = alike.iter().take(MOST_PLACES).map(|stall| {
            let place = show_point(last.origin + stall.at.as_dvec2());
            match stall.people {
                1 => format!("number {} at {place}", stall.id),
                people => format!("{people} around {place}"),
            }
        });
        let rest = (alike.len() > MOST_PLACES).then(|| format!("and others in {} places", alike.len() - MOST_PLACES));
        if !alike.is_empty() {
            let count = people(alike.iter().map(|stall| stall.people as u64).sum());
            eprintln!("warning: {count} stalled with {plight}: {}", Vec::from_iter(places.chain(rest)).join("; "));
        }
    }
}
