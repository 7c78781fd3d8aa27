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

/// A translucent triangle on the ground, as the GPU takes it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fill {
    pub corners: [Vec3; 3],
    pub colour: u32,
    pub opacity: f32,
}

/// A sign at a point, which keeps its size on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Badge {
    pub at: Vec2,
    pub colour: u32,
    pub kind: BadgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BadgeKind {
    /// A small ring at someone's feet.
    Ring,
    /// A larger spot.
    Spot,
    /// A spot with a number above it.
    Pin(usize),
}

/// Takes lines to draw on the ground. Points are measured from the simulation's origin, and colours are `0xRRGGBB`.
///
/// It drops what nobody is looking at, so drawing costs next to nothing then. It never changes a result.
#[derive(Clone, Debug, Default)]
pub struct DebugDraw {
    pub(crate) lines: Vec<Line>,
    pub(crate) fills: Vec<Fill>,
    pub(crate) badges: Vec<Badge>,
    pub(crate) view: Option<Bounds>,
}

impl DebugDraw {
    /// It keeps what touches `view`.
    pub(crate) fn new(view: Option<Bounds>) -> Self {
        Self { view, ..Self::default() }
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

    pub(crate) fn outline(&mut self, corners: &[Vec2], colour: u32) {
        self.path(corners.iter().chain(corners.first()).copied(), colour);
    }

    /// A convex polygon.
    pub(crate) fn fill(&mut self, corners: &[Vec2], colour: u32, opacity: f32) {
        let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]].map(|it| it.extend(0.0)));
        self.fills.extend(fan.map(|corners| Fill { corners, colour, opacity }));
    }

    pub(crate) fn badge(&mut self, at: Vec2, kind: BadgeKind, colour: u32) {
        if self.view.is_some_and(|view| view.contains(at)) && self.badges.len() < MOST_LINES {
            self.badges.push(Badge { at, colour, kind });
        }
    }

    /// Gives all lines that `draw` adds a `width` in pixels.
    pub(crate) fn wide(&mut self, width: f32, draw: impl FnOnce(&mut Self)) {
        let before = self.lines.len();
        draw(self);
        self.lines[before..].iter_mut().for_each(|line| line.width = width);
    }

    /// Makes them stand out.
    pub(crate) fn bold(&mut self, draw: impl FnOnce(&mut Self)) {
        self.wide(3.0, draw);
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.lines.extend(other.lines.iter().take(MOST_LINES.saturating_sub(self.lines.len())));
    }
}
