//! Where people have stopped getting anywhere.

use super::{AgentId, Snapshot, Status};
use glam::Vec2;
use std::collections::BTreeMap;

/// People in squares of this side, in metres, that touch each other are in one place.
const SQUARE: f32 = 3.0;

pub(crate) struct Stall {
    /// Whether they have no route, or one on which they make no progress.
    pub lacks_route: bool,
    pub people: usize,
    /// The one nearest to their middle.
    pub id: AgentId,
    pub at: Vec2,
    /// From there to the furthest, in metres.
    pub radius: f32,
}

impl Snapshot {
    /// The largest first.
    pub(crate) fn stalls(&self) -> Vec<Stall> {
        let mut squares = BTreeMap::<(bool, i32, i32), Vec<usize>>::new();
        for (index, &status) in self.statuses.iter().enumerate().filter(|(_, status)| status.is_stalled()) {
            let square = (self.positions[index] / SQUARE).floor().as_ivec3();
            squares.entry((status == Status::NoRoute, square.x, square.y)).or_default().push(index);
        }
        let mut stalls = Vec::new();
        while let Some((first @ (lacks_route, ..), mut members)) = squares.pop_first() {
            let mut open = vec![first];
            while let Some((_, x, y)) = open.pop() {
                for next in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (lacks_route, x + dx, y + dy))) {
                    members.extend(squares.remove(&next).inspect(|_| open.push(next)).into_iter().flatten());
                }
            }
            stalls.push(self.stall_of(&members, lacks_route));
        }
        stalls.sort_by_key(|stall| std::cmp::Reverse(stall.people));
        stalls
    }

    fn stall_of(&self, members: &[usize], lacks_route: bool) -> Stall {
        let place = |index: usize| self.positions[index].truncate();
        let middle = members.iter().map(|&index| place(index)).sum::<Vec2>() / members.len() as f32;
        let nearer = |a, b| if place(b).distance(middle) < place(a).distance(middle) { b } else { a };
        let central = members.iter().copied().fold(members[0], nearer);
        let radius = members.iter().map(|&index| place(index).distance(place(central))).fold(0.0, f32::max);
        Stall { lacks_route, people: members.len(), id: self.ids[central], at: place(central), radius }
    }
}
