//! One frame of the whole window, and what passes between it and the session.

use super::desk::Desk;
use super::dialogs::{self, Dialog, Import};
use super::files::{Files, Leaving};
use super::layout::Pane;
use super::notices::Notices;
use super::painter::{Painter, Studio};
use super::panels::Panels;
use super::preferences::Preferences;
use super::tools::Toolbox;
use super::viewport::Viewport;
use super::{bars, theme};
use crate::Registry;
use crate::editor::{Opening, Order, Report, Rescue, Revision, Session};
use crate::scenario::ScenarioLoader;
use egui::{Context, Frame, Key, Margin, Panel, Ui};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Fixed, or a bar would remember how it was squeezed in a tiny window. In points.
const TOP_HEIGHT: f32 = 36.0;
const STATUS_HEIGHT: f32 = 28.0;
const TIMELINE_HEIGHT: f32 = 32.0;
const RAIL_WIDTH: f32 = 112.0;
/// With no GPU, each frame of the panels takes time from the picture. So news other than a picture waits this long.
const SOFTWARE_DELAY: Duration = Duration::from_millis(100);
/// Of a scenario that is opened.
const MOST_WARNINGS: usize = 8;

pub(super) struct App {
    /// Once the first scenario has opened.
    pub desk: Option<Desk>,
    pub files: Files,
    /// Why the first scenario did not open.
    pub failure: Option<anyhow::Error>,
    session: Session,
    registry: Registry,
    studio: Studio,
    tools: Toolbox,
    viewport: Viewport,
    panels: Panels,
    notices: Notices,
    preferences: Preferences,
    /// Their folder, and what it holds of them.
    home: PathBuf,
    saved_preferences: Preferences,
}

impl App {
    pub fn new(context: &Context, studio: Studio, loader: &ScenarioLoader, opening: Opening, home: PathBuf) -> Self {
        let (preferences, recovery, waker) = (Preferences::load(&home), home.join("recovery"), context.clone());
        theme::install(context);
        context.set_zoom_factor(preferences.zoom);
        let rescues = Some(Rescue::all_in(&recovery)).filter(|rescues| !rescues.is_empty());
        let delay = if studio.gpu.is_software() { SOFTWARE_DELAY } else { Duration::ZERO };
        let mut session = Session::new(loader, recovery, Arc::new(move || waker.request_repaint_after(delay)));
        session.order(Order::Open(opening.clone()));
        let mut files = Files::default();
        (files.dialog, files.opening) = (rescues.map(Dialog::Recover), Some(opening));
        Self {
            desk: None,
            failure: None,
            registry: loader.known().clone(),
            tools: Toolbox::new(),
            viewport: Viewport::default(),
            panels: Panels::default(),
            notices: Notices::default(),
            saved_preferences: preferences.clone(),
            preferences,
            files,
            session,
            studio,
            home,
        }
    }

    pub fn title(&self) -> String {
        let name = |desk: &Desk| {
            format!("{}{} - ", desk.latest.scenario.name(), if desk.has_unsaved_work() { "*" } else { "" })
        };
        self.desk.as_ref().map(name).unwrap_or_default() + "Throng"
    }

