//! Carries each agent over to an edited scenario: its crowd, its body, its controller and what it is up to.

use super::Simulation;
use crate::sim::columns::{Body, Columns};
use crate::sim::controllers::user::User;
use crate::sim::detail::{IN_USERS_HANDS, level_at};
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::matching::Matching;
use crate::sim::plans::{Plan, Tie};
use crate::sim::roster::Roster;
use crate::sim::setup::{Household, Person, Setup};
use crate::sim::world::World;
use crate::sim::{AgentId, Goal};
use glam::Vec2;
use std::sync::Arc;

/// Someone whom a new wall or obstacle covers steps aside by up to this, in metres.
const STEP_ASIDE: f32 = 3.0;

/// Who an agent is in the new setup.
struct Identity {
    crowd: usize,
    /// Those from a source have none.
    person: Option<Person>,
}

/// The setup's people by id.
struct Register<'a> {
    setup: &'a Setup,
    matching: &'a Matching,
    people: Vec<(usize, &'a Person)>,
    /// Ascending, each with its number in the old setup.
    ids: Vec<(AgentId, usize)>,
}

impl Register<'_> {
    /// Nobody, if the edit has taken them away.
    fn identify(&self, body: &Body) -> Option<Identity> {
        let Ok(place) = self.ids.binary_search_by_key(&body.id, |&(id, _)| id) else {
            let crowd = self.matching.crowds[usize::from(body.crowd)];
            return crowd
                .filter(|&it| self.setup.crowds[it].source.is_some())
                .map(|crowd| Identity { crowd, person: None });
        };
        let (crowd, person) = self.people[self.matching.people[self.ids[place].1]?];
        Some(Identity { crowd, person: Some(*person) })
    }
}

impl Simulation {
    /// Returns the slots of those who need a new goal, with that goal.
    pub(super) fn carry_over(
        &mut self,
        old: &Setup,
        roster: &Roster,
        matching: &Matching,
        solid: &World,
    ) -> Vec<(usize, Arc<dyn Goal>)> {
        let setup = self.setup.clone();
        let mut ids = Vec::from_iter((0..matching.people.len()).map(|number| (roster.id_of(number), number)));
        ids.sort_unstable();
        let register = Register { setup: &setup, matching, people: setup.people().collect(), ids };
        self.carry_corpses(|body| Some(register.identify(body)?.crowd), matching.shift);
        self.controllers = [&setup.controllers[..], &[Arc::new(User::default())]].concat();
        self.focus = setup.has_levels().then(|| self.focus.map_or(setup.focus, |focus| focus + matching.shift));

        let before = std::mem::replace(
            &mut self.agents,
            Columns::for_controllers(&setup.controllers, setup.rules.needs_tickets()),
        );
        let mut without_goal = Vec::new();
        for (slot, body) in before.bodies.iter().enumerate() {
            let position = before.motions[slot].position + matching.shift;
            let placed = register.identify(body).and_then(|identity| {
                let spot = solid.room_near(position, body.radius, STEP_ASIDE);
                Some((spot.or(identity.person.map(|person| person.position))?, identity))
            });
            let Some((spot, identity)) = placed else {
                self.plans.remove(before.journeys[slot].plan);
                self.groups.note_loss(body.id);
                self.tally.placed -= 1;
                continue;
            };
            let new_slot = self.carry_body(old, (&before, slot), &identity, spot);
            if spot != before.motions[slot].position {
                self.agents.journeys[new_slot].restart(self.clock.step);
                self.plans[&before.journeys[slot]].drop_path();
            }
            without_goal.extend(self.carry_plan(old, body, new_slot, &identity, matching).map(|goal| (new_slot, goal)));
        }
        let is_anyone_steered = self.agents.journeys.iter().any(|journey| journey.level == IN_USERS_HANDS);
        self.controllers.truncate(setup.controllers.len() + usize::from(is_anyone_steered));
        without_goal
    }

