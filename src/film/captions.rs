//! The words and plots in a picture: its title, clock, legend and live plot, and the label of each pane.

use super::pane::Pane;
use crate::analysis::plots::{legible, tick};
use crate::analysis::{Figure, HeatMap, round_up};
use crate::raster::Raster;
use crate::scenario::direction::{Direction, Plot};
use crate::scenario::rendering::Stereo;
use crate::sim::partition::colour_of_region;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use glam::UVec2;
use image::RgbImage;

/// A picture is at least so many points wide and high, whatever its pixels.
const POINTS: Vec2 = vec2(720.0, 480.0);
const MARGIN: f32 = 14.0;
const PLOT: Vec2 = vec2(210.0, 92.0);
const CARD: Color32 = Color32::from_rgba_premultiplied(14, 16, 20, 190);
const FAINT: Color32 = Color32::from_gray(190);
/// More would cover the plot.
const MOST_CURVES: usize = 5;

pub(crate) struct Captions {
    context: egui::Context,
    raster: Raster,
    pixels_per_point: f32,
}

impl Captions {
    pub fn new(size: UVec2) -> Self {
        let pixels_per_point = (size.x as f32 / POINTS.x).min(size.y as f32 / POINTS.y).max(0.1);
        Self { context: egui::Context::default(), raster: Raster::default(), pixels_per_point }
    }

    /// `panes` come with their corners. A plot spans the `times`.
    pub fn write(
        &mut self,
        picture: &mut RgbImage,
        panes: &[(UVec2, Pane<'_>)],
        pane_size: UVec2,
        time: f64,
        times: [f64; 2],
    ) {
        let (scenario, scale) = (panes[0].1.subject.production.scenario(), self.pixels_per_point);
        let direction = &scenario.direction;
        let is_bare =
            direction.title.is_none() && !direction.has_clock && !direction.has_legend && direction.plot.is_none();
        if is_bare && panes.iter().all(|(_, pane)| pane.subject.label.is_none()) {
            return;
        }
        let in_points = |pixels: UVec2| vec2(pixels.x as f32, pixels.y as f32) / scale;
        let whole = Rect::from_min_size(Pos2::ZERO, in_points(picture.dimensions().into()));
        // In stereo, each eye must see the same words.
        let eyes = |rect: Rect| match scenario.rendering.stereo {
            Stereo::SideBySide => Vec::from(<[Rect; 2]>::from(rect.split_left_right_at_fraction(0.5))),
            _ => vec![rect],
        };
        let mut input = egui::RawInput { screen_rect: Some(whole), max_texture_side: Some(8192), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let output = self.context.run_ui(input, |ui| {
            let (painter, mut top) = (ui.painter(), whole.top() + MARGIN);
            for eye in eyes(whole) {
                top = headline(painter, eye.shrink(MARGIN), direction, time);
            }
            for (number, (corner, pane)) in panes.iter().enumerate() {
                for eye in eyes(Rect::from_min_size(in_points(*corner).to_pos2(), in_points(pane_size))) {
                    let (painter, eye) = (&painter.with_clip_rect(eye), eye.shrink(MARGIN));
                    if let Some(label) = &pane.subject.label {
                        let at = pos2(eye.center().x, eye.top().max(top));
                        card(painter, at, Align2::CENTER_TOP, label, FontId::proportional(16.0), eye.width());
                    }
                    if direction.has_legend && number == 0 {
                        legend(painter, eye.left_bottom(), pane);
                    }
                    figure_of(pane).iter().for_each(|figure| plot(painter, eye, figure, times));
                }
            }
        });
        self.paint(output, picture);
    }

    fn paint(&mut self, mut output: egui::FullOutput, picture: &mut RgbImage) {
        let scale = self.pixels_per_point;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.raster.update_texture(id, delta));
        }
        self.raster.pixels = picture.pixels().map(|it| Color32::from_rgb(it[0], it[1], it[2])).collect();
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        self.raster.paint_over(size, &self.context.tessellate(output.shapes, scale), scale);
        picture.pixels_mut().zip(&self.raster.pixels).for_each(|(pixel, it)| pixel.0 = [it.r(), it.g(), it.b()]);
    }
}

/// The title and the clock, at the top of some `room`. Returns where the room below them begins.
fn headline(painter: &Painter, room: Rect, direction: &Direction, time: f64) -> f32 {
    let clock = direction
        .has_clock
        .then(|| card(painter, room.right_top(), Align2::RIGHT_TOP, &clock(time), FontId::monospace(16.0), 200.0));
    let width = room.width() - clock.map_or(0.0, |clock| clock.width() + MARGIN);
    let title = direction.title.as_ref();
    let title = title.map(|it| card(painter, room.left_top(), Align2::LEFT_TOP, it, FontId::proportional(20.0), width));
    title.or(clock).map_or(room.top(), |card| card.bottom() + 0.5 * MARGIN)
}

/// "1:05.3".
fn clock(time: f64) -> String {
    let tenths = (time * 10.0 + 1e-6) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn card(painter: &Painter, at: Pos2, anchor: Align2, text: &str, font: FontId, width: f32) -> Rect {
    const PADDING: Vec2 = vec2(10.0, 5.0);
    let galley = painter.layout(text.into(), font, Color32::WHITE, width - 2.0 * PADDING.x);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * PADDING);
    painter.rect_filled(rect, 5.0, CARD);
    painter.galley(rect.min + PADDING, galley, Color32::WHITE);
    rect
}

fn legend(painter: &Painter, corner: Pos2, pane: &Pane<'_>) {
    const ROW: f32 = 16.0;
    let mut entries = pane.legend();
    let top = pane.heat().map(HeatMap::top);
    entries.extend(
        top.iter()
            .flat_map(|top| [1.0, 0.5, 0.0].map(|it| (format!("{} / m²", tick(&(it * top))), HeatMap::colour(it)))),
    );
    let galley = |name: &str| painter.layout_no_wrap(legible(name), FontId::proportional(12.0), Color32::WHITE);
    let Some(width) = entries.iter().map(|(name, _)| galley(name).size().x).reduce(f32::max) else { return };
    let rect = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(width + 34.0, ROW * entries.len() as f32 + 10.0));
    painter.rect_filled(rect, 5.0, CARD);
    for (row, (name, [red, green, blue])) in (0_u8..).zip(entries) {
        let start = rect.min + vec2(9.0, 5.0 + ROW * f32::from(row));
        painter.rect_filled(
            Rect::from_min_size(start + vec2(0.0, 3.0), Vec2::splat(10.0)),
            2.0,
            Color32::from_rgb(red, green, blue),
        );
        painter.galley(start + vec2(16.0, 1.0), galley(&name), Color32::WHITE);
    }
}

