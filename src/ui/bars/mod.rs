//! The rows at the edges of the window: menus, the toolbar, the camera's buttons and the status line.

mod menus;
mod status;
mod timeline;
mod toolbar;

pub(super) use menus::menus;
pub(super) use status::status_line;
pub(super) use timeline::timeline;
pub(super) use toolbar::toolbar;

use super::desk::{Desk, Mode};
use super::tools::Toolbox;
use egui::{Align, Button, Key, Layout, Modifiers, Ui};

/// Whether keys are for the workspace, and not for a text box or a dialog.
pub(super) fn has_the_keys(ui: &Ui) -> bool {
    !ui.egui_wants_keyboard_input() && ui.memory(|memory| memory.top_modal_layer().is_none())
}

pub(super) fn is_typed(ui: &Ui, key: Key) -> bool {
    has_the_keys(ui) && ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key))
}

/// A button that a key presses too.
fn button(ui: &mut Ui, button: Button<'_>, key: Key, help: &str) -> bool {
    let help = format!("{help} ({})", key.name());
    let response = ui.add(button).on_hover_text(&help).on_disabled_hover_text(help);
    response.clicked() || ui.is_enabled() && is_typed(ui, key)
}

/// The tool's options, and the cameras.
pub(super) fn above_the_scene(ui: &mut Ui, desk: &mut Desk, tools: &mut Toolbox) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if button(ui, Button::selectable(false, "Frame"), Key::F, "Show the selection, or the whole world") {
            desk.frame_selection();
        }
        let follow = desk.selection.people.first().map(|&id| Mode::Follow(id));
        let modes = [
            ("Follow", follow, Key::Num4, "Stay on the person who is selected"),
            ("Fly", Some(Mode::Fly), Key::Num3, "Move freely, with W A S D"),
            ("Top", Some(Mode::Top), Key::Num2, "Look straight down, with north up"),
            ("Orbit", Some(Mode::Orbit), Key::Num1, "Turn about a point on the ground"),
        ];
        for (name, mode, key, help) in modes {
            let is_on = mode == Some(desk.rig.mode) || name == "Follow" && desk.rig.is_on_someone();
            let is_pressed =
                ui.add_enabled_ui(mode.is_some(), |ui| button(ui, Button::selectable(is_on, name), key, help)).inner;
            mode.filter(|_| is_pressed).into_iter().for_each(|mode| desk.rig.set_mode(mode));
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.separator();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.shrink_clip_rect(ui.max_rect().expand(2.0));
            tools.options(ui, desk);
        });
    });
}
