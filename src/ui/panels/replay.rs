//! What stands in the panels that a replay has no use for.

use crate::scenario::replay::Source;
use crate::ui::desk::Desk;
use crate::ui::form::{count, fact, tidy};
use crate::ui::layout::Pane;
use egui::Ui;

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    let Some(replay) = desk.latest.scenario.replay.clone() else { return };
    if desk.is_attached() {
        ui.strong("A run elsewhere");
        fact(ui, "Watching", replay.path.display().to_string());
        ui.weak("This window only watches. To measure or film the run, let it write a recording with --out.");
        return;
    }
    let tempo = replay.footage.reel.tempo();
    ui.strong(if let Source::Recording(_) = replay.source { "A recording" } else { "Trajectories" });
    fact(ui, "Playing", replay.path.file_name().unwrap_or_default().to_string_lossy());
    fact(ui, "Frames", format!("{}, at {} a second", count(tempo.frames as u64), tidy(tempo.interval.recip())));
    fact(ui, "Time", format!("{} to {} s", tidy(tempo.start), tidy(tempo.end())));
    if let Source::Recording(recording) = &replay.source {
        fact(ui, "Scenario", &recording.provenance.name);
        fact(ui, "Seed", desk.setup().seed.to_string());
    }
    ui.add_space(8.0);
    ui.weak("Its people have walked already. You can measure them, colour them, set keyframes and film them; Save keeps all that.");
    if ui.button("Measure them").clicked() {
        desk.wanted_pane = Some(Pane::Measure);
    }
}
