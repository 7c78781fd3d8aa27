//! Changes the text of a scenario, and leaves the rest of it as its author wrote it.

use super::key::{Key, Step};
use crate::input::InputError;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value};

/// A list of points gets a new line after so many.
const POINTS_IN_A_LINE: usize = 6;

pub(super) struct Writer {
    /// The comment at the top, which stays there whatever comes and goes below it.
    title: String,
    pub document: DocumentMut,
}

impl std::fmt::Display for Writer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.title, self.document)
    }
}

impl Writer {
    pub fn new(text: &str) -> Result<Self, InputError> {
        let title: String =
            text.split_inclusive('\n').take_while(|line| line.starts_with('#') && line.ends_with('\n')).collect();
        let document = text[title.len()..].parse().map_err(|error| InputError::new("the scenario", error))?;
        Ok(Self { title, document })
    }

    pub fn get(&mut self, key: &Key) -> Option<&mut Item> {
        key.0.iter().try_fold(self.document.as_item_mut(), |item, step| match step {
            Step::Name(name) => item.as_table_like_mut()?.get_mut(name),
            Step::Index(index) => entry_of(item, *index),
        })
    }

    /// The length of the list at `key`.
    pub fn count(&mut self, key: &Key) -> usize {
        match self.get(key) {
            Some(Item::ArrayOfTables(tables)) => tables.len(),
            Some(Item::Value(Value::Array(values))) => values.len(),
            other => other.iter().len(),
        }
    }

    /// Makes the tables on the way to `key`. There is none beyond the end of a list.
    fn make(&mut self, key: &Key) -> Option<&mut Item> {
        key.0.iter().enumerate().try_fold(self.document.as_item_mut(), |item, (depth, step)| match step {
            Step::Index(index) => entry_of(item, *index),
            Step::Name(name) => {
                write_out(item);
                let (is_inline, table) = (item.is_value(), item.as_table_like_mut()?);
                if !table.contains_key(name) {
                    let is_section = depth == 0 && key.name(1).is_some();
                    table.insert(name, if is_section { Table::new().into() } else { InlineTable::new().into() });
                    if is_inline && table.iter().all(|(_, item)| !item.to_string().contains(['#', '\n'])) {
                        table.fmt();
                    }
                }
                table.get_mut(name)
            }
        })
    }

    /// The place just past the end of a list adds to it.
    pub fn set(&mut self, key: &Key, mut value: Value) {
        if let Some((&Step::Index(index), way)) = key.0.split_last()
            && index == self.count(&Key(way.into()))
        {
            return self.push(&Key(way.into()), value);
        }
        let Some(item) = self.make(key) else { return };
        match (&mut *item, &value) {
            // The comments between the entries stay.
            (Item::Value(Value::Array(old)), Value::Array(new)) if old.len() == new.len() => {
                new.iter().enumerate().for_each(|(index, value)| self.set(&key.then(index), value.clone()));
            }
            (Item::Value(old), _) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            (Item::Table(old), Value::InlineTable(new)) => {
                old.retain(|name, _| new.contains_key(name));
                new.iter().for_each(|(name, value)| self.set(&key.then(name), value.clone()));
            }
            _ => {
                self.remove(key);
                self.set(key, value);
            }
        }
    }

    /// Adds to the end of a list.
    pub fn push(&mut self, key: &Key, value: Value) {
        if self.get(key).is_none() {
            match key.0.len() {
                1 => drop(self.document.insert(key.name(0).unwrap_or_default(), ArrayOfTables::new().into())),
                _ => self.set(key, Array::new().into()),
            }
        }
        let Some(item) = self.get(key) else { return };
        match item {
            Item::Table(lone) => *item = ArrayOfTables::from_iter([std::mem::take(lone)]).into(),
            Item::Value(lone) if !lone.is_array() => {
                let (decor, first) = (lone.decor().clone(), lone.clone().decorated("", ""));
                *lone = Array::from_iter([first]).into();
                *lone.decor_mut() = decor;
            }
            _ => {}
        }
        match (item, value) {
            (Item::ArrayOfTables(tables), Value::InlineTable(table)) => tables.push(table.into_table()),
            (Item::Value(Value::Array(values)), value) => append(values, value),
            _ => {}
        }
    }

