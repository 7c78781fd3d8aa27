//! The action server, after Lozano, Morillo, Orduña, Cavero and Vigueras, "A new system architecture for crowd
//! simulation", 2009. Agents never change the world: they ask, and it accepts, trims or refuses.
//!
//! What every step needs of an agent is in the columns, and the [`Referee`] checks its moves. All else is in the
//! [`Database`], and the [`Registrar`] checks the actions that change that. [`Lodgings`] hands out cells.

pub(crate) mod catalogue;
mod collisions;
mod database;
mod lodgings;
mod motion;
mod referee;
mod registrar;
mod replica;
mod strips;
mod value;

pub use database::{Answer, Database, Object};
pub(crate) use database::{Mail, ON, Update, Whereabouts};
pub(crate) use lodgings::{Claim, Footing, Lodging, Lodgings, NO_CELL};
pub(crate) use motion::UNCHANGED;
pub(super) use referee::Referee;
pub(super) use registrar::Registrar;
pub(crate) use registrar::{Action, Request};
pub use replica::{Replica, UpdateList};
pub use value::{Entity, Value};

use super::AgentId;
use super::columns::Body;
use super::partition::{Partitioning, Standing};
use super::random::{Purpose, Random};
use super::simulation::Clock;
use catalogue::Catalogue;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a script or a client may ask for one agent in a cycle, and the bytes of a text in that.
pub(crate) const MOST_ACTIONS: usize = 64;
pub(crate) const LONGEST_TEXT: usize = 1024;

/// What a scenario says of its server.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    /// Whether moves into other bodies are refused.
    pub is_strict: bool,
    /// The most requests that are answered in a cycle.
    pub capacity: Option<usize>,
    pub partitioning: Option<Partitioning>,
    pub catalogue: Arc<Catalogue>,
}

impl Rules {
    /// In metres. A dense crowd under ORCA sinks into itself, and with no gap to use up, strict collisions lock it in.
    pub fn clearance(&self) -> f32 {
        if self.is_strict { 0.06 } else { 0.0 }
    }

    pub fn needs_tickets(&self) -> bool {
        self.is_strict || self.capacity.is_some() || self.partitioning.is_some()
    }
}

/// How an agent stands with the server.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Ticket {
    /// The cycles for which its move has been deferred.
    pub waited: u32,
    /// Whether it is not steered in this cycle: it is deferred, or another region's.
    pub is_passed_over: bool,
    pub was_refused: bool,
    /// Counts its changes of controller, so that a region can tell when to clear its memory.
    pub mind: u8,
    /// Whether a region's server has it.
    pub is_hosted: bool,
    pub standing: Standing,
    #[serde(skip)]
    pub presence: Presence,
}

/// Which ranks or regions have an agent in their columns.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Presence {
    /// Only this one.
    #[default]
    Inland,
    /// It is this one's, and others see it.
    Shown,
    /// It is another's.
    Foreign,
}

impl Ticket {
    pub fn is_deferred(&self) -> bool {
        self.is_passed_over && self.presence != Presence::Foreign
    }
}

/// Helbing and Molnár's (1995) ratio of the top speed to the usual one.
const HASTE: f32 = 1.3;

/// The fastest that an agent can move, whatever its controller asks.
#[inline]
pub(super) fn top_speed(body: &Body) -> f32 {
    HASTE * body.speed
}

/// Of two that compete in a cycle, the lower wins. The order of arrival would make results depend on timing.
fn rank(clock: Clock, id: AgentId) -> u64 {
    Random::new(clock.seed, Purpose::Priority, id, clock.step).bits() << 32 | u64::from(id)
}
