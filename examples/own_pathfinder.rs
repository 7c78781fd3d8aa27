//! Throng with one more pathfinder:
//! `cargo run --release --example own_pathfinder -- office --set routing.pathfinder=greedy`

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use throng::Registry;
use throng::sim::{Edge, Node, Outcome, Pathfinder, PathfinderKind, Problem};

/// Always goes on from the node that looks nearest to the goal. It is quick, but its paths are not the shortest.
#[derive(Default)]
struct Greedy {
    /// Millimetres to go, and the node.
    open: BinaryHeap<Reverse<(u64, Node)>>,
    parents: HashMap<Node, Node>,
    edges: Vec<Edge>,
}

impl Pathfinder for Greedy {
    fn begin(&mut self, problem: &Problem<'_>) {
        self.open.clear();
        self.parents.clear();
        self.open.push(Reverse((0, problem.start())));
    }

    fn advance(&mut self, problem: &Problem<'_>, iterations: &mut u32) -> Outcome {
        while *iterations > 0 {
            *iterations -= 1;
            let Some(Reverse((_, node))) = self.open.pop() else { return Outcome::NoRoute };
            if node == problem.goal() {
                let back: Vec<Node> =
                    std::iter::successors(Some(node), |node| self.parents.get(node).copied()).collect();
                return Outcome::Found(back.into_iter().rev().collect());
            }
            problem.edges(node, &mut self.edges);
            for edge in &self.edges {
                self.parents.entry(edge.to).or_insert_with(|| {
                    self.open.push(Reverse(((problem.estimate(edge.to) * 1000.0) as u64, edge.to)));
                    node
                });
            }
        }
        Outcome::Unfinished
    }
}

fn main() -> std::process::ExitCode {
    let mut registry = Registry::default();
    registry.add_pathfinder(PathfinderKind::new("greedy", "greedy best-first search", &[], |_| Greedy::default()));
    throng::cli::main(registry)
}
