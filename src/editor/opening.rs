//! Finds the text that a document starts with.

use super::key::Key;
use super::paths::{Mover, as_written};
use super::recovery::Rescue;
use super::writing::Writer;
use crate::input::{InputError, has_extension, read_text};
use crate::net::Link;
use crate::scenario::built_in::BuiltIn;
use crate::scenario::tree::{Node, Value};
use crate::scenario::{Scenario, ScenarioLoader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml_edit::visit_mut::VisitMut;

/// Where a document comes from.
#[derive(Clone)]
pub(crate) enum Opening {
    Empty,
    /// A scenario, a world, or the name of a built-in.
    File(PathBuf),
    /// The same with a loader's settings, and an avatar for everyone. They become part of its text.
    Changed(PathBuf, Box<ScenarioLoader>, Option<PathBuf>),
    Rescued(Rescue),
    /// A run that goes on elsewhere.
    Attached(Arc<Link>),
}

/// The path of the scenario that `path` stands for, whether it is there, and its text.
pub(super) fn find(path: &Path, loader: &ScenarioLoader) -> Result<(PathBuf, bool, String), InputError> {
    match BuiltIn::named(path).filter(|_| !path.is_file()) {
        Some(built_in) => Ok((format!("{}.toml", built_in.name).into(), false, built_in.text.into())),
        None if has_extension(path, "toml") => Ok((path.into(), true, read_text(path)?)),
        None => Ok((path.with_extension("toml"), false, loader.open(path)?.text.to_string())),
    }
}

/// Writes into `text` what makes `changed` of it, and gives every crowd the `avatar`.
pub(super) fn with_settings(
    text: &str,
    scenario: &Scenario,
    changed: &Node,
    avatar: Option<&Path>,
) -> Result<String, InputError> {
    let (mut writer, folder) = (Writer::new(text)?, &scenario.casting.folder);
    let mut differences = Vec::new();
    compare(&Key::default(), Some(&Node::parse(text, "")?), Some(changed), &mut differences);
    if differences.is_empty() && avatar.is_none() {
        return Ok(text.into());
    }
    for (key, value) in differences {
        let Some(value) = value else {
            writer.remove(&key);
            continue;
        };
        // A path on the command line starts from the current folder.
        let name = key.last_name();
        let mut holder = toml_edit::InlineTable::from_iter([(name, value)]);
        Mover { from: Path::new(""), to: folder }.visit_inline_table_mut(&mut holder);
        holder.remove(name).into_iter().for_each(|value| writer.set(&key, value));
    }
    if let Some(avatar) = avatar {
        scenario.casting.clone().cast_all_as(avatar)?;
        let name = if avatar.is_file() { as_written(avatar, folder) } else { avatar.to_string_lossy().into() };
        for list in ["crowd", "source"].map(Key::of) {
            (0..writer.count(&list)).for_each(|number| writer.set(&list.then(number).then("avatar"), (&name).into()));
        }
    }
    Ok(writer.to_string())
}

/// Lists the values that are new, or gone.
fn compare(key: &Key, old: Option<&Node>, new: Option<&Node>, found: &mut Vec<(Key, Option<toml_edit::Value>)>) {
    match old.zip(new).map(|(old, new)| (old, new, &old.value, &new.value)) {
        _ if old == new => {}
        Some((old, new, Value::Table(before), Value::Table(after))) => {
            let names = before.iter().chain(after.iter().filter(|(name, _)| old.get(name).is_none()));
            names.for_each(|(name, _)| compare(&key.then(&**name), old.get(name), new.get(name), found));
        }
        Some((old, _, Value::Table(_) | Value::List(_), Value::List(after))) if old.items().len() == after.len() => {
            let pairs = old.items().iter().zip(after).enumerate();
            pairs.for_each(|(number, (old, new))| compare(&key.then(number), Some(old), Some(new), found));
        }
        _ => found.push((key.clone(), new.map(|new| new.value.to_toml()))),
    }
}
