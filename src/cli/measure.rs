//! `throng measure`: flows, densities, speeds and scores.

use super::options::{ScenarioOptions, number_from, open_and_warn};
use super::print;
use super::progress::Bar;
use super::run::DEFAULT_DURATION;
use crate::analysis::{SPEED_FRAMES, Survey};
use crate::scenario::LONGEST_DURATION;
use crate::scenario::tree::quoted;
use crate::{InputError, Registry};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recording (.throng), trajectories (.txt, .csv, .sqlite), or a scenario to run
    file: PathBuf,
    /// Count who crosses this line. With --area, it takes the place of the scenario's own; it may be repeated
    #[arg(long, value_name = "[NAME=]X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = |it: &str| gauge("line", it))]
    line: Vec<String>,
    /// Measure density and speed in this rectangle, or WKT polygon; it may be repeated
    #[arg(long, value_name = "[NAME=]X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = |it: &str| gauge("area", it))]
    area: Vec<String>,
    /// Only these frames, both included, as the file numbers them
    #[arg(long, value_name = "FIRST-LAST", value_parser = frames, conflicts_with_all = ["from", "to"])]
    frames: Option<[f64; 2]>,
    /// Only from this time on, in seconds
    #[arg(long, value_name = "S", value_parser = number_from(0.0, LONGEST_DURATION))]
    from: Option<f64>,
    /// Only up to this time
    #[arg(long, value_name = "S", value_parser = number_from(0.0, LONGEST_DURATION))]
    to: Option<f64>,
    /// Take each speed over so many frames before, and so many after
    #[arg(long, value_name = "N", default_value_t = SPEED_FRAMES as u8, value_parser = clap::value_parser!(u8).range(1..))]
    speed_frames: u8,
    /// Write every frame to NAME.csv, plots to NAME.svg, and NAME-crossings.csv, -people.csv, -heat.csv and -heat.svg
    #[arg(long, value_name = "NAME")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

/// As a table of the scenario.
fn gauge(kind: &str, text: &str) -> Result<String, &'static str> {
    let (name, place) = text.rsplit_once('=').map_or((None, text), |(name, place)| (Some(name), place));
    let words = place.split([',', ';', ':', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok().filter(|it: &f64| it.is_finite())).collect();
    let place = match numbers {
        Some(numbers) if numbers.len() == 4 => format!("{numbers:?}"),
        None if kind == "area" && place.contains('(') => quoted(place),
        _ => return Err("write it as X0,Y0,X1,Y1 in metres, such as 0,0,1.8,2, with NAME= in front if you like"),
    };
    Ok(format!("{{ {}{kind} = {place} }}", name.map(|name| format!("name = {}, ", quoted(name))).unwrap_or_default()))
}

fn frames(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers = text.split(['-', ':', ',', '.']).filter(|it| !it.is_empty()).map(|it| it.trim().parse::<u32>().ok());
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[first, last]) if first <= last => Ok([first.into(), last.into()]),
        _ => Err("write it as FIRST-LAST, such as 200-790"),
    }
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let Arguments { file, options, .. } = arguments;
    let gauges = Some([&arguments.line[..], &arguments.area].concat().join(", ")).filter(|it| !it.is_empty());
    let gauges = gauges.map(|gauges| format!("[{gauges}]"));
    let production =
        open_and_warn(&options.loader(registry, gauges.iter().map(|it| ("measure", &**it)))?, file)?.production();
    let (survey, first) = (production.survey(0.0..=0.0), production.timing().0);
    let last = production.end().unwrap_or(arguments.to.unwrap_or(DEFAULT_DURATION));
    let [from, to] =
        arguments.frames.map_or([arguments.from, arguments.to], |it| it.map(|frame| Some(frame / survey.numbering)));
    let times =
        from.unwrap_or(first)..=to.or(options.duration().map(|seconds| first + seconds)).unwrap_or(last).min(last);
    let survey = Survey { speed_frames: arguments.speed_frames.into(), times, ..survey };
    if survey.times.is_empty() || *survey.times.end() < first {
        let [low, high] = [first, last].map(|time| (time * survey.numbering).round());
        let cause =
            format!("nothing of it is in that range; it has frames {low} to {high}, from {first:.2} to {last:.2} s");
        return Err(InputError::new(file.display(), cause).into());
    }
    for gauge in survey.gauges.iter().filter(|gauge| !gauge.bounds().overlaps(survey.setup.world.bounds)) {
        eprintln!("warning: {} lies outside the world; is it in metres?", gauge.name);
    }
    let report = crate::export::measure(&production, survey, arguments.out.as_deref(), &Bar::interruptible()?)?;
    if arguments.json {
        return print(report.as_json());
    }
    let advice = if report.gauges.is_empty() { "\nFor flows and densities, give --line and --area." } else { "" };
    print(report.as_text() + advice)
}
