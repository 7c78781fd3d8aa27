//! The tool that starts a fire, or drops rubble.

use super::{About, Hand, Tool, option};
use crate::editor::values::{number, point, table};
use crate::editor::{Edit, Geometry, ThingKind};
use crate::sim::HazardKind;
use crate::ui::desk::Desk;
use crate::ui::theme::colour_of_thing;
use egui::{Checkbox, DragValue, Key, Ui};

pub(super) struct Hazard {
    /// The number of its kind.
    kind: usize,
    /// In metres.
    inner: f64,
    outer: f64,
    /// In m/s.
    grows: f64,
    sounds_alarm: bool,
}

impl Default for Hazard {
    fn default() -> Self {
        Self { kind: 0, inner: 1.0, outer: 4.0, grows: 0.0, sounds_alarm: true }
    }
}

impl Tool for Hazard {
    fn about(&self) -> About {
        About {
            icon: "🔥",
            name: "Hazard",
            key: Key::H,
            hint: "Click to start a hazard, at this time in every run",
            snaps: false,
        }
    }

    fn options(&mut self, ui: &mut Ui, desk: &Desk) {
        for (number, (name, _)) in HazardKind::ALL.into_iter().enumerate() {
            ui.selectable_value(&mut self.kind, number, name).on_hover_text("How it is drawn");
        }
        let radius =
            |metres, least| DragValue::new(metres).range(least..=100.0).speed(0.05).max_decimals(1).suffix(" m");
        let inner = self.inner;
        option(ui, "Deadly", "Whoever is within so many metres dies", radius(&mut self.inner, 0.1));
        option(ui, "Felt", "The danger fades to nothing at so many metres", radius(&mut self.outer, inner));
        let grows = DragValue::new(&mut self.grows).range(0.0..=10.0).speed(0.005).max_decimals(2).suffix(" m/s");
        option(ui, "Grows", "How fast it spreads", grows);
        let alarm =
            ui.add_enabled(!desk.setup().exits.is_empty(), Checkbox::new(&mut self.sounds_alarm, "Sounds the alarm"));
        alarm.on_disabled_hover_text("There is no exit to head for");
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let Some(at) = hand.at.map(|at| at.exact).filter(|&at| desk.setup().world.contains(desk.local(at))) else {
            return;
        };
        for (radius, width) in [(self.inner, 2.5), (self.outer, 1.0)] {
            hand.sketch.shape(&Geometry::Point(at).shape(2.0 * radius), colour_of_thing(ThingKind::Hazard), width);
        }
        if hand.is_click {
            let disc = [("at", point(at)), ("inner", number(self.inner)), ("outer", number(self.outer))];
            let kind = (self.kind > 0).then(|| ("kind", HazardKind::ALL[self.kind].0.into()));
            let hazard =
                table(disc.into_iter().chain(kind).chain((self.grows > 0.0).then(|| ("grows", number(self.grows)))));
            let alarm = (self.sounds_alarm && !desk.setup().exits.is_empty()).then(|| ("alarm", true.into()));
            let entries = [("time", number(desk.moment.snapshot.time)), ("hazard", hazard)].into_iter().chain(alarm);
            desk.change("Drop a hazard", [Edit::Add("event", table(entries))]);
        }
    }
}
