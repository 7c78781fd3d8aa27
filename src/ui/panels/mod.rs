//! The panels that dock round the scene.

mod avatars;
mod code;
mod controllers;
mod crowds;
mod detail;
mod inspector;
mod ladder;
mod level_bar;
mod person;
mod profiler;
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
