//! What the record button will film, and the keyframes of the camera.

use super::{Desk, Mode};
use crate::editor::values::{coordinates, number, table};
use crate::editor::{Edit, Key};
use crate::film::{Film, Keys};
use crate::render::Camera;
use glam::{UVec2, Vec3};
use std::time::Instant;

/// The time of a keyframe is written to this, in seconds.
const SAME_TIME: f64 = 1e-3;

/// What of a film is not kept in the scenario.
pub(in crate::ui) struct Shoot {
    pub size: UVec2,
    pub frame_rate: f64,
    pub speed: f64,
    /// In simulated seconds.
    pub times: [f64; 2],
    /// The times that were last offered. Where the user has set others, those stay.
    offered: [f64; 2],
    /// Whether the present view stands in for the scenario's camera.
    pub has_this_view: bool,
}

impl Default for Shoot {
    fn default() -> Self {
        let (times, offered) = Default::default();
        Self { size: UVec2::new(1280, 720), frame_rate: 30.0, speed: 1.0, times, offered, has_this_view: true }
    }
}

impl Shoot {
    pub(super) fn film(&self, desk: &Desk) -> Film {
        let Self { size, frame_rate, speed, times: [start, end], has_this_view, .. } = *self;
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
        let offer = [start, if end - start < SHORTEST && !self.is_replay() { USUAL } else { end }];
        if self.shoot.times == self.shoot.offered {
            (self.shoot.times, self.shoot.offered) = (offer, offer);
        }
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
        let edit = match self.latest.scenario.direction.keys.iter().position(|key| (key.0 - time).abs() < SAME_TIME) {
            Some(place) => Edit::Set(Key::of("film.key").then(place), key),
            None => Edit::Push(Key::of("film.key"), key),
        };
        self.change("Set a keyframe", [edit]);
    }

    /// Shows the camera's move, from its first keyframe to its last.
    pub fn preview(&mut self) {
        self.rig.set_mode(Mode::Directed);
        self.playback.preview = Some(Instant::now());
    }

    /// Until the user moves the camera.
    pub(super) fn follow_the_keys(&mut self) {
        let scenario = self.latest.scenario.clone();
        let keys = Keys::new(scenario.direction.keys.iter().map(|&(time, viewpoint)| (time, viewpoint.into())));
        let Some(keys) = keys.filter(|_| self.rig.directed.is_none_or(|last| last == self.rig.camera)) else {
            return self.rig.set_mode(Mode::Orbit);
        };
        let time = self.advance_preview(keys.times()).unwrap_or(self.moment.time);
        self.rig.camera = keys.camera_at(time);
        self.rig.camera.target += (scenario.setup.world.origin - self.origin()).as_vec2().extend(0.0);
        self.rig.directed = Some(self.rig.camera);
    }

    /// Returns the time that a preview has come to. It seeks its way through what has been run, as playing that would
    /// forget its commands, and plays only what lies beyond.
    fn advance_preview(&mut self, [first, last]: [f64; 2]) -> Option<f64> {
        let (since, reached) = (self.playback.preview?, self.moment.insight.span[1]);
        let time = (first + since.elapsed().as_secs_f64() * self.playback.speed).min(last);
        self.seek(time);
        if time < last.min(reached) {
            self.playback.preview = Some(since);
        } else if last > reached + SAME_TIME && !self.is_replay() {
            self.playback.is_playing = true;
            self.simulation.set_playing(true);
        }
        Some(time)
    }
}
