//! Films, their camera and their captions.

use crate::support::*;
use image::RgbImage;

const HALL: &str = "room.area = [0, 0, 24, 8]\nexit.area = [23, 0, 24, 8]
    crowd = { count = 12, area = [0, 0, 5, 8], goals.exit = 'nearest', avatar = 'man' }\nrender.antialiasing = false\n";

fn hall(rest: &str) -> Folder {
    Folder::new().with("a.toml", format!("{HALL}{rest}"))
}

/// The share of the pixels that clearly differ.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24);
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / a.pixels().len() as f64
}

#[test]
fn numbered_pictures_are_drawn_at_fixed_times_and_pass_through_the_keyframes() {
    let views = ["from = [0, -12, 8], at = [4, 4, 0]", "from = [30, 20, 12], at = [12, 4, 0]"];
    let folder = hall(&format!("film.key = [{{ time = 3, {} }}, {{ time = 1, {} }}]", views[1], views[0]));
    let result = folder.json("render a.toml --size 320x180 --at 1 --duration 2.5 --fps 2 --out f%02d.png");
    assert!(result["frames"] == 5 && folder.names().iter().filter(|name| name.ends_with(".png")).count() == 5);
    for (frame, time, view) in [("f01.png", 1, views[0]), ("f05.png", 3, views[1])] {
        let still = hall(&format!("camera = {{ {view} }}")).render(&format!("a.toml --size 320x180 --at {time}"));
        assert!(
            difference(&folder.picture(frame), &still) < 0.02 && difference(&folder.picture("f03.png"), &still) > 0.1
        );
    }
}

#[test]
fn with_no_camera_everyone_is_in_the_last_frame_of_each_move_that_shows_them_all() {
    let folder = hall("");
    for flags in ["", "--move orbit", "--move fly-over"] {
        let result = folder.json(&format!("render a.toml --size 160x90 --duration 10 --fps 1 --out a.gif {flags}"));
        assert_eq!([&result["frames"], &result["visible"]], [10, 12], "{flags}");
    }
    let middle = |flags| {
        image::imageops::crop_imm(
            &folder.render(&format!("a.toml --size 200x100 --at 6 --follow 3 {flags}")),
            94,
            44,
            12,
            12,
        )
        .to_image()
    };
    assert!(difference(&middle(""), &middle("--set render.nodes.crowds.shown=false")) > 0.1);
    assert!(folder.refusal("render a.toml --follow 99 --duration 1 --out a.gif").contains("number 99 is not there"));
}

#[test]
fn each_caption_is_in_its_own_corner() {
    let folder = hall("measure = { name = 'gate', line = [[6, 0], [6, 8]] }");
    let corners = |flags: &str| {
        let picture = folder.render(&format!("a.toml --size 720x480 --set render.colour=speed {flags}"));
        [(0, 0), (360, 0), (0, 240), (360, 240)]
            .map(|(x, y)| image::imageops::crop_imm(&picture, x, y, 360, 240).to_image())
    };
    let bare = corners("");
    for (flags, corner) in [("--title 2026", 0), ("--clock", 1), ("--legend", 2), ("--plot", 3), ("--plot gate", 3)] {
        let changed = Vec::from_iter(corners(flags).iter().zip(&bare).map(|(a, b)| difference(a, b) > 0.005));
        assert_eq!(changed, [0, 1, 2, 3].map(|it| it == corner), "{flags}");
    }
}

#[test]
fn a_recording_shows_the_overlays_of_its_run() {
    let folder = hall("server.regions = 2\ncamera = { from = [10, -10, 14], at = [10, 4, 0] }");
    folder.run("run a.toml --out a.throng");
    let picture = |file, flags| folder.render(&format!("{file} --size 400x225 --at 6 {flags}"));
    let bare = picture("a.throng", "");
    for flags in
        ["--overlay regions", "--overlay trails", "--overlay paths,fields", "--overlay density", "--layer flow"]
    {
        let (live, replayed) = (picture("a.toml", flags), picture("a.throng", flags));
        assert!(difference(&live, &replayed) < 0.2 * difference(&bare, &replayed), "{flags}");
    }
}

