//! A binary tree of straight cuts at any angle, so that regions are convex and never overlap.
//!
//! Each update turns and shifts every cut a little. That finds only the nearest good place, so a rival tree is kept as
//! well, and bettered by growing one branch afresh. It takes over once it has for some time promised to pay for its
//! migrations.

mod adjust;
mod cost;
mod cut;
mod grow;
mod tree;

use super::{Division, Partitioner};
use crate::sim::geometry::Bounds;
use crate::sim::{DebugDraw, Parameter, PartitionerKind, Random};
use adjust::Adjuster;
use cost::Costs;
use cut::{Member, Regions, Toll, each};
use glam::Vec2;
use grow::grow;
use tree::Tree;

/// Rivals are grown on a sample of up to this many, so that their cost does not grow with the crowd.
const SAMPLE: usize = 3000;
/// The first tree is the best of this many.
const FIRST_TREES: usize = 24;
/// While a region is overfull, the cuts move up to this many times more in an update.
const RELIEF_ROUNDS: usize = 8;
/// The share of fresh branches that are grown on the tree in use. The rest are grown on the rival.
const FRESH_STARTS: f64 = 0.6;
/// The weight of the latest update in the evidence for the rival. A gap that lasts a moment is not worth moving for.
const LEARNING_RATE: f32 = 0.27;
/// The rival takes over when the evidence says that it saves this share of the cost.
const LEAST_GAIN: f32 = 0.03;
/// The gain that a rival forfeits for each share of the crowd that it moves beyond `burst`.
const BURST_PENALTY: f32 = 5.0;

const PARAMETERS: [Parameter; 4] = [
    Parameter::new("migration_weight", "", 0.0..=100.0, 0.5, "what an agent that changes region counts against a cut"),
    Parameter::new("max_load", "", 1.05..=64.0, 1.25, "the most that a region may hold, in times the mean"),
    Parameter::new("horizon", "", 1.0..=1000.0, 6.0, "the updates in which a new tree must pay for its migrations"),
    Parameter::new("burst", "", 0.0..=1.0, 0.25, "the share of the crowd that a new tree may move without a penalty"),
];

pub(super) fn kind() -> PartitionerKind {
    let help = "a tree of straight cuts at any angle, which follow the gaps in the crowd";
    PartitionerKind::new(super::DEFAULT_PARTITIONER, help, &PARAMETERS, |values| Bisection {
        migration_weight: values.get("migration_weight"),
        max_load: values.get("max_load"),
        horizon: values.get("horizon"),
        burst: values.get("burst"),
        tree: Tree::Leaf(0),
        rival: Tree::Leaf(0),
        evidence: 0.0,
        ground: Bounds::EMPTY,
    })
}

#[derive(Clone)]
struct Bisection {
    migration_weight: f32,
    max_load: f32,
    horizon: f32,
    burst: f32,
    tree: Tree,
    rival: Tree,
    /// A running mean of the share of the cost that the rival would save.
    evidence: f32,
    ground: Bounds,
}

impl Partitioner for Bisection {
    fn divide(&mut self, division: &mut Division<'_>) {
        let (random, costs) = (&mut division.random.fork(), self.costs(division, division.ids.len()));
        let mut members = Vec::from_iter((0..division.ids.len()).map(|index| {
            let (position, stride, was) = (division.positions[index], division.strides[index], division.regions[index]);
            // Someone who was put elsewhere is no stream.
            let stride = stride.clamp_length_max(costs.reach.max(1.0));
            Member { position, stride, index: index as u32, was, region: was, toll: Toll::default() }
        }));
        if division.is_first {
            let all = Regions::MAX >> (Regions::BITS as usize - division.count());
            self.tree = grow(all, &mut members.clone(), Vec2::ZERO, &costs, random);
            self.rival = self.tree.clone();
        }
        let is_urgent = division.is_first || costs.is_lopsided(&costs.loads(members.iter().copied()));
        let rounds = if division.is_first { FIRST_TREES } else { 1 };
        for _ in (0..rounds).filter(|_| division.count() > 1) {
            if self.yields(&members, &costs, is_urgent) {
                continue;
            }
            // Every nth member would be a poor sample where sources take turns.
            let strata = members.chunks(members.len().div_ceil(SAMPLE).max(1));
            let sample = Vec::from_iter(strata.map(|stratum| stratum[random.index(stratum.len())]));
            self.better_the_rival(&sample, self.costs(division, sample.len()), is_urgent, random);
        }
        Adjuster::adjust(&mut self.tree, &mut members, costs, random);
        for _ in 0..RELIEF_ROUNDS {
            if !costs.is_overfull(&costs.loads(members.iter().copied())) {
                break;
            }
            members.iter_mut().for_each(|member| member.toll = Toll::default());
            Adjuster::adjust(&mut self.tree, &mut members, costs.tightened(), random);
        }
        members.iter().for_each(|member| division.regions[member.index as usize] = member.region);
        self.ground = Bounds::of(division.ground);
    }

