//! The room that something takes up in a character's space.

use glam::{BVec3, Vec3};

/// A box, a sphere and an upright cylinder, each of which holds everything.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    corners: [[f32; 3]; 2],
    sphere_radius: f32,
    cylinder_radius: f32,
}

impl Bounds {
    /// Those of some points, in metres. With none, they hold only the origin.
    pub fn around(points: &[Vec3]) -> Self {
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        let farthest = |distance: &dyn Fn(&Vec3) -> f32| points.iter().map(distance).fold(0.0, f32::max);
        Self {
            corners: [min.into(), max.into()],
            sphere_radius: farthest(&|point| point.distance(min.midpoint(max))),
            cylinder_radius: farthest(&|point| point.truncate().length()),
        }
    }

    /// The lowest and the highest corner of the box, whose edges run along the character's axes.
    pub fn bounding_box(&self) -> [Vec3; 2] {
        self.corners.map(Vec3::from)
    }

    /// The centre and the radius.
    pub fn sphere(&self) -> (Vec3, f32) {
        let [min, max] = self.bounding_box();
        (min.midpoint(max), self.sphere_radius)
    }

    /// The radius about the z axis, and the heights of the bottom and the top. It holds however the character turns.
    pub fn cylinder(&self) -> (f32, [f32; 2]) {
        (self.cylinder_radius, self.corners.map(|corner| corner[2]))
    }
}

/// The eight corners of a box.
pub(crate) fn corners([min, max]: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|it| Vec3::select(BVec3::new(it & 1 > 0, it & 2 > 0, it & 4 > 0), max, min))
}
