//! What can be done to a scenario.

use super::key::Key;
use super::people::{self, Someone};
use super::values::{leave_by, table};
use super::writing::Writer;
use crate::scenario::tree::Node;
use crate::scenario::{Scenario, written_area};
use geo::MultiPolygon;
use glam::DVec2;
use std::collections::HashSet;
use toml_edit::visit_mut::{VisitMut, visit_table_like_kv_mut};
use toml_edit::{Item, KeyMut, Value};

/// The tables that others refer to by their names.
const NAMED: [&str; 5] = ["exit", "door", "crowd", "source", "measure"];

/// Points are in the scenario's coordinates.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Set(Key, Value),
    /// Sets a value that is not there yet.
    Default(Key, Value),
    Remove(Key),
    /// Adds to the end of a list.
    Push(Key, Value),
    /// Adds a table of this kind, such as `exit`, with a name and goals where it needs them.
    Add(&'static str, Value),
    /// Names a table anew, and all that refers to it.
    Rename(Key, String),
    /// Adds people to the crowd of this name, which need not be there yet.
    Paint(String, Vec<DVec2>),
    Erase(Vec<Someone>),
    /// Gives people a value of their own for a crowd's key. They become a crowd, unless they are one.
    Give(Vec<Someone>, &'static str, Value),
    /// Moves the starts of those in an area.
    Carry(MultiPolygon, DVec2),
    /// Replaces the whole text.
    Text(String),
}

/// What one Undo takes back.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub label: String,
    pub edits: Vec<Edit>,
    /// Changes of one gesture, such as a drag, count as one.
    pub gesture: Option<u64>,
}

impl Change {
    pub fn new(label: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { label: label.into(), edits: edits.into_iter().collect(), gesture: None }
    }

    /// Whether the scenario need not be read between this and the next.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        let is_plain = |edit: &Edit| matches!(edit, Edit::Set(..) | Edit::Default(..) | Edit::Paint(..));
        self.gesture.is_some() && self.gesture == next.gesture && self.edits.iter().chain(&next.edits).all(is_plain)
    }
}

/// A text that is being changed, with what it meant before.
pub(super) struct Draft<'a> {
    pub writer: Writer,
    pub scenario: &'a Scenario,
    pub tree: &'a Node,
    /// The tables that the edits are about, which mending must not take away.
    pub subjects: Vec<Key>,
    /// What has had to go with them, such as "exit west".
    pub casualties: Vec<String>,
}