    /// Asks first if anything is unsaved.
    pub fn close(&mut self) {
        match self.desk {
            Some(_) => self.files.leave(Leaving::Quit),
            None => self.files.has_quit = true,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        context.set_theme(self.preferences.theme);
        ui.painter().rect_filled(ui.content_rect(), 0.0, ui.visuals().panel_fill);
        while let Some(report) = self.session.next_report() {
            self.take(report, &context);
        }
        self.workspace(ui);
        self.notices.show(&context, self.desk.as_mut(), self.session.activity());
        for order in self.desk.iter_mut().flat_map(|desk| std::mem::take(&mut desk.orders)) {
            self.session.order(order);
            context.request_repaint();
        }
        self.keep_preferences(&context);
        if self.files.has_quit {
            self.session.close();
        }
    }

    fn workspace(&mut self, ui: &mut Ui) {
        let Self { desk: Some(desk), files, tools, viewport, panels, preferences, .. } = self else {
            return;
        };
        desk.is_busy = self.session.activity().is_some();
        desk.start_frame(ui.ctx());
        let first_selected =
            |desk: &Desk| (desk.selection.people.first().copied(), desk.selection.things.first().cloned());
        let before = first_selected(desk);
        // An open list needs the key, to close.
        if !egui::Popup::is_any_open(ui.ctx()) && bars::is_typed(ui, Key::Escape) {
            tools.escape(desk);
        }
        let frame = Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(8, 2));
        Panel::top("top").frame(frame).exact_size(TOP_HEIGHT).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                bars::menus(ui, desk, files, preferences);
                ui.separator();
                bars::toolbar(ui, desk);
            })
        });
        Panel::bottom("status")
            .frame(frame)
            .exact_size(STATUS_HEIGHT)
            .show(ui, |ui| ui.horizontal_centered(|ui| bars::status_line(ui, desk)));
        let timeline = Panel::bottom("timeline").frame(frame).exact_size(TIMELINE_HEIGHT);
        if !desk.is_attached() {
            timeline.show(ui, |ui| ui.horizontal_centered(|ui| bars::timeline(ui, desk, files)));
        }
        let rail = Panel::left("tools").frame(frame.inner_margin(4)).resizable(false).exact_size(RAIL_WIDTH);
        rail.show(ui, |ui| tools.rail(ui, desk));
        preferences.layout.ui(ui, desk, tools, viewport, panels);
        if !desk.selection.is_empty() && first_selected(desk) != before {
            preferences.layout.raise(Pane::Inspector);
        }
        desk.wanted_pane.take().into_iter().for_each(|pane| preferences.layout.open(pane));
        panels.wanted.take().into_iter().for_each(|purpose| files.ask_for(purpose, desk));
        if let Some(file) = ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            files.take_dropped(file, desk);
        }
        dialogs::show(ui.ctx(), files, desk);
        files.go_on(desk);
        if !desk.orders.is_empty() {
            (desk.refusal, self.notices.message) = (None, None);
        }
        // Within a step the picture moves on by itself. With no GPU, each picture asks for the next.
        if desk.moment.time < desk.moment.snapshot.time && !desk.painter.is_software {
            ui.request_repaint();
        }
    }

    fn take(&mut self, report: Report, context: &Context) {
        match (report, &mut self.desk) {
            (Report::Opened(revision, simulation), _) => {
                self.note_opening(&revision);
                let mut desk =
                    Desk::new(revision, simulation, self.registry.clone(), Painter::new(&self.studio, context));
                desk.errand = self.desk.as_mut().and_then(|old| old.errand.take());
                self.tools.start_on(&desk);
                (self.desk, self.viewport, self.panels) = (Some(desk), Viewport::default(), Panels::default());
            }
            (Report::Revised(revision), Some(desk)) => {
                // One that nobody ordered comes from a file that has been mended.
                desk.refusal.take_if(|_| self.session.activity().is_none());
                desk.revise(revision);
            }
            (Report::Saved(file), _) => {
                self.preferences.remember(&file);
                self.files.after_saving.take().into_iter().for_each(|leaving| self.files.leave(leaving));
            }
            (Report::Notice(notice), _) => self.notices.message = Some(notice),
            (Report::Refused(error), desk)
                if let Some(import) = self.files.opening.as_ref().and_then(|it| {
                    Import::for_error(&error, it, &ScenarioLoader::new().registry(self.registry.clone()))
                }) =>
            {
                self.files.dialog = Some(Dialog::Import(import.into()));
                desk.is_none().then(|| self.session.order(Order::Open(Opening::Empty)));
            }
            (Report::Refused(error), Some(desk)) => {
                (desk.refusal, self.files.after_saving) = (Some(format!("{error:#}")), None)
            }
            (Report::Refused(error), None) => (self.failure, self.files.has_quit) = (Some(error), true),
            (Report::Revised(_) | Report::Done(_), _) => {}
        }
    }

    fn note_opening(&mut self, Revision { scenario, cast, path, is_saved_there, .. }: &Revision) {
        if *is_saved_there {
            self.preferences.remember(path);
        }
        let strays =
            scenario.rendering.shader_folder.iter().flat_map(|folder| crate::render::stray_shaders(folder, cast));
        let warnings = scenario
            .warnings
            .iter()
            .chain(cast.avatars.iter().flat_map(|avatar| &avatar.warnings))
            .cloned()
            .chain(strays);
        self.notices.message = warnings.take(MOST_WARNINGS).reduce(|all, warning| format!("{all}\n{warning}"));
    }

    fn keep_preferences(&mut self, context: &Context) {
        let (now, kept) = (&mut self.preferences, &mut self.saved_preferences);
        now.zoom = context.zoom_factor();
        if now != kept && !context.input(|input| input.pointer.any_down()) {
            // A window whose home cannot be written to works as well, and only forgets.
            drop(now.save(&self.home));
            kept.clone_from(now);
        }
    }
}
