//! The event loop.

use super::display::Display;
use super::stage::Stage;
use super::workspace::Workspace;
use crate::avatar::Cast;
use crate::scenario::Scenario;
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

/// Shows a scenario, already playing, until the window is closed.
pub(crate) fn run(event_loop: EventLoop<()>, scenario: Scenario, cast: Arc<Cast>) -> anyhow::Result<()> {
    let mut application = Application { waiting: Some((scenario, cast)), open: None, outcome: Ok(()) };
    event_loop.run_app(&mut application)?;
    application.outcome
}

struct Application {
    /// What to show, until the system lets a window open.
    waiting: Option<(Scenario, Arc<Cast>)>,
    open: Option<OpenWindow>,
    outcome: anyhow::Result<()>,
}

struct OpenWindow {
    window: Arc<Window>,
    input: egui_winit::State,
    display: Display,
    workspace: Workspace,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, scenario: Scenario, cast: Arc<Cast>) -> anyhow::Result<Self> {
        let attributes = Window::default_attributes().with_title("Throng");
        let window =
            Arc::new(event_loop.create_window(attributes.with_inner_size(winit::dpi::LogicalSize::new(1280, 720)))?);
        let display = Display::new(window.clone())?;
        let gpu = &display.gpu;
        let (scale, largest) = (Some(window.scale_factor() as f32), Some(gpu.largest_picture() as usize));
        let input =
            egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, &window, scale, window.theme(), largest);
        let watched = Arc::downgrade(&window);
        let redraw = move || drop(watched.upgrade().inspect(|window| window.request_redraw()));
        let workspace =
            Workspace::new(Stage::new(gpu, display.format(), scenario, cast, Arc::new(redraw))?, gpu.is_software());
        Ok(Self { window, input, display, workspace })
    }

    /// In a slow frame a button can go down and up again, which egui would not take for a drag. So whatever follows
    /// a press waits for the next frame.
    fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        let is_press = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        if let Some(press) = input.events.iter().position(is_press) {
            self.input.egui_input_mut().events = input.events.split_off(press + 1);
            self.window.request_redraw();
        }
        input
    }

    /// Draws one frame, and returns when the next is due, if any is.
    fn redraw(&mut self) -> Option<Instant> {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.take_input(), |ui| self.workspace.ui(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT)?.repaint_delay;
        let is_shown = self.display.show(&context, output, |gpu, target| self.workspace.draw(gpu, target));
        // A hidden window waits for the system or the simulation to wake it.
        Instant::now().checked_add(delay).filter(|_| is_shown)
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((scenario, cast)) = self.waiting.take() else { return };
        match OpenWindow::new(event_loop, scenario, cast) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(open), StartCause::ResumeTimeReached { .. }) = (&self.open, cause) {
            open.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                event_loop.set_control_flow(open.redraw().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => open.window.request_redraw(),
            _ => {}
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
