//! The grid maps of the Moving AI Lab.
//!
//! Sturtevant, "Benchmarks for grid-based pathfinding", IEEE Transactions on Computational Intelligence and AI in
//! Games 4(2), 2012.

use crate::input::{InputError, excerpt, numbered_lines, read_text};
use crate::scenario::cells::Cells;
use crate::scenario::field::Field;
use crate::scenario::plan::Plan;
use std::path::Path;

const LONGEST_SIDE: u32 = 8000; // cells

pub(super) fn read(path: &Path, world: &Field<'_>) -> Result<Plan, InputError> {
    let cell = world.optional("cell", |cell| cell.number(0.01..=100.0, "m"))?.unwrap_or(1.0);
    let cells = read_cells(path, &read_text(path)?)?;
    if !cells.is_free.contains(&true) {
        return Err(InputError::new(path.display(), "the map has no free cell (`.`, `G` or `S`)"));
    }
    Plan::of_cells(&cells, cell)
        .map_err(|cause| InputError::new(path.display(), format!("the map {cause}; lower `world.cell`")))
}

fn refusal(path: &Path, line: usize, cause: String) -> InputError {
    InputError::new(format!("{}:{line}", path.display()), cause)
}

fn read_header<'a>(path: &Path, lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<[u32; 2], InputError> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            value.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side)).ok_or_else(|| {
                let value = excerpt(value.trim());
                refusal(
                    path,
                    number,
                    format!("{key} is `{value}`, but must be a whole number from 1 to {LONGEST_SIDE}"),
                )
            })
        };
        match (key.to_lowercase().as_str(), width, height) {
            ("type", ..) => {}
            ("width", ..) => width = Some(side()?),
            ("height", ..) => height = Some(side()?),
            ("map", Some(width), Some(height)) => return Ok([width, height]),
            ("map", ..) => return Err(refusal(path, number, "`height` and `width` must come before `map`".into())),
            _ => {
                let found = excerpt(line);
                return Err(refusal(
                    path,
                    number,
                    format!("expected `type`, `height`, `width` or `map`, but found `{found}`"),
                ));
            }
        }
    }
    Err(InputError::new(path.display(), "it ends before the line `map`, so it is no Moving AI map"))
}

fn read_cells(path: &Path, text: &str) -> Result<Cells, InputError> {
    let mut lines = numbered_lines(text).filter(|(_, line)| !line.is_empty());
    let [width, height] = read_header(path, &mut lines)?.map(|side| side as usize);
    let mut rows = Vec::new();
    for (number, line) in lines {
        if rows.len() == height {
            return Err(refusal(path, number, format!("this is row {}, but the height is {height}", height + 1)));
        }
        let is_free = |(column, letter): (usize, char)| match letter.to_ascii_uppercase() {
            '.' | 'G' | 'S' => Ok(true),
            '@' | 'O' | 'T' | 'W' => Ok(false),
            _ => Err(InputError::new(
                format!("{}:{number}:{}", path.display(), column + 1),
                format!("{letter:?} is no kind of cell; `.`, `G` and `S` are free, and `@`, `O`, `T` and `W` block"),
            )),
        };
        let row = line.chars().enumerate().map(is_free).collect::<Result<Vec<_>, _>>()?;
        if row.len() != width {
            return Err(refusal(path, number, format!("this row has {} cells, but the width is {width}", row.len())));
        }
        rows.push(row);
    }
    if rows.len() < height {
        return Err(InputError::new(
            path.display(),
            format!("it ends after {} rows, but the height is {height}", rows.len()),
        ));
    }
    // The first row is the northernmost.
    rows.reverse();
    Ok(Cells { width, is_free: rows.concat() })
}
