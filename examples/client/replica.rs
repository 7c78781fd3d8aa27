//! A copy of the server's database, which its updates keep current.

use super::protocol::{Change, Database, Entity, Forget, Place, Set, Turn, Update};
use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use std::collections::HashMap;

#[derive(Default)]
pub struct Replica {
    /// By id, and NaN for those who are not there. An update's ids ascend, so it is one sweep through memory.
    positions: Vec<Vec2>,
    radii: Vec<f32>,
    pub attributes: HashMap<Entity, HashMap<String, serde_json::Value>>,
    /// Where each object lies, or who carries it.
    pub places: HashMap<String, (Option<Vec3>, Option<u32>)>,
}

impl Replica {
    pub fn replace(&mut self, database: Database) -> Result<()> {
        *self = Self::default();
        scatter(&mut self.positions, &database.ids, &database.positions, Vec2::NAN)?;
        scatter(&mut self.radii, &database.ids, &database.radii, 0.0)?;
        database.changes.into_iter().for_each(|change| self.change(change));
        Ok(())
    }

    pub fn apply(&mut self, update: Update) -> Result<()> {
        scatter(&mut self.positions, &update.ids, &update.positions, Vec2::NAN)?;
        scatter(&mut self.radii, &update.arrived.ids, &update.arrived.radii, 0.0)?;
        for &id in update.gone.iter() {
            if let Some(position) = self.positions.get_mut(id as usize) {
                *position = Vec2::NAN;
            }
        }
        update.changes.into_iter().for_each(|change| self.change(change));
        Ok(())
    }

    fn change(&mut self, change: Change) {
        if let Some(Set { entity, key, value }) = change.set {
            let attributes = self.attributes.entry(entity).or_default();
            match value {
                Some(value) => attributes.insert(key, value),
                None => attributes.remove(&key),
            };
        } else if let Some(Place { object, at, carrier }) = change.place {
            self.places.insert(object, (at, carrier));
        } else if let Some(Forget { entity }) = change.forget {
            if let Entity::Object(name) = &entity {
                self.places.remove(name);
            }
            self.attributes.remove(&entity);
        }
    }

    /// The id, position and radius of everyone in the world.
    pub fn agents(&self) -> impl Iterator<Item = (u32, Vec2, f32)> {
        let all = (0..).zip(&self.positions).zip(&self.radii).map(|((id, &position), &radius)| (id, position, radius));
        all.filter(|(_, position, _)| !position.is_nan())
    }

    /// How many of a turn's agents are not where the replica has them. After that cycle's update, it should be none.
    pub fn disagreements(&self, turn: &Turn) -> usize {
        let rows = turn.ids.iter().zip(turn.positions.iter());
        rows.filter(|&(&id, position)| self.positions.get(id as usize) != Some(position)).count()
    }
}

fn scatter<T: Copy>(table: &mut Vec<T>, ids: &[u32], values: &[T], blank: T) -> Result<()> {
    ensure!(ids.len() == values.len(), "the server sent {} ids with {} rows", ids.len(), values.len());
    for (&id, &value) in ids.iter().zip(values) {
        *row(table, id, blank) = value;
    }
    Ok(())
}

/// An agent's row in a table by id, which grows to hold it.
pub fn row<T: Copy>(table: &mut Vec<T>, id: u32, blank: T) -> &mut T {
    if table.len() <= id as usize {
        table.resize(id as usize + 1, blank);
    }
    &mut table[id as usize]
}
