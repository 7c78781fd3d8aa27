//! The `[[room]]` tables, which add floor to the world, and the `[[wall]]` tables, which take some away.

use super::field::Field;
use super::ground::{read_height, read_shape};
use super::outline::{Outline, WIDEST_WORLD, centre_of};
use super::plan::Plan;
use super::scenery::{Obstacle, ObstacleKind};
use super::shapes::{thicken, union};
use crate::input::InputError;
use geo::{BoundingRect, MultiPoint, MultiPolygon};
use glam::DVec2;

/// In metres.
pub(crate) const WALL_THICKNESS: f64 = 0.2;

fn area_of<'a>(room: &Field<'a>) -> Result<Field<'a>, InputError> {
    room.table(&["name", "area"])?.optional("name", Field::text)?;
    room.require("area", "[0, 0, 12, 8]")
}

/// One with no floor yet, in the midst of the rooms.
pub(super) fn plan_for(rooms: &[Field<'_>]) -> Result<Plan, InputError> {
    let centre = |room| Ok(Outline::of_field(&area_of(room)?)?.centre()?.to_array());
    let centres: MultiPoint = rooms.iter().map(centre).collect::<Result<_, InputError>>()?;
    let origin = centres.bounding_rect().map(centre_of).transpose();
    let origin = origin.map_err(|cause| rooms[0].error(format!("and the other rooms make a world that {cause}")))?;
    Ok(Plan::new(origin.unwrap_or_default(), MultiPolygon::empty()))
}

pub(super) fn add_rooms(rooms: &[Field<'_>], origin: DVec2, walkable: &mut MultiPolygon) -> Result<(), InputError> {
    let Some(last) = rooms.last() else { return Ok(()) };
    let shapes: Vec<_> = rooms.iter().map(|room| read_shape(&area_of(room)?, origin)).collect::<Result<_, _>>()?;
    *walkable = union(shapes.iter().flatten().chain(&walkable.0));
    let centre = walkable.bounding_rect().map(centre_of).transpose();
    centre.map(drop).map_err(|cause| last.error(format!("makes a world that {cause}")))
}

pub(super) fn read_wall(table: &Field<'_>, origin: DVec2, usual_height: f32) -> Result<Obstacle, InputError> {
    table.table(&["points", "thickness", "height"])?;
    let list = table.require("points", "[[0, 4], [6, 4]]")?;
    let point = |field: &Field<'_>| match field.point()? - origin {
        point if point.abs().max_element() <= WIDEST_WORLD => Ok(point),
        _ => Err(field.must_be(format!("within {WIDEST_WORLD} m of the world"))),
    };
    let mut points: Vec<DVec2> = list.items()?.iter().map(point).collect::<Result<_, _>>()?;
    points.dedup_by(|a, b| a.distance(*b) < 1e-3);
    if points.len() < 2 {
        return Err(list.must_be("two or more different points, as in [[0, 4], [6, 4]]"));
    }
    let thickness = table.optional("thickness", |it| it.number(0.01..=20.0, "m"))?.unwrap_or(WALL_THICKNESS);
    let height = table.optional("height", read_height)?.unwrap_or(usual_height);
    Ok(Obstacle { shape: thicken([&points], thickness), kind: ObstacleKind::Wall, height })
}
