//! `throng compare`: runs scenarios with every combination of some values, each with several seeds.

mod course;
mod plots;
mod results;

use super::options::{ScenarioOptions, key_and_value};
use super::variants::{Trial, trials};
use super::{print, run};
use crate::Registry;
use crate::analysis::tables::{spare_other_table, stem_of};
use crate::input::InputError;
use crate::record::{OutputFile, with_ending};
use course::Course;
use results::{Results, Variant};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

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
    /// Also draw the first seed of each variant, as NAME-1.mp4 and so on; or .webm, .gif or .png
    #[cfg(feature = "graphics")]
    #[arg(long, value_name = "NAME.mp4")]
    render: Option<PathBuf>,
    #[cfg(feature = "graphics")]
    #[command(flatten)]
    film: super::render::FilmOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let trials = trials(&arguments.scenarios, &arguments.vary, &arguments.options.loader(registry, [])?)?;
    // Whatever is wrong is said before hours are spent.
    let (mut first_seeds, mut known) = (Vec::new(), Results::default());
    let mut labels_of_texts = HashMap::new();
    for trial in &trials {
        let (scenario, labels) = (trial.open()?, trial.labels.join(", "));
        if let Some(earlier) = labels_of_texts.insert((trial.path, scenario.tree.to_text()), labels.clone()) {
            eprintln!(
                "warning: \"{earlier}\" and \"{labels}\" are the same scenario; does a flag replace a varied value?"
            );
        }
        first_seeds.push(scenario.setup.seed);
        // One step is enough to have every key.
        let figures = run::figures(&run::run_of(&scenario, trial.path)?, scenario.setup.step, |_| {})?;
        known.variants.push(Variant::new(Vec::new(), vec![(0, figures)]));
    }
    known.choose(&arguments.show)?;
    let files = arguments.out.as_deref().map(create_files).transpose()?;

    #[cfg(feature = "graphics")]
    if let Some(name) = &arguments.render {
        super::render::each(&trials, &arguments.vary, name, &arguments.film, arguments.options.duration())?;
    }

    let keys = ["scenario"].into_iter().chain(arguments.vary.iter().map(|(key, _)| key.trim()));
    let mut results = Results { keys: keys.map(Into::into).collect(), variants: Vec::new() };
    let mut courses = Vec::new();
    for (number, (Trial { labels, path, loader }, first)) in (1..).zip(trials.iter().zip(first_seeds)) {
        eprintln!("{number} of {}: {}", trials.len(), labels.join(", "));
        let (mut runs, mut course) = (Vec::new(), Course::new());
        for seed in (first..).take(arguments.seeds.into()) {
            // A recording has its own seed, and takes no other.
            let loader = if seed == first { loader.clone() } else { loader.clone().set("seed", &seed.to_string()) };
            let scenario = loader.open(path)?;
            runs.push((
                seed,
                run::figures(&run::run_of(&scenario, path)?, f64::MAX, |it| {
                    if seed == first {
                        course.note(it)
                    }
                })?,
            ));
        }
        results.variants.push(Variant::new(labels.clone(), runs));
        courses.push(course);
    }
    let shown = results.choose(&arguments.show)?;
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

fn create_files(name: &Path) -> Result<[OutputFile; 5], InputError> {
    spare_other_table(name, "seeds")?;
    let create = |ending: &str| OutputFile::create(&with_ending(&stem_of(name), ending));
    Ok([create(".csv")?, create("-runs.csv")?, create(".svg")?, create("-time.csv")?, create("-time.svg")?])
}
