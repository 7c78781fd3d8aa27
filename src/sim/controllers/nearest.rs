//! The exact nearest neighbours, by distance and then id, of the agent in each lane.
//!
//! A *key* is a squared distance whose low bits are replaced by the candidate's number, so that a network of minima
//! and maxima sorts both at once, without a branch.

use super::Scene;
use super::block::Block;
use super::candidates::Candidates;
use super::nearby_walls::NearbyWalls;
use crate::sim::columns::Motion;
use crate::sim::simd::{Lanes, Mask, Vector, each_lane};
use std::ops::ControlFlow;

pub(super) const MOST_NEIGHBOURS: usize = 30;
/// The keys that the sorting network keeps: the agent itself, ten neighbours, and one that shows a tie for last place.
const NETWORK_KEYS: usize = 12;
/// How much further to look than the last neighbours were a step ago, in metres.
const SLACK: f32 = 0.17;

/// Makes the search of some lanes pass over those who are behind a wall.
#[derive(Clone, Copy)]
pub(super) struct Screening<'a, V: Lanes> {
    pub walls: &'a NearbyWalls<V>,
    pub lanes: V::Mask,
}

macro_rules! exchange {
    ($keys:ident: $($a:literal $b:literal),*) => { $(($keys[$a], $keys[$b]) = $keys[$a].ordered($keys[$b]);)* };
}

/// Makes the keys of candidates.
#[derive(Clone, Copy)]
struct Ruler<V> {
    centre: Vector<V>,
    number_bits: u32,
}

impl<V: Lanes> Ruler<V> {
    #[inline(always)]
    fn key(self, candidate: &Motion, number: f32) -> V {
        let distance = (Vector::splat(candidate.position) - self.centre).length_squared();
        distance.masked(!self.number_bits).with_bits(V::splat(number))
    }

    #[inline(always)]
    fn sorted_keys(self, (motions, numbers): ([&Motion; 8], &[f32; 8])) -> [V; 8] {
        let mut keys = [V::zero(); 8];
        for i in 0..8 {
            keys[i] = self.key(motions[i], numbers[i]);
        }
        exchange!(keys: 0 2, 1 3, 4 6, 5 7, 0 4, 1 5, 2 6, 3 7, 0 1, 2 3, 4 5, 6 7);
        exchange!(keys: 2 4, 3 5, 1 4, 3 6, 1 2, 3 4, 5 6);
        keys
    }
}

pub(super) struct NearestNeighbours<V> {
    wanted: usize,
    range: f32,
    candidates: Candidates,
    /// The smallest keys. The agent itself comes first.
    keys: [V; MOST_NEIGHBOURS + 2],
    /// The bits of a key that hold the candidate's number.
    number_bits: u32,
    exact_order: Vec<[u32; 3]>,
}

impl<V: Lanes> NearestNeighbours<V> {
    #[inline(always)]
    pub fn new(wanted: usize, range: f32) -> Self {
        let keys = [V::zero(); MOST_NEIGHBOURS + 2];
        Self { wanted, range, candidates: Candidates::default(), keys, number_bits: 0, exact_order: Vec::new() }
    }

    /// Finds the neighbours, looking first within `reach`, and returns the reach to try at the next step, which also
    /// covers all that were found. The reach changes the cost, never the result; zero means unknown.
    #[inline(always)]
    pub fn search(&mut self, scene: &Scene<'_>, own: &Block<'_, V>, reach: V) -> V {
        let mut reach = V::select(V::zero().lt(reach), reach, V::splat(self.range));
        loop {
            match self.search_within(scene, own, reach, None) {
                ControlFlow::Continue(wider) => reach = wider,
                ControlFlow::Break(next_reach) => return next_reach,
            }
        }
    }

