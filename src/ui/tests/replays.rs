//! The timeline, recordings, trajectory files, measuring and filming.

use super::user::{HALL, User};
use crate::analysis::Reading;
use crate::ui::desk::Desk;
use egui::{Key, Modifiers, PointerButton};

impl User {
    fn play_until(&mut self, time: f64) {
        self.click("▶ Play");
        self.wait_for("the time", |desk| desk.moment.snapshot.time >= time);
        self.press(Modifiers::NONE, Key::Period);
        self.settle();
    }

    /// At a share of its length.
    fn scrub(&mut self, share: f32) {
        let track = self.widget("Timeline").rect();
        self.stroke(PointerButton::Primary, &[track.lerp_inside(egui::vec2(share, 0.8))]);
    }

    fn open(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::O);
        self.choose_file(name);
        if self.sees("Don't save") {
            self.click("Don't save");
            self.settle();
        }
    }

    fn write_out(&mut self, item: &str, name: &str) {
        self.click("File");
        self.click(item);
        self.choose_file(name);
        self.wait_to_see(&format!("Wrote {}", self.path(name).display()));
        self.click("Dismiss");
    }
}

#[test]
fn a_run_with_commands_an_edit_and_a_rewind_is_recorded_run_again_and_played_both_ways() {
    let mut user = User::on(HALL);
    user.look_down();
    user.play_until(1.0);
    user.draw("Select", &[[0.3, 11.0], [9.0, 6.0]]);
    user.click("Kill");
    user.play_until(2.0);
    user.draw("Obstacle", &[[12.0, 4.0], [15.0, 6.0]]);
    let edited = user.desk().moment.snapshot.time;
    user.set("Speed", 4.0);
    user.play_until(edited + 6.0);
    user.scrub((edited as f32 + 2.0) / 30.0);
    user.wait_for("the rewind", |desk| desk.moment.snapshot.time < edited + 3.0);
    user.click("▶ Play");
    user.wait_for("the end", Desk::is_finished);
    let last = user.desk().moment.snapshot.clone();
    user.write_out("Save the run as a recording…", "a.throng");
    let again = crate::cli::json_of_run(&user.path("a.throng"));
    assert!(again["state_hash"] == again["recorded_state_hash"] && last.tally.dead > 0, "{again}");
    assert_eq!([&again["steps"], &again["dead"], &again["left"]], [last.step, last.tally.dead, last.tally.left()]);

    user.open("a.throng");
    user.wait_for("the recording", Desk::is_replay);
    let obstacles = |desk: &Desk| desk.shown.scenario.scenery.obstacles.len();
    user.scrub(1.0);
    user.wait_for("its end", |desk| desk.is_finished() && obstacles(desk) == 1);
    assert_eq!(user.desk().moment.snapshot.tally, last.tally);
    user.click("Back");
    user.wait_for("a step back", |desk| desk.moment.snapshot.step == last.step - 1);
    user.click("Reverse");
    user.play_to_the_end();
    assert_eq!((user.desk().moment.snapshot.step, obstacles(user.desk()), user.people().len()), (0, 0, 60));
    user.click("Loop");
    user.wait_for("another round", |desk| desk.moment.snapshot.step > 100);
}

#[test]
fn a_rewind_keeps_the_plots_up_to_that_time() {
    let mut user = User::on(HALL);
    user.play_until(4.0);
    let times = |desk: &Desk| Vec::from_iter(desk.moment.insight.chart.samples.iter().map(|sample| sample.time));
    let (before, reached) = (times(user.desk()), user.desk().moment.snapshot.time);
    user.click("Back");
    user.wait_for("the step before", |desk| desk.moment.snapshot.time < reached);
    let after = times(user.desk());
    assert!(after.is_sorted() && after.iter().all(|&time| time < reached), "{after:?}");
    assert!(before.iter().filter(|&&time| time < reached - 0.5).all(|time| after.contains(time)), "{after:?}");

    user.scrub(0.0);
    user.wait_for("the start", |desk| desk.moment.snapshot.time < 0.5);
    user.scrub(1.0);
    user.wait_for("the way forward", |desk| desk.moment.snapshot.time > 3.5);
    let again = times(user.desk());
    assert!(again.is_sorted() && again.array_windows().all(|[a, b]| b - a < 0.6), "{again:?}");
}

#[test]
fn every_step_back_counts_though_the_simulation_lags() {
    let mut user = User::on(HALL);
    user.play_until(1.0);
    let reached = user.desk().moment.snapshot.step;
    // A tap that nobody reads holds the simulation up.
    let (tap, held) = std::sync::mpsc::sync_channel(0);
    user.desk().simulation.tap(Some(tap));
    for key in [Key::Period, Key::Comma, Key::Comma, Key::Period, Key::Comma, Key::Comma, Key::Comma] {
        user.press(Modifiers::NONE, key);
    }
    assert_eq!(user.desk().moment.snapshot.step, reached);
    drop(held);
    user.settle();
    assert_eq!(user.desk().moment.snapshot.step, reached - 3);
}

