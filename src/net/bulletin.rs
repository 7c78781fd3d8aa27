//! The crowd as clients are told of it in one cycle, and the moves that they have asked for since.

use super::protocol::{Arrivals, Change, Framed, FromServer, Letter, Name, Turn, Verdict, framed};
use super::requests::Plain;
use crate::sim::controllers::remote::{Orders, place_among};
use crate::sim::packed::Column;
use crate::sim::server::{Mail, Request, UNCHANGED, Update, Whereabouts};
use crate::sim::{AgentId, Database, Entity, Entry, Simulation};
use glam::Vec2;

pub(super) struct Bulletin {
    cycle: u64,
    ids: Vec<AgentId>,
    /// These are in the same order.
    entries: Vec<Entry>,
    pub verdicts: Vec<Verdict>,
    wishes: Vec<Option<Vec2>>,
}

impl Bulletin {
    /// After a step that took these `orders`.
    pub fn new(simulation: &Simulation, orders: &Orders) -> Self {
        let entries = simulation.bulletin();
        let judge = |entry: &Entry| match place_among(&orders.ids.0, entry.id).map(|it| orders.velocities.0[it]) {
            None => (Verdict::NotAsked, None),
            Some(wish) if entry.is_deferred == 1 => (Verdict::Deferred, Some(wish)),
            Some(wish) if wish.abs_diff_eq(entry.velocity, UNCHANGED) => (Verdict::Accepted, None),
            Some(_) => (Verdict::Refused, None),
        };
        let (verdicts, wishes) = entries.iter().map(judge).unzip();
        Self {
            cycle: simulation.steps(),
            ids: entries.iter().map(|entry| entry.id).collect(),
            entries,
            verdicts,
            wishes,
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Its place and its crowd, unless it is not there.
    #[inline]
    pub fn find(&self, id: AgentId) -> Option<(usize, usize)> {
        place_among(&self.ids, id).map(|place| (place, self.entries[place].crowd.into()))
    }

    #[inline]
    pub fn wish(&mut self, place: usize, velocity: Vec2) {
        self.wishes[place] = Some(velocity);
    }

    /// The moves of the crowds that are still claimed.
    pub fn orders(&self, is_claimed: impl Fn(usize) -> bool, requests: Vec<Request>) -> Orders {
        let claimed = self.entries.iter().zip(&self.wishes).filter(|(entry, _)| is_claimed(entry.crowd.into()));
        let (ids, velocities) = claimed.filter_map(|(entry, wish)| Some((entry.id, (*wish)?))).unzip();
        Orders { ids: Column(ids), velocities: Column(velocities), requests }
    }

    pub fn database(&self, database: &Database) -> Framed {
        let entries = self.entries.iter();
        framed(&FromServer::Database {
            cycle: self.cycle,
            ids: Column(self.ids.clone()),
            positions: entries.clone().map(|entry| entry.position).collect(),
            radii: entries.clone().map(|entry| entry.radius).collect(),
            crowds: entries.map(|entry| entry.crowd).collect(),
            changes: changes(&Vec::from_iter(database.as_updates()), database),
        })
    }

    /// All that differs from that of the cycle `before`.
    pub fn update(&self, before: &Self, simulation: &Simulation) -> Framed {
        let (mut ids, mut positions) = (Vec::with_capacity(self.len()), Vec::with_capacity(self.len()));
        let (mut arrived, mut gone, mut known) = (Arrivals::default(), Vec::new(), before.entries.iter().peekable());
        for entry in &self.entries {
            gone.extend(std::iter::from_fn(|| Some(known.next_if(|old| old.id < entry.id)?.id)));
            match known.next_if(|old| old.id == entry.id) {
                Some(old) if old.position == entry.position => continue,
                Some(_) => {}
                None => {
                    arrived.ids.0.push(entry.id);
                    arrived.radii.0.push(entry.radius);
                    arrived.crowds.0.push(entry.crowd);
                }
            }
            ids.push(entry.id);
            positions.push(entry.position);
        }
        gone.extend(known.map(|old| old.id));
        framed(&FromServer::Update {
            cycle: self.cycle,
            ids: Column(ids),
            positions: Column(positions),
            gone: Column(gone),
            changes: changes(simulation.updates(), simulation.database()),
            arrived,
        })
    }

    /// For the client that has some crowds.
    pub fn turn(&self, is_own: impl Fn(usize) -> bool, simulation: &Simulation) -> Turn {
        let mut turn = Turn { cycle: self.cycle, ..Turn::default() };
        for (entry, &verdict) in self.entries.iter().zip(&self.verdicts).filter(|(it, _)| is_own(it.crowd.into())) {
            turn.ids.0.push(entry.id);
            turn.positions.0.push(entry.position);
            turn.velocities.0.push(entry.velocity);
            turn.preferred.0.push(entry.preferred);
            turn.speeds.0.push(entry.speed);
            turn.verdicts.0.push(verdict as u8);
        }
        let posts = simulation.updates().iter().filter_map(|update| match update {
            Update::Post { to, mail } if self.find(*to).is_some_and(|(_, crowd)| is_own(crowd)) => {
                Some((*to, mail.clone()))
            }
            _ => None,
        });
        turn.mail.extend(posts.map(|(agent, mail)| match mail {
            Mail::Message { from, content } => Letter::Message { agent, from, content: Plain(content) },
            Mail::Answer(answer) => Letter::Answer {
                arguments: answer.arguments.iter().map(|&it| name_of(it, simulation.database())).collect(),
                action: answer.action,
                accepted: answer.is_accepted,
                agent,
            },
        }));
        turn
    }
}

fn name_of(entity: Entity, database: &Database) -> Name {
    match entity {
        Entity::Agent(id) => Name::Agent(id),
        Entity::Object(number) => Name::Object(database.catalogue.objects[number as usize].name.clone()),
    }
}

/// Mail is only for its receiver.
fn changes(updates: &[Update], database: &Database) -> Vec<Change> {
    let change = |update: &Update| match update.clone() {
        Update::Set { entity, key, value } => {
            Some(Change::Set { entity: name_of(entity, database), key, value: value.map(Plain) })
        }
        Update::Move { object, to } => Some(Change::Place {
            object: name_of(Entity::Object(object), database),
            at: if let Whereabouts::Lying(at) = to { Some(at) } else { None },
            carrier: if let Whereabouts::Carried(id) = to { Some(id) } else { None },
        }),
        Update::Forget(entity) => Some(Change::Forget { entity: name_of(entity, database) }),
        Update::Post { .. } | Update::Read(_) => None,
    };
    updates.iter().filter_map(change).collect()
}
