//! The messages, and their frames. Clients know the names of their fields: so add to them, and rename none.

use super::requests::{Limited, Plain, Wanted, or_nil};
use super::welcome::Welcome;
use crate::record::Provenance;
use crate::sim::packed::{Column, Packed};
use crate::sim::{AgentId, Sample};
use glam::{Vec2, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

pub(super) const PROTOCOL: u32 = 1;
pub(super) const MOST_REQUESTS: usize = 100_000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromClient {
    Hello {
        protocol: u32,
        token: Option<String>,
        name: Option<String>,
    },
    Download {},
    Claim {
        crowd: String,
    },
    #[serde(skip_serializing)]
    Actions(Actions),
    Watch {
        view: Option<[f32; 4]>,
        most: Option<u64>,
    },
}

#[derive(Deserialize)]
pub(super) struct Actions {
    pub cycle: u64,
    #[serde(default, deserialize_with = "or_nil")]
    pub ids: Column<AgentId>,
    #[serde(default, deserialize_with = "or_nil")]
    pub velocities: Column<Vec2>,
    #[serde(default, deserialize_with = "or_nil")]
    pub requests: Limited<Wanted, MOST_REQUESTS>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromServer<'a> {
    Welcome(&'a Welcome),
    Database {
        cycle: u64,
        ids: Column<AgentId>,
        positions: Column<Vec2>,
        radii: Column<f32>,
        crowds: Column<u16>,
        changes: Vec<Change>,
    },
    Update {
        cycle: u64,
        ids: Column<AgentId>,
        positions: Column<Vec2>,
        arrived: Arrivals,
        gone: Column<AgentId>,
        changes: Vec<Change>,
    },
    Claimed {
        crowd: &'a str,
    },
    Turn(Turn),
    Scenario(&'a Provenance),
    Frame(&'a Frame),
    Error(Complaint),
    End {
        cycle: u64,
    },
}

#[derive(Default, Serialize)]
pub(super) struct Arrivals {
    pub ids: Column<AgentId>,
    pub radii: Column<f32>,
    pub crowds: Column<u16>,
}

#[derive(Default, Serialize)]
pub(super) struct Turn {
    pub cycle: u64,
    pub asked: Option<u64>,
    pub ids: Column<AgentId>,
    pub positions: Column<Vec2>,
    pub velocities: Column<Vec2>,
    pub preferred: Column<Vec2>,
    pub speeds: Column<f32>,
    pub verdicts: Column<u8>,
    pub mail: Vec<Letter>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    NotAsked,
    Accepted,
    Refused,
    Deferred,
}

/// An entity.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Name {
    Agent(AgentId),
    Object(Arc<str>),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    Set { entity: Name, key: Arc<str>, value: Option<Plain> },
    Place { object: Name, at: Option<Vec3>, carrier: Option<AgentId> },
    Forget { entity: Name },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Letter {
    Message { agent: AgentId, from: AgentId, content: Plain },
    Answer { agent: AgentId, action: Arc<str>, arguments: Vec<Name>, accepted: bool },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frame {
    pub crowd: Packed,
    pub figures: Sample,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Complaint {
    pub message: String,
    pub fatal: bool,
}

/// A message with its length before it. Clients that are told the same share one.
pub(super) type Framed = Arc<Vec<u8>>;

pub(super) fn framed(message: &impl Serialize) -> Framed {
    let mut bytes = vec![0; 4];
    rmp_serde::encode::write_named(&mut bytes, message).expect("messages are plain data");
    match u32::try_from(bytes.len() - 4) {
        Ok(length) => bytes[..4].copy_from_slice(&length.to_le_bytes()),
        Err(_) => return complaint("the answer is larger than the 4 GB that a frame holds", true),
    }
    bytes.into()
}

pub(super) fn complaint(message: impl Into<String>, fatal: bool) -> Framed {
    framed(&FromServer::Error(Complaint { message: message.into(), fatal }))
}

/// What is no such message, or has more than `limit` bytes, is [`ErrorKind::InvalidData`]. Also returns its size.
pub(super) fn read_frame<T: DeserializeOwned>(stream: &mut impl Read, limit: u32) -> io::Result<(T, usize)> {
    /// Far more than any message has.
    const DEEPEST: usize = 32;
    /// In letters. The decoder's error may quote all that was sent.
    const LONGEST_CAUSE: usize = 300;
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    stream.read_exact(&mut length)?;
    let (length, refuse) = (u32::from_le_bytes(length), |cause| io::Error::new(ErrorKind::InvalidData, cause));
    if length > limit {
        return Err(refuse(format!("a frame says that it has {length} bytes, but the limit is {limit}")));
    }
    // The buffer grows with what really comes.
    if stream.take(length.into()).read_to_end(&mut bytes)? < length as usize {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    let mut decoder = rmp_serde::Deserializer::from_read_ref(&bytes);
    decoder.set_max_depth(DEEPEST);
    let message = T::deserialize(&mut decoder).map_err(|error| {
        let cause = String::from_iter(error.to_string().chars().take(LONGEST_CAUSE));
        refuse(format!("a frame is no message of protocol {PROTOCOL}: {cause}"))
    })?;
    Ok((message, bytes.len() + 4))
}
