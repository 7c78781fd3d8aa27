//! The real window, under a virtual display.

mod with_xvfb {
    use crate::support::*;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    struct Screen {
        folder: Folder,
        display: String,
        _server: Running,
    }

    impl Screen {
        fn new() -> Self {
            let (folder, mut xvfb) = (Folder::new(), Command::new("Xvfb"));
            // It would otherwise start again after each call of xdotool, and might turn Throng away meanwhile.
            xvfb.args(["-noreset", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24", "-fbdir"])
                .arg(folder.path(""));
            let mut server = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
            let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
            Self { folder, display: format!(":{number}"), _server: server }
        }

        fn xdotool(&self, arguments: &str) -> String {
            let output =
                Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap();
            String::from_utf8(output.stdout).unwrap().trim().into()
        }

        /// The middle of the viewport.
        fn scene(&self) -> Vec<u8> {
            let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
            let rows = dump[dump.len() - 720 * 1280 * 4..].chunks(1280 * 4).skip(150).take(450);
            rows.flat_map(|row| &row[150 * 4..900 * 4]).copied().collect()
        }

        /// Waits until the scene has kept still for two seconds in a state that `is_right`.
        fn settled(&self, what: &str, is_right: impl Fn(&Vec<u8>) -> bool) -> Vec<u8> {
            let (mut last, mut since) = (self.scene(), Instant::now());
            wait_for(what, || {
                if self.scene() != last {
                    (last, since) = (self.scene(), Instant::now());
                }
                since.elapsed() > Duration::from_secs(2) && is_right(&last)
            });
            last
        }
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn it_plays_takes_clicks_and_survives_being_shrunk_to_nothing() {
        let screen = Screen::new();
        // With levels of detail, a picture depends on the sizes that came before it.
        let mut command = screen.folder.command("square --set crowd.*.count=45 --set render.lod=false");
        let mut throng = Running(command.env("DISPLAY", &screen.display).spawn().unwrap());
        // Until it has the scenario's name, what moves is the progress bar.
        let find_window = || screen.xdotool("search --name square.-.Throng$");
        wait_for("the scenario to open", || !find_window().is_empty());
        let window = find_window();
        let mut seen = std::collections::HashSet::new();
        wait_for("people to walk", || seen.insert(screen.scene()) && seen.len() > 4);
        let click = |x: u32| screen.xdotool(&format!("mousemove {x} 18 sleep 0.5 click 1"));

        click(422);
        let paused = screen.settled("Pause", |_| true);
        click(537);
        let start = screen.settled("Reset", |scene| *scene != paused);
        click(487);
        let stepped = screen.settled("Step", |scene| *scene != start);

        screen.xdotool(&format!("windowsize {window} 1 1"));
        screen.settled("the window to shrink", |scene| *scene != stepped);
        screen.xdotool(&format!("windowunmap {window} sleep 0.5 windowmap {window} windowsize {window} 1280 720"));
        screen.settled("the same picture again", |scene| *scene == stepped);

        let drag = |button| format!("mousedown {button} sleep 0.5 mousemove_relative 60 30 sleep 0.5 mouseup {button}");
        [drag(1), drag(3), "click 5".into()].iter().fold(stepped, |before, gesture| {
            screen.xdotool(&format!("mousemove 600 300 sleep 0.5 {gesture}"));
            screen.settled("the camera to move", |scene| *scene != before)
        });
        assert_eq!(throng.0.try_wait().unwrap(), None);
    }

    #[cfg(feature = "mpi")]
    #[test]
    #[ignore = "needs Xvfb, xdotool and Open MPI"]
    fn it_attaches_to_two_ranks_shows_their_regions_and_leaves_the_run_as_it_was() {
        let text =
            "world.walkable = [0, 0, 60, 30]\ncamera = { from = [30, 14, 60], at = [30, 15, 0] }\ncrowd.count = 200";
        let (screen, folder) = (Screen::new(), Folder::new().with("it.toml", text));
        let server = Server::start(folder.on_ranks(2, "serve it.toml --listen 0 --json"), folder);
        let mut command = server.beside(env!("CARGO_BIN_EXE_throng").as_ref());
        let mut throng =
            Running(command.args(["attach", &server.address]).env("DISPLAY", &screen.display).spawn().unwrap());
        let find_window = || screen.xdotool("search --name it.-.Throng$");
        wait_for("the scenario to open", || !find_window().is_empty());
        // The outlines of the first two regions, as blue, green and red.
        let shows = |colour: [u8; 3]| {
            let is_it = |pixel: &&[u8]| pixel.iter().zip(colour).all(|(own, wanted)| own.abs_diff(wanted) < 24);
            screen.scene().chunks(4).filter(is_it).count() > 300
        };
        wait_for("both regions", || shows([0xb2, 0x72, 0x00]) && shows([0x00, 0x9f, 0xe6]));
        let mut seen = std::collections::HashSet::new();
        wait_for("people to walk", || seen.insert(screen.scene()) && seen.len() > 4);
        screen.xdotool(&format!(
            "windowfocus {} mousemove 600 300 sleep 0.5 click 4 sleep 0.5 key ctrl+q",
            find_window()
        ));
        wait_for("the window to close", || throng.0.try_wait().unwrap().is_some());

        let plain = Folder::new().with("it.toml", text);
        server.interrupt();
        let result = server.result();
        assert_eq!(result["agents_per_rank"].as_array().unwrap().len(), 2);
        assert_eq!(
            result["state_hash"],
            plain.json(&format!("run it.toml --duration {}", result["seconds"]))["state_hash"]
        );
    }
}
