//! Reads trajectories from rows of text: PedPy's, Jülich's, ETH's and UCY's, and CSV as spreadsheets save it.

use super::tracks::{Sample, Samples};
use super::{Columns, Reading, Trajectories, hints};
use crate::input::{InputError, excerpt};
use glam::DVec2;
use std::io::Read;
use std::path::Path;

/// In the order in which they are tried. A blank stands for any run of white space.
const SEPARATORS: [u8; 5] = *b";\t| ,";
/// So many rows show which column is which.
const SAMPLED_ROWS: usize = 20_000;
const MISSING: [&str; 6] = ["", "nan", "na", "n/a", "null", "#n/a"];

/// Splits lines at one separator.
struct Splitter {
    separator: u8,
    fields: csv::StringRecord,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        Self { separator, fields: csv::StringRecord::new() }
    }

    fn split(&mut self, line: &str) -> &csv::StringRecord {
        self.fields.clear();
        match self.separator {
            b' ' => line.split_whitespace().for_each(|field| self.fields.push_field(field.trim_matches('"'))),
            separator if line.contains('"') => {
                let mut reader = csv::ReaderBuilder::new();
                let mut reader =
                    reader.delimiter(separator).has_headers(false).buffer_capacity(256).from_reader(line.as_bytes());
                drop(reader.read_record(&mut self.fields));
                self.fields.trim();
            }
            separator => line.split(char::from(separator)).for_each(|field| self.fields.push_field(field.trim())),
        }
        &self.fields
    }

    /// The one under which a line is a row of data, if there is one. Its id may be text.
    fn of_row(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().map(Self::new).find_map(|mut splitter| {
            let fields = Vec::from_iter(splitter.split(line).iter().filter(|field| !field.is_empty()));
            let numbers = fields.iter().filter(|field| number(field).is_some()).count();
            let words = fields.len() - numbers;
            let is_row = fields.len() >= 4 && numbers >= 3 && (splitter.separator != b' ' || words <= numbers / 3);
            is_row.then_some(splitter)
        })
    }
}

/// With a decimal point or a decimal comma.
fn number(field: &str) -> Option<f64> {
    let with_comma = || field.replacen(',', ".", 1).parse().ok().filter(|_| !field.ends_with(','));
    field.parse().ok().or_else(with_comma).filter(|number: &f64| number.is_finite())
}

fn is_comment(line: &str) -> bool {
    line.trim_start_matches(['"', ' ', '\t']).starts_with(['#', '%']) || line.starts_with("//")
}

fn is_blank(line: &str) -> bool {
    line.bytes().all(|it| it == b'"' || SEPARATORS.contains(&it))
}

/// Each with its number. They may end in any of the three ways.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !is_blank(line))
}

pub(super) fn read(path: &Path, reading: &Reading) -> Result<Trajectories, InputError> {
    let (refuse, mut text) = (|cause: String| InputError::new(path.display(), cause), String::new());
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let decoder = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
    let read = std::fs::File::open(path).and_then(|file| decoder.build(file).read_to_string(&mut text));
    read.map_err(|error| refuse(format!("cannot read it: {error}")))?;

    let rows = || lines(&text).filter(|(_, line)| !is_comment(line));
    let (first, mut splitter) = first_row(rows()).ok_or_else(|| {
        refuse("it has no rows of trajectories, which need an id, a frame, x and y, such as `1 0 2.5 3.0`".into())
    })?;
    let above = Vec::from_iter(lines(&text).take_while(|&(number, _)| number < first).map(|(_, line)| line));
    let header = above.iter().rev().find_map(|line| Some((*line, header_of(line, splitter.separator)?)));
    let rows = || rows().filter(|&(number, line)| number >= first && header.is_none_or(|(header, _)| header != line));

    let mut notes = Vec::new();
    let columns = match reading.columns.or(header.map(|(_, columns)| columns)) {
        Some(columns) => Ok(columns),
        None if let Some(header) = above.last().filter(|line| is_strange_header(line, &mut splitter)) => {
            Err(format!("not all names in `{}` are known to it", excerpt(header.trim())))
        }
        None => {
            let numbers = |(_, line)| splitter.split(line).iter().filter(|it| !it.is_empty()).map(number).collect();
            Columns::inferred(&Vec::from_iter(rows().take(SAMPLED_ROWS).filter_map(numbers))).map(|(columns, names)| {
                notes.push(format!("it has no header, and its rows make sense as {names}; if not, give --columns"));
                columns
            })
        }
    };
    let mut choose = |what: &str, given: Option<f64>, said: Option<f64>| {
        let differs = given.zip(said).is_some_and(|(given, said)| given != said);
        notes.extend(differs.then(|| format!("it gives another {what} than you do; yours counts")));
        given.or(said)
    };
    if header.is_some_and(|(line, _)| hints::has_two_units(line)) {
        return Err(refuse("its x and its y are in different units; convert one of them".into()));
    }
    let unit = choose("unit", reading.unit, above.iter().rev().find_map(|line| hints::unit(line)));
    let rate = choose("frame rate", reading.frame_rate, above.iter().find_map(|line| hints::frame_rate(line)));
    // A header that it cannot read may well have times, so the rate is asked for only after the columns.
    let has_header = above.last().is_some_and(|line| is_strange_header(line, &mut splitter));
    let lacks_rate = rate.is_none() && columns.as_ref().map_or(!has_header, |columns| columns.time.is_none());
    let (Some(unit), &Ok(columns), false) = (unit, &columns, lacks_rate) else {
        return Err(hints::ask(path, unit.is_none(), lacks_rate, columns.err()));
    };

    let place = |line| format!("{}:{line}", path.display());
    let mut table = Table { columns, samples: Samples::default(), marks: [None; 2], times: None, gaps: 0 };
    for (number, line) in rows() {
        match splitter.split(line) {
            fields if is_summary(fields) => notes.push(format!("line {number} sums up the others, and is left out")),
            fields => table.add(number, fields).map_err(|cause| InputError::new(place(number), cause))?,
        }
    }
    notes.extend((table.gaps > 0).then(|| format!("rows with no position are left out: {}", table.gaps)));
    let rate = columns.frame.and(rate.or_else(|| table.rate_of_times()));
    if columns.frame.is_some() && rate.is_none() {
        return Err(hints::ask(path, false, true, None));
    }
    let tracks = table.samples.into_tracks(path, unit, rate, &place, &mut notes)?;
    Ok(Trajectories { tracks, walls: None, notes })
}

