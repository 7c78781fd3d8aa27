//! The tree of cuts.

use super::cut::{Cut, Cutter, Member, Regions, each};
use crate::sim::DebugDraw;
use crate::sim::partition::shape::{clip, sides};
use glam::Vec2;
use std::cmp::Reverse;
use std::f32::consts::PI;

/// How far a cut tries to turn in one update: up to this, and up to four times this, in radians.
const TURN: f32 = 0.03;
/// A fresh cut tries this many directions.
const DIRECTIONS: u8 = 8;

pub(super) enum Tree {
    Leaf(u8),
    /// The low side, and then the high one.
    Fork(Cut, Box<[Self; 2]>),
}

impl Tree {
    /// A tree for some `regions`, each of whose cuts is the best for itself. It sorts and marks the members.
    pub fn grow(regions: Regions, members: &mut [Member], cutter: &mut Cutter) -> Self {
        let count = regions.count_ones() as usize;
        if count == 1 {
            return Self::Leaf(regions.trailing_zeros() as u8);
        }
        // A quarter to a half of the regions go on one side, which keeps the tree shallow.
        let fewest = count.div_ceil(5);
        let few = each(regions).take(fewest + cutter.random.index(count / 2 - fewest + 1)).map(|it| 1 << it).sum();
        let (phase, directions) = (cutter.random.between(0.0, 1.0), if count == 2 { DIRECTIONS } else { 3 });
        let normal = |turn: u8| Vec2::from_angle(PI * (f32::from(turn) + phase) / f32::from(directions));
        let normals = Vec::from_iter((0..if count == 2 { directions } else { 2 * directions }).map(normal));
        let cut = cutter.best(members, [few, regions & !few], &normals, Cut { normal: normals[0], offset: 0.0 });
        let [low, high] = cut.part(members, cutter.reach);
        Self::Fork(cut, Box::new([Self::grow(few, low, cutter), Self::grow(regions & !few, high, cutter)]))
    }

    pub fn regions(&self) -> Regions {
        match self {
            Self::Leaf(region) => 1 << region,
            Self::Fork(_, sides) => sides[0].regions() | sides[1].regions(),
        }
    }

    /// Moves each cut to the best place near its last, and gives the members their regions.
    pub fn refit(&mut self, members: &mut [Member], cutter: &mut Cutter) {
        let Self::Fork(cut, sides) = self else { return self.assign(members, cutter.reach) };
        let turn = cutter.random.between(0.0, TURN);
        let turned = |times: f32| Vec2::from_angle(times * turn).rotate(cut.normal).normalize();
        let normals = [cut.normal, turned(1.0), turned(-1.0), turned(4.0), turned(-4.0)];
        *cut = cutter.best(members, sides.each_ref().map(Self::regions), &normals, *cut);
        sides.iter_mut().zip(cut.part(members, cutter.reach)).for_each(|(side, members)| side.refit(members, cutter));
    }

    pub fn assign(&self, members: &mut [Member], reach: f32) {
        match self {
            Self::Leaf(region) => members.iter_mut().for_each(|member| member.region = *region),
            Self::Fork(cut, sides) => {
                sides.iter().zip(cut.part(members, reach)).for_each(|(side, members)| side.assign(members, reach));
            }
        }
    }

    /// The fork of this number, counted from the root with each low side first, and the members below it.
    pub fn branch<'a>(
        &mut self,
        number: usize,
        members: &'a mut [Member],
        reach: f32,
    ) -> (&mut Self, &'a mut [Member]) {
        match (number.checked_sub(1), self) {
            (Some(number), Self::Fork(cut, sides)) => {
                let ([low, high], forks) = (cut.part(members, reach), sides[0].regions().count_ones() as usize - 1);
                match number.checked_sub(forks) {
                    None => sides[0].branch(number, low, reach),
                    Some(number) => sides[1].branch(number, high, reach),
                }
            }
            (_, this) => (this, members),
        }
    }

    /// Swaps the regions of the leaves so that many members, who have been assigned, keep the one that they had.
    pub fn relabel(&mut self, members: &mut [Member]) {
        let mut shared = vec![[0_u32; Regions::BITS as usize]; Regions::BITS as usize];
        members.iter().for_each(|member| shared[usize::from(member.region)][usize::from(member.was)] += 1);
        let regions = self.regions();
        let mut pairs = Vec::from_iter(each(regions).flat_map(|leaf| each(regions).map(move |was| (leaf, was))));
        pairs.sort_by_key(|&(leaf, was)| Reverse(shared[leaf][was]));
        let (mut labels, mut taken) = ([None; Regions::BITS as usize], 0 as Regions);
        for (leaf, was) in pairs {
            if labels[leaf].is_none() && taken >> was & 1 == 0 {
                (labels[leaf], taken) = (Some(was as u8), taken | 1 << was);
            }
        }
        let relabel = |region: &mut u8| *region = labels[usize::from(*region)].unwrap_or(*region);
        members.iter_mut().for_each(|member| relabel(&mut member.region));
        self.each_leaf(&relabel);
    }

    fn each_leaf(&mut self, visit: &impl Fn(&mut u8)) {
        match self {
            Self::Leaf(region) => visit(region),
            Self::Fork(_, sides) => sides.iter_mut().for_each(|side| side.each_leaf(visit)),
        }
    }

    /// With the corners of each leaf's part of a `cell`.
    pub fn each_cell(&self, cell: Vec<Vec2>, visit: &mut impl FnMut(u8, Vec<Vec2>)) {
        match self {
            Self::Leaf(region) => visit(*region, cell),
            Self::Fork(cut, sides) => {
                sides.iter().zip(halves(cut, &cell)).for_each(|(it, half)| it.each_cell(half, visit))
            }
        }
    }

    /// Each cut is a line of this `width`, in pixels, and those below it are thinner.
    pub fn draw(&self, cell: &[Vec2], width: f32, drawing: &mut DebugDraw) {
        let Self::Fork(cut, branches) = self else { return };
        let halves = halves(cut, cell);
        let is_on_the_cut = |point: Vec2| (cut.normal.dot(point) - cut.offset).abs() < 0.01;
        for edge in sides(&halves[0]).filter(|edge| is_on_the_cut(edge.start) && is_on_the_cut(edge.end)) {
            drawing.wide(width, |drawing| drawing.line(edge.start, edge.end, 0x202020));
        }
        branches.iter().zip(halves).for_each(|(branch, half)| branch.draw(&half, (0.6 * width).max(1.0), drawing));
    }
}

fn halves(cut: &Cut, cell: &[Vec2]) -> [Vec<Vec2>; 2] {
    [1.0, -1.0].map(|sign| clip(cell, sign * cut.normal, sign * cut.offset))
}
