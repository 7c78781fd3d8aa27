//! A list of levels of detail, finest first. All three kinds are edited alike.

use super::controllers::controller_names;
use super::level_bar::{Axis, Band, level_bar};
use crate::avatar::recipe::{MOST_LEVELS, Reach};
use crate::editor::values::{number, table};
use crate::editor::{Edit, Key};
use crate::render::colouring::colour_of;
use crate::scenario::USUAL_DETAIL;
use crate::scenario::tree::Node;
use crate::sim::registry::{Chosen, DEFAULT_CONTROLLER};
use crate::sim::{Kind, Parameter};
use crate::ui::desk::{Desk, LevelKind};
use crate::ui::form::{Form, count, pick, swatch, tidy, tighten};
use egui::{Align, Button, Layout, Ui};
use toml_edit::Value;

struct Rung {
    name: String,
    /// Each with its present value for a default.
    parameters: Vec<Parameter>,
    reach: Reach,
    colour: [u8; 3],
    people: u64,
}

pub(super) struct Ladder {
    kind: LevelKind,
    key: Key,
    /// The list, for a scenario that leaves it out.
    usual: Value,
    rungs: Vec<Rung>,
    /// What a level can be, each with its help.
    options: Vec<(String, String)>,
}

impl Rung {
    fn of<T: ?Sized>(number: usize, Chosen { kind, values }: &Chosen<T>, reach: Reach, counts: Option<&[u64]>) -> Self {
        let parameters = kind.parameters.iter().map(|it| Parameter { default: values.exact(&it.name), ..it.clone() });
        let people = counts.and_then(|counts| counts.get(number)).copied().unwrap_or_default();
        Self { name: kind.name.into(), parameters: parameters.collect(), reach, colour: colour_of(number), people }
    }

    fn threshold(&self) -> Option<(&'static str, f32)> {
        threshold_of(self.reach)
    }
}

/// Its key and its number, unless it is that of the last level.
fn threshold_of(reach: Reach) -> Option<(&'static str, f32)> {
    match reach {
        Reach::Pixels(pixels) => Some(("pixels", pixels)),
        Reach::Within(metres) => Some(("within", metres)),
        Reach::Rest => None,
    }
}

/// One that goes so many `times` as far, to three figures.
fn stretched(reach: Reach, times: f32) -> Reach {
    let rounded = |value: f32| format!("{value:.2e}").parse().unwrap_or(value);
    match reach {
        Reach::Pixels(pixels) => Reach::Pixels(rounded(pixels / times)),
        Reach::Within(metres) => Reach::Within(rounded(metres * times)),
        Reach::Rest => Reach::Rest,
    }
}

impl Ladder {
    /// Those of the avatar that panels are about.
    pub fn representations(desk: &Desk) -> Self {
        let (levels, counts) = (
            &desk.latest.cast.avatars[desk.avatar].recipe.detail.levels,
            desk.figures.as_ref().map(|it| &it.census.per_level[..]),
        );
        let rungs =
            levels.iter().enumerate().map(|(number, it)| Rung::of(number, &it.representation, it.reach, counts));
        Self::of_avatar(desk, LevelKind::Representation, "levels", rungs.collect(), &desk.registry.representations)
    }

    pub fn animation(desk: &Desk) -> Self {
        let (levels, counts) = (
            &desk.latest.cast.avatars[desk.avatar].recipe.detail.animation,
            desk.figures.as_ref().map(|it| &it.census.per_animation[..]),
        );
        let rungs = levels.iter().enumerate().map(|(number, it)| Rung::of(number, &it.controller, it.reach, counts));
        Self::of_avatar(desk, LevelKind::Animation, "animation", rungs.collect(), &desk.registry.animations)
    }

    /// Its own list if it has one, or else the one that all share.
    fn of_avatar<T: ?Sized>(desk: &Desk, kind: LevelKind, list: &str, rungs: Vec<Rung>, kinds: &[Kind<T>]) -> Self {
        let own = Some(super::avatars::table_of(desk).then(list)).filter(|key| key.find(&desk.latest.tree).is_some());
        let options = kinds.iter().map(|kind| (kind.name.into(), kind.help.into())).collect();
        Self { kind, key: own.unwrap_or(Key::of("render").then(list)), usual: usual_list(list), rungs, options }
    }

    /// Those of the crowd that panels are about.
    pub fn simulation(desk: &Desk) -> Option<Self> {
        let (scenario, key, snapshot) =
            (&desk.latest.scenario, desk.crowd_key()?.then("controller"), &desk.moment.snapshot);
        let rung = |(number, level): (usize, &crate::sim::setup::Level)| {
            let written = |name| key.then(number).then(name).find(&desk.latest.tree).and_then(Node::text);
            let script =
                scenario.scripts.iter().find(|script| written("file").or(written("name")) == Some(&script.name));
            let kind = desk.registry.controllers.iter().find(|kind| kind.name == level.name);
            let everyone = snapshot.crowds.iter().zip(&snapshot.controllers);
            Rung {
                name: script.map_or(level.name.into(), |script| script.name.clone()),
                parameters: script
                    .map(|it| it.parameters.clone())
                    .or(kind.map(|it| it.parameters.clone()))
                    .unwrap_or_default(),
                reach: if level.within.is_finite() { Reach::Within(level.within) } else { Reach::Rest },
                colour: colour_of(level.controller.into()),
                people: everyone
                    .filter(|&(&crowd, &it)| usize::from(crowd) == desk.crowd && it == level.controller)
                    .count() as u64,
            }
        };
        let rungs = scenario.setup.crowds[desk.crowd].levels.iter().enumerate().map(rung).collect();
        Some(Self {
            kind: LevelKind::Simulation,
            usual: DEFAULT_CONTROLLER.into(),
            options: controller_names(desk),
            key,
            rungs,
        })
    }