/// The number of its line. Rows just before the first sound one that only lack a cell count too, and are no title.
fn first_row<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Option<(usize, Splitter)> {
    let lines = Vec::from_iter(lines.take(1000));
    let (sound, mut splitter) = (0..lines.len()).find_map(|it| Some((it, Splitter::of_row(lines[it].1)?)))?;
    let width = splitter.split(lines[sound].1).len();
    let lacks_a_cell = |(_, line): &&(usize, &str)| {
        let fields = splitter.split(line);
        let numbers = fields.iter().filter_map(number).count();
        fields.len() == width && numbers >= 2 && fields.iter().filter(|field| !field.is_empty()).count() <= numbers + 1
    };
    let (first, _) = lines[..sound].iter().rev().take_while(lacks_a_cell).last().unwrap_or(&lines[sound]);
    Some((*first, splitter))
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
fn is_strange_header(line: &str, splitter: &mut Splitter) -> bool {
    let fields = splitter.split(line);
    let names = |axis: &str| {
        let mut words = fields.iter().flat_map(|field| field.split(|letter: char| !letter.is_alphanumeric()));
        words.any(|word| word.eq_ignore_ascii_case(axis))
    };
    fields.len() >= 4 && names("x") && names("y") && fields.iter().all(|field| number(field).is_none())
}

fn is_summary(fields: &csv::StringRecord) -> bool {
    let first = fields.get(0).unwrap_or_default().trim_end_matches(':');
    ["total", "sum", "mean", "average"].iter().any(|word| word.eq_ignore_ascii_case(first))
}

struct Table {
    columns: Columns,
    samples: Samples,
    /// The first lines with a decimal point, and with a comma.
    marks: [Option<usize>; 2],
    /// The first and the last frame, each with its time, if there are both columns.
    times: Option<[(f64, f64); 2]>,
    gaps: usize,
}

impl Table {
    fn add(&mut self, line: usize, fields: &csv::StringRecord) -> Result<(), String> {
        let Columns { id, frame, time, x, y } = self.columns;
        let field = |column: usize, name: &str| {
            fields
                .get(column)
                .ok_or_else(|| format!("it ends after column {}, but {name} is in column {}", fields.len(), column + 1))
        };
        let value = |column, name| {
            let text = field(column, name)?;
            number(text).ok_or_else(|| format!("{name} is \"{}\", but must be a number", excerpt(text)))
        };
        let coordinates = [field(x, "x")?, field(y, "y")?];
        let frame = frame.map(|column| value(column, "the frame")).transpose()?;
        let time =
            time.map(|column| value(column, "the time")).filter(|it| it.is_ok() || frame.is_none()).transpose()?;
        if coordinates.iter().any(|text| MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))) {
            self.gaps += 1;
            return Ok(());
        }
        for (first, mark) in self.marks.iter_mut().zip(['.', ',']) {
            *first = first.or_else(|| coordinates.iter().any(|text| text.contains(mark)).then_some(line));
        }
        if let [Some(point), Some(comma)] = self.marks {
            return Err(format!(
                "line {point} has a point in a number and line {comma} a comma; use one, for decimals alone"
            ));
        }
        if let Some(frame) = frame.filter(|frame| frame.fract() != 0.0 || *frame < 0.0) {
            return Err(format!(
                "the frame is {frame}, but must be a whole number from 0; for seconds, give --columns with `time`"
            ));
        }
        if let Some(now) = frame.zip(time) {
            let [first, last] = self.times.get_or_insert([now; 2]);
            (*first, *last) = (if now.0 < first.0 { now } else { *first }, if now.0 > last.0 { now } else { *last });
        }
        let name = Some(field(id, "the id")?).filter(|name| !name.is_empty()).ok_or("it has no id")?;
        let (at, person) = (DVec2::new(value(x, "x")?, value(y, "y")?), self.samples.person(name));
        self.samples.all.push(Sample { person, when: frame.or(time).unwrap_or_default(), at, place: line });
        Ok(())
    }

    fn rate_of_times(&self) -> Option<f64> {
        let [first, last] = self.times?;
        Some(((last.0 - first.0) / (last.1 - first.1) * 1e4).round() / 1e4).filter(|rate| (1e-3..=1e4).contains(rate))
    }
}
