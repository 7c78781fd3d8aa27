use super::document::Document;
use super::values::{area, leave_by, list, number, point, table};
use super::{Change, Edit, Geometry, Key, Opening, Someone};
use crate::scenario::ScenarioLoader;
use crate::sim::matching::centimetres;
use crate::sim::{Random, Simulation};
use glam::DVec2;
use std::path::Path;
use std::sync::Arc;

const BY_HAND: &str = r#"# My hall, typed by hand.
seed = 3   # lucky

obstacle = [
    # The pillars.
    { area = [8, 3, 9, 4] },  # south
    { area = [8, 8, 9, 9] },  # north
]

[world]
walkable = [0, 0, 20, 12]

# The ways out.

[[exit]]
name = "east"
area = [19, 4, 20, 8]

[[exit]]
area = [0, 0, 1, 2]

[[crowd]]
count = 12
speed = 1.1 # m/s
goals = [{ at = [5, 5] }, { exit = "east" }]
# The end.
"#;

fn open(opening: Opening) -> Document {
    Document::open(opening, &ScenarioLoader::new(), &[], Arc::new(|_| {})).unwrap()
}

fn document(folder: &Path, text: &str) -> Document {
    std::fs::write(folder.join("a.toml"), text).unwrap();
    open(Opening::File(folder.join("a.toml")))
}

fn text(document: &Document) -> String {
    document.present.scenario.text.to_string()
}

/// The text after some edits, and what had to go with them.
fn edited(before: &str, edits: impl IntoIterator<Item = Edit>) -> (String, Vec<String>) {
    let mut document = document(tempfile::tempdir().unwrap().path(), before);
    let casualties = document.change(Change::new("", edits)).unwrap();
    (text(&document), casualties)
}

fn hash_after_a_while(mut simulation: Simulation) -> u64 {
    (0..10).for_each(|_| simulation.step());
    simulation.state_hash()
}

/// One of all that tools and panels ask for. It may well make no sense.
fn any_edit(document: &Document, random: &mut Random) -> Edit {
    let (present, setup) = (&document.present, &document.present.scenario.setup);
    let mut spot = || (DVec2::new(random.share() * 24.0 - 2.0, random.share() * 16.0 - 2.0) * 2.0).round() / 2.0;
    let [a, b, c] = [spot(), spot(), spot()];
    let small = area([a, a + 1.0 + (b - a).abs() / 6.0]);
    let thing = present.things.get(random.index(present.things.len().max(1)));
    let crowd = present.crowd_key(random.index(setup.crowds.len().max(1)));
    let someone = |(crowd, it): (usize, &crate::sim::setup::Person)| Someone {
        crowd,
        start: Some(centimetres(setup.world.origin, it.position)),
    };
    let some = Vec::from_iter(setup.people().map(someone).filter(|_| random.share() < 0.3));
    match (random.index(19), thing) {
        (0, _) | (_, None) => Edit::Add("room", table([("area", area([a.min(b), a.max(b) + 4.0]))])),
        (1, _) => Edit::Add("wall", table([("points", list([a, b, c].map(point)))])),
        (2..=4, _) => Edit::Add(["obstacle", "door", "exit"][random.index(3)], table([("area", small)])),
        (5, _) => Edit::Add("source", table([("area", small), ("rate", number(4.0))])),
        (6, _) => Edit::Add("crowd", table([("count", 9.into()), ("area", area([a, b]))])),
        (7, _) => Edit::Add("event", table([("time", number(0.2)), ("hazard", table([("at", point(a))]))])),
        (8, _) => Edit::Paint("painted".into(), vec![a, b, c]),
        (9, _) => Edit::Erase(some),
        (10, _) => Edit::Give(some, "controller", "social-force".into()),
        (11, _) => Edit::Give(some, "goals", list([table([("at", point(a))])])),
        (12, _) => Edit::Set(crowd.then("speed").then("mean"), number(1.0 + random.share())),
        (13, _) => Edit::Rename(crowd, ["\"quoted\" # and more", "Ünï", "east"][random.index(3)].into()),
        (14, _) => Edit::Set(Key::of("render.detail"), number(0.5 + random.share())),
        (15, _) => Edit::Carry(Geometry::Rectangle([a, b]).shape(0.0), (c - a) / 8.0),
        (16, Some(thing)) => Edit::Remove(thing.key.clone()),
        (_, Some(thing)) => thing.reshaped(&thing.geometry.moved((b - a) / 4.0)),
    }
}

