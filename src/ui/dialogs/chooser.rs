//! Asks for a file. It is drawn in the window, as many machines that run Throng have no desktop to ask.

use crate::ui::files::Purpose;
use egui::{Button, Key, ScrollArea, TextEdit, Ui};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(in crate::ui) struct Chooser {
    pub purpose: Purpose,
    folder: PathBuf,
    /// Folders first, each with whether it is one.
    entries: Vec<(bool, String)>,
    /// It may be a whole path.
    name: String,
    is_new: bool,
    /// What the desktop's own dialog answers, once that is asked.
    answer: Arc<OnceLock<Option<PathBuf>>>,
}

impl Chooser {
    /// It starts beside the open `scenario`.
    pub fn new(purpose: Purpose, scenario: &Path) -> Self {
        let ending = if purpose == Purpose::Measurements { "-measured" } else { "" };
        let stem = scenario.file_stem().filter(|_| purpose.writes()).map(|stem| stem.to_string_lossy());
        let name = stem.map(|stem| format!("{stem}{ending}.{}", purpose.extensions()[0])).unwrap_or_default();
        let mut chooser =
            Self { purpose, folder: PathBuf::new(), entries: Vec::new(), name, is_new: true, answer: Arc::default() };
        chooser.enter(std::path::absolute(scenario).unwrap_or_default().parent().unwrap_or(Path::new(".")));
        chooser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let entry = |path: PathBuf| Some((path.is_dir(), path.file_name()?.to_str()?.to_owned()));
        self.entries = paths.filter(|path| path.is_dir() || self.purpose.takes(path)).filter_map(entry).collect();
        self.entries.retain(|(_, name)| !name.starts_with('.'));
        self.entries.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
        self.entries.splice(..0, self.folder.parent().map(|_| (true, "..".into())));
    }

    /// A file that is written gets its extension.
    fn completed(&self, path: PathBuf) -> PathBuf {
        match self.purpose.writes() && !path.is_dir() && !self.purpose.takes(&path) {
            true => path.with_added_extension(self.purpose.extensions()[0]),
            false => path,
        }
    }

    fn path(&self) -> PathBuf {
        let name = self.name.trim().trim_matches('"');
        let home = name.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        self.completed(home.unwrap_or_else(|| self.folder.join(name)))
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_width(520.0_f32.min(ui.content_rect().width() - 60.0).max(100.0));
        ui.heading(self.purpose.title());
        ui.add(egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak()).truncate());
        let mut is_confirmed = self.list(ui);
        let label = ui.label("File name");
        let mut name = TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.is_new) {
            name.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&name.galley)));
            name.state.store(ui.ctx(), name.response.id);
            name.response.request_focus();
        }
        let (path, is_entered) = (
            self.path(),
            name.response.response.labelled_by(label.id).lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)),
        );
        let (verb, is_possible) = match () {
            _ if path.is_dir() => (if self.purpose.writes() { "Save" } else { "Open" }, !self.name.is_empty()),
            _ if self.purpose.replaces_any(&path) => ("Replace", true),
            _ if self.purpose.writes() => ("Save", true),
            _ => ("Open", path.is_file()),
        };
        // Only the button replaces a file.
        is_confirmed = (is_confirmed || is_entered) && is_possible && verb != "Replace";
        self.is_new = is_entered;
        ui.horizontal(|ui| {
            is_confirmed |= ui.add_enabled(is_possible, Button::new(verb)).clicked();
            ui.button("Cancel").clicked().then(|| ui.close());
            ui.button("System dialog…").clicked().then(|| self.ask_the_desktop(ui.ctx()));
            match verb {
                "Replace" => drop(ui.colored_label(ui.visuals().warn_fg_color, "There is a file of this name.")),
                _ if !is_possible && !self.name.is_empty() => drop(ui.weak("There is no such file.")),
                _ => {}
            }
        });
        if is_confirmed && path.is_dir() {
            self.name.clear();
            self.enter(&path);
            return None;
        }
        is_confirmed.then_some(path).or_else(|| Some(self.completed(self.answer.get()?.clone()?)))
    }

    /// Returns whether a file is double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (height, mut clicked) = ((ui.content_rect().height() - 260.0).clamp(40.0, 280.0), None);
        egui::Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
            area.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
                for (is_folder, name) in &self.entries[rows] {
                    let row = Button::selectable(
                        *name == self.name,
                        format!("{}  {name}", if *is_folder { "🗀" } else { "🗋" }),
                    );
                    let row = ui.add(row.right_text("").truncate().min_size(egui::vec2(ui.available_width(), 0.0)));
                    clicked =
                        clicked.take().or(row.clicked().then(|| (*is_folder, name.clone(), row.double_clicked())));
                }
            });
        });
        match &clicked {
            Some((true, name, _)) => self.enter(&self.folder.join(name)),
            Some((false, name, _)) => self.name.clone_from(name),
            None => {}
        }
        matches!(clicked, Some((false, _, true)))
    }

    fn ask_the_desktop(&mut self, context: &egui::Context) {
        let dialog = rfd::AsyncFileDialog::new().set_title(self.purpose.title()).set_directory(&self.folder);
        let dialog = dialog.add_filter(self.purpose.extensions().join(", "), self.purpose.extensions());
        let asking: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match () {
            _ if self.purpose.writes() => Box::pin(dialog.set_file_name(&self.name).save_file()),
            _ => Box::pin(dialog.pick_file()),
        };
        self.answer = Arc::default();
        let (answer, context) = (self.answer.clone(), context.clone());
        std::thread::spawn(move || {
            answer.get_or_init(|| pollster::block_on(asking).map(|file| file.path().into()));
            context.request_repaint();
        });
    }
}
