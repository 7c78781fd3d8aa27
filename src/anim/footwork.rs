//! What the feet of a gait do: how far and which way they carry the body, and where its cycle starts.

use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// A foot is down this near to the ground, and its sole is this near to its lowest point, in metres.
const TOUCHING: f32 = 0.025;
const SOLE: f32 = 0.006;

/// The same sample of a character's points at even steps through a cycle, in metres.
pub(super) struct Footwork(pub Vec<Vec<Vec3>>);

impl Footwork {
    /// The height that it treads on. A run is in the air for most frames, and a heel may dig in for a few.
    pub fn ground(&self) -> f32 {
        quantile(self.0.iter().map(|points| lowest(points)).collect(), 0.15).unwrap_or(0.0)
    }

    /// The middle of all its points.
    pub fn centre(&self) -> Vec2 {
        self.0.iter().map(|points| centre(points)).sum::<Vec2>() / self.0.len() as f32
    }

    /// How far the body must move from each frame to the next for its planted foot to stay put, if it has one.
    fn advances(&self) -> Vec<Vec2> {
        let ground = self.ground();
        let advance = |(from, to): (&Vec<Vec3>, &Vec<Vec3>)| {
            let moves = || from.iter().zip(to).map(|(from, to)| (from.z.max(to.z), (from - to).truncate()));
            let sole = moves().map(|(height, _)| height).fold(f32::MAX, f32::min);
            let planted = moves().filter(|&(height, _)| sole < ground + TOUCHING && height < sole + SOLE);
            let planted = Vec::from_iter(planted.map(|(_, advance)| advance));
            // Two legs that pass each other on the ground carry it nowhere.
            (!planted.is_empty()).then(|| consensus(&planted).unwrap_or_default())
        };
        self.0.iter().zip(self.0.iter().cycle().skip(1)).filter_map(advance).collect()
    }

    /// The way that one cycle carries the body, if the feet mostly agree on it.
    pub fn stride(&self) -> Option<Vec2> {
        Some(consensus(&self.advances())? * self.0.len() as f32)
    }

    /// Twice the way from back to front that a sole goes.
    pub fn swing(&self) -> f32 {
        let ground = self.ground();
        let reach = |point: usize| {
            let track = || self.0.iter().map(move |points| points[point]);
            let [min, max] = [Vec3::min, Vec3::max].map(|pick| track().reduce(pick).unwrap_or_default());
            (min.z < ground + TOUCHING).then_some(max.x - min.x)
        };
        2.0 * quantile((0..self.0[0].len()).filter_map(reach).collect(), 0.5).unwrap_or(0.0)
    }

    /// The frame at which the legs are furthest apart with the left in front: the peak of that motion's first harmonic.
    pub fn left_foot_forward(&self) -> usize {
        const KNEE: f32 = 0.5; // m
        let (count, middle) = (self.0.len() as f32, self.centre());
        let mean = |point: usize| self.0.iter().map(|points| points[point]).sum::<Vec3>() / count;
        let side = |mean: Vec3| if mean.z < KNEE { mean.y - middle.y } else { 0.0 };
        let sides: Vec<f32> = (0..self.0[0].len()).map(mean).map(side).collect();
        let harmonic = self.0.iter().enumerate().map(|(frame, points)| {
            let spread: f32 = points.iter().zip(&sides).map(|(point, side)| point.x * side).sum();
            Vec2::from_angle(TAU * frame as f32 / count) * spread
        });
        (harmonic.sum::<Vec2>().to_angle() / TAU * count).round().rem_euclid(count) as usize
    }
}

/// The way that the feet of someone who stands point, if that is plain: they reach further forward than the shins.
pub(super) fn way_of_the_toes(points: &[Vec3], height: f32) -> Option<Vec2> {
    let middle = |low: f32, high: f32| {
        let slice = points.iter().filter(|point| (low * height..high * height).contains(&point.z));
        let (min, max) = slice.fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
        (min.x <= max.x && min.distance(max) < 0.4 * height).then(|| min.midpoint(max).truncate())
    };
    Some(middle(-0.01, 0.03)? - middle(0.07, 0.13)?).filter(|toes| toes.length() > 0.015 * height)
}

pub(super) fn centre(points: &[Vec3]) -> Vec2 {
    points.iter().sum::<Vec3>().truncate() / points.len() as f32
}

pub(super) fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.z).fold(f32::MAX, f32::min)
}

/// Their median, if three quarters of them point its way.
fn consensus(vectors: &[Vec2]) -> Option<Vec2> {
    let (xs, ys) = vectors.iter().map(|it| (it.x, it.y)).unzip();
    let median = Vec2::new(quantile(xs, 0.5)?, quantile(ys, 0.5)?);
    (4 * vectors.iter().filter(|it| it.dot(median) > 0.0).count() >= 3 * vectors.len()).then_some(median)
}

fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied()
}
