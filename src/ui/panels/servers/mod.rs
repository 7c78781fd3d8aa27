//! The action server and its regions: their settings, and how they are doing.

pub(super) mod plots;
mod ranks;

pub(super) use ranks::attached;

use crate::editor::{Edit, Key};
use crate::scenario::server::{COLLISIONS, MEASURES};
use crate::sim::partition::MOST_REGIONS;
use crate::sim::{Overlay, Parameter, Sample};
use crate::ui::desk::Desk;
use crate::ui::form::{Form, choice, count, overlay_box, swatch, tidy};
use egui::{CollapsingHeader, Grid, ScrollArea, Ui};

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk) {
    let had_regions = desk.latest.scenario.setup.rules.partitioning.is_some();
    regions(ui, desk);
    if had_regions {
        ui.checkbox(&mut desk.aids.scores_rivals, "Score every method").on_hover_text(
            "All methods divide the same moving crowd, each with its defaults. Only the chosen one serves it",
        );
    }
    // It folds when regions come, to make room for their plots.
    CollapsingHeader::new("Settings").id_salt(had_regions).default_open(!had_regions).show(ui, |ui| settings(ui, desk));
    let samples = Vec::from_iter(desk.moment.insight.chart.samples.iter().map(|sample| &**sample));
    if let Some(last) = samples.last() {
        if last.methods.len() > 1 {
            ScrollArea::horizontal().show(ui, |ui| league(ui, last));
        } else if had_regions && desk.aids.scores_rivals {
            ui.weak("The methods are scored as the run goes on.");
        }
        plots::all(ui, &samples);
    }
}

fn regions(ui: &mut Ui, desk: &mut Desk) {
    let (setup, kinds) = (desk.latest.scenario.setup.clone(), desk.registry.partitioners.clone());
    let (partitioning, mut form) = (setup.rules.partitioning.as_ref(), Form::new(desk, Key::of("server")));
    let options = || {
        let methods = kinds.iter().map(|kind| (kind.name.into(), kind.help.into()));
        [("none".into(), "one server for the whole world".into())].into_iter().chain(methods).collect()
    };
    let present = partitioning.map_or("none", |it| it.method.kind.name);
    match choice(ui, "Partitioner", "how the crowd is divided among servers", present, options).as_deref() {
        Some("none") => {
            form.edit("partitioner", ["server.partitioner", "server.regions"].map(|it| Edit::Remove(Key::of(it))))
        }
        Some(name) => form.set("partitioner", name),
        None => {}
    }
    let Some(partitioning) = partitioning else { return };
    let (most, help) = (MOST_REGIONS as f64, "each has a server of its own");
    form.number(ui, &Parameter::new("regions", "", 1.0..=most, partitioning.regions as f64, help).whole());
    overlay_boxes(ui, desk, &[Overlay::Regions, Overlay::Partitioner]);
}

fn overlay_boxes(ui: &mut Ui, desk: &mut Desk, overlays: &[Overlay]) {
    ui.horizontal_wrapped(|ui| {
        for (name, overlay, help) in Overlay::ALL.into_iter().filter(|it| overlays.contains(&it.1)) {
            overlay_box(ui, desk, overlay, &format!("Show the {name}"), help);
        }
    });
}

fn settings(ui: &mut Ui, desk: &mut Desk) {
    let (setup, mut form) = (desk.latest.scenario.setup.clone(), Form::new(desk, Key::of("server")));
    let helps = ["bodies are kept out of walls", "moves into other bodies are refused too"];
    let options = || COLLISIONS.into_iter().zip(helps).map(|(name, help)| (name.into(), help.into())).collect();
    if let Some(rule) =
        choice(ui, "Collisions", "what the server checks", COLLISIONS[usize::from(setup.rules.is_strict)], options)
    {
        form.set("collisions", rule);
    }
    let help = "the most requests that are answered in a step; the rest wait";
    form.optional(ui, "Capacity", &Parameter::new("capacity", "", 0.0..=1e6, 0.0, help).whole());
    if let Some(partitioning) = &setup.rules.partitioning {
        for (label, parameter) in ["Interest", "Border weight", "Balance weight", "Interval"].into_iter().zip(&MEASURES)
        {
            form.labelled(ui, label, parameter);
        }
        Form::new(desk, Key::of("server.partitioner")).parameters(ui, &partitioning.method.kind.parameters);
    }
}

/// The first row of a table: each column's title, with its help.
fn header(ui: &mut Ui, columns: &[(&str, &str)]) {
    for &(title, help) in columns {
        ui.weak(title).on_hover_text(help);
    }
    ui.end_row();
}

/// The means since the scoring began.
fn league(ui: &mut Ui, last: &Sample) {
    Grid::new("league").striped(true).min_col_width(0.0).spacing([9.0, 0.0]).show(ui, |ui| {
        header(
            ui,
            &[
                ("Means", "Since the scoring began"),
                ("Fitness", "Lower is better"),
                ("Border", "Border agents"),
                ("Most", "The largest load"),
                ("Moved", "Migrations in an update"),
                ("ms", "The time of an update"),
            ],
        );
        for (number, method) in last.methods[1..].iter().enumerate() {
            ui.horizontal(|ui| {
                swatch(ui, plots::colour(number));
                ui.label(&*method.name);
            });
            for figure in [method.mean.fitness, method.mean.border_agents, method.mean.max_load, method.mean.migrations]
            {
                ui.label(count(figure.round() as u64));
            }
            ui.label(tidy((method.mean.ms * 10.0).round() / 10.0));
            ui.end_row();
        }
    });
}
