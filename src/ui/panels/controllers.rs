//! How a crowd steers and how people are animated, with the parameters that each controller declares.

use super::crowds::chooser;
use super::ladder::Ladder;
use crate::editor::Order;
use crate::script::EXAMPLES;
use crate::ui::desk::Desk;
use crate::ui::form::{choice, heading};
use egui::Ui;
use std::collections::BTreeSet;

const NOTHING: &str = "nothing";

/// Those of the registry and the scripts at hand, each with its help.
pub(super) fn controller_names(desk: &Desk) -> Vec<(String, String)> {
    let scenario = &desk.latest.scenario;
    let carried = scenario.rendering.code.keys().map(String::as_str).filter(|name| name.ends_with(".lua"));
    let used = scenario.scripts.iter().map(|script| script.name.as_str());
    let scripts = BTreeSet::from_iter(EXAMPLES.iter().map(|&(name, _)| name).chain(carried).chain(used));
    let kinds = desk.registry.controllers.iter().map(|kind| (kind.name.into(), kind.help.into()));
    kinds.chain(scripts.into_iter().map(|name| (name.into(), "a script".into()))).collect()
}

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    ui.strong("Steering");
    match chooser(ui, desk).and_then(|_| Ladder::simulation(desk)) {
        Some(ladder) => ladder.settings(ui, desk),
        None => drop(ui.weak("There is no crowd yet.")),
    }
    heading(ui, "Side by side");
    let (twin, help) = (
        desk.latest.twin.as_ref().map_or(NOTHING, |(name, _)| name),
        "runs the same scenario and seed again, with this controller for everyone",
    );
    let options = || [(NOTHING.into(), String::new())].into_iter().chain(controller_names(desk)).collect();
    if let Some(name) = choice(ui, "Compare with", help, twin, options) {
        desk.orders.push(Order::Compare(Some(name).filter(|name| name != NOTHING)));
    }
    heading(ui, "Animation");
    Ladder::animation(desk).settings(ui, desk);
}
