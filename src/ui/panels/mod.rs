//! The panels that dock round the scene.

mod avatars;
mod code;
mod controllers;
mod crowds;
mod detail;
mod inspector;
mod ladder;
mod level_bar;
mod measure;
mod person;
mod profiler;
mod replay;
mod scene;
mod servers;
mod turntable;
mod world;

pub(super) use avatars::cast_as;

use super::desk::Desk;
use super::files::Purpose;
use super::layout::Pane;
use egui::{ScrollArea, Ui};

/// What panels keep between frames.
#[derive(Default)]
pub(super) struct Panels {
    turntable: turntable::Turntable,
    code: code::CodePanel,
    /// A file that a panel wants the user to choose.
    pub wanted: Option<Purpose>,
}

impl Panels {
    pub fn ui(&mut self, ui: &mut Ui, pane: Pane, desk: &mut Desk) {
        if pane == Pane::Code {
            return self.code.ui(ui, desk);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match pane {
            Pane::Servers if desk.is_attached() => servers::attached(ui, desk),
            Pane::Measure if desk.is_attached() => replay::ui(ui, desk),
            Pane::Crowds | Pane::World | Pane::Controllers | Pane::Servers | Pane::Avatars
                if desk.is_replay() && (pane != Pane::Avatars || desk.latest.tree.get("crowd").is_none()) =>
            {
                replay::ui(ui, desk)
            }
            Pane::Measure => measure::ui(ui, desk, &mut self.wanted),
            Pane::Crowds => crowds::ui(ui, desk),
            Pane::World => world::ui(ui, desk, &mut self.wanted),
            Pane::Inspector => inspector::ui(ui, desk),
            Pane::Detail => detail::ui(ui, desk),
            Pane::Profiler => profiler::ui(ui, desk),
            Pane::Controllers => controllers::ui(ui, desk),
            Pane::Avatars => avatars::ui(ui, desk, &mut self.turntable, &mut self.wanted),
            Pane::Scene => scene::ui(ui, desk),
            Pane::Servers => servers::ui(ui, desk),
            Pane::Code | Pane::Viewport => {}
        });
    }
}
