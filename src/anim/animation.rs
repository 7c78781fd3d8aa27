//! A clip as the file has it: keys for the nodes of a skeleton.

use super::document::extra;
use super::skeleton::Transform;
use glam::{Quat, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Interpolation, Property};

pub(super) struct Animation {
    pub name: String,
    /// The times of its first and last keys, in seconds.
    start: f32,
    end: f32,
    /// The ground speed that the file states in the clip's `extras.speed`, in the file's units a second.
    pub stated_speed: Option<f32>,
    channels: Vec<Channel>,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For cubic splines, three for each key: the tangent in, the value and the tangent out.
    values: Vec<Vec4>,
}

impl Animation {
    pub fn new(animation: &gltf::Animation<'_>, buffers: &[gltf::buffer::Data]) -> Result<Self, String> {
        let name = animation.name().map_or(format!("clip-{}", animation.index()), Into::into);
        let mut channels = Vec::new();
        for channel in animation.channels() {
            let reader = channel.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
            let values: Vec<Vec4> = match reader.read_outputs() {
                Some(ReadOutputs::Translations(values) | ReadOutputs::Scales(values)) => {
                    values.map(|value| Vec3::from(value).extend(0.0)).collect()
                }
                Some(ReadOutputs::Rotations(values)) => values.into_f32().map(Vec4::from).collect(),
                Some(ReadOutputs::MorphTargetWeights(_)) => continue,
                None => Vec::new(),
            };
            let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
            let (target, interpolation) = (channel.target(), channel.sampler().interpolation());
            let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            if times.is_empty() || values.len() != times.len() * values_per_key {
                return Err(format!(
                    "clip {name} has a channel with {} times and {} values",
                    times.len(),
                    values.len()
                ));
            }
            channels.push(Channel {
                node: target.node().index(),
                property: target.property(),
                interpolation,
                times,
                values,
            });
        }
        let times = || channels.iter().flat_map(|channel| channel.times.iter().copied());
        let (start, end) = (times().reduce(f32::min).unwrap_or(0.0), times().reduce(f32::max).unwrap_or(0.0));
        let stated_speed = extra(animation.extras(), "speed");
        Ok(Self { name, start, end, stated_speed, channels })
    }

    pub fn duration(&self) -> f32 {
        self.end - self.start
    }

    /// Moves the nodes that the clip animates to where they are at `phase`, from 0 to 1.
    pub fn apply(&self, phase: f32, pose: &mut [Transform]) {
        for channel in &self.channels {
            let (value, node) = (channel.at(self.start + phase * self.duration()), &mut pose[channel.node]);
            match channel.property {
                Property::Translation => node.translation = value.truncate(),
                Property::Rotation => node.rotation = Quat::from_vec4(value),
                _ => node.scale = value.truncate(),
            }
        }
    }
}

impl Channel {
    fn at(&self, time: f32) -> Vec4 {
        let before = self.times.partition_point(|&key| key <= time).saturating_sub(1);
        let after = (before + 1).min(self.times.len() - 1);
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { ((time - self.times[before]) / span).clamp(0.0, 1.0) } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[before],
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] = [before, after].map(|key| Quat::from_vec4(self.values[key]).normalize());
                from.slerp(to, t).into()
            }
            Interpolation::Linear => self.values[before].lerp(self.values[after], t),
            Interpolation::CubicSpline => {
                let [from, leaving, arriving, to] =
                    [3 * before + 1, 3 * before + 2, 3 * after, 3 * after + 1].map(|index| self.values[index]);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_key_gives_the_value_that_gltf_defines() {
        let value = |interpolation, values: &[f32], time| {
            let values = values.iter().map(|&value| Vec4::splat(value)).collect();
            Channel { node: 0, property: Property::Translation, interpolation, times: vec![1.0, 3.0], values }
                .at(time)
                .x
        };
        assert_eq!(
            [0.0, 2.9, 3.0, 9.0].map(|time| value(Interpolation::Step, &[1.0, 27.0], time)),
            [1.0, 1.0, 27.0, 27.0]
        );
        assert_eq!(value(Interpolation::Linear, &[1.0, 27.0], 2.0), 14.0);
        // A cubic spline reproduces t³ from its values and slopes.
        assert_eq!(value(Interpolation::CubicSpline, &[3.0, 1.0, 3.0, 27.0, 27.0, 27.0], 1.5), 3.375);
    }
}
