//! `throng serve`, as its clients meet it.

mod client;
mod refusals;

use crate::support::*;
use client::*;
use glam::Vec2;
use rmpv::Value;

const YARD: &str = r#"
step = 0.1
world.walkable = [-10, -10, 10, 10]
server.collisions = "strict"
object = [{ name = "apple", at = [0, 1], attributes = { free = true } }]
action = [{ name = "take", parameters = ["it"], needs = { it.free = true }, delete = ["it.free"], add = { it.on = "self" } }]
crowd = [
    { name = "red", positions = [[0, 0], [9.75, 0]], speed = 1, controller = "remote" },
    { name = "blue", positions = [[0, 5]], speed = 1, controller = "remote" },
    { name = "locals", count = 20, area = [-9, -9, -1, -4], controller = "orca", goals = [{ repeat = [{ area = [-9, -9, -8, -4] }, { area = [-2, -9, -1, -4] }] }] },
]
"#;

fn serve(flags: &str) -> Server {
    let folder = Folder::new().with("yard.toml", YARD);
    Server::start(folder.command(&format!("serve yard.toml --listen 127.0.0.1:0 --json {flags}")), folder)
}

#[test]
fn in_lock_step_all_four_actions_are_answered_and_a_client_moves_only_its_own() {
    for regions in ["", "--regions 3"] {
        let server = serve(&format!("--lock-step --patience 600 --duration 0.2 {regions}"));
        let (mut red, mut blue) = (Client::claiming(&server, "RED"), Client::claiming(&server, "blue"));
        assert_eq!(column::<u32>(&red.next("turn")["ids"]), [1, 2]);
        let take = |agent: u32| {
            let arguments = ("arguments", vec![Value::from("apple")].into());
            map([("strips", map([("agent", agent.into()), ("action", "take".into()), arguments]))])
        };
        let tell = map([("message", map([("agent", 1.into()), ("to", 3.into()), ("content", 7.into())]))]);
        let wave = map([("motor", map([("agent", 1.into()), ("clip", "wave".into())]))]);
        red.act(0, &[(1, [1.0, 0.0]), (2, [1.0, 0.0]), (3, [1.0, 0.0]), (4, [1.0, 0.0])], vec![take(1), tell, wave]);
        assert_eq!(red.complaint(), "agent 3 is of no crowd that this client has claimed");
        blue.next("turn");
        blue.send("download", map([]));
        assert_eq!(blue.next("database")["cycle"], 0.into(), "the server waits for blue");
        blue.act(0, &[], Vec::new());

        let turn = red.next("turn");
        assert_eq!(
            (&turn["cycle"], &turn["asked"], column::<u8>(&turn["verdicts"])),
            (&1.into(), &0.into(), vec![1, 2])
        );
        let positions = column::<Vec2>(&turn["positions"]);
        assert!(positions[0] == Vec2::new(0.1, 0.0) && positions[1].x < 9.81, "{positions:?}");
        assert_eq!(turn["mail"][0]["answer"]["accepted"], true.into());
        let changes = blue.next("update")["changes"].to_string();
        assert!(
            changes.contains(r#""carrier": 1"#) && changes.contains(r#""key": "motor", "value": "wave""#),
            "{changes}"
        );
        let turn = blue.next("turn");
        assert_eq!(
            (column::<Vec2>(&turn["positions"]), column::<u8>(&turn["verdicts"])),
            (vec![Vec2::Y * 5.0], vec![0])
        );
        assert_eq!(turn["mail"][0]["message"]["content"], 7.0.into());

        red.act(1, &[(1, [f32::NAN, 0.0])], Vec::new());
        blue.act(1, &[], vec![take(3)]);
        assert_eq!(blue.next("turn")["mail"][0]["answer"]["accepted"], false.into());
        assert_eq!(column::<Vec2>(&red.next("turn")["positions"]), positions);
        assert_eq!(red.next("end")["cycle"], 2.into());
        drop((red, blue));
        assert_eq!(server.result()["server"]["strips"], serde_json::json!({ "requests": 2, "accepted": 1 }));
    }
}

#[test]
fn updates_keep_a_replica_equal_to_a_fresh_download() {
    let sources =
        "--set source=[{area=[3,-9,9,-7],rate=4,goals=[{exit='out'}]}] --set exit=[{name='out',area=[3,-5,9,-4]}]";
    let server = serve(&format!("--lock-step --set crowd.blue.controller=user {sources}"));
    let mut client = Client::claiming(&server, "red");
    let rows = |it: &Value| column::<u32>(&it["ids"]).into_iter().zip(column::<[f32; 2]>(&it["positions"]));
    client.send("download", map([]));
    let (mut replica, mut gone) = (std::collections::BTreeMap::from_iter(rows(&client.next("database"))), 0);
    for cycle in 0..80 {
        client.act(cycle, &[(1, [0.0, 0.5])], Vec::new());
        let update = client.next("update");
        replica.extend(rows(&update));
        gone += column::<u32>(&update["gone"]).iter().filter_map(|id| replica.remove(id)).count();
    }
    client.send("download", map([]));
    assert!(gone > 5 && replica.into_iter().eq(rows(&client.next("database"))));
}

#[test]
fn a_move_that_the_capacity_defers_is_made_later() {
    let server = serve("--lock-step --set crowd.blue.controller=user --set server.capacity=5");
    let (mut client, mut verdicts) = (Client::claiming(&server, "red"), Vec::new());
    client.next("turn");
    for cycle in 0..6 {
        client.act(cycle, if cycle == 0 { &[(1, [1.0, 0.0]), (2, [-1.0, 0.0])] } else { &[] }, Vec::new());
        verdicts.extend(column::<u8>(&client.next("turn")["verdicts"]));
    }
    assert!(verdicts.contains(&3) && verdicts.iter().filter(|&&it| it == 1).count() == 2, "{verdicts:?}");
}

#[test]
fn a_silent_or_vanished_client_holds_up_nobody_and_its_agents_stand() {
    let server = serve("--lock-step --patience 0.2");
    let (mut red, mut blue) = (Client::claiming(&server, "red"), Client::claiming(&server, "blue"));
    red.next("turn");
    let mut walk = |cycles: std::ops::Range<u64>| {
        for cycle in cycles {
            red.act(cycle, &[(1, [0.0, -0.1])], Vec::new());
            assert_eq!(red.next("turn")["cycle"], (cycle + 1).into());
        }
    };
    walk(0..20);
    assert!(blue.complaint().contains("go on without it"));
    drop(blue);
    walk(20..40);
    server.wait_to_hear("so `blue` stands still");
    assert_eq!(column::<Vec2>(&Client::claiming(&server, "blue").next("turn")["positions"]), [Vec2::Y * 5.0]);
}

#[test]
fn in_lock_step_one_that_was_late_once_is_waited_for_again() {
    let server = serve("--lock-step --patience 3");
    let (mut red, mut blue) = (Client::claiming(&server, "red"), Client::claiming(&server, "blue"));
    for cycle in 0..3 {
        assert_eq!(red.next("turn")["cycle"], cycle.into());
        red.act(cycle, &[], Vec::new());
    }
    red.next("turn");
    red.send("actions", map([("cycle", 2.into()), ("ids", Value::Nil), ("requests", Value::Nil)]));
    assert!(red.complaint().contains("the server waits for those of 3"));
    blue.act(0, &[], Vec::new());
    blue.send("download", map([]));
    blue.next("database");
    red.act(3, &[], Vec::new());
    red.send("download", map([]));
    red.next("database");
    blue.act(3, &[(3, [1.0, 0.0])], Vec::new());
    let turn = blue.next("turn");
    assert_eq!((&turn["cycle"], column::<u8>(&turn["verdicts"])), (&4.into(), vec![1]));
}

#[test]
fn one_that_stops_reading_or_babbles_is_caught_up_with_later() {
    let many =
        "--set world.walkable=[-200,-200,200,200] --set crowd.locals={name='locals',count=50000,controller='wander'}";
    let server = serve(&format!("--lock-step --set crowd.blue.controller=user {many}"));
    let (mut red, mut idler, mut babbler) =
        (Client::claiming(&server, "red"), Client::greeted(&server), Client::greeted(&server));
    idler.send("download", map([]));
    idler.next("database");
    (0..200).for_each(|_| ["download", "watch"].into_iter().for_each(|name| babbler.send(name, map([]))));
    for cycle in 0..100 {
        red.act(cycle, &[], Vec::new());
        while red.next("turn")["cycle"] != (cycle + 1).into() {}
    }
    assert_eq!(idler.next("database")["cycle"], 100.into());
}

#[test]
fn in_real_time_a_late_request_is_served_in_a_later_cycle() {
    let server = serve("--speed 10");
    let mut red = Client::claiming(&server, "red");
    let first = red.next("turn")["cycle"].as_u64().unwrap();
    (0..3).for_each(|_| drop(red.next("turn")));
    red.act(first, &[(1, [1.0, 0.0])], Vec::new());
    let turn = std::iter::repeat_with(|| red.next("turn")).find(|turn| !turn["asked"].is_nil()).unwrap();
    assert!(turn["asked"] == first.into() && turn["cycle"].as_u64().unwrap() > first + 3);
    assert_eq!(column::<Vec2>(&red.next("turn")["positions"])[0], Vec2::new(0.1, 0.0), "a move lasts for one cycle");
}

#[test]
fn a_watcher_gets_all_in_its_view_and_a_steady_sample_of_the_rest() {
    let folder = Folder::new();
    let server = Server::start(folder.command("serve plaza --listen 0 --speed 0.001"), folder);
    let mut watcher = Client::greeted(&server);
    let mut frame = |view: Value, most: u32| {
        watcher.send("watch", map([("view", view), ("most", most.into())]));
        let crowd = watcher.next("frame")["crowd"].clone();
        Vec::from_iter(column::<u32>(&crowd["ids"]).into_iter().zip(column::<[f32; 3]>(&crowd["positions"])))
    };
    let (all, corner) = (frame(Value::Nil, 20_000), Value::from_iter([0, 0, 20, 20]));
    let [some, more] = [1000, 1500].map(|most| frame(corner.clone(), most));
    let is_seen = |(_, [x, y, _]): &&(u32, [f32; 3])| (0.0..=20.0).contains(x) && (0.0..=20.0).contains(y);
    assert!(all.len() == 10_000 && all.iter().filter(is_seen).eq(some.iter().filter(is_seen)));
    assert!((900..1100).contains(&some.len()) && some.iter().all(|row| more.contains(row)), "{}", some.len());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_served_run_with_whole_files() {
    let server = serve("--out a.txt --speed 5");
    let mut client = Client::claiming(&server, "red");
    (0..3).for_each(|_| drop(client.next("turn")));
    server.interrupt();
    let cycles = client.next("end")["cycle"].as_u64().unwrap() as usize;
    drop(client);
    wait_for("the file", || server.folder.size_of("a.txt") > 0);
    assert_eq!(server.folder.tracks("a.txt")[0].len(), cycles + 1);
    assert_eq!(server.result()["steps"], cycles);
}

fn evacuation(flags: &str) -> String {
    format!(
        "serve bottleneck --controller remote --set crowd.0.name=all --set crowd.0.count=30 --listen 0 --lock-step --json {flags}"
    )
}

mod with_examples {
    use super::*;

    fn client(server: &Server, mind: &str) -> serde_json::Value {
        let mut command = server.beside(&example("client"));
        let output = command.args([&server.address, "--crowd", "all", "--json", "--mind", mind]).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }

    #[test]
    #[ignore = "needs the examples"]
    fn the_rust_client_leads_a_crowd_out() {
        for (mind, flags) in [("follow", ""), ("k-paths", "--set server.collisions=strict")] {
            let server = Server::start(Folder::new().command(&evacuation(flags)), Folder::new());
            assert_eq!(client(&server, mind)["replica_errors"], 0);
            assert_eq!(server.result()["left"], 30, "{mind}");
        }
    }

    #[cfg(feature = "mpi")]
    #[test]
    #[ignore = "needs the examples and Open MPI"]
    fn a_cluster_serves_a_client_as_one_process_does() {
        let [one, three] = [1, 3].map(|ranks| {
            let (folder, flags) = (Folder::new(), "--set server.collisions=strict --duration 10");
            let server = Server::start(folder.on_ranks(ranks, &evacuation(flags)), folder);
            assert_eq!(client(&server, "follow")["replica_errors"], 0);
            server.result()
        });
        assert!(one["state_hash"] == three["state_hash"] && one["clients"]["moves"] == three["clients"]["moves"]);
    }
}

mod with_python {
    use super::*;

    #[test]
    #[ignore = "needs Python with msgpack"]
    fn the_python_client_leads_a_crowd_out() {
        let server = Server::start(Folder::new().command(&evacuation("")), Folder::new());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/client.py");
        assert!(python().args(["-B", script, &server.address, "--crowd", "all"]).status().unwrap().success());
        let result = server.result();
        assert!(result["left"] == 30 && result["server"]["motor"]["accepted"].as_u64() > Some(0));
    }
}
