use super::*;
use crate::anim::testing::{Variant, built_in, open, sample};
use glam::Quat;
use serde_json::json;

fn points(character: &Character, role: Role, phase: f32) -> Vec<Vec3> {
    let posed = character.posed(character.vertices(), character.animations.find(role).unwrap(), phase);
    posed.iter().map(|vertex| vertex.position).collect()
}

/// The same vertices in the same places all through the walk, at the same speed.
fn assert_walks_like_the_man(variant: &Variant) {
    let (found, man) = (variant.open(&Fit::default()).unwrap(), open(&built_in("man")));
    let [found_speed, speed] = [&found, &man].map(|it| it.animations.find(Role::Walk).unwrap().speed() / it.height());
    assert!((found_speed / speed - 1.0).abs() < 0.03, "{found_speed} heights a second for {speed}");
    for phase in [0.0, 0.3, 0.8] {
        let pairs = points(&found, Role::Walk, phase).into_iter().zip(points(&man, Role::Walk, phase));
        let worst = pairs.map(|(a, b)| (a / found.height()).distance(b / man.height())).fold(0.0, f32::max);
        assert!(worst < 0.02, "{worst} heights apart");
    }
}

#[test]
fn speeds_measured_from_the_feet_match_those_that_the_files_state() {
    for source in crate::avatar::library::built_in() {
        let (stated, measured) = (open(&source), Variant::of(&source.to_string()).open(&Fit::default()).unwrap());
        let names = Vec::from_iter(measured.animations.clips().iter().map(Clip::name));
        assert_eq!(names, ["fall", "idle", "walk_slow", "walk", "run", "wave"]);
        for (measured, stated) in measured.animations.gaits().iter().zip(stated.animations.gaits()) {
            assert!((measured.speed() / stated.speed() - 1.0).abs() < 0.03, "{source}: {measured:?}");
        }
    }
}

#[test]
fn an_armature_of_any_scale_and_place_comes_out_at_human_height_on_the_spot() {
    for (scale, away) in [(0.01, 0.0), (100.0, 0.0), (7.0, 50.0)] {
        let mut variant = Variant::of("man");
        variant.under(json!({ "scale": [scale, scale, scale], "translation": [away, -away, 0.0] }));
        assert!((1.7..1.85).contains(&variant.open(&Fit::default()).unwrap().height()));
        assert_walks_like_the_man(&variant);
    }
}

#[test]
fn the_way_it_faces_is_found_from_its_gait_or_else_from_its_toes() {
    for quarters in 0..4_u8 {
        let (mut variant, turn) = (Variant::of("man"), f32::from(quarters) * std::f32::consts::FRAC_PI_2);
        variant.under(json!({ "rotation": Quat::from_rotation_y(turn).to_array() }));
        assert_walks_like_the_man(&variant);
        variant.json["animations"] = json!([]);
        let statue = variant.open(&Fit::default()).unwrap();
        assert!((statue.facing - turn).cos() > 0.999, "{} for {turn}", statue.facing);
    }
}

#[test]
fn it_walks_all_the_same_with_z_up_with_no_bind_matrices_or_with_a_nameless_walk() {
    for sign in [1.0, -1.0] {
        let mut variant = Variant::of("man");
        variant.under(json!({ "rotation": Quat::from_rotation_x(sign * std::f32::consts::FRAC_PI_2).to_array() }));
        assert_walks_like_the_man(&variant);
    }
    let mut variant = Variant::of("man");
    variant.json["skins"][0].as_object_mut().unwrap().remove("inverseBindMatrices");
    assert_walks_like_the_man(&variant);
    let clips = variant.json["animations"].as_array_mut().unwrap();
    clips.retain(|clip| ["idle", "walk"].contains(&clip["name"].as_str().unwrap()));
    clips[1]["name"] = json!("Armature|mixamo.com|Layer0");
    assert_walks_like_the_man(&variant);
    variant.json["animations"].as_array_mut().unwrap().pop();
    assert!(variant.open(&Fit::default()).unwrap().warnings[0].contains("so it glides"));
}

#[test]
fn a_specular_glossiness_material_keeps_its_colour() {
    let mut variant = Variant::of("man");
    let older = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0.1, 0.5, 0.9, 1.0] } });
    variant.json["materials"][0] = json!({ "extensions": older });
    assert_eq!(variant.open(&Fit::default()).unwrap().mesh.materials[0].palette, [Vec3::new(0.1, 0.5, 0.9)]);
}

#[test]
fn root_motion_gives_the_speed_and_is_taken_out() {
    let (mut variant, man) = (Variant::of("man"), open(&built_in("man")));
    let (root, walk) = (variant.under(json!({})), man.animations.find(Role::Walk).unwrap());
    let input = variant.accessor(bytemuck::bytes_of(&[0.0, walk.duration()]), 2, "SCALAR", 5126);
    let output = variant.accessor(bytemuck::bytes_of(&[Vec3::ZERO, Vec3::Z * walk.stride()]), 2, "VEC3", 5126);
    let clip = variant.json["animations"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == "walk").unwrap();
    let channel = json!({ "sampler": clip["samplers"].as_array().unwrap().len(), "target": { "node": root, "path": "translation" } });
    clip["samplers"].as_array_mut().unwrap().push(json!({ "input": input, "output": output }));
    clip["channels"].as_array_mut().unwrap().push(channel);
    assert_walks_like_the_man(&variant);
}

