//! The scene tree, with live counts. Each node can be hidden, and moved from its context menu.

use crate::editor::values::{coordinates, number, table};
use crate::editor::{Edit, Key};
use crate::render::scene_tree::{Node, nodes};
use crate::scenario::rendering::Placement;
use crate::ui::desk::{Desk, Selection};
use crate::ui::form::{count, held, sentence};
use egui::collapsing_header::CollapsingState;
use egui::{Align, CollapsingHeader, DragValue, Layout, Response, Ui};

/// Some imported scenarios have a crowd for each person, or thousands of obstacles.
const MOST_CHILDREN: usize = 200;

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    let Some(figures) = desk.figures.clone() else { return drop(ui.spinner()) };
    ui.horizontal(|ui| {
        ui.weak("Right-click a node to move it");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak("drawn / present"));
    });
    ui.separator();
    ui.spacing_mut().item_spacing.y = 1.0;
    nodes(&figures.job.scenario.setup, &figures.job.cast, &figures.census)
        .iter()
        .for_each(|root| branch(ui, root, 0, desk));
    let things = desk.latest.things.clone();
    CollapsingHeader::new(format!("things ({})", things.len())).id_salt("things").show(ui, |ui| {
        for thing in things.iter().take(MOST_CHILDREN) {
            if ui.selectable_label(desk.selection.things.contains(&thing.key), sentence(&thing.title())).clicked() {
                desk.selection = Selection { things: [thing.key.clone()].into(), ..Selection::default() };
            }
        }
        rest(ui, things.len());
    });
}

fn rest(ui: &mut Ui, children: usize) {
    if children > MOST_CHILDREN {
        ui.weak(format!("and {} more", children - MOST_CHILDREN));
    }
}

fn branch(ui: &mut Ui, node: &Node, depth: usize, desk: &mut Desk) {
    if node.children.is_empty() {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            row(ui, node, desk);
        });
        return;
    }
    let state = CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(&node.path), depth < 2);
    state.show_header(ui, |ui| row(ui, node, desk)).body(|ui| {
        node.children.iter().take(MOST_CHILDREN).for_each(|child| branch(ui, child, depth + 1, desk));
        rest(ui, node.children.len());
    });
}

fn row(ui: &mut Ui, node: &Node, desk: &mut Desk) {
    let counts = Vec::from_iter([node.drawn, node.people].into_iter().flatten().map(count));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.monospace(counts.join(" / "));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| match &node.path {
            Some(path) => place(ui, &node.name, path, desk),
            None => drop(ui.label(&node.name)),
        });
    });
}

fn place(ui: &mut Ui, name: &str, path: &str, desk: &mut Desk) {
    let placement = desk.latest.scenario.rendering.placements.get(path).copied().unwrap_or_default();
    let (response, placement) = held(ui, ui.scope_id().with(path), desk.is_busy, placement, |ui, placement| {
        let shown = ui.checkbox(&mut placement.is_shown, name);
        let menu = egui::Popup::context_menu(&shown).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let mut response = shown.clone();
        if menu.show(|ui| edit(ui, placement)).is_some_and(|menu| menu.inner.changed()) {
            response.mark_changed();
        }
        response
    });
    if response.changed() {
        let (key, Placement { offset, turn, scale, is_shown }) = (Key::of("render.nodes").then(path), placement);
        let entries = [
            (offset != glam::Vec3::ZERO).then(|| ("offset", coordinates(offset.as_dvec3().to_array()))),
            (turn != 0.0).then(|| ("turn", number(turn.into()))),
            (scale != 1.0).then(|| ("scale", number(scale.into()))),
            (!is_shown).then(|| ("shown", false.into())),
        ];
        let is_usual = placement == Placement::default();
        desk.adjust(
            format!("Place {name}"),
            [if is_usual { Edit::Remove(key) } else { Edit::Set(key, table(entries.into_iter().flatten())) }],
        );
    }
}

fn edit(ui: &mut Ui, placement: &mut Placement) -> Response {
    let Placement { offset, turn, scale, .. } = placement;
    let mut all = ui.add(DragValue::new(turn).range(-360.0..=360.0).prefix("turn ").suffix("°"));
    all |= ui.add(DragValue::new(scale).speed(0.01).range(0.1..=10.0).prefix("scale "));
    for (name, metres) in ["east ", "north ", "up "].into_iter().zip(offset.as_mut()) {
        all |= ui.add(DragValue::new(metres).speed(0.05).range(-1e4..=1e4).prefix(name).suffix(" m"));
    }
    if ui.button("Put back").clicked() {
        *placement = Placement::default();
        all.mark_changed();
    }
    all
}
