//! Regions, their partitioners, and `throng compare`.

use crate::support::*;
use throng::scenario::ScenarioLoader;
use throng::sim::{Command, Simulation};

const METHODS: [&str; 5] = ["kmeans", "rtree", "genetic", "hull", "bisection"];

/// Every kind of controller and of coming and going, close together.
const MEDLEY: &str = r#"
step = 0.1
focus = [12, 12]
world.generator = { name = "halls", columns = 2, rows = 2 }
exit = [{ area = [0, 4, 1, 8] }]
event = [{ time = 3, kill = [2, 2, 5, 5] }, { time = 6, alarm = true, reaction = 1 }]
source = [{ area = [18, 18, 22, 22], rate = 3, controller = "startle.lua" }]
crowd = [
    { name = "guides", count = 4, controller = "wander-avoid" },
    { count = 30, follow = "guides", controller = "social-force" },
    { count = 40, family = 3, radius = { mean = 0.22, sd = 0.03 }, controller = "reynolds" },
    { count = 120, controller = [{ name = "orca", within = 7 }, { name = "wander" }] },
]
"#;

fn medley(settings: &[(&str, &str)]) -> Simulation {
    let loader =
        settings.iter().fold(ScenarioLoader::new(), |loader, (key, value)| loader.set(&format!("server.{key}"), value));
    let mut simulation = loader.parse(MEDLEY).unwrap().simulation();
    run_until(&mut simulation, 2.0);
    [Command::take_control(9), Command::take_control(80), Command::release(80)]
        .into_iter()
        .for_each(|it| simulation.send(it));
    run_until(&mut simulation, 12.0);
    simulation
}

#[test]
fn no_result_depends_on_the_regions() {
    for (collisions, capacity) in [("walls", ""), ("strict", ""), ("strict", "150")] {
        let rules = [("collisions", collisions), ("capacity", capacity)];
        let plain = medley(&rules);
        assert!(plain.tally().left() > 0 && plain.tally().dead > 0);
        for (regions, method) in
            ["1", "2", "5", "16"].into_iter().flat_map(|regions| METHODS.map(|method| (regions, method)))
        {
            let divided = medley(&[rules, [("regions", regions), ("partitioner", method)]].concat());
            assert_eq!(
                (divided.state_hash(), divided.tally()),
                (plain.state_hash(), plain.tally()),
                "{rules:?} {regions} {method}"
            );
        }
    }
}

#[test]
fn the_narrowest_strips_and_the_actions_give_the_same_bits_too() {
    let folder = Folder::new();
    let crush = "circle --controller wander --set server.collisions=strict --set step=0.25 --duration 40";
    let brink = "circle --controller social-force --duration 30 --set event=[{time=2,hazard={at=[0,0],inner=9}}]";
    for run in [crush, brink, "market --duration 20", "market --duration 20 --set server.capacity=70"] {
        let plain = folder.json(&format!("run {run}"));
        for regions in ["--regions 7 --partitioner hull --threads 3", "--regions 64 --threads 1"] {
            let divided = folder.json(&format!("run {run} {regions}"));
            assert_eq!(
                [&divided["state_hash"], &divided["server"]],
                [&plain["state_hash"], &plain["server"]],
                "{run} {regions}"
            );
            assert!(divided["regions"]["border_bytes"].as_f64().unwrap() > 0.0 && plain["partition"].is_null());
        }
    }
}

#[test]
fn the_sign_of_a_zero_velocity_is_the_same_whoever_shares_a_block() {
    let text = "world.walkable = [0, 0, 20, 4]\ncrowd = { positions = [[9, 2]], controller = 'west.lua' }";
    let folder = Folder::new().with("it.toml", text);
    let [plus, minus] = ["0", "-0.0"].map(|zero| {
        std::fs::write(folder.path("west.lua"), format!("function steer() return vec(-1, {zero}) end")).unwrap();
        folder.json("run it.toml --duration 1")["state_hash"].take()
    });
    assert_eq!(plus, minus);
}

#[test]
fn regions_far_apart_send_each_other_nothing() {
    let text = "world.walkable = [0, 0, 200, 20]\ncrowd = [{ count = 30, area = [0, 0, 9, 9] }, { count = 30, area = [190, 0, 199, 9] }]";
    let result = Folder::new().with("it.toml", text).json("run it.toml --regions 2 --duration 3");
    assert_eq!([&result["regions"]["border_bytes"], &result["partition"]["fitness"]], [0.0; 2]);
    assert_eq!(result["partition"]["max_load"], 30.0);
}

