//! Checked access to a scenario's values. Every refusal names the file, the line, the key, the value and what would do.

use super::import::Origin;
use super::tree::{Node, Value};
use crate::input::{InputError, excerpt, line_and_column, suggestion};
use glam::{DVec2, DVec3};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// No survey's coordinates are larger, in metres.
pub(super) const LARGEST_COORDINATE: f64 = 1e9;
/// Short enough that the count of the shortest steps fits in 32 bits, in seconds.
pub(crate) const LONGEST_DURATION: f64 = 4_000_000.0;
/// Of one kind, such as walls.
const MOST_TABLES: usize = 1_000_000;

pub(super) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
    /// Empty, unless Throng wrote the text for a file of another format.
    pub origins: &'a [Origin],
}

/// A value, and the keys that lead to it.
#[derive(Clone)]
pub(super) struct Field<'a> {
    source: &'a Source<'a>,
    node: &'a Node,
    /// Joined by dots.
    keys: String,
}

impl<'a> Field<'a> {
    pub fn root(source: &'a Source<'a>, node: &'a Node) -> Self {
        Self { source, node, keys: String::new() }
    }

    pub fn value(&self) -> &'a Value {
        &self.node.value
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value(), Value::Table(_))
    }

    /// Whether it is written in the scenario, and was not set from outside.
    pub fn is_in_the_file(&self) -> bool {
        self.node.offset.is_some()
    }

    /// `rest` goes on from the key's name: "is empty". Finding the line takes a pass over the text, so a reader must
    /// not make an error that it may then drop.
    pub fn error(&self, rest: impl Display) -> InputError {
        let Source { file, text, origins } = self.source;
        let mut error = match self.node.offset {
            _ if self.keys.is_empty() => InputError::new(file, format!("the scenario {rest}")),
            Some(at) if !origins.is_empty() => Origin::error(origins, at, &self.keys, rest),
            Some(at) => {
                InputError::new(format!("{file}:{}", line_and_column(text, at).0), format!("{} {rest}", self.keys))
            }
            None => InputError::new(file, format!("{}, as set on the command line, {rest}", self.keys)),
        };
        error.key = Some(self.keys.clone());
        error
    }

    /// The file, the line and the key, for a message that comes later.
    pub fn place(&self) -> String {
        let Source { file, text, .. } = self.source;
        let line = self.node.offset.map(|at| format!(":{}", line_and_column(text, at).0));
        format!("{file}{}: {}", line.unwrap_or_default(), self.keys)
    }

    /// The folder that a path here starts from: the scenario's, or the current one if it was set from outside.
    pub fn base<'b>(&self, folder: &'b Path) -> &'b Path {
        if self.is_in_the_file() { folder } else { Path::new("") }
    }

    /// The file or folder that this names. A scenario from Windows may have backslashes.
    pub fn path(&self, folder: &Path) -> Result<PathBuf, InputError> {
        Ok(self.base(folder).join(self.text()?.replace('\\', "/")))
    }

    /// The entries of a list. Any other value counts as a list of one.
    pub fn one_or_more(&self) -> Vec<Self> {
        match self.value() {
            Value::List(items) => items.iter().enumerate().map(|(index, item)| self.child(index, item)).collect(),
            Value::Table(_) => vec![self.child(0, self.node)],
            _ => vec![self.clone()],
        }
    }

    pub fn must_be(&self, wanted: impl Display) -> InputError {
        self.error(format!("is {}, but must be {wanted}", describe(self.value(), 0)))
    }

    fn child(&self, key: impl Display, node: &'a Node) -> Self {
        let keys = if self.keys.is_empty() { key.to_string() } else { format!("{}.{key}", self.keys) };
        Self { source: self.source, node, keys }
    }

    /// Makes sure that this is a table with none but the `known` keys.
    pub fn table(&self, known: &[&str]) -> Result<&Self, InputError> {
        let Value::Table(entries) = self.value() else {
            return Err(self.must_be(format!("a table with keys among `{}`", known.join("`, `"))));
        };
        match entries.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, node)) => {
                let advice = suggestion(key, known.iter().copied());
                Err(self.child(excerpt(key), node).error(format!("is not a known key; {advice}")))
            }
            None => Ok(self),
        }
    }

    /// The keys and values of a table.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = if let Value::Table(entries) = self.value() { &entries[..] } else { &[] };
        entries.iter().map(|(key, node)| (key.as_str(), self.child(key, node)))
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.node.get(key).map(|node| self.child(key, node))
    }

    pub fn require(&self, key: &str, example: &str) -> Result<Self, InputError> {
        self.get(key).ok_or_else(|| self.error(format!("needs `{key}`, such as {example}")))
    }

    /// Reads a key with `read`, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The entries of a list. A lone table counts as a list of one.
    pub fn items(&self) -> Result<Vec<Self>, InputError> {
        match self.value() {
            Value::List(_) | Value::Table(_) => Ok(self.one_or_more()),
            _ => Err(self.must_be("a list in square brackets")),
        }
    }

    /// The entries of the list under `key`; none if it is not there.
    pub fn items_of(&self, key: &str) -> Result<Vec<Self>, InputError> {
        self.items_up_to(MOST_TABLES, key)
    }

    pub fn items_up_to(&self, most: usize, key: &str) -> Result<Vec<Self>, InputError> {
        let few = |list: &Self| match list.items()? {
            items if items.len() > most => {
                Err(list.error(format!("has {} tables, but the limit is {most}", items.len())))
            }
            items => Ok(items),
        };
        Ok(self.optional(key, few)?.unwrap_or_default())
    }

    pub fn text(&self) -> Result<&'a str, InputError> {
        match self.value() {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub fn truth(&self) -> Result<bool, InputError> {
        let truth = if let Value::Other(written) = self.value() { written.parse().ok() } else { None };
        truth.ok_or_else(|| self.must_be("true or false, with no quotes"))
    }

    /// Which of `names` this is, in any letter case.
    pub fn choice(&self, what: &str, names: &[&str]) -> Result<usize, InputError> {
        let text = self.text()?;
        let wanted = text.trim().to_lowercase();
        names.iter().position(|name| name.to_lowercase() == wanted).ok_or_else(|| {
            let advice = suggestion(text, names.iter().copied());
            self.error(format!("is \"{}\", which is no {what}; {advice}", excerpt(text)))
        })
    }

    /// The number of the crowd or source that this names. They may share `names`, as long as nothing refers to those.
    pub fn crowd(&self, names: &[&str]) -> Result<usize, InputError> {
        let number = self.choice("crowd", names)?;
        let name = names[number].to_lowercase();
        if names[number + 1..].iter().any(|other| other.to_lowercase() == name) {
            let name = excerpt(names[number]);
            return Err(self.error(format!("is \"{name}\", but several crowds have that name; give each its own")));
        }
        Ok(number)
    }

    /// The value that goes with the name that this is.
    pub fn choice_of<T: Copy>(&self, what: &str, named: &[(&str, T)]) -> Result<T, InputError> {
        Ok(named[self.choice(what, &Vec::from_iter(named.iter().map(|&(name, _)| name)))?].1)
    }

    pub fn number(&self, range: RangeInclusive<f64>, unit: &str) -> Result<f64, InputError> {
        // NaN fails every comparison, so testing for "inside" refuses it too.
        self.node.number().filter(|number| range.contains(number)).ok_or_else(|| {
            self.must_be(format!("a number from {} to {} {unit}", range.start(), range.end()).trim_end())
        })
    }

    /// A time in a run, or a length of one.
    pub fn seconds(&self) -> Result<f64, InputError> {
        self.number(0.0..=LONGEST_DURATION, "s")
    }

    pub fn whole_number(&self, range: RangeInclusive<u64>) -> Result<u64, InputError> {
        let whole = match *self.value() {
            Value::Integer(number) => u64::try_from(number).ok(),
            Value::Float(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
            _ => None,
        };
        let refusal = || self.must_be(format!("a whole number from {} to {}", range.start(), range.end()));
        whole.filter(|number| range.contains(number)).ok_or_else(refusal)
    }

    /// A list of exactly `N` coordinates, which `form` names.
    pub fn coordinates<const N: usize>(&self, form: &str) -> Result<[f64; N], InputError> {
        let Value::List(items) = self.value() else { return Err(self.must_be(form)) };
        let numbers = items.iter().map(|item| item.number().filter(|number| number.abs() <= LARGEST_COORDINATE));
        let numbers: Option<Vec<f64>> = numbers.collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| self.must_be(form))
    }

    pub fn point(&self) -> Result<DVec2, InputError> {
        self.coordinates("a point [x, y] in metres").map(DVec2::from)
    }

    /// One with no height is on the ground.
    pub fn point_in_space(&self) -> Result<DVec3, InputError> {
        const FORM: &str = "a point [x, y] or [x, y, height] in metres";
        match self.node.items().len() {
            2 => self.coordinates(FORM).map(|[x, y]| DVec3::new(x, y, 0.0)),
            _ => self.coordinates(FORM).map(DVec3::from),
        }
    }
}

fn describe(value: &Value, depth: usize) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Text(text) => format!("\"{}\"", excerpt(text)),
        Value::Other(written) => written.clone(),
        Value::List(items) if items.len() <= 6 && depth < 2 => {
            format!("[{}]", items.iter().map(|item| describe(&item.value, depth + 1)).collect::<Vec<_>>().join(", "))
        }
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".into(),
    }
}
