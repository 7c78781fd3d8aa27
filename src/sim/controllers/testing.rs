//! Crowds to try a controller on, and what each of their members perceives, found by looking at everything.

use super::{AgentController, Setting};
use crate::sim::columns::{Body, Columns};
use crate::sim::events::Timeline;
use crate::sim::geometry::to_coord;
use crate::sim::grid::Grid;
use crate::sim::journey::Way;
use crate::sim::nav::wall_radius;
use crate::sim::simd::InstructionSet;
use crate::sim::simulation::Clock;
use crate::sim::world::{World, testing::cluttered_hall};
use crate::sim::{Parameter, ParameterValues, Random, steer::steer};
use geo::{Intersects, Line, LinesIter};
use glam::{DVec2, Vec2};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub position: Vec2,
    pub velocity: Vec2,
    pub preferred: Vec2,
    pub radius: f32,
    pub speed: f32,
}

impl Walker {
    pub fn goal(&self) -> Vec2 {
        self.position + 3.0 * self.preferred
    }
}

/// People of mixed sizes and speeds in a square about the origin, who may overlap only if `overlapping`.
pub(super) fn crowd(count: usize, density: f32, overlapping: bool, world: &World, random: &mut Random) -> Vec<Walker> {
    let (half, mut crowd) = (0.5 * (count as f32 / density).sqrt(), Vec::<Walker>::new());
    while crowd.len() < count {
        let position = Vec2::new(random.between(-half, half), random.between(-half, half));
        let (radius, speed) = (random.between(0.15, 0.25), random.between(0.8, 2.0));
        let is_apart = |other: &Walker| other.position.distance(position) > radius + other.radius;
        if world.contains(position)
            && world.walls.nearest(position, 0.1).is_none()
            && (overlapping || crowd.iter().all(is_apart))
        {
            let [velocity, preferred] = [0; 2].map(|_| random.in_disc() * speed);
            crowd.push(Walker { position, velocity, preferred, radius, speed });
        }
    }
    crowd
}

/// The defaults, with some `changes`.
pub(super) fn values(parameters: &[Parameter], changes: &[(&str, f64)]) -> ParameterValues {
    let change = |parameter: &Parameter| changes.iter().find(|(name, _)| *name == parameter.name).map(|it| it.1);
    ParameterValues(parameters.iter().map(|it| (it.name.clone(), change(it).unwrap_or(it.default))).collect())
}

/// One step of the real index and steer stages. Those with an even index are crowd 0, and the others crowd 1.
pub(super) struct Trial<'a> {
    world: &'a World,
    crowd: &'a [Walker],
    dt: f32,
    instruction_set: InstructionSet,
    /// What the neighbour search remembers from the step before.
    reach: f32,
}

impl<'a> Trial<'a> {
    pub fn new(world: &'a World, crowd: &'a [Walker], dt: f32) -> Self {
        Self { world, crowd, dt, instruction_set: InstructionSet::fastest(), reach: 0.0 }
    }

    /// What the controller proposes for each of the crowd.
    pub fn velocities(&self, controller: impl AgentController + 'static) -> Vec<Vec2> {
        let Self { world, crowd, dt, instruction_set, reach } = *self;
        let controllers = [Arc::new(controller) as Arc<dyn AgentController>];
        let mut agents = Columns::for_controllers(&controllers, false);
        for (id, walker @ &Walker { position, velocity, radius, speed, .. }) in (0..).zip(crowd) {
            let body = Body { radius, speed, id, crowd: id as u16 % 2, controller: 0 };
            let slot = agents.push(position, body, Default::default());
            (agents.motions[slot].velocity, agents.memory[slot * agents.memory_stride]) = (velocity, reach);
            (agents.journeys[slot].way, agents.journeys[slot].target) = (Way::Straight, walker.goal());
        }
        let mut grid = Grid::new(world.bounds);
        grid.sort(&mut agents);
        let preferred: Vec<Vec2> = agents.bodies.iter().map(|body| crowd[body.id as usize].preferred).collect();
        let setting = Setting {
            orders: &Default::default(),
            controllers: &controllers,
            view: None,
            walls: &world.walls,
            timeline: &Timeline::default(),
            origin: world.origin,
            clock: Clock { seed: 1, step: 0, dt },
            common_radius: Some(crowd[0].radius).filter(|&radius| crowd.iter().all(|it| it.radius == radius)),
            clearance: 0.0,
            instruction_set,
        };
        let (mut by_slot, mut by_id) = (Vec::new(), vec![Vec2::ZERO; crowd.len()]);
        steer(&setting, (&mut agents, &preferred, &grid), &Arc::default(), &mut by_slot);
        agents.bodies.iter().zip(by_slot).for_each(|(body, velocity)| by_id[body.id as usize] = velocity);
        by_id
    }
}

