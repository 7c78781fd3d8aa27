//! Damaged files are read or refused, and whatever is read runs. `THRONG_FUZZ` gives more rounds than the usual few.

use crate::samples;
use crate::support::*;
use std::path::Path;
use throng::scenario::ScenarioLoader;

const USUAL_ROUNDS: u64 = 150;
const NUMBERS: [&str; 14] =
    ["0", "-1", "1", "0.001", "1e-320", "-0.0", "nan", "inf", "1e308", "-1e39", "4000000000", "65536", "255", "2.5"];
const SCRAPS: [&str; 12] = ["", " ", "\n", "\0", "é", "(", ")", ",", "\"", "<", "]", "-"];

/// Changes a few numbers, lines or bytes.
pub fn damaged(sound: &[u8], seed: u64) -> Vec<u8> {
    let (mut bytes, mut draw) = (sound.to_vec(), dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let mut below = move |count: usize| draw(0.0, count as f64) as usize;
    for _ in 0..=below(3) {
        let at = below(bytes.len());
        let end_of =
            |start: usize, goes_on: fn(&u8) -> bool| start + bytes[start..].iter().take_while(|it| goes_on(it)).count();
        let number = end_of(at, |it| !it.is_ascii_digit());
        let number = number..end_of(number, |it| b"0123456789.".contains(it));
        let line = end_of(at, |&it| it != b'\n');
        let line = line..end_of((line + 1).min(bytes.len()), |&it| it != b'\n');
        let (place, new) = match below(10) {
            0..=4 => (number, NUMBERS[below(NUMBERS.len())].into()),
            5 => (line, Vec::new()),
            6 => (at..at, bytes[line].to_vec()),
            7 => (at..bytes.len().min(at + below(3)), SCRAPS[below(SCRAPS.len())].into()),
            8 => (at..bytes.len().min(at + 1), vec![below(256) as u8]),
            _ => (at..bytes.len(), Vec::new()),
        };
        bytes.splice(place, new);
    }
    bytes
}

/// Returns whether it was read.
fn try_out(path: &Path) -> bool {
    match ScenarioLoader::new().open(path) {
        Ok(scenario) => {
            let mut simulation = scenario.simulation();
            (0..8).for_each(|_| simulation.step());
            assert!(simulation.snapshot().positions.iter().all(|position| position.is_finite()));
            scenario.play(|| ()).is_ok()
        }
        Err(error) => {
            assert!(error.to_string().contains(&*path.file_name().unwrap().to_string_lossy()), "{error}");
            false
        }
    }
}

pub fn rounds() -> u64 {
    std::env::var("THRONG_FUZZ").map_or(USUAL_ROUNDS, |rounds| rounds.parse().unwrap())
}

fn fuzz(name: &str, sound: &[u8]) {
    fuzz_in(&Folder::new().with(name, sound), name, try_out);
}

/// For the files that only a command reads. Its `arguments` end before the file's name.
fn fuzz_command(folder: Folder, arguments: &str, name: &str) {
    fuzz_in(&folder, name, |_| {
        let output = folder.command(&format!("{arguments} {name}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || output.status.code() == Some(2) && said.contains(name), "{said}");
        output.status.success()
    });
}

fn fuzz_in(folder: &Folder, name: &str, try_out: impl Fn(&Path) -> bool) {
    let (path, rounds, mut read, mut failures) = (folder.path(name), rounds(), 0, Vec::new());
    let sound = &std::fs::read(&path).unwrap();
    assert!(try_out(&path), "{name}");
    for seed in 0..rounds {
        let bytes = damaged(sound, seed);
        std::fs::write(&path, &bytes).unwrap();
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| try_out(&path))) {
            Ok(is_read) => read += u64::from(is_read),
            Err(_) => {
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{name}"));
                std::fs::write(&kept, bytes).unwrap();
                failures.push(kept);
            }
        }
    }
    assert!(failures.is_empty(), "it panics on {failures:?}");
    assert!(0 < read && read < rounds, "{read} of {rounds} were read, so the damage tries only one side");
}

fn fuzz_text(wanted: &str) {
    let (name, text) = samples::texts().into_iter().find(|(name, _)| *name == wanted).unwrap();
    fuzz(name, text.as_bytes());
}

#[test]
fn scenarios() {
    fuzz_text("a.toml");
}

#[test]
fn well_known_text() {
    fuzz_text("a.wkt");
}

#[test]
fn maps() {
    fuzz_text("a.map");
}

#[test]
fn drawings() {
    fuzz_text("a.dxf");
    fuzz("binary.dxf", &samples::binary_drawing());
}

#[test]
fn steerbench_cases() {
    fuzz_text("a.xml");
}

#[test]
fn trajectories() {
    fuzz_text("a.txt");
    fuzz_text("a.csv");
}

#[test]
fn recordings() {
    fuzz("a.throng", &fixture("format-1.throng"));
}

#[test]
fn path_problems() {
    let problems = "version 1\n0\ta.map\t6\t4\t2\t0\t5\t3\t5.41421356\n0\ta.map\t6\t4\t0\t1\t3\t3\t4.41421356\n";
    let folder = Folder::new().with("a.map", samples::MAP).with("a.scen", problems);
    fuzz_command(folder, "path a.map --scen", "a.scen");
}

#[test]
fn levels() {
    fuzz_in(&crate::worlds::levels::house(), "a.gltf", try_out);
}

#[test]
fn characters() {
    let file = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/characters/man.glb")).unwrap();
    let gltf::Glb { json, bin, .. } = gltf::Glb::from_slice(&file).unwrap();
    let mut document: serde_json::Value = serde_json::from_slice(&json).unwrap();
    document["buffers"][0]["uri"] = "a.bin".into();
    let folder = Folder::new().with("a.gltf", format!("{document:#}")).with("a.bin", bin.unwrap());
    fuzz_command(folder, "inspect", "a.gltf");
}
