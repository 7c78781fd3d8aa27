//! The `[[obstacle]]` and `[[exit]]` tables, and the points and areas that refer to the world.

use super::field::Field;
use super::fittings::read_doors;
use super::names::TakenNames;
use super::outline::{Outline, SMALLEST_AREA};
use super::plan::{Plan, SOURCES};
use super::rooms;
use super::scenery::{Obstacle, ObstacleKind, Scenery};
use super::shapes::rectangle;
use crate::input::InputError;
use crate::sim::doors::{Door, world_without};
use crate::sim::setup::Exit;
use crate::sim::world::World;
use geo::{Area, BooleanOps, MultiPolygon};
use glam::{DVec2, Vec2};
use std::path::Path;
use std::sync::Arc;

/// The exit that a goal names to mean whichever is closest.
pub(super) const NEAREST: &str = "nearest";
/// The one that it names to leave on the spot.
pub(super) const HERE: &str = "here";

pub(crate) const NO_FLOOR: &str = "has no floor to be on; draw a room first";

/// The floor, what stands on it, and the ways out.
pub(super) struct Ground {
    /// With every door open, and with the doors as they start.
    pub world: Arc<World>,
    pub first_world: Arc<World>,
    pub scenery: Scenery,
    pub exits: Vec<Exit>,
    pub doors: Vec<Door>,
    pub warnings: Vec<String>,
}

/// A point as the user would write it.
pub(crate) fn show_point(point: DVec2) -> String {
    let rounded = (point * 1000.0).round() / 1000.0 + 0.0;
    format!("({}, {})", rounded.x, rounded.y)
}

/// Paths are relative to `folder`. `plan` is the `[world]` table, and is read unless it has been already.
pub(super) fn read(
    root: &Field<'_>,
    folder: &Path,
    seed: u64,
    plan: &mut Option<Plan>,
    may_be_bare: bool,
) -> Result<Ground, InputError> {
    let (table, rooms) = (root.get("world"), root.items_of("room")?);
    let Plan { origin, mut scenery, exits, warnings } = match (&*plan, &table) {
        (Some(plan), _) => plan.clone(),
        (None, Some(table))
            if SOURCES.iter().any(|key| table.get(key).is_some()) || rooms.is_empty() && !may_be_bare =>
        {
            plan.insert(Plan::read(table, folder, seed)?).clone()
        }
        (None, table) => {
            table.as_ref().map(|table| table.table(&[&SOURCES[..], &["wall_height"]].concat())).transpose()?;
            rooms::plan_for(&rooms)?
        }
    };
    if let Some(height) = table.iter().find_map(|table| table.get("wall_height")) {
        scenery.wall_height = read_height(&height)?;
    }
    rooms::add_rooms(&rooms, origin, &mut scenery.walkable)?;
    if scenery.walkable.0.is_empty() {
        return bare_ground(root, scenery, may_be_bare);
    }
    for wall in root.items_of("wall")? {
        scenery.obstacles.push(rooms::read_wall(&wall, origin, scenery.block_height())?);
    }
    for obstacle in root.items_of("obstacle")? {
        scenery.obstacles.push(read_obstacle(&obstacle, origin, scenery.block_height())?);
    }
    let doors = read_doors(root, origin, &mut scenery)?;
    let floor = scenery.floor();
    if floor.unsigned_area() < SMALLEST_AREA {
        return Err(table.as_ref().unwrap_or(root).error("is wholly covered by obstacles"));
    }
    let world = Arc::new(World::new(origin, &floor));
    let exits = if root.get("exit").is_some() { read_exits(root, &world)? } else { exits };
    // Events name doors and exits alike.
    let mut taken = TakenNames::by("an exit or an earlier door", exits.iter().map(|exit| &*exit.name));
    doors.iter().zip(root.items_of("door")?).try_for_each(|(door, table)| taken.claim(&door.name, &table))?;
    let first_world = world_without(&world, doors.iter().filter(|door| door.starts_shut));
    Ok(Ground { world, first_world, scenery, exits, doors, warnings })
}

