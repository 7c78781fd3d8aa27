//! One avatar that turns on the spot, in any of its representations and gaits.

use crate::avatar::recipe::Reach;
use crate::avatar::{Avatar, Cast, Level, Mix};
use crate::render::Camera;
use crate::scenario::rendering::ColourBy;
use crate::scenario::scenery::Viewpoint;
use crate::scenario::{Scenario, ScenarioLoader};
use crate::sim::{LiveSimulation, Moment, Snapshot};
use crate::ui::desk::Desk;
use crate::ui::form::{choice, plain};
use crate::ui::painter::{Framing, Job, Slot};
use egui::{Color32, Rect, Sense, Ui, pos2, vec2};
use glam::{Vec2, Vec3};
use std::sync::Arc;
use std::time::Duration;

const SCENARIO: &str = "world = { walkable = [-40, -40, 40, 40], wall_height = 0 }\ncrowd = { positions = [[0, 0]] }";
const HEIGHT: f32 = 220.0; // points
const TURNING: f64 = 0.5; // rad/s
/// With their speeds, in m/s.
const GAITS: [(&str, f32); 3] = [("Stand", 0.0), ("Walk", 1.3), ("Run", 3.2)];

#[derive(Default)]
pub(super) struct Turntable {
    level: usize,
    speed: f32,
    /// What the user has added to its turning, in radians.
    turn: f32,
    /// With what it was made for.
    job: Option<(Job, Arc<Cast>, Choice)>,
}

/// An avatar, a level and a speed.
type Choice = (usize, usize, f32);

impl Turntable {
    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk, avatar: &Avatar) {
        self.level = self.level.min(avatar.levels.len() - 1);
        let (screen, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::DRAG);
        self.turn -= 0.01 * response.drag_delta().x;
        if ui.is_rect_visible(screen) {
            self.show(ui, screen, desk, avatar);
        }
        ui.horizontal(|ui| {
            GAITS.into_iter().for_each(|(name, speed)| drop(ui.selectable_value(&mut self.speed, speed, name)))
        });
        let titles = Vec::from_iter(avatar.levels.iter().map(Level::title));
        let picked =
            choice(ui, "Shown as", "the representation in the preview", &titles[self.level], || plain(&titles));
        self.level = picked.and_then(|title| titles.iter().position(|it| *it == title)).unwrap_or(self.level);
    }

    fn show(&mut self, ui: &Ui, screen: Rect, desk: &mut Desk, avatar: &Avatar) {
        let (time, height) = (ui.input(|input| input.time), avatar.character.height());
        let around = Vec2::from_angle((time * TURNING).rem_euclid(std::f64::consts::TAU) as f32 + self.turn);
        let camera =
            Camera::from(Viewpoint { from: (around * 1.65).extend(0.75) * height, at: Vec3::Z * 0.5 * height });
        let size = crate::ui::viewport::pixels_of(ui, screen, desk);
        let framing =
            Framing { size, camera, colour: ColourBy::Clothes, frozen: None, reach: 1.0, lines: Arc::new([]) };
        let choice = (desk.avatar, self.level, self.speed);
        let kept =
            self.job.take().filter(|(_, cast, made_for)| Arc::ptr_eq(cast, &desk.latest.cast) && *made_for == choice);
        let mut job = kept.map_or_else(|| self.set_up(avatar, framing.clone()), |(job, ..)| job);
        (job.framing, job.moment.time) = (framing, time);
        if let Some(picture) = desk.painter.draw(Slot::Turntable, job.clone()) {
            ui.painter().rect_filled(screen, 0.0, Color32::BLACK);
            ui.painter().image(
                picture.texture,
                screen,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        self.job = Some((job, desk.latest.cast.clone(), choice));
        ui.request_repaint_after(Duration::from_millis(if desk.painter.is_software { 100 } else { 0 }));
    }

    fn set_up(&self, avatar: &Avatar, framing: Framing) -> Job {
        let scenario: Scenario = ScenarioLoader::new().parse(SCENARIO).expect("the turntable's scenario is right");
        let level = Level { reach: Reach::Rest, ..avatar.levels[self.level].clone() };
        let avatar = Avatar { levels: vec![level], height_spread: 0.0, ..avatar.clone() };
        let moment = LiveSimulation::spawn(scenario.simulation(), || {}).now();
        let walking = Snapshot {
            velocities: vec![Vec2::X * self.speed],
            facings: vec![Vec2::X],
            ..Snapshot::clone(&moment.snapshot)
        };
        Job {
            heat: None,
            scenario: scenario.into(),
            cast: Cast { avatars: vec![avatar], mixes: vec![Mix::InTurn([0].into())] }.into(),
            moment: Moment { snapshot: walking.into(), ..moment },
            framing,
        }
    }
}
