//! Clears up after an edit. The reader names what the edit has left without a footing, and that is moved or removed.

use super::edit::Draft;
use super::key::Key;
use super::people;
use crate::input::InputError;
use crate::scenario::NO_FLOOR;
use crate::sim::world::World;

/// Returns what to tell the user, which may be nothing; or `None` if the edit must be refused instead.
pub(super) fn mend(draft: &mut Draft<'_>, error: &InputError, world: Option<&World>) -> Option<String> {
    let dotted = error.key.as_deref()?;
    let key = Key::of(dotted);
    if key.name(2) == Some("positions") {
        return Some(match people::find_room(&mut draft.writer, world?) {
            0 => String::new(),
            1 => "1 person".into(),
            gone => format!("{gone} people"),
        });
    }
    if let Some(node) = dotted.strip_prefix("render.nodes.") {
        draft.writer.remove(&Key::of("render.nodes").then(node));
        return Some(String::new());
    }
    if dotted == "film.plot" {
        draft.writer.remove(&key);
        return Some("the film's plot".into());
    }
    if draft.subjects.contains(&key.start(2)) {
        return None;
    }
    // So many steps of the key lead to what goes: 2 to the whole table, 3 to one of its keys, 4 to an entry of that.
    let (steps, what) = match (key.name(0)?, key.name(2)) {
        _ if error.cause().ends_with(NO_FLOOR) => (2, ""),
        ("crowd" | "source", Some("goals")) => (4, "a goal of "),
        ("crowd" | "source", Some("follow")) => (3, "the leaders of "),
        ("crowd" | "source", Some("controller")) if error.cause().contains("no crowd") => {
            (key.0.len(), "a setting of ")
        }
        ("event", Some("shut" | "open")) => (4, "part of "),
        ("event", Some("alarm" | "reaction")) => (3, "the alarm of "),
        ("event", _) | ("crowd" | "source" | "exit" | "door" | "zone" | "preference", Some("area")) | ("object", _) => {
            (2, "")
        }
        _ => return None,
    };
    let name = draft.writer.get(&key.start(2).then("name")).and_then(|name| Some(format!(" {}", name.as_str()?)));
    let subject =
        name.map_or(format!("one {}", key.name(0)?), |name| key.name(0).unwrap_or_default().to_owned() + &name);
    draft.remove(&key.start(steps));
    if steps == 2 {
        // The tables after it have moved up.
        let is_later = |it: &&mut Key| it.name(0) == key.name(0) && it.index(1) > key.index(1);
        draft.subjects.iter_mut().filter(is_later).for_each(|it| *it = it.start(1).then(it.index(1).unwrap_or(1) - 1));
    }
    Some(format!("{what}{subject}"))
}
