//! The status line.

use crate::scenario::show_point;
use crate::ui::desk::{Desk, Selection};
use crate::ui::form::{count, milliseconds};
use egui::{Align, Layout, RichText, Ui};

pub(in crate::ui) fn status_line(ui: &mut Ui, desk: &mut Desk) {
    let (moment, tally) = (&desk.moment, &desk.moment.snapshot.tally);
    ui.strong(desk.latest.scenario.name());
    if desk.has_unsaved_work() {
        ui.weak("not saved");
    }
    let mut facts = vec![
        format!("{:.1} s", moment.time.min(moment.snapshot.time)),
        format!("{} present", count(tally.remaining())),
    ];
    facts.extend(
        [(tally.left(), "got out"), (tally.dead, "dead")]
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|(people, fate)| format!("{} {fate}", count(people))),
    );
    facts.extend(
        (!desk.is_running() && tally.placed > 0).then(|| if desk.is_finished() { "finished" } else { "paused" }.into()),
    );
    for fact in facts {
        ui.separator();
        ui.monospace(fact);
    }
    stalled(ui, desk);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let rate = desk
            .figures
            .as_ref()
            .filter(|_| desk.is_running())
            .map(|it| format!("{:.*} frames/s", usize::from(it.rate < 10.0), it.rate));
        let step = (desk.moment.snapshot.step > 0 && !desk.moment.step_cost.is_zero())
            .then(|| format!("{} a step", milliseconds(desk.moment.step_cost)));
        let facts = [step, rate, desk.painter.is_software.then(|| "no GPU".into())];
        ui.add(
            egui::Label::new(
                RichText::new(Vec::from_iter(facts.into_iter().flatten()).join("  ·  ")).monospace().weak(),
            )
            .truncate(),
        );
    });
}

fn stalled(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = &desk.moment.snapshot;
    let stalled = || (0..snapshot.ids.len()).filter(|&index| snapshot.statuses[index].is_stalled());
    if let Some(first) = stalled().next() {
        let place = show_point(snapshot.origin + snapshot.positions[first].truncate().as_dvec2());
        ui.separator();
        let link = ui.link(
            RichText::new(format!("{} stalled", count(stalled().count() as u64))).color(ui.visuals().warn_fg_color),
        );
        if link
            .on_hover_text(format!("With no route, or no progress; the first is at {place}. Click to select them"))
            .clicked()
        {
            desk.selection =
                Selection { people: stalled().map(|index| snapshot.ids[index]).collect(), ..Selection::default() };
        }
    }
}
