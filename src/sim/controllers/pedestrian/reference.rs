//! The equations of `docs/pedestrian.md` for one walker at a time, in `f64`. It has not yet faced any way, and is patient.

use super::{NEIGHBOURS, Pedestrian};
use crate::sim::controllers::testing::{HalfPlane, Walker, in_range, nearest_allowed, sees, wall_points};
use crate::sim::world::World;
use glam::{DVec2, Vec2};

struct Neighbour {
    apart: DVec2,
    towards: DVec2,
    velocity: DVec2,
    radii: f64,
    gap: f64,
    opposition: f64,
    ahead: f64,
    leads: bool,
    rests: bool,
}

struct View {
    preferred: DVec2,
    route: DVec2,
    turn: f64,
    company: Vec<Neighbour>,
    /// The direction from each, and the gap to it.
    walls: Vec<(DVec2, f64)>,
}

pub(super) fn new_velocity(model: Pedestrian, dt: f64, world: &World, crowd: &[Walker], index: usize) -> Vec2 {
    let own = crowd[index];
    let seen = in_range(crowd, index, model.range).filter(|&other| sees(world, own, other)).take(NEIGHBOURS);
    let view = View {
        preferred: own.preferred.as_dvec2(),
        route: route(own),
        turn: turn(own),
        company: seen.map(|other| meet(own, other)).collect(),
        walls: wall_points(world, own).collect(),
    };
    let heading = view.heading();
    let wish = view.yielded(heading * view.speed(heading, model, dt), dt);

    let (usual, velocity) = (f64::from(own.speed), own.velocity.as_dvec2());
    let (fastest, contact_time) = (usual.max(1.0).min(1.29 * usual), (2.0 * dt).max(0.1));
    let eased = velocity.lerp(wish.clamp_length_max(fastest), (dt / 0.12).min(1.0));
    let gaps = view.company.iter().map(|other| (-other.towards, other.gap + 0.02)).chain(view.walls.iter().copied());
    let planes = Vec::from_iter(gaps.map(|(normal, gap)| HalfPlane { normal, offset: -gap.max(0.0) / contact_time }));
    nearest_allowed(&planes, eased, fastest).expect("standing is allowed").as_vec2()
}

fn route(walker: Walker) -> DVec2 {
    walker.preferred.as_dvec2().normalize_or_zero()
}

fn turn(walker: Walker) -> f64 {
    if walker.preferred == Vec2::ZERO { f64::INFINITY } else { walker.position.distance(walker.goal()).into() }
}

fn meet(own: Walker, other: Walker) -> Neighbour {
    let (apart, radii) = ((other.position - own.position).as_dvec2(), f64::from(own.radius + other.radius));
    let (opposition, lead) = ((1.0 - route(own).dot(route(other))) / 2.0, (route(own) + route(other)).dot(apart) / 2.0);
    let is_in_line = (turn(own) + turn(other)).is_finite() && opposition <= 0.3 && lead.abs() > 0.001;
    let has_other_goal = (turn(own) - turn(other) - lead).abs() > 0.3;
    Neighbour {
        apart,
        towards: apart.normalize(),
        velocity: other.velocity.as_dvec2(),
        radii,
        gap: apart.length() - radii,
        opposition,
        ahead: apart.normalize().dot(route(own)).max(0.0),
        leads: if is_in_line && has_other_goal { lead > 0.0 } else { turn(other) < turn(own) },
        rests: turn(other).is_infinite(),
    }
}

