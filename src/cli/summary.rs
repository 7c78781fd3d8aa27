//! What is said of a finished run, as text and as JSON.

use super::people;
use crate::sim::{Answers, Simulation, Snapshot, Tally};
use serde_json::{Map, Value, json};
use std::time::Duration;

fn stalled(last: &Snapshot) -> usize {
    last.statuses.iter().filter(|status| status.is_stalled()).count()
}

fn exits(simulation: &Simulation) -> impl Iterator<Item = (&str, u64)> {
    simulation.setup().exits.iter().map(|exit| exit.name.as_str()).zip(simulation.tally().left_by_exit.iter().copied())
}

pub(super) fn as_json(simulation: &Simulation, last: &Snapshot, stepping: Duration) -> Value {
    let tally = simulation.tally();
    let stages = simulation.stage_times().map(|(stage, time)| (stage.into(), time.as_secs_f64().into()));
    let mut json = json!({
        "agents": tally.placed,
        "left": tally.left(),
        "dead": tally.dead,
        "remaining": tally.remaining(),
        "stalled": stalled(last),
        "stalls": Vec::from_iter(last.stalls().iter().map(|stall| json!({
            "people": stall.people,
            "at": ((last.origin + stall.at.as_dvec2()) * 100.0).round().to_array().map(|it| it / 100.0),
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
        "agents_per_rank": [tally.placed],
        "longest_step_seconds": simulation.longest_step().as_secs_f64(),
        "simd": simulation.setup().instruction_set.name(),
        "stage_seconds": stages.collect::<Map<_, _>>(),
    });
    if let Some(survey) = simulation.survey() {
        let (mut means, totals) = (survey.partition.means, survey.totals);
        let per_cycle = |sum: f64| sum / totals.cycles.max(1) as f64;
        json["partition"] = means.score.named().into_iter().map(|(key, value)| (key, *value)).collect();
        json["partition"]["most_migrations"] = means.most_migrations.into();
        json["regions"] = json!({
            "count": survey.efforts.len(),
            "partitioner": survey.partition.name,
            "slowest_ms": per_cycle(1000.0 * totals.slowest.as_secs_f64()),
            "total_ms": per_cycle(1000.0 * totals.time.as_secs_f64()),
            "strip_agents": per_cycle(totals.foreigners as f64),
            "border_bytes": per_cycle(totals.bytes as f64),
        });
    }
    json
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
        let (mean, cycles) = (survey.partition.means.score, survey.totals.cycles.max(1) as f64);
        lines.push(format!("regions: {}, by {}", survey.efforts.len(), survey.partition.name));
        lines.push(format!(
            "  an update: fitness {:.0}, {:.0} border agents, loads up to {:.0}, {:.1} migrations, {:.2} ms",
            mean.fitness, mean.border_agents, mean.max_load, mean.migrations, mean.ms
        ));
        lines.push(format!(
            "  a step: {:.2} ms in the slowest region, {:.1} kB across the borders",
            1000.0 * survey.totals.slowest.as_secs_f64() / cycles,
            survey.totals.bytes as f64 / 1000.0 / cycles
        ));
    }
    lines
}

pub(super) fn as_text(simulation: &Simulation, last: &Snapshot, stepping: Duration) -> String {
    let (tally, wall_seconds) = (simulation.tally(), stepping.as_secs_f64());
    let mut lines = vec![format!(
        "{} for {:.2} s: {} left, {} remaining, {} stalled",
        people(tally.placed),
        simulation.time(),
        tally.left(),
        tally.remaining(),
        stalled(last)
    )];
    lines.extend(exits(simulation).map(|(name, count)| format!("  exit {name}: {count}")));
    lines.extend((tally.dead > 0).then(|| format!("  dead: {}", tally.dead)));
    lines.extend(
        (simulation.held_back() > 0).then(|| format!("  held back at full sources: {}", simulation.held_back())),
    );
    lines.extend(server_as_text(simulation));
    if !stepping.is_zero() {
        lines.push(format!(
            "{} steps in {wall_seconds:.2} s: {:.1} times real time, {:.1} million agent-steps a second",
            simulation.steps(),
            simulation.time() / wall_seconds,
            tally.agent_steps as f64 / wall_seconds / 1e6
        ));
    }
    lines.join("\n")
}
