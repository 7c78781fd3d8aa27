//! Polygons in well-known text.
//!
//! The `wkt` crate is not used: its errors have no place, and it drops whatever follows the first geometry.

use super::field::LARGEST_COORDINATE;
use crate::input::{excerpt, line_and_column};
use geo::{Coord, LineString, Polygon};

const DEEPEST_NESTING: usize = 16;

#[derive(Debug)]
pub(crate) struct WktError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

/// Every polygon of one or more geometries, without Z and M values, and with their rings closed.
pub(crate) fn parse(text: &str) -> Result<Vec<Polygon>, WktError> {
    let mut parser = Parser { text, rest: text, polygons: Vec::new() };
    loop {
        parser.geometry(0)?;
        let _ = parser.accept(";") || parser.accept(",");
        if parser.peek().is_empty() {
            return Ok(parser.polygons);
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    polygons: Vec<Polygon>,
}

impl<'a> Parser<'a> {
    /// The next mark, word or number; empty at the end.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let ends_token = |letter: char| letter.is_whitespace() || "(),;".contains(letter);
        &self.rest[..self.rest.find(ends_token).map_or(self.rest.len(), |end| end.max(1))]
    }

    fn advance(&mut self) {
        let length = self.peek().len();
        self.rest = &self.rest[length..];
    }

    fn accept(&mut self, token: &str) -> bool {
        let matches = self.peek().eq_ignore_ascii_case(token);
        if matches {
            self.advance();
        }
        matches
    }

    fn error(&self, cause: String) -> WktError {
        let (line, column) = line_and_column(self.text, self.text.len() - self.rest.len());
        WktError { line, column, cause }
    }

    fn expected(&mut self, wanted: &str) -> WktError {
        let cause = match self.peek() {
            "" => format!("expected {wanted}, but the text ends"),
            found => format!("expected {wanted}, but found `{}`", excerpt(found)),
        };
        self.error(cause)
    }

    /// `EMPTY`, or items in brackets with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, WktError>) -> Result<Vec<T>, WktError> {
        if self.accept("EMPTY") {
            return Ok(Vec::new());
        }
        if !self.accept("(") {
            return Err(self.expected("`(`"));
        }
        let mut items = vec![item(self)?];
        while !self.accept(")") {
            if !self.accept(",") {
                return Err(self.expected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn geometry(&mut self, depth: usize) -> Result<(), WktError> {
        if depth > DEEPEST_NESTING {
            return Err(self.error(format!("collections are nested more than {DEEPEST_NESTING} deep")));
        }
        // PostGIS puts the coordinate system first.
        if self.peek().to_ascii_uppercase().starts_with("SRID=") {
            self.advance();
            self.accept(";");
        }
        let keyword = self.peek().to_ascii_uppercase();
        let kind = keyword.trim_end_matches(['Z', 'M']);
        if !["POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION"].contains(&kind) {
            return Err(self.expected("POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION"));
        }
        self.advance();
        let _ = self.accept("Z") || self.accept("M") || self.accept("ZM");
        match kind {
            "POLYGON" => self.polygon(),
            "MULTIPOLYGON" => self.list(Self::polygon).map(drop),
            _ => self.list(|parser| parser.geometry(depth + 1)).map(drop),
        }
    }

    fn polygon(&mut self) -> Result<(), WktError> {
        let mut rings = self.list(Self::ring)?.into_iter();
        if let Some(outline) = rings.next() {
            self.polygons.push(Polygon::new(outline, rings.collect()));
        }
        Ok(())
    }

    fn ring(&mut self) -> Result<LineString, WktError> {
        self.peek();
        let (start, mut dimensions) = (self.rest, None);
        let mut ring = LineString::new(self.list(|parser| parser.point(&mut dimensions))?);
        ring.close();
        if ring.0.len() < 4 {
            self.rest = start;
            return Err(self.error("this ring has fewer than three corners".into()));
        }
        Ok(ring)
    }

    /// All points of a ring have as many numbers as its first, which shows up a lost or a decimal comma.
    fn point(&mut self, dimensions: &mut Option<usize>) -> Result<Coord, WktError> {
        let point = Coord { x: self.number("x")?, y: self.number("y (a point is `x y`, with decimal points)")? };
        let mut count = 2;
        while count < dimensions.unwrap_or(4) && self.peek().parse::<f64>().is_ok() {
            self.advance();
            count += 1;
        }
        if count < *dimensions.get_or_insert(count) {
            return Err(self.expected("as many numbers as the ring's first point has"));
        }
        Ok(point)
    }

    fn number(&mut self, name: &str) -> Result<f64, WktError> {
        let number = self.peek().parse().ok().filter(|number: &f64| number.abs() <= LARGEST_COORDINATE);
        let number = number.ok_or_else(|| self.expected(&format!("a coordinate for {name}")))?;
        self.advance();
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use ::wkt::ToWkt;

    const CLEAN: &str = "POLYGON ((0 0, 4 0, 4 3, 0 0))";

    #[test]
    fn reads_what_the_wkt_crate_writes() {
        let mut random = Random::for_test(1);
        let mut ring = || (0..5).map(|_| (random.share() * 1e7 - 5e6, random.share() * 1e-3)).collect::<LineString>();
        let polygons: Vec<_> =
            (0..20).map(|holes| Polygon::new(ring(), (0..holes % 3).map(|_| ring()).collect())).collect();
        assert_eq!(parse(&geo::MultiPolygon(polygons.clone()).wkt_string()).unwrap(), polygons);
    }

    #[test]
    fn other_spellings_read_like_the_clean_one() {
        for text in [
            "polygon((0 0,4 0,4 3,0 0))",
            "\r\n\r\nPOLYGON (\r\n\t(0 0, 4.0 0, +4 3e0, 0 0)\r\n)\r\n",
            "POLYGON ((0 0, 4 0, 4 3))",
            "POLYGON Z ((0 0 1, 4 0 1, 4 3 2, 0 0 1))",
            "POLYGON ((0 0 1, 4 0 1, 4 3 2, 0 0 1))",
            "PolygonZM ((0 0 1 7, 4 0 1 7, 4 3 2 7, 0 0 1 7))",
            "SRID=25832;MULTIPOLYGON (((0 0, 4 0, 4 3, 0 0)));",
            "GEOMETRYCOLLECTION (POLYGON EMPTY, GEOMETRYCOLLECTION Z (POLYGON ((0 0, 4 0, 4 3, 0 0))))",
        ] {
            assert_eq!(parse(text).unwrap(), parse(CLEAN).unwrap(), "{text}");
        }
        assert_eq!(parse(&format!("{CLEAN}\n{CLEAN}\n")).unwrap().len(), 2);
    }

    #[test]
    fn errors_give_the_place_and_the_cause() {
        for (text, line, column, cause) in [
            ("POLYGON ((0 0, 4 0,\n 4 x, 0 0))", 2, 4, "found `x`"),
            ("POLYGON ((0 0, 4 0 4 3, 0 0))", 1, 20, "expected `,` or `)`"),
            ("POLYGON ((0 0, 4,5 0, 4 3, 0 0))", 1, 17, "decimal points"),
            ("POLYGON ((0 0, 4 0, 4 NaN, 0 0))", 1, 23, "found `NaN`"),
            ("POLYGON ((0 0, 4 0, 4 3", 1, 24, "the text ends"),
            ("POLYGON ((0 0, 4 0, 0 0))", 1, 10, "fewer than three"),
            ("LINESTRING (0 0, 1 1)", 1, 1, "found `LINESTRING`"),
            (&"GEOMETRYCOLLECTION(".repeat(100_000), 1, 324, "nested"),
        ] {
            let error = parse(text).unwrap_err();
            assert!((error.line, error.column) == (line, column) && error.cause.contains(cause), "{error:?}");
        }
    }

    #[test]
    fn every_truncation_is_an_error() {
        assert!((0..CLEAN.len()).all(|end| parse(&CLEAN[..end]).is_err()));
    }
}
