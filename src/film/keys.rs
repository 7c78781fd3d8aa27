//! A camera that moves through keyframes.

use crate::render::Camera;
use std::f32::consts::{PI, TAU};

/// Of the yaw among a camera's numbers.
const YAW: usize = 4;

/// It starts and ends at rest, never overshoots, and stands still between two keys that are alike.
pub(crate) struct Keys(Vec<(f64, [f32; 6])>);

impl Keys {
    /// Their times differ. It turns the short way round from each to the next.
    pub fn new(keys: impl IntoIterator<Item = (f64, Camera)>) -> Option<Self> {
        let mut keys = Vec::from_iter(keys.into_iter().map(|(time, camera)| (time, camera.to_numbers())));
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        for next in 1..keys.len() {
            let yaw = keys[next - 1].1[YAW];
            keys[next].1[YAW] = yaw + (keys[next].1[YAW] - yaw + PI).rem_euclid(TAU) - PI;
        }
        (!keys.is_empty()).then_some(Self(keys))
    }

    /// Those of the first and the last.
    pub fn times(&self) -> [f64; 2] {
        [self.0[0].0, self.0[self.0.len() - 1].0]
    }

    pub fn camera_at(&self, time: f64) -> Camera {
        let next = self.0.partition_point(|&(other, _)| other <= time);
        if next == 0 || next == self.0.len() {
            return Camera::from_numbers(self.0[next.saturating_sub(1)].1);
        }
        let ((start, from), (end, to)) = (self.0[next - 1], self.0[next]);
        let (seconds, share) = ((end - start) as f32, ((time - start) / (end - start)) as f32);
        Camera::from_numbers(std::array::from_fn(|it| {
            let [out, back] = [next - 1, next].map(|key| self.pace(key, it) * seconds);
            let bow = share * (1.0 - share) * (out * (1.0 - share) - back * share);
            from[it] + (to[it] - from[it]) * share * share * (3.0 - 2.0 * share) + bow
        }))
    }

    /// How fast one number changes at a key: the harmonic mean of before and after (Fritsch and Butland, 1984).
    fn pace(&self, key: usize, number: usize) -> f32 {
        let slope = |from: usize| {
            let [(start, from), (end, to)] = self.0.get(from..)?.first_chunk()?;
            Some((to[number] - from[number]) / (end - start) as f32)
        };
        match key.checked_sub(1).and_then(slope).zip(slope(key)) {
            Some((before, after)) if before * after > 0.0 => 2.0 * before * after / (before + after),
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_each_key_smoothly_rests_where_they_repeat_and_turns_the_short_way() {
        let given = [(1.0, 0.0, 3.0), (3.0, 10.0, -3.0), (4.0, 30.0, -3.0), (6.0, 30.0, -3.0)];
        let keys =
            Keys::new(given.map(|(time, x, yaw)| (time, Camera::from_numbers([x, 0.0, 0.0, 2.0, yaw, 0.5])))).unwrap();
        let x = |time: f64| keys.camera_at(time).target.x;
        assert!(given.iter().all(|&(time, expected, _)| (x(time) - expected).abs() < 1e-4));
        assert_eq!([x(0.0), x(5.0), x(9.0)], [0.0, 30.0, 30.0]);
        let speeds =
            Vec::from_iter((0..700).map(|it| f64::from(it) / 100.0).map(|time| (x(time + 0.01) - x(time)) * 100.0));
        assert!(speeds.iter().all(|&speed| speed > -1e-3) && speeds[300] > 5.0);
        assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 1.5));
        assert!((keys.camera_at(2.0).to_numbers()[YAW] - PI).abs() < 1e-4);
    }
}
