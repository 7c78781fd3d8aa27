//! The queue of path searches, which share a budget of iterations in each step.
//!
//! Every rank has the whole queue and makes every search, so that each path comes in the step that it would on one.

use super::detours::Detours;
use super::graph::Graph;
use super::pathfinder::{Ends, Heuristic, Outcome, Pathfinder, Problem};
use super::{Destination, Navigator};
use crate::sim::AgentId;
use crate::sim::cluster::Peers;
use crate::sim::plans::{Details, Path, Plan, Plans};
use crate::sim::terrain::PETTY_TOLL;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Joining a point to the graph, and smoothing a path, cost about as much as this many iterations.
const ITERATIONS_PER_POINT: u32 = 100;
/// An iteration that has to look at the layers costs about as much as this many others.
const ITERATIONS_PER_TOLL: u32 = 8;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    pub from: Vec2,
    pub to: Destination,
    pub size_class: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Ticket {
    request: Request,
    number: u32,
    /// On another rank than the asker's, this is no plan, or one that has not asked.
    plan: u32,
    step: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Backlog {
    queue: VecDeque<Ticket>,
    asked: u32,
    /// In steps.
    pub longest_wait: u32,
    /// The iterations that the first request has had, if it is under way.
    spent: Option<u32>,
    /// Whether its shortest path has turned out costly, so that a way round is looked for.
    is_detour: bool,
}

pub(crate) struct Searches {
    pub backlog: Backlog,
    pathfinder: Box<dyn Pathfinder>,
    ends: Ends,
    /// That of the costs when the present search began.
    edition: u32,
}

impl Searches {
    pub fn new(pathfinder: Box<dyn Pathfinder>) -> Self {
        Self { backlog: Backlog::default(), pathfinder, ends: Ends::default(), edition: 0 }
    }

    /// A pathfinder's state is its own, so a search from a checkpoint is taken as far again.
    pub fn resumed(backlog: Backlog, navigator: &Navigator) -> Self {
        let mut this = Self { backlog, ..Self::new(navigator.routing().pathfinder.build()) };
        if let Some((spent, ticket)) = this.backlog.spent.take().zip(this.backlog.queue.front().copied()) {
            [0, spent]
                .into_iter()
                .for_each(|mut iterations| _ = this.search(navigator, ticket.request, &mut iterations));
        }
        this
    }

    /// Whether [`Self::resumed`] would arrive here, which it would not if the costs have changed under a search.
    pub fn can_be_resumed(&self, navigator: &Navigator) -> bool {
        self.backlog.spent.is_none() || self.edition == navigator.costs.edition
    }

    /// Requests are served in the order of their steps and their askers' ids. Each comes with the asker's plan.
    pub fn ask(&mut self, own: Vec<(AgentId, Request, u32)>, plans: &mut Plans, peers: &Peers, step: u32) {
        let all = peers.gather(own).into_iter().enumerate();
        let mut all = Vec::from_iter(all.flat_map(|(rank, asks)| asks.into_iter().map(move |ask| (ask, rank))));
        all.sort_by_key(|&((id, ..), _)| id);
        for ((_, request, plan), rank) in all {
            self.backlog.asked = self.backlog.asked.wrapping_add(1);
            if rank == peers.rank() {
                plans.all[plan as usize].details_mut().path = Path::Asked(self.backlog.asked);
            }
            self.backlog.queue.push_back(Ticket { request, number: self.backlog.asked, plan, step });
        }
    }

    /// For a plan that has come from another rank.
    pub fn relink(&mut self, plan: u32, plans: &Plans) {
        if let (Path::Asked(number), Some(first)) =
            (&plans.all[plan as usize].details().path, self.backlog.queue.front())
        {
            let place = number.wrapping_sub(first.number) as usize;
            self.backlog.queue.get_mut(place).into_iter().for_each(|ticket| ticket.plan = plan);
        }
    }

    /// Starts the present search again, as its graph or its ends have changed.
    pub fn restart(&mut self) {
        (self.backlog.spent, self.backlog.is_detour) = (None, false);
    }

    /// Spends up to `iterations`, and puts the paths that it finds in their plans.
    pub fn serve(&mut self, navigator: &Navigator, plans: &mut Plans, peers: &Peers, mut iterations: u32, now: u32) {
        while let Some(&Ticket { request, number, plan, step }) = self.backlog.queue.front()
            && iterations > 0
        {
            let asker = plans
                .all
                .get_mut(plan as usize)
                .and_then(Plan::details_if_any)
                .filter(|it| matches!(it.path, Path::Asked(it) if it == number));
            if peers.any(asker.is_some()) {
                self.backlog.longest_wait = self.backlog.longest_wait.max(now - step);
                let Some(waypoints) = self.work_on(navigator, request, &mut iterations) else { return };
                if let Some(Details { path, resolve, .. }) = asker {
                    resolve.toll = navigator.costs.toll_along(request.from, &waypoints).min(f32::MAX);
                    *path = Path::Found(waypoints.into());
                }
            }
            self.backlog.queue.pop_front();
            self.restart();
        }
    }

    /// The waypoints after the start, of which there are none if there is no route; or nothing if it is unfinished.
    pub fn work_on(&mut self, navigator: &Navigator, request: Request, iterations: &mut u32) -> Option<Vec<Vec2>> {
        let Navigator { costs, .. } = navigator;
        if !self.backlog.is_detour {
            let waypoints = self.search(navigator, request, iterations)?;
            if costs.are_plain() || costs.toll_along(request.from, &waypoints) < PETTY_TOLL {
                return Some(waypoints);
            }
            self.backlog.is_detour = true;
        }
        let allowed = iterations.div_ceil(ITERATIONS_PER_TOLL);
        let mut left = allowed;
        let waypoints = self.search(navigator, request, &mut left);
        *iterations = iterations.saturating_sub((allowed - left).saturating_mul(ITERATIONS_PER_TOLL));
        self.backlog.is_detour = waypoints.is_none();
        waypoints
    }

    fn search(&mut self, navigator: &Navigator, request: Request, iterations: &mut u32) -> Option<Vec<Vec2>> {
        let (graph, heuristic): (&dyn Graph, &dyn Heuristic) = match self.backlog.is_detour {
            true => (
                &Detours { site: navigator.site(request.size_class), costs: &navigator.costs },
                &|from: Vec2, to: Vec2| f64::from(from.distance(to)),
            ),
            false => (navigator.graph(request.size_class), &*navigator.routing().heuristic),
        };
        if self.backlog.spent.is_none() {
            let ends = navigator.ends(request.to, request.from, request.size_class);
            self.ends.set(graph, request.from, &ends);
            *iterations = iterations.saturating_sub(ITERATIONS_PER_POINT.saturating_mul(1 + ends.len() as u32));
            if self.ends.is_hopeless() {
                return Some(Vec::new());
            }
        }
        let problem = Problem::new(graph, heuristic, &self.ends);
        let before = self.backlog.spent.take().unwrap_or_else(|| {
            self.pathfinder.begin(&problem);
            self.edition = navigator.costs.edition;
            0
        });
        let allowed = *iterations;
        match self.pathfinder.advance(&problem, iterations) {
            Outcome::Found(nodes) => Some(problem.waypoints(&nodes)),
            Outcome::NoRoute => Some(Vec::new()),
            Outcome::Unfinished => {
                self.backlog.spent = Some(before.saturating_add(allowed.saturating_sub(*iterations)));
                None
            }
        }
    }
}
