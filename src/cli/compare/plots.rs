//! A bar chart of each figure, with a whisker of one standard deviation to each side.

use super::results::{Results, Spread};
use crate::analysis::plots::{FONT, legible, page, tick};
use crate::sim::partition::colour_of_region;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// In pixels.
const BARS_WIDTH: u32 = 360;
const ROW_HEIGHT: u32 = 20;
const LETTER_WIDTH: u32 = 7;
const COLUMNS: usize = 2;

/// For each variant, what tells it from the others.
pub(super) fn labels(results: &Results) -> Vec<String> {
    let places = results.telling();
    let label = |labels: &[String]| Vec::from_iter(places.iter().map(|&place| &*labels[place])).join(", ");
    results.variants.iter().map(|variant| legible(&label(&variant.labels))).collect()
}

pub(super) fn svg(results: &Results, shown: &[String]) -> anyhow::Result<String> {
    let (places, variants, labels) = (results.telling(), &results.variants, labels(results));
    let margin = LETTER_WIDTH * labels.iter().map(|it| it.chars().count() as u32).max().unwrap_or_default() + 12;
    let (rows, columns) = (shown.len().div_ceil(COLUMNS), shown.len().min(COLUMNS));
    let size = ((margin + BARS_WIDTH) * columns as u32, (ROW_HEIGHT * variants.len() as u32 + 90) * rows as u32);
    // Those with the same last value share a colour.
    let last = |number: usize| &variants[number].labels[places[places.len() - 1]];
    let colour = |number| colour_of_region((0..number).find(|&other| last(other) == last(number)).unwrap_or(number));

    page(size, |page| {
        for (area, name) in page.split_evenly((rows, columns)).iter().zip(shown) {
            let spreads = Vec::from_iter(variants.iter().map(|variant| variant.spread(name)));
            let end = spreads.iter().flatten().map(|it| it.mean + it.sd.unwrap_or_default()).fold(0.0, f64::max);
            let mut chart = ChartBuilder::on(area)
                .caption(legible(name), (FONT, 18))
                .margin(12)
                .margin_left(margin)
                .x_label_area_size(28)
                .build_cartesian_2d(0.0..if end > 0.0 { 1.05 * end } else { 1.0 }, -(variants.len() as f64)..0.0)?;
            let mut mesh = chart.configure_mesh();
            mesh.disable_y_mesh()
                .max_light_lines(0)
                .x_labels(5)
                .label_style((FONT, 14))
                .x_label_formatter(&tick)
                .draw()?;
            for (number, (spread, label)) in spreads.into_iter().zip(&labels).enumerate() {
                let (middle, [_, red, green, blue]) = (-0.5 - number as f64, colour(number).to_be_bytes());
                let style = TextStyle::from((FONT, 14)).pos(Pos::new(HPos::Right, VPos::Center));
                let (x, y) = chart.backend_coord(&(0.0, middle));
                page.draw_text(label, &style, (x - 6, y))?;
                let Some(Spread { mean, sd }) = spread else { continue };
                chart.draw_series([Rectangle::new(
                    [(0.0, middle - 0.38), (mean, middle + 0.38)],
                    RGBColor(red, green, blue).filled(),
                )])?;
                chart.draw_series(
                    sd.map(|sd| PathElement::new([(mean - sd, middle), (mean + sd, middle)], BLACK.stroke_width(2))),
                )?;
            }
        }
        Ok(())
    })
}
