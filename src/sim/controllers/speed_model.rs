//! The collision-free speed model: neighbours turn a walker, and the nearest one in its way sets its speed.
//!
//! Tordeux, Chraibi and Seyfried, "Collision-free speed model for pedestrian dynamics", Traffic and Granular Flow '15.

use super::block::{BlockController, Blocks};
use super::forces::{LAST_FALLOFF, falling_off};
use super::nearest::MOST_NEIGHBOURS;
use super::senses::Senses;
use super::{Actions, AgentController, Batch};
use crate::sim::simd::Lanes;
use crate::sim::{ControllerKind, Parameter, ParameterValues};

const PARAMETERS: [Parameter; 7] = [
    Parameter::new("time_gap", "s", 0.1..=10.0, 1.0, "how long it takes to walk up to whoever is in its way (T)"),
    Parameter::new("strength", "", 0.0..=100.0, 5.0, "how much someone that it just touches turns it (a)"),
    Parameter::new("falloff", "m", 0.01..=1.0, 0.1, "the gap over which that falls by a factor of e (D)"),
    Parameter::new("wall_strength", "", 0.0..=100.0, 5.0, "how much a wall that it just touches turns it"),
    Parameter::new("wall_falloff", "m", 0.01..=1.0, 0.02, "the gap over which that falls by a factor of e"),
    Parameter::new("range", "m", 0.1..=20.0, 3.0, "how far it looks for people"),
    Parameter::new("neighbours", "", 1.0..=MOST_NEIGHBOURS as f64, 20.0, "how many of the nearest it heeds").whole(),
];

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new("speed-model", "Tordeux's collision-free speed model", &PARAMETERS, SpeedModel::new)
}

#[derive(Clone, Copy)]
struct SpeedModel {
    time_gap: f32,
    strength: f32,
    falloff: f32,
    wall_strength: f32,
    wall_falloff: f32,
    range: f32,
    neighbours: usize,
}

impl SpeedModel {
    fn new(values: &ParameterValues) -> Self {
        Self {
            time_gap: values.get("time_gap"),
            strength: values.get("strength"),
            falloff: values.get("falloff"),
            wall_strength: values.get("wall_strength"),
            wall_falloff: values.get("wall_falloff"),
            range: values.get("range"),
            neighbours: values.get("neighbours") as usize,
        }
    }
}

impl AgentController for SpeedModel {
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

impl BlockController for SpeedModel {
    #[inline(always)]
    fn steer_blocks<V: Lanes>(self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let (mut senses, mut blocks) = (Senses::<V>::new(batch.scene, self.neighbours, self.range), Blocks::of(batch));
        while let Some(own) = blocks.take::<V>(batch.scene) {
            let reach = senses.look(&own, V::splat(LAST_FALLOFF * self.wall_falloff), own.recall(actions));

            let mut heading = own.preferred.direction();
            for other in senses.others() {
                let distance = other.apart.length();
                let repulsion = V::splat(self.strength) * falling_off(distance - other.radii, self.falloff);
                heading = heading - (other.apart * (repulsion / distance)).only(other.is_seen);
            }
            for wall in senses.walls() {
                let repulsion = V::splat(self.wall_strength) * falling_off(wall.gap, self.wall_falloff);
                heading = heading + (wall.away * repulsion).only(wall.lanes);
            }
            let heading = heading.direction();

            let mut speed = own.preferred.length();
            for other in senses.others() {
                let is_ahead = other.is_seen & !heading.dot(other.apart).lt(V::zero());
                let is_in_the_way = is_ahead & !other.radii.lt(heading.cross(other.apart).magnitude());
                let allowed = (other.apart.length() - other.radii) * V::splat(1.0 / self.time_gap);
                speed = V::select(is_in_the_way, allowed.min(speed), speed);
            }
            own.walk(heading * speed.max(V::zero()), reach, actions);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::controllers::testing::*;
    use crate::sim::world::{World, testing::*};
    use glam::Vec2;

    fn model() -> SpeedModel {
        SpeedModel::new(&values(&PARAMETERS, &[("neighbours", 30.0)]))
    }

    /// The paper's equations, with everyone in range.
    fn published(world: &World, crowd: &[Walker], index: usize) -> Vec2 {
        let own = crowd[index];
        let others = Vec::from_iter(in_range(crowd, index, 3.0).filter(|&other| sees(world, own, other)));
        let spacing = |other: &Walker| {
            let (away, distance) = (own.position - other.position).as_dvec2().normalize_and_length();
            (away, distance, f64::from(own.radius + other.radius))
        };
        let people = others.iter().map(spacing).map(|(away, s, l)| away * 5.0 * ((l - s) / 0.1).exp());
        let walls = wall_points(world, own).map(|(away, gap)| away * 5.0 * (-gap / 0.02).min(4.0).exp());
        let e = people.chain(walls).fold(own.preferred.as_dvec2().normalize(), |sum, it| sum + it).normalize();
        let in_front =
            others.iter().map(spacing).filter(|&(away, s, l)| e.dot(away) <= 0.0 && e.perp_dot(away).abs() <= l / s);
        let speed = in_front.map(|(_, s, l)| (s - l).max(0.0)).fold(own.preferred.length().into(), f64::min);
        (e * speed).as_vec2()
    }

    #[test]
    fn agrees_with_the_published_equations() {
        let (mut random, mut pairs) = (Random::for_test(1), Vec::new());
        for density in [0.2, 0.5, 1.0, 2.0, 3.0] {
            let world = cluttered_hall(60.0, 40, &mut random);
            let crowd = crowd(600, density, false, &world, &mut random);
            let ours = Trial::new(&world, &crowd, 0.05).velocities(model()).into_iter().enumerate();
            pairs.extend(ours.map(|(index, ours)| (ours, published(&world, &crowd, index))));
        }
        assert_agreement("speed-model", &pairs);
    }

    #[test]
    fn tied_and_stacked_agents_get_the_same_bits_in_any_lanes_from_any_reach() {
        assert_same_bits_in_any_lanes(model());
    }
}