fn share(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

impl View {
    fn sum(&self, term: impl Fn(&Neighbour) -> f64) -> f64 {
        self.company.iter().map(term).sum()
    }

    fn heading(&self) -> DVec2 {
        let dodges: DVec2 = self.company.iter().map(|other| self.dodge(other)).sum();
        let oncomers = self.sum(|it| if it.rests { 0.0 } else { it.ahead * share(2.0 * it.opposition - 1.0) });
        let elbows = self.sum(|it| share(1.0 - it.gap / 0.5).powi(2) * self.route.perp_dot(it.towards));
        let right = 0.18 * oncomers + 0.5 * elbows * self.turn.min(1.0);
        let mut heading = (self.route + dodges - right * self.route.perp()).normalize_or_zero();

        for other in self.company.iter().rev().filter(|other| other.leads) {
            let (course, speed) = other.velocity.normalize_and_length();
            let (across, along) = (course.perp_dot(other.apart), course.dot(other.apart));
            let inward = course.perp() * (across / 0.05).clamp(-1.0, 1.0);
            let allowed = ((across.abs() - other.radii - 0.25) / 2.0).max(0.0);
            let weight = share((speed - 0.15) / 0.2)
                * share(2.0 - 4.0 * other.opposition)
                * share(3.0 - 2.0 * along.abs())
                * share((across.abs() / other.radii - 0.2) / 0.33)
                * share(1.0 - 4.0 * oncomers);
            heading -= inward * (heading.dot(inward) - allowed).max(0.0) * weight;
        }
        heading = heading.normalize_or_zero();
        for &(away, gap) in &self.walls {
            heading += away * (self.route.dot(away).min(0.0) - heading.dot(away)).max(0.0) * share(1.0 - gap / 0.2);
        }
        heading.normalize_or_zero()
    }

    fn dodge(&self, other: &Neighbour) -> DVec2 {
        let (course, speed) = (self.preferred - other.velocity).normalize_and_length();
        let along = other.apart.dot(course);
        if other.ahead <= 0.0 || along <= 0.0 || speed <= 0.05 || other.gap >= self.turn {
            return DVec2::ZERO;
        }
        let (miss, time) = (course.perp_dot(other.apart) + 0.06 * other.opposition, (along - other.radii) / speed);
        let strength = (0.12 + 1.88 * other.opposition) * share(1.0 - miss.abs() / (other.radii + 0.15));
        -course.perp() * strength * share(1.0 - time / 6.0).powi(2) * (miss / 0.05).clamp(-1.0, 1.0)
    }

    fn speed(&self, facing: DVec2, model: Pedestrian, dt: f64) -> f64 {
        let crowd = self.sum(|it| it.ahead * (1.0 - it.opposition) * (1.0 - it.gap).max(0.0));
        let time_gap = f64::from(model.time_gap) + f64::from(model.crowding) * crowd;
        let limits = self.company.iter().filter(|other| facing.dot(other.apart) > 0.0).map(|other| {
            let seconds = (0.15 * other.opposition + (1.0 - other.opposition) * time_gap).max(dt);
            let aside = (facing.perp_dot(other.apart).abs() - 0.1 * other.radii).max(0.0);
            let insistence = if other.leads || other.rests { 0.0 } else { 0.5 };
            other.gap.max(0.0) / seconds + 1.3 * aside.powi(2) / (other.radii * facing.dot(other.apart)) + insistence
        });
        let leaders = self.company.iter().filter(|other| other.leads && other.ahead > 0.0);
        let fading = leaders.map(|other| share((other.gap + 0.02) / 0.08)).fold(1.0, f64::min);
        limits.fold(self.preferred.length(), f64::min) * fading
    }

    fn yielded(&self, mut wish: DVec2, dt: f64) -> DVec2 {
        for &(away, gap) in self.walls.iter().filter(|_| self.turn.is_finite()) {
            wish += away * 5.0 * (0.03 - gap).clamp(0.0, 0.08);
        }
        for other in self.company.iter().rev().filter(|other| other.leads) {
            wish -= other.towards * (wish.dot(other.towards) - (other.gap - 0.03) / dt.max(0.2)).max(0.0);
        }
        if self.turn.is_finite() {
            return wish;
        }
        for other in self.company.iter().filter(|other| other.rests) {
            wish += other.towards * (other.gap + 0.005).min(0.0) / dt.max(0.2);
        }
        if wish.length() > 0.005 { wish } else { DVec2::ZERO }
    }
}
