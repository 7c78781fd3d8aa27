//! The agent in the user's hands, whom the arrow keys or a click on the floor move.

use super::Desk;
use crate::sim::controllers::user::USER;
use crate::sim::setup::Setup;
use crate::sim::{AgentId, Command};
use egui::{Key, Ui};
use glam::Vec2;

/// The share of its speed at which it runs.
const RUNNING: f32 = 2.0;

#[derive(Default)]
pub(in crate::ui) struct Pilot {
    pub agent: Option<AgentId>,
    /// As last sent.
    direction: Vec2,
    pub destination: Option<Vec2>,
}

impl Pilot {
    /// It starts with the first agent that has the `user` controller, if there is one.
    pub fn new(setup: &Setup) -> Self {
        let controllers = setup.people().map(|(crowd, _)| setup.crowds[crowd].levels[0].name);
        Self { agent: (1..).zip(controllers).find(|&(_, name)| name == USER).map(|(id, _)| id), ..Self::default() }
    }
}

impl Desk {
    /// With none, it lets go.
    pub fn take_control(&mut self, agent: Option<AgentId>) {
        let former = std::mem::replace(&mut self.pilot, Pilot { agent, ..Pilot::default() }).agent;
        let commands = former.map(Command::release).into_iter().chain(agent.map(Command::take_control));
        commands.for_each(|command| self.simulation.send(command));
    }

    pub fn send_pilot_to(&mut self, point: Vec2) {
        self.simulation.send(Command::walk_to(self.pilot.agent, *self.pilot.destination.insert(point)));
    }

    /// Up is away from the camera.
    pub fn steer_pilot(&mut self, ui: &Ui) {
        let Some(id) = self.pilot.agent else { return };
        if self.feet_of(id).is_none() {
            return self.take_control(None);
        }
        let keyed = ui.input(|input| {
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let keys = Vec2::new(axis(Key::ArrowUp, Key::ArrowDown), axis(Key::ArrowLeft, Key::ArrowRight));
            self.rig.camera.ahead().rotate(keys).normalize_or_zero() * if input.modifiers.shift { RUNNING } else { 1.0 }
        });
        let direction = if ui.egui_wants_keyboard_input() { Vec2::ZERO } else { keyed };
        if direction != self.pilot.direction {
            (self.pilot.direction, self.pilot.destination) = (direction, None);
            self.simulation.send(Command::drive(id, direction));
        }
    }
}
