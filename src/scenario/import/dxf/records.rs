//! DXF's syntax: groups of a code and a value, each on its own line.
//!
//! Values are read only when they are asked for, so nothing that a floor plan has no use for can refuse a drawing.

use crate::input::{excerpt, numbered_lines};
use glam::{DVec2, DVec3};

/// Why a drawing cannot be read, and at which line.
pub(super) struct Fault {
    pub line: usize,
    pub cause: String,
}

pub(super) struct Group<'a> {
    code: i16,
    value: &'a str,
    /// Of the value.
    line: u32,
}

/// Up to the end-of-file mark, less comments.
pub(super) fn groups(text: &str) -> Result<Vec<Group<'_>>, Fault> {
    const COMMENT: i16 = 999;
    let (mut groups, mut lines) = (Vec::new(), numbered_lines(text));
    while let Some((line, code)) = lines.find(|(_, code)| !code.is_empty()) {
        let code = code.parse().map_err(|_| {
            let follows_a_blank = groups.last().is_some_and(|last: &Group<'_>| last.value.is_empty());
            let hint = if follows_a_blank { "; a blank line after a code counts as its value" } else { "" };
            let cause =
                format!("expected a DXF group code, which is a whole number, but found `{}`{hint}", excerpt(code));
            Fault { line, cause }
        })?;
        match lines.next() {
            None => break,
            Some((_, "EOF")) if code == 0 => break,
            Some((line, name)) if code == 0 && name != "SECTION" && name.eq_ignore_ascii_case("SECTION") => {
                return Err(Fault {
                    line,
                    cause: format!("`{name}` must be in upper case, as all of DXF's own words"),
                });
            }
            Some(_) if code == COMMENT => {}
            Some((line, value)) => groups.push(Group { code, value, line: line as u32 }),
        }
    }
    Ok(groups)
}

/// A run of one or more groups: an entity, an entry of a table, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(&'a [Group<'a>]);

impl<'a> Record<'a> {
    /// A polyline's vertices are part of it.
    pub fn all(groups: &'a [Group<'a>]) -> impl Iterator<Item = Self> {
        groups.chunk_by(|_, next| next.code != 0 || next.value == "VERTEX").map(Self)
    }

    /// Its first value, such as `CIRCLE`.
    pub fn kind(self) -> &'a str {
        self.0[0].value
    }

    pub fn line(self) -> usize {
        self.0[0].line as usize
    }

    pub fn fault(self, cause: String) -> Fault {
        Fault { line: self.line(), cause }
    }

    /// The runs that each begin with `code`.
    pub fn parts(self, code: i16) -> impl Iterator<Item = Self> {
        self.0.chunk_by(move |_, next| next.code != code).filter(move |run| run[0].code == code).map(Self)
    }

    /// Up to where `code` next comes.
    pub fn before(self, code: i16) -> Self {
        Self(self.0.chunk_by(|_, next| next.code != code).next().unwrap_or(self.0))
    }

    pub fn texts(self, code: i16) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |group| group.code == code).map(|group| group.value)
    }

    pub fn text(self, code: i16) -> &'a str {
        self.texts(code).next().unwrap_or_default()
    }

    /// Makes sure that the methods below will pass over no coordinate, length or angle.
    pub fn check_numbers(self) -> Result<(), Fault> {
        let mut numbers = self.0.iter().filter(|group| matches!(group.code, 10..=59 | 210..=239));
        numbers.find(|group| !group.value.parse().is_ok_and(f64::is_finite)).map_or(Ok(()), |group| {
            let cause =
                format!("this {} has `{}` where a number such as 1.5 belongs", self.kind(), excerpt(group.value));
            Err(Fault { line: group.line as usize, cause })
        })
    }

    pub fn numbers(self, code: i16) -> impl Iterator<Item = f64> {
        self.texts(code).filter_map(|text| text.parse().ok())
    }

    pub fn number_or(self, code: i16, default: f64) -> f64 {
        self.numbers(code).next().unwrap_or(default)
    }

    pub fn number(self, code: i16) -> f64 {
        self.number_or(code, 0.0)
    }

    pub fn integer(self, code: i16) -> i32 {
        self.number(code) as i32
    }

    /// `code` is that of its x.
    pub fn point(self, code: i16) -> DVec2 {
        DVec2::new(self.number(code), self.number(code + 10))
    }

    /// The normal of the plane in which an entity lies.
    pub fn normal(self) -> DVec3 {
        self.point(210).extend(self.number_or(230, 1.0)).normalize_or(DVec3::Z)
    }
}
