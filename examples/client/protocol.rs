//! The messages of `docs/protocol.md`, with the keys that this client has a use for.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use glam::{Vec2, Vec3};
use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

pub const VERSION: u32 = 1;
pub const ACK: u8 = 1;
pub const NACK: u8 = 2;

const _: () = assert!(cfg!(target_endian = "little"), "columns are copied as they are");

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FromClient<'a> {
    Hello {
        protocol: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        token: Option<&'a str>,
    },
    Download {},
    Claim {
        crowd: &'a str,
    },
    Actions {
        cycle: u64,
        ids: &'a Column<u32>,
        velocities: &'a Column<Vec2>,
    },
}

pub enum FromServer {
    Welcome(Welcome),
    Database(Database),
    Update(Update),
    Claimed,
    Turn(Turn),
    Error(Complaint),
    End,
    /// One that a later release has added.
    Unknown,
}

impl FromServer {
    pub fn decode(frame: &[u8]) -> Result<Self> {
        let (name, IgnoredAny) = entry(frame)?;
        Ok(match name {
            "welcome" => Self::Welcome(entry(frame)?.1),
            "database" => Self::Database(entry(frame)?.1),
            "update" => Self::Update(entry(frame)?.1),
            "claimed" => Self::Claimed,
            "turn" => Self::Turn(entry::<Turn>(frame)?.1.checked()?),
            "error" => Self::Error(entry(frame)?.1),
            "end" => Self::End,
            _ => Self::Unknown,
        })
    }
}

/// A message's name, and what it holds.
fn entry<T: DeserializeOwned>(frame: &[u8]) -> Result<(&str, T)> {
    rmp_serde::from_slice::<BTreeMap<&str, T>>(frame)?.pop_first().context("it has no name")
}

#[derive(Deserialize)]
pub struct Welcome {
    pub scenario: String,
    /// Seconds.
    pub step: f32,
    pub floor: Area,
    pub exits: Vec<Area>,
    pub crowds: Vec<Crowd>,
}

/// All that is inside an odd number of the rings.
#[derive(Deserialize)]
pub struct Area {
    pub rings: Vec<Column<Vec2>>,
}

#[derive(Deserialize)]
pub struct Crowd {
    pub name: String,
    pub remote: bool,
}

#[derive(Deserialize)]
pub struct Database {
    pub ids: Column<u32>,
    pub positions: Column<Vec2>,
    pub radii: Column<f32>,
    pub changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Update {
    pub ids: Column<u32>,
    pub positions: Column<Vec2>,
    pub arrived: Arrived,
    pub gone: Column<u32>,
    pub changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Arrived {
    pub ids: Column<u32>,
    pub radii: Column<f32>,
}

/// It has one of these, or none if a later release has added its kind.
#[derive(Deserialize)]
pub struct Change {
    pub set: Option<Set>,
    pub place: Option<Place>,
    pub forget: Option<Forget>,
}

#[derive(Deserialize)]
pub struct Set {
    pub entity: Entity,
    pub key: String,
    pub value: Option<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct Place {
    pub object: String,
    pub at: Option<Vec3>,
    pub carrier: Option<u32>,
}

#[derive(Deserialize)]
pub struct Forget {
    pub entity: Entity,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(untagged)]
pub enum Entity {
    Agent(u32),
    Object(String),
}

/// All columns have the same length.
#[derive(Deserialize)]
pub struct Turn {
    pub cycle: u64,
    pub asked: Option<u64>,
    pub ids: Column<u32>,
    pub positions: Column<Vec2>,
    pub preferred: Column<Vec2>,
    pub speeds: Column<f32>,
    pub verdicts: Column<u8>,
}

impl Turn {
    fn checked(self) -> Result<Self> {
        let rows = [self.positions.len(), self.preferred.len(), self.speeds.len(), self.verdicts.len()];
        ensure!(rows == [self.ids.len(); 4], "the columns of a turn differ in length");
        Ok(self)
    }
}

#[derive(Deserialize)]
pub struct Complaint {
    pub message: String,
    #[serde(default)]
    pub fatal: bool,
}

/// An array that travels as raw bytes, so that a million rows cost one copy.
pub struct Column<T>(pub Vec<T>);

impl<T> std::ops::Deref for Column<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Err(D::Error::custom("a column ends within a row"));
        }
        // Within a frame, the bytes are not aligned.
        Ok(Self(bytemuck::pod_collect_to_vec(bytes)))
    }
}
