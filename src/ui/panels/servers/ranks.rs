//! A run that goes on elsewhere, and how each of its ranks is doing.

use super::{header, overlay_boxes, plots};
use crate::sim::{Overlay, Sample, Shift};
use crate::ui::desk::Desk;
use crate::ui::form::{count, fact, swatch};
use egui::{Grid, Ui};

/// The table gives means over so many samples, as single steps differ too much to read.
const SMOOTHING: usize = 8;

pub(in crate::ui) fn attached(ui: &mut Ui, desk: &mut Desk) {
    let (snapshot, insight) = (desk.moment.snapshot.clone(), desk.moment.insight.clone());
    let samples = Vec::from_iter(insight.chart.samples.iter().map(|sample| &**sample));
    fact(
        ui,
        "Watching",
        desk.latest.scenario.replay.as_ref().map(|it| it.path.display().to_string()).unwrap_or_default(),
    );
    let everyone = snapshot.tally.remaining() + snapshot.tally.dead;
    match snapshot.ids.len() as u64 {
        sent if sent < everyone => fact(ui, "Shown", format!("{} of {}", count(sent), count(everyone))),
        _ => fact(ui, "Shown", "everyone"),
    }
    let Some(last) = samples.last() else { return };
    if let Some(method) = last.methods.first() {
        fact(ui, "Regions", format!("{}, by {}", last.loads.len(), method.name));
        overlay_boxes(ui, desk, &[Overlay::Regions]);
    }
    if !last.ranks.is_empty() {
        ui.weak("In a step; times in ms");
        table(ui, &samples[samples.len().saturating_sub(SMOOTHING)..]);
    }
    plots::all(ui, &samples);
}

fn table(ui: &mut Ui, samples: &[&Sample]) {
    Grid::new("ranks").striped(true).min_col_width(0.0).spacing([12.0, 0.0]).show(ui, |ui| {
        header(
            ui,
            &[
                ("Rank", "It has the region of its colour, and with more regions than ranks some others"),
                ("People", "Its own"),
                ("Work", "Milliseconds in a step"),
                ("Wait", "Milliseconds in a step, for other ranks"),
                ("kB", "What it sends in a step"),
            ],
        );
        for (rank, last) in samples[samples.len() - 1].ranks.iter().enumerate() {
            let mean = |figure: fn(&Shift) -> f64| {
                samples.iter().filter_map(|sample| sample.ranks.get(rank)).map(figure).sum::<f64>()
                    / samples.len() as f64
            };
            ui.horizontal(|ui| {
                swatch(ui, plots::colour(rank));
                ui.label(rank.to_string());
            });
            ui.label(count(last.agents));
            ui.label(format!("{:.1}", mean(|it| 1000.0 * it.working.as_secs_f64())));
            ui.label(format!("{:.1}", mean(|it| 1000.0 * it.waiting.as_secs_f64())));
            ui.label(count(mean(|it| it.bytes as f64 / 1000.0).round() as u64));
            ui.end_row();
        }
    });
}
