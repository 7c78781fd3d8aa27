//! The tool that paints the preference layer.

use super::{About, Hand, Tool, option};
use crate::editor::values::{number, table};
use crate::editor::{Edit, Geometry, ThingKind};
use crate::scenario::terrain::WORTH;
use crate::ui::desk::Desk;
use crate::ui::theme::colour_of_thing;
use egui::{DragValue, Key, Ui};
use geo::{Buffer, Intersects, LineString, MultiPolygon, Simplify, Translate};
use glam::DVec2;

/// Each with its help, and what it makes the ground worth.
const PAINTS: [(&str, &str, f64); 3] = [
    ("keep off", "People go round, as they would round a lawn", 0.2),
    ("prefer", "People go out of their way to use it, as they would a footpath", 3.0),
    ("plain", "Paints over either", 1.0),
];

pub(super) struct Ground {
    value: f64,
    /// In metres.
    width: f64,
    stroke: Vec<DVec2>,
}

impl Default for Ground {
    fn default() -> Self {
        Self { value: PAINTS[0].2, width: 3.0, stroke: Vec::new() }
    }
}

impl Ground {
    fn shape(&self, points: &[DVec2]) -> MultiPolygon {
        let tolerance = 0.02 * self.width;
        match points {
            [point] => Geometry::Point(*point).shape(self.width),
            _ => LineString::from_iter(points.iter().map(DVec2::to_array)).buffer(0.5 * self.width).simplify(tolerance),
        }
    }
}

impl Tool for Ground {
    fn about(&self) -> About {
        About { icon: "🌿", name: "Ground", key: Key::G, hint: "Drag to paint ground that routes mind", snaps: false }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        for (name, help, value) in PAINTS {
            ui.selectable_value(&mut self.value, value, name).on_hover_text(help);
        }
        let value = DragValue::new(&mut self.value).range(WORTH.range).speed(0.01).max_decimals(2).suffix(" ×");
        option(ui, "Worth", "Plain ground is worth 1. A metre that is worth 0.2 counts as five", value);
        let width = DragValue::new(&mut self.width).range(0.5..=100.0).speed(0.05).max_decimals(1).suffix(" m");
        option(ui, "Width", "Of the brush, in metres", width);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let is_new = |at: &DVec2| self.stroke.last().is_none_or(|last| last.distance(*at) > 0.1 * self.width);
        let next = hand.from.map(|from| if self.stroke.is_empty() { from } else { hand.at.unwrap_or(from) }.exact);
        self.stroke.extend(next.filter(is_new));
        let points =
            if self.stroke.is_empty() { Vec::from_iter(hand.at.map(|at| at.exact)) } else { self.stroke.clone() };
        let shape = self.shape(&points);
        hand.sketch.shape(&shape, colour_of_thing(ThingKind::Preference), 1.5);
        let world = &desk.setup().world;
        if (hand.has_dropped || hand.is_click)
            && shape.translate(-world.origin.x, -world.origin.y).intersects(&world.floor)
        {
            let paint = table([("area", Geometry::Shape(shape).to_value()), ("value", number(self.value))]);
            desk.change("Paint the ground", [Edit::Add("preference", paint)]);
        }
        if hand.from.is_none() || hand.has_dropped || hand.is_click {
            self.stroke.clear();
        }
    }

    fn cancel(&mut self) -> bool {
        !std::mem::take(&mut self.stroke).is_empty()
    }
}
