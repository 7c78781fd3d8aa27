use super::*;

fn bounds([xmin, xmax, zmin, zmax]: [i32; 4]) -> String {
    format!("<xmin>{xmin}</xmin><xmax>{xmax}</xmax><ymin>0</ymin><ymax>1</ymax><zmin>{zmin}</zmin><zmax>{zmax}</zmax>")
}

fn point(x: i32, z: i32) -> String {
    format!("<x>{x}</x><y>0</y><z>{z}</z>")
}

/// A world 40 m square. Each element is on its own line, from the third on.
fn case(elements: &[String]) -> String {
    format!(
        "<!-- A declaration may follow a comment. --><?xml version='1.0'?><SteerBenchTestCase xmlns='urn:steerbench'>
         <header><worldBounds>{}</worldBounds></header>\n{}\n</SteerBenchTestCase>",
        bounds([-20, 20, -20, 20]),
        elements.join("\n")
    )
}

fn seek(target: &str) -> String {
    format!(
        "<seekStaticTarget><targetLocation>{target}</targetLocation><desiredSpeed>1.5</desiredSpeed></seekStaticTarget>"
    )
}

fn agent(start: &str, goals: &str) -> String {
    format!(
        "<agent><initialConditions><radius>0.5</radius><position>{start}</position></initialConditions>\
         <goalSequence>{goals}</goalSequence></agent>"
    )
}

fn agent_region(count: u32, region: [i32; 4], goals: &str) -> String {
    format!(
        "<agentRegion><numAgents>{count}</numAgents><regionBounds>{}</regionBounds><initialConditions>\
         <radius>0.5</radius></initialConditions><goalSequence>{goals}</goalSequence></agentRegion>",
        bounds(region)
    )
}

fn obstacle_region(count: u32, region: [i32; 4]) -> String {
    format!(
        "<obstacleRegion><numObstacles>{count}</numObstacles><obstacleSize>1.5</obstacleSize>\
         <regionBounds>{}</regionBounds></obstacleRegion>",
        bounds(region)
    )
}

const RANDOM: &str = "<random>true</random>";

#[test]
fn an_agent_walks_its_goals_at_its_speed_and_then_leaves() {
    let goals = seek(&point(0, 12)) + "<idle><timeDuration>3</timeDuration></idle>" + &seek(&point(9, 12));
    let folder = Folder::new().with("a.xml", case(&[agent(&point(0, -3), &goals)]));
    let result = folder.json("run a.xml --out a.txt");
    let track = &folder.tracks("a.txt")[0];
    assert!(track[0] == DVec2::new(0.0, 3.0) && track[track.len() - 1].distance(DVec2::new(9.0, -12.0)) < 0.5);
    assert!((result["seconds"].as_f64().unwrap() - (24.0 / 1.5 + 3.0)).abs() < 1.0 && result["left"] == 1, "{result}");
}

#[test]
fn a_box_is_sought_at_its_own_speed_and_a_direction_from_a_region_is_warned_of() {
    let region = format!("<goalRegionBounds>{}</goalRegionBounds>", bounds([16, 19, -9, 9]));
    let goals = seek(&point(0, 0))
        + &format!("<seekAxisAlignedBoxRegion>{region}<desiredSpeed>4</desiredSpeed></seekAxisAlignedBoxRegion>");
    let result = Folder::new().with("a.xml", case(&[agent(&point(-3, 0), &goals)])).json("run a.xml");
    assert!((result["seconds"].as_f64().unwrap() - (3.0 / 1.5 + 16.0 / 4.0)).abs() < 1.0, "{result}");

    let flow = format!("<flowStaticDirection><targetDirection>{}</targetDirection></flowStaticDirection>", point(1, 0));
    for (walker, is_warned) in [(agent(&point(0, 0), &flow), false), (agent_region(3, [0, 9, 0, 9], &flow), true)] {
        let warnings = Folder::new().with("a.xml", case(&[walker])).warnings("inspect a.xml");
        assert_eq!(warnings.contains("leads to one point"), is_warned, "{warnings}");
    }
}

