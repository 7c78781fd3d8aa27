//! Optimal reciprocal collision avoidance: each neighbour and wall rules out a half-plane of velocities, and an agent
//! takes the allowed velocity nearest to the one it prefers.
//!
//! Van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision avoidance", Robotics Research, 2011.

mod planes;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

use super::block::{BlockController, Blocks};
use super::half_planes::{Plane, Solver, Wish};
use super::nearest::MOST_NEIGHBOURS;
use super::senses::Senses;
use super::{Actions, AgentController, Batch};
use crate::sim::random::Noise;
use crate::sim::simd::Lanes;
use crate::sim::{ControllerKind, Parameter};
use planes::{Timing, WallPlanes};

const PARAMETERS: [Parameter; 5] = [
    Parameter::new("horizon", "s", 0.1..=20.0, 2.0, "how far ahead it avoids people"),
    Parameter::new("range", "m", 0.1..=20.0, 3.0, "how far it looks for people"),
    Parameter::new("neighbours", "", 1.0..=MOST_NEIGHBOURS as f64, 10.0, "how many of the nearest it avoids").whole(),
    Parameter::new("wall_horizon", "s", 0.01..=5.0, 0.3, "how far ahead it avoids walls"),
    Parameter::new("noise", "degrees", 0.0..=45.0, 2.0, "the random turn that breaks symmetry when it meets others"),
];

/// An agent keeps its random turn for about this long, in seconds, so that it acts instead of averaging out.
const NOISE_PERIOD: f32 = 1.0;

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new("orca", "optimal reciprocal collision avoidance", &PARAMETERS, |values| Orca {
        horizon: values.get("horizon"),
        range: values.get("range"),
        neighbours: values.get("neighbours") as usize,
        wall_horizon: values.get("wall_horizon"),
        noise: values.get("noise").to_radians(),
    })
}

#[derive(Clone, Copy)]
struct Orca {
    horizon: f32,
    range: f32,
    neighbours: usize,
    wall_horizon: f32,
    /// Radians.
    noise: f32,
}

impl AgentController for Orca {
    fn range(&self) -> f32 {
        self.range
    }

    /// The reach of the last neighbour search.
    fn memory(&self) -> usize {
        1
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        self.dispatch(batch, actions);
    }
}

impl BlockController for Orca {
    #[inline(always)]
    fn steer_blocks<V: Lanes>(self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let (scene, dt) = (batch.scene, batch.dt());
        let timing = Timing { horizon: self.horizon.max(dt), wall_horizon: self.wall_horizon.max(dt), dt };
        let mut senses = Senses::<V>::new(scene, self.neighbours, self.range);
        let (mut walls, mut solver) = (WallPlanes::new(), Solver::new());
        let mut people = [Plane::open(); MOST_NEIGHBOURS];
        let (mut blocks, noise) =
            (Blocks::of(batch), Noise::new(scene.clock.seed, scene.clock.step, (NOISE_PERIOD / dt) as u32));

        while let Some(own) = blocks.take::<V>(scene) {
            let stride = own.speed * V::splat(timing.wall_horizon);
            let reach = senses.look(&own, stride, own.recall(actions));
            walls.set(senses.walls(), timing);

            let turn = (noise.of(own.id) * V::splat(self.noise)).only(senses.has_company());
            let wish = Wish::new(own.preferred.combine(V::splat(1.0), turn), own.speed);
            let people = &mut people[..senses.others().len()];
            Plane::for_neighbours(people, &own, senses.others(), V::splat(scene.clearance), timing);
            own.walk(solver.solve(walls.all(), people, wish), reach, actions);
        }
    }
}
