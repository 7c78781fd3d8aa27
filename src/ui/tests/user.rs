//! Someone at the window.

use crate::editor::Opening;
use crate::scenario::ScenarioLoader;
use crate::ui::app::App;
use crate::ui::desk::Desk;
use crate::ui::painter::Studio;
use crate::ui::viewport::View;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use glam::DVec2;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A hall that 60 people cross from west to east.
pub const HALL: &str = r#"# A hall.
room = { area = [0, 0, 30, 12] }
exit = { name = "east", area = [29, 0, 30, 12] }

[[crowd]]
name = "walkers"
count = 60 # A coachful.
area = [1, 3, 7, 9]
goals = { exit = "east" }
"#;

pub struct User {
    pub window: Harness<'static, Option<App>>,
    /// For their files, and the window's own.
    pub home: Rc<TempDir>,
}

impl User {
    /// With a scenario of this text open and paused at its start.
    pub fn on(text: &str) -> Self {
        let mut user = Self::starting(text, ScenarioLoader::new());
        user.settle();
        user.click("⏸ Pause");
        user.click("Reset");
        user.settle();
        assert_eq!(user.desk().moment.snapshot.step, 0);
        user
    }

    pub fn starting(text: &str, loader: ScenarioLoader) -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        std::fs::write(home.path().join("given.toml"), text).unwrap();
        Self::at(home, loader)
    }

    pub fn at(home: Rc<TempDir>, loader: ScenarioLoader) -> Self {
        let folder = home.path().to_owned();
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.ui(ui),
            None => {
                let opening = Opening::File(folder.join("given.toml"));
                *app = Some(App::new(ui.ctx(), Studio::apart().unwrap(), &loader, opening, folder.join("home")));
            }
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1);
        Self { window: builder.build_ui_state(frame, None), home }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn app(&self) -> &App {
        self.window.state().as_ref().unwrap()
    }

    pub fn desk(&self) -> &Desk {
        self.app().desk.as_ref().unwrap()
    }

    pub fn text(&self) -> String {
        self.desk().latest.scenario.text.to_string()
    }

    pub fn wait_until(&mut self, what: &str, mut has_happened: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        self.window.run_steps(2);
        while !has_happened(self) {
            let refusal = self.app().desk.as_ref().and_then(|desk| desk.refusal.as_ref());
            assert!(start.elapsed().as_secs() < 120, "waited in vain for {what}: {refusal:?} {:?}", self.app().failure);
            std::thread::sleep(Duration::from_millis(10));
            self.window.step();
        }
    }

    pub fn wait_for(&mut self, what: &str, mut has_happened: impl FnMut(&Desk) -> bool) {
        self.wait_until(what, |user| user.app().desk.as_ref().is_some_and(&mut has_happened));
    }

    /// Until every edit, step and rewind has reached the simulation, and come back to the window.
    pub fn settle(&mut self) {
        self.wait_for("the edits", |desk| !desk.is_busy && !desk.is_behind());
        // Requests are served in turn. Footage is shown only after all that came together, hence the second.
        for _ in 0..2 {
            let answer = self.desk().simulation.journal();
            self.wait_until("the simulation", |_| !matches!(answer.try_recv(), Err(TryRecvError::Empty)));
        }
        self.window.run_steps(2);
    }

    pub fn sees(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    pub fn wait_to_see(&mut self, words: &str) {
        self.wait_until(words, |user| user.sees(words));
        // What has just appeared finds its place in the next frames, and a click before that would miss.
        self.window.run_steps(2);
    }

    /// Of several with one name, the last is on top.
    pub fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        self.window.get_all_by_label(name).next_back().unwrap()
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.window.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    /// With one point, it is a click.
    pub fn stroke(&mut self, button: PointerButton, points: &[Pos2]) {
        self.window.hover_at(points[0]);
        self.button(points[0], button, true);
        for (ends, step) in points.windows(2).flat_map(|ends| (1..=4_u8).map(move |step| (ends, step))) {
            self.window.hover_at(ends[0].lerp(ends[1], f32::from(step) / 4.0));
        }
        self.button(points[points.len() - 1], button, false);
        self.window.run_steps(4);
    }

    pub fn click(&mut self, name: &str) {
        self.stroke(PointerButton::Primary, &[self.widget(name).rect().center()]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(4);
    }

    /// Replaces what is in the text box that has the keys.
    pub fn write(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Text(text.into()));
        self.window.run_steps(2);
    }

    pub fn set(&mut self, name: &str, value: f64) {
        self.window.get_all_by_role_and_label(Role::SpinButton, name).next().unwrap().set_value_accesskit(value);
        self.settle();
    }

    pub fn pick(&mut self, list: &str, option: &str) {
        self.click(list);
        self.window.get_all_by_role_and_label(Role::Button, option).next_back().unwrap().scroll_to_me();
        self.window.run_steps(12);
        let option = self.window.get_all_by_role_and_label(Role::Button, option).next_back().unwrap().rect();
        self.stroke(PointerButton::Primary, &[option.center()]);
        self.settle();
    }

    pub fn open_panel(&mut self, name: &str) {
        self.click("Panels");
        self.click(name);
    }

    /// Uses a tool along points of the ground.
    pub fn draw(&mut self, tool: &str, points: &[[f64; 2]]) {
        self.stroke(
            PointerButton::Primary,
            &[self.window.get_by_role_and_label(Role::RadioButton, tool).rect().center()],
        );
        let view = View::new(self.desk(), self.widget("The scene").rect());
        let points = Vec::from_iter(points.iter().map(|&point| view.on_screen(point.into()).unwrap()));
        assert!(points.iter().all(|&point| view.screen.contains(point)), "{points:?} is out of view");
        self.stroke(PointerButton::Primary, &points);
        self.settle();
    }

    pub fn look_down(&mut self) {
        self.click("Top");
        self.press(Modifiers::NONE, Key::F);
    }

    /// In the scenario's coordinates.
    pub fn people(&self) -> Vec<DVec2> {
        let snapshot = &self.desk().moment.snapshot;
        snapshot.positions.iter().map(|feet| snapshot.origin + feet.truncate().as_dvec2()).collect()
    }

    pub fn play_to_the_end(&mut self) {
        self.set("Speed", 32.0);
        self.click("▶ Play");
        self.wait_for("the end", Desk::is_finished);
    }

    pub fn save_as(&mut self, name: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.choose_file(name);
    }

    pub fn choose_file(&mut self, name: &str) {
        self.write(&self.path(name).to_string_lossy());
        self.press(Modifiers::NONE, Key::Enter);
        self.settle();
    }
}
