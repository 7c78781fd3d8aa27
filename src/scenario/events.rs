//! The `[[event]]` tables.

use super::field::Field;
use super::ground::{read_area, read_point};
use super::loader::LONGEST_DURATION;
use super::shapes::union;
use crate::input::InputError;
use crate::sim::doors::Door;
use crate::sim::events::{ALARM, Barrier, Effect, Event, REACTION};
use crate::sim::geometry::Area;
use crate::sim::hazard::{Hazard, exposed_ground, shunned_radius};
use crate::sim::setup::Exit;
use crate::sim::world::World;
use geo::{Area as _, BooleanOps};
use std::collections::HashSet;

#[derive(Default)]
pub(super) struct Events {
    pub events: Vec<Event>,
    /// The different ones, of which the first is the alarm's.
    pub names: Vec<String>,
    pub hazards: Vec<Hazard>,
    /// The ground that people keep off, for each hazard.
    pub shunned: Vec<Door>,
}

pub(super) fn read(root: &Field<'_>, world: &World, exits: &[Exit], doors: &[Door]) -> Result<Events, InputError> {
    let barriers: Vec<&str> = exits.iter().map(|it| &*it.name).chain(doors.iter().map(|it| &*it.name)).collect();
    let mut taken: HashSet<String> = exits.iter().map(|exit| exit.name.to_lowercase()).collect();
    if let Some(twin) = doors.iter().position(|door| !taken.insert(door.name.to_lowercase())) {
        let cause =
            format!("is named \"{}\" like an exit or an earlier door; give each its own name", doors[twin].name);
        return Err(root.items_of("door")?[twin].error(cause));
    }
    let mut all = Events::default();
    for table in root.items_of("event")? {
        let mut event = read_event(&table, world, &barriers, exits.len())?;
        if let Some((hazard, shunned)) = table.optional("hazard", |hazard| read_hazard(hazard, world))? {
            event.effects.push(Effect::Hazard(all.hazards.len()));
            all.hazards.push(hazard);
            all.shunned.push(shunned);
        }
        all.events.push(event);
    }
    let blocked = || union(all.shunned.iter().chain(doors).flat_map(|door| &door.patch.shape));
    if !all.hazards.is_empty() && world.floor.difference(&blocked()).unsigned_area() < 1.0 {
        return Err(root.error("has hazards that leave no floor to flee to; lower `outer`"));
    }
    let names = [ALARM].into_iter().chain(all.events.iter().filter_map(|event| event.name.as_deref()));
    let mut seen = HashSet::new();
    all.names = names.filter(|name| seen.insert(name.to_ascii_lowercase())).map(Into::into).collect();
    Ok(all)
}

fn read_hazard(table: &Field<'_>, world: &World) -> Result<(Hazard, Door), InputError> {
    table.table(&["at", "inner", "outer", "intensity", "lasts"])?;
    let at = read_point(&table.require("at", "[10, 5]")?, world)?;
    let inner = table.optional("inner", |it| it.number(0.1..=500.0, "m"))?.unwrap_or(1.0);
    let outer = table.optional("outer", |it| it.number(inner..=1000.0, "m"))?.unwrap_or(inner + 3.0);
    let intensity = table.optional("intensity", |it| it.number(0.1..=10.0, ""))?.unwrap_or(1.0);
    let lasts = table.optional("lasts", |it| it.number(0.0..=LONGEST_DURATION, "s"))?.unwrap_or(f64::INFINITY);
    let deadly = Area::new(&exposed_ground(world, at, inner as f32));
    let patch = exposed_ground(world, at, shunned_radius(inner, outer, intensity) as f32).into();
    Ok((Hazard { at, inner: inner as f32, deadly, lasts }, Door { name: String::new(), patch, starts_shut: false }))
}

/// `barriers` names the exits, of which there are `exits`, and then the doors.
fn read_event(table: &Field<'_>, world: &World, barriers: &[&str], exits: usize) -> Result<Event, InputError> {
    table.table(&["time", "name", "alarm", "reaction", "shut", "open", "kill", "hazard"])?;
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
    if effects.is_empty() && name.is_none() && table.get("alarm").or(table.get("hazard")).is_none() {
        return Err(table.error("does nothing; give it `alarm = true`, `shut`, `open`, `kill`, `hazard` or a `name`"));
    }
    Ok(Event { name, time, effects })
}
