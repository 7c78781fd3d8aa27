//! Hazards, such as a fire: they kill whoever they catch, and routes go round them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// In metres.
const WIDEST: f64 = 500.0;
/// While there are so many, no more start.
const MOST_HAZARDS: usize = 1024;

/// How a hazard looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HazardKind {
    /// Flames on scorched ground.
    Fire,
    /// A heap of stones.
    Rubble,
}

impl HazardKind {
    pub(crate) const ALL: [(&'static str, Self); 2] = [("fire", Self::Fire), ("rubble", Self::Rubble)];
}

/// Ground at a distance `d` from a hazard is worth `((d − inner) / (outer − inner)) ^ intensity`, from 0 to 1, unless
/// a wall shields it.
///
/// ```
/// use throng::glam::Vec2;
/// use throng::sim::{Command, Hazard, HazardKind};
///
/// let mut fire = Hazard::new(HazardKind::Fire, Vec2::new(4.0, 2.0));
/// (fire.grows, fire.lasts) = (0.1, 60.0);
/// let command = Command::hazard(fire);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hazard {
    /// How it looks.
    pub kind: HazardKind,
    /// Its centre, from the simulation's origin.
    pub at: Vec2,
    /// Whoever is within so many metres dies.
    pub inner: f32,
    /// Where the danger has faded to nothing, in metres.
    pub outer: f32,
    /// The higher, the further people keep off.
    pub intensity: f32,
    /// The seconds until it is gone, which may be infinite.
    pub lasts: f64,
    /// How fast both radii grow, in m/s.
    pub grows: f32,
    /// The inner radius at which it stops growing, in metres.
    pub up_to: f32,
}

impl Hazard {
    /// The keys by which files and scripts describe one.
    pub(crate) const KEYS: [&'static str; 8] = ["at", "kind", "inner", "outer", "intensity", "lasts", "grows", "up_to"];

    /// One that kills within 1 m, is felt within 4 m, and stays as it is.
    pub fn new(kind: HazardKind, at: Vec2) -> Self {
        Self {
            kind,
            at,
            inner: 1.0,
            outer: 4.0,
            intensity: 1.0,
            lasts: f64::INFINITY,
            grows: 0.0,
            up_to: WIDEST as f32,
        }
    }

    /// Changes the numbers that are `given`. That is asked for each key, with its range and its unit.
    pub(crate) fn with<E>(
        self,
        given: impl Fn(&str, RangeInclusive<f64>, &str) -> Result<Option<f64>, E>,
    ) -> Result<Self, E> {
        let inner = given("inner", 0.1..=WIDEST, "m")?.unwrap_or(self.inner.into());
        let number = |key, range, unit, usual: f32| Ok(given(key, range, unit)?.map_or(usual, |it| it as f32));
        Ok(Self {
            inner: inner as f32,
            outer: number("outer", inner..=2.0 * WIDEST, "m", inner as f32 + self.outer - self.inner)?,
            intensity: number("intensity", 0.1..=10.0, "", self.intensity)?,
            lasts: given("lasts", 0.0..=f64::INFINITY, "s")?.unwrap_or(self.lasts),
            grows: number("grows", 0.0..=10.0, "m/s", self.grows)?,
            up_to: number("up_to", inner..=WIDEST, "m", self.up_to)?,
            ..self
        })
    }

    /// Brings every number into its range.
    pub(crate) fn within_limits(self) -> Self {
        let Self { inner, outer, intensity, lasts, grows, up_to, .. } = self;
        let numbers = [inner.into(), outer.into(), intensity.into(), lasts, grows.into(), up_to.into()];
        let Ok(hazard) = self.with(|key, range, _| {
            let number = Self::KEYS[2..].iter().zip(numbers).find(|(other, _)| **other == key);
            Ok::<_, std::convert::Infallible>(number.map(|(_, it)| it.max(*range.start()).min(*range.end())))
        });
        hazard
    }

    /// As it will be some `seconds` later.
    pub(crate) fn after(self, seconds: f64) -> Self {
        let growth = (self.grows * seconds as f32).min(self.up_to - self.inner).max(0.0);
        Self { inner: self.inner + growth, outer: self.outer + growth, lasts: self.lasts - seconds, ..self }
    }

    /// Its radii then, rounded up to a `grain` while it grows.
    pub(crate) fn foreseen(self, seconds: f64, grain: f32) -> Self {
        let later = self.after(seconds);
        let [inner, outer] = [later.inner, later.outer].map(|radius| (radius / grain).ceil() * grain);
        if self.grows > 0.0 && inner < self.up_to {
            Self { inner, outer, ..later }
        } else {
            self.after(f32::MAX.into())
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Outbreak {
    hazard: Hazard,
    /// The time at which it started.
    since: f64,
    is_scenarios: bool,
}

/// The hazards of a run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outbreaks {
    all: Vec<Outbreak>,
    /// As they are in this step.
    pub present: Vec<Hazard>,
}

impl Outbreaks {
    /// One that is there already starts again.
    pub fn start(&mut self, hazard: Hazard, since: f64, is_scenarios: bool) {
        self.all.retain(|other| other.hazard != hazard);
        self.all.extend((self.all.len() < MOST_HAZARDS).then_some(Outbreak { hazard, since, is_scenarios }));
    }

    /// Every hazard is there for at least the step in which it starts.
    pub fn advance(&mut self, now: f64) {
        self.all.retain(|it| now <= it.since || now + 1e-6 < it.since + it.hazard.lasts);
        self.present.clear();
        self.present.extend(self.all.iter().map(|it| it.hazard.after(now - it.since)));
    }

    /// For an edit, which has moved the origin by `shift`, and has events of its own.
    pub fn without_the_scenarios(mut self, shift: Vec2) -> Self {
        self.all.retain(|it| !it.is_scenarios);
        self.all.iter_mut().for_each(|it| it.hazard.at += shift);
        self
    }
}
