//! Tunes the three kinds of level of detail, by hand or to a frame rate.

use super::crowds::chooser;
use super::ladder::Ladder;
use super::profiler::{slow_simulation, slowest_of_frame};
use crate::editor::{Edit, Key};
use crate::scenario::rendering::ColourBy;
use crate::sim::Parameter;
use crate::ui::desk::{Desk, LevelKind};
use crate::ui::form::{Form, milliseconds, sentence, tidy};
use crate::ui::layout::Pane;
use crate::ui::painter::Figures;
use crate::ui::tuner::Verdict;
use egui::{Align, DragValue, Label, Layout, RichText, Ui};

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    auto_tune(ui, desk);
    title(ui, desk, LevelKind::Representation, ("level", ColourBy::Level));
    Ladder::representations(desk).thresholds(ui, desk);
    title(ui, desk, LevelKind::Animation, ("animation", ColourBy::Animation));
    Ladder::animation(desk).thresholds(ui, desk);
    title(ui, desk, LevelKind::Simulation, ("controller", ColourBy::Controller));
    if desk.latest.scenario.setup.crowds.len() > 1 {
        chooser(ui, desk);
    }
    if let Some(ladder) = Ladder::simulation(desk).filter(|_| !desk.is_replay()) {
        ladder.thresholds(ui, desk);
        ui.horizontal_wrapped(|ui| {
            ladder.adder(ui, desk);
            if ui.button("Controllers…").on_hover_text("Choose each level's controller, or remove a level").clicked()
            {
                desk.wanted_pane = Some(Pane::Controllers);
            }
        });
    }
    ui.separator();
    let (rendering, mut is_frozen) = (desk.latest.scenario.rendering.clone(), desk.aids.frozen.is_some());
    let freeze = ui.checkbox(&mut is_frozen, "Freeze the culling camera");
    if freeze
        .on_hover_text("Culling and levels keep to the present view, while you move round and look at it")
        .changed()
    {
        desk.aids.frozen = is_frozen.then_some(desk.rig.camera);
    }
    let mut form = Form::new(desk, Key::of("render"));
    ui.horizontal_wrapped(|ui| {
        form.truth(ui, "culling", "Culling", "Skip people who are out of view or hidden", rendering.is_culled);
        form.truth(
            ui,
            "lod",
            "Levels of detail",
            "Without, everyone gets the finest mesh and animation",
            rendering.has_levels,
        );
    });
    form.labelled(
        ui,
        "Reach",
        &Parameter::new(
            "detail",
            "×",
            0.05..=10.0,
            1.0,
            "every representation and animation reaches so many times as far",
        ),
    );
}

fn title(ui: &mut Ui, desk: &mut Desk, kind: LevelKind, (name, colour): (&str, ColourBy)) {
    ui.separator();
    ui.horizontal(|ui| {
        ui.strong(format!("{kind:?}"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (is_coloured, has_rings) =
                (desk.latest.scenario.rendering.colour == colour, desk.aids.rings == Some(kind));
            if ui
                .add(egui::Button::new("Colour").selected(is_coloured))
                .on_hover_text("Colour people by these levels")
                .clicked()
            {
                let key = Key::of("render.colour");
                desk.change(
                    "Change colour",
                    [if is_coloured { Edit::Remove(key) } else { Edit::Set(key, name.into()) }],
                );
            }
            if ui
                .add(egui::Button::new("Rings").selected(has_rings))
                .on_hover_text("Draw these thresholds on the ground")
                .clicked()
            {
                desk.aids.rings = (!has_rings).then_some(kind);
            }
        });
    });
}

fn auto_tune(ui: &mut Ui, desk: &mut Desk) {
    let tuner = &mut desk.tuner;
    ui.horizontal(|ui| {
        let switch = ui.checkbox(&mut tuner.is_on, "Auto-tune to");
        let switch = switch.on_hover_text("Moves all thresholds of representation and animation, to hold a frame rate");
        let target = ui.add(DragValue::new(&mut tuner.target).range(1.0..=500.0).fixed_decimals(0).suffix(" frames/s"));
        if switch.changed() || target.labelled_by(switch.id).changed() {
            tuner.start_again();
        }
    });
    if desk.tuner.is_on {
        // Both lines keep their room, so that nothing below them moves under the pointer.
        let [verdict, warning] = desk.figures.as_ref().map(|it| tuning_in_words(desk, it)).unwrap_or_default();
        ui.add(Label::new(verdict).truncate());
        ui.add(Label::new(RichText::new(warning).color(ui.visuals().warn_fg_color)).truncate());
    }
}

/// How it is going, and what it cannot help. What does not fit of that is a tooltip.
fn tuning_in_words(desk: &Desk, figures: &Figures) -> [String; 2] {
    let (reach, cost) = (tidy((desk.tuner.reach() * 100.0).round() as f64 / 100.0), milliseconds(figures.cost));
    let (verdict, picture) = match desk.tuner.verdict_on(figures.cost) {
        Verdict::Searching => ("Trying", None),
        Verdict::Holding => ("Holding it", None),
        Verdict::OutOfReach => ("Still too slow", Some(sentence(&slowest_of_frame(figures)))),
    };
    let warnings = [
        picture.map(|cause| format!("Less detail would not be enough. {cause}.")),
        slow_simulation(desk)
            .map(|cause| format!("Try a cheaper simulation level. {cause}. Auto-tune changes no results.")),
    ];
    [
        format!("{verdict}: {reach}× the reach, {cost} a picture"),
        Vec::from_iter(warnings.into_iter().flatten()).join(" "),
    ]
}
