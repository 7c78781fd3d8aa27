//! What the benchmarks share.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsString;
use std::process::Command;

/// The binary to measure: the one that was just built, unless `THRONG` names another.
pub fn binary() -> OsString {
    std::env::var_os("THRONG").unwrap_or(env!("CARGO_BIN_EXE_throng").into())
}

/// What `throng ARGUMENTS --json` prints.
pub fn throng(arguments: &[&str]) -> Result<Value> {
    let output = Command::new(binary()).args(arguments).arg("--json").output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The benchmark's own, less the flags that Cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect()
}

/// The Moving AI maps that the command line names, of which there must be some.
pub fn maps() -> Result<Vec<String>> {
    Some(arguments()).filter(|maps| !maps.is_empty()).context("name a Moving AI .map file after `--`")
}

/// Its name, and what measures and prints it.
pub type Table = (&'static str, fn() -> Result<()>);

/// Those that the command line names, or else all.
pub fn print_tables(tables: &[Table]) -> Result<()> {
    let (wanted, names) = (arguments(), Vec::from_iter(tables.iter().map(|&(name, _)| name)));
    for name in &wanted {
        ensure!(names.contains(&name.as_str()), "there is no table `{name}`; try {}", names.join(", "));
    }
    for (_, print) in tables.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        print()?;
        println!();
    }
    Ok(())
}
