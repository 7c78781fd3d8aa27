//! The crowds and sources, and the settings of one.

use super::controllers::controller_names;
use crate::avatar::library;
use crate::editor::values::{leave_by, list, number, table};
use crate::editor::{Edit, Key};
use crate::render::colouring::colour_of;
use crate::scenario::tree::Node;
use crate::sim::Parameter;
use crate::sim::distribution::Distribution;
use crate::sim::setup::Crowd;
use crate::ui::desk::{Desk, Selection};
use crate::ui::form::{Form, choice, count, fact, plain, swatch};
use egui::{Button, ScrollArea, Ui};

const ROW_HEIGHT: f32 = 22.0;
/// So many letters fit in the list of goals.
const SHORT_GOAL: usize = 28;

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    let revision = desk.latest.clone();
    let crowds = &revision.scenario.setup.crowds;
    if crowds.is_empty() {
        ui.weak(if revision.has_floor() {
            "Nobody is here yet. Paint people, or fill an area."
        } else {
            "Draw a room, and then paint people into it."
        });
    }
    list_of(ui, desk, crowds);
    let add = ui.add_enabled(revision.has_floor(), Button::new("Add a crowd"));
    if add.on_hover_text("Twenty people, spread over the whole floor").clicked() {
        desk.change("Add a crowd", [Edit::Add("crowd", table([("count", 20.into())]))]);
    }
    if let Some((crowd, key)) = crowds.get(desk.crowd).zip(desk.crowd_key()) {
        ui.separator();
        settings(ui, &mut Form::new(desk, key), crowd);
    }
}

fn list_of(ui: &mut Ui, desk: &mut Desk, crowds: &[Crowd]) {
    let mut present = vec![0; crowds.len().max(desk.setup().crowds.len())];
    desk.moment.snapshot.crowds.iter().for_each(|&crowd| present[usize::from(crowd)] += 1);
    let area = ScrollArea::vertical().id_salt("crowds").max_height(5.5 * (ROW_HEIGHT + ui.spacing().item_spacing.y));
    area.show_rows(ui, ROW_HEIGHT, crowds.len(), |ui, rows| {
        for number in rows {
            ui.horizontal(|ui| {
                swatch(ui, colour_of(number));
                let button =
                    Button::selectable(number == desk.crowd, &crowds[number].name).right_text(count(present[number]));
                if ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                    desk.crowd = number;
                }
            });
        }
    });
}

fn settings(ui: &mut Ui, form: &mut Form<'_>, crowd: &Crowd) {
    form.name(ui, &crowd.name);
    if crowd.source.is_some() {
        source_settings(ui, form);
    } else if crowd.is_spread {
        let people = crowd.people.len() as f64;
        form.labelled(
            ui,
            "People",
            &Parameter::new("count", "", 1.0..=100_000.0, people, "how many start, at random places").whole(),
        );
    } else {
        fact(ui, "People", format!("{}, each with a place", count(crowd.people.len() as u64)));
    }
    spread(
        ui,
        form,
        "speed",
        &crowd.speed,
        Parameter::new("speed.mean", "m/s", 0.0..=5.0, 0.0, "the mean of the speeds that they like"),
    );
    spread(
        ui,
        form,
        "radius",
        &crowd.radius,
        Parameter::new("radius.mean", "m", 0.05..=1.0, 0.0, "the mean radius of their bodies"),
    );
    let controller = form.text_of("controller.0.name").unwrap_or(crowd.levels[0].name.into());
    let controller = if crowd.levels.len() > 1 { format!("{controller}, and others further off") } else { controller };
    let avatar = form.get("avatar").map(|it| Vec::from_iter(it.items().iter().filter_map(Node::text)).join(", "));
    let present = [controller, avatar.unwrap_or(library::PEOPLE.into()), crowd.goal_in_words.clone()];
    if let Some((key, value)) = gifts(ui, form.desk, present) {
        form.set(key, value);
    }
    if crowd.goal_in_words.len() > SHORT_GOAL {
        fact(ui, "", &crowd.goal_in_words);
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        if ui.button("Select its people").clicked() {
            let (snapshot, number) = (&form.desk.moment.snapshot, form.desk.crowd);
            let people = snapshot.ids.iter().zip(&snapshot.crowds).filter(|(_, crowd)| usize::from(**crowd) == number);
            form.desk.selection = Selection { people: people.map(|(id, _)| *id).collect(), ..Selection::default() };
        }
        if ui.button("Remove").clicked() {
            form.desk.change(format!("Remove {}", crowd.name), [Edit::Remove(form.key.clone())]);
        }
    });
}

