//! Avatars in scenarios, folders and the cache; and how they are shown.

use crate::support::*;
use image::RgbImage;
use serde_json::{Value, json};

const MAN: &[u8] = include_bytes!("../../assets/characters/man.glb");
const BOY: &[u8] = include_bytes!("../../assets/characters/boy.glb");
/// One who stands on the left and one who walks on the right, with the plain sky behind.
const PAIR: &str = "world.walkable = [-30, -30, 30, 30]\ncamera = { from = [0, -8, 0.9], at = [0, 0, 0.9] }
    crowd = [
        { name = 'still', positions = [[-1.5, 0]], speed = 0, avatar = 'man' },
        { name = 'brisk', positions = [[1.5, -6]], speed = 2, goals.at = [1.5, 20], avatar = 'man', controller = 'social-force' },
    ]
    [render]\nlevels = 'skinned'\nnodes.scenery.shown = false\n";

fn pair(folder: &Folder, more: &str) -> RgbImage {
    folder.render(&format!("a.toml --size 200x200 {more}"))
}

/// The middle, the height and the mean colour of the body within some columns. The sky is light and bluish.
fn body(picture: &RgbImage, columns: std::ops::Range<u32>) -> Option<(f32, u32, [u32; 3])> {
    let is_body = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        columns.contains(&x) && pixel.0.iter().zip(picture.get_pixel(0, y).0).any(|(a, b)| a.abs_diff(b) > 25)
    };
    let pixels = Vec::from_iter(picture.enumerate_pixels().filter(is_body));
    let (count, height) = (pixels.len() as u32, pixels.last()?.1 - pixels[0].1);
    let colour = [0, 1, 2].map(|channel| pixels.iter().map(|it| u32::from(it.2[channel])).sum::<u32>() / count);
    Some((pixels.iter().map(|it| it.0).sum::<u32>() as f32 / count as f32, height, colour))
}

#[test]
fn every_representation_has_the_avatars_size_and_the_persons_colours() {
    let folder = Folder::new().with("a.toml", PAIR).with("boy.glb", BOY);
    let (middle, height, colour) = body(&pair(&folder, ""), 0..100).unwrap();
    for level in ["simplified", "impostor", "static", "cylinder", "cube", "dot", "{name='static',file='boy.glb'}"] {
        let other = body(&pair(&folder, &format!("--set render.levels={level}")), 0..100).unwrap();
        assert!((other.0 - middle).abs() < 2.5 && other.1.abs_diff(height) <= 4, "{level}: {other:?} for {height}");
        let is_alike = other.2.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 40);
        assert!(is_alike || level.contains("boy"), "{level}: {other:?} for {colour:?}");
    }
}

#[test]
fn the_last_of_a_crowd_fall_although_the_run_is_over() {
    let folder = Folder::new().with("a.toml", PAIR);
    let heights = [0.55, 2.9, 9.0].map(|at| {
        body(&pair(&folder, &format!("--at {at} --set event={{time=0.5,kill=[-9,-9,9,9]}}")), 0..90).unwrap().1
    });
    assert!(heights[0] > 55 && heights[1] < 16 && heights[2] == heights[1], "{heights:?}");
}

#[test]
fn a_shader_that_replaces_none_gets_a_warning() {
    let folder = Folder::new().with("a.toml", PAIR).with("mine/skined.wgsl", "");
    let output = folder.command("render a.toml --size 9x9 --out a.png --set render.shaders=mine").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("replaces no shader; did you mean `skinned.wgsl`?"));
}

#[test]
fn the_shaders_of_overlays_are_listed_and_known_in_the_folder() {
    let mut folder = Folder::new().with("a.toml", PAIR);
    for file in ["fills.wgsl", "lines.wgsl", "badges.wgsl"] {
        let text = String::from_utf8(folder.command(&format!("list {file}")).output().unwrap().stdout).unwrap();
        assert!(text.starts_with("// Overlays"), "{file}: {text}");
        folder = folder.with(&format!("mine/{file}"), text);
    }
    let output = folder.command("render a.toml --size 9x9 --out a.png --set render.shaders=mine").output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("replaces no shader"));
}

