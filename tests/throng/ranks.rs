//! Real MPI ranks, which must give the bits of one process.

use crate::support::*;

#[test]
fn a_job_that_this_build_cannot_share_is_not_run_once_for_each_rank() {
    let folder = Folder::new();
    let run = |flags: &str| folder.command(&format!("run circle --duration 1 {flags}")).env("PMI_SIZE", "2").output();
    assert!(run("--alone").unwrap().status.success());
    if cfg!(not(feature = "mpi")) {
        assert!(String::from_utf8(run("").unwrap().stderr).unwrap().contains("this build has no MPI"));
    }
}

#[cfg(feature = "mpi")]
mod with_mpi {
    use super::*;
    use serde_json::Value;
    use std::process::{Command, Stdio};

    /// Every kind of controller and of coming and going, close together.
    const MEDLEY: &str = r#"
step = 0.1
duration = 45
focus = [12, 12]
world.generator = { name = "halls", columns = 2, rows = 2 }
exit = [{ area = [0, 4, 1, 8] }]
event = [{ time = 3, kill = [2, 2, 5, 5] }, { time = 16, alarm = true, reaction = { mean = 5, sd = 3 } }]
source = [
    { area = [18, 18, 22, 22], rate = 3, controller = "startle.lua" },
    { area = [2, 2, 22, 22], rate = 2, family = 4 },
]
crowd = [
    { name = "guides", count = 4, controller = "wander-avoid" },
    { count = 30, follow = "guides", controller = "social-force" },
    { count = 40, family = 3, radius = { mean = 0.22, sd = 0.03 }, controller = "reynolds" },
    { count = 120, controller = [{ name = "orca", within = 7 }, { name = "wander" }] },
    { count = 60, controller = "layered" },
    { count = 60, controller = "speed-model", goals = [{ at = [6, 6] }] },
]
"#;

    fn folder() -> Folder {
        Folder::new().with("medley.toml", MEDLEY).with("drill.toml", fixture("drill.toml"))
    }

