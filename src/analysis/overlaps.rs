//! Finds the bodies that overlap.

use crate::sim::{Snapshot, Status};
use glam::Vec2;

/// Less is a touch, in metres.
const LEAST_DEPTH: f32 = 0.01;

#[derive(Default)]
pub(crate) struct Overlaps {
    /// Indices, each with its row and its place in that, in order.
    sorted: Vec<((i32, i32), usize)>,
}

impl Overlaps {
    /// Gives the indices of each pair of the living, and how deep it is.
    pub fn find(&mut self, frame: &Snapshot, mut found: impl FnMut([usize; 2], f32)) {
        let side = 2.0 * frame.radii.iter().copied().fold(LEAST_DEPTH, f32::max);
        let at = |index: usize| -> Vec2 { frame.positions[index].truncate() };
        let living = (0..frame.ids.len()).filter(|&index| frame.statuses[index] != Status::Dead);
        self.sorted.clear();
        self.sorted.extend(
            living.map(|index| (((at(index).y / side).floor() as i32, (at(index).x / side).floor() as i32), index)),
        );
        self.sorted.sort_unstable_by_key(|&(square, _)| square);
        let mut above = 0;
        for (place, &((row, column), index)) in self.sorted.iter().enumerate() {
            above += self.sorted[above..].iter().take_while(|it| it.0 < (row + 1, column - 1)).count();
            let beside = self.sorted[place + 1..].iter().take_while(|it| it.0 <= (row, column + 1));
            for &(_, other) in beside.chain(self.sorted[above..].iter().take_while(|it| it.0 <= (row + 1, column + 1)))
            {
                let depth = frame.radii[index] + frame.radii[other] - at(index).distance(at(other));
                if depth > LEAST_DEPTH {
                    found([index, other], depth);
                }
            }
        }
    }
}