#[test]
fn people_are_coloured_by_crowd_speed_controller_or_level() {
    let folder = Folder::new().with("a.toml", PAIR);
    let is_blue = |[red, _, blue]: [u32; 3]| blue > red + 30;
    let blues = |mode: &str| {
        let picture = pair(&folder, &format!("--set render.colour={mode}"));
        [0..100, 100..200].map(|columns| is_blue(body(&picture, columns).unwrap().2))
    };
    assert_eq!(["crowd", "speed", "controller"].map(blues), [[true, false]; 3]);
    assert_eq!(blues("controller --controller orca"), [true; 2]);
    assert_eq!(blues("level --set render.levels=[{name='cube',within=1},'impostor']"), [false; 2]);
    assert_eq!(blues("level --set render.levels=[{name='cube',within=99},'impostor']"), [true; 2]);
}

#[test]
fn in_stereo_someone_nearer_than_the_target_is_further_right_for_the_left_eye() {
    let folder = Folder::new().with("a.toml", PAIR);
    let view = "a.toml --set crowd.brisk.positions=[[25,0]] --set camera.at=[0,8,0.9] --set render.eye_separation=0.8";
    let sides = folder.render(&format!("{view} --size 400x200 --stereo side-by-side"));
    let [left, right] = [0..200, 200..400].map(|columns| body(&sides, columns).unwrap().0 % 200.0);
    // 0.8 m × (1/8 m - 1/16 m) × 275 pixels.
    assert!((left - right - 13.7).abs() < 1.0, "{left} and {right}");
    let anaglyph = folder.render(&format!("{view} --size 200x200 --stereo anaglyph"));
    assert!(anaglyph.enumerate_pixels().all(|(x, y, pixel)| pixel.0[1..] == sides.get_pixel(200 + x, y).0[1..]));
}

#[test]
fn the_scene_tree_counts_who_is_drawn_and_its_nodes_move_and_hide() {
    let folder = Folder::new().with("a.toml", PAIR);
    let scene =
        folder.json("render a.toml --size 200x200 --out a.png --set crowd.brisk.positions=[[25,0],[1.5,-6]]")["scene"]
            .take();
    let counts = |node: &Value| json!([node["name"], node["drawn"], node["people"]]);
    let brisk = &scene[1]["children"][1];
    let found = [&scene[1], brisk, &brisk["children"][0], &brisk["children"][0]["children"][0]].map(counts);
    assert_eq!(json!(found[..3]), json!([["crowds", 2, 3], ["brisk", 1, 2], ["man", 1, 2]]));
    assert!(found[3][0].as_str().unwrap().starts_with("skinned") && found[3][1] == 1);

    let (_, height, _) = body(&pair(&folder, ""), 0..100).unwrap();
    let moved = pair(
        &folder,
        "--set render.nodes.crowds.turn=180 --set render.nodes.crowds/still/man.scale=0.5 --set render.nodes.crowds/brisk.shown=false",
    );
    let (middle, half, _) = body(&moved, 0..200).unwrap();
    assert!((middle - 125.3).abs() < 2.0 && half.abs_diff(height / 2) <= 2, "{middle}, {half} of {height}");
}

