//! The semantic database: attributes, objects by place, and everyone's mail. Only an [`Update`] changes it.

use super::catalogue::Catalogue;
use super::{Entity, Value};
use crate::sim::AgentId;
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The attribute that animation reads.
pub(super) const MOTOR: &str = "motor";
/// The attribute that says who carries an object, or what it lies on.
pub(crate) const ON: &str = "on";
/// The side of a cell of the grid, in metres.
const CELL: f32 = 4.0;

/// The attributes of agents and objects, and where the objects are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Database {
    #[serde(skip)]
    pub(crate) catalogue: Arc<Catalogue>,
    attributes: BTreeMap<Entity, BTreeMap<Arc<str>, Value>>,
    pub(crate) whereabouts: Vec<Whereabouts>,
    /// The objects that lie about, by row and column; and those that are carried, by who does.
    lying: BTreeSet<(i32, i32, u32)>,
    carried: BTreeSet<(AgentId, u32)>,
    pub(super) mail: BTreeMap<AgentId, Vec<Mail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Whereabouts {
    Lying(Vec3),
    Carried(AgentId),
    /// Someone has left with it.
    Gone,
}

/// What the server said to a STRIPS action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The name of the action.
    pub action: Arc<str>,
    /// What it was tried on.
    pub arguments: Arc<[Entity]>,
    /// True for ACK, and false for NACK.
    pub is_accepted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mail {
    Message { from: AgentId, content: Value },
    Answer(Answer),
}

#[derive(Clone, Debug)]
pub(crate) enum Update {
    Set {
        entity: Entity,
        key: Arc<str>,
        value: Option<Value>,
    },
    Move {
        object: u32,
        to: Whereabouts,
    },
    Post {
        to: AgentId,
        mail: Mail,
    },
    /// The agent has seen its mail.
    Read(AgentId),
    /// It has left, or died.
    Forget(Entity),
}

/// A cheap view of one object.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    database: &'a Database,
    number: u32,
}

impl<'a> Object<'a> {
    /// What actions call it.
    pub fn entity(self) -> Entity {
        Entity::Object(self.number)
    }

    /// What the scenario and attributes call it.
    pub fn name(self) -> &'a str {
        &self.database.catalogue.objects[self.number as usize].name
    }

    /// The middle of its base, in metres from the simulation's origin; none while it is carried, or once it is gone.
    pub fn position(self) -> Option<Vec3> {
        if let Whereabouts::Lying(at) = self.database.whereabouts[self.number as usize] { Some(at) } else { None }
    }

    /// One of its attributes.
    pub fn attribute(self, key: &str) -> Option<&'a Value> {
        self.database.attribute(self.entity(), key)
    }
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

impl Database {
    pub(crate) fn new(catalogue: Arc<Catalogue>) -> Self {
        let whereabouts = vec![Whereabouts::Gone; catalogue.objects.len()];
        let mut database = Self { catalogue: catalogue.clone(), whereabouts, ..Self::default() };
        for (object, item) in (0..).zip(&catalogue.objects) {
            database.apply(&Update::Move { object, to: Whereabouts::Lying(item.position) });
            for (key, value) in item.attributes.iter().cloned() {
                database.apply(&Update::Set { entity: Entity::Object(object), key, value: Some(value) });
            }
        }
        database
    }

    /// One attribute of an agent or an object.
    pub fn attribute(&self, entity: Entity, key: &str) -> Option<&Value> {
        self.attributes.get(&entity)?.get(key)
    }

    /// All of them, by key.
    pub fn attributes(&self, entity: Entity) -> impl Iterator<Item = (&str, &Value)> {
        self.attributes.get(&entity).into_iter().flatten().map(|(key, value)| (&**key, value))
    }

