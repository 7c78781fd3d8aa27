//! Where the rows of a table begin, and what the lines above them and the user say of how to read them.

use super::fields::{SEPARATORS, Splitter, is_comment, lines, number};
use super::{Columns, Reading, hints};
use crate::input::{InputError, excerpt};
use std::path::Path;

/// The first row is among so many lines that are no comments.
const SEARCHED_LINES: usize = 1000;
/// So many rows show which column is which.
const SAMPLED_ROWS: usize = 20_000;

pub(super) struct Layout<'a> {
    text: &'a str,
    /// The number of the first row's line, and the lines before it.
    first: usize,
    above: Vec<&'a str>,
    header: Option<(&'a str, Columns)>,
    pub separator: u8,
}

/// All that it takes to read the rows.
pub(super) struct Meaning {
    pub columns: Columns,
    /// In metres.
    pub unit: f64,
    /// It is missing only where there is a column of times.
    pub frame_rate: Option<f64>,
}

impl<'a> Layout<'a> {
    /// None if there are no rows.
    pub fn of(text: &'a str) -> Option<Self> {
        let (first, separator) = first_row(lines(text).filter(|(_, line)| !is_comment(line)))?;
        let above = Vec::from_iter(lines(text).take_while(|&(number, _)| number < first).map(|(_, line)| line));
        let header = above.iter().rev().find_map(|line| Some((*line, header_of(line, separator)?)));
        Some(Self { text, first, above, header, separator })
    }

    /// Each with the number of its line. Tables that were joined have their header again, which is no row.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let is_header = |line| self.header.is_some_and(|(header, _)| header == line);
        lines(self.text).filter(move |&(number, line)| number >= self.first && !is_comment(line) && !is_header(line))
    }

    /// What the user gives counts before what the file says. The error asks for all that neither does.
    pub fn meaning(&self, path: &Path, reading: &Reading, notes: &mut Vec<String>) -> Result<Meaning, InputError> {
        if self.header.is_some_and(|(line, _)| hints::has_two_units(line)) {
            return Err(InputError::new(path.display(), "its x and its y are in different units; convert one of them"));
        }
        let strange_header = self.above.last().filter(|line| is_strange_header(line, self.separator));
        let columns = match (reading.columns.or(self.header.map(|(_, columns)| columns)), strange_header) {
            (Some(columns), _) => Ok(columns),
            (None, Some(header)) => Err(format!("not all names in `{}` are known to it", excerpt(header.trim()))),
            (None, None) => self.infer_columns(notes),
        };
        let mut choose = |what: &str, given: Option<f64>, said: Option<f64>| {
            let differs = given.zip(said).is_some_and(|(given, said)| given != said);
            notes.extend(differs.then(|| format!("it gives another {what} than you do; yours counts")));
            given.or(said)
        };
        let above = || self.above.iter().copied();
        let unit = choose("unit", reading.unit, above().rev().find_map(hints::unit));
        let frame_rate = choose("frame rate", reading.frame_rate, above().find_map(hints::frame_rate));
        // A header that it cannot read may well have times, so the rate is asked for only after the columns.
        let lacks_times = columns.as_ref().map_or(strange_header.is_none(), |columns| columns.time.is_none());
        match (unit, columns, frame_rate.is_none() && lacks_times) {
            (Some(unit), Ok(columns), false) => Ok(Meaning { columns, unit, frame_rate }),
            (unit, columns, lacks_rate) => Err(hints::ask(path, unit.is_none(), lacks_rate, columns.err())),
        }
    }

    fn infer_columns(&self, notes: &mut Vec<String>) -> Result<Columns, String> {
        let mut splitter = Splitter::new(self.separator);
        let numbers = |(_, line)| splitter.split(line).iter().filter(|it| !it.is_empty()).map(number).collect();
        let (columns, names) = Columns::inferred(&Vec::from_iter(self.rows().take(SAMPLED_ROWS).filter_map(numbers)))?;
        notes.push(format!("it has no header, and its rows make sense as {names}; if not, give --columns"));
        Ok(columns)
    }
}

/// The number of its line, and its separator. Rows just before the first sound one that only lack a cell count too, and
/// are no title.
fn first_row<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Option<(usize, u8)> {
    let lines = Vec::from_iter(lines.take(SEARCHED_LINES));
    let (sound, mut splitter) = (0..lines.len()).find_map(|it| Some((it, Splitter::of_row(lines[it].1)?)))?;
    let width = splitter.split(lines[sound].1).len();
    let lacks_a_cell = |(_, line): &&(usize, &str)| {
        let fields = splitter.split(line);
        let numbers = fields.iter().filter_map(number).count();
        fields.len() == width && numbers >= 2 && fields.iter().filter(|field| !field.is_empty()).count() <= numbers + 1
    };
    let (first, _) = lines[..sound].iter().rev().take_while(lacks_a_cell).last().unwrap_or(&lines[sound]);
    Some((*first, splitter.separator))
}

/// A header that is a comment may have other separators than the rows.
fn header_of(line: &str, separator: u8) -> Option<Columns> {
    let line = if is_comment(line) {
        line.trim_start_matches(['#', '%', '/', ' ', '\t'])
    } else {
        line.trim_start_matches(' ')
    };
    [separator].into_iter().chain(SEPARATORS).find_map(|separator| {
        let mut splitter = Splitter::new(separator);
        let is_unit = |name: &&str| separator == b' ' && name.starts_with(['(', '[']);
        Columns::named(splitter.split(line).iter().filter(|name| !is_unit(name)))
    })
}

/// Whether a line names an x and a y, and has no numbers.
fn is_strange_header(line: &str, separator: u8) -> bool {
    let mut splitter = Splitter::new(separator);
    let fields = splitter.split(line);
    let names = |axis: &str| {
        let mut words = fields.iter().flat_map(|field| field.split(|letter: char| !letter.is_alphanumeric()));
        words.any(|word| word.eq_ignore_ascii_case(axis))
    };
    fields.len() >= 4 && names("x") && names("y") && fields.iter().all(|field| number(field).is_none())
}
