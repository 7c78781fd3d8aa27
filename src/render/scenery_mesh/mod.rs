//! Triangles for a scenario's ground, walls, exits and obstacles.

mod hazards;
mod obstacles;

use crate::anim::linear;
use crate::scenario::Scenario;
use crate::scenario::scenery::{Obstacle, ObstacleKind, Relief};
use crate::scenario::shapes::{grow, union};
use crate::sim::geometry::Area;
use crate::sim::pace::Zone;
use crate::sim::setup::Setup;
use crate::sim::triangulation::Triangulation;
use bytemuck::{Pod, Zeroable};
use geo::{BooleanOps, BoundingRect, MultiPolygon, Polygon};
use glam::{Vec2, Vec3};
use std::cmp::Ordering;
use std::f32::consts::TAU;

const OUTER_WALL: f64 = 0.2; // m thick
/// The land lies a little below the floor, in metres.
const LAND_HEIGHT: f32 = -0.05;
const LAND: u32 = 0x8d9883;
const PAVING: u32 = 0xaaa59b;
const SLOW_ZONE: u32 = 0xc2a26b;
const FAST_ZONE: u32 = 0x86a9c4;
const SHUNNED: u32 = 0x86a06a;
const LIKED: u32 = 0xd8cba8;
const EXIT: u32 = 0x3fae6a;
const WALL: u32 = 0xe9e6df;
const WALL_TOP: u32 = 0x686c74;
const WOOD: u32 = 0x9c7a55;

/// The pattern that scenery.wgsl lays over a colour.
#[derive(Clone, Copy)]
enum Finish {
    Plain,
    Paving,
    Facade,
    Water,
    Seats,
    /// Unlit, and yellower the lower its second texture coordinate is.
    Flame,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: Vec3,
    normal: Vec3,
    colour: Vec3,
    uv: Vec2,
    finish: u32,
}

#[derive(Default)]
pub(super) struct SceneryMesh {
    pub vertices: Vec<Vertex>,
}

impl SceneryMesh {
    /// From the top down, so that nothing hidden is shaded.
    pub fn ground(scenario: &Scenario) -> Self {
        let (mut mesh, walkable, exits) = (Self::default(), &scenario.scenery.walkable, exits(scenario));
        match &scenario.scenery.level {
            Some(level) => {
                mesh.draped(&exits.intersection(walkable), &level.relief, EXIT);
                let heights = level.mesh.indices.iter().map(|&index| level.mesh.vertices[index as usize].position.z);
                mesh.land(heights.fold(0.0, f32::min) + LAND_HEIGHT);
            }
            None => {
                mesh.flat(&exits.intersection(walkable), 0.0, EXIT, Finish::Plain);
                mesh.paving(walkable.difference(&exits), &scenario.setup);
                mesh.land(LAND_HEIGHT);
            }
        }
        mesh
    }

    /// Just above a level's floor.
    fn draped(&mut self, shape: &MultiPolygon, relief: &Relief, colour: u32) {
        const LIFT: f32 = 0.02; // m
        for corners in Triangulation::plain(shape).iter() {
            let height = relief.height_at(corners.iter().sum::<Vec2>() / 3.0) + LIFT;
            self.triangle(corners.map(|corner| corner.extend(height)), corners, colour, Finish::Plain);
        }
    }

    /// In the colours of the zones of speed, and else of preference. Of two that overlap, the later shows.
    fn paving(&mut self, mut rest: MultiPolygon, setup: &Setup) {
        let zones = setup.zones.all.iter().rev().map(|it| (it, [SLOW_ZONE, FAST_ZONE]));
        let paint = setup.surface.preference.all.iter().rev().map(|it| (it, [SHUNNED, LIKED]));
        for (Zone { shape, factor }, [less, more]) in zones.chain(paint) {
            let colour = match factor.total_cmp(&1.0) {
                Ordering::Less => less,
                Ordering::Equal => PAVING,
                Ordering::Greater => more,
            };
            self.flat(&shape.intersection(&rest), 0.0, colour, Finish::Paving);
            rest = rest.difference(shape);
        }
        self.flat(&rest, 0.0, PAVING, Finish::Paving);
    }

    /// It reaches into the haze of any view, in rings that keep its triangles precise.
    fn land(&mut self, height: f32) {
        const RINGS: [f32; 6] = [0.0, 1e2, 1e3, 1e4, 1e5, 1e6]; // m
        for pair in RINGS.windows(2).rev() {
            self.revolve(Vec3::ZERO, &[(pair[1], height), (pair[0], height)], 4, LAND);
        }
    }

