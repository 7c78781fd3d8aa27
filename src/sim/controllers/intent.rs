//! What people show of their plans to those around them.

use super::patience::{SURROUNDINGS, impatient};
use super::pedestrian::takes_turns;
use super::remote::Remote;
use super::user::User;
use super::{AgentController, Setting};
use crate::sim::columns::{Columns, batch_size};
use crate::sim::grid::Grid;
use crate::sim::journey::{Journey, Way};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use std::any::Any;

/// Four floats, so that the SIMD kernels fetch it with one load.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Intent {
    /// Of length one, or zero for someone who wants to stand.
    pub direction: Vec2,
    /// Who goes first: the least, and among equals the lowest id. For most it is the metres left to their goal.
    /// The sign is no part of it: a minus marks someone who has lost patience.
    pub turn: f32,
    pub id: u32,
}

impl Intent {
    /// The turn of those whom the user or a client steers. They may mind nobody.
    pub const HEEDLESS: f32 = 0.0;
    /// The turn of those who walk with no goal of their own, and of those who are where they want to be.
    const AIMLESS: f32 = 1e6;
    pub const AT_REST: f32 = 1e7;

    /// How far off someone can be who matters to a controller, in metres. An intent depends on those around.
    pub fn reach(controller: &dyn AgentController) -> f32 {
        controller.range() + if takes_turns(controller) { SURROUNDINGS } else { 0.0 }
    }

    /// Fills the column of intents.
    pub fn show(agents: &mut Columns, preferred: &[Vec2], grid: &Grid, setting: &Setting<'_>) {
        let controllers = setting.controllers.iter().map(|controller| &**controller as &dyn Any);
        let is_heedless = Vec::from_iter(controllers.map(|it| it.is::<User>() || it.is::<Remote>()));
        let Columns { motions, bodies, journeys, intents, .. } = agents;
        let size = batch_size(bodies.len());
        intents.resize(bodies.len(), Self::default());
        intents.par_chunks_mut(size).enumerate().for_each(|(batch, intents)| {
            let first = batch * size;
            let people = motions[first..].iter().zip(&bodies[first..]).zip(&journeys[first..]).zip(&preferred[first..]);
            for (intent, (((motion, body), journey), wish)) in intents.iter_mut().zip(people) {
                *intent = Self::new(body.id, motion.position, journey, *wish);
                if is_heedless[usize::from(body.controller)] {
                    intent.turn = Self::HEEDLESS;
                }
            }
        });
        for slot in impatient(agents, grid, setting.clock, setting.instruction_set) {
            agents.intents[slot].turn *= -1.0;
        }
    }

    #[inline]
    fn new(id: u32, position: Vec2, journey: &Journey, preferred: Vec2) -> Self {
        let direction = preferred.normalize_or_zero();
        let turn = match journey.way {
            _ if direction == Vec2::ZERO => Self::AT_REST,
            Way::Straight | Way::Path | Way::Field | Way::Cells => journey.distance_left(position).unwrap_or_default(),
            Way::Unplanned | Way::Searching | Way::Led => Self::AIMLESS,
            Way::Resting | Way::Settled | Way::NoRoute | Way::Left => Self::AT_REST,
        };
        Self { direction, turn, id }
    }
}
