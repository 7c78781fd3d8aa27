//! A camera that orbits a point.

use crate::scenario::Scenario;
use crate::scenario::scenery::Viewpoint;
use crate::sim::Snapshot;
use crate::sim::geometry::{Bounds, to_vec2};
use geo::CoordsIter;
use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Vec2, Vec3};
use std::f32::consts::FRAC_PI_2;

/// The tangent of half the vertical field of view, which is 40 degrees.
const SLOPE: f32 = 0.364;
const NEAREST: f32 = 0.1; // m
const DISTANCES: (f32, f32) = (1.0, 30_000.0); // m
const STEEPEST: f32 = FRAC_PI_2 - 0.001;
const USUAL_PITCH: f32 = 0.72;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// The direction it looks in: from east towards north, and down from level, in radians.
    yaw: f32,
    pitch: f32,
}

/// What one eye sees.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub eye: Vec3,
    pub clip_from_world: Mat4,
    /// Takes a point of the screen, from -1 to 1 with y up, and a z of 1, to the direction seen there.
    pub ray_from_clip: Mat4,
}

impl From<Viewpoint> for Camera {
    fn from(Viewpoint { from, at }: Viewpoint) -> Self {
        let (forward, distance) = (at - from).normalize_and_length();
        // From straight above, north is up.
        let yaw = forward.truncate().try_normalize().map_or(FRAC_PI_2, Vec2::to_angle);
        Self { target: at, distance, yaw, pitch: (-forward.z).asin().clamp(-STEEPEST, STEEPEST) }
    }
}

impl Camera {
    /// The scenario's own camera, or else a view of the whole crowd.
    pub fn opening(scenario: &Scenario, snapshot: &Snapshot, aspect: f32) -> Self {
        scenario.scenery.camera.map_or_else(|| Self::on_crowd(scenario, snapshot, aspect), Self::from)
    }

    /// For a view that stays while people walk: it also has the exits, unless that takes it much further away.
    pub fn opening_with_exits(scenario: &Scenario, snapshot: &Snapshot, aspect: f32) -> Self {
        const FURTHEST: f32 = 2.5;
        let (usual, exits) = (Self::opening(scenario, snapshot, aspect), &scenario.setup.exits);
        if scenario.scenery.camera.is_some() || exits.is_empty() {
            return usual;
        }
        let exits = exits.iter().flat_map(|exit| exit.shape.exterior_coords_iter()).map(|it| to_vec2(it).extend(0.0));
        let wider = Self::framing(snapshot.positions.iter().copied().chain(exits), aspect);
        if (usual.distance..FURTHEST * usual.distance).contains(&wider.distance) { wider } else { usual }
    }

    /// A view of everyone; of the whole world if nobody is in it, or if it is not much larger.
    pub fn on_crowd(scenario: &Scenario, snapshot: &Snapshot, aspect: f32) -> Self {
        let world =
            Self::framing(scenario.setup.world.floor.exterior_coords_iter().map(|it| to_vec2(it).extend(0.0)), aspect);
        let crowd = (snapshot.tally.remaining() > 0).then(|| Self::framing(snapshot.positions.iter().copied(), aspect));
        crowd.filter(|crowd| crowd.distance < 0.85 * world.distance).unwrap_or(world)
    }

    /// The closest view from the south, and above, that shows people standing at all of `feet`.
    fn framing(feet: impl Iterator<Item = Vec3>, aspect: f32) -> Self {
        Self { target: Vec3::ZERO, distance: 1.0, yaw: FRAC_PI_2 - 0.2, pitch: USUAL_PITCH }.frame(feet, aspect)
    }

    /// The same in this camera's direction, which must be downwards.
    pub fn frame(mut self, feet: impl Iterator<Item = Vec3>, aspect: f32) -> Self {
        /// Around each person, in metres, and around the picture, as a share.
        const ELBOW_ROOM: f32 = 1.6;
        const FILL: f32 = 0.9;
        const WAIST: f32 = 0.9; // m
        let ([right, up, forward], slopes) = (self.axes(), Vec2::new(SLOPE * aspect, SLOPE) * FILL);
        // Push each side of the view's pyramid in until it touches someone.
        let (mut high, mut low) = (Vec2::MIN, Vec2::MAX);
        for waist in feet.map(|feet| feet + Vec3::Z * WAIST) {
            let (across, spread) = (Vec2::new(waist.dot(right), waist.dot(up)), slopes * waist.dot(forward));
            (high, low) = (high.max(across - spread + ELBOW_ROOM), low.min(across + spread - ELBOW_ROOM));
        }
        let (centre, depth) = (0.5 * (high + low), (0.5 * (low - high) / slopes).min_element());
        let eye = right * centre.x + up * centre.y + forward * depth;
        self.distance = (eye.z - WAIST) / -forward.z;
        self.target = eye + forward * self.distance;
        self
    }

