//! The widgets that panels are made of, and rows of them that edit one table of the scenario.

use super::desk::Desk;
use crate::editor::values::number;
use crate::editor::{Edit, Key};
use crate::scenario::tree::Node;
use crate::sim::{Overlay, Parameter};
use egui::{Align, Color32, ComboBox, Id, Label, Layout, Response, Sense, Slider, SliderClamping, TextEdit, Ui, vec2};
use std::time::Duration;
use toml_edit::Value;

/// In points.
const LABEL_WIDTH: f32 = 108.0;
const VALUE_WIDTH: f32 = 76.0;

/// "12,345".
pub(super) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub(super) fn milliseconds(time: Duration) -> String {
    format!("{:.*} ms", if time.as_millis() < 100 { 2 } else { 0 }, time.as_secs_f64() * 1000.0)
}

/// "Time horizon" for `time_horizon`.
pub(super) fn title(name: &str) -> String {
    sentence(&name.replace(['_', '.'], " "))
}

/// With a capital letter at its start.
pub(super) fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn swatch(ui: &mut Ui, [red, green, blue]: [u8; 3]) {
    let (square, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    ui.painter().rect_filled(square, 2.0, Color32::from_rgb(red, green, blue));
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.strong(text);
}

/// For rows of plain text: each has this `height`, with a `gap` between them, in points.
pub(super) fn tighten(ui: &mut Ui, height: f32, gap: f32) {
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (height, gap);
}

/// The box that shows and hides an overlay.
pub(super) fn overlay_box(ui: &mut Ui, desk: &mut Desk, overlay: Overlay, label: &str, help: &str) {
    let mut is_on = desk.aids.overlays.contains(&overlay);
    if ui.checkbox(&mut is_on, label).on_hover_text(sentence(help)).changed() {
        desk.aids.show(overlay, is_on);
    }
}

/// A label, and beside it the widget that `add` makes. The `help` is a tooltip for both.
pub(super) fn row(ui: &mut Ui, name: &str, help: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let row = ui.horizontal(|ui| {
        let label = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 20.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(Label::new(name).truncate())
        });
        let widget = add(ui).labelled_by(label.inner.id);
        if !help.is_empty() {
            [label.inner, widget.clone()].into_iter().for_each(|it| drop(it.on_hover_text(sentence(help))));
        }
        widget
    });
    row.inner
}

pub(super) fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) {
    row(ui, name, "", |ui| ui.add(Label::new(value.into()).wrap()));
}

/// A row with a slider for a declared parameter. The value `gap` reads as "none".
fn slider(ui: &mut Ui, name: &str, parameter: &Parameter, value: &mut f64, gap: Option<f64>) -> Response {
    let is_none = gap == Some(*value);
    let Parameter { unit, range, help, is_whole, .. } = parameter;
    let (low, high, unit) =
        (*range.start(), *range.end(), if unit.is_empty() { String::new() } else { format!(" {unit}") });
    let smallest = if *is_whole { 1.0 } else { (parameter.default.abs() / 20.0).max(0.01) };
    row(ui, name, &format!("{help}\nFrom {low} to {high}{unit}"), |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x).max(12.0);
        ui.spacing_mut().interact_size.x = VALUE_WIDTH;
        let slider = Slider::new(value, range.clone())
            .logarithmic(low >= 0.0 && high > 100.0 * low.max(smallest / 2.0) && high > 1.0);
        let slider = slider.smallest_positive(smallest).clamping(SliderClamping::Edits).update_while_editing(false);
        let slider = if *is_whole {
            slider.fixed_decimals(0)
        } else {
            slider.max_decimals(3).custom_formatter(|it, _| tidy(it))
        };
        ui.add(if is_none { slider.custom_formatter(|_, _| "none".into()) } else { slider.suffix(unit) })
    })
}

/// To three or four figures.
pub(super) fn tidy(value: f64) -> String {
    let scale = if value.abs() >= 100.0 {
        10.0
    } else if value.abs() >= 1.0 {
        100.0
    } else {
        1000.0
    };
    ((value * scale).round() / scale).to_string()
}

/// A list of names, each with its help. Returns the one that is picked, unless that is the `present` one.
pub(super) fn pick(
    ui: &mut Ui,
    present: &str,
    options: impl FnOnce() -> Vec<(String, String)>,
) -> (Response, Option<String>) {
    let mut picked = None;
    let list = ComboBox::from_id_salt(ui.next_auto_id()).selected_text(present).width(ui.available_width()).truncate();
    let list = list.height(360.0).show_ui(ui, |ui| {
        for (name, help) in options() {
            let item = ui.selectable_label(name == present, &name);
            let item = if help.is_empty() { item } else { item.on_hover_text(sentence(&help)) };
            picked = picked.take().or((item.clicked() && name != present).then_some(name));
        }
    });
    (list.response, picked)
}

/// The same in a row.
pub(super) fn choice(
    ui: &mut Ui,
    name: &str,
    help: &str,
    present: &str,
    options: impl FnOnce() -> Vec<(String, String)>,
) -> Option<String> {
    let mut picked = None;
    row(ui, name, help, |ui| {
        let response;
        (response, picked) = pick(ui, present, options);
        response
    });
    picked
}

