//! All that passes between the regions' servers, and between them and the client that plans the routes.

use super::footprint::Footprint;
use crate::panics::lock;
use crate::sim::AgentId;
use crate::sim::columns::{Body, Columns, Motion};
use crate::sim::journey::Journey;
use crate::sim::server::{Ticket, Update};
use crate::sim::steer::Outcome;
use glam::Vec2;
use std::sync::{Arc, Mutex, MutexGuard};

/// The number of a region, or [`CLIENT`].
pub(super) type Address = u8;
pub(super) const CLIENT: Address = Address::MAX;

/// The post. A cycle has several rounds, and what is sent in one is received in the next.
pub(super) trait Exchange: Send + Sync {
    fn send(&self, from: Address, to: Address, letter: Letter);

    /// Is called once everyone has finished the round.
    fn deliver(&mut self);

    /// Empties a letterbox. The letters come in the order of their senders.
    fn receive(&self, at: Address) -> Vec<(Address, Letter)>;
}

pub(super) enum Letter {
    /// From the client: the update list, an intent for each of the region's last roll who is still there, and who
    /// has come into the world.
    Orders {
        updates: Arc<[Update]>,
        intents: Vec<Option<Intent>>,
        newcomers: Party,
    },
    /// Agents that are the receiver's from now on.
    Migrants(Party),
    Footprint(Arc<Footprint>),
    /// Those of the sender's agents that lie on the receiver's footprint.
    Strip(Vec<(Motion, Intent)>),
    /// The moves that they propose, in the same order.
    StripMoves(Vec<Vec2>),
    /// To the client: the id and the plan of each agent that the region owns, and what their controllers ask.
    Proposals {
        roll: Vec<(AgentId, u32)>,
        outcome: Outcome,
    },
    /// To the client, in the order of the roll: each move as it is made, and whether it was refused.
    Verdicts {
        moves: Vec<(Vec2, bool)>,
        changed: u64,
    },
}

impl Letter {
    /// What it says of agents to another region, in bytes.
    pub fn border_traffic(&self) -> usize {
        match self {
            Self::Migrants(Party { agents, memory, notes }) => {
                size_of_val(&agents[..]) + size_of_val(&memory[..]) + notes.iter().map(Vec::len).sum::<usize>()
            }
            Self::Strip(agents) => size_of_val(&agents[..]),
            Self::StripMoves(moves) => size_of_val(&moves[..]),
            _ => 0,
        }
    }
}

/// What the client decides for an agent in a cycle.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    pub body: Body,
    pub journey: Journey,
    pub ticket: Ticket,
    pub preferred: Vec2,
}

impl Intent {
    pub fn of(agents: &Columns, preferred: &[Vec2], slot: usize) -> Self {
        let (body, journey, ticket) = (agents.bodies[slot], agents.journeys[slot], agents.tickets[slot]);
        Self { body, journey, ticket, preferred: preferred[slot] }
    }
}

/// Whole agents, with all that their controllers keep for them.
#[derive(Clone, Default)]
pub(super) struct Party {
    pub agents: Vec<(Motion, Intent)>,
    pub memory: Vec<f32>,
    pub notes: Vec<Vec<u8>>,
}

impl Party {
    pub fn take(&mut self, agents: &mut Columns, preferred: &[Vec2], slot: usize) {
        self.agents.push((agents.motions[slot], Intent::of(agents, preferred, slot)));
        self.memory.extend(&agents.memory[slot * agents.memory_stride..][..agents.memory_stride]);
        self.notes.extend(agents.notes.get_mut(slot).map(std::mem::take));
    }
}

type Letterbox = Mutex<Vec<(Address, Letter)>>;

/// For servers that are threads of one process.
pub(super) struct InProcess {
    /// A box for each region, and then the client's.
    sent: Vec<Letterbox>,
    delivered: Vec<Letterbox>,
}

impl InProcess {
    pub fn new(regions: usize) -> Self {
        let boxes = || (0..=regions).map(|_| Letterbox::default()).collect();
        Self { sent: boxes(), delivered: boxes() }
    }
}

fn open(boxes: &[Letterbox], at: Address) -> MutexGuard<'_, Vec<(Address, Letter)>> {
    lock(&boxes[usize::from(at).min(boxes.len() - 1)])
}

impl Exchange for InProcess {
    fn send(&self, from: Address, to: Address, letter: Letter) {
        open(&self.sent, to).push((from, letter));
    }

    /// What was not fetched is lost.
    fn deliver(&mut self) {
        std::mem::swap(&mut self.sent, &mut self.delivered);
        self.sent.fill_with(Letterbox::default);
    }

    fn receive(&self, at: Address) -> Vec<(Address, Letter)> {
        let mut letters = std::mem::take(&mut *open(&self.delivered, at));
        letters.sort_by_key(|&(from, _)| from);
        letters
    }
}