fn figure_of(pane: &Pane<'_>) -> Option<Figure> {
    let (plot, report) = (pane.subject.production.scenario().direction.plot?, pane.meter.as_ref()?.report());
    match plot {
        Plot::Evacuation => Some(report.evacuation()),
        Plot::Gauge(gauge) => report.figures_of(gauge).into_iter().next(),
    }
}

/// In the lower right corner, with the latest value of each curve.
fn plot(painter: &Painter, room: Rect, figure: &Figure, [start, end]: [f64; 2]) {
    const ROW: f32 = 13.0;
    let (small, curves) = (|| FontId::proportional(11.0), &figure.curves[..figure.curves.len().min(MOST_CURVES)]);
    let size = vec2(PLOT.x.min(room.width()), PLOT.y + ROW * curves.len().div_ceil(2) as f32);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(room.right_bottom(), size);
    let frame = Rect::from_min_max(rect.min + vec2(38.0, 28.0), pos2(rect.right() - 10.0, rect.top() + PLOT.y - 12.0));
    let shown = |curve: usize| curves[curve].points.iter().filter(move |point| point[0] >= start);
    let top = round_up((0..curves.len()).flat_map(shown).map(|point| point[1]).fold(1.0, f64::max));
    painter.rect_filled(rect, 5.0, CARD);
    let painter = painter.with_clip_rect(rect.shrink(3.0));
    let title = format!("{}, {}", legible(&figure.title), figure.axes[1]);
    painter.text(rect.min + vec2(9.0, 6.0), Align2::LEFT_TOP, title, FontId::proportional(12.0), Color32::WHITE);
    for (y, value) in [(frame.top(), top), (frame.bottom(), 0.0)] {
        painter.hline(frame.x_range(), y, Stroke::new(1.0, Color32::from_white_alpha(50)));
        painter.text(pos2(frame.left() - 5.0, y), Align2::RIGHT_CENTER, tick(&value), small(), FAINT);
    }
    for (number, curve) in curves.iter().enumerate() {
        let [_, red, green, blue] = colour_of_region(number).to_be_bytes();
        let colour = Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.35);
        let place = |&[time, value]: &[f64; 2]| {
            frame.lerp_inside(vec2(((time - start) / (end - start).max(1e-3)) as f32, 1.0 - (value / top) as f32))
        };
        painter.add(Shape::line(shown(number).map(place).collect(), Stroke::new(1.6, colour)));
        let latest = curve.points.last().map_or(0.0, |point| (point[1] * 100.0).round() / 100.0);
        let at = rect.min + vec2(9.0 + 0.48 * size.x * (number % 2) as f32, PLOT.y - 5.0 + ROW * (number / 2) as f32);
        painter.text(at, Align2::LEFT_TOP, format!("{} {latest}", legible(&curve.name)), small(), colour);
    }
}
