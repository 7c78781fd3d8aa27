//! Users' polygons, checked and merged into clean shapes in the engine's coordinates.

use geo::buffer::{Buffer, BufferStyle, LineCap, LineJoin};
use geo::line_intersection::{LineIntersection, line_intersection};
use geo::orient::{Direction, Orient};
use geo::{
    Area, BooleanOps, Coord, CoordsIter, Line, LineString, MultiLineString, MultiPolygon, Polygon, Translate,
    unary_union,
};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use std::f64::consts::{PI, TAU};

/// Shapes closer together than twice this, in metres, touch: the gap is rounding and not a wall.
const HAIRLINE: f64 = 0.0002;

/// The union of `polygons`, which may overlap, touch and wind either way, measured from `origin`.
/// A ring that crosses itself is an error, which is the point where it does.
pub(super) fn merge(polygons: &[Polygon], origin: DVec2) -> Result<MultiPolygon, DVec2> {
    let mut parts = Vec::new();
    for polygon in polygons {
        let polygon = polygon.translate(-origin.x, -origin.y);
        let filled = |ring: &LineString| match self_crossing(ring) {
            Some(point) => Err(origin + DVec2::new(point.x, point.y)),
            None => Ok(Polygon::new(ring.clone(), Vec::new()).orient(Direction::Default)),
        };
        let outline = filled(polygon.exterior())?;
        let holes = polygon.interiors().iter().map(filled).collect::<Result<Vec<_>, _>>()?;
        parts.extend(outline.difference(&union(&holes)));
    }
    let whole = union(&parts);
    Ok(if polygons.len() > 1 { grow(&grow(&whole, HAIRLINE), -HAIRLINE) } else { whole })
}

/// `unary_union` takes its winding from the first ring, so one with no area must not be among them.
pub(crate) fn union<'a>(polygons: impl IntoIterator<Item = &'a Polygon>) -> MultiPolygon {
    unary_union(polygons.into_iter().filter(|polygon| polygon.signed_area() > 0.0))
}

/// Moves the outline outwards, or inwards if `distance` is negative, and keeps corners sharp.
pub(crate) fn grow(shape: &MultiPolygon, distance: f64) -> MultiPolygon {
    shape.buffer_with_style(BufferStyle::new(distance).line_join(LineJoin::Miter(0.5)))
}

/// What a pen of this width covers, with sharp corners and square ends.
pub(crate) fn thicken<'a>(strokes: impl IntoIterator<Item = &'a Vec<DVec2>>, width: f64) -> MultiPolygon {
    let line = |stroke: &Vec<DVec2>| stroke.iter().map(DVec2::to_array).collect::<LineString>();
    let style = BufferStyle::new(0.5 * width).line_join(LineJoin::Miter(0.5)).line_cap(LineCap::Square);
    strokes.into_iter().map(line).collect::<MultiLineString>().buffer_with_style(style)
}

/// A polygon with these corners, counter-clockwise whichever way they run.
pub(crate) fn polygon(corners: impl IntoIterator<Item = DVec2>) -> Polygon {
    Polygon::new(corners.into_iter().map(<[f64; 2]>::from).collect(), Vec::new()).orient(Direction::Default)
}

/// The rectangle between two opposite corners.
pub(crate) fn rectangle(a: DVec2, b: DVec2) -> Polygon {
    polygon([a, a.with_x(b.x), b, a.with_y(b.y)])
}

/// The ends of the chords that stand for an arc, which sweeps counter-clockwise from the angle `start`, in radians.
pub(super) fn arc(centre: DVec2, radius: f64, start: f64, sweep: f64, radius_in_metres: f64) -> Vec<DVec2> {
    /// How far a chord may stray from the arc, in metres, and the least and most that it turns.
    const SAG: f64 = 0.005;
    const TURNS: (f64, f64) = (PI / 180.0, PI / 8.0);
    let turn = (8.0 * SAG / radius_in_metres.abs()).sqrt().clamp(TURNS.0, TURNS.1);
    let chords = ((sweep.abs() / turn).ceil() as usize).max(1);
    (0..=chords).map(|end| centre + DVec2::from_angle(start + sweep * end as f64 / chords as f64) * radius).collect()
}

