//! The menus, and their shortcuts.

use super::{has_the_keys, is_typed};
use crate::editor::{self, Edit, Opening, Order};
use crate::scenario::rendering::{ColourBy, Stereo};
use crate::sim::Overlay;
use crate::ui::desk::Desk;
use crate::ui::dialogs::{Dialog, Gallery};
use crate::ui::files::{Files, Leaving, Purpose};
use crate::ui::form::{overlay_box, title};
use crate::ui::layout::{Layout, Pane};
use crate::ui::preferences::Preferences;
use crate::ui::theme;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Key, KeyboardShortcut, Modifiers, PopupCloseBehavior, ThemePreference, Ui};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    SaveAs,
    Redo,
    New,
    Gallery,
    Open,
    Save,
    Quit,
    Undo,
    SelectAll,
    Delete,
    Choose(Purpose),
}

const COMMAND: Modifiers = Modifiers::COMMAND;
const WITH_SHIFT: Modifiers = COMMAND.plus(Modifiers::SHIFT);
/// Those with Shift come first, as the others take it too. A menu shows an action's first.
const SHORTCUTS: [(Action, Modifiers, Key); 12] = [
    (Action::SaveAs, WITH_SHIFT, Key::S),
    (Action::Redo, WITH_SHIFT, Key::Z),
    (Action::Redo, COMMAND, Key::Y),
    (Action::New, COMMAND, Key::N),
    (Action::Gallery, COMMAND, Key::G),
    (Action::Open, COMMAND, Key::O),
    (Action::Save, COMMAND, Key::S),
    (Action::Quit, COMMAND, Key::Q),
    (Action::Undo, COMMAND, Key::Z),
    (Action::SelectAll, COMMAND, Key::A),
    (Action::Delete, Modifiers::NONE, Key::Delete),
    (Action::Delete, Modifiers::NONE, Key::Backspace),
];

pub(in crate::ui) fn menus(ui: &mut Ui, desk: &mut Desk, files: &mut Files, preferences: &mut Preferences) {
    let mut chosen = typed(ui).filter(|_| files.dialog.is_none());
    let mut item = |ui: &mut Ui, label: &str, action: Action, is_possible: bool| {
        let keys = SHORTCUTS
            .iter()
            .find(|it| it.0 == action)
            .map(|&(_, modifiers, key)| KeyboardShortcut::new(modifiers, key));
        let button = keys.iter().fold(Button::new(label), |button, it| button.shortcut_text(ui.format_shortcut(it)));
        chosen = chosen.or(ui.add_enabled(is_possible, button).clicked().then_some(action));
    };
    let config = || MenuConfig::new().style(theme::menu_style);
    let menu = |name: &str| MenuButton::from_button(Button::new(name).frame_when_inactive(false)).config(config());
    let stays_open = || config().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    menu("File").ui(ui, |ui| {
        [("New", Action::New), ("Gallery…", Action::Gallery), ("Open…", Action::Open)]
            .into_iter()
            .for_each(|(label, it)| item(ui, label, it, true));
        ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| recent(ui, preferences, files))
        });
        ui.separator();
        [("Save", Action::Save), ("Save as…", Action::SaveAs)]
            .into_iter()
            .for_each(|(label, it)| item(ui, label, it, !desk.is_attached()));
        ui.separator();
        let is_free = desk.errand.is_none() && desk.latest.has_floor() && !desk.is_attached();
        item(ui, "Save the run as a recording…", Action::Choose(Purpose::Recording), is_free && !desk.is_replay());
        item(ui, "Export trajectories…", Action::Choose(Purpose::Trajectories), is_free);
        item(ui, "Export measurements…", Action::Choose(Purpose::Measurements), is_free);
        ui.separator();
        item(ui, "Quit", Action::Quit, true);
    });
    menu("Edit").ui(ui, |ui| {
        for ((verb, action), step) in
            [("Undo", Action::Undo), ("Redo", Action::Redo)].into_iter().zip(&desk.latest.steps)
        {
            item(ui, &step.as_ref().map_or(verb.into(), |step| format!("{verb}: {step}")), action, step.is_some());
        }
        ui.separator();
        item(ui, "Select everyone", Action::SelectAll, true);
        item(ui, "Delete", Action::Delete, !desk.selection.is_empty());
    });
    menu("View").config(stays_open()).ui(ui, |ui| view(ui, desk, preferences));
    menu("Panels").ui(ui, |ui| panels(ui, &mut preferences.layout));
    if ui.add(Button::new("Help").frame_when_inactive(false)).on_hover_text("Mouse and keys (F1)").clicked()
        || is_typed(ui, Key::F1)
    {
        files.dialog = Some(Dialog::Help);
    }
    ui.separator();
    let gallery =
        ui.button("Gallery").on_hover_text("The scenarios that come with Throng").clicked().then_some(Action::Gallery);
    let new = ui.button("New").on_hover_text("Start with an empty world").clicked().then_some(Action::New);
    chosen.or(gallery).or(new).into_iter().for_each(|action| carry_out(action, ui, desk, files));
}

