//! The cells stage: those who walk on cells claim their next one, and glide there at their own speed.

mod choosing;
mod seating;

use super::cluster::Peers;
use super::columns::{Body, Columns, Motion, batch_size};
use super::goals::place::PlaceId;
use super::journey::{Journey, Way};
use super::nav::{Lattice, Navigator, Node};
use super::plans::Plans;
use super::server::{Claim, Footing, Lodging, Lodgings, NO_CELL, Presence, Ticket};
use super::setup::Setup;
use super::simulation::Clock;
use super::terrain::Dangers;
use choosing::Next;
use glam::Vec2;
use rayon::prelude::*;
use std::hint::select_unpredictable;

/// One whose glide takes this much longer than it should, in seconds, is in somebody's way and turns back.
const OVERDUE: f32 = 1.5;

pub(super) struct Gliding<'a> {
    pub setup: &'a Setup,
    pub navigator: &'a Navigator,
    pub plans: &'a Plans,
    pub dangers: &'a Dangers,
    /// Those to weigh.
    pub exits: Vec<PlaceId>,
    pub peers: &'a Peers,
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
            let (first, mut claims) = (batch * size, Claims::default());
            let (motions, bodies, tickets) =
                (&motions[first..], &bodies[first..], tickets.get(first..).unwrap_or_default());
            let undecided = self.glide_on(&lodgings.lattice, (motions, bodies, tickets), column, preferred);
            self.read_ahead(lodgings, undecided.iter().map(|&place| (&journeys[place], &column[place])));
            for place in undecided {
                let (journey, lodging, preferred) = (&mut journeys[place], &mut column[place], &mut preferred[place]);
                let (position, body) = (motions[place].position, &bodies[place]);
                self.walk(lodgings, first + place, Walker { position, body, journey, lodging, preferred }, &mut claims);
            }
            claims
        });
        let batches: Vec<Claims> = batches.collect();
        let mut claims = Vec::from_iter(batches.iter().flat_map(|batch| &batch.claims).copied());
        let own = claims.len();
        if self.peers.are_any() {
            let claimants = claims.iter().zip(batches.iter().flat_map(|batch| &batch.fallbacks));
            let shown = claimants.filter(|(_, (slot, _))| tickets[*slot].presence == Presence::Shown);
            let mut all = self.peers.gather(Vec::from_iter(shown.map(|(claim, _)| *claim)));
            all.swap_remove(self.peers.rank());
            claims.extend(all.into_iter().flatten());
        }
        let mut refused = lodgings.settle(&claims, self.clock);
        refused.retain(|&number| number < own);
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

    /// Serves those who are on their way to a cell, and returns the places of the rest who walk on cells. No branch
    /// tells the two apart, as none could be foreseen.
    fn glide_on(
        &self,
        lattice: &Lattice,
        (motions, bodies, tickets): (&[Motion], &[Body], &[Ticket]),
        column: &mut [Lodging],
        preferred: &mut [Vec2],
    ) -> Vec<usize> {
        let (mut undecided, mut count, dt) = (vec![0; column.len()], 0, self.clock.dt);
        for (place, (((motion, body), lodging), preferred)) in
            motions.iter().zip(bodies).zip(column).zip(preferred).enumerate()
        {
            if self.setup.cell_rule(body.controller).is_none() || tickets.get(place).is_some_and(|it| it.is_passed_over)
            {
                continue;
            }
            (lodging.cycles, lodging.trades) = (lodging.cycles.saturating_add(1), 0);
            let (offset, stride) = (lodging.seat - motion.position, body.speed * dt);
            let glides =
                (lodging.footing == Footing::Gliding) & (stride > 0.0) & (offset.length_squared() > stride * stride);
            *preferred = select_unpredictable(glides, offset * (body.speed / offset.length()), *preferred);
            undecided[count] = place;
            count += usize::from(!glides);
            if (f32::from(lodging.cycles) * dt - OVERDUE) * body.speed * f32::from(glides) > 3.0 * lattice.cell as f32 {
                turn_back(lodging, lattice);
            }
        }
        undecided.truncate(count);
        undecided
    }

    /// A large lattice is not in the cache. Read in short loops, the misses overlap.
    fn read_ahead<'a>(&self, lodgings: &Lodgings, walkers: impl Iterator<Item = (&'a Journey, &'a Lodging)>) {
        fn touch(cells: &[(u32, Node)], read: impl Fn(Node) -> bool) {
            std::hint::black_box(cells.iter().fold(false, |sum, &(_, cell)| sum ^ read(cell)));
        }
        let by_flow = walkers.filter(|(journey, lodging)| journey.way == Way::Cells && lodging.cell != NO_CELL);
        let (cells, lattice) =
            (Vec::from_iter(by_flow.map(|(journey, it)| (journey.cursor, it.cell))), &*lodgings.lattice);
        let (north, south) = (|cell| lattice.next(cell, 1), |cell| lattice.next(cell, 3));
        touch(&cells, |cell| (lattice.allowed(cell) == 0) ^ lattice.is_shifted(cell));
        touch(&cells, |cell| lodgings.is_held(north(cell)) ^ lodgings.is_held(south(cell)));
        for cells in cells.chunk_by(|a, b| a.0 == b.0) {
            let flow = self.navigator.flow(PlaceId(cells[0].0));
            touch(cells, |cell| {
                flow.way(cell).is_some() ^ flow.cost(north(cell)).is_some() ^ flow.cost(south(cell)).is_some()
            });
        }
    }

    #[inline]
    fn walk(&self, lodgings: &Lodgings, slot: usize, mut walker: Walker<'_>, claims: &mut Claims) {
        let Some(rule) = self.setup.cell_rule(walker.body.controller) else { return };
        let (lattice, speed) = (&*lodgings.lattice, walker.body.speed);
        let (offset, stride) = (walker.lodging.seat - walker.position, speed * self.clock.dt);
        let lodging = &mut *walker.lodging;
        match lodging.footing {
            Footing::Astray => return,
            Footing::Waiting => return *walker.preferred = Vec2::ZERO,
            _ if speed == 0.0 => return,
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