#[test]
fn with_no_skin_no_clips_and_no_normals_it_stands_and_topples() {
    let mut variant = Variant::of("man");
    variant.json["animations"] = json!([]);
    variant.json["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|it| drop(it.as_object_mut().unwrap().remove("skin")));
    variant.primitives().iter_mut().for_each(|it| drop(it["attributes"].as_object_mut().unwrap().remove("NORMAL")));
    let (statue, man) = (variant.open(&Fit::default()).unwrap(), open(&built_in("man")));
    let agreeing = statue.vertices().iter().zip(man.vertices()).filter(|(a, b)| a.normal.dot(b.normal) > 0.7);
    assert!(agreeing.count() > man.vertices().len() * 8 / 10);
    let [standing, lying] =
        [(Role::Idle, 0.0), (Role::Death, 1.0)].map(|(role, phase)| Bounds::around(&points(&statue, role, phase)));
    assert!(
        statue.animations.gaits().is_empty() && standing.cylinder().1[0].abs() < 1e-4 && standing.cylinder().1[1] > 1.7
    );
    assert!(lying.cylinder().1[0] > -0.02 && lying.cylinder().1[1] < 0.45, "{lying:?}");
}

#[test]
fn what_a_user_says_overrides_what_would_be_found() {
    let clips = vec![(Role::Walk, "RUN".into()), (Role::Run, String::new()), (Role::Other, "walk".into())];
    let fit = Fit {
        height: Some(1.2),
        facing: Some(std::f32::consts::PI),
        clips,
        speeds: vec![(Role::Walk, 0.9)],
        ..Fit::default()
    };
    let character = Variant::of("man").open(&fit).unwrap();
    let named = [Role::Walk, Role::Run, Role::Other].map(|role| character.animations.find(role).map(Clip::name));
    assert_eq!(named, [Some("run"), None, Some("walk")]);
    assert_eq!(character.animations.gaits().last().unwrap().speed(), 0.9);
    let standing = points(&character, Role::Idle, 0.0);
    let feet = Bounds::around(&Vec::from_iter(standing.iter().copied().filter(|point| point.z < 0.02)));
    assert!((Bounds::around(&standing).cylinder().1[1] - 1.2).abs() < 1e-3 && feet.sphere().0.x < 0.0);
}

#[test]
fn what_cannot_be_used_is_refused_by_name_and_a_missing_texture_only_warns() {
    let mut variant = Variant::of("man");
    let fit = Fit { clips: vec![(Role::Walk, "wolk".into())], ..Fit::default() };
    assert!(variant.open(&fit).err().unwrap().ends_with("it has no clip `wolk`; did you mean `walk`?"));
    let image = variant.push("images", json!({ "uri": "lost.png" }));
    let texture = variant.push("textures", json!({ "source": image }));
    variant.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    assert!(variant.open(&Fit::default()).unwrap().warnings[0].contains("lost.png"));
    variant.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(
        variant.open(&Fit::default()).err().unwrap().contains("variant.glb: it needs the extension KHR_draco_mesh")
    );
}

#[test]
fn bounds_hold_every_pose_with_little_to_spare() {
    let character = open(&built_in("woman"));
    let ([bounds, living], clips) = (character.bounds_of(character.vertices()), character.animations.clips());
    let all = Vec::from_iter(
        clips.iter().flat_map(|clip| (0..=32_u8).flat_map(|it| points(&character, clip.role(), f32::from(it) / 32.0))),
    );
    let ([min, max], (centre, radius), (width, _)) = (bounds.bounding_box(), bounds.sphere(), bounds.cylinder());
    assert!(all.iter().all(|&it| it.cmpge(min).all() && it.cmple(max).all()));
    assert!(all.iter().all(|it| it.distance(centre) <= radius && it.truncate().length() <= width));
    assert!(radius < 1.25 * Bounds::around(&all).sphere().1);
    let upright = &all[all.len() / clips.len()..];
    assert!(upright.iter().all(|it| it.truncate().length() <= living.cylinder().0) && living != bounds);
}

mod with_data {
    use super::*;

    /// As the files' makers have them. All face +z.
    const WALKERS: [(&str, [&str; 3]); 6] = [
        ("mannequin.gltf", ["Idle_Loop", "Walk_Loop", "Death01"]),
        ("knight.glb", ["Idle", "Walking_A", "Death_A"]),
        ("kenney_soldier.glb", ["idle", "walk", "die"]),
        ("robot_expressive.glb", ["Idle", "Walking", "Death"]),
        ("cesium_man.glb", ["a still pose", "clip-0", "a topple"]),
        ("fox.glb", ["Survey", "Walk", "a topple"]),
    ];

    #[test]
    #[ignore = "needs the test data"]
    fn each_that_has_a_walk_walks_upright_and_forward_at_human_height() {
        for (file, clips) in WALKERS {
            let character = open(&sample(file));
            let named =
                [Role::Idle, Role::Walk, Role::Death].map(|role| character.animations.find(role).unwrap().name());
            assert_eq!((named, character.facing), (clips, 0.0), "{file}");
            let frames =
                Vec::from_iter((0..32_u8).map(|frame| points(&character, Role::Walk, f32::from(frame) / 32.0)));
            // One hops and one raises a sword, so it is the lowest frames that count.
            let heights = || frames.iter().map(|points| Bounds::around(points).cylinder().1);
            let [sole, crown] = [0, 1].map(|end| heights().map(|it| it[end]).fold(f32::MAX, f32::min));
            assert!(sole.abs() < 0.08 && (1.4..1.9).contains(&crown), "{file} is from {sole} to {crown} m up");
            let walk = character.animations.find(Role::Walk).unwrap();
            assert!((0.4..2.8).contains(&walk.speed()), "{file} walks at {} m/s", walk.speed());
        }
    }
}
