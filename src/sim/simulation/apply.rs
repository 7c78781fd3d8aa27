//! The apply stage: the commands that were sent, and the events that are due.

use super::Simulation;
use crate::sim::command::Change;
use crate::sim::controllers::user::User;
use crate::sim::detail::IN_USERS_HANDS;
use crate::sim::distribution::Distribution;
use crate::sim::events::{ALARM, Barrier, Effect};
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::journey::Way;
use crate::sim::plans::Tie;
use crate::sim::random::{Purpose, Random};
use crate::sim::{AgentId, Goal, Task};
use std::sync::Arc;

/// What the commands and events of one step have changed, so that routes are made anew only once.
#[derive(Default)]
struct Changed {
    doors: bool,
    exits: bool,
}

impl Simulation {
    pub(super) fn apply(&mut self) {
        let (setup, mut changed) = (self.setup.clone(), Changed::default());
        let now = setup.due_by(self.clock.step);
        while let Some((_, event)) = self.timeline.to_come.pop_if(|(time, _)| *time <= now) {
            setup.events[event].name.iter().for_each(|name| self.timeline.note(name, self.clock.step));
            setup.events[event].effects.iter().for_each(|effect| self.take_effect(effect, &mut changed));
        }
        for command in std::mem::take(&mut self.commands) {
            self.obey(command.0, &mut changed);
        }
        std::mem::take(&mut self.registrar.hazards)
            .into_iter()
            .for_each(|it| self.obey(Change::Hazard(it), &mut changed));
        self.react_to_alarm();
        self.route_anew(&changed);
        self.face_hazards();
    }

    /// Takes the effects that an edit has added for a time that has passed.
    pub(super) fn catch_up(&mut self, missed: &[&Effect]) {
        let mut changed = Changed::default();
        missed.iter().for_each(|effect| self.take_effect(effect, &mut changed));
        self.route_anew(&changed);
    }

    fn obey(&mut self, change: Change, changed: &mut Changed) {
        let setup = self.setup.clone();
        match change {
            Change::Goal { agents, goal } => agents.into_iter().for_each(|id| self.send_alone(id, goal.clone())),
            Change::Alarm { reaction } => self.sound_alarm(&reaction),
            Change::Barrier { name, is_shut } => {
                let exits = setup.exits.iter().enumerate().map(|(exit, it)| (&it.name, Barrier::Exit(exit)));
                let doors = setup.doors.iter().enumerate().map(|(door, it)| (&it.name, Barrier::Door(door)));
                for (_, barrier) in exits.chain(doors).filter(|(other, _)| other.eq_ignore_ascii_case(&name)) {
                    self.take_effect(&Effect::Set { barrier, is_shut }, changed);
                }
            }
            Change::Event { name } => {
                self.timeline.note(&name, self.clock.step);
                let events = setup.events.iter().filter(|it| it.name.iter().any(|it| it.eq_ignore_ascii_case(&name)));
                if name.eq_ignore_ascii_case(ALARM) && events.clone().next().is_none() {
                    self.sound_alarm(&setup.reaction());
                }
                events.flat_map(|event| &event.effects).for_each(|effect| self.take_effect(effect, changed));
            }
            Change::Kill { agents } => self.kill(Vec::from_iter(agents.into_iter().filter_map(|id| self.slot_of(id)))),
            Change::Hazard(mut hazard) => {
                let Some(at) = setup.world.footing(hazard.at) else { return };
                hazard.at = at;
                self.outbreaks.start(hazard.within_limits(), self.time(), false);
            }
            Change::Focus(point) => self.focus = self.focus.map(|old| if point.is_finite() { point } else { old }),
            Change::Control { agent, is_taken } => self.hand_over(agent, is_taken),
        }
    }

    fn take_effect(&mut self, effect: &Effect, changed: &mut Changed) {
        match *effect {
            Effect::Kill { ref area } => self.kill_within(area),
            Effect::Hazard(hazard) => self.outbreaks.start(hazard, self.time(), true),
            Effect::Alarm { ref reaction } => self.sound_alarm(reaction),
            Effect::Set { barrier: Barrier::Door(door), is_shut } => changed.doors |= self.doors.set(door, is_shut),
            Effect::Set { barrier: Barrier::Exit(exit), is_shut } => {
                changed.exits |= self.navigator.set_exit(exit, is_shut)
            }
        }
    }

