//! Levels of detail and culling.

use crate::support::*;
use image::RgbImage;

const IN_A_STREET: &str = "city-evacuation --at 0.5 --set camera={from=[48,3,1.7],at=[52,60,2]}";

/// Returns a figure with culling and without.
fn assert_culling_changes_no_pixel(folder: &Folder, arguments: &str, figure: &str) -> [u64; 2] {
    let figures = ["true", "false"].map(|culling| {
        let result = folder.json(&format!("render {arguments} --set render.culling={culling} --out {culling}.png"));
        result[figure].as_u64().unwrap()
    });
    let [with, without] = ["true.png", "false.png"].map(|name| folder.picture(name));
    assert_eq!(with.pixels().zip(without.pixels()).filter(|(a, b)| a != b).count(), 0, "{arguments}");
    assert!(figures[0] < figures[1], "{arguments}: nothing is culled");
    figures
}

#[test]
fn in_a_street_culling_removes_most_triangles_and_changes_no_pixel() {
    let [with, without] =
        assert_culling_changes_no_pixel(&Folder::new(), &format!("{IN_A_STREET} --size 1280x720"), "triangles");
    assert!(2 * with < without, "{with} of {without}");
}

#[test]
fn people_behind_a_wall_are_culled_but_not_their_shadows_nor_those_seen_through_a_slit() {
    let folder = Folder::new().with(
        "a.toml",
        "world.walkable = [-30, -30, 30, 30]\ncamera = { from = [0, -14, 1.7], at = [0, 0, 1.5] }
         obstacle = [{ area = [-4, 0, -0.006, 0.2], height = 9 }, { area = [0.006, 0, 20, 0.2], height = 3.5 }]
         crowd = { count = 900, area = [-9, 1, 12, 29], avatar = ['man', 'child'] }
         event = { time = 0.1, kill = [-9, 0, -3, 9] }",
    );
    for level in ["simplified", "impostor", "static", "cylinder", "cube", "dot"] {
        let arguments = format!("a.toml --at 1.5 --size 481x333 --set render.levels={level}");
        let [with, without] = assert_culling_changes_no_pixel(&folder, &arguments, "visible");
        assert!(4 * with < 3 * without, "{level}: {with} of {without}");
    }
}

#[test]
fn nor_does_it_from_above_from_within_the_crowd_or_in_stereo() {
    for view in [
        "camera={from=[0,0,30],at=[0,0,0]}",
        "camera={from=[14,14,1.6],at=[40,25,1]} --set render.antialiasing=false",
        "camera={from=[-50,-40,22],at=[0,0,0]} --stereo anaglyph",
    ] {
        assert_culling_changes_no_pixel(
            &Folder::new(),
            &format!("square --at 0.5 --size 400x300 --set {view}"),
            "visible",
        );
    }
}

#[test]
fn draw_calls_are_the_same_for_a_thousand_and_a_hundred_thousand() {
    let [few, many] = [1000, 100_000].map(|count| {
        Folder::new().json(&format!("render stadium --at 0 --size 160x90 --out a.png --set crowd.0.count={count}"))
    });
    assert!(many["visible"].as_u64() > Some(50_000));
    assert_eq!(few["draw_calls"], many["draw_calls"]);
}

#[test]
fn people_get_coarser_with_distance_unless_levels_are_off() {
    let counts = |more: &str| {
        let result = Folder::new().json(&format!("render {IN_A_STREET} --size 640x360 --out a.png {more}"));
        serde_json::from_value::<Vec<u64>>(result["per_level"].clone()).unwrap()
    };
    let (with, without) = (counts(""), counts("--set render.lod=false"));
    assert!(with[2..].iter().all(|&count| count > 0) && with[3] > with[2], "{with:?}");
    assert!(without[0] > 300 && without[1..] == [0; 4], "{without:?}");
}

/// How a picture of bodies against the plain sky differs from the true one, as shares of 1.
#[derive(Debug)]
struct Difference {
    /// The mean of each channel's difference, over the pixels that either covers.
    pixels: f64,
    /// The same for the mean colour over those pixels.
    brightness: f64,
}

impl Difference {
    fn between(level: &RgbImage, full: &RgbImage, empty: &RgbImage) -> Self {
        let covered =
            level.pixels().zip(full.pixels()).zip(empty.pixels()).filter(|((a, b), sky)| a != sky || b != sky);
        let errors =
            Vec::from_iter(covered.flat_map(|((a, b), _)| [0, 1, 2].map(|it| f64::from(a[it]) - f64::from(b[it]))));
        let mean = |of: fn(f64) -> f64| errors.iter().copied().map(of).sum::<f64>() / errors.len() as f64 / 255.0;
        Self { pixels: mean(f64::abs), brightness: mean(|error| error).abs() }
    }
}

/// Each level at the largest size that it is drawn at, from the side, from halfway up and from straight above.
#[test]
fn at_its_default_size_each_level_differs_little_from_the_full_mesh() {
    let folder = Folder::new().with(
        "a.toml",
        "world.walkable = [-90, -90, 90, 90]\ncrowd.radius = 0.5\nrender = { haze = 0, nodes.scenery.shown = false }",
    );
    let [fine, coarse] = [1500, 500].map(|triangles| format!("{{name='simplified',triangles={triangles}}}"));
    for (level, pixels, most) in
        [(&*fine, 180.0, 0.02), (&coarse, 80.0, 0.04), ("impostor", 40.0, 0.16), ("dot", 4.0, 0.11)]
    {
        // In a picture 720 high, a metre that is a metre away is 989 pixels.
        let (distance, half) = (1.75 * 989.0 / pixels, (30.0_f64 / pixels).sqrt() * 8.0);
        for degrees in [5.0_f64, 42.0, 90.0] {
            let (up, back) = (degrees.to_radians().sin() * distance + 0.9, degrees.to_radians().cos() * distance);
            let view = format!(
                "a.toml --at 1.5 --size 720x720 --set camera={{from=[0,{},{up}],at=[0,0,0.9]}} --set crowd.area=[-{half},-{half},{half},{half}] --set crowd.count={}",
                -back,
                (0.8 * half * half) as u32 + 4
            );
            let [empty, full, level_picture] =
                ["nodes.crowds.shown=false --set render.levels=cube", "levels=skinned", &format!("levels={level}")]
                    .map(|setting| folder.render(&format!("{view} --set render.{setting}")));
            let difference = Difference::between(&level_picture, &full, &empty);
            let moved = RgbImage::from_fn(720, 720, |x, y| *full.get_pixel(x.max(1) - 1, y));
            let yardstick = Difference::between(&moved, &full, &empty).pixels;
            println!("{level} at {pixels} px from {degrees}°: {difference:.3?}; moved by a pixel: {yardstick:.3}");
            assert!(difference.pixels < most && difference.brightness < 0.03, "{level} from {degrees}°");
        }
    }
}
