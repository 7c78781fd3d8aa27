//! The `[[event]]` tables.

use super::field::Field;
use super::ground::read_area;
use super::loader::LONGEST_DURATION;
use crate::input::InputError;
use crate::sim::doors::Door;
use crate::sim::events::{ALARM, Barrier, Effect, Event, REACTION};
use crate::sim::geometry::Area;
use crate::sim::setup::Exit;
use crate::sim::world::World;
use std::collections::HashSet;

/// The events, and their different names, of which the first is the alarm's.
pub(super) fn read(
    root: &Field<'_>,
    world: &World,
    exits: &[Exit],
    doors: &[Door],
) -> Result<(Vec<Event>, Vec<String>), InputError> {
    let barriers: Vec<&str> = exits.iter().map(|it| &*it.name).chain(doors.iter().map(|it| &*it.name)).collect();
    let mut taken: HashSet<String> = exits.iter().map(|exit| exit.name.to_lowercase()).collect();
    if let Some(twin) = doors.iter().position(|door| !taken.insert(door.name.to_lowercase())) {
        let cause =
            format!("is named \"{}\" like an exit or an earlier door; give each its own name", doors[twin].name);
        return Err(root.items_of("door")?[twin].error(cause));
    }
    let read = |table| read_event(table, world, &barriers, exits.len());
    let tables = root.items_of("event")?;
    let events: Vec<Event> = tables.iter().map(read).collect::<Result<_, _>>()?;
    let names = [ALARM].into_iter().chain(events.iter().filter_map(|event| event.name.as_deref()));
    let mut seen = HashSet::new();
    let names = names.filter(|name| seen.insert(name.to_ascii_lowercase())).map(Into::into).collect();
    Ok((events, names))
}

/// `barriers` names the exits, of which there are `exits`, and then the doors.
fn read_event(table: &Field<'_>, world: &World, barriers: &[&str], exits: usize) -> Result<Event, InputError> {
    table.table(&["time", "name", "alarm", "reaction", "shut", "open", "kill"])?;
    let name = table.optional("name", Field::text)?.map(|name| name.trim().to_owned());
    let time = table.optional("time", |time| time.number(0.0..=LONGEST_DURATION, "s"))?;
    if name.is_none() && time.is_none() {
        return Err(table.error("needs a `time` to happen at, or a `name` for a command to set it off by"));
    }
    let mut effects = Vec::new();
    for (key, is_shut) in [("shut", true), ("open", false)] {
        let Some(field) = table.get(key) else { continue };
        for name in field.one_or_more() {
            let number = name.choice("door or exit", barriers)?;
            let barrier = number.checked_sub(exits).map_or(Barrier::Exit(number), Barrier::Door);
            effects.push(Effect::Set { barrier, is_shut });
        }
    }
    if let Some((_, shape)) = table.optional("kill", |area| read_area(area, world))? {
        effects.push(Effect::Kill { area: Area::new(&shape) });
    }
    let is_named_alarm = name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(ALARM));
    if table.optional("alarm", Field::truth)? == Some(true) || is_named_alarm {
        if exits == 0 {
            return Err(table.error("sounds an alarm, but there is no exit to head for; add an [[exit]] table"));
        }
        effects.push(Effect::Alarm { reaction: REACTION.read_in_full(table, "reaction", "s")? });
    } else if let (Some(reaction), None) = (table.get("reaction"), table.get("alarm")) {
        return Err(reaction.error("needs `alarm = true` beside it"));
    }
    if effects.is_empty() && name.is_none() && table.get("alarm").is_none() {
        return Err(table.error("does nothing; give it `alarm = true`, `shut`, `open`, `kill` or a `name`"));
    }
    Ok(Event { name, time, effects })
}
