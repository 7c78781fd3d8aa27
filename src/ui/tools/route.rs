//! The tool that gives people somewhere to go.

use super::{About, Hand, Tool};
use crate::editor::values::{list, table};
use crate::editor::{Geometry, ThingKind, WAYPOINT_WIDTH};
use crate::ui::desk::Desk;
use crate::ui::form::count;
use crate::ui::theme::colour_of_thing;
use egui::{Key, Stroke, Ui};
use geo::{Contains, Point};
use glam::DVec2;
use toml_edit::Value;

#[derive(Default)]
pub(super) struct Route {
    /// Points and rectangles.
    stops: Vec<Geometry>,
    is_round_trip: bool,
}

impl Tool for Route {
    fn about(&self) -> About {
        let hint = "Click each stop, or drag an area. End on an exit, or click the last stop again";
        About { icon: "🚩", name: "Route", key: Key::U, hint, snaps: false }
    }

    fn options(&mut self, ui: &mut Ui, desk: &Desk) {
        let whom = match (desk.selection.people.len(), desk.latest.scenario.setup.crowds.get(desk.crowd)) {
            (0, Some(crowd)) => format!("For {}", crowd.name),
            (people, _) => format!("For {} selected", count(people as u64)),
        };
        ui.label(whom).on_hover_text("Those who are selected, or else the crowd that is chosen in Crowds");
        ui.checkbox(&mut self.is_round_trip, "Repeat").on_hover_text("They go round for ever");
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let colour = colour_of_thing(ThingKind::Waypoint);
        self.stops.extend(hand.rectangle(colour).map(Geometry::Rectangle));
        hand.sketch.path(self.stops.iter().map(middle).chain(hand.at.map(|at| at.exact)), Stroke::new(2.5, colour));
        self.stops.iter().for_each(|stop| hand.sketch.shape(&stop.shape(WAYPOINT_WIDTH), colour, 2.5));
        let Some(at) = hand.click().map(|at| at.exact) else {
            return if hand.has_entered {
                self.finish(None, desk)
            };
        };
        let (local, exits) = (at - desk.origin(), &desk.setup().exits);
        match exits.iter().find(|exit| exit.shape.contains(&Point::new(local.x, local.y))) {
            Some(exit) => self.finish(Some(table([("exit", exit.name.as_str().into())])), desk),
            None if self.stops.last().is_some_and(|last| middle(last).distance(at) < hand.grasp(at)) => {
                self.finish(None, desk)
            }
            None if desk.setup().world.contains(desk.local(at)) => {
                self.stops.push(Geometry::Point((at * 10.0).round() / 10.0))
            }
            None => {}
        }
    }

    fn cancel(&mut self) -> bool {
        !std::mem::take(&mut self.stops).is_empty()
    }

    fn obstacle(&self, desk: &Desk) -> Option<&'static str> {
        desk.crowd_key().is_none().then_some("Add some people first")
    }
}

fn middle(stop: &Geometry) -> DVec2 {
    if let Geometry::Point(point) = stop { *point } else { stop.handles().iter().sum::<DVec2>() / 2.0 }
}

impl Route {
    fn finish(&mut self, exit: Option<Value>, desk: &mut Desk) {
        let goal =
            |stop: Geometry| table([(if matches!(stop, Geometry::Point(_)) { "at" } else { "area" }, stop.to_value())]);
        let is_repeated = self.is_round_trip && exit.is_none() && self.stops.len() > 1;
        let goals = Vec::from_iter(self.stops.drain(..).map(goal).chain(exit));
        if !goals.is_empty() {
            desk.give(
                "Set a route",
                "goals",
                if is_repeated { list([table([("repeat", list(goals))])]) } else { list(goals) },
            );
        }
    }
}