    /// The same from the south or from the east, whichever comes clearly closer.
    pub fn best_on(feet: &[Vec3], aspect: f32) -> Self {
        let south = Self::framing(feet.iter().copied(), aspect);
        let east = Self { yaw: south.yaw + FRAC_PI_2, ..south }.frame(feet.iter().copied(), aspect);
        let size = Bounds::of(feet.iter().map(|at| at.truncate())).size();
        // Seen along its length, a corridor comes close but shows little.
        if east.distance < 0.8 * south.distance || size.y > 1.5 * size.x && aspect > 1.0 { east } else { south }
    }

    /// Numbers that can be blended: the target, the logarithm of the distance, the yaw and the pitch.
    pub fn to_numbers(self) -> [f32; 6] {
        [self.target.x, self.target.y, self.target.z, self.distance.ln(), self.yaw, self.pitch]
    }

    pub fn from_numbers([x, y, z, distance, yaw, pitch]: [f32; 6]) -> Self {
        Self { target: Vec3::new(x, y, z), distance: distance.exp(), yaw, pitch }
    }

    /// About its target, by radians anticlockwise.
    pub fn turned(self, angle: f32) -> Self {
        Self { yaw: self.yaw + angle, ..self }
    }

    /// Straight down on its target, with north up.
    pub fn overhead(self) -> Self {
        Self { yaw: FRAC_PI_2, pitch: STEEPEST, ..self }
    }

    /// Looking down at a slant, on a target on the ground, as orbiting needs.
    pub fn settled(self) -> Self {
        let mut camera =
            Self { pitch: if (0.15..STEEPEST).contains(&self.pitch) { self.pitch } else { USUAL_PITCH }, ..self };
        if camera.pitch == self.pitch && self.eye().z > 1.0 {
            camera.distance = (self.eye().z / self.pitch.sin()).clamp(DISTANCES.0, DISTANCES.1);
            camera.target = self.eye() + self.axes()[2] * camera.distance;
        }
        camera.target.z = camera.target.z.clamp(0.0, 1.0);
        camera
    }

    /// Right, up and forward.
    fn axes(&self) -> [Vec3; 3] {
        let level = Vec2::from_angle(self.yaw);
        let (forward, right) = ((level * self.pitch.cos()).extend(-self.pitch.sin()), -level.perp().extend(0.0));
        [right, right.cross(forward), forward]
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.axes()[2] * self.distance
    }

    /// The pixels that a metre takes up from a metre away, in a picture of this height.
    pub fn focal(height: u32) -> f32 {
        0.5 * height as f32 / SLOPE
    }

    /// The view of an eye that is `shift` metres to the right. All such eyes see the target at the same pixel.
    pub(super) fn lens(&self, aspect: f32, shift: f32) -> Lens {
        let ([right, up, forward], skew) = (self.axes(), shift / self.distance);
        let mut projection = directx::perspective_infinite_reverse(2.0 * SLOPE.atan(), aspect, NEAREST);
        projection.z_axis.x = -skew / (SLOPE * aspect);
        let (eye, rays) = (self.eye() + right * shift, [right * SLOPE * aspect, up * SLOPE, forward - right * skew]);
        Lens {
            eye,
            clip_from_world: projection * view::look_at_mat4(eye, self.target + right * shift, up),
            ray_from_clip: Mat4::from_mat3(Mat3::from_cols(rays[0], rays[1], rays[2])),
        }
    }

    /// The direction seen at a point of the screen, which goes from -1 to 1 with y up.
    pub fn ray(&self, on_screen: Vec2, aspect: f32) -> Vec3 {
        self.lens(aspect, 0.0).ray_from_clip.transform_vector3(on_screen.extend(1.0))
    }

