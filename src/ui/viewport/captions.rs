//! The words on and under the pictures: the legend, and the figures of two runs side by side.

use crate::editor::Order;
use crate::render::colouring;
use crate::sim::{Moment, Status};
use crate::ui::desk::{Desk, controllers_of};
use crate::ui::form::{count, milliseconds, swatch, tighten};
use egui::{Align, Align2, Layout, Rect, Ui, UiBuilder, vec2};

/// In the lower left corner of the scene.
pub(super) fn legend(ui: &Ui, scene: Rect, desk: &Desk) {
    let entries = colouring::legend(desk.shown.scenario.rendering.colour, desk.setup(), &desk.shown.cast);
    if entries.is_empty() {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("legend")).pivot(Align2::LEFT_BOTTOM);
    area.fixed_pos(scene.left_bottom() + vec2(10.0, -10.0)).constrain_to(scene).interactable(false).show(
        ui.ctx(),
        |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                tighten(ui, 14.0, 2.0);
                for (name, colour) in entries {
                    ui.horizontal(|ui| {
                        swatch(ui, colour);
                        ui.add(egui::Label::new(name).extend());
                    });
                }
            });
        },
    );
}

pub(super) fn compare(ui: &mut Ui, rect: Rect, desk: &mut Desk, moments: [&Moment; 2]) {
    let titles =
        [controllers_of(desk.setup()), desk.shown.twin.as_ref().map(|(name, _)| name.clone()).unwrap_or_default()];
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    for ((half, title), moment) in [left, right].into_iter().zip(titles).zip(moments) {
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(half.shrink2(vec2(12.0, 6.0))));
        ui.shrink_clip_rect(half);
        ui.horizontal(|ui| {
            ui.strong(title);
            if half == right
                && ui
                    .with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Stop comparing"))
                    .inner
                    .clicked()
            {
                desk.orders.push(Order::Compare(None));
            }
        });
        tighten(ui, 14.0, 2.0);
        for (name, value) in figures(moment) {
            ui.horizontal(|ui| {
                ui.weak(name);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(value));
            });
        }
    }
}

fn figures(Moment { snapshot, insight, step_cost, is_finished, .. }: &Moment) -> [(&'static str, String); 6] {
    let walking = snapshot.velocities.iter().zip(&snapshot.statuses).filter(|(_, status)| **status == Status::Walking);
    let (people, speeds) =
        walking.fold((0_u32, 0.0), |(people, sum), (it, _)| (people + 1, sum + f64::from(it.length())));
    let stalled = snapshot.statuses.iter().filter(|status| status.is_stalled()).count();
    let [present, left, dead] = [snapshot.tally.remaining(), snapshot.tally.left(), snapshot.tally.dead].map(count);
    [
        (if *is_finished { "Finished after" } else { "Time" }, format!("{:.1} s", snapshot.time)),
        match snapshot.tally.dead {
            0 => ("Present / got out", format!("{present} / {left}")),
            _ => ("Present / got out / dead", format!("{present} / {left} / {dead}")),
        },
        ("Mean walking speed", format!("{:.2} m/s", speeds / f64::from(people.max(1)))),
        ("Overlapping pairs", count(insight.overlaps.unwrap_or_default() as u64)),
        ("Stalled", count(stalled as u64)),
        ("A step takes", milliseconds(*step_cost)),
    ]
}
