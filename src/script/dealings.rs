//! What a script reads of the database, and the actions that it sends.

use crate::input::{excerpt, suggestion};
use crate::sim::server::{Action, LONGEST_TEXT, MOST_ACTIONS, Whereabouts};
use crate::sim::{Agent, AgentId, Batch, Database, Entity, Hazard, HazardKind, Object, Value};
use glam::Vec2;
use mlua::{Error, Lua, Table, Variadic, Vector};
use std::sync::Arc;

/// A script sees no more than the nearest so many objects.
const MOST_OBJECTS: usize = 64;

/// What a script deals with while it steers a batch.
pub(super) struct Counter {
    pub database: Arc<Database>,
    /// From the engine's coordinates to the script's.
    pub shift: Vec2,
    /// Those of the agent that is being steered.
    pub actions: Vec<Action>,
}

/// The functions behind the prelude's `act`, `attribute` and `position_of`.
pub(super) fn functions(lua: &Lua) -> mlua::Result<Table> {
    let attribute = |lua: &Lua, (who, key): (mlua::Value, mlua::LuaString)| {
        let counter = counter(lua)?;
        let value = counter.database.attribute(entity(&who, &counter.database)?, &key.to_str()?);
        value.map(|value| to_lua(lua, value)).transpose()
    };
    let position_of = |lua: &Lua, what: mlua::Value| {
        let counter = counter(lua)?;
        let Entity::Object(number) = entity(&what, &counter.database)? else {
            return Err(Error::runtime("`position_of` is for objects; an agent sees only its neighbours"));
        };
        let Whereabouts::Lying(at) = counter.database.whereabouts[number as usize] else { return Ok(None) };
        Ok(Some(vector(at.truncate() + counter.shift)))
    };
    let motor = |lua: &Lua, clip: mlua::Value| match clip {
        mlua::Value::Nil => send(lua, Action::Motor(None)),
        mlua::Value::String(_) => send(lua, Action::Motor(Some(from_lua(&clip)?))),
        _ => Err(Error::runtime("`act.motor` takes the name of a clip, such as \"wave\", or nil")),
    };
    let tell = |lua: &Lua, (who, content): (mlua::Value, mlua::Value)| {
        let Entity::Agent(to) = entity(&who, &counter(lua)?.database)? else {
            return Err(Error::runtime("only an agent can be told anything"));
        };
        send(lua, Action::Message { to, content: from_lua(&content)? })
    };
    let attempt = |lua: &Lua, (name, arguments): (mlua::LuaString, Variadic<mlua::Value>)| {
        let database = counter(lua)?.database.clone();
        let scheme = database.catalogue.scheme(&name.to_str()?, arguments.len()).map_err(Error::runtime)?;
        let arguments = arguments.iter().map(|argument| entity(argument, &database)).collect::<Result<_, _>>()?;
        send(lua, Action::Strips { scheme, arguments })
    };
    lua.create_table_from([
        ("attribute", lua.create_function(attribute)?),
        ("position_of", lua.create_function(position_of)?),
        ("motor", lua.create_function(motor)?),
        ("tell", lua.create_function(tell)?),
        ("attempt", lua.create_function(attempt)?),
        ("hazard", lua.create_function(|lua, table| send(lua, Action::Hazard(hazard(lua, table)?.into())))?),
    ])
}

/// From a table with the keys that a scenario's has.
fn hazard(lua: &Lua, table: mlua::Value) -> mlua::Result<Hazard> {
    let refuse = |cause: String| Error::runtime(format!("`act.hazard` {cause}"));
    let example = || refuse("takes a table such as { at = vec(10, 5), inner = 1 }".into());
    let mlua::Value::Table(table) = table else { return Err(example()) };
    for key in table.pairs::<mlua::Value, mlua::Value>() {
        let key = key?.0.to_string()?;
        if !Hazard::KEYS.contains(&&*key) {
            return Err(refuse(format!("knows no key `{}`; {}", excerpt(&key), suggestion(&key, Hazard::KEYS))));
        }
    }
    let at: Vector = table.raw_get("at").map_err(|_| example())?;
    let name = table.raw_get::<Option<String>>("kind").map_err(|_| example())?;
    let kind =
        HazardKind::ALL.into_iter().find(|(other, _)| name.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(other)));
    let (_, kind) = kind.ok_or_else(|| refuse("takes \"fire\" or \"rubble\" as its `kind`".into()))?;
    Hazard::new(kind, Vec2::new(at.x(), at.y()) - counter(lua)?.shift).with(|key, range, unit| {
        let wanted = || refuse(format!("needs `{key}` to be from {} to {} {unit}", range.start(), range.end()));
        let number = table.raw_get::<Option<f64>>(key).map_err(|_| wanted())?;
        if number.is_some_and(|number| !range.contains(&number)) { Err(wanted()) } else { Ok(number) }
    })
}

