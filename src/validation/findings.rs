//! What a test has measured, and whether that will do.

use super::lab::Run;
use super::{Test, paths};
use crate::analysis::{Curve, Figure, plots};
use std::ops::RangeInclusive;

pub(crate) struct Check {
    pub what: String,
    /// None if it could not be measured, as when nobody came through.
    pub value: Option<f64>,
    pub unit: &'static str,
    pub wanted: RangeInclusive<f64>,
}

impl Check {
    pub fn holds(&self) -> bool {
        self.value.is_some_and(|value| self.wanted.contains(&value))
    }

    pub fn measured(&self) -> String {
        self.value.map_or("none".into(), |value| format!("{} {}", rounded(value), self.unit).trim_end().into())
    }

    pub fn limits(&self) -> String {
        let (low, high) = (*self.wanted.start(), *self.wanted.end());
        match () {
            () if low == high => rounded(low),
            () if high == f64::INFINITY => format!("at least {}", rounded(low)),
            () if low == 0.0 => format!("at most {}", rounded(high)),
            () => format!("{} to {}", rounded(low), rounded(high)),
        }
    }
}

fn rounded(value: f64) -> String {
    let scale = [1000.0, 100.0, 10.0][usize::from(value.abs() >= 0.1) + usize::from(value.abs() >= 10.0)];
    ((value * scale).round() / scale + 0.0).to_string()
}

#[derive(Default)]
pub(super) struct Findings {
    pub checks: Vec<Check>,
    /// As SVG.
    pub plots: Vec<String>,
}

impl Findings {
    pub fn check(
        &mut self,
        what: impl Into<String>,
        value: impl Into<Option<f64>>,
        unit: &'static str,
        wanted: RangeInclusive<f64>,
    ) {
        self.checks.push(Check { what: what.into(), value: value.into(), unit, wanted });
    }

    pub fn with_figure(mut self, title: &str, axes: [&'static str; 2], curves: Vec<Curve>) -> anyhow::Result<Self> {
        self.plots.push(plots::svg(&[Figure { title: title.into(), axes, curves }])?);
        Ok(self)
    }

    pub fn with_departures(self, curves: impl Into<Vec<Curve>>) -> anyhow::Result<Self> {
        self.with_figure("People who have left", ["seconds", "people"], curves.into())
    }

    pub fn with_paths(mut self, run: &Run) -> anyhow::Result<Self> {
        self.plots.push(paths::svg(run)?);
        Ok(self)
    }
}

pub(crate) struct Outcome {
    pub test: &'static Test,
    pub checks: Vec<Check>,
    pub plots: Vec<String>,
}

impl Outcome {
    pub fn passes(&self) -> bool {
        self.checks.iter().all(Check::holds)
    }
}
