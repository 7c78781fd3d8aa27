//! What the server keeps of one client.

use super::bulletin::Bulletin;
use super::door::Connection;
use super::protocol::{Actions, Framed, FromServer, MOST_REQUESTS, complaint, framed};
use crate::sim::server::{MOST_ACTIONS, Request};
use crate::sim::{Excerpt, Simulation};
use std::time::{Duration, Instant};

/// With so many messages unsent, a client is sent no more until it has caught up.
const LONGEST_BACKLOG: usize = 8;
/// One `actions` may have twice as many moves as the client has agents, and this many more.
const SPARE_MOVES: usize = 1024;
/// The time for which a late client is passed over doubles so often at most.
const MOST_DOUBLINGS: u32 = 10;

pub(super) struct Client {
    pub connection: Connection,
    /// By crowd, whether it has claimed it.
    pub crowds: Vec<bool>,
    /// How many agents it had in its last turn.
    agents: usize,
    pub has_replica: bool,
    /// What it is to be sent as soon as it has caught up, and the cycle of the last database.
    pub needs_database: bool,
    pub needs_turn: bool,
    database_at: Option<u64>,
    /// The cycle that its latest actions answer, and whether they are for the coming step.
    pub asked: Option<u64>,
    pub has_acted: bool,
    /// In lock step, how often in a row it has kept the others waiting too long. They then wait for it again from its
    /// first action after some time.
    strikes: u32,
    passed_over_until: Option<Instant>,
    pub requests: Vec<Request>,
    /// The messages that have been taken from it lately.
    pub messages: usize,
    pub watch: Option<Watch>,
    pub bytes_out: u64,
}

pub(super) struct Watch {
    /// What it has asked for and not yet got.
    pub wanted: Option<Excerpt>,
    /// What it got last, with the cycle of that; and when.
    pub last: Option<(Excerpt, u64)>,
    pub served: Instant,
}

impl Client {
    pub fn new(connection: Connection, crowds: usize) -> Self {
        Self {
            connection,
            crowds: vec![false; crowds],
            agents: 0,
            has_replica: false,
            needs_database: false,
            needs_turn: false,
            database_at: None,
            asked: None,
            has_acted: false,
            strikes: 0,
            passed_over_until: None,
            requests: Vec::new(),
            messages: 0,
            watch: None,
            bytes_out: 0,
        }
    }

    pub fn is_claimant(&self) -> bool {
        self.crowds.contains(&true)
    }

    /// In lock step.
    pub fn is_awaited(&self) -> bool {
        self.is_claimant() && !self.has_acted && self.passed_over_until.is_none()
    }

    /// The time doubles with each strike, so one that is always slow costs the others ever less.
    pub fn pass_over(&mut self, patience: Duration) {
        self.passed_over_until = Some(Instant::now() + patience * ((1 << self.strikes.min(MOST_DOUBLINGS)) - 1));
        self.strikes += 1;
    }

    /// It has named an old cycle, though it has never been late.
    pub fn is_mistaken(&self) -> bool {
        self.is_awaited() && self.strikes == 0
    }

    pub fn needs_bulletins(&self) -> bool {
        self.has_replica || self.needs_database || self.is_claimant()
    }

    pub fn is_behind(&self) -> bool {
        self.connection.backlog() >= LONGEST_BACKLOG
    }

    pub fn send(&mut self, message: Framed) {
        self.bytes_out += message.len() as u64;
        self.connection.send(message);
    }

    pub fn complain(&mut self, cause: String) {
        if !self.is_behind() {
            self.send(complaint(cause, false));
        }
    }

    /// After a step. `update` is there if any client has a replica.
    pub fn begin_cycle(&mut self, update: Option<&Framed>) {
        if self.has_replica && self.is_behind() {
            (self.has_replica, self.needs_database) = (false, true);
        }
        if let Some(update) = update.filter(|_| self.has_replica) {
            self.send(update.clone());
        }
        (self.needs_turn, self.has_acted, self.messages) = (self.is_claimant(), false, 0);
    }

    /// Sends the database and the turn that it is owed, if it can take them. `asked` is what the last step answered.
    pub fn catch_up(&mut self, bulletin: &Bulletin, simulation: &Simulation, asked: Option<u64>) {
        let cycle = Some(simulation.steps());
        if self.needs_database && self.connection.backlog() == 0 {
            // A second of the same cycle would only cost the others time.
            if std::mem::replace(&mut self.database_at, cycle) != cycle {
                self.send(bulletin.database(simulation.database()));
            }
            (self.has_replica, self.needs_database) = (true, false);
        }
        if self.needs_turn && !self.needs_database && !self.is_behind() {
            let mut turn = bulletin.turn(|crowd| self.crowds[crowd], simulation);
            (turn.asked, self.agents, self.needs_turn) = (asked, turn.ids.0.len(), false);
            self.send(framed(&FromServer::Turn(turn)));
        }
    }

    /// Takes what it may ask, and returns the first reason why anything was dropped.
    pub fn act(&mut self, actions: Actions, bulletin: &mut Bulletin, simulation: &Simulation) -> Result<(), String> {
        let (Actions { cycle, ids, velocities, requests }, now) = (actions, simulation.steps());
        let (moves, most_moves) = (ids.0.len(), 2 * self.agents + SPARE_MOVES);
        if cycle > now {
            return Err(format!("`actions` answers cycle {cycle}, but the server is at {now}"));
        }
        (self.asked, self.has_acted) = (Some(cycle), self.has_acted || cycle == now);
        if cycle == now {
            self.strikes = 0;
        }
        self.passed_over_until.take_if(|&mut until| cycle == now || until <= Instant::now());
        if moves != velocities.0.len() {
            return Err(format!("`actions` has {moves} ids, but {} velocities", velocities.0.len()));
        }
        if moves > most_moves {
            return Err(format!("`actions` has {moves} moves, but the client has {} agents", self.agents));
        }
        let (mut stranger, mut fault) = (None, None);
        // One who has just left is nobody's fault.
        let mut place_of = |bulletin: &Bulletin, id| {
            let (place, crowd) = bulletin.find(id)?;
            stranger = stranger.or((!self.crowds[crowd]).then_some(id));
            self.crowds[crowd].then_some(place)
        };
        for (id, velocity) in ids.0.into_iter().zip(velocities.0) {
            place_of(bulletin, id).inspect(|&place| bulletin.wish(place, velocity));
        }
        let most = MOST_REQUESTS.min(MOST_ACTIONS * self.agents.max(1));
        let (room, catalogue) = (most.saturating_sub(self.requests.len()), &simulation.database().catalogue);
        for wanted in requests.items.into_iter().take(room).filter(|it| place_of(bulletin, it.agent()).is_some()) {
            let agent = wanted.agent();
            match wanted.into_action(catalogue) {
                Ok(action) => self.requests.push(Request { agent, asked: now as u32, action }),
                Err(cause) => _ = fault.get_or_insert_with(|| format!("{cause} (agent {agent})")),
            }
        }
        let stranger = stranger.map(|id| format!("agent {id} is of no crowd that this client has claimed"));
        let excess = (requests.sent > room).then(|| format!("the client may make {most} requests in a cycle"));
        stranger.or(fault).or(excess).map_or(Ok(()), Err)
    }
}