/// The agent's `objects`, `messages` and `answers`; or nothing, if it has none.
pub(super) fn news(
    lua: &Lua,
    batch: &Batch<'_>,
    agent: Agent<'_>,
    objects: &[Object<'_>],
) -> mlua::Result<Option<Table>> {
    if objects.is_empty() && batch.messages(agent).next().is_none() && batch.answers(agent).next().is_none() {
        return Ok(None);
    }
    let (shift, catalogue) = (counter(lua)?.shift, &batch.database().catalogue);
    let objects = objects.iter().take(MOST_OBJECTS).map(|object| {
        let (table, at) = (lua.create_table_with_capacity(0, 4)?, object.position().unwrap_or_default().truncate());
        table.raw_set("name", object.name())?;
        table.raw_set("position", vector(at + shift))?;
        table.raw_set("offset", vector(at - agent.position()))?;
        table.raw_set("distance", at.distance(agent.position())).map(|()| table)
    });
    let messages = batch.messages(agent).map(|(from, content)| {
        lua.create_table_from([("from", mlua::Value::Number(from.into())), ("content", to_lua(lua, content)?)])
    });
    let answers = batch.answers(agent).map(|answer| {
        let arguments = answer.arguments.iter().filter_map(|&it| catalogue.value_of(it)).map(|it| to_lua(lua, &it));
        let table = lua.create_table_from([("accepted", answer.is_accepted)])?;
        table.raw_set("action", &*answer.action)?;
        table.raw_set("arguments", arguments.collect::<Result<Vec<_>, _>>()?).map(|()| table)
    });
    let lists: [mlua::Result<Vec<Table>>; 3] = [objects.collect(), messages.collect(), answers.collect()];
    let [objects, messages, answers] = lists;
    lua.create_sequence_from([objects?, messages?, answers?]).map(Some)
}

fn counter(lua: &Lua) -> mlua::Result<mlua::AppDataRefMut<'_, Counter>> {
    lua.app_data_mut().ok_or_else(|| Error::runtime("actions and attributes are only for `steer`"))
}

fn send(lua: &Lua, action: Action) -> mlua::Result<()> {
    let actions = &mut counter(lua)?.actions;
    if actions.len() == MOST_ACTIONS {
        return Err(Error::runtime(format!("it sends more than the limit of {MOST_ACTIONS} actions in one step")));
    }
    actions.push(action);
    Ok(())
}

fn vector(Vec2 { x, y }: Vec2) -> Vector {
    Vector::new(x, y, 0.0)
}

/// From an id or a name, or a table that has one.
fn entity(value: &mlua::Value, database: &Database) -> mlua::Result<Entity> {
    let key = match value {
        mlua::Value::Table(table) => {
            table.raw_get::<Option<mlua::Value>>("id")?.map_or_else(|| table.raw_get("name"), Ok)?
        }
        other => other.clone(),
    };
    match from_lua(&key).ok() {
        Some(Value::Text(name)) if database.object(&name).is_none() => {
            Err(Error::runtime(format!("the scenario has no [[object]] named \"{}\"", excerpt(&name))))
        }
        key => key.and_then(|key| database.catalogue.entity_of(&key)).ok_or_else(|| {
            Error::runtime(format!(
                "{} is no agent's id, from 1 to {}, and no object's name",
                value.type_name(),
                AgentId::MAX
            ))
        }),
    }
}

fn from_lua(value: &mlua::Value) -> mlua::Result<Value> {
    match value {
        mlua::Value::Boolean(truth) => Ok(Value::Truth(*truth)),
        mlua::Value::Integer(number) => Ok(Value::Number(*number as f64)),
        mlua::Value::Number(number) if number.is_finite() => Ok(Value::Number(*number)),
        mlua::Value::String(text) if text.as_bytes().len() <= LONGEST_TEXT => {
            Ok(text.to_string_lossy().as_str().into())
        }
        _ => Err(Error::runtime(format!(
            "it can send true, false, a finite number or up to {LONGEST_TEXT} bytes of text"
        ))),
    }
}

fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    Ok(match value {
        Value::Truth(truth) => mlua::Value::Boolean(*truth),
        Value::Number(number) => mlua::Value::Number(*number),
        Value::Text(text) => mlua::Value::String(lua.create_string(&**text)?),
    })
}
