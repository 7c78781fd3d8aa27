//! The plan stage: those who are done get their next task, and those who need a path join the queue for one.

use super::cluster::Peers;
use super::columns::Columns;
use super::geometry::Bounds;
use super::goals::place::Target;
use super::goals::{Aim, Goal, Progress, Task};
use super::grid::Grid;
use super::groups::Groups;
use super::journey::{GRACE, REACHED, Way};
use super::nav::{Destination, Navigator, Request, Searches};
use super::plans::{Details, Plans, Rut};
use super::random::{Purpose, Random};
use super::route::Need;
use super::simulation::Clock;
use std::sync::Arc;

pub(super) struct Planner<'a> {
    pub agents: &'a mut Columns,
    pub plans: &'a mut Plans,
    pub groups: &'a Groups,
    pub navigator: &'a Navigator,
    pub peers: &'a Peers,
    pub clock: Clock,
}

impl Planner<'_> {
    pub fn serve(&mut self, mut needs: Vec<(usize, Need)>, grid: &Grid, searches: &mut Searches, iterations: u32) {
        // All are judged before any settles, and all ask in the order of their ids, so slots make no difference.
        needs.retain(|&(slot, need)| match need {
            Need::Room => self.is_place_taken(slot, grid),
            _ => need != Need::Passage,
        });
        needs.sort_unstable_by_key(|&(slot, _)| self.agents.bodies[slot].id);
        let mut asks = Vec::new();
        for (slot, need) in needs {
            match need {
                Need::NextTask => self.next_task(slot),
                Need::Search => {
                    let journey = &self.agents.journeys[slot];
                    self.plans[journey].details_mut().asked_at = self.agents.motions[slot].position;
                    asks.push((self.agents.bodies[slot].id, self.request(slot), journey.plan));
                }
                Need::Passage => {}
                Need::WayBack => self.send_back(slot),
                Need::Room => {
                    if std::mem::replace(&mut self.agents.journeys[slot].way, Way::Settled) != Way::Resting {
                        self.next_task(slot);
                    }
                }
            }
        }
        searches.ask(asks, self.plans, self.peers, self.clock.step);
        searches.serve(self.navigator, self.plans, self.peers, iterations, self.clock.step);
    }

    pub fn set_goal(&mut self, slot: usize, goal: Arc<dyn Goal>) {
        let plan = &mut self.plans[&self.agents.journeys[slot]];
        (plan.goal, plan.tasks) = (goal, 0);
        plan.renew_details(Default::default(), plan.details().rut, plan.details().area);
        self.next_task(slot);
    }

    pub fn next_task(&mut self, slot: usize) {
        let (journey, id) = (&mut self.agents.journeys[slot], self.agents.bodies[slot].id);
        let (plan, position) = (&mut self.plans[journey], self.agents.motions[slot].position);
        let (key, time) = (plan.key(id), self.clock.seconds_since(0));
        let random = &mut Random::new(self.clock.seed, Purpose::Task, key, plan.tasks);
        let (mut counters, &Details { rut, area, .. }) = (plan.counters(), plan.details());
        let mut progress = Progress { counters: &mut counters, random, id, key, position, time };
        let mut task = plan.goal.next(&mut progress).unwrap_or(Task::new(Aim::Stay));
        if task.aim == Aim::LeadersExit {
            task.aim = self.groups.way_out_after_leader(plan, !self.navigator.setup().exits.is_empty());
        }
        let stands = matches!(task.aim, Aim::Wait(_) | Aim::WaitFor(_) | Aim::WaitForNext(_) | Aim::Stay);
        if stands && task.facing == glam::Vec2::ZERO {
            task.facing = plan.task.facing;
        }
        let area = if let Aim::SpotIn(area) = task.aim { Some(area) } else { area.filter(|_| stands) };
        let gives_up = plan.task.aim == Aim::Anywhere && journey.seconds_without_progress(self.clock) > GRACE;
        let new_rut = gives_up.then_some(Rut { at: position, since: journey.progress_step });
        plan.renew_details(counters, rut.filter(|rut| rut.holds(position)).or(new_rut).filter(|_| !stands), area);
        if !(stands && journey.is_at_rest()) {
            journey.restart(self.clock.step);
        }
        (plan.task, plan.tasks, plan.since) = (task, plan.tasks.wrapping_add(1), self.clock.step);
        self.plans.has_paced_tasks |= task.sets_pace();
    }

    /// To a point a little within the nearest edge of its area.
    fn send_back(&mut self, slot: usize) {
        const DEPTH: f32 = 0.2; // m
        let (journey, position) = (&mut self.agents.journeys[slot], self.agents.motions[slot].position);
        let area = self.plans[journey].details_if_any().and_then(|details| details.area.take());
        let ends =
            area.into_iter().flat_map(|it| self.navigator.ends(Destination::Place(it), position, journey.size_class));
        if let Some(edge) = ends.min_by(|a, b| a.distance(position).total_cmp(&b.distance(position))) {
            let spot = edge + (edge - position).normalize_or_zero() * DEPTH;
            journey.rest_at(spot, self.clock.step);
        }
    }

    fn request(&self, slot: usize) -> Request {
        let (journey, position) = (&self.agents.journeys[slot], self.agents.motions[slot].position);
        let (plan, site) = (&self.plans[journey], self.navigator.site(journey.size_class));
        // A family that sets out together asks from one point, and so gets one path.
        let middle = self.groups.family_near(plan, position).map(|family| family.middle());
        let is_setting_out = self.clock.step - plan.since <= 1;
        let middle = middle.filter(|&it| is_setting_out && site.world.walls.is_clear(position, it, site.radius));
        let to = match plan.task.aim {
            Aim::Place(place) if !matches!(self.navigator.place(place).target, Target::Point(_)) => {
                Destination::Place(place)
            }
            _ => Destination::Point(journey.end),
        };
        Request { from: middle.unwrap_or(position), to, size_class: journey.size_class }
    }

    /// Whether an agent is as close to its stop as others let it come.
    fn is_place_taken(&self, slot: usize, grid: &Grid) -> bool {
        /// Bodies with less than this between them, in metres, are in each other's way.
        const GAP: f32 = 0.5;
        /// After this long, in seconds, one that is this close, in metres, stops trying to get past bystanders.
        const RESIGNATION: (f32, f32) = (10.0, 3.0);
        let Columns { motions, bodies, journeys, .. } = &*self.agents;
        let (position, radius, own) = (motions[slot].position, bodies[slot].radius, &journeys[slot]);
        let left = position.distance(own.end);
        let is_resigned = own.seconds_without_progress(self.clock) > RESIGNATION.0 && left < RESIGNATION.1;
        grid.slots_near(Bounds::around(position, radius + self.navigator.largest_radius + GAP)).any(|other| {
            let (there, radii, theirs) = (motions[other].position, radius + bodies[other].radius, &journeys[other]);
            let (shares_end, their_left) = (theirs.end.distance(own.end) < REACHED, there.distance(own.end));
            let is_in_the_way = match theirs.is_at_rest() {
                true => their_left < left && (shares_end || their_left < radii || is_resigned),
                // Those who ring the point keep each other from it.
                false => shares_end && left < radii + REACHED && self.plans[theirs].task.stops,
            };
            other != slot
                && is_in_the_way
                && there.distance(position) < radii + GAP
                && self.navigator.world.walls.is_clear(position, there, 0.0)
        })
    }
}
