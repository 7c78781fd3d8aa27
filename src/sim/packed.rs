//! A snapshot as it goes to another rank, to a window elsewhere, or into a recording.

use super::partition::Territories;
use super::server::Whereabouts;
use super::{AgentId, Hazard, Snapshot, Status, Tally};
use bytemuck::Pod;
use glam::{DVec2, Vec2, Vec3};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::marker::PhantomData;
use std::sync::Arc;

const _: () = assert!(cfg!(target_endian = "little"), "columns go out as they lie in memory");

/// A list that is written as the raw bytes of its items.
#[derive(Clone)]
pub(crate) struct Column<T>(pub Vec<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T: Pod> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Raw<T>(PhantomData<T>);
        impl<T: Pod> Visitor<'_> for Raw<T> {
            type Value = Column<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "a column: raw bytes, {} for each row", size_of::<T>())
            }

            fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Column<T>, E> {
                match bytes.len() % size_of::<T>() {
                    0 => Ok(Column(bytemuck::pod_collect_to_vec(bytes))),
                    _ => Err(E::invalid_length(bytes.len(), &self)),
                }
            }
        }
        deserializer.deserialize_bytes(Raw(PhantomData))
    }
}

impl Status {
    /// A status is stored as its place here.
    const ALL: [Self; 8] = [
        Self::Walking,
        Self::Waiting,
        Self::Searching,
        Self::Arrived,
        Self::NoRoute,
        Self::Stuck,
        Self::Left,
        Self::Dead,
    ];

    pub(crate) fn code(self) -> u8 {
        Self::ALL.iter().position(|&status| status == self).unwrap_or_default() as u8
    }

    pub(crate) fn of_code(code: usize) -> Self {
        Self::ALL.get(code).copied().unwrap_or(Self::Walking)
    }
}

/// All that a frame has beside its rows. Recordings and the protocol name its fields.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub rows: usize,
    step: u64,
    stage: usize,
    pub origin: DVec2,
    tally: Tally,
    shut_exits: Vec<bool>,
    shut_doors: Vec<bool>,
    hazards: Vec<Hazard>,
    motors: Vec<(AgentId, Arc<str>)>,
    exits_taken: Vec<(AgentId, usize)>,
    pub has_regions: bool,
    /// A recording leaves these out where they are as in the frame before.
    pub objects: Option<Arc<Vec<Whereabouts>>>,
    pub territories: Option<Arc<Territories>>,
}

impl Facts {
    pub fn of(frame: &Snapshot) -> Self {
        Self {
            rows: frame.ids.len(),
            step: frame.step,
            stage: frame.stage,
            origin: frame.origin,
            tally: frame.tally.clone(),
            shut_exits: frame.shut_exits.clone(),
            shut_doors: frame.shut_doors.clone(),
            hazards: frame.hazards.clone(),
            motors: frame.motors.clone(),
            exits_taken: frame.exits_taken.clone(),
            has_regions: frame.territories.is_some(),
            objects: Some(frame.objects.clone().into()),
            territories: frame.territories.clone(),
        }
    }

    /// A snapshot with nobody in it.
    pub fn at(self, time: f64, dt: f64) -> Snapshot {
        Snapshot {
            objects: self.objects.map(Arc::unwrap_or_clone).unwrap_or_default(),
            step: self.step,
            stage: self.stage,
            origin: self.origin,
            tally: self.tally,
            shut_exits: self.shut_exits,
            shut_doors: self.shut_doors,
            hazards: self.hazards,
            motors: self.motors,
            exits_taken: self.exits_taken,
            territories: self.territories,
            time,
            dt,
            ..Snapshot::default()
        }
    }
}

/// A whole snapshot, with nothing rounded. The protocol names its fields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Packed {
    time: f64,
    dt: f64,
    ids: Column<AgentId>,
    positions: Column<Vec3>,
    velocities: Column<Vec2>,
    facings: Column<Vec2>,
    statuses: Column<u8>,
    radii: Column<f32>,
    crowds: Column<u16>,
    controllers: Column<u16>,
    regions: Column<u8>,
    facts: Facts,
}

impl From<Snapshot> for Packed {
    fn from(snapshot: Snapshot) -> Self {
        Self {
            facts: Facts::of(&snapshot),
            time: snapshot.time,
            dt: snapshot.dt,
            ids: Column(snapshot.ids),
            positions: Column(snapshot.positions),
            velocities: Column(snapshot.velocities),
            facings: Column(snapshot.facings),
            statuses: snapshot.statuses.into_iter().map(Status::code).collect(),
            radii: Column(snapshot.radii),
            crowds: Column(snapshot.crowds),
            controllers: Column(snapshot.controllers),
            regions: Column(snapshot.regions),
        }
    }
}

impl Packed {
    /// Nothing, if its columns differ in length.
    pub fn unpack(self) -> Option<Snapshot> {
        let it = Snapshot {
            ids: self.ids.0,
            positions: self.positions.0,
            velocities: self.velocities.0,
            facings: self.facings.0,
            statuses: self.statuses.0.into_iter().map(|code| Status::of_code(code.into())).collect(),
            radii: self.radii.0,
            crowds: self.crowds.0,
            controllers: self.controllers.0,
            regions: self.regions.0,
            ..self.facts.at(self.time, self.dt)
        };
        let (rows, vectors) = (it.ids.len(), [it.positions.len(), it.velocities.len(), it.facings.len()]);
        let numbers = [it.statuses.len(), it.radii.len(), it.crowds.len(), it.controllers.len()];
        (vectors == [rows; 3] && numbers == [rows; 4] && [0, rows].contains(&it.regions.len())).then_some(it)
    }
}
