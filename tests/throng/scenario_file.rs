//! Reading scenarios, and placing their people.

use crate::support::*;
use glam::DVec2;
use throng::scenario::ScenarioLoader;

const ROOM: &str = "[world]\nwalkable = [0, 0, 10, 10]\n";

fn refusal(text: &str) -> String {
    ScenarioLoader::new().parse(text).err().unwrap_or_else(|| panic!("accepted: {text}")).to_string()
}

#[test]
fn a_refusal_names_the_line_the_key_the_value_and_what_would_do() {
    for (crowd, message) in [
        ("count = 5\nradius = -0.2", "scenario:5: crowd.0.radius is -0.2, but must be a number from 0.05 to 2 m"),
        ("count = 5\nspeed = nan", "scenario:5: crowd.0.speed is NaN, but must be a number from 0 to 15 m/s"),
        ("Count = 5", "scenario:4: crowd.0.Count is not a known key; did you mean `count`?"),
        ("count = 4000000000", "crowd.0.count is 4000000000, but must be a whole number from 0 to 10000000"),
        ("count = '5'", "crowd.0.count is \"5\", but must be a whole number"),
        ("name = 'a'", "scenario:3: crowd.0 needs `count`"),
        ("count = 1\npositions = [[1, 1]]", "crowd.0.count cannot go with `positions`"),
        ("positions = [[1, 1],\n[11, 1]]", "scenario:5: crowd.0.positions.1 is (11, 1), which is outside"),
        (
            "count = 5\narea = [20, 20, 30, 30]",
            "covers none of the walkable area, which reaches from (0, 0) to (10, 10)",
        ),
        ("count = 900", "crowd.0 needs room for 900 people, but its 100.0 m² of floor have room for about 672"),
        ("count = 5\ncontroller = 'orka'", "is \"orka\", which is no controller; did you mean `orca`?"),
        ("count = 5\ncontroller = { crowdng = 2 }", "did you mean `crowding`?"),
        (
            "count = 5\ncontroller = { name = 'orca', neighbours = 2.5 }",
            "neighbours is 2.5, but must be a whole number",
        ),
        ("count = 5\ngoals = [{ exit = 'a' }]", "add an [[exit]] table"),
        ("count = 5\ngoals.exit = 'est'\n[[exit]]\nname = 'east'\narea = [9, 0, 10, 2]", "did you mean `east`?"),
        ("count = 5\ngoals.exit = 'nearest'\n[[exit]]\narea = [9.9, 0, 11, 2]", "reach further onto the floor"),
        ("count = 5\ngoals.at = [5.5, 4.5]\n[[obstacle]]\narea = [3, 3, 7, 7]", "is (5.5, 4.5), which is in a wall"),
        ("count = 5\nspeed = 1,3", "scenario:5:10: not TOML"),
    ] {
        let found = refusal(&format!("{ROOM}[[crowd]]\n{crowd}"));
        assert!(found.contains(message), "{found}");
    }
    for (text, message) in [
        ("", "the scenario needs `world`"),
        ("step = 0\nroom.area = [0, 0, 5, 5]", "step is 0, but must be a number from 0.001 to 1 s"),
        ("format = 2\nnovelty = 1", "format is 2, but must be 1"),
        ("world.walkable = [0, 0, 1e7, 5]", "is 10000000 m across, but the limit is 8000"),
        ("world.walkable = [0, 0, 0, 5]", "covers no area"),
        ("world.walkable = 'POLYGON ((0 0, 4 4, 4 0, 0 4))'", "crosses itself at (2, 2)"),
        ("world.walkable = 'POLYGON ((0 0, 4 o, 0 4))'", "at its character 18"),
        (
            "world.walkable = [0, 0, 9, 9]\ncrowd = { count = 1, controller = 'nowhere.lua' }",
            "scenario:2: crowd.0.controller names nowhere.lua: cannot read it",
        ),
        ("world.file = 'nowhere.wkt'", "scenario:1: world.file names nowhere.wkt: cannot read it"),
    ] {
        assert!(refusal(text).contains(message), "{}", refusal(text));
    }
}

