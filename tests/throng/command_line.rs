//! Flags, results and exit codes.

use crate::support::*;
use serde_json::json;

#[test]
fn run_accounts_for_everyone() {
    let result = Folder::new().json("run office");
    assert_eq!(
        json!(["agents", "left", "dead", "remaining", "stalled"].map(|key| &result[key])),
        json!([270, 270, 0, 0, 0])
    );
    assert_eq!(["main", "west", "east"].map(|exit| result["exits"][exit].as_u64().unwrap()).iter().sum::<u64>(), 270);
    assert!((result["seconds"].as_f64().unwrap() - 0.05 * result["steps"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(result["server"]["requests"], result["agent_steps"]);
}

#[test]
fn flags_change_the_scenario() {
    let folder = Folder::new();
    let result =
        folder.json("run office --duration 0.5 --set step=0.1 --set crowd.0.count=7 --set crowd.meeting.count=3");
    assert_eq!((&result["steps"], &result["agents"], &result["agent_steps"]), (&json!(5), &json!(10), &json!(50)));
    assert_eq!(
        folder
            .json("run office --duration 0 --set crowd.0.count= --set crowd.0.area= --set crowd.0.positions=[[20,5]]")
            ["agents"],
        51
    );
    let hash = |flags: &str| folder.json(&format!("run office --duration 2 {flags}"))["state_hash"].clone();
    assert_eq!(hash(""), hash("--seed 1 --controller PEDESTRIAN --set crowd.*.controller.range=3"));
    for flags in ["--seed 2", "--set crowd.*.controller.range=2", "--set crowd.0.speed.sd=0"] {
        assert_ne!(hash(""), hash(flags), "{flags}");
    }
}

#[test]
fn naming_a_crowds_own_controller_keeps_its_parameters() {
    let folder = Folder::new().with(
        "a.toml",
        "duration = 3\nworld.walkable = [0, 0, 9, 9]\n[[crowd]]\ncount = 60\ncontroller = { name = 'orca', range = 1 }",
    );
    assert_eq!(folder.json("run a.toml")["state_hash"], folder.json("run a.toml --controller orca")["state_hash"]);
}

#[test]
fn a_printed_scenario_runs_as_its_flags_or_its_recording_did() {
    let folder = Folder::new().with("a.wkt", "POLYGON ((0 0, 9 0, 9 9, 0 9))");
    let flags = "--seed 4 --duration 1 --controller orca --set crowd.0.count=7";
    let hash = folder.json(&format!("run a.wkt {flags} --out a.throng"))["state_hash"].take();
    assert!(folder.warnings("inspect a.throng --scenario").contains("as they were when it ran: a.wkt"));
    let texts = [format!("a.wkt {flags}"), "a.throng".into()].map(|it| folder.run(&format!("inspect {it} --scenario")));
    let folder = folder.with("b.toml", &texts[0]).with("c.toml", &texts[1]);
    assert!(["b", "c"].iter().all(|name| folder.json(&format!("run {name}.toml"))["state_hash"] == hash));
    assert_eq!(folder.json("run a.throng --set duration=0.5")["seconds"], 0.5);
    assert_eq!(folder.json("compare a.throng --seeds 1")["variants"][0]["runs"][0]["state_hash"], hash);
}

#[test]
fn a_printed_scenario_finds_the_files_of_its_flags_from_its_own_folder() {
    let square = |side| format!("POLYGON ((0 0, {side} 0, {side} {side}, 0 {side}))");
    let folder = Folder::new()
        .with("own/a.toml", "duration = 1\nworld.file = 'w.wkt'\ncrowd.count = 5")
        .with("own/w.wkt", square(9))
        .with("w.wkt", square(20))
        .with("own/east.lua", "function steer() return 1, 0 end");
    let command = "own/a.toml --set world.file=w.wkt --controller own/east.lua";
    let (hash, text) = (
        folder.json(&format!("run {command}"))["state_hash"].take(),
        folder.run(&format!("inspect {command} --scenario")),
    );
    assert_eq!(folder.with("own/b.toml", text).json("run own/b.toml")["state_hash"], hash);
}

#[test]
fn a_printed_recording_keeps_files_of_one_name_apart() {
    let [east, north] = ["1, 0", "0, 1"].map(|way| format!("function steer() return {way} end"));
    let crowds = ["a", "b", "a"].map(|it| format!("[[crowd]]\ncount = 2\ncontroller = '{it}/s.lua'\n")).concat();
    let text = format!("duration = 1\nworld.walkable = [0, 0, 9, 9]\n{crowds}");
    let folder = Folder::new().with("a.toml", text).with("a/s.lua", &east).with("b/s.lua", &north);
    let hash = folder.json("run a.toml --out a.throng")["state_hash"].take();
    assert!(folder.warnings("inspect a.throng --scenario").contains("when it ran: 2/s.lua, s.lua"));
    let printed = Folder::new().with("b.toml", folder.run("inspect a.throng --scenario"));
    assert_eq!(printed.with("s.lua", east).with("2/s.lua", north).json("run b.toml")["state_hash"], hash);
}

#[test]
fn printed_trajectories_get_no_floor_that_they_did_not_have() {
    let folder = Folder::new().with("a.csv", "id,frame,x,y\n1,0,0,0\n1,1,0.1,0\n1,2,0.2,0\n");
    let text = folder.run("inspect a.csv --unit m --input-fps 10 --scenario");
    assert!(!text.contains("walkable"), "{text}");
    assert!(folder.with("a.toml", text).warnings("inspect a.toml").contains("it has no walls"));
}

#[test]
fn a_varied_value_that_a_flag_replaces_is_warned_of() {
    let warns = |flags: &str| {
        let command = format!("compare circle --duration 0.1 --seeds 1 --vary controller=pedestrian,wander {flags}");
        Folder::new().warnings(&command).contains("are the same scenario")
    };
    assert!(warns("--set crowd.*.controller=orca") && !warns(""));
}

#[test]
fn a_lone_crowd_needs_no_number_beside_a_controller_either() {
    let folder = Folder::new().with("a.toml", "duration = 0\nworld.walkable = [0, 0, 9, 9]\ncrowd.count = 3");
    for flags in ["", "--controller orca"] {
        assert_eq!(folder.json(&format!("run a.toml --set crowd.count=5 {flags}"))["agents"], 5);
    }
}

#[test]
fn bad_input_exits_with_2_and_leaves_files_alone() {
    let folder = Folder::new().with("old.txt", "precious").with("bad.wkt", "POLYGON ((0 0,\n1 x))");
    for (arguments, message) in [
        ("run ofice", "did you mean `office`?"),
        ("--seed 3 run office", "the command must come first"),
        ("inspect old.txt", "it has no rows of trajectories"),
        ("run nowhere.toml", "nowhere.toml: cannot read it"),
        ("inspect bad.wkt", "bad.wkt:2:3: not valid WKT"),
        ("run office --out old.txt --seed -1", "seed, as set on the command line, is -1"),
        ("run office --set crowd.7.count=1", "cannot set crowd.7.count"),
        ("run office --set crowd.0.cont=1", "did you mean `count`?"),
        ("run office --controller nobody", "the choices are `pedestrian`"),
        ("run office --out a.xyz", "must end in .txt"),
        ("run office --out no/a.txt", "there is no folder no"),
        ("run office --out a.txt --fps 0", "must be a number from"),
        ("run office --simd mmx", "portable"),
    ] {
        assert!(folder.refusal(arguments).contains(message), "{}", folder.refusal(arguments));
    }
    assert_eq!((folder.read("old.txt").as_str(), folder.path("").read_dir().unwrap().count()), ("precious", 2));
}

#[test]
fn inspect_measures_a_plan() {
    let folder = Folder::new().with("a.WKT", "POLYGON ((100 0, 110 0, 110 5, 100 5), (101 1, 102 1, 102 3, 101 3))");
    let world = json!({ "area": 48.0, "bounds": [100.0, 0.0, 110.0, 5.0], "parts": 1, "holes": 1, "walls": 8 });
    assert_eq!(folder.json("inspect a.WKT")["world"], world);
}

#[test]
fn inspect_tells_a_program_what_it_tells_people() {
    let text = "world.walkable = [0, 0, 9, 9]\nrouting.congestion = true\nevent.name = 'gong'
        zone = { area = [0, 0, 2, 2], factor = 0.5 }\npreference = { area = [4, 4, 6, 6], value = 0.5 }
        object = { name = 'cup', at = [1, 1] }\naction.name = 'take'
        crowd = { count = 2, goals.at = [8, 8] }";
    let facts = Folder::new().with("a.toml", text).json("inspect a.toml");
    let terrain = json!({ "cell": null, "congestion": true, "preferences": 1, "layers": [] });
    assert_eq!(
        json!(["name", "zones", "events", "terrain", "objects", "actions"].map(|key| &facts[key])),
        json!(["a", 1, 1, terrain, 1, ["take"]])
    );
    assert_eq!(
        json!(["radius", "speed", "goals"].map(|key| &facts["crowds"][0][key])),
        json!([[0.2, 0.2], [0.69, 1.99], "(8, 8)"])
    );
}

#[test]
fn every_listed_scenario_runs_the_same_from_its_printed_file() {
    let list = Folder::new().json("list");
    assert_eq!(list["controllers"][0]["parameters"][0]["name"], "time_gap");
    for name in list["scenarios"].as_array().unwrap().iter().map(|scenario| scenario["name"].as_str().unwrap()) {
        let folder = Folder::new().with("copy.toml", Folder::new().run(&format!("list {name}")));
        let [built_in, copy] = [name, "copy.toml"].map(|scenario| folder.json(&format!("run {scenario} --duration 1")));
        assert_eq!((&built_in["state_hash"], &built_in["stalled"]), (&copy["state_hash"], &json!(0)));
    }
}
