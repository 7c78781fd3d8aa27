//! Graphs, pathfinders, and `throng path`.

use crate::support::*;
use glam::Vec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use throng::Registry;
use throng::scenario::ScenarioLoader;
use throng::sim::{Command, Edge, Graph, GraphKind, HeuristicKind, Node, Status};

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n......\n.@@@@.\n.@....\n.@.@@@\n";
const WALL: &str = "world.walkable = [-10, -10, 10, 10]\nobstacle.area = [0, -10, 0.01, 4]\n";

#[test]
fn a_path_round_a_wall_has_the_length_of_two_tangents_and_an_arc() {
    let folder = Folder::new().with("a.toml", format!("{WALL}crowd.count = 0"));
    for radius in [0.0, 0.2, 1.0] {
        let (distance, slope) = (5.0_f64, 4.0_f64.atan2(3.0));
        let exact =
            2.0 * ((distance.powi(2) - radius * radius).sqrt() + radius * (slope + (radius / distance).asin())) + 0.01;
        let found: f64 =
            folder.run(&format!("path a.toml --from -3,0 --to 3.01,0 --radius {radius}")).trim().parse().unwrap();
        assert!((exact - 1e-3..exact * 1.004).contains(&found), "{found} for {exact}");
    }
    assert!(folder.refusal("path a.toml --from 0.005,0 --to 3,0").contains("--from is (0.005, 0), which is in a wall"));
    let folder = folder.with("b.wkt", "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((3 0, 5 0, 5 2, 3 2)))");
    assert_eq!(folder.command("path b.wkt --from 1,1 --to 4,1").output().unwrap().status.code(), Some(1));
}

#[test]
fn a_scen_file_gives_one_length_a_line_and_cuts_no_corner() {
    let problems = "version 1\r\n0\tmy map.map\t6\t4\t0\t3\t2\t3\t14\r\n\r\n0 a.map 6 4 3 0 3 0 0\r\n";
    let folder = Folder::new().with("a.map", MAP).with("a.scen", problems);
    for flags in ["", "--pathfinder dijkstra", "--heuristic euclidean", "--set world.cell=2.5"] {
        assert_eq!(folder.run(&format!("path a.map --scen a.scen {flags}")), "14.00000000\n0.00000000\n", "{flags}");
    }
    let folder = folder.with("a.scen", problems.replace('\n', ""));
    assert_eq!(folder.run("path a.map --scen a.scen"), "14.00000000\n0.00000000\n");
    for (line, reason) in [("0 a 6 4 1 1 0 0 1", "column 1 of row 1, is no open cell"), ("0 a 6 4 1", "is no problem")]
    {
        let folder = Folder::new().with("a.map", MAP).with("a.scen", format!("version 1\n{line}"));
        let message = folder.refusal("path a.map --scen a.scen");
        assert!(message.starts_with("error: a.scen:2: ") && message.contains(reason), "{message}");
    }
}

#[test]
fn every_graph_and_pathfinder_empties_the_office() {
    for (graph, pathfinder) in ["navmesh", "grid"].map(|it| [(it, "fields"), (it, "astar"), (it, "dijkstra")]).concat()
    {
        let loader = ScenarioLoader::new().set("routing.graph", graph).set("routing.pathfinder", pathfinder);
        let mut simulation = loader.set("duration", "150").open("office").unwrap().simulation();
        tracks(&mut simulation);
        assert_eq!(simulation.tally().remaining(), 0, "{pathfinder} on the {graph}");
    }
}

#[test]
fn each_body_takes_the_gap_that_fits_it_on_the_navmesh() {
    let tracks = tracks(&mut simulation(&format!(
        "duration = 30\n{WALL}door.area = [-0.1, -0.3, 0.1, 0.3]
         crowd = [{{ positions = [[-3, 0]], goals.at = [3, 1] }}, {{ positions = [[-6, 0]], radius = 0.4, goals.at = [3, -2] }}]"
    )));
    assert!(length(&tracks[0]) < 6.2 && length(&tracks[1]) > 14.0 && tracks[1][600].x > 2.7);
}

/// A ladder of nodes over the wall, which counts those that are expanded.
struct Ladder(Arc<AtomicU32>);

impl Graph for Ladder {
    fn node_count(&self) -> usize {
        200
    }

    fn position(&self, node: Node) -> Vec2 {
        Vec2::new(node as f32 * 0.05 - 5.0, 9.0)
    }

    fn edges(&self, node: Node, found: &mut Vec<Edge>) {
        self.0.fetch_add(1, Relaxed);
        found.extend((node < 199).then(|| Edge::new(node + 1, 0.05)));
    }