    fn json(folder: &Folder, ranks: usize, arguments: &str) -> Value {
        let output = folder.on_ranks(ranks, &format!("{arguments} --json")).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn assert_same(mut own: Value, plain: &Value, what: &str) {
        for key in ["state_hash", "steps", "agents", "exits", "dead", "stalls", "held_back", "agent_steps", "server"] {
            assert_eq!(own[key].take(), plain[key], "{key} of {what}");
        }
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn one_two_and_four_ranks_give_the_bits_of_the_plain_run() {
        let folder = folder();
        for run in [
            "medley.toml",
            "medley.toml --set server.collisions=strict --duration 25",
            "medley.toml --set server.collisions=strict --set server.capacity=150 --duration 25",
            "drill.toml",
            "bottleneck --controller wander --duration 10",
            "market --duration 20",
            "market --duration 20 --set server.capacity=70",
            "fire-drill --duration 30",
            "fire-drill --controller layered --duration 30",
            "two-exits --controller k-paths --duration 40",
            "bottleneck --controller layered --set crowd.0.count=300 --duration 30",
            "square --set routing.pathfinder=astar --set routing.budget=400 --duration 10",
        ] {
            let plain = folder.json(&format!("run {run}"));
            for ranks in [1, 2, 4] {
                assert_same(json(&folder, ranks, &format!("run {run}")), &plain, &format!("{run} on {ranks}"));
            }
        }
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn every_partitioner_shares_the_crowd_out() {
        let (folder, run) = (folder(), "run pattern-urban --duration 10");
        let plain = folder.json(run);
        for method in ["bisection", "hull", "kmeans", "genetic", "rtree"] {
            let result = json(&folder, 3, &format!("{run} --regions 9 --partitioner {method}"));
            let held =
                Vec::from_iter(result["agents_per_rank"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap()));
            assert!(held.len() == 3 && held.iter().all(|held| (1500..4000).contains(held)), "{method}: {held:?}");
            assert!(result["regions"]["count"] == 9 && is_near(&result["partition"]["mean_load"], 8000.0 / 9.0, 1e-9));
            assert_same(result, &plain, method);
        }
        assert_eq!(json(&folder, 4, "run circle --regions 2 --duration 1")["regions"]["count"], 4);
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn traffic_follows_the_border_and_not_the_crowd() {
        let [short, long] = [200, 1600].map(|length| {
            let floor = format!("--set world.walkable=[0,0,{length},50] --set crowd.0.count={}", 50 * length);
            let result = json(&folder(), 2, &format!("run plaza --duration 2 {floor}"));
            result["ranks"].as_array().unwrap().iter().map(|rank| rank["bytes"].as_f64().unwrap()).sum::<f64>()
        });
        assert!(long < 1.5 * short, "eight times the people: {short} and {long} bytes");
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn exports_and_measurements_are_those_of_the_plain_run() {
        let folder = folder();
        let run =
            |name: &str| format!("run drill.toml --out {name}.txt --out {name}.throng --results {name}.csv --fps 7");
        let (plain, shared) = (folder.json(&run("a")), json(&folder, 3, &run("b")));
        assert!(plain["lines"] == shared["lines"] && plain["dead"] == 1);
        assert!(folder.read("a.txt") == folder.read("b.txt") && folder.read("a.csv") == folder.read("b.csv"));
        assert!(folder.run("run b.throng").contains("it ends in the recorded state, bit for bit"));
        assert_same(json(&folder, 2, "run a.throng"), &plain, "the recording");
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn a_checkpoint_goes_on_with_any_number_of_ranks() {
        let folder = folder();
        let slow_searches = "square --set routing.pathfinder=astar --set routing.budget=40 --set crowd.0.count=200";
        for (run, stops, end) in [
            ("medley.toml", [4.0, 17.5, 24.1], 32.0),
            ("market --set server.capacity=40", [2.0, 9.0, 15.0], 22.0),
            ("two-exits --set terrain.budget=3000", [14.0, 20.55, 30.1], 40.0),
            (slow_searches, [0.5, 3.0, 6.0], 10.0),
        ] {
            json(&folder, 1, &format!("run {run} --duration {} --checkpoint a.state", stops[0]));
            for (ranks, stop) in [(4, stops[1]), (3, stops[2])] {
                json(&folder, ranks, &format!("run --resume a.state --duration {stop} --checkpoint a.state"));
            }
            let plain = folder.json(&format!("run {run} --duration {end}"));
            for ranks in [1, 2] {
                assert_same(json(&folder, ranks, &format!("run --resume a.state --duration {end}")), &plain, run);
            }
        }
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn a_rank_that_dies_or_hangs_ends_the_job_which_other_ranks_then_finish() {
        for (signal, words) in [("-KILL", "signal 9"), ("-STOP", "has not answered rank")] {
            let folder = folder();
            let run = "run square --duration 100000 --checkpoint a.state --checkpoint-every 2 --rank-timeout 8";
            let mut job = Running(folder.on_ranks(4, run).stderr(Stdio::piped()).spawn().unwrap());
            wait_for("a checkpoint", || folder.size_of("a.state") > 0);
            let last_rank = Command::new("pgrep").args(["-n", "-P", &job.0.id().to_string()]).output().unwrap().stdout;
            Command::new("kill").args([signal, String::from_utf8(last_rank).unwrap().trim()]).status().unwrap();
            wait_for("the job to end", || job.0.try_wait().unwrap().is_some());
            let said = std::io::read_to_string(job.0.stderr.take().unwrap()).unwrap();
            assert!(!job.0.wait().unwrap().success() && said.contains(words), "{said}");

            let end = folder.json("inspect a.state")["steps"].as_f64().unwrap() * 0.05 + 3.0;
            let plain = folder.json(&format!("run square --duration {end}"));
            assert_same(json(&folder, 2, &format!("run --resume a.state --duration {end}")), &plain, signal);
        }
    }

    #[test]
    #[ignore = "needs Open MPI"]
    fn a_failure_is_told_once() {
        let script = "function steer(agent, world) if world.time > 1 and agent.id > 30 then error('lost') end return agent.preferred end";
        let folder = folder().with("bad.lua", script);
        for (run, words) in [
            ("run office --set crowd.0.count=x", "crowd.0.count"),
            ("run office --out nowhere/a.txt", "there is no folder"),
            ("run office --controller bad.lua", "lost (agent 31)"),
        ] {
            let output = folder.on_ranks(3, run).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(2) && said.matches("error: ").count() == 1, "{run}: {said}");
            assert!(said.contains(words) && output.stdout.is_empty(), "{run}: {said}");
        }
    }
}