    fn form<'a>(&self, desk: &'a mut Desk, level: usize) -> Form<'a> {
        Form { desk, key: self.key.then(level), prelude: vec![Edit::Default(self.key.clone(), self.usual.clone())] }
    }

    /// The bar and a line for each level, with the thresholds where the scenario's reach and auto-tune have put them.
    pub fn thresholds(&self, ui: &mut Ui, desk: &mut Desk) {
        let times = if self.kind == LevelKind::Simulation {
            1.0
        } else {
            desk.latest.scenario.rendering.detail * desk.tuner.reach()
        };
        let thresholds =
            Vec::from_iter(self.rungs.iter().filter_map(|rung| threshold_of(stretched(rung.reach, times))));
        if let Some(&(name, _)) = thresholds.first() {
            let bands = Vec::from_iter(self.rungs.iter().map(|rung| Band { colour: rung.colour, people: rung.people }));
            let (axis, to_written) =
                if name == "pixels" { (Axis::Pixels, times) } else { (Axis::Metres, times.recip()) };
            let values = thresholds.iter().map(|it| it.1).collect();
            if let Some((level, value)) = level_bar(ui, &format!("{:?}", self.kind), axis, &bands, values, desk.is_busy)
            {
                self.form(desk, level).set(name, written(value as f32 * to_written));
            }
        }
        let counted = match self.kind {
            LevelKind::Representation => "Of those who are drawn",
            LevelKind::Animation => "Of everyone, in view or not",
            LevelKind::Simulation => "Of this crowd",
        };
        ui.scope(|ui| {
            tighten(ui, 16.0, 1.0);
            for rung in &self.rungs {
                ui.horizontal(|ui| {
                    swatch(ui, rung.colour);
                    ui.label(&rung.name);
                    let reach = stretched(rung.reach, times).to_string();
                    let reach = ui.weak(if self.rungs.len() > 1 { &reach } else { "for all" });
                    if times != 1.0 && rung.reach != Reach::Rest {
                        reach.on_hover_text(format!("Moved by Reach or auto-tune. The scenario has “{}”", rung.reach));
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.monospace(count(rung.people)).on_hover_text(counted)
                    });
                });
            }
        });
    }

    /// What each level is, and its parameters.
    pub fn settings(&self, ui: &mut Ui, desk: &mut Desk) {
        for (level, rung) in self.rungs.iter().enumerate() {
            let mut form = self.form(desk, level);
            egui::Frame::group(ui.style()).show(ui, |ui| {
                ui.horizontal(|ui| {
                    swatch(ui, rung.colour);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.header(ui, &mut form, level));
                });
                form.parameters(ui, &rung.parameters);
            });
        }
        self.adder(ui, desk);
    }

    /// From right to left.
    fn header(&self, ui: &mut Ui, form: &mut Form<'_>, level: usize) {
        let rung = &self.rungs[level];
        if self.rungs.len() > 1 {
            if ui.small_button("✖").on_hover_text("Remove this level").clicked() {
                let before =
                    self.rungs.iter().rev().nth(1).and_then(Rung::threshold).filter(|_| rung.reach == Reach::Rest);
                let opened = before.map(|(name, _)| Edit::Remove(self.key.then(level - 1).then(name)));
                form.edit("levels", opened.into_iter().chain([Edit::Remove(form.key.clone())]));
            }
            ui.weak(rung.reach.to_string());
        }
        let layout = Layout::left_to_right(Align::Center);
        if let (_, Some(name)) = ui.with_layout(layout, |ui| pick(ui, &rung.name, || self.options.clone())).inner {
            let reach = rung.threshold().map(|(key, value)| (key, written(value)));
            let value =
                if reach.is_some() { table([("name", name.into())].into_iter().chain(reach)) } else { name.into() };
            form.edit("levels", [Edit::Set(form.key.clone(), value)]);
        }
    }

    /// A new level takes over the far part of the last one.
    pub fn adder(&self, ui: &mut Ui, desk: &mut Desk) {
        let button = ui.add_enabled(self.rungs.len() < MOST_LEVELS, Button::new("Add a level"));
        if button.on_hover_text("A cheaper one, for those who are furthest away").clicked() {
            let (key, value) = match (self.rungs.iter().rev().find_map(Rung::threshold), self.kind) {
                (Some(("pixels", pixels)), _) => ("pixels", 0.5 * pixels),
                (Some((_, metres)), _) => ("within", 2.0 * metres),
                (None, LevelKind::Simulation) => ("within", 20.0),
                (None, _) => ("pixels", 40.0),
            };
            let cheap = match self.kind {
                LevelKind::Representation => "dot",
                LevelKind::Animation => "frozen",
                LevelKind::Simulation => "reynolds",
            };
            let mut form = self.form(desk, self.rungs.len() - 1);
            let edits = [
                Edit::Set(form.key.then(key), written(value)),
                Edit::Push(self.key.clone(), table([("name", cheap.into())])),
            ];
            form.edit("levels", edits);
        }
    }

    /// The edit that gives an avatar a copy of this list for its own.
    pub fn copied_to(&self, desk: &Desk, key: Key) -> Edit {
        Edit::Set(key, self.key.find(&desk.latest.tree).map_or(self.usual.clone(), |list| list.value.to_toml()))
    }
}

fn written(value: f32) -> Value {
    number(tidy(value.into()).parse().unwrap_or_default())
}

fn usual_list(name: &str) -> Value {
    let usual: toml_edit::DocumentMut = USUAL_DETAIL.parse().expect("the usual levels are TOML");
    usual[name].as_value().expect("they are lists").clone()
}
