//! The default model, fitted to laboratory crowds. A walker turns for those it would meet, keeps a time gap to those
//! ahead, and steps back for whoever's turn comes before its own. Someone's turn is always first, so no jam can lock.
//!
//! `docs/pedestrian.md` has the equations, and what each part is for.

mod company;
mod heading;
mod pace;
#[cfg(test)]
mod reference;
mod room;
#[cfg(test)]
mod tests;

use super::block::{BlockController, Blocks};
use super::senses::Senses;
use super::{Actions, AgentController, Batch};
use crate::sim::simd::{Lanes, Vector};
use crate::sim::{ControllerKind, Parameter, ParameterValues};
use company::{Neighbour, Walker};
use room::Room;
use std::any::Any;

const PARAMETERS: [Parameter; 4] = [
    Parameter::new("time_gap", "s", 0.1..=5.0, 0.43, "how far it stays behind someone, with nobody else about"),
    Parameter::new("crowding", "s", 0.0..=2.0, 0.26, "how much each person close ahead adds to that"),
    Parameter::new("keep_right", "", -1.0..=1.0, 1.0, "1 passes oncomers on the right, and -1 on the left"),
    Parameter::new("range", "m", 0.1..=20.0, 3.0, "how far it looks for people"),
];

const NEIGHBOURS: usize = 10;

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new("pedestrian", "walks as people in laboratory crowds do", &PARAMETERS, Pedestrian::new)
}

/// From this opposition on, two are not in one queue.
pub(super) const CROSSED: f32 = 0.3;

/// Whether a controller settles who goes first by itself, for which it must be shown [`Intent`](super::Intent)s.
pub(crate) fn takes_turns(controller: &dyn AgentController) -> bool {
    (controller as &dyn Any).is::<Pedestrian>()
}

#[derive(Clone, Copy)]
struct Pedestrian {
    time_gap: f32,
    crowding: f32,
    keep_right: f32,
    range: f32,
}

impl Pedestrian {
    fn new(values: &ParameterValues) -> Self {
        let [time_gap, crowding, keep_right] = ["time_gap", "crowding", "keep_right"].map(|name| values.get(name));
        Self { time_gap, crowding, keep_right, range: values.get("range") }
    }
}

impl AgentController for Pedestrian {
    fn range(&self) -> f32 {
        self.range
    }

    /// The reach of the last neighbour search, and the way that it faces.
    fn memory(&self) -> usize {
        3
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        self.dispatch(batch, actions);
    }
}

impl BlockController for Pedestrian {
    #[inline(always)]
    fn steer_blocks<V: Lanes>(self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let (scene, dt) = (batch.scene, batch.dt());
        let (mut senses, mut blocks) = (Senses::<V>::new(scene, NEIGHBOURS, self.range), Blocks::of(batch));
        let (mut company, mut room) = ([Neighbour::nobody(); NEIGHBOURS], Room::new(dt, scene.clearance));

        while let Some(own) = blocks.take::<V>(scene) {
            let [reach, facing_x, facing_y] = own.recall_all(actions);
            let reach = senses.look(&own, room.stride(own.speed) + V::splat(heading::WALL_ZONE), reach);
            let (walker, company) = (Walker::new(&own, scene), &mut company[..senses.others().len()]);
            for (place, neighbour) in company.iter_mut().enumerate() {
                let intent = senses.intent(place);
                *neighbour = walker.meet(&senses.others()[place], intent, room.margin());
            }

            let heading = heading::choose(&walker, company, senses.walls(), self.keep_right);
            let facing = heading::turn(Vector::new(facing_x, facing_y), heading, dt).only(own.is_under_way());
            let speed = pace::choose(&walker, company, facing.direction(), self, dt);
            let velocity = room.settle(&walker, company, senses.walls(), facing * speed);
            own.walk_keeping(velocity, [reach, facing.x, facing.y], actions);
        }
    }
}
