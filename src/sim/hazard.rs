//! Hazards, such as a fire. One kills those whom it catches, and then acts as a shut door: people get out of its
//! reach, and routes go round.

use super::geometry::{Area, Segment, to_coord};
use super::world::World;
use geo::{MultiPolygon, Polygon};
use glam::Vec2;
use std::f32::consts::TAU;

pub(crate) struct Hazard {
    pub at: Vec2,
    /// The radius that kills, in metres, and the ground within it that no wall shields.
    pub inner: f32,
    pub deadly: Area,
    /// In seconds; it may be infinite.
    pub lasts: f64,
}

/// How far people keep from a hazard: to where ((d − inner) / (outer − inner)) ^ intensity is a quarter.
///
/// The profile is from Banerjee, Abukmail and Kraemer, "Layered Intelligence for Agent-based Crowd Simulation", 2009.
pub(crate) fn shunned_radius(inner: f64, outer: f64, intensity: f64) -> f64 {
    inner + (outer - inner) * 0.25_f64.powf(intensity.recip())
}

/// The ground within `radius` that can be seen from `centre`.
pub(crate) fn exposed_ground(world: &World, centre: Vec2, radius: f32) -> MultiPolygon {
    const RAYS: u8 = 48;
    /// It reaches this far into a wall, in metres, so that no sliver of floor is left along it.
    const OVERLAP: f32 = 0.02;
    let walls = Vec::from_iter(world.walls.within(centre, radius));
    let corner = |ray: u8| {
        let along = Vec2::from_angle(TAU * f32::from(ray) / f32::from(RAYS));
        let hit = walls.iter().filter(|wall| wall.crosses(Segment::new(centre, centre + along * radius)));
        let reach = hit.map(|wall| (wall.start - centre).perp_dot(wall.along()) / along.perp_dot(wall.along()));
        to_coord(centre + along * reach.fold(radius, |nearest, reach| nearest.min(reach.max(0.0) + OVERLAP)))
    };
    Polygon::new((0..RAYS).map(corner).collect(), Vec::new()).into()
}
