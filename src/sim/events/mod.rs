//! What happens to a world while it runs, and when it last did.

mod deeds;

use super::distribution::Distribution;
use super::geometry::Area;
use super::matching::Matching;
use super::setup::Setup;
use super::simulation::Clock;
use super::{AgentId, Hazard};
use deeds::Deeds;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// The name by which controllers and goals know of an alarm. It is the first of a scenario's event names.
pub(crate) const ALARM: &str = "alarm";
/// The seconds from an alarm until someone heads for an exit, unless a scenario says otherwise.
pub(crate) const REACTION: Distribution = Distribution { mean: 0.0, sd: 0.0, range: 0.0..=86_400.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Barrier {
    Exit(usize),
    Door(usize),
}

pub(crate) enum Effect {
    Kill { area: Area },
    Hazard(Hazard),
    Alarm { reaction: Distribution },
    Set { barrier: Barrier, is_shut: bool },
}

pub(crate) struct Event {
    pub name: Option<String>,
    /// With none, it waits for a command.
    pub time: Option<f64>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Timeline {
    /// Each name, and the step at which it last happened.
    names: Vec<(String, Option<u32>)>,
    /// The times and numbers of the scenario's events to come, the next last.
    pub(super) to_come: Vec<(f64, usize)>,
    /// The steps at which agents will react to the alarm, the next last.
    pub(super) reactions: Vec<(u32, AgentId)>,
    #[serde(default)]
    deeds: Deeds,
}

impl Timeline {
    pub fn new(Setup { event_names, events, .. }: &Setup) -> Self {
        let mut to_come: Vec<_> = events.iter().enumerate().filter_map(|(it, event)| Some((event.time?, it))).collect();
        to_come.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        let names = event_names.iter().map(|name| (name.clone(), None)).collect();
        Self { names, to_come, ..Self::default() }
    }

    /// Follows an edit. What is past stays past; but the run goes on while an edit is read, so that can add something
    /// for a time that has passed. Returns those effects, but for hazards, which go by [`Self::last_time_of`].
    pub(super) fn revise<'a>(
        &mut self,
        [old, new]: [&'a Setup; 2],
        matching: &Matching,
        steps: u32,
    ) -> Vec<&'a Effect> {
        let before = std::mem::replace(self, Self::new(new));
        for (number, (name, last)) in before.names.into_iter().enumerate() {
            match matching.events.get(number).copied().flatten() {
                Some(number) => self.names[number].1 = last,
                None => last.into_iter().for_each(|step| self.note(&name, step)),
            }
        }
        (self.reactions, self.deeds) = (before.reactions, before.deeds);
        // Those that are due just now have not had their turn.
        let first_past = self.to_come.partition_point(|&(time, _)| time > new.due_by(steps - 1));
        let past = Vec::from_iter(self.to_come.drain(first_past..).rev().map(|(_, number)| &new.events[number]));
        self.note_past(&past, new);
        let were_to_come = HashSet::<_>::from_iter(before.to_come.into_iter().map(|(_, number)| number));
        let done =
            old.events.iter().enumerate().filter(|(number, it)| it.time.is_some() && !were_to_come.contains(number));
        self.deeds.missed([old, new], &Vec::from_iter(done.map(|(_, event)| event)), past, matching)
    }

    /// The names of the `past` events, of which the earliest is first, have happened at their times, if not since.
    fn note_past(&mut self, past: &[&Event], setup: &Setup) {
        let step_of = |time: f64| ((time - setup.due_by(0)) / setup.step).ceil() as u32;
        let named = past.iter().filter_map(|it| Some((it.name.as_ref()?.to_ascii_lowercase(), step_of(it.time?))));
        let steps = HashMap::<_, _>::from_iter(named);
        for (name, last) in &mut self.names {
            *last = steps.get(&name.to_ascii_lowercase()).copied().max(*last);
        }
    }

    /// The last time at which an event happened, or would have if the scenario had always had it.
    pub(super) fn last_time_of(&self, event: &Event, setup: &Setup, steps: u32) -> Option<f64> {
        let named =
            event.name.iter().flat_map(|own| self.names.iter().find(|(name, _)| own.eq_ignore_ascii_case(name)));
        let named = named.filter_map(|(_, last)| Some(f64::from((*last)?) * setup.step));
        named.chain(event.time.filter(|&time| time <= setup.due_by(steps))).reduce(f64::max)
    }

    pub fn note(&mut self, name: &str, step: u32) {
        match self.names.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            Some((_, last)) => *last = Some(step),
            None => self.names.push((name.into(), Some(step))),
        }
    }

    pub(super) fn add_reactions(&mut self, reactions: impl IntoIterator<Item = (u32, AgentId)>) {
        self.reactions.extend(reactions);
        self.reactions.sort_by(|a, b| b.cmp(a));
    }

    pub fn has_happened(&self, name: u32) -> bool {
        self.names[name as usize].1.is_some()
    }

    pub fn has_happened_after(&self, name: u32, step: u32) -> bool {
        self.names[name as usize].1 > Some(step)
    }

    pub fn has_alarm_sounded(&self) -> bool {
        self.has_happened(0)
    }

    /// The names of those that have happened, and the seconds since each last did.
    pub fn past(&self, clock: Clock) -> impl Iterator<Item = (&str, f32)> {
        self.names.iter().filter_map(move |(name, step)| Some((name.as_str(), clock.seconds_since((*step)?))))
    }
}