    /// One round of the search. If too few are within `reach`, it gives a wider one to go on with.
    #[inline(always)]
    pub fn search_within(
        &mut self,
        scene: &Scene<'_>,
        own: &Block<'_, V>,
        reach: V,
        screening: Option<Screening<'_, V>>,
    ) -> ControlFlow<V, V> {
        self.candidates.collect(scene, own.position, reach);
        self.number_bits = self.candidates.number_bits();
        if self.wanted + 2 <= NETWORK_KEYS && screening.is_none() {
            self.select_by_network(scene, own.position);
        } else {
            self.select_by_insertion(scene, own.position, reach, screening);
        }
        // A last neighbour within the reach proves that nobody was missed.
        let (last, range) = (self.furthest(), V::splat(self.range));
        let missed = reach.lt(range) & !last.lt(reach * reach);
        if missed.any() {
            let wider = (reach * V::splat(1.25) + V::splat(SLACK)).min(range);
            return ControlFlow::Continue(V::select(missed, wider, reach));
        }
        self.settle_ties(scene, own, last, screening);
        // The one after the last takes its place if that one leaves, so their mean foretells the next step better.
        let next = self.keys[self.wanted + 1].min(last * V::splat(1.5));
        ControlFlow::Break((((last + next) * V::splat(0.5)).sqrt() + V::splat(SLACK)).min(range))
    }

    /// The lanes that may have more in range than there are places for.
    #[inline(always)]
    pub fn is_full(&self) -> V::Mask {
        self.distance_bound(self.wanted).lt(V::splat(self.range * self.range))
    }

    /// How many places have a neighbour in range in any lane.
    #[inline(always)]
    pub fn places_taken(&self) -> usize {
        let mut places = self.wanted;
        while places > 0 && !self.distance_bound(places).lt(V::splat(self.range * self.range)).any() {
            places -= 1;
        }
        places
    }

    /// Whether every lane surely has someone in range in every place.
    #[inline(always)]
    pub fn are_all_in_range(&self) -> bool {
        !(!self.furthest().lt(V::splat(self.range * self.range))).any()
    }

    /// Hands over the position and velocity of each lane's neighbour in the first so many places, nearest first. Where
    /// there is none, it is someone out of range.
    #[inline(always)]
    pub fn each_motion(&self, places: usize, mut take: impl FnMut(usize, [Vector<V>; 2])) {
        V::gather_each(
            &self.keys[1..][..places],
            self.number_bits,
            bytemuck::cast_slice(self.candidates.motions()),
            #[inline(always)]
            |place, [x, y, velocity_x, velocity_y]| {
                take(place, [Vector::new(x, y), Vector::new(velocity_x, velocity_y)])
            },
        );
    }

    /// The radius of each lane's neighbour in one place.
    #[inline(always)]
    pub fn radius(&mut self, scene: &Scene<'_>, place: usize) -> V {
        self.bodies(scene, place)[0]
    }

    /// The bits of that neighbour's id.
    #[inline(always)]
    pub fn id(&mut self, scene: &Scene<'_>, place: usize) -> V {
        self.bodies(scene, place)[2]
    }

    /// The columns of that neighbour's [`Intent`](super::Intent).
    #[inline(always)]
    pub fn intent(&mut self, scene: &Scene<'_>, place: usize) -> [V; 4] {
        self.numbers(place).gather(bytemuck::cast_slice(self.candidates.intents(scene)))
    }

    #[inline(always)]
    fn bodies(&mut self, scene: &Scene<'_>, place: usize) -> [V; 4] {
        self.numbers(place).gather(bytemuck::cast_slice(self.candidates.bodies(scene)))
    }

    /// Those of the candidates in one place.
    #[inline(always)]
    fn numbers(&self, place: usize) -> V {
        self.keys[place + 1].masked(self.number_bits)
    }

    /// No less than the squared distance of the last place.
    #[inline(always)]
    fn furthest(&self) -> V {
        self.keys[self.wanted].with_bits(V::splat(f32::from_bits(self.number_bits)))
    }

