//! From start to end of what people come to do.

use super::user::{HALL, User};
use crate::Registry;
use crate::scenario::ScenarioLoader;
use crate::sim::{ControllerKind, EachAgent};
use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use std::sync::{Arc, Mutex};

#[test]
fn from_an_empty_world_to_an_evacuation_that_runs_without_the_window() {
    let mut user = User::on(HALL);
    user.click("New");
    user.wait_for("an empty world", |desk| !desk.latest.has_floor());
    user.draw("Room", &[[-10.0, -7.0], [10.0, 7.0]]);
    user.draw("Exit", &[[9.7, 0.0]]);
    user.click("Paint");
    user.set("At most", 200.0);
    user.set("Density", 1.5);
    user.draw("Paint", &[[-7.0, 4.0], [7.0, 4.0], [7.0, 0.0], [-7.0, 0.0], [-7.0, -4.0], [7.0, -4.0]]);
    assert_eq!(user.people().len(), 200);

    user.play_to_the_end();
    assert_eq!(user.desk().moment.snapshot.tally.left_by_exit, [200]);
    assert!(user.sees("200 got out") && user.sees("not saved"));
    user.save_as("mine");
    assert_eq!(user.app().title(), "mine - Throng");

    let run = crate::cli::json_of_run(&user.path("mine.toml"));
    assert_eq!([&run["agents"], &run["left"], &run["remaining"]], [200, 200, 0]);
    assert_eq!(run["steps"], user.desk().moment.snapshot.step);
}

#[test]
fn dragging_a_threshold_moves_people_to_another_level() {
    let mut user = User::on(HALL);
    user.click("Detail");
    user.desk().tuner.is_on.then(|| user.window.get_by_role_and_label(Role::CheckBox, "Auto-tune to").click());
    user.wait_for("a census", |desk| desk.figures.as_ref().is_some_and(|it| it.job.framing.reach == 1.0));
    let counts = |desk: &crate::ui::desk::Desk| desk.figures.as_ref().unwrap().census.per_level.clone();
    let last = user.desk().latest.cast.avatars[0].levels.len() - 1;
    assert_eq!((counts(user.desk())[0], counts(user.desk()).iter().sum()), (0, 60));

    for threshold in (1..=last).rev() {
        let handle = user.widget(&format!("Representation threshold {threshold}")).rect().center();
        user.stroke(PointerButton::Primary, &[handle, handle + vec2(300.0, 0.0)]);
        user.settle();
    }
    user.wait_for("everyone at the finest level", |desk| counts(desk)[0] == 60);
    assert!(user.text().contains("levels = ["), "{}", user.text());
    (0..last).for_each(|_| user.press(Modifiers::COMMAND, Key::Z));
    user.settle();
    user.wait_for("the levels as they were", |desk| counts(desk)[0] == 0);
    assert_eq!(user.text(), HALL);
}

/// Replaces the text in the Code panel, and applies it.
fn apply_code(user: &mut User, change: impl Fn(String) -> String) {
    let text_box = user.window.get_by_role(Role::MultilineTextInput);
    let text = change(text_box.value().unwrap());
    text_box.focus();
    user.window.run_steps(2);
    user.write(&text);
    user.click("Apply");
    user.settle();
}

#[test]
fn a_broken_shader_is_shown_at_its_line_and_can_be_mended() {
    let mut user = User::on(HALL);
    user.open_panel("Code");
    user.wait_to_see("In use");
    apply_code(&mut user, |text| format!("// One\n// Two\nconst BROKEN: f32 = nonsense;\n{text}"));
    user.wait_to_see("Error at line 3");
    assert!(user.sees("skinned.wgsl:3:") && user.sees("nonsense"));
    assert_eq!(user.desk().figures.as_ref().unwrap().census.visible(), 60);

    apply_code(&mut user, |text| text.replace("nonsense", "1.0"));
    user.wait_until("the error to go", |user| !user.sees("Error at line") && !user.sees("nonsense"));
    assert_eq!(user.desk().figures.as_ref().unwrap().shader_fault, None);
    assert!(user.text().contains("const BROKEN: f32 = 1.0;"));
}

