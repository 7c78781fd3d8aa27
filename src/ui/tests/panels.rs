//! The panels, and the cameras.

use super::user::{HALL, User};
use crate::ui::desk::Mode;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;

#[test]
fn a_controllers_parameters_have_sliders_that_write_into_the_scenario() {
    let mut user = User::on(HALL);
    user.open_panel("Controllers");
    user.set("Range", 3.5);
    assert_eq!(user.text(), format!("{HALL}controller = {{ name = \"pedestrian\", range = 3.5 }}\n"));
}

#[test]
fn a_sliders_tooltip_gives_its_range_with_the_decimal_points() {
    let mut user = User::on(HALL);
    let value = user.window.get_all_by_role_and_label(Role::SpinButton, "Radius").next().unwrap().rect().center();
    user.window.hover_at(value);
    user.wait_to_see("From 0.05 to 1 m");
}

#[test]
fn two_controllers_run_side_by_side_as_each_does_alone() {
    let mut user = User::on(HALL);
    user.open_panel("Controllers");
    user.pick("Compare with", "social-force");
    user.play_to_the_end();
    assert!(user.sees("The twin") && user.sees("Overlapping pairs"));
    let moment = &user.desk().moment;
    for (controller, snapshot) in
        [("pedestrian", &moment.snapshot), ("social-force", &moment.twin.as_ref().unwrap().snapshot)]
    {
        let mut alone = crate::scenario::ScenarioLoader::new().controller(controller).parse(HALL).unwrap().simulation();
        while !alone.is_finished() {
            alone.step();
        }
        assert_eq!((snapshot.step, snapshot.tally.agent_steps), (alone.steps(), alone.tally().agent_steps));
    }
    user.click("Stop comparing");
    user.wait_until("one picture", |user| !user.sees("The twin"));
}

#[test]
fn someone_is_inspected_followed_and_steered() {
    let mut user = User::on(&HALL.replace("count = 60", "count = 1"));
    user.look_down();
    let start = user.people()[0];
    user.draw("Look", &[start.into()]);
    user.wait_to_see("m to go");
    assert!(user.sees("Number 1, of walkers") && user.sees("east"));
    user.click("Take control");
    user.window.key_down(Key::ArrowUp);
    user.click("▶ Play");
    user.wait_until("a walk north", |user| user.people()[0].y > start.y + 1.0);
    assert!((user.people()[0].x - start.x).abs() < 0.2);
    user.click("Their eyes");
    assert_eq!(user.desk().rig.mode, Mode::Eyes(1));
    assert!((user.desk().rig.camera.eye().z - 1.6).abs() < 0.1);
}

#[test]
fn input_for_a_panel_never_moves_the_camera() {
    let mut user = User::on(HALL);
    user.click("Fly");
    let (camera, name, scene) =
        (user.desk().rig.camera, user.widget("Name").rect().center(), user.widget("The scene").rect().center());
    let scroll = |user: &mut User| {
        let (unit, delta, phase) = (MouseWheelUnit::Line, vec2(0.0, 3.0), TouchPhase::Move);
        user.window.event(Event::MouseWheel {
            unit,
            delta,
            phase,
            modifiers: Modifiers::NONE,
            source: egui::MouseWheelSource::Wheel,
        });
        user.window.run_steps(10);
    };
    [PointerButton::Secondary, PointerButton::Primary]
        .into_iter()
        .for_each(|button| user.stroke(button, &[name, scene]));
    user.click("Name");
    scroll(&mut user);
    [Key::W, Key::F, Key::Num2].into_iter().for_each(|key| user.press(Modifiers::NONE, key));
    assert_eq!(user.desk().rig.camera, camera);
    user.window.hover_at(scene);
    scroll(&mut user);
    assert_ne!(user.desk().rig.camera, camera);
}

#[test]
fn every_generator_makes_a_world_with_people_in_it() {
    let mut user = User::on(HALL);
    user.click("World");
    for generator in &crate::scenario::generators::GENERATORS {
        user.pick("Generator", generator.name);
        assert_eq!((user.people().len(), &user.desk().refusal), (300, &None), "{}", generator.name);
        user.press(Modifiers::COMMAND, Key::Z);
        user.settle();
        assert_eq!(user.text(), HALL);
    }
}

#[test]
fn a_generator_leaves_no_measuring_line_of_the_old_world() {
    let mut user = User::on(&format!("{HALL}\n[[measure]]\nline = [[15, 0], [15, 12]]\n"));
    user.click("World");
    user.pick("Generator", crate::scenario::generators::GENERATORS[0].name);
    assert_eq!((user.people().len(), user.desk().latest.scenario.gauges.len()), (300, 0));
}

#[test]
fn the_profiler_names_stages_controllers_and_the_bottleneck() {
    let mut user = User::on(HALL);
    user.click("Step");
    user.click("Profiler");
    ["Bottleneck: ", "steer", "pedestrian", "animation", "Triangles", "Draw calls"]
        .into_iter()
        .for_each(|words| user.wait_to_see(words));
}

#[test]
fn an_avatar_gets_another_height() {
    let mut user = User::on(HALL);
    user.open_panel("Avatars");
    user.widget("Height").scroll_to_me();
    user.set("Height", 2.5);
    assert!((user.desk().latest.cast.avatars[0].character.height() - 2.5).abs() < 1e-3);
}

#[test]
fn a_door_that_is_shut_in_a_pause_loses_its_tick_at_once() {
    use egui::accesskit::Toggled;
    use egui_kittest::kittest::NodeT;
    let mut user = User::on(HALL);
    user.click("Doors ⏷");
    for tick in [Toggled::False, Toggled::True, Toggled::False] {
        user.click("east");
        user.settle();
        assert_eq!(user.widget("east").accesskit_node().toggled(), Some(tick));
    }
    user.click("Step");
    user.settle();
    assert_eq!(user.desk().moment.snapshot.shut_exits, [true]);
}

#[test]
fn detail_leads_to_where_a_simulation_level_is_removed() {
    let mut user = User::on(HALL);
    let levels = |user: &User| user.desk().setup().crowds[0].levels.len();
    user.click("Detail");
    user.click("Add a level");
    user.settle();
    assert_eq!(levels(&user), 2);
    user.click("Controllers…");
    let remove = user.window.get_all_by_label("✖").next().unwrap().rect().center();
    user.stroke(PointerButton::Primary, &[remove]);
    user.settle();
    assert_eq!(levels(&user), 1);
}
