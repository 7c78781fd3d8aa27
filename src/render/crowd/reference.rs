//! Skins a glTF file as its specification says, in `f64` and with none of Throng's import, for the tests.

use crate::anim::Source;
use crate::anim::testing::bytes_of;
use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation};

pub(super) struct Reference {
    document: gltf::Document,
    buffers: Vec<gltf::buffer::Data>,
}

impl Reference {
    pub fn open(source: &Source) -> Self {
        let folder = if let Source::File(path) = source { path.parent() } else { None };
        let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(&bytes_of(source)).unwrap();
        Self { buffers: gltf::import_buffers(&document, folder, blob).unwrap(), document }
    }

    /// Every vertex of a triangle, in the scene, at a phase of the clip of this number.
    pub fn points(&self, clip: usize, phase: f32) -> Vec<DVec3> {
        let (matrices, mut points) = (self.scene_from_nodes(clip, phase), Vec::new());
        for node in self.document.nodes().filter(|node| node.mesh().is_some()) {
            let joints = node.skin().map(|skin| {
                let binds = skin.reader(|it| Some(&self.buffers[it.index()])).read_inverse_bind_matrices();
                let binds = binds.into_iter().flatten().map(|it| Mat4::from_cols_array_2d(&it).as_dmat4());
                let binds = binds.chain(std::iter::repeat(DMat4::IDENTITY));
                Vec::from_iter(skin.joints().zip(binds).map(|(joint, bind)| matrices[joint.index()] * bind))
            });
            for primitive in node.mesh().unwrap().primitives() {
                let reader = primitive.reader(|it| Some(&self.buffers[it.index()]));
                let positions = Vec::from_iter(reader.read_positions().unwrap().map(|it| Vec3::from(it).as_dvec3()));
                let mut sums = vec![DVec4::ZERO; positions.len()];
                for set in (0..).take_while(|&set| joints.is_some() && reader.read_joints(set).is_some()) {
                    let pulls =
                        reader.read_joints(set).unwrap().into_u16().zip(reader.read_weights(set).unwrap().into_f32());
                    for ((sum, position), (numbers, weights)) in sums.iter_mut().zip(&positions).zip(pulls) {
                        for (number, weight) in numbers.into_iter().zip(weights) {
                            *sum += joints.as_ref().unwrap()[usize::from(number)]
                                * position.extend(1.0)
                                * f64::from(weight);
                        }
                    }
                }
                let all = || (0..positions.len() as u32).collect();
                let indices: Vec<u32> = reader.read_indices().map_or_else(all, |it| it.into_u32().collect());
                points.extend(indices.into_iter().map(|index| match sums[index as usize] {
                    DVec4::ZERO => matrices[node.index()].transform_point3(positions[index as usize]),
                    sum => sum.truncate() / sum.w,
                }));
            }
        }
        points
    }

    fn scene_from_nodes(&self, clip: usize, phase: f32) -> Vec<DMat4> {
        let channels = Vec::from_iter(self.document.animations().nth(clip).unwrap().channels());
        let keys = Vec::from_iter(channels.iter().flat_map(|channel| self.times(channel)));
        let [start, end] = [f32::min, f32::max].map(|pick| keys.iter().copied().reduce(pick).unwrap());
        let local = |node: &gltf::Node<'_>| {
            let (translation, rotation, scale) = node.transform().decomposed();
            let mut parts = [Vec3::from(translation).extend(0.0), rotation.into(), Vec3::from(scale).extend(0.0)]
                .map(|it| it.as_dvec4());
            for channel in channels.iter().filter(|channel| channel.target().node().index() == node.index()) {
                self.sample(channel, start + phase * (end - start))
                    .into_iter()
                    .for_each(|(part, value)| parts[part] = value);
            }
            DMat4::from_scale_rotation_translation(
                parts[2].truncate(),
                DQuat::from_vec4(parts[1]).normalize(),
                parts[0].truncate(),
            )
        };
        let mut matrices = vec![DMat4::IDENTITY; self.document.nodes().len()];
        let mut waiting =
            Vec::from_iter(self.document.scenes().next().unwrap().nodes().map(|it| (it, DMat4::IDENTITY)));
        while let Some((node, parent)) = waiting.pop() {
            matrices[node.index()] = parent * local(&node);
            waiting.extend(node.children().map(|child| (child, matrices[node.index()])));
        }
        matrices
    }

    fn times(&self, channel: &Channel<'_>) -> Vec<f32> {
        channel.reader(|it| Some(&self.buffers[it.index()])).read_inputs().unwrap().collect()
    }

    /// Whether it is a translation, a rotation or a scale, and its value.
    fn sample(&self, channel: &Channel<'_>, time: f32) -> Option<(usize, DVec4)> {
        let wide = |it: [f32; 3]| Vec3::from(it).extend(0.0).as_dvec4();
        let (part, values): (_, Vec<DVec4>) =
            match channel.reader(|it| Some(&self.buffers[it.index()])).read_outputs()? {
                ReadOutputs::Translations(values) => (0, values.map(wide).collect()),
                ReadOutputs::Rotations(values) => (1, values.into_f32().map(|it| Vec4::from(it).as_dvec4()).collect()),
                ReadOutputs::Scales(values) => (2, values.map(wide).collect()),
                ReadOutputs::MorphTargetWeights(_) => return None,
            };
        let times = self.times(channel);
        let key = times.iter().rposition(|&it| it <= time).unwrap_or(0);
        let next = (key + 1).min(times.len() - 1);
        let span = f64::from(times[next] - times[key]);
        let t = if span > 0.0 { (f64::from(time - times[key]) / span).max(0.0) } else { 0.0 };
        let value = match channel.sampler().interpolation() {
            Interpolation::Step => values[key],
            Interpolation::Linear if part == 1 => {
                DQuat::from_vec4(values[key]).slerp(DQuat::from_vec4(values[next]), t).into()
            }
            Interpolation::Linear => values[key].lerp(values[next], t),
            Interpolation::CubicSpline => {
                values[3 * key + 1] * (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
                    + values[3 * key + 2] * span * (t.powi(3) - 2.0 * t * t + t)
                    + values[3 * next + 1] * (-2.0 * t.powi(3) + 3.0 * t * t)
                    + values[3 * next] * span * (t.powi(3) - t * t)
            }
        };
        Some((part, value))
    }
}
