use super::*;
use crate::anim::testing::{built_in, bytes_of, open, palette_of, sample};
use crate::anim::{Character, Source};
use crate::sim::Status;
use glam::{Mat4, Vec2, Vec3};

const FRAME: f32 = 1.0 / 120.0; // s

/// The poses of someone who goes east at `speed(time)`, for `seconds`.
fn poses(character: &Character, seconds: f32, speed: impl Fn(f32) -> f32) -> Vec<Pose> {
    let (controller, mut pose) = (kind().with_defaults().build(), Pose { facing: Vec2::X, ..Pose::default() });
    let next = |time: f32| {
        let (velocity, heading, status) = (Vec2::X * speed(time), Vec2::X, Status::Walking);
        let movement = Movement { id: 1, status, velocity, heading, time: time.into(), elapsed: FRAME, chance: 0.0 };
        controller.animate(&character.animations, &movement, &mut pose);
        pose
    };
    (0..(seconds / FRAME) as usize).map(|frame| frame as f32 * FRAME).map(next).collect()
}

/// The numbers of the ankles and the balls of the feet, with where each is in the mesh, as the file has it.
fn foot_joints(source: &Source) -> Vec<(usize, Vec3)> {
    let folder = if let Source::File(path) = source { path.parent() } else { None };
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice(&bytes_of(source)).unwrap();
    let (buffers, skin) = (gltf::import_buffers(&document, folder, blob).unwrap(), document.skins().next().unwrap());
    let binds = skin.reader(|buffer| Some(&buffers[buffer.index()])).read_inverse_bind_matrices().unwrap();
    let is_of_a_foot =
        |node: &gltf::Node<'_>| ["foot", "toe"].iter().any(|it| node.name().unwrap().to_lowercase().contains(it));
    let feet = skin.joints().zip(binds).enumerate().filter(|(_, (node, _))| is_of_a_foot(node));
    feet.map(|(joint, (_, bind))| (joint, Mat4::from_cols_array_2d(&bind).inverse().w_axis.truncate())).collect()
}

/// The mean speed over the ground of the planted joint, as a share of the body's; and the share of the time with one.
/// That is the joint nearest to the height at which it stands, if it is within a centimetre of that.
fn slide(character: &Character, joints: &[(usize, Vec3)], speed: f32) -> (f32, f32) {
    let places = |pose: &Pose| {
        let palette = palette_of(character, pose);
        Vec::from_iter(joints.iter().map(|&(joint, place)| palette[joint].transform_point3(place)))
    };
    let standing = places(&poses(character, 0.1, |_| 0.0)[0]);
    let frames: Vec<Vec<Vec3>> = poses(character, 7.0, |_| speed)[120..].iter().map(places).collect();
    let slides = frames.windows(2).filter_map(|pair| {
        let lift = |joint: usize| pair[0][joint].z.max(pair[1][joint].z) - standing[joint].z;
        let planted = (0..joints.len()).min_by(|&a, &b| lift(a).total_cmp(&lift(b))).filter(|&it| lift(it) < 0.01)?;
        Some(((pair[1][planted] - pair[0][planted]).truncate() / FRAME + Vec2::X * speed).length())
    });
    let slides: Vec<f32> = slides.collect();
    (slides.iter().sum::<f32>() / slides.len() as f32 / speed, slides.len() as f32 / frames.len() as f32)
}

fn assert_feet_stay_put(source: &Source) {
    let (character, joints) = (open(source), foot_joints(source));
    assert_eq!(joints.len(), 4);
    let slides = Vec::from_iter((5..=30).map(|tenths| slide(&character, &joints, tenths as f32 / 10.0)));
    println!("{source}: {:.1} % at worst", 100.0 * slides.iter().map(|it| it.0).fold(0.0, f32::max));
    for (tenths, (slide, planted)) in (5..).zip(slides) {
        assert!(slide < 0.1 && planted > 0.15, "{source} at {tenths} dm/s: slides by {slide}, planted for {planted}");
    }
}

#[test]
fn from_a_stroll_to_a_run_a_planted_foot_slides_at_under_a_tenth_of_the_speed() {
    crate::avatar::library::built_in().for_each(|source| assert_feet_stay_put(&source));
}

#[test]
fn speed_picks_idle_walk_or_run() {
    let character = open(&built_in("woman"));
    for (speed, role) in [(0.0, Role::Idle), (0.45, Role::SlowWalk), (1.6, Role::Walk), (3.0, Role::Run)] {
        let pose = poses(&character, 2.0, |_| speed).pop().unwrap();
        assert_eq!(pose.share_of(character.animations.find(role).unwrap()), 1.0, "{role:?}");
    }
}

#[test]
fn no_joint_jumps_when_someone_dashes_off_and_stops_dead() {
    let (character, joints) = (open(&built_in("man")), foot_joints(&built_in("man")));
    let poses = poses(&character, 4.0, |time| if (0.5..2.5).contains(&time) { 3.0 } else { 0.0 });
    for pair in poses.windows(2) {
        let [before, after] = [0, 1].map(|frame| palette_of(&character, &pair[frame]));
        let moves =
            joints.iter().map(|&(it, at)| before[it].transform_point3(at).distance(after[it].transform_point3(at)));
        assert!(moves.fold(0.0, f32::max) / FRAME < 12.0, "{pair:?}");
    }
}

#[test]
fn an_about_turn_is_smooth_and_done_within_a_second() {
    let mut pose = Pose { facing: Vec2::X, ..Pose::default() };
    for _ in 0..60 {
        let before = pose.facing;
        pose.turn_towards(Vec2::NEG_X, 1.0 / 60.0 / (1.0 / 60.0 + 0.18));
        assert!(before.angle_to(pose.facing).abs() < 0.1);
    }
    assert!(pose.facing.abs_diff_eq(Vec2::NEG_X, 0.05), "{}", pose.facing);
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn the_mannequins_planted_foot_slides_at_under_a_tenth_of_the_speed() {
        assert_feet_stay_put(&sample("mannequin.gltf"));
    }
}
