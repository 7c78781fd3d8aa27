//! Poses a model in a character's space, and bakes its clips.

use super::animation::Animation;
use super::footwork::{Footwork, centre, lowest, way_of_the_toes};
use super::import::Model;
use super::{AnimationSet, Clip, KEYFRAMES, Role, Vertex};
use glam::{FloatExt, Mat4, Quat, Vec2, Vec3, Vec4};
use std::f32::consts::FRAC_PI_2;

/// A clip that gets further than this is moved by its root, and one that stands further off is put back, in heights.
const ROOT_MOTION: f32 = 0.15;
const OFF_CENTRE: f32 = 0.25;

/// The frames of a clip that are enough to tell where it stands and which way it goes.
const GLANCES: usize = 32;

/// A clip with the joint matrices of its keyframes.
type Baked = (Clip, Vec<Vec<Mat4>>);

pub(super) struct Baker<'a> {
    model: &'a Model,
    roles: Vec<(Role, &'a Animation)>,
    /// The vertices that are followed through a clip: many of the lowest, and some of all.
    sample: Vec<Vertex>,
    character_from_scene: Mat4,
    scale: f32,
    height: f32,
}

impl<'a> Baker<'a> {
    pub fn new(model: &'a Model, up: Vec3, roles: Vec<(Role, &'a Animation)>) -> Self {
        // glTF has y up and z forward.
        let character_from_scene =
            Mat4::from_cols(Vec4::Y, Vec4::Z, Vec4::X, Vec4::W) * Mat4::from_quat(Quat::from_rotation_arc(up, Vec3::Y));
        let mut baker = Self { model, roles, sample: Vec::new(), character_from_scene, scale: 1.0, height: 0.0 };
        let (vertices, standing) = (&model.mesh.vertices, baker.standing());
        let sole = lowest(&standing);
        baker.height = standing.iter().map(|point| point.z - sole).fold(0.0, f32::max);
        let is_low = |index: &usize| standing[*index].z < sole + 0.12 * baker.height;
        let low: Vec<usize> = (0..vertices.len()).filter(is_low).collect();
        let some_low = low.iter().step_by(low.len().div_ceil(300).max(1)).map(|&index| vertices[index]);
        baker.sample = some_low.chain(vertices.iter().copied().step_by(vertices.len().div_ceil(150))).collect();
        baker.transform(Mat4::from_translation(Vec3::NEG_Z * sole));
        baker
    }

    /// As it stands, in the file's units until it is resized.
    pub fn height(&self) -> f32 {
        self.height
    }

    pub fn resize(&mut self, height: f32) {
        (self.scale, self.height) = (height / self.height, height);
        self.transform(Mat4::from_scale(Vec3::splat(self.scale)));
    }

    /// The way that it faces, in radians anticlockwise from glTF's +z: where its gait takes it, or its toes point.
    pub fn facing(&self) -> f32 {
        const SNAP: f32 = 0.45; // rad
        let gaits = [Role::Walk, Role::SlowWalk, Role::Run].into_iter().filter_map(|role| self.clip_for(role));
        let way = gaits.filter_map(|clip| self.stride(clip)).next();
        let angle = way.or_else(|| way_of_the_toes(&self.standing(), self.height)).map_or(0.0, Vec2::to_angle);
        let square = (angle / FRAC_PI_2).round() * FRAC_PI_2;
        if way.is_none() || (angle - square).abs() < SNAP { square } else { angle }
    }

    pub fn turn_from(&mut self, facing: f32) {
        self.transform(Mat4::from_rotation_z(-facing));
    }

    /// With no gait by name, the first clip that carries it anywhere is the walk. With no role filled even then, the
    /// first clip is what it does while it stands.
    pub fn guess_unnamed_clips(&mut self) {
        const MOST_TRIED: usize = 24;
        let is_free =
            |clip: &&Animation| clip.duration() > 0.0 && self.roles.iter().all(|it| !std::ptr::eq(it.1, *clip));
        let mut free = self.model.clips.iter().filter(is_free).take(MOST_TRIED);
        let idle = free.clone().next().filter(|_| self.roles.is_empty()).map(|clip| (Role::Idle, clip));
        if self.roles.iter().all(|(role, _)| role.usual_speed().is_none()) {
            let walk = free.find(|clip| self.stride(clip).is_some()).map(|clip| (Role::Walk, clip));
            self.roles.extend(walk.or(idle));
        }
    }

    /// `speeds` take the place of those that it would measure.
    pub fn bake(self, speeds: &[(Role, f32)]) -> AnimationSet {
        let mut baked: Vec<Baked> = self.roles.iter().map(|&(role, clip)| self.bake_clip(role, clip)).collect();
        for (clip, _) in &mut baked {
            clip.speed = speeds.iter().find(|(role, _)| *role == clip.role).map_or(clip.speed, |&(_, speed)| speed);
        }
        if self.clip_for(Role::Idle).is_none() {
            // A quarter into a stride, the feet pass each other.
            let walk = baked.iter().find(|(clip, _)| matches!(clip.role, Role::Walk | Role::SlowWalk));
            let still = walk.map_or_else(|| self.centred_rest(), |(_, frames)| frames[KEYFRAMES / 4].clone());
            baked.push(made_up("a still pose", Role::Idle, |_| still.clone()));
        }
        let idle = baked.iter().find(|(clip, _)| clip.role == Role::Idle).expect("there is one now").1[0].clone();
        let back = self.points(&idle).iter().map(|point| -point.x).fold(0.0, f32::max).min(0.1 * self.height);
        let topple = |phase| topple(self.height, back, phase);
        if self.clip_for(Role::Death).is_none() {
            baked.push(made_up("a topple", Role::Death, |phase| idle.iter().map(|it| topple(phase) * *it).collect()));
        }

        let order = |clip: &Clip| {
            (clip.role != Role::Death, clip.role != Role::Idle, clip.speed == 0.0, clip.role == Role::Run)
        };
        baked.sort_by(|(a, _), (b, _)| order(a).cmp(&order(b)).then(a.speed.total_cmp(&b.speed)));
        let (mut clips, mut matrices) = (Vec::<Clip>::new(), Vec::new());
        for (clip, frames) in baked {
            for (palette, phase) in frames.into_iter().zip(even_phases()) {
                matrices.extend(palette);
                matrices.push(if clip.role == Role::Death { topple(phase) } else { Mat4::IDENTITY });
            }
            clips.push(Clip { first_keyframe: clips.len() * (KEYFRAMES + 1), ..clip });
        }
        let gaits = clips.iter().filter(|clip| clip.speed > 0.0).count();
        AnimationSet { clips, gaits, joints: self.model.skeleton.joints.len() + 1, matrices }
    }

    fn bake_clip(&self, role: Role, animation: &Animation) -> Baked {
        let mut clip = Clip::new(&animation.name, role, animation.duration());
        if role == Role::Death {
            let shift = -self.off_centre(centre(&self.points(&self.palette(Some(animation), 0.0)))).extend(0.0);
            return (clip, even_phases().map(|phase| shifted(self.palette(Some(animation), phase), shift)).collect());
        }
        let steps = if role.usual_speed().is_some() { KEYFRAMES } else { GLANCES };
        let (footwork, travel) = self.in_place(animation, steps);
        if let Some(usual_speed) = role.usual_speed() {
            let stated = animation.stated_speed.map(|speed| speed * self.scale * clip.duration);
            let measured = || match self.stride_of(&footwork, travel) {
                Some(stride) if role == Role::Run || travel != Vec2::ZERO => stride.length(),
                // A walk covers no more than its legs reach, however fast they are when a hop touches down.
                stride => stride.map_or(f32::MAX, Vec2::length).min(footwork.swing()),
            };
            let stride = Some(stated.unwrap_or_else(measured)).filter(|it| it.is_normal());
            clip.speed =
                stride.map(|it| it / clip.duration).filter(|&it| it > 0.2 * usual_speed).unwrap_or(usual_speed);
            let start = footwork.left_foot_forward() as f32 / KEYFRAMES as f32;
            clip.file_phases.iter_mut().for_each(|phase| *phase = (start + *phase).fract());
        }
        let lift = Some(-footwork.ground()).filter(|lift| lift.abs() > 0.015 * self.height).unwrap_or(0.0);
        let off_centre = self.off_centre(footwork.centre());
        let shift = |phase: f32| (-travel * phase - off_centre).extend(lift);
        clip.file_phases[KEYFRAMES] = clip.file_phases[0];
        let frames = clip.file_phases.iter().map(|&it| shifted(self.palette(Some(animation), it), shift(it))).collect();
        (clip, frames)
    }

    /// A looping clip less the way that it travels, which is for the simulation to do; and that way.
    fn in_place(&self, animation: &Animation, steps: usize) -> (Footwork, Vec2) {
        let points = |phase| self.points(&self.palette(Some(animation), phase));
        let travel = centre(&points(1.0)) - centre(&points(0.0));
        let travel = if travel.length() > ROOT_MOTION * self.height { travel } else { Vec2::ZERO };
        let frame = |phase| points(phase).into_iter().map(|it| it - (travel * phase).extend(0.0)).collect();
        (Footwork((0..steps).map(|step| frame(step as f32 / steps as f32)).collect()), travel)
    }

    fn stride(&self, animation: &Animation) -> Option<Vec2> {
        let (footwork, travel) = self.in_place(animation, GLANCES);
        self.stride_of(&footwork, travel)
    }

    /// The way that a cycle carries it, unless that is next to nowhere.
    fn stride_of(&self, footwork: &Footwork, travel: Vec2) -> Option<Vec2> {
        let stride = if travel == Vec2::ZERO { footwork.stride() } else { Some(travel) };
        stride.filter(|it| it.length() > 0.1 * self.height)
    }

    fn off_centre(&self, centre: Vec2) -> Vec2 {
        if centre.length() > OFF_CENTRE * self.height { centre } else { Vec2::ZERO }
    }

    fn centred_rest(&self) -> Vec<Mat4> {
        let points = self.points(&self.palette(None, 0.0));
        shifted(self.palette(None, 0.0), -self.off_centre(centre(&points)).extend(lowest(&points)))
    }

    fn clip_for(&self, role: Role) -> Option<&'a Animation> {
        self.roles.iter().find(|(other, _)| *other == role).map(|&(_, clip)| clip)
    }

    fn standing(&self) -> Vec<Vec3> {
        let clip = [Role::Idle, Role::SlowWalk, Role::Walk].into_iter().find_map(|role| self.clip_for(role));
        let palette = self.palette(clip, 0.0);
        self.model.mesh.vertices.iter().map(|vertex| vertex.skinned(&palette)).collect()
    }

    fn transform(&mut self, new_from_old: Mat4) {
        self.character_from_scene = new_from_old * self.character_from_scene;
    }

    fn palette(&self, animation: Option<&Animation>, phase: f32) -> Vec<Mat4> {
        let mut pose = self.model.skeleton.rest.clone();
        animation.inspect(|animation| animation.apply(phase, &mut pose));
        self.model.skeleton.palette(&pose).iter().map(|matrix| self.character_from_scene * *matrix).collect()
    }

    fn points(&self, palette: &[Mat4]) -> Vec<Vec3> {
        self.sample.iter().map(|vertex| vertex.skinned(palette)).collect()
    }
}

impl Clip {
    fn new(name: &str, role: Role, duration: f32) -> Self {
        let (duration, file_phases) = (duration.max(0.01), even_phases().collect());
        Self { name: name.into(), role, duration, speed: 0.0, first_keyframe: 0, file_phases }
    }
}

fn even_phases() -> impl Iterator<Item = f32> {
    (0..=KEYFRAMES).map(|keyframe| keyframe as f32 / KEYFRAMES as f32)
}

fn shifted(mut palette: Vec<Mat4>, shift: Vec3) -> Vec<Mat4> {
    palette.iter_mut().for_each(|matrix| matrix.w_axis += shift.extend(0.0));
    palette
}

fn made_up(name: &str, role: Role, palette: impl Fn(f32) -> Vec<Mat4>) -> Baked {
    (Clip::new(name, role, 1.0), even_phases().map(palette).collect())
}

/// A stiff body tips over onto its back, which is `back` behind its axis, and comes to lie across where it stood.
fn topple(height: f32, back: f32, phase: f32) -> Mat4 {
    let angle = 0.0.lerp(FRAC_PI_2, phase * phase);
    Mat4::from_translation(Vec3::new(0.5 * height, 0.0, back) * angle.sin()) * Mat4::from_rotation_y(-angle)
}
