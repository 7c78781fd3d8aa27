//! `throng compare`: runs scenarios with every combination of some values, each with several seeds.

mod course;
mod plots;
mod results;

use super::options::{ScenarioOptions, key_and_value, open_and_warn};
use super::{print, run};
use crate::Registry;
use crate::input::{InputError, has_extension};
use crate::record::OutputFile;
use crate::scenario::ScenarioLoader;
use course::Course;
use results::{Results, Variant};
use std::io::Write;
use std::path::{Path, PathBuf};

const MOST_VARIANTS: usize = 10_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenarios, worlds or the names of built-ins
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Try each value for any key of --set, or for controller, regions or partitioner; several give all combinations
    #[arg(long, value_name = "KEY=A,B", value_parser = key_and_value)]
    vary: Vec<(String, String)>,
    /// How many seeds to run each with, counting on from the scenario's
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    seeds: u16,
    /// The figures to print and plot, by their keys in `run --json`, such as seconds,partition.fitness
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    show: Vec<String>,
    /// Write all means to NAME.csv, every run to NAME-runs.csv, the plots to NAME.svg, and how the first seed goes
    /// over time to NAME-time.csv and NAME-time.svg
    #[arg(long, value_name = "NAME")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

/// One row of the table.
struct Trial<'a> {
    labels: Vec<String>,
    path: &'a Path,
    loader: ScenarioLoader,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let trials = trials(arguments, &arguments.options.loader(registry, [])?)?;
    // Whatever is wrong is said before hours are spent.
    let (mut first_seeds, mut known) = (Vec::new(), Results::default());
    for trial in &trials {
        let scenario = open_and_warn(&trial.loader, trial.path).map_err(|error| match &trial.labels[1..] {
            [] => error,
            values => error.context(format!("with {}", values.join(", "))),
        })?;
        first_seeds.push(scenario.setup.seed);
        known.variants.push(Variant::new(Vec::new(), vec![(0, run::first_figures(&scenario))]));
    }
    let shown = known.choose(&arguments.show)?;
    let files = arguments.out.as_deref().map(create_files).transpose()?;

    let keys = ["scenario"].into_iter().chain(arguments.vary.iter().map(|(key, _)| key.trim()));
    let mut results = Results { keys: keys.map(Into::into).collect(), variants: Vec::new() };
    let mut courses = Vec::new();
    for (number, (Trial { labels, path, loader }, first)) in (1..).zip(trials.iter().zip(first_seeds)) {
        eprintln!("{number} of {}: {}", trials.len(), labels.join(", "));
        let (mut runs, mut course) = (Vec::new(), Course::new());
        for seed in (first..).take(arguments.seeds.into()) {
            let scenario = loader.clone().set("seed", &seed.to_string()).open(path)?;
            runs.push((
                seed,
                run::figures(&scenario, |it| {
                    if seed == first {
                        course.note(it)
                    }
                })?,
            ));
        }
        results.variants.push(Variant::new(labels.clone(), runs));
        courses.push(course);
    }
    if let Some([mut means, mut runs, mut plots, mut times, mut lines]) = files {
        results.write_means(&mut means)?;
        results.write_runs(&mut runs)?;
        plots.write_all(plots::svg(&results, &shown)?.as_bytes())?;
        course::write_csv(&courses, &mut times)?;
        lines.write_all(course::svg(&courses, &plots::labels(&results))?.as_bytes())?;
        [means, runs, plots, times, lines].into_iter().try_for_each(OutputFile::finish)?;
    }
    if arguments.json { print(results.as_json()) } else { print(results.as_text(&shown)) }
}

fn trials<'a>(arguments: &'a Arguments, loader: &ScenarioLoader) -> Result<Vec<Trial<'a>>, InputError> {
    let plain = |path: &'a PathBuf| Trial { labels: vec![path.display().to_string()], path, loader: loader.clone() };
    let mut trials = Vec::from_iter(arguments.scenarios.iter().map(plain));
    for (number, (key, list)) in arguments.vary.iter().enumerate() {
        let (key, values) = (key.trim(), split(list));
        if arguments.vary[..number].iter().any(|(earlier, _)| earlier.trim() == key) {
            return Err(InputError::new("--vary", format!("{key} is given twice; list its values once, with commas")));
        }
        if trials.len() * values.len() > MOST_VARIANTS {
            return Err(InputError::new("--vary", format!("there are more than {MOST_VARIANTS} combinations")));
        }
        let varied = |Trial { labels, path, loader }: &Trial<'a>, value: &str| Trial {
            labels: [labels, &[value.to_owned()][..]].concat(),
            path,
            loader: match key {
                "controller" => loader.clone().controller(value),
                "regions" | "partitioner" => loader.clone().set(&format!("server.{key}"), value),
                _ => loader.clone().set(key, value),
            },
        };
        trials = trials.iter().flat_map(|trial| values.iter().map(move |value| varied(trial, value))).collect();
    }
    Ok(trials)
}

/// At each comma that is not inside brackets or quotes.
fn split(list: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let is_a_break = |letter: char| {
        match (letter, quote) {
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(opening)) => quote = quote.filter(|_| letter != opening),
            ('[' | '{' | '(', None) => depth += 1,
            (']' | '}' | ')', None) => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && quote.is_none()
    };
    list.split(is_a_break).map(str::trim).collect()
}

fn create_files(name: &Path) -> Result<[OutputFile; 5], InputError> {
    let stem =
        if has_extension(name, "csv") || has_extension(name, "svg") { name.with_extension("") } else { name.into() };
    let create = |ending: &str| {
        let mut path = stem.clone().into_os_string();
        path.push(ending);
        OutputFile::create(path.as_ref())
    };
    Ok([create(".csv")?, create("-runs.csv")?, create(".svg")?, create("-time.csv")?, create("-time.svg")?])
}
