//! The server's figures over the last two simulated minutes.

use crate::analysis::round_up;
use crate::sim::partition::colour_of_region;
use crate::sim::{Sample, Score, Shift};
use crate::ui::form::{count, tidy};
use crate::ui::theme::ACCENT;
use egui::{Align, Color32, Layout, Ui};
use egui_plot::{AxisHints, Line, Plot, uniform_grid_spacer};

/// In points.
const HEIGHT: f32 = 78.0;
const AXIS_WIDTH: f32 = 34.0;

pub(in crate::ui) fn colour(number: usize) -> [u8; 3] {
    let [_, red, green, blue] = colour_of_region(number).to_be_bytes();
    [red, green, blue]
}

/// A line for each of the `values` of a sample.
struct Figure<'a> {
    title: &'a str,
    help: &'a str,
    values: &'a dyn Fn(&Sample) -> Vec<f64>,
    /// What stands beside the title, for the last sample.
    reading: String,
}

pub(super) fn all(ui: &mut Ui, samples: &[&Sample]) {
    let Some(&last) = samples.last() else { return };
    let mut show = |title: &str, help: &str, reading, values: &dyn Fn(&Sample) -> Vec<f64>| {
        plot(ui, samples, &Figure { title, help, values, reading })
    };
    let mut show_ranks = |title, help, unit, figure: fn(&Shift) -> f64| {
        let most = last.ranks.iter().map(figure).fold(0.0, f64::max);
        show(title, help, format!("up to {most:.1} {unit}"), &|it| it.ranks.iter().map(figure).collect());
    };
    if !last.ranks.is_empty() {
        show_ranks("Work", "What each rank takes for a step", "ms", |it| 1000.0 * it.working.as_secs_f64());
        show_ranks("Waiting", "For other ranks, in a step", "ms", |it| 1000.0 * it.waiting.as_secs_f64());
        show_ranks("Traffic", "What each rank sends in a step", "kB", |it| it.bytes as f64 / 1000.0);
    }
    if let Some(own) = last.methods.first().map(|method| method.now) {
        let rivals = usize::from(last.methods.len() > 1);
        let scores = |part: fn(&Score) -> f64| {
            move |it: &Sample| {
                it.methods.iter().skip(rivals).take(last.methods.len() - rivals).map(|it| part(&it.now)).collect()
            }
        };
        let whole = |number: f64| count(number.round() as u64);
        let help = "The weighted sum of the border agents and of the spread of the loads. Lower is better";
        show("Fitness", help, whole(own.fitness), &scores(|it| it.fitness));
        let help = "Those whose area of interest meets another region";
        show("Border agents", help, whole(own.border_agents), &scores(|it| it.border_agents));
        let loads = |it: &Sample| it.loads.iter().map(|&load| load as f64).collect();
        show("Loads", "The agents of each region", format!("up to {}", whole(own.max_load)), &loads);
        show("Migrations", "Those who changed region in an update", whole(own.migrations), &scores(|it| it.migrations));
    }
    if !last.region_times.is_empty() {
        let times = |it: &Sample| Vec::from_iter(it.region_times.iter().map(|time| 1000.0 * time.as_secs_f64()));
        let slowest = times(last).into_iter().fold(0.0, f64::max);
        show("Time of each region", "What its server takes for a step", format!("up to {slowest:.2} ms"), &times);
        let traffic = |it: &Sample| vec![it.border_bytes as f64 / 1000.0];
        let help = "Strips and hand-overs between the regions, in a step";
        show("Border traffic", help, format!("{} kB", count(traffic(last)[0].round() as u64)), &traffic);
    }
    let help = "The requests that are granted as they were made";
    show("ACK share", help, format!("{:.1} %", 100.0 * last.ack_share), &|it| vec![100.0 * it.ack_share]);
    let waiting = if last.deferred > 0 { format!(", {} waiting", count(last.deferred as u64)) } else { String::new() };
    let reading = format!("{:.2} cycles{waiting}", last.response_cycles);
    show("Response time", "1 if every request is answered in its own step", reading, &|it| vec![it.response_cycles]);
}

fn plot(ui: &mut Ui, samples: &[&Sample], Figure { title, help, values, reading }: &Figure<'_>) {
    ui.horizontal(|ui| {
        ui.strong(*title).on_hover_text(*help);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(reading));
    });
    let room = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), HEIGHT));
    if !ui.is_rect_visible(room) {
        ui.allocate_space(room.size());
        return;
    }
    let mut lines = Vec::<Vec<[f64; 2]>>::new();
    for sample in samples {
        let values = values(sample);
        lines.resize(lines.len().max(values.len()), Vec::new());
        lines.iter_mut().zip(values).for_each(|(line, value)| line.push([sample.time, value]));
    }
    let start = samples.first().map_or(0.0, |sample| sample.time);
    let is_alone = lines.len() == 1;
    fixed_plot(title, HEIGHT, lines.iter().flatten().map(|point| point[1]).fold(0.01, f64::max))
        .include_x(start)
        .include_x(start + 10.0)
        .x_axis_formatter(|mark, _| format!("{} s", tidy(mark.value)))
        .show(ui, |plot| {
            for (number, points) in lines.into_iter().enumerate() {
                let [red, green, blue] = colour(number);
                let colour = if is_alone { ACCENT } else { Color32::from_rgb(red, green, blue) };
                plot.line(Line::new("", points).color(colour).width(1.8));
            }
        });
}

/// One that the mouse does not move, for values from 0 to `top`.
pub(in crate::ui) fn fixed_plot<'a>(name: &str, height: f32, top: f64) -> Plot<'a> {
    let axis = AxisHints::new_y().min_thickness(AXIS_WIDTH).label_spacing(12.0..=14.0);
    Plot::new(name)
        .height(height)
        .include_y(0.0)
        // With no room above it, a level line would hide under the frame.
        .include_y(1.15 * top)
        .show_grid([false, true])
        .custom_y_axes(vec![axis.formatter(|mark, _| tidy(mark.value))])
        .grid_spacing(14.0..=60.0)
        .y_grid_spacer(uniform_grid_spacer(|view| [round_up((view.bounds.1 - view.bounds.0).max(1e-9) / 3.5); 3]))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}
