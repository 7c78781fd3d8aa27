//! The status line.

use crate::scenario::show_point;
use crate::sim::Moment;
use egui::{Align, Layout, RichText, Ui};
use std::time::Instant;

pub(super) struct StatusLine {
    name: String,
    is_software: bool,
    last_frame: Option<Instant>,
    /// Smoothed.
    frame_seconds: Option<f32>,
}

impl StatusLine {
    pub fn new(name: &str, is_software: bool) -> Self {
        Self { name: name.into(), is_software, last_frame: None, frame_seconds: None }
    }

    pub fn ui(&mut self, ui: &mut Ui, moment: &Moment, is_playing: bool, hint: &str) {
        let is_playing = is_playing && moment.fault.is_none();
        let (snapshot, is_running) = (&moment.snapshot, is_playing && !moment.is_finished);
        if let Some(last) = std::mem::replace(&mut self.last_frame, is_running.then(Instant::now)) {
            let seconds = last.elapsed().as_secs_f32();
            self.frame_seconds = Some(self.frame_seconds.map_or(seconds, |smoothed| 0.9 * smoothed + 0.1 * seconds));
        }
        ui.strong(&self.name);
        let mut facts = vec![format!("{:.2} s", moment.time), format!("{} present", snapshot.tally.remaining())];
        facts.extend((snapshot.tally.left() > 0).then(|| format!("{} left", snapshot.tally.left())));
        facts.push(format!("{:.2} ms a step", moment.step_cost.as_secs_f32() * 1000.0));
        facts.push(match self.frame_seconds {
            _ if moment.is_finished => "finished".into(),
            _ if !is_playing => "paused".into(),
            seconds => format!(
                "{:.0} frames/s{}",
                1.0 / seconds.unwrap_or(f32::MAX),
                if self.is_software { ", no GPU" } else { "" }
            ),
        });
        for fact in facts {
            ui.separator();
            ui.label(RichText::new(fact).monospace());
        }
        let mut stalled = (0..snapshot.ids.len()).filter(|&index| snapshot.statuses[index].is_stalled());
        if let Some(first) = stalled.next() {
            let (id, place) = (snapshot.ids[first], snapshot.origin + snapshot.positions[first].truncate().as_dvec2());
            ui.separator();
            ui.colored_label(ui.visuals().warn_fg_color, format!("{} stalled", 1 + stalled.count())).on_hover_text(
                format!("With no route, or no progress. The first is number {id}, at {}", show_point(place)),
            );
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(egui::Label::new(hint).truncate()));
    }
}

/// Says what is wrong with a script or a shader, and what happens meanwhile.
pub(super) fn show_fault(ui: &mut Ui, fault: &str, meanwhile: &str) {
    ui.label(RichText::new(fault).monospace().color(ui.visuals().warn_fg_color));
    ui.label(meanwhile);
}

/// Shows a message until it is dismissed, which empties it.
pub(super) fn show_notice(ui: &mut Ui, notice: &mut String) {
    ui.horizontal_top(|ui| {
        if ui.button("Dismiss").clicked() {
            notice.clear();
        }
        ui.add(egui::Label::new(&*notice).wrap());
    });
}
