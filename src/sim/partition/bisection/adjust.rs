//! Turns and shifts each cut to the best place near its last, while all the others stay.
//!
//! It knows where an agent would land on either side, so it judges the whole tree, and never makes that worse.

use super::cost::Costs;
use super::cut::{Cut, Member, Regions, each};
use super::tree::Tree;
use crate::sim::Random;
use glam::Vec2;

/// A cut tries so many places to either side.
const PLACES: usize = 16;
/// The mean distance between them, in metres, and the mean turn that it tries, in radians. Both vary from one update to
/// the next, so that a cut does not settle between two places.
const SPACING: f32 = 0.25;
const TURN: f32 = 0.04;

/// Someone who may change sides, as they would end up on the low and on the high one.
type Waverer = [Member; 2];

pub(super) struct Adjuster<'a> {
    costs: Costs,
    random: &'a mut Random,
    /// Under the tree as it is.
    loads: Vec<f32>,
    waverers: Vec<Waverer>,
    /// For each place, how each region's load differs from that at the place before.
    changes: Vec<f32>,
}

impl<'a> Adjuster<'a> {
    /// Also gives the members, who have passed no cut yet, their regions and tolls.
    pub fn adjust(tree: &mut Tree, members: &mut [Member], costs: Costs, random: &'a mut Random) {
        let loads = costs.loads(members.iter().map(|&member| tree.locate(member, costs.reach)));
        Self { costs, random, loads, waverers: Vec::new(), changes: Vec::new() }.descend(tree, members);
    }

    fn descend(&mut self, tree: &mut Tree, members: &mut [Member]) {
        match tree {
            Tree::Leaf(region) => members.iter_mut().for_each(|member| member.region = *region),
            Tree::Fork(cut, sides) => {
                *cut = self.better(*cut, sides, members);
                let halves = cut.part(members, self.costs.reach);
                sides.iter_mut().zip(halves).for_each(|(side, members)| self.descend(side, members));
            }
        }
    }

    fn better(&mut self, cut: Cut, sides: &[Tree; 2], members: &[Member]) -> Cut {
        let spacing = SPACING * self.random.between(0.3, 1.7);
        let turn = TURN * self.random.between(0.2, 1.8);
        let margin = self.costs.reach + PLACES as f32 * spacing;
        let near = members.iter().map(|member| member.position).filter(|&it| cut.height(it).abs() < margin);
        let (sum, count) = near.fold((Vec2::ZERO, 0.0), |(sum, count), position| (sum + position, count + 1.0));
        if count == 0.0 {
            return cut;
        }
        let pivot = sum / count - cut.normal * cut.height(sum / count);
        let may_change = |at: Vec2| cut.height(at).abs() < margin + turn * cut.normal.perp_dot(at - pivot).abs();
        let waverers = members.iter().filter(|member| may_change(member.position));
        self.waverers.clear();
        self.waverers.extend(waverers.map(|&it| sides.each_ref().map(|side| side.locate(it, self.costs.reach))));

        self.count(cut, -1.0);
        let regions = sides[0].regions() | sides[1].regions();
        let turned = |angle: f32| {
            let normal = Vec2::from_angle(angle).rotate(cut.normal).normalize();
            Cut { normal, offset: normal.dot(pivot) }
        };
        let shifted = [cut, turned(turn), turned(-turn)].map(|cut| self.best_shift(cut, spacing, regions));
        let (_, best) = shifted.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, cut));
        self.count(best, 1.0);
        best
    }

    /// Adds the waverers to the loads, as a `cut` parts them, or takes them off.
    fn count(&mut self, cut: Cut, sign: f32) {
        for waverer in &self.waverers {
            self.loads[usize::from(waverer[usize::from(cut.height(waverer[0].position) >= 0.0)].region)] += sign;
        }
    }

    /// Sweeps the cut upwards. Each waverer is above it, then near it, then below it, and then clear of it.
    fn best_shift(&mut self, cut: Cut, spacing: f32, regions: Regions) -> (f32, Cut) {
        const ALL: usize = 2 * PLACES + 1;
        let Self { costs, loads, waverers, changes, .. } = self;
        let mut tolls = [0.0; ALL + 1];
        changes.clear();
        changes.resize((ALL + 1) * costs.regions, 0.0);
        changes[..costs.regions].copy_from_slice(loads);
        for waverer @ [low, high] in &*waverers {
            let first_above = |height: f32| ((height / spacing + (PLACES + 1) as f32) as u32 as usize).min(ALL);
            let places = [-costs.reach, 0.0, costs.reach].map(|it| first_above(cut.height(low.position) + it));
            let [[below, just_below], [above, just_above]] = waverer.map(|member| {
                let migration = costs.migration_weight * f32::from(member.region != member.was);
                [member.toll, member.toll_at(cut.normal, costs.reach)].map(|toll| costs.of_toll(toll) + migration)
            });
            tolls[0] += above;
            tolls[places[0]] += just_above - above;
            tolls[places[1]] += just_below - just_above;
            tolls[places[2]] += below - just_below;
            changes[usize::from(high.region)] += 1.0;
            changes[places[1] * costs.regions + usize::from(high.region)] -= 1.0;
            changes[places[1] * costs.regions + usize::from(low.region)] += 1.0;
        }
        let (loads, changes) = changes.split_at_mut(costs.regions);
        let (mut toll, mut squares, mut best) = (0.0, costs.sum_of_squares(loads), (f32::INFINITY, cut));
        for (place, changes) in changes.chunks(costs.regions).enumerate() {
            toll += tolls[place];
            let shift = (place as f32 - PLACES as f32) * spacing;
            // Of equal places, the nearest.
            let cost = toll + costs.of_squares(squares) + 1e-3 * shift.abs();
            if cost < best.0 {
                best = (cost, Cut { offset: cut.offset + shift, ..cut });
            }
            for region in each(regions).filter(|&region| changes[region] != 0.0) {
                squares += costs.squares(loads[region] + changes[region], 1.0) - costs.squares(loads[region], 1.0);
                loads[region] += changes[region];
            }
        }
        best
    }
}
