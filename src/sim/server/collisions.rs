//! The strict check: no two bodies come to overlap, and no overlap deepens.
//!
//! 1. A move is refused if its target overlaps anyone where they stand.
//! 2. Of the rest, it is refused if its target overlaps that of another of them with a better rank.
//!
//! Neither depends on the order in which moves are checked, nor on anyone beyond [`reach`].

use super::rank;
use crate::sim::columns::{Columns, batch_size};
use crate::sim::geometry::Bounds;
use crate::sim::grid::Grid;
use crate::sim::simulation::Clock;
use glam::Vec2;
use rayon::prelude::*;

/// How far apart two can be, and the one still decide the other's move, for a largest radius and a longest move.
pub(super) fn reach(radius: f32, stride: f32) -> f32 {
    4.0 * radius + 3.0 * stride
}

#[derive(Clone, Copy, Default)]
struct Move {
    start: Vec2,
    target: Vec2,
    radius: f32,
}

impl Move {
    /// The squared distance below which it comes too close to another. For itself, that is 0.
    #[inline]
    fn limit(&self, other: &Self) -> f32 {
        let (touching, now) = ((self.radius + other.radius).powi(2), self.start.distance_squared(other.start));
        if now < touching { now } else { touching }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Prospect {
    #[default]
    Clear,
    Blocked,
    /// Another's target is in the way.
    Contested,
}

#[derive(Default)]
pub(super) struct Collisions {
    moves: Vec<Move>,
    prospects: Vec<Prospect>,
}

impl Collisions {
    /// Notes on each ticket whether the move is refused, and then stops those that are.
    pub fn check(&mut self, agents: &mut Columns, grid: &Grid, velocities: &mut [Vec2], clock: Clock) {
        let (Self { moves, prospects }, size) = (self, batch_size(agents.len()));
        let (mut radius, mut stride) = (0.0_f32, 0.0_f32);
        moves.clear();
        moves.extend(agents.motions.iter().zip(&agents.bodies).zip(&*velocities).map(|((motion, body), velocity)| {
            (radius, stride) = (radius.max(body.radius), stride.max(velocity.length_squared()));
            Move { start: motion.position, target: motion.position + velocity * clock.dt, radius: body.radius }
        }));
        let margin = radius + stride.sqrt() * clock.dt + 0.002;
        let around = |own: &Move| Bounds::around(own.target, own.radius + margin);

        prospects.resize(moves.len(), Prospect::Clear);
        prospects.par_iter_mut().zip(&*moves).with_min_len(size).for_each(|(prospect, own)| {
            let (mut is_blocked, mut is_contested, bounds) = (false, false, around(own));
            for slots in grid.stretches(bounds).filter(|_| own.target != own.start) {
                for other in &moves[slots] {
                    is_blocked |= own.target.distance_squared(other.start) < own.limit(other);
                    is_contested |= own.target.distance_squared(other.target) < own.limit(other);
                }
            }
            *prospect = if is_blocked {
                Prospect::Blocked
            } else if is_contested {
                Prospect::Contested
            } else {
                Prospect::Clear
            };
        });

        let rank_of = |slot: usize| rank(clock, agents.bodies[slot].id);
        let is_outranked = |slot: usize| {
            let own = &moves[slot];
            grid.slots_near(around(own)).any(|other| {
                own.target.distance_squared(moves[other].target) < own.limit(&moves[other])
                    && prospects[other] == Prospect::Contested
                    && rank_of(other) < rank_of(slot)
            })
        };
        let verdicts = agents.tickets.par_iter_mut().zip(velocities).enumerate().with_min_len(size);
        verdicts.filter(|(_, (ticket, _))| !ticket.is_passed_over).for_each(|(slot, (ticket, velocity))| {
            let prospect = prospects[slot];
            ticket.was_refused = prospect == Prospect::Blocked || prospect == Prospect::Contested && is_outranked(slot);
            if ticket.was_refused {
                *velocity = Vec2::ZERO;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::columns::Body;

    #[test]
    fn it_refuses_what_the_rule_refuses_when_every_pair_is_tried() {
        for seed in 0..6 {
            let (mut random, clock) = (Random::for_test(seed), Clock { seed, step: 7, dt: 0.25 });
            let (mut agents, mut grid) =
                (Columns::for_controllers(&[], true), Grid::new(Bounds::around(Vec2::ZERO, 20.0)));
            for id in 1..=400 {
                let body = Body { radius: random.between(0.1, 0.3), id, ..Body::default() };
                agents.push(random.in_disc() * (6.0 + 2.0 * seed as f32), body, Default::default());
            }
            grid.sort(&mut agents);
            let mut velocities =
                Vec::from_iter((0..400).map(|it| random.in_disc() * if it % 9 == 0 { 0.0 } else { 2.0 }));

            let start = |it: usize| agents.motions[it].position;
            let target = |it: usize| start(it) + velocities[it] * clock.dt;
            let worsens = |a: usize, b: usize, there: Vec2| {
                let gap = target(a).distance(there);
                gap < agents.bodies[a].radius + agents.bodies[b].radius && gap < start(a).distance(start(b))
            };
            let survives = Vec::from_iter((0..400).map(|a| (0..400).all(|b| !worsens(a, b, start(b)))));
            let rank_of = |it: usize| rank(clock, agents.bodies[it].id);
            let loses = |a: usize| (0..400).any(|b| survives[b] && rank_of(b) < rank_of(a) && worsens(a, b, target(b)));
            let expected = Vec::from_iter((0..400).map(|a| velocities[a] != Vec2::ZERO && (!survives[a] || loses(a))));
            assert!((0..400).any(|a| survives[a] && expected[a]) && expected.contains(&false));

            Collisions::default().check(&mut agents, &grid, &mut velocities, clock);
            assert_eq!(Vec::from_iter(agents.tickets.iter().map(|it| it.was_refused)), expected, "seed {seed}");
        }
    }
}
