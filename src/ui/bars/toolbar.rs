//! Play, step, speed and reset; and the alarm, named events and doors.

use super::button;
use crate::sim::Command;
use crate::sim::events::ALARM;
use crate::ui::desk::{Desk, Mode};
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Key, PopupCloseBehavior, ScrollArea, Slider, Ui, vec2};

const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=32.0;
/// More named events go into a menu.
const MOST_BUTTONS: usize = 3;

pub(in crate::ui) fn toolbar(ui: &mut Ui, desk: &mut Desk) {
    let play = Button::new(if desk.is_running() { "⏸ Pause" } else { "▶ Play" }).min_size(vec2(78.0, 0.0));
    let help =
        if desk.is_attached() { "Follow the run, or hold the picture while it goes on" } else { "Play or pause" };
    if button(ui, play.selected(!desk.is_running()), Key::Space, help) {
        desk.play_or_pause();
    }
    if desk.is_attached() {
        return;
    }
    if button(ui, Button::new("Step"), Key::Period, "Pause, and take one step") {
        desk.pause();
        desk.simulation.step();
    }
    if button(ui, Button::new("Reset"), Key::Home, "Start again from the scenario") {
        desk.reset();
    }
    ui.spacing_mut().slider_width = 80.0;
    let label = ui.label("Speed");
    let speed = Slider::new(&mut desk.playback.speed, SPEEDS).logarithmic(true).max_decimals(1).suffix("×");
    if ui.add(speed).labelled_by(label.id).on_hover_text("Simulated seconds for each real one").changed() {
        desk.simulation.set_speed(desk.playback.speed);
    }
    if !desk.is_replay() {
        ui.separator();
        events(ui, desk).into_iter().for_each(|command| desk.simulation.send(command));
    }
}

fn events(ui: &mut Ui, desk: &Desk) -> Option<Command> {
    let (setup, snapshot, mut command) = (desk.setup(), &desk.moment.snapshot, None);
    let alarm = ui
        .add_enabled(!setup.exits.is_empty(), Button::new("🔔 Alarm"))
        .on_disabled_hover_text("There is no exit to head for");
    let is_typed = alarm.enabled() && desk.rig.mode != Mode::Fly && super::is_typed(ui, Key::A);
    if alarm.on_hover_text("Send everyone to their nearest exit (A)").clicked() || is_typed {
        command = Some(Command::event(ALARM));
    }
    let names = Vec::from_iter(setup.event_names.iter().filter(|&name| name != ALARM));
    let mut event = |ui: &mut Ui, name: &String| {
        if ui.button(crate::input::excerpt(name)).on_hover_text("Set this event off now").clicked() {
            command = Some(Command::event(name));
        }
    };
    match names.len() > MOST_BUTTONS {
        true => menu(ui, "Events", names, event),
        false => names.into_iter().for_each(|name| event(ui, name)),
    }
    let names = setup.exits.iter().map(|exit| &exit.name).chain(setup.doors.iter().map(|door| &door.name));
    menu(
        ui,
        "Doors",
        names.zip(snapshot.shut_exits.iter().chain(&snapshot.shut_doors)).collect(),
        |ui, (name, is_shut)| {
            let is_shut = *desk.moment.insight.shutting.get(name).unwrap_or(is_shut);
            if ui
                .checkbox(&mut !is_shut, name)
                .on_hover_text("Open or shut it, from the next step of this run")
                .changed()
            {
                command = Some(if is_shut { Command::open(name) } else { Command::shut(name) });
            }
        },
    );
    command
}

/// One with no items is left out.
fn menu<T>(ui: &mut Ui, title: &str, items: Vec<T>, mut show: impl FnMut(&mut Ui, T)) {
    if !items.is_empty() {
        let list = |ui: &mut Ui| items.into_iter().for_each(|item| show(ui, item));
        let menu = MenuButton::new(format!("{title} ⏷"))
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside));
        menu.ui(ui, |ui| ScrollArea::vertical().max_height(400.0).show(ui, list));
    }
}
