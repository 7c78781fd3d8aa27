//! Painted ground, and the user's own layers.

use crate::support::*;
use glam::Vec2;
use throng::Registry;
use throng::scenario::ScenarioLoader;
use throng::sim::{Layer, LayerKind, Snapshot};

fn crossing(controller: &str, rest: &str) -> String {
    format!(
        "duration = 120\nroom.area = [-20, -10, 20, 10]\nexit.area = [19, -1, 20, 1]\n{rest}
         crowd = {{ positions = [[-18, 0]], speed = 1, controller = '{controller}', goals.exit = 'nearest' }}"
    )
}

#[test]
fn people_go_round_a_lawn_and_out_of_their_way_for_a_path_but_only_if_it_pays() {
    for (controller, routing) in [("orca", ""), ("layered", ""), ("orca", "routing.pathfinder = 'astar'")] {
        // Round the lawn is 1.2 m further, and 6 m of it lie in the way.
        for (paint, sideways) in [
            ("area = [-3, -4, 3, 4], value = 0.2", 3.6..5.5),
            ("area = [-3, -4, 3, 4], value = 0.95", 0.0..2.0),
            ("area = [-16, 5, 16, 7], value = 3", 4.8..7.0),
        ] {
            let text = crossing(controller, &format!("{routing}\npreference = {{ {paint} }}"));
            let track = tracks(&mut simulation(&text)).remove(0);
            let found = track.iter().map(|at| at.y.abs()).fold(0.0, f64::max);
            assert!(sideways.contains(&found) && track.last().unwrap().x >= 19.0, "{text}: {found} m");
        }
    }
}

/// Floods the middle of the hall after five seconds.
struct Puddle(bool);

impl Layer for Puddle {
    fn value(&self, point: Vec2) -> f32 {
        if self.0 && point.length() < 4.0 { 0.02 } else { 1.0 }
    }

    fn update(&mut self, crowd: &Snapshot) -> bool {
        std::mem::replace(&mut self.0, crowd.time >= 5.0) != self.0
    }
}

#[test]
fn a_users_layer_changes_routes_as_it_changes_and_no_sooner_than_the_budget_allows() {
    let nearest = |controller, budget: u32| {
        let mut registry = Registry::default();
        registry.add_layer(LayerKind::new("puddle", "", &[], |_, _| Puddle(false)));
        let text = crossing(controller, &format!("terrain = {{ layers = 'puddle', budget = {budget} }}"));
        let track = tracks(&mut ScenarioLoader::new().registry(registry).parse(&text).unwrap().simulation()).remove(0);
        assert!(track[100].y.abs() < 0.5 && track.last().unwrap().x >= 19.0);
        track.iter().map(|at| at.length()).fold(f64::MAX, f64::min)
    };
    for controller in ["orca", "layered"] {
        let (prompt, slow) = (nearest(controller, 50_000), nearest(controller, 1));
        assert!(prompt > 3.5 && slow < 1.0, "{controller}: {prompt}, {slow}");
    }
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("terrain.layers = 'elbow-rom'", "did you mean `elbow-room`?"),
        ("terrain.budget = 0", "terrain.budget is 0"),
        ("preference = { area = [0, 0, 1, 1], value = 0 }", "value is 0"),
        ("preference.area = [0, 0, 1, 1]", "value"),
    ] {
        let message = refusal(&crossing("orca", text));
        assert!(message.starts_with("scenario:4: ") && message.contains(words), "{message}");
    }
}
