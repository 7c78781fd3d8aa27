//! Badges, and the digits on them, as strokes of a round pen.

use crate::render::Camera;
use crate::sim::{Badge, BadgeKind};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

const PAPER: u32 = 0xffffff;
const INK: u32 = 0x16181c;
/// From one digit to the next, and the height of a plate's middle above its pin, in pixels.
const PITCH: f32 = 11.5;
const PLATE: f32 = 22.0;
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

pub(super) fn scale(focal: f32) -> f32 {
    (focal / Camera::focal(FULL_SIZE_FROM)).clamp(LEAST_SCALE, 1.0)
}

pub(super) fn write(badge: &Badge, anchor: Vec3, scale: f32, strokes: &mut Vec<Stroke>) {
    let mut stroke = |ends: [Vec2; 2], radii: [f32; 2], colour| {
        strokes.push(Stroke { anchor, ends: ends.map(|it| it * scale), radii: radii.map(|it| it * scale), colour });
    };
    let (here, solid) = ([Vec2::ZERO; 2], |radius| [-1.0, radius]);
    let number = match badge.kind {
        BadgeKind::Ring => return stroke(here, [2.2, 3.4], badge.colour),
        BadgeKind::Spot => {
            return [(4.4, PAPER), (3.4, badge.colour)].into_iter().for_each(|(it, ink)| stroke(here, solid(it), ink));
        }
        BadgeKind::Pin(number) => number.to_string(),
    };
    let half = 0.5 * PITCH * (number.len() - 1) as f32;
    let plate = [Vec2::new(-half, PLATE), Vec2::new(half, PLATE)];
    for (ends, radius, colour) in
        [(here, 6.5, PAPER), (here, 5.0, badge.colour), (plate, 13.5, badge.colour), (plate, 11.5, INK)]
    {
        stroke(ends, solid(radius), colour);
    }
    for (place, digit) in (0_u8..).zip(number.bytes()) {
        let middle = plate[0] + Vec2::X * PITCH * f32::from(place);
        let points =
            DIGITS[usize::from(digit - b'0')].split(' ').filter_map(|point| u8::from_str_radix(point, 16).ok());
        let points =
            points.map(|it| middle + Vec2::new(f32::from(it >> 4) - 3.0, f32::from(it & 15) - 5.0) * PIXELS_PER_UNIT);
        points.clone().zip(points.skip(1)).for_each(|ends| stroke(ends.into(), solid(0.95), PAPER));
    }
}