#[test]
fn any_edits_undo_to_the_start_redo_to_the_end_and_survive_saving() {
    let (folder, mut taken, mut runs) = (tempfile::tempdir().unwrap(), 0, 0);
    for seed in 0..30 {
        let mut random = Random::for_test(seed);
        let mut document = if seed % 3 == 0 { open(Opening::Empty) } else { document(folder.path(), BY_HAND) };
        let state = |document: &Document| (text(document), hash_after_a_while(document.present.scenario.simulation()));
        let (mut states, mut live) = (vec![state(&document)], document.present.scenario.simulation());
        for _ in 0..25 {
            let edit = any_edit(&document, &mut random);
            let refusal = document.change(Change::new("", [edit.clone()])).err().map(|error| error.to_string());
            assert!(
                refusal.as_ref().is_none_or(|it| !it.contains("positions")),
                "seed {seed}: {refusal:?} was not mended"
            );
            if states.last() != Some(&state(&document)) {
                assert!(refusal.is_none(), "seed {seed}: {edit:?} was refused, and left its mark");
                states.push(state(&document));
            }
            let setup = &document.present.scenario.setup;
            live.revise(setup.clone(), std::sync::Arc::ptr_eq(&setup.world, &live.setup().world));
            (0..3).for_each(|_| live.step());
            let (snapshot, world) = (live.snapshot(), &live.setup().world);
            assert!(snapshot.positions.iter().all(|at| world.contains(at.truncate())), "seed {seed}: {edit:?}");
        }
        taken += states.len() - 1;
        for earlier in states.iter().rev().skip(1) {
            document.go(-1).unwrap();
            assert_eq!(&state(&document), earlier, "seed {seed}");
        }
        assert!(!document.present.has_unsaved_changes && document.present.steps[0].is_none());
        for later in &states[1..] {
            document.go(1).unwrap();
            assert_eq!(&state(&document), later, "seed {seed}");
        }
        let (file, last) = (folder.path().join("b.toml"), &states[states.len() - 1]);
        document.save(&file).unwrap();
        assert_eq!(&state(&open(Opening::File(file.clone()))), last, "seed {seed}");
        assert!(
            seed % 3 == 0 || ["# My hall", "# lucky", "# The end."].iter().all(|it| last.0.contains(it)),
            "{}",
            last.0
        );
        if !document.present.scenario.setup.crowds.is_empty() {
            assert_eq!(
                hash_after_a_while(ScenarioLoader::new().open(&file).unwrap().simulation()),
                last.1,
                "seed {seed}"
            );
            runs += 1;
        }
    }
    assert!(taken > 400 && runs > 20, "only {taken} edits were taken, and {runs} files were run");
}

#[test]
fn an_edit_changes_only_its_own_part_of_the_text() {
    let cases = [
        (Edit::Set(Key::of("seed"), 4.into()), "seed = 3 ", "seed = 4 "),
        (Edit::Set(Key::of("crowd.0.speed.sd"), number(0.2)), "1.1 #", "{ mean = 1.1, sd = 0.2 } #"),
        (Edit::Remove(Key::of("obstacle.0")), "    { area = [8, 3, 9, 4] },  # south\n", ""),
        (Edit::Remove(Key::of("obstacle.1")), "    { area = [8, 8, 9, 9] },  # north\n", ""),
        (
            Edit::Add("obstacle", table([("area", area([DVec2::ONE, DVec2::splat(2.0)]))])),
            "north\n",
            "north\n    { area = [1, 1, 2, 2] },\n",
        ),
        (Edit::Rename(Key::of("exit.0"), "Main".into()), "\"east\"", "\"Main\""),
    ];
    for (edit, old, new) in cases {
        assert_eq!(edited(BY_HAND, [edit]), (BY_HAND.replace(old, new), Vec::new()));
    }
}

