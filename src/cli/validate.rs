//! `throng validate`: holds a controller against the guideline's tests, laboratory crowds and the classic cases.

use super::options::ScenarioOptions;
use super::print;
use super::progress::Bar;
use crate::input::{has_extension, suggestion};
use crate::record::OutputFile;
use crate::sim::registry::DEFAULT_CONTROLLER;
use crate::validation::report::Report;
use crate::validation::{CAVEATS, Lab, Test, suite};
use crate::{InputError, Registry};
use anyhow::Context;
use std::io::Write;
use std::path::PathBuf;

/// The scenario options that the tests have no use for.
const REFUSED: [&str; 5] = ["duration", "walls", "unit", "input_fps", "columns"];

#[derive(clap::Args)]
#[command(mut_args(|flag| if REFUSED.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }))]
pub(super) struct Arguments {
    /// A controller's name, a .lua script, or a table such as '{ name = "orca", horizon = 1 }' [default: pedestrian]
    #[arg(id = "which", value_name = "CONTROLLER", conflicts_with = "controller")]
    controller: Option<String>,
    /// The report, which needs no other file. The same as JSON is written beside it
    #[arg(long, value_name = "FILE.html", default_value = "validation.html")]
    out: PathBuf,
    /// Run only these tests, such as door,rimea-9
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

pub(super) fn main(
    Arguments { controller, out, only, json, options }: &Arguments,
    registry: Registry,
) -> anyhow::Result<()> {
    let tests = choose(only)?;
    if !has_extension(out, "html") {
        return Err(InputError::new(out.display(), "the report's name must end in .html").into());
    }
    let (given, changes) = options.for_validation()?;
    let controller = controller.as_deref().or(given).unwrap_or(DEFAULT_CONTROLLER);
    let loader = options.loader(registry, [])?.controller(controller);
    let seed = Lab::seed(&loader)?;
    let files = [OutputFile::create(out)?, OutputFile::create(&out.with_extension("json"))?];

    let mut report = Report { controller: controller.into(), seed, changes, outcomes: Vec::new() };
    for test in tests {
        let outcome =
            Lab::perform(test, &loader, &Bar::interruptible()?).with_context(|| format!("in {}", test.name))?;
        if !json {
            print(outcome.as_text())?;
        }
        report.outcomes.push(outcome);
    }
    for (mut file, text) in files.into_iter().zip([report.as_html(), format!("{:#}\n", report.as_json())]) {
        file.write_all(text.as_bytes()).with_context(|| file.failure())?;
        file.finish()?;
    }
    match json {
        true => print(report.as_json())?,
        false => print(format!("{}; the report is {}\n{}", report.summary(), out.display(), CAVEATS.join("\n")))?,
    }
    if report.passes() { Ok(()) } else { Err(Failed.into()) }
}

#[derive(Debug, thiserror::Error)]
#[error("the controller fails a test")]
pub(super) struct Failed;

fn choose(names: &[String]) -> Result<Vec<&'static Test>, InputError> {
    let is_named = |test: &Test, name: &str| test.name.eq_ignore_ascii_case(name.trim());
    if let Some(name) = names.iter().find(|name| !suite().any(|test| is_named(test, name))) {
        let advice = suggestion(name, suite().map(|test| test.name));
        return Err(InputError::new("--only", format!("there is no test `{name}`; {advice}")));
    }
    Ok(suite().filter(|test| names.is_empty() || names.iter().any(|name| is_named(test, name))).collect())
}
