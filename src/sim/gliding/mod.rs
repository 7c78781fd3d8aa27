//! The cells stage: those who walk on cells claim their next one, and glide there at their own speed.

mod choosing;
mod seating;

use super::columns::{Body, Columns, batch_size};
use super::goals::place::PlaceId;
use super::journey::{Journey, Way};
use super::nav::{Lattice, Navigator};
use super::plans::Plans;
use super::server::{Claim, Footing, Lodging, Lodgings, NO_CELL};
use super::setup::Setup;
use super::simulation::Clock;
use super::terrain::Dangers;
use choosing::Next;
use glam::Vec2;
use rayon::prelude::*;

/// One whose glide takes this much longer than it should, in seconds, is in somebody's way and turns back.
const OVERDUE: f32 = 1.5;

pub(super) struct Gliding<'a> {
    pub setup: &'a Setup,
    pub navigator: &'a Navigator,
    pub plans: &'a Plans,
    pub dangers: &'a Dangers,
    /// Those to weigh.
    pub exits: Vec<PlaceId>,
    pub clock: Clock,
}

struct Walker<'a> {
    position: Vec2,
    body: &'a Body,
    journey: &'a mut Journey,
    lodging: &'a mut Lodging,
    preferred: &'a mut Vec2,
}

/// What a batch has asked for. It goes on as if all were granted, as nearly all are.
#[derive(Default)]
struct Claims {
    claims: Vec<Claim>,
    /// For each: the slot, and how that is if the claim is refused.
    fallbacks: Vec<(usize, Lodging)>,
    /// Those for a cell that is held.
    hopeless: u64,
}

impl Gliding<'_> {
    /// Returns how many steps the server has refused.
    pub fn step(&self, lodgings: &mut Lodgings, agents: &mut Columns, preferred: &mut [Vec2]) -> u64 {
        self.seat_everyone(lodgings, agents);
        let size = batch_size(agents.len());
        let Columns { motions, bodies, journeys, tickets, lodgings: column, .. } = agents;
        let batches = (journeys.par_chunks_mut(size), column.par_chunks_mut(size), preferred.par_chunks_mut(size));
        let batches = batches.into_par_iter().enumerate().map(|(batch, (journeys, column, preferred))| {
            let mut claims = Claims::default();
            self.read_ahead(lodgings, journeys, column);
            for (slot, ((journey, lodging), preferred)) in
                (batch * size..).zip(journeys.iter_mut().zip(column).zip(preferred))
            {
                if tickets.get(slot).is_none_or(|ticket| !ticket.is_passed_over) {
                    let (position, body) = (motions[slot].position, &bodies[slot]);
                    self.walk(lodgings, slot, Walker { position, body, journey, lodging, preferred }, &mut claims);
                }
            }
            claims
        });
        let batches: Vec<Claims> = batches.collect();
        let claims = Vec::from_iter(batches.iter().flat_map(|batch| &batch.claims).copied());
        let refused = lodgings.settle(&claims, self.clock);
        let (mut fallbacks, mut passed) = (batches.iter().flat_map(|batch| &batch.fallbacks), 0);
        for &number in &refused {
            let Some(&(slot, lodging)) = fallbacks.nth(number - std::mem::replace(&mut passed, number + 1)) else {
                break;
            };
            column[slot] = lodging;
            preferred[slot] = self.towards(lodging.seat - motions[slot].position, bodies[slot].speed);
        }
        refused.len() as u64 + batches.iter().map(|batch| batch.hopeless).sum::<u64>()
    }

    /// A large lattice is not in the cache. Read in one short loop, the misses overlap.
    fn read_ahead(&self, lodgings: &Lodgings, journeys: &[Journey], column: &[Lodging]) {
        let (lattice, mut flow) = (&*lodgings.lattice, None);
        // Every other one is enough, as neighbours share lines of the cache.
        for (journey, &Lodging { cell, .. }) in journeys.iter().zip(column).step_by(2) {
            if journey.way == Way::Cells && cell != NO_CELL {
                flow.take_if(|(place, _)| *place != journey.cursor);
                let (_, flow) =
                    flow.get_or_insert_with(|| (journey.cursor, self.navigator.flow(PlaceId(journey.cursor))));
                let [north, south] = [1, 3].map(|way| lattice.next(cell, way));
                let around = [north, south].map(|it| (flow.cost(it), lodgings.is_held(it)));
                std::hint::black_box((around, flow.way(cell), lattice.allowed(cell), lattice.is_shifted(cell)));
            }
        }
    }

    #[inline]
    fn walk(&self, lodgings: &Lodgings, slot: usize, mut walker: Walker<'_>, claims: &mut Claims) {
        let Some(rule) = self.setup.cell_rule(walker.body.controller) else { return };
        let (lattice, speed) = (&*lodgings.lattice, walker.body.speed);
        let (offset, stride) = (walker.lodging.seat - walker.position, speed * self.clock.dt);
        let lodging = &mut *walker.lodging;
        (lodging.cycles, lodging.trades) = (lodging.cycles.saturating_add(1), 0);
        match lodging.footing {
            Footing::Astray => return,
            Footing::Waiting => return *walker.preferred = Vec2::ZERO,
            _ if speed == 0.0 => return,
            Footing::Gliding if offset.length_squared() > stride * stride => {
                *walker.preferred = offset * (speed / offset.length());
                if (f32::from(lodging.cycles) * self.clock.dt - OVERDUE) * speed > 3.0 * lattice.cell as f32 {
                    turn_back(lodging, lattice);
                }
                return;
            }
            Footing::Gliding => (lodging.footing, lodging.origin, lodging.cycles) = (Footing::Standing, NO_CELL, 0),
            Footing::Standing => {}
        }
        let (next, from) = (self.choose(lodgings, &mut walker, rule), walker.lodging.cell);
        let (way, origin) = match next {
            Next::WalkFreely => return,
            Next::Step(way) => (way, from),
            // Its own cell is the other's from now on.
            Next::Trade(way) => (way, NO_CELL),
            Next::Refused | Next::Stay => {
                claims.hopeless += u64::from(matches!(next, Next::Refused));
                return *walker.preferred = self.towards(offset, speed);
            }
        };
        claims.claims.push(Claim { id: walker.body.id, from, way: way as u8 });
        claims.fallbacks.push((slot, *walker.lodging));
        let (cell, corner) = (lattice.next(from, way), walker.lodging.seat);
        let seat = lattice.position(cell);
        *walker.lodging = Lodging { cell, seat, origin, cycles: 0, trades: 0, footing: Footing::Gliding };
        // What is left of its stride goes into the next step, so that a cell takes as long as its length says.
        let end = match stride - offset.length() {
            rest if rest >= 0.0 => corner.move_towards(seat, rest),
            _ => seat,
        };
        *walker.preferred = self.towards(end - walker.position, speed);
    }

    #[inline]
    fn towards(&self, offset: Vec2, speed: f32) -> Vec2 {
        /// Nearer than this, in metres, it is there.
        const ROUNDING: f32 = 1e-4;
        if offset.length_squared() < ROUNDING * ROUNDING {
            Vec2::ZERO
        } else {
            (offset / self.clock.dt).clamp_length_max(speed)
        }
    }
}

fn turn_back(lodging: &mut Lodging, lattice: &Lattice) {
    *lodging = match lodging.origin {
        NO_CELL => Lodging::default(),
        cell => Lodging { cell, seat: lattice.position(cell), origin: lodging.cell, cycles: 0, ..*lodging },
    };
}