/// Tries crowds among walls, from a crush to a few who see hardly anyone.
pub(super) fn assert_same_bits_in_any_lanes(controller: impl AgentController + Copy + 'static) {
    for (count, density) in [(1500, 4.0), (300, 1.0), (100, 0.3), (15, 0.05)] {
        assert_same_bits_of_crowd(controller, count, density);
    }
}

/// Many of them are equally far apart, on one spot, or have nowhere to go.
fn assert_same_bits_of_crowd(controller: impl AgentController + Copy + 'static, count: usize, density: f32) {
    let mut random = Random::for_test(4);
    let world = cluttered_hall(20.0, 12, &mut random);
    let mut crowd = crowd(count, density, true, &world, &mut random);
    for walker in crowd.iter_mut().filter(|walker| walker.position.x < 0.0) {
        (walker.position, walker.velocity) = (walker.position.round(), Vec2::ZERO);
    }
    crowd.iter_mut().step_by(5).for_each(|walker| walker.preferred = Vec2::ZERO);
    let bits = |instruction_set, reach| {
        let trial = Trial { instruction_set, reach, ..Trial::new(&world, &crowd, 0.1) };
        bytemuck::cast_vec::<_, [u32; 2]>(trial.velocities(controller))
    };
    let expected = bits(InstructionSet::Portable, 0.0);
    assert!(expected.iter().flatten().all(|&bits| f32::from_bits(bits).is_finite()));
    for set in InstructionSet::available() {
        assert!([0.0, 0.1, 1.0].iter().all(|&reach| bits(set, reach) == expected), "{count} in {}", set.name());
    }
}

pub(super) fn assert_agreement(name: &str, pairs: &[(Vec2, Vec2)]) {
    let agreeing = pairs.iter().filter(|(ours, theirs)| ours.distance(*theirs) < 0.001).count();
    println!("{name}: {agreeing} of {} agree within 1 mm/s", pairs.len());
    assert!(agreeing * 1000 >= pairs.len() * 999, "{name}");
}

/// The others within `range` of one of the crowd, nearest first.
pub(super) fn in_range(crowd: &[Walker], index: usize, range: f32) -> impl Iterator<Item = Walker> {
    let distance = |other: usize| crowd[other].position.distance_squared(crowd[index].position);
    let mut near: Vec<usize> =
        (0..crowd.len()).filter(|&other| other != index && distance(other) < range * range).collect();
    near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    near.into_iter().map(|other| crowd[other])
}

pub(super) fn sees(world: &World, own: Walker, other: Walker) -> bool {
    let sight = Line::new(to_coord(own.position), to_coord(other.position));
    !world.floor.lines_iter().any(|wall| wall.intersects(&sight))
}

/// For each point of the outline that is nearer than the points beside it: the direction from it, and the gap to it.
pub(super) fn wall_points(world: &World, own: Walker) -> impl Iterator<Item = (DVec2, f64)> {
    let (position, mut closest) = (own.position.as_dvec2(), Vec::new());
    for ring in world.floor.iter().flat_map(|part| part.interiors().iter().chain([part.exterior()])) {
        let corners: Vec<DVec2> = ring.coords().map(|coord| coord.x_y().into()).take(ring.0.len() - 1).collect();
        for (index, &corner) in corners.iter().enumerate() {
            let [before, after] = [corners.len() - 1, 1].map(|turn| corners[(index + turn) % corners.len()] - corner);
            let (offset, share) = (position - corner, (position - corner).dot(after) / after.length_squared());
            if offset.dot(before) <= 0.0 && share <= 0.0 {
                closest.push(corner);
            } else if share > 0.0 && share < 1.0 && after.perp_dot(offset) > 0.0 {
                closest.push(corner + after * share);
            }
        }
    }
    let radius = f64::from(wall_radius(own.radius));
    closest.into_iter().map(move |point| ((position - point).normalize(), position.distance(point) - radius))
}

/// The velocities `v` with `normal · v >= offset`.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub normal: DVec2,
    pub offset: f64,
}

/// Tries every point that could be the optimum.
pub(super) fn nearest_allowed(planes: &[HalfPlane], target: DVec2, speed: f64) -> Option<DVec2> {
    let mut points = vec![target.clamp_length_max(speed)];
    for (count, plane) in planes.iter().enumerate() {
        let (foot, along) = (plane.normal * plane.offset, plane.normal.perp());
        let half_chord = (speed * speed - plane.offset * plane.offset).sqrt();
        let crossings =
            planes[..count].iter().map(|other| (other.offset - other.normal.dot(foot)) / other.normal.dot(along));
        points.extend(
            [target.dot(along), half_chord, -half_chord].into_iter().chain(crossings).map(|at| foot + along * at),
        );
    }
    let is_allowed = |point: &DVec2| {
        point.length() <= speed + 1e-12 && planes.iter().all(|it| it.normal.dot(*point) >= it.offset - 1e-12)
    };
    points.into_iter().filter(is_allowed).min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
}
