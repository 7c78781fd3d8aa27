//! What the left button does in the scene.

mod brush;
mod ground;
mod hand;
mod hazard;
mod look;
mod measure;
mod openings;
mod plan;
mod populate;
mod route;
mod select;
mod structures;

use super::desk::{Desk, Mode};
use super::viewport::{FLYING_KEYS, Sketch};
use egui::{Button, Color32, CursorIcon, Key, Label, Response, RichText, Role, ScrollArea, TextStyle, Ui, WidgetInfo};
use hand::{Grip, Hand};

pub(super) use plan::set_plan;

/// A way to change the scenario with the mouse.
trait Tool {
    fn about(&self) -> About;

    /// Its settings, in the row above the scene.
    fn options(&mut self, _ui: &mut Ui, _desk: &Desk) {}

    /// Is called in each frame while it is the chosen one. It shows what it would do, and asks `desk` for changes.
    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk);

    /// Drops what it has begun, and returns whether there was any.
    fn cancel(&mut self) -> bool {
        false
    }

    /// Why it cannot be used now.
    fn obstacle(&self, desk: &Desk) -> Option<&'static str> {
        (!desk.latest.has_floor()).then_some(NO_ROOM)
    }

    fn suits_a_replay(&self) -> bool {
        false
    }
}

/// With the gap after it, in points.
const SEPARATOR_WIDTH: f32 = 12.0;

const NO_ROOM: &str = "Draw a room first";
const ONLY_WATCHING: &str = "This window only watches the run";

fn obstacle_to(tool: &dyn Tool, desk: &Desk) -> Option<&'static str> {
    match desk.is_replay() && !tool.suits_a_replay() {
        true if desk.is_attached() => Some(ONLY_WATCHING),
        true => Some("A replay has happened already"),
        false => tool.obstacle(desk),
    }
}

struct About {
    icon: &'static str,
    name: &'static str,
    key: Key,
    hint: &'static str,
    /// Whether its points keep to the grid and to other things.
    snaps: bool,
}

/// The places of the tools that others hand over to.
const LOOK: usize = 0;
const ROOM: usize = 2;
/// Those that start a group.
const GROUPS: [usize; 3] = [ROOM, 7, 12];

pub(super) struct Toolbox {
    tools: Vec<Box<dyn Tool>>,
    chosen: usize,
    is_snapping: bool,
    grip: Grip,
    /// One that has no room beside its tool's options, and goes to the foot of the scene.
    long_hint: Option<&'static str>,
}

impl Toolbox {
    pub fn new() -> Self {
        let tools: Vec<Box<dyn Tool>> = vec![
            Box::new(look::Look),
            Box::<select::Select>::default(),
            Box::new(structures::Room),
            Box::<structures::Wall>::default(),
            Box::<structures::Obstacle>::default(),
            Box::new(openings::DOOR),
            Box::new(openings::EXIT),
            Box::<brush::Paint>::default(),
            Box::<populate::Fill>::default(),
            Box::<brush::Erase>::default(),
            Box::<populate::Source>::default(),
            Box::<route::Route>::default(),
            Box::<hazard::Hazard>::default(),
            Box::<ground::Ground>::default(),
            Box::<measure::Measure>::default(),
            Box::<plan::ScalePlan>::default(),
        ];
        Self { tools, chosen: LOOK, is_snapping: true, grip: Grip::default(), long_hint: None }
    }

    /// Takes up the one that a newly opened scenario calls for.
    pub fn start_on(&mut self, desk: &Desk) {
        self.choose(if desk.latest.has_floor() { LOOK } else { ROOM });
    }

    fn choose(&mut self, tool: usize) {
        self.tools[self.chosen].cancel();
        (self.chosen, self.grip) = (tool, Grip::default());
    }

    /// Whether the left button is a tool's, and not the camera's.
    pub fn has_the_button(&self) -> bool {
        self.chosen != LOOK
    }

    /// Each press of Escape lets go of one more thing.
    pub fn escape(&mut self, desk: &mut Desk) {
        if self.tools[self.chosen].cancel() | self.grip.let_go() {
        } else if desk.pilot.agent.is_some() || desk.rig.is_on_someone() {
            desk.take_control(None);
            desk.rig.set_mode(if desk.rig.is_on_someone() { Mode::Orbit } else { desk.rig.mode });
        } else if std::mem::take(&mut desk.selection).is_empty() {
            self.choose(LOOK);
        }
    }