impl Draft<'_> {
    pub fn apply(&mut self, edit: Edit) {
        if let Edit::Set(key, _) | Edit::Push(key, _) | Edit::Rename(key, _) = &edit {
            self.subjects.push(key.start(2));
        }
        match edit {
            Edit::Default(key, _) if self.writer.get(&key).is_some() => {}
            Edit::Set(key, value) | Edit::Default(key, value) => self.set(&key, value),
            Edit::Remove(key) => self.remove(&key),
            Edit::Push(key, value) => self.writer.push(&key, value),
            Edit::Add(kind, value) => drop(self.add(kind, value)),
            Edit::Rename(key, name) => self.rename(&key, name.trim()),
            Edit::Paint(crowd, points) => people::paint(self, &crowd, &points),
            Edit::Erase(people) => people::regroup(self, &people, None),
            Edit::Give(people, key, value) => people::regroup(self, &people, Some((key, &value))),
            Edit::Carry(area, offset) => people::carry(&mut self.writer, &area, offset),
            // The document takes this itself, as the text need not be TOML.
            Edit::Text(_) => {}
        }
    }

    pub fn note_casualty(&mut self, casualty: String) {
        if !casualty.is_empty() && !self.casualties.contains(&casualty) {
            self.casualties.push(casualty);
        }
    }

    /// A switch may be written as a table of settings, which a plain `false` has no room for.
    fn set(&mut self, key: &Key, value: Value) {
        let has_settings = |old: &mut Item| old.as_table_like().is_some_and(|settings| !settings.is_empty());
        if value.is_bool() && self.writer.get(key).is_some_and(has_settings) {
            self.note_casualty(format!("the settings of `{}`", key.last_name()));
        }
        self.writer.set(key, value);
    }

    /// A table with no `name` is named after its place, so those that move up get theirs written out first.
    pub fn remove(&mut self, key: &Key) {
        if let (Some(kind), Some(index), 2) = (key.name(0), key.index(1), key.0.len())
            && NAMED.contains(&kind)
        {
            for later in self.tables(&[kind]).into_iter().skip(index + 1) {
                let name = self.name_of(&later);
                self.apply(Edit::Default(later.then("name"), name.into()));
            }
        }
        self.writer.remove(key);
    }

    /// Returns its key.
    pub fn add(&mut self, kind: &'static str, value: Value) -> Key {
        let (list, mut entries) = (Key::of(kind), value.as_inline_table().cloned().unwrap_or_default());
        if kind == "exit" && self.writer.count(&list) == 0 {
            self.prepare_for_first_exit();
        }
        if NAMED.contains(&kind) {
            let name = self.unused_name(entries.remove("name").as_ref().and_then(Value::as_str).unwrap_or(kind));
            entries = [("name".into(), name.into())].into_iter().chain(entries).collect();
        }
        if matches!(kind, "crowd" | "source") && !self.scenario.setup.exits.is_empty() && !entries.contains_key("goals")
        {
            entries.insert("goals", leave_by("nearest"));
        }
        let key = list.then(self.writer.count(&list));
        self.writer.push(&list, entries.into());
        self.subjects.push(key.clone());
        key
    }

    /// The exits of a world's own would give way to it; and with none, those who had nowhere to go now have.
    fn prepare_for_first_exit(&mut self) {
        let setup = &self.scenario.setup;
        for exit in &setup.exits {
            let area = written_area(&exit.shape, setup.world.origin).trim_matches('"').into();
            self.writer.push(&Key::of("exit"), table([("name", exit.name.as_str().into()), ("area", area)]));
        }
        for kind in ["crowd", "source"].into_iter().filter(|_| setup.exits.is_empty()) {
            for (number, _) in self.tree.items_of(kind).iter().enumerate().filter(|(_, it)| it.get("follow").is_none())
            {
                self.apply(Edit::Default(Key::of(kind).then(number).then("goals"), leave_by("nearest")));
            }
        }
    }

    /// The key of the table of this name, among those of some kinds.
    pub fn find(&mut self, kinds: &[&str], name: &str) -> Option<Key> {
        self.tables(kinds).into_iter().find(|key| self.name_of(key).eq_ignore_ascii_case(name))
    }

    fn tables(&mut self, kinds: &[&str]) -> Vec<Key> {
        let lists = kinds.iter().map(|kind| Key::of(kind));
        lists.flat_map(|list| (0..self.writer.count(&list)).map(move |number| list.then(number))).collect()
    }

    fn name_of(&mut self, key: &Key) -> String {
        let written = self.writer.get(&key.then("name")).and_then(|name| Some(name.as_str()?.to_owned()));
        let (kind, number) = (key.name(0).unwrap_or_default(), key.index(1).unwrap_or_default());
        // Lines and areas are numbered apart.
        let of_a_gauge = || Some(self.scenario.gauges.get(number).filter(|_| kind == "measure")?.name.to_string());
        written.or_else(of_a_gauge).unwrap_or_else(|| format!("{kind}-{number}"))
    }

    fn unused_name(&mut self, wish: &str) -> String {
        let stem = wish.rsplit_once('-').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wish, |(stem, _)| stem);
        let mut names = [wish.to_owned()].into_iter().chain((2_u32..).map(|number| format!("{stem}-{number}")));
        let taken: HashSet<_> = self.tables(&NAMED).iter().map(|key| self.name_of(key).to_ascii_lowercase()).collect();
        names.find(|name| !taken.contains(&name.to_ascii_lowercase())).unwrap_or_default()
    }

    fn rename(&mut self, key: &Key, wish: &str) {
        let old = self.name_of(key);
        let new = if old.eq_ignore_ascii_case(wish) { wish.into() } else { self.unused_name(wish) };
        let is_referrer: fn(&str) -> bool = match key.name(0) {
            Some("exit" | "door") => |key| matches!(key, "exit" | "shut" | "open"),
            Some("measure") => |key| key == "plot",
            // Any parameter of a controller may name a crowd.
            _ => |key| !matches!(key, "name" | "file" | "controller" | "avatar" | "exit" | "wait" | "area" | "at"),
        };
        let mut renamer = Renamer { old: &old, new: &new, is_referrer };
        let lists: &[&str] = match key.name(0) {
            Some("exit" | "door") => &["crowd", "source", "event"],
            Some("measure") => &["film"],
            _ => &["crowd", "source"],
        };
        lists
            .iter()
            .for_each(|list| self.writer.document.get_mut(list).into_iter().for_each(|it| renamer.visit_item_mut(it)));
        self.writer.set(&key.then("name"), new.into());
    }
}

struct Renamer<'a> {
    old: &'a str,
    new: &'a str,
    is_referrer: fn(&str) -> bool,
}

impl VisitMut for Renamer<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        if (self.is_referrer)(&key) {
            super::paths::rewrite_texts(item, |text| {
                text.trim().eq_ignore_ascii_case(self.old).then(|| self.new.into())
            });
        }
        visit_table_like_kv_mut(self, key, item);
    }
}
