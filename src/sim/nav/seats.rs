//! The lattice that people stand on. In a gap that has room for a body but not at the centre of any cell, the seats
//! move off their centres, so that no door is lost to the way that it lies on the lattice.

use super::graph::{Ground, Node};
use super::lattice::{Lattice, SHIFT};
use glam::Vec2;

/// A world that would have more gets larger cells.
const MOST_CELLS: f64 = 40_000_000.0;
/// Covers the rounding of a shift, in cells.
const PLAY: f32 = 0.01;

impl Lattice {
    pub(super) fn with_seats(ground: &Ground, cell: f64) -> Self {
        let mut lattice = Self::unconnected(ground, cell, MOST_CELLS);
        let (cell, width) = (lattice.cell as f32, lattice.size.x as Node);
        let is_inner = |node: &Node| (1..width - 1).contains(&(node % width));
        let cramped =
            (width..lattice.nodes().end - width).filter(is_inner).filter(|&it| !lattice.has_room[it as usize]);
        let seats = Vec::from_iter(cramped.filter_map(|node| Some((node, lattice.seat_beside_wall(ground, node)?))));
        lattice.shifts = vec![[0; 2]; lattice.nodes().len()];
        let keeps_off = |lattice: &Self, seat: Vec2, gap: f32| {
            lattice.around(seat, 1).all(|other| lattice.position(other).distance(seat) > gap)
        };
        // A body there must not touch one at another's centre, nor share a spot with one on the next seat.
        let roomy = Vec::from_iter(seats.iter().filter(|&&(_, seat)| keeps_off(&lattice, seat, 1.9 * ground.radius())));
        for &(node, seat) in roomy {
            if keeps_off(&lattice, seat, 0.5 * cell) {
                lattice.add_seat(node, seat);
            }
        }
        // The rest are all put in and then thinned out, as a narrow passage may need several in a row.
        let cramped = Vec::from_iter(seats.iter().filter(|&&(node, _)| !lattice.has_room[node as usize]));
        cramped.iter().for_each(|&&(node, seat)| lattice.add_seat(node, seat));
        for &(node, _) in cramped {
            if !lattice.is_bridge(ground, node) {
                (lattice.shifts[node as usize], lattice.has_room[node as usize]) = ([0; 2], false);
            }
        }
        // A diagonal cuts no corner, but it may be the only way through a slanting gap.
        lattice.connect(|from, to, ways_round| ways_round != Some(1) && can_pass(ground, from, to));
        lattice
    }

    fn add_seat(&mut self, node: Node, seat: Vec2) {
        let shift = (seat - self.position(node)) / (self.cell as f32 * SHIFT);
        self.shifts[node as usize] = shift.round().to_array().map(|it| it as i8);
        self.has_room[node as usize] = true;
    }

    /// Whether a seat joins some of the cells around it that have no other way to each other there.
    fn is_bridge(&self, ground: &Ground, node: Node) -> bool {
        let seat = self.position(node);
        let around = (0..8).map(|way| self.next(node, way)).filter(|&other| self.has_room[other as usize]);
        let around = around.map(|other| (other, self.position(other)));
        let mut apart = Vec::from_iter(around.filter(|&(_, at)| can_pass(ground, seat, at)));
        let mut joined = Vec::from_iter(apart.pop());
        while let Some((from, at)) = joined.pop() {
            let is_next = |other| (0..8).any(|way| self.next(from, way) == other);
            joined.extend(apart.extract_if(.., |&mut (other, there)| is_next(other) && can_pass(ground, at, there)));
        }
        !apart.is_empty()
    }

    /// The spot nearest to a cell's centre that has room.
    fn seat_beside_wall(&self, ground: &Ground, node: Node) -> Option<Vec2> {
        let (centre, cell, radius) = (self.position(node), self.cell as f32, ground.radius());
        let spots = ground.world().walls.within(centre, cell + radius).flat_map(|wall| {
            let foot = centre - wall.offset_to(centre);
            let ways_off = [wall.along().perp(), centre - foot].map(Vec2::normalize_or_zero);
            ways_off.map(|way| foot + way * (radius + PLAY * cell))
        });
        let spots = spots.filter(|&spot| (spot - centre).abs().max_element() <= 0.5 * cell && ground.has_room(spot));
        spots.min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
    }
}

/// Straight, or by brushing round a jamb.
fn can_pass(ground: &Ground, from: Vec2, to: Vec2) -> bool {
    let tenth = (to - from).normalize_or_zero().perp() * ground.radius() * 0.1;
    let asides = || (-10..=10_i8).map(|tenths| tenth * f32::from(tenths));
    let bends = [0.5, 0.25, 0.75].into_iter().flat_map(|share| asides().map(move |it| [from.lerp(to, share) + it; 2]));
    let mut ways = bends.chain(asides().map(|aside| [from + aside, to + aside]));
    ground.is_clear(from, to)
        || ground.world().walls.is_clear(from, to, 0.1 * ground.radius())
            && ways.any(|[a, b]| ground.is_clear(from, a) && ground.is_clear(b, to) && ground.is_clear(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::nav::Flood;
    use crate::sim::world::testing::*;
    use geo::{Rotate, Translate};

    /// Whether cells join the two sides of a wall with one gap, which lies anyhow.
    fn is_passable(gap: f64, random: &mut Random) -> bool {
        let (thickness, degrees) = ([0.01, 0.2, 1.0][random.index(3)], [0.0, 90.0 * random.share()][random.index(2)]);
        let (x, y) = (random.share(), random.share());
        let halves = [-1.0, 1.0].map(|side| block(0.0, side * 0.5 * gap, thickness, side * 20.0));
        let halves = halves.map(|half| half.rotate_around_point(degrees, (0.0, 0.0).into()).translate(x, y));
        let lattice = Lattice::with_seats(&Ground::new(hall(10.0, &halves).into(), 0.2), 0.4);
        let across = Vec2::from_angle(degrees.to_radians() as f32) * 4.0;
        Flood::at_once(&lattice, vec![lattice.cell_at(across)]).cost(lattice.cell_at(-across)).is_some()
    }

    #[test]
    fn doors_of_any_angle_are_open_to_cells_and_slits_are_not() {
        let mut random = Random::for_test(1);
        let passable =
            [0.38, 0.5, 0.6, 0.7, 0.8, 1.0].map(|gap| (0..200).filter(|_| is_passable(gap, &mut random)).count());
        assert_eq!(passable, [0, 200, 200, 200, 200, 200]);
    }
}
