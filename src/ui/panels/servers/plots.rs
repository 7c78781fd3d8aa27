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
    is_percentage: bool,
}

impl<'a> Figure<'a> {
    fn new(title: &'a str, help: &'a str, reading: String, values: &'a dyn Fn(&Sample) -> Vec<f64>) -> Self {
        Self { title, help, values, reading, is_percentage: false }
    }
}

pub(super) fn all(ui: &mut Ui, samples: &[&Sample]) {
    let Some(&last) = samples.last() else { return };
    let show = &mut |figure: Figure<'_>| plot(ui, samples, &figure);
    if !last.ranks.is_empty() {
        of_ranks(last, show);
    }
    if let Some(own) = last.methods.first() {
        of_partition(last, own.now, show);
    }
    if !last.region_times.is_empty() {
        of_regions(last, show);
    }
    of_service(last, show);
}

fn of_ranks(last: &Sample, show: &mut dyn FnMut(Figure<'_>)) {
    let mut show = |title, help, unit, figure: fn(&Shift) -> f64| {
        let reading = format!("up to {:.1} {unit}", last.ranks.iter().map(figure).fold(0.0, f64::max));
        show(Figure::new(title, help, reading, &|it| it.ranks.iter().map(figure).collect()));
    };
    show("Work", "What each rank takes for a step", "ms", |it| 1000.0 * it.working.as_secs_f64());
    show("Waiting", "For other ranks, in a step", "ms", |it| 1000.0 * it.waiting.as_secs_f64());
    show("Traffic", "What each rank sends in a step", "kB", |it| it.bytes as f64 / 1000.0);
}

/// While rivals are scored, theirs are the lines. The readings are of its `own` method.
fn of_partition(last: &Sample, own: Score, show: &mut dyn FnMut(Figure<'_>)) {
    let rivals = usize::from(last.methods.len() > 1);
    let scores = |part: fn(&Score) -> f64| {
        move |it: &Sample| {
            it.methods.iter().skip(rivals).take(last.methods.len() - rivals).map(|it| part(&it.now)).collect()
        }
    };
    let whole = |number: f64| count(number.round() as u64);
    let help = "The weighted sum of the border agents and of the spread of the loads. Lower is better";
    show(Figure::new("Fitness", help, whole(own.fitness), &scores(|it| it.fitness)));
    let help = "Those whose area of interest meets another region";
    show(Figure::new("Border agents", help, whole(own.border_agents), &scores(|it| it.border_agents)));
    let loads = |it: &Sample| it.loads.iter().map(|&load| load as f64).collect();
    show(Figure::new("Loads", "The agents of each region", format!("up to {}", whole(own.max_load)), &loads));
    let help = "Those who changed region in an update";
    show(Figure::new("Migrations", help, whole(own.migrations), &scores(|it| it.migrations)));
}

/// After an edit or a rewind the servers are new, and have measured nothing until they have taken a step.
fn of_regions(last: &Sample, show: &mut dyn FnMut(Figure<'_>)) {
    let has_stepped = |it: &Sample| it.region_times.iter().any(|time| !time.is_zero());
    let reading = |words: String| if has_stepped(last) { words } else { "no step yet".into() };
    let times = |it: &Sample| {
        Vec::from_iter(it.region_times.iter().filter(|_| has_stepped(it)).map(|time| 1000.0 * time.as_secs_f64()))
    };
    let slowest = reading(format!("up to {:.2} ms", times(last).into_iter().fold(0.0, f64::max)));
    show(Figure::new("Time of each region", "What its server takes for a step", slowest, &times));
    let kilobytes = |it: &Sample| it.border_bytes as f64 / 1000.0;
    let traffic = |it: &Sample| Vec::from_iter(has_stepped(it).then(|| kilobytes(it)));
    let help = "Strips and hand-overs between the regions, in a step";
    show(Figure::new("Border traffic", help, reading(format!("{:.1} kB", kilobytes(last))), &traffic));
}

fn of_service(last: &Sample, show: &mut dyn FnMut(Figure<'_>)) {
    let (help, share) = ("The requests that are granted as they were made", |it: &Sample| vec![100.0 * it.ack_share]);
    let reading = format!("{:.1} %", 100.0 * last.ack_share);
    show(Figure { is_percentage: true, ..Figure::new("ACK share", help, reading, &share) });
    let waiting = if last.deferred > 0 { format!(", {} waiting", count(last.deferred as u64)) } else { String::new() };
    let (help, reading) =
        ("1 if every request is answered in its own step", format!("{:.2} cycles{waiting}", last.response_cycles));
    show(Figure::new("Response time", help, reading, &|it| vec![it.response_cycles]));
}

fn plot(ui: &mut Ui, samples: &[&Sample], Figure { title, help, values, reading, is_percentage }: &Figure<'_>) {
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
    let values = || lines.iter().flatten().map(|point| point[1]);
    let top = values().fold(0.0, f64::max);
    let ticked = |top, tick| fixed_plot(title, HEIGHT, top).y_grid_spacer(uniform_grid_spacer(move |_| [tick; 3]));
    let frame = match is_percentage {
        true => ticked(100.0, 50.0),
        // Counts get no ticks between whole numbers.
        false if values().all(|it| it.fract() == 0.0) => ticked(top.max(1.0), round_up(top.max(1.0) / 3.0).ceil()),
        false => fixed_plot(title, HEIGHT, top.max(0.01)),
    };
    frame.include_x(start).include_x(start + 10.0).x_axis_formatter(|mark, _| format!("{} s", tidy(mark.value))).show(
        ui,
        |plot| {
            for (number, points) in lines.into_iter().enumerate() {
                let [red, green, blue] = colour(number);
                let colour = if is_alone { ACCENT } else { Color32::from_rgb(red, green, blue) };
                plot.line(Line::new("", points).color(colour).width(1.8));
            }
        },
    );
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn servers_that_have_taken_no_step_give_no_traffic_in_place_of_zero() {
        let traffic = |time: Duration, border_bytes: usize| {
            let (sample, mut last) = (Sample { region_times: vec![time; 2], border_bytes, ..Sample::default() }, None);
            of_regions(&sample, &mut |figure| last = Some(((figure.values)(&sample), figure.reading)));
            last.unwrap()
        };
        assert_eq!(traffic(Duration::ZERO, 0), (Vec::new(), "no step yet".into()));
        assert_eq!(traffic(Duration::from_millis(1), 400), (vec![0.4], "0.4 kB".into()));
    }
}
