//! A choice from the registry: a name, or a table of a `name` and parameters.

use super::field::Field;
use crate::input::InputError;
use crate::sim::registry::Chosen;
use crate::sim::{Kind, Parameter, ParameterValues};

/// The name that `field` gives, in either form.
pub(super) fn name_of<'a>(field: &Field<'a>) -> Option<Field<'a>> {
    if field.is_table() { field.get("name") } else { Some(field.clone()) }
}

/// The same, where no kind is the default.
pub(super) fn required_name<'a>(field: &Field<'a>, example: &str) -> Result<Field<'a>, InputError> {
    name_of(field).map_or_else(|| field.require("name", &format!("\"{example}\"")), Ok)
}

/// Reads `key` of `table`. What is left out is that of the kind named `default`.
pub(super) fn read<T: ?Sized, On>(
    table: Option<&Field<'_>>,
    key: &str,
    kinds: &[Kind<T, On>],
    default: &str,
) -> Result<Chosen<T, On>, InputError> {
    let (field, names) = (table.and_then(|table| table.get(key)), Vec::from_iter(kinds.iter().map(|kind| kind.name)));
    let kind = match field.as_ref().and_then(name_of) {
        Some(name) => name.choice(key, &names)?,
        None => names.iter().position(|&name| name == default).unwrap_or_default(),
    };
    let values = read_values(field.as_ref(), &kinds[kind].parameters, &[], &[])?;
    Ok(Chosen { kind: kinds[kind].clone(), values })
}

/// A value for each parameter. The table may also hold `name` and `other_keys`.
pub(super) fn read_values(
    field: Option<&Field<'_>>,
    parameters: &[Parameter],
    other_keys: &[&str],
    crowds: &[&str],
) -> Result<ParameterValues, InputError> {
    let table = field.filter(|field| field.is_table());
    if let Some(table) = table {
        table.table(&[&["name"], other_keys, &Vec::from_iter(parameters.iter().map(|it| &*it.name))].concat())?;
    }
    let value = |parameter: &Parameter| match table.and_then(|table| table.get(&parameter.name)) {
        None => Ok(parameter.default),
        Some(given) if parameter.is_crowd => Ok(given.crowd(crowds)? as f64),
        Some(given) => match given.number(parameter.range.clone(), &parameter.unit)? {
            value if parameter.is_whole && value.fract() != 0.0 => Err(given.must_be("a whole number")),
            value => match parameter.needs.filter(|&other| table.is_some_and(|table| table.get(other).is_none())) {
                Some(other) if value != parameter.default => Err(given.error(format!("needs `{other}` beside it"))),
                _ => Ok(value),
            },
        },
    };
    let values = parameters.iter().map(|parameter| Ok((parameter.name.clone(), value(parameter)?)));
    values.collect::<Result<_, _>>().map(ParameterValues)
}
