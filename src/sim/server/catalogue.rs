//! The objects and the action schemes that a scenario declares.

use super::{Entity, Value};
use crate::input::{excerpt, suggestion};
use glam::Vec3;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Catalogue {
    pub objects: Vec<Item>,
    pub numbers: HashMap<Arc<str>, u32>,
    pub schemes: Vec<Scheme>,
}

/// An object as it starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub name: Arc<str>,
    /// The middle of its base.
    pub position: Vec3,
    pub size: Vec3,
    pub colour: u32,
    pub is_round: bool,
    pub attributes: Vec<(Arc<str>, Value)>,
}

/// A STRIPS operator (Fikes and Nilsson, 1971).
#[derive(Debug, PartialEq)]
pub(crate) struct Scheme {
    pub name: Arc<str>,
    pub parameters: Vec<String>,
    /// How close the actor must be to every argument, in metres.
    pub within: Option<f32>,
    pub needs: Vec<(Slot, Term)>,
    pub deletes: Vec<Slot>,
    pub adds: Vec<(Slot, Term)>,
}

/// An attribute of someone or something.
#[derive(Debug, PartialEq)]
pub(crate) struct Slot {
    pub subject: Subject,
    pub key: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Actor,
    Argument(usize),
    Object(u32),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Term {
    Fixed(Value),
    Named(Subject),
}

impl Catalogue {
    pub fn value_of(&self, entity: Entity) -> Option<Value> {
        match entity {
            Entity::Agent(id) => Some(Value::Number(id.into())),
            Entity::Object(number) => Some(Value::Text(self.objects.get(number as usize)?.name.clone())),
        }
    }

    pub fn entity_of(&self, value: &Value) -> Option<Entity> {
        match value {
            Value::Number(number) => (f64::from(*number as u32) == *number).then_some(Entity::Agent(*number as u32)),
            Value::Text(name) => self.numbers.get(name).copied().map(Entity::Object),
            Value::Truth(_) => None,
        }
    }

    /// The number of the scheme of this name, or why it cannot be tried with so many arguments.
    pub fn scheme(&self, name: &str, arguments: usize) -> Result<usize, String> {
        let number = self.schemes.iter().position(|scheme| *scheme.name == *name).ok_or_else(|| {
            let advice = suggestion(name, self.schemes.iter().map(|scheme| &*scheme.name));
            format!("the scenario has no [[action]] named \"{}\"; {advice}", excerpt(name))
        })?;
        match &self.schemes[number].parameters {
            parameters if parameters.len() == arguments => Ok(number),
            parameters => Err(format!("the action is {name}({}), but is given {arguments}", parameters.join(", "))),
        }
    }

    /// Where an object comes to lie on top of another whose base is at `base`. Each has a spot of its own.
    pub fn spot_on(&self, object: u32, other: u32, base: Vec3) -> Vec3 {
        // The plastic number spreads any run of numbers evenly over a square (Roberts, 2018).
        let share = glam::DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(object);
        let [own, under] = [object, other].map(|number| self.objects[number as usize].size);
        let room = (under - own).truncate().max(glam::Vec2::ZERO);
        base + ((share.fract().as_vec2() - 0.5) * room).extend(under.z)
    }
}
