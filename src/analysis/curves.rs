//! What has been measured, as curves to plot.

use super::report::{Reading, Report, Row};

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

impl Curve {
    pub fn line(name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.into(), points: Vec::from_iter(points), is_scattered: false }
    }

    pub fn dots(name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { is_scattered: true, ..Self::line(name, points) }
    }
}

impl Report {
    fn over_time(&self, name: &str, value: impl Fn(&Row) -> Option<f64>) -> Curve {
        Curve::line(name, self.series.rows().filter_map(|row| Some([row.time, value(row)?])))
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
            figure("Fundamental diagram of", ["people / m²", "m/s"], vec![Curve::dots(method, points), weidmann]),
        ]
    }
}

/// Weidmann's (1993) speed at a density.
pub(crate) fn weidmann_speed(density: f64) -> f64 {
    (1.34 * (1.0 - (-1.913 * (density.recip() - 1.0 / 5.4)).exp())).max(0.0)
}

/// Weidmann's speed at each density, up to the `densest`.
pub(crate) fn weidmann(densest: f64) -> Curve {
    let densities = (1..=60).map(|step| densest * f64::from(step) / 60.0);
    Curve::line("Weidmann", densities.map(|density| [density, weidmann_speed(density)]))
}
