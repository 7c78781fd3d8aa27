//! Square halls, with a door in the middle of every wall between two.

use super::{Generator, Settings, open_ground};
use crate::scenario::plan::Plan;
use crate::scenario::shapes::{rectangle, union};
use crate::sim::{Parameter, Random};
use geo::BooleanOps;
use glam::DVec2;

pub(super) const HALLS: Generator = Generator {
    name: "halls",
    help: "square halls, with a door in every wall between two",
    parameters: &[
        Parameter::new("columns", "", 1.0..=100.0, 4.0, "halls from west to east").whole(),
        Parameter::new("rows", "", 1.0..=100.0, 4.0, "halls from south to north").whole(),
        Parameter::new("hall", "m", 2.0..=2000.0, 12.0, "the side of a hall"),
        Parameter::new("door", "m", 0.5..=2000.0, 2.0, "the width of a door"),
        Parameter::new("wall", "m", 0.02..=1.0, 0.3, "the thickness of a wall"),
    ],
    generate,
};

fn generate(settings: &Settings, _: &mut Random) -> Result<Plan, String> {
    let (counts, hall) = (DVec2::new(settings.get("columns"), settings.get("rows")), settings.get("hall"));
    let ground = open_ground(counts * hall)?;
    // Between four doors, the walls are a cross.
    let arm = DVec2::new(0.5 * (hall - settings.get("door")), 0.5 * settings.get("wall"));
    let mut walls = Vec::new();
    for (column, row) in (0..=counts.x as u32).flat_map(|column| (0..=counts.y as u32).map(move |row| (column, row))) {
        let corner = DVec2::new(column.into(), row.into());
        let (centre, is_inner) = (corner * hall - ground.origin, corner.cmpgt(DVec2::ZERO) & corner.cmplt(counts));
        let arms = [(is_inner.y, arm), (is_inner.x, DVec2::new(arm.y, arm.x))];
        walls.extend(
            arms.into_iter().filter(|it| it.0 && arm.x > 0.0).map(|(_, it)| rectangle(centre - it, centre + it)),
        );
    }
    Ok(Plan::new(ground.origin, ground.scenery.walkable.difference(&union(&walls))))
}