#[test]
fn a_preview_plays_from_the_first_keyframe_to_the_last_and_forgets_no_command() {
    let mut user = User::on(HALL);
    user.press(Modifiers::NONE, Key::K);
    user.play_until(0.5);
    user.look_down();
    user.draw("Select", &[[0.3, 11.0], [9.0, 6.0]]);
    user.click("Kill");
    user.play_until(user.desk().moment.snapshot.time + 1.0);
    user.press(Modifiers::NONE, Key::K);
    user.settle();
    let (last, dead) = (user.desk().latest.scenario.direction.keys[1].0, user.desk().moment.snapshot.tally.dead);
    user.scrub(0.0);
    user.wait_for("the start", |desk| desk.moment.snapshot.step == 0);
    user.set("Speed", 0.1);
    user.click("Preview");
    user.click("⏸ Pause");
    assert!(!user.desk().is_running() && user.desk().moment.insight.span[1] >= last - 1e-3);
    user.set("Speed", 1.0);
    user.click("Preview");
    user.wait_for("the last keyframe", |desk| (desk.moment.snapshot.time - last).abs() < 1e-3 && !desk.is_previewing());
    assert!(dead > 0 && !user.desk().is_running());
    assert_eq!(user.desk().moment.snapshot.tally.dead, dead);
}

#[test]
fn a_trajectory_file_is_asked_about_measured_keyed_filmed_and_saved() {
    let mut user = User::on(HALL);
    let rows =
        (1..=6).flat_map(|id| (0..50).map(move |frame| format!("{id} {frame} {} {}\n", 12 * frame - 30 * id, 80 * id)));
    std::fs::write(user.path("lab.txt"), String::from_iter(rows)).unwrap();
    user.open("lab.txt");
    user.wait_to_see("How is lab.txt to be read?");
    user.click("cm");
    user.click("Frame rate");
    user.write("10");
    user.click("Walls");
    user.wait_to_see("System dialog…");
    user.press(Modifiers::NONE, Key::Escape);
    user.wait_to_see("How is lab.txt to be read?");
    user.click("Open");
    user.wait_for("the trajectories", Desk::is_replay);
    user.click("Dismiss");
    user.look_down();
    user.draw("Measure", &[[2.0, 0.0], [2.0, 3.5]]);
    let has_counted = |desk: &Desk| {
        desk.gauging
            .report
            .iter()
            .flat_map(|it| &it.gauges)
            .any(|it| matches!(it.1, Reading::Line { crossings: 4, .. }))
    };
    user.wait_for("the crossings", has_counted);

    for share in [0.0, 1.0] {
        user.scrub(share);
        user.wait_for("the time", |desk| (desk.moment.time - 4.9 * f64::from(share)).abs() < 1e-6);
        user.press(Modifiers::NONE, Key::K);
        user.click("Orbit");
        user.settle();
    }
    assert_eq!(user.desk().latest.scenario.direction.keys.len(), 2);
    user.click("⏺ Record");
    user.set("Size", 64.0);
    user.set("Frame rate", 2.0);
    user.click("Clock");
    user.settle();
    user.click("Record…");
    user.choose_file("lab.gif");
    user.wait_to_see("Wrote ");
    assert!(std::fs::read(user.path("lab.gif")).unwrap().starts_with(b"GIF89a\x40\0"));
    user.click("Dismiss");
    user.write_out("Export measurements…", "m.csv");
    assert_eq!(std::fs::read_to_string(user.path("m-crossings.csv")).unwrap().lines().count(), 5);
    user.save_as("lab.toml");
    let saved = crate::scenario::ScenarioLoader::new().open(user.path("lab.toml")).unwrap();
    assert!(
        saved.replay.is_some()
            && saved.gauges.len() == 1
            && saved.direction.has_clock
            && saved.direction.keys.len() == 2
    );
}

#[test]
fn a_live_run_is_measured_and_a_cancelled_film_leaves_no_file() {
    let mut user = User::on(HALL);
    user.look_down();
    user.play_to_the_end();
    // A line that is drawn late has counted from the start.
    user.draw("Measure", &[[15.0, 0.0], [15.0, 12.0]]);
    user.wait_to_see("60 (0 and 60 each way)");
    user.click("⏺ Record");
    user.click("Record…");
    user.choose_file("a.gif");
    user.wait_to_see("Writing a.gif");
    user.click("Cancel");
    user.wait_to_see("Cancelled.");
    assert!(
        user.home.path().read_dir().unwrap().flatten().all(|it| !it.file_name().to_string_lossy().starts_with("a.gif"))
    );
}

#[test]
fn the_times_of_a_film_follow_the_run_until_they_are_set() {
    let mut user = User::on(HALL);
    user.click("⏺ Record");
    assert_eq!(user.desk().shoot.times, [0.0, 10.0]);
    user.click("Cancel");
    user.play_to_the_end();
    user.click("⏺ Record");
    assert!((user.desk().shoot.times[1] - user.desk().moment.snapshot.time).abs() < 0.01);
    user.set("To", 5.0);
    user.click("Cancel");
    user.click("⏺ Record");
    assert_eq!(user.desk().shoot.times, [0.0, 5.0]);
}
