//! The event loop.

use super::app::App;
use super::display::Display;
use crate::editor::Opening;
use crate::scenario::ScenarioLoader;
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

/// Shows a scenario, already playing, until the window is closed. The loop's own events are times to draw a frame at.
pub(crate) fn run(event_loop: EventLoop<Instant>, loader: ScenarioLoader, opening: Opening) -> anyhow::Result<()> {
    let mut application =
        Application { waiting: Some((loader, opening, event_loop.create_proxy())), open: None, outcome: Ok(()) };
    event_loop.run_app(&mut application)?;
    application.outcome
}

type Launch = (ScenarioLoader, Opening, EventLoopProxy<Instant>);

struct Application {
    /// What to show, until the system lets a window open.
    waiting: Option<Launch>,
    open: Option<OpenWindow>,
    outcome: anyhow::Result<()>,
}

struct OpenWindow {
    window: Arc<Window>,
    input: egui_winit::State,
    display: Display,
    app: App,
    title: String,
    /// Whether the last frame could be shown. A hidden window waits for the system to wake it.
    is_shown: bool,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, (loader, opening, proxy): Launch) -> anyhow::Result<Self> {
        let size = event_loop.primary_monitor().map(|screen| screen.size().to_logical::<u32>(screen.scale_factor()));
        let size = size.map_or([1280, 720], |it| [(it.width * 4 / 5).max(1280), (it.height * 4 / 5).max(720)]);
        let attributes = Window::default_attributes()
            .with_title("Throng")
            .with_inner_size(winit::dpi::LogicalSize::<u32>::from(size));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let (display, context) = (Display::new(window.clone())?, egui::Context::default());
        context.set_request_repaint_callback(move |wish| {
            // The loop may have ended.
            Instant::now().checked_add(wish.delay).into_iter().for_each(|time| _ = proxy.send_event(time));
        });
        let home = dirs::config_dir().unwrap_or_else(std::env::temp_dir).join("throng");
        let app = App::new(&context, display.studio.clone(), &loader, opening, home);
        let (scale, largest) = (Some(window.scale_factor() as f32), Some(display.largest_picture() as usize));
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, window.theme(), largest);
        Ok(Self { window, input, display, app, title: String::new(), is_shown: true })
    }

    /// In a slow frame a button can go down and up again, and the pointer can move on. egui would miss the drag, or
    /// end it in the wrong place. So a press ends a frame's input, and a release gets a frame of its own.
    fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        let end = input.events.iter().enumerate().find_map(|(number, event)| match event {
            egui::Event::PointerButton { pressed: true, .. } => Some(number + 1),
            egui::Event::PointerButton { pressed: false, .. } => Some(number.max(1)),
            // What has the keys changes with these.
            egui::Event::Key { key: egui::Key::Escape | egui::Key::Enter, .. } => Some(number + 1),
            _ => None,
        });
        if let Some(end) = end {
            self.input.egui_input_mut().events = input.events.split_off(end);
            self.window.request_redraw();
        }
        input
    }

    /// Draws one frame, and returns when the next is due, if any is.
    fn redraw(&mut self) -> anyhow::Result<Option<Instant>> {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.take_input(), |ui| self.app.ui(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        if std::mem::replace(&mut self.title, self.app.title()) != self.title {
            self.window.set_title(&self.title);
        }
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        self.is_shown = self.display.show(&context, output)?;
        Ok(delay.and_then(|delay| Instant::now().checked_add(delay)).filter(|_| self.is_shown))
    }
}

impl ApplicationHandler<Instant> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.waiting.take().map(|launch| OpenWindow::new(event_loop, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (Some(open), StartCause::ResumeTimeReached { .. }) = (&self.open, cause) {
            event_loop.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, time: Instant) {
        let is_sooner = !matches!(event_loop.control_flow(), ControlFlow::WaitUntil(due) if due <= time);
        if is_sooner && self.open.as_ref().is_some_and(|open| open.is_shown) {
            event_loop.set_control_flow(ControlFlow::WaitUntil(time));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CloseRequested => {
                open.app.close();
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::RedrawRequested => {
                match open.redraw() {
                    Ok(due) => event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
                    // The session is not closed, so what it has kept for a crash stays.
                    Err(error) => {
                        self.outcome =
                            Err(anyhow::anyhow!("{error:#}. Throng offers any unsaved work when it next starts"));
                        return event_loop.exit();
                    }
                }
                if open.app.files.has_quit {
                    self.outcome = open.app.failure.take().map_or(Ok(()), Err);
                    event_loop.exit();
                }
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
