//! `throng render`: draws a picture of a scenario.

use super::options::{LookOptions, ScenarioOptions, number_from, open_and_warn};
use super::{people, print, progress};
use crate::Registry;
use crate::avatar::Cast;
use crate::input::{InputError, has_extension, suggestion};
use crate::record::OutputFile;
use crate::render::colouring::legend;
use crate::render::{Camera, Census, Gpu, Picture, Shot, Timing, scene_tree, stray_shaders};
use crate::scenario::Scenario;
use crate::sim::{Overlay, Trails};
use anyhow::Context;
use glam::UVec2;
use image::ImageEncoder;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// By then everyone is in their stride, in seconds.
const DEFAULT_TIME: f64 = 3.0;
const DEFAULT_SIZE: &str = "1920x1080";
const LARGEST_SIDE: u32 = 8192;
/// The animation follows the simulation for this long before the picture, in seconds.
const RUN_UP: f64 = 3.0;
/// A picture is timed until it has so many frames and has taken so many seconds, for any of these.
const TIMED: [(usize, f32); 3] = [(15, 0.0), (7, 2.0), (1, 10.0)];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, a world (.wkt, .map, .dxf, .xml, .gltf, .glb) or a built-in's name
    file: PathBuf,
    /// The picture to write (.png)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The simulated time to show, in seconds [default: 3]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = number_from(0.0, 4e6))]
    at: Option<f64>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = parse_size)]
    size: UVec2,
    /// Draw this over the ground; give several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = Overlay::ALL.map(|it| it.0))]
    overlay: Vec<String>,
    /// Shade the ground by walls, occupancy, flow, hazards, jams, preference, costs, or a layer of the scenario's
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    layer: Vec<String>,
    #[command(flatten)]
    looks: LookOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("it must be like {DEFAULT_SIZE}, with sides from 1 to {LARGEST_SIDE}"))
}

/// Opens a scenario as the flags say, and loads its avatars.
pub(super) fn open(
    file: &Path,
    options: &ScenarioOptions,
    looks: &LookOptions,
    registry: Registry,
) -> anyhow::Result<(Scenario, Arc<Cast>)> {
    let mut scenario = open_and_warn(&options.loader(registry, looks.settings())?, file)?;
    if let Some(avatar) = &looks.avatar {
        scenario.casting.cast_all_as(avatar)?;
    }
    let cast = Cast::load(&scenario.casting)?;
    cast.avatars.iter().flat_map(|avatar| &avatar.warnings).for_each(|warning| eprintln!("warning: {warning}"));
    let strays = scenario.rendering.shader_folder.iter().flat_map(|folder| stray_shaders(folder, &cast));
    strays.for_each(|warning| eprintln!("warning: {warning}"));
    Ok((scenario, cast.into()))
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let Arguments { out, size, at, json, .. } = arguments;
    if !has_extension(out, "png") {
        return Err(InputError::new(out.display(), "--out writes a PNG picture, so the name must end in .png").into());
    }
    let (mut scenario, cast) = open(&arguments.file, &arguments.options, &arguments.looks, registry)?;
    let is_chosen = |name: &str| arguments.overlay.iter().any(|chosen| chosen.eq_ignore_ascii_case(name));
    let mut overlays =
        Overlay::ALL.iter().filter(|(name, ..)| is_chosen(name)).map(|&(_, overlay, _)| overlay).collect::<Vec<_>>();
    let layers = || scenario.setup.layers().map(|(name, _)| name);
    for chosen in &arguments.layer {
        let refusal = || {
            InputError::new(
                "--layer",
                format!("{chosen} is no layer of this scenario; {}", suggestion(chosen, layers())),
            )
        };
        overlays
            .push(Overlay::Layer(layers().find(|name| name.eq_ignore_ascii_case(chosen.trim())).ok_or_else(refusal)?));
    }
    if scenario.setup.rules.partitioning.is_none()
        && overlays.iter().any(|it| matches!(it, Overlay::Regions | Overlay::Partitioner))
    {
        eprintln!("warning: the scenario has no regions to show; add --regions 5");
    }
    scenario.rendering.colour = scenario.rendering.colour.under(&overlays);
    let Drawn { time, census, timing, adapter } =
        Still { size: *size, at: *at, is_timed: *json, overlays }.save(&scenario, &cast, out)?;
    if !json {
        return print(format!("drew {} at {time:.2} s to {}", people(census.visible()), out.display()));
    }
    let swatch = |(name, [red, green, blue]): (String, [u8; 3])| {
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        serde_json::json!({ "name": name, "colour": colour })
    };
    print(serde_json::json!({
        "frames": 1,
        "seconds": time,
        "ms_per_frame": timing.whole.as_secs_f64() * 1000.0,
        "cpu_ms_per_frame": timing.processor.as_secs_f64() * 1000.0,
        "draw_calls": census.draw_calls,
        "triangles": census.triangles,
        "visible": census.visible(),
        "per_level": census.per_level,
        "adapter": adapter,
        "legend": Vec::from_iter(legend(scenario.rendering.colour, &scenario.setup, &cast).into_iter().map(swatch)),
        "scene": scene_tree::nodes(&scenario.setup, &cast, &census),
    }))
}

