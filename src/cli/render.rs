//! `throng render`: draws a picture or a film.

use super::options::{LookOptions, ScenarioOptions, key_and_value, number_from};
use super::progress::Bar;
use super::variants::{Trial, trials};
use super::{people, print};
use crate::Registry;
use crate::avatar::Cast;
use crate::film::{Drawn, EXTENSIONS, Film, LARGEST_SIDE, MOST_PANES, Print, Subject, is_film};
use crate::input::{InputError, has_extension, suggestion};
use crate::render::{Census, scene_tree, stray_shaders};
use crate::scenario::direction::{EVACUATION, Move};
use crate::scenario::tree::quoted;
use crate::scenario::{LONGEST_DURATION, Scenario, ScenarioLoader};
use crate::sim::Overlay;
use glam::UVec2;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const DEFAULT_SIZE: &str = "1920x1080";
const DEFAULT_FRAME_RATE: f64 = 30.0;
/// A GIF counts in hundredths of a second, so it can have this rate exactly.
const GIF_FRAME_RATE: f64 = 25.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, a world, a recording, trajectories or a built-in's name; several are shown side by side
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A picture (.png) or a film: .mp4, .webm, .gif, or numbered pictures such as frames/%05d.png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Show each value side by side, for any key of --set, or for controller, regions or partitioner
    #[arg(long, value_name = "KEY=A,B", value_parser = key_and_value)]
    vary: Vec<(String, String)>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    film: FilmOptions,
    #[command(flatten)]
    options: ScenarioOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures and films")]
pub(super) struct FilmOptions {
    /// The time to show, or to start a film at, in seconds. --duration is then the film's [default: 3, or the start]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = number_from(0.0, LONGEST_DURATION))]
    at: Option<f64>,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = parse_size)]
    size: UVec2,
    /// A film's frames a second; it makes numbered pictures of a .png [default: 30, and 25 in a GIF]
    #[arg(long, value_name = "N", value_parser = number_from(0.1, 240.0))]
    fps: Option<f64>,
    /// Simulated seconds for each of the film's
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = number_from(0.01, 1000.0))]
    speed: f64,
    /// Move the camera [default: by the scenario's keyframes, or else so as to show the action]
    #[arg(long = "move", value_name = "NAME", ignore_case = true, value_parser = Move::ALL.map(|it| it.0))]
    movement: Option<String>,
    /// Follow the person with this id
    #[arg(long, value_name = "ID")]
    follow: Option<u32>,
    /// Write this in the frame
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Show the simulated time
    #[arg(long)]
    clock: bool,
    /// Say what the colours stand for
    #[arg(long)]
    legend: bool,
    /// Plot the evacuation as it goes, or the [[measure]] of this name
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = EVACUATION)]
    plot: Option<String>,
    /// Draw this over the ground; give several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = Overlay::ALL.map(|it| it.0))]
    overlay: Vec<String>,
    /// Shade the ground by walls, occupancy, flow, hazards, jams, preference, costs, or a layer of the scenario's
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    layer: Vec<String>,
    #[command(flatten)]
    looks: LookOptions,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("it must be like {DEFAULT_SIZE}, with sides from 1 to {LARGEST_SIDE}"))
}

/// Loads a scenario's avatars.
pub(super) fn subject(mut scenario: Scenario, looks: &LookOptions, label: Option<String>) -> anyhow::Result<Subject> {
    if let Some(avatar) = &looks.avatar {
        scenario.casting.cast_all_as(avatar)?;
    }
    let cast = Cast::load(&scenario.casting)?;
    cast.avatars.iter().flat_map(|avatar| &avatar.warnings).for_each(|warning| eprintln!("warning: {warning}"));
    let strays = scenario.rendering.shader_folder.iter().flat_map(|folder| stray_shaders(folder, &cast));
    strays.for_each(|warning| eprintln!("warning: {warning}"));
    Ok(Subject { production: scenario.production(), cast: cast.into(), label })
}

