//! The path problems of a Moving AI `.scen` file.

use super::find_footing;
use crate::input::{InputError, excerpt, numbered_lines, read_text};
use crate::sim::world::World;
use glam::{DVec2, Vec2};
use std::path::Path;

pub(crate) struct Problem {
    pub from: Vec2,
    pub to: Vec2,
    /// The published length, in cells.
    pub optimum: f64,
}

/// `cell` is the side of the map's cells, in metres.
pub(crate) fn read(path: &Path, world: &World, cell: f64) -> Result<Vec<Problem>, InputError> {
    let text = read_text(path)?;
    let lines = numbered_lines(&text);
    let rows = lines.filter(|(_, line)| !line.is_empty() && !line.to_ascii_lowercase().starts_with("version"));
    let read = |(number, line)| {
        read_problem(line, world, cell).map_err(|cause| InputError::new(format!("{}:{number}", path.display()), cause))
    };
    let problems: Vec<Problem> = rows.map(read).collect::<Result<_, _>>()?;
    if problems.is_empty() {
        return Err(InputError::new(path.display(), "it holds no problems"));
    }
    Ok(problems)
}

fn read_problem(line: &str, world: &World, cell: f64) -> Result<Problem, String> {
    // The map's name may hold spaces, so the columns are counted from the end.
    let numbers = line.split_whitespace().rev().take(7).map_while(|word| word.parse::<f64>().ok());
    let Ok([optimum, to_y, to_x, from_y, from_x, height, width]) = <[f64; 7]>::try_from(Vec::from_iter(numbers)) else {
        let columns = "bucket, map, width, height, start x and y, goal x and y, and length";
        return Err(format!("`{}` is no problem; its columns must be {columns}", excerpt(line)));
    };
    if (world.origin + world.bounds.max.as_dvec2()).cmpgt(DVec2::new(width, height) * cell + 0.01).any() {
        return Err(format!("it is for a map of {width} by {height} cells, but this one is larger"));
    }
    // Rows count from the north.
    let middle = |end, x: f64, y: f64| {
        let footing = find_footing(DVec2::new(x + 0.5, height - y - 0.5) * cell, world);
        footing.map_err(|_| format!("its {end}, in column {x} of row {y}, is no open cell; is it for another map?"))
    };
    Ok(Problem { from: middle("start", from_x, from_y)?, to: middle("goal", to_x, to_y)?, optimum })
}
