//! The actions other than moves, as a client words them. Reading them takes little memory, whatever it sends.

use crate::sim::server::catalogue::Catalogue;
use crate::sim::server::{Action, LONGEST_TEXT};
use crate::sim::{AgentId, Value};
use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Formatter};
use std::marker::PhantomData;

const MOST_ARGUMENTS: usize = 32;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wanted {
    Motor {
        agent: AgentId,
        clip: Option<String>,
    },
    Message {
        agent: AgentId,
        to: AgentId,
        content: Plain,
    },
    Strips {
        agent: AgentId,
        action: String,
        #[serde(default, deserialize_with = "or_nil")]
        arguments: Limited<Plain, MOST_ARGUMENTS>,
    },
}

impl Wanted {
    pub fn agent(&self) -> AgentId {
        let (Self::Motor { agent, .. } | Self::Message { agent, .. } | Self::Strips { agent, .. }) = self;
        *agent
    }

    pub fn into_action(self, catalogue: &Catalogue) -> Result<Action, String> {
        let short = |value: Value| match &value {
            Value::Text(text) if text.len() > LONGEST_TEXT => {
                Err(format!("a text has {} bytes, but the limit is {LONGEST_TEXT}", text.len()))
            }
            _ => Ok(value),
        };
        Ok(match self {
            Self::Motor { clip, .. } => Action::Motor(clip.map(|clip| short((*clip).into())).transpose()?),
            Self::Message { to, content, .. } => Action::Message { to, content: short(content.0)? },
            Self::Strips { action, arguments, .. } => {
                let entity = |Plain(value)| {
                    let value = short(value)?;
                    catalogue
                        .entity_of(&value)
                        .ok_or_else(|| format!("`{value}` is no agent's id and no object's name"))
                };
                let scheme = catalogue.scheme(&short((*action).into())?.to_string(), arguments.sent)?;
                Action::Strips {
                    scheme,
                    arguments: arguments.items.into_iter().map(entity).collect::<Result<_, String>>()?,
                }
            }
        })
    }
}

pub(super) fn or_nil<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A value with no tag.
pub(super) struct Plain(pub Value);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Truth(truth) => truth.serialize(serializer),
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Scalar;
        impl Visitor<'_> for Scalar {
            type Value = Value;

            fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                formatter.write_str("a boolean, a number or a text")
            }

            fn visit_bool<E: Error>(self, truth: bool) -> Result<Value, E> {
                Ok(truth.into())
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
                self.visit_f64(number as f64)
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
                self.visit_f64(number as f64)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
                Ok(number.into())
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
                Ok(text.into())
            }
        }
        deserializer.deserialize_any(Scalar).map(Self)
    }
}

/// The first `N` of a list, and how many were sent.
pub(super) struct Limited<T, const N: usize> {
    pub items: Vec<T>,
    pub sent: usize,
}

impl<T, const N: usize> Default for Limited<T, N> {
    fn default() -> Self {
        Self { items: Vec::new(), sent: 0 }
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Limited<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct List<T, const N: usize>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for List<T, N> {
            type Value = Limited<T, N>;

            fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
                let items =
                    std::iter::from_fn(|| list.next_element().transpose()).take(N).collect::<Result<Vec<_>, _>>()?;
                let mut sent = items.len();
                while list.next_element::<IgnoredAny>()?.is_some() {
                    sent += 1;
                }
                Ok(Limited { items, sent })
            }
        }
        deserializer.deserialize_seq(List(PhantomData))
    }
}
