use super::field::{Field, Guidance};
use super::march::March;
use super::*;
use crate::sim::Random;
use crate::sim::geometry::to_vec2;
use crate::sim::world::World;
use crate::sim::world::testing::*;
use geo::{CoordsIter, Rotate};
use glam::Vec2;
use std::sync::Arc;

fn guidance(world: &Arc<World>, radius: f32, goal: Vec2) -> impl Fn(Vec2) -> Option<Guidance> + use<> {
    let site = Site::new(world.clone(), radius);
    let mesh = site.graded();
    let seed = Field::seed(mesh, &world.walls, mesh.locate(goal, None, &world.walls), std::iter::empty());
    let field = March::at_once(seed, &site);
    move |position| field.guide(site.graded(), position, &site.graded().locate(position, None, &site.world.walls)?)
}

/// Exact shortest distances to `goal`, through a visibility graph of the corners of the free space.
fn shortest_distances(world: &World, radius: f32, goal: Vec2) -> impl Fn(Vec2) -> f32 {
    let corners: Vec<Vec2> =
        [goal].into_iter().chain(free_space(&world.floor, radius).coords_iter().map(to_vec2)).collect();
    let leg =
        move |from: Vec2, to| if world.walls.is_clear(from, to, radius) { from.distance(to) } else { f32::INFINITY };
    let (mut distances, mut open) = (vec![f32::INFINITY; corners.len()], (0..corners.len()).collect::<Vec<_>>());
    distances[0] = 0.0;
    while let Some(place) = (0..open.len()).min_by(|&a, &b| distances[open[a]].total_cmp(&distances[open[b]])) {
        let nearest = open.swap_remove(place);
        for &other in &open {
            distances[other] = distances[other].min(distances[nearest] + leg(corners[nearest], corners[other]));
        }
    }
    move |start| {
        corners.iter().zip(&distances).map(|(&corner, rest)| leg(start, corner) + rest).fold(f32::INFINITY, f32::min)
    }
}

#[test]
fn distances_match_a_visibility_graph_in_a_room_and_on_a_large_site() {
    for (seed, side) in [(1, 20.0), (2, 20.0), (3, 60.0), (4, 700.0)] {
        let mut random = Random::for_test(seed);
        let world = Arc::new(cluttered_hall(side, 16, &mut random));
        let goal = free_point(&world, 0.25, &mut random);
        let (guide, exact) = (guidance(&world, 0.2, goal), shortest_distances(&world, 0.2, goal));
        let mut errors = Vec::new();
        for start in (0..200).map(|_| free_point(&world, 0.25, &mut random)) {
            assert_eq!(guide(start).is_some(), exact(start).is_finite(), "seed {seed}, from {start}");
            let far_enough = guide(start).filter(|found| found.distance > 0.1 * side as f32);
            errors.extend(far_enough.map(|found| (found.distance / exact(start) - 1.0).abs()));
        }
        let (mean, worst) =
            (errors.iter().sum::<f32>() / errors.len() as f32, errors.iter().copied().fold(0.0, f32::max));
        println!("{side} m across: mean error {:.2} %, worst {:.2} %", 100.0 * mean, 100.0 * worst);
        assert!(mean < 0.005 && worst < 0.02);
    }
}

/// Whether following the directions gets to the goal by a way that is hardly longer than the `shortest`.
fn arrives(guide: impl Fn(Vec2) -> Option<Guidance>, start: Vec2, goal: Vec2, shortest: f32) -> bool {
    const STRIDE: f32 = 0.05;
    let track = std::iter::successors(Some(start), |&at| Some(at + guide(at)?.direction * STRIDE));
    track.take(((1.02 * shortest + 0.2) / STRIDE) as usize).any(|at| at.distance(goal) < 0.1)
}

#[test]
fn following_the_directions_is_as_short_as_the_exact_path() {
    for (seed, side) in (10..40).zip([20.0, 60.0, 700.0].into_iter().cycle()) {
        let mut random = Random::for_test(seed);
        let world = Arc::new(cluttered_hall(side, 16, &mut random));
        let goal = free_point(&world, 0.25, &mut random);
        let (guide, exact) = (guidance(&world, 0.2, goal), shortest_distances(&world, 0.2, goal));
        for start in (0..8).map(|_| free_point(&world, 0.25, &mut random)).filter(|&start| exact(start).is_finite()) {
            assert!(arrives(&guide, start, goal, exact(start)), "seed {seed}, from {start}");
        }
    }
}

