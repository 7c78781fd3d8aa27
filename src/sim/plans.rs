//! What each agent is up to. Few steps need it, so it stays in place while the columns are sorted.

use super::AgentId;
use super::goals::place::PlaceId;
use super::goals::{Aim, COUNTERS, Goal, Task};
use super::journey::{GRACE, Journey};
use super::simulation::Clock;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};
use std::sync::{Arc, LazyLock};

/// Whom an agent walks with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tie {
    Alone,
    /// The family goes by the id of its first member.
    Family(AgentId),
    /// The rank counts the leader's followers from 0.
    Follower {
        leader: AgentId,
        rank: u16,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Path {
    None,
    /// The number of its request, so that an answer to an earlier one is told apart.
    Asked(u32),
    /// The waypoints after the start. None at all means that there is no route.
    Found(Box<[Vec2]>),
}

/// What an agent has made of the terrain's costs, in its present task.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Resolve {
    /// The least that the rest of its path has cost beyond its length, in metres.
    pub toll: f32,
    /// The step at which it last changed its mind, and how often it has turned to another exit.
    pub since: Option<u32>,
    pub turns: u8,
    /// Whether the exit of its task is its own choice.
    pub has_chosen_exit: bool,
}

/// Where someone was held up, and the step of their last progress. To draw another goal there, or to find the way
/// anew, is no progress.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rut {
    pub at: Vec2,
    pub since: u32,
}

impl Rut {
    pub fn holds(&self, position: Vec2) -> bool {
        /// Metres.
        const SIZE: f32 = 0.5;
        self.at.distance(position) < SIZE
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredPlan", into = "StoredPlan")]
pub(crate) struct Plan {
    /// A checkpoint names it apart.
    pub goal: Arc<dyn Goal>,
    first_counters: [u16; FIRST_COUNTERS],
    pub task: Task,
    /// How many tasks the goal has given it, and the step at which it got this one.
    pub tasks: u32,
    pub since: u32,
    /// What it likes when nothing hurries or slows it, in m/s.
    pub speed: f32,
    pub tie: Tie,
    details: Option<Box<Details>>,
}

/// Enough for one list of goals, or for roaming.
const FIRST_COUNTERS: usize = 2;

/// The half of a plan that most people of a great crowd do without.
#[derive(Clone)]
pub(crate) struct Details {
    further_counters: [u16; COUNTERS - FIRST_COUNTERS],
    pub path: Path,
    /// Where it was when it last asked for one.
    pub asked_at: Vec2,
    pub resolve: Resolve,
    pub rut: Option<Rut>,
    /// The area that it stops in, until it has tried once to get back into it.
    pub area: Option<PlaceId>,
}

static NO_DETAILS: Details = Details {
    further_counters: [0; _],
    path: Path::None,
    asked_at: Vec2::NAN,
    resolve: Resolve { toll: 0.0, since: None, turns: 0, has_chosen_exit: false },
    rut: None,
    area: None,
};

#[derive(Serialize, Deserialize)]
struct StoredPlan {
    counters: [u16; COUNTERS],
    task: Task,
    tasks: u32,
    since: u32,
    path: Path,
    asked_at: Vec2,
    resolve: Resolve,
    rut: Option<Rut>,
    area: Option<PlaceId>,
    speed: f32,
    tie: Tie,
}

impl From<Plan> for StoredPlan {
    fn from(plan: Plan) -> Self {
        let Plan { task, tasks, since, speed, tie, .. } = plan;
        let Details { path, asked_at, resolve, rut, area, .. } = plan.details().clone();
        Self { counters: plan.counters(), task, tasks, since, path, asked_at, resolve, rut, area, speed, tie }
    }
}

impl From<StoredPlan> for Plan {
    fn from(stored: StoredPlan) -> Self {
        let StoredPlan { counters, task, tasks, since, path, asked_at, resolve, rut, area, speed, tie } = stored;
        let mut plan = Self { task, tasks, since, ..Self::new(NO_GOAL.clone(), speed, tie) };
        plan.renew_details(counters, rut, area);
        if !matches!(path, Path::None) || !asked_at.is_nan() || resolve != Resolve::default() {
            let details = plan.details_mut();
            (details.path, details.asked_at, details.resolve) = (path, asked_at, resolve);
        }
        plan
    }
}

static NO_GOAL: LazyLock<Arc<dyn Goal>> = LazyLock::new(|| Arc::new(Task::new(Aim::Stay)));

impl Plan {
    pub fn new(goal: Arc<dyn Goal>, speed: f32, tie: Tie) -> Self {
        Self { goal, first_counters: [0; _], task: Task::new(Aim::Stay), tasks: 0, since: 0, speed, tie, details: None }
    }

    #[inline]
    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_with(|| NO_DETAILS.clone().into())
    }

    /// For changes that would do nothing to a plan with none.
    pub fn details_if_any(&mut self) -> Option<&mut Details> {
        self.details.as_deref_mut()
    }

    pub fn counters(&self) -> [u16; COUNTERS] {
        let further = &self.details().further_counters;
        std::array::from_fn(|it| *self.first_counters.get(it).unwrap_or_else(|| &further[it - FIRST_COUNTERS]))
    }

    /// For a new task, which has no path yet.
    pub fn renew_details(&mut self, counters: [u16; COUNTERS], rut: Option<Rut>, area: Option<PlaceId>) {
        let [first, second, further_counters @ ..] = counters;
        self.first_counters = [first, second];
        if further_counters == NO_DETAILS.further_counters && rut.is_none() && area.is_none() {
            self.details = None;
        } else {
            *self.details_mut() = Details { further_counters, rut, area, ..NO_DETAILS.clone() };
        }
    }

    /// The id that its goals' random numbers go by.
    pub fn key(&self, id: AgentId) -> AgentId {
        if let Tie::Family(first) = self.tie { first } else { id }
    }

    pub fn may_choose_exit(&self) -> bool {
        self.details().resolve.has_chosen_exit || self.task.aim == Aim::Place(PlaceId::NEAREST_EXIT)
    }

    /// For when the floor has changed.
    pub fn forget_way(&mut self) {
        if self.details_if_any().is_some_and(|it| std::mem::take(&mut it.resolve).has_chosen_exit) {
            self.task.aim = Aim::Place(PlaceId::NEAREST_EXIT);
        }
        self.drop_path();
    }

    /// Makes it find its way anew, while a stall goes on counting.
    pub fn start_over(&mut self, journey: &mut Journey, position: Vec2, clock: Clock) {
        let is_held_up = journey.is_under_way() && journey.seconds_without_progress(clock) > GRACE;
        if is_held_up && !self.details().rut.is_some_and(|rut| rut.holds(position)) {
            self.details_mut().rut = Some(Rut { at: position, since: journey.progress_step });
        }
        self.drop_path();
        journey.restart(clock.step);
    }

    pub fn drop_path(&mut self) {
        self.details.iter_mut().for_each(|details| details.path = Path::None);
    }

    pub fn waypoints(&self) -> &[Vec2] {
        if let Path::Found(waypoints) = &self.details().path { waypoints } else { &[] }
    }
}

/// The plans of those who have left are used again. No result depends on where a plan is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Plans {
    pub all: Vec<Plan>,
    unused: Vec<u32>,
    /// Whether any task so far has set its own pace.
    pub has_paced_tasks: bool,
}

