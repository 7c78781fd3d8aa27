//! The places that a scenario's goals share.

use crate::sim::geometry::Area;
use geo::MultiPolygon;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The nearest exit comes first, then each exit, and then the points and areas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PlaceId(pub u32);

impl PlaceId {
    pub const NEAREST_EXIT: Self = Self(0);

    pub fn of_exit(exit: usize) -> Self {
        Self(1 + exit as u32)
    }
}

/// An area, in the form for cutting and the form for quick tests.
#[derive(Clone)]
pub(crate) struct Patch {
    pub shape: MultiPolygon,
    pub area: Area,
}

impl From<MultiPolygon> for Patch {
    fn from(shape: MultiPolygon) -> Self {
        Self { area: Area::new(&shape), shape }
    }
}

#[derive(Clone)]
pub(crate) enum Target {
    NearestExit,
    Exit(Patch),
    Area(Patch),
    Point(Vec2),
}

#[derive(Clone)]
pub(crate) struct Place {
    pub target: Target,
    /// Whether the scenario sends enough agents there to make its field before the first step.
    pub is_common: bool,
}

impl Place {
    pub fn is_exit(&self) -> bool {
        matches!(self.target, Target::NearestExit | Target::Exit(_))
    }

    pub fn patch(&self) -> Option<&Patch> {
        match &self.target {
            Target::Exit(patch) | Target::Area(patch) => Some(patch),
            Target::NearestExit | Target::Point(_) => None,
        }
    }
}
