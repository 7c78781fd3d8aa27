//! The `[[event]]` tables.

use super::field::Field;
use super::ground::{read_area, read_point};
use crate::input::InputError;
use crate::sim::doors::Door;
use crate::sim::events::{ALARM, Barrier, Effect, Event, REACTION};
use crate::sim::geometry::Area;
use crate::sim::setup::Exit;
use crate::sim::world::World;
use crate::sim::{Hazard, HazardKind};
use std::collections::HashSet;

pub(super) struct Events {
    pub events: Vec<Event>,
    /// The different ones, of which the first is the alarm's.
    pub names: Vec<String>,
}

pub(super) fn read(root: &Field<'_>, world: &World, exits: &[Exit], doors: &[Door]) -> Result<Events, InputError> {
    let barriers: Vec<&str> = exits.iter().map(|it| &*it.name).chain(doors.iter().map(|it| &*it.name)).collect();
    let events = root.items_of("event")?.into_iter().map(|table| read_event(&table, world, &barriers, exits.len()));
    let events = events.collect::<Result<Vec<_>, _>>()?;
    let (names, mut seen) =
        ([ALARM].into_iter().chain(events.iter().filter_map(|it| it.name.as_deref())), HashSet::new());
    let names = names.filter(|name| seen.insert(name.to_ascii_lowercase())).map(Into::into).collect();
    Ok(Events { events, names })
}

fn read_hazard(table: &Field<'_>, world: &World) -> Result<Hazard, InputError> {
    table.table(&Hazard::KEYS)?;
    let at = read_point(&table.require("at", "[10, 5]")?, world)?;
    let kind = table.optional("kind", |it| it.choice_of("kind of hazard", &HazardKind::ALL))?;
    if let (Some(up_to), None) = (table.get("up_to"), table.get("grows")) {
        return Err(up_to.error("needs `grows` beside it"));
    }
    let given = |key: &str, range, unit: &str| table.optional(key, |it| it.number(range, unit));
    Hazard::new(kind.unwrap_or(HazardKind::Fire), at).with(given)
}

/// `barriers` names the exits, of which there are `exits`, and then the doors.
fn read_event(table: &Field<'_>, world: &World, barriers: &[&str], exits: usize) -> Result<Event, InputError> {
    table.table(&["time", "name", "alarm", "reaction", "shut", "open", "kill", "hazard"])?;
    let name = table.optional("name", Field::text)?.map(|name| name.trim().to_owned());
    let time = table.optional("time", Field::seconds)?;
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
    effects.extend(table.optional("hazard", |hazard| read_hazard(hazard, world))?.map(Effect::Hazard));
    let is_named_alarm = name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(ALARM));
    if table.optional("alarm", Field::truth)? == Some(true) || is_named_alarm {
        if exits == 0 {
            let culprit = table.get("alarm").filter(|_| !is_named_alarm);
            return Err(culprit
                .as_ref()
                .unwrap_or(table)
                .error("sounds an alarm, but there is no exit to head for; add an [[exit]] table"));
        }
        effects.push(Effect::Alarm { reaction: REACTION.read_in_full(table, "reaction", "s")? });
    } else if let (Some(reaction), None) = (table.get("reaction"), table.get("alarm")) {
        return Err(reaction.error("needs `alarm = true` beside it"));
    }
    if effects.is_empty() && name.is_none() && table.get("alarm").is_none() {
        return Err(table.error("does nothing; give it `alarm = true`, `shut`, `open`, `kill`, `hazard` or a `name`"));
    }
    Ok(Event { name, time, effects })
}