/// A text box keeps the keys that edit.
fn typed(ui: &Ui) -> Option<Action> {
    let is_for_editing = |action| matches!(action, Action::Undo | Action::Redo | Action::SelectAll | Action::Delete);
    let mut possible = SHORTCUTS.into_iter().filter(|&(action, ..)| has_the_keys(ui) || !is_for_editing(action));
    Some(possible.find(|&(_, modifiers, key)| ui.input_mut(|input| input.consume_key(modifiers, key)))?.0)
}

fn carry_out(action: Action, ui: &Ui, desk: &mut Desk, files: &mut Files) {
    match action {
        Action::New => files.leave(Leaving::Open(Opening::Empty)),
        Action::Gallery => files.dialog = Some(Dialog::Gallery(Gallery::new(ui.ctx()))),
        Action::Open => files.ask_for(Purpose::Open, desk),
        Action::Save | Action::SaveAs if desk.is_attached() => {}
        Action::Save => files.save(desk),
        Action::SaveAs => files.ask_for(Purpose::Save, desk),
        Action::Choose(purpose) => files.ask_for(purpose, desk),
        Action::Quit => files.leave(Leaving::Quit),
        Action::Undo => desk.orders.push(Order::Undo),
        Action::Redo => desk.orders.push(Order::Redo),
        Action::SelectAll => desk.selection.people = desk.moment.snapshot.ids.iter().copied().collect(),
        Action::Delete => desk.delete_selection(),
    }
}

fn recent(ui: &mut Ui, preferences: &Preferences, files: &mut Files) {
    for file in &preferences.recent {
        if ui
            .button(file.file_name().unwrap_or_default().to_string_lossy())
            .on_hover_text(file.display().to_string())
            .clicked()
        {
            files.leave(Leaving::Open(Opening::File(file.clone())));
        }
    }
}

fn view(ui: &mut Ui, desk: &mut Desk, preferences: &mut Preferences) {
    ui.weak("Overlays");
    for (name, overlay, help) in Overlay::ALL {
        let is_known = !desk.is_attached() || overlay.works_on_frames();
        ui.add_enabled_ui(is_known, |ui| overlay_box(ui, desk, overlay, &title(name), help));
    }
    ui.menu_button("Layer", |ui| {
        for (name, help) in desk.latest.clone().scenario.setup.layers() {
            overlay_box(ui, desk, Overlay::Layer(name), &title(name), help);
        }
    });
    ui.separator();
    let rendering = desk.latest.scenario.rendering.clone();
    ui.menu_button("Colour by", |ui| setting(ui, desk, "colour", rendering.colour, &ColourBy::ALL));
    ui.menu_button("Stereo", |ui| setting(ui, desk, "stereo", rendering.stereo, &Stereo::ALL));
    ui.separator();
    ui.menu_button("Theme", |ui| {
        for (theme, name) in [
            (ThemePreference::System, "As the system"),
            (ThemePreference::Light, "Light"),
            (ThemePreference::Dark, "Dark"),
        ] {
            ui.radio_value(&mut preferences.theme, theme, name);
        }
    });
    ui.menu_button("Size of the text", egui::gui_zoom::zoom_menu_buttons);
}

/// One of `[render]`, whose first choice is the default.
fn setting<T: PartialEq>(ui: &mut Ui, desk: &mut Desk, name: &str, present: T, all: &[(&str, T)]) {
    for (number, (choice, value)) in all.iter().enumerate() {
        if ui.radio(*value == present, title(choice)).clicked() {
            let key = editor::Key::of("render").then(name);
            desk.change(
                format!("Change {name}"),
                [if number == 0 { Edit::Remove(key) } else { Edit::Set(key, (*choice).into()) }],
            );
        }
    }
}

fn panels(ui: &mut Ui, layout: &mut Layout) {
    for (pane, help) in Pane::PANELS {
        let mut is_open = layout.has(pane);
        if ui.checkbox(&mut is_open, format!("{pane:?}")).on_hover_text(help).changed() {
            if is_open { layout.open(pane) } else { layout.close(pane) }
        }
    }
    ui.separator();
    if ui.button("Reset the layout").on_hover_text("Drag a panel by its tab to dock it elsewhere").clicked() {
        *layout = Layout::default();
    }
}
