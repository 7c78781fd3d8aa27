//! A binary tree of straight cuts at any angle, so that regions are convex and never overlap.
//!
//! Each update turns and shifts every cut a little. That finds only the nearest good place, so in each update one
//! branch also meets a fresh rival, which takes over if it pays for its migrations, and those are no burst.

mod cut;
mod tree;

use super::{Division, Partitioner};
use crate::sim::geometry::Bounds;
use crate::sim::{DebugDraw, Parameter, PartitionerKind};
use cut::{Cutter, Member, Regions};
use tree::Tree;

/// Rivals are grown on a sample of up to this many, so that their cost does not grow with the crowd.
const SAMPLE: usize = 4000;
/// The first tree is the best of this many.
const FIRST_TREES: usize = 24;
/// A rival turns its cuts this often before it is judged.
const POLISH: usize = 2;

const PARAMETERS: [Parameter; 4] = [
    Parameter::new("migration_weight", "", 0.0..=100.0, 0.6, "what an agent that changes region counts against a cut"),
    Parameter::new("max_load", "", 1.05..=64.0, 1.35, "the most that a region may hold, in times the mean"),
    Parameter::new("horizon", "", 0.0..=1000.0, 20.0, "the updates in which a new branch must pay for its migrations"),
    Parameter::new("burst", "", 0.0..=1.0, 0.1, "the largest share of the crowd that a new branch may move"),
];

pub(super) fn kind() -> PartitionerKind {
    let help = "a tree of straight cuts at any angle, which follow the gaps in the crowd";
    PartitionerKind::new(super::DEFAULT_PARTITIONER, help, &PARAMETERS, |values| Bisection {
        migration_weight: values.get("migration_weight"),
        max_load: values.get("max_load"),
        horizon: values.get("horizon"),
        burst: values.get("burst"),
        tree: Tree::Leaf(0),
        ground: Bounds::EMPTY,
    })
}

struct Bisection {
    migration_weight: f32,
    max_load: f32,
    horizon: f32,
    burst: f32,
    tree: Tree,
    ground: Bounds,
}

impl Partitioner for Bisection {
    fn divide(&mut self, division: &mut Division<'_>) {
        let agents = (0..).zip(division.positions.iter().zip(&*division.regions));
        let mut members = Vec::from_iter(agents.map(|(index, (&position, &was))| Member::new(index, position, was)));
        if division.is_first {
            self.tree = Tree::grow(Regions::MAX >> (64 - division.count()), &mut [], &mut self.cutter(division, 1.0));
            (0..FIRST_TREES).for_each(|_| self.challenge(0, &members, division));
        } else if division.count() > 1 {
            self.challenge(division.random.index(division.count() - 1), &members, division);
        }
        let mut cutter = self.cutter(division, 1.0);
        self.tree.refit(&mut members, &mut cutter);
        members.iter().for_each(|member| division.regions[member.index as usize] = member.region);
        self.ground = Bounds::of(division.ground);
        self.tree.each_cell(self.ground.corners().into(), &mut |region, cell| division.set_shape(region.into(), cell));
    }

    fn draw(&self, drawing: &mut DebugDraw) {
        self.tree.draw(&self.ground.corners(), 6.0, drawing);
    }
}

impl Bisection {
    fn cutter(&self, division: &mut Division<'_>, share: f32) -> Cutter {
        Cutter::new(division, share, self.max_load, if division.is_first { 0.0 } else { self.migration_weight })
    }

    /// Grows a rival to the branch of this number.
    fn challenge(&mut self, number: usize, members: &[Member], division: &mut Division<'_>) {
        let stride = members.len().div_ceil(SAMPLE);
        let mut sample = Vec::from_iter(members.iter().skip(division.random.index(stride)).step_by(stride).copied());
        let (size, mut cutter) =
            (sample.len() as f32, self.cutter(division, sample.len() as f32 / members.len() as f32));
        let (branch, sample) = self.tree.branch(number, &mut sample, cutter.reach);
        let (regions, migration_weight) = (branch.regions(), std::mem::take(&mut cutter.migration_weight));

        let mut rival = Tree::grow(regions, &mut sample.to_vec(), &mut cutter);
        (0..POLISH).for_each(|_| rival.refit(&mut sample.to_vec(), &mut cutter));
        let mut moved = sample.to_vec();
        rival.assign(&mut moved, cutter.reach);
        rival.relabel(&mut moved);
        branch.assign(sample, cutter.reach);
        let [(old_cost, drift), (cost, migrations)] = [sample, &mut moved].map(|it| cutter.appraise(it, regions));
        let pays = (old_cost - cost) * self.horizon > migration_weight * (migrations - drift);
        if cost < old_cost && (division.is_first || pays && migrations <= self.burst * size) {
            *branch = rival;
        }
    }
}