#[test]
fn the_coarser_field_of_an_intricate_plan_keeps_the_ways_short() {
    let mut random = Random::for_test(1);
    let room = cluttered_hall(20.0, 16, &mut random);
    let post = |number: u32| {
        let (x, y) = (f64::from(number % 75) * 2.0 + 21.0, f64::from(number / 75) * 2.0 + 1.0);
        block(x, y, x + 0.4, y + 0.4).exterior().clone()
    };
    let forest = geo::Polygon::new(block(20.0, 0.0, 171.0, 151.0).exterior().clone(), (0..75 * 75).map(post).collect());
    let both = Arc::new(World::new(room.origin, &room.floor.iter().cloned().chain([forest]).collect()));
    assert!(free_space(&both.floor, 0.2).coords_count() > site::INTRICATE);

    let goal = free_point(&room, 0.25, &mut random);
    let (guide, exact) = (guidance(&both, 0.2, goal), shortest_distances(&room, 0.2, goal));
    let starts = (0..100).map(|_| free_point(&room, 0.25, &mut random));
    let starts = Vec::from_iter(starts.filter(|&start| (2.0..f32::INFINITY).contains(&exact(start))));
    assert!(starts.len() > 50);
    for start in starts {
        assert!((guide(start).unwrap().distance / exact(start) - 1.0).abs() < 0.02, "from {start}");
        assert!(arrives(&guide, start, goal, exact(start)), "from {start}");
    }
}

/// A hall divided by a centimetre-thin wall with a gate in its middle, turned by `degrees`.
fn gated_hall(side: f64, gate: f64, degrees: f64) -> Arc<World> {
    let halves = [block(-0.005, gate / 2.0, 0.005, side), block(-0.005, -side, 0.005, -gate / 2.0)];
    Arc::new(hall(side, &halves.map(|half| half.rotate_around_point(degrees, (0.0, 0.0).into()))))
}

#[test]
fn a_gate_is_open_to_just_those_who_fit_at_any_angle() {
    for (side, degrees) in [(20.0, 0.0), (20.0, 17.0), (20.0, 45.0), (700.0, 63.0)] {
        let (world, across) = (gated_hall(side, 0.5, degrees), Vec2::from_angle(degrees.to_radians() as f32));
        for (radius, fits) in [(0.05, true), (0.2, true), (0.24, true), (0.26, false)] {
            let found = guidance(&world, radius, across * 3.0)(across.rotate(Vec2::new(-0.3, 4.0)));
            assert_eq!(found.is_some(), fits, "radius {radius} at {degrees} degrees");
            assert!(
                found.is_none_or(|found| (6.6..7.4).contains(&found.distance)),
                "{:?}",
                found.map(|it| it.distance)
            );
        }
    }
}

#[test]
fn routes_go_straight_through_the_whole_width_of_a_door() {
    for degrees in [0.0, 30.0] {
        let (world, across) = (gated_hall(200.0, 1.2, degrees), Vec2::from_angle(degrees.to_radians() as f32));
        let guide = guidance(&world, 0.2, across * 80.0);
        for (before, aside) in
            [0.0, 0.5, 2.0].into_iter().flat_map(|before| [-0.35, -0.2, 0.0, 0.35].map(|aside| (before, aside)))
        {
            let turn = guide(across.rotate(Vec2::new(-before, aside))).unwrap().direction.angle_to(across).to_degrees();
            assert!(turn.abs() < 6.0, "{turn} degrees at {before} m before the door and {aside} m aside");
        }
    }
}

#[test]
fn bodies_that_are_a_multiple_of_the_size_step_keep_their_radius() {
    assert!((3..=100).map(|class| class as f32 / 50.0).all(|radius| (wall_radius(radius) - radius).abs() < 1e-6));
    assert!((wall_radius(0.259) - 0.24).abs() < 1e-6);
}
