//! The next step of one who has reached their cell: by a flow if their goal has one, and otherwise by their heading.

use super::{Gliding, Walker};
use crate::sim::controllers::cells::{CellRule, Choice, Outlook, any_of};
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::journey::Way;
use crate::sim::nav::Flow;
use crate::sim::random::{Purpose, Random};
use crate::sim::server::Lodgings;
use crate::sim::simd::each_lane;
use crate::sim::terrain::OWN_MARGIN;

/// Two who have stood face to face for this long, in seconds, squeeze past each other, or step aside if they may not.
const STAND_OFF: f32 = 0.5;
/// Whoever has stood for this long, in seconds, may be in a ring in which each waits for the next.
const GRIDLOCK: f32 = 12.0;

pub(super) enum Next {
    Stay,
    /// Its goal is within its cell, so it goes where it prefers.
    WalkFreely,
    Step(usize),
    /// It asks for a cell that is held.
    Refused,
    Trade(usize),
}

impl Gliding<'_> {
    #[inline]
    pub(super) fn choose(&self, lodgings: &Lodgings, walker: &mut Walker<'_>, rule: CellRule) -> Next {
        let (lattice, cell, seat) = (&*lodgings.lattice, walker.lodging.cell, walker.lodging.seat);
        let mut moves = lattice.allowed(cell);
        if self.dangers.are_within(seat, 2.0 * lattice.cell as f32) {
            let is_deadly = |way| self.dangers.block(seat, lattice.position(lattice.next(cell, way)), OWN_MARGIN);
            moves -= each_lane(moves).map(|way| u32::from(is_deadly(way)) << way).sum::<u32>();
        }
        let waited = f32::from(walker.lodging.cycles) * self.clock.dt;
        let outlook = Outlook { lattice, lodgings, cell, moves, free_moves: moves & lodgings.free_moves(cell), waited };
        let id = walker.body.id;
        let random = || Random::new(self.clock.seed, Purpose::Controller, id, self.clock.step);
        let choice = match self.by_the_route(&outlook, walker, rule) {
            Ok(choice) => choice.unwrap_or_else(|| outlook.along(*walker.preferred, random)),
            Err(next) => return next,
        };
        if waited >= STAND_OFF && choice.way.is_none_or(|way| !outlook.is_free(way)) {
            walker.lodging.trades = choice.helpful as u8;
            let facing = any_of(each_lane(choice.helpful).filter(|&it| lodgings.would_trade(cell, it)), random);
            if let Some(way) = facing.filter(|_| !self.setup.rules.is_strict) {
                return Next::Trade(way);
            }
            // Each hesitates at random, or two would mirror each other.
            let gives_way = || random().between(0.0, STAND_OFF) < self.clock.dt.min(0.5 * STAND_OFF);
            if (facing.is_some() || waited > GRIDLOCK && choice.helpful != 0 && !rule.is_local()) && gives_way() {
                let sides = facing.map_or(moves, |way| moves & !(1 << (way ^ 2)));
                let later = || Random::new(self.clock.seed, Purpose::Temper, id, self.clock.step);
                let aside = any_of(outlook.free(sides), later).or_else(|| outlook.free(moves).next());
                return aside.map_or(Next::Stay, Next::Step);
            }
        }
        choice.way.map_or(Next::Stay, |way| if outlook.is_free(way) { Next::Step(way) } else { Next::Refused })
    }

    /// A rule's choice; nothing if it must go by its heading; or, as an error, what it does instead of any step.
    #[inline]
    fn by_the_route(
        &self,
        outlook: &Outlook<'_>,
        walker: &mut Walker<'_>,
        rule: CellRule,
    ) -> Result<Option<Choice>, Next> {
        let (Walker { journey, position, preferred, .. }, cell) = (&mut *walker, outlook.cell);
        let flow_to =
            |place| if rule.is_local() { self.navigator.plain_flow(place) } else { self.navigator.flow(place) };
        let place = match journey.way {
            Way::Cells => {
                // Giving way, or a hazard, may have turned it aside.
                let ahead = journey.target - *position;
                let along = preferred.dot(ahead);
                if along * along.abs() < 0.25 * preferred.length_squared() * ahead.length_squared() {
                    return Ok(None);
                }
                PlaceId(journey.cursor)
            }
            Way::Field => match self.plans[journey].task.aim {
                Aim::Place(place) if flow_to(place).way(cell).is_some() => {
                    journey.take(Way::Cells);
                    journey.cursor = place.0;
                    place
                }
                Aim::Place(place) if flow_to(place).cost(cell).is_some() => return Err(Next::WalkFreely),
                _ => return Ok(None),
            },
            Way::Straight | Way::Path | Way::Resting => return self.on_arrival(outlook, walker).map_or(Ok(None), Err),
            Way::Searching => return Err(Next::Stay),
            _ => return Ok(None),
        };
        let flow = flow_to(place);
        let Some(next) = flow.successor(outlook.lattice, cell) else {
            journey.take(Way::Field);
            return Err(Next::Stay);
        };
        journey.target = outlook.lattice.position(next);
        journey.beyond = flow.distance(next) * outlook.lattice.cell as f32;
        journey.allow_for_detour(journey.beyond);
        Ok(Some(self.apply(rule, outlook, (place, flow), walker.body.speed)))
    }

    #[inline]
    fn apply(&self, rule: CellRule, outlook: &Outlook<'_>, (place, flow): (PlaceId, &Flow), speed: f32) -> Choice {
        match rule {
            CellRule::Layered(layered) => layered.choose(outlook, flow, &self.navigator.costs),
            CellRule::KPaths(k_paths) => {
                let is_free = place == PlaceId::NEAREST_EXIT && !self.exits.is_empty();
                let places = if is_free { &self.exits[..] } else { &[place] };
                let cycles = outlook.lattice.cell as f32 / (speed * self.clock.dt);
                k_paths.choose(outlook, places.iter().map(|&place| self.navigator.flow(place)), cycles)
            }
        }
    }

    /// If no other seat is nearer to its target, its own stands in for that: or it would never get there.
    fn on_arrival(&self, &Outlook { lattice, cell, .. }: &Outlook<'_>, walker: &mut Walker<'_>) -> Option<Next> {
        let (journey, seat) = (&mut *walker.journey, walker.lodging.seat);
        let gap = seat.distance(journey.target);
        let is_nearer = |way| lattice.position(lattice.next(cell, way)).distance(journey.target) < gap;
        let is_pushed =
            journey.way == Way::Resting && gap == 0.0 && walker.preferred.dot(seat - walker.position) <= 0.0;
        if gap > 2.0 * lattice.cell as f32 || is_pushed || each_lane(lattice.allowed(cell)).any(is_nearer) {
            return None;
        }
        if journey.way == Way::Straight && !self.plans[journey].task.stops {
            return Some(Next::WalkFreely);
        }
        journey.target = seat;
        Some(Next::Stay)
    }
}
