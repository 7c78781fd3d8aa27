//! The `[[measure]]` tables.

use super::field::Field;
use super::ground::read_shape;
use super::names::TakenNames;
use crate::analysis::{Gauge, Spot};
use crate::input::InputError;
use glam::DVec2;

/// Each looks at everyone in every frame.
const MOST_GAUGES: usize = 1000;

pub(super) fn read(root: &Field<'_>, origin: DVec2) -> Result<Vec<Gauge>, InputError> {
    let (mut gauges, mut taken, mut lines, mut areas) = (Vec::new(), TakenNames::new(), 0, 0);
    for table in root.items_up_to(MOST_GAUGES, "measure")? {
        table.table(&["name", "line", "area"])?;
        let (kind, number, spot) = match (table.get("line"), table.get("area")) {
            (Some(line), None) => {
                ("line", &mut lines, Spot::Line(read_line(&line)?.map(|end| (end - origin).as_vec2())))
            }
            (None, Some(area)) => ("area", &mut areas, Spot::Area(read_shape(&area, origin)?)),
            _ => {
                return Err(
                    table.error("needs either `line`, such as [[0, 0], [0, 4]], or `area`, such as [0, 0, 2, 4]")
                );
            }
        };
        let name = table.optional("name", Field::text)?.map_or(format!("{kind}-{number}"), |name| name.trim().into());
        *number += 1;
        taken.claim(&name, &table)?;
        gauges.push(Gauge { name, spot });
    }
    Ok(gauges)
}

fn read_line(field: &Field<'_>) -> Result<[DVec2; 2], InputError> {
    const FORM: &str = "two points, as in [[0, 0], [0, 4]]";
    let ends = match &field.one_or_more()[..] {
        [from, to] if from.point().is_ok() => [from.point()?, to.point()?],
        _ => field.coordinates(FORM).map(|[x0, y0, x1, y1]| [DVec2::new(x0, y0), DVec2::new(x1, y1)])?,
    };
    if ends[0] == ends[1] { Err(field.error("has both ends in the same place")) } else { Ok(ends) }
}