#[test]
fn a_script_is_written_broken_and_mended_in_the_window() {
    let mut user = User::on(HALL);
    user.open_panel("Code");
    user.wait_to_see("In use");
    user.click("New script");
    user.settle();
    apply_code(&mut user, |_| "function steer(agent)\n    return vec(0, 1) )\nend\n".into());
    user.wait_to_see("Error at line 2");
    apply_code(&mut user, |text| text.replace(" )", ""));
    assert!(!user.sees("Error at line"));
    user.click("Step");
    user.wait_for("a step", |desk| desk.moment.snapshot.step == 1);
    assert!(user.desk().moment.snapshot.velocities.iter().all(|it| it.x.abs() < 1e-3 && it.y > 0.0));
}

#[test]
fn what_is_typed_in_a_script_is_saved_or_asked_about() {
    let mut user = User::on(HALL);
    user.open_panel("Code");
    user.wait_to_see("In use");
    user.click("New script");
    user.save_as("mine.toml");
    let mut type_and_save = |text: &str| {
        user.window.get_by_role(Role::MultilineTextInput).focus();
        user.window.run_steps(2);
        user.write(text);
        assert!(user.sees("not saved"));
        user.press(Modifiers::COMMAND, Key::S);
        user.settle();
        std::fs::read_to_string(user.path("mine.toml")).unwrap()
    };
    assert!(type_and_save("function steer() return vec(0, 7) end").contains("vec(0, 7)"));
    assert!(type_and_save("x = = 1").contains("vec(0, 7)"));
    user.press(Modifiers::COMMAND, Key::Q);
    user.wait_to_see("Save your changes");
}

#[test]
fn people_go_round_a_wall_that_is_drawn_across_their_way() {
    // The hall is so long that they are still far from the wall however slow the machine is.
    let mut user = User::on(&HALL.replace("29, 0, 30", "89, 0, 90").replace("0, 0, 30", "0, 0, 90"));
    user.look_down();
    user.click("▶ Play");
    user.wait_for("them to walk", |desk| desk.moment.snapshot.time > 1.0);
    user.draw("Wall", &[[70.0, -1.0], [70.0, 9.0]]);
    assert!(user.desk().is_running() && user.desk().moment.snapshot.time > 1.0);
    assert!(user.people().iter().all(|at| at.x < 69.0));

    user.set("Speed", 8.0);
    let mut in_the_gap = Vec::new();
    user.wait_until("everyone to leave", |user| {
        in_the_gap.extend(user.people().into_iter().filter(|at| (at.x - 70.0).abs() < 0.25));
        user.desk().is_finished()
    });
    assert!(!in_the_gap.is_empty() && in_the_gap.iter().all(|at| at.y > 9.0), "{in_the_gap:?}");
    assert_eq!(user.desk().moment.snapshot.tally.left(), 60);
}

#[test]
fn the_camera_the_panels_and_edits_answer_while_a_step_never_ends() {
    let gate = Arc::new(Mutex::new(()));
    let (_shut, mut registry, waiting) = (gate.lock().unwrap(), Registry::default(), gate.clone());
    registry.add_controller(ControllerKind::new("endless", "", &[], move |_| {
        let gate = waiting.clone();
        EachAgent::new(1.0, move |_, _| gate.lock().map_or(glam::Vec2::X, |_| glam::Vec2::ZERO))
    }));
    // So many make batches for every thread of a small machine.
    let text = HALL.replace("count = 60", "controller = \"endless\"\nradius = 0.05\ncount = 1100");
    let mut user = User::starting(&text, ScenarioLoader::new().registry(registry));
    user.wait_for("a picture", |desk| desk.figures.is_some());

    let (before, middle) = (user.desk().rig.camera, user.widget("The scene").rect().center());
    user.stroke(PointerButton::Primary, &[middle, middle + vec2(80.0, 20.0)]);
    let camera = user.desk().rig.camera;
    assert_ne!(camera, before);
    user.wait_for("a picture from there", |desk| desk.figures.as_ref().unwrap().job.framing.camera == camera);
    user.click("Add a crowd");
    user.wait_for("the crowd to be listed", |desk| desk.latest.scenario.setup.crowds.len() == 2);
    user.wait_to_see("Progress");
    assert_eq!(user.desk().moment.snapshot.step, 0);
}
