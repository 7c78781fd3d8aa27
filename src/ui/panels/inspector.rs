//! What is selected, and what can be done with it.

use super::crowds::{gifts, source_settings};
use super::world::EVENT_TIME;
use crate::editor::{Geometry, Thing, ThingKind};
use crate::scenario::scenery::ObstacleKind;
use crate::scenario::terrain::WORTH;
use crate::sim::{Command, HazardKind, Parameter};
use crate::ui::desk::Desk;
use crate::ui::form::{Form, choice, count, heading, held, plain, row, sentence};
use egui::{DragValue, Ui};
use glam::DVec2;

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    if desk.selection.is_empty() {
        return drop(ui.weak("Click someone to inspect them. With the Select tool, click anything, or drag a box."));
    }
    match desk.selection.people.len() {
        0 => {}
        1 => super::person::ui(ui, desk),
        people => {
            ui.strong(format!("{} people", count(people as u64)));
            give(ui, desk);
        }
    }
    match &Vec::from_iter(desk.selected_things().cloned())[..] {
        [] => {}
        [thing] => settings(ui, desk, thing),
        things => heading(ui, &format!("{} things", things.len())),
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        if ui.button("Frame").on_hover_text("Bring it into view (F)").clicked() {
            desk.frame_selection();
        }
        if !desk.is_attached() && ui.button("Delete").on_hover_text("Take it out of the scenario (Delete)").clicked() {
            desk.delete_selection();
        }
        if !desk.selection.people.is_empty()
            && !desk.is_replay()
            && ui.button("Kill").on_hover_text("They fall where they are, in this run only").clicked()
        {
            desk.simulation.send(Command::kill(desk.selection.people.iter().copied()));
        }
    });
}

pub(super) fn give(ui: &mut Ui, desk: &mut Desk) {
    if !desk.is_replay()
        && let Some((key, value)) = gifts(ui, desk, ["Change to…"; 3].map(Into::into))
    {
        desk.give(&format!("Change {key}"), key, value);
    }
}

fn settings(ui: &mut Ui, desk: &mut Desk, thing: &Thing) {
    ui.strong(sentence(&thing.title()));
    place(ui, desk, thing);
    let wall_height = desk.latest.scenario.scenery.wall_height;
    let height = |usual: f32| Parameter::new("height", "m", 0.0..=50.0, usual.into(), "how high it is drawn");
    let mut form = Form::new(desk, thing.key.clone());
    match thing.kind {
        ThingKind::Door | ThingKind::Exit => {
            form.name(ui, thing.name.as_deref().unwrap_or_default());
            let is_open = form.get("open").is_none_or(|open| open.value.to_toml().as_bool() != Some(false));
            form.truth(ui, "open", "Open at the start", "Doors in the toolbar opens and shuts it in a run", is_open);
        }
        ThingKind::Wall => {
            form.number(ui, &Parameter::new("thickness", "m", 0.02..=2.0, thing.width, "across the wall"));
            form.number(ui, &height(wall_height));
        }
        ThingKind::Obstacle => {
            let written = form.text_of("kind").unwrap_or_default();
            let (name, kind) = ObstacleKind::ALL
                .into_iter()
                .find(|it| it.0.eq_ignore_ascii_case(&written))
                .unwrap_or(ObstacleKind::ALL[0]);
            let picked = choice(ui, "Kind", "how it is drawn", name, || plain(ObstacleKind::ALL.map(|it| it.0)));
            picked.into_iter().for_each(|name| form.set("kind", name));
            form.number(ui, &height(kind.usual_height(wall_height)));
        }
        ThingKind::Hazard => hazard(ui, &mut form, 0.5 * thing.width),
        ThingKind::Line | ThingKind::Area => form.name(ui, thing.name.as_deref().unwrap_or_default()),
        ThingKind::Preference => form.number(ui, &WORTH),
        ThingKind::Source => source_settings(ui, &mut form),
        ThingKind::Zone => {
            form.number(ui, &Parameter::new("factor", "×", 0.01..=10.0, 1.0, "multiplies the speed of those in it"))
        }
        ThingKind::Waypoint => {
            form.optional(ui, "Wait", &Parameter::new("wait", "s", 0.0..=600.0, 0.0, "how long they stop there"))
        }
        ThingKind::Room | ThingKind::Spread => {}
    }
}

fn hazard(ui: &mut Ui, form: &mut Form<'_>, inner: f64) {
    let (names, written) = (HazardKind::ALL.map(|(name, _)| name), form.text_of("hazard.kind").unwrap_or_default());
    let kind = names.into_iter().find(|name| name.eq_ignore_ascii_case(written.trim())).unwrap_or(names[0]);
    choice(ui, "Kind", "how it is drawn", kind, || plain(names)).into_iter().for_each(|it| form.set("hazard.kind", it));
    form.labelled(ui, "Starts at", &EVENT_TIME);
    let given = |key| form.get(key).and_then(|it| it.number());
    let (outer, up_to) = (given("hazard.outer").unwrap_or(inner + 3.0), given("hazard.up_to"));
    let grows = given("hazard.grows").is_some();
    let widest = outer.min(up_to.unwrap_or(outer));
    for (label, parameter) in [
        ("Deadly", Parameter::new("hazard.inner", "m", 0.1..=widest, inner, "whoever is so near dies")),
        ("Felt", Parameter::new("hazard.outer", "m", inner..=inner + 30.0, outer, "where the danger has faded")),
        (
            "Intensity",
            Parameter::new("hazard.intensity", "", 0.1..=10.0, 1.0, "the higher, the further people keep off"),
        ),
        ("Grows", Parameter::new("hazard.grows", "m/s", 0.0..=1.0, 0.0, "how fast it spreads")),
    ] {
        form.labelled(ui, label, &parameter);
    }
    let limit =
        Parameter::new("hazard.up_to", "m", inner..=inner + 100.0, inner + 100.0, "the radius at which it stops");
    ui.add_enabled_ui(grows, |ui| form.optional(ui, "Up to", &limit));
    form.optional(ui, "Lasts", &Parameter::new("hazard.lasts", "s", 0.0..=3600.0, 0.0, "at 0, for ever"));
}

/// Its coordinates, to be typed.
fn place(ui: &mut Ui, desk: &mut Desk, thing: &Thing) {
    let mut pair = |name: &str, help: &str, value: DVec2, least: f64| {
        let edit = |ui: &mut Ui, value: &mut DVec2| {
            row(ui, name, help, |ui| {
                let [x, y] = value
                    .as_mut()
                    .each_mut()
                    .map(|it| DragValue::new(it).range(least..=f64::MAX).speed(0.05).max_decimals(3));
                ui.add(x.update_while_editing(false).suffix(" m")) | ui.add(y.update_while_editing(false).suffix(" m"))
            })
        };
        held(ui, ui.scope_id().with((name, &thing.key)), desk.is_busy, value, edit)
    };
    let (response, geometry) = match thing.geometry {
        Geometry::Point(point) => {
            let (response, point) = pair("At", "east and north, in metres", point, f64::MIN);
            (response, Geometry::Point(point))
        }
        Geometry::Rectangle([a, b]) => {
            let (moved, corner) = pair("Corner", "its south-west one, in metres east and north", a.min(b), f64::MIN);
            let (sized, size) = pair("Size", "to the east and to the north, in metres", (a - b).abs(), 0.01);
            (moved | sized, Geometry::Rectangle([corner, corner + size]))
        }
        Geometry::Line(_) | Geometry::Shape(_) => return,
    };
    if response.changed() {
        desk.adjust(format!("Reshape {}", thing.title()), [thing.reshaped(&geometry)]);
    }
}
