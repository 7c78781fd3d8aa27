//! A frame: what hides people, who is seen, the shadow maps, and the picture.

use super::camera::Lens;
use super::canvas::Canvas;
use super::commands::{Effort, Recorder};
use super::crowd::{CrowdPass, Sight};
use super::lighting::{Daylight, Lighting};
use super::objects::ObjectPass;
use super::overlays::OverlayPass;
use super::pipeline::{Pass, Targets};
use super::pyramid::PyramidBuilder;
use super::scene_tree::world_from;
use super::scenery::SceneryPass;
use super::shaders::{Library, ShaderManager, ShaderPart};
use super::stereo::Eyes;
use super::stopwatch::Stopwatch;
use super::sun::ShadowMap;
use super::{Camera, Census, Gpu};
use crate::InputError;
use crate::avatar::recipe::Reach;
use crate::avatar::{Cast, Viewer};
use crate::scenario::Scenario;
use crate::scenario::rendering::{ColourBy, GROUND, Rendering, SCENERY, STRUCTURES, Stereo};
use crate::sim::{DebugDraw, Line, Snapshot};
use glam::UVec2;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// People cast real shadows while someone of this height is this large.
const SHADOWS_FROM: (f32, Reach) = (1.75, Reach::Pixels(40.0));
/// The stereographers' rule: the eyes are a thirtieth as far apart as what they look at is away.
const EYE_SEPARATION: f32 = 1.0 / 30.0;

/// What to draw.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    pub camera: &'a Camera,
    pub rendering: &'a Rendering,
    pub snapshot: &'a Snapshot,
    /// Within the snapshot's step; or after it, when people are animated where they stand.
    pub time: f64,
    /// What the overlays draw, and more lines.
    pub drawing: Option<&'a DebugDraw>,
    pub lines: &'a [Line],
    /// One to cull and to pick levels for, in place of the one that looks.
    pub frozen: Option<&'a Camera>,
}

impl<'a> Shot<'a> {
    pub fn new(camera: &'a Camera, rendering: &'a Rendering, snapshot: &'a Snapshot, time: f64) -> Self {
        Self { camera, rendering, snapshot, time, drawing: None, lines: &[], frozen: None }
    }

    /// For a picture of this height.
    fn viewer(&self, height: u32) -> Viewer {
        let detail = if self.rendering.has_levels { self.rendering.detail } else { f32::INFINITY };
        Viewer { eye: self.frozen.unwrap_or(self.camera).eye(), focal: Camera::focal(height), detail }
    }
}

/// What both eyes share in a frame.
struct Staging {
    viewer: Viewer,
    daylight: Daylight,
    shadow_reach: f32,
    overlays: OverlayPass,
    objects: Option<ObjectPass>,
    frozen: Option<Lens>,
}

pub(crate) struct Renderer {
    shaders: ShaderManager,
    scenery: SceneryPass,
    crowd: CrowdPass,
    pyramids: PyramidBuilder,
    canvas: Option<Canvas>,
    eyes: Option<Eyes>,
    /// Of the last frame.
    effort: Effort,
    stopwatch: Option<Stopwatch>,
    /// How long posing everyone took.
    pub posing: Duration,
}

impl Renderer {
    /// The scenario may overrule `is_antialiased`.
    pub fn new(gpu: &Gpu, is_antialiased: bool, scenario: &Scenario, cast: Arc<Cast>) -> anyhow::Result<Self> {
        let samples = if scenario.rendering.is_antialiased.unwrap_or(is_antialiased) { 4 } else { 1 };
        let targets = Targets { samples, view_layouts: Lighting::layouts(gpu) };
        let mut shaders = ShaderManager::new(targets, Library::from(&scenario.rendering));
        Ok(Self {
            scenery: SceneryPass::new(gpu, &mut shaders, scenario),
            crowd: CrowdPass::new(gpu, &mut shaders, scenario.setup.clone(), cast)?,
            pyramids: PyramidBuilder::new(gpu, samples),
            canvas: None,
            eyes: None,
            effort: Effort::default(),
            stopwatch: None,
            posing: Duration::ZERO,
            shaders,
        })
    }

