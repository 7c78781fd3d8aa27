//! The Servers panel.

use super::user::{HALL, User};
use crate::scenario::ScenarioLoader;
use crate::sim::Overlay;

#[test]
fn regions_are_chosen_and_changed_in_a_run_whose_result_stays_the_same() {
    let mut user = User::on(HALL);
    user.open_panel("Servers");
    user.pick("Partitioner", "hull");
    user.set("Regions", 3.0);
    assert!(!user.sees("Border weight"), "the settings make room for the plots");
    assert!(user.desk().aids.overlays.contains(&Overlay::Regions));
    user.click("Score every method");
    user.click("▶ Play");
    user.wait_to_see("genetic");
    let last = user.desk().moment.insight.chart.samples.iter().last().unwrap().clone();
    assert_eq!((last.loads.len(), last.loads.iter().sum::<usize>(), last.methods.len()), (3, 60, 6));
    assert!(["Border agents", "Loads", "Migrations", "ACK share", "Response time"].iter().all(|it| user.sees(it)));

    user.click("⏸ Pause");
    user.pick("Partitioner", "bisection");
    assert!(user.text().contains("partitioner = \"bisection\"") && user.text().contains("regions = 3"));
    user.play_to_the_end();
    let mut alone = ScenarioLoader::new().parse(HALL).unwrap().simulation();
    while !alone.is_finished() {
        alone.step();
    }
    assert_eq!(user.desk().moment.snapshot.tally.agent_steps, alone.tally().agent_steps);
}

#[test]
fn escape_closes_a_list() {
    let mut user = User::on(HALL);
    user.open_panel("Servers");
    user.click("Partitioner");
    user.wait_to_see("genetic");
    user.press(egui::Modifiers::NONE, egui::Key::Escape);
    user.wait_until("the list to close", |user| !user.sees("genetic"));
}
