//! The scene tree, with live counts. Each node can be hidden, and moved from its context menu.

use crate::render::Census;
use crate::render::scene_tree::Node;
use crate::scenario::rendering::Placement;
use egui::collapsing_header::CollapsingState;
use egui::{Align, DragValue, Layout, RichText, ScrollArea, Ui};
use std::collections::BTreeMap;

/// Some imported scenarios have a crowd for each person.
const MOST_CHILDREN: usize = 200;

type Placements = BTreeMap<String, Placement>;

pub(super) fn scene_panel(ui: &mut Ui, roots: &[Node], census: &Census, placements: &mut Placements) {
    ui.add_space(6.0);
    ui.label(format!("{} triangles in {} draw calls", census.triangles, census.draw_calls));
    ui.horizontal(|ui| {
        ui.weak("Right-click a node to move it");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak("drawn / present"));
    });
    ui.separator();
    ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| roots.iter().for_each(|root| branch(ui, root, 0, placements)));
}

fn branch(ui: &mut Ui, node: &Node, depth: usize, placements: &mut Placements) {
    if node.children.is_empty() {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            row(ui, node, placements);
        });
        return;
    }
    let state = CollapsingState::load_with_default_open(ui.ctx(), ui.next_auto_id().with(&node.path), depth < 2);
    state.show_header(ui, |ui| row(ui, node, placements)).body(|ui| {
        node.children.iter().take(MOST_CHILDREN).for_each(|child| branch(ui, child, depth + 1, placements));
        if node.children.len() > MOST_CHILDREN {
            ui.weak(format!("and {} more", node.children.len() - MOST_CHILDREN));
        }
    });
}

fn row(ui: &mut Ui, node: &Node, placements: &mut Placements) {
    if let Some(path) = &node.path {
        let mut placement = placements.get(path).copied().unwrap_or_default();
        let response = ui.checkbox(&mut placement.is_shown, &node.name);
        response.surrender_focus();
        let menu = egui::Popup::context_menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| edit(ui, &mut placement));
        if placement == Placement::default() {
            placements.remove(path)
        } else {
            placements.insert(path.clone(), placement)
        };
    } else {
        ui.label(&node.name);
    }
    let counts = Vec::from_iter([node.drawn, node.people].into_iter().flatten().map(|count| count.to_string()));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(RichText::new(counts.join(" / ")).monospace()));
}

fn edit(ui: &mut Ui, placement: &mut Placement) {
    let Placement { offset, turn, scale, .. } = placement;
    for (name, metres) in ["east ", "north ", "up "].into_iter().zip(offset.as_mut()) {
        ui.add(DragValue::new(metres).speed(0.05).range(-1e4..=1e4).prefix(name).suffix(" m"));
    }
    ui.add(DragValue::new(turn).range(-360.0..=360.0).prefix("turn ").suffix("°"));
    ui.add(DragValue::new(scale).speed(0.01).range(0.1..=10.0).prefix("scale "));
    if ui.button("Put back").clicked() {
        *placement = Placement::default();
    }
}
