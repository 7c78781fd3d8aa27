//! The world as a whole: its generator, the plan under it, the run's settings and its events.

use crate::editor::values::{self, number, table};
use crate::editor::{Edit, Key};
use crate::scenario::generators::GENERATORS;
use crate::scenario::tree::Node;
use crate::sim::registry::Chosen;
use crate::sim::terrain::Paving;
use crate::sim::{Ground, Layer, Parameter};
use crate::ui::desk::Desk;
use crate::ui::files::Purpose;
use crate::ui::form::{Form, choice, fact, heading, sentence, tidy, title};
use egui::{Align, Button, Layout, Ui};

/// All that has a place, and so goes when the ground does.
const GEOGRAPHY: [&str; 15] = [
    "world",
    "room",
    "wall",
    "obstacle",
    "door",
    "zone",
    "exit",
    "crowd",
    "source",
    "event",
    "camera",
    "focus",
    "object",
    "preference",
    "measure",
];

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk, wanted: &mut Option<Purpose>) {
    ui.strong("Ground");
    generator(ui, desk);
    let height = desk.latest.scenario.scenery.wall_height.into();
    Form::new(desk, Key::of("world"))
        .number(ui, &Parameter::new("wall_height", "m", 0.0..=10.0, height, "how high walls are drawn"));
    heading(ui, "Plan to draw over");
    plan(ui, desk, wanted);
    heading(ui, "Run");
    let (setup, mut form) = (desk.latest.scenario.setup.clone(), Form::new(desk, Key::default()));
    form.number(ui, &Parameter::new("seed", "", 0.0..=1000.0, setup.seed as f64, "of all random numbers").whole());
    form.number(ui, &Parameter::new("step", "s", 0.001..=1.0, setup.step, "the simulated time of one step"));
    form.optional(
        ui,
        "Duration",
        &Parameter::new("duration", "s", 0.0..=3600.0, 0.0, "when the run ends; at 0, once everyone has left"),
    );
    heading(ui, "Terrain");
    let help = "People whose door is jammed take another way, if that is quicker";
    let mut form = Form::new(desk, Key::of("routing"));
    form.truth(ui, "congestion", "Avoid jams", help, setup.routing.congestion.is_some());
    if setup.has_cells() {
        let Paving { cell, radius } = setup.surface.paving;
        let least = (200.0 * f64::from(radius)).round() / 100.0;
        let help = "the side of the cells that hold one person each";
        Form::new(desk, Key::of("terrain")).number(ui, &Parameter::new("cell", "m", least..=cell.max(2.0), cell, help));
    }
    layers(ui, desk);
    heading(ui, "Events");
    events(ui, desk);
}

/// A switch for each that the registry has, and its settings while it is on.
fn layers(ui: &mut Ui, desk: &mut Desk) {
    let (revision, list) = (desk.latest.clone(), Key::of("terrain.layers"));
    let chosen = &revision.scenario.setup.surface.layers;
    for kind in &desk.registry.layers.clone() {
        let place = chosen.iter().position(|layer| layer.kind.name == kind.name);
        let written = |layer: &Chosen<dyn Layer, Ground>| {
            let changed =
                layer.values.0.iter().zip(&layer.kind.parameters).filter(|((_, value), it)| *value != it.default);
            table(
                [("name", layer.kind.name.into())]
                    .into_iter()
                    .chain(changed.map(|((key, value), _)| (&**key, number(*value)))),
            )
        };
        let others = || chosen.iter().filter(|layer| layer.kind.name != kind.name).map(written);
        if ui.checkbox(&mut place.is_some(), title(kind.name)).on_hover_text(sentence(kind.help)).changed() {
            let added = place.is_none().then(|| table([("name", kind.name.into())]));
            desk.change("Change the layers", [Edit::Set(list.clone(), values::list(others().chain(added)))]);
        }
        if let Some(place) = place {
            let mut form = Form::new(desk, list.then(place));
            form.prelude = vec![Edit::Set(list.clone(), values::list(chosen.iter().map(written)))];
            form.parameters(ui, &kind.parameters);
        }
    }
}

fn generator(ui: &mut Ui, desk: &mut Desk) {
    let mut form = Form::new(desk, Key::of("world.generator"));
    let present =
        form.text_of("name").and_then(|name| GENERATORS.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim())));
    let options = || GENERATORS.iter().map(|generator| (generator.name.into(), generator.help.into())).collect();
    let picked = choice(
        ui,
        "Generator",
        "replaces the world, and all that is in it",
        present.map_or("none", |it| it.name),
        options,
    );
    form.parameters(ui, present.map_or(&[], |generator| generator.parameters));
    if let Some(name) = picked {
        let ground = Edit::Set(Key::of("world.generator"), name.as_str().into());
        desk.adjust(
            format!("Generate a {name}"),
            GEOGRAPHY.map(|key| Edit::Remove(Key::of(key))).into_iter().chain([ground]),
        );
        desk.adjust(format!("Generate a {name}"), [Edit::Add("crowd", table([("count", 300.into())]))]);
        desk.rig.wants_whole_world = true;
    }
}

fn plan(ui: &mut Ui, desk: &mut Desk, wanted: &mut Option<Purpose>) {
    let plan = desk.latest.scenario.backdrop.clone();
    if let Some(plan) = &plan {
        let mut form = Form::new(desk, Key::of("backdrop"));
        fact(ui, "Picture", plan.file.file_name().unwrap_or_default().to_string_lossy());
        form.number(
            ui,
            &Parameter::new(
                "width",
                "m",
                1.0..=2000.0,
                plan.width,
                "of the whole picture. The Scale plan tool finds it",
            ),
        );
        form.number(
            ui,
            &Parameter::new("opacity", "", 0.0..=1.0, plan.opacity, "it is shown with every tool but Look"),
        );
    }
    ui.horizontal(|ui| {
        if ui.button("Choose a picture…").on_hover_text("A PNG or a JPEG").clicked() {
            *wanted = Some(Purpose::Plan);
        }
        if plan.is_some() && ui.button("Take it away").clicked() {
            desk.change("Remove the plan", [Edit::Remove(Key::of("backdrop"))]);
        }
    });
}

fn events(ui: &mut Ui, desk: &mut Desk) {
    let revision = desk.latest.clone();
    for (place, event) in revision.tree.items_of("event").iter().enumerate() {
        let key = Key::of("event").then(place);
        let effects =
            ["alarm", "hazard", "shut", "open", "kill"].into_iter().filter(|effect| event.get(effect).is_some());
        let name = event
            .get("name")
            .and_then(Node::text)
            .map_or_else(|| title(&Vec::from_iter(effects).join(", ")), Into::into);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("✖").on_hover_text("Remove this event").clicked() {
                    desk.change("Remove an event", [Edit::Remove(key.clone())]);
                }
                ui.with_layout(Layout::top_down(Align::Min), |ui| match event.get("time") {
                    Some(_) => Form::new(desk, key).labelled(ui, &name, &EVENT_TIME),
                    None => fact(ui, &name, "when its button is pressed"),
                });
            });
        });
    }
    let now = desk.moment.snapshot.time.ceil().max(10.0);
    let add = ui.add_enabled(
        !revision.scenario.setup.exits.is_empty(),
        Button::new(format!("Add an alarm at {} s", tidy(now))),
    );
    if add.on_disabled_hover_text("There is no exit to head for").clicked() {
        desk.change("Add an alarm", [Edit::Add("event", table([("time", number(now)), ("alarm", true.into())]))]);
    }
}

pub(super) const EVENT_TIME: Parameter = Parameter::new("time", "s", 0.0..=3600.0, 0.0, "when it happens");
