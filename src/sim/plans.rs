//! What each agent is up to. Few steps need it, so it stays in place while the columns are sorted.

use super::AgentId;
use super::goals::place::PlaceId;
use super::goals::{Aim, COUNTERS, Goal, Task};
use super::journey::Journey;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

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
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Resolve {
    /// The least that the rest of its path has cost beyond its length, in metres.
    pub toll: f32,
    /// The step at which it last changed its mind, and how often it has turned to another exit.
    pub since: Option<u32>,
    pub turns: u8,
    /// Whether the exit of its task is its own choice.
    pub has_chosen_exit: bool,
}

/// Where someone who roams was held up, and the step of their last progress. Drawing other goals there is no progress.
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
pub(crate) struct Plan {
    /// A checkpoint names it apart.
    #[serde(skip, default = "no_goal")]
    pub goal: Arc<dyn Goal>,
    pub counters: [u16; COUNTERS],
    pub task: Task,
    /// How many tasks the goal has given it, and the step at which it got this one.
    pub tasks: u32,
    pub since: u32,
    pub path: Path,
    /// Where it was when it last asked for one.
    pub asked_at: Vec2,
    pub resolve: Resolve,
    pub rut: Option<Rut>,
    /// The area that it stops in, until it has tried once to get back into it.
    pub area: Option<PlaceId>,
    /// What it likes when nothing hurries or slows it, in m/s.
    pub speed: f32,
    pub tie: Tie,
}

fn no_goal() -> Arc<dyn Goal> {
    Arc::new(Task::new(Aim::Stay))
}

impl Plan {
    pub fn new(goal: Arc<dyn Goal>, speed: f32, tie: Tie) -> Self {
        let task = Task::new(Aim::Stay);
        Self {
            goal,
            counters: [0; COUNTERS],
            task,
            tasks: 0,
            since: 0,
            path: Path::None,
            asked_at: Vec2::NAN,
            resolve: Resolve::default(),
            rut: None,
            area: None,
            speed,
            tie,
        }
    }

    /// The id that its goals' random numbers go by.
    pub fn key(&self, id: AgentId) -> AgentId {
        if let Tie::Family(first) = self.tie { first } else { id }
    }

    pub fn may_choose_exit(&self) -> bool {
        self.resolve.has_chosen_exit || self.task.aim == Aim::Place(PlaceId::NEAREST_EXIT)
    }

    /// For when the floor has changed.
    pub fn forget_way(&mut self) {
        if std::mem::take(&mut self.resolve).has_chosen_exit {
            self.task.aim = Aim::Place(PlaceId::NEAREST_EXIT);
        }
        self.path = Path::None;
    }

    pub fn waypoints(&self) -> &[Vec2] {
        if let Path::Found(waypoints) = &self.path { waypoints } else { &[] }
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

    pub fn remove(&mut self, number: u32) {
        self.all[number as usize].path = Path::None;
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
