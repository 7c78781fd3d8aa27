//! What a block of agents perceives: the nearest people who are not behind a wall, and the walls close by.

use super::Scene;
use super::block::Block;
use super::nearby_walls::{NearbyWalls, WallPoint};
use super::nearest::{MOST_NEIGHBOURS, NearestNeighbours, Screening};
use crate::sim::simd::{Lanes, Mask, Vector};
use std::ops::ControlFlow;

/// Metres.
const SAME_SPOT: f32 = 1e-6;

/// Someone else, as the agent in each lane sees them.
#[derive(Clone, Copy)]
pub(super) struct Other<V: Lanes> {
    /// From the agent to the other. It is never zero: two on one spot part by their ids.
    pub apart: Vector<V>,
    pub velocity: Vector<V>,
    /// The sum of both radii.
    pub radii: V,
    /// In the other lanes the numbers are finite, but depend on who shares the block, and so must have no effect.
    pub is_seen: V::Mask,
}

pub(super) struct Senses<'a, V: Lanes> {
    scene: &'a Scene<'a>,
    range: f32,
    nearest: NearestNeighbours<V>,
    walls: NearbyWalls<V>,
    /// The first `count` are in use.
    others: [Other<V>; MOST_NEIGHBOURS],
    count: usize,
}

impl<'a, V: Lanes> Senses<'a, V> {
    /// For up to so many `neighbours` within `range`.
    #[inline(always)]
    pub fn new(scene: &'a Scene<'a>, neighbours: usize, range: f32) -> Self {
        let radii = V::splat(2.0 * scene.common_radius.unwrap_or_default());
        let nobody = Other { apart: Vector::zero(), velocity: Vector::zero(), radii, is_seen: V::no_lanes() };
        let (nearest, walls) = (NearestNeighbours::new(neighbours, range), NearbyWalls::new());
        Self { scene, range, nearest, walls, others: [nobody; MOST_NEIGHBOURS], count: 0 }
    }

    /// Finds the nearest people in sight, and the walls within a `stride` of each body. It returns the `reach` to
    /// remember for the next step, which only saves time.
    #[inline(always)]
    pub fn look(&mut self, own: &Block<'_, V>, stride: V, reach: V) -> V {
        // Asked for early, so that the answer comes during the search.
        self.walls.measure_room(self.scene, own.position);
        let reach = self.nearest.search(self.scene, own, reach);
        self.walls.find(self.scene, own, stride, reach);
        let hidden = self.note_others(own);
        let lost_a_place = hidden & self.nearest.is_full();
        if lost_a_place.any() { self.look_past_the_hidden(own, stride, reach, lost_a_place) } else { reach }
    }

    /// Each lane's neighbours, nearest first.
    #[inline(always)]
    pub fn others(&self) -> &[Other<V>] {
        &self.others[..self.count]
    }

    /// The columns of the [`Intent`](super::Intent) of one of the [`Self::others`].
    #[inline(always)]
    pub fn intent(&mut self, place: usize) -> [V; 4] {
        self.nearest.intent(self.scene, place)
    }

    /// The lanes that see anyone.
    #[inline(always)]
    pub fn has_company(&self) -> V::Mask {
        let mut lanes = V::no_lanes();
        for other in self.others() {
            lanes = lanes | other.is_seen;
        }
        lanes
    }

    #[inline(always)]
    pub fn walls(&self) -> &[WallPoint<V>] {
        &self.walls.points
    }

    /// A slower search, in which some `lanes` test every candidate against the walls.
    #[inline(always)]
    fn look_past_the_hidden(&mut self, own: &Block<'_, V>, stride: V, mut reach: V, lanes: V::Mask) -> V {
        loop {
            match self.nearest.search_within(self.scene, own, reach, Some(Screening { walls: &self.walls, lanes })) {
                ControlFlow::Continue(wider) => reach = wider,
                ControlFlow::Break(next_reach) => {
                    self.note_others(own);
                    return next_reach;
                }
            }
            self.walls.find(self.scene, own, stride, reach);
        }
    }

    /// Takes over what the search found, and returns the lanes in which a wall hides one of them. What is seldom needed
    /// has loops of its own.
    #[inline(always)]
    fn note_others(&mut self, own: &Block<'_, V>) -> V::Mask {
        self.count = self.nearest.places_taken();
        let (others, centre) = (&mut self.others[..self.count], own.position);
        self.nearest.each_motion(
            others.len(),
            #[inline(always)]
            move |place, [position, velocity]| {
                let other = &mut others[place];
                (other.apart, other.velocity, other.is_seen) = (position - centre, velocity, !V::no_lanes());
            },
        );
        if !self.nearest.are_all_in_range() {
            self.overlook_the_distant();
        }
        if self.scene.common_radius.is_none() {
            self.note_radii(own);
        }
        self.part_those_on_one_spot(own);
        if self.walls.may_hide() { self.overlook_the_hidden(own) } else { V::no_lanes() }
    }

    #[inline(always)]
    fn overlook_the_distant(&mut self) {
        for other in &mut self.others[..self.count] {
            other.is_seen = other.apart.length_squared().lt(V::splat(self.range * self.range));
        }
    }

    #[inline(always)]
    fn note_radii(&mut self, own: &Block<'_, V>) {
        for (place, other) in self.others[..self.count].iter_mut().enumerate() {
            other.radii = own.radius + self.nearest.radius(self.scene, place);
        }
    }

    #[inline(always)]
    fn part_those_on_one_spot(&mut self, own: &Block<'_, V>) {
        for (place, other) in self.others[..self.count].iter_mut().enumerate() {
            let coincide = other.apart.length_squared().lt(V::splat(SAME_SPOT * SAME_SPOT));
            if !coincide.any() {
                break;
            }
            let is_first = own.id.lt(self.nearest.id(self.scene, place));
            let side = V::select(is_first, V::splat(SAME_SPOT), V::splat(-SAME_SPOT));
            other.apart = Vector::select(coincide, Vector::new(side, V::zero()), other.apart);
        }
    }

    /// Returns the lanes in which a wall hides anyone.
    #[inline(always)]
    fn overlook_the_hidden(&mut self, own: &Block<'_, V>) -> V::Mask {
        let (Self { nearest, walls, others, count, .. }, mut hidden) = (self, V::no_lanes());
        nearest.each_motion(
            *count,
            #[inline(always)]
            |place, [position, _]| {
                let is_seen = &mut others[place].is_seen;
                let is_hidden = walls.hide(own.position, position, *is_seen);
                (*is_seen, hidden) = (*is_seen & !is_hidden, hidden | is_hidden);
            },
        );
        hidden
    }
}
