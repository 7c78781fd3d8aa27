//! Grows a fresh tree from the top, with each cut found in a histogram of the agents along each direction.

use super::cost::Costs;
use super::cut::{Cut, Member, Regions, each};
use super::tree::Tree;
use crate::sim::Random;
use crate::sim::geometry::Bounds;
use glam::Vec2;
use std::f32::consts::PI;

const DIRECTIONS: u8 = 6;
const BINS: usize = 128;

/// A tree for some `regions`. `elsewhere` is the sum of the other regions' [`Costs::squares`].
pub(super) fn grow(
    regions: Regions,
    members: &mut [Member],
    elsewhere: Vec2,
    costs: &Costs,
    random: &mut Random,
) -> Tree {
    let count = regions.count_ones() as usize;
    if count == 1 {
        return Tree::Leaf(regions.trailing_zeros() as u8);
    }
    // A fifth to a half of the regions go on one side, which keeps the tree shallow.
    let fewest = count.div_ceil(5);
    let few: Regions = each(regions).take(fewest + random.index(count / 2 - fewest + 1)).map(|it| 1 << it).sum();
    let (sides, phase) = ([few, regions & !few], random.between(0.0, 1.0));
    let counts = sides.map(|side| side.count_ones() as f32);
    let (corners, everyone) = (Bounds::of(members.iter().map(|it| it.position)).corners(), members.len() as f32);
    let mut best = (f32::INFINITY, Cut { normal: Vec2::X, offset: 0.0 });
    for turn in (0..DIRECTIONS).filter(|_| !members.is_empty()) {
        let normal = Vec2::from_angle(PI * (f32::from(turn) + phase) / f32::from(DIRECTIONS));
        for (offset, below, toll) in places(members, corners, normal, costs) {
            for (sign, low) in [(1.0, below), (-1.0, everyone - below)] {
                let squares = costs.squares(low, counts[0]) + costs.squares(everyone - low, counts[1]);
                let cost = toll + costs.of_squares(elsewhere + squares);
                if cost < best.0 {
                    best = (cost, Cut { normal: sign * normal, offset: sign * offset });
                }
            }
        }
    }
    let halves = best.1.part(members, costs.reach);
    let squares = [0, 1].map(|side| costs.squares(halves[side].len() as f32, counts[side]));
    let branches = [0, 1].map(|side| grow(sides[side], halves[side], elsewhere + squares[1 - side], costs, random));
    Tree::Fork(best.1, Box::new(branches))
}

/// Offsets right across the members, each with the number below it, and the toll that a cut there adds.
fn places(
    members: &[Member],
    corners: [Vec2; 4],
    normal: Vec2,
    costs: &Costs,
) -> impl Iterator<Item = (f32, f32, f32)> {
    let heights = corners.map(|corner| normal.dot(corner));
    let [low, high] = [f32::min, f32::max].map(|pick| heights.into_iter().fold(heights[0], pick));
    let width = ((high - low) / BINS as f32).max(0.01);
    let mut below = [Vec2::ZERO; BINS + 1];
    for member in members {
        let bin = (((normal.dot(member.position) - low) / width) as u32 as usize).min(BINS - 1);
        below[bin + 1] +=
            Vec2::new(1.0, costs.of_toll(member.toll_at(normal, costs.reach)) - costs.of_toll(member.toll));
    }
    (1..=BINS).for_each(|edge| below[edge] += below[edge - 1]);
    let span = ((costs.reach / width).round() as usize).max(1);
    let scale = costs.reach / (span as f32 * width);
    (0..=BINS).map(move |edge| {
        let near = below[(edge + span).min(BINS)].y - below[edge.saturating_sub(span)].y;
        (low + edge as f32 * width, below[edge].x, near * scale)
    })
}
