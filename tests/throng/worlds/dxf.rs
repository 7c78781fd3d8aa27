use super::*;
use std::f64::consts::PI;

const FLOOR: &str = "jps-walkablearea";
const OBSTACLES: &str = "jps-obstacles";

/// Each part is codes and values, with spaces between.
fn drawing(header: &str, tables: &str, blocks: &str, entities: &[String]) -> String {
    let sections = [("HEADER", header), ("TABLES", tables), ("BLOCKS", blocks), ("ENTITIES", &entities.join(" "))];
    let words = sections.map(|(name, body)| format!("0 SECTION 2 {name} {body} 0 ENDSEC ")).concat() + "0 EOF";
    words.split_whitespace().map(|word| format!("{word}\r\n")).collect()
}

fn plain(entities: &[String]) -> String {
    drawing("", "", "", entities)
}

fn corners([x0, y0, x1, y1]: [i32; 4]) -> String {
    format!("10 {x0} 20 {y0} 10 {x1} 20 {y0} 10 {x1} 20 {y1} 10 {x0} 20 {y1}")
}

fn rectangle(layer: &str, bounds: [i32; 4]) -> String {
    format!("0 LWPOLYLINE 8 {layer} 70 1 {}", corners(bounds))
}

fn line(layer: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("0 LINE 8 {layer} 10 {x0} 20 {y0} 11 {x1} 21 {y1}")
}

fn hall() -> String {
    rectangle(FLOOR, [0, 0, 20, 10])
}

#[test]
fn each_kind_of_entity_blocks_its_own_area() {
    let corner = 0.5_f64.sqrt();
    let round_spline = format!(
        "0 SPLINE 8 _ 71 2 40 0 40 0 40 0 40 1 40 1 40 2 40 2 40 2 41 1 41 {corner} 41 1 41 {corner} 41 1 \
         10 7 20 5 10 7 20 7 10 5 20 7 10 3 20 7 10 3 20 5 0 LINE 8 _ 10 3 20 5 11 7 21 5"
    );
    let hollow_hatch = format!(
        "0 HATCH 8 _ 10 0 20 0 92 2 72 0 73 1 {} 92 2 72 0 73 1 {} 75 0 98 1 10 0 20 0",
        corners([1, 1, 7, 7]),
        corners([2, 2, 4, 4])
    );
    // Each with its area, and a point in it.
    for (entity, area, point) in [
        ("0 CIRCLE 8 _ 10 5 20 5 40 2", 4.0 * PI, [6.9, 5.0]),
        ("0 CIRCLE 8 _ 10 -5 20 5 40 2 230 -1", 4.0 * PI, [6.9, 5.0]),
        ("0 ELLIPSE 8 _ 10 5 20 5 11 0 21 3 40 0.5", 4.5 * PI, [5.0, 7.9]),
        ("0 ARC 8 _ 10 5 20 5 40 2 50 270 51 90 0 LINE 8 _ 10 5 20 3 11 5 21 7", 2.0 * PI, [6.9, 5.0]),
        ("0 LWPOLYLINE 8 _ 70 1 10 3 20 5 42 1 10 7 20 5", 2.0 * PI, [5.0, 3.1]),
        ("0 POLYLINE 8 _ 10 0 20 0 70 1 0 VERTEX 10 3 20 5 42 -1 0 VERTEX 10 7 20 5 0 SEQEND", 2.0 * PI, [5.0, 6.9]),
        ("0 SOLID 8 _ 10 1 20 1 11 4 21 1 12 1 22 3 13 4 23 3", 6.0, [3.9, 2.0]),
        ("0 HATCH 8 _ 92 1 72 1 10 7 20 5 11 3 21 5 72 2 10 5 20 5 40 2 50 180 51 360 73 0 75 0", 2.0 * PI, [5.0, 6.9]),
        (&round_spline, 2.0 * PI, [5.0, 6.9]),
        (&hollow_hatch, 32.0, [6.0, 6.0]),
    ] {
        let folder = Folder::new().with("a.dxf", plain(&[hall(), entity.replace('_', OBSTACLES)]));
        assert_area(&floor(&folder, "a.dxf"), 200.0 - area, 0.07);
        assert!(!is_floor(&folder, "a.dxf", point), "{entity}");
    }
}

