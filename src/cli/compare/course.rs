//! How a run goes over time: the share of its requests that are accepted, and the people who are still there.

use super::plots::{FONT, tick};
use crate::sim::partition::colour_of_region;
use crate::sim::{Simulation, Tally};
use plotters::prelude::*;

/// A long run has from half as many up to this.
const MOST_SAMPLES: usize = 240;
/// More could not be told apart.
const MOST_LINES: usize = 12;

/// Tallies at equal intervals, from the start.
pub(super) struct Course {
    samples: Vec<(f64, Tally)>,
    steps_between: u64,
}

/// The time, and then each of [`FIGURES`].
type Row = (f64, [f64; 2]);
const FIGURES: [(&str, &str); 2] = [("ack_share", "ACK share"), ("remaining", "People remaining")];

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
    writer.write_record(["variant", "seconds"].into_iter().chain(FIGURES.map(|(key, _)| key)))?;
    for (number, course) in (1..).zip(courses) {
        course.rows().try_for_each(|(time, [share, remaining])| {
            writer.serialize((number, tick(&time), share, remaining as u64))
        })?;
    }
    Ok(writer.flush()?)
}

/// A line for each of the first variants.
pub(super) fn svg(courses: &[Course], labels: &[String]) -> anyhow::Result<String> {
    let lines = Vec::from_iter(courses.iter().take(MOST_LINES).map(|course| Vec::from_iter(course.rows())));
    let most = |of: &dyn Fn(&Row) -> f64| lines.iter().flatten().map(of).fold(1.0, f64::max);
    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, (960, 360)).into_drawing_area();
    page.fill(&WHITE)?;
    for (figure, (area, (_, title))) in page.split_evenly((1, FIGURES.len())).iter().zip(FIGURES).enumerate() {
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 18))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..most(&|row| row.0), 0.0..1.02 * most(&|row| row.1[figure]))?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_labels(7).y_labels(6).label_style((FONT, 14)).x_desc("seconds");
        mesh.x_label_formatter(&tick).y_label_formatter(&tick).draw()?;
        for (number, (rows, label)) in lines.iter().zip(labels).enumerate() {
            let [_, red, green, blue] = colour_of_region(number).to_be_bytes();
            let style = RGBColor(red, green, blue).stroke_width(2);
            let line = PathElement::new(Vec::from_iter(rows.iter().map(|row| (row.0, row.1[figure]))), style);
            chart
                .draw_series([line])?
                .label(label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if figure + 1 == FIGURES.len() {
            let mut legend = chart.configure_series_labels();
            legend
                .position(SeriesLabelPosition::UpperRight)
                .label_font((FONT, 14))
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
    }
    page.present()?;
    drop(page);
    Ok(text)
}
