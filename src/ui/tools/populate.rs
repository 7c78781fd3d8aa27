//! The tools that fill an area with people, at once or over time.

use super::{About, Hand, Tool, option};
use crate::editor::values::{area, number, table};
use crate::editor::{Edit, Geometry, ThingKind};
use crate::ui::desk::Desk;
use crate::ui::form::count;
use crate::ui::theme::colour_of_thing;
use egui::{DragValue, Key, Ui};
use geo::{Area, BooleanOps, Contains, Point, Translate};

pub(super) fn density_option(ui: &mut Ui, density: &mut f64) {
    let value = DragValue::new(density).range(0.01..=5.0).speed(0.02).max_decimals(2).suffix(" /m²");
    option(ui, "Density", "People on each square metre", value);
}

pub(super) struct Fill {
    density: f64,
}

impl Default for Fill {
    fn default() -> Self {
        Self { density: 1.0 }
    }
}

impl Tool for Fill {
    fn about(&self) -> About {
        About {
            icon: "👥",
            name: "Fill",
            key: Key::I,
            hint: "Drag a rectangle, or click a room, to fill it with a new crowd",
            snaps: true,
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        density_option(ui, &mut self.density);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let is_dropped = hand.rectangle(colour_of_thing(ThingKind::Spread)).is_some();
        let Some(at) = hand.at.filter(|_| hand.is_dragging || hand.is_click) else { return };
        let mut rooms = desk.latest.things.iter().filter(|thing| thing.kind == ThingKind::Room);
        let room =
            || Some(rooms.find(|room| room.shape().contains(&Point::new(at.exact.x, at.exact.y)))?.geometry.clone());
        // With neither, it is the whole floor.
        let region = hand.drag().map(|spots| Geometry::Rectangle(spots.map(|it| it.point))).or_else(room);
        let (floor, origin) = (&desk.setup().first_world.floor, desk.origin());
        let part = region.as_ref().map(|region| floor.intersection(&region.shape(0.0).translate(-origin.x, -origin.y)));
        let people = (part.as_ref().unwrap_or(floor).unsigned_area() * self.density).round();
        hand.sketch.tag_above(at.pointer, &format!("+{}", count(people as u64)));
        if people > 0.0 && (is_dropped || hand.is_click && desk.setup().world.contains(desk.local(at.exact))) {
            let entries = [("count", number(people))].into_iter().chain(region.map(|it| ("area", it.to_value())));
            desk.change("Fill with people", [Edit::Add("crowd", table(entries))]);
        }
    }
}

pub(super) struct Source {
    /// People a second.
    rate: f64,
}

impl Default for Source {
    fn default() -> Self {
        Self { rate: 1.0 }
    }
}

impl Tool for Source {
    fn about(&self) -> About {
        About {
            icon: "⛲",
            name: "Source",
            key: Key::S,
            hint: "Drag a rectangle in which people keep arriving",
            snaps: true,
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        let rate = DragValue::new(&mut self.rate).range(0.01..=1000.0).speed(0.05).max_decimals(2).suffix(" /s");
        option(ui, "Rate", "People a second", rate);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        if let Some(corners) = hand.rectangle(colour_of_thing(ThingKind::Source)) {
            desk.change(
                "Add a source",
                [Edit::Add("source", table([("area", area(corners)), ("rate", number(self.rate))]))],
            );
        }
    }
}