    pub fn remove(&mut self, key: &Key) {
        let Some((last, way)) = key.0.split_last() else { return };
        let parent = Key(way.to_vec());
        let remarks = match (self.get(&parent), last) {
            (Some(item), Step::Name(name)) => item.as_table_like_mut().and_then(|table| table.remove(name)),
            (Some(Item::ArrayOfTables(tables)), &Step::Index(index)) if index < tables.len() && tables.len() > 1 => {
                let gone = tables.remove(index);
                match tables.get_mut(index) {
                    Some(next) => {
                        let prefix = format!("{}{}", remarks_above(&gone), text_of(next.decor().prefix()));
                        return next.decor_mut().set_prefix(prefix);
                    }
                    None => Some(gone.into()),
                }
            }
            (Some(Item::Value(Value::Array(values))), &Step::Index(index))
                if index < values.len() && values.len() > 1 =>
            {
                return take_out(values, index);
            }
            (Some(_), Step::Index(0)) => return self.remove(&parent),
            _ => None,
        };
        let remarks: String = match &remarks {
            Some(Item::Table(table)) => remarks_above(table).into(),
            Some(Item::ArrayOfTables(tables)) => tables.iter().map(remarks_above).collect(),
            _ => return,
        };
        self.document.set_trailing(remarks + text_of(Some(self.document.trailing())));
    }
}

fn entry_of(item: &mut Item, index: usize) -> Option<&mut Item> {
    if item.is_array() || item.is_array_of_tables() { item.get_mut(index) } else { (index == 0).then_some(item) }
}

/// Turns the short forms `controller = "orca"` and `speed = 1.3` into tables.
fn write_out(item: &mut Item) {
    let Some(value) = item.as_value_mut() else { return };
    let name = match value {
        Value::String(_) => "name",
        Value::Integer(_) | Value::Float(_) => "mean",
        _ => return,
    };
    let decor = std::mem::take(value.decor_mut());
    *value = InlineTable::from_iter([(name, value.clone())]).into();
    *value.decor_mut() = decor;
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// The comments that an empty line sets apart from a table. They are not about that table alone, so they outlive it.
fn remarks_above(table: &Table) -> &str {
    let above = text_of(table.decor().prefix());
    above.rfind("\n\n").map(|end| &above[..=end]).filter(|remarks| remarks.contains('#')).unwrap_or_default()
}

/// A list that has a line for each entry keeps to that.
fn append(values: &mut Array, value: Value) {
    // Its iterator would walk the whole list to find the last.
    let last = values.len().checked_sub(1).and_then(|last| values.get(last));
    let last = text_of(last.and_then(|last| last.decor().prefix()));
    let starts_a_line = match value.is_array() {
        true => values.len().is_multiple_of(POINTS_IN_A_LINE),
        false => last.contains('\n'),
    };
    if !starts_a_line {
        return values.push(value);
    }
    let indent = last.rsplit_once('\n').map_or("    ", |(_, indent)| indent);
    // A comment after the last entry stays on its line.
    let remark = text_of(Some(values.trailing())).trim_end();
    let value = value.decorated(format!("{remark}\n{indent}"), "");
    values.push_formatted(value);
    values.set_trailing("\n");
    values.set_trailing_comma(true);
}

/// The comment on an entry's line is stored before the next entry.
fn take_out(values: &mut Array, index: usize) {
    let gone = values.remove(index);
    let (before, after) = (text_of(gone.decor().prefix()), values.get(index).map(|next| next.decor().prefix()));
    let after = text_of(after.unwrap_or(Some(values.trailing())));
    let joined = match (before.rsplit_once('\n'), after.split_once('\n')) {
        (Some((above, _)), Some((_, below))) => format!("{above}\n{below}"),
        (None, Some(_)) => after.into(),
        _ => before.into(),
    };
    match values.get_mut(index) {
        Some(next) => next.decor_mut().set_prefix(joined),
        None => values.set_trailing(joined.trim_end_matches(' ')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_keeps_its_length_keeps_the_comments_in_it() {
        let text = "area = [\n  8, 8,  # SW\n  10, 10, # NE\n] # pillar\n";
        let mut writer = Writer::new(text).unwrap();
        writer.set(&Key::of("area"), Value::from_iter([7, 7, 10, 10]));
        assert_eq!(writer.to_string(), text.replace('8', "7"));
    }

    #[test]
    fn the_places_of_a_huge_crowd_are_written_in_time_that_grows_with_their_number() {
        let (mut writer, start) = (Writer::new("[crowd]\n").unwrap(), std::time::Instant::now());
        for x in 0..300_000_i64 {
            writer.push(&Key::of("crowd.positions"), Value::from_iter([x, 0]));
            assert!(start.elapsed().as_secs() < 30, "it has only come to {x}");
        }
        assert_eq!(writer.to_string().lines().count(), 3 + 300_000 / POINTS_IN_A_LINE);
    }
}
