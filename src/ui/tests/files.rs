//! Nothing is lost: not on closing, not in a crash, and not what was written by hand.

use super::user::{HALL, User};
use crate::scenario::ScenarioLoader;
use crate::ui::layout::Pane;
use egui::{Key, Modifiers};

fn with_changes() -> User {
    let mut user = User::on(HALL);
    user.set("People", 25.0);
    user
}

#[test]
fn closing_asks_first_and_saving_keeps_the_comments() {
    let mut user = with_changes();
    user.press(Modifiers::COMMAND, Key::Q);
    user.click("Cancel");
    assert!(!user.app().files.has_quit);
    user.press(Modifiers::COMMAND, Key::Q);
    user.click("Save");
    user.wait_until("the window to close", |user| user.app().files.has_quit);
    assert_eq!(std::fs::read_to_string(user.path("given.toml")).unwrap(), HALL.replace("60", "25"));
}

#[test]
fn it_stays_open_if_saving_fails() {
    let mut user = with_changes();
    user.save_as("given.toml/cannot.toml");
    assert!(user.sees("cannot.toml") && user.sees("not saved"));
}

#[test]
fn unsaved_work_and_the_layout_survive_a_crash() {
    let mut user = with_changes();
    user.open_panel("Scene");
    let home = user.home.clone();
    drop(user);
    // The thread that holds the lock ends a moment after the window.
    while crate::editor::Rescue::all_in(&home.path().join("home/recovery")).is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(crate::ui::preferences::Preferences::load(&home.path().join("home")).layout.has(Pane::Scene));
    let mut user = User::at(home, ScenarioLoader::new());
    user.wait_to_see("Recover unsaved work?");
    user.settle();
    user.click("Recover");
    user.wait_until("the work", |user| user.text() == HALL.replace("60", "25"));
    assert_eq!(user.app().title(), "given* - Throng");
}

#[test]
fn the_gallery_and_the_recent_files_open_scenarios() {
    let mut user = User::on(HALL);
    user.click("Gallery");
    user.click("Open Corridor");
    user.wait_until("the corridor", |user| user.app().title() == "corridor - Throng");
    user.click("File");
    user.click("Open recent");
    user.click("given.toml");
    user.wait_until("the hall", |user| user.text() == HALL);
}

#[test]
fn what_another_program_saves_is_taken_up() {
    let mut user = User::on(HALL);
    std::fs::write(user.path("given.toml"), HALL.replace("60", "'many'")).unwrap();
    user.wait_to_see("given.toml:7:");
    std::fs::write(user.path("given.toml"), HALL.replace("60", "7")).unwrap();
    user.wait_until("seven people, and no error", |user| user.people().len() == 7 && !user.sees("given.toml:7:"));
}
