//! Converts between the screen and the world.

use crate::render::Camera;
use crate::scenario::scenery::Level;
use crate::sim::geometry::Bounds;
use crate::sim::{AgentId, Moment};
use crate::ui::desk::Desk;
use egui::{Pos2, Rect};
use glam::{DVec2, Vec2, Vec3};
use std::sync::Arc;

/// A body to click on, in metres.
pub(in crate::ui) const BODY_HEIGHT: f32 = 1.8;
const HALF_WIDTH: f32 = 0.35;

#[derive(Clone)]
pub(in crate::ui) struct View {
    pub camera: Camera,
    pub screen: Rect,
    pub(super) origin: DVec2,
    pub(super) level: Option<Arc<Level>>,
}

impl View {
    pub fn new(desk: &Desk, screen: Rect) -> Self {
        Self {
            camera: desk.rig.camera,
            screen,
            origin: desk.origin(),
            level: desk.shown.scenario.scenery.level.clone(),
        }
    }

    /// From -1 to 1, with y up.
    pub fn normalised(&self, pointer: Pos2) -> Vec2 {
        let from_centre = (pointer - self.screen.center()) / self.screen.size() * 2.0;
        Vec2::new(from_centre.x, -from_centre.y)
    }

    /// The unit direction from the eye through the pointer.
    pub fn ray(&self, pointer: Pos2) -> Vec3 {
        self.camera.ray(self.normalised(pointer), self.screen.aspect_ratio()).normalize()
    }

    /// Where that meets the plane at some height, or is `farthest` metres away if that comes first.
    pub fn reach(&self, pointer: Pos2, height: f32, farthest: f32) -> Vec3 {
        let (eye, ray) = (self.camera.eye(), self.ray(pointer));
        eye + ray * Some((height - eye.z) / ray.z).filter(|&it| it > 0.0).map_or(farthest, |it| it.min(farthest))
    }

    /// In the scenario's coordinates.
    pub fn ground_at(&self, pointer: Pos2) -> Option<DVec2> {
        const HORIZON: f32 = 40_000.0; // m
        // On uneven ground, each guess gives the height for the next.
        let hit =
            (0..4).fold(self.camera.target, |guess, _| self.reach(pointer, self.height_at(guess.truncate()), HORIZON));
        (hit.distance(self.camera.eye()) < 0.99 * HORIZON).then(|| self.origin + hit.truncate().as_dvec2())
    }

    fn height_at(&self, point: Vec2) -> f32 {
        self.level.as_ref().map_or(0.0, |level| level.relief.height_at(point))
    }

    /// Of a point in the engine's coordinates.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.camera.project(point, self.screen.aspect_ratio())?;
        Some(self.screen.center() + egui::vec2(seen.x, -seen.y) * self.screen.size() * 0.5)
    }

    /// Of a point on the ground, in the scenario's coordinates.
    pub fn on_screen(&self, point: DVec2) -> Option<Pos2> {
        let local = (point - self.origin).as_vec2();
        self.project(local.extend(self.height_at(local)))
    }

    /// The metres that a point of the screen covers there.
    pub fn scale_at(&self, point: DVec2) -> f64 {
        let distance = self.camera.eye().distance((point - self.origin).as_vec2().extend(0.0));
        f64::from(distance / Camera::focal(self.screen.height() as u32))
    }

    /// The ground in view, but for what is far off. It keeps still while the camera moves a little.
    pub fn footprint(&self) -> Bounds {
        let (screen, farthest) = (self.screen, 3.0 * self.camera.distance + 30.0);
        let corners = [screen.left_top(), screen.right_top(), screen.left_bottom(), screen.right_bottom()];
        let Bounds { min, max } = Bounds::of(corners.map(|corner| self.reach(corner, 0.0, farthest).truncate()));
        let step = ((max - min).max_element() / 8.0).max(1.0).log2().ceil().exp2();
        Bounds { min: (min / step).floor() * step, max: (max / step).ceil() * step }
    }

    /// The nearest whose body is under the pointer.
    pub fn person_at(&self, pointer: Pos2, moment: &Moment) -> Option<AgentId> {
        /// Someone far off may be missed by this angle, in radians.
        const LEEWAY: f32 = 0.005;
        let (eye, ray) = (self.camera.eye(), self.ray(pointer));
        let hits = moment.snapshot.ids.iter().enumerate().filter_map(|(index, &id)| {
            let feet = moment.snapshot.position_at(index, moment.time);
            [0.2, 0.5, 0.8].into_iter().find_map(|share| {
                let offset = feet + Vec3::Z * BODY_HEIGHT * share - eye;
                let depth = offset.dot(ray);
                (depth > 0.5 && offset.distance(ray * depth) < HALF_WIDTH.max(LEEWAY * depth)).then_some((depth, id))
            })
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}