#[test]
fn loose_lines_close_though_they_are_doubled_branch_or_miss_by_a_millimetre() {
    let lines = [
        [0.0, 0.0, 20.0, 0.0],
        [20.0, 0.0, 0.0, 0.0],
        [20.0, 10.0, 23.0, 12.0],
        [0.0, 10.0, 20.0, 10.0],
        [10.0, 0.0, 10.0, 10.0],
        [20.0, -1.0, 20.0, 10.0],
        [0.0, 9.999, 0.0, 0.0],
        [30.0, 0.0, 31.0, 0.0],
    ];
    let folder = Folder::new().with("a.dxf", plain(&lines.map(|ends| line(FLOOR, ends))));
    assert_area(&floor(&folder, "a.dxf"), 200.0, 0.02);
    assert!(warnings(&folder, "a.dxf").contains("open line at (30, 0)"));
}

#[test]
fn an_outline_inside_the_floor_is_a_hole_but_a_copy_or_a_room_at_its_edge_is_not() {
    let others = [[2, 2, 8, 8], [4, 4, 6, 6], [15, 0, 18, 3], [20, 0, 25, 4]].map(|it| rectangle(FLOOR, it));
    let folder = Folder::new().with("a.dxf", plain(&[hall(), others.join(" "), hall()]));
    assert_area(&floor(&folder, "a.dxf"), 200.0 - 36.0 + 4.0 + 20.0, 0.01);
}

#[test]
fn blocks_are_turned_scaled_and_repeated_and_hidden_layers_are_left_out() {
    let block = format!("0 BLOCK 2 Desk 10 1 20 1 {} 0 ENDBLK", rectangle("0", [1, 1, 3, 2]));
    let layers = "0 TABLE 2 LAYER 0 LAYER 2 old-obstacles 70 1 0 LAYER 2 off-obstacles 62 -7 0 ENDTAB";
    let entities = [
        hall(),
        format!("0 INSERT 8 {OBSTACLES} 2 DESK 10 10 20 2 41 2 50 90 71 3 45 2"),
        rectangle("old-obstacles", [12, 2, 14, 4]),
        rectangle("off-obstacles", [15, 2, 17, 4]),
    ];
    let folder = Folder::new().with("a.dxf", drawing("", layers, &block, &entities));
    assert_area(&floor(&folder, "a.dxf"), 200.0 - 3.0 * 4.0, 0.001);
    let free = [9.5, 8.5, 7.5, 6.5, 5.5].map(|x| is_floor(&folder, "a.dxf", [x, 5.9]));
    assert_eq!(free, [false, true, false, true, false]);
}

#[test]
fn the_unit_comes_from_the_drawing_unless_that_is_absurd_or_the_scenario_says() {
    let in_unit = |unit, entity| drawing(&format!("9 $INSUNITS 70 {unit}"), "", "", &[entity]);
    let folder = (Folder::new().with("mm.dxf", in_unit(4, rectangle(FLOOR, [0, 0, 20_000, 10_000]))))
        .with("feet.dxf", in_unit(2, hall()))
        .with("template.dxf", in_unit(4, hall()));
    assert_area(&floor(&folder, "mm.dxf"), 200.0, 0.001);
    assert_area(&floor(&folder, "feet.dxf"), 18.581, 0.001);
    assert_area(&floor(&folder, "template.dxf"), 200.0, 0.001);
    assert!(warnings(&folder, "template.dxf").contains("read in metres"));
    assert_area(&floor(&folder, "template.dxf --set world.scale=2"), 800.0, 0.001);
}

#[test]
fn people_go_round_walls_and_out_through_a_door_line_on_layers_that_the_user_names() {
    let entities = [
        rectangle("W\\U+00E4nde", [0, 0, 20, 10]),
        line("W\\U+00E4nde", [10.0, 0.0, 10.0, 8.0]),
        line("T\u{fc}ren", [20.0, 1.0, 20.0, 2.0]),
    ];
    let latin_1: Vec<u8> = plain(&entities).chars().map(|letter| letter as u8).collect();
    let scenario = "world = { file = 'a.dxf', layers = { walls = 'wände', exits = ['Türen'] } }
                    crowd = [{ positions = [[2, 1]], goals.exit = 'nearest' }]";
    let folder = Folder::new().with("a.dxf", latin_1).with("a.toml", scenario);
    assert_eq!(folder.json("run a.toml --out a.txt")["left"], 1);
    assert!(folder.tracks("a.txt")[0].iter().any(|at| at.y > 8.2));
    assert!(folder.refusal("run a.dxf").contains("`Türen`, `Wände`"));
    assert!(folder.refusal("run a.toml --set world.layers.walls=Wande").contains("did you mean `Wände`"));
}

