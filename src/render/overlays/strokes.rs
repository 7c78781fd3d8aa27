//! Badges, and the digits on them, as strokes of a round pen.

use crate::render::Camera;
use crate::sim::{Badge, BadgeKind};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

const PAPER: u32 = 0xffffff;
const INK: u32 = 0x16181c;
/// From one digit to the next, in pixels.
const PITCH: f32 = 11.5;
const PLATE_RADIUS: f32 = 13.5;
/// The heights that a plate's middle may have above its pin, the best first.
const LIFTS: [f32; 5] = [22.0, -22.0, 50.0, -50.0, 78.0];
const PIXELS_PER_UNIT: Vec2 = Vec2::new(1.2, 1.25);
/// In a picture of fewer rows than this, badges shrink with it, as far as their digits stay legible.
const FULL_SIZE_FROM: u32 = 540;
const LEAST_SCALE: f32 = 0.6;

/// One line through each, on a grid of 6 by 10. Each pair of letters is a point, in hexadecimal.
const DIGITS: [&str; 10] = [
    "20 40 51 63 67 59 4a 2a 19 07 03 11 20",
    "18 4a 40",
    "08 19 2a 4a 59 68 67 55 00 60",
    "09 2a 4a 69 67 45 25 45 64 62 40 20 01",
    "50 5a 03 63",
    "6a 1a 05 26 46 64 62 40 20 01",
    "59 4a 2a 19 07 02 20 40 62 64 46 26 04",
    "0a 6a 20",
    "25 07 08 2a 4a 68 67 45 25 03 02 20 40 62 63 45",
    "11 20 40 51 63 68 4a 2a 08 06 24 44 66",
];

/// As badges.wgsl takes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stroke {
    anchor: Vec3,
    ends: [Vec2; 2],
    radii: [f32; 2],
    colour: u32,
}

/// Each of the `badges` comes with its point in the world. The `focal` length is in pixels.
pub(super) fn of_badges<'a>(
    badges: impl Iterator<Item = (&'a Badge, Vec3)>,
    camera: &Camera,
    focal: f32,
) -> Vec<Stroke> {
    let scale = (focal / Camera::focal(FULL_SIZE_FROM)).clamp(LEAST_SCALE, 1.0);
    let half_height = focal / Camera::focal(2);
    let (mut pen, mut plates) = (Pen { strokes: Vec::new(), anchor: Vec3::ZERO, scale }, Vec::new());
    for (&Badge { kind, colour, .. }, anchor) in badges {
        pen.anchor = anchor;
        match kind {
            BadgeKind::Ring => pen.stroke([Vec2::ZERO; 2], [2.2, 3.4], colour),
            BadgeKind::Spot => pen.edged([Vec2::ZERO; 2], [(4.4, PAPER), (3.4, colour)]),
            BadgeKind::Pin(number) => {
                let Some(on_screen) = camera.project(anchor, 1.0) else { continue };
                let pin = on_screen * half_height / scale;
                let plate = Plate { anchor, colour, number: number.to_string(), pin, lift: LIFTS[0] }.clear_of(&plates);
                if plate.lift != LIFTS[0] {
                    pen.edged([Vec2::ZERO, Vec2::Y * plate.lift], [(2.2, PAPER), (1.2, colour)]);
                }
                pen.edged([Vec2::ZERO; 2], [(6.5, PAPER), (5.0, colour)]);
                plates.push(plate);
            }
        }
    }
    plates.iter().for_each(|plate| plate.write(&mut pen));
    pen.strokes
}

struct Pen {
    strokes: Vec<Stroke>,
    anchor: Vec3,
    scale: f32,
}

impl Pen {
    fn stroke(&mut self, ends: [Vec2; 2], radii: [f32; 2], colour: u32) {
        let Self { anchor, scale, .. } = *self;
        self.strokes.push(Stroke {
            anchor,
            ends: ends.map(|it| it * scale),
            radii: radii.map(|it| it * scale),
            colour,
        });
    }

    fn solid(&mut self, ends: [Vec2; 2], radius: f32, colour: u32) {
        self.stroke(ends, [-1.0, radius], colour);
    }

    /// The radius and colour of the edge, and then of the middle.
    fn edged(&mut self, ends: [Vec2; 2], coats: [(f32, u32); 2]) {
        coats.into_iter().for_each(|(radius, colour)| self.solid(ends, radius, colour));
    }
}

/// The number of a pin.
struct Plate {
    anchor: Vec3,
    colour: u32,
    number: String,
    /// Where the anchor is on the screen, and how far above that the plate's middle, in pixels of a full-size badge.
    pin: Vec2,
    lift: f32,
}

impl Plate {
    /// From its middle to that of its last digit.
    fn half_width(&self) -> f32 {
        0.5 * PITCH * (self.number.len() - 1) as f32
    }

    /// At the first of the [`LIFTS`] where it covers none of the `others`, if there is one.
    fn clear_of(self, others: &[Self]) -> Self {
        let covers = |lift: f32, other: &Self| {
            let apart = (self.pin - other.pin + Vec2::Y * (lift - other.lift)).abs();
            let beside = (apart.x - self.half_width() - other.half_width()).max(0.0);
            beside.hypot(apart.y) < 2.0 * PLATE_RADIUS
        };
        let lift = LIFTS.into_iter().find(|&lift| !others.iter().any(|other| covers(lift, other)));
        Self { lift: lift.unwrap_or(self.lift), ..self }
    }

    fn write(&self, pen: &mut Pen) {
        let ends = [-1.0, 1.0].map(|side| Vec2::new(side * self.half_width(), self.lift));
        pen.anchor = self.anchor;
        pen.edged(ends, [(PLATE_RADIUS, self.colour), (PLATE_RADIUS - 2.0, INK)]);
        for (place, digit) in (0_u8..).zip(self.number.bytes()) {
            let middle = ends[0] + Vec2::X * PITCH * f32::from(place);
            let points = DIGITS[usize::from(digit - b'0')].split(' ').filter_map(|it| u8::from_str_radix(it, 16).ok());
            let units = points.map(|it| Vec2::new(f32::from(it >> 4) - 3.0, f32::from(it & 15) - 5.0));
            let points = units.map(|it| middle + it * PIXELS_PER_UNIT);
            points.clone().zip(points.skip(1)).for_each(|ends| pen.solid(ends.into(), 0.95, PAPER));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::scenery::Viewpoint;

    /// The heights of the plates above pins at some `xs`, seen from where a metre takes up 20 pixels.
    fn lifts(xs: &[f32]) -> Vec<f32> {
        let (focal, badge) = (Camera::focal(720), Badge { at: Vec2::ZERO, colour: 0, kind: BadgeKind::Pin(1250) });
        let camera = Camera::from(Viewpoint { from: Vec3::Z * focal / 20.0, at: Vec3::ZERO });
        let strokes = of_badges(xs.iter().map(|&x| (&badge, Vec3::X * x)), &camera, focal);
        strokes.iter().filter(|stroke| stroke.colour == INK).map(|stroke| stroke.ends[0].y).collect()
    }

    #[test]
    fn plates_that_would_cover_each_other_make_room() {
        // A plate of four digits is 61.5 pixels wide.
        assert_eq!(lifts(&[0.0, 3.1]), [22.0, 22.0]);
        assert_eq!(lifts(&[0.0, 3.0, 1.0, 9.0]), [22.0, -22.0, 50.0, 22.0]);
    }
}
