//! Reading users' files, and saying what is wrong with them.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

const LARGEST_TEXT_FILE: u64 = 64 << 20; // bytes

/// Something that the user gave cannot be used. The message names the file, the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct InputError {
    place: String,
    cause: String,
    /// The keys that lead to the value of a scenario that is at fault, joined by dots.
    pub(crate) key: Option<String>,
}

impl InputError {
    pub(crate) fn new(place: impl Display, cause: impl Display) -> Self {
        Self { place: place.to_string(), cause: cause.to_string(), key: None }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }
}

/// A whole UTF-8 file, less its byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    let text = String::from_utf8(read_bytes(path, LARGEST_TEXT_FILE)?)
        .map_err(|_| InputError::new(path.display(), "it is not UTF-8 text; save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// A whole file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    let cause = match std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 <= limit => return Ok(bytes),
        Ok(_) => format!("it is larger than the limit of {} MB", limit >> 20),
        Err(error) => format!("cannot read it: {error}"),
    };
    Err(InputError::new(path.display(), cause))
}

/// Whether the name ends in a dot and `extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Each line, trimmed, with its number from 1. In a text with no line feeds, they end in carriage returns.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let end = if text.trim_end().contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split_terminator(end).map(str::trim))
}

/// The line and column of a byte offset, counting from 1.
pub(crate) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    (before.matches('\n').count() + 1, before.chars().rev().take_while(|&letter| letter != '\n').count() + 1)
}

/// What to write in place of a word that is not one of `known`: the nearest of them, or else all.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// The share of its letters that a misspelt word has right, at least.
    const LEAST_LIKENESS: f64 = 0.6;
    /// Comparing two words takes memory for the product of their lengths.
    const MOST_LETTERS: usize = 200;
    let start = |text: &str| String::from_iter(text.chars().take(MOST_LETTERS)).to_lowercase();
    let (word, known) = (start(word), Vec::from_iter(known));
    let likenesses = known.iter().map(|other| (other, strsim::normalized_damerau_levenshtein(&word, &start(other))));
    match likenesses.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((nearest, likeness)) if likeness >= LEAST_LIKENESS => format!("did you mean `{nearest}`?"),
        Some(_) => format!("the choices are `{}`", known.join("`, `")),
        None => "there are none to choose from".into(),
    }
}

/// The start of a long text, for quoting in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let start = text.chars().take(LONGEST).flat_map(char::escape_debug).collect::<String>();
    if text.chars().nth(LONGEST).is_some() { start + "…" } else { start }
}