/// A world with no floor yet. The engine needs some, so it gets a patch that is not drawn and that nothing may be on.
fn bare_ground(root: &Field<'_>, scenery: Scenery, is_allowed: bool) -> Result<Ground, InputError> {
    if !is_allowed {
        return Err(root.error("needs `world`, such as a [world] table with walkable = [0, 0, 30, 20], or a [[room]]"));
    }
    for key in ["crowd", "source", "event", "exit", "door", "zone", "obstacle", "wall"] {
        if let Some(first) = root.items_of(key)?.first() {
            return Err(first.error(NO_FLOOR));
        }
    }
    let corner = DVec2::new(16.0, 10.0);
    let world = Arc::new(World::new(DVec2::ZERO, &rectangle(-corner, corner).into()));
    Ok(Ground {
        first_world: world.clone(),
        world,
        scenery,
        exits: Vec::new(),
        doors: Vec::new(),
        warnings: Vec::new(),
    })
}

pub(super) fn read_height(field: &Field<'_>) -> Result<f32, InputError> {
    Ok(field.number(0.0..=500.0, "m")? as f32)
}

fn read_obstacle(table: &Field<'_>, origin: DVec2, wall_height: f32) -> Result<Obstacle, InputError> {
    table.table(&["area", "kind", "height"])?;
    let kind = table.optional("kind", |it| it.choice_of("kind of obstacle", &ObstacleKind::ALL))?;
    let kind = kind.unwrap_or(ObstacleKind::Block);
    let height = table.optional("height", read_height)?.unwrap_or(kind.usual_height(wall_height));
    Ok(Obstacle { shape: read_shape(&table.require("area", "[2, 2, 4, 3]")?, origin)?, kind, height })
}

pub(super) fn read_shape(field: &Field<'_>, origin: DVec2) -> Result<MultiPolygon, InputError> {
    Outline::of_field(field)?.shape_near(origin)
}

/// An area as it is written, and the part of it that is floor, of which there must be some.
pub(super) fn read_area(field: &Field<'_>, world: &World) -> Result<(MultiPolygon, MultiPolygon), InputError> {
    let shape = read_shape(field, world.origin)?;
    let on_floor = shape.intersection(&world.floor);
    if on_floor.unsigned_area() < SMALLEST_AREA {
        return Err(field.error(format!("covers none of the walkable area, which {}", extent(world))));
    }
    Ok((shape, on_floor))
}

/// A point of the floor.
pub(super) fn read_point(field: &Field<'_>, world: &World) -> Result<Vec2, InputError> {
    find_footing(field.point()?, world).map_err(|fault| field.error(fault))
}

/// A point of the floor in the engine's coordinates; or why it is none, in words that go on from its name.
pub(crate) fn find_footing(point: DVec2, world: &World) -> Result<Vec2, String> {
    let local = (point - world.origin).as_vec2();
    world.footing(local).ok_or_else(|| {
        let is_within_bounds = local.clamp(world.bounds.min, world.bounds.max) == local;
        let fault = match is_within_bounds {
            true => "in a wall or an obstacle; move it onto the walkable area".into(),
            false => format!("outside the walkable area, which {}", extent(world)),
        };
        format!("is {}, which is {fault}", show_point(point))
    })
}

fn extent(world: &World) -> String {
    let [min, max] = [world.bounds.min, world.bounds.max].map(|corner| show_point(world.origin + corner.as_dvec2()));
    format!("reaches from {min} to {max}")
}

fn read_exits(root: &Field<'_>, world: &World) -> Result<Vec<Exit>, InputError> {
    const MOST_EXITS: usize = 10_000;
    let (mut exits, mut taken) = (Vec::new(), TakenNames::new());
    for (number, table) in root.items_up_to(MOST_EXITS, "exit")?.iter().enumerate() {
        table.table(&["name", "area", "open"])?;
        let name = table.optional("name", Field::text)?.map_or(format!("exit-{number}"), |name| name.trim().into());
        if name.eq_ignore_ascii_case(NEAREST) || name.eq_ignore_ascii_case(HERE) {
            return Err(table.error(format!("cannot be named \"{name}\", which has a meaning of its own in goals")));
        }
        taken.claim(&name, table)?;
        let starts_shut = table.optional("open", Field::truth)? == Some(false);
        exits.push(Exit { name, starts_shut, shape: read_area(&table.require("area", "[29, 9, 30, 11]")?, world)?.0 });
    }
    Ok(exits)
}
