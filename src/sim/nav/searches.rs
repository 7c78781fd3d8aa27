//! The queue of path searches, which share a budget of iterations in each step.

use super::detours::Detours;
use super::graph::Graph;
use super::pathfinder::{Ends, Heuristic, Outcome, Pathfinder, Problem};
use super::{Destination, Navigator};
use crate::sim::plans::{Path, Plan, Plans};
use crate::sim::terrain::PETTY_TOLL;
use glam::Vec2;
use std::collections::VecDeque;

/// Joining a point to the graph, and smoothing a path, cost about as much as this many iterations.
const ITERATIONS_PER_POINT: u32 = 100;
/// An iteration that has to look at the layers costs about as much as this many others.
const ITERATIONS_PER_TOLL: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub from: Vec2,
    pub to: Destination,
    pub size_class: u8,
}

#[derive(Clone, Copy)]
struct Ticket {
    request: Request,
    number: u32,
    plan: u32,
    step: u32,
}

pub(crate) struct Searches {
    queue: VecDeque<Ticket>,
    asked: u32,
    /// In steps.
    pub longest_wait: u32,
    pathfinder: Box<dyn Pathfinder>,
    ends: Ends,
    /// Whether the first request is under way.
    has_begun: bool,
    /// Whether its shortest path has turned out costly, so that a way round is looked for.
    is_detour: bool,
}

impl Searches {
    pub fn new(pathfinder: Box<dyn Pathfinder>) -> Self {
        let (queue, ends) = Default::default();
        Self { queue, asked: 0, longest_wait: 0, pathfinder, ends, has_begun: false, is_detour: false }
    }

    /// Requests are served in the order in which they are made.
    pub fn ask(&mut self, request: Request, plan: u32, plans: &mut Plans, step: u32) {
        self.asked = self.asked.wrapping_add(1);
        plans.all[plan as usize].path = Path::Asked(self.asked);
        self.queue.push_back(Ticket { request, number: self.asked, plan, step });
    }

    /// Starts the present search again, as its graph or its ends have changed.
    pub fn restart(&mut self) {
        (self.has_begun, self.is_detour) = (false, false);
    }

    /// Spends up to `iterations`, and puts the paths that it finds in their plans.
    pub fn serve(&mut self, navigator: &Navigator, plans: &mut Plans, mut iterations: u32, now: u32) {
        while let Some(&Ticket { request, number, plan, step }) = self.queue.front()
            && iterations > 0
        {
            let Plan { path, resolve, .. } = &mut plans.all[plan as usize];
            if matches!(path, Path::Asked(latest) if *latest == number) {
                self.longest_wait = self.longest_wait.max(now - step);
                let Some(waypoints) = self.work_on(navigator, request, &mut iterations) else { return };
                resolve.toll = navigator.costs.toll_along(request.from, &waypoints).min(f32::MAX);
                *path = Path::Found(waypoints.into());
            }
            self.queue.pop_front();
            self.restart();
        }
    }

    /// The waypoints after the start, of which there are none if there is no route; or nothing if it is unfinished.
    pub fn work_on(&mut self, navigator: &Navigator, request: Request, iterations: &mut u32) -> Option<Vec<Vec2>> {
        let Navigator { costs, .. } = navigator;
        if !self.is_detour {
            let (graph, heuristic) = (navigator.graph(request.size_class), &*navigator.routing().heuristic);
            let waypoints = self.search(navigator, (graph, heuristic), request, iterations)?;
            if costs.are_plain() || costs.toll_along(request.from, &waypoints) < PETTY_TOLL {
                return Some(waypoints);
            }
            self.is_detour = true;
        }
        let (graph, allowed) =
            (Detours { site: navigator.site(request.size_class), costs }, iterations.div_ceil(ITERATIONS_PER_TOLL));
        let (heuristic, mut left) = (|from: Vec2, to: Vec2| f64::from(from.distance(to)), allowed);
        let waypoints = self.search(navigator, (&graph, &heuristic), request, &mut left);
        *iterations = iterations.saturating_sub((allowed - left).saturating_mul(ITERATIONS_PER_TOLL));
        self.is_detour = waypoints.is_none();
        waypoints
    }

    fn search(
        &mut self,
        navigator: &Navigator,
        (graph, heuristic): (&dyn Graph, &dyn Heuristic),
        request: Request,
        iterations: &mut u32,
    ) -> Option<Vec<Vec2>> {
        if !self.has_begun {
            let ends = navigator.ends(request.to, request.from, request.size_class);
            self.ends.set(graph, request.from, &ends);
            *iterations = iterations.saturating_sub(ITERATIONS_PER_POINT.saturating_mul(1 + ends.len() as u32));
            if self.ends.is_hopeless() {
                return Some(Vec::new());
            }
        }
        let problem = Problem::new(graph, heuristic, &self.ends);
        if !std::mem::replace(&mut self.has_begun, true) {
            self.pathfinder.begin(&problem);
        }
        let waypoints = match self.pathfinder.advance(&problem, iterations) {
            Outcome::Unfinished => return None,
            Outcome::Found(nodes) => problem.waypoints(&nodes),
            Outcome::NoRoute => Vec::new(),
        };
        self.has_begun = false;
        Some(waypoints)
    }
}
