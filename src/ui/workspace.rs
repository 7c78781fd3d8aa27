//! What the window shows: a live simulation, a camera on it, and the panels around.

use super::events::event_controls;
use super::pilot::Pilot;
use super::playback::{PlaybackPanel, Request, button};
use super::scene_panel::scene_panel;
use super::stage::Stage;
use super::status::{StatusLine, show_fault, show_notice};
use super::view_menu::{show_legend, view_menu};
use super::viewport::{View, steer_camera};
use crate::render::{Camera, Gpu};
use crate::sim::{Command, LiveSimulation, Moment};
use egui::{Key, Panel, Sense, Ui};
use glam::Vec2;
use std::time::{Duration, Instant};

/// Fixed, or a bar would remember how it was squeezed in a tiny window.
const BAR_HEIGHT: f32 = 34.0;
/// The focus follows the camera in moves of at least this, in metres.
const FOCUS_STEP: f32 = 0.5;
const LONGEST_FALL: Duration = Duration::from_secs(6);

pub(super) struct Workspace {
    stage: Stage,
    simulation: LiveSimulation,
    moment: Moment,
    camera: Camera,
    playback: PlaybackPanel,
    status: StatusLine,
    pilot: Pilot,
    /// As last sent.
    focus: Option<Vec2>,
    /// When the last of the crowd died.
    aftermath: Option<Instant>,
}

impl Workspace {
    pub fn new(stage: Stage, is_software: bool) -> Self {
        let (scenario, wake) = (&stage.scenario, stage.wake.clone());
        let simulation = LiveSimulation::spawn(scenario.simulation(), move || wake());
        let moment = simulation.now();
        simulation.set_playing(true);
        Self {
            camera: Camera::opening(scenario, &moment.snapshot, 16.0 / 9.0),
            playback: PlaybackPanel::new(),
            pilot: Pilot::new(&scenario.setup),
            focus: None,
            aftermath: None,
            status: StatusLine::new(scenario.name(), is_software),
            stage,
            simulation,
            moment,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        self.moment = self.simulation.now();
        self.let_the_last_fall(ui);
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 5));
        Panel::top("toolbar").frame(frame).exact_size(BAR_HEIGHT).show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui)));
        Panel::bottom("status").frame(frame).exact_size(BAR_HEIGHT).show(ui, |ui| {
            ui.horizontal(|ui| self.status.ui(ui, &self.moment, self.playback.is_playing, &self.pilot.hint()));
        });
        if let Some(fault) = &self.moment.fault {
            Panel::top("fault")
                .frame(frame)
                .show(ui, |ui| show_fault(ui, fault, "The run is paused. Save the mended script, and it goes on."));
        }
        if let Some(fault) = self.stage.shader_fault() {
            Panel::top("shader").frame(frame).show(ui, |ui| show_fault(ui, &fault, "The last good shader goes on."));
        }
        self.take_dropped_files(ui);
        if !self.stage.notice.is_empty() {
            Panel::top("notice").frame(frame).show(ui, |ui| show_notice(ui, &mut self.stage.notice));
        }
        if let Some(tree) = &self.stage.tree {
            let (census, placements) = (&self.stage.census, &mut self.stage.scenario.rendering.placements);
            Panel::right("scene").default_size(340.0).show(ui, |ui| scene_panel(ui, tree, census, placements));
        }
        self.scene(ui);
        // Within a step the picture moves on by itself. After it, the simulation's next snapshot wakes the window.
        if self.moment.time < self.moment.snapshot.time {
            ui.request_repaint();
        }
    }

    /// A run ends when the last of a crowd dies, but the picture's time goes on until they lie.
    fn let_the_last_fall(&mut self, ui: &Ui) {
        let Moment { snapshot, time, is_finished, .. } = &self.moment;
        let is_aftermath = *is_finished && snapshot.tally.has_died_out() && *time >= snapshot.time;
        self.aftermath = is_aftermath.then(|| self.aftermath.unwrap_or_else(Instant::now));
        if self.aftermath.is_some_and(|start| start.elapsed() < LONGEST_FALL) {
            ui.request_repaint();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        for request in self.playback.ui(ui, &self.moment) {
            if matches!(request, Request::Reset) {
                (self.pilot, self.focus) = (Pilot::new(&self.stage.scenario.setup), None);
            }
            request.send_to(&self.simulation);
        }
        if button(ui, "Show all", Key::F, "Frame the whole crowd") {
            self.camera =
                Camera::on_crowd(&self.stage.scenario, &self.moment.snapshot, ui.content_rect().aspect_ratio());
        }
        view_menu(ui, &mut self.stage);
        if button(ui, "Scene", Key::T, "Show or hide the scene tree, with what is drawn") {
            self.stage.tree = self.stage.tree.is_none().then(Vec::new);
        }
        if let Some(command) = event_controls(ui, &self.stage.scenario.setup, &self.moment.snapshot) {
            self.simulation.send(command);
        }
    }

    fn take_dropped_files(&mut self, ui: &Ui) {
        if let Some(file) = ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            self.stage.cast_all_as(Some(&file));
        }
    }

    /// Takes the rest of `ui`.
    fn scene(&mut self, ui: &mut Ui) {
        let response = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::click_and_drag());
        show_legend(ui, response.rect, &self.stage);
        steer_camera(ui, &response, &mut self.camera);
        let view = View { camera: self.camera, screen: ui.content_rect() };
        for command in self.pilot.ui(ui, &response, view, &self.moment) {
            self.simulation.send(command);
        }
        let focus = self.camera.target.truncate();
        if self.stage.scenario.setup.has_levels() && self.focus.is_none_or(|last| last.distance(focus) > FOCUS_STEP) {
            self.simulation.send(Command::focus(*self.focus.insert(focus)));
        }
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::TextureView) {
        let later = self.aftermath.map_or(Duration::ZERO, |start| start.elapsed().min(LONGEST_FALL));
        let moment = Moment { time: self.moment.time + later.as_secs_f64(), ..self.moment.clone() };
        self.stage.draw(gpu, target, &self.camera, &moment);
    }
}
