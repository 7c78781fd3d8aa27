//! All about the one person who is selected.

use crate::script::describe_state;
use crate::sim::plans::Tie;
use crate::sim::{Dossier, Status};
use crate::ui::desk::{Desk, Mode};
use crate::ui::form::{fact, heading, tidy, tighten};
use egui::{Button, Ui};

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    let (moment, Some(id)) = (desk.moment.clone(), desk.selection.person()) else { return };
    let Some(index) = moment.snapshot.index_of(id) else { return };
    ui.strong(format!("Number {id}, of {}", desk.setup().crowds[usize::from(moment.snapshot.crowds[index])].name));
    ui.horizontal_wrapped(|ui| {
        for (name, mode, help) in [
            ("Follow", Mode::Follow(id), "The camera stays on them"),
            ("Their eyes", Mode::Eyes(id), "See what they see"),
        ] {
            if ui.add(Button::new(name).selected(desk.rig.mode == mode)).on_hover_text(help).clicked() {
                desk.rig.set_mode(if desk.rig.mode == mode { Mode::Orbit } else { mode });
            }
        }
        let is_controlled = desk.pilot.agent == Some(id);
        if ui
            .add_enabled(!desk.is_replay(), Button::new("Take control").selected(is_controlled))
            .on_hover_text("Steer them with the arrow keys")
            .clicked()
        {
            desk.take_control((!is_controlled).then_some(id));
        }
    });
    super::inspector::give(ui, desk);
    ui.scope(|ui| {
        tighten(ui, 18.0, 0.0);
        heading(ui, "State");
        let (snapshot, place) =
            (&moment.snapshot, desk.origin() + moment.snapshot.positions[index].truncate().as_dvec2());
        fact(ui, "Doing", in_words(snapshot.statuses[index]));
        fact(ui, "At", format!("{:.2}, {:.2} m", place.x, place.y));
        fact(ui, "Speed", format!("{:.2} m/s", snapshot.velocities[index].length()));
        if let Some(dossier) = moment.insight.dossier.as_ref().filter(|dossier| dossier.id == id) {
            attributes(ui, dossier);
            neighbours(ui, dossier, desk);
        }
    });
}

fn in_words(status: Status) -> &'static str {
    match status {
        Status::Walking => "walking",
        Status::Waiting => "waiting",
        Status::Searching => "waiting for a path",
        Status::Arrived => "has arrived",
        Status::NoRoute => "has no route",
        Status::Stuck => "is stuck",
        Status::Left => "leaving",
        Status::Dead => "is dead",
    }
}

fn attributes(ui: &mut Ui, dossier: &Dossier) {
    fact(ui, "Wants", format!("{:.2} m/s", dossier.preferred.length()));
    fact(ui, "Path", dossier.distance_left.map_or("none".into(), |metres| format!("{metres:.1} m to go")));
    heading(ui, "Goals");
    for (number, alike) in (1..).zip(dossier.tasks.chunk_by(|a, b| a == b)) {
        ui.label(format!("{number}.  {}{}", alike[0], if alike.len() > 1 { ", again and again" } else { "" }));
    }
    heading(ui, "Attributes");
    fact(ui, "Steered by", dossier.controller);
    fact(ui, "Usual speed", format!("{:.2} m/s", dossier.speed));
    fact(ui, "Radius", format!("{:.2} m", dossier.radius));
    match dossier.tie {
        Tie::Alone => {}
        Tie::Family(first) => fact(ui, "Family", format!("that of number {first}")),
        Tie::Follower { leader, .. } => fact(ui, "Follows", format!("number {leader}")),
    }
    if !dossier.memory.is_empty() {
        fact(ui, "Memory", Vec::from_iter(dossier.memory.iter().map(|&number| tidy(number.into()))).join(", "));
    }
    dossier.attributes.iter().for_each(|(key, value)| fact(ui, key, value.to_string()));
    describe_state(&dossier.notes).into_iter().for_each(|(key, value)| fact(ui, &key, value));
}

fn neighbours(ui: &mut Ui, dossier: &Dossier, desk: &mut Desk) {
    if dossier.range == 0.0 {
        return;
    }
    heading(ui, &format!("Neighbours within {} m", tidy(dossier.range.into())));
    let here = desk.feet_of(dossier.id).unwrap_or_default().truncate();
    for &(id, there) in &dossier.neighbours {
        if ui.link(format!("Number {id}, {:.1} m away", there.distance(here))).clicked() {
            desk.selection.people = [id].into();
        }
    }
}