#[test]
fn bisection_beats_the_hulls_over_the_five_patterns() {
    let ratios = ["full", "perimeter", "up", "down", "urban"].map(|pattern| {
        let result =
            Folder::new().json(&format!("compare pattern-{pattern} --vary partitioner=hull,bisection --seeds 1"));
        let figure = |variant: usize, key: &str| {
            result["variants"][variant]["mean"][format!("partition.{key}")].as_f64().unwrap()
        };
        assert!(
            figure(1, "max_load") <= 1.4 * figure(1, "mean_load") && figure(1, "empty_regions") == 0.0,
            "{pattern}"
        );
        assert!(figure(1, "fitness") < figure(0, "fitness"), "{pattern}");
        ["fitness", "migrations"].map(|key| figure(1, key) / figure(0, key))
    });
    let [fitness, migrations] = [0, 1].map(|key| ratios.iter().map(|it| it[key]).product::<f64>().powf(0.2));
    assert!(fitness <= 0.75 && migrations <= 1.0, "{ratios:?}");
}

#[test]
fn compare_gives_the_means_and_spreads_of_the_runs() {
    let text =
        "world.walkable = [0, 0, 20, 9]\nexit = [{ area = [19, 0, 20, 9] }]\n[[crowd]]\ngoals = [{ exit = 'nearest' }]";
    let folder = Folder::new().with("it.toml", text);
    let arguments =
        "compare it.toml --vary crowd.0.count=5,20 --vary crowd.0.area=[0,0,5,9],[9,0,15,9] --vary crowd.0.name==<b>&";
    let table = folder.run(&format!("{arguments} --seed 4 --show seconds,left --out result.csv"));
    let alone =
        |seed| folder.json(&format!("run it.toml --set crowd.0.count=20 --set crowd.0.area=[0,0,5,9] --seed {seed}"));
    let [a, b, c] = [4, 5, 6].map(|seed| alone(seed)["seconds"].as_f64().unwrap());
    let (mean, sd) = ((a + b + c) / 3.0, (((a - b).powi(2) + (b - c).powi(2) + (c - a).powi(2)) / 6.0).sqrt());
    assert!(table.lines().nth(4).unwrap().contains(&format!("[0,0,5,9]    | {mean:.1} ± {sd:.1} ")), "{table}");

    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_path(folder.path("result.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &*rows[2]["crowd.0.area"], &*rows[2]["crowd.0.name"]), (4, "[0,0,5,9]", "'=<b>&"));
    assert!((rows[2]["seconds sd"].parse::<f64>().unwrap() - sd).abs() < 1e-9);
    assert_eq!(folder.read("result-runs.csv").lines().count(), 13);
    folder.run("compare it.toml --set crowd.0.count=1 --vary crowd.0.name=<b>&,c --seeds 1 --out names");
    let svg = folder.read("names.svg");
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().any(|it| it.text().map(str::trim) == Some("<b>&")));

    assert!(folder.refusal("compare it.toml --vary crowd.0.count=5,x").contains("crowd.0.count"));
    assert!(folder.refusal("compare it.toml --vary crowd.0.count=5,x").contains("with x: "));
    assert!(folder.refusal("compare office --show second").contains("did you mean `seconds`?"));
}

#[cfg(feature = "graphics")]
#[test]
fn the_overlay_tints_each_region_in_its_colour() {
    let text = "world.walkable = [0, 0, 60, 30]\ncamera = { from = [30, 14, 50], at = [30, 15, 0] }\n\
        crowd = [{ count = 20, area = [1, 1, 15, 29] }, { count = 20, area = [45, 1, 59, 29] }]";
    let folder = Folder::new().with("it.toml", text);
    let [plain, tinted] =
        ["", "--overlay regions"].map(|it| folder.render(&format!("it.toml --regions 2 --at 0 --size 400x200 {it}")));
    let warmth = |picture: &image::RgbImage, x| {
        (60..140).map(|y| picture[(x, y)]).map(|it| i32::from(it[0]) - i32::from(it[2])).sum::<i32>() / 80
    };
    let mut shifts = [90, 310].map(|x| warmth(&tinted, x) - warmth(&plain, x));
    shifts.sort_unstable();
    assert!(shifts[0] < -25 && shifts[1] > 25, "one is blue and one orange: {shifts:?}");
}

mod with_examples {
    use super::*;

    #[test]
    #[ignore = "needs the examples"]
    fn a_partitioner_from_outside_the_crate_serves_the_same_crowd() {
        let (folder, run) = (Folder::new(), "run office --duration 10");
        let program = example("own_partitioner");
        let output =
            folder.command_of(&program, &format!("{run} --regions 4 --partitioner bands --json")).output().unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(result["state_hash"], folder.json(run)["state_hash"]);
        assert!(result["partition"]["load_sd"].as_f64().unwrap() <= 0.5 && result["regions"]["partitioner"] == "bands");
    }
}