#[test]
fn what_an_edit_leaves_without_a_footing_goes_with_it_and_is_named() {
    let (text, casualties) = edited(BY_HAND, [Edit::Remove(Key::of("exit.0"))]);
    assert_eq!(casualties, ["a goal of one crowd"]);
    assert!(
        text.contains("# The ways out.") && text.contains("goals = [{ at = [5, 5] }]") && text.contains("exit-1"),
        "{text}"
    );

    let two = "world.walkable = [0, 0, 20, 12]\ncrowd = { positions = [[5, 5], [9.9, 5], [15, 5]] }\n";
    let (text, casualties) =
        edited(two, [Edit::Add("obstacle", table([("area", area([DVec2::ZERO, DVec2::splat(10.0)]))]))]);
    let people = ScenarioLoader::new().parse(&text).unwrap().simulation().snapshot();
    assert_eq!((casualties, people.ids.len()), (vec!["1 person".into()], 2));
    assert!((10.15..10.6).contains(&(people.origin.x + f64::from(people.positions[0].x))));
}

#[test]
fn switching_off_a_table_of_settings_names_what_is_lost() {
    let switch_off = |routing: &str| {
        edited(&format!("{BY_HAND}{routing}"), [Edit::Set(Key::of("routing.congestion"), false.into())]).1
    };
    assert_eq!(switch_off("[routing]\ncongestion = { reach = 3 }\n"), ["the settings of `congestion`"]);
    assert_eq!(switch_off("[routing.congestion]\nreach = 3\n"), ["the settings of `congestion`"]);
    assert!(switch_off("[routing]\ncongestion = true\n").is_empty());
}

#[test]
fn a_film_keeps_the_plot_of_an_unnamed_line_that_is_renamed_or_moves_up() {
    let lines = "[[measure]]\nline = [[5, 0], [5, 9]]\n[[measure]]\nline = [[7, 0], [7, 9]]\n";
    let before = format!("{BY_HAND}{lines}[film]\nplot = \"line-1\"\n");
    let (text, casualties) = edited(&before, [Edit::Rename(Key::of("measure.1"), "gate".into())]);
    assert!(casualties.is_empty() && text.contains("plot = \"gate\""), "{text}");
    let (text, casualties) = edited(&before, [Edit::Remove(Key::of("measure.0"))]);
    assert!(casualties.is_empty() && text.contains("name = \"line-1\""), "{text}");
}

#[test]
fn an_edit_that_makes_no_sense_is_refused_whole() {
    let mut document = document(tempfile::tempdir().unwrap().path(), BY_HAND);
    let edits = [Edit::Set(Key::of("seed"), 9.into()), Edit::Set(Key::of("crowd.0.goals"), leave_by("north"))];
    assert!(document.change(Change::new("", edits)).unwrap_err().to_string().contains("north"));
    assert_eq!((text(&document).as_str(), document.present.has_unsaved_changes), (BY_HAND, false));
}

#[test]
fn one_gesture_is_one_step_to_undo() {
    let mut document = document(tempfile::tempdir().unwrap().path(), BY_HAND);
    for (gesture, seed) in [(1, 4), (1, 5), (2, 6), (2, 7)] {
        document
            .change(Change { gesture: Some(gesture), ..Change::new("", [Edit::Set(Key::of("seed"), seed.into())]) })
            .unwrap();
    }
    let seeds = [(); 3].map(|()| document.go(-1).map(|()| document.present.scenario.setup.seed).unwrap());
    assert_eq!(seeds, [5, 3, 3]);
}

#[test]
fn saving_keeps_windows_line_ends_and_the_way_to_other_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.wkt"), "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))").unwrap();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    let mut document =
        document(folder.path(), "# Mine\r\n[world]\r\nfile = \"hall.wkt\"\r\n[[crowd]]\r\ncount = 3\r\n");
    document.change(Change::new("", [Edit::Set(Key::of("crowd.0.count"), 4.into())])).unwrap();
    document.save(&folder.path().join("deeper/b.toml")).unwrap();
    let saved = std::fs::read_to_string(folder.path().join("deeper/b.toml")).unwrap();
    assert_eq!(saved, "# Mine\r\n[world]\r\nfile = \"../hall.wkt\"\r\n[[crowd]]\r\ncount = 4\r\n");
    document.go(-1).unwrap();
    assert!(text(&document).contains("../hall.wkt\"\n[[crowd]]\ncount = 3"));
}
