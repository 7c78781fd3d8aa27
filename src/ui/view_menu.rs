//! How the crowd is drawn: its avatars, its colours, stereo, levels of detail and culling.

use super::stage::Stage;
use crate::avatar::library;
use crate::render::colouring::legend;
use crate::scenario::rendering::{ColourBy, Stereo};
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align2, Color32, PopupCloseBehavior, Rect, ScrollArea, Sense, Slider, Ui, vec2};
use std::path::Path;

pub(super) fn view_menu(ui: &mut Ui, stage: &mut Stage) {
    let button = MenuButton::from_button(egui::Button::new("View").min_size(vec2(64.0, 24.0)));
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (response, _) = button.config(stays_open).ui(ui, |ui| {
        ui.menu_button("Avatar", |ui| ScrollArea::vertical().max_height(480.0).show(ui, |ui| avatars(ui, stage)));
        let rendering = &mut stage.scenario.rendering;
        ui.menu_button("Colour by", |ui| choices(ui, &mut rendering.colour, &ColourBy::ALL));
        ui.menu_button("Stereo", |ui| choices(ui, &mut rendering.stereo, &Stereo::ALL));
        ui.separator();
        ui.checkbox(&mut rendering.is_culled, "Culling").on_hover_text("Skip people who are out of view or hidden");
        ui.checkbox(&mut rendering.has_levels, "Levels of detail")
            .on_hover_text("Without, everyone gets the full mesh");
        let detail =
            Slider::new(&mut rendering.detail, 0.1..=10.0).logarithmic(true).clamping(egui::SliderClamping::Edits);
        ui.add_enabled(rendering.has_levels, detail.suffix("×").text("reach"))
            .on_hover_text("How far every level reaches");
    });
    response.surrender_focus();
}

fn choices<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(&str, T)]) {
    all.iter().for_each(|&(name, value)| drop(ui.radio_value(chosen, value, name)));
}

fn avatars(ui: &mut Ui, stage: &mut Stage) {
    if ui.button("As in the scenario").clicked() {
        stage.cast_all_as(None);
    }
    let casting = &stage.scenario.casting;
    let declared = casting.recipes.iter().filter(|recipe| recipe.place.is_some()).map(|recipe| recipe.name.clone());
    let mut names = Vec::from_iter(declared.chain(library::all(&casting.folder).into_iter().map(|(name, _)| name)));
    names.sort();
    names.dedup();
    if let Some(name) = names.iter().filter(|name| ui.button(*name).clicked()).last() {
        stage.cast_all_as(Some(Path::new(name)));
    }
    ui.weak("or drop a glTF file on the window");
}

/// In the lower left corner of the scene.
pub(super) fn show_legend(ui: &Ui, scene: Rect, stage: &Stage) {
    let entries = legend(stage.scenario.rendering.colour, &stage.scenario.setup, &stage.cast);
    if entries.is_empty() {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("legend"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(scene.left_bottom() + vec2(10.0, -10.0));
    area.constrain_to(scene).interactable(false).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            for (name, [red, green, blue]) in entries {
                ui.horizontal(|ui| {
                    let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
                    ui.painter().rect_filled(swatch, 2.0, Color32::from_rgb(red, green, blue));
                    ui.add(egui::Label::new(name).extend());
                });
            }
        });
    });
}
