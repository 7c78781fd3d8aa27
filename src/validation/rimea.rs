//! The tests of the RiMEA guideline that need no stairs, as JuPedSim and Vadere reproduce them.

use super::findings::Findings;
use super::lab::{Lab, Run, rectangle};
use super::{Test, scenario};
use crate::analysis::{Curve, weidmann, weidmann_speed};

pub(super) const TESTS: [Test; 8] = [
    Test {
        name: "rimea-1",
        title: "RiMEA 1: speed in a corridor",
        method: "One person walks 40 m along a corridor that is 2 m wide, at 1.33 m/s.",
        run: corridor,
    },
    Test {
        name: "rimea-4",
        title: "RiMEA 4: speed against density",
        method: "A corridor is filled to each density, and the speed is taken from 10 to 70 s in three squares of 2 m. \
                 It is 200 by 4 m, where RiMEA has 1000 by 10. RiMEA sets no limit; ours is 0.2 m/s from Weidmann's curve.",
        run: fundamental_diagram,
    },
    Test {
        name: "rimea-6",
        title: "RiMEA 6: round a corner",
        method: "Twenty people turn left in a corridor that is 2 m wide. All must get round, and none through a wall.",
        run: corner,
    },
    Test {
        name: "rimea-9",
        title: "RiMEA 9: a large room",
        method: "A thousand people leave a room of 30 by 20 m by four exits of 1 m, and again by two. That must take \
                 about twice as long; the limits are JuPedSim's.",
        run: large_room,
    },
    Test {
        name: "rimea-10",
        title: "RiMEA 10: assigned exits",
        method: "23 people in twelve rooms along a corridor each have one of two exits assigned, and must take it.",
        run: assigned_exits,
    },
    Test {
        name: "rimea-11",
        title: "RiMEA 11: choice of exit",
        method: "A thousand people who avoid jams have two exits of 1 m on one wall. Most must prefer the nearer, and some \
                 take the other. RiMEA gives no share; the limits are ours.",
        run: exit_choice,
    },
    Test {
        name: "rimea-12",
        title: "RiMEA 12: two bottlenecks",
        method: "150 people pass a corridor of 1 m, a second room and an exit of 1 m, as in edition 3. They must jam at \
                 the corridor alone. We call it a jam at 2 people to the m² in a square of 2 m, over the middle of the run.",
        run: bottlenecks,
    },
    Test {
        name: "rimea-15",
        title: "RiMEA 15: a crowd at a corner",
        method: "500 people take a corridor that is 20 m wide round a corner. That must take longer than a straight one as \
                 long as its inner wall, 44 m, and less long than one of 75.4 m.",
        run: crowd_at_a_corner,
    },
];

fn corridor(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("rimea-1"), &[])?, Findings::default());
    findings.check("time", run.time_to_empty(), "s", 26.0..=34.0);
    let moves = run.tracks[0].points.array_windows().zip(1_u32..).step_by(2);
    let speeds = moves.map(|([from, to], step)| [f64::from(step) * run.step, f64::from(from.distance(*to)) / run.step]);
    findings.with_figure("Speed", ["seconds", "m/s"], vec![Curve::line("speed", speeds)])
}

fn fundamental_diagram(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    /// The corridor's filled part, in m².
    const FLOOR: f64 = 800.0;
    // Far enough from both ends of the crowd, which thin out.
    let squares = [110.0, 114.0, 118.0].map(|x| rectangle([x, 1.0, x + 2.0, 3.0]));
    let (mut findings, mut points) = (Findings::default(), Vec::new());
    for density in [0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0] {
        let run = lab.run(scenario!("rimea-4"), &[("crowd.0.count", (density * FLOOR).to_string())])?;
        let (speed, expected) = (run.speed_in(&squares, 10.0..70.0).map(f64::abs), weidmann_speed(density));
        findings.check(format!("speed at {density} /m²"), speed, "m/s", (expected - 0.2).max(0.0)..=expected + 0.2);
        points.extend(speed.map(|speed| [density, speed]));
    }
    findings.with_figure(
        "Speed against density",
        ["people / m²", "m/s"],
        vec![Curve::dots("simulated", points), weidmann(6.0)],
    )
}

