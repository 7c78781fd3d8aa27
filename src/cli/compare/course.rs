//! How a run goes over time: the share of its requests that are accepted, and the people who are still there.

use crate::analysis::plots::{self, tick};
use crate::analysis::{Curve, Figure};
use crate::sim::{Simulation, Tally};

/// A long run has from half as many up to this.
const MOST_SAMPLES: usize = 240;

/// Tallies at equal intervals, from the start.
pub(super) struct Course {
    samples: Vec<(f64, Tally)>,
    steps_between: u64,
}

/// The time, and then each of [`FIGURES`].
type Row = (f64, [f64; 2]);
const FIGURES: [(&str, &str, &str); 2] =
    [("ack_share", "ACK share", "of the requests"), ("remaining", "Remaining", "people")];

impl Course {
    pub fn new() -> Self {
        Self { samples: Vec::new(), steps_between: 1 }
    }

    pub fn note(&mut self, simulation: &Simulation) {
        if simulation.steps().is_multiple_of(self.steps_between) {
            self.samples.push((simulation.time(), simulation.tally().clone()));
        }
        if self.samples.len() > MOST_SAMPLES {
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.steps_between *= 2;
        }
    }

    /// The share is that since the row before.
    fn rows(&self) -> impl Iterator<Item = Row> {
        self.samples
            .array_windows()
            .map(|[(_, before), (time, now)]| (*time, [now.service_since(before)[0], now.remaining() as f64]))
    }
}

pub(super) fn write_csv(courses: &[Course], file: impl std::io::Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(["variant", "seconds"].into_iter().chain(FIGURES.map(|(key, ..)| key)))?;
    for (number, course) in (1..).zip(courses) {
        course.rows().try_for_each(|(time, [share, remaining])| {
            writer.serialize((number, tick(&time), share, remaining as u64))
        })?;
    }
    Ok(writer.flush()?)
}

/// A curve for each variant.
pub(super) fn svg(courses: &[Course], labels: &[String]) -> anyhow::Result<String> {
    let figure = |(place, (_, title, unit)): (usize, (&str, &str, _))| {
        let curve = |(course, label): (&Course, &String)| Curve {
            name: label.clone(),
            points: course.rows().map(|row| [row.0, row.1[place]]).collect(),
            is_scattered: false,
        };
        Figure { title: title.into(), axes: ["seconds", unit], curves: courses.iter().zip(labels).map(curve).collect() }
    };
    plots::svg(&Vec::from_iter(FIGURES.into_iter().enumerate().map(figure)))
}
