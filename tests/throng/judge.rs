//! The cases in `tests/judge`, which a program in Python judges from the exported trajectories alone.

use crate::support::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge");

/// Each file's name and text.
fn cases() -> impl Iterator<Item = (String, String)> {
    let files = std::fs::read_dir(format!("{FOLDER}/cases")).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap()))
}

fn assert_they_hold(cases: impl Iterator<Item = (String, String)>, flags: &[&str]) {
    let expected = std::fs::read(format!("{FOLDER}/cases/expected.toml")).unwrap();
    let (mut folder, mut judge) = (Folder::new().with("expected.toml", expected), python());
    judge.arg(format!("{FOLDER}/judge.py")).args(["--command", env!("CARGO_BIN_EXE_throng")]).args(flags);
    for (name, text) in cases {
        judge.arg(folder.path(&name));
        folder = folder.with(&name, text);
    }
    let verdict = judge.output().unwrap();
    assert!(verdict.status.success(), "{}", String::from_utf8_lossy(&[verdict.stdout, verdict.stderr].concat()));
}

mod with_python {
    use super::*;

    #[test]
    #[ignore = "needs Python"]
    fn every_case_holds() {
        assert_they_hold(cases().filter(|(_, text)| !text.contains("../data/")), &[]);
    }

    #[test]
    #[ignore = "needs Python"]
    fn those_that_call_for_no_calibration_hold_with_the_other_models() {
        let names = "thin-wall pillar-rush corner-goals head-on circle-swap same-spot wide-agent survey-coordinates";
        for model in ["orca", "social-force", "reynolds", "wander-avoid"] {
            let is_chosen = |name: &str| names.contains(name) || model == "orca" && name == "shared-goal";
            let chosen = cases().filter(|(name, _)| is_chosen(name.trim_end_matches(".toml")));
            assert_they_hold(chosen, &["--controller", model]);
        }
    }
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data and Python"]
    fn the_cases_in_real_plans_hold() {
        let cases = cases().filter(|(_, text)| text.contains("../data/"));
        assert_they_hold(cases.map(|(name, text)| (name, text.replace("../data/", &data("")))), &[]);
    }
}
