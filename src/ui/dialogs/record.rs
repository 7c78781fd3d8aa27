//! Asks what film to make. Its captions and its camera's move are kept in the scenario.

use crate::editor::Key;
use crate::film::LARGEST_SIDE;
use crate::scenario::direction::{EVACUATION, Move};
use crate::scenario::rendering::ColourBy;
use crate::ui::desk::Desk;
use crate::ui::files::{Files, Purpose};
use crate::ui::form::{Form, choice, count, heading, held, plain, row, tidy};
use egui::{Button, DragValue, TextEdit, Ui};

const THIS_VIEW: &str = "this view";
const NONE: &str = "none";

/// Returns whether it is answered.
pub(super) fn ui(ui: &mut Ui, files: &mut Files, desk: &mut Desk) -> bool {
    ui.set_width(380.0);
    ui.heading("Record a film");
    ui.weak("It is drawn off screen, with the overlays that are on. You can go on working meanwhile.");
    if desk.aids.rings.is_some() {
        ui.weak("The rings of the levels are left out. Their colours are filmed, if they are on.");
    }
    if matches!(desk.latest.scenario.rendering.colour, ColourBy::Level | ColourBy::Animation) {
        ui.weak("Levels go by the film's own size, with no auto-tune, so they may differ from those in view.");
    }
    if !desk.is_replay() {
        ui.weak(
            "An edit, such as a new partitioner, shows from when it was made. Reset first to film it from the start.",
        );
    }
    format(ui, desk);
    camera(ui, desk);
    heading(ui, "In the frame");
    captions(ui, desk);
    ui.add_space(8.0);
    let (shoot, is_ready) = (&desk.shoot, !desk.is_busy && !desk.is_behind() && desk.orders.is_empty());
    let seconds = (shoot.times[1] - shoot.times[0]) / shoot.speed;
    let summary = format!("{} frames, {} s", count((seconds * shoot.frame_rate).round() as u64), tidy(seconds));
    let buttons = ui.horizontal(|ui| {
        let answers = [ui.add_enabled(is_ready, Button::new("Record…")).clicked(), ui.button("Cancel").clicked()];
        ui.weak(summary);
        answers
    });
    let [record, cancel] = buttons.inner;
    record.then(|| files.ask_for(Purpose::Film, desk));
    record || cancel
}

fn format(ui: &mut Ui, desk: &mut Desk) {
    let ([first, last], is_replay) = (desk.moment.insight.span, desk.is_replay());
    let (shoot, last) = (&mut desk.shoot, if is_replay { last } else { 4e6 });
    row(ui, "Size", "in pixels", |ui| {
        let [width, height] = shoot.size.as_mut().each_mut().map(|side| DragValue::new(side).range(16..=LARGEST_SIDE));
        ui.add(width) | ui.label("×") | ui.add(height)
    });
    row(ui, "Frame rate", "a GIF takes the nearest that it can", |ui| {
        ui.add(DragValue::new(&mut shoot.frame_rate).range(1.0..=240.0).max_decimals(2))
    });
    let [from, to] = shoot.times;
    for (time, (name, range)) in shoot.times.iter_mut().zip([("From", first..=to), ("To", from..=last)]) {
        row(ui, name, "simulated time", |ui| {
            ui.add(DragValue::new(time).range(range).speed(0.1).max_decimals(2).suffix(" s"))
        });
    }
    let speed = DragValue::new(&mut shoot.speed).range(0.05..=100.0).speed(0.02).max_decimals(2).suffix(" ×");
    row(ui, "Pace", "simulated seconds for each of the film's", |ui| ui.add(speed));
}

fn camera(ui: &mut Ui, desk: &mut Desk) {
    let direction = desk.latest.scenario.direction.clone();
    let name_of = |(name, movement): (&'static str, Move)| match movement {
        Move::Auto if !direction.keys.is_empty() => "keyframes",
        _ => name,
    };
    let is_view = desk.shoot.has_this_view && direction.movement == Move::Auto;
    let present = Move::ALL.into_iter().find(|it| it.1 == direction.movement && !is_view).map_or(THIS_VIEW, name_of);
    let help = "an orbit starts from this view, and follow takes whoever is selected";
    let Some(picked) =
        choice(ui, "Camera", help, present, || plain([THIS_VIEW].into_iter().chain(Move::ALL.map(name_of))))
    else {
        return;
    };
    let (movement, followed) = (Move::ALL.into_iter().find(|&it| name_of(it) == picked), desk.selection.person());
    desk.shoot.has_this_view = movement.is_none_or(|it| it.1 != Move::Auto);
    let mut form = Form::new(desk, Key::of("film"));
    match movement.filter(|it| it.1 != Move::Auto) {
        Some((name, _)) => form.set("move", name),
        None => form.unset("move"),
    }
    match followed.filter(|_| movement.is_some_and(|it| it.1 == Move::Follow)) {
        Some(id) => form.set("follow", i64::from(id)),
        None => form.unset("follow"),
    }
}

fn captions(ui: &mut Ui, desk: &mut Desk) {
    let (scenario, is_busy) = (desk.latest.scenario.clone(), desk.is_busy);
    let (direction, mut form) = (&scenario.direction, Form::new(desk, Key::of("film")));
    let edit = |ui: &mut Ui, title: &mut String| {
        row(ui, "Title", "", |ui| ui.add(TextEdit::singleline(title).desired_width(f32::INFINITY)))
    };
    let (response, title) =
        held(ui, ui.scope_id().with("title"), is_busy, direction.title.clone().unwrap_or_default(), edit);
    if response.changed() {
        if title.is_empty() { form.unset("title") } else { form.set("title", title) }
    }
    let plots = || plain([NONE, EVACUATION].into_iter().chain(scenario.gauges.iter().map(|gauge| &*gauge.name)));
    match choice(ui, "Plot", "it grows as the film goes", &form.text_of("plot").unwrap_or(NONE.into()), plots)
        .as_deref()
    {
        Some(NONE) => form.unset("plot"),
        Some(name) => form.set("plot", name),
        None => {}
    }
    ui.horizontal(|ui| {
        form.truth(ui, "clock", "Clock", "The simulated time", direction.has_clock);
        form.truth(ui, "legend", "Legend", "What the colours stand for", direction.has_legend);
    });
}
