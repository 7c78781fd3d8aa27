//! The people and the things that are selected.

use super::Desk;
use crate::editor::{Edit, Key, Someone, Thing};
use crate::sim::goals::Aim;
use crate::sim::matching::{Matching, centimetres};
use crate::sim::{AgentId, Command, Moment, Task};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub(in crate::ui) struct Selection {
    pub people: BTreeSet<AgentId>,
    pub things: BTreeSet<Key>,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.people.is_empty() && self.things.is_empty()
    }

    /// If exactly one is selected.
    pub fn person(&self) -> Option<AgentId> {
        self.people.first().copied().filter(|_| self.people.len() == 1)
    }

    /// Keeps to those who are there. An edit before the first step numbers everyone anew.
    pub(super) fn carry_over(&mut self, before: &Moment, now: &Moment) {
        if self.people.is_empty() || Arc::ptr_eq(&before.snapshot, &now.snapshot) {
            return;
        }
        let (old, new) = (&before.insight, &now.insight);
        if now.snapshot.step == 0 && !Arc::ptr_eq(&old.setup, &new.setup) {
            let matches = Matching::new(&old.setup, &new.setup).people.into_iter().enumerate();
            let chosen = matches.filter(|&(person, _)| self.people.contains(&old.roster.id_of(person)));
            self.people = chosen.filter_map(|(_, person)| Some(new.roster.id_of(person?))).collect();
        }
        let mut ids = now.snapshot.ids.iter().peekable();
        self.people.retain(|id| {
            while ids.next_if(|other| *other < id).is_some() {}
            ids.peek() == Some(&id)
        });
    }
}

impl Desk {
    pub fn selected_things(&self) -> impl Iterator<Item = &Thing> {
        self.latest.things.iter().filter(|thing| self.selection.things.contains(&thing.key))
    }

    /// Who these are in the scenario.
    pub fn identify(&self, ids: &BTreeSet<AgentId>) -> Vec<Someone> {
        let (setup, Moment { snapshot, insight, .. }) = (self.setup(), &self.moment);
        let placed = setup.people().enumerate().filter(|&(person, _)| ids.contains(&insight.roster.id_of(person)));
        let placed =
            placed.map(|(_, (crowd, it))| Someone { crowd, start: Some(centimetres(self.origin(), it.position)) });
        let crowds = ids.iter().filter_map(|&id| Some(usize::from(snapshot.crowds[snapshot.index_of(id)?])));
        let sources = BTreeSet::from_iter(crowds.filter(|&crowd| setup.crowds[crowd].source.is_some()));
        placed.chain(sources.into_iter().map(|crowd| Someone { crowd, start: None })).collect()
    }

    /// Sets a crowd's key for the people who are selected; with none, for the crowd that panels are about.
    pub fn give(&mut self, label: &str, key: &'static str, value: toml_edit::Value) {
        let edit = match self.crowd_key() {
            Some(crowd) if self.selection.people.is_empty() => Edit::Set(crowd.then(key), value),
            _ => Edit::Give(self.identify(&self.selection.people), key, value),
        };
        self.adjust(label, [edit]);
    }

    /// Returns those who have to be taken out of the scenario. Those from a source are in none, and just leave.
    pub fn send_away(&self, ids: &BTreeSet<AgentId>) -> Vec<Someone> {
        let snapshot = &self.moment.snapshot;
        let is_from_source = |index: usize| self.setup().crowds[usize::from(snapshot.crowds[index])].source.is_some();
        let passers =
            Vec::from_iter(ids.iter().copied().filter(|&id| snapshot.index_of(id).is_some_and(is_from_source)));
        if !passers.is_empty() {
            self.simulation.send(Command::set_goal(passers, Task::new(Aim::Vanish)));
        }
        self.identify(ids).into_iter().filter(|someone| someone.start.is_some()).collect()
    }

    pub fn delete_selection(&mut self) {
        let Selection { people, things } = std::mem::take(&mut self.selection);
        // Later tables go first, so that the earlier keep their places.
        let removals = things.into_iter().rev().map(Edit::Remove);
        let people = if self.is_replay() { Vec::new() } else { self.send_away(&people) };
        if !people.is_empty() {
            self.adjust("Delete", [Edit::Erase(people)]);
        }
        self.adjust("Delete", removals);
    }
}
