//! Tests beside what crowds did in laboratories.

use super::findings::Findings;
use super::lab::{Lab, Run, rectangle};
use super::{Test, scenario};
use crate::analysis::{Curve, Mean, weidmann};
use glam::Vec2;
use std::ops::RangeInclusive;

/// In m/s². Above it, people visibly shiver.
pub(super) const SMOOTH: RangeInclusive<f64> = 0.0..=0.8;

pub(super) const TESTS: [Test; 3] = [
    Test {
        name: "corridor",
        title: "Speed in the Jülich corridor",
        method: "A corridor that is 1.8 m wide is filled to the densities of three runs at Forschungszentrum Jülich \
                 (Zhang and others, 2011). The speed must be within 0.15 m/s of theirs.",
        run: corridor,
    },
    Test {
        name: "door",
        title: "Flow against the width of a door",
        method: "150 people leave a room by a door in a wall that is 1 m thick. Laboratory crowds pass about 1.9 people a \
                 second for each metre of width. The first and the last tenth of the crowd do not count.",
        run: door,
    },
    Test {
        name: "counterflow",
        title: "Counterflow",
        method: "Two crowds of 120 meet in a corridor that is 4 m wide, and must form lanes. Someone among oncomers is in a \
                 lane if the next person straight ahead goes their way; in a mixed crowd, half are. The limits are ours.",
        run: counterflow,
    },
];

fn corridor(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    /// People to the m², and m/s.
    const OBSERVED: [[f64; 2]; 3] = [[0.496, 1.342], [1.139, 1.208], [2.056, 0.663]];
    /// The corridor's filled part, in m².
    const FLOOR: f64 = 216.0;
    let (mut findings, mut points) = (Findings::default(), Vec::new());
    for [density, observed] in OBSERVED {
        let run = lab.run(scenario!("corridor"), &[("crowd.0.count", (density * FLOOR).round().to_string())])?;
        let speed = run.speed_in(&[rectangle([55.0, 0.0, 75.0, 1.8])], 15.0..35.0);
        findings.check(format!("speed at {density:.1} /m²"), speed, "m/s", observed - 0.15..=observed + 0.15);
        points.extend(speed.map(|speed| [density, speed]));
    }
    let curves = vec![Curve::dots("simulated", points), weidmann(2.5), Curve::dots("Jülich", OBSERVED)];
    findings.with_figure("Speed against density", ["people / m²", "m/s"], curves)
}

fn door(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    const WIDTHS: [f64; 5] = [0.8, 1.0, 1.2, 1.6, 2.0];
    let (mut findings, mut points, mut roughest) = (Findings::default(), Vec::new(), 0.0_f64);
    for width in WIDTHS {
        let south = ("obstacle.0.area", format!("[10, 0, 11, {}]", 5.0 - 0.5 * width));
        let north = ("obstacle.1.area", format!("[10, {}, 11, 10]", 5.0 + 0.5 * width));
        let run = lab.run(scenario!("door"), &[south, north])?;
        let flow = run.flow_past(10.5);
        findings.check(format!("flow at {width} m"), flow.map(|flow| flow / width), "/(m s)", 1.5..=2.2);
        points.extend(flow.map(|flow| [width, flow]));
        roughest = roughest.max(run.acceleration().unwrap_or_default());
    }
    findings.check("mean acceleration, at worst", roughest, "m/s²", SMOOTH);
    let curves =
        vec![Curve::dots("simulated", points), Curve::line("1.9 /(m s)", [0.0, 2.2].map(|width| [width, 1.9 * width]))];
    findings.with_figure("Flow against width", ["width in m", "people / s"], curves)
}

fn counterflow(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("counterflow"), &[])?, Findings::default());
    findings.check("time to empty", run.time_to_empty(), "s", 0.0..=145.0);
    let share = Mean::of(run.steps(0.0..60.0).step_by(20).flat_map(|step| followers(&run, step)));
    findings.check("share who walk in a lane", share, "%", 70.0..=100.0);
    findings.check("mean acceleration", run.acceleration(), "m/s²", SMOOTH);
    let curves = [("eastwards", 0), ("westwards", 1)].map(|(name, crowd)| run.departures(name, |it| it.crowd == crowd));
    findings.with_departures(curves)?.with_paths(&run)
}

/// For each who is among oncomers: 100 if the next person straight ahead goes their own way, and 0 if not.
fn followers(run: &Run, step: usize) -> Vec<f64> {
    let people = Vec::from_iter(run.tracks.iter().filter_map(|track| Some((*track.points.get(step)?, track.crowd))));
    let follows = |&(at, crowd): &(Vec2, u16)| {
        people.iter().find(|(there, theirs)| *theirs != crowd && there.distance(at) < 1.5)?;
        let lead = |there: Vec2| if crowd == 0 { there.x - at.x } else { at.x - there.x };
        let ahead = people.iter().filter(|(there, _)| (there.y - at.y).abs() < 0.2 && lead(*there) > 0.0);
        let (_, next) = ahead.min_by(|a, b| lead(a.0).total_cmp(&lead(b.0)))?;
        Some(if *next == crowd { 100.0 } else { 0.0 })
    };
    people.iter().filter_map(follows).collect()
}
