//! A copy of the world for a client, and the update lists that keep it current.

use super::{Database, Entity, Update};
use crate::sim::AgentId;
use glam::Vec2;
use std::collections::BTreeMap;

/// All that one step has changed.
#[derive(Clone, Debug)]
pub struct UpdateList {
    /// Of those who have moved or come.
    pub(crate) positions: Vec<(AgentId, Vec2)>,
    pub(crate) updates: Vec<Update>,
}

/// What a client knows: it is downloaded once, and then takes the [`UpdateList`] of every step.
#[derive(Clone, Debug, PartialEq)]
pub struct Replica {
    pub(crate) positions: BTreeMap<AgentId, Vec2>,
    pub(crate) database: Database,
}

impl Replica {
    /// Brings it on by one step.
    pub fn apply(&mut self, list: &UpdateList) {
        self.positions.extend(list.positions.iter().copied());
        for update in &list.updates {
            self.database.apply(update);
            if let Update::Forget(Entity::Agent(id)) = update {
                self.positions.remove(id);
            }
        }
    }

    /// Where everyone is, by ascending id, in metres from the simulation's origin.
    pub fn positions(&self) -> impl Iterator<Item = (AgentId, Vec2)> {
        self.positions.iter().map(|(&id, &position)| (id, position))
    }

    /// The attributes and the objects.
    pub fn database(&self) -> &Database {
        &self.database
    }
}
