//! Each tool, and what it leaves in the scenario and in the run.

use super::user::{HALL, User};
use egui::{Key, Modifiers};

fn in_the_hall() -> User {
    let mut user = User::on(HALL);
    user.look_down();
    user
}

#[test]
fn things_snap_and_can_be_moved_reshaped_deleted_and_brought_back() {
    let mut user = in_the_hall();
    user.draw("Obstacle", &[[12.1, 3.9], [14.9, 6.1]]);
    assert!(user.text().contains("area = [12, 4, 15, 6]"), "{}", user.text());
    user.draw("Select", &[[13.0, 5.0], [18.0, 7.0]]);
    assert!(user.text().contains("area = [17, 6, 20, 8]"), "{}", user.text());
    user.draw("Select", &[[20.0, 8.0], [22.0, 10.0]]);
    let reshaped = user.text();
    assert!(reshaped.contains("area = [17, 6, 22, 10]"), "{reshaped}");
    user.press(Modifiers::NONE, Key::Delete);
    user.settle();
    assert_eq!(user.text(), HALL);
    user.press(Modifiers::COMMAND, Key::Z);
    user.settle();
    assert_eq!(user.text(), reshaped);
}

#[test]
fn people_are_filled_in_at_a_density_and_erased() {
    let mut user = in_the_hall();
    user.click("Fill");
    user.set("Density", 2.0);
    user.draw("Fill", &[[15.0, 2.0], [20.0, 10.0]]);
    let before = user.people();
    assert_eq!(before.len(), 60 + 80);
    user.draw("Erase", &[[14.0, 6.0], [21.0, 6.0]]);
    let kept = Vec::from_iter(before.iter().filter(|at| at.x < 10.0 || (at.y - 6.0).abs() > 1.5));
    assert!((95..125).contains(&kept.len()));
    assert_eq!(user.people().len(), kept.len());
    assert!(kept.iter().all(|at| user.people().iter().any(|other| other.distance(**at) < 0.01)));
    user.play_to_the_end();
    assert_eq!(user.desk().moment.snapshot.tally.left(), kept.len() as u64);
}

#[test]
fn a_door_leads_through_a_wall_and_a_source_feeds_the_exit() {
    let mut user = in_the_hall();
    user.draw("Wall", &[[15.0, 0.0], [15.0, 12.0]]);
    user.click("Step");
    user.wait_to_see("60 stalled");
    user.draw("Door", &[[14.6, 6.0]]);
    user.draw("Source", &[[20.0, 1.0], [23.0, 4.0]]);
    user.pick("Crowds", "source 0");
    user.set("Until", 4.5);
    user.play_to_the_end();
    assert_eq!(user.desk().moment.snapshot.tally.left(), 60 + 5);
}

#[test]
fn those_in_a_box_get_a_route_and_a_controller_of_their_own() {
    let mut user = in_the_hall();
    let chosen = user.people().iter().filter(|at| at.y > 6.0).count();
    user.draw("Select", &[[0.3, 11.0], [9.0, 6.0]]);
    assert!(user.desk().selection.people.len().abs_diff(chosen) <= 1);
    let chosen = user.desk().selection.people.len();
    user.pick("Controller", "social-force");
    user.draw("Route", &[[10.0, 8.0], [20.0, 11.0]]);
    user.press(Modifiers::NONE, Key::Enter);
    user.settle();
    let crowds = &user.desk().setup().crowds;
    let crowds = Vec::from_iter(crowds.iter().map(|crowd| (crowd.people.len(), crowd.levels[0].name)));
    assert_eq!(crowds, [(60 - chosen, "pedestrian"), (chosen, "social-force")]);
    user.set("Speed", 32.0);
    user.click("▶ Play");
    user.wait_for("a minute", |desk| desk.moment.time > 60.0 || desk.is_finished());
    assert_eq!(user.people().len(), chosen);
    assert!(user.people().iter().all(|at| at.x > 9.0 && at.y > 7.0), "{:?}", user.people());
}

#[test]
fn a_hazard_kills_those_within_it_and_sounds_the_alarm() {
    let mut user = User::on(&HALL.replace("goals = { exit = \"east\" }", ""));
    user.look_down();
    let caught = user.people().iter().filter(|at| at.distance([4.0, 6.0].into()) < 1.0).count() as u64;
    user.draw("Hazard", &[[4.0, 6.0]]);
    user.play_to_the_end();
    let tally = &user.desk().moment.snapshot.tally;
    assert!(caught > 0);
    assert_eq!((tally.dead, tally.left()), (caught, 60 - caught));
}

#[test]
fn a_hazard_outlives_the_last_exit_and_only_its_alarm_goes() {
    let mut user = User::on(&format!("{HALL}\n[[event]]\ntime = 5\nalarm = true\nhazard.at = [20, 6]"));
    user.look_down();
    user.draw("Select", &[[29.5, 6.0]]);
    user.press(egui::Modifiers::NONE, egui::Key::Delete);
    user.settle();
    let text = user.text();
    assert!(text.contains("hazard") && !text.contains("alarm") && !text.contains("[[exit]]"), "{text}");
    assert!(user.sees("the alarm of one event"));
}

#[test]
fn an_alarm_that_is_added_for_a_moment_ago_still_sounds() {
    let text = HALL.replace("goals = { exit = \"east\" }", "");
    let setup = |text: &str| crate::scenario::ScenarioLoader::new().parse(text).unwrap().setup;
    let mut simulation = crate::sim::Simulation::new(setup(&text));
    (0..40).for_each(|_| simulation.step());
    simulation.revise(setup(&format!("{text}\n[[event]]\ntime = 1.5\nalarm = true")), false);
    (0..2000).for_each(|_| simulation.step());
    assert_eq!(simulation.tally().left(), 60);
}

#[test]
fn people_keep_off_painted_ground() {
    let mut user = in_the_hall();
    user.draw("Ground", &[[18.0, 4.0], [18.0, 8.0]]);
    assert!(user.text().contains("[[preference]]") && user.text().contains("value = 0.2"), "{}", user.text());
    let mut simulation = user.desk().latest.scenario.simulation();
    let middle = (glam::DVec2::new(18.0, 6.0) - simulation.origin()).as_vec2();
    while !simulation.is_finished() {
        simulation.step();
        assert!(simulation.snapshot().positions.iter().all(|at| at.truncate().distance(middle) > 1.0));
    }
    assert_eq!(simulation.tally().left(), 60);
}