pub(super) fn source_settings(ui: &mut Ui, form: &mut Form<'_>) {
    form.number(ui, &Parameter::new("rate", "/s", 0.01..=1000.0, 1.0, "people a second"));
    form.number(ui, &Parameter::new("from", "s", 0.0..=3600.0, 0.0, "when the first comes"));
    form.optional(ui, "Until", &Parameter::new("until", "s", 0.0..=3600.0, 0.0, "when it stops; at 0, never"));
}

/// The mean and the standard deviation of a distribution. Both are written, as a lone number has no spread.
fn spread(ui: &mut Ui, form: &mut Form<'_>, name: &str, distribution: &Distribution, mean: Parameter) {
    let both = [("mean", distribution.mean), ("sd", distribution.sd)];
    let write_out = |(part, value)| Edit::Default(form.key.then(name).then(part), number(value));
    let prelude = both.map(write_out).into();
    let mut form = Form { desk: form.desk, key: form.key.clone(), prelude };
    let (range, help) = (0.0..=0.25 * mean.range.end(), "the standard deviation".into());
    let sd = Parameter { name: format!("{name}.sd").into(), default: distribution.sd, range, help, ..mean.clone() };
    form.labelled(ui, &crate::ui::form::title(name), &Parameter { default: distribution.mean, ..mean });
    form.labelled(ui, "    its spread", &sd);
}

/// Lists of controllers, avatars and goals that show the `present` ones. Returns the key and the value that is picked.
pub(super) fn gifts(
    ui: &mut Ui,
    desk: &Desk,
    [controller, avatar, goal]: [String; 3],
) -> Option<(&'static str, toml_edit::Value)> {
    const ROAM: &str = "walk about at random";
    const STAY: &str = "stand still";
    const LEAVE_BY: &str = "leave by ";
    let scenario = &desk.latest.scenario;
    let avatars = || {
        let declared = scenario.casting.recipes.iter().filter(|it| it.place.is_some()).map(|it| it.name.clone());
        let names = std::collections::BTreeSet::from_iter(
            declared.chain(library::all(&scenario.casting.folder).into_iter().map(|it| it.0)),
        );
        plain([library::PEOPLE.into()].into_iter().chain(names))
    };
    let goals = || {
        let exits = scenario
            .setup
            .exits
            .first()
            .map(|_| "nearest")
            .into_iter()
            .chain(scenario.setup.exits.iter().map(|it| &*it.name));
        plain([ROAM, STAY].map(String::from).into_iter().chain(exits.map(|exit| format!("{LEAVE_BY}{exit}"))))
    };
    let controller = choice(ui, "Controller", "how they steer", &controller, || controller_names(desk));
    let avatar = choice(ui, "Avatar", "what they look like", &avatar, avatars);
    let goals = choice(ui, "Goal", "where they go. The Route tool gives others", &goal, goals).map(|goal| {
        match goal.strip_prefix(LEAVE_BY) {
            Some(exit) => leave_by(exit),
            None if goal == STAY => list([table([("wait", 0.into())])]),
            None => list([table([("repeat", list([table([("at", "random".into())])]))])]),
        }
    });
    let named =
        [("controller", controller), ("avatar", avatar)].into_iter().find_map(|(key, name)| Some((key, name?.into())));
    named.or(goals.map(|goals| ("goals", goals)))
}

/// A list to choose the crowd that panels are about.
pub(super) fn chooser(ui: &mut Ui, desk: &mut Desk) -> Option<Key> {
    let crowds = &desk.latest.scenario.setup.crowds;
    let picked =
        choice(ui, "Crowd", "", &crowds.get(desk.crowd)?.name, || plain(crowds.iter().map(|crowd| &crowd.name)));
    desk.crowd = picked.and_then(|name| crowds.iter().position(|crowd| crowd.name == name)).unwrap_or(desk.crowd);
    desk.crowd_key()
}
