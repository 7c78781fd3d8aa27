//! The camera, and the ways in which it moves.

use super::Desk;
use crate::editor::Revision;
use crate::render::Camera;
use crate::scenario::scenery::Viewpoint;
use crate::sim::{AgentId, Command, Snapshot};
use geo::CoordsIter;
use glam::{DVec2, Vec2, Vec3};

/// The focus follows the camera in moves of at least this, in metres.
const FOCUS_STEP: f32 = 0.5;
/// From someone's feet to a point just before their face, in metres ahead and up.
const EYES: (f32, f32) = (0.3, 1.62);
/// The seconds in which a view through someone's eyes turns with them.
const TURNING: f32 = 0.3;
const FOLLOWING_DISTANCE: f32 = 12.0; // m

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) enum Mode {
    Orbit,
    Top,
    Fly,
    Follow(AgentId),
    Eyes(AgentId),
    /// As the keyframes say.
    Directed,
}

pub(in crate::ui) struct Rig {
    pub camera: Camera,
    pub mode: Mode,
    /// Of the picture.
    pub aspect: f32,
    /// Whether to frame the world, once the edits that are on their way have come.
    pub wants_whole_world: bool,
    /// Where the keyframes last put it.
    pub(super) directed: Option<Camera>,
    /// As last sent.
    pub(super) focus: Option<Vec2>,
}

impl Rig {
    pub fn new(revision: &Revision, snapshot: &Snapshot) -> Self {
        const USUAL_ASPECT: f32 = 4.0 / 3.0;
        let scenario = &revision.scenario;
        let corners = scenario.setup.world.bounds.corners().map(|corner| corner.extend(0.0));
        // The first frame of a replay says little of where people will be.
        let camera = match scenario.replay.is_some() && scenario.scenery.camera.is_none() {
            true => Camera::best_on(&corners, USUAL_ASPECT),
            false => Camera::opening_with_exits(scenario, snapshot, USUAL_ASPECT),
        };
        let mut rig = Self {
            camera,
            mode: Mode::Orbit,
            aspect: USUAL_ASPECT,
            wants_whole_world: false,
            directed: None,
            focus: None,
        };
        if !revision.has_floor() {
            rig.set_mode(Mode::Top);
        }
        rig
    }

    pub fn set_mode(&mut self, mode: Mode) {
        let camera = &mut self.camera;
        self.directed = None;
        match (std::mem::replace(&mut self.mode, mode), mode) {
            (Mode::Eyes(_), _) => *camera = camera.settled(),
            (Mode::Top | Mode::Fly, Mode::Orbit | Mode::Follow(_)) | (Mode::Fly, Mode::Top) => {
                *camera = camera.settled()
            }
            _ => {}
        }
        match mode {
            Mode::Top => *camera = camera.overhead(),
            Mode::Follow(_) => camera.distance = camera.distance.min(FOLLOWING_DISTANCE),
            _ => {}
        }
    }

    pub fn is_on_someone(&self) -> bool {
        matches!(self.mode, Mode::Follow(_) | Mode::Eyes(_))
    }
}

impl Desk {
    /// Keeps the camera on whom it follows, and the simulation's focus on the camera.
    pub fn track(&mut self, seconds: f32) {
        if self.rig.wants_whole_world && self.orders.is_empty() && !self.is_busy && !self.is_behind() {
            (self.rig.wants_whole_world, self.selection) = Default::default();
            self.frame_selection();
        }
        if let Mode::Follow(id) | Mode::Eyes(id) = self.rig.mode {
            match (self.feet_of(id), self.rig.mode) {
                (None, _) => self.rig.set_mode(Mode::Orbit),
                (Some(feet), Mode::Follow(_)) => self.rig.camera.target = feet + Vec3::Z,
                (Some(feet), _) => self.look_through(id, feet, seconds),
            }
        }
        if self.rig.mode == Mode::Directed {
            self.follow_the_keys();
        }
        let focus = self.aids.frozen.unwrap_or(self.rig.camera).target.truncate();
        if self.setup().has_levels() && self.rig.focus.is_none_or(|last| last.distance(focus) > FOCUS_STEP) {
            self.simulation.send(Command::focus(*self.rig.focus.insert(focus)));
        }
    }

    fn look_through(&mut self, id: AgentId, feet: Vec3, seconds: f32) {
        let (snapshot, before) = (&self.moment.snapshot, self.rig.camera.ahead());
        let facing = snapshot.index_of(id).and_then(|index| snapshot.facings[index].try_normalize());
        let turn = before.angle_to(facing.unwrap_or(before));
        let ahead = if turn.abs() < 1e-3 {
            before
        } else {
            before.rotate(Vec2::from_angle(turn * (seconds / TURNING).min(1.0)))
        };
        let from = feet + (ahead * EYES.0).extend(EYES.1);
        self.rig.camera = Viewpoint { from, at: from + (ahead * FOLLOWING_DISTANCE).extend(-1.2) }.into();
    }

    /// Shows what is selected; or with nothing, the whole world.
    pub fn frame_selection(&mut self) {
        let mut feet = Vec::from_iter(self.selection.people.iter().filter_map(|&id| self.feet_of(id)));
        for shape in self.selected_things().map(|thing| thing.shape()) {
            feet.extend(shape.coords_iter().map(|it| self.local(DVec2::new(it.x, it.y)).extend(0.0)));
        }
        if feet.is_empty() {
            let outline = self.setup().world.floor.exterior_coords_iter();
            feet.extend(outline.map(|it| crate::sim::geometry::to_vec2(it).extend(0.0)));
        }
        if self.rig.mode != Mode::Top {
            self.rig.set_mode(Mode::Orbit);
            self.rig.camera = self.rig.camera.settled();
        }
        self.rig.camera = self.rig.camera.frame(feet.into_iter(), self.rig.aspect);
    }
}
