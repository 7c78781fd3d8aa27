//! Finds people a place clear of walls and of each other: at random, or on a jittered hexagonal lattice where random
//! placement would jam. Families start together, and followers by their leader if their area allows.

use super::lattice::lattice;
use crate::sim::Random;
use crate::sim::geometry::to_coord;
use crate::sim::occupancy::Occupancy;
use crate::sim::plans::Tie;
use crate::sim::random::Purpose;
use crate::sim::region::Region;
use crate::sim::setup::{Crowd, Person, spans};
use crate::sim::world::World;
use geo::indexed::IntervalTreeMultiPolygon;
use geo::{Contains, MultiPolygon};
use glam::Vec2;
use std::f32::consts::PI;

/// Discs dropped at random jam when they cover 54.7 % of the ground, and slow down badly before that.
const RANDOM_COVERAGE: f64 = 0.5;
const TRIES_PER_PERSON: usize = 5000;
const TRIES_NEAR_COMPANY: u16 = 200;

/// Crowds that start in the same area, and so are placed together.
pub(super) struct Group<'a> {
    pub area: &'a MultiPolygon,
    pub crowds: Vec<usize>,
}

pub(super) struct Full {
    pub group: usize,
    /// How many would fit.
    pub room: usize,
}

/// Gives everyone in `groups` a position. The other crowds have theirs, and are kept clear of.
pub(super) fn place(crowds: &mut [Crowd], groups: &[Group<'_>], world: &World, seed: u64) -> Result<(), Full> {
    let mut people: Vec<Person> = crowds.iter().flat_map(|crowd| &crowd.people).copied().collect();
    let spans = spans(crowds);
    let members = |group: &Group<'_>| Vec::from_iter(group.crowds.iter().flat_map(|&crowd| spans[crowd].clone()));
    groups.iter().flat_map(members).for_each(|index| people[index].position = Vec2::NAN);
    let mut taken = Occupancy::new(people.len(), people.iter().map(|person| person.radius).fold(0.05, f32::max));
    people.iter().filter(|it| it.position.is_finite()).for_each(|person| taken.add(person.position, person.radius));

    for (number, group) in groups.iter().enumerate() {
        let (region, inside) = (Region::new(group.area), IntervalTreeMultiPolygon::new(group.area));
        let random = Random::new(seed, Purpose::Placement, number as u32, 0);
        let mut placer = Placer { region, inside, world, people: &mut people, taken: &mut taken, random };
        placer.place(&members(group)).map_err(|room| Full { group: number, room })?;
    }
    crowds.iter_mut().zip(spans).for_each(|(crowd, span)| crowd.people.copy_from_slice(&people[span]));
    Ok(())
}

struct Placer<'a> {
    region: Region,
    inside: IntervalTreeMultiPolygon<f64>,
    world: &'a World,
    /// In the order of their ids. Those with no place yet are at NaN.
    people: &'a mut [Person],
    taken: &'a mut Occupancy,
    random: Random,
}

impl Placer<'_> {
    /// Places the people at `indices`, or says how many there is room for.
    fn place(&mut self, indices: &[usize]) -> Result<(), usize> {
        let covered: f64 = indices.iter().map(|&index| f64::from(PI * self.people[index].radius.powi(2))).sum();
        // Each can succeed where the other fails: a lattice misses most of a narrow, slanted corridor.
        let mut methods = [Self::at_random, Self::on_lattice];
        if covered > RANDOM_COVERAGE * self.region.area() {
            methods.reverse();
        }
        methods[0](self, indices).or_else(|room| methods[1](self, indices).map_err(|other_room| other_room.max(room)))
    }

    fn is_free(&self, point: Vec2, radius: f32) -> bool {
        self.taken.has_room(point, radius) && self.world.walls.within(point, radius).next().is_none()
    }

    fn is_inside_and_free(&self, point: Vec2, radius: f32) -> bool {
        self.inside.contains(&to_coord(point)) && self.is_free(point, radius)
    }

    fn put(&mut self, index: usize, point: Vec2) {
        self.taken.add(point, self.people[index].radius);
        self.people[index].position = point;
    }

    fn at_random(&mut self, indices: &[usize]) -> Result<(), usize> {
        for (placed, &index) in indices.iter().enumerate() {
            let Some(point) = self.near_company(self.people[index]).or_else(|| self.anywhere(self.people[index]))
            else {
                self.taken.remove_last(placed);
                return Err(placed);
            };
            self.put(index, point);
        }
        Ok(())
    }

    fn anywhere(&mut self, Person { radius, .. }: Person) -> Option<Vec2> {
        (0..TRIES_PER_PERSON).find_map(|_| {
            let point = self.region.random_point(&mut self.random)?;
            self.is_free(point, radius).then_some(point)
        })
    }

    fn near_company(&mut self, Person { radius, tie, .. }: Person) -> Option<Vec2> {
        let (companion, rank) = match tie {
            Tie::Alone => return None,
            Tie::Family(first) => (first, 0),
            Tie::Follower { leader, rank } => (leader, rank),
        };
        let centre = Some(self.people[companion as usize - 1].position).filter(|centre| centre.is_finite())?;
        (0..TRIES_NEAR_COMPANY).find_map(|failures| {
            let reach = radius * (3.0 + 2.0 * f32::from(rank).sqrt() + 0.1 * f32::from(failures));
            let point = centre + self.random.in_disc() * reach;
            (self.is_inside_and_free(point, radius) && self.world.walls.is_clear(centre, point, 0.0)).then_some(point)
        })
    }

    fn on_lattice(&mut self, indices: &[usize]) -> Result<(), usize> {
        let radius = indices.iter().map(|&index| self.people[index].radius).fold(0.0, f32::max);
        let sites_at = |spacing| {
            let mut sites = lattice(&self.region, spacing, radius);
            sites.retain(|&site| self.is_free(site, radius));
            sites
        };
        // The widest spacing with enough sites, by bisection. The millimetre covers rounding.
        let tightest = 2.0 * radius + 0.001;
        let (mut spacing, mut sites) = (tightest, sites_at(tightest));
        if sites.len() < indices.len() {
            return Err(sites.len());
        }
        let mut too_wide = 1.5 * tightest * (sites.len() as f32 / indices.len() as f32).sqrt();
        for _ in 0..8 {
            let middle = 0.5 * (spacing + too_wide);
            match sites_at(middle) {
                fewer if fewer.len() >= indices.len() => (spacing, sites) = (middle, fewer),
                _ => too_wide = middle,
            }
        }
        let mut chosen = Vec::from_iter(indices.iter().map(|_| sites.swap_remove(self.random.index(sites.len()))));
        if indices.iter().any(|&index| matches!(self.people[index].tie, Tie::Family(_))) {
            // Up and down narrow strips, neighbours in the list are neighbours on the ground.
            let along = |site: &Vec2| {
                let strip = (site.x / (2.0 * spacing)).floor();
                (strip, if strip % 2.0 == 0.0 { site.y } else { -site.y })
            };
            chosen.sort_by(|a, b| along(a).partial_cmp(&along(b)).expect("sites are finite"));
        }
        for (&index, site) in indices.iter().zip(chosen) {
            let radius = self.people[index].radius;
            let jittered = site + self.random.in_disc() * (0.5 * (spacing - tightest)).min(radius);
            self.put(index, if self.is_inside_and_free(jittered, radius) { jittered } else { site });
        }
        Ok(())
    }
}
