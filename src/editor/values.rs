//! Values as the editor writes them.

use glam::DVec2;
use toml_edit::{Array, InlineTable, Value};

/// To six places, which hides the noise of arithmetic; and with no point if it is whole.
pub(crate) fn number(value: f64) -> Value {
    let rounded = (value * 1e6).round() / 1e6;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}

pub(crate) fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Array::from_iter(items).into()
}

pub(crate) fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    InlineTable::from_iter(entries).into()
}

/// To the millimetre.
pub(crate) fn coordinates(metres: impl IntoIterator<Item = f64>) -> Value {
    list(metres.into_iter().map(|it| number((it * 1000.0).round() / 1000.0)))
}

pub(crate) fn point(point: DVec2) -> Value {
    coordinates(point.to_array())
}

/// The rectangle between two corners.
pub(crate) fn area([a, b]: [DVec2; 2]) -> Value {
    coordinates([a.min(b), a.max(b)].into_iter().flat_map(|corner| corner.to_array()))
}

/// The goals of those who head for the exit of this name.
pub(crate) fn leave_by(exit: &str) -> Value {
    list([table([("exit", exit.into())])])
}