#[test]
fn each_kind_of_obstacle_blocks_its_own_area() {
    let turned = "<thetaY>45</thetaY><size><x>10</x><y>1</y><z>2</z></size>";
    let obstacles = [
        format!("<obstacle>{}</obstacle>", bounds([15, 10, 25, 18])),
        format!("<circleObstacle><radius>2</radius><position>{}</position></circleObstacle>", point(-10, 10)),
        format!("<orientedBoxObstacle>{turned}<position>{}</position></orientedBoxObstacle>", point(0, 0)),
    ];
    let folder = Folder::new().with("a.xml", case(&obstacles));
    assert_area(&floor(&folder, "a.xml"), 1600.0 - 10.0 - 4.0 * std::f64::consts::PI - 20.0, 0.05);
    // Turning about y takes +x towards -z, which is north.
    let free = [[12.0, -19.0], [-10.0, -11.9], [3.0, 3.0], [3.0, -3.0]].map(|at| is_floor(&folder, "a.xml", at));
    assert_eq!(free, [false, false, false, true]);
}

#[test]
fn regions_and_random_targets_follow_the_seed() {
    let elements = [obstacle_region(30, [20, 0, -20, 20]), agent_region(25, [-5, -15, 10, 0], &seek(RANDOM))];
    let folder = Folder::new().with("a.xml", case(&elements));
    assert_area(&floor(&folder, "a.xml"), 1600.0 - 30.0 * 1.5 * 1.5, 0.001);
    let [first, again, other] = [1, 1, 2].map(|seed| {
        assert_eq!(folder.json(&format!("run a.xml --seed {seed} --out a.txt"))["left"], 25);
        folder.tracks("a.txt")
    });
    assert!(first == again && first != other);
    assert!(first.iter().all(|track| (-15.0..=-5.0).contains(&track[0].x) && (-10.0..=0.0).contains(&track[0].y)));
    let ends: Vec<DVec2> = first.iter().map(|track| track[track.len() - 1]).collect();
    assert!(
        ends.iter().any(|end| end.x > 5.0) && ends.iter().any(|end| end.y > 5.0) && ends.iter().any(|end| end.x < -5.0)
    );
}

#[test]
fn a_target_beyond_the_bounds_or_in_an_obstacle_is_still_reached() {
    let obstacle = format!("<obstacle>{}</obstacle>", bounds([4, 9, -3, 3]));
    let folder =
        Folder::new().with("a.xml", case(&[obstacle, agent(RANDOM, &(seek(&point(5, 0)) + &seek(&point(-25, 0))))]));
    assert!(warnings(&folder, "a.xml").contains("a.xml:4: <seekStaticTarget> leads into an obstacle"));
    assert_eq!(folder.json("run a.xml --out a.txt")["left"], 1);
    assert!(folder.tracks("a.txt")[0].last().unwrap().x < -24.5);
}

#[test]
fn an_emitter_sends_one_after_another_and_a_chaser_follows_its_quarry() {
    let walker = agent(&point(0, 0), &seek(&point(15, 0)));
    let folder = Folder::new().with("a.xml", case(&[walker.replace("agent>", "agentEmitter>")]));
    let result = folder.json("run a.xml --duration 55");
    assert!((4..=5).contains(&result["left"].as_u64().unwrap()) && result["remaining"].as_u64() <= Some(1), "{result}");

    let chaser = agent(&point(0, 4), "<seekDynamicTarget><targetName>A</targetName></seekDynamicTarget>");
    let folder = folder.with("a.xml", case(&[chaser, walker.replace("<agent>", "<agent><name>A</name>")]));
    folder.run("run a.xml --duration 9 --out a.txt");
    assert!(folder.tracks("a.txt")[0].last().unwrap().distance(DVec2::new(13.0, 0.0)) < 5.0);
}

#[test]
fn a_faulty_test_case_is_refused_with_the_place() {
    let sound = case(&[agent(&point(0, 0), &seek(RANDOM))]);
    assert_refused("a.xml", sound.replace("<x>0", "<x>0,5"), &["a.xml:3", "<x>", "`0,5`"]);
    assert_refused("a.xml", sound.replace(">0.5<", ">-1<"), &["a.xml:3", "radius", "-1"]);
    assert_refused("a.xml", sound.replace("agent>", "agnet>"), &["a.xml:3", "did you mean `agent`"]);
    assert_refused("a.xml", sound.replace("</agent>", ""), &["a.xml", "not XML", "4:"]);
    assert_refused("a.xml", "<svg/>", &["a.xml:1", "<svg>", "SteerBenchTestCase"]);
    assert_refused("a.xml", case(&[obstacle_region(900, [0, 9, 0, 9])]), &["a.xml:3", "of its 900 obstacles"]);
    assert_refused("a.xml", case(&[agent_region(900, [0, 9, 0, 9], "")]), &["a.xml:3", "900 people"]);
}
