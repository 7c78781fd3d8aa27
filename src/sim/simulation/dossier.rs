//! What the window's inspector and figures show, beyond a snapshot.

use super::Simulation;
use crate::sim::geometry::Bounds;
use crate::sim::goals::Aim;
use crate::sim::goals::place::{PlaceId, Target};
use crate::sim::journey::Way;
use crate::sim::plans::Tie;
use crate::sim::random::Purpose;
use crate::sim::{AgentId, Entity, Progress, Random, Value};
use glam::Vec2;

const MOST_NEIGHBOURS: usize = 12;
const MOST_TASKS: usize = 6;
const MOST_STRIDES: usize = 5000;
/// Bodies that are less deep in each other than this, in metres, only touch.
const TOUCHING: f32 = 0.01;

/// All about one agent.
pub(crate) struct Dossier {
    pub id: AgentId,
    pub radius: f32,
    /// What it likes when nothing hurries or slows it, in m/s.
    pub speed: f32,
    pub preferred: Vec2,
    pub controller: &'static str,
    pub tie: Tie,
    /// In words: the present one, and those that follow unless something happens.
    pub tasks: Vec<String>,
    pub distance_left: Option<f32>,
    pub path: Vec<Vec2>,
    /// Those in sight and in its controller's range, nearest first.
    pub neighbours: Vec<(AgentId, Vec2)>,
    pub range: f32,
    /// What its controller keeps for it.
    pub memory: Vec<f32>,
    pub notes: Vec<u8>,
    pub attributes: Vec<(String, Value)>,
}

impl Simulation {
    pub(crate) fn dossier(&self, id: AgentId) -> Option<Dossier> {
        let slot = self.slot_of(id)?;
        let (agents, journey, body) = (&self.agents, &self.agents.journeys[slot], self.agents.bodies[slot]);
        let (position, controller) = (agents.motions[slot].position, &self.controllers[usize::from(body.controller)]);
        let range = controller.range();
        let is_seen =
            |there: Vec2| there.distance(position) < range && self.doors.solid.walls.is_clear(position, there, 0.0);
        let near = self.slots_near(position, range).filter(|&other| other != slot);
        let mut neighbours = Vec::from_iter(near.map(|it| (agents.bodies[it].id, agents.motions[it].position)));
        neighbours.retain(|&(_, there)| is_seen(there));
        neighbours.sort_by_key(|&(id, there)| (there.distance(position).to_bits(), id));
        neighbours.truncate(MOST_NEIGHBOURS);
        let (minds, place) = self.mind_of(slot);
        Some(Dossier {
            id,
            radius: body.radius,
            speed: self.plans[journey].speed,
            preferred: self.preferred.get(slot).copied().unwrap_or_default(),
            controller: self.setup.controller_name(body.controller),
            tie: self.plans[journey].tie,
            tasks: self.aims(slot).into_iter().map(|aim| self.in_words(aim)).collect(),
            distance_left: journey.distance_left(position),
            path: self.way_ahead(slot, MOST_STRIDES).collect(),
            neighbours,
            range,
            memory: minds.memory[place * minds.memory_stride..][..controller.memory()].into(),
            notes: minds.notes.get(place).cloned().unwrap_or_default(),
            attributes: self
                .database()
                .attributes(Entity::Agent(id))
                .map(|(key, it)| (key.into(), it.clone()))
                .collect(),
        })
    }

    /// The pairs of bodies that overlap.
    pub(crate) fn overlaps(&self) -> usize {
        let (motions, bodies) = (&self.agents.motions, &self.agents.bodies);
        let overlaps = |slot: usize| {
            let (position, radius) = (motions[slot].position, bodies[slot].radius);
            let gap = move |other: usize| motions[other].position.distance(position) - radius - bodies[other].radius;
            let near = self.slots_near(position, radius + self.navigator.largest_radius);
            near.filter(|&other| other > slot && gap(other) < -TOUCHING).count()
        };
        (0..self.agents.len()).map(overlaps).sum()
    }

    fn slots_near(&self, position: Vec2, range: f32) -> impl Iterator<Item = usize> {
        self.grid
            .slots_near(Bounds::around(position, range))
            .filter(|&slot| self.agents.journeys[slot].way != Way::Left)
    }

    /// Asks its goal ahead of time, with a copy of its progress.
    fn aims(&self, slot: usize) -> Vec<Aim> {
        let (plan, id) = (&self.plans[&self.agents.journeys[slot]], self.agents.bodies[slot].id);
        let (mut counters, key, position) = (plan.counters(), plan.key(id), self.agents.motions[slot].position);
        let to_come = (0..MOST_TASKS as u32).map_while(|ahead| {
            let random = &mut Random::new(self.clock.seed, Purpose::Task, key, plan.tasks.wrapping_add(ahead));
            let time = self.time() as f32;
            Some(plan.goal.next(&mut Progress { counters: &mut counters, random, id, key, position, time })?.aim)
        });
        [plan.task.aim].into_iter().chain(to_come).take(MOST_TASKS).collect()
    }

    fn in_words(&self, aim: Aim) -> String {
        let at = |point: Vec2| {
            let point = self.origin() + point.as_dvec2();
            format!("({:.1}, {:.1})", point.x, point.y)
        };
        let place = |PlaceId(number)| match &self.setup.places[number as usize].target {
            Target::NearestExit => "leave by the nearest exit".into(),
            Target::Exit(_) => format!("leave by exit {}", self.setup.exits[number as usize - 1].name),
            Target::Area(patch) => format!("go to the area around {}", at(patch.area.bounds.middle())),
            Target::Point(point) => format!("walk to {}", at(*point)),
        };
        match aim {
            Aim::Point(point) => format!("walk to {}", at(point)),
            Aim::Place(number) => place(number),
            Aim::SpotIn(_) => "find a spot in that area".into(),
            Aim::Anywhere => "walk to a random point".into(),
            Aim::Wait(seconds) => format!("wait {seconds:.1} s"),
            Aim::WaitFor(event) | Aim::WaitForNext(event) => {
                format!("wait for {}", self.setup.event_names[event as usize])
            }
            Aim::Stay => "stay".into(),
            Aim::Vanish => "leave on the spot".into(),
            Aim::Follow => "follow the leader".into(),
            Aim::LeadersExit => "leave as the leader did".into(),
            Aim::Drive(_) => "go where the keys say".into(),
        }
    }
}