/// A picture of the usual size.
pub(super) fn usual_film() -> Film {
    let (size, frame_rate) = (parse_size(DEFAULT_SIZE).expect("the default is a size"), DEFAULT_FRAME_RATE);
    Film { size, frame_rate, speed: 1.0, start: None, length: None, overlays: Vec::new(), camera: None }
}

impl FilmOptions {
    fn is_film(&self, path: &Path) -> Result<bool, InputError> {
        match EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
            true => Ok(is_film(path) || self.fps.is_some()),
            false => Err(InputError::new(path.display(), "the name must end in .png, .mp4, .webm or .gif")),
        }
    }

    /// A film's `length` counts from its start.
    fn laid_over(&self, loader: ScenarioLoader, length: Option<f64>) -> ScenarioLoader {
        let settings = [
            ("duration", length.zip(self.at).map(|(length, at)| format!("{:?}", at + length))),
            ("render.stereo", self.looks.stereo.clone()),
            ("film.move", self.movement.clone()),
            ("film.follow", self.follow.map(|id| id.to_string())),
            ("film.title", self.title.as_deref().map(quoted)),
            ("film.clock", self.clock.then(|| "true".into())),
            ("film.legend", self.legend.then(|| "true".into())),
            ("film.plot", self.plot.as_deref().map(quoted)),
        ];
        settings.iter().fold(loader, |loader, (key, value)| value.iter().fold(loader, |loader, it| loader.set(key, it)))
    }

    fn overlays(&self, scenario: &Scenario) -> Result<Vec<Overlay>, InputError> {
        let is_chosen = |name: &str| self.overlay.iter().any(|chosen| chosen.eq_ignore_ascii_case(name));
        let mut overlays = Vec::from_iter(Overlay::ALL.iter().filter(|it| is_chosen(it.0)).map(|it| it.1));
        let layers = || scenario.setup.layers().map(|(name, _)| name);
        for chosen in &self.layer {
            let refusal = || {
                InputError::new(
                    "--layer",
                    format!("{chosen} is no layer of this scenario; {}", suggestion(chosen, layers())),
                )
            };
            overlays.push(Overlay::Layer(
                layers().find(|name| name.eq_ignore_ascii_case(chosen.trim())).ok_or_else(refusal)?,
            ));
        }
        if scenario.setup.rules.partitioning.is_none()
            && overlays.iter().any(|it| matches!(it, Overlay::Regions | Overlay::Partitioner))
        {
            eprintln!("warning: the scenario has no regions to show; add --regions 5");
        }
        let has_only_frames = scenario.replay.as_ref().is_some_and(|replay| replay.footage.journal.is_none());
        if has_only_frames && overlays.iter().any(|it| !it.works_on_frames()) {
            eprintln!("warning: with frames alone, the overlays that show are trails, velocities, density and regions");
        }
        Ok(overlays)
    }

    /// Draws some trials side by side, and returns what it has done, as text and as JSON.
    fn draw(
        &self,
        trials: Vec<(&Trial<'_>, Option<String>)>,
        out: &Path,
        length: Option<f64>,
        is_timed: bool,
    ) -> anyhow::Result<(String, Value)> {
        let is_film = self.is_film(out)?;
        let length = length.filter(|_| is_film);
        let open = |(trial, label): (&Trial<'_>, _)| {
            let trial =
                Trial { loader: self.laid_over(trial.loader.clone(), length), labels: trial.labels.clone(), ..*trial };
            subject(trial.open()?, &self.looks, label)
        };
        let subjects = trials.into_iter().map(open).collect::<anyhow::Result<Vec<_>>>()?;
        let (scenario, bar) = (subjects[0].production.scenario(), Bar::interruptible()?);
        let frame_rate =
            self.fps.unwrap_or(if has_extension(out, "gif") { GIF_FRAME_RATE } else { DEFAULT_FRAME_RATE });
        let film = Film {
            size: self.size,
            frame_rate,
            speed: self.speed,
            start: self.at,
            length,
            overlays: self.overlays(scenario)?,
            camera: None,
        };
        let (text, mut json, census, notes) = match is_film {
            true => of_film(film.shoot(&subjects, out, &bar)?),
            false => of_still(film.still(&subjects, out, is_timed, &bar)?),
        };
        drop(bar);
        notes.iter().for_each(|note| eprintln!("warning: {note}"));
        let counts = [
            ("draw_calls", json!(census.draw_calls)),
            ("triangles", json!(census.triangles)),
            ("visible", json!(census.visible())),
            ("per_level", json!(census.per_level)),
        ];
        counts.into_iter().for_each(|(key, value)| json[key] = value);
        if !is_film && subjects[0].production.stages.len() == 1 {
            json["scene"] = json!(scene_tree::nodes(&scenario.setup, &subjects[0].cast, &census));
        }
        Ok((format!("{text} to {}", out.display()), json))
    }
}

