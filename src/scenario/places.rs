//! The exits, points and areas that goals name. Equal ones become one place, which can then have a field.

use super::field::Field;
use super::ground::{self, NEAREST};
use super::shapes::corner_bits;
use crate::input::InputError;
use crate::sim::geometry::{Area, to_coord};
use crate::sim::goals::place::{Place, PlaceId, Target};
use crate::sim::setup::Exit;
use crate::sim::world::World;
use geo::{Area as _, BooleanOps, MultiPolygon, Rect};
use glam::Vec2;
use std::collections::{HashMap, HashSet};

/// A field costs as much as some hundred searches, so only the points and areas with the most visitors get one.
const FEWEST_VISITORS: u64 = 100;
const MOST_FIELDS: usize = 16;

/// Those who share some goals.
#[derive(Clone, Copy)]
pub(super) struct Visitors {
    pub count: u64,
    /// That of the slimmest against walls, in metres.
    pub radius: f32,
}

pub(super) struct Places<'a> {
    pub world: &'a World,
    exits: &'a [Exit],
    /// Each with how many may be bound for it.
    targets: Vec<(Target, u64)>,
    /// By the bits of their coordinates.
    known: HashMap<Vec<[u64; 2]>, PlaceId>,
    /// Places with the bits of a radius that is known to get into them.
    enterable: HashSet<(u32, u32)>,
}

impl<'a> Places<'a> {
    pub fn new(world: &'a World, exits: &'a [Exit]) -> Self {
        let each_exit = exits.iter().map(|exit| Target::Exit(exit.shape.clone().into()));
        let targets = [Target::NearestExit].into_iter().chain(each_exit).map(|target| (target, 0)).collect();
        Self { world, exits, targets, known: HashMap::new(), enterable: HashSet::new() }
    }

    pub fn finish(self) -> Vec<Place> {
        let mut ranking = Vec::from_iter(1 + self.exits.len()..self.targets.len());
        ranking.retain(|&place| self.targets[place].1 >= FEWEST_VISITORS);
        ranking.sort_by_key(|&place| std::cmp::Reverse(self.targets[place].1));
        ranking.truncate(MOST_FIELDS);
        let place = |(number, (target, visitors))| Place {
            target,
            is_common: ranking.contains(&number) || number <= self.exits.len() && visitors > 0,
        };
        self.targets.into_iter().enumerate().map(place).collect()
    }

    pub fn point(&mut self, point: Vec2, visitors: Visitors) -> PlaceId {
        self.visit(vec![point.as_dvec2().to_array().map(f64::to_bits)], || Target::Point(point), visitors)
    }

    pub fn read_area(&mut self, field: &Field<'_>, visitors: Visitors) -> Result<PlaceId, InputError> {
        let (shape, _) = ground::read_area(field, self.world)?;
        let place = self.visit(corner_bits(&shape), || Target::Area(shape.into()), visitors);
        if !self.is_enterable(place, visitors.radius) {
            return Err(field.error(out_of_reach("is an area", "it", visitors.radius)));
        }
        Ok(place)
    }

    /// The place, and its name.
    pub fn read_exit(&mut self, field: &Field<'_>, visitors: Visitors) -> Result<(PlaceId, &'a str), InputError> {
        if self.exits.is_empty() {
            return Err(field.error("needs an exit to go to; add an [[exit]] table with a `name` and an `area`"));
        }
        let names: Vec<&str> = [NEAREST].into_iter().chain(self.exits.iter().map(|exit| exit.name.as_str())).collect();
        let place = field.choice("exit", &names)?;
        let mut candidates = if place == 0 { 0..self.exits.len() } else { place - 1..place };
        if !candidates.any(|exit| self.is_enterable(PlaceId::of_exit(exit), visitors.radius)) {
            let subject = format!("is \"{}\"", field.text()?);
            return Err(field.error(out_of_reach(&subject, "that exit's area", visitors.radius)));
        }
        self.targets[place].1 += visitors.count;
        Ok((PlaceId(place as u32), names[place]))
    }

    fn visit(&mut self, key: Vec<[u64; 2]>, target: impl FnOnce() -> Target, visitors: Visitors) -> PlaceId {
        let place = *self.known.entry(key).or_insert_with(|| {
            self.targets.push((target(), 0));
            PlaceId(self.targets.len() as u32 - 1)
        });
        self.targets[place.0 as usize].1 += visitors.count;
        place
    }

    fn is_enterable(&mut self, PlaceId(place): PlaceId, radius: f32) -> bool {
        let (Target::Exit(patch) | Target::Area(patch)) = &self.targets[place as usize].0 else { return true };
        let key = (place, radius.to_bits());
        self.enterable.contains(&key) || can_enter(&patch.shape, radius, self.world) && self.enterable.insert(key)
    }
}

pub(super) fn out_of_reach(subject: &str, area: &str, radius: f32) -> String {
    format!(
        "{subject}, but walls keep the centre of a body {radius:.2} m from them, and so out of {area}; \
         make the area reach further onto the floor"
    )
}

/// Whether the walls let the centre of a body get into a shape.
pub(super) fn can_enter(shape: &MultiPolygon, radius: f32, world: &World) -> bool {
    let bounds = Area::new(shape).bounds.grown(2.0 * radius);
    let nearby = world.floor.intersection(&Rect::new(to_coord(bounds.min), to_coord(bounds.max)).to_polygon());
    crate::sim::free_space(&nearby, radius).intersection(shape).unsigned_area() > 0.0
}
