//! Tells which of an edited scenario's past events have happened, and which the run has missed.

use super::{Barrier, Effect, Event};
use crate::sim::matching::{Matching, centimetres};
use crate::sim::setup::Setup;
use glam::I64Vec2;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// What an effect does, whatever its time, area or reaction. To change only those does not make it happen again.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Deed {
    Kill,
    Alarm,
    Set { barrier: Barrier, is_shut: bool },
}

impl Deed {
    fn of(effect: &Effect, renumbered: impl Fn(Barrier) -> Option<Barrier>) -> Option<Self> {
        match *effect {
            Effect::Kill { .. } => Some(Self::Kill),
            Effect::Alarm { .. } => Some(Self::Alarm),
            Effect::Set { barrier, is_shut } => Some(Self::Set { barrier: renumbered(barrier)?, is_shut }),
            Effect::Hazard(_) => None,
        }
    }
}

/// What a deed is known again by: the bits of its time, or the corners of its area in centimetres.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Earmark {
    Time(u64),
    Area([I64Vec2; 2]),
}

impl Event {
    /// The earmarks of its kill and of its alarm, if it has a time.
    fn irreversibles(&self, setup: &Setup) -> impl Iterator<Item = [(Deed, Earmark); 2]> {
        let earmarks = |effect: &Effect| {
            let time = Earmark::Time(self.time?.to_bits());
            match effect {
                Effect::Kill { area } => {
                    let corners = [area.bounds.min, area.bounds.max].map(|it| centimetres(setup.world.origin, it));
                    Some([(Deed::Kill, time), (Deed::Kill, Earmark::Area(corners))])
                }
                Effect::Alarm { .. } => Some([(Deed::Alarm, time); 2]),
                Effect::Set { .. } | Effect::Hazard(_) => None,
            }
        };
        self.effects.iter().filter_map(earmarks)
    }
}

/// The earmarks of the kills and alarms that were done at any edit. One that is taken out of the past and put back
/// stays done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Deeds(HashSet<(Deed, Earmark)>);

impl Deeds {
    /// The effects that the new setup's `past` events, of which the earliest is first, have beyond the old one's that
    /// are `done`.
    pub fn missed<'a>(
        &mut self,
        [old, new]: [&Setup; 2],
        done: &[&Event],
        mut past: Vec<&'a Event>,
        matching: &Matching,
    ) -> Vec<&'a Effect> {
        let still_there = HashSet::<_>::from_iter(done.iter().flat_map(|event| event.irreversibles(old)).flatten());
        let mut counts = count_deeds(done, matching);
        let mut times = HashSet::<_>::from_iter(done.iter().map(|event| event.time.map(f64::to_bits)));
        for (event, marks) in past.iter().flat_map(|event| event.irreversibles(new).map(move |marks| (event, marks))) {
            let is_among = |known: &HashSet<_>| marks.iter().any(|mark| known.contains(mark));
            if is_among(&self.0) && !is_among(&still_there) {
                *counts.entry(marks[0].0).or_default() += 1;
                times.insert(event.time.map(f64::to_bits));
            }
        }
        self.0.extend(still_there);

        let ends_shut = last_states(&past);
        // Those that have kept their times, or are put back, are the likeliest to be the ones that are done.
        past.sort_by_key(|event| !times.contains(&event.time.map(f64::to_bits)));
        let is_missed = |effect: &&Effect| {
            let Some(deed) = Deed::of(effect, Some) else { return false };
            let is_undone_since = matches!(deed, Deed::Set { barrier, is_shut } if ends_shut[&barrier] != is_shut);
            let was_done = counts.get_mut(&deed).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
            !was_done && !is_undone_since
        };
        past.into_iter().flat_map(|event| &event.effects).filter(is_missed).collect()
    }
}

/// How often an old setup's `events` do each deed, by the numbers of the new one.
fn count_deeds(events: &[&Event], matching: &Matching) -> HashMap<Deed, usize> {
    let renumbered = |barrier| match barrier {
        Barrier::Exit(exit) => matching.exits[exit].map(Barrier::Exit),
        Barrier::Door(door) => matching.doors[door].map(Barrier::Door),
    };
    let mut deeds = HashMap::new();
    for deed in events.iter().flat_map(|event| &event.effects).filter_map(|effect| Deed::of(effect, renumbered)) {
        *deeds.entry(deed).or_default() += 1;
    }
    deeds
}

/// Whether the last of some `events` to set each barrier shuts it.
fn last_states(events: &[&Event]) -> HashMap<Barrier, bool> {
    let state =
        |effect: &Effect| if let &Effect::Set { barrier, is_shut } = effect { Some((barrier, is_shut)) } else { None };
    events.iter().flat_map(|event| &event.effects).filter_map(state).collect()
}