    /// Where a point is on that screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.lens(aspect, 0.0).clip_from_world * point.extend(1.0);
        (clip.w > NEAREST).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The direction along the ground that is up on the screen.
    pub fn ahead(&self) -> Vec2 {
        Vec2::from_angle(self.yaw)
    }

    /// Turns about the target, by radians to the left and downwards, but never under the ground.
    pub fn orbit(&mut self, turn: Vec2) {
        self.yaw += turn.x;
        self.pitch = (self.pitch + turn.y).clamp(0.02, STEEPEST);
    }

    /// Turns about the eye, by radians to the left and downwards.
    pub fn look_around(&mut self, turn: Vec2) {
        let eye = self.eye();
        (self.yaw, self.pitch) = (self.yaw + turn.x, (self.pitch + turn.y).clamp(-STEEPEST, STEEPEST));
        self.target += eye - self.eye();
    }

    /// Moves by metres to the right, ahead and skywards, but never under the ground.
    pub fn fly(&mut self, metres: Vec3) {
        let [right, _, forward] = self.axes();
        self.target += right * metres.x + forward * metres.y + Vec3::Z * metres.z;
        self.target.z += (3.0 * NEAREST - self.eye().z).max(0.0);
    }

    /// Drags the ground by a share of the screen's height, to the right and upwards.
    pub fn pan(&mut self, drag: Vec2) {
        let (ahead, metres) = (self.ahead(), drag * 2.0 * SLOPE * self.distance);
        self.target += (ahead.perp() * metres.x - ahead * metres.y / self.pitch.sin().max(0.25)).extend(0.0);
    }

    /// Multiplies the distance, keeping what is seen at the screen point `towards` where it is.
    pub fn zoom(&mut self, factor: f32, towards: Vec2, aspect: f32) {
        let factor = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1) / self.distance;
        let (eye, ray) = (self.eye(), self.ray(towards, aspect));
        // Towards the horizon and the sky, there is no ground to hold still.
        let reach = (self.target.z - eye.z) / ray.z;
        if reach > 0.0 && reach < 4.0 * self.distance {
            self.target = (eye + ray * reach).lerp(self.target, factor);
        }
        self.distance *= factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [Vec3; 3] = [Vec3::new(-40.0, -3.0, 0.0), Vec3::new(25.0, 0.0, 0.0), Vec3::new(0.0, 60.0, 0.0)];

    #[test]
    fn framing_shows_everyone_and_fills_the_picture() {
        for aspect in [0.4, 1.0, 2.5] {
            let camera = Camera::framing(CORNERS.into_iter(), aspect);
            let points = CORNERS.iter().flat_map(|&feet| [feet, feet + Vec3::Z * 1.9]);
            let seen = points.map(|point| {
                camera.lens(aspect, 0.0).clip_from_world.project_point3(point).truncate().abs().max_element()
            });
            assert!((0.75..1.0).contains(&seen.fold(0.0, f32::max)));
        }
    }

    #[test]
    fn two_eyes_agree_on_the_target_and_cross_on_what_is_nearer() {
        let camera = Camera::framing(CORNERS.into_iter(), 1.5);
        let seen = |point| [-1.0, 1.0].map(|shift| camera.lens(1.5, shift).clip_from_world.project_point3(point));
        assert!(seen(camera.target).iter().all(|it| it.truncate().length() < 1e-4));
        let [left, right] = seen(camera.target.midpoint(camera.eye()));
        assert!(left.x > 0.01 && right.x < -0.01 && (left.y - right.y).abs() < 1e-5);
    }

    #[test]
    fn the_ground_follows_the_pointer() {
        let mut camera = Camera::framing(CORNERS.into_iter(), 1.0);
        let spot = camera.target + Vec3::new(9.0, -7.0, 0.0);
        let on_screen = |camera: &Camera, point| camera.lens(1.0, 0.0).clip_from_world.project_point3(point).truncate();
        let before = on_screen(&camera, spot);
        camera.zoom(0.5, before, 1.0);
        assert!(on_screen(&camera, spot).abs_diff_eq(before, 1e-3));
        let middle = camera.target;
        camera.pan(Vec2::new(0.01, 0.02));
        assert!(on_screen(&camera, middle).abs_diff_eq(Vec2::new(0.02, 0.04), 1e-3));
    }
}
