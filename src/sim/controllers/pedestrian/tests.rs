use super::{PARAMETERS, Pedestrian, reference};
use crate::sim::Random;
use crate::sim::controllers::testing::*;
use crate::sim::world::testing::cluttered_hall;
use glam::Vec2;

fn model() -> Pedestrian {
    Pedestrian::new(&values(&PARAMETERS, &[]))
}

#[test]
fn agrees_with_the_plain_version() {
    let (mut random, mut pairs) = (Random::for_test(1), Vec::new());
    for (density, dt) in [(0.3, 0.1), (1.0, 0.05), (2.0, 0.01), (3.0, 0.1), (4.0, 0.05)] {
        let world = cluttered_hall(60.0, 40, &mut random);
        let mut crowd = crowd(600, density, false, &world, &mut random);
        crowd.iter_mut().step_by(7).for_each(|walker| walker.preferred = Vec2::ZERO);
        let ours = Trial::new(&world, &crowd, dt).velocities(model()).into_iter().enumerate();
        let plain = |index| reference::new_velocity(model(), dt.into(), &world, &crowd, index);
        pairs.extend(ours.map(|(index, ours)| (ours, plain(index))));
    }
    assert_agreement("pedestrian", &pairs);
}

#[test]
fn tied_and_stacked_agents_get_the_same_bits_in_any_lanes_from_any_reach() {
    assert_same_bits_in_any_lanes(model());
}
