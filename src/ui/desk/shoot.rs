//! What the record button will film, and the keyframes of the camera.

use super::{Desk, Mode};
use crate::editor::values::{coordinates, number, table};
use crate::editor::{Edit, Key};
use crate::film::{Film, Keys};
use crate::render::Camera;
use glam::{UVec2, Vec3};

/// What of a film is not kept in the scenario.
pub(in crate::ui) struct Shoot {
    pub size: UVec2,
    pub frame_rate: f64,
    pub speed: f64,
    /// In simulated seconds.
    pub times: [f64; 2],
    /// Whether the present view stands in for the scenario's camera.
    pub has_this_view: bool,
}

impl Default for Shoot {
    fn default() -> Self {
        Self { size: UVec2::new(1280, 720), frame_rate: 30.0, speed: 1.0, times: [0.0; 2], has_this_view: true }
    }
}

impl Shoot {
    pub(super) fn film(&self, desk: &Desk) -> Film {
        let Self { size, frame_rate, speed, times: [start, end], has_this_view } = *self;
        let camera = has_this_view.then(|| desk.camera_in(desk.latest.scenario.setup.world.origin));
        Film {
            size,
            frame_rate,
            speed,
            start: Some(start),
            length: Some(end - start),
            overlays: desk.aids.overlays.clone(),
            camera,
        }
    }
}

impl Desk {
    /// Offers all that has been run and keyed, or else the next few seconds.
    pub fn prepare_shoot(&mut self) {
        const SHORTEST: f64 = 2.0;
        const USUAL: f64 = 10.0;
        let ([start, end], keys) = (self.moment.insight.span, &self.latest.scenario.direction.keys);
        let end = keys.iter().map(|key| key.0).fold(end, f64::max);
        self.shoot.times = [start, if end - start < SHORTEST && !self.is_replay() { USUAL } else { end }];
        self.shoot.has_this_view = keys.is_empty();
    }

    fn camera_in(&self, origin: glam::DVec2) -> Camera {
        let mut camera = self.rig.camera;
        camera.target += (self.origin() - origin).as_vec2().extend(0.0);
        camera
    }

    /// It takes the place of one at the same time.
    pub fn set_key(&mut self) {
        let time = (self.moment.snapshot.time * 1000.0).round() / 1000.0;
        let point = |point: Vec3| coordinates((self.origin().extend(0.0) + point.as_dvec3()).to_array());
        let key = table([
            ("time", number(time)),
            ("from", point(self.rig.camera.eye())),
            ("at", point(self.rig.camera.target)),
        ]);
        let edit = match self.latest.scenario.direction.keys.iter().position(|key| (key.0 - time).abs() < 1e-3) {
            Some(place) => Edit::Set(Key::of("film.key").then(place), key),
            None => Edit::Push(Key::of("film.key"), key),
        };
        self.change("Set a keyframe", [edit]);
    }

    /// Until the user moves the camera.
    pub(super) fn follow_the_keys(&mut self) {
        let scenario = &self.latest.scenario;
        let keys = Keys::new(scenario.direction.keys.iter().map(|&(time, viewpoint)| (time, viewpoint.into())));
        match keys.filter(|_| self.rig.directed.is_none_or(|last| last == self.rig.camera)) {
            Some(keys) => {
                self.rig.camera = keys.camera_at(self.moment.time);
                self.rig.camera.target +=
                    (scenario.setup.world.origin - self.shown.scenario.setup.world.origin).as_vec2().extend(0.0);
                self.rig.directed = Some(self.rig.camera);
            }
            None => self.rig.set_mode(Mode::Orbit),
        }
    }
}
