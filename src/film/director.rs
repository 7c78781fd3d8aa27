//! Says where the camera is at each time.

use super::Keys;
use crate::export::{Watch, play};
use crate::input::InputError;
use crate::render::Camera;
use crate::scenario::direction::Move;
use crate::scenario::{Production, Scenario};
use crate::sim::geometry::Bounds;
use crate::sim::{AgentId, Snapshot, Status};
use glam::{DVec2, Vec2, Vec3};
use std::f32::consts::TAU;

/// The crowd is looked at this often, in seconds, until there are too many looks; and no more of it than this.
const INTERVAL: f64 = 0.5;
const MOST_LOOKS: usize = 2000;
const MOST_FEET: usize = 400;
/// A camera that keeps to the action has a key this often, which shows all that happens so long before and after.
const KEY_INTERVAL: f64 = 5.0; // s
const MOST_KEYS: f64 = 200.0;
/// It moves only if it can often come closer than this share of the whole view's distance, and never closer than this.
const WORTH_MOVING: f32 = 0.6;
const CLOSEST: f32 = 0.35;
/// One who is followed is seen from this far, and this steeply.
const FOLLOWING_DISTANCE: f32 = 9.0; // m
const FOLLOWING_PITCH: f32 = 0.55; // rad
/// An orbit turns no faster, in radians a second.
const TURNING: f32 = 0.3;
/// The dead take this long to fall, in seconds.
const AFTERMATH: f64 = 3.0;

struct Look {
    time: f64,
    feet: Vec<Vec3>,
    followed: Option<Vec3>,
}

/// When and where things happen.
pub(super) struct Action {
    pub times: [f64; 2],
    origin: DVec2,
    looks: Vec<Look>,
    followed: Option<AgentId>,
}

impl Action {
    pub fn new(start: f64, scenario: &Scenario) -> Self {
        Self {
            times: [start, f64::MIN],
            origin: scenario.setup.world.origin,
            looks: Vec::new(),
            followed: scenario.direction.follow,
        }
    }

    /// Only the first that it is given has anyone to follow.
    pub fn scout(&mut self, production: &Production, end: f64, watch: &dyn Watch) -> anyhow::Result<()> {
        let (mut playhead, start, is_first) = (production.playhead()?, self.times[0], self.times[1] == f64::MIN);
        let (mut due, interval) = (start, INTERVAL.max((end - start) / MOST_LOOKS as f64));
        playhead.seek(start)?;
        play(&mut playhead, end, watch, |playhead| {
            if playhead.has_reached(due) {
                self.look(playhead.snapshot(), is_first);
                due = playhead.time() + interval;
            }
            Ok(())
        })?;
        let aftermath = if playhead.snapshot().tally.has_died_out() { AFTERMATH } else { 0.0 };
        self.times[1] = self.times[1].max(end.min(playhead.time() + aftermath));
        Ok(())
    }

    fn look(&mut self, crowd: &Snapshot, may_follow: bool) {
        let (shift, all) = ((crowd.origin - self.origin).as_vec2().extend(0.0), &crowd.positions);
        let mut feet = Vec::from_iter(all.iter().step_by(all.len().div_ceil(MOST_FEET).max(1)).copied());
        for way in (0..8_u8).map(|it| Vec2::from_angle(f32::from(it) * TAU / 8.0).extend(0.0)) {
            feet.extend(all.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))));
        }
        let middle = feet.iter().sum::<Vec3>() / feet.len() as f32;
        let walkers = (0..all.len()).filter(|&index| may_follow && crowd.statuses[index] == Status::Walking);
        let central = || Some(crowd.ids[walkers.min_by_key(|&index| all[index].distance(middle).to_bits())?]);
        self.followed = self.followed.or_else(central);
        let followed = self.followed.and_then(|id| crowd.index_of(id)).filter(|_| may_follow).map(|it| all[it] + shift);
        self.looks.push(Look { time: crowd.time, feet: feet.iter().map(|it| it + shift).collect(), followed });
    }

    fn feet(&self, from: f64, to: f64) -> Vec<Vec3> {
        self.looks
            .iter()
            .filter(|look| (from..=to).contains(&look.time))
            .flat_map(|look| look.feet.iter().copied())
            .collect()
    }
}

pub(super) enum Director {
    Keys(Keys),
    /// From a start, with its time, at some radians a second.
    Orbit(Camera, f64, f32),
}

