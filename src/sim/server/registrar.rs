//! Keeps the database and the one queue of the whole world, and answers every action but motion.

use super::catalogue::Catalogue;
use super::database::{MOTOR, Mail};
use super::strips::Attempt;
use super::{Answer, Database, Entity, ON, Presence, Update, Value, Whereabouts, rank};
use crate::sim::cluster::Peers;
use crate::sim::columns::Columns;
use crate::sim::simulation::Clock;
use crate::sim::{AgentId, Hazard, Tally};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Action {
    Motor(Option<Value>),
    Message {
        to: AgentId,
        content: Value,
    },
    Strips {
        scheme: usize,
        arguments: Arc<[Entity]>,
    },
    /// It needs no check.
    Hazard(Box<Hazard>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub agent: AgentId,
    /// The cycle in which it was made.
    pub asked: u32,
    pub action: Action,
}

/// The oldest first; of one cycle, the moves first; and then by rank.
type Turn = (u32, bool, u64);

#[derive(Default)]
pub(in crate::sim) struct Registrar {
    pub database: Arc<Database>,
    /// All that has changed in this cycle.
    pub updates: Vec<Update>,
    /// What the regions have yet to be sent, if there are any.
    pub unsent: Option<Vec<Update>>,
    /// Each agent's are in the order in which it made them.
    pub queue: Vec<Request>,
    /// Those that agents have started in this cycle.
    pub hazards: Vec<Hazard>,
    /// How many requests this cycle has room for, if there is a limit.
    quota: Option<usize>,
    turns: Vec<Turn>,
}

impl Registrar {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { database: Database::new(catalogue).into(), ..Self::default() }
    }

    /// Shares out a cycle's `capacity`. Those whose moves must wait are not steered either, so the queue stays short.
    pub fn ration(&mut self, capacity: Option<usize>, agents: &mut Columns, peers: &Peers, clock: Clock) {
        self.quota = capacity;
        let Some(capacity) = capacity else { return };
        let turn = |id, waited: u32| (clock.step - waited, false, rank(clock, id));
        self.turns.clear();
        self.turns.extend(agents.present().map(|slot| turn(agents.bodies[slot].id, agents.tickets[slot].waited)));
        if peers.are_any() {
            // Nobody can be among the first of all who is not among the first of their rank.
            if self.turns.len() > capacity + 1 {
                self.turns.select_nth_unstable(capacity);
                self.turns.truncate(capacity + 1);
            }
            self.turns = peers.pool(std::mem::take(&mut self.turns));
        }
        self.turns.extend(self.queue.iter().map(|request| request.turn(clock)));
        let last = (self.turns.len() > capacity).then(|| *self.turns.select_nth_unstable(capacity - 1).1);
        for (body, ticket) in agents.bodies.iter().zip(&mut agents.tickets) {
            ticket.is_passed_over =
                ticket.presence == Presence::Foreign || last.is_some_and(|last| turn(body.id, ticket.waited) > last);
        }
        let moves = self.turns.iter().filter(|turn| !turn.1 && last.is_none_or(|last| **turn <= last));
        self.quota = Some(capacity - moves.count());
    }

    /// The agents that [`Self::serve`] is sure to ask about.
    pub fn named(&self) -> impl Iterator<Item = AgentId> {
        let others = self.queue.iter().flat_map(|request| {
            let (receiver, arguments) = match &request.action {
                Action::Message { to, .. } => (Some(*to), &[][..]),
                Action::Strips { arguments, .. } => (None, &arguments[..]),
                _ => (None, &[][..]),
            };
            let agents = arguments.iter().filter_map(|it| if let Entity::Agent(id) = it { Some(*id) } else { None });
            agents.chain(receiver).chain([request.agent])
        });
        others.chain(self.database.mail.keys().copied())
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.database.mail.is_empty()
    }

    /// Clears the mail that has been seen, and answers as many requests as there is room for.
    pub fn serve(
        &mut self,
        clock: Clock,
        position_of: &dyn Fn(AgentId) -> Option<Vec2>,
        was_steered: impl Fn(AgentId) -> bool,
        tally: &mut Tally,
    ) {
        let readers = Vec::from_iter(self.database.mail.keys().copied().filter(|&id| was_steered(id)));
        readers.into_iter().for_each(|id| self.record(Update::Read(id)));
        let mut queue = std::mem::take(&mut self.queue);
        queue.retain(|request| position_of(request.agent).is_some());
        queue.sort_by_cached_key(|request| request.turn(clock));
        for Request { agent, asked, action } in queue.drain(..self.quota.unwrap_or(usize::MAX).min(queue.len())) {
            let (count, is_accepted) = match action {
                Action::Motor(value) => {
                    self.record(Update::Set { entity: Entity::Agent(agent), key: MOTOR.into(), value });
                    (&mut tally.motors, true)
                }
                Action::Message { to, content } => {
                    if position_of(to).is_some() {
                        self.record(Update::Post { to, mail: Mail::Message { from: agent, content } });
                    }
                    (&mut tally.messages, true)
                }
                Action::Strips { scheme, arguments } => {
                    (&mut tally.strips, self.attempt(agent, scheme, arguments, position_of))
                }
                Action::Hazard(hazard) => {
                    self.hazards.push(*hazard);
                    continue;
                }
            };
            (count.requests, count.accepted) = (count.requests + 1, count.accepted + u64::from(is_accepted));
            tally.cycles_deferred += u64::from(clock.step - asked);
        }
        self.queue = queue;
    }

    fn attempt(
        &mut self,
        actor: AgentId,
        scheme: usize,
        arguments: Arc<[Entity]>,
        position_of: &dyn Fn(AgentId) -> Option<Vec2>,
    ) -> bool {
        let (database, scheme) = (&*self.database, &self.database.catalogue.schemes[scheme]);
        let effects = Attempt { database, scheme, actor, arguments: &arguments, position_of }.effects();
        let (action, is_accepted) = (scheme.name.clone(), effects.is_some());
        effects.into_iter().flatten().for_each(|update| self.record(update));
        self.record(Update::Post { to: actor, mail: Mail::Answer(Answer { action, arguments, is_accepted }) });
        is_accepted
    }

    /// What it carries goes with it, unless it has fallen `at` some spot.
    pub fn forget(&mut self, id: AgentId, fallen_at: Option<Vec2>) {
        for object in Vec::from_iter(self.database.carried_by(id)) {
            let entity = Entity::Object(object);
            match fallen_at {
                Some(at) => {
                    self.record(Update::Move { object, to: Whereabouts::Lying(at.extend(0.0)) });
                    self.record(Update::Set { entity, key: ON.into(), value: None });
                }
                None => self.record(Update::Forget(entity)),
            }
        }
        self.record(Update::Forget(Entity::Agent(id)));
    }

    /// Follows an edit. The database starts again if the objects or the schemes have changed.
    pub fn revise(&mut self, catalogue: &Arc<Catalogue>, is_there: impl Fn(AgentId) -> bool) {
        if self.database.catalogue != *catalogue {
            *self = Self::new(catalogue.clone());
        }
        Vec::from_iter(self.database.agents().filter(|&id| !is_there(id)))
            .into_iter()
            .for_each(|id| self.forget(id, None));
    }

    fn record(&mut self, update: Update) {
        Arc::make_mut(&mut self.database).apply(&update);
        self.unsent.iter_mut().for_each(|unsent| unsent.push(update.clone()));
        self.updates.push(update);
    }
}

impl Request {
    fn turn(&self, clock: Clock) -> Turn {
        (self.asked, true, rank(clock, self.agent))
    }
}