    /// The object of this name.
    pub fn object(&self, name: &str) -> Option<Object<'_>> {
        Some(Object { database: self, number: *self.catalogue.numbers.get(name)? })
    }

    /// All objects, in the order of the scenario.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.whereabouts.len() as u32).map(|number| Object { database: self, number })
    }

    /// Fills `found` with those that lie within `range`, by distance and then number.
    pub(crate) fn near<'a>(&'a self, centre: Vec2, range: f32, found: &mut Vec<Object<'a>>) {
        found.clear();
        let Some((&(south, ..), &(north, ..))) = self.lying.first().zip(self.lying.last()) else { return };
        let (low, high) = (cell_of(centre - range), cell_of(centre + range));
        let rows = (low.y.max(south)..=high.y.min(north)).filter(|_| low.x <= high.x);
        let around = rows.flat_map(|row| self.lying.range((row, low.x, 0)..=(row, high.x, u32::MAX)));
        let place = |object: &Object<'_>| object.position().unwrap_or_default().truncate();
        let objects = around.map(|&(.., number)| Object { database: self, number });
        found.extend(objects.filter(|object| place(object).distance(centre) < range));
        found.sort_unstable_by_key(|object| (place(object).distance_squared(centre).to_bits(), object.number));
    }

    pub(crate) fn messages(&self, id: AgentId) -> impl Iterator<Item = (AgentId, &Value)> {
        self.mail.get(&id).into_iter().flatten().filter_map(|mail| match mail {
            Mail::Message { from, content } => Some((*from, content)),
            Mail::Answer(_) => None,
        })
    }

    pub(crate) fn answers(&self, id: AgentId) -> impl Iterator<Item = &Answer> {
        self.mail
            .get(&id)
            .into_iter()
            .flatten()
            .filter_map(|it| if let Mail::Answer(it) = it { Some(it) } else { None })
    }

    /// What the agents who have a motor attribute show, by ascending id.
    pub(crate) fn motors(&self) -> impl Iterator<Item = (AgentId, Arc<str>)> {
        self.attributes.range(..Entity::Object(0)).filter_map(|(entity, all)| match (entity, all.get(MOTOR)?) {
            (Entity::Agent(id), Value::Text(clip)) => Some((*id, clip.clone())),
            _ => None,
        })
    }

    /// All agents that it says anything of, some of them twice.
    pub(super) fn agents(&self) -> impl Iterator<Item = AgentId> {
        let described =
            self.attributes.keys().filter_map(|it| if let Entity::Agent(id) = it { Some(*id) } else { None });
        described.chain(self.mail.keys().copied()).chain(self.carried.iter().map(|&(id, _)| id))
    }

    /// What makes an empty one into this, but for the mail.
    pub(crate) fn as_updates(&self) -> impl Iterator<Item = Update> {
        let places = (0..).zip(&self.whereabouts).map(|(object, &to)| Update::Move { object, to });
        let attributes = self.attributes.iter().flat_map(|(&entity, all)| {
            all.iter().map(move |(key, value)| Update::Set { entity, key: key.clone(), value: Some(value.clone()) })
        });
        places.chain(attributes)
    }

    pub(super) fn carried_by(&self, id: AgentId) -> impl Iterator<Item = u32> {
        self.carried.range((id, 0)..=(id, u32::MAX)).map(|&(_, object)| object)
    }

    pub(crate) fn apply(&mut self, update: &Update) {
        match update.clone() {
            Update::Set { entity, key, value: Some(value) } => {
                _ = self.attributes.entry(entity).or_default().insert(key, value)
            }
            Update::Set { entity, key, value: None } => {
                self.attributes.get_mut(&entity).into_iter().for_each(|attributes| _ = attributes.remove(&key));
            }
            Update::Move { object, to } => self.relocate(object, to),
            Update::Post { to, mail } => self.mail.entry(to).or_default().push(mail),
            Update::Read(id) => _ = self.mail.remove(&id),
            Update::Forget(entity) => {
                self.attributes.remove(&entity);
                match entity {
                    Entity::Agent(id) => _ = self.mail.remove(&id),
                    Entity::Object(object) => self.relocate(object, Whereabouts::Gone),
                }
            }
        }
    }

    fn relocate(&mut self, object: u32, to: Whereabouts) {
        let entry = |at: Vec3| (cell_of(at.truncate()).y, cell_of(at.truncate()).x, object);
        match std::mem::replace(&mut self.whereabouts[object as usize], to) {
            Whereabouts::Lying(at) => _ = self.lying.remove(&entry(at)),
            Whereabouts::Carried(id) => _ = self.carried.remove(&(id, object)),
            Whereabouts::Gone => {}
        }
        match to {
            Whereabouts::Lying(at) => _ = self.lying.insert(entry(at)),
            Whereabouts::Carried(id) => _ = self.carried.insert((id, object)),
            Whereabouts::Gone => {}
        }
    }
}