type Outcome = (String, Value, Census, Vec<String>);

fn of_film(Print { frames, frame_rate, size, times: [start, end], drawing, census, adapter, notes }: Print) -> Outcome {
    let json = json!({
        "frames": frames,
        "fps": frame_rate,
        "width": size.x,
        "height": size.y,
        "from": start,
        "seconds": end,
        "ms_per_frame": drawing.as_secs_f64() * 1000.0 / frames as f64,
        "adapter": adapter,
    });
    (format!("drew {frames} frames, from {start:.2} to {end:.2} s,"), json, census, notes)
}

fn of_still(Drawn { time, census, timing, legend, adapter, notes }: Drawn) -> Outcome {
    let swatch = |(name, [red, green, blue]): (String, [u8; 3])| json!({ "name": name, "colour": format!("#{red:02x}{green:02x}{blue:02x}") });
    let json = json!({
        "frames": 1,
        "seconds": time,
        "ms_per_frame": timing.whole.as_secs_f64() * 1000.0,
        "cpu_ms_per_frame": timing.processor.as_secs_f64() * 1000.0,
        "adapter": adapter,
        "legend": Vec::from_iter(legend.into_iter().map(swatch)),
    });
    (format!("drew {} at {time:.2} s", people(census.visible())), json, census, notes)
}

/// What tells each from the others.
fn labelled<'a, 'b>(trials: &'a [Trial<'b>], vary: &[(String, String)]) -> Vec<(&'a Trial<'b>, Option<String>)> {
    let has_several_files = trials.iter().any(|trial| trial.path != trials[0].path);
    let label = |trial: &Trial<'_>| {
        let file = has_several_files.then(|| trial.path.file_name().unwrap_or_default().to_string_lossy().into());
        let values = vary.iter().zip(&trial.labels[1..]).map(|((key, _), value)| match key.rsplit('.').next() {
            Some("controller" | "partitioner") | None => value.clone(),
            Some(name) => format!("{name} {value}"),
        });
        file.into_iter().chain(values).reduce(|all, part| format!("{all}, {part}"))
    };
    trials.iter().map(|trial| (trial, label(trial))).collect()
}

/// A file for each, with its number added to `name`.
pub(super) fn each(
    trials: &[Trial<'_>],
    vary: &[(String, String)],
    name: &Path,
    film: &FilmOptions,
    length: Option<f64>,
) -> anyhow::Result<()> {
    film.is_film(name)?;
    for (number, trial) in (1..).zip(labelled(trials, vary)) {
        let [stem, extension] =
            [name.file_stem(), name.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
        eprintln!(
            "{}",
            film.draw(vec![trial], &name.with_file_name(format!("{stem}-{number}.{extension}")), length, false)?.0
        );
    }
    Ok(())
}

pub(super) fn main(
    Arguments { files, out, vary, json, film, options }: &Arguments,
    registry: Registry,
) -> anyhow::Result<()> {
    let trials = trials(files, vary, &options.loader(registry, [])?)?;
    if trials.len() > MOST_PANES {
        let cause = format!(
            "that makes {} side by side, and {MOST_PANES} fit; `throng compare --render` draws each alone",
            trials.len()
        );
        return Err(InputError::new("arguments", cause).into());
    }
    let (text, result) = film.draw(labelled(&trials, vary), out, options.duration(), *json)?;
    if *json { print(result) } else { print(text) }
}
