//! What floats over the scene: how far the loading is, and what has gone wrong.

use super::desk::Desk;
use super::painter::Slot;
use egui::{Align2, Area, Color32, Context, Frame, Id, Label, ProgressBar, RichText, Ui, Vec2, vec2};
use std::time::Duration;

/// Work that is done sooner shows no progress, in seconds.
const PATIENCE: f64 = 0.3;
/// A server that sends nothing new for longer is said to be awaited, in seconds.
const SILENCE: f64 = 5.0;
const WIDTH: f32 = 520.0; // points

#[derive(Default)]
pub(super) struct Notices {
    /// Until it is dismissed, or the next order comes.
    pub message: Option<String>,
    busy_since: Option<f64>,
    /// The time of an attached run, and the window's when that was new.
    last_news: (f64, f64),
}

impl Notices {
    /// `activity` is what the session is doing, and the share of it that is done.
    pub fn show(&mut self, context: &Context, desk: Option<&mut Desk>, activity: Option<(&str, Option<f32>)>) {
        let now = context.input(|input| input.time);
        let waiting = desk.as_deref().and_then(|desk| match desk.painter.output(Slot::Main) {
            _ if desk.is_behind() => Some(("Finding routes", None)),
            _ if self.is_server_silent(context, desk, now) => Some(("Waiting for the server's next step", None)),
            output => (output.picture.is_none() && output.failure.is_none()).then_some(("Building the scene", None)),
        });
        let activity = activity.or(waiting);
        self.busy_since = activity.map(|_| self.busy_since.unwrap_or(now));
        let is_slow = desk.is_none() || self.busy_since.is_some_and(|since| now - since > PATIENCE);
        if activity.is_some() || desk.as_ref().is_some_and(|desk| desk.errand.is_some()) {
            context.request_repaint_after(Duration::from_millis(100));
        }
        // The top of the scene is mostly sky. Its foot has the legend, and the Code panel is under that.
        let (anchor, offset) =
            if desk.is_some() { (Align2::CENTER_TOP, vec2(-110.0, 80.0)) } else { (Align2::CENTER_CENTER, Vec2::ZERO) };
        let area = Area::new(Id::unique("notices")).anchor(anchor, offset).default_width(WIDTH);
        area.show(context, |ui| {
            if let Some((doing, share)) = activity.filter(|_| is_slow) {
                card(ui, |ui| progress(ui, doing, share, now));
            }
            let (warning, error) = (ui.visuals().warn_fg_color, ui.visuals().error_fg_color);
            dismissible(ui, &mut self.message, ui.visuals().text_color());
            let Some(desk) = desk else { return };
            match desk.errand.as_mut().and_then(|errand| errand.outcome()) {
                Some(Ok(message)) => (self.message, desk.errand) = (Some(message), None),
                Some(Err(error)) => (desk.refusal, desk.errand) = (Some(format!("{error:#}")), None),
                None => {}
            }
            if let Some(errand) = &desk.errand {
                let ((share, doing), name) =
                    (errand.progress.state(), errand.file.file_name().unwrap_or_default().to_string_lossy());
                card(ui, |ui| {
                    progress(ui, &format!("Writing {name}: {doing}"), Some(share), now);
                    ui.button("Cancel").clicked().then(|| errand.progress.cancel());
                });
            }
            dismissible(ui, &mut desk.refusal, warning);
            let faults = [
                (
                    desk.fault(),
                    if desk.is_attached() {
                        "This is the last picture. `throng attach` connects again."
                    } else if desk.is_replay() {
                        "Other parts of it may still play."
                    } else {
                        "The run is paused, and your work is safe. A script goes on when it is mended."
                    },
                ),
                (desk.figures.as_ref().and_then(|it| it.shader_fault.as_deref()), "The last good shader goes on."),
                (desk.painter.output(Slot::Main).failure.as_deref(), "The scene cannot be drawn."),
            ];
            for (fault, meanwhile) in faults.into_iter().filter_map(|(fault, meanwhile)| Some((fault?, meanwhile))) {
                card(ui, |ui| {
                    ui.add(Label::new(RichText::new(fault).monospace().color(error)).wrap());
                    ui.label(meanwhile);
                });
            }
        });
    }

    fn is_server_silent(&mut self, context: &Context, desk: &Desk, now: f64) -> bool {
        let is_awaited =
            desk.is_attached() && desk.playback.is_playing && !desk.moment.is_finished && desk.fault().is_none();
        if !is_awaited || self.last_news.0 != desk.moment.snapshot.time {
            self.last_news = (desk.moment.snapshot.time, now);
        }
        // A silent server wakes nobody.
        is_awaited.then(|| context.request_repaint_after(Duration::from_secs(1)));
        now - self.last_news.1 > SILENCE
    }
}

fn card(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
        ui.set_width(WIDTH.min(ui.content_rect().width() - 40.0).max(40.0));
        content(ui);
    });
}

/// Work of no known length gets a bar that keeps filling.
fn progress(ui: &mut Ui, doing: &str, share: Option<f32>, now: f64) {
    ui.label(share.map_or(format!("{doing}…"), |share| format!("{doing}… {:.0}%", 100.0 * share)));
    let bar = ProgressBar::new(share.unwrap_or((now / 1.5).fract() as f32)).desired_height(5.0);
    let bar = ui.add(bar.fill(super::theme::ACCENT));
    bar.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ProgressIndicator, true, "Progress"));
}

fn dismissible(ui: &mut Ui, message: &mut Option<String>, colour: Color32) {
    let Some(text) = message.clone() else { return };
    card(ui, |ui| {
        ui.add(Label::new(RichText::new(text).color(colour)).wrap());
        message.take_if(|_| ui.button("Dismiss").clicked());
    });
}
