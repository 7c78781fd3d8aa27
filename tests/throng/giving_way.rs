//! Those who are held up get past those who stand, and stand-offs end.

use crate::support::*;
use throng::scenario::ScenarioLoader;

const MODELS: [&str; 5] = ["pedestrian", "orca", "social-force", "reynolds", "wander-avoid"];

/// How many have left at the end, with each model and each of three seeds.
fn left(text: &str) -> Vec<u64> {
    let runs = MODELS.into_iter().flat_map(|model| ["1", "2", "3"].map(|seed| (model, seed)));
    let left = runs.map(|(model, seed)| {
        let mut simulation =
            ScenarioLoader::new().controller(model).set("seed", seed).parse(text).unwrap().simulation();
        tracks(&mut simulation);
        simulation.tally().left()
    });
    left.collect()
}

#[test]
fn a_leader_gets_out_of_the_ring_of_its_followers() {
    let tour = "duration = 120\nworld.walkable = [0, 0, 40, 20]\nexit.area = [0, 8, 1, 12]
        [[crowd]]\nname = 'guide'\npositions = [[5, 10]]\nspeed = 1.2\ngoals = [{ at = [30, 10], wait = 20 }, { exit = 'nearest' }]
        [[crowd]]\ncount = 25\narea = [2, 6, 5, 14]\nfollow = 'guide'";
    assert_eq!(left(tour), [26; 15]);
}

#[test]
fn walkers_pass_a_crowd_that_rests_from_wall_to_wall() {
    let corridor = "duration = 120\nworld.walkable = [0, 0, 40, 4]\nexit.area = [39, 0, 40, 4]
        [[crowd]]\ncount = 30\narea = [14, 0, 26, 4]\ngoals.at = [20, 2]
        [[source]]\narea = [1, 1, 2, 3]\nrate = 0.2\nfrom = 20\ncount = 5\ngoals.exit = 'nearest'";
    assert_eq!(left(corridor), [5; 15]);
}

#[test]
fn an_arch_in_the_recess_of_a_narrow_door_comes_apart() {
    for seed in 1..=20 {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nduration = 150\nworld.walkable = [-4, -3, 5, 3]\nexit.area = [4, -3, 5, 3]
             obstacle = [{{ area = [0, -3, 1, -0.23] }}, {{ area = [0, 0.23, 1, 3] }},
                         {{ area = [-0.7, -3, 0, -0.59] }}, {{ area = [-0.7, 0.59, 0, 3] }}]
             crowd = {{ count = 16, area = [-3, -2, -1, 2], radius = 0.2, controller = 'orca', goals.exit = 'nearest' }}"
        ));
        tracks(&mut simulation);
        assert_eq!(simulation.tally().left(), 16, "seed {seed}");
    }
}

#[test]
fn one_of_two_backs_out_of_a_passage_unless_that_is_turned_off() {
    let passage = "duration = 60\nworld.walkable = [0, 0, 16, 8]
        obstacle = [{ area = [5, 0, 11, 3.7] }, { area = [5, 4.3, 11, 8] }]
        exit = [{ name = 'east', area = [15, 0, 16, 8] }, { name = 'west', area = [0, 0, 1, 8] }]
        crowd = [{ positions = [[7, 4]], speed = 1.3, goals.exit = 'east' }, { positions = [[9, 4]], speed = 1.3, goals.exit = 'west' }]";
    assert_eq!(left(passage), [2; 15]);
    assert_eq!(left(&format!("routing.give_way = false\n{passage}"))[3..6], [0; 3]);
}

#[test]
fn someone_who_waits_in_a_door_steps_out_and_back() {
    let mut simulation = simulation(
        "duration = 40\nworld.walkable = [0, 0, 16, 8]\nexit.area = [15, 0, 16, 8]
         obstacle = [{ area = [8, 0, 8.2, 3.6] }, { area = [8, 4.4, 8.2, 8] }]
         crowd = [{ positions = [[7, 4]], goals.at = [8.1, 4] }, { positions = [[1, 4]], goals.exit = 'nearest' }]",
    );
    tracks(&mut simulation);
    assert_eq!(simulation.tally().left(), 1);
    assert!(position_of(&simulation, 1).distance([8.1, 4.0].into()) < 0.3);
}

#[test]
fn all_who_stop_in_an_area_come_to_rest_in_it() {
    let text = "duration = 100\nworld.walkable = [0, 0, 30, 20]
        crowd = { count = 30, area = [0, 0, 10, 20], goals.area = [20, 7, 27, 13] }";
    for model in MODELS {
        for track in tracks(&mut ScenarioLoader::new().controller(model).parse(text).unwrap().simulation()) {
            assert_eq!(track[1600].clamp([20.0, 7.0].into(), [27.0, 13.0].into()), track[2000], "{model}");
        }
    }
}
