//! The tool that draws lines and areas to measure at.

use super::{About, Hand, Tool};
use crate::editor::values::{area, table};
use crate::editor::{Edit, Geometry, LINE_WIDTH, ThingKind};
use crate::ui::desk::Desk;
use crate::ui::layout::Pane;
use crate::ui::theme::colour_of_thing;
use egui::{Key, Ui};

#[derive(Default)]
pub(super) struct Measure {
    is_area: bool,
}

impl Tool for Measure {
    fn about(&self) -> About {
        About {
            icon: "📈",
            name: "Measure",
            key: Key::N,
            hint: "Drag a line across a stream of people, or an area",
            snaps: true,
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        ui.selectable_value(&mut self.is_area, false, "line")
            .on_hover_text("Counts who crosses it, and gives the flow");
        ui.selectable_value(&mut self.is_area, true, "area")
            .on_hover_text("Gives density, speed and the fundamental diagram");
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let colour = colour_of_thing(ThingKind::Line);
        let drawn = if self.is_area {
            hand.rectangle(colour).map(|corners| ("area", area(corners)))
        } else {
            hand.show_grid(colour);
            let ends = hand.drag().map(|ends| ends.map(|end| end.point)).filter(|[from, to]| from.distance(*to) > 0.01);
            let line = ends
                .map(|ends| Geometry::Line(ends.into()))
                .inspect(|line| hand.sketch.measured(line, LINE_WIDTH, colour));
            line.filter(|_| hand.has_dropped).map(|line| ("line", line.to_value()))
        };
        if let Some((kind, place)) = drawn {
            desk.change(
                format!("Draw a measuring {kind}"),
                [Edit::Add("measure", table([("name", kind.into()), (kind, place)]))],
            );
            desk.wanted_pane = Some(Pane::Measure);
        }
    }

    fn obstacle(&self, desk: &Desk) -> Option<&'static str> {
        match desk.is_attached() {
            true => Some(super::ONLY_WATCHING),
            false => (!desk.latest.has_floor()).then_some(super::NO_ROOM),
        }
    }

    fn suits_a_replay(&self) -> bool {
        true
    }
}