    pub fn rail(&mut self, ui: &mut Ui, desk: &Desk) {
        ScrollArea::vertical().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for number in 0..self.tools.len() {
                if GROUPS.contains(&number) {
                    ui.separator();
                }
                if self.button(ui, number, desk) {
                    self.choose(number);
                }
            }
        });
    }

    fn button(&self, ui: &mut Ui, number: usize, desk: &Desk) -> bool {
        let (About { icon, name, key, hint, .. }, obstacle) =
            (self.tools[number].about(), obstacle_to(&*self.tools[number], desk));
        let (is_chosen, is_possible) = (number == self.chosen, obstacle.is_none());
        let button = Button::selectable(is_chosen, format!("       {name}")).right_text("");
        let button = ui.add_enabled(is_possible, button.min_size(egui::vec2(ui.available_width(), 28.0)));
        let colour = ui.style().interact_selectable(&button, is_chosen).text_color().gamma_multiply(if is_possible {
            1.0
        } else {
            0.4
        });
        let centre = button.rect.left_center() + egui::vec2(15.0, 0.0);
        ui.painter().text(centre, egui::Align2::CENTER_CENTER, icon, egui::FontId::proportional(15.0), colour);
        button.widget_info(|| WidgetInfo::selected(Role::RadioButton, is_possible, is_chosen, name));
        let is_for_flying = desk.rig.mode == Mode::Fly && FLYING_KEYS.as_flattened().contains(&key);
        let button = button
            .on_hover_text(format!("{hint} ({})", key.name()))
            .on_disabled_hover_text(obstacle.unwrap_or_default());
        button.clicked() || is_possible && !is_for_flying && super::bars::is_typed(ui, key)
    }

    pub fn options(&mut self, ui: &mut Ui, desk: &Desk) {
        let tool = &mut self.tools[self.chosen];
        tool.options(ui, desk);
        let About { hint, snaps, .. } = tool.about();
        if snaps {
            ui.checkbox(&mut self.is_snapping, "Snap")
                .on_hover_text("Keep to the grid and to other things. Ctrl does the opposite");
        }
        let hint = match (desk.pilot.agent, desk.rig.mode) {
            _ if self.chosen != LOOK => obstacle_to(&**tool, desk).unwrap_or(hint),
            (Some(_), _) => "Arrow keys or a click move them  ·  Shift runs  ·  Esc lets go",
            (None, Mode::Fly) => "Drag to look  ·  W A S D fly  ·  Q and E sink and rise  ·  Shift is faster",
            (None, Mode::Top) => "Drag to pan  ·  scroll to zoom  ·  click someone to inspect them",
            (None, Mode::Eyes(_)) => "Esc leaves their eyes",
            (None, _) => hint,
        };
        let text = ui.painter().layout_no_wrap(hint.into(), TextStyle::Body.resolve(ui.style()), Color32::PLACEHOLDER);
        let fits = text.size().x + SEPARATOR_WIDTH < ui.available_width();
        self.long_hint = (!fits && self.chosen != LOOK).then_some(hint);
        if self.long_hint.is_none() {
            if ui.min_rect().width() > 0.0 {
                ui.separator();
            }
            ui.add(Label::new(RichText::new(hint).weak()).truncate());
        }
    }

    pub fn work(&mut self, ui: &Ui, scene: &Response, sketch: &Sketch, desk: &mut Desk) {
        if let Some(hint) = self.long_hint {
            sketch.tag_above(sketch.view.screen.center_bottom(), hint);
        }
        let tool = &mut self.tools[self.chosen];
        if obstacle_to(&**tool, desk).is_some() {
            return;
        }
        let snaps = tool.about().snaps && self.is_snapping != ui.input(|input| input.modifiers.command);
        if scene.hovered() && self.chosen >= ROOM {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        tool.work(&self.grip.hand(ui, scene, sketch, snaps.then_some(desk.latest.things.clone())), desk);
    }
}

/// A number among a tool's options.
fn option(ui: &mut Ui, name: &str, help: &str, value: egui::DragValue<'_>) {
    let label = ui.label(name);
    ui.add(value.update_while_editing(false)).labelled_by(label.id).on_hover_text(help);
}
