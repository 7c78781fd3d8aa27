//! The questions that cover the window until they are answered.

mod chooser;
mod gallery;
mod help;
mod import;
mod record;

pub(super) use chooser::Chooser;
pub(super) use gallery::Gallery;
pub(super) use import::Import;

use super::desk::Desk;
use super::files::{Files, Leaving};
use crate::editor::{Opening, Rescue};
use egui::{Context, Id, Modal, Ui};

pub(super) enum Dialog {
    Gallery(Gallery),
    Choose(Chooser),
    Unsaved(Leaving),
    Recover(Vec<Rescue>),
    Help,
    Import(Box<Import>),
    Record,
}

pub(super) fn show(context: &Context, files: &mut Files, desk: &mut Desk) {
    let Some(mut dialog) = files.dialog.take() else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    let modal =
        Modal::new(Id::unique(std::mem::discriminant(&dialog))).frame(frame).show(context, |ui| match &mut dialog {
            Dialog::Gallery(gallery) => gallery.ui(ui).map(|opening| files.leave(Leaving::Open(opening))).is_some(),
            Dialog::Choose(chooser) => chooser.ui(ui).map(|file| files.take(chooser.purpose, file, desk)).is_some(),
            Dialog::Unsaved(leaving) => unsaved(ui, leaving, files, desk),
            Dialog::Recover(rescues) => recover(ui, rescues, files),
            Dialog::Import(import) => import.ui(ui, files, desk),
            Dialog::Record => record::ui(ui, files, desk),
            Dialog::Help => help::ui(ui),
        });
    if !modal.inner && modal.should_close() {
        files.after_saving = None;
    } else if !modal.inner {
        files.dialog = Some(dialog);
    }
}

/// These return whether they are answered.
fn unsaved(ui: &mut Ui, leaving: &Leaving, files: &mut Files, desk: &mut Desk) -> bool {
    ui.set_width(360.0);
    ui.heading(format!("Save your changes to {}?", desk.latest.scenario.name()));
    ui.label("They are lost if you don't.");
    ui.add_space(8.0);
    let [save, discard, cancel] =
        ui.horizontal(|ui| ["Save", "Don't save", "Cancel"].map(|answer| ui.button(answer).clicked())).inner;
    if save {
        files.after_saving = Some(leaving.clone());
        files.save(desk);
    } else if discard {
        files.leave_now(leaving.clone(), desk);
    }
    save || discard || cancel
}

fn recover(ui: &mut Ui, rescues: &mut Vec<Rescue>, files: &mut Files) -> bool {
    let Some(rescue) = rescues.last() else { return true };
    ui.set_width(420.0);
    ui.heading("Recover unsaved work?");
    let name =
        if rescue.is_saved_there { rescue.path.as_os_str() } else { rescue.path.file_stem().unwrap_or_default() };
    ui.label(format!("Throng ended without saving your changes to {}.", name.display()));
    ui.add_space(8.0);
    let [recover, discard, later] =
        ui.horizontal(|ui| ["Recover", "Discard", "Ask next time"].map(|answer| ui.button(answer).clicked())).inner;
    if recover {
        files.leave(Leaving::Open(Opening::Rescued(rescue.clone())));
    } else if discard {
        rescues.pop().iter().for_each(Rescue::discard);
    }
    recover || later
}
