//! What happens to a world while it runs, and when it last did.

use super::distribution::Distribution;
use super::geometry::Area;
use super::matching::Matching;
use super::setup::Setup;
use super::simulation::Clock;
use super::{AgentId, Hazard};
use serde::{Deserialize, Serialize};

/// The name by which controllers and goals know of an alarm. It is the first of a scenario's event names.
pub(crate) const ALARM: &str = "alarm";
/// The seconds from an alarm until someone heads for an exit, unless a scenario says otherwise.
pub(crate) const REACTION: Distribution = Distribution { mean: 0.0, sd: 0.0, range: 0.0..=86_400.0 };

#[derive(Clone, Copy, Debug)]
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
}

impl Timeline {
    pub fn new(Setup { event_names, events, .. }: &Setup) -> Self {
        let mut to_come: Vec<_> = events.iter().enumerate().filter_map(|(it, event)| Some((event.time?, it))).collect();
        to_come.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        let names = event_names.iter().map(|name| (name.clone(), None)).collect();
        Self { names, to_come, reactions: Vec::new() }
    }

    /// What is past stays past.
    pub(super) fn revise(&mut self, setup: &Setup, matching: &Matching, clock: Clock) {
        let now = (f64::from(clock.step) + 1e-6) * setup.step;
        let old = std::mem::replace(self, Self::new(setup));
        for (number, (name, step)) in old.names.into_iter().enumerate() {
            let name = matching.events.get(number).copied().flatten().map_or(&name, |it| &setup.event_names[it]);
            step.into_iter().for_each(|step| self.note(name, step));
        }
        // Those that are due just now have not had their turn.
        self.to_come.retain(|&(time, _)| time > now - setup.step);
        self.reactions = old.reactions;
    }

    /// The last time at which an event happened, or would have if the scenario had always had it.
    pub(super) fn last_time_of(&self, event: &Event, step: f64, now: f64) -> Option<f64> {
        let named = self.names.iter().filter(|(name, _)| event.name.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let named = named.filter_map(|(_, last)| Some(f64::from((*last)?) * step));
        named.chain(event.time.filter(|&time| time <= now + 1e-6 * step)).reduce(f64::max)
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
