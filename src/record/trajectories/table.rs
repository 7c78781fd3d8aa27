//! Reads trajectories from rows of text: PedPy's, Jülich's, ETH's and UCY's, and CSV as spreadsheets save it.

use super::fields::{Splitter, ends_abruptly, number};
use super::layout::{Layout, Meaning};
use super::samples::{Sample, Samples};
use super::{Columns, FRAME_RATES, Reading, Trajectories, hints};
use crate::input::{InputError, excerpt};
use glam::DVec2;
use std::io::Read;
use std::path::Path;

const MISSING: [&str; 6] = ["", "nan", "na", "n/a", "null", "#n/a"];

pub(super) fn read(path: &Path, reading: &Reading) -> Result<Trajectories, InputError> {
    let refuse = |cause: String| InputError::new(path.display(), cause);
    let text = decode(path).map_err(|error| refuse(format!("cannot read it: {error}")))?;
    let layout = Layout::of(&text).ok_or_else(|| {
        refuse("it has no rows of trajectories, which need an id, a frame, x and y, such as `1 0 2.5 3.0`".into())
    })?;
    let (mut notes, mut splitter) = (Vec::new(), Splitter::new(layout.separator));
    let Meaning { columns, unit, frame_rate } = layout.meaning(path, reading, &mut notes)?;

    let place = |line| format!("{}:{line}", path.display());
    let mut table = Table { columns, samples: Samples::default(), marks: [None; 2], times: None, gaps: 0 };
    for (number, line) in layout.rows() {
        match splitter.split(line) {
            fields if is_summary(fields) => notes.push(format!("line {number} sums up the others, and is left out")),
            fields => table.add(number, fields).map_err(|cause| InputError::new(place(number), cause))?,
        }
    }
    notes.extend((table.gaps > 0).then(|| format!("rows with no position are left out: {}", table.gaps)));
    if ends_abruptly(&text) {
        notes.push("its last row has no line end, so it may be cut short; if it is whole, add one".into());
    }
    let rate = columns.frame.and(frame_rate.or_else(|| table.rate_of_times()));
    if columns.frame.is_some() && rate.is_none() {
        return Err(hints::ask(path, false, true, None));
    }
    let tracks = table.samples.into_tracks(path, unit, rate, &place, &mut notes)?;
    Ok(Trajectories { tracks, walls: None, notes })
}

/// As UTF-8, unless a byte-order mark says otherwise.
fn decode(path: &Path) -> std::io::Result<String> {
    let (file, mut text) = (std::fs::File::open(path)?, String::new());
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file).read_to_string(&mut text)?;
    Ok(text)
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
        let Columns { id, frame, time, ticks, x, y } = self.columns;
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
        let time = time.map(|column| value(column, "the time").map(|time| time / ticks));
        let time = time.filter(|it| it.is_ok() || frame.is_none()).transpose()?;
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
        Some(((last.0 - first.0) / (last.1 - first.1) * 1e4).round() / 1e4).filter(|rate| FRAME_RATES.contains(rate))
    }
}
