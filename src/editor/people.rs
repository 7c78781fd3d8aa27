//! Edits to single people. A crowd that was placed at random gets its positions written out for them.

use super::edit::Draft;
use super::key::Key;
use super::values::{list, point, table};
use super::writing::Writer;
use crate::scenario::tree::Node;
use crate::sim::matching::centimetres;
use crate::sim::setup::{Crowd, Setup};
use crate::sim::world::World;
use geo::{Intersects, MultiPolygon, Point};
use glam::{DVec2, I64Vec2};
use std::collections::HashSet;
use toml_edit::{Array, Value};

/// Someone whose start is built over moves by up to this, in metres.
const STEP_ASIDE: f32 = 1.5;
const USUAL_RADIUS: f32 = 0.2;

/// A person in terms that outlast other edits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Someone {
    pub crowd: usize,
    /// In centimetres. Those from a source have none, and stand for all from it.
    pub start: Option<I64Vec2>,
}

pub(super) fn crowd_key(tree: &Node, number: usize) -> Key {
    let source = number.checked_sub(tree.items_of("crowd").len());
    source.map_or(Key::of("crowd").then(number), |it| Key::of("source").then(it))
}

fn starts(setup: &Setup, crowd: &Crowd) -> Vec<I64Vec2> {
    crowd.people.iter().map(|person| centimetres(setup.world.origin, person.position)).collect()
}

fn write_positions(writer: &mut Writer, crowd: &Key, starts: impl IntoIterator<Item = I64Vec2>) {
    ["count", "area"].into_iter().for_each(|key| writer.remove(&crowd.then(key)));
    let positions = crowd.then("positions");
    writer.set(&positions, list([]));
    starts.into_iter().for_each(|start| writer.push(&positions, point(start.as_dvec2() / 100.0)));
}

pub(super) fn paint(draft: &mut Draft<'_>, name: &str, points: &[DVec2]) {
    let setup = &draft.scenario.setup;
    let key = draft.find(&["crowd"], name).unwrap_or_else(|| draft.add("crowd", table([("name", name.into())])));
    if draft.writer.get(&key.then("positions")).is_none() {
        let crowd = setup.crowds.iter().find(|crowd| crowd.source.is_none() && crowd.name.eq_ignore_ascii_case(name));
        write_positions(&mut draft.writer, &key, crowd.map(|crowd| starts(setup, crowd)).unwrap_or_default());
    }
    points.iter().for_each(|&at| draft.writer.push(&key.then("positions"), point((at * 100.0).round() / 100.0)));
}

/// Takes `people` out of their crowds, and puts them in new ones that have the `own` value, if there is one.
pub(super) fn regroup(draft: &mut Draft<'_>, people: &[Someone], own: Option<(&str, &Value)>) {
    let (setup, tree) = (&draft.scenario.setup, draft.tree);
    let starts_chosen: HashSet<I64Vec2> = people.iter().filter_map(|someone| someone.start).collect();
    let sources_chosen: HashSet<usize> = people.iter().filter(|it| it.start.is_none()).map(|it| it.crowd).collect();
    for (number, crowd) in setup.crowds.iter().enumerate().rev() {
        let key = crowd_key(tree, number);
        let (chosen, rest): (Vec<_>, Vec<_>) =
            starts(setup, crowd).into_iter().partition(|it| starts_chosen.contains(it));
        let is_all = rest.is_empty() && !chosen.is_empty();
        match own {
            Some((name, value)) if is_all || crowd.source.is_some() && sources_chosen.contains(&number) => {
                draft.apply(super::Edit::Set(key.then(name), value.clone()));
            }
            _ if chosen.is_empty() => {}
            None if is_all => draft.remove(&key),
            None => write_positions(&mut draft.writer, &key, rest),
            Some((name, value)) => {
                let mut copy =
                    tree.items_of("crowd")[number].value.to_toml().as_inline_table().cloned().unwrap_or_default();
                copy.retain(|key, _| !matches!(key, "positions" | "count" | "area"));
                copy.insert("name", crowd.name.as_str().into());
                copy.insert(name, value.clone());
                let is_roaming = !copy.contains_key("goals");
                let new = draft.add("crowd", copy.into());
                if is_roaming {
                    draft.writer.remove(&new.then("goals"));
                }
                write_positions(&mut draft.writer, &new, chosen);
                write_positions(&mut draft.writer, &key, rest);
            }
        }
    }
}

pub(super) fn carry(writer: &mut Writer, area: &MultiPolygon, offset: DVec2) {
    move_starts(writer, |at| Some(if area.intersects(&Point::new(at.x, at.y)) { at + offset } else { at }));
}

/// Moves those who start off the floor onto it, and returns how many had nowhere to go and are gone.
pub(super) fn find_room(writer: &mut Writer, world: &World) -> usize {
    move_starts(writer, |at| match (at - world.origin).as_vec2() {
        local if world.footing(local).is_some() => Some(at),
        local => Some(world.origin + world.room_near(local, USUAL_RADIUS, STEP_ASIDE)?.as_dvec2()),
    })
}

/// Returns how many `place` had no place for.
fn move_starts(writer: &mut Writer, place: impl Fn(DVec2) -> Option<DVec2>) -> usize {
    let coordinate =
        |point: &Array, axis| point.get(axis).and_then(|it| it.as_float().or_else(|| Some(it.as_integer()? as f64)));
    let mut gone = 0;
    for number in 0..writer.count(&Key::of("crowd")) {
        let key = Key::of("crowd").then(number).then("positions");
        let Some(positions) = writer.get(&key).and_then(|item| item.as_array_mut()) else { continue };
        let stays = |value: &mut Value| {
            let old = value.as_array().and_then(|it| Some(DVec2::new(coordinate(it, 0)?, coordinate(it, 1)?)));
            let Some(new) = old.map(&place) else { return true };
            if let Some(new) = new.filter(|&new| Some(new) != old) {
                let decor = value.decor().clone();
                *value = point(new);
                *value.decor_mut() = decor;
            }
            new.is_some()
        };
        let mut verdicts = Vec::from_iter(positions.iter_mut().map(stays)).into_iter();
        gone += verdicts.clone().filter(|stays| !stays).count();
        positions.retain(|_| verdicts.next() == Some(true));
    }
    gone
}