    /// All that casts shadows.
    pub fn solids(scenario: &Scenario) -> Self {
        let (mut mesh, scenery) = (Self::default(), &scenario.scenery);
        if scenery.level.is_none() {
            mesh.walls(scenario);
        }
        for (number, Obstacle { shape, kind, height }) in scenery.obstacles.iter().enumerate() {
            match kind {
                ObstacleKind::Block => mesh.prism(shape, from_the_land(*height), WOOD, WOOD),
                ObstacleKind::Wall => mesh.prism(shape, from_the_land(*height), WALL, WALL_TOP),
                ObstacleKind::Building => mesh.building(shape, *height, number),
                ObstacleKind::Pool => mesh.pool(shape, *height),
                ObstacleKind::Tree => mesh.tree(shape, *height, number),
                ObstacleKind::Stand => shape.iter().for_each(|part| mesh.stand(part, *height)),
            }
        }
        mesh
    }

    fn walls(&mut self, scenario: &Scenario) {
        let scenery = &scenario.scenery;
        let outlines: Vec<_> = match scenery.walkable.bounding_rect().filter(|_| scenery.cell.is_some()) {
            // Blocked cells at the edge of a map are as solid as those in its middle.
            Some(bounds) => vec![bounds.to_polygon()],
            None => scenery.walkable.iter().map(|part| Polygon::new(part.exterior().clone(), Vec::new())).collect(),
        };
        let filled = union(&outlines);
        // An exit at the edge of the world is drawn as an opening.
        let outer = grow(&filled, OUTER_WALL).difference(&filled).difference(&grow(&exits(scenario), OUTER_WALL + 0.2));
        for walls in [outer, filled.difference(&scenery.walkable)] {
            self.prism(&walls, from_the_land(scenery.wall_height), WALL, WALL_TOP);
        }
    }

    pub fn prism(&mut self, shape: &MultiPolygon, heights: [f32; 2], sides: u32, top: u32) {
        self.sides(shape, heights, sides, Finish::Plain);
        self.flat(shape, heights[1], top, Finish::Plain);
    }

    fn flat(&mut self, shape: &MultiPolygon, height: f32, colour: u32, finish: Finish) {
        for corners in Triangulation::plain(shape).iter() {
            self.triangle(corners.map(|corner| corner.extend(height)), corners, colour, finish);
        }
    }

    fn sides(&mut self, shape: &MultiPolygon, heights: [f32; 2], colour: u32, finish: Finish) {
        Area::new(shape).edges.iter().for_each(|edge| self.wall(edge.start, edge.end, heights, colour, finish));
    }

    /// It faces to the right, and has a whole number of bays and storeys.
    fn wall(&mut self, start: Vec2, end: Vec2, [bottom, top]: [f32; 2], colour: u32, finish: Finish) {
        const BAY: Vec2 = Vec2::new(2.8, 3.2); // m
        let bays = (Vec2::new(start.distance(end), top - bottom) / BAY).round();
        self.quad([start.extend(bottom), end.extend(bottom), end.extend(top), start.extend(top)], bays, colour, finish);
    }

    /// Turns a profile of (radius, height), from the bottom up, about a vertical axis.
    fn revolve(&mut self, base: Vec3, profile: &[(f32, f32)], sides: usize, colour: u32) {
        let point = |side: usize, (radius, z): (f32, f32)| {
            base + (Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32) * radius).extend(z)
        };
        for (pair, side) in profile.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
            let corners =
                [point(side, pair[0]), point(side + 1, pair[0]), point(side + 1, pair[1]), point(side, pair[1])];
            self.quad(corners, Vec2::ZERO, colour, Finish::Plain);
        }
    }

    fn quad(&mut self, corners: [Vec3; 4], size: Vec2, colour: u32, finish: Finish) {
        self.mapped_quad(corners, [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)], colour, finish);
    }

    fn mapped_quad(&mut self, corners: [Vec3; 4], uvs: [Vec2; 4], colour: u32, finish: Finish) {
        for half in [[0, 1, 2], [0, 2, 3]] {
            self.triangle(half.map(|it| corners[it]), half.map(|it| uvs[it]), colour, finish);
        }
    }

    /// Counter-clockwise from the side that shows.
    fn triangle(&mut self, corners: [Vec3; 3], uvs: [Vec2; 3], colour: u32, finish: Finish) {
        let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else { return };
        let (colour, finish) = (linear(colour), finish as u32);
        self.vertices.extend(corners.into_iter().zip(uvs).map(|(position, uv)| Vertex {
            position,
            normal,
            colour,
            uv,
            finish,
        }));
    }
}

/// The bottom and the top of something this high. Even with no height, its top is clear of the floor.
fn from_the_land(height: f32) -> [f32; 2] {
    [LAND_HEIGHT, height.max(0.002)]
}

fn exits(scenario: &Scenario) -> MultiPolygon {
    union(scenario.setup.exits.iter().flat_map(|exit| &exit.shape))
}
