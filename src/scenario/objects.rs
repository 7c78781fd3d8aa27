//! The `[[object]]` tables.

use super::field::Field;
use super::ground::read_shape;
use super::tree;
use crate::input::{InputError, excerpt};
use crate::sim::random::Purpose;
use crate::sim::region::Region;
use crate::sim::server::ON;
use crate::sim::server::catalogue::{Catalogue, Item};
use crate::sim::world::World;
use crate::sim::{Entity, Random, Value};
use geo::BooleanOps;
use glam::Vec3;

const KEYS: [&str; 8] = ["name", "count", "at", "area", "size", "shape", "colour", "attributes"];
const MOST_OBJECTS: usize = 100_000;
const FARTHEST_OUTSIDE: f32 = 10.0; // m from the world's bounds
const HIGHEST: f32 = 1000.0; // m
const USUAL_SIZE: f32 = 0.3; // m
const USUAL_COLOUR: u32 = 0xc9a066;

/// A catalogue with no schemes yet.
pub(super) fn read(root: &Field<'_>, world: &World, seed: u64) -> Result<Catalogue, InputError> {
    let mut catalogue = Catalogue::default();
    for table in root.items_of("object")? {
        table.table(&KEYS)?;
        let (name, count) = (table.require("name", "\"crate\"")?, table.optional("count", read_count)?);
        if catalogue.objects.len() + count.unwrap_or(1) > MOST_OBJECTS {
            return Err(table.error(format!("makes more than {MOST_OBJECTS} objects")));
        }
        let (stem, kind) = (name.text()?.trim(), read_kind(&table)?);
        if stem.is_empty() {
            return Err(name.error("is empty"));
        }
        let placing = Placing::read(&table, &kind, world, &catalogue)?;
        for serial in 1..=count.unwrap_or(1) {
            let own: std::sync::Arc<str> = count.map_or(stem.into(), |_| format!("{stem}-{serial}")).into();
            let number = catalogue.objects.len() as u32;
            if catalogue.numbers.insert(own.clone(), number).is_some() {
                return Err(
                    name.error(format!("makes a second object named \"{}\"; give each its own name", excerpt(&own)))
                );
            }
            catalogue.objects.push(Item { name: own, ..kind.clone() });
            catalogue.objects[number as usize].position = placing.position(number, &catalogue, seed);
        }
    }
    Ok(catalogue)
}

fn read_count(field: &Field<'_>) -> Result<usize, InputError> {
    Ok(field.whole_number(0..=MOST_OBJECTS as u64)? as usize)
}

/// All but its name and its place.
fn read_kind(table: &Field<'_>) -> Result<Item, InputError> {
    let side = |field: &Field<'_>| field.number(0.01..=100.0, "m").map(|metres| metres as f32);
    let size = |field: &Field<'_>| match &field.one_or_more()[..] {
        [all] => side(all).map(Vec3::splat),
        [x, y, z] => Ok(Vec3::new(side(x)?, side(y)?, side(z)?)),
        _ => Err(field.must_be("one number, or [east, north, height] in metres")),
    };
    let colour = |field: &Field<'_>| {
        let digits = field.text()?.trim().trim_start_matches('#');
        let colour = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        colour.ok_or_else(|| field.must_be("a colour such as \"#e0402a\""))
    };
    let attributes = |field: &Field<'_>| match field.is_table() {
        true => field.entries().map(|(key, value)| Ok((key.into(), read_value(&value)?))).collect(),
        false => Err(field.must_be("a table such as { free = true }")),
    };
    Ok(Item {
        name: "".into(),
        position: Vec3::ZERO,
        size: table.optional("size", size)?.unwrap_or(Vec3::splat(USUAL_SIZE)),
        colour: table.optional("colour", colour)?.unwrap_or(USUAL_COLOUR),
        is_round: table.optional("shape", |it| it.choice("shape", &["box", "ball"]))? == Some(1),
        attributes: table.optional("attributes", attributes)?.unwrap_or_default(),
    })
}

pub(super) fn read_value(field: &Field<'_>) -> Result<Value, InputError> {
    let value = match field.value() {
        tree::Value::Text(text) => Some(text.as_str().into()),
        tree::Value::Other(_) => field.truth().ok().map(Value::Truth),
        _ => field.number(f64::MIN..=f64::MAX, "").ok().map(Value::Number),
    };
    value.ok_or_else(|| field.must_be("true, false, a number, or text in quotes"))
}

enum Placing {
    At(Vec3),
    Within(Region),
    On(u32),
}

impl Placing {
    fn read(table: &Field<'_>, kind: &Item, world: &World, earlier: &Catalogue) -> Result<Self, InputError> {
        let support = kind.attributes.iter().find(|(key, _)| **key == *ON).and_then(|(_, it)| earlier.entity_of(it));
        match (table.get("at"), table.get("area"), support) {
            (Some(_), Some(area), _) => Err(area.error("cannot stand beside `at`; leave one of them out")),
            (Some(at), None, _) => {
                let point = (at.point_in_space()? - world.origin.extend(0.0)).as_vec3();
                let is_inside =
                    world.bounds.grown(FARTHEST_OUTSIDE).contains(point.truncate()) && point.z.abs() <= HIGHEST;
                if is_inside { Ok(Self::At(point)) } else { Err(at.must_be("within the world")) }
            }
            (None, Some(area), _) => match Region::new(&read_shape(&area, world.origin)?.intersection(&world.floor)) {
                region if region.area() > 0.0 => Ok(Self::Within(region)),
                _ => Err(area.error("has no floor in it")),
            },
            (None, None, Some(Entity::Object(other))) => Ok(Self::On(other)),
            _ => match table.get("attributes").and_then(|it| it.get(ON)) {
                Some(on) => Err(on.must_be("the name of an object before this one")),
                None => Err(table.error("needs `at`, `area`, or an attribute `on` that names an object before it")),
            },
        }
    }

    fn position(&self, number: u32, catalogue: &Catalogue, seed: u64) -> Vec3 {
        match self {
            Self::At(point) => *point,
            Self::Within(region) => {
                region.random_point(&mut Random::new(seed, Purpose::Objects, number, 0)).unwrap_or_default().extend(0.0)
            }
            Self::On(other) => catalogue.spot_on(number, *other, catalogue.objects[*other as usize].position),
        }
    }
}