#[test]
fn a_name_that_is_taken_is_refused_in_any_letter_case() {
    let table = |kind: &str, name: &str| {
        let rest = match kind {
            "avatar" => "file = 'woman'",
            "action" => "within = 1",
            _ => "area = [4, 4, 6, 6]",
        };
        format!("[[{kind}]]\nname = '{name}'\n{rest}\n")
    };
    for (first, second, culprit, holder) in [
        ("exit", "exit", "exit.1", "an earlier one"),
        ("door", "door", "door.1", "an exit or an earlier door"),
        ("exit", "door", "door.0", "an exit or an earlier door"),
        ("measure", "measure", "measure.1", "an earlier one"),
        ("avatar", "avatar", "avatar.1", "an earlier one"),
        ("action", "action", "action.1", "an earlier one"),
    ] {
        let found = refusal(&format!("{ROOM}{}{}[[crowd]]\ncount = 1", table(first, "süd"), table(second, "SÜD")));
        assert_eq!(found, format!("scenario:6: {culprit} is named \"SÜD\" like {holder}; give each its own name"));
    }
}

/// If each looked through the text or the tables before it, they would take many minutes.
#[test]
fn a_hundred_thousand_tables_are_read_in_seconds() {
    let tables = |number| {
        format!(
            "[[object]]\nname = 'o{number}'\nat = [5, 5]\nsize = 0.3\n\
             [[film.key]]\ntime = {number}\nfrom = [0, 0, 9]\nat = [5, 5]\n"
        )
    };
    let text = format!("{ROOM}[[crowd]]\ncount = 1\n{}", String::from_iter((0..100_000).map(tables)));
    let start = std::time::Instant::now();
    assert_eq!(simulation(&text).tally().placed, 1);
    assert!(start.elapsed().as_secs() < 60, "{:?}", start.elapsed());
}

#[test]
fn the_whole_scenarios_in_the_manual_run_until_all_have_left() {
    for page in
        [include_str!("../../docs/goals.md"), include_str!("../../docs/events.md"), include_str!("../../docs/tour.md")]
    {
        let mut simulation = simulation(page.split("```toml").nth(1).unwrap().split("```").next().unwrap());
        run_until(&mut simulation, 300.0);
        assert!(simulation.tally().placed >= 30 && simulation.is_finished(), "{page}");
    }
}