    /// No more than the squared distance that a key stands for.
    #[inline(always)]
    fn distance_bound(&self, key: usize) -> V {
        self.keys[key].masked(!self.number_bits)
    }

    #[inline(always)]
    fn select_by_network(&mut self, scene: &Scene<'_>, centre: Vector<V>) {
        let (ruler, mut best) = (Ruler { centre, number_bits: self.number_bits }, [V::splat(f32::MAX); NETWORK_KEYS]);
        let mut eights = self.candidates.fetch(scene);
        if let Some(first) = eights.next() {
            best[..8].copy_from_slice(&ruler.sorted_keys(first));
        }
        for eight in eights {
            // Lay the eight backwards over the best so far, and sort the bitonic result.
            let new = ruler.sorted_keys(eight);
            for i in 0..8 {
                best[NETWORK_KEYS - 1 - i] = best[NETWORK_KEYS - 1 - i].ordered(new[i]).0;
            }
            exchange!(best: 0 8, 1 9, 2 10, 3 11, 4 8, 5 9, 6 10, 7 11);
            exchange!(best: 0 2, 1 3, 4 6, 5 7, 8 10, 9 11, 0 1, 2 3, 4 5, 6 7, 8 9, 10 11);
        }
        self.keys[..NETWORK_KEYS].copy_from_slice(&best);
    }

    #[inline(always)]
    fn select_by_insertion(
        &mut self,
        scene: &Scene<'_>,
        centre: Vector<V>,
        reach: V,
        screening: Option<Screening<'_, V>>,
    ) {
        self.keys.fill(V::splat(f32::MAX));
        let ruler = Ruler { centre, number_bits: self.number_bits };
        for (candidate, &number) in self.candidates.fetch(scene).flat_map(|(all, numbers)| all.into_iter().zip(numbers))
        {
            let mut carried = ruler.key(candidate, number);
            if let Some(Screening { walls, lanes }) = screening {
                let position = Vector::splat(candidate.position);
                let within_reach = lanes & (position - centre).length_squared().lt(reach * reach);
                if within_reach.any() {
                    carried = V::select(walls.hide(centre, position, within_reach), V::splat(f32::MAX), carried);
                }
            }
            for key in &mut self.keys[..self.wanted + 2] {
                (*key, carried) = key.ordered(carried);
            }
        }
    }

    /// Where the shortened distances of two places are equal, sorts that lane by full distance and id.
    #[inline(always)]
    fn settle_ties(&mut self, scene: &Scene<'_>, own: &Block<'_, V>, last: V, screening: Option<Screening<'_, V>>) {
        let (range_squared, none) = (self.range * self.range, V::splat(f32::MAX));
        let (mut nearest_tie, mut distance) = (none, self.distance_bound(0));
        for &key in &self.keys[1..self.wanted + 2] {
            let next = key.masked(!self.number_bits);
            (nearest_tie, distance) = (nearest_tie.ordered(V::select(distance.lt(next), none, distance)).0, next);
        }
        for lane in each_lane(nearest_tie.lt(V::splat(range_squared)).bits()) {
            let (centre, id) = (own.position.lane(lane), own.id.lanes()[lane].to_bits());
            let limit = last.lanes()[lane].min(range_squared);
            self.candidates.sort_exactly(scene, centre, id, limit, &mut self.exact_order);
            if let Some(Screening { walls, lanes }) = screening {
                self.exact_order.retain(|&[.., number]| {
                    let other = Vector::splat(self.candidates.motions()[number as usize].position);
                    walls.hide(own.position, other, lanes).bits() & 1 << lane == 0
                });
            }
            for (place, key) in self.keys[1..=self.wanted].iter_mut().enumerate() {
                let [distance, _, number] =
                    *self.exact_order.get(place).unwrap_or(&[f32::MAX.to_bits(), 0, self.number_bits]);
                key.lanes_mut()[lane] = f32::from_bits(distance & !self.number_bits | number);
            }
        }
    }
}