#[test]
fn variants_are_drawn_side_by_side_or_each_alone() {
    let folder = hall("");
    let both = folder.render("a.toml --vary crowd.0.count=1,40 --size 642x180");
    let [left, right] = [0, 322].map(|x| image::imageops::crop_imm(&both, x, 40, 320, 140).to_image());
    assert!((0.005..0.3).contains(&difference(&left, &right)));
    folder.run(
        "compare a.toml --vary controller=orca,layered --seeds 1 --duration 1 --render v.gif --size 64x48 --fps 5",
    );
    assert!(folder.size_of("v-1.gif") > 1000 && folder.size_of("v-2.gif") > 1000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_or_failing_ffmpeg_or_an_interrupt_leaves_the_old_film() {
    use std::os::unix::fs::PermissionsExt;
    let folder = hall("")
        .with("a.mp4", "old")
        .with("a.gif", "old")
        .with("bin/ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 3");
    std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    for (path, words) in
        [("none", "ffmpeg is not installed"), ("bin", "ffmpeg failed (exit status: 3): no such encoder")]
    {
        let output = folder
            .command("render a.toml --size 64x48 --duration 1 --out a.mp4")
            .env("PATH", folder.path(path))
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains("a.mp4") && message.contains(words), "{message}");
    }
    let drafts = || Vec::from_iter(folder.names().into_iter().filter(|name| name.ends_with(".part")));
    // Tests that run in the background would hand down that interrupts are ignored.
    let mut command = folder.command_of("env".as_ref(), "--default-signal");
    command
        .arg(env!("CARGO_BIN_EXE_throng"))
        .args("render a.toml --size 64x48 --fps 50 --speed 0.2 --out a.gif".split(' '));
    let mut render = folder.start_until(&mut command, || !drafts().is_empty());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", render.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(render.wait().unwrap().code(), Some(130));
    assert!(folder.read("a.mp4") == "old" && folder.read("a.gif") == "old" && drafts().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_frames_that_are_drawn() {
    for culling in [true, false] {
        let folder = hall(&format!("render.levels = 'dot'\nrender.culling = {culling}"));
        let mut command = folder.command("render a.toml --size 64x48 --speed 0.05 --out frames/%05d.png");
        std::fs::create_dir(folder.path("frames")).unwrap();
        let frames = || folder.path("frames").read_dir().unwrap().count();
        let mut render = folder.start_until(&mut command, || frames() > 30);
        let status = format!("/proc/{}/status", render.id());
        let kilobytes = || -> i64 {
            let status = std::fs::read_to_string(&status).unwrap();
            status.split_whitespace().skip_while(|&word| word != "RssAnon:").nth(1).unwrap().parse().unwrap()
        };
        let (before, last) = (kilobytes(), frames() + 200);
        while frames() < last && render.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let growth = kilobytes() - before;
        render.kill().and_then(|()| render.wait()).unwrap();
        // A shader that is compiled for each frame would be 80 MB.
        assert!(growth < 20_000, "{growth} kB more after 200 frames, with culling = {culling}");
    }
}

mod with_ffmpeg {
    use super::*;

    #[test]
    #[ignore = "needs ffmpeg"]
    fn ffprobe_finds_the_frames_rate_and_size_and_the_picture_is_the_one_that_was_drawn() {
        let (folder, flags) = (hall(""), "--size 853x481 --duration 0.3 --fps 30");
        folder.run(&format!("render a.toml {flags} --out p.png"));
        for (name, expected, note) in [
            ("-a.mp4", "854,482,30/1,9", "853x481 is padded to 854x482"),
            ("a:b.webm", "853,481,30/1,9", ""),
            ("a.gif", "853,481,100/3,10", "33.33 frames a second for 30"),
            ("p-%05d.png", "853,481,25/1,9", "p-00001.png to p-00009.png"),
        ] {
            let warnings = folder.warnings(&format!("render a.toml {flags} --out={name}"));
            assert!(warnings.contains(note) && warnings.is_empty() == note.is_empty(), "{warnings}");
            let tool =
                |name: &str, arguments: String| folder.command_of(name.as_ref(), &arguments).output().unwrap().stdout;
            let entries = "-count_frames -show_entries stream=width,height,avg_frame_rate,nb_read_frames -of csv=p=0";
            assert_eq!(String::from_utf8(tool("ffprobe", format!("{entries} ./{name}"))).unwrap().trim(), expected);
            tool("ffmpeg", format!("-y -sseof -0.04 -i ./{name} -update 1 last.png"));
            let last = image::imageops::crop_imm(&folder.picture("last.png"), 0, 0, 853, 481).to_image();
            assert!(difference(&last, &folder.picture("p-00009.png")) < 0.01, "{name}");
        }
    }
}