impl Plans {
    pub fn add(&mut self, plan: Plan) -> u32 {
        let Some(number) = self.unused.pop() else {
            self.all.push(plan);
            return self.all.len() as u32 - 1;
        };
        self.all[number as usize] = plan;
        number
    }

    /// Puts the last plans, which are those of the `journeys`, in the order of those. Neighbours then have theirs on
    /// the same pages of memory, for as long as they walk together.
    pub fn line_up(&mut self, journeys: &mut [Journey]) {
        let first = self.all.len() - journeys.len();
        for start in first..self.all.len() {
            // Round a cycle of the permutation, as a copy would raise the peak of memory.
            let mut to = start;
            loop {
                let from = std::mem::replace(&mut journeys[to - first].plan, to as u32) as usize;
                if from == start {
                    break;
                }
                self.all.swap(to, from);
                to = from;
            }
        }
    }

    pub fn remove(&mut self, number: u32) {
        self.all[number as usize].details = None;
        self.unused.push(number);
    }
}

impl Index<&Journey> for Plans {
    type Output = Plan;

    #[inline]
    fn index(&self, journey: &Journey) -> &Plan {
        &self.all[journey.plan as usize]
    }
}

impl IndexMut<&Journey> for Plans {
    fn index_mut(&mut self, journey: &Journey) -> &mut Plan {
        &mut self.all[journey.plan as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    #[test]
    fn everyone_keeps_their_own_plan_when_they_line_up() {
        let (mut plans, mut random) = (Plans::default(), Random::for_test(1));
        let plan = |number: u16| Plan::new(NO_GOAL.clone(), number.into(), Tie::Alone);
        let mut journeys = Vec::from_iter((0..500).map(|number| Journey::new(0, plans.add(plan(number)))).skip(4));
        journeys.sort_by_cached_key(|_| random.bits());
        let speeds = |plans: &Plans, journeys: &[Journey]| Vec::from_iter(journeys.iter().map(|it| plans[it].speed));
        let before = speeds(&plans, &journeys);
        plans.line_up(&mut journeys);
        assert!(journeys.iter().map(|journey| journey.plan).eq(4..500));
        assert_eq!(speeds(&plans, &journeys), before);
    }
}
