//! The scenario that a file of another format stands for, written as TOML so that one reader checks everything.

use super::CLEARANCE;
use crate::input::InputError;
use crate::scenario::plan::Plan;
use crate::scenario::shapes::{grow, union};
use crate::scenario::tree::{Value, quoted};
use geo::{Area, BooleanOps, BoundingRect, Intersects, LineString, MultiPolygon, Polygon};
use glam::DVec2;
use std::fmt::Display;
use std::path::Path;

/// A world with no people of its own gets this many for each m², up to a limit.
const DENSITY: f64 = 0.15;
const MOST_PEOPLE: f64 = 2000.0;
/// None of them starts in a part with no exit, or, where there are none, in one below this share of the largest.
const POCKET: f64 = 0.1;

/// What a table stands for in the user's file.
pub(in crate::scenario) struct Origin {
    /// Where the table starts in the draft.
    offset: usize,
    place: String,
    subject: String,
}

impl Origin {
    /// Refuses the value at `offset` in a draft, whose keys are `path`, in terms of the user's own file.
    pub fn error(origins: &[Self], offset: usize, path: &str, rest: impl Display) -> InputError {
        let Self { place, subject, .. } = &origins[origins.partition_point(|it| it.offset <= offset).saturating_sub(1)];
        match path.split('.').skip(1).find(|key| key.parse::<usize>().is_err()) {
            Some(key) => InputError::new(place, format!("in {subject}, `{key}` {rest}")),
            None => InputError::new(place, format!("{subject} {rest}")),
        }
    }
}

pub(in crate::scenario) struct Draft {
    pub text: String,
    pub origins: Vec<Origin>,
    file: String,
    has_people: bool,
}

impl Draft {
    /// `world` holds the keys that say how the file is read.
    pub fn new(path: &Path, world: &Value, seed: u64) -> Self {
        let text = format!("# Save this beside the world's file.\nseed = {seed}\n");
        let mut draft = Self { text, origins: Vec::new(), file: path.display().to_string(), has_people: false };
        draft.table("[world]", path.display(), "the world");
        draft.key("file", quoted(&path.file_name().unwrap_or_default().to_string_lossy()));
        if let Value::Table(entries) = world {
            entries.iter().for_each(|(key, node)| draft.key(key, node.value.to_toml()));
        }
        draft
    }

    pub fn has_people(&self) -> bool {
        self.has_people
    }

    /// Begins a table that stands for `subject`, which is at `place` in the user's file.
    pub(super) fn table(&mut self, header: &str, place: impl Display, subject: impl Display) {
        self.has_people |= matches!(header, "[[crowd]]" | "[[source]]");
        self.origins.push(Origin { offset: self.text.len(), place: place.to_string(), subject: subject.to_string() });
        self.text += &format!("\n{header}\n");
    }

    /// `value` is TOML.
    pub(super) fn key(&mut self, key: &str, value: impl Display) {
        self.text += &format!("{key} = {value}\n");
    }

    /// Adds a crowd that leaves by the plan's exits, or wanders if it has none.
    pub fn populate(&mut self, plan: &Plan) {
        let floor = plan.scenery.floor();
        let free = grow(&floor, -CLEARANCE);
        let largest = free.iter().map(Area::unsigned_area).fold(0.0, f64::max);
        let has_exit = |part: &Polygon| plan.exits.iter().any(|exit| exit.shape.intersects(part));
        let can_leave = free.iter().any(has_exit);
        let is_pocket =
            |part: &&Polygon| if can_leave { !has_exit(part) } else { part.unsigned_area() < POCKET * largest };
        let pockets = grow(&union(free.iter().filter(is_pocket)), CLEARANCE);
        self.table("[[crowd]]", self.file.clone(), "the crowd that a bare world gets");
        self.key(
            "count",
            ((floor.unsigned_area() - pockets.unsigned_area()) * DENSITY).clamp(1.0, MOST_PEOPLE).round(),
        );
        if let Some(bounds) = floor.bounding_rect().filter(|_| !pockets.0.is_empty()) {
            self.key("area", area(&bounds.to_polygon().difference(&pockets), plan.origin));
        }
        if !plan.exits.is_empty() {
            self.key("goals", r#"[{ exit = "nearest" }]"#);
        }
    }
}

/// To the micrometre, which hides the noise of arithmetic.
pub(super) fn number(value: f64) -> String {
    format!("{:?}", (value * 1e6).round() / 1e6 + 0.0)
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(super) fn numbers<const N: usize>(values: impl Into<[f64; N]>) -> String {
    list(values.into().map(number))
}

/// WKT for a shape that is measured from `origin`.
pub(crate) fn area(shape: &MultiPolygon, origin: DVec2) -> String {
    let bracketed = |items: Vec<String>| format!("({})", items.join(", "));
    let ring = |ring: &LineString| {
        bracketed(ring.coords().map(|at| format!("{} {}", number(origin.x + at.x), number(origin.y + at.y))).collect())
    };
    let parts =
        shape.iter().map(|part| bracketed([part.exterior()].into_iter().chain(part.interiors()).map(ring).collect()));
    format!("\"MULTIPOLYGON {}\"", bracketed(parts.collect()))
}