    /// Takes up an edited scenario, of which `snapshot` is one, and builds only what has changed.
    pub fn revise(
        &mut self,
        gpu: &Gpu,
        scenario: &Scenario,
        cast: &Arc<Cast>,
        snapshot: &Snapshot,
    ) -> anyhow::Result<()> {
        let library = Library::from(&scenario.rendering);
        if self.shaders.library != library {
            self.shaders.library = library;
            self.reload_shaders(gpu);
        }
        if !Arc::ptr_eq(&self.crowd.setup.world, &scenario.setup.world) {
            self.scenery = SceneryPass::new(gpu, &mut self.shaders, scenario);
            self.canvas.iter_mut().for_each(|canvas| canvas.wide_map = None);
        }
        self.crowd.animator.recast([&self.crowd.cast, cast], snapshot);
        if !self.crowd.cast.looks_like(cast) {
            self.shaders.retire(|program| program.preludes.contains(&"person"));
            let crowd = CrowdPass::new(gpu, &mut self.shaders, scenario.setup.clone(), cast.clone())?;
            self.crowd.animator = std::mem::replace(&mut self.crowd, crowd).animator;
        }
        (self.crowd.setup, self.crowd.cast) = (scenario.setup.clone(), cast.clone());
        Ok(())
    }

    /// Starts to keep [`Self::pass_times`].
    pub fn time_passes(&mut self, gpu: &Gpu) {
        self.stopwatch = Stopwatch::new(gpu);
    }

    /// Those of the last frame; none if the GPU has no clock. It waits for the GPU.
    pub fn pass_times(&self, gpu: &Gpu) -> anyhow::Result<Vec<(&'static str, Duration)>> {
        self.stopwatch.as_ref().map_or(Ok(Vec::new()), |stopwatch| stopwatch.read(gpu))
    }