#[test]
fn nobody_starts_in_the_yard_of_an_l_shaped_building() {
    let walls = "0 LWPOLYLINE 8 WALLS 70 1 10 0 20 0 10 30 20 0 10 30 20 10 10 10 20 10 10 10 20 30 10 0 20 30";
    let result = Folder::new().with("a.dxf", plain(&[walls.into(), rectangle("EXIT", [0, 0, 2, 2])])).json("run a.dxf");
    assert!(result["left"].as_u64() > Some(50) && result["remaining"] == 0, "{result}");
}

#[test]
fn a_distribution_has_its_number_and_follows_its_journey() {
    let entities = [
        hall(),
        rectangle("jps-exits", [0, 0, 1, 2]),
        rectangle("jps-exits", [19, 0, 20, 2]),
        rectangle("jps-distributions", [2, 0, 6, 3]),
        "0 MTEXT 8 jps-parameters 10 3 20 2 1 {\\fArial;number:7}\\Pradius=0.15".into(),
        "0 CIRCLE 8 jps-waypoints 10 10 20 9 40 0.8".into(),
        "0 LWPOLYLINE 8 jps-journeys 10 4 20 1 10 10 20 9 10 19.5 20 1".into(),
    ];
    let folder = Folder::new().with("a.dxf", plain(&entities));
    let result = folder.json("run a.dxf --out a.txt");
    assert_eq!(result["exits"], json!({ "exit-0": 0, "exit-1": 7 }));
    assert!(folder.tracks("a.txt").iter().all(|track| track.iter().any(|at| at.y > 8.0)));

    let saved = folder.run("inspect a.dxf --scenario");
    assert_eq!(folder.with("a.toml", saved).json("run a.toml")["state_hash"], result["state_hash"]);
}

#[test]
fn a_binary_drawing_is_read_like_its_text() {
    let (text, mut bytes) = (plain(&[hall()]), b"AutoCAD Binary DXF\r\n\x1a\0".to_vec());
    for &[code, value] in text.lines().collect::<Vec<_>>().as_chunks().0 {
        bytes.extend(code.parse::<i16>().unwrap().to_le_bytes());
        match code {
            "10" | "20" => bytes.extend(value.parse::<f64>().unwrap().to_le_bytes()),
            "70" => bytes.extend(value.parse::<i16>().unwrap().to_le_bytes()),
            _ => bytes.extend(value.bytes().chain([0])),
        }
    }
    assert_area(&floor(&Folder::new().with("a.dxf", &bytes), "a.dxf"), 200.0, 0.0);
    assert_refused("a.dxf", &bytes[..bytes.len() - 20], &["a.dxf", "cut short"]);
}

#[test]
fn a_faulty_drawing_is_refused_with_the_place() {
    let sound = plain(&[hall()]);
    let line_of = |text: &str, value| format!("a.dxf:{}:", 1 + text.lines().position(|line| line == value).unwrap());
    let comma = sound.replace("\n20\r\n10\r\n10\r\n0", "\n20\r\n10,5\r\n10\r\n0");
    assert_refused("a.dxf", &comma, &[&line_of(&comma, "10,5"), "`10,5`"]);
    assert_refused("a.dxf", &sound[..sound.len() - 30], &["a.dxf:", "cut short"]);
    assert_refused("a.dxf", "<html>", &["a.dxf:1:", "<html>"]);
    assert_refused("a.dxf", "AC1032\0\0", &["a.dxf", "DWG"]);
    assert_refused("a.dxf", "", &["a.dxf", "nothing is drawn"]);
    assert_refused("a.dxf", plain(&[line(FLOOR, [1.0, 2.0, 9.0, 9.0])]), &["no closed outline", "(1, 2)"]);
    assert_refused("a.dxf", plain(&[rectangle(FLOOR, [0, 0, 20_000, 9000])]), &["20000 m", "world.scale"]);
    let eight = plain(&[
        hall(),
        format!(
            "0 POLYLINE 8 {OBSTACLES} 70 1 {}",
            "0 VERTEX 10 1 20 1 0 VERTEX 10 3 20 3 0 VERTEX 10 3 20 1 0 VERTEX 10 1 20 3"
        ),
    ]);
    assert_refused("a.dxf", &eight, &[&line_of(&eight, "POLYLINE"), "crosses itself at (2, 2)"]);
    let endless = drawing("", "", "0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK", &[hall(), "0 INSERT 2 A".into()]);
    assert_refused("a.dxf", endless, &["`A` holds itself"]);
}