#[test]
fn damaged_text_is_read_or_refused_but_never_panics() {
    let manual = include_str!("../../docs/scenarios.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(simulation(example).tally().placed, 201);
    let (loader, mut refused) = (ScenarioLoader::new().set("crowd.0.count", "3"), 0);
    for at in 0..example.len() {
        let damage = ["", "9", "-", "é", ",", "0."][at % 6];
        for text in [example[..at].to_owned(), format!("{}{damage}{}", &example[..at], &example[at + 1..])] {
            refused += usize::from(loader.parse(&text).is_err());
        }
    }
    assert!(refused > example.len());
}

#[test]
fn files_saved_on_windows_give_the_same_run_and_paths_are_relative_to_the_scenario() {
    let (scenario, plan) =
        ("duration = 2\n[world]\nfile = 'plans/a.wkt'\n[[crowd]]\ncount = 9\n", "POLYGON ((0 0,\n9 0, 9 9, 0 0))\n");
    let windows = |text: &str| format!("\u{feff}\n{text}\n").replace('\n', "\r\n");
    let folder = Folder::new()
        .with("clean/a.toml", scenario)
        .with("clean/plans/a.wkt", plan)
        .with("windows/a.toml", windows(&scenario.replace('/', "\\")))
        .with("windows/plans/a.wkt", windows(&plan.to_lowercase()))
        .with("utf16.toml", [0xff, 0xfe, b'a', 0]);
    assert_eq!(folder.json("run clean/a.toml")["state_hash"], folder.json("run windows/a.toml")["state_hash"]);
    assert!(folder.refusal("run utf16.toml").contains("utf16.toml: it is not UTF-8"));
}

#[test]
fn the_path_of_a_script_may_have_backslashes_too() {
    let scenario = format!("duration = 1\n{ROOM}[[crowd]]\ncount = 3\ncontroller = 'own\\a.lua'");
    let folder = Folder::new().with("a.toml", scenario).with("own/a.lua", "function steer() return 0, 0 end");
    assert_eq!(folder.json("run a.toml")["steps"], 20);
}

#[test]
fn a_plan_that_is_set_on_the_command_line_starts_from_the_current_folder() {
    let folder = Folder::new()
        .with("runs/a.toml", "duration = 1\ncrowd.count = 3")
        .with("runs/a.wkt", "POLYGON ((0 0, 10 0, 10 5, 0 5))")
        .with("a.wkt", "POLYGON ((0 0, 20 0, 20 5, 0 5))");
    assert_eq!(folder.json("inspect runs/a.toml --set world.file=a.wkt")["world"]["area"], 100.0);
    let run = folder.json("run runs/a.toml --set world.file=a.wkt --out a.throng");
    assert_eq!(folder.json("run a.throng")["state_hash"], run["state_hash"]);
}

#[test]
fn people_are_placed_in_their_area_clear_of_walls_and_each_other_at_any_density() {
    for each in [10, 80, 100, 160] {
        let crowd = format!("[[crowd]]\ncount = {each}\narea = [0, 0, 5, 10]\n");
        let text = format!("{ROOM}{crowd}{crowd}[[crowd]]\npositions = [[2, 2]]");
        let points = positions(&simulation(&text).snapshot());
        assert_eq!((points.len(), points[2 * each]), (2 * each + 1, DVec2::splat(2.0)));
        for (index, point) in points.iter().enumerate() {
            assert!(point.cmpge(DVec2::splat(0.2)).all() && point.cmple(DVec2::new(5.0001, 9.8)).all(), "{point}");
            assert!(points[..index].iter().all(|other| other.distance(*point) > 0.3999));
        }
    }
}

#[test]
fn speeds_follow_their_distribution() {
    let simulation = simulation("world.walkable = [0, 0, 100, 100]\ncrowd.count = 5000");
    let speeds: Vec<f32> = (1..=5000).map(|id| simulation.agent(id).unwrap().speed()).collect();
    assert!((speeds.iter().sum::<f32>() / 5000.0 - 1.34).abs() < 0.012);
    assert!(speeds.iter().all(|speed| (0.69..=1.99).contains(speed)));
    let within_one_sd = speeds.iter().filter(|speed| (1.08..1.6).contains(*speed)).count();
    assert!((3350..3560).contains(&within_one_sd));
}

#[test]
fn rooms_and_walls_make_the_same_floor_as_its_outline() {
    let rest = "exit.area = [15, 0, 16, 4]\ncrowd = { positions = [[1, 1], [2, 7]], goals.exit = 'nearest' }";
    let drawn = "room = [{ area = [0, 0, 10, 8] }, { area = [10, 0, 16, 4] }]\nwall = { points = [[5, -1], [5, 5]], thickness = 0.4 }";
    let outline = "world.walkable = 'POLYGON ((0 0, 4.8 0, 4.8 5.2, 5.2 5.2, 5.2 0, 16 0, 16 4, 10 4, 10 8, 0 8))'";
    let [drawn, outline] = [drawn, outline].map(|floor| tracks(&mut simulation(&format!("{floor}\n{rest}"))));
    assert!(length(&drawn[0]) > 16.0);
    assert!(
        drawn.iter().zip(&outline).all(|(a, b)| (length(a) - length(b)).abs() < 0.1),
        "{:?}",
        [length(&drawn[0]), length(&outline[0])]
    );
    assert!(
        refusal(&format!("{ROOM}[[wall]]\npoints = [[1, 1], [1, 1]]\n[[crowd]]\ncount = 1"))
            .contains("wall.0.points is")
    );
}
