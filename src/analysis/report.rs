//! What has been measured: as figures, and as curves to plot.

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

    fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> {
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

pub(crate) struct Curve {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// Dots, and not a line.
    pub is_scattered: bool,
}

/// Curves with the same axes.
pub(crate) struct Figure {
    pub title: String,
    /// What x and y are.
    pub axes: [&'static str; 2],
    pub curves: Vec<Curve>,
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
        lines.extend(self.gauges_as_text());
        lines.push(paragraph("a person, on average".into(), self.scores.in_words()));
        lines.join("\n")
    }

    fn over_time(&self, name: &str, value: impl Fn(&Row) -> Option<f64>) -> Curve {
        let points = self.series.rows().filter_map(|row| Some([row.time, value(row)?])).collect();
        Curve { name: name.into(), points, is_scattered: false }
    }

    pub fn evacuation(&self) -> Figure {
        let mut curves = vec![
            self.over_time("present", |row| Some(row.remaining as f64)),
            self.over_time("left", |row| Some(row.left as f64)),
        ];
        let exits = self.exits.iter().enumerate().filter(|_| self.exits.len() > 1);
        curves.extend(
            exits.map(|(exit, name)| self.over_time(&format!("by {name}"), |row| Some(row.exits[exit] as f64))),
        );
        curves.extend(
            self.series.rows().any(|row| row.dead > 0).then(|| self.over_time("dead", |row| Some(row.dead as f64))),
        );
        Figure { title: "Evacuation".into(), axes: ["seconds", "people"], curves }
    }

    /// Those of one gauge, the main one first.
    pub fn figures_of(&self, gauge: usize) -> Vec<Figure> {
        let (name, reading) = &self.gauges[gauge];
        let alike =
            self.gauges[..gauge].iter().filter(|(_, it)| std::mem::discriminant(it) == std::mem::discriminant(reading));
        let (number, figure) =
            (alike.count(), |what, axes, curves| Figure { title: format!("{what} {name}"), axes, curves });
        if let Reading::Line { .. } = reading {
            let crossings = self.over_time("crossings", |row| Some(row.crossings[number] as f64));
            return vec![figure("Crossings of", ["seconds", "people"], vec![crossings])];
        }
        let both = |place: usize| {
            Vec::from(
                [("classic", place), ("Voronoi", place + 2)]
                    .map(|(name, it)| self.over_time(name, |row| row.areas[number][it])),
            )
        };
        let is_voronoi = matches!(reading, Reading::Area { voronoi_density: Some(_), .. });
        let (method, first) = if is_voronoi { ("Voronoi", 2) } else { ("classic", 0) };
        let point = |row: &Row| Some([row.areas[number][first]?, row.areas[number][first + 1]?]);
        let points = Vec::from_iter(self.series.rows().filter_map(point));
        let weidmann = weidmann(points.iter().map(|point| point[0]).fold(2.0, f64::max));
        vec![
            figure("Density in", ["seconds", "people / m²"], both(0)),
            figure("Speed in", ["seconds", "m/s"], both(1)),
            figure(
                "Fundamental diagram of",
                ["people / m²", "m/s"],
                vec![Curve { name: method.into(), points, is_scattered: true }, weidmann],
            ),
        ]
    }
}

/// Weidmann's (1993) speed at a density.
pub(crate) fn weidmann_speed(density: f64) -> f64 {
    (1.34 * (1.0 - (-1.913 * (density.recip() - 1.0 / 5.4)).exp())).max(0.0)
}

/// That at each density, up to the `densest`.
pub(crate) fn weidmann(densest: f64) -> Curve {
    let points = (1..=60).map(|step| densest * f64::from(step) / 60.0).map(|it| [it, weidmann_speed(it)]).collect();
    Curve { name: "Weidmann".into(), points, is_scattered: false }
}

fn paragraph(title: String, facts: Vec<(&str, String)>) -> String {
    facts.iter().fold(title, |text, (name, value)| format!("{text}\n  {name}: {value}"))
}
