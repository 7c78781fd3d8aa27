//! `throng render`, and characters.

use crate::support::*;

const MAN: &[u8] = include_bytes!("../../assets/characters/man.glb");

/// One walker, who passes (0, 0) at 3 s, seen level from 10 m to the south and 0.9 m up.
fn side_view(direction: i32) -> String {
    format!(
        "world = {{ walkable = [-30, -30, 30, 30], wall_height = 0 }}\ncamera = {{ from = [0, -10, 0.9], at = [0, 0, 0.9] }}
         [[crowd]]\npositions = [[{}, 0]]\nspeed = 1.3\ngoals.at = [{}, 0]",
        -3.9 * f64::from(direction),
        20 * direction
    )
}

/// The pixels that the walker changes, as metres east and up where it walks.
fn silhouette(avatar: &str, direction: i32) -> Vec<(f32, f32)> {
    let folder = Folder::new().with("a.toml", side_view(direction));
    let with = folder.render(&format!("a.toml --size 600x600 --avatar {avatar}"));
    let without = folder.render("a.toml --size 600x600 --set crowd.0.positions=[[0,-20]]");
    let metres = |pixel: u32| (pixel as f32 - 299.5) / 300.0 * 10.0 * 20_f32.to_radians().tan();
    let changed = with.enumerate_pixels().filter(|(x, y, pixel)| without.get_pixel(*x, *y) != *pixel);
    changed.map(|(x, y, _)| (metres(x), 0.9 - metres(y))).collect()
}

fn assert_walks_upright(avatar: &str) {
    for direction in [1, -1] {
        let points = silhouette(avatar, direction);
        let (sole, crown) = points.iter().fold((9_f32, 0_f32), |(low, high), &(_, z)| (low.min(z), high.max(z)));
        assert!(sole.abs() < 0.06 && (1.6..1.9).contains(&crown), "from {sole} to {crown} m up");
        assert!(points.iter().filter(|(_, z)| *z > 1.5).all(|(x, _)| x.abs() < 0.35), "the head is over the feet");
    }
}

#[test]
fn a_walker_is_drawn_upright_on_the_floor_at_its_place() {
    assert_walks_upright("man");
}

#[test]
fn a_walker_shows_its_face_to_where_it_goes() {
    let folder = Folder::new().with("a.toml", side_view(1));
    // Skin is much redder than it is blue; the sky and this walker's hair are not.
    let skin = |from: i32| {
        let head = folder
            .render(&format!("a.toml --size 99x99 --avatar man --set camera={{from=[{from},0,1.68],at=[0,0,1.68]}}"));
        let top = head.enumerate_pixels().filter(|&(_, y, _)| y < 56);
        top.filter(|(.., pixel)| pixel[0] > 110 && pixel[0] > pixel[2].saturating_add(35)).count()
    };
    let (front, back) = (skin(1), skin(-1));
    assert!(front > 100 && front > 2 * back, "{front} from the front, {back} from behind");
}

#[test]
fn the_whole_crowd_is_framed_and_draw_calls_do_not_grow_with_it() {
    let folder = Folder::new();
    let [few, many] = [300, 3000]
        .map(|count| folder.json(&format!("render plaza --out a.png --size 161x300 --set crowd.0.count={count}")));
    assert_eq!((few["visible"].as_u64(), many["visible"].as_u64()), (Some(300), Some(3000)));
    assert_eq!(few["draw_calls"], many["draw_calls"]);
    assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (161, 300));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_demo_is_drawn_to_a_file() {
    let folder = Folder::new();
    assert!(folder.run("").contains("throng-square.png"));
    let picture = folder.picture("throng-square.png");
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 10_000);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_the_message_names_a_package() {
    let folder = Folder::new();
    let output =
        folder.command("").env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    assert_eq!((output.status.code(), folder.path("").read_dir().unwrap().count()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn a_broken_character_is_refused_by_name() {
    for length in [0, 11, 500, MAN.len() / 2, MAN.len() - 4] {
        assert!(
            Folder::new().with("cut.glb", &MAN[..length]).refusal("inspect cut.glb").starts_with("error: cut.glb: ")
        );
    }
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn the_mannequin_walks_upright_with_the_right_clips() {
        let mannequin = data("characters/mannequin.gltf");
        assert_walks_upright(&mannequin);
        let roles = Folder::new().json(&format!("inspect {mannequin}"))["roles"].take();
        assert_eq!([1, 2, 3].map(|role| &roles[role]["clip"]), ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"]);
    }

    #[test]
    #[ignore = "needs the test data"]
    fn characters_have_their_published_triangle_counts() {
        for (file, triangles) in
            [("knight", 6952), ("robot_expressive", 3237), ("cesium_man", 4672), ("fox", 576), ("kenney_soldier", 513)]
        {
            assert_eq!(
                Folder::new().json(&format!("inspect {}", data(&format!("characters/{file}.glb"))))["triangles"],
                triangles
            );
        }
    }
}

#[test]
fn every_overlay_draws_and_a_script_can_too() {
    let script = "function steer(agent) draw.circle(agent.position, 1, 0xff00ff) return agent.preferred end";
    let scenario = format!(
        "room.area = [0, 0, 20, 12]\nobstacle.area = [9, 4, 11, 8]\nexit.area = [19, 5, 20, 7]\ncode.'ring.lua' = '{script}'
         crowd = {{ count = 6, area = [0, 0, 5, 12], controller = 'ring.lua', goals.exit = 'nearest' }}"
    );
    let folder = Folder::new().with("a.toml", scenario);
    let plain = folder.render("a.toml --size 480x270");
    for overlay in ["grid", "navmesh", "graph", "paths", "fields", "velocities", "trails", "controllers"] {
        let drawn = folder.render(&format!("a.toml --size 480x270 --overlay {overlay}"));
        let changed =
            Vec::from_iter(drawn.pixels().zip(plain.pixels()).filter(|(new, old)| new != old).map(|(new, _)| new.0));
        assert!((20..40_000).contains(&changed.len()), "{overlay} changes {} pixels", changed.len());
        assert_eq!(
            changed.iter().any(|&[red, green, blue]| red.min(blue) > 200 && green < 90),
            overlay == "controllers"
        );
    }
}
