//! The colours that people get in place of their clothes, and what they stand for.

use crate::anim::{Figure, linear};
use crate::avatar::Cast;
use crate::scenario::rendering::ColourBy;
use crate::sim::Snapshot;
use crate::sim::partition::REGION_COLOURS;
use crate::sim::setup::Setup;
use glam::Vec4;
use std::sync::LazyLock;

/// The first is none, and then come the categories, the regions and the ramp.
pub(super) const TINTS: usize = 64;
const CATEGORIES: [u32; 16] = [
    0x2f7fd1, 0xf08c1e, 0x2fa866, 0xd63f45, 0x9566cc, 0xf0d23c, 0x33bfc9, 0xe87fb8, 0x8a5a3c, 0xa4c639, 0x27418f,
    0xf7b89b, 0x146b52, 0x8c1f4d, 0xc4c4c4, 0x444444,
];
const RAMP: [u32; 5] = [0x3b2a8c, 0x2f7fd1, 0x3fbf8f, 0xf0d23c, 0xe0402a];
const FIRST_REGION: usize = 1 + CATEGORIES.len();
const FIRST_OF_RAMP: usize = FIRST_REGION + REGION_COLOURS.len();
const RAMP_STEPS: f32 = (TINTS - FIRST_OF_RAMP - 1) as f32;
/// At the top of the ramp, in m/s.
const TOP_SPEED: f32 = 2.5;

pub(super) static LINEAR_TINTS: LazyLock<[Vec4; TINTS]> = LazyLock::new(|| {
    std::array::from_fn(rgb).map(|[red, green, blue]| linear(u32::from_be_bytes([0, red, green, blue])).extend(1.0))
});

/// That of the agent at `index`, or 0 for none. Only the GPU knows its level.
#[inline]
pub(super) fn tint(colour: ColourBy, snapshot: &Snapshot, index: usize, figure: &Figure) -> u8 {
    match colour {
        ColourBy::Clothes | ColourBy::Level => 0,
        ColourBy::Crowd => category(snapshot.crowds[index].into()),
        ColourBy::Speed => of_speed(snapshot.velocities[index].length()),
        ColourBy::Controller => category(snapshot.controllers[index].into()),
        ColourBy::Animation => category(figure.animation_level.into()),
        ColourBy::Region => {
            snapshot.regions.get(index).filter(|&&it| it != u8::MAX).map_or(0, |&it| of_region(it.into()))
        }
    }
}

fn of_region(number: usize) -> u8 {
    (FIRST_REGION + number % REGION_COLOURS.len()) as u8
}

fn category(number: usize) -> u8 {
    (1 + number % CATEGORIES.len()) as u8
}

/// The sRGB colour of the level, crowd or controller of this number.
pub(crate) fn colour_of(number: usize) -> [u8; 3] {
    rgb(category(number).into())
}

fn of_speed(speed: f32) -> u8 {
    FIRST_OF_RAMP as u8 + (speed / TOP_SPEED * RAMP_STEPS + 0.5).min(RAMP_STEPS) as u8
}

fn rgb(tint: usize) -> [u8; 3] {
    let channels = |hex: u32| [16, 8, 0].map(|shift| (hex >> shift) as u8);
    let Some(step) = tint.checked_sub(FIRST_OF_RAMP) else {
        return channels(
            tint.checked_sub(FIRST_REGION).map_or_else(|| CATEGORIES[tint.saturating_sub(1)], |it| REGION_COLOURS[it]),
        );
    };
    let place = step as f32 / RAMP_STEPS * (RAMP.len() - 1) as f32;
    let [below, above] = [place.floor(), place.ceil()].map(|stop| glam::U8Vec3::from(channels(RAMP[stop as usize])));
    below.as_vec3().lerp(above.as_vec3(), place.fract()).round().as_u8vec3().into()
}

/// What each sRGB colour stands for. Colours repeat after sixteen, so no more are listed.
pub(crate) fn legend(colour: ColourBy, setup: &Setup, cast: &Cast) -> Vec<(String, [u8; 3])> {
    let numbered = |names: Vec<String>| names.into_iter().zip((0..CATEGORIES.len()).map(category)).collect();
    let entries: Vec<(String, u8)> = match colour {
        ColourBy::Clothes => Vec::new(),
        ColourBy::Crowd => numbered(setup.crowds.iter().map(|crowd| crowd.name.clone()).collect()),
        ColourBy::Speed => {
            (0..6_u8).map(|it| 0.5 * f32::from(it)).map(|it| (format!("{it:.1} m/s"), of_speed(it))).collect()
        }
        ColourBy::Controller => {
            let mut levels = Vec::from_iter(setup.crowds.iter().flat_map(|crowd| &crowd.levels));
            levels.sort_by_key(|level| level.controller);
            levels.dedup_by_key(|level| level.controller);
            numbered(levels.iter().map(|level| level.name.into()).collect())
        }
        ColourBy::Region => {
            let regions = setup.rules.partitioning.as_ref().map_or(0, |it| it.regions.min(REGION_COLOURS.len()));
            (0..regions).map(|region| (format!("region {region}"), of_region(region))).collect()
        }
        ColourBy::Level => numbered(cast.avatars[0].levels.iter().map(|level| level.title()).collect()),
        ColourBy::Animation => numbered(cast.avatars[0].animation.iter().map(|level| level.name.into()).collect()),
    };
    entries.into_iter().map(|(name, tint)| (name, rgb(tint.into()))).collect()
}