    /// Animates everyone through a step that is not drawn.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        self.crowd.animator.advance(&self.crowd.cast, snapshot, snapshot.time, Viewer::EVERYWHERE);
    }

    /// Submits the commands that fill `target`.
    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::TextureView, shot: &Shot<'_>) {
        let (stereo, targets) = (shot.rendering.stereo, &self.shaders.targets);
        let size = stereo.eye_size(UVec2::new(target.texture().width(), target.texture().height()));
        let canvas = self.canvas.take().filter(|canvas| canvas.size == size);
        let mut canvas = canvas.unwrap_or_else(|| Canvas::new(gpu, targets, &self.pyramids, size));
        let eyes = self.eyes.take().filter(|eyes| eyes.are_for(stereo, size));
        let eyes = eyes.or_else(|| (stereo != Stereo::Off).then(|| Eyes::new(gpu, stereo, size)));

        let (viewer, start) = (shot.viewer(size.y), Instant::now());
        self.crowd.animator.advance(&self.crowd.cast, shot.snapshot, shot.time, viewer);
        self.posing = start.elapsed();
        let staging = self.stage(gpu, shot, &canvas, viewer);
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.passes.clear());
        self.crowd.prepare(gpu, shot, self.scenery.relief());
        if self.scenery.barriers.prepare(gpu, shot.snapshot) {
            canvas.wide_map = None;
        }
        let half = 0.5 * shot.rendering.eye_separation.unwrap_or(EYE_SEPARATION * shot.camera.distance);
        let views =
            eyes.as_ref().map_or(vec![(0.0, target)], |it| vec![(-half, &it.pictures[0]), (half, &it.pictures[1])]);
        for (shift, picture) in views {
            let lens = shot.camera.lens(canvas.aspect(), shift);
            self.draw_for_one_eye(gpu, &mut canvas, picture, shot.rendering, &staging, &lens);
        }
        eyes.iter().for_each(|eyes| eyes.combine(gpu, target));
        (self.canvas, self.eyes) = (Some(canvas), eyes);
    }

    /// Once everyone is posed for the `viewer`.
    fn stage(&mut self, gpu: &Gpu, shot: &Shot<'_>, canvas: &Canvas, viewer: Viewer) -> Staging {
        let Shot { camera, rendering, frozen, .. } = *shot;
        let (focal, detail, map_size) = (viewer.focal, rendering.detail, canvas.lighting.map_size);
        let world_from_node = [GROUND, STRUCTURES].map(|path| world_from(&rendering.placements, &[SCENERY, path]));
        // A close look keeps the near map small, and so its shadows sharp.
        let shadow_reach = SHADOWS_FROM.1.distance(SHADOWS_FROM.0, focal, detail).min(2.0 * camera.distance + 15.0);
        let near_map = ShadowMap::near(camera, canvas.aspect(), shadow_reach, map_size).unwrap_or(ShadowMap::NOWHERE);
        let daylight = Daylight {
            maps: [near_map, ShadowMap::wide(camera, self.scenery.radius(&world_from_node), map_size)],
            world_from_node,
            haze: rendering.haze / (300.0 + 6.0 * camera.distance),
            pixel: 1.0 / focal,
            samples: self.shaders.targets.samples,
        };
        Staging {
            viewer,
            overlays: OverlayPass::new(gpu, &mut self.shaders, shot, self.scenery.relief(), focal),
            objects: ObjectPass::new(gpu, &mut self.shaders, shot, &self.crowd, self.scenery.relief()),
            frozen: frozen.map(|camera| camera.lens(canvas.aspect(), 0.0)),
            daylight,
            shadow_reach,
        }
    }

    fn draw_for_one_eye(
        &mut self,
        gpu: &Gpu,
        canvas: &mut Canvas,
        picture: &wgpu::TextureView,
        rendering: &Rendering,
        &Staging { viewer, ref daylight, shadow_reach, ref overlays, ref objects, frozen }: &Staging,
        lens: &Lens,
    ) {
        let Self { shaders, scenery, crowd, .. } = self;
        let ([near_map, wide_map], nodes) = (daylight.maps, &daylight.world_from_node);
        let is_wide_map_stale = canvas.wide_map.replace((wide_map, nodes[1])) != Some((wide_map, nodes[1]));
        let Lighting { maps: [near, wide], picture: view, .. } = &canvas.lighting;
        let new_encoder = || gpu.device.create_command_encoder(&Default::default());
        let stopwatch = self.stopwatch.as_mut();
        let mut recorder = Recorder { encoder: new_encoder(), shaders, effort: Effort::default(), stopwatch };

        let culled_for = frozen.as_ref().unwrap_or(lens);
        canvas.lighting.prepare(gpu, daylight, culled_for);
        let is_occluded = rendering.is_culled && scenery.may_hide_people(nodes);
        if is_occluded {
            scenery.draw(&mut recorder.begin(Pass::Occluders, &view.group, &canvas.depth, None));
            canvas.pyramid.build(recorder.compute("occluders"));
        }
        if frozen.is_some() {
            // Both views go through one buffer, so what needs the first is sent before the second is written.
            gpu.queue.submit([std::mem::replace(&mut recorder.encoder, new_encoder()).finish()]);
            canvas.lighting.prepare(gpu, daylight, lens);
        }
        let sight = Sight {
            clip_from_world: culled_for.clip_from_world,
            size: canvas.size,
            viewer,
            near_map,
            shadow_reach,
            floor: scenery.floor(nodes),
            pyramid: &canvas.pyramid,
            is_occluded,
            is_culled: rendering.is_culled,
            is_tinted_by_level: rendering.colour == ColourBy::Level,
        };
        crowd.cull(gpu, &mut recorder, &sight);
        if is_wide_map_stale {
            scenery.draw(&mut recorder.begin(Pass::Shadows, &wide.view.group, &wide.depth, None));
        }
        if near_map != ShadowMap::NOWHERE {
            let commands = &mut recorder.begin(Pass::Shadows, &near.view.group, &near.depth, None);
            scenery.draw(commands);
            objects.iter().for_each(|objects| objects.draw(commands));
            crowd.draw(commands);
        }
        let mut commands = recorder.begin(Pass::Picture, &view.group, &canvas.depth, Some(canvas.attachment(picture)));
        scenery.draw(&mut commands);
        objects.iter().for_each(|objects| objects.draw(&mut commands));
        overlays.draw_fills(&mut commands);
        crowd.draw(&mut commands);
        overlays.draw_marks(&mut commands);
        drop(commands);
        self.effort = recorder.effort;
        gpu.queue.submit([recorder.encoder.finish()]);
    }

    /// What the last frame drew of `snapshot`. It waits for the GPU.
    pub fn census(&self, gpu: &Gpu, snapshot: &Snapshot) -> anyhow::Result<Census> {
        self.crowd.census(gpu, snapshot, self.effort)
    }

    /// Those that [`Self::reload_shaders`] looks at.
    pub fn shader_files(&self) -> Vec<PathBuf> {
        self.shaders.files()
    }

    pub fn shader_parts(&self) -> Vec<ShaderPart> {
        self.shaders.parts()
    }

    pub fn reload_shaders(&mut self, gpu: &Gpu) {
        self.shaders.reload(gpu);
        self.canvas.iter_mut().for_each(|canvas| canvas.wide_map = None);
    }

    /// Why a shader is not in use.
    pub fn shader_fault(&self) -> Option<&InputError> {
        self.shaders.fault()
    }
}
