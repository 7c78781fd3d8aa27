//! Where the time goes, and what holds things up.

use crate::sim::timings::{Timing, Timings};
use crate::ui::desk::Desk;
use crate::ui::form::{count, milliseconds, tighten};
use crate::ui::painter::Figures;
use crate::ui::theme::ACCENT;
use egui::{Align, Layout, Ui};
use std::time::Duration;

/// The share of real time that the simulation needs at its present speed.
fn simulation_load(desk: &Desk) -> f64 {
    desk.moment.step_cost.as_secs_f64() * desk.playback.speed / desk.setup().step
}

fn slowest_of_step(desk: &Desk) -> Option<String> {
    let Timing { name, recent, .. } = desk.moment.insight.stages.slowest()?;
    Some(format!("its stage “{name}” takes {} of each step", milliseconds(recent)))
}

/// If it cannot keep up with the clock.
pub(super) fn slow_simulation(desk: &Desk) -> Option<String> {
    Some(format!("The simulation falls behind: {}", slowest_of_step(desk).filter(|_| simulation_load(desk) > 1.0)?))
}

pub(super) fn slowest_of_frame(Figures { processor, passes, cost, .. }: &Figures) -> String {
    let unclocked = Timing { name: "drawing", total: *cost, recent: cost.saturating_sub(sum(processor)) };
    let gpu = passes.slowest().unwrap_or(unclocked);
    match processor.slowest().filter(|own| own.recent > gpu.recent) {
        Some(Timing { name, recent, .. }) => format!("“{name}” takes the processor {}", milliseconds(recent)),
        None => format!("the GPU pass “{}” takes {}", gpu.name, milliseconds(gpu.recent)),
    }
}

fn sum(timings: &Timings) -> Duration {
    timings.0.iter().map(|timing| timing.recent).sum()
}

pub(super) fn ui(ui: &mut Ui, desk: &Desk) {
    let Some(figures) = &desk.figures else { return drop(ui.spinner()) };
    let frame_load = figures.cost.as_secs_f64() * f64::from(desk.tuner.target);
    let bottleneck = match slowest_of_step(desk).filter(|_| simulation_load(desk) > frame_load) {
        Some(stage) => format!("Bottleneck: the simulation, where {stage}."),
        None => format!("Bottleneck: the picture, where {}.", slowest_of_frame(figures)),
    };
    let help = "The one that takes the larger share of its time: a step at the present speed, or a picture at auto-tune's rate";
    ui.allocate_ui(egui::vec2(ui.available_width(), 36.0), |ui| {
        ui.set_min_height(36.0);
        ui.strong(bottleneck).on_hover_text(help)
    });
    tighten(ui, 16.0, 2.0);
    let insight = &desk.moment.insight;
    section(ui, &format!("A step ({:.0}% of real time)", 100.0 * simulation_load(desk)), &insight.stages);
    section(ui, "Controllers, over all threads", &insight.controllers);
    section(ui, "A picture: processor", &figures.processor);
    section(ui, "A picture: GPU passes", &figures.passes);
    ui.separator();
    let census = &figures.census;
    for (name, number) in
        [("People drawn", census.visible()), ("Triangles", census.triangles), ("Draw calls", census.draw_calls)]
    {
        line(ui, |ui| ui.label(name), count(number));
    }
}

fn line(ui: &mut Ui, name: impl FnOnce(&mut Ui) -> egui::Response, value: String) {
    ui.horizontal(|ui| {
        name(ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(value));
    });
}

/// Each stage has a bar behind it, of its share of the whole.
fn section(ui: &mut Ui, title: &str, timings: &Timings) {
    if timings.0.is_empty() {
        return;
    }
    ui.separator();
    line(ui, |ui| ui.strong(title), milliseconds(sum(timings)));
    for Timing { name, recent, .. } in &timings.0 {
        let share = recent.as_secs_f32() / sum(timings).as_secs_f32().max(1e-9);
        let bar = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width() * share, 16.0));
        ui.painter().rect_filled(bar, 2.0, ACCENT.gamma_multiply(0.3));
        line(ui, |ui| ui.label(format!("  {name}")), milliseconds(*recent));
    }
}
