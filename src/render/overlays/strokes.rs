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
const PIN_RADIUS: f32 = 6.5;
/// Where a plate may be from its pin, the best first. To the side, its own width comes on top.
const PLACES: [[f32; 2]; 6] = [[0.0, 22.0], [0.0, -22.0], [22.0, 0.0], [-22.0, 0.0], [0.0, 50.0], [0.0, -50.0]];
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
                plates.push(Plate { anchor, colour, number: number.to_string(), pin, offset: Vec2::ZERO });
            }
        }
    }
    for number in 0..plates.len() {
        plates[number].offset = plates[number].best_offset(&plates[..number], &plates);
    }
    plates.iter().for_each(|plate| plate.write_pin(&mut pen));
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
    /// Where the anchor is on the screen, and from there to the plate's middle, in pixels of a full-size badge.
    pin: Vec2,
    offset: Vec2,
}

impl Plate {
    /// From its middle to that of its last digit.
    fn half_width(&self) -> f32 {
        0.5 * PITCH * (self.number.len() - 1) as f32
    }

    /// To the first of the [`PLACES`] that covers the fewest `earlier` plates, and then the fewest pins of `all`.
    fn best_offset(&self, earlier: &[Self], all: &[Self]) -> Vec2 {
        let offsets = PLACES.map(|[x, y]| Vec2::new(if x == 0.0 { x } else { x + self.half_width().copysign(x) }, y));
        let covered = |offset: &Vec2| {
            let covers = |middle: Vec2, half_width: f32, radius: f32| {
                let apart = (self.pin + *offset - middle).abs();
                (apart.x - self.half_width() - half_width).max(0.0).hypot(apart.y) < PLATE_RADIUS + radius
            };
            let plates = earlier.iter().filter(|it| covers(it.pin + it.offset, it.half_width(), PLATE_RADIUS));
            (plates.count(), all.iter().filter(|it| covers(it.pin, 0.0, PIN_RADIUS)).count())
        };
        offsets.into_iter().min_by_key(covered).unwrap_or_default()
    }

    /// With a stem to its plate.
    fn write_pin(&self, pen: &mut Pen) {
        pen.anchor = self.anchor;
        pen.edged([Vec2::ZERO, self.offset], [(2.2, PAPER), (1.2, self.colour)]);
        pen.edged([Vec2::ZERO; 2], [(PIN_RADIUS, PAPER), (PIN_RADIUS - 1.5, self.colour)]);
    }

    fn write(&self, pen: &mut Pen) {
        let ends = [-1.0, 1.0].map(|side| self.offset + Vec2::X * side * self.half_width());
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

    /// The offsets of the plates of pins at some `points`, seen from where a metre takes up 20 pixels.
    fn offsets(points: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let (focal, badge) = (Camera::focal(720), Badge { at: Vec2::ZERO, colour: 0, kind: BadgeKind::Pin(1250) });
        let camera = Camera::from(Viewpoint { from: Vec3::Z * focal / 20.0, at: Vec3::ZERO });
        let strokes = of_badges(points.iter().map(|&[x, y]| (&badge, Vec3::new(x, y, 0.0))), &camera, focal);
        strokes.iter().filter(|it| it.colour == INK).map(|it| it.ends[0].midpoint(it.ends[1]).into()).collect()
    }

    #[test]
    fn plates_keep_clear_of_each_other_and_of_pins() {
        let (above, below) = ([0.0, 22.0], [0.0, -22.0]);
        // A plate of four digits is 61.5 pixels wide.
        assert_eq!(offsets(&[[0.0, 0.0], [3.1, 0.0]]), [above, above]);
        assert_eq!(offsets(&[[0.0, 0.0], [3.0, 0.0]]), [above, below]);
        assert_eq!(offsets(&[[0.0, 0.0], [0.0, 1.5], [0.0, -1.5]]), [[39.25, 0.0], above, below]);
    }
}
