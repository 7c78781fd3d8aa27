//! The `[code]` table: shaders and scripts that a scenario carries in itself.

use super::field::Field;
use crate::input::{InputError, has_extension};
use std::collections::BTreeMap;
use std::path::Path;

/// Texts by the names of the files that they stand in for.
pub(crate) type Code = BTreeMap<String, String>;

pub(super) fn read(root: &Field<'_>) -> Result<Code, InputError> {
    let Some(table) = root.get("code") else { return Ok(Code::new()) };
    if !table.is_table() {
        return Err(table.must_be("a table of texts, as in \"mine.lua\" = '''…'''"));
    }
    let entry =
        |(name, text): (&str, Field<'_>)| match ["lua", "wgsl"].iter().any(|it| has_extension(Path::new(name), it)) {
            true => Ok((name.to_owned(), text.text()?.to_owned())),
            false => Err(text.error("must be named like a .lua or a .wgsl file, in quotes, as in \"mine.lua\"")),
        };
    table.entries().map(entry).collect()
}
