//! What the two shadow maps cover. The near one has people in it; further off they get blobs.

use super::Camera;
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3, Vec4};

/// From the south-east, 45 degrees up.
pub(super) const TO_SUN: Vec3 = Vec3::new(0.58, -0.4, 0.709_65);
/// People are under this height, and their shadows shorter, in metres.
const HEADROOM: f32 = 2.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadowMap {
    pub shadow_from_world: Mat4,
    /// The width of a texel, in metres.
    pub texel: f32,
}

impl ShadowMap {
    /// One on which nothing lies.
    pub const NOWHERE: Self =
        Self { shadow_from_world: Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::splat(9.0)), texel: 0.0 };

    /// Covers the people in view who are within `reach` of the eye, if there can be any.
    pub fn near(camera: &Camera, aspect: f32, reach: f32, size: u32) -> Option<Self> {
        const RAYS: u8 = 12;
        let (eye, mut min, mut max) = (camera.eye(), Vec3::MAX, Vec3::MIN);
        for (x, y) in (0..=RAYS).flat_map(|x| (0..=RAYS).map(move |y| (x, y))) {
            let ray = camera.ray(Vec2::new(x.into(), y.into()) * 2.0 / f32::from(RAYS) - 1.0, aspect).normalize();
            // The stretch of the ray that passes between their heads and the ground.
            let [heads, ground] = [HEADROOM, 0.0].map(|height| (height - eye.z) / ray.z);
            let (from, to) = (heads.min(ground).max(0.0), heads.max(ground).min(reach));
            for point in [from, to].into_iter().filter(|_| from < to).map(|along| eye + ray * along) {
                let seen = sun_from_world().transform_point3(point);
                (min, max) = (min.min(seen), max.max(seen));
            }
        }
        let radius = 0.5 * (max - min).truncate().max_element() + HEADROOM;
        (min.x <= max.x).then(|| Self::around(min.midpoint(max), in_steps(radius), size, 1.0))
    }

    /// Covers what the camera looks at. `world_radius` bounds all that casts shadows, about the origin.
    pub fn wide(camera: &Camera, world_radius: f32, size: u32) -> Self {
        let (wanted, whole_world) = (in_steps(1.5 * camera.distance + 90.0), 1.2 * world_radius);
        let ahead = (camera.target - camera.eye()).with_z(0.0).normalize_or_zero();
        let (centre, radius) = if wanted < whole_world {
            (camera.target + ahead * 0.35 * wanted, wanted)
        } else {
            (Vec3::ZERO, whole_world)
        };
        // It is drawn again only when it moves, so it moves seldom.
        Self::around(sun_from_world().transform_point3(centre), radius, size, (size / 32) as f32)
    }

    /// `centre` is as the sun sees it. It moves by `stride` whole texels at a time, or edges would crawl.
    fn around(centre: Vec3, radius: f32, size: u32, stride: f32) -> Self {
        let (texel, depth) = (2.0 * radius / size as f32, 2.0 * radius + 300.0);
        let Vec3 { x, y, z } = (centre / (texel * stride)).round() * texel * stride;
        let projection = directx::orthographic(x - radius, x + radius, y - radius, y + radius, depth - z, -depth - z);
        Self { shadow_from_world: projection * sun_from_world(), texel }
    }
}

fn sun_from_world() -> Mat4 {
    view::look_at_mat4(TO_SUN, Vec3::ZERO, Vec3::Z)
}

/// Rounds up, so that a map keeps its texels while the camera moves a little.
fn in_steps(radius: f32) -> f32 {
    1.2_f32.powf(radius.log(1.2).ceil())
}
