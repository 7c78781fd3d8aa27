//! Answers the motion actions of one server's agents.

use super::collisions::{self, Collisions};
use super::motion::{MotionCheck, Trimming, UNCHANGED};
use super::{Rules, top_speed};
use crate::sim::cluster::Cycle;
use crate::sim::columns::{Columns, batch_size};
use crate::sim::controllers::Setting;
use crate::sim::geometry::Bounds;
use crate::sim::grid::Grid;
use crate::sim::simulation::Clock;
use crate::sim::terrain::balk;
use glam::Vec2;
use rayon::prelude::*;

#[derive(Default)]
pub(in crate::sim) struct Referee {
    trimmed: usize,
    /// What was proposed, if the check is strict.
    wanted: Vec<Vec2>,
    collisions: Collisions,
}

impl Referee {
    /// How far round its own agents a server must see for its verdicts to be right, in metres.
    pub fn reach(rules: &Rules, agents: &Columns, dt: f32) -> f32 {
        let bodies = agents.bodies.iter().filter(|_| rules.is_strict);
        let (radius, speed) = bodies.fold((0.0, 0.0), |(r, s), body| (body.radius.max(r), top_speed(body).max(s)));
        collisions::reach(radius, speed * dt)
    }

    /// Cuts each move to the top speed, and slides it along the walls.
    pub fn trim(
        &mut self,
        rules: &Rules,
        agents: &Columns,
        grid: &Grid,
        setting: &Setting<'_>,
        velocities: &mut [Vec2],
    ) {
        let (walls, dt) = (setting.walls, setting.clock.dt);
        if rules.is_strict {
            velocities.clone_into(&mut self.wanted);
        }
        let size = batch_size(agents.len());
        let batches =
            (agents.motions.par_chunks(size), agents.bodies.par_chunks(size), velocities.par_chunks_mut(size));
        let trimmed = batches.into_par_iter().map(|(motions, bodies, velocities)| {
            let (check, mut changed) = (MotionCheck::new(walls, dt), 0);
            setting.instruction_set.run(Trimming { check, motions, bodies, velocities, changed: &mut changed });
            changed
        });
        self.trimmed = trimmed.sum();
        if rules.is_strict {
            slide_the_refused(agents, grid, setting, velocities);
        }
    }

    /// Then refuses the moves that collide, and those onto deadly ground. Returns how many were trimmed or refused.
    pub fn decide(&mut self, cycle: &Cycle<'_>, agents: &mut Columns, grid: &Grid, velocities: &mut [Vec2]) -> u64 {
        let clock = cycle.setting.clock;
        self.refuse_collisions(cycle.rules, agents, grid, clock, velocities)
            + balk(cycle.dangers, agents, grid, clock.dt, velocities)
    }

    fn refuse_collisions(
        &mut self,
        rules: &Rules,
        agents: &mut Columns,
        grid: &Grid,
        clock: Clock,
        velocities: &mut [Vec2],
    ) -> u64 {
        if !rules.is_strict {
            return self.trimmed as u64;
        }
        self.collisions.check(agents, grid, velocities, clock);
        let moves =
            agents.tickets.iter().zip(self.wanted.iter().zip(&*velocities)).filter(|(it, _)| !it.is_passed_over);
        moves.filter(|(it, (wanted, allowed))| it.was_refused || !wanted.abs_diff_eq(**allowed, UNCHANGED)).count()
            as u64
    }
}

/// Someone who was refused would ask for the same move for ever, so their next slides along the bodies in its way.
fn slide_the_refused(agents: &Columns, grid: &Grid, setting: &Setting<'_>, velocities: &mut [Vec2]) {
    let widest = agents.bodies.iter().map(|body| body.radius).fold(0.0, f32::max);
    let moves = velocities.par_iter_mut().zip(&agents.tickets).enumerate().with_min_len(batch_size(agents.len()));
    let refused = moves.filter(|(_, (_, ticket))| ticket.was_refused && !ticket.is_passed_over);
    let scratch = || (MotionCheck::new(setting.walls, setting.clock.dt), Vec::new());
    refused.for_each_init(scratch, |(check, others), (slot, (velocity, _))| {
        let (position, body) = (agents.motions[slot].position, &agents.bodies[slot]);
        let reach = |other: f32| body.radius + other + velocity.length() * setting.clock.dt;
        let near = grid.slots_near(Bounds::around(position, reach(widest) + 0.002)).filter(|&other| other != slot);
        let near = near.map(|other| (agents.motions[other].position, agents.bodies[other]));
        others.clear();
        others.extend(near.filter(|(place, other)| place.distance(position) < reach(other.radius)));
        // The order of slots differs between regions.
        others.sort_unstable_by_key(|(_, other)| other.id);
        *velocity = check.slide(position, body, *velocity, others);
    });
}
