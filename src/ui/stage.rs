//! The window's renderer, and what changes under it: avatars that load in the background, and shaders that are saved.

use super::watcher::Watcher;
use crate::InputError;
use crate::avatar::{Cast, library};
use crate::render::scene_tree::{self, Node};
use crate::render::{Camera, Census, Gpu, Quality, Renderer, Shot};
use crate::scenario::Scenario;
use crate::sim::Moment;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Counting waits for the GPU, so a moving picture is counted only this often.
const CENSUS_INTERVAL: Duration = Duration::from_millis(250);

/// Asks for another frame, from any thread.
pub(super) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(super) struct Stage {
    pub scenario: Scenario,
    pub cast: Arc<Cast>,
    pub wake: Wake,
    /// What to tell the user, if anything.
    pub notice: String,
    /// While the scene panel is open.
    pub tree: Option<Vec<Node>>,
    pub census: Census,
    counted: Instant,
    format: wgpu::TextureFormat,
    renderer: Renderer,
    shader_watcher: Watcher,
    loading: Option<Receiver<Result<Cast, InputError>>>,
}

impl Stage {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        scenario: Scenario,
        cast: Arc<Cast>,
        wake: Wake,
    ) -> anyhow::Result<Self> {
        let renderer = Renderer::new(gpu, format, Quality::interactive(gpu), &scenario, cast.clone())?;
        Ok(Self {
            shader_watcher: Watcher::new(renderer.shader_files(), wake.clone()),
            notice: String::new(),
            tree: None,
            census: Census::default(),
            counted: Instant::now(),
            loading: None,
            scenario,
            cast,
            wake,
            format,
            renderer,
        })
    }

    /// Starts to load an avatar for everyone, by its name or its file; or with none, the scenario's own again.
    pub fn cast_all_as(&mut self, avatar: Option<&Path>) {
        if let Some(file) = avatar.filter(|file| file.exists() && !library::is_gltf(file)) {
            self.notice = format!("{}: only a character (.gltf or .glb) can be dropped here", file.display());
            return;
        }
        self.notice = format!("Loading {}…", avatar.map_or("the avatars".into(), |it| it.display().to_string()));
        let (mut casting, avatar, wake) =
            (self.scenario.casting.clone(), avatar.map(Path::to_owned), self.wake.clone());
        let (sender, receiver) = channel();
        self.loading = Some(receiver);
        std::thread::spawn(move || {
            let cast = avatar.map_or(Ok(()), |avatar| casting.cast_all_as(&avatar)).and_then(|()| Cast::load(&casting));
            // Nobody waits for it if another has been asked for since.
            let _ = sender.send(cast);
            wake();
        });
    }

    pub fn shader_fault(&self) -> Option<String> {
        self.renderer.shader_fault().map(ToString::to_string)
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::TextureView, camera: &Camera, moment: &Moment) {
        if let Some(cast) = self.loading.as_ref().and_then(|loading| loading.try_recv().ok()) {
            let outcome = cast.map_err(Into::into).and_then(|cast| self.change_cast(gpu, cast.into()));
            self.notice = outcome.unwrap_or_else(|error| format!("{error:#}"));
            (self.wake)();
        }
        if self.shader_watcher.has_seen_a_change() {
            self.renderer.reload_shaders(gpu);
            (self.wake)();
        }
        let shot = Shot { camera, rendering: &self.scenario.rendering, snapshot: &moment.snapshot, time: moment.time };
        self.renderer.draw(gpu, target, &shot);
        let is_due = moment.time >= moment.snapshot.time || self.counted.elapsed() > CENSUS_INTERVAL;
        if self.tree.is_some()
            && is_due
            && let Ok(census) = self.renderer.census(gpu, &moment.snapshot)
        {
            let tree = Some(scene_tree::nodes(&self.scenario.setup, &self.cast, &census));
            if tree != self.tree || census.triangles != self.census.triangles {
                (self.wake)();
            }
            (self.tree, self.census, self.counted) = (tree, census, Instant::now());
        }
    }

    /// Returns the new avatars' warnings.
    fn change_cast(&mut self, gpu: &Gpu, cast: Arc<Cast>) -> anyhow::Result<String> {
        self.renderer = Renderer::new(gpu, self.format, Quality::interactive(gpu), &self.scenario, cast.clone())?;
        (self.shader_watcher, self.cast) = (Watcher::new(self.renderer.shader_files(), self.wake.clone()), cast);
        Ok(Vec::from_iter(self.cast.avatars.iter().flat_map(|avatar| avatar.warnings.clone())).join("\n"))
    }
}
