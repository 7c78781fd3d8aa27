//! The mouse and the keys that no button names.

use egui::{Grid, Ui};

const CONTROLS: [(&str, &str); 12] = [
    ("Drag", "uses the tool; with Look, turns the camera"),
    ("Middle-drag, Alt-drag", "turns the camera, with any tool"),
    ("Right-drag", "pans"),
    ("Scroll", "zooms towards the pointer"),
    ("1, 2, 3, 4", "orbit, top-down, fly, follow"),
    ("W A S D, Q E", "fly, sink and rise"),
    ("F", "frames the selection, or the world"),
    ("Space, Period, Home", "play or pause, step, reset"),
    ("Comma, K", "a step back; a keyframe for the film"),
    ("Enter", "ends a wall or a route"),
    ("Escape", "lets go: of a stroke, a person, the selection, the tool"),
    ("Drop a file", "a scenario, a world, a recording, trajectories, a character, a script or the picture of a plan"),
];

/// Returns whether it is closed.
pub(super) fn ui(ui: &mut Ui) -> bool {
    ui.heading("Mouse and keys");
    ui.label("To build an evacuation: File > New, drag a room, click an exit into its wall, paint people, and play.");
    ui.add_space(6.0);
    Grid::new("controls").spacing([24.0, 2.0]).show(ui, |ui| {
        for (control, effect) in CONTROLS {
            ui.strong(control);
            ui.label(effect);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    ui.weak("Each tool's key is in its tooltip.");
    ui.button("Close").clicked()
}