#[test]
fn a_file_in_an_avatar_folder_is_known_by_name_and_its_levels_are_cached() {
    let folder = Folder::new().with("a.toml", PAIR).with("avatars/Lad.GLB", BOY).with("mine/gent/scene.gltf", MAN);
    let run = |arguments: &str| {
        let output =
            folder.command(arguments).env("THRONG_AVATARS", "mine").env("THRONG_CACHE", "cache").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(run("list").contains("boy, Lad, gent"));
    let entries = || Vec::from_iter(folder.path("cache").read_dir().unwrap().map(|it| it.unwrap().path()));
    let draw = || {
        run("render a.toml --size 99x99 --out a.png --set render.levels=impostor --set crowd.*.avatar=lad");
        (folder.picture("a.png"), entries()[0].metadata().unwrap().modified().unwrap())
    };
    let first = draw();
    assert!(draw() == first && entries().len() == 1);
    // A damaged entry is baked again, and a changed file gets one of its own.
    let mut bytes = std::fs::read(&entries()[0]).unwrap();
    bytes[100_000] ^= 0xff;
    std::fs::write(&entries()[0], bytes).unwrap();
    assert!(draw().0 == first.0);
    std::fs::write(folder.path("avatars/Lad.GLB"), MAN).unwrap();
    assert!(draw().0 != first.0 && entries().len() == 2);
}

#[test]
fn an_avatar_table_overrides_what_is_found() {
    let table =
        "[[avatar]]\nname = 'man'\nfile = 'boy.glb'\nheight = 2.5\nfacing = '-Z'\nclips.walk = 'run'\nlevels = 'cube'";
    let found =
        Folder::new().with("a.toml", PAIR.to_owned() + table).with("boy.glb", BOY).json("inspect a.toml")["avatars"][0]
            .take();
    let walk = found["roles"].as_array().unwrap().iter().find(|role| role["role"] == "walk").unwrap();
    assert_eq!(
        json!([found["height"], found["facing"], walk["clip"], found["levels"][0]["name"]]),
        json!([2.5, 180, "run", "cube"])
    );
}

#[test]
fn a_mistake_is_refused_with_its_place_and_what_would_do() {
    for (more, message) in [
        (
            "crowd.avatar = 'womn'",
            "a.toml:3: crowd.0.avatar is \"womn\", but there is no such avatar or glTF file; did you mean `woman`?",
        ),
        ("crowd.avatar = 'no.glb'", "a.toml:3: crowd.0.avatar is \"no.glb\", but there is no file no.glb"),
        ("render.levels = 'imposter'", "is no representation; did you mean `impostor`?"),
        ("render.levels = ['skinned', 'dot']", "a.toml:3: render.levels.0 needs `pixels`"),
        (
            "render.levels = [{ name = 'cube', pixels = 9 }, { name = 'cube', pixels = 20 }, 'dot']",
            "less than the 9 px",
        ),
        ("render.levels = { name = 'skinned', file = 'a.glb' }", "is only for `static`"),
        (
            "render.levels = { name = 'skinned', shader = 'tooon' }",
            "no such shader, built in or in the folder `render.shaders`; did you mean `toon`?",
        ),
        ("render.levels = { name = 'skinned', shader = 'bad.wgsl' }", "bad.wgsl:2:"),
        ("render.color = 'speed'", "did you mean `colour`?"),
        ("render.nodes.crowd.shown = false", "is no node of the scene tree; did you mean `crowds`?"),
        ("avatar = { name = 'man', clips.walk = 'strut' }", "a.toml:3: avatar.0: man: it has no clip `strut`"),
    ] {
        let text = format!("world.walkable = [0, 0, 9, 9]\ncrowd.count = 1\n{more}");
        let refusal =
            Folder::new().with("a.toml", text).with("bad.wgsl", "\nfn (").refusal("render a.toml --out a.png");
        assert!(refusal.contains(message), "{refusal}");
    }
}

mod with_examples {
    use super::*;

    #[test]
    #[ignore = "needs the examples to be built"]
    fn a_representation_and_an_animation_controller_plug_in_from_outside() {
        let folder = Folder::new().with("a.toml", PAIR);
        let draw = |example: &str, setting: &str| {
            let program = crate::support::example(example);
            let arguments = format!("render a.toml --size 200x200 --out a.png --json --set {setting}");
            let output = folder.command_of(&program, &arguments).output().unwrap();
            (serde_json::from_slice::<Value>(&output.stdout).unwrap(), folder.picture("a.png"))
        };
        let (result, tops) = draw("own_representation", "render.levels={name='top',sides=5}");
        assert_eq!(result["scene"][1]["children"][0]["children"][0]["children"][0]["name"], "top (10 triangles)");
        let usual = pair(&folder, "");
        assert!(body(&tops, 0..100).unwrap().1.abs_diff(body(&usual, 0..100).unwrap().1) < 10);
        let (_, waving) = draw("own_animation", "render.animation=greeter");
        assert!(
            usual.enumerate_pixels().filter(|&(x, y, pixel)| x < 100 && waving.get_pixel(x, y) != pixel).count() > 50
        );
    }
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn every_sample_character_is_drawn_down_to_the_coarsest_levels() {
        let files = std::fs::read_dir(data("characters")).unwrap().map(|entry| entry.unwrap().path());
        let files = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "glb" || it == "gltf")));
        assert!(files.len() >= 11);
        for file in files {
            let view = "plaza --at 0 --set crowd.0.count=900 --set camera={from=[50,1,1.5],at=[50,50,0]} --set render.detail=0.15";
            let result =
                Folder::new().json(&format!("render {view} --size 1400x700 --out a.png --avatar {}", file.display()));
            assert!(
                result["per_level"].as_array().unwrap()[3..].iter().all(|count| count.as_u64() > Some(0)),
                "{file:?}: {}",
                result["per_level"]
            );
        }
    }
}
