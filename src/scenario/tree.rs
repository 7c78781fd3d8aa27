//! A scenario's text as a tree of values that remember where they were written, with `--set` laid over it.

use crate::input::{InputError, excerpt, line_and_column};
use toml_edit::{Document, Item};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
    /// A truth value or a date, as written.
    Other(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    /// The byte at which it stands in the file; nothing if it was set from outside.
    pub offset: Option<usize>,
}

/// Where a value is written makes no difference.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Value {
    pub fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Integer(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.into(),
            Self::Other(written) => written.parse().unwrap_or_else(|_| written.into()),
            Self::List(items) => items.iter().map(|item| item.value.to_toml()).collect(),
            Self::Table(entries) => entries.iter().map(|(key, node)| (key, node.value.to_toml())).collect(),
        }
    }
}

impl Node {
    pub fn parse(text: &str, file: &str) -> Result<Self, InputError> {
        let document = Document::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let (line, column) = line_and_column(text, offset);
            let written = excerpt(text.lines().nth(line - 1).unwrap_or_default().trim());
            InputError::new(format!("{file}:{line}:{column}"), format!("not TOML: {}, in `{written}`", error.message()))
        })?;
        Ok(Self::from_item(document.as_item(), Some(0)))
    }

    /// A value as typed after `--set KEY=`: TOML, or else plain text.
    pub fn typed(text: &str) -> Self {
        let value = text.trim().parse().map(|value| Self::from_value(&value, None));
        value.unwrap_or_else(|_| Self::set_to(Value::Text(text.trim().into())))
    }

    pub fn set_to(value: Value) -> Self {
        Self { value, offset: None }
    }

    fn from_item(item: &Item, near: Option<usize>) -> Self {
        match item {
            Item::Value(value) => Self::from_value(value, near),
            Item::Table(table) => Self::from_table(table, start(table.span(), near)),
            Item::ArrayOfTables(tables) => {
                let tables = tables.iter().map(|table| Self::from_table(table, start(table.span(), near)));
                Self { value: Value::List(tables.collect()), offset: near }
            }
            Item::None => Self { value: Value::Table(Vec::new()), offset: near },
        }
    }

    fn from_table(table: &dyn toml_edit::TableLike, offset: Option<usize>) -> Self {
        let entries = table.iter().map(|(key, item)| {
            (key.to_owned(), Self::from_item(item, start(table.key(key).and_then(|key| key.span()), offset)))
        });
        Self { value: Value::Table(entries.collect()), offset }
    }

    fn from_value(value: &toml_edit::Value, near: Option<usize>) -> Self {
        use toml_edit::Value as Toml;
        let offset = start(value.span(), near);
        let value = match value {
            Toml::Integer(number) => Value::Integer(*number.value()),
            Toml::Float(number) => Value::Float(*number.value()),
            Toml::String(text) => Value::Text(text.value().clone()),
            Toml::Boolean(truth) => Value::Other(truth.value().to_string()),
            Toml::Datetime(date) => Value::Other(date.value().to_string()),
            Toml::Array(items) => Value::List(items.iter().map(|item| Self::from_value(item, offset)).collect()),
            Toml::InlineTable(table) => return Self::from_table(table, offset),
        };
        Self { value, offset }
    }

    /// A table as the text of a file.
    pub fn to_text(&self) -> String {
        let toml_edit::Value::InlineTable(table) = self.value.to_toml() else { return String::new() };
        let spelt_out = |(key, value)| match Item::Value(value).into_table() {
            Ok(table) => (key, Item::Table(table)),
            Err(other) => (key, other.into_array_of_tables().map_or_else(|item| item, Item::ArrayOfTables)),
        };
        toml_edit::DocumentMut::from(toml_edit::Table::from_iter(table.into_iter().map(spelt_out))).to_string()
    }

    /// Takes a key out of a table.
    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Value::Table(entries) = &mut self.value else { return None };
        Some(entries.remove(entries.iter().position(|(name, _)| name == key)?).1)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The entries of a list. Any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// Those of the list under `key`; none if it is not there.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn items_of_mut(&mut self, key: &str) -> &mut [Self] {
        let Value::Table(entries) = &mut self.value else { return &mut [] };
        match entries.iter_mut().find(|(name, _)| name == key) {
            Some((_, Self { value: Value::List(items), .. })) => items,
            Some((_, lone)) => std::slice::from_mut(lone),
            None => &mut [],
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Puts `new` at `path`. An entry of a list goes by its number from 0 or its name, and `*` means every one.
    /// Empty text removes a key.
    pub fn set(&mut self, path: &[&str], new: &Self) -> Result<(), String> {
        let Some((&key, rest)) = path.split_first() else {
            *self = new.clone();
            return Ok(());
        };
        let index = key.parse::<usize>().ok();
        // The short forms `controller = "orca"` and `speed = 1.3` stand for tables, and a lone table for a list.
        match self.value {
            Value::Text(_) => self.value = Value::Table(vec![("name".into(), self.clone())]),
            Value::Integer(_) | Value::Float(_) => self.value = Value::Table(vec![("mean".into(), self.clone())]),
            Value::Table(_) if index.is_some() || key == "*" => self.value = Value::List(vec![self.clone()]),
            _ => {}
        }
        match &mut self.value {
            Value::Table(entries) if rest.is_empty() && matches!(&new.value, Value::Text(text) if text.is_empty()) => {
                entries.retain(|(name, _)| name != key);
                Ok(())
            }
            Value::Table(entries) => {
                let place = entries.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
                    entries.push((key.into(), Self::set_to(Value::Table(Vec::new()))));
                    entries.len() - 1
                });
                entries[place].1.set(rest, new)
            }
            Value::List(items) => {
                let count = items.len();
                let is_named = |item: &Self| item.get("name").and_then(Self::text) == Some(key);
                let chosen = items.iter_mut().enumerate();
                let mut chosen =
                    chosen.filter(|(number, item)| key == "*" || index == Some(*number) || is_named(item)).peekable();
                if chosen.peek().is_none() {
                    return Err(format!("`{key}` is not in this list of {count}; give a number from 0, a name or `*`"));
                }
                chosen.try_for_each(|(_, item)| item.set(rest, new))
            }
            _ => Err(format!("`{key}` cannot be set, as what comes before it is a single value")),
        }
    }
}

/// Text as TOML, which stays text whatever it looks like.
pub(crate) fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// What was set from outside has spans too, but they are not in the file.
fn start(span: Option<std::ops::Range<usize>>, near: Option<usize>) -> Option<usize> {
    near.map(|near| span.map_or(near, |span| span.start))
}