    /// Returns its new slot. A controller remembers what one of the same name did.
    fn carry_body(&mut self, old: &Setup, (before, slot): (&Columns, usize), identity: &Identity, spot: Vec2) -> usize {
        let (mut body, mut journey) = (before.bodies[slot], before.journeys[slot]);
        let (was, is) = (&old.crowds[usize::from(body.crowd)], &self.setup.crowds[identity.crowd]);
        let person =
            || identity.person.unwrap_or_else(|| is.person(self.clock.seed, body.id, 0, &mut Household::default()));
        let (radius, speed) = (was.radius != is.radius, was.speed != is.speed);
        let (radius, speed) = (radius.then(|| person().radius), speed.then(|| person().speed));
        (body.crowd, body.radius) = (identity.crowd as u16, radius.unwrap_or(body.radius));
        if let Some(speed) = speed {
            (body.speed, self.plans[&journey].speed) = (speed, speed);
        }
        let mut remembers = true;
        if journey.level == IN_USERS_HANDS {
            body.controller = self.setup.controllers.len() as u16;
        } else {
            let name = was.levels[usize::from(journey.level)].name;
            journey.level = level_at(&is.levels, spot.distance(self.focus.unwrap_or_default()), journey.level);
            let level = &is.levels[usize::from(journey.level)];
            (body.controller, remembers) = (level.controller, level.name == name);
        }
        let new_slot = self.agents.push(spot, body, journey);
        self.agents.motions[new_slot].velocity = before.motions[slot].velocity;
        if remembers {
            self.agents.copy_mind(new_slot, before, slot);
        }
        new_slot
    }

    /// Lets it go on with its task, or else returns the goal that it must start on.
    fn carry_plan(
        &mut self,
        old: &Setup,
        body: &Body,
        slot: usize,
        identity: &Identity,
        matching: &Matching,
    ) -> Option<Arc<dyn Goal>> {
        let (was, is) = (&old.crowds[usize::from(body.crowd)], &self.setup.crowds[identity.crowd]);
        let (usual, journey) = (self.usual_goal(identity.crowd), &self.agents.journeys[slot]);
        let plan = &mut self.plans[journey];
        let has_new_orders = was.goal_in_words != is.goal_in_words;
        if has_new_orders || was.family_size != is.family_size {
            plan.tie = identity.person.map_or(Tie::Alone, |person| self.roster.translate(person.tie));
            self.groups.enrol(plan.tie);
        }
        if has_new_orders && journey.level != IN_USERS_HANDS {
            return Some(is.goal.clone());
        }
        // A goal from an alarm or a command is not the crowd's, and stays.
        if Arc::ptr_eq(&plan.goal, &was.goal) {
            plan.goal = is.goal.clone();
        }
        translate(plan, matching, !self.setup.exits.is_empty()).is_none().then_some(usual)
    }
}

/// Renumbers what a task refers to, unless that is gone.
fn translate(plan: &mut Plan, matching: &Matching, has_exits: bool) -> Option<()> {
    let place =
        |PlaceId(number)| matching.places[number as usize].filter(|&it| has_exits || it != PlaceId::NEAREST_EXIT);
    let event = |number: u32| Some((*matching.events.get(number as usize)?)? as u32);
    plan.details_if_any().into_iter().for_each(|details| details.area = details.area.and_then(place));
    if plan.details().resolve.has_chosen_exit && matches!(plan.task.aim, Aim::Place(exit) if place(exit).is_none()) {
        plan.forget_way();
    }
    plan.task.aim = match plan.task.aim {
        Aim::Point(point) => Aim::Point(point + matching.shift),
        Aim::Place(number) => Aim::Place(place(number)?),
        Aim::SpotIn(number) => Aim::SpotIn(place(number)?),
        Aim::WaitFor(number) => Aim::WaitFor(event(number)?),
        Aim::WaitForNext(number) => Aim::WaitForNext(event(number)?),
        other => other,
    };
    Some(())
}
