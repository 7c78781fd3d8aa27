//! The `[[measure]]` tables.

use super::field::Field;
use super::ground::read_shape;
use crate::analysis::{Gauge, Spot};
use crate::input::InputError;
use glam::DVec2;

/// Each looks at everyone in every frame.
const MOST_GAUGES: usize = 1000;

pub(super) fn read(root: &Field<'_>, origin: DVec2) -> Result<Vec<Gauge>, InputError> {
    let mut gauges = Vec::<Gauge>::new();
    for table in root.items_up_to(MOST_GAUGES, "measure")? {
        table.table(&["name", "line", "area"])?;
        let (kind, spot) = match (table.get("line"), table.get("area")) {
            (Some(line), None) => ("line", Spot::Line(read_line(&line)?.map(|end| (end - origin).as_vec2()))),
            (None, Some(area)) => ("area", Spot::Area(read_shape(&area, origin)?)),
            _ => {
                return Err(
                    table.error("needs either `line`, such as [[0, 0], [0, 4]], or `area`, such as [0, 0, 2, 4]")
                );
            }
        };
        let number =
            gauges.iter().filter(|other| std::mem::discriminant(&other.spot) == std::mem::discriminant(&spot)).count();
        let name = table.optional("name", Field::text)?.map_or(format!("{kind}-{number}"), |name| name.trim().into());
        if gauges.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            return Err(table.error(format!("is named \"{name}\" like an earlier one; give each its own name")));
        }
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
