//! The walls around a block of agents.

use super::Scene;
use super::block::{Block, ROUNDING, bounds_of_discs};
use crate::sim::geometry::Segment;
use crate::sim::nav::wall_radius;
use crate::sim::simd::{Lanes, Mask, TINY, Vector};
use crate::sim::walls::Wall;

/// A point of the outline that is closer to an agent than the points beside it.
#[derive(Clone, Copy)]
pub(super) struct WallPoint<V: Lanes> {
    /// The direction from the point to the agent.
    pub away: Vector<V>,
    /// How far the action server lets the body go towards it. It is negative for one that is already too close.
    pub gap: V,
    /// The lanes that have such a point on this wall.
    pub lanes: V::Mask,
}

/// The walls that matter to a block: those that it could walk into, and those that may hide a neighbour.
pub(super) struct NearbyWalls<V: Lanes> {
    /// No wall is closer to each lane than this, in metres.
    room: V,
    numbers: Vec<u32>,
    /// In the order of the walls' numbers.
    pub points: Vec<WallPoint<V>>,
    /// Walls that may hide a neighbour, each with the lanes that are in front of it and within reach.
    screens: Vec<(Segment, V::Mask)>,
}

impl<V: Lanes> NearbyWalls<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { room: V::zero(), numbers: Vec::new(), points: Vec::new(), screens: Vec::new() }
    }

    /// A quick look around a new block, which mostly spares [`Self::find`] its work.
    #[inline(always)]
    pub fn measure_room(&mut self, scene: &Scene<'_>, position: Vector<V>) {
        let middle = position.lane(V::WIDTH / 2);
        let offset = position - Vector::splat(middle);
        let off_centre = offset.x.magnitude().max(offset.y.magnitude());
        self.room = V::splat(scene.walls.open_radius(middle) - ROUNDING) - off_centre;
    }

    /// Finds the points within a `stride` of each body, and the walls that may hide someone within `reach`.
    #[inline(always)]
    pub fn find(&mut self, scene: &Scene<'_>, own: &Block<'_, V>, stride: V, reach: V) {
        self.points.clear();
        self.screens.clear();
        let range = reach.max(own.radius + stride);
        if !self.room.lt(range).any() {
            return;
        }
        scene.walls.list_near(bounds_of_discs(own.position, range), &mut self.numbers);
        let radii = own.radius.lanes();
        let radius = V::from_fn(|lane| wall_radius(radii[lane]));
        let within_stride = (radius + stride) * (radius + stride);
        for &number in &self.numbers {
            let wall = scene.walls.get(number);
            let view = WallView::new(wall, own.position);
            let distance_squared = view.offset.length_squared();
            let screened = view.is_in_front & distance_squared.lt(reach * reach);
            if wall.may_hide && screened.any() {
                self.screens.push((wall.segment, screened));
            }
            let lanes = view.is_closest & distance_squared.lt(within_stride);
            if lanes.any() {
                let distance = distance_squared.sqrt().max(V::splat(TINY));
                let away = view.offset * (V::splat(1.0) / distance);
                self.points.push(WallPoint { away, gap: distance - radius, lanes });
            }
        }
    }

    #[inline(always)]
    pub fn may_hide(&self) -> bool {
        !self.screens.is_empty()
    }

    /// Those of `lanes` in which a wall lies between the agent and a point within reach.
    #[inline(always)]
    pub fn hide(&self, from: Vector<V>, to: Vector<V>, lanes: V::Mask) -> V::Mask {
        let mut hidden = V::no_lanes();
        for &(wall, screened) in &self.screens {
            if (screened & lanes).any() {
                hidden = hidden | (screened & hides(wall, from, to));
            }
        }
        hidden & lanes
    }
}

/// Where one wall is, seen from each lane.
struct WallView<V: Lanes> {
    /// From the wall's closest point to the agent.
    offset: Vector<V>,
    /// The lanes for which that point is the closest of the outline around it. A corner counts for one wall only.
    is_closest: V::Mask,
    is_in_front: V::Mask,
}

impl<V: Lanes> WallView<V> {
    #[inline(always)]
    fn new(wall: Wall, position: Vector<V>) -> Self {
        let (zero, one, along) = (V::zero(), V::splat(1.0), Vector::splat(wall.segment.along()));
        let from_start = position - Vector::splat(wall.segment.start);
        let share = from_start.dot(along) * V::splat(wall.segment.along().length_squared().recip());
        let (is_in_front, is_past_start) = (zero.lt(along.cross(from_start)), zero.lt(share));
        let faces_corner = !is_past_start & !from_start.dot(Vector::splat(wall.previous)).lt(zero);
        let faces_side = is_past_start & share.lt(one) & is_in_front;
        Self {
            offset: from_start - along * share.max(zero).min(one),
            is_closest: faces_corner | faces_side,
            is_in_front,
        }
    }
}

/// The lanes in which `wall` lies between an agent in front of it and the point `to`.
#[inline(always)]
fn hides<V: Lanes>(wall: Segment, from: Vector<V>, to: Vector<V>) -> V::Mask {
    let (zero, start, end, sight) = (V::zero(), Vector::splat(wall.start), Vector::splat(wall.end), to - from);
    let is_behind = Vector::splat(wall.along()).cross(to - start).lt(zero);
    is_behind & !zero.lt(sight.cross(start - from)) & !sight.cross(end - from).lt(zero)
}
