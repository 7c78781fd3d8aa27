//! Edits the scripts and the shaders that are in use. Those that have no file are kept in the scenario.

mod text_box;

use crate::editor::{Edit, Key};
use crate::render::SHADERS;
use crate::ui::desk::{Desk, Source};
use crate::ui::form::{pick, plain};
use egui::{Align, Button, KeyboardShortcut, Layout, Modifiers, RichText, Ui};
use std::path::Path;
use text_box::text_box;

const APPLY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, egui::Key::Enter);
const NEW_SCRIPT: &str = "\
-- Returns the velocity that an agent should have in this step, in m/s.
range = 1
local push = parameter(\"push\", 8, 0, 30, \"how hard people keep apart, in 1/s\")

function steer(agent, world)
    local velocity = agent.preferred
    for _, other in agent.neighbours do
        local overlap = agent.radius + other.radius + 0.2 - other.distance
        if overlap > 0 then
            velocity -= other.offset:unit() * overlap * push
        end
    end
    return velocity
end
";

#[derive(Default)]
pub(super) struct CodePanel {
    chosen: String,
    /// The name of the one that was applied last, and its text then.
    applied: Option<(String, String)>,
}

/// The line that a message gives after the name of a file.
fn line_in(message: &str, name: &str) -> Option<usize> {
    let (_, after) = message.split_once(&format!("{}:", Path::new(name).file_name()?.display()))?;
    after.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

impl CodePanel {
    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let sources = desk.sources();
        let first =
            sources.iter().find(|it| it.name.ends_with(".lua") || it.name == "skinned.wgsl").or(sources.first());
        let Some(source) = sources.iter().find(|it| it.name == self.chosen).or(first) else {
            return drop(ui.spinner());
        };
        desk.drafts.retain(|name, draft| sources.iter().all(|it| it.name != *name || it.text != *draft));
        let mut is_to_apply = ui.input_mut(|input| input.consume_shortcut(&APPLY));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                is_to_apply |= self.toolbar(ui, desk, &sources, source)
            })
        });

        let shader_fault = desk.figures.as_ref().and_then(|figures| figures.shader_fault.as_deref());
        let refusal =
            desk.refusal.as_deref().filter(|_| self.applied.as_ref().is_some_and(|(name, _)| *name == source.name));
        let fault = refusal.or(if source.name.ends_with(".wgsl") { shader_fault } else { desk.fault() });
        let mut text = desk.drafts.get(&source.name).unwrap_or(&source.text).clone();
        egui::Panel::bottom("verdict").frame(egui::Frame::NONE.inner_margin(4)).show(ui, |ui| {
            match (fault, &source.file) {
                (Some(fault), _) => ui.label(RichText::new(fault).monospace().color(ui.visuals().error_fg_color)),
                _ if text != source.text => ui.weak("Not applied yet"),
                (None, Some(file)) => ui.weak(format!("In use. Apply saves {}", file.display())),
                (None, None) => ui.weak("In use. Changes are kept in the scenario"),
            }
        });
        let response = text_box(ui, &source.name, &mut text, fault.and_then(|fault| line_in(fault, &source.name)));
        let is_new = self.applied.as_ref().is_none_or(|(_, applied)| *applied != text);
        if text != source.text && (is_to_apply || response.lost_focus() && is_new) {
            desk.apply(source, &text);
            self.applied = Some((source.name.clone(), text.clone()));
        }
        if response.changed() {
            desk.drafts.insert(source.name.clone(), text);
        }
    }

    /// From right to left. Returns whether to apply the draft.
    fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk, sources: &[Source], source: &Source) -> bool {
        let new = ui.add_enabled(desk.crowd_key().is_some(), Button::new("New script"));
        if new
            .on_hover_text("A controller of your own: for those who are selected, or else for the chosen crowd")
            .clicked()
        {
            let is_free = |name: &String| {
                !desk.latest.scenario.rendering.code.contains_key(name) && !desk.latest.folder().join(name).exists()
            };
            self.chosen = (1_u32..).map(|number| format!("script-{number}.lua")).find(is_free).unwrap_or_default();
            desk.adjust("Add a script", [Edit::Set(Key::of("code").then(&*self.chosen), NEW_SCRIPT.into())]);
            desk.give("Add a script", "controller", self.chosen.as_str().into());
        }
        let is_changed = desk.latest.scenario.rendering.code.contains_key(&source.name)
            && SHADERS.iter().any(|(name, _)| *name == source.name);
        let has_draft = desk.drafts.contains_key(&source.name);
        let revert = ui.add_enabled(has_draft || is_changed, Button::new("Revert"));
        if revert.on_hover_text("Go back to the text in use, or to the one that came with Throng").clicked() {
            (self.applied, desk.refusal) = (None, None);
            desk.drafts.remove(&source.name);
            if is_changed {
                desk.change(format!("Revert {}", source.name), [Edit::Remove(Key::of("code").then(&*source.name))]);
            }
        }
        let apply = ui.add_enabled(has_draft, Button::new("Apply")).on_hover_text(ui.format_shortcut(&APPLY));
        let (_, picked) = ui
            .with_layout(Layout::left_to_right(Align::Center), |ui| {
                pick(ui, &source.name, || plain(sources.iter().map(|it| &it.name)))
            })
            .inner;
        picked.into_iter().for_each(|name| self.chosen = name);
        apply.clicked()
    }
}
