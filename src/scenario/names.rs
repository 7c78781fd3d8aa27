//! The names of exits, doors, measures, avatars and actions, which must tell them apart in any letter case.

use super::field::Field;
use crate::input::InputError;
use std::collections::HashSet;

pub(super) struct TakenNames {
    in_lower_case: HashSet<String>,
    /// Who has them, as a refusal says it.
    holder: &'static str,
}

impl TakenNames {
    pub fn new() -> Self {
        Self::by("an earlier one", [])
    }

    pub fn by<'a>(holder: &'static str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { in_lower_case: names.into_iter().map(str::to_lowercase).collect(), holder }
    }

    /// Gives `name` to what `table` describes, unless it is taken.
    pub fn claim(&mut self, name: &str, table: &Field<'_>) -> Result<(), InputError> {
        match self.in_lower_case.insert(name.to_lowercase()) {
            true => Ok(()),
            false => Err(table.error(format!("is named \"{name}\" like {}; give each its own name", self.holder))),
        }
    }
}
