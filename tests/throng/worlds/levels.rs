use super::*;
use glam::Vec3;

/// The triangles of a box between two corners, with y up, facing out.
fn cuboid([x0, y0, z0, x1, y1, z1]: [f32; 6]) -> Vec<Vec3> {
    let corner = |bits: usize| Vec3::new([x0, x1][bits >> 2], [y0, y1][bits >> 1 & 1], [z0, z1][bits & 1]);
    let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(corner).collect()
}

/// `a.gltf`, whose one node has the keys of `node`.
fn model(corners: &[Vec3], mut node: Value) -> Folder {
    let bytes: &[u8] = bytemuck::cast_slice(corners);
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap().to_array());
    node["mesh"] = 0.into();
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [node],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": corners.len(), "min": min, "max": max }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "a.bin", "byteLength": bytes.len() }],
    });
    Folder::new().with("a.gltf", document.to_string()).with("a.bin", bytes)
}

fn boxes(boxes: &[[f32; 6]], node: Value) -> Folder {
    model(&boxes.iter().copied().flat_map(cuboid).collect::<Vec<_>>(), node)
}

const SLAB: [f32; 6] = [0.0, -0.2, 0.0, 20.0, 0.0, 10.0];
/// Under an upper floor: a wall with a doorway 1 m wide and its lintel, a table top, a cupboard and a rug.
const HOUSE: [[f32; 6]; 7] = [
    SLAB,
    [0.0, 3.0, 0.0, 20.0, 3.2, 10.0],
    [10.0, 0.0, 0.0, 10.2, 3.0, 9.0],
    [10.0, 2.0, 9.0, 10.2, 3.0, 10.0],
    [2.0, 0.7, 2.0, 5.0, 0.75, 4.0],
    [14.0, 0.0, 2.0, 17.0, 2.5, 5.0],
    [2.0, 0.0, 6.0, 5.0, 0.05, 8.0],
];
const HOUSE_FLOOR: f64 = 200.0 - 1.8 - 6.0 - 9.0;

pub fn house() -> Folder {
    boxes(&HOUSE, json!({ "translation": [1, 0, 2], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 1, 1] }))
}

#[test]
fn the_floor_of_a_house_is_where_a_person_fits() {
    let scenario =
        "world.file = 'a.gltf'\ncrowd = [{ positions = [[8, -1]], goals = [{ at = [12, -1] }, { exit = 'here' }] }]";
    let folder = boxes(&HOUSE, json!({})).with("a.toml", scenario);
    assert_area(&floor(&folder, "a.gltf"), HOUSE_FLOOR, 0.5);
    let free = [[3.0, -3.0], [15.5, -3.5], [3.0, -7.0]].map(|point| is_floor(&folder, "a.gltf", point));
    assert_eq!(free, [false, false, true]);
    assert_eq!(folder.json("run a.toml --out a.txt")["left"], 1);
    assert!(folder.tracks("a.txt")[0].iter().any(|at| at.y < -9.15));

    assert_eq!(floor(&folder, "a.gltf --set world.headroom=2.2")["parts"], 2);
    assert_area(&floor(&folder, "a.gltf --set world.level=3"), 200.0, 0.5);
}

#[test]
fn a_level_may_be_turned_mirrored_raised_or_in_another_unit() {
    let turned = boxes(&HOUSE, json!({ "rotation": [0, 0.258819, 0, 0.965926], "translation": [900, 30, 0] }));
    let report = turned.json("inspect a.gltf");
    assert_area(&report["world"], HOUSE_FLOOR, 4.0);
    assert!(report["level"] == 30.0 && report["world"]["walls"].as_u64() < Some(60), "{report}");
    assert_area(&floor(&boxes(&HOUSE, json!({ "scale": [-1, 1, 1] })), "a.gltf"), HOUSE_FLOOR, 0.5);
    let centimetres = boxes(&HOUSE, json!({ "scale": [100, 100, 100] }));
    assert_area(&floor(&centimetres, "a.gltf --set world.scale=0.01"), HOUSE_FLOOR, 1.5);
}

#[test]
fn a_terrace_belongs_to_the_floor_only_if_steps_lead_up() {
    let mut solids = vec![SLAB, [12.0, 0.0, 0.0, 20.0, 2.0, 10.0]];
    assert_area(&floor(&boxes(&solids, json!({})), "a.gltf"), 120.0, 0.5);
    solids.extend((1..10_u8).map(f32::from).map(|step| [9.0 + 0.3 * step, 0.0, 4.0, 12.0, 0.2 * step, 6.0]));
    let stepped = floor(&boxes(&solids, json!({})), "a.gltf");
    assert_area(&stepped, 200.0, 2.0);
    assert_eq!((&stepped["parts"], &stepped["holes"]), (&json!(1), &json!(0)));
}

#[test]
fn a_floor_may_face_down_and_a_plain_to_the_horizon_is_cropped() {
    let underside = &cuboid(SLAB)[12..18];
    assert_area(&floor(&model(underside, json!({})), "a.gltf"), 200.0, 0.5);
    let plain = boxes(&[[-2000.0, -1.0, -2000.0, 2000.0, 0.0, 2000.0], [0.0, 0.0, 0.0, 10.0, 5.0, 10.0]], json!({}));
    assert_area(&floor(&plain, "a.gltf"), 50.0 * 50.0 - 100.0, 10.0);
}

#[test]
fn a_model_with_no_floor_is_refused_with_the_cause() {
    let toy = boxes(&HOUSE, json!({ "scale": [0.01, 0.01, 0.01] })).refusal("run a.gltf");
    assert!(toy.contains("a.gltf: it has no floor") && toy.contains("0.20 by 0.10 m"), "{toy}");
    assert!(boxes(&[[0.0, 0.0, 0.0, 50.0, 3.0, 0.2]], json!({})).refusal("run a.gltf").contains("it has no floor"));
    assert_refused("a.glb", include_bytes!("../../../assets/characters/man.glb"), &["a.glb", "--avatar"]);
    assert_refused("a.gltf", boxes(&HOUSE, json!({})).read("a.gltf"), &["a.gltf", "a.bin"]);
}

#[test]
fn a_texture_that_needs_an_extension_is_left_out_but_compressed_triangles_are_refused() {
    let folder = boxes(&HOUSE, json!({}));
    let mut document: Value = serde_json::from_str(&folder.read("a.gltf")).unwrap();
    document["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    document["images"] = json!([{ "uri": "a.webp" }]);
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    document["extensionsRequired"] = json!(["EXT_texture_webp"]);
    let folder = folder.with("a.gltf", document.to_string());
    assert!(warnings(&folder, "a.gltf").contains("is left out"));
    document["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused("a.gltf", document.to_string(), &["a.gltf", "KHR_draco_mesh_compression", "without compression"]);
}

#[cfg(feature = "graphics")]
#[test]
fn a_level_is_drawn_in_its_own_colour_with_the_crowd_seen_through_its_roof() {
    let scenario = "world.file = 'a.gltf'\ncamera = { from = [7, -8, 6], at = [7, -5, 1] }
                    crowd = [{ positions = [[7, -5]], speed = 0 }]";
    let folder = boxes(&HOUSE, json!({})).with("a.toml", scenario);
    folder.run("render a.toml --size 100x100 --out a.png");
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    let others = picture.pixels().filter(|pixel| pixel[2] < pixel[0].saturating_mul(2)).count();
    assert!((30..600).contains(&others), "{others} pixels are not blue");
}
