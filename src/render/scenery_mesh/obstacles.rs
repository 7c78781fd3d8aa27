//! Houses, stands, pools and trees.

use super::{Finish, SceneryMesh};
use crate::scenario::shapes::grow;
use crate::sim::Random;
use crate::sim::geometry::{Area, to_vec2};
use crate::sim::random::Purpose;
use crate::sim::triangulation::Triangulation;
use geo::{BooleanOps, MultiPolygon, Polygon};
use glam::{Vec2, Vec3};
use std::f32::consts::PI;

const STONE: u32 = 0xc4beb0;
const PLASTERS: [u32; 7] = [0xd9c7a5, 0xc08a6c, 0xe0d8c6, 0xb3bdb6, 0xd6b278, 0xc9a69a, 0xaeb8c4];
const ROOFS: [u32; 3] = [0x9a5a44, 0x5d626b, 0x865042];
const SEATS: [u32; 3] = [0x2f5d9e, 0x2f5d9e, 0xd8d8d2];
const LEAVES: [u32; 3] = [0x5c8544, 0x6b944a, 0x527a42];

impl SceneryMesh {
    pub(super) fn building(&mut self, shape: &MultiPolygon, height: f32, number: usize) {
        let (eaves, roof) = (grow(shape, 0.3), ROOFS[number % ROOFS.len()]);
        self.sides(shape, [0.0, height], PLASTERS[number * 3 % PLASTERS.len()], Finish::Facade);
        self.prism(&eaves, [height, height + 0.25], STONE, roof);
        for [a, b, c] in Triangulation::plain(&eaves).iter() {
            self.triangle([a, c, b].map(|corner| corner.extend(height)), [Vec2::ZERO; 3], STONE, Finish::Plain);
        }
        for outline in eaves.iter().filter(|part| part.interiors().is_empty()) {
            let corners: Vec<Vec2> = outline.exterior().coords().skip(1).copied().map(to_vec2).collect();
            if let Ok(corners) = corners.try_into() {
                self.hipped_roof(corners, height + 0.25, roof);
            }
        }
    }

    fn hipped_roof(&mut self, mut corners: [Vec2; 4], height: f32, colour: u32) {
        if corners[0].distance(corners[1]) < corners[1].distance(corners[2]) {
            corners.rotate_left(1);
        }
        let [a, b, c, d] = corners.map(|corner| corner.extend(height));
        let (start, end, half_width) = (a.midpoint(d), b.midpoint(c), 0.5 * b.distance(c));
        let (inward, rise) = ((end - start).normalize_or_zero() * 0.8 * half_width, Vec3::Z * 0.5 * half_width);
        let (start, end) = (start + inward + rise, end - inward + rise);
        for face in [[a, b, end], [a, end, start], [b, c, end], [c, d, start], [c, start, end], [d, a, start]] {
            self.triangle(face, [Vec2::ZERO; 3], colour, Finish::Plain);
        }
    }

    /// Rows of seats that rise from the side nearest to the middle of the world, if the shape has four corners.
    pub(super) fn stand(&mut self, shape: &Polygon, height: f32) {
        const ROW: f32 = 0.9; // m deep
        let corners: Vec<Vec2> = shape.exterior().coords().skip(1).copied().map(to_vec2).collect();
        let Ok(mut corners) = <[Vec2; 4]>::try_from(corners) else {
            return self.prism(&shape.clone().into(), [0.0, height], STONE, STONE);
        };
        let away = |side: &usize| corners[*side].midpoint(corners[(side + 1) % 4]).length();
        let front = (0..4).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(0);
        corners.rotate_left(front);
        let [a, b, c, d] = corners;
        let rows = (a.midpoint(b).distance(c.midpoint(d)) / ROW).clamp(1.0, 200.0) as usize;
        let level = |row: usize| height * (0.08 + 0.86 * row as f32 / rows as f32);
        for row in 0..rows {
            let [[a, b], [d, c]] =
                [row, row + 1].map(|it| it as f32 / rows as f32).map(|it| [a.lerp(d, it), b.lerp(c, it)]);
            let (below, top) = (if row == 0 { 0.0 } else { level(row - 1) }, level(row));
            let (colour, half) = (SEATS[row * 8 / rows % SEATS.len()], 0.5 * a.distance(b));
            let uvs = [(-half, 0.0), (half, 0.0), (half, 1.0), (-half, 1.0)].map(Vec2::from);
            let (riser, tread) = ([a.extend(below), b.extend(below), b.extend(top), a.extend(top)], [a, b, c, d]);
            let front = if row == 0 { (STONE, Finish::Plain) } else { (colour, Finish::Seats) };
            self.mapped_quad(riser, uvs, front.0, front.1);
            self.mapped_quad(tread.map(|corner| corner.extend(top)), uvs, colour, Finish::Seats);
            // Lit apart, risers and treads would shimmer from afar.
            let (normal, count) = ((a - d).normalize_or_zero().extend(1.0).normalize(), self.vertices.len());
            self.vertices[count.saturating_sub(if row == 0 { 6 } else { 12 })..]
                .iter_mut()
                .for_each(|it| it.normal = normal);
            self.wall(b, c, [0.0, top], STONE, Finish::Plain);
            self.wall(d, a, [0.0, top], STONE, Finish::Plain);
        }
        self.wall(c, d, [0.0, height], PLASTERS[2], Finish::Facade);
        self.wall(d, c, [level(rows - 1), height], STONE, Finish::Plain);
    }

    pub(super) fn pool(&mut self, shape: &MultiPolygon, height: f32) {
        let (water, (centre, width)) = (grow(shape, -0.4), middle_and_width(shape));
        self.prism(&shape.difference(&water), [0.0, height], STONE, STONE);
        self.flat(&water, 0.7 * height, 0x3d7f94, Finish::Water);
        let fountain = [(0.12, 0.0), (0.1, 0.07), (0.035, 0.1), (0.03, 0.15), (0.17, 0.2), (0.17, 0.21), (0.025, 0.2)];
        let crown =
            [(0.025, 0.2), (0.018, 0.3), (0.08, 0.33), (0.08, 0.338), (0.016, 0.33), (0.022, 0.37), (0.0, 0.41)];
        for profile in [fountain, crown] {
            self.revolve(centre, &profile.map(|(radius, z)| (radius * width, z * width)), 16, STONE);
        }
    }

    pub(super) fn tree(&mut self, shape: &MultiPolygon, height: f32, number: usize) {
        let (centre, mut random) = (middle_and_width(shape).0, Random::new(0, Purpose::Looks, number as u32, 1));
        self.prism(shape, [0.0, 0.4], STONE, LEAVES[2]);
        self.revolve(centre, &[(0.03 * height, 0.0), (0.018 * height, 0.65 * height)], 7, 0x5b4636);
        for clump in 0..26 {
            let (spread, radius) = (random.in_disc(), random.between(0.09, 0.15) * height);
            let level = 0.68 + random.between(-0.6, 1.0) * 0.2 * (1.1 - spread.length_squared());
            let ball =
                [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|turn| ((turn * PI).sin() * radius, -(turn * PI).cos() * radius));
            self.revolve(centre + (spread * 0.23).extend(level) * height, &ball, 7, LEAVES[clump % LEAVES.len()]);
        }
    }
}

fn middle_and_width(shape: &MultiPolygon) -> (Vec3, f32) {
    let bounds = Area::new(shape).bounds;
    (bounds.min.midpoint(bounds.max).extend(0.0), bounds.size().min_element())
}