pub(crate) fn circle(centre: DVec2, radius: f64) -> Polygon {
    polygon(arc(centre, radius, 0.0, TAU, radius).into_iter().skip(1))
}

/// A key under which to find a shape that is written again.
pub(super) fn corner_bits(shape: &MultiPolygon) -> Vec<[u64; 2]> {
    shape.coords_iter().map(|corner| [corner.x, corner.y].map(f64::to_bits)).collect()
}

fn self_crossing(ring: &LineString) -> Option<Coord> {
    let sides: Vec<Line> = ring.lines().filter(|side| side.start != side.end).collect();
    let entry = |(number, side): (usize, &Line)| {
        GeomWithData::new(rstar::primitives::Line::new(side.start.x_y(), side.end.x_y()), number)
    };
    let tree = RTree::bulk_load(sides.iter().enumerate().map(entry).collect());
    let mut touch = None;
    for (a, b) in tree.intersection_candidates_with_other_tree(&tree).map(|(a, b)| (a.data, b.data)) {
        if a + 1 >= b || b + 1 - a == sides.len() {
            continue;
        }
        match line_intersection(sides[a], sides[b]) {
            Some(LineIntersection::SinglePoint { intersection, is_proper }) => {
                let is_at_an_end = |side: Line| [side.start, side.end].iter().any(|&end| is_close(end, intersection));
                if is_proper && !is_at_an_end(sides[a]) && !is_at_an_end(sides[b]) {
                    return Some(intersection);
                }
                touch = Some(intersection);
            }
            Some(LineIntersection::Collinear { intersection }) => touch = touch.or(Some(intersection.start)),
            None => {}
        }
    }
    // Where a ring meets itself at a corner, it crosses only if some of it then winds the other way.
    touch.filter(|_| {
        let polygon = Polygon::new(ring.clone(), Vec::new());
        let filled = polygon.union(&MultiPolygon::empty()).unsigned_area();
        (filled - polygon.unsigned_area()).abs() > 1e-4 * filled
    })
}

fn is_close(a: Coord, b: Coord) -> bool {
    (a.x - b.x).hypot(a.y - b.y) < HAIRLINE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(text: &str) -> Result<MultiPolygon, DVec2> {
        merge(&super::super::wkt::parse(text).unwrap(), DVec2::new(1.0, 2.0))
    }

    #[test]
    fn a_ring_that_crosses_itself_is_refused_with_the_point() {
        assert_eq!(merged("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))"), Err(DVec2::splat(2.0)));
        assert_eq!(merged("POLYGON ((0 0, 2 2, 5 5, 5 -1, 2 2, 0 4, 0 0))"), Err(DVec2::splat(2.0)));
    }

    #[test]
    fn rings_may_touch_themselves_and_holes_may_overlap_or_stick_out() {
        for (text, area) in [
            ("POLYGON ((0 0, 2 2, 4 0, 4 4, 2 2, 0 4, 0 0))", 8.0),
            ("POLYGON ((0 0, 0 9, 9 9, 9 0), (1 1, 3 1, 3 3, 1 3), (2 2, 2 4, 4 4, 4 2))", 74.0),
            ("POLYGON ((0 0, 9 0, 9 9, 0 9), (5 5, 6 6, 7 7), (8 1, 11 1, 11 3, 8 3))", 79.0),
        ] {
            assert!((merged(text).unwrap().unsigned_area() - area).abs() < 1e-4, "{text}");
        }
    }

    #[test]
    fn rooms_that_share_part_of_a_slanted_side_become_one() {
        let rooms = merged("MULTIPOLYGON (((0 0, 9 0, 9 3, 0 0)), ((1 0.3333333, 2 0.6666667, 2 5, 1 5)))").unwrap();
        assert_eq!((rooms.0.len(), rooms.0[0].interiors().len()), (1, 0));
    }
}
