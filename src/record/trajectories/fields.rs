//! The lines of a table, and the fields of a line.

use std::io::{Cursor, SeekFrom};

/// In the order in which they are tried. A blank stands for any run of white space.
pub(super) const SEPARATORS: [u8; 5] = *b";\t| ,";

/// Splits lines at one separator.
pub(super) struct Splitter {
    pub separator: u8,
    fields: csv::StringRecord,
    /// For lines with quotes. To build one takes as long as to split dozens of lines, so it is kept.
    reader: Option<csv::Reader<Cursor<Vec<u8>>>>,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        Self { separator, fields: csv::StringRecord::new(), reader: None }
    }

    pub fn split(&mut self, line: &str) -> &csv::StringRecord {
        self.fields.clear();
        match self.separator {
            b' ' => line.split_whitespace().for_each(|field| self.fields.push_field(field.trim_matches('"'))),
            _ if line.contains('"') => self.split_quoted(line),
            separator => line.split(char::from(separator)).for_each(|field| self.fields.push_field(field.trim())),
        }
        &self.fields
    }

    fn split_quoted(&mut self, line: &str) {
        let reader = self.reader.get_or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(self.separator).has_headers(false).flexible(true).from_reader(Cursor::default())
        });
        line.as_bytes().clone_into(reader.get_mut().get_mut());
        // Neither can fail on text that is in memory.
        drop(reader.seek_raw(SeekFrom::Start(0), csv::Position::new()));
        drop(reader.read_record(&mut self.fields));
        self.fields.trim();
    }

    /// The one under which a line is a row of data, if there is one. Its id may be text.
    pub fn of_row(line: &str) -> Option<Self> {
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
pub(super) fn number(field: &str) -> Option<f64> {
    let with_comma = || field.replacen(',', ".", 1).parse().ok().filter(|_| !field.ends_with(','));
    field.parse().ok().or_else(with_comma).filter(|number: &f64| number.is_finite())
}

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start_matches(['"', ' ', '\t']).starts_with(['#', '%']) || line.starts_with("//")
}

fn is_blank(line: &str) -> bool {
    line.bytes().all(|it| it == b'"' || SEPARATORS.contains(&it))
}

/// Each with its number. They may end in any of the three ways.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !is_blank(line))
}

/// Whether it ends in a row that has no line end.
pub(super) fn ends_abruptly(text: &str) -> bool {
    text.rsplit(['\n', '\r']).next().is_some_and(|last| !is_blank(last) && !is_comment(last))
}
