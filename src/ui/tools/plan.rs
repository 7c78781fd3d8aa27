//! The tool that brings the picture of a plan to scale.

use super::{About, Hand, Tool, option};
use crate::editor::values::{number, point, table};
use crate::editor::{Edit, Geometry, Key, as_written};
use crate::ui::desk::Desk;
use crate::ui::theme::SELECTED;
use egui::{DragValue, Ui};
use std::path::Path;

/// Lays a picture under the whole world, to be scaled from there.
pub(in crate::ui) fn set_plan(desk: &mut Desk, file: &Path) {
    let (bounds, name) = (desk.setup().world.bounds, as_written(file, desk.latest.folder()));
    let (at, width) = ((desk.origin() + bounds.min.as_dvec2()).round(), bounds.size().x.ceil().into());
    let plan = table([("file", name.into()), ("at", point(at)), ("width", number(width))]);
    // The first edit makes the table a section of its own, which the second fills.
    desk.change("Lay a plan", [Edit::Set(Key::of("backdrop.file"), "".into()), Edit::Set(Key::of("backdrop"), plan)]);
}

pub(super) struct ScalePlan {
    /// In metres.
    length: f64,
}

impl Default for ScalePlan {
    fn default() -> Self {
        Self { length: 10.0 }
    }
}

impl Tool for ScalePlan {
    fn about(&self) -> About {
        let hint = "Drag along something in the picture that is so long  ·  Shift-drag moves the picture";
        About { icon: "📏", name: "Scale plan", key: egui::Key::M, hint, snaps: false }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        let length = DragValue::new(&mut self.length).range(0.1..=5000.0).speed(0.1).max_decimals(2).suffix(" m");
        option(ui, "True length", "Of what you drag along, in metres", length);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let Some(([from, to], plan)) =
            hand.drag().map(|it| it.map(|spot| spot.exact)).zip(desk.latest.scenario.backdrop.clone())
        else {
            return;
        };
        if from != to {
            hand.sketch.measured(&Geometry::Line(vec![from, to]), 0.3 * hand.grasp(to), SELECTED);
        }
        if hand.has_dropped && from.distance(to) > hand.grasp(to) {
            let factor = if hand.has_shift { 1.0 } else { self.length / from.distance(to) };
            let at = (if hand.has_shift { to } else { from }) + (plan.at - from) * factor;
            let width = Edit::Set(Key::of("backdrop.width"), number((plan.width * factor * 1000.0).round() / 1000.0));
            desk.change("Place the plan", [width, Edit::Set(Key::of("backdrop.at"), point(at))]);
        }
    }

    fn obstacle(&self, desk: &Desk) -> Option<&'static str> {
        desk.latest
            .scenario
            .backdrop
            .is_none()
            .then_some("First drop the picture of a plan on the window, or choose one in World")
    }
}