    fn departures(&self, point: Vec2, found: &mut Vec<Edge>) {
        found.push(Edge::new(if point.x < 0.0 { 0 } else { 199 }, 20.0));
    }
}

#[test]
fn a_budget_that_keeps_people_waiting_is_pointed_out() {
    let text = format!("duration = 30\n{WALL}crowd = {{ count = 30, area = [-9, -9, -1, 0], goals.at = [5, -5] }}");
    let folder = Folder::new().with("a.toml", text);
    let warnings =
        |more| String::from_utf8(folder.command(&format!("run a.toml {more}")).output().unwrap().stderr).unwrap();
    assert!(warnings("--set routing.graph=grid --set routing.budget=20").contains("raise routing.budget from 20"));
    assert_eq!(warnings("--set routing.graph=grid"), "");
}

#[test]
fn searches_on_a_graph_of_ones_own_share_the_budget_and_all_get_their_turn() {
    let (expanded, mut registry) = (Arc::new(AtomicU32::new(0)), Registry::default());
    let counter = expanded.clone();
    registry.add_graph(GraphKind::new("ladder", "", &[], move |_, _| Ladder(counter.clone())));
    registry.add_heuristic(HeuristicKind::new("none", "", &[], |_| |_, _| 0.0));
    let text = format!(
        "duration = 90\n{WALL}routing = {{ graph = 'ladder', heuristic = 'none', budget = 150 }}
         [[crowd]]\ncount = 30\narea = [-9, -9, -1, 0]\ngoals.wait = 1"
    );
    let mut simulation = ScenarioLoader::new().registry(registry).parse(&text).unwrap().simulation();
    (1..=30)
        .for_each(|id| simulation.send(Command::walk_to([id], Vec2::new(2.0 + (id % 6) as f32, -((id / 6) as f32)))));
    let (mut most, mut highest) = (0, f32::MIN);
    while !simulation.is_finished() {
        simulation.step();
        most = most.max(expanded.swap(0, Relaxed));
        highest = highest.max(simulation.agent(30).unwrap().position().y);
    }
    assert!((140..=150).contains(&most) && highest > 4.0, "{most}, {highest}");
    assert!(simulation.snapshot().statuses.iter().all(|&status| status == Status::Arrived));
    assert!(simulation.snapshot().positions.iter().all(|position| position.x > 0.0));
}

#[test]
fn someone_with_no_route_waits_and_is_reported_with_where() {
    for graph in ["navmesh", "grid"] {
        let text = format!(
            "duration = 2\nworld.walkable = [0, 0, 9, 5]\nobstacle.area = [4, 0, 5, 5]\nrouting.graph = '{graph}'
             crowd = {{ positions = [[1, 2]], goals.at = [8, 2] }}"
        );
        let folder = Folder::new().with("a.toml", text);
        let warning = String::from_utf8(folder.command("run a.toml").output().unwrap().stderr).unwrap();
        assert!(warning.contains("1 person stalled with no route") && warning.contains("at (1, 2)"), "{warning}");
    }
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn every_problem_of_the_four_maps_gets_its_published_length() {
        for name in ["arena2", "Berlin_0_256", "8room_000", "maze512-32-9"] {
            let map = data(&format!("maps/{name}.map"));
            let problems = std::fs::read_to_string(format!("{map}.scen")).unwrap();
            let published = Vec::from_iter(problems.lines().filter_map(|line| line.split('\t').nth(8)));
            let lengths = Folder::new().run(&format!("path {map} --scen {map}.scen"));
            assert!(published.len() > 900 && published.len() == lengths.lines().count());
            for (found, published) in lengths.lines().zip(published) {
                // Some are published to six figures.
                let [found, published] = [found, published].map(|length| length.trim().parse::<f64>().unwrap());
                assert!((found - published).abs() <= 5.1e-6 * published, "{name}: {found} for {published}");
            }
        }
    }

    #[test]
    #[ignore = "needs the test data and Python"]
    fn navmesh_paths_stay_on_the_floor_and_match_a_visibility_graph_both_ways() {
        for name in ["BUW", "aknz_evac", "double_bottleneck"] {
            let (plan, mut peer) = (data(&format!("floorplans/{name}.wkt")), python());
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python/visibility.py");
            let output = peer.args([script, env!("CARGO_BIN_EXE_throng"), &plan]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            println!("{name}: {found}");
            let figure = |key: &str| found[key].as_f64().unwrap();
            assert!(figure("paths") >= 40.0 && figure("least_clearance") > 0.199, "{name}: {found}");
            assert!(figure("worst_asymmetry") < 0.01 && figure("mean_excess").abs() < 0.02, "{name}: {found}");
        }
    }
}
