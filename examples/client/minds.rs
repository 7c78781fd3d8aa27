//! What chooses the agents' moves.

use super::k_paths::KPaths;
use super::protocol::{NACK, Turn, Welcome};
use super::replica::{Replica, row};
use anyhow::Result;
use glam::Vec2;
use std::f32::consts::PI;

/// How far a wanderer's heading may drift in a second, in radians.
const DRIFT: f32 = 0.5;

pub trait Mind {
    /// A velocity for each of the turn's agents, in m/s.
    fn think(&mut self, turn: &Turn, replica: &Replica) -> Vec<Vec2>;
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// Keep a heading that drifts, and pick a new one after a NACK
    Wander,
    /// Leave by the best of four short paths towards the exits
    KPaths,
    /// Walk along the route that the server has planned
    Follow,
}

impl Kind {
    pub fn create(self, welcome: &Welcome) -> Result<Box<dyn Mind>> {
        Ok(match self {
            // A random walk spreads with the root of the time.
            Self::Wander => Box::new(Wander { drift: DRIFT * welcome.step.sqrt(), headings: Vec::new() }),
            Self::KPaths => Box::new(KPaths::new(welcome)?),
            Self::Follow => Box::new(Follow),
        })
    }
}

struct Follow;

impl Mind for Follow {
    fn think(&mut self, turn: &Turn, _: &Replica) -> Vec<Vec2> {
        turn.preferred.to_vec()
    }
}

/// The wandering agent of Lozano and others (2009). It looks at nothing, and learns of others only by being refused.
struct Wander {
    /// The most radians in a cycle.
    drift: f32,
    /// Unit vectors by id, and zero before an agent's first turn.
    headings: Vec<Vec2>,
}

impl Mind for Wander {
    fn think(&mut self, turn: &Turn, _: &Replica) -> Vec<Vec2> {
        let agents = turn.ids.iter().zip(turn.speeds.iter()).zip(turn.verdicts.iter());
        Vec::from_iter(agents.map(|((&id, &speed), &verdict)| {
            let (heading, chance) = (row(&mut self.headings, id, Vec2::ZERO), dice(id, turn.cycle));
            *heading = if verdict == NACK || *heading == Vec2::ZERO {
                Vec2::from_angle(PI * chance)
            } else {
                (*heading + heading.perp() * self.drift * chance).normalize()
            };
            *heading * speed
        }))
    }
}

/// A random number from -1 to 1 that depends on nothing else, so that a run in lock step repeats. It is SplitMix64.
pub fn dice(id: u32, cycle: u64) -> f32 {
    let bits = (cycle << 32 | u64::from(id)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 32) as i32 as f32 / i32::MAX as f32
}
