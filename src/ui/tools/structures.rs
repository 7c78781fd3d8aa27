//! The tools that draw rooms, walls and obstacles.

use super::{About, Hand, Tool, option};
use crate::editor::values::{area, number, table};
use crate::editor::{Edit, Geometry};
use crate::scenario::rooms::WALL_THICKNESS;
use crate::scenario::scenery::ObstacleKind;
use crate::ui::desk::Desk;
use crate::ui::theme::ACCENT;
use egui::{DragValue, Key, Ui};
use glam::DVec2;

pub(super) struct Room;

impl Tool for Room {
    fn about(&self) -> About {
        let hint = "Drag from corner to corner. Rooms that touch become one; part them with a wall";
        About { icon: "⬜", name: "Room", key: Key::R, hint, snaps: true }
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        if !desk.latest.has_floor() && !hand.is_dragging && !desk.is_busy {
            hand.sketch.tag(
                hand.sketch.view.screen.center(),
                "Drag here to draw a room. Then add an exit, paint some people, and play.",
            );
        }
        if let Some(corners) = hand.rectangle(ACCENT) {
            desk.change("Draw a room", [Edit::Add("room", table([("area", area(corners))]))]);
        }
    }

    fn obstacle(&self, _: &Desk) -> Option<&'static str> {
        None
    }
}

pub(super) struct Wall {
    /// In metres.
    thickness: f64,
    corners: Vec<DVec2>,
}

impl Default for Wall {
    fn default() -> Self {
        Self { thickness: WALL_THICKNESS, corners: Vec::new() }
    }
}

impl Tool for Wall {
    fn about(&self) -> About {
        let hint = "Drag from end to end; or click each corner, and the last one twice";
        About { icon: "🚧", name: "Wall", key: Key::W, hint, snaps: true }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        let thickness = DragValue::new(&mut self.thickness).range(0.02..=5.0).speed(0.01).suffix(" m");
        option(ui, "Thickness", "Of new walls, in metres", thickness);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        hand.show_grid(ACCENT);
        let mut points = self.corners.clone();
        points.extend(hand.drag().map(|[from, _]| from.point));
        let is_repeated = |at: DVec2| self.corners.last().is_some_and(|last| last.distance(at) < hand.grasp(at));
        let ends_here = hand.has_entered || hand.click().is_some_and(|at| is_repeated(at.point));
        points.extend(hand.at.filter(|_| !ends_here).map(|at| at.point));
        points.dedup();
        if ends_here || hand.has_dropped {
            self.corners.clear();
        } else if hand.is_click {
            self.corners.clone_from(&points);
        }
        let line = Geometry::Line(points);
        if line.handles().len() > 1 {
            hand.sketch.measured(&line, self.thickness, ACCENT);
        }
        if (ends_here || hand.has_dropped) && line.handles().len() > 1 {
            let thickness = (self.thickness != WALL_THICKNESS).then(|| ("thickness", number(self.thickness)));
            desk.change(
                "Draw a wall",
                [Edit::Add("wall", table([("points", line.to_value())].into_iter().chain(thickness)))],
            );
        }
    }

    fn cancel(&mut self) -> bool {
        !std::mem::take(&mut self.corners).is_empty()
    }
}

/// With the number of its kind.
#[derive(Default)]
pub(super) struct Obstacle(usize);

impl Tool for Obstacle {
    fn about(&self) -> About {
        About { icon: "■", name: "Obstacle", key: Key::O, hint: "Drag from corner to corner", snaps: true }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        for (number, (name, _)) in ObstacleKind::ALL.into_iter().enumerate() {
            ui.selectable_value(&mut self.0, number, name).on_hover_text("How it is drawn. People go round all alike");
        }
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        if let Some(corners) = hand.rectangle(ACCENT) {
            let kind = (self.0 > 0).then(|| ("kind", ObstacleKind::ALL[self.0].0.into()));
            desk.change(
                "Draw an obstacle",
                [Edit::Add("obstacle", table([("area", area(corners))].into_iter().chain(kind)))],
            );
        }
    }
}
