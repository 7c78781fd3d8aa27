//! Asks for what a trajectory file does not say of itself.

use super::Chooser;
use crate::editor::Opening;
use crate::input::InputError;
use crate::record::trajectories::{QUESTION, UNITS};
use crate::scenario::ScenarioLoader;
use crate::ui::desk::Desk;
use crate::ui::files::{Files, Leaving, Purpose};
use crate::ui::form::row;
use egui::{Button, RichText, TextEdit, Ui};
use std::io::Read;
use std::path::PathBuf;

/// Of the file's start, in lines.
const SHOWN: usize = 6;

pub(in crate::ui) struct Import {
    file: PathBuf,
    start: String,
    /// With what the command line gave.
    loader: ScenarioLoader,
    avatar: Option<PathBuf>,
    /// Keys of `[replay]`, each with the answer so far. None is filled in, as that would be a guess.
    questions: Vec<(String, String)>,
    walls: Option<PathBuf>,
    chooser: Option<Chooser>,
}

impl Import {
    /// If an `opening` has failed for want of an answer.
    pub fn for_error(error: &anyhow::Error, opening: &Opening, usual: &ScenarioLoader) -> Option<Self> {
        let keys = error.downcast_ref::<InputError>()?.key.as_ref()?.strip_prefix(QUESTION)?;
        let (file, loader, avatar) = match opening.clone() {
            Opening::File(file) => (file, usual.clone(), None),
            Opening::Changed(file, loader, avatar) => (file, *loader, avatar),
            Opening::Empty | Opening::Rescued(_) | Opening::Attached(_) => return None,
        };
        let mut bytes = Vec::new();
        std::fs::File::open(&file).ok()?.take(2048).read_to_end(&mut bytes).ok()?;
        let lines = Vec::from_iter(
            String::from_utf8_lossy(&bytes).lines().take(SHOWN).map(|line| line.replace(char::is_control, " ")),
        );
        let questions = keys.split(',').map(|key| (key.into(), String::new())).collect();
        Some(Self { start: lines.join("\n"), walls: None, chooser: None, file, loader, avatar, questions })
    }

    /// Returns whether it is answered.
    pub fn ui(&mut self, ui: &mut Ui, files: &mut Files, desk: &mut Desk) -> bool {
        if let Some(chooser) = &mut self.chooser {
            // Cancel and Escape close the chooser alone.
            let shown = ui.scope_builder(egui::UiBuilder::new().closable(), |ui| chooser.ui(ui));
            let is_escaped = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
            self.chooser.take_if(|_| shown.inner.is_some() || is_escaped || shown.response.should_close());
            self.walls = shown.inner.or(self.walls.take());
            return false;
        }
        ui.set_width(440.0);
        ui.heading(format!("How is {} to be read?", self.file.file_name().unwrap_or_default().to_string_lossy()));
        ui.label("It does not say, and Throng does not guess. It begins:");
        egui::Frame::group(ui.style()).show(ui, |ui| {
            self.start
                .lines()
                .for_each(|line| drop(ui.add(egui::Label::new(RichText::new(line).monospace()).truncate())));
        });
        for (key, answer) in &mut self.questions {
            let text = |answer, hint| TextEdit::singleline(answer).hint_text(hint).desired_width(f32::INFINITY);
            match &**key {
                "unit" => row(ui, "Unit", "", |ui| {
                    let buttons = UNITS.map(|(name, _)| ui.selectable_value(answer, name.into(), name));
                    buttons.into_iter().reduce(|all, one| all | one).expect("there are units")
                }),
                "fps" => row(ui, "Frame rate", "how far the frame numbers rise in a second", |ui| {
                    ui.add(text(answer, "such as 16 or 25"))
                }),
                _ => row(ui, "Columns", "their names, in order", |ui| ui.add(text(answer, "such as id,frame,x,y,z"))),
            };
        }
        let plan = self
            .walls
            .as_ref()
            .and_then(|it| it.file_name())
            .map_or("Choose a floor plan…".into(), |it| it.to_string_lossy());
        if row(ui, "Walls", "they are optional", |ui| ui.button(plan)).clicked() {
            self.chooser = Some(Chooser::new(Purpose::Walls, &self.file));
        }
        ui.add_space(8.0);
        let is_answered = self.questions.iter().all(|(_, answer)| !answer.trim().is_empty());
        let [open, cancel] = ui
            .horizontal(|ui| {
                [ui.add_enabled(is_answered, Button::new("Open")).clicked(), ui.button("Cancel").clicked()]
            })
            .inner;
        if open {
            match self.opening() {
                Ok(opening) => files.leave_now(Leaving::Open(opening), desk),
                Err(error) => desk.refusal = Some(error.to_string()),
            }
        }
        open || cancel
    }

    fn opening(&self) -> Result<Opening, InputError> {
        let mut loader = self.walls.iter().try_fold(self.loader.clone(), |loader, plan| loader.with_world_of(plan))?;
        for (key, answer) in &self.questions {
            loader = loader
                .set(&format!("replay.{key}"), &if key == "fps" { answer.replace(',', ".") } else { answer.clone() });
        }
        Ok(Opening::Changed(self.file.clone(), loader.into(), self.avatar.clone()))
    }
}
