//! The tools that put doors and exits into walls.

use super::{About, Hand, Tool, option};
use crate::editor::values::table;
use crate::editor::{Edit, Geometry, ThingKind};
use crate::sim::world::World;
use crate::ui::desk::Desk;
use crate::ui::theme::colour_of_thing;
use egui::{DragValue, Key, Ui};
use geo::Polygon;
use glam::{DVec2, Vec2};

/// A click this near a wall is on it, in metres.
const NEAR: f32 = 1.2;
/// How far an exit reaches into the room, and the thickest wall that a click puts a door through, in metres.
const EXIT_DEPTH: f32 = 0.6;
const THICKEST: f32 = 3.0;

pub(super) struct Opening {
    kind: ThingKind,
    /// In metres.
    width: f32,
}

pub(super) const DOOR: Opening = Opening { kind: ThingKind::Door, width: 1.2 };
pub(super) const EXIT: Opening = Opening { kind: ThingKind::Exit, width: 2.0 };

impl Tool for Opening {
    fn about(&self) -> About {
        let hint = "Click beside a wall, or drag a rectangle";
        match self.kind {
            ThingKind::Door => About { icon: "🚪", name: "Door", key: Key::D, hint, snaps: true },
            _ => About { icon: "🏃", name: "Exit", key: Key::X, hint, snaps: true },
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        let width = DragValue::new(&mut self.width).range(0.5..=50.0).speed(0.02).max_decimals(2).suffix(" m");
        option(ui, "Width", "Of one that a click puts into a wall, in metres", width);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let (world, colour) = (&desk.setup().world, colour_of_thing(self.kind));
        let mut chosen = hand.rectangle(colour).map(|corners| self.dragged(corners, world));
        if let Some(at) = hand.at.filter(|_| !hand.is_dragging) {
            let geometry = self.in_wall(desk.local(at.exact), desk.local(at.point), world);
            geometry.iter().for_each(|geometry| hand.sketch.shape(&geometry.shape(0.0), colour, 2.5));
            chosen = geometry.filter(|_| hand.is_click);
        }
        let (label, kind) = if self.kind == ThingKind::Door { ("Add a door", "door") } else { ("Add an exit", "exit") };
        chosen.into_iter().for_each(|it| desk.change(label, [Edit::Add(kind, table([("area", it.to_value())]))]));
    }
}

impl Opening {
    /// An exit that is drawn on or behind a wall grows, until people can step into it.
    fn dragged(&self, [a, b]: [DVec2; 2], world: &World) -> Geometry {
        let shares = (0..25).map(|it| DVec2::new(f64::from(it % 5), f64::from(it / 5)) / 4.0);
        let mut spots = shares.map(|share| (a + (b - a) * share - world.origin).as_vec2());
        let is_fine =
            self.kind == ThingKind::Door || spots.any(|spot| world.room_near(spot, EXIT_DEPTH, 0.0) == Some(spot));
        let margin = if is_fine { 0.0 } else { EXIT_DEPTH.into() };
        Geometry::Rectangle([a.min(b) - margin, a.max(b) + margin])
    }

    fn in_wall(&self, pointer: Vec2, snapped: Vec2, world: &World) -> Option<Geometry> {
        let wall = world.walls.nearest(pointer, NEAR)?;
        let (along, length) = wall.along().normalize_and_length();
        let half = 0.5 * self.width.min(length);
        let middle = wall.start + along * (snapped - wall.start).dot(along).clamp(half, length - half);
        let inward = along.perp();
        let mut depths = (1_u8..).map(|step| 0.05 * f32::from(step)).take_while(|&depth| depth < THICKEST);
        let [inner, outer] = match self.kind {
            ThingKind::Door => [0.05, -depths.find(|depth| world.contains(middle - inward * (depth - 0.01)))?],
            _ => [EXIT_DEPTH, 0.0],
        };
        let corners = [(-half, outer), (half, outer), (half, inner), (-half, inner)];
        let corners = corners.map(|(aside, depth)| world.origin + (middle + along * aside + inward * depth).as_dvec2());
        Some(match along.abs().min_element() < 1e-4 {
            true => Geometry::Rectangle([corners[0], corners[2]]),
            false => {
                Geometry::Shape(Polygon::new(corners.into_iter().map(|it| it.to_array()).collect(), Vec::new()).into())
            }
        })
    }
}
