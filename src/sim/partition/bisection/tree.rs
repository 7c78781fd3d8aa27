//! The tree of cuts.

use super::cut::{Cut, Member, Regions, each};
use crate::sim::DebugDraw;
use crate::sim::partition::shape::{clip, sides};
use glam::Vec2;
use std::cmp::Reverse;

#[derive(Clone)]
pub(super) enum Tree {
    Leaf(u8),
    /// The low side, and then the high one.
    Fork(Cut, Box<[Self; 2]>),
}

impl Tree {
    pub fn regions(&self) -> Regions {
        match self {
            Self::Leaf(region) => 1 << region,
            Self::Fork(_, sides) => sides[0].regions() | sides[1].regions(),
        }
    }

    /// The member with its region, and with the tolls of the cuts on its way there.
    #[inline]
    pub fn locate(&self, mut member: Member, reach: f32) -> Member {
        let mut tree = self;
        loop {
            match tree {
                Self::Leaf(region) => return Member { region: *region, ..member },
                Self::Fork(cut, sides) => tree = &sides[cut.pass(&mut member, reach)],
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

    /// Swaps the regions of the leaves so that many members keep the one that they had.
    pub fn relabel(&mut self, members: &[Member]) {
        let mut shared = vec![[0_u32; Regions::BITS as usize]; Regions::BITS as usize];
        members.iter().for_each(|&it| shared[usize::from(self.locate(it, 0.0).region)][usize::from(it.was)] += 1);
        let regions = self.regions();
        let mut pairs = Vec::from_iter(each(regions).flat_map(|leaf| each(regions).map(move |was| (leaf, was))));
        pairs.sort_by_key(|&(leaf, was)| Reverse(shared[leaf][was]));
        let (mut labels, mut taken) = ([None; Regions::BITS as usize], 0 as Regions);
        for (leaf, was) in pairs {
            if labels[leaf].is_none() && taken >> was & 1 == 0 {
                (labels[leaf], taken) = (Some(was as u8), taken | 1 << was);
            }
        }
        self.each_leaf(&|region| *region = labels[usize::from(*region)].unwrap_or(*region));
    }

    fn each_leaf(&mut self, visit: &impl Fn(&mut u8)) {
        match self {
            Self::Leaf(region) => visit(region),
            Self::Fork(_, sides) => sides.iter_mut().for_each(|side| side.each_leaf(visit)),
        }
    }

    /// Each cut is a line of this `width`, in pixels, and those below it are thinner.
    pub fn draw(&self, cell: &[Vec2], width: f32, drawing: &mut DebugDraw) {
        let Self::Fork(cut, branches) = self else { return };
        let halves = halves(cut, cell);
        let is_on_the_cut = |point: Vec2| cut.height(point).abs() < 0.01;
        for edge in sides(&halves[0]).filter(|edge| is_on_the_cut(edge.start) && is_on_the_cut(edge.end)) {
            drawing.wide(width, |drawing| drawing.line(edge.start, edge.end, 0x202020));
        }
        branches.iter().zip(halves).for_each(|(branch, half)| branch.draw(&half, (0.6 * width).max(1.0), drawing));
    }
}

fn halves(cut: &Cut, cell: &[Vec2]) -> [Vec<Vec2>; 2] {
    [1.0, -1.0].map(|sign| clip(cell, sign * cut.normal, sign * cut.offset))
}