    fn send_alone(&mut self, id: AgentId, goal: Arc<dyn Goal>) {
        let Some(slot) = self.slot_of(id) else { return };
        self.plans[&self.agents.journeys[slot]].tie = Tie::Alone;
        self.planner().set_goal(slot, goal);
    }

    fn hand_over(&mut self, id: AgentId, is_taken: bool) {
        let (slot, users) = (self.slot_of(id), self.setup.controllers.len());
        if self.peers.any(is_taken && slot.is_some()) {
            self.controllers.resize_with(users + 1, || Arc::new(User::default()));
        }
        let Some(slot) = slot else { return };
        let crowd = usize::from(self.agents.bodies[slot].crowd);
        if is_taken {
            self.agents.hand_over(slot, IN_USERS_HANDS, users as u16);
            self.send_alone(id, Arc::new(Task::new(Aim::Stay)));
        } else if self.agents.journeys[slot].level == IN_USERS_HANDS {
            let (level, controller) = self.first_level(crowd, self.agents.motions[slot].position);
            self.agents.hand_over(slot, level, controller);
            self.send_alone(id, self.usual_goal(crowd));
        }
    }

    /// With no exit to head for, only controllers and goals take note.
    fn sound_alarm(&mut self, reaction: &Distribution) {
        self.timeline.note(ALARM, self.clock.step);
        if self.setup.exits.is_empty() {
            return;
        }
        let reactions = self.agents.present().map(|slot| {
            let id = self.agents.bodies[slot].id;
            let key = self.plans[&self.agents.journeys[slot]].key(id);
            let seconds = reaction.draw(&mut Random::new(self.clock.seed, Purpose::Reaction, key, self.clock.step));
            (self.clock.step.saturating_add((seconds / self.setup.step).round() as u32), id)
        });
        self.timeline.add_reactions(reactions);
    }

    fn react_to_alarm(&mut self) {
        let mut leave = None;
        while let Some((_, id)) = self.timeline.reactions.pop_if(|(step, _)| *step <= self.clock.step) {
            if let Some(slot) = self.slot_of(id).filter(|&slot| self.agents.journeys[slot].level != IN_USERS_HANDS) {
                self.planner().set_goal(slot, leave.get_or_insert_with(|| Arc::new(Task::leave())).clone());
            }
        }
    }

    fn route_anew(&mut self, changed: &Changed) {
        if !changed.doors && !changed.exits {
            return;
        }
        if changed.doors {
            self.navigator.set_world(self.setup.world_with(self.doors.are_shut()));
        }
        let people = self.agents.journeys.iter_mut().zip(&self.agents.motions);
        for (journey, motion) in people.filter(|(it, _)| !it.is_at_rest() && it.way != Way::Left) {
            let plan = &mut self.plans[journey];
            if changed.doors || matches!(plan.task.aim, Aim::Place(place) if self.navigator.place(place).is_exit()) {
                plan.start_over(journey, motion.position, self.clock);
                plan.forget_way();
            }
        }
        self.searches.restart();
        self.terrain.outdate(&self.navigator);
        self.prepare_routes();
    }

    /// Makes the fields that are in use, and those that the scenario's goals and alarms will call for.
    pub(super) fn prepare_routes(&self) {
        let has_alarm =
            self.setup.events.iter().flat_map(|it| &it.effects).any(|it| matches!(it, Effect::Alarm { .. }));
        let in_use = self.agents.journeys.iter().filter_map(|journey| match self.plans[journey].task.aim {
            Aim::Place(place) if self.navigator.place(place).is_exit() => Some((place, journey.size_class)),
            _ => None,
        });
        let mut places = std::collections::BTreeSet::from_iter(in_use);
        let any_exit = has_alarm || places.iter().any(|&(place, _)| place == PlaceId::NEAREST_EXIT);
        let exits = [PlaceId::NEAREST_EXIT].into_iter().chain(self.navigator.exits_to_weigh()).filter(|_| any_exit);
        let common = (0..self.setup.places.len() as u32).map(PlaceId).filter(|&it| self.navigator.place(it).is_common);
        let classes = 0..self.navigator.size_classes();
        places.extend(common.chain(exits).flat_map(|place| classes.clone().map(move |it| (place, it))));
        self.navigator.prepare(places.into_iter());
    }
}
