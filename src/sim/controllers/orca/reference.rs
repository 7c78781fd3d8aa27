//! ORCA for one agent at a time, in `f64`, written to be plainly right: it looks at every other agent and every wall,
//! and solves its programs by trying every point that could be the optimum.

use super::Orca;
use crate::sim::controllers::testing::{HalfPlane, Walker, in_range, nearest_allowed, sees, wall_points};
use crate::sim::world::World;
use glam::{DVec2, Vec2};

pub(super) fn new_velocity(orca: &Orca, dt: f64, world: &World, crowd: &[Walker], index: usize) -> Vec2 {
    let own = crowd[index];
    let seen = in_range(crowd, index, orca.range).filter(|&other| sees(world, own, other)).take(orca.neighbours);
    let people: Vec<HalfPlane> = seen.map(|other| avoid_person(own, other, orca.horizon.into(), dt)).collect();
    let walls = avoid_walls(own, world, orca.wall_horizon.into());

    // Where nothing is allowed, all people give way by the same least depth.
    let solve = |depth: f64| {
        let relaxed = people.iter().map(|plane| HalfPlane { offset: plane.offset - depth, ..*plane });
        nearest_allowed(
            &relaxed.chain(walls.iter().copied()).collect::<Vec<_>>(),
            own.preferred.as_dvec2(),
            own.speed.into(),
        )
    };
    let best = solve(0.0).or_else(|| {
        let (mut too_little, mut enough) = (0.0, 64.0);
        for _ in 0..42 {
            let middle = 0.5 * (too_little + enough);
            *(if solve(middle).is_some() { &mut enough } else { &mut too_little }) = middle;
        }
        solve(enough)
    });
    best.expect("walls allow standing still").as_vec2()
}

fn avoid_person(own: Walker, other: Walker, horizon: f64, dt: f64) -> HalfPlane {
    let (apart, closing) = ((other.position - own.position).as_dvec2(), (own.velocity - other.velocity).as_dvec2());
    let radii = f64::from(own.radius + other.radius);
    let overlap = apart.length() <= radii;
    let time = if overlap { dt } else { horizon };

    // Points of the velocity obstacle's outline with their outward normals, of which the nearest counts.
    let (centre, mut outline) = (apart / time, Vec::new());
    let outward = (closing - centre).normalize();
    if overlap || outward.dot(apart) < -radii {
        outline.push((centre + outward * radii / time, outward));
    }
    for side in [1.0, -1.0].into_iter().filter(|_| !overlap) {
        let leg = DVec2::from_angle(side * (radii / apart.length()).asin()).rotate(apart.normalize());
        outline.push((leg * closing.dot(leg).max(centre.dot(leg)), leg.perp() * side));
    }
    let (point, normal) =
        outline.into_iter().min_by(|a, b| a.0.distance(closing).total_cmp(&b.0.distance(closing))).unwrap();
    HalfPlane { normal, offset: normal.dot(own.velocity.as_dvec2() + 0.5 * (point - closing)) }
}

fn avoid_walls(own: Walker, world: &World, horizon: f64) -> Vec<HalfPlane> {
    let planes = wall_points(world, own).map(|(normal, gap)| HalfPlane { normal, offset: -gap.max(0.0) / horizon });
    planes.filter(|plane| -plane.offset < own.speed.into()).collect()
}
