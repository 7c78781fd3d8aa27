//! What has been measured, in words and as JSON.

use super::HeatMap;
use super::areas::Figures;
use super::walks::Scores;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A long series has from half as many rows up to this.
const MOST_ROWS: usize = 1200;

/// One frame.
#[derive(Clone)]
pub(super) struct Row {
    pub time: f64,
    pub remaining: u64,
    pub left: u64,
    pub dead: u64,
    /// So far, by each exit and over each line.
    pub exits: Vec<u64>,
    pub crossings: Vec<u64>,
    pub areas: Vec<Figures>,
}

/// Rows at equal intervals, and the last.
#[derive(Clone, Default)]
pub(super) struct Series {
    rows: Vec<Row>,
    last: Option<Row>,
    frames: u64,
    /// How often it has been thinned to half.
    halvings: u32,
}

impl Series {
    pub fn add(&mut self, row: Row) {
        self.last = Some(row);
        if self.frames.is_multiple_of(1 << self.halvings) {
            self.rows.extend(self.last.take());
        }
        self.frames += 1;
        if self.rows.len() > MOST_ROWS {
            (self.rows, self.halvings) = (self.rows.drain(..).step_by(2).collect(), self.halvings + 1);
        }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.rows.iter().chain(&self.last)
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Reading {
    /// Times are in seconds, and flows in people a second, and for each metre of the line.
    Line {
        crossings: u64,
        leftwards: u64,
        first: Option<f64>,
        last: Option<f64>,
        flow: Option<f64>,
        specific_flow: Option<f64>,
    },
    /// Means over the frames.
    Area {
        size: f64,
        density: Option<f64>,
        speed: Option<f64>,
        voronoi_density: Option<f64>,
        voronoi_speed: Option<f64>,
        most_density: f64,
    },
}

#[derive(Clone)]
pub(crate) struct Report {
    pub(super) exits: Vec<String>,
    /// In the order of the scenario.
    pub gauges: Vec<(String, Reading)>,
    pub scores: Scores,
    pub heat: HeatMap,
    pub(super) series: Series,
}

fn shown(value: Option<f64>, unit: &str) -> String {
    value.map_or("none".into(), |value| format!("{value:.3} {unit}"))
}

impl Reading {
    /// Each with its name.
    pub fn in_words(self) -> Vec<(&'static str, String)> {
        match self {
            Self::Line { crossings, leftwards, first, last, flow, specific_flow } => vec![
                ("crossings", format!("{crossings} ({leftwards} and {} each way)", crossings - leftwards)),
                (
                    "between",
                    first.zip(last).map_or("none".into(), |(first, last)| format!("{first:.2} and {last:.2} s")),
                ),
                ("flow", shown(flow, "/s")),
                ("for each metre", shown(specific_flow, "/(m s)")),
            ],
            Self::Area { density, speed, voronoi_density, voronoi_speed, most_density, .. } => vec![
                ("density", format!("{}, up to {most_density:.2}", shown(density, "/m²"))),
                ("speed", shown(speed, "m/s")),
                ("Voronoi density", shown(voronoi_density, "/m²")),
                ("Voronoi speed", shown(voronoi_speed, "m/s")),
            ],
        }
    }
}

impl Scores {
    pub fn in_words(&self) -> Vec<(&'static str, String)> {
        vec![
            ("path length", shown(self.path_length, "m")),
            ("time", shown(self.time, "s")),
            ("effort", shown(self.effort, "J/kg")),
            ("acceleration", shown(self.acceleration, "m/s²")),
            ("overlaps", shown(self.overlaps, "in 100 people")),
            ("worst overlap", shown(Some(self.deepest_overlap), "m")),
        ]
    }
}

impl Report {
    /// The times of the first and the last frame.
    pub fn times(&self) -> [f64; 2] {
        [self.series.rows().next(), self.series.rows().next_back()].map(|row| row.map_or(0.0, |row| row.time))
    }

    /// `lines`, `areas` and `scores`.
    pub fn measures_as_json(&self) -> Map<String, Value> {
        let of_kind = |is_line: bool| {
            let gauges = self.gauges.iter().filter(|(_, it)| matches!(it, Reading::Line { .. }) == is_line);
            Value::from_iter(gauges.map(|(name, reading)| (name.clone(), json!(reading))))
        };
        Map::from_iter(
            [("lines", of_kind(true)), ("areas", of_kind(false)), ("scores", json!(self.scores))]
                .map(|(key, it)| (key.into(), it)),
        )
    }

    pub fn as_json(&self) -> Value {
        let (last, [from, to]) = (self.series.rows().next_back(), self.times());
        let exits = self.exits.iter().cloned().zip(last.iter().flat_map(|row| row.exits.clone()));
        let mut json = json!({
            "frames": self.series.frames,
            "from": from,
            "to": to,
            "left": last.map(|row| row.left),
            "dead": last.map(|row| row.dead),
            "remaining": last.map(|row| row.remaining),
            "exits": Value::from_iter(exits),
        });
        self.measures_as_json().into_iter().for_each(|(key, value)| json[key] = value);
        json
    }

    pub fn gauges_as_text(&self) -> Vec<String> {
        let gauge = |(name, reading): &(String, Reading)| {
            let kind = if matches!(reading, Reading::Line { .. }) { "line" } else { "area" };
            paragraph(format!("{kind} {name}"), reading.in_words())
        };
        self.gauges.iter().map(gauge).collect()
    }

    pub fn as_text(&self) -> String {
        let ([from, to], people) = (self.times(), self.scores.people);
        let mut lines = vec![format!("{} frames, from {from:.2} to {to:.2} s; people: {people}", self.series.frames)];
        let exits = self.series.rows().next_back().into_iter().flat_map(|row| self.exits.iter().zip(&row.exits));
        lines.extend(exits.map(|(name, people)| format!("  exit {name}: {people}")));
        let fates = self
            .series
            .rows()
            .next_back()
            .into_iter()
            .flat_map(|it| [("dead", it.dead), ("still there", it.remaining)]);
        lines.extend(fates.filter(|&(_, people)| people > 0).map(|(fate, people)| format!("  {fate}: {people}")));
        lines.extend(self.gauges_as_text());
        lines.push(paragraph("a person, on average".into(), self.scores.in_words()));
        lines.join("\n")
    }
}

fn paragraph(title: String, facts: Vec<(&str, String)>) -> String {
    facts.iter().fold(title, |text, (name, value)| format!("{text}\n  {name}: {value}"))
}
