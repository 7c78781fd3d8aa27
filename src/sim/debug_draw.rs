//! Lines that explain what a simulation is doing, for whoever shows it.

use super::geometry::Bounds;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// More would only hide the picture.
const MOST_LINES: usize = 200_000;

/// As the GPU takes it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub colour: u32,
    /// In pixels.
    pub width: f32,
}

/// Takes lines to draw on the ground. Points are measured from the simulation's origin, and colours are `0xRRGGBB`.
///
/// It drops what nobody is looking at, so drawing costs next to nothing then. It never changes a result.
#[derive(Clone, Debug, Default)]
pub struct DebugDraw {
    pub(crate) lines: Vec<Line>,
    pub(crate) view: Option<Bounds>,
}

impl DebugDraw {
    /// It keeps what touches `view`.
    pub(crate) fn new(view: Option<Bounds>) -> Self {
        Self { lines: Vec::new(), view }
    }

    /// Whether anyone is looking. If not, there is no need to work out what to draw.
    pub fn is_on(&self) -> bool {
        self.view.is_some()
    }

    /// A straight line.
    pub fn line(&mut self, from: Vec2, to: Vec2, colour: u32) {
        let is_seen = |view: Bounds| view.overlaps(Bounds::of([from, to])) && (from - to).is_finite();
        if self.view.is_some_and(is_seen) && self.lines.len() < MOST_LINES {
            self.lines.push(Line { from: from.extend(0.0), to: to.extend(0.0), colour, width: 1.5 });
        }
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: Vec2, to: Vec2, colour: u32) {
        let back = ((from - to) * 0.3).clamp_length_max(0.4);
        self.line(from, to, colour);
        self.path([to + back + 0.5 * back.perp(), to, to + back - 0.5 * back.perp()], colour);
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec2>, colour: u32) {
        points.into_iter().reduce(|from, to| {
            self.line(from, to, colour);
            to
        });
    }

    /// The outline of a circle, whose radius is in metres.
    pub fn circle(&mut self, centre: Vec2, radius: f32, colour: u32) {
        let sides = if self.is_on() { (24.0 * radius.abs().sqrt()).clamp(12.0, 128.0) as u8 } else { 0 };
        let corner = |side: u8| centre + Vec2::from_angle(TAU * f32::from(side) / f32::from(sides)) * radius;
        self.path((0..=sides).map(corner), colour);
    }

    /// Makes all that `draw` adds stand out.
    pub(crate) fn bold(&mut self, draw: impl FnOnce(&mut Self)) {
        let before = self.lines.len();
        draw(self);
        self.lines[before..].iter_mut().for_each(|line| line.width = 3.0);
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.lines.extend(other.lines.iter().take(MOST_LINES.saturating_sub(self.lines.len())));
    }
}