/// One picture of a scenario.
pub(super) struct Still {
    size: UVec2,
    at: Option<f64>,
    /// Whether to draw it again and again, for the time that it takes.
    is_timed: bool,
    overlays: Vec<Overlay>,
}

pub(super) struct Drawn {
    time: f64,
    census: Census,
    timing: Timing,
    adapter: String,
}

impl Default for Still {
    fn default() -> Self {
        Self {
            size: parse_size(DEFAULT_SIZE).expect("the default is a size"),
            at: None,
            is_timed: false,
            overlays: Vec::new(),
        }
    }
}

impl Still {
    pub fn save(&self, scenario: &Scenario, cast: &Arc<Cast>, path: &Path) -> anyhow::Result<Drawn> {
        let (mut file, gpu) = (OutputFile::create(path)?, Gpu::new(&Gpu::instance(), None)?);
        if self.size.max_element() > gpu.largest_picture() {
            return Err(
                InputError::new("--size", format!("this GPU draws sides of up to {}", gpu.largest_picture())).into()
            );
        }
        let mut picture = Picture::new(&gpu, self.size, scenario, cast.clone())?;
        if let Some(fault) = picture.renderer.shader_fault() {
            return Err(fault.clone().into());
        }
        let (mut simulation, at) = (scenario.simulation(), self.at.unwrap_or(DEFAULT_TIME));
        let (everywhere, mut trails) = (scenario.setup.world.bounds, Trails::default());
        simulation.let_controllers_draw(self.overlays.contains(&Overlay::Controllers).then_some(everywhere));
        progress::simulate(&mut simulation, at, |simulation| {
            if self.overlays.contains(&Overlay::Trails) {
                simulation.draw(&[Overlay::Trails], everywhere, &mut trails);
            }
            if (at - RUN_UP..at).contains(&simulation.time()) {
                picture.renderer.follow(&simulation.snapshot());
            }
            Ok(())
        })?;
        progress::check_for_fault(&simulation)?;
        let snapshot = simulation.snapshot();
        // The dead go on falling when the run has ended for lack of the living.
        let is_aftermath = snapshot.tally.has_died_out();
        if self.at.is_some() && !simulation.has_run_for(at) && !is_aftermath {
            eprintln!("warning: the run ends at {:.2} s, so that is what the picture shows", snapshot.time);
        }
        let time = if is_aftermath { at } else { at.min(snapshot.time) };
        let size = scenario.rendering.stereo.eye_size(self.size).as_vec2();
        let camera = Camera::opening(scenario, &snapshot, size.x / size.y);
        let drawing = simulation.draw(&self.overlays, everywhere, &mut trails);
        let shot = Shot { drawing: Some(&drawing), ..Shot::new(&camera, &scenario.rendering, &snapshot, time) };
        let first = picture.draw(&shot)?;
        image::codecs::png::PngEncoder::new(&mut file)
            .write_image(&picture.read()?, self.size.x, self.size.y, image::ExtendedColorType::Rgb8)
            .with_context(|| format!("cannot write {}", path.display()))?;
        file.finish()?;
        let timing = if self.is_timed { median_timing(&mut picture, &shot)? } else { first };
        let census = picture.renderer.census(&gpu, &snapshot)?;
        Ok(Drawn { time, census, timing, adapter: gpu.adapter.get_info().name })
    }
}

/// Of the frames that would follow the shot at 60 a second, with everyone moving on the spot.
fn median_timing(picture: &mut Picture<'_>, shot: &Shot<'_>) -> anyhow::Result<Timing> {
    let (start, mut timings) = (Instant::now(), Vec::new());
    while TIMED.iter().all(|&(frames, seconds)| timings.len() < frames || start.elapsed().as_secs_f32() < seconds) {
        timings.push(picture.draw(&Shot { time: shot.time + (timings.len() + 1) as f64 / 60.0, ..*shot })?);
    }
    let median = |part: fn(&Timing) -> Duration| {
        let mut times = Vec::from_iter(timings.iter().map(part));
        *times.select_nth_unstable(timings.len() / 2).1
    };
    Ok(Timing { processor: median(|it| it.processor), whole: median(|it| it.whole) })
}