fn corner(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("rimea-6"), &[])?, Findings::default());
    let people = run.tracks.iter().filter(|track| track.exit.is_some()).count();
    findings.check("people who get round", people as f64, "", 20.0..=20.0);
    findings.with_paths(&run)
}

fn ratio(a: &Run, b: &Run) -> Option<f64> {
    Some(a.time_to_empty()? / b.time_to_empty()?)
}

fn large_room(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let four = lab.run(scenario!("rimea-9"), &[])?;
    let two = lab.run(scenario!("rimea-9"), &["exit.2.open", "exit.3.open"].map(|key| (key, "false".into())))?;
    let mut findings = Findings::default();
    findings.check("time with two exits, over that with four", ratio(&two, &four), "", 1.6..=2.4);
    let curves = [four.departures("four exits", |_| true), two.departures("two exits", |_| true)];
    findings.with_departures(curves)?.with_paths(&four)
}

fn assigned_exits(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("rimea-10"), &[])?, Findings::default());
    let people = run.tracks.iter().filter(|track| track.exit == Some(track.crowd.into())).count();
    findings.check("people who take their own exit", people as f64, "", 23.0..=23.0);
    findings.with_paths(&run)
}

fn exit_choice(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let (run, mut findings) = (lab.run(scenario!("rimea-11"), &[])?, Findings::default());
    let far = run.tracks.iter().filter(|track| track.exit == Some(1)).count() as f64;
    let share = run.time_to_empty().map(|_| 100.0 * far / run.tracks.len() as f64);
    findings.check("share of the far exit", share, "%", 10.0..=50.0);
    let curves = [("near", 0), ("far", 1)].map(|(name, exit)| run.departures(name, |track| track.exit == Some(exit)));
    findings.with_departures(curves)?.with_paths(&run)
}

fn bottlenecks(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    const JAM: f64 = 2.0; // people/m²
    let (run, mut findings) = (lab.run(scenario!("rimea-12"), &[])?, Findings::default());
    let [corridor, exit] = [8.0, 23.0].map(|x| rectangle([x, 4.0, x + 2.0, 6.0]));
    let in_the_middle = |area| run.time_to_empty().map(|time| run.density(area, 0.25 * time..0.75 * time));
    findings.check("density before the corridor", in_the_middle(corridor), "/m²", JAM..=f64::INFINITY);
    findings.check("density before the exit", in_the_middle(exit), "/m²", 0.0..=JAM);
    let curves = [("before the corridor", corridor), ("before the exit", exit)].map(|(name, area)| {
        let times = (0..run.seconds() as u32).step_by(2).map(f64::from);
        Curve::line(name, times.map(|time| [time + 1.0, run.density(area, time..time + 2.0)]))
    });
    findings.with_figure("Density", ["seconds", "people / m²"], curves.into())?.with_paths(&run)
}

fn crowd_at_a_corner(lab: &mut Lab<'_>) -> anyhow::Result<Findings> {
    let mut straight = |length: f64| {
        let [floor, exit] = [0.0, length].map(|south| format!("[0, {south}, 20, {}]", length + 1.0));
        lab.run(scenario!("rimea-15"), &[("world.walkable", floor), ("exit.0.area", exit)])
    };
    let (short, long) = (straight(44.0)?, straight(75.4)?);
    let (bend, mut findings) = (lab.run(scenario!("rimea-15"), &[])?, Findings::default());
    findings.check("time, over that of the short corridor", ratio(&bend, &short), "", 1.0..=f64::INFINITY);
    findings.check("time, over that of the long corridor", ratio(&bend, &long), "", 0.0..=1.0);
    let curves =
        [("short", &short), ("corner", &bend), ("long", &long)].map(|(name, it)| it.departures(name, |_| true));
    findings.with_departures(curves)?.with_paths(&bend)
}
