//! Second thoughts. While the costs change, everyone asks now and then whether their exit or their path is still
//! the best. They change only for a clear gain, each for their own, and then keep to it for a while: so a crowd
//! neither dithers nor turns as one.

use crate::sim::columns::{Columns, batch_size};
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::groups::Groups;
use crate::sim::journey::Way;
use crate::sim::nav::Navigator;
use crate::sim::plans::{Plan, Plans};
use crate::sim::random::{Purpose, Random};
use crate::sim::simulation::Clock;
use glam::Vec2;
use rayon::prelude::*;

/// From one of an agent's reviews to the next, in seconds.
const INTERVAL: f32 = 1.0;
/// Whoever has changed their mind keeps to it for this long, in seconds, unless the way is blocked.
pub(super) const COMMITMENT: f32 = 10.0;
/// Another exit must save a share of the cost, from this up to the scenario's margin. Each change of mind halves what
/// a farther one may cost.
pub(crate) const LEAST_MARGIN: f64 = 0.05;
/// The chance that a review during a jam acts on such a saving. So a crowd sees what the first few have changed.
const READINESS: f64 = 0.2;
/// A path is searched for again once its toll has risen by this much, in metres.
const RISE: f32 = 2.0;

enum Verdict {
    /// It had not settled on an exit.
    Choose(PlaceId),
    TurnTo(PlaceId),
    TryAgain,
    /// What the rest of its path costs now.
    Toll(f32),
}

pub(super) struct Review<'a> {
    pub navigator: &'a Navigator,
    pub groups: &'a Groups,
    pub clock: Clock,
    /// The last step at which a hazard went.
    pub relieved_at: u32,
}