/// Options that need no help.
pub(super) fn plain<T: ToString>(names: impl IntoIterator<Item = T>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name.to_string(), String::new())).collect()
}

/// Lets `edit` change a copy of `value`. The copy is shown in its place for as long as the edit is on its way.
pub(super) fn held<T: Clone + Send + Sync + 'static>(
    ui: &mut Ui,
    id: Id,
    is_busy: bool,
    value: T,
    edit: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> (Response, T) {
    let kept = ui.data(|data| data.get_temp::<T>(id));
    let is_kept = kept.is_some();
    let mut value = kept.unwrap_or(value);
    let response = edit(ui, &mut value);
    if response.changed() || is_kept && (is_busy || response.dragged() || response.has_focus()) {
        ui.data_mut(|data| _ = data.insert_temp(id, value.clone()));
    } else if is_kept {
        ui.data_mut(|data| data.remove::<T>(id));
        ui.request_repaint();
    }
    (response, value)
}

/// Edits the table at `key`.
pub(super) struct Form<'a> {
    pub desk: &'a mut Desk,
    pub key: Key,
    /// What writes the table out, if the scenario leaves it to its defaults.
    pub prelude: Vec<Edit>,
}

impl<'a> Form<'a> {
    pub fn new(desk: &'a mut Desk, key: Key) -> Self {
        Self { desk, key, prelude: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.key.join(name).find(&self.desk.latest.tree)
    }

    pub fn text_of(&self, name: &str) -> Option<String> {
        self.get(name).and_then(Node::text).map(Into::into)
    }

    pub fn edit(&mut self, name: &str, edits: impl IntoIterator<Item = Edit>) {
        let label = format!("Change {}", title(name).to_lowercase());
        self.desk.adjust(label, self.prelude.clone().into_iter().chain(edits));
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.edit(name, [Edit::Set(self.key.join(name), value.into())]);
    }

    pub fn unset(&mut self, name: &str) {
        self.edit(name, [Edit::Remove(self.key.join(name))]);
    }

    /// Its name is that of the key, and its default stands for a value that is not written.
    pub fn number(&mut self, ui: &mut Ui, parameter: &Parameter) {
        self.labelled(ui, &title(&parameter.name), parameter);
    }

    pub fn labelled(&mut self, ui: &mut Ui, label: &str, parameter: &Parameter) {
        if let Some(value) = self.slide(ui, label, parameter, None) {
            self.set(&parameter.name, number(value));
        }
    }

    /// One whose default means that the key is left out.
    pub fn optional(&mut self, ui: &mut Ui, label: &str, parameter: &Parameter) {
        match self.slide(ui, label, parameter, Some(parameter.default)) {
            Some(value) if value == parameter.default => self.unset(&parameter.name),
            Some(value) => self.set(&parameter.name, number(value)),
            None => {}
        }
    }

    fn slide(&self, ui: &mut Ui, label: &str, parameter: &Parameter, gap: Option<f64>) -> Option<f64> {
        let value = self.get(&parameter.name).and_then(Node::number).unwrap_or(parameter.default);
        let id = ui.scope_id().with(self.key.join(&parameter.name));
        let (response, value) =
            held(ui, id, self.desk.is_busy, value, |ui, value| slider(ui, label, parameter, value, gap));
        response.changed().then_some(value)
    }

    /// A row for each that a controller, a representation or a generator declares.
    pub fn parameters(&mut self, ui: &mut Ui, parameters: &[Parameter]) {
        const NONE: &str = "(none)";
        for parameter in parameters {
            let Parameter { name, help, .. } = parameter;
            if parameter.is_crowd {
                let crowds = self.desk.latest.scenario.setup.crowds.iter().map(|crowd| crowd.name.as_str());
                let present = self.text_of(name).unwrap_or(NONE.into());
                match choice(ui, &title(name), help, &present, || plain([NONE].into_iter().chain(crowds))).as_deref() {
                    Some(NONE) => self.unset(name),
                    Some(crowd) => self.set(name, crowd),
                    None => {}
                }
            } else {
                let is_possible = parameter.needs.is_none_or(|other| self.get(other).is_some());
                ui.add_enabled_ui(is_possible, |ui| self.number(ui, parameter));
            }
        }
    }

    pub fn truth(&mut self, ui: &mut Ui, name: &str, label: &str, help: &str, mut is_so: bool) {
        if ui.checkbox(&mut is_so, label).on_hover_text(help).changed() {
            self.set(name, is_so);
        }
    }

    pub fn name(&mut self, ui: &mut Ui, present: &str) {
        let edit = |ui: &mut Ui, name: &mut String| {
            row(ui, "Name", "", |ui| ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY)))
        };
        let (response, name) = held(ui, ui.scope_id().with(&self.key), self.desk.is_busy, present.to_owned(), edit);
        if response.lost_focus() && name != present && !name.trim().is_empty() {
            self.desk.change("Rename", [Edit::Rename(self.key.clone(), name)]);
        }
    }
}
