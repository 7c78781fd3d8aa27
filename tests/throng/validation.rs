//! `throng validate`.

use crate::support::*;
use serde_json::Value;

fn failures(report: &Value) -> Vec<&str> {
    let tests = report["tests"].as_array().unwrap().iter();
    tests.filter(|test| test["passes"] == false).map(|test| test["name"].as_str().unwrap()).collect()
}

#[test]
fn the_default_passes_all_and_its_report_stands_alone() {
    let folder = Folder::new();
    let printed = folder.command("validate --json").output().unwrap();
    let (report, page): (Value, _) = (serde_json::from_slice(&printed.stdout).unwrap(), folder.read("validation.html"));
    assert!(printed.status.success() && failures(&report).is_empty(), "{:?}", failures(&report));
    assert_eq!(report, serde_json::from_str::<Value>(&folder.read("validation.json")).unwrap());
    let sections = Vec::from_iter(page.split("<section").skip(1));
    assert!(sections.len() == 17 && sections.iter().all(|section| section.contains("<svg")));
    assert!(["second-hand", "stair", "no certificate"].iter().all(|words| page.contains(words)));
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("<script"));
}

#[test]
fn controllers_that_are_wrong_on_purpose_fail_where_they_are_wrong() {
    let folder = Folder::new()
        .with("<b>ghost.lua", "function steer(agent) return agent.preferred end")
        .with("idler.lua", "function steer(agent) return agent.preferred * 0.6 end")
        .with("statue.lua", "function steer(agent) return vec(0, 0) end");
    for (controller, expected) in [
        ("<b>ghost.lua", &["corridor", "head-on"][..]),
        ("idler.lua", &["rimea-1", "corridor", "head-on"]),
        ("statue.lua", &["rimea-1", "corridor", "head-on"]),
        ("pedestrian --set crowd.*.controller.time_gap=1.5", &["corridor"]),
    ] {
        let command = format!("validate {controller} --only rimea-1,head-on,corridor --out a.html");
        assert_eq!(folder.command(&command).output().unwrap().status.code(), Some(3), "{controller}");
        assert_eq!(failures(&serde_json::from_str(&folder.read("a.json")).unwrap()), expected, "{controller}");
        assert!(folder.read("a.html").contains("FAIL") && !folder.read("a.html").contains("<b>"));
    }
}

#[test]
fn what_is_mistyped_is_refused_before_any_test_runs() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("orka", "did you mean `orca`?"),
        ("--only dor", "did you mean `door`?"),
        ("--out report.pdf", "must end in .html"),
        ("--duration 5", "their own duration"),
        ("orca --set crowd.*.controller=pedestrian", "would name another controller"),
        ("missing.lua", "missing.lua"),
        ("--set source={area=[1,0.5,3,1.5],rate=1}", "take no source"),
        ("--set crowd.0.positions=[]", "so they need some"),
    ] {
        assert!(folder.refusal(&format!("validate {arguments}")).contains(words), "{arguments}");
    }
    assert!(folder.names().is_empty());
    let help = String::from_utf8(folder.command("validate --help").output().unwrap().stdout).unwrap();
    assert!(help.contains("--seed") && !help.contains("--duration") && !help.contains("--unit"));
}
