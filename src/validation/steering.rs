//! The classic cases of steering. Nobody has published limits for them, so these are ours.

use super::findings::Findings;
use super::lab::{Lab, Run, Track};
use super::laboratory::SMOOTH;
use super::{Test, scenario};
use glam::Vec2;

pub(super) const TESTS: [Test; 6] = [
    Test {
        name: "head-on",
        title: "Head on",
        method: "Two people swap places along one line. They must pass with little detour, and come to rest.",
        run: |lab| swap(lab.run(scenario!("head-on"), &[])?, 1.1),
    },
    Test {
        name: "circle",
        title: "Across a circle",
        method: "Sixteen people cross a circle at once, in perfect symmetry. All must arrive, and come to rest.",
        run: |lab| swap(lab.run(scenario!("circle"), &[])?, 1.5),
    },
    Test {
        name: "overtaking",
        title: "Overtaking",
        method: "Someone at 1.6 m/s comes up right behind someone at 0.6 m/s. Alone, they would take 12 s.",
        run: overtaking,
    },
    Test {
        name: "crossing",
        title: "Crossing streams",
        method: "Two crowds of 60 cross at a right angle, in corridors that are 4 m wide.",
        run: |lab| passage(lab.run(scenario!("crossing"), &[])?, 80.0),
    },
    Test {
        name: "two-way-door",
        title: "Both ways through a door",
        method: "Two groups of 30 need one door of 1 m, from opposite sides. They must take turns, and not lock.",
        run: |lab| passage(lab.run(scenario!("two-way-door"), &[])?, 120.0),
    },
    Test {
        name: "gathering",
        title: "One goal for all",
        method: "200 people want the same point. They must gather round it, and come to rest within 90 s.",
        run: gathering,
    },
];

fn worst(run: &Run, figure: impl Fn(&Track) -> f64) -> f64 {
    run.tracks.iter().map(figure).fold(0.0, f64::max)
}

/// Everyone is bound for the point opposite their start.
fn swap(run: Run, longest_detour: f64) -> anyhow::Result<Findings> {
    let mut findings = Findings::default();
    findings.check(
        "distance from the goal",
        worst(&run, |it| it.last().distance(-it.points[0]).into()),
        "m",
        0.0..=0.5,
    );
    let detour = worst(&run, |track| track.length() / f64::from(2.0 * track.points[0].length()));
    findings.check("longest path, over the straight one", detour, "", 0.0..=longest_detour);
    findings.check("speed at the end", run.final_speed(), "m/s", 0.0..=0.02);
    findings.with_paths(&run)
}

fn overtaking(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("overtaking"), &[])?, Findings::default());
    findings.check(
        "time of the brisk one",
        run.tracks[0].exit.map(|_| run.seconds_of(&run.tracks[0])),
        "s",
        0.0..=16.0,
    );
    findings.check("time of the slow one", run.time_to_empty(), "s", 24.0..=30.0);
    findings.with_paths(&run)
}

fn passage(run: Run, seconds: f64) -> anyhow::Result<Findings> {
    let mut findings = Findings::default();
    findings.check("time to empty", run.time_to_empty(), "s", 0.0..=seconds);
    findings.check("mean acceleration", run.acceleration(), "m/s²", SMOOTH);
    let curves = [("one crowd", 0), ("the other", 1)].map(|(name, crowd)| run.departures(name, |it| it.crowd == crowd));
    findings.with_departures(curves)?.with_paths(&run)
}

fn gathering(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("gathering"), &[])?, Findings::default());
    findings.check(
        "the furthest",
        worst(&run, |track| track.last().distance(Vec2::splat(15.0)).into()),
        "m",
        0.0..=6.0,
    );
    findings.check("speed at the end", run.final_speed(), "m/s", 0.0..=0.02);
    findings.with_paths(&run)
}