impl Director {
    /// A `view` stands in for the scenario's camera and keys.
    pub fn new(scenario: &Scenario, action: &Action, view: Option<Camera>, aspect: f32) -> Result<Self, InputError> {
        let (direction, [start, end], mut feet) = (&scenario.direction, action.times, action.feet(f64::MIN, f64::MAX));
        let world = scenario.setup.world.bounds.corners().map(|corner| corner.extend(0.0));
        if feet.is_empty() {
            feet.extend(world);
        }
        let (own, on_crowd) = (view.or(scenario.scenery.camera.map(Camera::from)), Camera::best_on(&feet, aspect));
        // Walls that only just miss the picture look cut off.
        let whole = Some(on_crowd.frame(feet.iter().copied().chain(world), aspect))
            .filter(|it| 0.85 * it.distance < on_crowd.distance);
        let whole = whole.unwrap_or(on_crowd);
        let keys = match direction.movement {
            Move::Orbit => {
                let camera = own.unwrap_or_else(|| orbit(&feet, whole, aspect));
                return Ok(Self::Orbit(camera, start, TURNING.min(TAU / (end - start) as f32)));
            }
            Move::FlyOver => fly_over(&feet, whole, action.times),
            Move::Follow => follow(action, own.unwrap_or(whole)),
            Move::Auto if view.is_none() && !direction.keys.is_empty() => {
                direction.keys.iter().map(|&(time, viewpoint)| (time, viewpoint.into())).collect()
            }
            Move::Auto => own.map_or_else(|| keep_to(action, whole, aspect), |camera| vec![(start, camera)]),
        };
        Keys::new(keys).map(Self::Keys).ok_or_else(|| {
            let whom = direction.follow.map_or("nobody is".into(), |id| format!("number {id} is not"));
            InputError::new(scenario.name(), format!("{whom} there to follow from {start:.1} to {end:.1} s"))
        })
    }

    pub fn camera_at(&self, time: f64) -> Camera {
        match *self {
            Self::Keys(ref keys) => keys.camera_at(time),
            Self::Orbit(camera, start, pace) => camera.turned((time - start) as f32 * pace),
        }
    }
}

fn middle_of(feet: &[Vec3]) -> Vec3 {
    Bounds::of(feet.iter().map(|it| it.truncate())).middle().extend(0.9)
}

/// Far enough from the middle of the action to show all of it from every side.
fn orbit(feet: &[Vec3], whole: Camera, aspect: f32) -> Camera {
    let mut camera = whole;
    camera.target = middle_of(feet);
    let sides = (0..8_u8).map(|eighth| whole.turned(f32::from(eighth) * TAU / 8.0).frame(feet.iter().copied(), aspect));
    camera.distance = sides.map(|side| side.distance + side.target.distance(camera.target)).fold(0.0, f32::max);
    camera
}

/// It stands still unless the crowd moves about in a far larger space than it fills.
fn keep_to(action: &Action, whole: Camera, aspect: f32) -> Vec<(f64, Camera)> {
    let [start, end] = action.times;
    let interval = KEY_INTERVAL.max((end - start) / MOST_KEYS);
    let times = (0..=((end - start) / interval).ceil() as u32).map(|key| start + f64::from(key) * interval);
    let key = |time: f64| {
        let feet = Some(action.feet(time - interval, time + interval)).filter(|feet| !feet.is_empty())?;
        let mut camera = whole.frame(feet.into_iter(), aspect);
        camera.distance = camera.distance.max(CLOSEST * whole.distance).max(2.0 * FOLLOWING_DISTANCE);
        Some((time, camera))
    };
    let keys = Vec::from_iter(times.filter_map(key));
    let close = keys.iter().filter(|(_, camera)| camera.distance < WORTH_MOVING * whole.distance).count();
    if 3 * close > keys.len() { keys } else { vec![(start, whole)] }
}

/// Low along the longer side of the action, and then up to see all of it.
fn fly_over(feet: &[Vec3], whole: Camera, [start, end]: [f64; 2]) -> Vec<(f64, Camera)> {
    let (middle, size) = (middle_of(feet), Bounds::of(feet.iter().map(|it| it.truncate())).size());
    let along = if size.x >= size.y { Vec2::X * size.x } else { Vec2::Y * size.y };
    let low = |share: f32, rise: f32| {
        let (target, distance) =
            (middle + (along * share).extend(0.0), (rise * whole.distance).max(FOLLOWING_DISTANCE));
        Camera::from_numbers([
            target.x,
            target.y,
            target.z,
            distance.ln(),
            along.to_angle() + 0.35 + share,
            0.3 + 0.6 * rise,
        ])
    };
    let time = |share: f64| start + share * (end - start).max(1e-3);
    vec![(time(0.0), low(-0.3, 0.22)), (time(0.55), low(0.15, 0.4)), (time(1.0), whole)]
}

/// It looks at the mean of where they are in a few looks, which takes out their jostling.
fn follow(action: &Action, like: Camera) -> Vec<(f64, Camera)> {
    let way = Vec::from_iter(action.looks.iter().filter_map(|look| Some((look.time, look.followed?))));
    let key = |(number, &(time, _)): (usize, &(f64, Vec3))| {
        let reach = number.min(way.len() - 1 - number).min(2);
        let at = way[number - reach..=number + reach].iter().map(|(_, at)| at).sum::<Vec3>() / (2 * reach + 1) as f32;
        let [.., yaw, _] = like.to_numbers();
        (time, Camera::from_numbers([at.x, at.y, at.z + 1.0, FOLLOWING_DISTANCE.ln(), yaw, FOLLOWING_PITCH]))
    };
    way.iter().enumerate().map(key).collect()
}
