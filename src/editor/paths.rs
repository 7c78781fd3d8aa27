//! Keeps the paths in a scenario right when the scenario moves.

use super::writing::Writer;
use crate::input::InputError;
use crate::scenario::PATH_KEYS;
use std::path::{Path, PathBuf, absolute};
use toml_edit::visit_mut::{VisitMut, visit_table_like_kv_mut};
use toml_edit::{Item, KeyMut, Value};

fn in_full(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().or_else(|_| absolute(path)).unwrap_or_else(|_| path.into())
}

/// How a scenario in `folder` names the file at `path`.
pub(crate) fn as_written(path: &Path, folder: &Path) -> String {
    // Only the folder is resolved, since a link may be there to give a file its extension.
    let path = in_full(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&path, in_full(folder)).filter(|it| !it.starts_with("../../.."));
    relative.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The text of a scenario that was in the folder `from`, for the folder `to`.
pub(super) fn rebased(text: &str, from: &Path, to: &Path) -> Result<String, InputError> {
    if in_full(from) == in_full(to) {
        return Ok(text.into());
    }
    let mut writer = Writer::new(text)?;
    Mover { from, to }.visit_document_mut(&mut writer.document);
    Ok(writer.to_string())
}

pub(super) struct Mover<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
}

impl VisitMut for Mover<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        if PATH_KEYS.contains(&key.get()) {
            rewrite_texts(item, |text| {
                let path = self.from.join(text.trim().replace('\\', "/"));
                let is_there =
                    if key == "shaders" { path.is_dir() } else { path.is_file() && path.extension().is_some() };
                is_there.then(|| as_written(&path, self.to))
            });
        }
        visit_table_like_kv_mut(self, key, item);
    }
}

/// Replaces a text, or those in a list, where `rewrite` has another.
pub(super) fn rewrite_texts(item: &mut Item, rewrite: impl Fn(&str) -> Option<String>) {
    let values: Vec<&mut Value> = match item.as_value_mut() {
        Some(Value::Array(values)) => values.iter_mut().collect(),
        lone => lone.into_iter().collect(),
    };
    for value in values {
        if let Some(new) = value.as_str().and_then(&rewrite) {
            let decor = value.decor().clone();
            *value = new.into();
            *value.decor_mut() = decor;
        }
    }
}
