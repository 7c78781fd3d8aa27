//! What the lines and areas measure, the evacuation, and the steering scores.

use super::servers::plots::{colour, fixed_plot};
use crate::analysis::{Figure, HeatMap};
use crate::sim::Overlay;
use crate::ui::desk::Desk;
use crate::ui::files::Purpose;
use crate::ui::form::{fact, heading, overlay_box, swatch, tidy, tighten, title};
use egui::{Button, Color32, Ui};
use egui_plot::{Line, Points, VLine};

const HEIGHT: f32 = 104.0; // points

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk, wanted: &mut Option<Purpose>) {
    desk.gauging.is_wanted = true;
    let report = desk.gauging.report.clone();
    ui.horizontal(|ui| {
        overlay_box(ui, desk, Overlay::Density, "Heat map", "The mean density of each square of the ground");
        let is_shown = desk.aids.overlays.contains(&Overlay::Density);
        if let Some(top) = report.as_ref().filter(|_| is_shown).map(|report| report.heat.top()) {
            swatch(ui, HeatMap::colour(1.0));
            ui.weak(format!("{} / m²", tidy(top)));
        }
        let export = ui.add_enabled(desk.errand.is_none(), Button::new("Export…"));
        if export.on_hover_text("All of it from the start, as CSV and SVG").clicked() {
            *wanted = Some(Purpose::Measurements);
        }
    });
    let Some(report) = report else {
        ui.request_repaint_after(std::time::Duration::from_millis(100));
        return drop(ui.weak("Measuring…"));
    };
    let [from, to] = report.times();
    ui.weak(format!("Measured from {from:.1} to {to:.1} s"));
    if report.gauges.is_empty() {
        ui.weak("For flows and densities, draw a line or an area with the Measure tool.");
    }
    let now = desk.is_replay().then_some(desk.moment.time);
    for (number, (name, reading)) in report.gauges.iter().enumerate() {
        facts(ui, name, reading.in_words());
        report.figures_of(number).iter().for_each(|figure| plot(ui, figure, now));
    }
    heading(ui, "Evacuation");
    plot(ui, &report.evacuation(), now);
    facts(ui, "A person, on average", report.scores.in_words());
}

fn facts(ui: &mut Ui, name: &str, facts: Vec<(&str, String)>) {
    heading(ui, name);
    ui.scope(|ui| {
        tighten(ui, 18.0, 0.0);
        facts.into_iter().for_each(|(name, value)| fact(ui, &title(name), value));
    });
}

/// One over time marks the time that is `now`.
fn plot(ui: &mut Ui, Figure { title, axes, curves }: &Figure, now: Option<f64>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.small(if curves[0].is_scattered { format!("{} against {}", axes[1], axes[0]) } else { axes[1].into() });
        for (number, curve) in curves.iter().enumerate().filter(|_| curves.len() > 1) {
            swatch(ui, colour(number));
            ui.small(&curve.name);
        }
    });
    let top = curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(1.0, f64::max);
    let unit = if curves[0].is_scattered { "" } else { " s" };
    fixed_plot(title, HEIGHT, top).x_axis_formatter(|mark, _| format!("{}{unit}", tidy(mark.value))).show(ui, |plot| {
        for (number, curve) in curves.iter().enumerate() {
            let ([red, green, blue], points) = (colour(number), curve.points.clone());
            match curve.is_scattered {
                true => {
                    plot.points(Points::new("", points).color(Color32::from_rgba_unmultiplied(red, green, blue, 110)))
                }
                false => plot.line(Line::new("", points).color(Color32::from_rgb(red, green, blue)).width(1.6)),
            }
        }
        now.filter(|_| !curves[0].is_scattered)
            .into_iter()
            .for_each(|now| plot.vline(VLine::new("", now).color(Color32::GRAY)));
    });
}
