//! The mean density of each square of the ground.

use crate::sim::DebugDraw;
use crate::sim::geometry::Bounds;
use glam::{U8Vec3, UVec2, Vec2};

/// In metres. It doubles until the map has no more squares across than this.
const FINEST: f32 = 0.5;
const MOST_ACROSS: f32 = 160.0;
/// From empty to the densest.
const RAMP: [[u8; 3]; 5] = [[255, 247, 205], [254, 205, 96], [245, 130, 50], [206, 44, 48], [104, 10, 62]];

#[derive(Clone)]
pub(crate) struct HeatMap {
    corner: Vec2,
    pub(super) side: f32,
    pub(super) size: UVec2,
    /// Row by row from the south-west, summed over the frames.
    counts: Vec<u64>,
    frames: u64,
}

impl HeatMap {
    pub(super) fn new(bounds: Bounds) -> Self {
        let side = FINEST * (bounds.size().max_element() / FINEST / MOST_ACROSS).max(1.0).log2().ceil().exp2();
        let corner = (bounds.min / side).floor() * side;
        let size = ((bounds.max - corner) / side).ceil().as_uvec2().max(UVec2::ONE);
        Self { corner, side, size, counts: vec![0; size.element_product() as usize], frames: 0 }
    }

    pub(super) fn add(&mut self, positions: &[Vec2]) {
        for square in
            positions.iter().map(|position| ((position - self.corner) / self.side).floor().as_ivec2().as_uvec2())
        {
            if square.cmplt(self.size).all() {
                self.counts[(square.y * self.size.x + square.x) as usize] += 1;
            }
        }
        self.frames += 1;
    }

    /// Each with its people to the m².
    pub(super) fn squares(&self) -> impl Iterator<Item = (Bounds, f64)> {
        (0..).zip(&self.counts).map(|(place, &count)| {
            let min = self.corner + UVec2::new(place % self.size.x, place / self.size.x).as_vec2() * self.side;
            let density = count as f64 / self.frames.max(1) as f64 / f64::from(self.side * self.side);
            (Bounds { min, max: min + self.side }, density)
        })
    }

    /// The density that has the last colour: a round number.
    pub fn top(&self) -> f64 {
        round_up(self.squares().map(|(_, density)| density).fold(0.01, f64::max))
    }

    /// For a share of the top.
    pub fn colour(share: f64) -> [u8; 3] {
        let place = share.clamp(0.0, 1.0) as f32 * (RAMP.len() - 1) as f32;
        let [below, above] = [place.floor(), place.ceil()].map(|stop| U8Vec3::from(RAMP[stop as usize]).as_vec3());
        below.lerp(above, place.fract()).round().as_u8vec3().into()
    }

    pub fn draw(&self, drawing: &mut DebugDraw) {
        let top = self.top();
        for (square, density) in self.squares().filter(|&(_, density)| density > 0.0) {
            let ([red, green, blue], share) = (Self::colour(density / top), (density / top) as f32);
            drawing.fill(&square.corners(), u32::from_be_bytes([0, red, green, blue]), (0.25 + 4.0 * share).min(0.85));
        }
    }
}

/// To one or two figures, for the end of an axis.
pub(crate) fn round_up(value: f64) -> f64 {
    let decade = 10_f64.powf(value.log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
        .map(|it| it * decade)
        .into_iter()
        .find(|&it| it >= value)
        .unwrap_or(10.0 * decade)
}
