//! The paths of a run among its walls, as SVG.

use super::lab::Run;
use crate::analysis::plots::{colour, page};
use crate::sim::geometry::to_vec2;
use geo::BooleanOps;
use glam::Vec2;
use plotters::prelude::*;

/// In pixels.
const LARGEST: Vec2 = Vec2::new(460.0, 340.0);
const MARGIN: f32 = 10.0;
/// More would hide each other, and make the report large.
const MOST_PATHS: usize = 80;
const MOST_POINTS: usize = 100;
/// More are drawn fainter.
const FEW_PATHS: usize = 30;

/// To scale. The colour is that of the exit that someone took, or else of their crowd. A dot marks each end.
pub(super) fn svg(run: &Run) -> anyhow::Result<String> {
    let (bounds, origin) = (run.world.bounds, run.world.origin.as_vec2());
    let scale = (LARGEST / bounds.size()).min_element();
    let pixel = |at: Vec2| {
        let from_corner = Vec2::new(at.x - bounds.min.x, bounds.max.y - at.y);
        (from_corner * scale + MARGIN).round().as_ivec2().into()
    };
    page((bounds.size() * scale + 2.0 * MARGIN).ceil().as_uvec2().into(), |page| {
        let has_crowds = run.tracks.iter().any(|track| track.crowd > 0);
        for track in run.tracks.iter().step_by(run.tracks.len().div_ceil(MOST_PATHS)) {
            let kind = if has_crowds { track.crowd.into() } else { track.exit.unwrap_or_default() };
            let points = track.points.iter().step_by(track.points.len().div_ceil(MOST_POINTS)).copied();
            let mut points = Vec::from_iter(points.chain([track.last()]).map(|at| pixel(at - origin)));
            points.dedup();
            let colour = colour(kind);
            page.draw(&PathElement::new(points, colour.mix(if run.tracks.len() > FEW_PATHS { 0.45 } else { 0.9 })))?;
            page.draw(&Circle::new(pixel(track.last() - origin), 2, colour.filled()))?;
        }
        for ring in run.world.floor.rings() {
            let corners = Vec::from_iter(ring.coords().map(|&corner| pixel(to_vec2(corner))));
            page.draw(&PathElement::new(corners, BLACK.stroke_width(2)))?;
        }
        Ok(())
    })
}