impl Review<'_> {
    pub fn hold(&self, agents: &mut Columns, plans: &mut Plans) {
        let (turns, step) = ((INTERVAL / self.clock.dt).ceil() as u32, self.clock.step);
        let verdict = |slot: usize| {
            let (id, journey) = (agents.bodies[slot].id, &agents.journeys[slot]);
            // A family thinks as one.
            let key = if self.groups.are_any { plans[journey].key(id) } else { id };
            let is_due = key.wrapping_add(step).is_multiple_of(turns) && agents.is_own(slot);
            Some((slot, is_due.then(|| self.judge(agents, slot, &plans[journey]))??))
        };
        let slots = (0..agents.len()).into_par_iter().with_min_len(batch_size(agents.len()));
        for (slot, verdict) in slots.filter_map(verdict).collect::<Vec<_>>() {
            let journey = &mut agents.journeys[slot];
            let plan = &mut plans[journey];
            if let Verdict::Choose(exit) | Verdict::TurnTo(exit) = verdict {
                (plan.task.aim, plan.details_mut().resolve.has_chosen_exit) = (Aim::Place(exit), true);
            }
            let resolve = &mut plan.details_mut().resolve;
            if let Verdict::Toll(toll) = verdict {
                resolve.toll = toll;
                continue;
            }
            resolve.turns = resolve.turns.saturating_add(matches!(verdict, Verdict::TurnTo(_)).into());
            resolve.since = Some(step).filter(|_| !matches!(verdict, Verdict::Choose(_)));
            plan.start_over(journey, agents.motions[slot].position, self.clock);
        }
    }

    fn judge(&self, agents: &Columns, slot: usize, plan: &Plan) -> Option<Verdict> {
        let (journey, position) = (&agents.journeys[slot], agents.motions[slot].position);
        if self.navigator.setup().cell_rule(agents.bodies[slot].controller).is_some_and(|rule| rule.is_local()) {
            return (journey.way == Way::NoRoute).then_some(Verdict::TryAgain);
        }
        let waypoints = match journey.way {
            Way::NoRoute => return self.look_for_a_way_out(plan, position, journey.size_class),
            Way::Field if self.is_cut_off_on_cells(agents, slot, plan) => {
                return self.look_for_a_way_out(plan, position, journey.size_class);
            }
            Way::Field | Way::Cells if plan.may_choose_exit() => return self.weigh_exits(agents, slot, plan),
            Way::Straight => std::slice::from_ref(&journey.target),
            Way::Path => &plan.waypoints()[journey.cursor as usize..],
            _ => return None,
        };
        match self.navigator.costs.toll_along(position, waypoints) {
            toll if toll < plan.details().resolve.toll => Some(Verdict::Toll(toll)),
            f32::INFINITY => Some(Verdict::TryAgain),
            toll => {
                (toll > plan.details().resolve.toll + RISE && !self.is_committed(plan)).then_some(Verdict::TryAgain)
            }
        }
    }

    /// A hazard may leave a sliver of an exit that has room for a body, but for no cell.
    fn is_cut_off_on_cells(&self, agents: &Columns, slot: usize, plan: &Plan) -> bool {
        let is_held_up = agents.journeys[slot].seconds_without_progress(self.clock) > 2.0 * INTERVAL;
        let is_on_cells = self.navigator.setup().cell_rule(agents.bodies[slot].controller).is_some();
        let Aim::Place(place) = plan.task.aim else { return false };
        is_held_up
            && is_on_cells
            && place != PlaceId::NEAREST_EXIT
            && self.navigator.place(place).is_exit()
            && !self.navigator.costs.hazards.is_empty()
            && self.navigator.flow(place).cost(agents.lodgings[slot].cell).is_none()
    }

    /// Whoever a hazard cuts off from their own exit takes any. One whom a door cuts off waits for that.
    fn look_for_a_way_out(&self, plan: &Plan, position: Vec2, size_class: u8) -> Option<Verdict> {
        let place = if let Aim::Place(place) = plan.task.aim { Some(place) } else { None };
        let named_exit = place.filter(|&it| it != PlaceId::NEAREST_EXIT && self.navigator.place(it).is_exit());
        if !self.navigator.costs.hazards.is_empty()
            && named_exit.is_some_and(|exit| self.navigator.is_connected(exit, position, size_class))
        {
            return Some(Verdict::Choose(PlaceId::NEAREST_EXIT));
        }
        // To read a field costs nothing, but a hopeless search is dear.
        let has_field = place.is_some_and(|place| self.navigator.has_field(place));
        (has_field || plan.details().resolve.since.unwrap_or(plan.since) < self.relieved_at)
            .then_some(Verdict::TryAgain)
    }

    fn weigh_exits(&self, agents: &Columns, slot: usize, plan: &Plan) -> Option<Verdict> {
        let (Self { navigator, .. }, journey) = (self, &agents.journeys[slot]);
        let margin = navigator.routing().congestion?.margin;
        let position = agents.motions[slot].position;
        let middle = self.groups.family_near(plan, position).map(|family| family.middle());
        let middle = middle.filter(|&middle| navigator.world.walls.is_clear(position, middle, 0.0));
        let (position, mut hint) =
            (middle.unwrap_or(position), if journey.way == Way::Field { journey.cursor } else { 0 });
        let cell = || middle.map_or_else(|| agents.lodgings[slot].cell, |middle| navigator.lattice().cell_at(middle));
        let mut cost_of = |exit: PlaceId| match journey.way {
            Way::Cells => navigator.flow(exit).cost(cell()).map(|cost| cost as f32),
            _ => navigator.cost(exit, position, journey.size_class, &mut hint),
        };
        let costs = navigator.exits_to_weigh().filter_map(|exit| Some((exit, cost_of(exit)?)));
        let (best, least) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (own, present) = match plan.task.aim {
            Aim::Place(PlaceId::NEAREST_EXIT) => return Some(Verdict::Choose(best)),
            Aim::Place(exit) => (exit, cost_of(exit)),
            _ => return None,
        };
        let Some(present) = present else { return Some(Verdict::TurnTo(best)).filter(|_| !self.is_committed(plan)) };
        if least >= present || self.is_committed(plan) {
            return None;
        }
        let [to_best, to_own] = [best, own].map(|exit| match journey.way {
            Way::Cells => Some(navigator.flow(exit).distance(cell())),
            _ => navigator.guide(exit, position, journey.size_class, &mut hint).map(|it| it.distance),
        });
        let dice = |step| Random::new(self.clock.seed, Purpose::Temper, plan.key(agents.bodies[slot].id), step);
        let is_worth_it = |share: f32| least < share * present * (1.0 - dice(0).between(LEAST_MARGIN as f32, margin));
        let is_moved = navigator.costs.jams.is_empty() || dice(self.clock.step).share() < READINESS;
        let turns = match (to_best < to_own, navigator.costs.jams.engulf(position)) {
            // Nobody fights their way out of a jam for a longer walk.
            (is_nearer, true) => is_nearer,
            (true, false) => is_moved && is_worth_it(1.0),
            (false, false) => is_moved && is_worth_it(0.5_f32.powi(plan.details().resolve.turns.into())),
        };
        turns.then_some(Verdict::TurnTo(best))
    }

    fn is_committed(&self, plan: &Plan) -> bool {
        plan.details().resolve.since.is_some_and(|since| self.clock.seconds_since(since) < COMMITMENT)
    }
}