    fn draw(&self, drawing: &mut DebugDraw) {
        self.tree.draw(&self.ground.corners(), 6.0, drawing);
    }

    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        Some(Box::new(self.clone()))
    }
}

impl Bisection {
    fn costs(&self, division: &Division<'_>, size: usize) -> Costs {
        Costs::new(division, size, self.max_load, self.migration_weight)
    }

    /// A judge of what share of the cost a tree would save, after its migrations, in place of the one in use.
    fn judge<'a>(&self, members: &'a [Member], costs: Costs, is_urgent: bool) -> impl Fn(&Tree) -> f32 + use<'a> {
        let (old, drift) = appraise(&self.tree, members, &costs);
        let most = if is_urgent { f32::INFINITY } else { self.burst * members.len() as f32 };
        let price = costs.migration_weight / self.horizon;
        move |tree| {
            let (cost, migrations) = appraise(tree, members, &costs);
            let gain = (old - cost) - price * (migrations - drift).max(0.0);
            gain / old.max(1.0) - BURST_PENALTY * (migrations - most).max(0.0) / members.len() as f32
        }
    }

    /// Lets the rival take over if it has earned that. All members judge, as a sample is too noisy for that.
    fn yields(&mut self, members: &[Member], costs: &Costs, is_urgent: bool) -> bool {
        let proof = self.judge(members, *costs, is_urgent)(&self.rival);
        self.evidence += LEARNING_RATE * (proof - self.evidence);
        let has_lost = proof > 0.0 && (is_urgent || self.evidence > LEAST_GAIN);
        if has_lost {
            (self.tree, self.evidence) = (self.rival.clone(), 0.0);
        }
        has_lost
    }

    fn better_the_rival(&mut self, sample: &[Member], costs: Costs, is_urgent: bool, random: &mut Random) {
        let stock = if random.share() < FRESH_STARTS { &self.tree } else { &self.rival };
        let mut fresh = with_a_fresh_branch(stock.clone(), sample, &costs, random);
        // A rival's migrations are paid once, over the whole horizon.
        let mut patient = costs;
        patient.migration_weight /= self.horizon;
        for tree in [&mut fresh, &mut self.rival] {
            Adjuster::adjust(tree, &mut sample.to_vec(), patient, random);
        }
        let worth = self.judge(sample, costs, is_urgent);
        if worth(&fresh) > worth(&self.rival) {
            self.rival = fresh;
        }
    }
}

fn with_a_fresh_branch(mut tree: Tree, sample: &[Member], costs: &Costs, random: &mut Random) -> Tree {
    let mut members = sample.to_vec();
    let loads = costs.loads(sample.iter().map(|&it| tree.locate(it, costs.reach)));
    let (branch, below) = tree.branch(random.index(costs.regions - 1), &mut members, costs.reach);
    let elsewhere = each(!branch.regions()).filter_map(|it| loads.get(it)).map(|&it| costs.squares(it, 1.0)).sum();
    *branch = grow(branch.regions(), below, elsewhere, costs, random);
    tree.relabel(sample);
    tree
}

/// What a tree costs in each update, and how many it makes migrate now.
fn appraise(tree: &Tree, members: &[Member], costs: &Costs) -> (f32, f32) {
    let (mut loads, mut tolls, mut migrations) = (vec![0.0; costs.regions], 0.0, 0.0);
    for member in members.iter().map(|&member| tree.locate(member, costs.reach)) {
        loads[usize::from(member.region)] += 1.0;
        (tolls, migrations) = (tolls + costs.of_toll(member.toll), migrations + f32::from(member.region != member.was));
    }
    (tolls + costs.of_squares(costs.sum_of_squares(&loads)), migrations)
}
