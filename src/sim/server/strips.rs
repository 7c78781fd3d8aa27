//! Checks a STRIPS action against the database, and works out what it changes.

use super::catalogue::{Scheme, Slot, Subject, Term};
use super::{Database, Entity, ON, Update, Value, Whereabouts};
use crate::sim::AgentId;
use glam::{Vec2, Vec3};

pub(super) struct Attempt<'a> {
    pub database: &'a Database,
    pub scheme: &'a Scheme,
    pub actor: AgentId,
    pub arguments: &'a [Entity],
    /// Of those who are still there.
    pub position_of: &'a dyn Fn(AgentId) -> Option<Vec2>,
}

impl Attempt<'_> {
    /// The delete list and then the add list, if every precondition holds.
    pub fn effects(&self) -> Option<Vec<Update>> {
        let (Scheme { within, needs, deletes, adds, .. }, here) = (self.scheme, (self.position_of)(self.actor)?);
        let is_near = |there: Vec3| within.is_none_or(|within| there.truncate().distance(here) <= within);
        let holds = |(slot, term): &(Slot, Term)| {
            let present = self.database.attribute(self.entity(slot.subject), &slot.key);
            Some(present.unwrap_or(&Value::Truth(false))) == self.value(term).as_ref()
        };
        if !(self.arguments.iter().all(|&it| self.place(it).is_some_and(is_near)) && needs.iter().all(holds)) {
            return None;
        }
        let changes =
            deletes.iter().map(|slot| (slot, None)).chain(adds.iter().map(|(slot, it)| (slot, self.value(it))));
        let mut updates = Vec::new();
        for (Slot { subject, key }, value) in changes {
            let entity = self.entity(*subject);
            self.place(entity)?;
            if let (Entity::Object(object), ON) = (entity, &**key) {
                updates.extend(self.destination(object, value.as_ref()).map(|to| Update::Move { object, to }));
            }
            updates.push(Update::Set { entity, key: key.clone(), value });
        }
        Some(updates)
    }

    fn entity(&self, subject: Subject) -> Entity {
        match subject {
            Subject::Actor => Entity::Agent(self.actor),
            Subject::Argument(number) => self.arguments[number],
            Subject::Object(number) => Entity::Object(number),
        }
    }

    fn value(&self, term: &Term) -> Option<Value> {
        match term {
            Term::Fixed(value) => Some(value.clone()),
            Term::Named(subject) => self.database.catalogue.value_of(self.entity(*subject)),
        }
    }

    /// None if it is gone, or never was.
    fn place(&self, entity: Entity) -> Option<Vec3> {
        let carrier = match entity {
            Entity::Agent(id) => id,
            Entity::Object(number) => match *self.database.whereabouts.get(number as usize)? {
                Whereabouts::Lying(at) => return Some(at),
                Whereabouts::Carried(id) => id,
                Whereabouts::Gone => return None,
            },
        };
        Some((self.position_of)(carrier)?.extend(0.0))
    }

    /// Where an object goes whose `on` becomes `value`. On nothing that is there, it drops to the ground.
    fn destination(&self, object: u32, value: Option<&Value>) -> Option<Whereabouts> {
        let catalogue = &self.database.catalogue;
        let support = value.and_then(|it| catalogue.entity_of(it)).filter(|&it| it != Entity::Object(object));
        Some(match support.and_then(|support| Some((support, self.place(support)?))) {
            Some((Entity::Agent(id), _)) => Whereabouts::Carried(id),
            Some((Entity::Object(other), base)) => Whereabouts::Lying(catalogue.spot_on(object, other, base)),
            None => Whereabouts::Lying(self.place(Entity::Object(object))?.with_z(0.0)),
        })
    }
}
