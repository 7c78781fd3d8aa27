//! Packs an impostor's pictures into images, on shelves from the tallest down.

use crate::avatar::representations::sketch::{CHANNELS, GRAIN, Sketch};
use glam::{UVec2, Vec4};
use std::cmp::Reverse;

pub(super) struct Atlas {
    pub size: UVec2,
    /// Four of a texel's channels in each.
    pub layers: Vec<Vec<[u8; 4]>>,
    /// Two for each picture: its corner and its size in metres, and the same in the images, from 0 to 1.
    pub tiles: Vec<Vec4>,
}

impl Atlas {
    pub fn of(sketches: &[Sketch]) -> Self {
        let area: u32 = sketches.iter().map(|sketch| sketch.size.element_product()).sum();
        let width = sketches.iter().map(|sketch| sketch.size.x).fold(area.isqrt(), u32::max).next_multiple_of(GRAIN);
        let mut order = Vec::from_iter(0..sketches.len());
        order.sort_by_key(|&number| Reverse(sketches[number].size.y));
        let (mut places, mut cursor, mut height) = (vec![UVec2::ZERO; sketches.len()], UVec2::ZERO, 0);
        for number in order {
            let size = sketches[number].size;
            if cursor.x + size.x > width {
                cursor = UVec2::new(0, height);
            }
            places[number] = cursor;
            (cursor.x, height) = (cursor.x + size.x, height.max(cursor.y + size.y));
        }

        let size = UVec2::new(width, height);
        let (mut layers, mut tiles) = (vec![vec![[0; 4]; size.element_product() as usize]; CHANNELS / 4], Vec::new());
        for (sketch, place) in sketches.iter().zip(places) {
            for (y, row) in (place.y..).zip(sketch.texels.chunks(sketch.size.x as usize)) {
                for (number, layer) in layers.iter_mut().enumerate() {
                    let targets = layer[(y * width + place.x) as usize..].iter_mut();
                    targets.zip(row).for_each(|(target, texel)| *target = texel.as_chunks().0[number]);
                }
            }
            let [corner, extent] = [place, sketch.size].map(|texels| texels.as_vec2() / size.as_vec2());
            tiles.extend([Vec4::from((sketch.corner, sketch.extent)), Vec4::from((corner, extent))]);
        }
        Self { size, layers, tiles }
    }
}
