//! Fire and rubble.

use super::{Finish, SceneryMesh};
use crate::sim::geometry::Segment;
use crate::sim::random::Purpose;
use crate::sim::world::World;
use crate::sim::{Hazard, HazardKind, Random};
use glam::{EulerRot, Quat, Vec2, Vec3};
use std::f32::consts::TAU;

const SOOT: [u32; 2] = [0x2a2422, 0x6f655c];
const DUST: [u32; 2] = [0x8a847a, 0xc9c3b6];
const FLAME: u32 = 0xe8380d;
const STONES: [u32; 5] = [0x8d8a84, 0xb5b0a6, 0x6e6c69, 0xd2cdc2, 0x9a5a44];
const MOST_PIECES: f32 = 600.0;

impl SceneryMesh {
    /// It covers the ground that it kills on, and stains the ground half way to where it is no longer felt.
    pub fn hazard(&mut self, hazard: &Hazard, world: &World) {
        let Hazard { at, inner, outer, .. } = *hazard;
        let (colours, per_square_metre) = if hazard.kind == HazardKind::Fire { (SOOT, 5.0) } else { (DUST, 12.0) };
        self.stain(at, [inner, inner.midpoint(outer).max(1.1 * inner)], colours, world);
        // Pieces lie on a sunflower's spiral, so a hazard that grows only adds to them.
        let wanted = (0.5 * TAU * inner * inner * per_square_metre).max(6.0);
        let count = wanted / (wanted / MOST_PIECES).max(1.0).log2().ceil().exp2();
        for piece in 0..count as u32 {
            const GOLDEN_ANGLE: f32 = 2.399_963;
            let (out, mut random) = ((piece as f32 / count).sqrt(), Random::new(0, Purpose::Looks, piece, 2));
            let spacing = inner / count.sqrt();
            let foot = at + Vec2::from_angle(GOLDEN_ANGLE * piece as f32) * out * (inner - 0.5 * spacing);
            let fullness = (1.0 - out * out) * inner.min(2.5).sqrt();
            match hazard.kind {
                _ if !world.walls.is_clear(at, foot, 0.0) => {}
                HazardKind::Fire => self.flame(foot, spacing, 0.5 + 1.5 * fullness, &mut random),
                HazardKind::Rubble => self.stone(foot.extend(0.6 * fullness), spacing, &mut random),
            }
        }
    }

    /// Rays from the centre, which end at the first wall, and change their colour between two `radii`.
    fn stain(&mut self, centre: Vec2, radii: [f32; 2], colours: [u32; 2], world: &World) {
        const RAYS: u8 = 96;
        let walls = Vec::from_iter(world.walls.within(centre, radii[1]));
        let ray = |number: u8| {
            let along = Vec2::from_angle(TAU * f32::from(number % RAYS) / f32::from(RAYS));
            let hit = walls.iter().filter(|wall| wall.crosses(Segment::new(centre, centre + along * radii[1])));
            let reach = hit.map(|wall| (wall.start - centre).perp_dot(wall.along()) / along.perp_dot(wall.along()));
            let reach = reach.fold(radii[1], f32::min);
            [radii[0].min(reach), reach].map(|radius| centre + along * radius)
        };
        let (first, [near, far]) = (self.vertices.len(), colours.map(crate::anim::linear));
        for [[a, d], [b, c]] in (0..RAYS).map(|number| [number, number + 1].map(ray)) {
            for corners in [[centre, a, b], [a, d, c], [a, c, b]] {
                self.triangle(corners.map(|corner| corner.extend(0.015)), corners, 0, Finish::Paving);
            }
        }
        for vertex in &mut self.vertices[first..] {
            let share = (vertex.position.truncate().distance(centre) - radii[0]) / (radii[1] - radii[0]);
            vertex.colour = near.lerp(far, share.clamp(0.0, 1.0));
        }
    }

    fn flame(&mut self, foot: Vec2, width: f32, height: f32, random: &mut Random) {
        let (height, lean, first) = (height * random.between(0.45, 1.15), random.in_disc() * 0.25, self.vertices.len());
        let profile =
            [(0.6, 0.0), (1.0, 0.18), (0.55, 0.5), (0.0, 1.0)].map(|(wide, high)| (wide * width, high * height));
        self.revolve(foot.extend(0.0), &profile, 5, FLAME);
        for vertex in &mut self.vertices[first..] {
            let share = vertex.position.z / height;
            (vertex.uv, vertex.finish) = (Vec2::new(0.0, share), Finish::Flame as u32);
            vertex.position += (lean * share * share * height).extend(0.0);
        }
    }

    /// A slab that lies anyhow, on a core that hides what is under it.
    fn stone(&mut self, top: Vec3, size: f32, random: &mut Random) {
        self.revolve(top.with_z(0.0), &[(2.0 * size, 0.0), (size, top.z), (0.0, top.z)], 5, STONES[2]);
        let turn = Quat::from_euler(
            EulerRot::ZXY,
            random.between(0.0, TAU),
            random.between(-0.7, 0.7),
            random.between(-0.5, 0.5),
        );
        let half = Vec3::new(random.between(0.8, 2.0), random.between(0.6, 1.2), random.between(0.25, 0.7)) * size;
        let colour = STONES[random.index(STONES.len())];
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [out, across, up] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * half);
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            let corners = corners.map(|(x, y): (f32, f32)| top + turn * ((out + across * x) * sign + up * y));
            self.quad(corners, Vec2::ZERO, colour, Finish::Plain);
        }
    }
}
